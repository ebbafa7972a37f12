"""Writes MindSpore Lite models in their JSON form, which flatc turns into binaries."""

import json
import subprocess
from dataclasses import dataclass, field

import numpy as np
from harness import ROOT

TYPE_IDS = {"bool": 30, "int8": 32, "int16": 33, "int32": 34, "int64": 35, "uint8": 37, "float16": 42, "float32": 43}


@dataclass
class Tensor:
    """An operand. Only a constant's data goes into the file, as `stored` if that is given."""

    data: np.ndarray
    is_constant: bool = False
    fields: dict = field(default_factory=dict)
    stored: bytes | None = None


def constant(values, dtype=None, **fields):
    """Python's numbers become int32 and float32."""
    data = np.asarray(values, dtype)
    narrower = {"int64": np.int32, "float64": np.float32}.get(data.dtype.name) if dtype is None else None
    return Tensor(data.astype(narrower or data.dtype), True, fields)


def quantization(scales, zero_points=0, **more):
    pairs = zip(*np.broadcast_arrays(np.atleast_1d(scales), zero_points), strict=True)
    return [{"scale": float(scale), "zeroPoint": int(zero), "inited": True, **more} for scale, zero in pairs]


class Model:
    def __init__(self, generation="MSL2", release=None):
        self.generation = generation
        release = release or {"MSL2": "2.0.0", "MSL1": "1.1.0", "MSL0": "1.0.0"}[generation]
        self.root = {"version": f"MindSpore Lite {release}", "inputIndex": [], "outputIndex": []}
        self.root |= {"nodes": [], "allTensors": []}
        self.feeds = {}

    def tensor(self, name, dtype="float32", **fields):
        self.root["allTensors"].append({"name": name, "dataType": TYPE_IDS[dtype], "format": "NHWC", **fields})
        return len(self.root["allTensors"]) - 1

    def operand(self, name, operand):
        """A bare array is an input of the model."""
        operand = operand if isinstance(operand, Tensor) else Tensor(np.asarray(operand))
        fields = {"dims": list(operand.data.shape), **operand.fields}
        if operand.is_constant:
            fields["data"] = list(operand.data.tobytes() if operand.stored is None else operand.stored)
            return self.tensor(name, operand.data.dtype.name, **fields)
        self.feeds[name] = operand.data
        self.root["inputIndex"].append(self.tensor(name, operand.data.dtype.name, nodeType=1, **fields))
        return self.root["inputIndex"][-1]

    def node(self, name, primitive, inputs, attributes=None, outputs=({},), **fields):
        """Gives the indices of the outputs, each of which is described by the arguments of `tensor`."""
        made = [self.tensor(f"{name}:{i}", nodeType=2, **output) for i, output in enumerate(outputs)]
        primitive = {"value_type": primitive, "value": attributes or {}}
        self.root["nodes"].append(
            {"name": name, "primitive": primitive, "inputIndex": list(inputs), "outputIndex": made, **fields}
        )
        return made

    def subgraph(self, name, inputs, outputs):
        """Takes all nodes that were added since the last subgraph."""
        graphs = self.root.setdefault("subGraph", [])
        nodes = range(sum(len(graph["nodeIndices"]) for graph in graphs), len(self.root["nodes"]))
        used = {i for n in nodes for side in ("inputIndex", "outputIndex") for i in self.root["nodes"][n][side]}
        graph = {"name": name, "inputIndices": list(inputs), "outputIndices": list(outputs)}
        graphs.append(graph | {"nodeIndices": list(nodes), "tensorIndices": sorted(used | {*inputs, *outputs})})

    def write_json(self, path):
        if self.generation != "MSL0" and "subGraph" not in self.root:
            self.subgraph("main", self.root["inputIndex"], self.root["outputIndex"])
        path = path.with_suffix(".json")
        path.write_text(json.dumps(self.root, default=lambda value: value.tolist()))
        return path

    def write(self, path):
        flatc("--binary", "-o", path.parent, schema_of(self.generation), self.write_json(path))
        path = path.with_suffix(".ms")
        if self.generation == "MSL0":
            path.write_bytes(path.read_bytes().replace(b"MSL1", bytes(4), 1))
        return path


def schema_of(generation):
    return ROOT / "schemas" / ("mslite.fbs" if generation == "MSL2" else "mslite_old.fbs")


def flatc(*arguments):
    subprocess.run(["flatc", "--no-warnings", *map(str, arguments)], check=True)


def to_json(path, generation, folder):
    flatc("--json", "--strict-json", "--raw-binary", "-o", folder, schema_of(generation), "--", path)
    return folder / path.with_suffix(".json").name
