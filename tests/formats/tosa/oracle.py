"""Runs a graph on the reference model of tosa-tools."""

import json
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
from formats.tosa.graph import NUMPY_TYPES, is_real, write

# The package's own programs, without the Python start-up of their launchers.
TOOLS = Path(sysconfig.get_path("purelib"), "bin")
VERDICTS = {0: "valid", 1: "unpredictable", 2: "invalid"}


def load(path, tensor, is_precise):
    """NumPy does not know the names that the reference model gives to narrow reals, so the header is skipped."""
    content = path.read_bytes()
    payload = content[content.index(b"\n") + 1 :]
    if not is_real(tensor.dtype):
        return np.load(path).reshape(tensor.shape)
    dtype = np.float64 if is_precise else NUMPY_TYPES[tensor.dtype]
    return np.frombuffer(payload, dtype).astype(np.float64).reshape(tensor.shape)


def start(folder, blocks, minor, flags, stored_data):
    names = [t.name for t in blocks[0].outputs]
    description = {
        "tosa_file": write(folder / "oracle.tosa", blocks, minor, stored_data).name,
        "ifm_name": [],
        "ifm_file": [],
        "ofm_name": names,
        "ofm_file": [f"{name}.npy" for name in names],
    }
    (folder / "desc.json").write_text(json.dumps(description))
    command = [TOOLS / "tosa_reference_model", "--test_desc", folder / "desc.json", "--tosa_level", "NONE", *flags]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


def results(folder, blocks, minor=0, is_precise=False, stored_data=lambda tensor: tensor.data):
    """The outputs by name. The inputs go in as constants; with `is_precise`, reals are computed in float64."""
    done = start(folder, blocks, minor, ["--precise_mode", str(int(is_precise))], stored_data)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return {t.name: load(folder / f"{t.name}.npy", t, is_precise) for t in blocks[0].outputs}


def verdict(folder, blocks):
    return VERDICTS.get(
        start(folder, blocks, 0, ["--terminate_early"], lambda tensor: tensor.data).returncode, "crashed"
    )
