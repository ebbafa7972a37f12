"""What the Python tests share: the command line under test, the corpus, and comparisons."""

import json
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("TENSORLOUPE_CORPUS", ROOT.parent / "shared" / "corpus"))
# scripts/test points this at the wasm build, which is what users run.
COMMAND = shlex.split(os.environ.get("TENSORLOUPE_COMMAND", str(ROOT / "build" / "sanitize" / "bin" / "tensorloupe")))
# The long set: more seeds for each operator, and the tests marked `full`.
FULL = os.environ.get("TENSORLOUPE_FULL") == "1"


def corpus(path=""):
    if not CORPUS.is_dir():
        pytest.skip(f"no corpus at {CORPUS}")
    return CORPUS / path


def tensorloupe(*arguments, status=0):
    """Runs the command line, and requires its exit status unless that is None."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=600, check=False)
    assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}{done.stdout[:2000]}"
    return done


def status_and_megabytes(*arguments):
    """Runs the command line, and gives its exit status and peak memory."""
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_maxrss / 1024


def inspect(path):
    return json.loads(tensorloupe("inspect", path, "--json").stdout)


def run_model(path, inputs=None, *flags):
    """The outputs by name, in the model's order. Types that NumPy lacks go in and come out widened."""
    with tempfile.TemporaryDirectory() as folder:
        given, results = Path(folder, "inputs.npz"), Path(folder, "outputs.npz")
        np.savez(given, **(inputs or {}))
        tensorloupe("run", path, *(["--input", given] if inputs else []), "--output", results, *flags)
        with np.load(results) as outputs:
            return dict(outputs)


def assert_close(actual, expected, tolerance=1e-4):
    """Integers must be equal; reals must be within the tolerance times the largest expected magnitude."""
    expected = np.asarray(expected)
    assert actual.shape == expected.shape
    if expected.dtype.kind in "biu":
        np.testing.assert_array_equal(actual, expected)
        return
    expected = expected.astype(np.float64)
    largest = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(actual.astype(np.float64), expected, rtol=0, atol=tolerance * largest)
