"""Puts the evidex command into the wheel, if $EVIDEX_WHEEL_BINARY names a build of it.

$EVIDEX_WHEEL_TARGET says what that was built for, as Go's OS/ARCH. `make dist` sets both.
"""

import os
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so it needs no C library on Linux. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux2014_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux2014_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        binary, target = os.environ.get("EVIDEX_WHEEL_BINARY"), os.environ.get("EVIDEX_WHEEL_TARGET", "")
        if not binary:
            return
        if target not in PLATFORMS:
            raise ValueError(f"no wheel is defined for {target!r}; the targets are {', '.join(PLATFORMS)}")
        build_data["tag"], build_data["pure_python"] = f"py3-none-{PLATFORMS[target]}", False
        build_data["shared_scripts"][binary] = "evidex.exe" if target.startswith("windows/") else "evidex"
