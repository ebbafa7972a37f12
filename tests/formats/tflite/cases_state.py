"""Recurrent layers, subgraphs and variables. Each layer runs twice on one state, so that its write is seen too."""

import numpy as np
from flatbuffers import flexbuffers
from formats.tflite.graph import NONE, RELU, RELU6, TANH, cases, form_of

BATCH, TIME, FEATURES, CELLS = 2, 4, 5, 8
LSTM_FORMS = [
    set(),
    {"coupled", "peephole"},
    {"peephole", "projection", "clip"},
    {"normalized", "projection"},
    {"normalized", "coupled", "clip"},
]


def sequence(g, time_major, **settings):
    return g.input(*((TIME, BATCH) if time_major else (BATCH, TIME)), FEATURES, reach=2, **settings)


def for_gates(form, make):
    return [None if "coupled" in form else make(), make(), make(), make()]


def lstm_weights(g, form, bias):
    """The seventeen operands from the input weights to the projection's bias, and the size of the output."""
    # The integer kernel gives peepholes to only as many cells as there are outputs.
    size = 3 if "projection" in form and not (g.kind == "int8" and "peephole" in form) else CELLS
    peephole_type = "int16" if g.kind == "int8" else None
    peepholes = for_gates(form, lambda: g.weights(CELLS, dtype=peephole_type) if "peephole" in form else None)
    return [
        *for_gates(form, lambda: g.weights(CELLS, FEATURES)),
        *for_gates(form, lambda: g.weights(CELLS, size)),
        *peepholes[:3],
        *for_gates(form, lambda: bias(CELLS)),
        *([g.weights(size, CELLS), bias(size)] if "projection" in form else [None, None]),
    ], size


def lstm_options(form):
    return {"fused_activation_function": TANH, "cell_clip": 0.8 * ("clip" in form), "proj_clip": 0.3 * ("clip" in form)}


def lstms(g, form, turn, operands, result=None, like=None, **extras):
    options = {**lstm_options(form), "asymmetric_quantize_inputs": turn % 2 == 1, **extras}
    time_major = turn % 2 == 0
    inputs = [sequence(g, time_major, like=like), *operands]
    g.case(
        "UNIDIRECTIONAL_SEQUENCE_LSTM", inputs, result, "UnidirectionalSequenceLSTM", time_major=time_major, **options
    )
    g.case("LSTM", [g.input(BATCH, FEATURES, reach=2, like=like), *operands], result, "LSTM", **options)


@cases("float32", "hybrid")
def real_lstms(g):
    for turn, form in enumerate(LSTM_FORMS):
        weights, size = lstm_weights(g, form, g.bias)
        scales = for_gates(form, lambda: g.bias(CELLS)) if "normalized" in form else [None] * 4
        lstms(g, form, turn, [*weights, g.state(BATCH, size), g.state(BATCH, CELLS), *scales])


@cases("int8")
def integer_lstms(g):
    for turn, form in enumerate(LSTM_FORMS):
        weights, size = lstm_weights(g, form, lambda count: g.constant(g.random.integers(-5000, 5000, count)))
        scales = (
            for_gates(form, lambda: g.weights(CELLS, dtype="int16", reach=1)) if "normalized" in form else [None] * 4
        )
        result = g.form(1)
        states = [g.state(BATCH, size, **result), g.state(BATCH, CELLS, dtype="int16", scale=2.0 ** -(9 + turn))]
        inner = [g.tensor("int16", scale=g.random.uniform(1e-4, 3e-4)) for _ in range(4)]
        # Far from the middle, so that the value before a projection saturates.
        hidden = {**g.form(0.5), "zero_point": -100}
        inner.append(g.tensor(**(hidden if "projection" in form else result)))
        lstms(g, form, turn, [*weights, *states, *scales], result, g.input(1, reach=2), intermediates=inner)


@cases("float32", "hybrid")
def bidirectional_lstms(g):
    for turn, form in enumerate(LSTM_FORMS[:3]):
        (forward, size), (backward, _) = lstm_weights(g, form, g.bias), lstm_weights(g, form, g.bias)
        states = [g.state(BATCH, count) for count in (size, CELLS, size, CELLS)]
        time_major, merges = turn != 1, turn == 2
        auxiliary = [sequence(g, time_major) if turn != 1 else None]
        auxiliary += [g.weights(CELLS, FEATURES) if turn == 0 else None for _ in range(8)]
        options = {**lstm_options(form), "time_major": time_major, "merge_outputs": merges}
        for _ in range(2):
            inputs = [sequence(g, time_major), *forward, *backward, *states, *auxiliary]
            g.case(
                "BIDIRECTIONAL_SEQUENCE_LSTM",
                inputs,
                ["float32"] * (2 - merges),
                "BidirectionalSequenceLSTM",
                **options,
            )


@cases("float32", "hybrid")
def rnns(g):
    def operands():
        return [g.weights(CELLS, FEATURES), g.weights(CELLS, CELLS), g.bias(CELLS), g.state(BATCH, CELLS)]

    for turn, activation in enumerate([TANH, RELU6, NONE]):
        options = {"fused_activation_function": activation, "asymmetric_quantize_inputs": turn == 1}
        # The hybrid kernel crashes on merged outputs.
        shared, time_major, merges = operands(), turn != 1, turn == 2 and g.kind == "float32"
        inputs = [sequence(g, time_major), *shared]
        g.case("UNIDIRECTIONAL_SEQUENCE_RNN", inputs, None, "SequenceRNN", time_major=time_major, **options)
        g.case("RNN", [g.input(BATCH, FEATURES), *shared], None, "RNN", **options)
        # With time first, the hybrid kernel runs the whole sequence once for each of its steps.
        time_major &= g.kind == "float32"
        auxiliary = [sequence(g, time_major) if turn == 0 or merges else None]
        auxiliary += [g.weights(CELLS, FEATURES) if turn == 0 else None for _ in range(2)]
        inputs = [sequence(g, time_major), *operands(), *operands(), *auxiliary]
        options |= {"time_major": time_major, "merge_outputs": merges}
        g.case("BIDIRECTIONAL_SEQUENCE_RNN", inputs, ["float32"] * (2 - merges), "BidirectionalSequenceRNN", **options)


@cases("float32", "hybrid", "int8")
def svdfs(g):
    is_integer = g.kind == "int8"
    first = g.input(BATCH, FEATURES)
    time_weights = g.weights(6, 3, dtype="int16" if is_integer else None)
    state = g.state(BATCH, 18, **(g.form(16, "int16") if is_integer else {}))
    operands = [g.weights(6, FEATURES), time_weights, g.bias(3, state, time_weights, "int32"), state]
    for x in [first, *(g.input(BATCH, FEATURES, like=first) for _ in range(3))]:
        g.case("SVDF", [x, *operands], g.form(), "SVDF", rank=2, fused_activation_function=RELU)


def subgraph_of(g, write, *like):
    """`write` takes the subgraph and its inputs, and gives its outputs."""
    inner = g.subgraph()
    inputs = [inner.tensor(**form_of(x), shape=x.shape) for x in like]
    inner.table.inputs = [x.index for x in inputs]
    inner.output(*write(inner, *inputs))
    return inner.index


def counted_loop(g, steps, carried, step):
    def body(inner, count, *values):
        return [inner.op("ADD", [count, 1], None, "Add"), *step(inner, *values)]

    inputs = [g.constant(0), *carried]
    options = {
        "cond_subgraph_index": subgraph_of(
            g, lambda inner, count, *_: [inner.op("LESS", [count, steps], "bool")], *inputs
        ),
        "body_subgraph_index": subgraph_of(g, body, *inputs),
    }
    return g.op("WHILE", inputs, [{**form_of(x), "shape": x.shape} for x in inputs], "While", **options)[1:]


@cases("float32", "int8")
def subgraphs(g):
    x = g.input(2, 3)
    arms = {
        "then_subgraph_index": subgraph_of(g, lambda inner, a: [inner.op("ADD", [a, a], None, "Add")], x),
        "else_subgraph_index": subgraph_of(g, lambda inner, a: [inner.op("TRANSPOSE", [a, [1, 0]])], x),
    }
    for truth in [True, False]:
        g.case("IF", [g.feed([truth]), x], form_of(x), "If", **arms)

    def halve(inner, a):
        return [inner.op("MUL", [a, inner.op("LEAKY_RELU", [a], None, "LeakyRelu", alpha=0.5)], None, "Mul")]

    def grow(inner, a):
        return [inner.op("CONCATENATION", [a, a], None, "Concatenation", axis=1)]

    for steps, step in [(0, halve), (2, halve), (3, grow), (2, lambda inner, a: counted_loop(inner, 2, [a], grow))]:
        g.output(*counted_loop(g, steps, [x], step))
    options = {
        "name": "example.square",
        "decomposition_subgraph_index": subgraph_of(g, halve, x),
        "composite_attributes": np.frombuffer(bytes(flexbuffers.Dumps({"alpha": 0.5})), np.uint8),
    }
    g.case("STABLEHLO_COMPOSITE", [x], None, "StableHLOComposite", **options)


def handle(g):
    return g.op("VAR_HANDLE", [], "resource", "VarHandle", container="", shared_name="total")


@cases("float32", "int8")
def variables(g):
    x = g.input(4)
    form = {**form_of(x), "shape": x.shape}

    def initialize(inner):
        inner.op("ASSIGN_VARIABLE", [handle(inner), inner.constant([1, -2, 3, 4], **form_of(x))], [])
        return []

    def accumulate(inner, variable, a):
        total = inner.op("ADD", [inner.op("READ_VARIABLE", [variable], form), a], None, "Add")
        inner.op("ASSIGN_VARIABLE", [variable, total], [])
        return [variable, a]

    start = subgraph_of(g, initialize)
    g.op("CALL_ONCE", [], [], "CallOnce", init_subgraph_index=start)
    variable = handle(g)
    g.case("READ_VARIABLE", [variable], form)
    accumulate(g, variable, x)
    g.op("CALL_ONCE", [], [], "CallOnce", init_subgraph_index=start)
    g.case("READ_VARIABLE", [variable], form)
    g.case("READ_VARIABLE", [counted_loop(g, 3, [variable, x], accumulate)[0]], form)
