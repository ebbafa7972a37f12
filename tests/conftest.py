import pytest
from harness import FULL


def pytest_collection_modifyitems(config: pytest.Config, items):
    if not FULL:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("full")])
        items[:] = [item for item in items if not item.get_closest_marker("full")]
