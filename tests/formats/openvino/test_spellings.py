"""Layers as older Model Optimizers wrote them. OpenVINO reads each edited file too, and is the oracle."""

import re

import numpy as np
import pytest
from formats.openvino.oracle import Cases, op, openvino_outputs, ov
from formats.openvino.test_detection import regions
from formats.openvino.test_recurrent import BATCH, HIDDEN, INPUT, spelled_out, weights
from harness import assert_close, run_model, tensorloupe


def cell(kind, opset):
    def build(c):
        operands = c.input((BATCH, INPUT)), c.input((BATCH, HIDDEN)), *weights(c, kind, {})
        return op(f"{kind}Cell", opset, *operands, **spelled_out(kind, {}))

    return build


def mvn(c):
    return op("MVN", 2, c.input((2, 3, 4, 5)), eps=0.1, across_channels=False, normalize_variance=True)


def roi_pooling(c):
    image = c.input((2, 5, 9, 11))
    return op("ROIPooling", 2, image, regions(c, 6, 22), output_roi=[2, 3], spatial_scale=0.5, method="max")


def prior_box(c):
    sizes = {"min_size": [8.0], "aspect_ratio": [2.0], "offset": 0.5, "flip": True, "clip": False}
    return op("PriorBox", 1, c.given(np.int64([3, 5])), [48, 100], **sizes)


def max_pool(c):
    return op("MaxPool", 1, c.input((1, 2, 5, 6)), kernel=[2, 3], strides=[2, 1], pads_begin=[1, 0], pads_end=[0, 1])


def proposal(c):
    operands = c.input((1, 4, 4, 6), low=0, high=1), c.input((1, 8, 4, 6), low=-0.5, high=0.5)
    sizes = {"base_size": 16, "feat_stride": 16, "min_size": 8, "ratio": [1.0], "scale": [1.0, 2.5]}
    counts = {"pre_nms_topn": 30, "post_nms_topn": 8, "nms_thresh": 0.6}
    return op("Proposal", 1, *operands, c.given(np.float32([64, 96, 1])), **sizes, **counts)


def sensitive_pooling(c):
    settings = {"output_dim": 2, "group_size": 3, "spatial_bins_x": 1, "spatial_bins_y": 1, "spatial_scale": 0.5}
    return op("PSROIPooling", 1, c.input((2, 18, 9, 11)), regions(c, 6, 22), **settings, mode="average")


def pyramid_features(c):
    operands = c.given(np.float32([[3, 5, 90, 70]])), c.input((1, 3, 8, 10))
    settings = {"output_size": 3, "sampling_ratio": 2, "aligned": False, "pyramid_scales": [16]}
    return op("ExperimentalDetectronROIFeatureExtractor", 6, *operands, **settings)


def pad(*value):
    return lambda c: op("Pad", 1, c.input((2, 3)), [1, 0], [0, 2], *value, pad_mode="constant")


def added(attributes):
    return r'(name="subject"[^>]*>\s*<data )', rf"\1{attributes} "


def version(name):
    return r'(name="subject" type="\w+" version=)"\w+"', rf'\1"{name}"'


@pytest.mark.parametrize(
    ("build", "edits"),
    [
        (cell("GRU", 3), [version("extension")]),
        (cell("RNN", 1), [version("experimental")]),
        (cell("GRU", 3), [('activations_alpha=""', 'activation_alpha="0.5"'), ("activations_beta", "activation_beta")]),
        (mvn, [version("opset1")]),
        (mvn, [('across_channels="false"', ""), ('reduction_axes="[^"]*"', 'reduction_axes="1,2,3"')]),
        (mvn, [('across_channels="false"', ""), ('reduction_axes="[^"]*"', 'reduction_axes="2,3"')]),
        (mvn, [('across_channels="false"', 'across_channels="1"'), ('reduction_axes="[^"]*"', "")]),
        (roi_pooling, [version("opset1")]),
        (lambda c: op("ReorgYolo", 2, c.input((1, 8, 4, 6)), stride=[2]), [version("opset1")]),
        (prior_box, [('flip="true"', 'flip="1"'), ('clip="false"', 'clip="0"')]),
        (max_pool, [("kernel=", 'exclude-pad="true" kernel=')]),
        (pad(), [added('pad_value="0.0"')]),
        (pad(2.5), [added('pad_value="2.5"')]),
        (proposal, [added('for_deformable="0"')]),
        (sensitive_pooling, [added('no_trans="True" trans_std="0"')]),
        (pyramid_features, [added('distribute_rois_between_levels="1" image_id="0" preserve_rois_order="1"')]),
    ],
)
def test_spelling(build, edits, tmp_path):
    c, path = Cases(0), tmp_path / "model.xml"
    node = build(c)
    node.set_friendly_name("subject")
    c.add(node)
    ov.save_model(c.model(), path, compress_to_fp16=False)
    text = path.read_text()
    for pattern, replacement in edits:
        text, count = re.subn(pattern, replacement, text)
        assert count == 1, pattern
    path.write_text(text)
    for ours, theirs in zip(run_model(path, c.inputs).values(), openvino_outputs(path, c.inputs), strict=True):
        assert_close(ours, theirs)
    assert "0 errors" in tensorloupe("check", path).stdout


def test_a_range_is_seeded_at_its_lower_bound(tmp_path):
    x = ov.op.Parameter(ov.Type.f32, ov.PartialShape("[?,8..64,..5,3..,2]"))
    ov.save_model(ov.Model([op("Relu", 1, x)], [x]), tmp_path / "model.xml")
    [y] = run_model(tmp_path / "model.xml").values()
    assert y.shape == (1, 8, 1, 3, 2)
