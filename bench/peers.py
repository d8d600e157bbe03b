"""The other programs that are measured, from NuGet. Each function gives the start of a command."""

import functools
import shutil
from pathlib import Path

from measuring import Command
from support import compile_program
from sweeps import microsoft, nuget

PROGRAMS = Path(__file__).resolve().parent / "programs"
ILSPY_VERSION = "11.2.0.10050"
CECIL_VERSION = "0.11.6"

microsoft_tool = functools.cache(microsoft.tool)


@functools.cache
def ilspycmd() -> Command:
    """The build for any system, since the one for Linux needs a newer libc than Debian 12's."""
    (package,) = nuget.fetch({"ilspycmd.any": ILSPY_VERSION}).values()
    (program,) = package.glob("tools/*/any/ilspycmd.dll")
    return ["dotnet", program, "--disable-updatecheck"]


def cecil(folder: Path, name: str = "CecilRoundTrip") -> Command:
    (package,) = nuget.fetch({"Mono.Cecil": CECIL_VERSION}).values()
    library = package / "lib" / "netstandard2.0" / "Mono.Cecil.dll"
    source, program = PROGRAMS / f"{name}.cs", folder / f"{name}.dll"
    compile_program(program, source, optimize=True, flags=[f"-r:{library}"])
    shutil.copy(library, folder)
    return ["dotnet", program]
