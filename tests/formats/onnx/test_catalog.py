"""The catalog against the schemas of PyPI's onnx."""

import json

import numpy as np
import onnx
import pytest
from harness import tensorloupe
from onnx import defs, helper

OPTION = defs.OpSchema.FormalParameterOption


@pytest.fixture(scope="module")
def operators():
    return json.loads(tensorloupe("ops", "onnx", "--json").stdout)["operators"]


def assert_attribute(ours, theirs):
    assert ours["required"] == theirs.required
    assert ours["type"].endswith("[]") == theirs.type.name.endswith("S")
    assert ours["meaning"]
    default = helper.get_attribute_value(theirs.default_value)
    if default is None:
        assert ours["default"] is None
    elif ours["type"] == "enum":
        assert onnx.TensorProto.DataType.Value(ours["default"]) == default
    else:
        np.testing.assert_array_equal(
            np.array(ours["default"], np.float32 if ours["type"] == "float" else np.array(default).dtype), default
        )


def test_every_operator_of_every_domain_is_listed(operators):
    assert {schema.name for schema in defs.get_all_schemas()} <= {operator["name"] for operator in operators}


def test_at_least_130_standard_operators_run(operators):
    assert len({operator["name"] for operator in operators if operator["runs"] and defs.has(operator["name"])}) >= 130


def test_every_opset_has_its_operands_and_attributes(operators):
    by_version = {(operator["name"], version): operator for operator in operators for version in operator["versions"]}
    for name in {schema.name for schema in defs.get_all_schemas() if schema.domain == ""}:
        for opset in range(1, defs.onnx_opset_version() + 1):
            version = f"opset{opset}"
            if not defs.has(name, opset):
                assert (name, version) not in by_version
                continue
            schema = defs.get_schema(name, opset)
            if schema.deprecated:
                continue
            ours = by_version[name, version]
            for side in ("inputs", "outputs"):
                operands = [operand for operand in ours[side] if operand["name"] != "captured"]
                forms = [
                    OPTION.Variadic if o["variadic"] else OPTION.Optional if o["optional"] else OPTION.Single
                    for o in operands
                ]
                assert forms == [operand.option for operand in getattr(schema, side)], (name, version)
            attributes = {item["name"]: item for item in ours["attributes"] if version in item["versions"]}
            # A hint to the memory planner of the first runtimes.
            assert set(attributes) == set(schema.attributes) - {"consumed_inputs"}, (name, version)
            for key, attribute in attributes.items():
                assert_attribute(attribute, schema.attributes[key])
