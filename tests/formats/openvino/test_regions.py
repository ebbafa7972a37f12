"""The detection layers of PaddlePaddle and of Detectron."""

import itertools

import numpy as np
from formats.openvino.oracle import differential, op
from formats.openvino.test_detection import boxes

ORDERS = [
    {"sort_result_type": order, "sort_result_across_batch": across}
    for order, across in itertools.product(("score", "classid"), (False, True))
]
LIMITS = [
    {},
    {"nms_top_k": 6, "keep_top_k": 7, "background_class": 1, "output_type": "i32"},
    {"score_threshold": 0.6, "normalized": False},
    {"score_threshold": 2.0},
]


def candidates(c, limits):
    extent = 1 if limits.get("normalized", True) else 20
    return c.given(boxes(c, (2, 15), extent)), c.given(c.values((2, 3, 15), low=0, high=1))


@differential
def test_multiclass_nms(c):
    for order, limits in itertools.product(ORDERS, LIMITS):
        c.add(op("MulticlassNms", c.pick(8, 9), *candidates(c, limits), iou_threshold=0.2, **order, **limits))
    for order, limits in zip(ORDERS, LIMITS, strict=True):
        operands = c.given(boxes(c, (3, 20), 20)), c.input((3, 20), low=0, high=1), c.given(np.int32([8, 12]))
        c.add(op("MulticlassNms", 9, *operands, iou_threshold=0.2, **order, **limits))


@differential
def test_matrix_nms(c):
    for order, limits in itertools.product(ORDERS, LIMITS):
        decay = {"decay_function": c.pick("linear", "gaussian"), "gaussian_sigma": 1.5, "post_threshold": 0.3}
        # With nothing found, the CPU runtime gives no counts.
        nothing = [np.zeros((0, 6), np.float32), np.zeros((0, 1), np.int64), np.int64([0, 0])]
        node = op("MatrixNms", 8, *candidates(c, limits), **decay, **order, **limits)
        c.add(node, expected=nothing if limits is LIMITS[-1] else None)


@differential
def test_proposals(c):
    anchors = boxes(c, (3, 4, 5), 40)
    for images, normalized, count in [([[30, 40, 1], [35, 20, 2]], True, 9), ([[30, 40, 1, 2]], False, 50)]:
        deltas, scores = c.input((len(images), 20, 3, 4), low=-1, high=1), c.input((len(images), 5, 3, 4), low=0)
        limits = {"min_size": 4.0, "nms_threshold": 0.3, "pre_nms_count": 40, "post_nms_count": count}
        operands = c.given(np.float32(images)), c.given(anchors), deltas, scores
        c.add(op("GenerateProposals", 9, *operands, **limits, normalized=normalized, roi_num_type=c.pick("i32", "i64")))


@differential
def test_detectron_proposals(c):
    for count in (4, 25):
        operands = c.given(np.float32([30, 40, 1])), c.given(boxes(c, (60,), 40))
        operands += c.input((20, 3, 4), low=-1, high=1), c.input((5, 3, 4), low=0)
        limits = {"min_size": 4.0, "nms_threshold": 0.3, "pre_nms_count": 25, "post_nms_count": count}
        c.add(op("ExperimentalDetectronGenerateProposalsSingleImage", 6, *operands, **limits))


@differential
def test_detectron_detections(c):
    regions = boxes(c, (12,), 40)
    regions[-2:] = 0
    for most, each in ((5, 9), (30, 3)):
        operands = c.given(regions), c.input((12, 16), low=-3, high=3), c.input((12, 4), low=0, high=1)
        limits = {
            "score_threshold": 0.2,
            "nms_threshold": 0.3,
            "post_nms_count": each,
            "max_detections_per_image": most,
        }
        coding = {"num_classes": 4, "max_delta_log_wh": 0.4, "deltas_weights": [10.0, 9.0, 5.0, 4.0]}
        image = c.given(np.float32([[30, 35, 1]]))
        c.add(op("ExperimentalDetectronDetectionOutput", 6, *operands, image, **limits, **coding))


@differential
def test_detectron_regions(c):
    operands = c.input((3, 4), low=-9, high=9), c.input((1, 2, 4, 5)), c.input((1, 3, 30, 45))
    for settings in ({"flatten": True}, {"flatten": False, "stride_x": 4.0, "stride_y": 7.0, "h": 4, "w": 5}):
        c.add(op("ExperimentalDetectronPriorGridGenerator", 6, *operands, **settings))
    for count in (4, 9):
        c.add(op("ExperimentalDetectronTopKROIs", 6, c.input((9, 4)), c.input((9,)), max_rois=count))
    regions = np.concatenate([boxes(c, (4,), 300), boxes(c, (4,), 900), np.zeros((1, 4), np.float32)])
    pyramid = [c.input((1, 3, 32 >> level, 40 >> level)) for level in range(4)]
    for aligned, samples in ((False, 2), (True, 0)):
        settings = {
            "output_size": 3,
            "sampling_ratio": samples,
            "aligned": aligned,
            "pyramid_scales": [16, 32, 64, 128],
        }
        c.add(op("ExperimentalDetectronROIFeatureExtractor", 6, c.given(regions), *pyramid, **settings))
