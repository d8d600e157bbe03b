"""The package for builds, in new projects away from the checkout."""

import json
import os
import re
import shutil
import signal
import subprocess
import threading
import zipfile

import support
from debugging import TEST_PACKAGES, build_folder, copy_of, debug, shown_marks
from inspection import inspect, inspector
from patching import JSON_PACKAGE, JSON_PATCH, JSON_PROGRAM
from shipping import ENVIRONMENT, needs_packages, version, write_feed_settings
from support import dotnet, ilk
from weaving import (
    RELEASE_VALUES,
    SOURCES,
    VALUES,
    assert_only_blocks_change,
    at,
    block,
    printed,
)

ANSWER = "int total = 41;\n%sSystem.Console.WriteLine(total);\n"
INCREMENT = block(".cs", "ldloc total", "ldc.i4.1", "add", "stloc total")

# It writes a class that is local to its file, whose name therefore depends on the file's path.
# Its text differs in each run.
GENERATOR = f"""using Microsoft.CodeAnalysis;
[Generator] public class Generator : IIncrementalGenerator {{
    public void Initialize(IncrementalGeneratorInitializationContext context) =>
        context.RegisterPostInitializationOutput(output => output.AddSource("Made", @"
            static class Made {{ public static int Answer => Local.Answer(); }}
            file class Local {{
                public static int Answer() {{ int total = 41;\n{INCREMENT}return total; }}
            }} // " + System.Guid.NewGuid()));
}}"""


@needs_packages
class Builds(support.TestCase):
    def setUp(self):
        super().setUp()
        write_feed_settings(self.folder)
        self.project = self.folder / "Mein Pröjekt $x"
        self.project.mkdir()

    def write_project(self, folder=None, extension=".cs", name="App", items="", **properties):
        major = support.framework().name.split(".")[0]
        defaults = {"OutputType": "Exe", "TargetFramework": f"net{major}.0", "NuGetAudit": "false"}
        settings = "".join(f"<{k}>{v}</{k}>" for k, v in {**defaults, **properties}.items())
        ((folder or self.project) / f"{name}{extension}proj").write_text(
            f"""<Project Sdk="Microsoft.NET.Sdk">
                  <PropertyGroup>{settings}<RootNamespace/></PropertyGroup>
                  <ItemGroup>
                    <PackageReference Include="Ilk.Build" Version="{version()}"/>{items}
                  </ItemGroup>
                </Project>"""
        )

    def dotnet(self, *arguments, **options):
        return dotnet(*arguments, cwd=self.project, env=ENVIRONMENT, **options).stdout

    def built(self, configuration="Debug"):
        (assembly,) = self.project.glob(f"bin/{configuration}/*/App.dll")
        return assembly

    def assert_second_build_does_nothing(self, *arguments):
        def times():
            patterns = ["**/App.dll", "**/App.pdb", "**/Library.dll", "**/ilk/*", "**/Newt*.dll"]
            files = [path for pattern in patterns for path in self.folder.glob(pattern)]
            return {str(path): path.stat().st_mtime_ns for path in files}

        before = times()
        self.assertNotIn("$ILK_PATH", self.dotnet("build", "--no-restore", "-v:n", *arguments))
        self.assertEqual(times(), before)

    def write_program(self, name):
        """Makes one of the test programs the project's only source."""
        source = SOURCES / name
        item = f'<Compile Include="{source}"/>'
        self.write_project(extension=source.suffix, items=item, EnableDefaultCompileItems="false")

    def assert_both_configurations(self, language):
        name = f"Names{language}"
        self.write_program(name)
        self.dotnet("build")
        self.assertEqual(printed(self.built()), VALUES[name])
        self.assert_stops(self.built(), name, is_debuggable=True)

        name, release = f"Release{language}", ["--no-restore", "-c", "Release"]
        self.write_program(name)
        self.dotnet("build", *release, "-p:ExcludeRestorePackageImports=true")
        plain = copy_of(self.built("Release"), self.folder / "plain")
        self.dotnet("build", *release)
        self.assertEqual(printed(self.built("Release")), RELEASE_VALUES[name])
        assert_only_blocks_change(self, name, plain, self.built("Release"))
        self.assert_stops(self.built("Release"), name, is_debuggable=False)
        self.assert_second_build_does_nothing("-c", "Release")

    def assert_stops(self, assembly, name, is_debuggable):
        stopped = debug(assembly, f"break {at(name, 'one')}", "run", "why App")
        self.assertEqual(shown_marks(stopped), ["one"])
        says = "DebuggableAttribute of App.dll keeps the JIT from" in stopped.stdout
        self.assertEqual(says, is_debuggable, stopped.stdout)

    def test_csharp(self):
        self.assert_both_configurations(".cs")

    def test_visual_basic(self):
        self.assert_both_configurations(".vb")

    def test_fsharp_and_a_caller_in_another_assembly(self):
        self.assert_both_configurations(".fs")
        library, source = self.built("Release"), self.folder / "Caller.fs"
        source.write_text('printfn "%d %d" (Release.small 1) (Release.square 3)\n')
        caller = library.with_name("Caller.dll")
        support.compile_program(caller, source, optimize=True, flags=[f"-r:{library}"])
        self.assertEqual(printed(caller), ["2 9"])
        self.assertNotIn("Release::square", ilk("dis", caller).stdout)

    def test_an_fsharp_file_with_a_signature_mapped_paths_and_no_pdb(self):
        (self.project / "A.fsi").write_text("module A\n")
        lines = block(".fs", "ldc.i4.7", "stloc n", indent="    ")
        (self.project / "A.fs").write_text(
            f"module A\n\nlet f () =\n    let mutable n = 0\n{lines}    n\n"
            'printfn "%d %s" (f ()) __SOURCE_DIRECTORY__\n'
        )
        self.write_project(
            extension=".fs",
            items='<Compile Include="A.fsi;A.fs"/>',
            DebugType="none",
            PathMap="$(MSBuildProjectDirectory)=/_",
        )
        self.assertEqual(self.dotnet("run", "-c", "Release"), "7 /_\n")

    def test_a_generated_block_in_an_optimised_build_without_a_pdb(self):
        source, generator = self.folder / "Generator.cs", self.folder / "Generator.dll"
        source.write_text(GENERATOR)
        roslyn = support.sdk() / "Roslyn" / "bincore" / "Microsoft.CodeAnalysis.dll"
        support.compile_program(generator, source, target="library", flags=[f"-r:{roslyn}"])
        (self.project / "Program.cs").write_text("System.Console.WriteLine(Made.Answer);")
        self.write_project(items=f'<Analyzer Include="{generator}"/>', DebugType="none")
        self.assertEqual(self.dotnet("run", "-c", "Release"), "42\n")

    def test_a_mistake_fails_each_build_until_it_is_mended(self):
        source = self.project / "Prögram.cs"
        source.write_text(ANSWER % INCREMENT.replace("ldloc total", "ldloc totl"))
        self.write_project()
        for _ in range(2):
            self.assertIn(f"{source}(3,7): error ILK0001", self.dotnet("build", status=1))
        self.assertEqual(list(self.project.glob("obj/Debug/*/App.dll")), [])
        source.write_text((ANSWER % INCREMENT).replace("\n", "\r\n"), encoding="utf-8-sig")
        self.assertEqual(self.dotnet("run"), "42\n")

    def test_a_program_without_a_project_file_is_woven_after_each_edit(self):
        head = f"#:package Ilk.Build@{version()}\n"
        head += "#:property PublishAot=false\n#:property NuGetAudit=false\n"
        # The SDK builds such a program below this folder.
        environment = {**ENVIRONMENT, "XDG_DATA_HOME": str(self.folder)}
        for blocks, answer in [(INCREMENT, "42\n"), (INCREMENT * 2, "43\n")]:
            (self.project / "App.cs").write_text(head + ANSWER % blocks)
            result = dotnet("run", "App.cs", cwd=self.project, env=environment)
            self.assertEqual(result.stdout, answer)

    def test_publishing_signed_with_mapped_paths_and_no_pdb(self):
        (self.project / "Program.cs").write_text(ANSWER % INCREMENT)
        dotnet(inspector(), "key", self.project / "key.snk", 1024)
        self.write_project(
            SignAssembly="true",
            AssemblyOriginatorKeyFile="key.snk",
            DebugType="none",
            PathMap="$(MSBuildProjectDirectory)=/_",
        )
        self.dotnet("publish", "-o", "out")
        published = self.project / "out" / "App.dll"
        self.assertEqual(printed(published), ["42"])
        facts = inspect(published)
        self.assertEqual((facts["signature"], facts["pdbs"]), ("valid", []))
        self.assertEqual(list(published.parent.glob("*ilk*")), [])

    def test_a_test_project_and_the_library_that_links_a_file(self):
        library = self.folder / "Library"
        library.mkdir()
        linked = library / "Linked.il"
        shutil.copy(SOURCES / linked.name, linked)
        (library / "All.il").write_text('#include "Linked.il"\n')
        (library / "Program.cs").write_text(
            """public class Program {
                internal static int Twice(int n) => 2 * n;
                public static int Size => Bits.Size<long>();
            }"""
        )
        link = '<IlkLink Include="All.il"/>'
        self.write_project(library, name="Library", items=link, OutputType="Library")
        (self.project / "Tests.cs").write_text(
            f"""public class Tests {{
                [Xunit.Fact] public void Sees() {{
                    int total = Program.Size;\n{INCREMENT}
                    Xunit.Assert.Equal("linked 17", $"{{new Greeter().Greet()}} {{total}}");
                }}
            }}"""
        )
        items = [
            f'<PackageReference Include="{n}" Version="{v}"/>' for n, v in TEST_PACKAGES.items()
        ]
        items.append('<ProjectReference Include="../Library/Library.csproj"/>')
        self.write_project(items="".join(items))
        self.assertRegex(self.dotnet("test"), r"Passed: +1,")
        self.assert_second_build_does_nothing()
        (reference,) = library.glob("obj/Debug/*/ref/Library.dll")
        instructions = re.findall(r"IL_\w+: +(\S+)", ilk("dis", reference).stdout)
        self.assertEqual(set(instructions), {"ldnull", "throw"})
        linked.write_text(linked.read_text().replace('"linked"', '"edited"'))
        self.assertIn("edited 17", self.dotnet("test", "--no-restore", status=1))

    def test_a_patched_package_in_a_build_a_test_and_a_published_app(self):
        app = self.folder / "Shop"
        app.mkdir()
        (app / "Fix.ilpatch").write_text(JSON_PATCH)
        (app / "Program.cs").write_text(JSON_PROGRAM)
        patch = '<IlkPatch Include="Fix.ilpatch"/>'
        self.write_project(app, name="Shop", items=JSON_PACKAGE + patch)
        (self.project / "Tests.cs").write_text(
            """public class Tests {
                [Xunit.Fact] public void Sees() => Xunit.Assert.Equal("yes 42", Shop.Text);
            }"""
        )
        items = [
            f'<PackageReference Include="{n}" Version="{v}"/>' for n, v in TEST_PACKAGES.items()
        ]
        items.append('<ProjectReference Include="../Shop/Shop.csproj"/>')
        self.write_project(items="".join(items))
        self.assertRegex(self.dotnet("test"), r"Passed: +1,")
        self.assert_second_build_does_nothing()
        (built,) = app.glob("bin/Debug/*/Shop.dll")
        stopped = debug(built, "break JsonConvert.Answer", "run", "continue").stdout
        self.assertRegex(stopped, r"Breakpoint 1, (?s:.*)yes 42")
        for cached in build_folder().glob("cache/newtonsoft.json/*/lib/*/*.dll"):
            ilk("find", "JsonConvert.Answer", cached, status=1)

        (app / "Fix.ilpatch").write_text(f"# It is applied anew.\n{JSON_PATCH}")
        flags = ["-p:PublishReadyToRun=true", "-p:PublishSingleFile=true", "--no-self-contained"]
        self.dotnet("publish", app, "--use-current-runtime", "-o", "out", *flags)
        published = self.project / "out" / "Shop"
        self.assertEqual(support.run(published).stdout, "yes 42\n")
        (listed,) = re.findall(".*Newtonsoft.*", ilk("ngen", "display", published).stdout)
        self.assertIn("precompiled", listed)
        first_hunk = JSON_PATCH.split("@@ .method int32")[0]
        (app / "Fix.ilpatch").write_text(first_hunk.replace('"true"', '"no"'))
        ilk("patch", "--reverse", published, app / "Fix.ilpatch")
        self.assertEqual(support.run(published).stdout, "no 42\n")
        failure = self.dotnet("build", "--no-restore", app, status=1)
        self.assertRegex(failure, r"Fix.ilpatch\(3,1\): error ILK0005: this hunk does not fit")

    def test_precompiling(self):
        source = self.project / "Program.cs"
        self.write_project(IlkPrecompile="true")
        for blocks, answer in [(INCREMENT, "42"), (INCREMENT * 2, "43")]:
            source.write_text(ANSWER % blocks)
            self.dotnet("build", "-c", "Release")
            self.assertEqual(printed(self.built("Release")), [answer])
            self.assertIn("<Main>$", ilk("ngen", "display", self.built("Release")).stdout)
            self.assert_second_build_does_nothing("-c", "Release")
        self.dotnet("clean", "-c", "Release")
        self.assertEqual(list(self.project.glob("bin/*/*/*")), [])

    def write_library_and_app(self, library_text, app_text, **properties):
        """Returns the library's source file. The app does not have the package."""
        library = self.folder / "Library"
        library.mkdir()
        self.write_project(library, name="Library", OutputType="Library", **properties)
        (library / "Library.cs").write_text(library_text)
        (self.project / "Program.cs").write_text(app_text)
        reference = '<ProjectReference Include="../Library/Library.csproj"/>'
        remove = '<PackageReference Remove="Ilk.Build"/>'
        self.write_project(items=reference + remove, UseAppHost="false")
        return library / "Library.cs"

    def test_a_precompiled_library_is_packed_and_published_as_il(self):
        library = self.write_library_and_app(
            "public class Library { public static int Twice(int n) => 2 * n; }",
            "System.Console.WriteLine(Library.Twice(21));",
            IlkPrecompile="true",
            GeneratePackageOnBuild="true",
        ).parent
        self.dotnet("build", "-c", "Release")
        (compiled,) = library.glob("obj/Release/*/Library.dll")
        beside_app = self.built("Release").with_name(compiled.name)
        self.assertIn("Twice", ilk("ngen", "display", beside_app).stdout)
        with zipfile.ZipFile(next(library.glob("bin/Release/*.nupkg"))) as package:
            packed = package.read(f"lib/{compiled.parent.name}/Library.dll")
        self.assertEqual(packed, compiled.read_bytes())
        self.dotnet("publish", "--no-build", "-o", "first")
        self.dotnet("msbuild", "-t:Publish", "-p:Configuration=Release", "-p:PublishDir=second")
        for folder in (self.project / "first", self.project / "second"):
            self.assertEqual((folder / "Library.dll").read_bytes(), compiled.read_bytes())
            self.assertEqual(printed(folder / "App.dll"), ["42"])

    def test_a_precompiled_library_stays_il_for_other_frameworks_and_platforms(self):
        major = support.framework().name.split(".")[0]
        library = self.write_library_and_app(
            "public class Library { public static int Twice(int n) => 2 * n; }",
            "System.Console.WriteLine(Library.Twice(21));",
            IlkPrecompile="true",
            TargetFramework="",
            TargetFrameworks=f"net{major}.0;netstandard2.0",
        ).parent
        self.dotnet("build", library)
        self.dotnet("build", "-r", "win-x64")
        (standard,) = library.glob("bin/Debug/netstandard2.0/Library.dll")
        (for_windows,) = self.project.glob("bin/Debug/*/win-x64/Library.dll")
        for assembly in (standard, for_windows):
            self.assertIn("IL only", ilk("ngen", "display", assembly).stdout)

    def test_watch_never_runs_a_method_without_its_block(self):
        text = """public class Library {
            public static string Answer() { int total = 41;\n%s return "%s " + total; }
        }"""
        loop = """for (;; System.Threading.Thread.Sleep(100))
            System.Console.WriteLine(Library.Answer());"""
        source = self.write_library_and_app(text % ("", "a"), loop)
        # Each edit is made once the program prints the line before it and the tool is ready.
        edits = [("a 41", INCREMENT, "a"), ("a 42", INCREMENT, "b")]
        seen, is_ready = [], False
        for line in self.watch():
            if "Waiting for changes" in line:
                is_ready = True
            elif re.fullmatch(r"\w \d+", line) and line not in seen:
                seen.append(line)
            if is_ready and edits and edits[0][0] in seen:
                source.write_text(text % edits.pop(0)[1:])
                is_ready = False
            if len(seen) == 3:
                break
        self.assertEqual(seen, ["a 41", "a 42", "b 42"])

    def test_a_design_time_build_never_runs_ilk_and_finds_the_generator_of_a_clone(self):
        targets = support.ROOT / "msbuild" / "Ilk.Build.targets"
        (self.project / "Directory.Build.targets").write_text(
            f'<Project><Import Project="{targets}"/></Project>'
        )
        (self.project / "Program.cs").write_text(ANSWER % INCREMENT)
        (self.project / "Linked.il").write_text(".class public Linked {}")
        self.write_project(
            items='<PackageReference Remove="Ilk.Build"/><IlkLink Include="Linked.il"/>'
        )
        self.dotnet("build", f"-p:IlkPath={support.ILK}")
        self.assertEqual(dotnet(self.built()).stdout, "42\n")
        (self.project / "Linked.il").write_text(".class public Changed {}")
        flags = ["DesignTimeBuild=true", "SkipCompilerExecution=true", "IlkPath=/bin/false"]
        listed = self.dotnet("msbuild", "-t:Compile", "-getItem:Analyzer", f"-p:{';'.join(flags)}")
        (generator,) = re.findall(r'"FullPath": "(.*RestartOnEdit.dll)"', listed)
        self.assertTrue(os.path.exists(json.loads(f'"{generator}"')))

    def watch(self):
        """The lines that `dotnet watch` prints, until the test ends or its time is up."""
        process = subprocess.Popen(
            ["dotnet", "watch", "--non-interactive"],
            cwd=self.project,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            start_new_session=True,
        )
        limit = threading.Timer(support.TIME_LIMIT, os.killpg, [process.pid, signal.SIGKILL])
        limit.start()
        self.addCleanup(process.communicate)
        self.addCleanup(os.killpg, process.pid, signal.SIGKILL)
        self.addCleanup(limit.cancel)
        return (line.strip() for line in process.stdout)
