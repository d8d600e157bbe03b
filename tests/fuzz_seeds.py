"""What the fuzz targets start from, all built from our own programs.

Usage: fuzz_seeds.py FOLDER
It gets `seeds/TARGET/`, `dictionaries/TARGET`, and the `fixtures/` that the targets read.
"""

import base64
import io
import json
import re
import shutil
import sys
import zlib
from pathlib import Path

import bundles
import check_cases
import test_debug_expressions as expressions
import test_debug_language as language
from patching import shop
from precompiling import precompile
from support import PROGRAMS, ROOT, compile_program, framework, ilk, reference_pack
from windows_pdbs import FIXTURES

TARGETS = re.findall(r'TARGET\("(.+)"', (ROOT / "tests" / "fuzz" / "targets.def").read_text())
SOURCES = PROGRAMS / "round_trip"

# What each target once found, and in `images` the assemblies that the PDBs among those belong to.
FINDINGS = ROOT / "tests" / "fuzz" / "findings"

# A PDB lists each library that the compiler was given, so it is given few.
LIBRARIES = """Collections Console Diagnostics.StackTrace Linq Linq.Expressions Memory Runtime
    Runtime.InteropServices Security.Cryptography Text.Encoding.Extensions Threading""".split()

# With this, each file of the C# program compiles alone, against the whole.
PRELUDE = """global using System;
global using Numbers = System.Collections.Generic.List<int>;
[assembly: System.Runtime.CompilerServices.InternalsVisibleTo("App")]
"""

# With no process there are no variables, so these stand for the ones in the tests' expressions.
CONSTANTS = {
    **{"i1": "(sbyte)-1", "u1": "(byte)200", "i2": "(short)-3", "u2": "(ushort)4", "i4": "-5"},
    **{"u4": "6u", "i8": "-7L", "u8": "8UL", "r4": "1.5f", "r8": "-2.5", "money": "1.50m"},
    **{"two": "2", "zero": "0", "yes": "true", "letter": "'x'", "text": '"abc"', "missing": "null"},
    **{"some": "((int?)3)", "none": "((int?)null)", "boxed": "((object)5)", "native": "(nint)9"},
    **{"access": "System.DayOfWeek.Friday", "Access": "System.DayOfWeek", "List": "System.Span"},
}

OTHER_TYPED_TEXTS = ["A.cs:3:4", "A.B(int)+IL_0f", ">=3", "{1,h} {{", "Monday | Friday", "NaN"]

# The fuzzers get less done with each byte more.
LARGEST_SEED = 40_000
CASES_IN_A_SEED = 6


def words_of(*definitions):
    """The spellings in some .def files."""
    text = "".join((ROOT / "src" / name).read_text() for name in definitions)
    return re.findall(r'^[A-Z_]+\([^"\n]*"([^"\n]+)"', text, re.MULTILINE)


def text_words():
    notes = [f"//# {word} " for word in words_of("syntax/notes.def")]
    directives = "#define #undef #ifdef #ifndef #else #endif #line".split()
    files = ['#include "App.il"', " as 'App.il'"]
    marks = ":: ... /* */ // !! !0 [] <T> 0x 0xFFFFFFFF -2147483648 1e308 IL_0000:".split()
    words = [f" {word} " for word in words_of("syntax/keywords.def", "format/il/opcodes.def")]
    return [*words, *notes, *directives, *files, *marks]


def image_words():
    return "#~ #- #Strings #US #Blob #GUID #Pdb #JTD BSJB RSDS MPDB <Module> .ctor value__".split()


def windows_pdb_words():
    return "/names /src/headerblock /src/files/ sourcelink @F: @PT: @FA: @FX: `1[[ ]] [] +".split()


def expression_words():
    words = """is as not and or new typeof default sizeof checked unchecked nameof null true false
        global:: int uint long ulong nint decimal double float char string object bool System.
        .MaxValue .MinValue .Length ?. ?[ .. $" @" {0,5:x} ,nq ,h \\u 1e28m 0x +IL_ => switch when
        var with from in select let join group by into orderby stackalloc out u8 -> [.. delegate"""
    return words.split() + words_of("debug/expressions/syntax/operators.def")


def dap_words():
    sources = "".join(path.read_text() for path in sorted(ROOT.glob("src/dap/*.c")))
    fields = re.findall(r'(?:REQUIRED|OPTIONAL)\((".*?")', sources)
    values = ["null", "true", "[]", "{}", "-1", "2147483647", "4294967295", "\\u0000", "PROGRAM"]
    return [*words_of("dap/requests.def"), *[f"{name}:" for name in set(fields)], *values]


def pieces_of(text):
    """A short text whole, and a long one class by class, each with the header."""
    header, *classes = re.split(r"^(?=\.class (?!extern))", text, flags=re.MULTILINE)
    return [text] if len(text) < LARGEST_SEED / 2 else [header + each for each in classes]


def inflated(layout):
    """A layout (docs/layout.md) with its last parts inflated. The target deflates them again."""
    stream = io.BytesIO(layout[20:])

    def number():
        digits = []
        while not digits or digits[-1] >= 0x80:
            digits += stream.read(1)
        return sum((digit & 0x7F) << 7 * place for place, digit in enumerate(digits))

    for _ in range(4):
        stream.read(number())
    stored = layout[: 20 + stream.tell()]
    number()
    return b"open" + stored[4:] + zlib.decompress(stream.read(), -15)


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
        self.add(["image", "round-trip", "check", "find"], f"{name}.dll", assembly.read_bytes())
        for index, text in enumerate(pieces_of(ilk("dis", assembly).stdout)):
            self.add(["text"], f"{name}.{index}.il", text)
        self.add_layout(name, assembly)
        pdb = assembly.with_suffix(".pdb")
        if pdb.exists():
            self.add(["pdb", "round-trip", "check"], f"{name}.pdb", pdb.read_bytes())
            self.write(self.fixtures / "images" / f"{name}.dll", assembly.read_bytes())

    def add_layout(self, name, assembly):
        """The text is among the fixtures, under the fingerprint that its layout has too."""
        text = ilk("dis", assembly).stdout
        layout = base64.b64decode("".join(re.findall(r'(?m)^//# layout "(.*)"', text)))
        fingerprint = re.search(r"(?m)^//# fingerprint 0x(\w+)", text)[1]
        if len(text) < 4 * LARGEST_SEED:
            self.write(
                self.fixtures / "texts" / fingerprint, re.sub(r"(?m)^//# layout .*\n", "", text)
            )
            self.add(["layout"], name, layout)
            self.add(["layout"], f"{name}.inflated", inflated(layout))

    def add_windows_pdbs(self):
        for pdb in sorted(FIXTURES.glob("windows/*.pdb")):
            targets = ["windows-pdb", "round-trip", "check"]
            self.add(targets, f"windows-{pdb.name}", pdb.read_bytes())
            # The targets call every PDB App.pdb.
            link = b"App.pdb".ljust(len(pdb.name), b"\0")
            image = pdb.with_suffix(".dll").read_bytes().replace(pdb.name.encode(), link)
            self.write(self.fixtures / "images" / f"windows-{pdb.stem}.dll", image)

    def add_text(self, source):
        self.add(["text", "round-trip", "check"], source.name, source.read_bytes())
        text = self.write(self.work / source.stem / "App.il", source.read_bytes())
        ilk("asm", text.name, cwd=text.parent)
        self.add_assembly(source.stem, text.with_suffix(".dll"))

    def add_compiled(self, name, *sources, flags=(), target="library", **settings):
        output = self.work / name / "App.dll"
        dash = "--" if sources[0].suffix == ".fs" else "-"
        flags = [f"{dash}pathmap:{ROOT}=/source,{self.work}=/work", *flags]
        compile_program(output, *sources, flags=flags, target=target, **settings)
        self.add_assembly(name, output)

    def add_precompiled(self, name, assembly, *flags):
        image = precompile(assembly, self.work / "precompiled" / name / assembly.name, *flags)
        self.add(["precompiled"], f"{name}.dll", image.read_bytes())
        return image

    def add_bundle(self, name, store, *files):
        stored = {path.name: store(path.read_bytes()) for path in files}
        stored["App.runtimeconfig.json"] = bundles.plain(b"{}")
        self.add(["precompiled"], name, bundles.bundle(stored))

    def add_check_cases(self):
        faulty = check_cases.REFUSED | check_cases.MEANINGLESS
        bodies = [*{name: case[0] for name, case in faulty.items()}.items()]
        bodies += check_cases.ACCEPTED.items()
        for start in range(0, len(bodies), CASES_IN_A_SEED):
            text, _ = check_cases.program(dict(bodies[start:start + CASES_IN_A_SEED]))
            self.add(["check"], f"cases{start}.il", text)
        for name in ["joins.il", "deployment.json"]:
            self.add(["check"], name, (PROGRAMS / "fuzz" / name).read_bytes())

    def add_expressions(self):
        name = "System.Private.CoreLib.dll"
        (self.fixtures / name).unlink(missing_ok=True)
        (self.fixtures / name).symlink_to(framework() / name)
        tables = "LITERALS OPERATORS CONVERSIONS KEYWORDS STRINGS_AND_TUPLES PATTERNS MEMBERS CALLS"
        cases = expressions.split("".join(getattr(expressions, each) for each in tables.split()))
        tables = "LAMBDAS QUERIES PATTERNS VARIABLES CREATION MEMORY MEMBERS"
        cases += expressions.split("".join(getattr(language, each) for each in tables.split()))[::3]
        for index, case in enumerate(cases + OTHER_TYPED_TEXTS):
            text = re.sub(r"\w+", lambda word: CONSTANTS.get(word[0], word[0]), case)
            self.add(["expression"], str(index), text)

    def add_patches(self):
        old, new = [self.fixtures / "patched" / f"{side}.dll" for side in ("Old", "New")]
        self.write(old, shop().read_bytes())
        self.write(new, shop("LAMBDA", "MOVED", "SWAPPED", "GROWN", resource="new").read_bytes())
        self.add(["patch"], "stored", (PROGRAMS / "stored" / "format-1.ilpatch").read_bytes())
        for flags in [], ["--exact"]:
            text = ilk("diff", *flags, old.name, new.name, cwd=old.parent, status=1).stdout
            head, *hunks = re.split(r"(?m)^(?=@@)", text)
            for index, part in enumerate(["".join(hunks), *hunks[::4]]):
                self.add(["patch"], f"{len(flags)}.{index}", head + part)
        names = ["0x06000003", "Shop.**.P?i*", "Round(int?, List<string>[], ref (int, string) p)"]
        for index, name in enumerate(names):
            self.add(["find"], f"name{index}", name)

    def add_sessions(self):
        shutil.copytree(self.work / "symbols", self.fixtures / "program", dirs_exist_ok=True)
        for source in sorted(PROGRAMS.glob("fuzz/*.jsonl")):
            messages = [
                json.dumps({"seq": number, "type": "request", **json.loads(line)})
                for number, line in enumerate(source.read_text().splitlines(), 1)
            ]
            self.add(["dap"], source.name, "\n".join(messages))
            framed = [f"Content-Length: {len(each)}\r\n\r\n{each}" for each in messages[:2]]
            self.add(["dap"], f"{source.stem}.framed", "".join(framed))

    def add_dictionaries(self):
        for target in ["image", "pdb", "precompiled", "find"]:
            self.add_dictionary(target, image_words())
        for target in ["text", "round-trip", "check"]:
            self.add_dictionary(target, text_words())
        self.add_dictionary("patch", [*text_words(), "@@", "--- ", ".after ", ".first", "#00000a"])
        self.add_dictionary("windows-pdb", windows_pdb_words())
        self.add_dictionary("expression", expression_words())
        self.add_dictionary("dap", dap_words())

    def add_quick(self):
        """What is quick to build."""
        for name in [f"System.{each}.dll" for each in LIBRARIES]:
            self.write(self.libraries / name, (reference_pack() / name).read_bytes())
        for image in FINDINGS.glob("images/*"):
            self.write(self.fixtures / "images" / f"found-{image.name}", image.read_bytes())
        others = [PROGRAMS / "debug" / "Stack.il", PROGRAMS / "fuzz" / "native.il"]
        for source in [*sorted(PROGRAMS.glob("il/*.il")), *others]:
            self.add_text(source)
        image = self.add_precompiled("Stack", self.work / "Stack" / "App.dll", "-O")
        self.add_bundle("deflated", bundles.deflated, image)
        self.add_windows_pdbs()
        self.add_check_cases()
        self.add_expressions()
        self.add_patches()
        self.add_sessions()

    def add_images(self):
        library, app = self.work / "images" / "Library.dll", self.work / "images" / "App.dll"
        settings = {"optimize": True, "pdb": None}
        compile_program(library, PROGRAMS / "images" / "Library.cs", target="library", **settings)
        compile_program(app, PROGRAMS / "images" / "App.cs", flags=[f"-r:{library}"], **settings)
        newest = self.add_precompiled("debuggable", app, "--Od").read_bytes()
        # Older versions have another form of debug information.
        self.add(["precompiled"], "older.dll", re.sub(b"(?s)RTR\0.", b"RTR\0\x09", newest, 1))
        self.add_precompiled("cold", app, "-O", "--hot-cold-splitting")
        self.add_precompiled("arm64", library, "-O", "--targetarch", "arm64")
        self.add_precompiled("bubble", app, "-O", "--inputbubble", "--inputbubbleref", library)
        self.add_precompiled("guarded", app, "-O", "--opt-cross-module", "*")
        composite = self.fixtures / "composite" / "App.r2r.dll"
        precompile(app, composite, library, "--composite", "-O")
        for path in composite.parent.iterdir():
            self.add(["precompiled"], f"composite-{path.name}", path.read_bytes())
        self.add_bundle("plain", bundles.plain, composite.with_name("Library.dll"), composite)

    def add_languages(self):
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
        self.add_languages()
        self.add_images()
        self.add_dictionaries()
        shutil.rmtree(self.work)


if __name__ == "__main__":
    Seeds(sys.argv[1]).add_all()
