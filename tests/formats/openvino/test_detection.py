import itertools

import numpy as np
import pytest
from formats.openvino.oracle import Cases, constant, differential, op, ov

CORNER = "caffe.PriorBoxParameter.CORNER"
CENTER = "caffe.PriorBoxParameter.CENTER_SIZE"


def boxes(c, shape, extent=1.0):
    """Corners of boxes that often overlap, and sometimes reach outside 0..extent."""
    first = c.values((*shape, 2), low=-0.05, high=0.7)
    return np.concatenate([first, first + c.values((*shape, 2), low=0.1, high=0.45)], -1) * np.float32(extent)


def regions(c, count, extent):
    corners = np.clip(boxes(c, (count,), extent), 0, None)
    return c.given(np.concatenate([c.values((count, 1), np.int32, 0, 1).astype(np.float32), corners], 1))


def add_detection_output(c, opset, images=2, prior_images=1, refined=False, **changes):
    count, classes = 30, 4
    attributes = {
        "keep_top_k": [12],
        "top_k": 9,
        "nms_threshold": 0.4,
        "confidence_threshold": 0.3,
        "code_type": CENTER,
        "normalized": True,
        **({"num_classes": classes} if opset == 1 else {}),
        **changes,
    }
    priors = boxes(c, (prior_images, 1, count))
    if not attributes["normalized"]:
        size = np.float32([attributes["input_width"], attributes["input_height"]] * 2)
        priors = np.concatenate([np.zeros_like(priors[..., :1]), priors * size], -1)
    if not attributes.get("variance_encoded_in_target"):
        priors = np.concatenate([priors, c.values(priors.shape, low=0.1, high=0.2)], 1)
    offsets = (images, count * 4 * (1 if attributes.get("share_location", True) else classes))
    inputs = [c.input(offsets, low=-0.3, high=0.3), c.input((images, count * classes), low=0, high=1)]
    inputs.append(c.given(priors.reshape(prior_images, priors.shape[1], -1)))
    if refined:
        inputs += [c.input((images, count * 2), low=0, high=1), c.input(offsets, low=-0.3, high=0.3)]
    c.add(op("DetectionOutput", opset, *inputs, **attributes))


@differential
def test_detection_output(c):
    for opset, code_type in itertools.product((1, 8), (CORNER, CENTER)):
        add_detection_output(c, opset, code_type=code_type)
        add_detection_output(c, opset, code_type=code_type, variance_encoded_in_target=True, clip_before_nms=True)
    add_detection_output(c, 8, share_location=False, background_label_id=2, prior_images=2)
    add_detection_output(c, 8, keep_top_k=[-1], clip_after_nms=True, background_label_id=-1)
    add_detection_output(c, 8, keep_top_k=[-1], top_k=-1)
    add_detection_output(c, 8, confidence_threshold=2.0)
    add_detection_output(c, 8, images=1, decrease_label_id=True)
    add_detection_output(c, 8, normalized=False, input_width=40, input_height=30, variance_encoded_in_target=True)
    add_detection_output(c, 8, prior_images=2, refined=True, objectness_score=0.4)


def evaluated(node):
    result = ov.Tensor(ov.Type.f32, node.output(0).shape)
    assert ov.Model(node.outputs(), []).evaluate([result], [])
    return [result.data.copy()]


@differential
def test_prior_boxes(c):
    def add(name, opset, **attributes):
        node = op(name, opset, constant([3, 5]), constant([48, 100]), **attributes)
        # The CPU runtime lacks parts of opset 8, so OpenVINO's reference implementation answers.
        c.add(node, expected=evaluated(node) if opset == 8 else None)
        if opset == 1:
            c.add(op(name, opset, c.given(np.int32([2, 3])), constant([30, 40], np.int32), **attributes))

    usual = {"offset": 0.3, "min_size": [8.0, 20.0], "max_size": [15.0, 40.0], "aspect_ratio": [2.0, 1.0, 3.0]}
    add("PriorBox", 1, **usual, step=16.0, flip=True, variance=[0.1, 0.1, 0.2, 0.2])
    add("PriorBox", 8, **usual, step=0.0, clip=True, min_max_aspect_ratios_order=False, variance=[0.3])
    dense = {"offset": 0.5, "step": 12.0, "fixed_size": [17.0, 32.0], "density": [2.0, 3.0]}
    add("PriorBox", 8, **dense, fixed_ratio=[2.0])
    add("PriorBox", 8, **dense, aspect_ratio=[2.0])
    for step in (-1.0, 0.25):
        shares = {"min_size": [0.2, 0.35], "aspect_ratio": [2.0, 0.5], "step": step, "offset": 0.5}
        c.add(op("PriorBox", 1, constant([3, 5]), constant([48, 100]), **shares, scale_all_sizes=False))
    clusters = {"width": [9.0, 30.5, 70.0], "height": [15.0, 8.0, 60.0], "offset": 0.4}
    add("PriorBoxClustered", 1, **clusters, clip=True, step=16.0, variance=[0.1, 0.1, 0.2, 0.2])
    add("PriorBoxClustered", 1, **clusters, clip=False, step_w=10.0, step_h=7.0, variance=[0.5])
    add("PriorBoxClustered", 1, **clusters, clip=False)


@differential
def test_proposal(c):
    usual = {"base_size": 16, "feat_stride": 16, "min_size": 8, "pre_nms_topn": 60, "post_nms_topn": 15}
    usual |= {"nms_thresh": 0.6, "ratio": [0.5, 1.0, 2.0], "scale": [1.0, 2.5]}
    for opset, images, image, changes in [
        (1, 1, [64, 96, 1], {}),
        (1, 2, [64, 96, 1], {"post_nms_topn": 70, "nms_thresh": 0.3}),
        (4, 2, [64, 96, 1, 1.5], {}),
        (4, 1, [64, 96, 1], {"clip_before_nms": False, "clip_after_nms": True, "normalize": True}),
        (4, 1, [64, 96, 1], {"framework": "tensorflow", "box_size_scale": 5.0, "box_coordinate_scale": 10.0}),
    ]:
        scores, offsets = c.input((images, 12, 4, 6), low=0, high=1), c.input((images, 24, 4, 6), low=-0.5, high=0.5)
        c.add(op("Proposal", opset, scores, offsets, c.given(np.float32(image)), **usual | changes))


@differential
def test_non_max_suppression(c):
    def add(opset, *limits, corners=None, **attributes):
        corners = boxes(c, (2, 25)) if corners is None else corners
        scores = c.input((2, 3, corners.shape[1]), low=0, high=1)
        c.add(op("NonMaxSuppression", opset, c.given(corners), scores, *limits, **attributes))

    for opset in (1, 3, 4, 5, 9):
        add(opset, 6, 0.3, 0.2)
        add(opset, 40, 0.5, 0.0, box_encoding="center", sort_result_descending=False, corners=abs(boxes(c, (2, 25))))
    for opset in (5, 9):
        add(opset, 8, 0.3, 0.25, 0.5, output_type="i32")
    add(9, 6, 0.3, 0.2, corners=boxes(c, (2, 25))[..., [2, 1, 0, 3]])
    add(9, 6, 0.5, 0.0, corners=np.float32([[[0, 0, 1, 1], [0, 0, 1, 0.5]]] * 2))
    add(9, 6, 0.3, 2.0)
    add(9, c.given(np.int32(3)), c.given(np.float32(0.4)), c.given(np.float32(0.1)))


@differential
def test_yolo(c):
    region = {"coords": 4, "classes": 3, "num": 2, "axis": 1, "end_axis": 3}
    c.add(op("RegionYolo", 1, c.input((2, 16, 3, 5)), **region, do_softmax=True, mask=[], anchors=[1.0, 2.0]))
    c.add(op("RegionYolo", 1, c.input((1, 16, 3, 5)), **region | {"axis": 2}, do_softmax=True, mask=[], anchors=[]))
    c.add(op("RegionYolo", 1, c.input((2, 24, 3, 5)), **region | {"num": 9}, do_softmax=False, mask=[0, 1, 2]))
    c.add(op("ReorgYolo", 2, c.input((2, 8, 4, 6)), stride=[2]))
    c.add(op("ReorgYolo", 2, c.input((1, 9, 3, 6)), stride=[3]))


@differential
def test_region_pooling(c):
    for size in ([2, 3], [1, 1], [4, 1]):
        image = c.input((2, 5, 9, 11))
        c.add(op("ROIPooling", 2, image, regions(c, 6, 22), output_roi=size, spatial_scale=0.5, method="max"))
        c.add(op("ROIPooling", 2, image, regions(c, 6, 1), output_roi=size, spatial_scale=1.0, method="bilinear"))
    ended = c.given(np.float32([[1, 0, 0, 5, 5], [-1, 0, 0, 0, 0], [0, 0, 0, 0, 0]]))
    c.add(op("ROIPooling", 2, image, ended, output_roi=[2, 2], spatial_scale=1.0, method="max"))
    sensitive = {"output_dim": 2, "group_size": 3, "spatial_bins_x": 3, "spatial_bins_y": 2}
    c.add(
        op(
            "PSROIPooling",
            1,
            c.input((2, 18, 9, 11)),
            regions(c, 6, 22),
            **sensitive,
            spatial_scale=0.5,
            mode="average",
        )
    )
    for size in (1, 3):
        inside = c.given(np.clip(c.inputs[regions(c, 6, 1).output(0).any_name], 0, 1))
        attributes = sensitive | {"group_size": size, "spatial_scale": 0.9, "mode": "bilinear"}
        c.add(op("PSROIPooling", 1, c.input((2, 12, 9, 11)), inside, **attributes))


@differential
def test_roi_align(c):
    alignments = [(3, {})] + [(9, {"aligned_mode": mode}) for mode in ("asymmetric", "half_pixel", "half_pixel_for_nn")]
    for (opset, alignment), mode, samples in itertools.product(alignments, ("avg", "max"), (0, 2)):
        inputs = c.input((2, 3, 9, 11)), c.given(boxes(c, (5,), 22)), c.input((5,), np.int32, 0, 1)
        attributes = {"pooled_h": 2, "pooled_w": 3, "sampling_ratio": samples, "spatial_scale": 0.5, "mode": mode}
        c.add(op("ROIAlign", opset, *inputs, **attributes, **alignment))


@differential
def test_grid_sample(c):
    modes = itertools.product(("nearest", "bilinear", "bicubic"), ("zeros", "border", "reflection"), (False, True))
    for mode, padding, aligned in modes:
        image, grid = c.input((2, 3, 5, 7)), c.input((2, 4, 6, 2), low=-2.5, high=2.5)
        c.add(op("GridSample", 9, image, grid, mode=mode, padding_mode=padding, align_corners=aligned))


@pytest.mark.parametrize("far", [np.nan, np.inf, -1e30, 1e30])
def test_places_far_outside_the_image_read_nothing(tmp_path, far):
    c = Cases(0)
    image, region = c.input((1, 4, 5, 5)), c.given(np.float32([[0, far, far, far, far]]))
    pooled = {"output_roi": [2, 2], "spatial_scale": 1.0}
    sensitive = {"output_dim": 1, "group_size": 2, "spatial_bins_x": 2, "spatial_bins_y": 2, "spatial_scale": 1.0}
    aligned = {"pooled_h": 2, "pooled_w": 2, "sampling_ratio": 0, "spatial_scale": 1.0, "mode": "avg"}
    for node in [
        *(op("ROIPooling", 2, image, region, **pooled, method=method) for method in ("max", "bilinear")),
        *(op("PSROIPooling", 1, image, region, **sensitive, mode=mode) for mode in ("average", "bilinear")),
        op("ROIAlign", 3, image, c.given(np.full((1, 4), far, np.float32)), [0], **aligned),
        op("GridSample", 9, image, c.given(np.full((1, 1, 1, 2), far, np.float32)), mode="bicubic"),
    ]:
        c.add(node, expected=[np.zeros(node.output(0).shape, np.float32)])
    c.verify(tmp_path)
