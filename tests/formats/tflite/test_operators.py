"""Every operator that runs, against LiteRT. Integers must be equal, bit for bit."""

import json
import struct

import pytest
from formats.tflite.graph import FAMILIES, Graph
from formats.tflite.oracle import OpResolverType, assert_agrees
from harness import FULL, tensorloupe

from formats.tflite import cases_arithmetic, cases_arrangement, cases_layers, cases_state, cases_storage  # noqa: F401

SEEDS = range(3 if FULL else 1)
MEDIAPIPE_OPERATOR = "Convolution2DTransposeBias"


def graph_of(write, kind, seed=0):
    graph = Graph(kind, seed)
    write(graph)
    return graph


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("write", "kind"), FAMILIES, ids=[f"{write.__name__}-{kind}" for write, kind in FAMILIES])
def test_family_agrees_with_the_reference_kernels(tmp_path, write, kind, seed):
    graph = graph_of(write, kind, seed)
    assert_agrees(graph.save(tmp_path), graph.feeds)


def test_mediapipe_transposed_convolution_agrees_with_xnnpack(tmp_path):
    g = Graph()
    for padding, kernel, size in [(1, 2, (8, 10)), (1, 3, (8, 10)), (2, 3, (9, 11))]:
        inputs = [g.input(1, 4, 5, 3), g.weights(2, kernel, kernel, 3), g.bias(2)]
        result = {"dtype": "float32", "shape": (1, *size, 2)}
        g.case(MEDIAPIPE_OPERATOR, inputs, result, custom=struct.pack("<3i", padding, 2, 2))
    assert_agrees(g.save(tmp_path), g.feeds, resolver=OpResolverType.AUTO)


def test_local_response_agrees_with_the_default_kernel(tmp_path):
    """The reference kernel leaves out the last channel of each window."""
    g = Graph()
    options = {"radius": 2, "bias": 1.5, "alpha": 0.1, "beta": 0.75}
    g.case("LOCAL_RESPONSE_NORMALIZATION", [g.input(1, 2, 3, 7)], None, "LocalResponseNormalization", **options)
    assert_agrees(g.save(tmp_path), g.feeds, resolver=OpResolverType.AUTO)


def test_no_runnable_operator_lacks_a_case():
    catalog = json.loads(tensorloupe("ops", "tflite", "--json").stdout)
    runnable = {operator["name"] for operator in catalog["operators"] if operator["runs"]}
    tested = {kind: set() for _, kind in FAMILIES}
    for write, kind in FAMILIES:
        tested[kind].update(graph_of(write, kind).model.operators)
    assert set().union(*tested.values(), [MEDIAPIPE_OPERATOR, "LOCAL_RESPONSE_NORMALIZATION"]) == runnable
    assert len(tested["float32"] & tested["int8"]) >= 90
