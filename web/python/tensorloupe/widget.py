"""The notebook widget."""

from os import PathLike
from pathlib import Path

import anywidget
import traitlets

from ._model import BUILT, open_model

__all__ = ["Viewer"]


class Viewer(anywidget.AnyWidget):
    """Shows a model in a notebook. Its files travel to the browser with the widget, so no server has to host them.

    `select` is the id of the selected node. It follows the reader's clicks, and can be set.
    """

    _esm = (BUILT / "widget.js").read_text(encoding="utf-8")
    _files: "traitlets.List[dict[str, str | bytes]]" = traitlets.List().tag(sync=True)
    _attributes: "traitlets.Dict[str, str]" = traitlets.Dict().tag(sync=True)
    select = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        path: str | PathLike[str],
        *,
        weights: str | PathLike[str] | None = None,
        controls: bool = True,
        select: str = "",
        direction: str | None = None,
        theme: str | None = None,
        height: int = 520,
    ) -> None:
        model = open_model(Path(path).expanduser(), Path(weights).expanduser() if weights else None)
        attributes = {
            "alt": f"The graph of {model.path.name}",
            "controls": "" if controls else None,
            "direction": direction,
            "theme": theme,
            "style": f"height: {height}px",
        }
        super().__init__(
            _files=[{"name": name, "content": file.read_bytes()} for name, file in model.files.items()],
            _attributes={name: value for name, value in attributes.items() if value is not None},
            select=select,
        )

    # The widgets' own would spell out the model's bytes in the notebook's text output.
    def __repr__(self) -> str:
        return f"Viewer({self._files[0]['name']!r})"
