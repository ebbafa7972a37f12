"""Each runnable operator against what MindSpore Lite 2.0.0 gave (record_operators.py), or else against NumPy."""

import json
from unittest.mock import ANY

import numpy as np
import pytest
from formats.mslite.case import Old
from formats.mslite.cases import FAMILIES, SEEDS, cases_of, recording_of
from formats.mslite.models import Model
from harness import FULL, assert_close, inspect, run_model, tensorloupe

# test_control_flow.py and test_old_control_flow.py have these.
CONTROL = {"Call", "PartialFusion", "Switch", "SwitchLayer", "Merge", "Partial"}
CONTROL |= {"TensorArray", "TensorArrayRead", "TensorArrayWrite"} | {
    f"TensorList{name}" for name in ("FromTensor", "GetItem", "Reserve", "SetItem", "Stack")
}


def cases_for(family, generation, seed):
    cases = cases_of(family, seed).items()
    return {name: case for name, case in cases if (not case.is_retired if generation == "MSL2" else case.old)}


RUNS = [
    (family, generation) for generation in ("MSL2", "MSL1") for family in FAMILIES if cases_for(family, generation, 0)
]


def compare(case, actual, expected):
    if case.expected is None:
        assert actual.dtype == expected.dtype
    if actual.dtype.itemsize == 1 and actual.dtype.kind in "iu":
        assert actual.shape == expected.shape
        np.testing.assert_allclose(actual.astype(int), expected.astype(int), rtol=0, atol=case.tolerance)
    else:
        assert_close(actual, expected, case.tolerance)


@pytest.mark.parametrize("seed", SEEDS if FULL else SEEDS[:1])
@pytest.mark.parametrize(("family", "generation"), RUNS)
def test_results(family, generation, seed, tmp_path):
    cases = cases_for(family, generation, seed)
    model = Model(generation)
    for name, case in cases.items():
        case.add_to(model, name)
    outputs = run_model(model.write(tmp_path / family), model.feeds)
    recorded = np.load(recording_of(seed))
    failures = []
    for output, actual in outputs.items():
        name, position = output.split(":")
        case = cases[name]
        try:
            compare(case, actual, recorded[output] if case.expected is None else case.expected[int(position)])
        except (AssertionError, KeyError) as failure:
            failures.append(f"{output}: {failure}")
    assert len(outputs) == len(model.root["outputIndex"])
    assert not failures, "\n".join(failures)


@pytest.mark.parametrize("seed", SEEDS if FULL else SEEDS[:1])
@pytest.mark.parametrize("generation", ["MSL2", "MSL1"])
def test_binary_and_json_agree(generation, seed, tmp_path):
    model = Model(generation)
    for family in FAMILIES:
        for name, case in cases_for(family, generation, seed).items():
            case.add_to(model, name)
    path = model.write(tmp_path / "model")
    assert inspect(path.with_suffix(".json")) == inspect(path) | {"files": ANY}


def test_every_runnable_operator_has_a_case_and_names_its_oracle():
    oracles = {}
    for case in (case for family in FAMILIES for case in cases_of(family, 0).values()):
        old = [case.old.primitive] if isinstance(case.old, Old) else []
        for name in [case.primitive, *old]:
            oracles.setdefault(name, set()).add("runtime" if case.expected is None else "NumPy")
    operators = json.loads(tensorloupe("ops", "mslite", "--json").stdout)["operators"]
    runnable = {operator["name"]: operator for operator in operators if operator["runs"]}
    assert set(runnable) - CONTROL == set(oracles)
    for name, used in oracles.items():
        assert (runnable[name]["oracle"] == "NumPy") == (used == {"NumPy"}), name
