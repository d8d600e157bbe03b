"""The package for builds, in new projects away from the checkout."""

import shutil

import support
from debugging import TEST_PACKAGES, debug, shown_marks
from inspection import inspect, inspector
from shipping import ENVIRONMENT, needs_packages, version, write_feed_settings
from support import dotnet, ilk
from weaving import SOURCES, VALUES, at, block, printed

ANSWER = "int total = 41;\n%sSystem.Console.WriteLine(total);\n"
INCREMENT = block(".cs", "ldloc total", "ldc.i4.1", "add", "stloc total")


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
            patterns = ["**/App.dll", "**/App.pdb", "**/Library.dll", "**/ilk/*"]
            files = [path for pattern in patterns for path in self.folder.glob(pattern)]
            return {str(path): path.stat().st_mtime_ns for path in files}

        before = times()
        self.assertNotIn("$ILK_PATH", self.dotnet("build", "--no-restore", "-v:n", *arguments))
        self.assertEqual(times(), before)

    def assert_both_configurations(self, name):
        source = SOURCES / name
        shutil.copy(source, self.project)
        items = f'<Compile Include="{name}"/>' if source.suffix == ".fs" else ""
        self.write_project(extension=source.suffix, items=items)
        for configuration in ("Debug", "Release"):
            self.dotnet("build", "-c", configuration)
            assembly = self.built(configuration)
            self.assertEqual(printed(assembly), VALUES[name])
            stopped = debug(assembly, f"break {at(name, 'one')}", "run", "why App")
            self.assertEqual(shown_marks(stopped), ["one"])
            is_debuggable = "DebuggableAttribute of App.dll keeps the JIT from" in stopped.stdout
            self.assertEqual(is_debuggable, configuration == "Debug", stopped.stdout)
        self.assert_second_build_does_nothing("-c", "Release")

    def test_csharp(self):
        self.assert_both_configurations("Names.cs")

    def test_visual_basic(self):
        self.assert_both_configurations("Names.vb")

    def test_fsharp(self):
        self.assert_both_configurations("Names.fs")

    def test_a_mistake_fails_each_build_until_it_is_mended(self):
        source = self.project / "Prögram.cs"
        source.write_text(ANSWER % INCREMENT.replace("ldloc total", "ldloc totl"))
        self.write_project()
        for _ in range(2):
            self.assertIn(f"{source}(3,7): error ILK0001", self.dotnet("build", status=1))
        source.write_text((ANSWER % INCREMENT).replace("\n", "\r\n"), encoding="utf-8-sig")
        self.assertEqual(self.dotnet("run"), "42\n")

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
        (library / "Program.cs").write_text(
            """public class Program {
                internal static int Twice(int n) => 2 * n;
                public static int Size => Bits.Size<long>();
            }"""
        )
        link = '<IlkLink Include="Linked.il"/>'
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
        linked.write_text(linked.read_text().replace('"linked"', '"edited"'))
        self.assertIn("edited 17", self.dotnet("test", "--no-restore", status=1))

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
