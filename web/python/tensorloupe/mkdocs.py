"""The MkDocs plug-in. It completes each <tensor-loupe> tag of a page, and copies what the tag needs into the site."""

import os
from collections.abc import Callable
from html.parser import HTMLParser
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from mkdocs.config.base import Config
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from ._figure import SCRIPT, Attributes, Figure, copy_element, make_figure
from ._model import ModelError

__all__ = ["Plugin"]


class _StartTags(HTMLParser):
    """Finds the element's start tags, which in code, comments and scripts are only text."""

    def __init__(self, page: str) -> None:
        super().__init__()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in page.split("\n"))]
        self.found: list[tuple[int, str, Attributes]] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tensor-loupe":
            line, column = self.getpos()
            self.found.append((self._line_starts[line - 1] + column, self.get_starttag_text() or "", dict(attrs)))


def _is_local(address: str | None) -> bool:
    parts = urlsplit(address or "")
    return bool(parts.path) and not parts.scheme and not parts.netloc


class _Options(Config):  # type: ignore[no-untyped-call]
    """There are none, so MkDocs warns of any that is given."""


class Plugin(BasePlugin[_Options]):  # type: ignore[no-untyped-call]
    def on_config(self, config: MkDocsConfig) -> None:
        self._figures: list[Figure] = []
        # On every page, since instant navigation keeps the scripts of the first. It fetches the rest on demand.
        script = ExtraScriptValue(SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if "<tensor-loupe" not in html.lower():
            return html
        for start, text, attributes in reversed(_StartTags(html).found):
            if not _is_local(attributes.get("src")):
                continue
            figure = self._figure_of(attributes, page, Path(config.docs_dir))
            self._figures.append(figure)
            markup = figure.start_tag(lambda path: get_relative_url(path, page.url))
            # HTML has no self-closing form of a custom element, but authors write one.
            markup += "</tensor-loupe>" if text.endswith("/>") else ""
            html = html[:start] + markup + html[start + len(text) :]
        return html

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        copy_element(Path(config.site_dir))
        for figure in self._figures:
            figure.copy_to(Path(config.site_dir))

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., Any]) -> None:
        for figure in self._figures:
            for path in figure.model.files.values():
                if not path.is_relative_to(config.docs_dir):
                    server.watch(str(path))

    @staticmethod
    def _figure_of(attributes: Attributes, page: Page, docs: Path) -> Figure:
        def locate(address: str) -> Path:
            folder = docs if address.startswith("/") else (docs / page.file.src_uri).parent
            return Path(os.path.normpath(folder / unquote(address).lstrip("/")))

        try:
            return make_figure(attributes, locate, published=docs)
        except (ModelError, OSError) as error:
            raise PluginError(f"{page.file.src_uri}: {error}") from error
