"""Holds every #include in src to the table of rooms in docs/architecture.md."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Folders of src/formats that are not formats, and that a format may use.
SHARED_BY_FORMATS = {"flatbuffer"}


def allowed_rooms() -> dict[str, set[str]]:
    table = (ROOT / "docs" / "architecture.md").read_text()
    rows = re.findall(r"^\| `src/(\w+)` \|.*\|(.*)\|$", table, re.MULTILINE)
    return {room: {room, *re.findall(r"\w+", uses)} for room, uses in rows}


def is_allowed(source: tuple[str, ...], header: list[str], rooms: dict[str, set[str]]) -> bool:
    if header[0] == "tensorloupe":
        return source[0] == "library"
    # Installed headers have nothing of ours beside them but one another.
    if source[:2] == ("library", "include") or header[0] not in rooms[source[0]]:
        return False
    if header[0] != "formats" or len(header) == 2 or header[1] == "registry":
        return True
    # Only a format's own folder, and the registry, know a format.
    return source[0] == "formats" and (source[1] in (header[1], "registry") or header[1] in SHARED_BY_FORMATS)


def main() -> int:
    rooms = allowed_rooms()
    faults = [
        f"{path.relative_to(ROOT)} may not include {header}"
        for path in sorted((ROOT / "src").rglob("*"))
        if path.suffix in (".cpp", ".h")
        for header in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)
        if not is_allowed(path.relative_to(ROOT / "src").parts, header.split("/"), rooms)
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
