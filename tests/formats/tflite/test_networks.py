"""The corpus, against LiteRT."""

import numpy as np
import pytest
from formats.tflite.graph import schema
from formats.tflite.oracle import assert_same, interpreter_of, results_of, seeded_feeds
from harness import CORPUS, corpus, inspect, run_model, tensorloupe
from PIL import Image

NOT_FOR_LITERT = {"person_detect.tflite", "person_detect_vela.tflite"}
NAMES = sorted({path.name for path in CORPUS.glob("tflite/*.tflite")} - NOT_FOR_LITERT)


@pytest.mark.parametrize("name", [*NAMES, *sorted(NOT_FOR_LITERT)])
def test_file_opens_with_all_its_operators_and_no_finding(name):
    path = corpus("tflite") / name
    model = inspect(path)
    assert len(model["graphs"][0]["nodes"]) == schema.Model.GetRootAs(path.read_bytes()).Subgraphs(0).OperatorsLength()
    assert not [finding for finding in model["diagnostics"] if finding["severity"] != "note"]


@pytest.mark.parametrize("name", NAMES)
def test_every_layer_agrees(name):
    path = corpus("tflite") / name
    interpreter = interpreter_of(path, experimental_preserve_all_tensors=True)
    feeds = seeded_feeds(interpreter)
    expected = results_of(interpreter, feeds)
    actual = run_model(path, feeds, "--capture")
    # A last softmax may hide what went wrong before it.
    for tensor in interpreter.get_tensor_details():
        if tensor["name"] in actual and not any(tensor["sparsity_parameters"]):
            expected[tensor["name"]] = interpreter.get_tensor(tensor["index"])
    assert len(expected) > 2
    assert_same(actual, expected, 1e-4)


@pytest.mark.parametrize(("picture", "winner"), [("no_person.bmp", 0), ("person.bmp", 1)])
def test_person_detector_tells_its_two_samples_apart(picture, winner):
    """LiteRT refuses this file, whose biases state the axis of their filters. Its samples hold int8 pixels."""
    pixels = np.asarray(Image.open(corpus("inputs") / picture).convert("L")).view(np.int8)
    (scores,) = run_model(corpus("tflite/person_detect.tflite"), {"input": pixels.reshape(1, 96, 96, 1)}).values()
    assert scores.argmax() == winner


def test_compiled_model_is_refused_by_its_operator():
    assert "custom operator ethos-u" in tensorloupe("run", corpus("tflite/person_detect_vela.tflite"), status=4).stderr


def test_batch_may_differ_from_the_stored_one():
    path = corpus("tflite/mlperf_resnet8_int8.tflite")
    interpreter = interpreter_of(path)
    feeds = {name: np.concatenate([x, ~x, x[:, ::-1]]) for name, x in seeded_feeds(interpreter).items()}
    assert_same(run_model(path, feeds), results_of(interpreter, feeds))
