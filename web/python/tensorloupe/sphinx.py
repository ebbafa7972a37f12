"""The Sphinx extension. Its directive gives the element in HTML, and an SVG image to other builders."""

import os
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.errors import SphinxError
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri
from sphinx.util.typing import ExtensionMetadata

from ._figure import SCRIPT, Figure, copy_element, make_figure
from ._model import ModelError

__all__ = ["setup"]


class _BuildError(SphinxError):
    category = "Tensorloupe error"


class _FigureNode(nodes.General, nodes.Element):  # type: ignore[misc]
    """Holds the poster as an image until the builder is known, since builders share what was read."""


def _one_of(*choices: str) -> Callable[[str], str]:
    return lambda text: directives.choice(text, choices)


class _Directive(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[dict[str, Callable[[str], Any]]] = {
        **dict.fromkeys(("weights", "alt", "poster", "graph", "select"), directives.unchanged_required),
        "controls": directives.flag,
        "direction": _one_of("top-down", "left-right"),
        "theme": _one_of("light", "dark"),
        "height": directives.length_or_unitless,
    }

    def run(self) -> list[nodes.Node]:
        attributes = {**self.options, "src": self.arguments[0]}
        if height := attributes.pop("height", None):
            attributes["style"] = f"height: {height}{'px' if height[-1].isdigit() else ''}"
        try:
            figure = make_figure(attributes, self._locate)
        except (ModelError, OSError) as error:
            # An error in a directive would be only a warning.
            raise _BuildError(f"{self.get_location()}: {error}") from error
        for path in figure.model.files.values():
            self.env.note_dependency(str(path))

        poster = Path(self.env.doctreedir, figure.poster_path)
        poster.parent.mkdir(parents=True, exist_ok=True)
        # Another page depends on the file's time, if it shows the same.
        if not poster.exists():
            poster.write_bytes(figure.poster)
        uri = "/" + Path(os.path.relpath(poster, self.env.srcdir)).as_posix()
        node = _FigureNode("", nodes.image(uri=uri, alt=figure.alt), figure=figure)
        self.set_source_info(node)
        return [node]

    def _locate(self, name: str) -> Path:
        relative, absolute = self.env.relfn2path(name)
        self.env.note_dependency(relative)
        return Path(absolute)


def _runs_scripts(builder: Builder) -> bool:
    return builder.name in ("html", "dirhtml", "singlehtml")


def _add_element(app: Sphinx) -> None:
    if _runs_scripts(app.builder):
        copy_element(Path(app.outdir, "_static"))
        app.add_js_file(SCRIPT, type="module")


def _resolve_figures(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for node in list(doctree.findall(_FigureNode)):
        if not _runs_scripts(app.builder):
            node.replace_self(node.children)
            continue
        figure: Figure = node["figure"]
        figure.copy_to(Path(app.outdir, "_static"))
        markup = figure.start_tag(lambda path: relative_uri(app.builder.get_target_uri(docname), f"_static/{path}"))
        node.replace_self(nodes.raw("", f"<p>{markup}</tensor-loupe></p>", format="html"))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_directive("tensorloupe", _Directive)
    app.connect("builder-inited", _add_element)
    app.connect("doctree-resolved", _resolve_figures)
    return {
        "version": version("tensorloupe"),
        "env_version": 1,
        "parallel_read_safe": True,
        "parallel_write_safe": True,
    }
