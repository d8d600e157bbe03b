"""The packages, built once for a module of tests, and what an installed ilk must be able to do."""

import functools
import os
import re
import unittest

from debugging import SOURCES, build_folder
from support import ILK, ROOT, UNPROFILED, compile_program, dotnet, ilk, run

# A sanitizer's runtime cannot be shipped, so a build with one has no packages to test.
needs_packages = unittest.skipIf(os.environ.get("SKIP_PACKAGE_TESTS"), "SKIP_PACKAGE_TESTS is set")

# No server may outlive a test, or keep a package of an earlier one loaded.
ENVIRONMENT = {**os.environ, **UNPROFILED, "MSBUILDDISABLENODEREUSE": "1", "LC_ALL": "C.UTF-8"}


@functools.cache
def version():
    return ilk("--version").stdout.split()[1]


@functools.cache
def feed():
    folder = build_folder() / "feed"
    kinds, builds = "deb archive nuget", f"linux-x64={ILK.parent}"
    run(ROOT / "packaging" / "package.sh", ILK.parent, folder, kinds, builds)
    return folder


def write_feed_settings(folder):
    """Projects below `folder` see the packages, and keep them out of the user's cache."""
    (folder / "nuget.config").write_text(
        f"""<configuration>
              <config><add key="globalPackagesFolder" value="{build_folder() / "cache"}"/></config>
              <packageSources><add key="ilk" value="{feed()}"/></packageSources>
            </configuration>"""
    )


def check_installed(command, folder):
    """Takes a program to text and back, and steps by an instruction to see the stack."""
    assembly = compile_program(folder / "Basic.dll", SOURCES / "Basic.cs")
    expected = dotnet(assembly, status=3).stdout
    run(command, "dis", assembly, "-o", folder / "Basic.il")
    assembly.unlink()
    run(command, "asm", folder / "Basic.il")
    assert dotnet(assembly, status=3).stdout == expected
    steps = ["-ex", "break Mix", "-ex", "run", "-ex", "stepi 3", "-ex", "info stack"]
    shown = run(command, "debug", "--batch", *steps, assembly).stdout
    assert re.search(r"^\$0 = \(int\) 6\n\$1 = \(int\) \d+$", shown, re.M), shown
