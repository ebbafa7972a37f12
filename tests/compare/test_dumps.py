"""A run against a folder of dumps, which LiteRT's reference kernels and OpenVINO's runtime write in a board's place."""

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from compare.report import SAMPLES, SEVEN, diff
from formats.openvino.oracle import CORE, compiled
from harness import corpus, tensorloupe
from samples.network import LAYERS

MODEL = SAMPLES / "digits.tosa"


@pytest.fixture(scope="module")
def layers():
    """Each layer's result for the seven, with the channels first."""
    model = CORE.read_model(SAMPLES / "digits.xml")
    nodes = {node.get_friendly_name(): node for node in model.get_ops()}
    ports = {layer.name: model.add_outputs(nodes[layer.name].output(0))[0] for layer in LAYERS}
    places = {name: model.get_result_index(port) for name, port in ports.items()}
    results = compiled(model)(np.load(SAMPLES / "digit-7.npy").reshape(1, 1, 8, 8))
    return {name: np.array(results[place]) for name, place in places.items()}


def write(folder, tensors, file_name_of):
    for number, (name, tensor) in enumerate(tensors.items()):
        path = folder / file_name_of(number, name)
        path.parent.mkdir(exist_ok=True)
        np.save(path, tensor) if path.suffix == ".npy" else tensor.tofile(path)


@pytest.mark.parametrize(
    "file_name_of",
    [
        lambda _, name: f"{name}.npy",
        lambda _, name: f"{name.replace('/', '_')}.bin",
        lambda _, name: f"{name.replace('/', '%2F')}_0.raw",
        lambda number, name: f"{number:03}_{name.replace('/', '-').upper()}.npy",
        lambda _, name: f"{name.replace('/', '.')}_output_0_shape_1_8_8_12_Float32_NCHW.bin",
        lambda number, name: f"Conv2D.{name.replace('/', '_')}.{number}.2.1700000000.output.0.npy",
    ],
    ids=["folders", "underscores", "escapes", "counted", "shapes", "timed"],
)
def test_first_differing_tensor_and_index(layers, file_name_of, tmp_path):
    write(tmp_path, layers, file_name_of)
    (tmp_path / "log.txt").write_text("done")
    report = diff(MODEL, tmp_path, *SEVEN, status=0)
    assert [pair["value"] for pair in report["pairs"]] == list(layers)
    assert report["unpaired_files"] == ["log.txt"]

    faulty = {name: tensor.copy() for name, tensor in layers.items()}
    faulty["block/conv2"][0, 7, 2, 5] += 0.01
    faulty["head/pool"] += 1
    write(tmp_path, faulty, file_name_of)
    report = diff(MODEL, tmp_path, *SEVEN, status=1)
    first = report["first_difference"]
    assert report["first_divergence"] == first["value"] == "block/conv2"
    assert (first["index"], first["offset"], first["differing"]) == ([0, 2, 5, 7], 7 * 64 + 2 * 8 + 5, 1)
    assert first["found"] - first["expected"] == pytest.approx(0.01, abs=1e-4)


def test_half_precision_and_a_file_that_is_cut_off(layers, tmp_path):
    halves = {name: tensor.astype(np.float16) for name, tensor in layers.items()}
    write(tmp_path, halves, lambda _, name: f"{name}.bin")
    diff(MODEL, tmp_path, *SEVEN, status=0)
    (tmp_path / "head" / "pool.bin").write_bytes(bytes(100))
    assert "head/pool" in tensorloupe("diff", MODEL, tmp_path, *SEVEN, status=1).stdout.splitlines()[-1]


def test_a_folder_of_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("none")
    assert "such as scores" in tensorloupe("diff", MODEL, tmp_path, status=2).stderr


def test_one_step_of_int8_with_the_input_among_the_dumps(tmp_path):
    model = corpus("tflite/mlperf_kws_int8.tflite")
    board = Interpreter(
        str(model), experimental_op_resolver_type=OpResolverType.BUILTIN_REF, experimental_preserve_all_tensors=True
    )
    board.allocate_tensors()
    [entry] = board.get_input_details()
    board.set_tensor(entry["index"], np.random.default_rng(0).integers(-128, 128, entry["shape"], np.int8))
    board.invoke()
    tensors = {item["name"]: board.get_tensor(item["index"]) for item in board.get_tensor_details() if item["name"]}
    # A file system cuts these names, which list all that was fused.
    file_name_of = lambda _, name: f"{name.replace('/', '_').replace(';', '_')[:200]}.bin"  # noqa: E731
    write(tmp_path, tensors, file_name_of)
    report = diff(model, tmp_path, status=0)
    assert report["unpaired"] == []
    assert {pair["outcome"] for pair in report["pairs"]} == {"equal"}

    name = report["pairs"][4]["value"]
    tensors[name][0, 3, 2, 1] ^= 1
    write(tmp_path, tensors, file_name_of)
    first = diff(model, tmp_path, status=1)["first_difference"]
    assert (first["value"], first["index"], first["found"]) == (name, [0, 3, 2, 1], tensors[name][0, 3, 2, 1])


def test_a_file_of_the_very_name_rules_out_longer_names(layers, tmp_path):
    write(tmp_path, layers, lambda _, name: f"{name}.npy")
    write(tmp_path, {"stem/conv/product": layers["stem/conv"] - 1}, lambda _, name: f"{name}.npy")
    assert diff(MODEL, tmp_path, *SEVEN, status=0)["unpaired_files"] == ["stem/conv/product.npy"]
