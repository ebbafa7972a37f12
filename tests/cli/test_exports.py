"""What leaves the command line: names stay text, and files are whole."""

import json
import resource
import signal
import subprocess
import zipfile
from xml.etree import ElementTree as ET

import numpy as np
import onnx
import pytest
from harness import COMMAND, ROOT, tensorloupe
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info

SAMPLE = ROOT / "web" / "samples" / "digits.xml"
NAMES = ["%s%n", "a##b", "</svg><script>", "=1+1", "../x", "..\\y", "\x1b]0;t\x07\x9b2J"]
# As they are shown: a control character is written out.
SHOWN = [*NAMES[:-1], "\\x1b]0;t\\x07\\xc2\\x9b2J"]


def model_with_odd_names(path, domain=""):
    """Each name is that of a node, of its output, and, with a prefix, of a constant."""
    nodes = [make_node("Add", ["x", f"w/{name}"], [name], name, domain=domain) for name in NAMES]
    constants = [onnx.numpy_helper.from_array(np.float32([at]), f"w/{name}") for at, name in enumerate(NAMES)]
    x, *outputs = (make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1]) for name in ["x", *NAMES])
    graph = make_graph(nodes, NAMES[-1], [x], outputs, constants)
    onnx.save(make_model(graph, opset_imports=[make_opsetid("", 17)], producer_name=NAMES[-1]), path)
    return path


def test_no_command_lets_a_name_steer_the_terminal(tmp_path):
    good = model_with_odd_names(tmp_path / "\x1b[2J.onnx")
    bad = model_with_odd_names(tmp_path / "bad.onnx", domain=NAMES[-1])
    calls = [("inspect", good), ("run", good), ("run", bad), ("check", bad), ("diff", good, bad)]
    calls.append(("render", good, "--output", tmp_path / "m.svg", "--theme", NAMES[-1]))
    for call in calls:
        done = tensorloupe(*call, status=None)
        assert SHOWN[-1] in done.stdout + done.stderr, call
        assert (done.stdout + done.stderr).replace("\n", "").isprintable(), call


def test_json_has_the_names_as_they_are(tmp_path):
    text = tensorloupe("inspect", model_with_odd_names(tmp_path / "m.onnx"), "--json").stdout
    assert text.replace("\n", "").isprintable()
    assert [node["name"] for node in json.loads(text)["graphs"][0]["nodes"]] == NAMES


def test_names_stay_text_in_an_svg(tmp_path):
    tensorloupe("render", model_with_odd_names(tmp_path / "m.onnx"), "--output", tmp_path / "m.svg")
    picture = ET.parse(tmp_path / "m.svg").getroot()
    assert set(SHOWN) <= set(picture.itertext())
    assert not [element for element in picture.iter() if element.tag.endswith("script")]


@pytest.mark.parametrize("command", ["run", "export"])
def test_names_in_a_npz_do_not_climb_out_of_a_folder(tmp_path, command):
    tensorloupe(command, model_with_odd_names(tmp_path / "m.onnx"), "--output", tmp_path / "m.npz")
    prefix = "w/" if command == "export" else ""
    expected = [f"{prefix}{name.replace('..', '%2E%2E')}.npy" for name in SHOWN]
    assert zipfile.ZipFile(tmp_path / "m.npz").namelist() == expected


def with_small_disk(*arguments, on_overflow, **streams):
    def limit():
        signal.signal(signal.SIGXFSZ, on_overflow)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    return subprocess.run([*COMMAND, *arguments], preexec_fn=limit, stderr=subprocess.PIPE, check=False, **streams)


@pytest.mark.parametrize(("command", "name"), [("export", "m.npz"), ("run", "m.npz"), ("render", "m.svg")])
def test_a_file_that_cannot_be_written_whole_leaves_the_old_one(tmp_path, command, name):
    files = {name: "old", f"{name}.1.partial": "another writer's"}
    for each, content in files.items():
        (tmp_path / each).write_text(content)
    done = with_small_disk(command, SAMPLE, "--output", tmp_path / name, on_overflow=signal.SIG_IGN)
    assert done.returncode == 2
    assert b"cannot write" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files

    # This ends the process in the middle of a write.
    assert with_small_disk(command, SAMPLE, "--output", tmp_path / name, on_overflow=signal.SIG_DFL).returncode != 0
    assert (tmp_path / name).read_text() == "old"


def test_a_report_that_is_cut_off_is_no_success(tmp_path):
    with (tmp_path / "m.json").open("w") as file:
        assert with_small_disk("inspect", SAMPLE, "--json", on_overflow=signal.SIG_IGN, stdout=file).returncode == 2
