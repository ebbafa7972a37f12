"""What is shown of a file, and what is said of a bad one."""

import json
import zipfile

import flatbuffers
import numpy as np
import pytest
from flatbuffers import flexbuffers
from formats.tflite.cases_storage import sparse_constant
from formats.tflite.graph import RELU6, TANH, VALID, Graph, schema, table_of
from formats.tflite.oracle import OpResolverType, assert_agrees
from harness import inspect, run_model, tensorloupe

BUILTINS = {name for name in vars(schema.BuiltinOperator) if name.isupper()} - {"PLACEHOLDER_FOR_GREATER_OP_CODES"}


def nodes_of(path):
    return inspect(path)["graphs"][0]["nodes"]


def messages_of(path):
    return [finding["message"] for finding in inspect(path)["diagnostics"]]


def dense_graph():
    g = Graph()
    g.case("FULLY_CONNECTED", [g.input(2, 8), g.weights(3, 8), g.bias(3)], None, "FullyConnected")
    return g


def test_every_builtin_operator_is_named_and_defined(tmp_path):
    g = Graph()
    x = g.input(1)
    for name in sorted(BUILTINS):
        g.op(name, [x])
    assert [node["type"] for node in nodes_of(g.save(tmp_path))] == sorted(BUILTINS)
    operators = json.loads(tensorloupe("ops", "tflite", "--json").stdout)["operators"]
    assert {operator["name"] for operator in operators} >= BUILTINS
    assert all(attribute["meaning"] for operator in operators for attribute in operator["attributes"])


def test_every_table_of_options_shows_all_its_fields(tmp_path):
    g = Graph()
    x = g.input(1)
    tables = [
        name
        for union in (schema.BuiltinOptions, schema.BuiltinOptions2)
        for name in vars(union)
        if name.endswith("Options")
    ]
    expected = []
    for name in tables:
        g.op("ABS", [x], None, name.removesuffix("Options"))
        defaults = vars(table_of(name))
        expected.append({field.lower() for field, value in defaults.items() if value is not None})
    shown = [{name.replace("_", "") for name in node["attributes"]} for node in nodes_of(g.save(tmp_path))]
    assert dict(zip(tables, shown, strict=True)) == dict(zip(tables, expected, strict=True))


def test_options_are_shown_by_name(tmp_path):
    g = Graph()
    options = {"padding": VALID, "stride_w": 2, "stride_h": 3, "fused_activation_function": RELU6}
    g.case("CONV_2D", [g.input(1, 9, 9, 2), g.weights(4, 3, 3, 2), g.bias(4)], None, "Conv2D", **options)
    graph = inspect(g.save(tmp_path))["graphs"][0]
    named = {"padding": "VALID", "fused_activation_function": "RELU6", "dilation_h_factor": 1}
    assert graph["nodes"][0]["attributes"].items() >= (options | named).items()
    assert graph["outputs"][0]["shape"] == [1, 3, 4, 4]


def test_custom_options_are_shown_and_the_operator_is_refused_by_name(tmp_path):
    g = Graph()
    options = {"mode": "fast", "nested": {"sizes": [1, 2], "gain": 0.5}, "on": True}
    g.case("Sharpen", [g.input(2)], custom=flexbuffers.Dumps(options))
    g.case("FlexErf", [g.input(2)], custom=b"\xff\x00\x07")
    path = g.save(tmp_path)
    first, second = nodes_of(path)
    assert (first["type"], first["attributes"]) == ("Sharpen", options)
    assert list(second["attributes"]) == ["custom_options"]
    refusal = tensorloupe("run", path, status=4).stderr
    assert "custom operator Sharpen" in refusal
    assert "FlexErf needs the whole of TensorFlow" in refusal


def test_signature_names_the_graph_and_its_inputs(tmp_path):
    g = dense_graph()
    ends = {
        side: [table_of("TensorMap", name=side[:-1], tensor_index=getattr(g.table, side)[0])]
        for side in ("inputs", "outputs")
    }
    g.model.root.signatureDefs = [table_of("SignatureDef", signature_key="classify", **ends)]
    path = g.save(tmp_path)
    assert inspect(path)["graphs"][0]["name"] == "classify"
    (x,) = g.feeds.values()
    np.testing.assert_equal(run_model(path, {"input": x}), run_model(path, g.feeds))


def test_sizes_that_may_vary_are_unknown_and_run_at_any_value(tmp_path):
    g = dense_graph()
    g.table.tensors[0].shapeSignature = [-1, 8]
    path = g.save(tmp_path)
    assert inspect(path)["graphs"][0]["outputs"][0]["shape"] == [None, 3]
    assert inspect(path)["cost"]["multiply_accumulates"] == 2 * 8 * 3
    assert_agrees(path, {"input_0": g.random.normal(size=(5, 8)).astype("float32")})


def test_buffers_may_follow_the_flatbuffer(tmp_path):
    g, tail, start = dense_graph(), b"", 4096
    for buffer in g.model.root.buffers[1:]:
        tail = tail.ljust(-(-len(tail) // 16) * 16)
        buffer.offset, buffer.size = start + len(tail), len(buffer.data)
        tail, buffer.data = tail + bytes(buffer.data), None
    path = tmp_path / "model.tflite"
    path.write_bytes(g.model.to_bytes().ljust(start, b"\0") + tail)
    assert_agrees(path, g.feeds)
    path.write_bytes(path.read_bytes()[:-4])
    assert any("has only" in message for message in messages_of(path))


def test_buffers_may_lie_in_a_file_beside_the_model(tmp_path):
    g = dense_graph()
    expected = run_model(g.save(tmp_path), g.feeds)
    weights = g.table.tensors[1]
    data = bytes(g.model.root.buffers[weights.buffer].data)
    weights.buffer, weights.externalBuffer = 0, 7
    g.model.root.externalBufferGroups = [table_of("ExternalBufferGroup", name="../weights.bin")]
    g.model.root.externalBuffers = [table_of("ExternalBuffer", id=7, offset=5, length=len(data))]
    assert messages_of(g.save(tmp_path)) == ["the weights are in weights.bin, which is missing"]
    (tmp_path / "weights.bin").write_bytes(bytes(5) + data)
    np.testing.assert_equal(run_model(g.save(tmp_path), g.feeds), expected)
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "weights.bin").symlink_to("../weights.bin")
    assert "leads out" in tensorloupe("run", g.save(tmp_path / "inner"), status=3).stderr


def test_weights_may_have_a_scale_for_each_block(tmp_path):
    g = Graph()
    scales = g.constant(g.random.uniform(0.01, 0.1, (8, 2)), "float16")
    weights = g.constant(g.random.integers(-8, 8, (8, 64)), "int4")
    details = table_of("BlockwiseQuantization", scales=scales.index, zero_points=-1, block_size=32)
    kind = schema.QuantizationDetails.BlockwiseQuantization
    g.table.tensors[weights.index].quantization = table_of("QuantizationParameters", details_type=kind, details=details)
    g.case("FULLY_CONNECTED", [g.input(3, 64), weights, g.bias(8)], None, "FullyConnected")
    # The reference kernel does not know blocks.
    assert_agrees(g.save(tmp_path), g.feeds, resolver=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES)


def test_export_holds_sparse_and_narrow_weights_in_full(tmp_path):
    g = Graph()
    dense = np.diag([1.5, 0, -2, 4]).astype("float16")
    g.case("DENSIFY", [sparse_constant(g, dense, [0, 1], {}, [1])])
    g.case("DEQUANTIZE", [g.constant([-2, -1, 0, 1, 1], "int2", scale=1)], "float32")
    tensorloupe("export", g.save(tmp_path), "--output", tmp_path / "weights.npz")
    np.testing.assert_equal(list(np.load(tmp_path / "weights.npz").values()), [dense, [-2, -1, 0, 1, 1]])


def description_naming(label_file):
    """A ModelMetadata whose one output has a file of axis labels, written by slot."""
    builder = flatbuffers.Builder(0)

    def table(offsets, file_type=0):
        builder.StartObject(8)
        for slot, offset in offsets.items():
            builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        builder.PrependInt8Slot(2, file_type, 0)
        return builder.EndObject()

    def one(offset):
        builder.StartVector(4, 1, 4)
        builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    output = table({6: one(table({0: builder.CreateString(label_file)}, file_type=2))})
    builder.Finish(table({0: builder.CreateString("Pets"), 3: one(table({3: one(output)}))}), b"M001")
    return builder.Output()


def test_labels_come_from_the_archive_at_the_end(tmp_path):
    g = dense_graph()
    g.model.root.metadata = [
        table_of("Metadata", name="TFLITE_METADATA", buffer=g.model.buffer(description_naming("pets.txt")))
    ]
    path = g.save(tmp_path)
    assert ["labels" in message for message in messages_of(path)] == [True]
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("other.txt", "fish")
        archive.writestr("pets.txt", "\ufeffcat\r\n\r\nguinea pig\r\n")
    model = inspect(path)
    assert model["graphs"][0]["outputs"][0]["annotations"]["labels"] == ["cat", "", "guinea pig"]
    assert not model["diagnostics"]
    assert_agrees(path, g.feeds)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda g: setattr(g.table.operators[0], "opcodeIndex", 9), "operator code 9"),
        (lambda g: setattr(g.table.operators[0], "inputs", [0, 99]), "tensor 99"),
        (lambda g: setattr(g.table.tensors[1], "buffer", 99), "buffer 99"),
        (lambda g: setattr(g.table.tensors[1], "shape", [3, 9]), "needs 108 bytes"),
        (lambda g: g.op("CALL_ONCE", [], [], "CallOnce", init_subgraph_index=4), "subgraph 4"),
    ],
)
def test_bad_part_is_named_and_the_rest_opens(tmp_path, spoil, cause):
    g = dense_graph()
    spoil(g)
    assert any(cause in message for message in messages_of(g.save(tmp_path)))
    assert tensorloupe("run", g.save(tmp_path), status=None).returncode in (3, 4)


def test_sparse_index_outside_its_axis_is_refused(tmp_path):
    g = Graph()
    g.case("DENSIFY", [sparse_constant(g, np.eye(3, dtype="float32"), [0, 1], {}, [1])])
    g.table.tensors[0].sparsity.dimMetadata[1].arrayIndices.values[2] = 3
    assert "index 3" in tensorloupe("run", g.save(tmp_path), status=3).stderr


def test_file_that_is_cut_off_is_refused(tmp_path):
    path = dense_graph().save(tmp_path)
    path.write_bytes(path.read_bytes()[:200])
    assert "cut off" in tensorloupe("inspect", path, status=3).stderr


def test_activation_that_the_runtime_would_drop_is_refused(tmp_path):
    g = Graph()
    g.case("ADD", [g.input(2), g.input(2)], None, "Add", fused_activation_function=TANH)
    assert "TANH" in tensorloupe("run", g.save(tmp_path), status=4).stderr
