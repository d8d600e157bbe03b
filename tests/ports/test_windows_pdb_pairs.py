"""Each C# and VB test program, built by the compilers for Windows with each kind of PDB."""

import functools

import test_debug_recipes as recipes
from debugging import build_folder, copy_of, line
from inspection import inspector
from support import (
    PROGRAMS, TestCase, dotnet, ilk, newest, reference_pack, round_trip, sdk, write_runtime_config,
)
from sweeps import nuget
from weaving import block
from windows_pdbs import MAGIC, Job, compile_under_wine, differences, in_wine, references

ROUND_TRIP = PROGRAMS / "round_trip"
PACKAGES = {"dnlib": "4.5.0", "xunit.assert": "2.9.3", "xunit.extensibility.core": "2.9.3"}
WHOLE_FOLDERS = ["round_trip/csharp", "obfuscated/mangler"]
BASIC_FLAGS = ["-imports:System,System.Collections.Generic,System.Linq", "-imports:IO=System.IO"]

# Other programs refer to these, so they are built first.
PARTS = ["Library.cs", "Module.cs"]
LIBRARIES = ["Library.cs", "Manifest.cs", "Sums.cs"]

WOVEN = f"""class App
{{
    static int Main()
    {{
        int status = 1;
{block(".cs", "ldc.i4.7", "stloc status")}
        return status;
    }}
}}
"""


def programs():
    """The sources of each program, by its path below tests/programs."""
    files = [path for kind in ("cs", "vb") for path in sorted(PROGRAMS.rglob(f"*.{kind}"))]
    found = {}
    for path in sorted(files, key=lambda each: each.name not in PARTS):
        name = path.relative_to(PROGRAMS)
        key = name.parent if str(name.parent) in WHOLE_FOLDERS else name
        found.setdefault(str(key), []).append(path)
    # These use flags of their own, and test_windows_pdb compares them.
    return {name: files for name, files in found.items() if "/Records." not in name}


def own_flags(name, folder):
    """What a program needs beyond the framework, where `folder` has the other programs."""
    packages = nuget.fetch(PACKAGES)

    def refer(*paths, flag="-r:"):
        return [flag + in_wine(path) for path in paths]

    def library(home, flag="-r:"):
        return refer(folder / home / "Library.cs" / "Library.dll", flag=flag)

    return {
        "debug/Names.cs": library("debug"),
        "debug/RuntimeAsync.cs": ["-features:runtime-async=on", "-nowarn:SYSLIB5007"],
        "debug/Sums.cs": refer(
            *packages["xunit.assert"].glob("lib/net6.0/*.dll"),
            *packages["xunit.extensibility.core"].glob("lib/netstandard1.1/*.dll"),
        ),
        "debug/Web.cs": refer(*newest("packs/*AspNetCore.App.Ref/*/ref/net*").glob("*.dll")),
        "images/App.cs": library("images"),
        "images/Bundle.cs": refer(sdk() / "Microsoft.NET.HostModel.dll"),
        "install/App.cs": library("install"),
        "obfuscated/mangler": refer(packages["dnlib"] / "lib" / "net6.0" / "dnlib.dll"),
        "round_trip/csharp": library("round_trip") + library("round_trip", "-r:Hidden="),
        # A manifest has the hash of its module, so all builds take the first.
        "round_trip/Manifest.cs": refer(
            folder.with_name("full-False") / "round_trip/Module.cs/Module.dll", flag="-addmodule:"
        ),
        "round_trip/Module.cs": ["-target:module"],
    }.get(name, [])


def jobs_in(folder, pdb, optimize=False):
    """Optimised builds are made only of the programs for round trips."""
    framework = references(*sorted(path.stem for path in reference_pack().glob("*.dll")))
    jobs = {}
    for name, sources in programs().items():
        flags = [*framework, *own_flags(name, folder), f"-optimize{'+' if optimize else '-'}"]
        flags += [*BASIC_FLAGS, "-optioninfer"] if name.endswith(".vb") else ["-warn:0"]
        flags += ["-target:library"] * (sources[0].name in LIBRARIES)
        if not optimize or ROUND_TRIP in sources[0].parents:
            jobs[name] = Job(folder / name / f"{sources[0].stem}.dll", sources, flags, pdb)
    return jobs


@functools.cache
def builds():
    """The jobs by kind of PDB and optimisation, and then by program. They have all been run."""
    work = build_folder() / "windows"
    jobs = {
        (pdb, optimize): jobs_in(work / f"{pdb}-{optimize}", pdb, optimize)
        for pdb in ("full", "portable")
        for optimize in (False, True)
    }
    source = work / "Woven.cs"
    work.mkdir()
    source.write_text(WOVEN)
    flags = [*references("System.Runtime"), f"-pathmap:{in_wine(work)}={work}"]
    jobs["woven"] = {"App": Job(work / "woven" / "App.dll", [source], flags)}
    dotnet(inspector(), "key", work / "key.snk", 1024)
    flags = [*flags, f"-keyfile:{in_wine(work / 'key.snk')}"]
    jobs["signed"] = {"App": Job(work / "signed" / "App.dll", [source], flags)}
    # With this, the PDBs have paths that exist outside Wine.
    local = f"-pathmap:{in_wine(PROGRAMS)}={PROGRAMS}"
    every = [job for group in jobs.values() for job in group.values()]
    compile_under_wine([job._replace(flags=[*job.flags, local]) for job in every], work)
    return jobs


def setUpModule():
    builds()


class Pairs(TestCase):
    def pairs(self):
        for optimize in (False, True):
            for name, job in builds()["full", optimize].items():
                twin = builds()["portable", optimize][name]
                yield f"{name}, {optimize=}", twin.output, job.output

    def test_both_kinds_of_pdb_give_the_same_text(self):
        for name, portable, windows in self.pairs():
            with self.subTest(name):
                self.assertTrue(windows.with_suffix(".pdb").read_bytes().startswith(MAGIC))
                self.assertEqual(differences(portable, windows), [])

    def test_unedited_text_gives_the_same_assembly_and_windows_pdb(self):
        for number, (name, _, windows) in enumerate(self.pairs()):
            with self.subTest(name):
                self.assert_same_bytes(windows, round_trip(windows, self.folder / str(number)))

    def test_the_original_s_key_changes_nothing_in_unedited_text(self):
        signed = builds()["signed"]["App"].output
        key = ["--key", signed.parent.parent / "key.snk"]
        self.assert_same_bytes(signed, round_trip(signed, self.folder, asm_flags=key))

    def test_inline_il_is_woven_and_gets_a_portable_pdb(self):
        assembly = copy_of(builds()["woven"]["App"].output, self.folder)
        write_runtime_config(assembly)
        dotnet(assembly, status=1)
        ilk("inline", assembly)
        dotnet(assembly, status=7)
        self.assertEqual(assembly.with_suffix(".pdb").read_bytes()[:4], b"BSJB")


class FromWindowsPdb:
    """Runs the tests of a recipe on programs that have a Windows PDB."""

    def program(self, source):
        assembly = builds()["full", False][f"debug/{source}"].output
        write_runtime_config(assembly)
        return assembly


class AgainstTheSource(FromWindowsPdb, recipes.AgainstTheSource):
    def test_an_exception_names_the_source_line_without_a_debugger(self):
        """The runtime reads a Windows PDB only on Windows, and an edit gives a Portable one."""
        text = self.disassemble("Behaviour.cs").replace(".maxstack  8", ".maxstack  9", 1)
        result = dotnet(self.assemble(text), "throw", status=None)
        self.assertIn(f"Behaviour.cs:line {line('Behaviour.cs', 'throw')}\n", result.stderr)


class AgainstTheText(FromWindowsPdb, recipes.AgainstTheText):
    pass
