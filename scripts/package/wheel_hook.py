"""Puts the built viewer and the native command line into the wheel. pyproject.toml names this hook."""

import os
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        # Our scripts have built everything, and say which command line to take. Under pip, nothing is built yet.
        command = os.environ.get("TENSORLOUPE_WHEEL_COMMAND")
        if not command:
            # pip's isolation is for this interpreter, and would confuse the toolchain's.
            environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
            subprocess.run([root / "scripts/build"], env=environment, check=True)
            command = str(root / "build/bin/tensorloupe")
        build_data["force_include"][str(root / "build/python/contents")] = "tensorloupe/_built"
        build_data["force_include"][command] = "tensorloupe/_built/tensorloupe"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
