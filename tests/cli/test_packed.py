"""A model in its folder, or in a zip archive."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from harness import ROOT, assert_close, corpus, inspect, run_model, tensorloupe

SAMPLES = ROOT / "web" / "samples"
XML, BIN = (SAMPLES / "digits.xml").read_bytes(), (SAMPLES / "digits.bin").read_bytes()
SCORES = np.load(ROOT / "tests" / "fixtures" / "digit-7-scores.npy")
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9000\n"


def as_folder(folder, files):
    for name, content in files.items():
        (folder / "net" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "net" / name).write_bytes(content)
    return folder / "net"


def as_zip(folder, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "net.zip", "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return folder / "net.zip"


either_way = pytest.mark.parametrize("pack", [as_folder, as_zip])


def assert_is_the_sample(path):
    [scores] = run_model(path, {"image": np.load(SAMPLES / "digit-7.npy")}).values()
    assert_close(scores, SCORES, 1e-5)


@either_way
def test_the_model_and_its_own_weights_are_found_among_other_things(tmp_path, pack):
    files = {
        "README.md": b"# Digits",
        "config.json": b'{"step": {"param": 1, "output": 2}}',
        "old/model.bin": bytes(len(BIN)),
        "ir/input.bin": bytes(len(BIN)),
        "ir/MODEL.XML": XML,
        "ir/model (1).bin": BIN,
        "__MACOSX/ir/._MODEL.XML": XML,
    }
    assert_is_the_sample(pack(tmp_path, files))


@either_way
def test_weights_in_another_folder_are_not_the_models(tmp_path, pack):
    path = pack(tmp_path, {"a/m.xml": XML, "a/input.bin": BIN, "m.bin": BIN})
    assert inspect(path)["files"][1] == {"name": "m.bin", "missing": True}


@either_way
@pytest.mark.parametrize(
    ("files", "status", "cause"),
    [
        ({"FP16/m.xml": XML, "FP32/m.xml": XML}, 2, "/FP32/m.xml); open one"),
        ({"index.html": b"<html>", "m.bin": BIN}, 3, "holds no TOSA"),
        ({"index.html": b"<html>", "m.onnx": POINTER}, 3, "/m.onnx: this is a Git LFS pointer"),
    ],
)
def test_several_models_or_none(tmp_path, pack, files, status, cause):
    assert cause in tensorloupe("inspect", pack(tmp_path, files), status=status).stderr


@either_way
def test_notes_come_along(tmp_path, pack):
    paths = [corpus("xmodel/zerodce") / name for name in ("ZeroDCEQ_int.xmodel", "quant_info.json")]
    annotated = json.loads(tensorloupe("inspect", *paths, "--json").stdout)
    assert inspect(pack(tmp_path, {path.name: path.read_bytes() for path in paths})) == annotated


def test_a_zip_is_known_by_content_and_may_be_stored_or_come_from_windows(tmp_path):
    archive = as_zip(tmp_path, {"ir\\m.xml": XML, "ir\\m.bin": BIN}, zipfile.ZIP_STORED)
    assert_is_the_sample(archive.rename(tmp_path / "download"))


def test_weights_may_be_zipped_on_their_own(tmp_path):
    model = shutil.copy(SAMPLES / "digits.xml", tmp_path)
    assert not tensorloupe("check", model, as_zip(tmp_path, {"digits.bin": BIN})).stderr
    assert "neither" in tensorloupe("check", model, as_zip(tmp_path, {"a.txt": b"a"}), status=2).stderr


def test_an_archive_that_cannot_be_read_says_why(tmp_path):
    def refusal(content, status):
        (tmp_path / "bad.zip").write_bytes(content)
        return tensorloupe("run", tmp_path / "bad.zip", status=status).stderr

    def with_field(offset, value):
        at = whole.rindex(b"PK\1\2") + offset
        return whole[:at] + value + whole[at + len(value) :]

    whole = as_zip(tmp_path, {"m.xml": XML, "m.bin": BIN}).read_bytes()
    assert "bad.zip: the archive is damaged or cut off" in refusal(whole[:-100], 3)
    # The offsets are those of a central header's flags, method, checksum and size.
    assert "encrypted" in refusal(with_field(8, b"\1"), 4)
    assert "another method" in refusal(with_field(10, b"\14"), 4)
    assert "damaged" in refusal(with_field(16, bytes(4)), 3)
    assert "damaged" in refusal(with_field(24, (2**30).to_bytes(4, "little")), 3)
    many = as_zip(tmp_path, {str(number): b"" for number in range(10_001)}, zipfile.ZIP_STORED)
    assert "more than 10,000 files" in refusal(many.read_bytes(), 5)
