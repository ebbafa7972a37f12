"""Which files open, and what is said of those that do not."""

import json
import shutil
from collections import Counter

import pytest
from harness import CORPUS, ROOT, corpus, inspect, tensorloupe

SAMPLES = ROOT / "web" / "samples"
COUNTS = json.loads((CORPUS / "operators.json").read_text()) if CORPUS.is_dir() else {"tosa/": {}}
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n"
REFUSED_TOSA = ("tosa/0.2", "tosa/0.41-draft", "tosa/1.0-rc0", "tosa/1.1-draft-2024-12", "tosa/json")


@pytest.mark.parametrize("name", [name for name in COUNTS if not name.startswith(REFUSED_TOSA)])
def test_corpus_file_opens_with_all_its_operators_and_no_error(name):
    model = inspect(corpus(name))
    nodes = [node for graph in model["graphs"] for node in graph["nodes"]]
    counts = Counter(node["type"] for node in nodes) if nodes else {"registrations": len(model["operators"])}
    assert counts == COUNTS[name]
    assert not [finding for finding in model["diagnostics"] if finding["severity"] == "error"]
    assert len({node["id"] for node in nodes}) == len(nodes)


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 3, "empty"),
        (b"Dear reader,\n" * 20, 3, "not a TOSA"),
        (POINTER, 3, "Git LFS pointer"),
        (b"\n<!DOCTYPE html><html><body>404</body></html>", 3, "web page"),
        (b'\xef\xbb\xbf<?xml version="1.0"?><!-- proxy --><HTML lang="en">', 3, "web page"),
        (b'<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', 3, "web page"),
        (b"404: Not Found\n", 3, "the text 404: Not Found"),
        (b"GGUF" + bytes(64), 4, "GGUF"),
    ],
)
def test_foreign_file_is_named_as_what_it_is(tmp_path, content, status, cause):
    for name in ["model.ms"] if cause == "not a TOSA" else ["model.ms", "model.onnx", "model.xml"]:
        (tmp_path / name).write_bytes(content)
        message = tensorloupe("inspect", tmp_path / name, status=status).stderr
        assert name in message
        assert cause in message


@pytest.mark.parametrize("name", ["digits.tosa", "digits.ms", "digits.xml", "digits.xmodel"])
def test_cut_off_file_is_named_as_such(tmp_path, name):
    content = (SAMPLES / name).read_bytes()
    (tmp_path / name).write_bytes(content[: len(content) // 2])
    assert "cut off" in tensorloupe("inspect", tmp_path / name, status=3).stderr


@pytest.mark.parametrize(
    ("name", "expected"), [("tosa", "tosa"), ("ms", "mslite"), ("xml", "openvino"), ("xmodel", "xmodel")]
)
def test_format_is_known_by_content(tmp_path, name, expected):
    assert inspect(shutil.copy(SAMPLES / f"digits.{name}", tmp_path / "download"))["format"] == expected


def test_weights_are_found_in_any_letter_case_or_can_be_named(tmp_path):
    model = shutil.copy(SAMPLES / "digits.xml", tmp_path / "MODEL.XML")
    assert "missing" in tensorloupe("run", model, status=3).stderr
    tensorloupe("run", model, shutil.copy(SAMPLES / "digits.bin", tmp_path / "model (1).bin"))
    shutil.copy(SAMPLES / "digits.bin", tmp_path / "model.bin")
    tensorloupe("run", model)


def test_a_second_download_is_told_from_other_files_of_its_kind(tmp_path):
    model = shutil.copy(SAMPLES / "digits.xml", tmp_path / "MODEL.XML")
    others = [shutil.copy(SAMPLES / "digits.bin", tmp_path / name) for name in ("input.bin", "model (1).bin")]
    assert "input.bin is neither" in tensorloupe("run", model, *others, status=2).stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [(POINTER, "Git LFS pointer"), (b"<html>" + b" " * 99_000, "web page")],
    ids=["pointer", "page"],
)
def test_weights_that_are_a_placeholder_are_named_as_such_and_never_read(tmp_path, content, cause):
    model = shutil.copy(SAMPLES / "digits.xml", tmp_path)
    (tmp_path / "digits.bin").write_bytes(content)
    assert inspect(model)["files"][1]["missing"]
    assert f"digits.bin: this is a {cause}" in tensorloupe("check", model, status=1).stdout
    assert f"digits.bin: this is a {cause}" in tensorloupe("run", model, status=3).stderr


@pytest.mark.parametrize(
    "arguments", [[], ["inspect"], ["inspect", "no-such-file"], ["ops", "no-such-family"], ["explode"]]
)
def test_wrong_call(arguments):
    done = tensorloupe(*arguments, status=2)
    assert done.stderr
    assert not done.stdout


def test_a_model_lists_its_files(tmp_path):
    model = shutil.copy(SAMPLES / "digits.xml", tmp_path)
    assert inspect(model)["files"] == [
        {"name": "digits.xml", "missing": False},
        {"name": "digits.bin", "missing": True},
    ]
