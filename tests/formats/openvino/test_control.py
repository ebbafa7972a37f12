import numpy as np
from formats.openvino.oracle import as_output, constant, differential, op, ov, parameter


def graph(results, parameters):
    return ov.Model([ov.op.Result(as_output(result)) for result in results], parameters)


@differential
def test_tensor_iterator(c):
    for bounds in ((0, 1, 1, -1), (-1, -1, 1, 0), (0, 2, 2, -1)):
        part_size = bounds[2]
        part, state, weights = parameter((2, part_size, 3)), parameter((2, part_size, 3)), parameter((3, 3))
        following = op("Tanh", 1, op("Add", 1, part, op("MatMul", 1, state, weights)))
        doubled = op("Multiply", 1, following, 2.0)
        body = graph([following, doubled], [part, state, weights])
        iterator = ov.op.tensor_iterator()
        iterator.set_function(body)
        iterator.set_sliced_input(part, c.input((2, 6, 3)).output(0), *bounds, 1)
        iterator.set_merged_input(state, c.input((2, part_size, 3)).output(0), following.output(0))
        iterator.set_invariant_input(weights, c.input((3, 3)).output(0))
        iterator.get_concatenated_slices(following.output(0), *bounds, 1)
        iterator.get_iter_value(following.output(0), -1)
        iterator.get_iter_value(doubled.output(0), -1)
        c.add(iterator)


def counting_loop(c, count, limit):
    """Adds the step's number to a state, until the state's sum passes the limit, if there is one."""
    step, state = parameter((1,), np.int64), parameter((1, 3))
    following = op("Add", 1, state, op("Convert", 1, step, destination_type="f32"))
    goes_on = constant(True) if limit is None else op("Less", 1, op("ReduceSum", 1, following, [0, 1]), limit)
    loop = ov.op.loop(as_output(count), as_output(True))
    loop.set_function(graph([goes_on, following], [step, state]))
    loop.set_special_body_ports([0, 0])
    loop.set_merged_input(state, c.input((1, 3)).output(0), following.output(0))
    loop.get_iter_value(following.output(0), -1)
    loop.get_concatenated_slices(following.output(0), 0, 1, 1, -1, 0)
    loop.validate_and_infer_types()
    return loop


@differential
def test_loop(c):
    for count, limit in ((4, None), (c.given(np.int64(3)), None), (-1, 30.0), (3, 99.0), (9, 10.0)):
        c.add(counting_loop(c, count, limit))


@differential
def test_loop_whose_state_grows(c):
    state = parameter((-1, 2))
    longer = op("Concat", 1, state, op("Negative", 1, state), axis=0)
    loop = ov.op.loop(as_output(3), as_output(True))
    loop.set_function(graph([True, longer], [state]))
    loop.set_special_body_ports([-1, 0])
    loop.set_merged_input(state, c.given(c.values((1, 2)), (-1, 2)).output(0), longer.output(0))
    loop.get_iter_value(longer.output(0), -1)
    loop.validate_and_infer_types()
    c.add(loop)


@differential
def test_if(c):
    for condition in (c.given(True), c.given([False]), constant(False)):
        a, b, only = parameter((2, 3)), parameter((3,)), parameter((3,))
        then_body = graph([op("Add", 1, a, b), op("Relu", 1, b)], [a, b])
        else_body = graph([op("Negative", 1, only), op("Tile", 1, only, [4, 1])], [only])
        choice = ov.op.if_op(condition.output(0))
        choice.set_then_body(then_body)
        choice.set_else_body(else_body)
        choice.set_input(c.input((2, 3)).output(0), a, None)
        choice.set_input(c.input((3,)).output(0), b, only)
        choice.set_output(then_body.results[0], else_body.results[1])
        choice.set_output(then_body.results[1], else_body.results[0])
        choice.validate_and_infer_types()
        c.add(choice)
