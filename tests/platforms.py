"""Runs the tests on another platform's ilk, if TEST_PLATFORM names one.

The tests themselves, the compilers and the judges stay on Linux x64. Only ilk, and the programs
that it debugs, run in the platform's testbed.
"""

import os
import re
import shlex
import signal
from pathlib import Path

PORTS = Path(__file__).resolve().parent.parent / "build" / "ports"
PLATFORM = os.environ.get("TEST_PLATFORM", "linux-x64")
IS_NATIVE = PLATFORM == "linux-x64"
IS_WINDOWS = PLATFORM.startswith("win-")


# What a program exits with after an exception that it does not handle.
CRASH_CODE = 0xE0434352 - (1 << 32) if IS_WINDOWS else 128 + signal.SIGABRT


def testbed(platform=PLATFORM):
    return (PORTS / "testbeds" / platform).resolve()


def stand_ins(platform=PLATFORM):
    """The folder of scripts that stand in for that platform's programs, laid out as a build is."""
    return PORTS / platform / "stand-ins"


def write_stand_ins(platform):
    suffix = ".exe" if platform.startswith("win-") else ""
    bed, build = testbed(platform), (PORTS / platform / "ilk").resolve()
    programs = {name: build / name for name in ["ilk", "compat/ilasm", "compat/ildasm"]}
    for name, program in {**programs, "dotnet": bed / "dotnet" / "dotnet"}.items():
        script = stand_ins(platform) / name
        script.parent.mkdir(parents=True, exist_ok=True)
        words = shlex.join([str(bed / "run"), f"{program}{suffix}"])
        root = shlex.quote(str(bed / "dotnet"))
        script.write_text(f'#!/bin/sh\nexport DOTNET_ROOT={root}\nexec {words} "$@"\n')
        script.chmod(0o755)


def on_platform(command):
    """A command that starts with `dotnet`, with the platform's in that place."""
    is_changed = not IS_NATIVE and command[0] == "dotnet"
    return [stand_ins() / "dotnet", *command[1:]] if is_changed else list(command)


def full_path(path):
    """The path, for a program that insists on a drive where there are drives."""
    return f"Z:{path}" if IS_WINDOWS else str(path)


def as_on_linux(text):
    """Spells each path on Wine's drive Z: as the tests know it."""
    if not IS_WINDOWS:
        return text
    path = r"(?:\b[Zz]:\\|(?<![\w.])/\w+/)[^\s:'\"]*"
    return re.sub(path, lambda found: re.sub(r"\\+", "/", re.sub("^[Zz]:", "", found[0])), text)
