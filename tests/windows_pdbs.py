"""Builds programs with a Windows PDB, and compares what ilk reads from it with the Portable one.

Only the compilers for Windows write that format, so they run under Wine.
Run as a script, this file builds the fixtures in programs/windows_pdb/built again.
"""

import difflib
import itertools
import json
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from support import (
    PROGRAMS, ROOT, compile_program, ilk, reference_pack, run, write_runtime_config,
)

SOURCES = PROGRAMS / "windows_pdb"
FIXTURES = SOURCES / "built"
TESTBED = ROOT / "build" / "ports" / "testbeds" / "win-x64"
MAGIC = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0"


def in_wine(path):
    return "Z:" + str(path).replace("/", "\\")


class Job(NamedTuple):
    """One compilation. Each path among the flags is as Wine sees it."""

    output: Path
    sources: list
    flags: list
    pdb: str = "full"

    def write_response_file(self):
        is_basic = self.sources[0].suffix == ".vb"
        runtime = in_wine(reference_pack() / "Microsoft.VisualBasic.Core.dll")
        own = [f"-vbruntime:{runtime}", '-define:_MyType=\\"Empty\\"'] if is_basic else ["-unsafe"]
        lines = [
            *["-nologo", "-deterministic", "-nostdlib", *own],
            *[f"-debug:{self.pdb}", f"-out:{in_wine(self.output)}", *self.flags],
            *map(in_wine, self.sources),
        ]
        self.output.parent.mkdir(parents=True, exist_ok=True)
        path = self.output.with_suffix(".vbc" if is_basic else ".csc")
        path.write_text("\n".join(lines), encoding="utf-8")
        return path


def references(*names):
    """Flags for these libraries of the framework."""
    return [f"-r:{in_wine(reference_pack() / f'{name}.dll')}" for name in names]


def compile_under_wine(jobs, work):
    driver = compile_program(work / "Compilers.dll", SOURCES / "Compilers.cs")
    (compilers,) = TESTBED.glob("dotnet/sdk/*/Roslyn/bincore")
    shutil.copy(compilers / "csc.runtimeconfig.json", driver.with_suffix(".runtimeconfig.json"))
    files = [in_wine(job.write_response_file()) for job in jobs]
    run(TESTBED / "run", "dotnet", in_wine(driver), in_wine(compilers), *files)


def fixture_jobs(folder, pdb):
    """Their PDBs have the sources in C:\\src, and name no folder of this machine."""
    folder.mkdir(parents=True)
    link = folder / "link.json"
    link.write_text('{"documents": {"C:\\\\src\\\\*": "https://example.com/*"}}')
    common = [
        f"-pathmap:{in_wine(SOURCES)}=C:\\src,{in_wine(folder)}=C:\\out",
        *references("System.Runtime", "System.Collections", "System.Threading", "System.Linq"),
        *references("System.Xml.XDocument", "System.Xml.ReaderWriter", "System.Linq.Expressions"),
        *["-nowin32manifest", "-nowarn:219,42099"],
    ]
    console = in_wine(reference_pack() / "System.Console.dll")
    embedded = in_wine(SOURCES / "Records.cs")
    csharp = [f"-r:Terminal={console}", f"-sourcelink:{in_wine(link)}", f"-embed:{embedded}"]
    basic = ["-rootnamespace:Shop", "-imports:System,Text=System.Text", "-checksumalgorithm:sha1"]
    return [
        Job(folder / "CSharp.dll", [SOURCES / "Records.cs"], common + csharp, pdb),
        Job(folder / "Basic.dll", [SOURCES / "Records.vb"], common + basic, pdb),
    ]


def build_fixtures():
    with tempfile.TemporaryDirectory() as name:
        work = Path(name).resolve()
        jobs = fixture_jobs(work / "windows", "full") + fixture_jobs(work / "portable", "portable")
        compile_under_wine(jobs, work)
        for job in jobs:
            folder = FIXTURES / job.output.parent.name
            folder.mkdir(parents=True, exist_ok=True)
            for suffix in (".dll", ".pdb"):
                shutil.copy(job.output.with_suffix(suffix), folder)


def fixture(name, folder, kind="windows"):
    """A copy of CSharp or Basic that can be run."""
    folder.mkdir(parents=True, exist_ok=True)
    for suffix in (".dll", ".pdb"):
        shutil.copy(FIXTURES / kind / f"{name}{suffix}", folder)
    write_runtime_config(folder / f"{name}.dll")
    return folder / f"{name}.dll"


# What identifies a build, and the records that only a Portable PDB has.
NOT_COMPARED = re.compile(
    r"//# (mvid|fingerprint|layout|pdb|option|reference|record (documents|primaryconstructor)) "
)
UNORDERED = re.compile(r"//# (document|record) ")


def methods_of(assembly):
    """An assembly's text, in lists of lines that each end where a method does."""
    parts = re.split(r"(?m)(?<=// end of method)", ilk("dis", assembly).stdout)
    return [[line.strip() for line in part.splitlines()] for part in parts]


def facts(assembly):
    """The lines of an assembly's text, with the source files and the records in sorted order.

    The scopes of a method that has lines list their imports, in place of the number of those.
    """
    chains, result = {}, []
    for method in methods_of(assembly):
        has_lines = any(line.startswith(".line ") for line in method)
        for line in method:
            if scope := re.fullmatch(r"//# imports (\d+)(?: in (\d+))? (\{.*\})", line):
                chains[scope[1]] = f"{scope[3]} in {chains.get(scope[2], 'the module')}"
            elif scope := re.fullmatch(r"//# scope imports (\d+) \{", line):
                result += ["//# scope {", *[f"imports {chains[scope[1]]}"] * has_lines]
            elif not NOT_COMPARED.match(line):
                first, *records = line.split(" with ")
                result.append(" with ".join([first, *sorted(records)]))
    runs = itertools.groupby(result, key=lambda line: bool(UNORDERED.match(line)))
    return [line for unordered, lines in runs for line in (sorted if unordered else list)(lines)]


def as_windows_has_it(line, type_specs):
    """A line of the Portable build's text, without what docs/windows-pdbs.md says is lacking."""
    line = re.sub(r" with dynamic \((\w\w ){9,}\)", "", line)
    if not line.startswith("//# const "):
        return line
    if (null := re.search(r"class \((.*[>\]])\) \(\)", line)) and null[1] not in type_specs:
        return line.replace(null[0], "nullref")
    if (enum := re.search(r" enum (valuetype ([^<]*)<.*>)", line)) and enum[1] not in type_specs:
        return line.replace(enum[1], enum[2])
    if units := re.search(r"bytearray \((.*)\)", line):
        text = bytes.fromhex(units[1]).decode("utf-16-le", "replace")
        if "\ufffd" in text:
            return line.replace(units[0], json.dumps(text, ensure_ascii=False))
    return line


def differences(portable, windows):
    """The lines that differ between two builds of a program, each after a `-` or a `+`."""
    text = ilk("dis", "--keep-tokens", "--no-lines", windows).stdout
    type_specs = re.findall(r"(?m)^//# token 0x1b\w+ (.*)$", text)
    expected = [as_windows_has_it(line, type_specs) for line in facts(portable)]
    lines = list(difflib.unified_diff(expected, facts(windows), n=0, lineterm=""))[2:]
    return [line for line in lines if not line.startswith("@@")]


if __name__ == "__main__":
    build_fixtures()
