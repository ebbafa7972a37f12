"""Runs clang-tidy on each of our units (a file, or a folder's files joined) that has changed since it passed.

Both presets must be configured. Arguments narrow it to those files and folders.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PASSED = Path(os.environ["CACHE"]) / "clang-tidy"
TOOLS = Path(os.environ["CACHE"]) / "tidy" / "bin"
# With a clang this new, doctest would name its cases by their lines, which clash where files are joined.
TIDY_FLAGS = ["-O0", "-DDOCTEST_COUNTER=__COUNTER__", "-Wno-c2y-extensions"]


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: list[str]


def units_of(preset: str, extra_flags: list[str]) -> dict[Path, Unit]:
    units = {}
    for entry in json.loads((ROOT / "build" / preset / "compile_commands.json").read_text()):
        # The shared library alone is position-independent, and could not use the precompiled header.
        words = [word for word in shlex.split(entry["command"]) if word != "-fPIC"]
        # The same sources are also built without it.
        if "-mrelaxed-simd" in words:
            continue
        # The flags for the build's precompiled header come last. It is another compiler's, so ours takes its place.
        end = words.index("-Winvalid-pch" if "-Winvalid-pch" in words else "-o")
        units[Path(entry["file"])] = Unit(Path(entry["file"]), [*words[1:end], *extra_flags, *TIDY_FLAGS])

    headers = ROOT / "build" / preset / "CMakeFiles" / "standard_headers.dir" / "cmake_pch.hxx"
    compiled = headers.with_suffix(".tidy.pch")
    flags = units[ROOT / "src" / "cmake" / "standard_headers.cpp"].flags
    compile_headers = ["-w", "-c", "-fpch-instantiate-templates", "-x", "c++-header", str(headers), "-o", str(compiled)]
    subprocess.run([str(TOOLS / "clang++"), *flags, *compile_headers], check=True)
    return {
        source: Unit(unit.source, [*unit.flags, "-include-pch", str(compiled)])
        for unit in units.values()
        for source in our_sources(unit.source)
    }


def our_sources(unit: Path) -> list[Path]:
    joined = re.findall(r'^#include "(.+)"', unit.read_text(), re.MULTILINE) if unit.parent.name == "Unity" else [unit]
    return [ROOT / path for path in joined if any(map((ROOT / path).is_relative_to, (ROOT / "src", ROOT / "tests")))]


def our_files(source: Path) -> set[Path]:
    """The source, and those of our headers that it includes, directly or not."""
    found, waiting = {source}, [source]
    while waiting:
        path = waiting.pop()
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            headers = {folder / name for folder in (ROOT, ROOT / "src", ROOT / "tests", path.parent)} - found
            waiting += [header for header in headers if header.exists()]
            found.update(waiting)
    return found


def complaints_about(unit: Unit) -> str:
    digest = hashlib.sha256()
    for path in sorted({ROOT / ".clang-tidy", ROOT / "scripts" / "setup" / "tidy.yml", *our_files(unit.source)}):
        digest.update(path.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return ""
    command = [str(TOOLS / "clang-tidy"), "--quiet", str(unit.source), "--", *unit.flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return done.stdout or done.stderr
    stamp.touch()
    return ""


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    # With a wrapper, the compiler's own path would be printed among the flags.
    command = ["env", "-u", "EM_COMPILER_WRAPPER", "em++", "--cflags", "-fwasm-exceptions", "-Wno-version-check"]
    emscripten_flags = subprocess.check_output(command, text=True)
    # The viewer and the bindings build only for wasm; the rest is checked as it is built natively.
    units = units_of("wasm", [*shlex.split(emscripten_flags), "-Wno-unknown-warning-option"]) | units_of("sanitize", [])
    wanted = [Path(argument).resolve() for argument in sys.argv[1:]] or [ROOT]
    chosen = {unit.source: unit for source, unit in units.items() if any(map(source.is_relative_to, wanted))}
    failures = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for complaints in filter(None, pool.map(complaints_about, chosen.values())):
            print(complaints, flush=True)
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
