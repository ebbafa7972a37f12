"""Records what MindSpore Lite's runtime gives for each operator case.

usage, in tests/: python -m formats.mslite.record_operators PYTHON
PYTHON is a Python 3.7 with the packages of requirements-oracle.txt.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from formats.mslite.cases import FAMILIES, SEEDS, cases_of, recording_of
from formats.mslite.models import flatc, schema_of


def run_in_runtime(python, feeds_by_path):
    """All outputs of all the models, by name."""
    for path, feeds in feeds_by_path.items():
        np.savez(path.with_suffix(".inputs.npz"), **feeds)
    subprocess.run([python, Path(__file__).with_name("runtime.py"), *feeds_by_path], check=True)
    results = {}
    for path in feeds_by_path:
        if path.with_suffix(".outputs.npz").exists():
            results |= np.load(path.with_suffix(".outputs.npz"))
        else:
            print("the runtime failed on", path.stem)
    return results


def record(python, seed, folder):
    cases = {name: case for family in FAMILIES for name, case in cases_of(family, seed).items()}
    models = {name: case.model_for_runtime(name) for name, case in cases.items() if case.expected is None}
    texts = {model.write_json(folder / name): model.feeds for name, model in models.items()}
    flatc("--binary", "-o", folder, schema_of("MSL2"), *texts)
    feeds = {path.with_suffix(".ms"): feeds for path, feeds in texts.items()}
    np.savez_compressed(recording_of(seed), **run_in_runtime(python, feeds))


if __name__ == "__main__":
    for seed in SEEDS:
        with tempfile.TemporaryDirectory() as folder:
            record(sys.argv[1], seed, Path(folder))
