"""Where referenced assemblies are found, for `check`, `asm` and `dis`."""

import json
import os
import re
import shutil

from support import ILASM, TestCase, dotnet, framework, ilk, run

LIBRARY = """.assembly extern System.Runtime {{}}
.assembly Lib {{ .ver {0}:0:0:0 }}
.class public sealed Colour extends [System.Runtime]System.Enum {{
  .field public specialname rtspecialname int64 value__
}}
.class public Tools {{ .method public static void Run() {{ ret }} }}
"""
APP = """.assembly extern System.Runtime {}
.assembly extern Lib {}
.assembly App {}
.method static void Main() { .entrypoint call void [Lib]Tools::Run() ret }
.method static void Paint(valuetype [Lib]Colour) { ldarg.0 pop ret }
.method static void Idle() { ret }
"""
MISSING = "the assembly Lib is not found"


class Searching(TestCase):
    def setUp(self):
        super().setUp()
        self.app = self.folder / "app" / "App.dll"
        self.environment = dict(os.environ, NUGET_PACKAGES=str(self.folder / "cache"))

    def assemble(self, text, path, *flags):
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        ilk("asm", *flags, "-", "-o", path, input=text, cwd=path.parent, env=self.environment)
        return path

    def library(self, path, version=1):
        return self.assemble(LIBRARY.format(version), path)

    def check(self, *flags, status=0):
        return ilk("check", *flags, self.app, status=status, env=self.environment).stdout

    def version_found(self, *flags):
        self.assemble(APP, self.app, *flags)
        return int(re.search(r"extern Lib\s*{\s*\.ver (\d+)", ilk("dis", self.app).stdout)[1])

    def write_json(self, suffix, value):
        self.app.parent.mkdir(exist_ok=True)
        self.app.with_suffix(suffix).write_text(json.dumps(value))

    def install(self, *versions):
        """Makes a .NET whose frameworks hold only a Lib of their own major version."""
        root = self.folder / "dotnet"
        for version in versions:
            folder = root / "shared" / "Microsoft.NETCore.App" / version
            self.library(folder / "Lib.dll", version.split(".")[0] + version.split(".")[2])
            (folder / "Microsoft.NETCore.App.deps.json").touch()
        (root / "dotnet").touch(0o755)
        self.environment["DOTNET_ROOT"] = str(root)

    def test_missing_assembly_is_reported_once_and_its_users_are_counted(self):
        self.assemble(APP, self.app)
        self.assertEqual(
            self.check(status=1),
            f"{self.app}: error: Main, IL_0000: {MISSING}\n    stack: []\n"
            f"1 method checked, 2 skipped, 1 finding\n    2 skipped because {MISSING}\n",
        )

    def test_file_folder_and_list(self):
        self.assemble(APP, self.app)
        library = self.library("lib/LIB.DLL")
        renamed = shutil.copy(library, self.folder / "other.bin")
        listing = self.folder / "list.txt"
        listing.write_text(f"# Comment\r\n\r\n{library.parent}\r\n")
        for source in renamed, library.parent, f"@{listing}":
            with self.subTest(source):
                self.assertIn("3 methods checked", self.check("-r", source))

    def test_reference_that_cannot_be_read(self):
        said = ilk("check", "-r", "nowhere.dll", "App.dll", status=1, cwd=self.folder).stderr
        self.assertIn("cannot read nowhere.dll", said)

    def test_order_of_search(self):
        self.install("1.0.0")
        self.assertEqual(self.version_found(), 10)

        package = {
            "runtime": {"lib/net8.0/Lib.dll": {}},
            "runtimeTargets": {
                f"runtimes/{platform}/lib/Lib.dll": {"rid": platform, "assetType": "runtime"}
                for platform in ("win", "unix")
            },
        }
        dependencies = {
            "runtimeTarget": {"name": "net"},
            "targets": {"net": {"Lib/1.0": package}},
            "libraries": {"Lib/1.0": {"path": "lib/1.0"}},
        }
        self.write_json(".deps.json", dependencies)
        self.library("app/runtimes/win/lib/Lib.dll", 99)
        places = ["cache/lib/1.0/lib/net8.0", "app/runtimes/unix/lib", "app"]
        for version, place in enumerate(places, 2):
            self.library(f"{place}/Lib.dll", version)
            self.assertEqual(self.version_found(), version)
        self.assertEqual(self.version_found("-r", self.library("given/Lib.dll", 7)), 7)

    def test_runtime_config_names_the_framework_unless_it_takes_the_newest(self):
        self.install("8.0.2", "8.0.11", "10.0.1")
        for version, policy, expected in [
            ("8.0.0", "Minor", 811),
            ("9.0.0", "Major", 0),
            ("8.0.0", "LatestMajor", 101),
        ]:
            wanted = {"name": "Microsoft.NETCore.App", "version": version}
            options = {"rollForward": policy, "frameworks": [wanted]}
            self.write_json(".runtimeconfig.json", {"runtimeOptions": options})
            self.assertEqual(self.version_found(), expected)

    def test_pack_comes_before_the_runtime(self):
        self.install("8.0.2", "10.0.1")
        self.write_json(".deps.json", {"runtimeTarget": {"name": ".NETCoreApp,Version=v8.0/any"}})
        self.assertEqual(self.version_found(), 82)
        packs = ["cache/microsoft.netcore.app.ref", "dotnet/packs/Microsoft.NETCore.App.Ref"]
        for version, pack in enumerate(packs, 3):
            self.app.with_suffix(".runtimeconfig.json").unlink()
            for folder, its_version in ("8.0.9", 1), ("8.0.10", version), ("9.0.0", 2):
                self.library(f"{pack}/{folder}/ref/net{folder[:3]}/Lib.dll", its_version)
            self.assertEqual(self.version_found(), version)

    def test_json_that_is_made_to_take_long(self):
        self.install("1.0.0")
        self.library("cache/lib/0/Lib.dll", 2)
        for path, count, expected in [("lib", 100_000, 2), ("./" * 300 + "lib", 1, 10)]:
            dependencies = {
                "targets": {"": {"A": {"runtime": {f"{n}/Lib.dll": {} for n in range(count)}}}},
                "libraries": {"A": {"path": path}},
            }
            self.write_json(".deps.json", dependencies)
            with self.app.with_suffix(".deps.json").open("a") as file:
                file.write("/* " * 1_000_000)
            self.assertEqual(self.version_found(), expected)

    def test_only_the_first_frameworks_count(self):
        self.install("1.0.0", "2.0.0")
        other = {"name": "Other", "version": "2.0.0"}
        wanted = {"name": "Microsoft.NETCore.App", "version": "1.0.0"}
        for others, expected in [(63, 10), (64, 20)]:
            options = {"frameworks": [other] * others + [wanted]}
            self.write_json(".runtimeconfig.json", {"runtimeOptions": options})
            self.assertEqual(self.version_found(), expected)

    def test_damaged_neighbours_are_passed_over(self):
        self.assemble(APP, self.app)
        for name in "App.deps.json", "App.runtimeconfig.json", "System.Runtime.dll":
            (self.app.parent / name).write_text("[{")
        self.library("app/Lib.dll")
        self.check()

    def test_forwarders(self):
        forwarder = (
            ".assembly {0} {{}} .assembly extern {1} {{}}"
            ".class extern forwarder Tools {{ .assembly extern {1} }}"
            ".class extern forwarder Colour {{ .assembly extern {1} }}"
        )
        self.assemble(APP, self.app)
        self.assemble(forwarder.format("Lib", "Next"), "app/Lib.dll")
        self.assertIn("[Lib]Tools is forwarded to Next, which is not found", self.check(status=1))
        self.assemble(forwarder.format("Next", "Lib"), "app/Next.dll")
        self.assertIn("[Lib]Tools does not exist", self.check(status=1))
        self.assemble(LIBRARY.format(1).replace("assembly Lib", "assembly Next"), "app/Next.dll")
        self.check()
        dotnet(self.app)

    def test_other_module_of_the_assembly(self):
        text = APP.replace(".assembly extern Lib {}", ".module extern Part.netmodule")
        self.assemble(text.replace("[Lib]", "[.module Part.netmodule]"), self.app)
        self.assertIn("Part.netmodule] is not found", self.check(status=1))
        self.assemble(re.sub(r"\.assembly Lib.*", "", LIBRARY.format(1)), "app/Part.netmodule")
        self.check()

    def test_version_that_is_too_old(self):
        self.assemble(APP, self.app, "-r", self.library("new/Lib.dll", 2))
        self.library("app/Lib.dll", 1)
        self.assertIn("wanted in version 2.0.0.0, but only 1.0.0.0 is found", self.check(status=1))
        self.assertIn("Could not load", dotnet(self.app, status=None).stderr)

    def test_reference_that_no_code_uses(self):
        self.assemble(APP + ".class Heir extends [Lib]Tool {}", self.app)
        self.library("app/Lib.dll")
        expected = f"{self.app}: error: the type [Lib]Tool does not exist; did you mean Tools?\n"
        self.assertIn(expected, self.check(status=1))

    def test_dis_types_an_enum_through_its_reference(self):
        self.assemble(APP, self.app)
        text = ilk("dis", "--stack", "-r", self.library("lib/Lib.dll"), self.app).stdout
        self.assertRegex(text, r"pop +// \[int64\]")

    def test_only_an_empty_extern_is_filled_and_not_by_ilasm(self):
        text = ".assembly extern System.Runtime {} .assembly extern System.Linq { .ver 0:0:0:0 }"
        source = self.folder / "Test.il"
        source.write_text(text + ".assembly Test {}")
        ilk("asm", source)
        run(ILASM, "-dll", "-quiet", f"-output={self.folder / 'Theirs.dll'}", source)
        identity = re.compile(r"\.ver \S+|\.publickeytoken = \(.*?\)")
        ours, theirs = (
            identity.findall(ilk("dis", self.folder / name).stdout)
            for name in ("Test.dll", "Theirs.dll")
        )
        major = framework().name.split(".")[0]
        filled = [".publickeytoken = ( B0 3F 5F 7F 11 D5 0A 3A )", f".ver {major}:0:0:0"]
        self.assertEqual(ours, filled + [".ver 0:0:0:0"] * 2)
        self.assertEqual(theirs, [".ver 0:0:0:0"] * 3)
