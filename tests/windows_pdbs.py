"""Builds programs with a Windows PDB, and compares what ilk reads from it with the Portable one.

Only the compilers for Windows write that format, so they run under Wine.
Run as a script, this file builds the fixtures in programs/windows_pdb/built again.
"""

import difflib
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


def facts(assembly):
    """The lines of an assembly's text. Each scope lists its imports in place of their number."""
    lines = [line.strip() for line in ilk("dis", assembly).stdout.splitlines()]
    chains, result = {}, []
    for line in lines:
        if scope := re.fullmatch(r"//# imports (\d+)(?: in (\d+))? \{(.*) \}", line):
            entries = re.split(r", (?=[a-z]+ ['\[]|type)", scope[3].strip()) if scope[3] else []
            chains[scope[1]] = [*entries, "in", *chains.get(scope[2], [])]
        elif scope := re.fullmatch(r"//# scope imports (\d+) \{", line):
            result += ["//# scope {", *[f"import {each}" for each in chains[scope[1]]]]
        elif not NOT_COMPARED.match(line):
            result.append(line)
    return result


def differences(portable, windows):
    return list(difflib.unified_diff(facts(portable), facts(windows), n=0, lineterm=""))[2:]


if __name__ == "__main__":
    build_fixtures()
