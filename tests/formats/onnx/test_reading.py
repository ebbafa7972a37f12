"""The parts of the format: how tensors are stored, external data, subgraphs, functions, and files that are wrong."""

import json
import shutil

import numpy as np
import onnx
import pytest
from formats.onnx.node_tests import widened
from formats.onnx.oracle import graph_of, model_of, onnxruntime_outputs, our_outputs
from harness import assert_close, inspect, run_model, tensorloupe
from onnx import AttributeProto, TensorProto, helper, numpy_helper
from onnx.helper import make_node

X = np.float32([[1, -2, 3], [4, 5, -6]])
WEIGHTS = np.arange(12, dtype=np.float32).reshape(3, 4)


def saved(model, path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(model.SerializeToString())
    return path


def assert_agrees(model, inputs):
    actual = our_outputs(model, inputs)
    for name, expected in onnxruntime_outputs(model, inputs).items():
        assert_close(actual[name], expected, 1e-6)


def test_every_element_type_in_raw_and_typed_fields():
    graph = graph_of([], {}, [])
    expected = {}
    for name, number in TensorProto.DataType.items():
        if name in ("UNDEFINED", "STRING"):
            continue
        dtype = helper.tensor_dtype_to_np_dtype(number)
        is_signed = not name.startswith(("UINT", "BOOL", "FLOAT8E8"))
        values = np.array([1, -2 if is_signed else 2, 1, 1, -1 if is_signed else 1]).astype(dtype)
        for tensor in (numpy_helper.from_array(values, f"raw_{name}"), helper.make_tensor(name, number, [5], values)):
            graph.initializer.append(tensor)
            graph.output.add(name=tensor.name)
            expected[tensor.name] = widened(values)
    actual = our_outputs(model_of(graph), {})
    for name, values in expected.items():
        np.testing.assert_array_equal(actual[name], values, name, strict=True)


def test_sparse_tensors_and_the_forms_of_constant():
    def sparse(name, indices):
        values = numpy_helper.from_array(np.float32([7, 8]), name)
        return helper.make_sparse_tensor(values, numpy_helper.from_array(np.int64(indices)), [2, 3])

    forms = {
        "value_int": 0,
        "value_ints": [3, -4],
        "value_float": 1.5,
        "value_floats": [0.5, 2.0],
        "sparse_value": sparse("", [0, 4]),
    }
    nodes = [make_node("Constant", [], [name], **{name: value}) for name, value in forms.items()]
    graph = graph_of([*nodes, make_node("Sum", ["flat", "rows", "sparse_value"], ["y"])], {}, [*list(forms)[:4], "y"])
    graph.sparse_initializer.extend([sparse("flat", [1, 5]), sparse("rows", [[0, 2], [1, 0]])])
    assert_agrees(model_of(graph), {})


def product_model():
    return model_of(graph_of([make_node("MatMul", ["x", "w"], ["y"])], {"x": X}, ["y"], {"w": WEIGHTS}))


def with_external_data(location, **place):
    model = product_model()
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], location, **place)
    model.graph.initializer[0].ClearField("raw_data")
    return model


@pytest.mark.parametrize("location", ["model.onnx_data", "./weights", "parts/w.bin", "parts\\w.bin"])
def test_external_data(tmp_path, location):
    data = tmp_path / location.replace("\\", "/")
    data.parent.mkdir(exist_ok=True)
    data.write_bytes(bytes(16) + WEIGHTS.tobytes())
    path = saved(with_external_data(location, offset=16), tmp_path / "model.onnx")
    assert_close(run_model(path, {"x": X})["y"], X @ WEIGHTS)


def test_a_file_for_each_tensor(tmp_path):
    graph = graph_of([make_node("Gemm", ["x", "w", "c"], ["y"])], {"x": X}, ["y"], {"w": WEIGHTS, "c": WEIGHTS[1]})
    path = tmp_path / "model.onnx"
    onnx.save(model_of(graph), path, save_as_external_data=True, all_tensors_to_one_file=False, size_threshold=0)
    assert_close(run_model(path, {"x": X})["y"], X @ WEIGHTS + WEIGHTS[1])
    (tmp_path / "c").unlink()
    report = json.loads(tensorloupe("inspect", path, tmp_path / "w", "--json").stdout)
    assert [file["missing"] for file in report["files"]] == [False, False, True]


def test_namesakes_in_two_folders(tmp_path, tmp_path_factory):
    model = model_of(graph_of([make_node("Sub", ["a", "b"], ["y"])], {}, ["y"], {"a": X, "b": 3 * X}))
    for tensor in model.graph.initializer:
        (tmp_path / tensor.name).mkdir()
        onnx.external_data_helper.set_external_data(tensor, f"{tensor.name}/w.bin")
    path = tmp_path / "model.onnx"
    onnx.save(model, path)
    for given in (path, tmp_path, shutil.make_archive(tmp_path_factory.mktemp("zip") / "net", "zip", tmp_path)):
        assert_close(run_model(given)["y"], -2 * X)
    assert "cannot be told apart" in tensorloupe("check", path, tmp_path / "a" / "w.bin").stdout


def test_only_the_bytes_of_a_tensor_are_read(tmp_path):
    """The file is larger than all the memory of the wasm build."""
    offset = 5 << 30
    with (tmp_path / "data").open("wb") as data:
        data.seek(offset)
        data.write(WEIGHTS.tobytes())
    path = saved(with_external_data("data", offset=offset, length=48), tmp_path / "model.onnx")
    assert_close(run_model(path, {"x": X})["y"], X @ WEIGHTS)


def test_without_its_external_data_a_model_has_shapes(tmp_path):
    path = saved(with_external_data("gone.bin"), tmp_path / "model.onnx")
    assert inspect(path)["graphs"][0]["outputs"][0]["shape"] == [2, 4]
    assert inspect(path)["files"][1] == {"name": "gone.bin", "missing": True}
    assert "gone.bin, which is missing" in tensorloupe("run", path, status=None).stderr


@pytest.mark.parametrize("location", ["../outside.bin", "a/../../outside.bin", "..\\outside.bin", "ABSOLUTE", "link"])
def test_external_data_stays_in_the_folder(tmp_path, location):
    outside = tmp_path / "outside.bin"
    outside.write_bytes(WEIGHTS.tobytes())
    path = saved(with_external_data(location.replace("ABSOLUTE", str(outside))), tmp_path / "model" / "model.onnx")
    (path.parent / "link").symlink_to(outside)
    for given in (path, path.parent):
        assert tensorloupe("run", given, status=None).returncode != 0
        done = tensorloupe("check", given, status=None)
        assert "the model's folder" in done.stdout + done.stderr


def test_a_cache_of_links_into_one_store(tmp_path):
    saved(with_external_data("model.onnx_data"), tmp_path / "blobs" / "1")
    (tmp_path / "blobs" / "2").write_bytes(WEIGHTS.tobytes())
    (tmp_path / "snapshot").mkdir()
    for name, blob in {"model.onnx": "1", "model.onnx_data": "2"}.items():
        (tmp_path / "snapshot" / name).symlink_to(f"../blobs/{blob}")
    for given in ("snapshot/model.onnx", "snapshot"):
        assert_close(run_model(tmp_path / given, {"x": X})["y"], X @ WEIGHTS)


def test_symbolic_dimensions(tmp_path):
    model = product_model()
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "batch"
    path = saved(model, tmp_path / "model.onnx")
    [graph] = inspect(path)["graphs"]
    assert (graph["inputs"][0]["shape"], graph["outputs"][0]["shape"]) == ([None, 3], [None, 4])
    assert graph["inputs"][0]["annotations"]["dimensions"] == ["batch", 3]
    assert_close(run_model(path, {"x": WEIGHTS.T})["y"], WEIGHTS.T @ WEIGHTS)


def test_a_branch_in_a_loop_reads_values_from_two_levels_up(tmp_path):
    arms = {
        f"{arm}_branch": graph_of([make_node(op, ["sum", "x"], [arm])], {}, [arm], name=arm)
        for arm, op in {"then": "Add", "else": "Mul"}.items()
    }
    steps = [
        make_node("Less", ["step", "two"], ["is_early"]),
        make_node("If", ["is_early"], ["next"], **arms),
        make_node("Less", ["step", "last"], ["goes_on"]),
        make_node("Neg", ["next"], ["each"]),
    ]
    body = graph_of(
        steps, {"step": np.int64(0), "going": np.bool_(True), "sum": X}, ["goes_on", "next", "each"], name="body"
    )
    loop = make_node("Loop", ["most", "yes", "x"], ["y", "all"], body=body)
    inputs = {"x": X, "last": np.array(3)}
    model = model_of(graph_of([loop], inputs, ["y", "all"], {"most": 9, "yes": True, "two": 2}))
    assert_agrees(model, inputs)
    report = inspect(saved(model, tmp_path / "model.onnx"))
    assert [graph["name"] for graph in report["graphs"]] == ["main", "body", "else", "then"]
    assert report["graphs"][0]["nodes"][0]["inputs"] == ["most", "yes", "x", "x", "last"]


def function_of(name, nodes, inputs=("a",), **fields):
    imports = [helper.make_opsetid("", 17), helper.make_opsetid("own", 1)]
    return helper.make_function("own", name, inputs, ["b"], nodes, imports, **fields)


def with_reference(node, name, target, kind=AttributeProto.FLOAT):
    node.attribute.add(name=name, ref_attr_name=target, type=kind)
    return node


def test_functions_pass_attributes_on_and_have_defaults(tmp_path):
    leaky = function_of(
        "Relu", [with_reference(make_node("LeakyRelu", ["a"], ["b"]), "alpha", "slope")], attributes=["slope"]
    )
    steps = [
        with_reference(make_node("Relu", ["a"], ["c"], domain="own"), "slope", "leak"),
        with_reference(make_node("Constant", [], ["k"]), "value_float", "gain"),
        make_node("Mul", ["c", "k"], ["b"]),
    ]
    block = function_of("Block", steps, attributes=["leak"], attribute_protos=[helper.make_attribute("gain", 3.0)])
    calls = [
        make_node("Block", ["x"], ["y"], domain="own", leak=0.5),
        make_node("Block", ["x"], ["z"], domain="own", gain=2.0),
    ]
    model = model_of(graph_of(calls, {"x": X}, ["y", "z"]), domains=["own"], functions=[leaky, block])
    outputs = our_outputs(model, {"x": X})
    assert_close(outputs["y"], 3 * np.maximum(X, 0.5 * X))
    assert_close(outputs["z"], 2 * np.maximum(X, 0.01 * X))
    report = inspect(saved(model, tmp_path / "model.onnx"))
    assert [graph["name"] for graph in report["graphs"]] == ["main", "own.Relu", "own.Block"]
    assert [finding for finding in report["diagnostics"] if finding["severity"] != "note"] == []


def test_a_call_may_leave_out_inputs(tmp_path):
    operands = ["a", "low", "high"]
    inner = function_of("Inner", [make_node("Clip", operands, ["b"])], operands)
    outer = function_of("Outer", [make_node("Inner", operands, ["b"], domain="own")], operands)
    forms = {
        "both": ["x", "low", "high"],
        "short": ["x", "low"],
        "gap": ["x", "", "high"],
        "again": ["x", "low", "high"],
    }
    calls = [make_node("Outer", given, [name], domain="own") for name, given in forms.items()]
    bounds = {"low": np.quantile(X, 0.3).astype("float32"), "high": np.quantile(X, 0.7).astype("float32")}
    model = model_of(graph_of(calls, {"x": X}, forms, bounds), domains=["own"], functions=[inner, outer])
    assert_agrees(model, {"x": X})

    model.graph.node[0].input[0] = ""
    assert "input 0 is missing" in tensorloupe("run", saved(model, tmp_path / "model.onnx"), status=3).stderr


def test_a_function_that_calls_itself_is_over_a_limit(tmp_path):
    endless = function_of("Endless", [make_node("Endless", ["a"], ["b"], domain="own")])
    graph = graph_of([make_node("Endless", ["x"], ["y"], domain="own")], {"x": X}, ["y"])
    path = saved(model_of(graph, domains=["own"], functions=[endless]), tmp_path / "model.onnx")
    assert len(inspect(path)["graphs"]) == 2
    assert "nested more than 64" in tensorloupe("run", path, status=None).stderr


def test_quantised_values_carry_their_scales(tmp_path):
    nodes = [
        make_node("QuantizeLinear", ["x", "scale", "zero"], ["q"]),
        make_node("Transpose", ["q"], ["moved"]),
        make_node("QuantizeLinear", ["x", "scales"], ["by_column"], axis=-1),
    ]
    constants = {"scale": np.float32(0.5), "zero": np.int8(-3), "scales": np.float32([1, 2, 4])}
    path = saved(model_of(graph_of(nodes, {"x": X}, ["moved", "by_column"], constants)), tmp_path / "model.onnx")
    moved, by_column = (output["quantization"] for output in inspect(path)["graphs"][0]["outputs"])
    assert (moved["scale"], moved["zero_point"]) == ([0.5], [-3])
    assert (by_column["scale"], by_column["axis"]) == ([1, 2, 4], 1)


def test_one_bad_node_spoils_only_itself(tmp_path):
    nodes = [
        make_node("Attention", ["x"], ["a"], domain="com.microsoft", num_heads=2),
        make_node("MatMul", ["x", "x"], ["b"], name="wrong"),
        make_node("Relu", ["x"], ["c"]),
    ]
    path = saved(
        model_of(graph_of(nodes, {"x": X}, ["a", "b", "c"]), domains=["com.microsoft"]), tmp_path / "model.onnx"
    )
    report = inspect(path)
    assert [finding["node"] for finding in report["diagnostics"] if finding["severity"] == "error"] == ["wrong"]
    assert [output["shape"] for output in report["graphs"][0]["outputs"]] == [None, None, [2, 3]]


def test_a_file_that_is_cut_off_says_so(tmp_path):
    path = tmp_path / "model.onnx"
    path.write_bytes(product_model().SerializeToString()[:-40])
    assert "cut off" in tensorloupe("inspect", path, status=None).stderr
