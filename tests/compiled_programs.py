"""The programs of programs/round_trip, built by the real compilers at most once in a run."""

import atexit
import functools
import json
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from support import PROGRAMS, compile_program, dotnet

SOURCES = PROGRAMS / "round_trip"
EXIT_STATUS = 42


@functools.cache
def scratch():
    folder = Path(tempfile.mkdtemp(prefix="ilk-programs-")).resolve()
    atexit.register(shutil.rmtree, folder)
    return folder


def write(name, content):
    path = scratch() / name
    path.write_bytes(content)
    return path


@functools.cache
def library():
    return compile_program(scratch() / "Library.dll", SOURCES / "Library.cs", target="library")


def source_link():
    links = {"documents": {f"{SOURCES}/*": "https://example.com/sources/*"}}
    return write("link.json", json.dumps(links).encode())


def compile_csharp(output, **settings):
    sources = sorted((SOURCES / "csharp").glob("*.cs"))
    flags = [
        f"-r:{library()}",
        f"-r:Hidden={library()}",
        f"-resource:{write('bytes', bytes(range(256)) + b'odd')},All bytes.bin",
        f"-resource:{write('text', b'secret')},../not/a/päth,private",
        f"-resource:{write('empty', b'')},Empty",
    ]
    if settings["pdb"]:
        # The compiler deflates a source that it embeds unless it is as short as this one.
        short = write("Short.cs", b"class Short;\r\n")
        embedded = [SOURCES / "csharp" / "Constants.cs", short]
        flags += [f"-sourcelink:{source_link()}", *[f"-embed:{path}" for path in embedded]]
        sources.append(short)
    compile_program(output, *sources, flags=flags, **settings)
    shutil.copy(library(), output.parent)


def compile_visual_basic(output, **settings):
    flags = [
        "-imports:System,System.Collections.Generic,System.Linq,IO=System.IO",
        "-rootnamespace:Shop",
        "-optioninfer+",
        "-checksumalgorithm:sha1",
    ]
    compile_program(output, SOURCES / "Program.vb", flags=flags, **settings)


def compile_fsharp(output, **settings):
    flags = ["--embed", f"--sourcelink:{source_link()}"] if settings["pdb"] else []
    compile_program(output, SOURCES / "Program.fs", flags=["--tailcalls+", *flags], **settings)


COMPILERS = {"C#": compile_csharp, "VB": compile_visual_basic, "F#": compile_fsharp}


def output_of(assembly):
    return dotnet(assembly, status=EXIT_STATUS).stdout


class Build(NamedTuple):
    language: str
    optimize: bool
    pdb: str | None

    @functools.cache
    def assembly(self):
        output = Path(tempfile.mkdtemp(dir=scratch())) / "App.dll"
        COMPILERS[self.language](output, optimize=self.optimize, pdb=self.pdb)
        return output

    @functools.cache
    def output(self):
        return output_of(self.assembly())

    def new_home(self, parent):
        """A new folder with all that the program needs, but for its own assembly and PDB."""
        folder = Path(tempfile.mkdtemp(dir=parent))
        own = shutil.ignore_patterns("App.dll", "App.pdb")
        return shutil.copytree(self.assembly().parent, folder, ignore=own, dirs_exist_ok=True)


BUILDS = [
    Build(language, optimize, pdb)
    for language in COMPILERS
    for optimize in (False, True)
    for pdb in ("portable", "embedded")
] + [Build("C#", True, None)]
