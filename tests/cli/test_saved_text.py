"""XML and JSON as people and their editors save them."""

import json
import shutil
from unittest.mock import ANY

import numpy as np
import pytest
from harness import ROOT, corpus, inspect, tensorloupe

SAMPLES = ROOT / "web" / "samples"
NAME = "größe 图 🙂"

TEXTS = {
    "model.xml": lambda: (SAMPLES / "digits.xml").read_text().replace("stem/conv/product", NAME),
    "model.json": lambda: json.dumps(
        {
            "version": {"_major": 1, "_minor": 0, "_patch": 0, "_draft": False},
            "regions": [
                {
                    "name": "main",
                    "blocks": [
                        {
                            "name": "main",
                            "operators": [{"op": "ABS", "inputs": ["x"], "outputs": [NAME]}],
                            "tensors": [{"name": name, "shape": [2], "type": "FP32"} for name in ("x", NAME)],
                            "inputs": ["x"],
                            "outputs": [NAME],
                        }
                    ],
                }
            ],
        },
        indent=1,
        ensure_ascii=False,
    ),
    "quant_info.json": lambda: json.dumps({"param": {NAME: [[8, 7]]}, "output": {}}, indent=1, ensure_ascii=False),
    "ops.json": lambda: json.dumps({NAME: {"input0": {"name": "x", "dtype": "float"}}}, indent=1, ensure_ascii=False),
}


def with_comment(text):
    first, rest = text.split("\n", 1)
    return f"{first}\n<!-- edited -->\n{rest}" if text.startswith("<") else f"// edited\n{first} /* here */\n{rest}"


WAYS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16-le": lambda text: f"\ufeff{text}".replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "comment": lambda text: with_comment(text).encode(),
}


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_is_the_same_however_it_was_saved(tmp_path, name):
    path, text = tmp_path / name, TEXTS[name]()
    path.write_text(text, encoding="utf-8")
    clean = inspect(path)
    assert name == "quant_info.json" or NAME in json.dumps(clean, ensure_ascii=False)
    for way, save in WAYS.items():
        path.write_bytes(save(text))
        assert inspect(path) == clean | {"files": ANY}, way


def test_a_tosa_test_is_the_same_however_it_was_saved(tmp_path):
    folder = shutil.copytree(corpus("tosa/1.0/add_f32"), tmp_path / "test", copy_function=shutil.copyfile)
    description = folder / "flatbuffer-tflite" / "desc.json"
    text = description.read_text()
    for way, save in WAYS.items():
        description.write_bytes(save(text))
        tensorloupe("run", description, "--output", tmp_path / "out.npz")
        with np.load(tmp_path / "out.npz") as outputs:
            np.testing.assert_array_equal(outputs["TosaOutput_0"], np.load(folder / "tflite_result.npy"), way)


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "secret").write_text("private")
    laughs = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    entities = f'<!DOCTYPE net [<!ENTITY e0 "ha">{laughs}<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    text = (
        (SAMPLES / "digits.xml").read_text().replace('<net name="digits"', f'{entities}<net name="&e12; &file; &lt;"')
    )
    (tmp_path / "m.xml").write_text(text)
    assert inspect(tmp_path / "m.xml")["name"] == "&e12; &file; <"


@pytest.mark.parametrize(
    ("layer", "clean", "typed"),
    [
        ("Elu", 'alpha="0.5"', 'alpha="0,5"'),
        ("Elu", 'alpha="-0.125"', 'alpha="-0,125"'),
        ("MaxPool", 'strides="1,2"', 'strides="1; 2"'),
        ("MaxPool", 'strides="1,2"', 'strides=" 1  2"'),
        ("PriorBox", 'variance="0.1,0.2"', 'variance="0,1;0,2"'),
        ("Elu", None, 'alpha="1,234"'),
    ],
)
def test_numbers_as_other_locales_write_them(layer, clean, typed, tmp_path):
    def attributes(data):
        text = f'<layer id="0" name="it" type="{layer}" version="opset1"><data {data}/></layer>'
        (tmp_path / "model.xml").write_text(f'<net version="11"><layers>{text}</layers><edges/></net>')
        return inspect(tmp_path / "model.xml")["graphs"][0]["nodes"][0]["attributes"]

    assert attributes(typed) == (attributes(clean) if clean else {"alpha": "1,234"})
