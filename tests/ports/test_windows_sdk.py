"""The packages and `dotnet test`, with the Windows SDK."""

import os

from debugging import TEST_PACKAGES, TestCase, at, debug_command, write_project
from patching import JSON_PACKAGE, JSON_PATCH, JSON_PROGRAM, copy_of_shop
from platforms import full_path, stand_ins, testbed
from shipping import version
from support import dotnet, ilk, run
from sweeps import nuget
from test_port_packages import check_round_trip_and_step, packages
from weaving import block

INCREMENT = block(".cs", "ldloc total", "ldc.i4.1", "add", "stloc total")
PROGRAM = f"int total = 41;\n#if ANSWER\n{INCREMENT}#endif\nSystem.Console.WriteLine(total);\n"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <DefineConstants>ANSWER;OTHER</DefineConstants>
    <NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Ilk.Build" Version="{}"/></ItemGroup>
</Project>"""


class Sdk(TestCase):
    def windows_dotnet(self, *arguments, **options):
        variables = {"NUGET_PACKAGES": full_path(self.folder / "cache"), "DOTNET_NOLOGO": "1"}
        return run(stand_ins() / "dotnet", *arguments, env={**os.environ, **variables}, **options)

    def write_feed_settings(self, *others):
        feeds = enumerate([packages("nuget"), *others])
        source = "".join(f'<add key="{key}" value="{full_path(feed)}"/>' for key, feed in feeds)
        (self.folder / "nuget.config").write_text(
            f"<configuration><packageSources><clear/>{source}</packageSources></configuration>"
        )

    def test_a_build_weaves_its_block(self):
        self.write_feed_settings()
        project = self.folder / "Mein Pröjekt & co"
        project.mkdir()
        (project / "App.csproj").write_text(PROJECT.format(version()))
        (project / "App.cs").write_text(PROGRAM)
        for configuration, kind in ("Debug", "full"), ("Release", "portable"):
            with self.subTest(configuration):
                flags = ["-c", configuration, f"-p:DebugType={kind}", "--disable-build-servers"]
                self.windows_dotnet("build", *flags, cwd=project)
                app = project / "bin" / configuration / "net10.0" / "App.exe"
                self.assertEqual(run(testbed() / "run", app).stdout, "42\n")
        shown = debug_command([app], "break App.cs:10", "run", "print total").stdout
        self.assertIn("total = 42", shown)

    def test_a_build_patches_a_package(self):
        self.write_feed_settings(nuget.fetch({"Newtonsoft.Json": "13.0.3"})["Newtonsoft.Json"])
        items = JSON_PACKAGE + '<IlkPatch Include="Fix.ilpatch"/></ItemGroup>'
        project = self.folder / "Mein Pröjekt & co"
        project.mkdir()
        text = PROJECT.format(version()).replace("</ItemGroup>", items)
        (project / "App.csproj").write_text(text)
        (project / "App.cs").write_text(JSON_PROGRAM)
        (project / "Fix.ilpatch").write_text(JSON_PATCH)
        flags = ["-c", "Debug", "-o", "out", "--disable-build-servers"]
        self.windows_dotnet("publish", *flags, cwd=project)
        for folder in "bin/Debug/net10.0", "out":
            app = project / folder / "App.exe"
            self.assertEqual(run(testbed() / "run", app).stdout, "yes 42\n")
        again = self.windows_dotnet("build", "--no-restore", "-v:n", flags[-1], cwd=project).stdout
        self.assertNotIn("%ILK_PATH%", again)

    def test_an_edit_in_the_users_editor(self):
        app = copy_of_shop(self.folder)
        editor = {**os.environ, "VISUAL": "echo .method static void More() { ret }>>"}
        ilk("edit", app, "--method", "Hidden", env=editor)
        ilk("find", "Cart.More", app)

    def test_the_tool(self):
        self.write_feed_settings()
        place = self.folder / "tools"
        options = ["--tool-path", full_path(place), "--version", version()]
        self.windows_dotnet("tool", "install", "ilk", *options, cwd=self.folder)
        check_round_trip_and_step(self, [testbed() / "run", place / "ilk.exe"])

    def test_dotnet_test_is_followed(self):
        write_project(self.folder, "Sums.cs", TEST_PACKAGES)
        dotnet("build", "--disable-build-servers", "-p:UseAppHost=false", cwd=self.folder)
        (tests,) = self.folder.glob("bin/Debug/*/App.dll")
        commands = [f"break {at('Sums.cs', 'sum')}", "run", "stepi", "info stack", "continue"]
        result = debug_command(["dotnet", "test", full_path(tests)], *commands, timeout=300)
        self.assert_says(result.stdout, "Breakpoint 1, ", "$0 = ", "Failed!", "with code 1")
