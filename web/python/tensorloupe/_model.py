"""A model on disk, as the command line in this package sees it."""

import json
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

# What the wheel's build adds to the package.
BUILT = Path(__file__).parent / "_built"


class ModelError(Exception):
    """A model, or a file that belongs to it, is missing or cannot be read."""


@dataclass(frozen=True)
class Model:
    given: tuple[Path, ...]
    # By their paths from the model's folder. The model's own is first.
    files: Mapping[str, Path]

    @property
    def path(self) -> Path:
        return self.given[0]


def open_model(path: Path, weights: Path | None = None) -> Model:
    given = tuple(each.absolute() for each in (path, weights) if each)
    for each in given:
        if not each.is_file():
            raise ModelError(f"{each} does not exist" if not each.exists() else f"{each} is not a file")
    files = {path.name: given[0]}
    report = json.loads(_command("inspect", "--json", *given))
    own, *companions = report["files"]
    for companion in companions:
        if companion["missing"]:
            # Such as that the file is a Git LFS pointer.
            about_it = f"{PurePosixPath(companion['name']).name}: "
            causes = [each["message"] for each in report["diagnostics"] if each["message"].startswith(about_it)]
            raise ModelError(f"{given[0]} needs {causes[0] if causes else companion['name'] + ', which is missing'}")
    # The page unpacks an archive by itself.
    if own["name"] != path.name:
        return Model(given, {each.name: each for each in given})
    for companion in companions:
        name = PurePosixPath(companion["name"])
        if weights and (len(companions) == 1 or name.name.lower() == weights.name.lower()):
            files[name.name] = given[1]
        else:
            files[str(name)] = _find(given[0].parent, name)
            # What is found here gets published. An IR does not choose the name of its weights.
            if report["format"] != "openvino" and not _lies_with(files[str(name)], given[0]):
                raise ModelError(f"{name} is a link that leads out of the folder of {given[0]}")
    return Model(given, files)


def render_svg(model: Model, graph: str | None, direction: str | None, theme: str | None) -> bytes:
    options = ["--graph", graph] if graph else []
    options += ["--direction", direction] if direction else []
    options += ["--theme", "dark"] if theme == "dark" else []
    with tempfile.TemporaryDirectory() as folder:
        svg = Path(folder, "graph.svg")
        _command("render", *model.given, "--output", svg, *options)
        return svg.read_bytes()


def _find(folder: Path, name: PurePosixPath) -> Path:
    """Letter case may differ. Only a folder's own entries are compared, so a name cannot lead out of it."""
    found = folder
    for part in name.parts:
        matches = [entry for entry in found.iterdir() if entry.name.lower() == part.lower()]
        if not matches:
            raise ModelError(f"{name} is not in {folder}")
        found = found / part if found / part in matches else matches[0]
    return found


def _lies_with(file: Path, model: Path) -> bool:
    """By the rules of src/api/open_path.cpp."""
    return file.resolve().is_relative_to(model.parent.resolve()) or file.resolve().parent == model.resolve().parent


def _command(*arguments: str | Path) -> bytes:
    result = subprocess.run([BUILT / "tensorloupe", *arguments], capture_output=True, check=False)
    if result.returncode != 0:
        raise ModelError(result.stderr.decode(errors="replace").strip())
    return result.stdout
