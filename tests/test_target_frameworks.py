"""`asm`, `check` and `dis --stack` take references from the input's own target framework."""

import os
import re
import shutil

from support import TestCase, compile_program, dotnet, framework, ilk, older_runtime, reference_pack
from sweeps import nuget

DESKTOP = "Microsoft.NETFramework.ReferenceAssemblies."
PACKS = {
    "Microsoft.NETCore.App.Ref": "8.0.22",
    "NETStandard.Library": "2.0.3",
    "NETStandard.Library.Ref": "2.1.0",
    DESKTOP + "net472": "1.0.3",
    DESKTOP + "net20": "1.0.3",
}
NEWEST = int(framework().name.split(".")[0])
MICROSOFT_KEY = ".publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A)"
NOT_INSTALLED = "is not installed"

# Each of these is in some frameworks only.
SINCE_9 = "call valuetype [{0}]System.Guid [{0}]System.Guid::CreateVersion7() pop"
SINCE_STANDARD_2_1 = "ldc.r8 8.0 call float64 [{0}]System.Math::Cbrt(float64) pop"
DESKTOP_ONLY = "call class [{0}]System.Runtime.Remoting.Contexts.Context"
DESKTOP_ONLY += " [{0}]System.Threading.Thread::get_CurrentContext() pop"
PRIVATE = "ldnull call instance char& [{0}]System.String::GetRawStringData() pop"
MISSPELLED = "call void [{0}]System.GC::Colect()"


def library(core, version, code="", target=None, more="", attributes=""):
    """A text that refers to the core library `core`, and states the moniker `target`."""
    if target:
        attributes += (
            f".custom instance void [{core}]System.Runtime.Versioning.TargetFrameworkAttribute"
            f"::.ctor(string) = {{ string('{target}') }}"
        )
    identity = f".ver {version}" if version else ""
    return (
        f".assembly extern {core} {{ {identity} }} {more}\n.assembly Test {{ {attributes} }}\n"
        f".method static void M() {{ {code.format(core)} ret }}"
    )


class Targets(TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.packs = nuget.fetch(PACKS)
        cls.with_packs = dict(os.environ, NUGET_PACKAGES=str(nuget.CACHE))
        cls.without_packs = dict(os.environ, NUGET_PACKAGES=str(cls.shared / "empty"))

    def setUp(self):
        super().setUp()
        self.assembly = self.folder / "Test.dll"
        self.environment = self.with_packs

    def ilk(self, *arguments, **options):
        return ilk(*arguments, env=self.environment, cwd=self.folder, merge=True, **options).stdout

    def assemble(self, text, *flags, status=0):
        return self.ilk("asm", *flags, "-", "-o", self.assembly, input=text, status=status)

    def check(self, text, *flags, status=0):
        self.assemble(text)
        return self.ilk("check", *flags, self.assembly, status=status)

    def assert_sound(self, text, *flags):
        self.assertEqual(self.check(text, *flags), "1 method checked, 0 skipped, 0 findings\n")

    def assert_missing(self, name, text, *flags):
        self.assertRegex(self.check(text, *flags, status=1), rf"{name}\S* does not exist")

    def version_of(self, name):
        text = ilk("dis", self.assembly).stdout
        return re.search(rf"extern {re.escape(name)}\s*{{[^}}]*\.ver (\S+)", text)[1]

    def test_check_goes_by_the_core_library(self):
        self.assert_sound(library("System.Runtime", f"{NEWEST}:0:0:0", SINCE_9))
        self.assert_missing("CreateVersion7", library("System.Runtime", "8:0:0:0", SINCE_9))
        self.assert_sound(library("netstandard", "2:1:0:0", SINCE_STANDARD_2_1))
        self.assert_missing("Cbrt", library("netstandard", "2:0:0:0", SINCE_STANDARD_2_1))
        for version in "2:0:0:0", "4:0:0:0":
            self.assert_sound(library("mscorlib", version, DESKTOP_ONLY))
            self.assert_missing("Cbrt", library("mscorlib", version, SINCE_STANDARD_2_1))

    def test_attribute_counts_for_more(self):
        eight = library("System.Runtime", "8:0:0:0", SINCE_9, f".NETCoreApp,Version=v{NEWEST}.0")
        self.assert_sound(eight)
        desktop = library("mscorlib", "4:0:0:0", DESKTOP_ONLY, ".NETFramework,Version=v4.7.2")
        self.assert_sound(desktop)
        said = self.check(desktop.replace("4.7.2", "4.5.1"))
        self.assertIn(f".NET Framework 4.5.1, {NOT_INSTALLED}", said)

    def test_empty_extern_takes_the_version_of_the_target(self):
        for core, version, target, other, expected in [
            ("System.Runtime", "8:0:0:0", None, "System.Console", "8:0:0:0"),
            ("System.Runtime", None, ".NETCoreApp,Version=v8.0", "System.Runtime", "8:0:0:0"),
            ("System.Runtime", None, None, "System.Console", f"{NEWEST}:0:0:0"),
            ("netstandard", None, ".NETStandard,Version=v2.0", "netstandard", "2:0:0:0"),
            ("mscorlib", "2:0:0:0", None, "System.Xml", "2:0:0:0"),
            ("mscorlib", "4:0:0:0", None, "System.Windows.Forms", "4:0:0:0"),
        ]:
            more = f".assembly extern {other} {{}}" if other != core else ""
            self.assertEqual(self.assemble(library(core, version, target=target, more=more)), "")
            self.assertEqual(self.version_of(other), expected)

    def test_text_that_names_no_framework_takes_the_newest(self):
        for core in "mscorlib", "netstandard", "System.Runtime":
            self.assert_sound(library(core, None, SINCE_9))
            self.assert_missing("Colect", library(core, None, MISSPELLED))

    def test_program_is_checked_for_the_runtime_that_it_will_run_on(self):
        text = library("mscorlib", "4:0:0:0", ".entrypoint " + SINCE_9)
        self.assertIn("1 method checked", self.assemble(text, "--check"))
        self.assert_sound(text)
        dotnet(self.assembly)

    def test_missing_framework_is_said_once_and_gives_no_version_and_no_finding(self):
        self.environment = self.without_packs
        code = "call void [System.Console]System.Console::Later()"
        for core, version, name in [
            ("System.Runtime", "8:0:0:0", ".NET 8.0"),
            ("System.Runtime", "99:0:0:0", ".NET 99.0"),
            ("System.Runtime", "4:2:2:0", ".NET Core 3.1"),
            ("netstandard", "2:0:0:0", ".NET Standard 2.0"),
            ("mscorlib", "4:0:0:0", ".NET Framework 4.0"),
        ]:
            more = ".assembly extern System.Console {} .assembly extern System.Linq {}"
            text = library(core, version, f"{code} {DESKTOP_ONLY}", more=more)
            for said in [
                self.assemble(text),
                self.assemble(text, "--check"),
                self.ilk("check", self.assembly, self.assembly),
                self.ilk("dis", "--stack", self.assembly),
            ]:
                self.assertEqual(said.count(f"{name}, {NOT_INSTALLED}"), 1, said)
            self.assertEqual(self.version_of("System.Console"), "0:0:0:0")

    def test_other_faults_are_found_without_the_framework(self):
        self.environment = self.without_packs
        own = ".class Own extends [System.Runtime]System.Object {}"
        heir = ".class Heir extends [System.Runtime]System.Exception {}"
        more = f".assembly extern Lost {{}} {own} {heir}"
        inherited = "ldnull call instance string Own::ToString() pop"
        inherited += " ldnull call instance string Heir::get_Message() pop"
        self.check(library("System.Runtime", "8:0:0:0", inherited, more=more))
        for code, expected in [
            ("pop", "pop takes 1 value"),
            ("call void [Lost]A::B()", "the assembly Lost is not found"),
            ("call void Own::Run()", "Own::Run() does not exist"),
        ]:
            said = self.check(library("System.Runtime", "8:0:0:0", code, more=more), status=1)
            self.assertIn(expected, said)

    def test_given_references_are_the_framework(self):
        self.environment = self.without_packs
        pack = self.packs["Microsoft.NETCore.App.Ref"] / "ref" / "net8.0"
        self.assert_missing("Version7", library("System.Runtime", "8:0:0:0", SINCE_9), "-r", pack)
        more = ".assembly extern System.Private.CoreLib {}"
        said = self.assemble(library("System.Runtime", None, more=more), "-r", pack)
        self.assertIn(f"the runtime of .NET 8.0 {NOT_INSTALLED}", said)
        self.assertEqual(self.version_of("System.Private.CoreLib"), "0:0:0:0")

    def test_runtime_has_what_a_pack_leaves_out(self):
        _, on_eight = older_runtime(self, 8)
        self.environment = dict(on_eight, NUGET_PACKAGES=str(nuget.CACHE))
        more = ".assembly extern System.Private.CoreLib {}"
        mixed = "call valuetype [System.Runtime]System.Guid"
        mixed += " [System.Private.CoreLib]System.Guid::NewGuid() pop"
        self.assert_sound(library("System.Runtime", "8:0:0:0", f"{PRIVATE} {mixed}", more=more))
        self.assertEqual(self.version_of("System.Private.CoreLib"), "8:0:0:0")

    def test_pack_alone_cannot_speak_of_what_is_private(self):
        self.assert_missing("GetRawStringData", library("System.Runtime", "8:0:0:0", PRIVATE))
        name = "System.Runtime.CompilerServices.IgnoresAccessChecksToAttribute"
        declared = f".class {name} {{ .method instance void .ctor() runtime {{}} }}"
        used = f".custom instance void {name}::.ctor()"
        text = library("System.Runtime", "8:0:0:0", PRIVATE, more=declared, attributes=used)
        self.assertIn("1 skipped, 0 findings", self.check(text))

    def test_missing_add_on(self):
        self.environment = self.without_packs
        more = f".assembly extern System.Windows.Forms {{ .ver {NEWEST}:0:0:0 }}"
        more += f".assembly extern WindowsBase {{ .ver {NEWEST}:0:0:0 }}"
        code = "ldtoken [System.Windows.Forms]A pop ldtoken [WindowsBase]B pop"
        said = self.check(library("System.Runtime", f"{NEWEST}:0:0:0", code, more=more))
        self.assertIn(f"Microsoft.WindowsDesktop.App for .NET {NEWEST}.0 {NOT_INSTALLED}", said)

    def test_standard_library_among_the_facades_of_a_program(self):
        (facade,) = self.packs[DESKTOP + "net472"].glob("build/*/*/Facades/netstandard.dll")
        shutil.copy(facade, self.folder)
        self.assert_sound(library("netstandard", "2:0:0:0", "call void [{0}]System.GC::Collect()"))
        more = f".assembly extern System.Memory {{ {MICROSOFT_KEY} .ver 4:0:1:0 }}"
        text = library("netstandard", "2:0:0:0", "ldtoken [System.Memory]A pop", more=more)
        self.assertIn("1 skipped, 0 findings", self.check(text))

    def test_dis_types_the_stack_by_the_target(self):
        kind = "[mscorlib]System.Runtime.Remoting.WellKnownObjectMode"
        self.assemble(library("mscorlib", "4:0:0:0", f".locals (valuetype {kind}) ldloc.0 pop"))
        self.assertRegex(self.ilk("dis", "--stack", self.assembly), r"pop +// \[int32\]")

    def test_compiled_for_an_older_runtime(self):
        folder, on_nine = older_runtime(self, 9)
        source = self.folder / "App.cs"
        source.write_text("System.Console.WriteLine(System.Guid.CreateVersion7());")
        app = compile_program(self.folder / "App.dll", source, runtime=folder)
        self.environment = self.without_packs
        self.assertIn(f".NET 9.0, {NOT_INSTALLED}", self.ilk("check", app))
        self.environment = on_nine
        self.assertEqual(self.ilk("check", app), "2 methods checked, 0 skipped, 0 findings\n")

    def test_reference_assemblies_give_no_findings(self):
        files = [*reference_pack().glob("*.dll")]
        for name in "mscorlib", "System.ServiceModel", "System.Data", "ISymWrapper":
            for version in "net20", "net472":
                files += self.packs[DESKTOP + version].glob(f"build/*/*/{name}.dll")
        self.assertRegex(
            self.ilk("check", *files),
            r"\A0 methods checked, (\d+) skipped, 0 findings\n"
            r" +\1 skipped because a reference assembly never runs\n\Z",
        )

    def test_windows_metadata_gives_no_findings(self):
        text = """.assembly extern mscorlib { .ver 255:255:255:255 }
            .assembly extern windowsruntime Contoso.Contract { .ver 255:255:255:255 }
            .assembly windowsruntime Test { .ver 255:255:255:255 }
            .class public windowsruntime Widget extends [mscorlib]System.Object
              implements [Contoso.Contract]Contoso.IClosable {
              .method public instance void Close(valuetype [mscorlib]System.Guid) runtime {} }"""
        self.assertIn("0 skipped, 0 findings", self.check(text))
