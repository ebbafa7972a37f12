"""The catalog and the list of what runs, against the openvino package and the other tests."""

import importlib
import json
import re
from pathlib import Path

from formats.openvino.oracle import BUILDERS, Cases, NodeFactory, ov
from harness import tensorloupe

# These have no result to compare within one run: state_test.cpp runs them, as does the summator of the corpus.
STATE = {"Assign", "Memory", "ReadValue"}
# Their attributes exist only once they have a value or a body.
NEED_CONTENT = {"Assign", "Constant", "If", "Loop", "ReadValue", "TensorIterator"}


def catalog():
    return json.loads(tensorloupe("ops", "openvino", "--json").stdout)["operators"]


def opsets():
    """The operators' names in each opset, from the package's headers."""
    tables = (Path(ov.__file__).parent / "include" / "openvino" / "opsets").glob("opset*_tbl.hpp")
    return {table.stem[:-4]: re.findall(r"^_OPENVINO_OP_REG\((\w+),", table.read_text(), re.M) for table in tables}


def test_every_operator_and_attribute_of_every_opset_is_defined():
    defined = {}
    for operator in catalog():
        for name in (operator["name"], *operator.get("aliases", [])):
            defined.setdefault(name, set()).update(attribute["name"] for attribute in operator["attributes"])
    tables = opsets()
    assert len(tables) >= 17
    for opset, names in tables.items():
        assert set(names) <= set(defined), opset
        for name in set(names) - NEED_CONTENT:
            assert set(NodeFactory(opset).create(name).get_attributes()) <= defined[name], (opset, name)


def test_every_operator_that_runs_has_a_case():
    tested = set(STATE)
    for file in Path(__file__).parent.glob("test_*.py"):
        tested |= getattr(importlib.import_module(f"formats.openvino.{file.stem}"), "LAYERS", set())
    for build in BUILDERS:
        cases = Cases(seed=0)
        build(cases)
        tested |= {node.get_type_name() for node in cases.model().get_ops()}
    runnable = {operator["name"] for operator in catalog() if operator["runs"]}
    assert len(runnable) >= 130
    assert runnable - tested - {"Input"} == set()
