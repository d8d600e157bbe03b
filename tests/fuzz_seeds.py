"""What the fuzz targets start from, all built from our own programs.

Usage: fuzz_seeds.py FOLDER
It gets `seeds/TARGET/`, `dictionaries/TARGET`, and the `fixtures/` that the targets read.
"""

import re
import shutil
import sys
from pathlib import Path

from support import PROGRAMS, ROOT, compile_program, ilk, reference_pack

TARGETS = re.findall(r'TARGET\("(.+)"', (ROOT / "tests" / "fuzz" / "targets.def").read_text())
SOURCES = PROGRAMS / "round_trip"

# A PDB lists each library that the compiler was given, so it is given few.
LIBRARIES = """Collections Console Diagnostics.StackTrace Linq Linq.Expressions Memory Runtime
    Runtime.InteropServices Security.Cryptography Text.Encoding.Extensions Threading""".split()

# With this, each file of the C# program compiles alone, against the whole.
PRELUDE = """global using System;
global using Numbers = System.Collections.Generic.List<int>;
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("App")]
"""

# The fuzzers get less done with each byte more.
LARGEST_SEED = 40_000


def words_of(*definitions):
    """The spellings in some .def files."""
    text = "".join((ROOT / "src" / name).read_text() for name in definitions)
    return re.findall(r'^[A-Z_]+\([^"\n]*"([^"\n]+)"', text, re.MULTILINE)


def text_words():
    notes = [f"//# {word} " for word in words_of("syntax/notes.def")]
    directives = "#define #undef #ifdef #ifndef #else #endif #line".split()
    files = ['#include "App.il"', " as 'App.il'"]
    marks = ":: ... /* */ // !! !0 [] <T> 0x 0xFFFFFFFF -2147483648 1e308 IL_0000:".split()
    words = [f" {word} " for word in words_of("syntax/keywords.def", "il/opcodes.def")]
    return [*words, *notes, *directives, *files, *marks]


def image_words():
    return "#~ #- #Strings #US #Blob #GUID #Pdb #JTD BSJB RSDS MPDB <Module> .ctor value__".split()


def pieces_of(text):
    """A short text whole, and a long one class by class, each with the header."""
    header, *classes = re.split(r"^(?=\.class (?!extern))", text, flags=re.MULTILINE)
    return [text] if len(text) < LARGEST_SEED / 2 else [header + each for each in classes]


class Seeds:
    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.fixtures = self.folder / "fixtures"
        self.libraries = self.fixtures / "references"
        self.work = self.folder / "programs"

    def of(self, target):
        return self.folder / "seeds" / target

    def dictionary(self, target):
        return self.folder / "dictionaries" / target

    @staticmethod
    def write(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, targets, name, content):
        if len(content) <= LARGEST_SEED:
            for target in targets:
                self.write(self.of(target) / name, content)

    def add_dictionary(self, target, words):
        escaped = [re.sub(r'(["\\])', r"\\\1", word) for word in words]
        self.write(self.dictionary(target), "".join(f'"{word}"\n' for word in escaped))

    def add_assembly(self, name, assembly):
        self.add(["image", "round-trip"], f"{name}.dll", assembly.read_bytes())
        for index, text in enumerate(pieces_of(ilk("dis", assembly).stdout)):
            self.add(["text"], f"{name}.{index}.il", text)
        pdb = assembly.with_suffix(".pdb")
        if pdb.exists():
            self.add(["pdb", "round-trip"], f"{name}.pdb", pdb.read_bytes())
            self.write(self.fixtures / "images" / f"{name}.dll", assembly.read_bytes())

    def add_text(self, source):
        self.add(["text", "round-trip"], source.name, source.read_bytes())
        text = self.write(self.work / source.stem / "App.il", source.read_bytes())
        ilk("asm", text.name, cwd=text.parent)
        self.add_assembly(source.stem, text.with_suffix(".dll"))

    def add_compiled(self, name, *sources, flags=(), target="library", **settings):
        output = self.work / name / "App.dll"
        dash = "--" if sources[0].suffix == ".fs" else "-"
        flags = [f"{dash}pathmap:{ROOT}=/source,{self.work}=/work", *flags]
        compile_program(output, *sources, flags=flags, target=target, **settings)
        self.add_assembly(name, output)

    def add_quick(self):
        """All that needs no compiler."""
        for name in [f"System.{each}.dll" for each in LIBRARIES]:
            self.write(self.libraries / name, (reference_pack() / name).read_bytes())
        for source in [*sorted(PROGRAMS.glob("il/*.il")), PROGRAMS / "debug" / "Stack.il"]:
            self.add_text(source)
        self.add_dictionary("text", text_words())
        self.add_dictionary("round-trip", text_words() + image_words())
        for target in ["image", "pdb"]:
            self.add_dictionary(target, image_words())

    def add_slow(self):
        library, whole = self.work / "Library.dll", self.work / "Whole.dll"
        prelude = self.write(self.work / "Prelude.cs", PRELUDE)
        parts = [each for each in sorted(SOURCES.glob("csharp/*.cs")) if each.stem != "Program"]
        references = [f"-r:{library}", f"-r:Hidden={library}"]
        binder = f"-r:{reference_pack() / 'Microsoft.CSharp.dll'}"
        compile_program(library, SOURCES / "Library.cs", target="library")
        compile_program(whole, *parts, prelude, target="library", flags=references)
        for source in parts:
            flags = [*references, binder, f"-r:{whole}"]
            self.add_compiled(source.stem, source, prelude, flags=flags, runtime=self.libraries)
        primes = ROOT / "examples" / "primes" / "Program.cs"
        self.add_compiled("primes", primes, target="exe", optimize=True, runtime=self.libraries)
        small = SOURCES / "Crash.cs"
        link = self.write(self.work / "link.json", '{"documents": {"/source/*": "sources/*"}}')
        extras = ["-embed", f"-sourcelink:{link}", f"-resource:{link}"]
        self.add_compiled("extras", small, flags=extras, runtime=self.libraries)
        wide = ["-platform:x64"]
        self.add_compiled("embedded", SOURCES / "Library.cs", pdb="embedded", flags=wide)
        self.add_compiled("module", SOURCES / "Module.cs", target="module")
        imports = "-imports:System,System.Collections.Generic,System.Linq,IO=System.IO"
        self.add_compiled("basic", SOURCES / "Program.vb", flags=[imports, "-optioninfer+"])
        self.add_compiled("fsharp", SOURCES / "Program.fs", optimize=True, target="exe")

    def add_all(self):
        self.add_quick()
        self.add_slow()
        shutil.rmtree(self.work)


if __name__ == "__main__":
    Seeds(sys.argv[1]).add_all()
