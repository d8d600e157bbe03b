"""Programs that the SDK builds and publishes, and those that we did not write."""


from debugging import (
    TEST_PACKAGES,
    SOURCES,
    TestCase,
    at,
    debug,
    debug_command,
    frames,
    shown_marks,
    variables,
    write_project,
)
from support import (
    compile_program,
    compiler_command,
    dotnet,
    newest,
    write_runtime_config,
)


class FromTheSdk(TestCase):
    def assert_debugs(self, app):
        result = debug(
            app,
            f"break {at('Basic.cs', 'sum')}",
            "run",
            "p Math.Max(a, product)",
            "c",
            arguments="x",
        )
        self.assert_says(result.stdout, "@sum", "= 42\n", "[x]", "exited with code 3")

    def test_dotnet_run_and_the_apphost_that_it_builds(self):
        write_project(self.folder, "Basic.cs")
        result = debug_command(
            ["dotnet", "run", "--", "x"], "start", "next", "break Mix", "c", "c", cwd=self.folder
        )
        self.assert_says(
            result.stdout, "Program.Main(args = string[1])", "Mix(a = 6", "[x]", "code 3"
        )
        (apphost,) = self.folder.glob("bin/Debug/*/App")
        self.assert_debugs(apphost)

    def test_published_apps(self):
        write_project(self.folder, "Basic.cs")
        single, compressed = "-p:PublishSingleFile=true", "-p:EnableCompressionInSingleFile=true"
        for name, flags in {
            "contained": ["--self-contained"],
            "single": ["--self-contained=false", single],
            "both": ["--self-contained", single, compressed],
        }.items():
            with self.subTest(name):
                output = self.folder / "bin" / name
                dotnet(
                    "publish",
                    "--disable-build-servers",
                    "--ucr",
                    "-c",
                    "Debug",
                    "-o",
                    output,
                    *flags,
                    cwd=self.folder,
                )
                self.assert_debugs(output / "App")

    def test_an_xunit_test_under_dotnet_test(self):
        write_project(self.folder, "Sums.cs", TEST_PACKAGES)
        commands = [f"break {at('Sums.cs', 'sum')}", "run", "next", "set sum += 1", "continue"]
        result = debug_command(["dotnet", "test"], *commands, cwd=self.folder, timeout=300)
        self.assertEqual(shown_marks(result), ["sum", "assert"])
        self.assert_says(result.stdout, "a = 2, b = 3", "Passed!", "exited with code 0")

    def test_a_failing_async_test_stops_at_its_assertion(self):
        write_project(self.folder, "Failing.cs", TEST_PACKAGES)
        commands = ["catch unhandled", "run", "print sum", "continue"]
        result = debug_command(["dotnet", "test"], *commands, cwd=self.folder, timeout=300)
        self.assertEqual(shown_marks(result), ["assert"])
        self.assert_says(result.stdout, "EqualException", "sum = 5", "Failed!", "with code 1")


class NotOurs(TestCase):
    def test_the_csharp_compiler_while_it_compiles(self):
        compiler, *flags = compiler_command(".cs")
        output = self.folder / "Basic.dll"
        result = debug(
            compiler,
            "tbreak CSharpCompiler.CreateCompilation",
            "tbreak CommonCompiler.RunCore.compileAndReport",
            "run",
            "continue",
            "backtrace",
            "print Arguments.SourceFiles",
            "finish",
            "next",
            "continue",
            arguments=[*flags, f"-out:{output}", SOURCES / "Basic.cs"],
        )
        self.assertIn("CommonCompiler.RunCore(", "".join(frames(result)))
        self.assertIn(str(SOURCES / "Basic.cs"), variables(result)[0])
        self.assert_says(result.stdout, "CreateCompilation returned CSharpCompilation", "code 0")
        self.assertTrue(output.exists())

    def test_an_asp_net_core_request(self):
        references = newest("packs/Microsoft.AspNetCore.App.Ref/*/ref/net*").glob("*.dll")
        app = compile_program(
            self.folder / "Web.dll", SOURCES / "Web.cs", flags=[f"-r:{r}" for r in references]
        )
        write_runtime_config(app, newest("shared/Microsoft.AspNetCore.App/*"))
        result = debug(
            app,
            f"break {at('Web.cs', 'resumed')}",
            f"break {at('Web.cs', 'query')}",
            "run",
            "backtrace",
            "continue",
            "print request.Path.Value",
            'print request.Query["unit"][0]',
            "next",
            "set doubled += 1",
            "continue",
            cwd=self.folder,
        )
        self.assertEqual(shown_marks(result), ["query", "resumed", "result"])
        self.assertEqual(
            [frame.split(" at ")[-1].split()[0] for frame in frames(result)],
            [at("Web.cs", mark) for mark in ["query", "load", "handler"]],
        )
        self.assertRegex(result.stdout, r"(?m)^ +\[#\d+ to #\d+: \d+ frames in Microsoft.AspNet")
        self.assert_says(
            result.stdout, '= "/double/21"', '= "cm"', "answer 43", "exited with code 0"
        )
