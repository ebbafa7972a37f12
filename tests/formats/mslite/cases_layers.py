"""Convolutions, matrix products, pooling, normalisation, recurrent layers, images and detection."""

import numpy as np
from formats.mslite.case import Case, Old, typed
from formats.mslite.models import Tensor, constant

OLD_PAD_MODES = {"PAD": "CAFFE", "SAME": "SAME_UPPER", "VALID": "VALID"}


def window(draw, kernel, pad_mode, dilation=(1, 1), stride=None):
    """The attributes of a convolution, and their old form."""
    stride = stride or draw.choice([2, 1], [1, 2], [2, 3])
    pads = draw.choice([1, 0, 0, 1], [0, 1, 1, 0], [1, 1, 0, 1]) if pad_mode == "PAD" else [0] * 4
    activation = draw.choice("NO_ACTIVATION", "RELU", "RELU6")
    new = {"kernel_size": kernel, "stride": stride, "dilation": dilation, "pad_mode": pad_mode, "pad_list": pads}
    names = [
        "kernelH",
        "kernelW",
        "strideH",
        "strideW",
        "dilateH",
        "dilateW",
        "padUp",
        "padDown",
        "padLeft",
        "padRight",
    ]
    old = dict(zip(names, [*kernel, *stride, *dilation, *pads], strict=True)) | {"padMode": OLD_PAD_MODES[pad_mode]}
    return new | {"activation_type": activation, "format": "NHWC"}, old | {"activationType": activation}


def channels(groups, inputs, outputs):
    return {"group": groups, "in_channel": inputs, "out_channel": outputs}


def convolutions(draw):
    for mode in OLD_PAD_MODES:
        for groups, inputs, outputs in [(1, 3, 5), (2, 4, 6), (5, 5, 5), (2, 2, 4)]:
            kernel = draw.choice([3, 2], [2, 3])
            new, old = window(draw, kernel, mode, draw.choice([1, 1], [2, 1]))
            operands = [draw.reals(1, draw.size(6, 7), draw.size(4, 6), inputs)]
            operands += [draw.weights(outputs, *kernel, inputs // groups), draw.weights(outputs)]
            twin = Old("DepthwiseConv2D", old) if groups == inputs else Old("Conv2D", old | {"group": groups})
            yield Case("Conv2DFusion", operands, new | channels(groups, inputs, outputs), old=twin)
        for groups, inputs, outputs in [(1, 3, 2), (3, 3, 3)]:
            new, old = window(draw, [3, 4], mode)
            operands = [
                draw.reals(1, 3, 2, inputs),
                draw.weights(inputs, 3, 4, outputs // groups),
                draw.weights(outputs),
            ]
            twin = Old("DeConv2D", old | {"group": 1}) if groups == 1 else Old("DeDepthwiseConv2D", old)
            new |= channels(groups, inputs, outputs)
            yield Case("Conv2dTransposeFusion", operands, new | {"output_paddings": [0, 0]}, old=twin)
            yield Case("Conv2dTransposeFusion", operands, new | {"stride": [2, 3], "output_paddings": [1, 2]})
    for kernel, mode, dilation in [([4, 3], "SAME", [1, 1]), ([2, 3], "PAD", [2, 1]), ([2, 2], "VALID", [1, 2])]:
        new, _ = window(draw, kernel, mode, dilation, [3, 2])
        operands = [draw.reals(2, 2, 2, 3), draw.weights(3, *kernel, 2)]
        yield Case("Conv2dTransposeFusion", operands, new | channels(1, 3, 2) | {"output_paddings": [0, 0]})
    new, old = window(draw, [3, 2], "VALID", stride=[2, 1])
    x, filters, bias = draw.reals(1, 5, 4, 3), draw.weights(4, 3, 2, 3), draw.positive(4) + 18
    windows = np.lib.stride_tricks.sliding_window_view(x, (3, 2, 3), (1, 2, 3))[:, ::2]
    expected = [np.maximum(bias - abs(windows - filters.data).sum((-3, -2, -1)), 0)]
    new |= channels(1, 3, 4) | {"activation_type": "RELU"}
    twin = Old("Adder", old | {"group": 1, "activationType": "RELU"})
    yield Case("AdderFusion", [x, filters, constant(bias)], new, old=twin, expected=expected)


def matrices(draw):
    m, k, n = draw.size(), draw.size(5, 9), draw.size(3, 7)
    for a in (False, True):
        for b in (False, True):
            operands = [draw.reals(2, *([k, m] if a else [m, k])), draw.reals(2, *([n, k] if b else [k, n]))]
            twin = Old("MatMul", {"transposeA": a, "transposeB": b})
            yield Case("MatMulFusion", operands, {"transpose_a": a, "transpose_b": b}, old=twin)
    yield Case("MatMulFusion", [draw.reals(2, m, k), draw.weights(k, n), draw.weights(n)], {"activation_type": "RELU"})
    yield Case("MatMulFusion", [draw.reals(2, 1, m, k), draw.reals(1, 3, k, n)])
    x, w = draw.reals(m, k), draw.reals(k, n)
    yield Case("MatMulFusion", [x[..., None, None], constant(w)], expected=[x @ w])
    yield Case("MatMulFusion", [x, constant(w[:, 0])], expected=[x @ w[:, 0]])
    operands = [draw.reals(m, 2, k), draw.weights(n, 2 * k), draw.weights(n)]
    twin = Old("FullConnection", {"hasBias": True, "activationType": "RELU6"})
    yield Case("FullConnection", operands, {"has_bias": True, "activation_type": "RELU6"}, old=twin)
    yield Case("FullConnection", [draw.reals(m, 2, k), draw.weights(n, k)], {"use_axis": True, "axis": 2})
    context = {"context": [-1, 0, 2], "output_dim": 9}
    yield Case("Splice", [draw.reals(1, 5, 3)], context | {"forward_indexes": [0, 1, 3, 1, 2, 4]})
    x, w, bias = draw.reals(1, 6, 3), draw.weights(n, 9), draw.weights(n)
    expected = [np.maximum(np.concatenate([x[:, :3], x[:, 1:4], x[:, 3:]], 2) @ w.data.T + bias.data, 0)]
    yield Case("Affine", [x, w, bias], context | {"transpose_b": True, "activation_type": "RELU"}, expected=expected)


def pooling(draw):
    for primitive, old_mode in [("MaxPoolFusion", "MAX_POOLING"), ("AvgPoolFusion", "MEAN_POOLING")]:
        for mode, rounding in [("PAD", "FLOOR"), ("PAD", "CEIL"), ("SAME", "FLOOR"), ("VALID", "CEIL")]:
            new, old = window(draw, [3, 2], mode, stride=[2, 1])
            new = {key: new[key] for key in ("kernel_size", "pad_mode", "activation_type", "format")} | {
                "strides": new["stride"],
                "pad": new["pad_list"],
                "round_mode": rounding,
            }
            old = {key.replace("kernel", "window"): value for key, value in old.items() if "dilate" not in key}
            twin = Old("Pooling", old | {"poolingMode": old_mode, "roundMode": rounding})
            yield Case(primitive, [draw.reals(2, draw.size(5, 6), 3, 3)], new, old=twin)
        yield Case(primitive, [draw.reals(2, 3, 5, 3)], {"global": True, "strides": [1, 1], "kernel_size": [1, 1]})


def normalization(draw):
    shape = draw.shape(4)
    x, last, second = draw.reals(*shape), shape[-1], shape[1]
    statistics = [draw.weights(last), constant(draw.positive(last))]
    yield Case("BatchNorm", [x, *statistics], {"epsilon": 0.01}, old=True)
    yield Case("FusedBatchNorm", [x, draw.weights(last), draw.weights(last), *statistics], {"epsilon": 0.01}, old=True)
    for layout in ("NHWC", "NCHW"):
        for sizes in ([2, 3, 2, 3], [2, 4, 2, 3] if layout == "NHWC" else [2, 3, 2, 4]):
            image = Tensor(draw.reals(*sizes), fields={"format": layout})
            yield Case("InstanceNorm", [image, draw.weights(3), draw.weights(3)], {"epsilon": 0.01}, old=True)
    groups, scale, bias = draw.reals(2, 2, 18), draw.reals(6, 1, 1), draw.reals(6, 1, 1)
    standard = (groups - groups.mean(2, keepdims=True)) / np.sqrt(groups.var(2, keepdims=True) + 0.01)
    operands = [groups.reshape(2, 6, 2, 3), constant(scale.ravel()), constant(bias.ravel())]
    expected = [standard.reshape(2, 6, 2, 3) * scale + bias]
    yield Case("GroupNormFusion", operands, {"num_groups": 2, "epsilon": 0.01}, expected=expected)
    for axis in (2, 3):
        attributes = {"begin_norm_axis": axis, "begin_params_axis": axis, "epsilon": 0.01, "elementwise_affine": True}
        twin = Old("LayerNorm", {"normalizedShape": shape[axis:], "epsilon": 0.01, "elementwiseAffine": True})
        operands = [x, draw.weights(*shape[axis:]), draw.weights(*shape[axis:])]
        yield Case("LayerNormFusion", operands, attributes, old=twin)
    operands = [x, draw.weights(last), draw.weights(last)]
    yield Case("LayerNormFusion", operands, {"begin_norm_axis": 1, "begin_params_axis": -1})
    twin = Old("Scale", {"axis": 1, "activationType": "RELU"})
    operands = [x, draw.weights(second), draw.weights(second)]
    yield Case("ScaleFusion", operands, {"axis": 1, "activation_type": "RELU"}, old=twin)
    yield Case("ScaleFusion", [x, draw.weights(*shape[2:])], {"axis": -2})
    attributes = {"axis": [3], "epsilon": 0.5}
    yield Case("L2NormalizeFusion", [x], attributes, old=Old("L2Norm", attributes))
    yield Case("L2NormalizeFusion", [x * 1e-4], {"axis": [-1], "activation_type": "RELU"})
    for p in (1, 2):
        expected = [x / np.linalg.norm(x, p, axis=1, keepdims=True)]
        yield Case("LpNormalization", [x], {"axis": 1, "p": p}, old=True, expected=expected)
    attributes = {"depth_radius": 2, "bias": 1.5, "alpha": 0.3, "beta": 0.75}
    yield Case("LRN", [draw.reals(1, 2, 3, 7)], attributes, old=Old("LocalResponseNormalization", attributes))
    for axis in (1, -1):
        yield Case("Softmax", [x], {"axis": [axis]}, old=Old("SoftMax", {"axis": axis}))
        yield Case("LogSoftmax", [x], {"axis": axis})


def recurrent(draw):
    time, width, hidden = draw.size(2, 3), draw.size(), draw.size()

    def operands(gates, states, directions, batch):
        weights = [draw.weights(directions, gates * hidden, size) for size in (width, hidden)]
        initial = [draw.reals(directions, batch, hidden) for _ in range(states)]
        return [draw.reals(time, batch, width), *weights, draw.weights(directions, 2 * gates * hidden), *initial]

    # The runtime's LSTM fails without a batch, and its GRU goes wrong with one.
    for directions in (1, 2):
        both = {"bidirectional": directions == 2}
        yield Case("GRU", operands(3, 1, directions, 1), both, 2)
        x, *_, h, c = separate = operands(4, 2, directions, 2)
        yield Case("LSTM", separate, both, 3, old=Old("Lstm", {"bidirection": directions == 2}))
        sizes = {"input_size": width, "hidden_size": hidden, "has_bias": True, "num_layers": 1}
        yield Case(
            "LSTM", [x, h, c, draw.weights(directions * 4 * hidden * (width + hidden + 1), 1, 1)], both | sizes, 3
        )


def images(draw):
    x = draw.reals(1, 3, 5, 2)
    for method in ("LINEAR", "NEAREST", "CUBIC"):
        for mode in ("ASYMMETRIC", "ALIGN_CORNERS", "HALF_PIXEL"):
            height, width = draw.size(7, 8), draw.choice(3, 4, 8)
            new = {"method": method, "coordinate_transform_mode": mode, "new_height": height, "new_width": width}
            old = {"method": method, "newHeight": height, "newWidth": width, "cubicCoeff": -0.5}
            old |= {"HALF_PIXEL": {"coordinateTransformMode": mode}, "ALIGN_CORNERS": {"alignCorners": True}}.get(
                mode, {}
            )
            yield Case("Resize", [x], new | {"cubic_coeff": -0.5}, old=Old("Resize", old))
    for size in ([4, 3], [1, 4, 3, 2], [2.0, 0.6], [1, 1.5, 0.6, 1], [2]):
        yield Case("Resize", [x, constant(size)], {"method": "LINEAR"})
    image = draw.reals(2, 6, 8, 2)
    regions = np.array([[0, 0, 2, 7, 13], [1, 3, 0, 9, 6]], np.float32)
    twin = Old("ROIPooling", {"pooledH": 2, "pooledW": 3, "scale": 0.5})
    yield Case("ROIPooling", [image, regions], {"pooled_h": 2, "pooled_w": 3, "scale": 0.5}, old=twin)
    boxes = np.concatenate([draw.reals(2, 2, low=0, high=0.4), draw.reals(2, 2, low=0.6, high=1.2)], 1)
    operands = [image, boxes, constant([1, 0]), constant([3, 4])]
    yield Case("CropAndResize", operands, {"method": "LINEAR", "extrapolation_value": 0.5})


def detection(draw):
    corners = draw.reals(2, 9, 2, low=0, high=0.5)
    boxes = np.concatenate([corners, corners + draw.reals(2, 9, 2, low=0.3, high=0.6)], 2)
    for centered in (0, 1):
        # The runtime counts its limit over all classes, so only the case with one class reaches it.
        operands = [boxes, draw.reals(2, 2, 9, low=0, high=1), constant([99]), constant([0.3]), constant([0.2])]
        twin = Old("NonMaxSuppression", {"centerPointBox": centered})
        yield Case("NonMaxSuppression", operands, {"center_point_box": centered}, typed("int32"), old=twin)
    operands = [boxes[0], draw.reals(9, low=0, high=1), constant([2]), constant([0.5]), constant([0.1])]
    yield Case("NonMaxSuppression", operands, outputs=typed("int32"))
    for regular, classes, threshold in [(False, 1, 0.2), (False, 2, 0.85), (True, 1, 0.5)]:
        operands = [draw.reals(1, 9, 4), draw.reals(1, 9, 4, low=0, high=1), constant(boxes[0])]
        values = [0.4, threshold, 5, 2, classes, 3, regular]
        new = ["nms_iou_threshold", "nms_score_threshold", "max_detections", "detections_per_class"]
        new += ["max_classes_per_detection", "num_classes", "use_regular_nms"]
        old = {name.title().replace("_", ""): value for name, value in zip(new, values, strict=True)}
        twin = Old("DetectionPostProcess", old | {"hScale": 5, "wScale": 4, "xScale": 10, "yScale": 8})
        attributes = dict(zip(new, values, strict=True)) | {"scale": [5, 4, 10, 8]}
        yield Case("DetectionPostProcess", operands, attributes, outputs=4, old=twin)
    priors = {"min_sizes": [8], "max_sizes": [14], "aspect_ratios": [2, 1], "variances": [0.1, 0.1, 0.2, 0.3]}
    for more in ({"flip": True, "clip": True}, {"flip": False, "clip": False, "step_w": 7, "image_size_h": 20}):
        operands = [draw.reals(1, 2, 3, 1), draw.reals(1, 12, 15, 1)]
        yield Case("PriorBox", operands, priors | more | {"offset": 0.5}, old=True)


FAMILIES = [convolutions, matrices, pooling, normalization, recurrent, images, detection]
