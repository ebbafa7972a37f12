"""Prints the tables of docs/limits.md, and fails if a figure is past its bound. The argument is the command line."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from formats import plain_models as models

MOST_INSTRUCTIONS, MOST_MEMORY = 15, 12
REFUSAL_SECONDS, REFUSAL_ADDRESS_SPACE = 1, 10**9
NODE_LIMIT = 2_000_000
GRAPHS = [
    ("A chain 100,000 deep", models.chain, 100_000),
    ("A node with 10,000 inputs", models.fan, 10_000),
    ("10,000 inputs and outputs", models.strands, 10_000),
    ("A name of a megabyte", models.long_name, 1_000_000),
]
FORMATS = {"tosa": "TOSA", "tflite": "TFLite", "onnx": "ONNX", "ms": "MindSpore", "xml": "OpenVINO", "xmodel": "xmodel"}
# What follows decoding and lowering is the same for all formats.
COMMANDS = [["inspect", "--json"], ["render", "--output", "graph.svg"], ["run"]]


class Bench:
    def __init__(self, command, folder):
        self.command, self.folder, self.is_within_bounds = command, folder, True

    def under(self, tool, words, status=0):
        done = subprocess.run(
            [*tool, self.command, *words],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done.stderr.decode()

    def instructions(self, words):
        said = self.under(["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"], words)
        return int(re.search(r"I +refs: +([\d,]+)", said)[1].replace(",", ""))

    def peak_memory(self, words):
        return int(self.under(["/usr/bin/time", "--format=%M"], words).split()[-1])

    def growth(self, words, files):
        """Starting the program would hide the growth, so the instructions for a tiny file are taken off both."""
        tiny, tenth, whole = ([*words, file] for file in files)
        start = self.instructions(tiny)
        work = (self.instructions(whole) - start) / (self.instructions(tenth) - start)
        memory = self.peak_memory(whole) / self.peak_memory(tenth)
        self.is_within_bounds &= work <= MOST_INSTRUCTIONS and memory <= MOST_MEMORY
        return f"{work:.1f}; {memory:.1f}"

    def graph_row(self, make, size):
        graphs = [make(count) for count in (2, size // 10, size)]
        files = {
            suffix: [models.write(graph, self.folder / f"{index}.{suffix}") for index, graph in enumerate(graphs)]
            for suffix in FORMATS
        }
        checks = [self.growth(["check"], paths) for paths in files.values()]
        return checks + [self.growth(words, files["onnx"]) for words in COMMANDS]

    def keys_growth(self, size):
        files = [self.folder / f"{count}.json" for count in (2, size // 10, size)]
        for file in files:
            names = (f"net::layer{index}" for index in range(int(file.stem)))
            file.write_text(json.dumps({"output": {}, "param": dict.fromkeys(names, (8, 7))}))
        return self.growth(["check"], files)

    def refusal(self, file):
        tools = ["prlimit", f"--as={REFUSAL_ADDRESS_SPACE}", "/usr/bin/time", "--format=%U %S %M"]
        said = self.under(tools, ["check", file], status=5)
        assert f"{NODE_LIMIT:,} nodes" in said, said
        user, system, kilobytes = map(float, said.split()[-3:])
        self.is_within_bounds &= user + system <= REFUSAL_SECONDS
        return f"{user + system:.2f} s; {kilobytes / 1000:.0f} MB"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*titles):
    print_row(*titles)
    print("|---" * len(titles) + "|")


def main(bench):
    print_head("Input", *FORMATS.values(), *(f"`{words[0]}`" for words in COMMANDS))
    for title, make, size in GRAPHS:
        print_row(title, *bench.graph_row(make, size))
    print(f"\nA JSON object with 20,000 keys: {bench.keys_growth(20_000)}\n")
    print_head(*FORMATS.values())
    print_row(*(bench.refusal(models.write_empty_nodes(NODE_LIMIT + 1, bench.folder / f"many.{s}")) for s in FORMATS))
    sys.exit(0 if bench.is_within_bounds else "a figure is past its bound")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Bench(Path(sys.argv[1]).resolve(), Path(scratch)))
