"""Recurrent and detection layers of IR 2 to 7, held to what OpenVINO computes for their successors."""

import numpy as np
import pytest
from formats.openvino.oracle import Cases, constant, op, openvino_outputs
from formats.openvino.test_detection import CENTER, boxes, regions
from formats.openvino.test_recurrent import BATCH, HIDDEN, INPUT, STEPS, spelled_out, states, weights
from harness import assert_close, run_model

LAYERS = {"ArgMax", "Interp", "Resample"}


def ports(shapes, first):
    dims = ("".join(f"<dim>{size}</dim>" for size in shape) for shape in shapes)
    return "".join(f'<port id="{first + index}">{text}</port>' for index, text in enumerate(dims))


def check_old_layer(folder, kind, attributes, inputs, expected, blobs=()):
    """Runs a net of one layer, whose blobs are its weights and biases."""
    layers = edges = stored = ""
    for index, x in enumerate(inputs):
        layers += f'<layer id="{index}" name="x{index}" type="Input" precision="FP32">'
        layers += f"<output>{ports([x.shape], 0)}</output></layer>"
        edges += f'<edge from-layer="{index}" from-port="0" to-layer="9" to-port="{index}"/>'
    weight_bytes = b""
    for name, blob in zip(("weights", "biases"), blobs, strict=False):
        stored += f'<{name} offset="{len(weight_bytes)}" size="{blob.nbytes}"/>'
        weight_bytes += blob.tobytes()
    data = " ".join(f'{name}="{",".join(map(str, np.ravel(value)))}"' for name, value in attributes.items())
    layers += f'<layer id="9" name="old" type="{kind}" precision="FP32"><data {data}/>'
    layers += f"<input>{ports([x.shape for x in inputs], 0)}</input>"
    layers += f"<output>{ports([y.shape for y in expected], len(inputs))}</output><blobs>{stored}</blobs></layer>"
    (folder / "old.xml").write_text(
        f'<net name="old" version="6"><layers>{layers}</layers><edges>{edges}</edges></net>'
    )
    (folder / "old.bin").write_bytes(weight_bytes)
    actual = run_model(folder / "old.xml", {f"x{index}": x for index, x in enumerate(inputs)})
    for ours, theirs in zip(actual.values(), expected, strict=True):
        assert_close(ours, theirs)


def answers(c, node):
    c.add(node)
    return openvino_outputs(c.model(), c.inputs)


KINDS = [("RNN", 1, {}), ("GRU", 3, {"linear_before_reset": True}), ("LSTM", 4, {})]


@pytest.mark.parametrize(("kind", "opset", "attributes"), KINDS)
def test_cells(tmp_path, kind, opset, attributes):
    c = Cases(0)
    w, r, bias = weights(c, kind, attributes)
    inputs = c.input((BATCH, INPUT)), *states(c, kind, (BATCH, HIDDEN))
    attributes = spelled_out(kind, attributes)
    expected = answers(c, op(f"{kind}Cell", opset, *inputs, w, r, bias, **attributes))
    check_old_layer(tmp_path, f"{kind}Cell", attributes, list(c.inputs.values()), expected, [np.hstack([w, r]), bias])


@pytest.mark.parametrize(("kind", "old", "new"), [("LSTM", "Forward", "forward"), ("GRU", "Backward", "reverse")])
def test_sequences(tmp_path, kind, old, new):
    c = Cases(0)
    w, r, bias = weights(c, kind, {}, (1,))
    inputs = c.input((BATCH, STEPS, INPUT)), *states(c, kind, (BATCH, 1, HIDDEN)), np.int32([STEPS] * BATCH)
    attributes = spelled_out(kind, {})
    expected = [y[:, 0] for y in answers(c, op(f"{kind}Sequence", 5, *inputs, w, r, bias, direction=new, **attributes))]
    x, *initial = c.inputs.values()
    inputs, blobs = [x, *(state[:, 0] for state in initial)], [np.hstack([w[0], r[0]]), bias]
    check_old_layer(tmp_path, f"{kind}Sequence", attributes | {"direction": old}, inputs, expected, blobs)


@pytest.mark.parametrize(
    ("kind", "attributes"),
    [
        ("PriorBox", {"min_size": [16.0], "max_size": [38.4], "aspect_ratio": [2.0], "flip": True}),
        ("PriorBoxClustered", {"width": [9.4, 25.1], "height": [15.0, 39.6]}),
    ],
)
def test_prior_boxes_take_the_images_themselves(tmp_path, kind, attributes):
    c = Cases(0)
    attributes = attributes | {"clip": False, "offset": 0.5, "step": 16.0, "variance": [0.1, 0.1, 0.2, 0.2]}
    (priors,) = answers(c, op(kind, 1, c.given(np.int64([3, 5])), constant([48, 80]), **attributes))
    check_old_layer(tmp_path, kind, attributes, [c.values((1, 2, 3, 5)), c.values((1, 3, 48, 80))], [priors[None]])


def test_a_zero_also_marks_the_first_step_of_a_ctc_mask(tmp_path):
    c = Cases(0)
    scores, mask = c.values((6, 2, 4)), np.float32(np.arange(6)[:, None] < np.array([6, 3]))
    expected = answers(c, op("CTCGreedyDecoder", 1, c.given(scores), c.given(mask), ctc_merge_repeated=True))
    check_old_layer(tmp_path, "CTCGreedyDecoder", {}, [scores, np.vstack([0 * mask[:1], mask[1:]])], expected)


def heads(c):
    """The old type and attributes of each, and the successor with its inputs."""
    priors = np.concatenate([boxes(c, (1, 1, 20)), c.values((1, 1, 20, 4), low=0.1, high=0.2)], 1).reshape(1, 2, -1)
    operands = c.input((1, 80), low=-0.3, high=0.3), c.input((1, 60), low=0, high=1), c.given(priors)
    ssd = {"num_classes": 3, "keep_top_k": [9], "top_k": 7, "nms_threshold": 0.4, "code_type": CENTER}
    ssd |= {"confidence_threshold": 0.3}
    yield "DetectionOutput", ssd | {"eta": 1}, op("DetectionOutput", 1, *operands, **ssd, normalized=True)
    clipping = op("DetectionOutput", 1, *operands, **ssd, normalized=True, clip_before_nms=True)
    yield "DetectionOutput", ssd | {"clip": 1}, clipping

    operands = c.input((1, 8, 4, 6), low=0, high=1), c.input((1, 16, 4, 6), low=-0.5, high=0.5)
    proposal = {"base_size": 16, "feat_stride": 16, "min_size": 8, "pre_nms_topn": 60, "post_nms_topn": 15}
    proposal |= {"nms_thresh": 0.6, "ratio": [0.5, 2.0], "scale": [1.0, 2.5]}
    yield "Proposal", proposal, op("Proposal", 1, *operands, c.given(np.float32([64, 96, 1])), **proposal)

    yolo = {"coords": 4, "classes": 3, "num": 2, "axis": 1, "end_axis": 3}
    yield (
        "RegionYolo",
        yolo | {"do_softmax": 1},
        op("RegionYolo", 1, c.input((1, 16, 3, 5)), **yolo, do_softmax=True, mask=[]),
    )
    masked = op("RegionYolo", 1, c.input((1, 24, 3, 5)), **yolo, do_softmax=False, mask=[3, 4, 5])
    yield "RegionYolo", yolo | {"do_softmax": 0, "mask": [3, 4, 5]}, masked
    yield "ReorgYolo", {"stride": 2}, op("ReorgYolo", 2, c.input((1, 8, 4, 6)), stride=[2])

    image = c.input((2, 18, 9, 11))
    pooled = op("ROIPooling", 2, image, regions(c, 6, 22), output_roi=[2, 3], spatial_scale=0.5, method="max")
    yield "ROIPooling", {"pooled_h": 2, "pooled_w": 3, "spatial_scale": 0.5}, pooled
    sensitive = {"output_dim": 2, "group_size": 3, "spatial_scale": 0.5}
    yield "PSROIPooling", sensitive, op("PSROIPooling", 1, image, regions(c, 6, 22), **sensitive, mode="average")

    operands = c.given(boxes(c, (1, 25))), c.input((1, 2, 25), low=0, high=1)
    limits = [c.given(np.float32([limit])) for limit in (4, 0.3, 0.2)]
    scalars = [4, *(op("Squeeze", 1, limit, [0]) for limit in limits[1:])]
    chosen = op("NonMaxSuppression", 5, *operands, *scalars, output_type="i32", box_encoding="center")
    chosen = op("Pad", 1, chosen.output(0), [0, 0], [2, 0], np.int32(-1), pad_mode="constant")
    yield "NonMaxSuppression", {"center_point_box": 1, "sort_result_descending": 1}, chosen, [*operands, *limits]

    for aligns in (True, False):
        resized = op("Interpolate", 1, image, [13, 7], axes=[2, 3], mode="linear", align_corners=aligns)
        yield "Interp", {"height": 13, "width": 7, "align_corners": int(aligns)}, resized
    resized = op("Interpolate", 1, image, [27, 33], axes=[2, 3], mode="nearest", align_corners=False)
    yield "Resample", {"factor": 3, "type": "caffe.ResampleParameter.NEAREST", "antialias": 0}, resized
    best = op("TopK", 1, image, 2, axis=1, mode="max", sort="value")
    yield "ArgMax", {"top_k": 2, "axis": 1, "out_max_val": 1}, best
    yield "ArgMax", {"top_k": 2, "axis": 1}, op("Convert", 1, best.output(1), destination_type="f32"), [image]


def test_heads(tmp_path):
    c = Cases(0)
    for kind, attributes, node, *given in heads(c):
        sources = given[0] if given else [x.get_node() for x in node.input_values()]
        inputs = [c.inputs[x.output(0).any_name] for x in sources if x.get_type_name() == "Parameter"]
        check_old_layer(tmp_path, kind, attributes, inputs, openvino_outputs(c.model([node.output(0)]), c.inputs))
