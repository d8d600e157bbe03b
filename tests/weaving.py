"""What the tests of `ilk inline` and of the package for builds share."""

from pathlib import Path

from debugging import line
from support import PROGRAMS, compile_program, dotnet, ilk

SOURCES = PROGRAMS / "inline"


def block(language, *instructions, indent=""):
    """The lines of a block, for the source extension `language`."""
    first, last = ("#If IL Then", "#End If") if language == ".vb" else ("#if IL", "#endif")
    return "".join(f"{indent}{text}\n" for text in (first, *instructions, last))


def compile_text(source, text, **options):
    """Writes text or bytes to the file `source`, and compiles that to App.dll in a folder below."""
    source = Path(source)
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_bytes(text if isinstance(text, bytes) else text.encode())
    return compile_program(source.parent / "out" / "App.dll", source, **options)


def weave(*arguments, **options):
    return ilk("inline", *arguments, **options)


def printed(assembly):
    return dotnet(assembly).stdout.splitlines()


# What each program of names prints once it is woven.
VALUES = {
    "Names.cs": [
        "local 42",
        "arguments 12 5000000000",
        "struct 1",
        "fields 8 base 6 2",
        "generics Byte String",
        "body 16",
        "replaced 7",
        "own 120",
        "assembly a&lt;b",
        "loop 33",
        "handlers thrown 11",
        "captured 23",
        "function 11",
        "closed x",
        "iterator xx",
        "async 9",
    ],
    "Names.vb": ["local 42", "field 3", "captured 10", "async 9"],
    "Names.fs": ["local 42", "generics 16", "captured 15"],
}


def at(name, mark):
    """The place of the line that ends in `@mark`."""
    return f"{name}:{line(SOURCES / name, mark)}"
