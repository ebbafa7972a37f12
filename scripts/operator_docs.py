"""Turns `tensorloupe ops --json`, on standard input, into docs/operators.md."""

import json
import sys
from collections import defaultdict
from typing import Any

Json = dict[str, Any]

INTRODUCTION = """# Operators

`scripts/make-operator-docs` writes this page from the catalogs and the lowerings.

Every operator here is shown with its attributes and their meanings, and checked. One that is not here still draws, with
the attributes that its file stores. An operator that runs may refuse a form of itself, by name; the
[page of its format](formats.md) says which.
"""


def oracles_of(family: Json) -> dict[str, str | None]:
    """For each operator, the oracle that it is tested against; None if it does not run."""
    oracles: dict[str, str | None] = {}
    for operator in family["operators"]:
        oracles[operator["name"]] = oracles.get(operator["name"]) or operator["oracle"]
    return oracles


def section_of(family: Json) -> list[str]:
    names = defaultdict(list)
    for name, oracle in oracles_of(family).items():
        names[oracle].append(f"`{name}`")
    lines = ["", f"## {family['title']}"]
    for oracle in sorted(names, key=lambda oracle: (oracle is None, -len(names[oracle]))):
        status = f"Run, tested against {oracle}" if oracle else "Shown only"
        lines += ["", f"**{status}** ({len(names[oracle])}): {', '.join(names[oracle])}"]
    return lines


def page_of(catalogs: Json) -> str:
    lines = [INTRODUCTION, "| Family | Shown | Run |", "|---|---|---|"]
    for family in catalogs["families"]:
        oracles = oracles_of(family).values()
        lines.append(f"| {family['title']} | {len(oracles)} | {sum(map(bool, oracles))} |")
    for family in catalogs["families"]:
        lines += section_of(family)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.stdout.write(page_of(json.load(sys.stdin)))
