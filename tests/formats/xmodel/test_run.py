import graphlib
import json

import numpy as np
import pytest
from formats.xmodel.cases import Network, all_cases, fixed_point
from harness import FULL, assert_close, corpus, run_model, tensorloupe

from formats.xmodel import reference, wire


def saved(net, folder):
    path = folder / "net_int.xmodel"
    path.write_bytes(wire.write(net.ops, {"return_ops": net.results}))
    return path


def in_order(ops):
    named = {op.name: op for op in ops}
    producers = {op.name: [name for names in op.args.values() for name in names] for op in ops}
    return [named[name] for name in graphlib.TopologicalSorter(producers).static_order()]


@pytest.mark.parametrize("seed", range(30 if FULL else 3))
def test_seeded_cases(seed, tmp_path):
    net = all_cases(seed)
    path = saved(net, tmp_path)
    outputs = run_model(path, net.inputs)
    assert list(outputs) == net.results
    for op in net.ops:
        if op.name in outputs:
            assert outputs[op.name].dtype == net.values[op.name].dtype, op
            try:
                assert_close(outputs[op.name], net.values[op.name], 0 if "fix" in op.type else 1e-5)
            except AssertionError as error:
                raise AssertionError(op) from error
    assert json.loads(tensorloupe("check", path, "--json").stdout)["diagnostics"] == []


def test_every_operator_that_runs_has_a_case():
    operators = json.loads(tensorloupe("ops", "xir", "--json").stdout)["operators"]
    assert {op["name"] for op in operators if op["runs"]} == {op.type for op in all_cases(0).ops}


def test_worked_values(tmp_path):
    net = Network()
    ties = np.float32([1.25, -1.25, 100])
    expected = {
        net.add("fix", ties, fixed_point()): [1.5, -1, 63.5],
        net.add("fix", ties, fixed_point(round_mode="STD_ROUND")): [1.5, -1.5, 63.5],
        net.add("fix", ties, fixed_point(round_mode="PY3_ROUND")): [1, -1, 63.5],
        net.add("leaky-relu", np.float32([-10]), {"alpha": 26 / 256}): [-1.015625],
    }
    outputs = run_model(saved(net, tmp_path), net.inputs)
    assert {name: array.tolist() for name, array in outputs.items()} == expected


def assert_layers_agree(path, ops, inputs):
    """Each layer is recomputed from our own operands, and each `fix` also from the reference's."""
    ours = run_model(path, inputs, "--capture") | inputs
    theirs = {}
    for op in in_order(ops):
        if op.type == "data":
            continue
        theirs[op.name] = reference.evaluate(op, theirs | ours)
        if op.type == "const":
            continue
        assert_close(ours[op.name], theirs[op.name], 0 if op.type == "fix" else 1e-4)
        if op.type == "fix" and op.args["input"][0] in theirs:
            assert np.abs(ours[op.name] - reference.evaluate(op, theirs)).max() <= 2.0 ** -op.attrs["fix_point"], (
                op.name
            )


def seeded_inputs(ops):
    random = np.random.default_rng(0)
    return {op.name: random.random(op.shape, np.float32) for op in ops if op.type == "data"}


def rebuilt(ops, input_shapes, folder):
    """The same layers and weights, fed from the named operators, with the shapes that follow from that."""
    ops = [
        wire.source(op.name, "data", np.zeros(input_shapes[op.name], np.float32)) if op.name in input_shapes else op
        for op in ops
    ]
    values = seeded_inputs(ops)
    for op in in_order(ops):
        if op.type != "data":
            values[op.name] = reference.evaluate(op, values)
            wire.typed(op, values[op.name])
    path = folder / "rebuilt_int.xmodel"
    path.write_bytes(wire.write(ops))
    return path, ops


def test_zero_dce_layer_by_layer():
    path = corpus("xmodel/zerodce/ZeroDCEQ_int.xmodel")
    ops = wire.read(path.read_bytes())
    assert_layers_agree(path, ops, seeded_inputs(ops))


def test_voxel_net_layer_by_layer_around_its_custom_operator(tmp_path):
    path = corpus("xmodel/VoxelNet_int.xmodel")
    assert "PPScatterV2" in tensorloupe("run", path, status=4).stderr
    ops = wire.read(path.read_bytes())
    shapes = {op.name: (1, 40, *op.shape[2:]) for op in ops if op.type == "data"}
    shapes |= {op.name: (1, op.shape[1], 32, 24) for op in ops if op.type == "PPScatterV2"}
    path, ops = rebuilt(ops, shapes, tmp_path)
    assert_layers_agree(path, ops, seeded_inputs(ops))


@pytest.mark.parametrize("name", ["dpu_mnist_classifier", "rnn_gru_imdb_batch3"])
def test_a_compiled_file_is_refused(name):
    message = tensorloupe("run", corpus(f"xmodel/{name}.xmodel"), status=4).stderr
    assert "DPU code cannot be run" in message
    assert "_int.xmodel" in message


def test_a_constant_with_no_data_is_flagged_and_refused_by_name(tmp_path):
    net = Network()
    net.add("add", [net.reals(3), net.reals(3)])
    empty = next(op for op in net.ops if op.type == "const")
    empty.attrs["data"] = b""
    path = saved(net, tmp_path)
    findings = json.loads(tensorloupe("check", path, "--json", status=1).stdout)["diagnostics"]
    assert [finding["node"] for finding in findings] == [empty.name]
    assert empty.name in tensorloupe("run", path, status=3).stderr


def test_an_attribute_that_we_do_not_know_stops_the_run(tmp_path):
    net = Network()
    net.add("relu", net.reals(3), {"ceiling": 4.0})
    assert "ceiling" in tensorloupe("run", saved(net, tmp_path), status=4).stderr


def test_a_channels_first_array_is_offered_its_transpose(tmp_path):
    net = Network()
    window = {"kernel": [2, 2], "stride": [2, 2], "pad_mode": "FLOOR"}
    net.add("maxpool2d", net.add("fix", net.reals(1, 8, 6, 3), fixed_point()), window)
    np.save(tmp_path / "x.npy", net.reals(1, 3, 8, 6))
    message = tensorloupe("run", saved(net, tmp_path), "--input", tmp_path / "x.npy", status=2).stderr
    assert "NHWC" in message
    assert "transpos" in message
