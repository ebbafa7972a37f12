import itertools

import numpy as np
from formats.openvino.oracle import differential, op

BATCH, STEPS, INPUT, HIDDEN = 3, 5, 7, 6
GATES = {"RNN": 1, "GRU": 3, "LSTM": 4}
VARIANTS = {
    "RNN": [{}, {"activations": ["relu"]}, {"activations": ["sigmoid"], "clip": 0.7}],
    "GRU": [{}, {"linear_before_reset": True}, {"activations": ["tanh", "relu"], "clip": 0.7}],
    "LSTM": [{}, {"clip": 0.7}, {"activations": ["tanh", "relu", "sigmoid"]}],
}


def weights(c, kind, attributes, leading=()):
    rows = GATES[kind] * HIDDEN
    biases = rows + HIDDEN * attributes.get("linear_before_reset", False)
    return [c.values((*leading, *shape), low=-0.5, high=0.5) for shape in ((rows, INPUT), (rows, HIDDEN), (biases,))]


def states(c, kind, shape):
    return [c.input(shape) for _ in range(2 if kind == "LSTM" else 1)]


def spelled_out(kind, attributes):
    usual = {"RNN": ["tanh"], "GRU": ["sigmoid", "tanh"], "LSTM": ["sigmoid", "tanh", "tanh"]}[kind]
    return {"hidden_size": HIDDEN, "activations": usual, **attributes}


@differential
def test_cells(c):
    for kind, opset in (("RNN", 1), ("GRU", 3), ("LSTM", 4)):
        for attributes in VARIANTS[kind]:
            inputs = c.input((BATCH, INPUT)), *states(c, kind, (BATCH, HIDDEN)), *weights(c, kind, attributes)
            c.add(op(f"{kind}Cell", opset, *inputs, **spelled_out(kind, attributes)))
    inputs = c.input((BATCH, INPUT)), *states(c, "LSTM", (BATCH, HIDDEN)), *weights(c, "LSTM", {})
    c.add(
        op(
            "LSTMCell",
            1,
            *inputs,
            np.zeros(3 * HIDDEN, np.float32),
            **spelled_out("LSTM", {"weights_format": c.pick("ifco", "iofc")}),
        )
    )


@differential
def test_sequences(c):
    for kind, direction in itertools.product(GATES, ("forward", "reverse", "bidirectional")):
        count = 2 if direction == "bidirectional" else 1
        for attributes in VARIANTS[kind]:
            lengths = c.pick(np.int32([STEPS] * BATCH), c.given(np.int32([STEPS, 1, 3])))
            inputs = c.input((BATCH, STEPS, INPUT)), *states(c, kind, (BATCH, count, HIDDEN)), lengths
            parameters = weights(c, kind, attributes, (count,))
            c.add(op(f"{kind}Sequence", 5, *inputs, *parameters, direction=direction, **spelled_out(kind, attributes)))
