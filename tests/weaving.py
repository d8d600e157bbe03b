"""What the tests of `ilk inline` and of the package for builds share."""

from pathlib import Path

from support import PROGRAMS, compile_program, dotnet, ilk

SOURCES = PROGRAMS / "inline"


def block(language, *instructions, indent=""):
    """The lines of a block, for the source extension `language`."""
    first, last = ("#If IL Then", "#End If") if language == ".vb" else ("#if IL", "#endif")
    return "".join(f"{indent}{line}\n" for line in (first, *instructions, last))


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
