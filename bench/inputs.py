"""What the tools are given."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from peers import PROGRAMS
from support import compile_program, framework, sdk


class Input(NamedTuple):
    find: Callable[[Path], Path]
    """Gives an assembly or a folder of them. It is handed a folder in which to build one."""
    runs: int = 5
    round_trip_only: bool = False


def hello(folder: Path) -> Path:
    return compile_program(folder / "Hello.dll", PROGRAMS / "Hello.cs", optimize=True)


INPUTS = {
    "hello": Input(hello, runs=21),
    "corelib": Input(lambda _: framework() / "System.Private.CoreLib.dll"),
    "compiler": Input(lambda _: sdk() / "Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll"),
    "fsharp": Input(lambda _: sdk() / "FSharp/FSharp.Compiler.Service.dll", round_trip_only=True),
    "framework": Input(lambda _: framework(), runs=3),
}


def named(name: str) -> Input:
    """One of the above, or else a path."""
    return INPUTS.get(name) or Input(lambda _: Path(name).resolve(strict=True))


def assemblies(path: Path) -> list[Path]:
    return sorted(path.glob("*.dll")) if path.is_dir() else [path]
