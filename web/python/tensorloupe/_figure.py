"""What the two site generators share: a model with its poster, their files in the site, and their markup."""

import hashlib
import html
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from ._model import BUILT, Model, open_model, render_svg

FOLDER = "_tensorloupe"
SCRIPT = f"{FOLDER}/element.js"

# An attribute with no value is None.
Attributes = Mapping[str, str | None]


@dataclass(frozen=True)
class Figure:
    model: Model
    attributes: Attributes
    poster: bytes
    poster_path: str
    # In the site, as are all paths here.
    model_folder: str

    @property
    def alt(self) -> str:
        return self.attributes.get("alt") or f"The graph of {self.model.path.name}"

    def start_tag(self, url_of: Callable[[str], str]) -> str:
        """The element, and in it the poster for readers without JavaScript. `url_of` leads from the page to a path."""
        model, *companions = (url_of(quote(self._path_of(name))) for name in self.model.files)
        poster = url_of(self.poster_path)
        attributes = {**self.attributes, "src": model, "poster": poster, "alt": self.alt}
        attributes.pop("weights", None)
        if len(companions) == 1:
            attributes["weights"] = companions[0]
        return _tag("tensor-loupe", attributes) + _tag("img", {"src": poster, "alt": self.alt, "loading": "lazy"})

    def copy_to(self, site: Path) -> None:
        (site / self.poster_path).parent.mkdir(parents=True, exist_ok=True)
        (site / self.poster_path).write_bytes(self.poster)
        for name, source in self.model.files.items():
            target = site / self._path_of(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)

    def _path_of(self, name: str) -> str:
        return f"{self.model_folder}/{name}".removeprefix("./")


def make_figure(attributes: Attributes, locate: Callable[[str], Path], published: Path | None = None) -> Figure:
    """`locate` finds the file that an attribute names. Files under `published` are in the site anyway, and stay put."""
    src, weights, own_poster = (attributes.get(name) for name in ("src", "weights", "poster"))
    model = open_model(locate(src or ""), locate(weights) if weights else None)
    if own_poster:
        poster, suffix = locate(own_poster).read_bytes(), locate(own_poster).suffix
    else:
        graph, direction, theme = (attributes.get(name) for name in ("graph", "direction", "theme"))
        poster, suffix = render_svg(model, graph, direction, theme), ".svg"
    poster_path = f"{FOLDER}/posters/{hashlib.sha256(poster).hexdigest()[:16]}{suffix}"
    return Figure(model, attributes, poster, poster_path, _folder_for(model, published))


def copy_element(site: Path) -> None:
    # Without the modes, which are read-only in some installations and would stop the next build.
    shutil.copytree(BUILT / "element", site / FOLDER, copy_function=shutil.copyfile, dirs_exist_ok=True)


def _folder_for(model: Model, published: Path | None) -> str:
    home = model.path.parent
    if published and home.is_relative_to(published) and all(home / name == path for name, path in model.files.items()):
        return home.relative_to(published).as_posix()
    # Named by content, so that models of one name do not clash, and no browser keeps an old one.
    digest = hashlib.sha256()
    for path in model.files.values():
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return f"{FOLDER}/models/{digest.hexdigest()[:16]}"


def _tag(name: str, attributes: Attributes) -> str:
    words = (key if value is None else f'{key}="{html.escape(value)}"' for key, value in attributes.items())
    return f"<{name} {' '.join(words)}>"
