"""Inputs and outputs of `run`. The expected scores come from the NumPy network that the samples were trained as."""

import json

import numpy as np
import openvino as ov
import pytest
from harness import ROOT, assert_close, corpus, run_model, tensorloupe

SAMPLES = ROOT / "web" / "samples"
MODEL = SAMPLES / "digits.tosa"
SEVEN = np.load(SAMPLES / "digit-7.npy")
SCORES = np.load(ROOT / "tests" / "fixtures" / "digit-7-scores.npy")


def scores_for(tmp_path, *arguments):
    tensorloupe("run", MODEL, *arguments, "--output", tmp_path / "out.npz")
    return np.load(tmp_path / "out.npz")["scores"]


@pytest.mark.parametrize(
    ("name", "tolerance"), [("digits.tosa", 1e-5), ("digits.ms", 1e-5), ("digits.xml", 1e-5), ("digits.xmodel", 0.02)]
)
def test_sample_recognises_the_seven(name, tolerance):
    [scores] = run_model(SAMPLES / name, {"image": SEVEN}).values()
    assert scores.argmax() == 7
    assert_close(scores, SCORES, tolerance)
    tensorloupe("check", SAMPLES / name)


@pytest.mark.parametrize(
    "save",
    [
        lambda file: np.save(file, SEVEN.astype(">f8")),
        lambda file: np.save(file, np.asfortranarray(SEVEN[0, ..., 0])),
        lambda file: np.lib.format.write_array(file, SEVEN, version=(2, 0)),
        lambda file: np.savez_compressed(file, image=SEVEN),
        lambda file: np.savez(file, SEVEN),
        lambda file: file.write(SEVEN.tobytes()),
    ],
    ids=["big-endian", "fortran", "version-2", "compressed", "unnamed", "raw"],
)
def test_input_as_people_save_it(tmp_path, save):
    with (tmp_path / "a=b").open("wb") as file:
        save(file)
    assert_close(scores_for(tmp_path, "--input", tmp_path / "a=b"), SCORES, 1e-5)
    assert_close(scores_for(tmp_path, "--input", f"image={tmp_path / 'a=b'}"), SCORES, 1e-5)


@pytest.mark.parametrize(
    ("array", "named"),
    [(np.zeros((1, 9, 8, 1), np.float32), "float32 1×9×8×1"), (SEVEN.astype(np.uint8), "uint8 1×8×8×1")],
)
def test_wrong_input_names_both_types_and_writes_nothing(tmp_path, array, named):
    np.save(tmp_path / "x.npy", array)
    message = tensorloupe(
        "run", MODEL, "--input", tmp_path / "x.npy", "--output", tmp_path / "out.npz", status=2
    ).stderr
    assert "float32 1×8×8×1" in message
    assert named in message
    assert [path.name for path in tmp_path.iterdir()] == ["x.npy"]


def test_transpose_is_offered_and_then_done(tmp_path):
    fixtures = ROOT / "tests" / "fixtures" / "uneven_conv"
    np.save(tmp_path / "x.npy", np.load(fixtures / "tosa_input.npy").transpose(0, 3, 1, 2))
    call = ["run", fixtures / "model.tosa", "--input", tmp_path / "x.npy", "--output", tmp_path / "out.npz"]
    assert "--transpose" in tensorloupe(*call, status=2).stderr
    tensorloupe(*call, "--transpose")
    [result] = np.load(tmp_path / "out.npz").values()
    assert_close(result, np.load(fixtures / "tosa_expected.npy"))


def test_inputs_left_out_are_seeded_aloud(tmp_path):
    assert "seeded" in tensorloupe("run", MODEL).stderr
    first = scores_for(tmp_path)
    assert np.array_equal(first, scores_for(tmp_path))
    assert not np.array_equal(first, scores_for(tmp_path, "--seed", 1))


def test_capture_appends_values_that_fusion_would_hide():
    values = run_model(MODEL, {"image": SEVEN}, "--capture")
    assert next(iter(values)) == "scores"
    assert values["stem/conv/linear"].min() < 0
    assert np.array_equal(values["stem/conv"], np.maximum(values["stem/conv/linear"], 0))


def test_memory_limit():
    assert "memory" in tensorloupe("run", MODEL, "--memory-limit", "1kB", status=5).stderr


def test_an_open_size_that_does_not_fit_is_the_callers_to_give(tmp_path):
    image = ov.opset1.parameter([1, 1, -1, -1], np.float32, name="image")
    ov.save_model(ov.Model([ov.opset1.max_pool(image, [2, 2], [0, 0], [0, 0], [2, 2])], [image]), tmp_path / "m.xml")
    assert "other sizes" in tensorloupe("run", tmp_path / "m.xml", status=2).stderr
    [pooled] = run_model(tmp_path / "m.xml", None, "--shape", "image=1,1,8,6").values()
    assert pooled.shape == (1, 1, 4, 3)


@pytest.mark.parametrize("name", ["layer", "tensor"])
@pytest.mark.parametrize("command", ["check", "run"])
def test_every_command_knows_an_input_by_the_same_names(command, name, tmp_path):
    image = ov.opset1.parameter([1, -1], np.float32, name="layer")
    image.output(0).set_names({"tensor"})
    ov.save_model(ov.Model([ov.opset1.relu(image)], [image]), tmp_path / "m.xml")
    assert "1×?" in tensorloupe(command, tmp_path / "m.xml", "--shape", f"{name}=2,5", status=2).stderr
    tensorloupe(command, tmp_path / "m.xml", "--shape", f"{name}=1,5")


def test_a_message_goes_on_after_a_nul_in_a_name(tmp_path):
    test = {"tosa_file": str(SAMPLES / "digits.tosa"), "ifm_name": ["image\0"], "ifm_file": ["seven.npy"]}
    np.save(tmp_path / "seven.npy", SEVEN)
    (tmp_path / "desc.json").write_text(json.dumps(test))
    assert r"named image\x00; it has image" in tensorloupe("run", tmp_path / "desc.json", status=2).stderr


def test_the_plain_kernels_give_the_same_scores(tmp_path):
    assert_close(scores_for(tmp_path, "--input", SAMPLES / "digit-7.npy", "--reference"), SCORES, 1e-5)


def test_a_tosa_test_names_its_model_and_inputs(tmp_path):
    folder = corpus("tosa/1.0/add_f32")
    description = folder / "flatbuffer-tflite" / "desc.json"
    for call in [description], [description.with_name("test_add_1x4x4x4_f32.tosa"), "--input", description]:
        assert "seeded" not in tensorloupe("run", *call, "--output", tmp_path / "out.npz").stderr
        [result] = np.load(tmp_path / "out.npz").values()
        assert_close(result, np.load(folder / "tflite_result.npy"))


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"ifm_file": ["gone.npy"]}, 2, "gone.npy"),
        ({"ifm_file": []}, 3, "ifm_name has 1 name, but ifm_file has 0 files"),
        ({"ifm_file": ["x.npy"], "meta": {"data_gen": {}}}, 4, "generated by the reference model"),
    ],
)
def test_a_tosa_test_that_cannot_run_says_why(tmp_path, fields, status, cause):
    (tmp_path / "desc.json").write_text(json.dumps({"tosa_file": str(MODEL), "ifm_name": ["image"], **fields}))
    assert cause in tensorloupe("run", tmp_path / "desc.json", status=status).stderr
