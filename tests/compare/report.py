"""Runs `diff`, and reads its report."""

import json

from harness import ROOT, corpus, tensorloupe

SAMPLES = ROOT / "web" / "samples"
SEVEN = ("--input", SAMPLES / "digit-7.npy")
SEEDED = ("--seed", 0)


def model_named(name):
    """A sample, or a file of the corpus."""
    return corpus(name) if "/" in name else SAMPLES / name


def diff(*arguments, status):
    return json.loads(tensorloupe("diff", *arguments, "--json", status=status).stdout)


def ids(items):
    return [item["id"] for item in items]


def diverging(report):
    return [pair["id"] for pair in report["pairs"] if pair["outcome"] == "diverges"]
