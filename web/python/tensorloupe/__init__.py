"""Shows neural-network models in MkDocs, in Sphinx (`tensorloupe.sphinx`) and in notebooks (`tensorloupe.widget`)."""

from ._model import ModelError

__all__ = ["ModelError"]
