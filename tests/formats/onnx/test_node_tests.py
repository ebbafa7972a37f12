"""Every node test of PyPI's onnx whose operators all run, with its inputs as graph inputs, as it ships."""

import json
import re
from collections import defaultdict

import numpy as np
import onnx
import pytest
from formats.onnx.node_tests import (
    all_cases,
    fault_of,
    faults_together,
    inputs_of,
    operators_of,
    opsets_of,
)
from formats.onnx.oracle import our_outputs
from harness import ROOT, tensorloupe

# Their lowerings need the elements of an input. One of them in a model makes all its small inputs constants, so the
# other operators have models of their own.
NEED_INPUTS = {"Col2Im", "CumProd", "CumSum", "DFT", "Dropout", "Pad", "STFT", "Slice", "Split", "Squeeze", "Unsqueeze"}


# Cases of operators that run, which do not pass. docs/formats/onnx.md gives the reasons.
INEXACT = r"test_logsoftmax_small_log_probability_.*_expanded(_ver18)?|test_attention_4d_causal_fp16_expanded"


@pytest.fixture(scope="module")
def claimed():
    operators = json.loads(tensorloupe("ops", "onnx", "--json").stdout)["operators"]
    running = {operator["name"] for operator in operators if operator["runs"]}
    return [case for case in all_cases() if operators_of(case) <= running]


def test_they_pass_and_the_operator_page_counts_them(claimed):
    groups = defaultdict(list)
    for case in claimed:
        needs_inputs = any(name in NEED_INPUTS or name.startswith("Reduce") for name in operators_of(case))
        groups[opsets_of(case), needs_inputs].append(case)
    faults = {name: fault for group in groups.values() for name, fault in faults_together(group).items()}
    assert {name: fault for name, fault in faults.items() if not re.fullmatch(INEXACT, name)} == {}
    passed = sum(not re.fullmatch(INEXACT, case.name) for case in claimed)
    count = f"onnx {onnx.__version__}, of whose {len(all_cases()):,} cases {passed:,} pass"
    assert count in (ROOT / "docs" / "operators.md").read_text()


@pytest.mark.full
def test_one_case_of_each_operator_on_its_own(claimed):
    single = [case for case in claimed if len(case.model.graph.node) == 1 and "expanded" not in case.name]
    alone = {case.model.graph.node[0].op_type: case for case in single}
    faults = {case.name: fault_of(case, our_outputs(case.model, inputs_of(case))) for case in alone.values()}
    assert {name: fault for name, fault in faults.items() if fault} == {}


def test_strings_are_equal_whichever_way_numpy_saved_them(claimed):
    model = next(case for case in claimed if case.name == "test_equal_string").model
    words = np.array(["aé€😀", "b"])
    first, second = (info.name for info in model.graph.input)
    outputs = our_outputs(model, {first: words, second: np.char.encode(["aé€😀", "bb"], "utf-8")})
    assert list(outputs[model.graph.output[0].name]) == [True, False]
