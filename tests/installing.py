"""What the tests of `ilk ngen install` and its sweep share."""

from pathlib import Path

from support import PROGRAMS, compile_program, ilk, run

SOURCES = PROGRAMS / "install"
SUFFIX = ".ilk-original"


def build_app(folder, **options):
    """App.dll with its Library.dll."""
    library = compile_program(
        folder / "Library.dll", SOURCES / "Library.cs", target="library", **options
    )
    flags = [f"-r:{library}"]
    return compile_program(folder / "App.dll", SOURCES / "App.cs", flags=flags, **options)


def install(*arguments, **options):
    return ilk("ngen", "install", *arguments, **options)


def uninstall(*arguments, **options):
    return ilk("ngen", "uninstall", *arguments, **options)


def observed(app, *questions, **options):
    """The words in which the running app says what code it has."""
    return run("dotnet", app, *questions, **options).stdout.split()


def contents(folder):
    """All that is below a folder, hidden or not, with the bytes of each file."""
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }
