"""Which files a model can have read, and which a command may replace."""

import json
import shutil
import zipfile

import numpy as np
import onnx
import pytest
from formats.onnx.oracle import graph_of, model_of
from harness import ROOT, assert_close, run_model, tensorloupe

SAMPLES = ROOT / "web" / "samples"
SEVEN = {"image": np.load(SAMPLES / "digit-7.npy").reshape(1, 1, 8, 8)}
SCORES = np.load(ROOT / "tests" / "fixtures" / "digit-7-scores.npy")


@pytest.fixture
def model(tmp_path):
    (tmp_path / "net").mkdir()
    for name in ("digits.xml", "digits.bin"):
        shutil.copyfile(SAMPLES / name, tmp_path / "net" / name)
    return tmp_path / "net" / "digits.xml"


def assert_runs(path):
    assert_close(run_model(path, SEVEN)["scores"], SCORES)


def link_weights(model, target):
    model.with_suffix(".bin").rename(target)
    model.with_suffix(".bin").symlink_to(target)


def test_weights_may_be_a_link_to_weights_elsewhere(model, tmp_path):
    link_weights(model, tmp_path / "original.bin")
    assert_runs(model)


def test_weights_that_are_a_link_to_another_kind_of_file_must_be_given(model, tmp_path):
    link_weights(model, tmp_path / "key")
    for given in (model, model.parent):
        assert "leads out" in tensorloupe("run", given, status=3).stderr
    tensorloupe("run", model, model.with_suffix(".bin"))


def test_external_data_is_not_read_from_hidden_files(tmp_path):
    path = tmp_path / "model.onnx"
    graph = graph_of([onnx.helper.make_node("Identity", ["w"], ["y"])], {}, ["y"], {"w": np.arange(4.0)})
    onnx.save(model_of(graph), path, save_as_external_data=True, location=".secret", size_threshold=0)
    assert "hidden" in tensorloupe("run", path, status=3).stderr
    assert "0 1 2 3" in tensorloupe("run", path, tmp_path / ".secret").stdout


def test_a_tosa_test_names_only_npy_files(tmp_path):
    (tmp_path / "key").write_bytes(bytes(256))
    test = {"tosa_file": str(SAMPLES / "digits.tosa"), "ifm_name": ["image"], "ifm_file": [str(tmp_path / "key")]}
    (tmp_path / "desc.json").write_text(json.dumps(test))
    assert "no .npy file" in tensorloupe("run", tmp_path / "desc.json", status=3).stderr


def test_the_only_copy_of_the_weights_is_found_beside_the_model(model):
    model.with_suffix(".bin").rename(model.with_name("digits (1).bin"))
    model = model.rename(model.with_name("DIGITS.XML"))
    assert_runs(model)
    model.with_name("digits (2).bin").write_bytes(b"")
    assert "missing" in tensorloupe("run", model, status=3).stderr


def test_hidden_folders_of_a_zip_are_passed_over(model, tmp_path):
    with zipfile.ZipFile(tmp_path / "net.zip", "w") as archive:
        archive.write(model, "net/.ipynb_checkpoints/digits-checkpoint.xml")
        for path in model.parent.iterdir():
            archive.write(path, f"net/{path.name}")
    assert_runs(tmp_path / "net.zip")


def test_a_web_page_of_the_right_size_is_no_input(model, tmp_path):
    (tmp_path / "image.npy").write_text("<!doctype html><title>Not found</title>".ljust(256))
    assert "web page" in tensorloupe("run", model, "--input", tmp_path / "image.npy", status=3).stderr


@pytest.mark.parametrize("command", ["run", "export", "render"])
def test_an_output_does_not_replace_the_model(command, model):
    for given in (model, model.parent):
        for own in (model, model.with_suffix(".bin")):
            assert "a file of the model" in tensorloupe(command, given, "--output", own, status=2).stderr
    assert_runs(model)


def test_a_private_output_stays_private(model, tmp_path):
    (tmp_path / "weights.npz").touch(0o600)
    tensorloupe("export", model, "--output", tmp_path / "weights.npz")
    assert (tmp_path / "weights.npz").stat().st_mode & 0o777 == 0o600
