"""Forms that few models have: of recurrent layers, MindSpore Lite's own types of Custom, and retired operators."""

import numpy as np
from formats.mslite.case import Case, Old, typed
from formats.mslite.cases_layers import channels, window
from formats.mslite.models import constant, quantization


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def projected_lstm(x, w, r, bias, h, c, projection):
    """One direction, with the gates input, forget, candidate, output."""
    outputs = []
    for step in x:
        i, f, g, o = np.split(step @ w.T + h @ r.T + bias, 4, -1)
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        h = (sigmoid(o) * np.tanh(c)) @ projection.T
        outputs.append(h)
    return np.stack(outputs), h, c


def lstm_forms(draw):
    time, batch, width, hidden, narrow = 3, 2, draw.size(), draw.size(3, 5), 2
    x = draw.reals(time, batch, width)
    for directions in (1, 2):
        both = {"bidirectional": directions == 2}
        h, c = draw.reals(directions, batch, hidden), draw.reals(directions, batch, hidden)
        weights = [draw.weights(directions, 4 * hidden, size) for size in (width, hidden)]
        operands = [x, *weights, draw.weights(directions, 8 * hidden), h, c]
        for zoneout in ({"zoneout_cell": 0.3}, {"zoneout_cell": 0.1, "zoneout_hidden": 0.4}):
            yield Case("LSTM", operands, both | zoneout, 3)
        sizes = both | {"input_size": width, "hidden_size": hidden, "has_bias": True, "num_layers": 1}
        yield Case("LSTM", [x, h, c, draw.weights(directions * 4 * hidden * (width + hidden + 2), 1, 1)], sizes, 3)

        # Projections came after the release that is recorded.
        shapes = [(4 * hidden, width), (4 * hidden, narrow), (narrow, hidden), (4 * hidden,)]
        w, r, p, bias = (draw.reals(directions, *shape) / 2 for shape in shapes)
        h, ways = h[..., :narrow], [slice(None), slice(None, None, -1)][:directions]
        runs = [projected_lstm(x[way], w[i], r[i], bias[i], h[i], c[i], p[i]) for i, way in enumerate(ways)]
        outputs = [run[0][way] for run, way in zip(runs, ways, strict=True)]
        states = [np.stack([run[part] for run in runs]) for part in (1, 2)]
        packed = constant(np.concatenate([part.ravel() for part in (w, r, p, bias)])[:, None, None])
        expected = [np.concatenate(outputs, -1), *states]
        yield Case("LSTM", [x, h, c, packed], sizes | {"proj_size": narrow}, 3, expected=expected)
        w, r, bias = (np.concatenate([np.split(part, 4, 1)[gate] for gate in (0, 3, 1, 2)], 1) for part in (w, r, bias))
        operands = [x, *map(constant, (w, r, np.concatenate([bias / 4, bias * 0.75], 1))), h, c, constant(p)]
        yield Case("LSTM", operands, both, 3, expected=[np.stack(outputs, 1), *states])


def grouped_transposes(draw):
    """The runtime has no kernel for these. Its converter gives the weights as [I, KH, KW, O / groups]."""
    for groups, inputs, outputs in [(2, 4, 6), (3, 3, 6), (2, 6, 2)]:
        new, old = window(draw, [3, 2], "PAD")
        x, weights = draw.reals(2, 3, 4, inputs), draw.weights(inputs, 3, 2, outputs // groups)
        (down, across), (top, bottom, left, right) = new["stride"], new["pad_list"]
        y = np.zeros((2, 2 * down + 3, 3 * across + 2, groups, outputs // groups), np.float32)
        for row, column, channel in np.ndindex(3, 4, inputs):
            part = y[:, row * down : row * down + 3, column * across : column * across + 2, channel * groups // inputs]
            part += x[:, row, column, channel, None, None, None] * weights.data[channel]
        y = y.reshape(*y.shape[:3], outputs)[:, top : y.shape[1] - bottom, left : y.shape[2] - right]
        new |= channels(groups, inputs, outputs) | {"activation_type": "NO_ACTIVATION"}
        twin = Old("DeConv2D", old | {"group": groups, "activationType": "NO_ACTIVATION"})
        yield Case("Conv2dTransposeFusion", [x, weights], new, old=twin, expected=[y])


def rare_forms(draw):
    x, labels = draw.reals(5, 3), draw.integers(5, low=0, high=2)
    for reduction in ("REDUCTION_SUM", "MEAN", "NONE"):
        yield Case("NLLLoss", [x, labels, draw.positive(3)], {"reduction": reduction}, 2)
    yield Case("Activation", [x], {"activation_type": "FAST_GELU"}, expected=[x * sigmoid(1.702 * x)])
    rows = x[labels + 1] * np.minimum(1, 2 / np.linalg.norm(x[labels + 1], axis=1, keepdims=True))
    twin = Old("EmbeddingLookup", {"maxNorm": 2})
    yield Case("EmbeddingLookupFusion", [constant(x), labels + 1], {"max_norm": 2}, old=twin, expected=[rows])
    stored, scales, zeros = draw.integers(3, 4, dtype=np.int8), draw.positive(3, 1), draw.integers(3, 1)
    means, variances = draw.reals(3, 1), draw.positive(3, 1)
    operands = [constant(stored, quantParams=quantization(scales.ravel(), zeros.ravel()))]
    operands += [constant(part.ravel()) for part in (scales, zeros, means, variances)]
    expected = [(stored - zeros) * scales * variances + means]
    yield Case("QuantDTypeCast", operands, {"src_t": 32, "dst_t": 43, "axis": 0}, expected=expected)
    yield Case("Assign", [draw.weights(5, 3), x], old=True, expected=[x])
    yield Case("AssignAdd", [constant(2 * x), x], old=True, expected=[3 * x])


def own_custom_types(draw):
    x, mask = draw.reals(3, 4), draw.booleans(3, 4)
    yield Case("Custom", [x, mask, constant([7.0])], {"type": "MaskedFill"}, expected=[np.where(mask, 7, x)])
    special = np.float32([1, np.inf, np.nan, -np.inf])
    yield Case("Custom", [special], {"type": "IsInf"}, typed("bool"), expected=[np.isinf(special)])
    places, updates, greatest = np.int32([[2], [0], [2]]), draw.reals(3, 4), x.copy()
    np.maximum.at(greatest, places[:, 0], updates)
    yield Case("Custom", [x, places, updates], {"type": "TensorScatterMax"}, expected=[greatest])
    steps, h = draw.reals(3, 2, 4), draw.reals(2, 5)
    w, r, input_bias, state_bias = weights = draw.reals(15, 4), draw.reals(15, 5), draw.reals(15), draw.reals(15)
    states = [h]
    for step in steps:
        a, b = np.split(step @ w.T + input_bias, 3, 1), np.split(states[-1] @ r.T + state_bias, 3, 1)
        candidate = np.tanh(a[2] + sigmoid(a[0] + b[0]) * b[2])
        states.append(candidate + sigmoid(a[1] + b[1]) * (states[-1] - candidate))
    yield Case("Custom", [steps, *map(constant, weights), h], {"type": "CustomGRU"}, expected=[np.stack(states[1:])])


def retired(draw):
    def case(primitive, operands, expected, attributes=None, outputs=1):
        return Case(primitive, operands, attributes or {}, outputs, old=True, is_retired=True, expected=[expected])

    x, y, z = (draw.reals(3, 5) / 2 for _ in range(3))
    for primitive, function in {"Asin": np.arcsin, "Atan": np.arctan, "Tan": np.tan}.items():
        yield case(primitive, [x], function(x))
    yield case("LogicalXor", [x > 0, y[0] > 0], (x > 0) ^ (y[0] > 0), outputs=typed("bool"))
    yield case("Min", [x, y[0], z], np.minimum(np.minimum(x, y[0]), z))
    yield case("ScatterND", [constant([4, 5]), np.int32([[3], [0], [1]]), x], np.stack([x[1], x[2], 0 * x[0], x[0]]))
    image = draw.reals(1, 2, 3, 2)
    yield case("Upsample", [image, constant([1, 2, 3.2, 1])], image.repeat(2, 1).repeat(3, 2), {"mode": "nearest"})
    rows = np.stack([image[:, 0], image.mean(1), image[:, 1], image[:, 1]], 1)
    yield case("Upsample", [image], rows, {"mode": "linear", "scales": [1, 2, 1, 1]})


FAMILIES = [lstm_forms, grouped_transposes, rare_forms, own_custom_types, retired]
