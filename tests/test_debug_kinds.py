"""Which kind of code each frame runs, and the user's say in that."""

import re

from debugging import (
    MARK,
    SOURCES,
    Conversation,
    Running,
    shown_marks,
    variables,
    write_project,
)
from installing import install
from kinds import OFF, TestCase, built, installed, marks_of_stops, stop_at
from support import compile_program, dotnet, older_runtime

RIP = "info registers rip"
HEAT = [stop_at("total"), "run", RIP, "ignore 1 600", "continue", RIP]


def frame_marks(result):
    return re.findall(rf"(?m)^#\d+ +([\w.]+)\(.*{MARK.pattern}$", result.stdout)


class Marks(TestCase):
    def test_an_installed_debug_build_has_its_locals(self):
        result = self.assert_stops_as(
            installed(optimize=False), "precompiled, debuggable", "info locals", "next", "step"
        )
        self.assertEqual(variables(result), ["doubled = 40", "sum = 45", 'text = "45"'])
        self.assertEqual(shown_marks(result), ["total", "leaf-call"])
        self.assertIn("Kinds.Leaf(value = 45)", result.stdout)

    def test_an_installed_release_build_says_what_is_optimised_away(self):
        commands = "info locals", "print seed + 1", "print seed.ToString()"
        result = self.assert_stops_as(installed(), "precompiled, optimised", *commands, status=1)
        self.assert_says(result.stdout, "seed = <optimised away>", 'text = "45"')
        self.assertEqual(result.stderr.count("optimised away"), 2, result.stderr)

    def test_the_image_counts_and_not_the_attribute(self):
        self.assert_stops_as(installed("--debug"), "precompiled, debuggable")
        self.assert_stops_as(installed("--optimize", optimize=False), "precompiled, optimised")

    def test_a_hot_method_is_precompiled_and_then_optimised_by_the_jit(self):
        result = self.debug(installed(), *HEAT, "backtrace", arguments=["hot"])
        self.assert_kinds(result, "precompiled, optimised", "jit, optimised")
        self.assertEqual(
            frame_marks(result),
            [("Kinds.Work", "jit, optimised"), ("Kinds.Main", "precompiled, optimised")],
        )

    def test_exact_off_leaves_the_jit_to_its_tiers(self):
        result = self.debug(built(), *HEAT, arguments=["hot"])
        self.assert_kinds(result, "jit, debuggable", "jit, optimised")

    def test_attributes_of_methods_and_shared_generic_code(self):
        stops = [stop_at(mark) for mark in ("eager", "plain", "same")]
        result = self.debug(installed(), *stops, "run", RIP, *["continue", RIP] * 3)
        shared = ["precompiled, optimised"] * 2
        self.assert_kinds(result, "jit, optimised", "precompiled, debuggable", *shared)

    def test_the_framework_s_frames(self):
        result = self.debug(built(), "break Console.WriteLine(string)", "run", RIP)
        self.assert_kinds(result, "precompiled, optimised")

    def test_the_default_rewrites_only_the_method_with_the_breakpoint(self):
        result = self.debug(installed(), stop_at("total"), "run", "bt", "info args", flags=[])
        self.assertEqual(
            frame_marks(result),
            [("Kinds.Work", "jit, debuggable"), ("Kinds.Main", "precompiled, optimised")],
        )
        self.assertEqual(variables(result), ["seed = 20"])

    def test_a_method_that_may_be_too_large_to_optimise_is_unknown(self):
        body = "".join(f"if (total > {i}) Console.Write({i});" for i in range(4000))
        source = self.folder / "Large.cs"
        source.write_text(
            f"using System; class Large {{ static int total; static void Main() {{ {body} }} }}"
        )
        app = compile_program(self.folder / "Large.dll", source, optimize=True)
        result = self.debug(app, "break Main", "run", variables={"DOTNET_TieredCompilation": "0"})
        self.assertIn(marks_of_stops(result), (["jit, unknown"], ["jit, debuggable"]))

    def test_attaching_finds_precompiled_code_and_changes_none(self):
        server = Running(self, "dotnet", installed(), "serve", env=self.environment())
        talk = Conversation(self, OFF, "-p", str(server.pid))
        talk.expect(r"Kinds\.(Serve|Main)\(.*\[precompiled, optimised\]")
        talk.command(stop_at("total"))
        talk.command("continue")
        print("one", file=server.process.stdin, flush=True)
        talk.expect(r"Breakpoint 1, Kinds.Work.*\[precompiled, optimised\]")
        talk.command(RIP)
        address = int(talk.expect(r"rip +(\w+) ")[1], 16)
        self.assertEqual(self.by_perf_map(address), "precompiled")
        talk.command("quit")
        self.assertEqual(talk.status(), 0)
        late = self.debug(server.pid, "detach", flags=["--no-precompiled", "-p"])
        self.assertIn("too late for --no-precompiled", late.stderr)
        (perf_map,) = self.folder.glob("perf-*.map")
        self.assertNotRegex(perf_map.read_text(), r"Kinds::(Work|Serve)\(.*\[(?!PreJIT)\w+\]\n")

    def test_older_runtimes(self):
        for major in 8, 9:
            with self.subTest(major):
                framework, environment = older_runtime(self, major)
                app = self.folder / str(major) / "Kinds.dll"
                compile_program(app, SOURCES / "Kinds.cs", optimize=True, runtime=framework)
                install(app, env=environment)
                options = {"env": self.environment(environment)}
                result = self.debug(app, *HEAT, arguments=["hot"], **options)
                self.assert_kinds(result, "precompiled, optimised", "jit, optimised")
                commands = [stop_at("total"), "run", "deoptimize Add", "delete", stop_at("add")]
                result = self.debug(app, *commands, "continue", "up", "info args", **options)
                self.assertEqual(variables(result), ["seed = 30"])
                result = self.debug(app, stop_at("add"), "run", "stepi", flags=[], **options)
                self.assertEqual(marks_of_stops(result), ["jit, debuggable"])


class Published(TestCase):
    def test_each_form_is_precompiled_unless_the_user_says_otherwise(self):
        write_project(self.folder, "Kinds.cs")
        forms = {
            "plain": [],
            "single-file": ["-p:PublishSingleFile=true"],
            "composite": ["-p:PublishReadyToRunComposite=true"],
        }
        for name, flags in forms.items():
            with self.subTest(name):
                app = self.folder / "bin" / name / "App"
                flags = ["--ucr", "--no-self-contained", "-p:PublishReadyToRun=true", *flags]
                dotnet(
                    "publish", "--disable-build-servers", *flags, "-o", app.parent, cwd=self.folder
                )
                result = self.assert_stops_as(app, "precompiled, optimised", "disas /n", "why")
                self.assertIn("; Kinds.Leaf\n", result.stdout)
                self.assertEqual("in the composite" in result.stdout, name == "composite")
                self.assert_stops_as(app, "jit, debuggable", flags=[OFF, "--no-precompiled"])
                result = self.debug(app, stop_at("add"), "run", flags=[])
                self.assertEqual(shown_marks(result), ["add"])


class Choices(TestCase):
    def test_no_precompiled(self):
        for app in installed(), installed(optimize=False):
            self.assert_stops_as(app, "jit, debuggable", flags=[OFF, "--no-precompiled"])

    def test_no_precompiled_for_some_modules(self):
        commands = [stop_at("total"), "break Console.WriteLine(string)", "run", RIP, "c", RIP]
        for names, kinds in [
            ("kinds.dll", ["jit, debuggable", "precompiled, optimised"]),
            ("Other, System.Console", ["precompiled, optimised", "jit, debuggable"]),
        ]:
            result = self.debug(installed(), *commands, flags=[OFF, f"--no-precompiled={names}"])
            self.assert_kinds(result, *kinds)

    def test_no_optimize(self):
        at_once = {"variables": {"DOTNET_TieredCompilation": "0"}}
        self.assert_stops_as(built(), "jit, optimised", **at_once)
        self.assert_stops_as(built(), "jit, optimised", flags=[OFF, "--no-optimize=A"], **at_once)
        for flag in "--no-optimize", "--no-optimize=A,Kinds":
            self.assert_stops_as(built(), "jit, debuggable", flags=[OFF, flag], **at_once)

    def test_no_optimize_says_that_precompiled_code_stays(self):
        flags = [OFF, "--no-optimize"]
        result = self.assert_stops_as(installed(), "precompiled, optimised", flags=flags)
        self.assertEqual(result.stderr.count("add --no-precompiled="), 1)

    def test_both_at_the_prompt(self):
        commands = ["set no-precompiled Kinds", "run", RIP, "set no-optimize on", "run"]
        commands += ["set no-precompiled off", "run"]
        at_once = {"DOTNET_TieredCompilation": "0"}
        result = self.debug(installed(), stop_at("total"), *commands, variables=at_once)
        self.assertEqual(
            marks_of_stops(result), ["jit, optimised", "jit, debuggable", "precompiled, optimised"]
        )

    def test_deoptimize_takes_effect_at_the_next_call(self):
        commands = ["deoptimize Work", "continue", "info args", "set sum = 1", "next", "step"]
        result = self.debug(installed(), stop_at("total"), "run", *commands)
        self.assertEqual(marks_of_stops(result), ["precompiled, optimised", "jit, debuggable"])
        self.assert_says(result.stdout, "keep their optimised code: Kinds.Work.", "seed = 30")
        self.assertIn("Kinds.Leaf(value = 1)", result.stdout)

    def test_deoptimize_before_a_run_and_before_a_module_loads(self):
        commands = ["deoptimize Add", "deoptimize Console.WriteLine(string)", stop_at("add")]
        commands += ["break Console.WriteLine(string)", "run", "continue", "run"]
        result = self.debug(installed(), *commands)
        self.assertEqual(marks_of_stops(result), ["jit, debuggable"] * 3)

    def test_deoptimize_keeps_a_caller_exact(self):
        commands = [stop_at("total"), "run", "deoptimize Add", "continue", "nexti", "info stack"]
        result = self.debug(installed(), *commands, flags=[])
        self.assertIn("$0 = (int) 4", result.stdout)

    def test_deoptimize_needs_a_method(self):
        commands = "deoptimize", "deoptimize Work(string)"
        result = self.debug(built(), *commands, status=1)
        self.assert_says(result.stderr, "expected the name of a method", "no overload of Work")


class Inlining(TestCase):
    def test_precompiled_callers_are_deoptimised(self):
        result = self.debug(installed(), stop_at("add"), "run", "bt", "continue", flags=[])
        self.assertEqual(shown_marks(result), ["add", "add"])
        self.assertEqual(frame_marks(result)[1], ("Kinds.Work", "jit, debuggable"))
        self.assertRegex(result.stdout, rf"#1 .* at {stop_at('add-call')[6:]} ")

    def test_or_else_named(self):
        result = self.debug(installed(), stop_at("add"), "run")
        self.assertEqual(shown_marks(result), [])
        self.assertIn("inlined: in the precompiled code of Kinds.Work, Kinds.Serve;", result.stderr)

    def test_callers_that_the_jit_may_optimise_are_named(self):
        at_once = {"DOTNET_TieredCompilation": "0"}
        result = self.debug(built(), stop_at("add"), "run", variables=at_once)
        self.assertEqual(shown_marks(result), [])
        self.assertIn("when it optimises Kinds.Work, Kinds.Serve;", result.stderr)

    def test_there_is_no_warning_without_cause(self):
        for app, mark in (built(optimize=False), "add"), (installed(), "leaf"):
            result = self.debug(app, stop_at(mark), "run")
            self.assertEqual((shown_marks(result), result.stderr), ([mark], ""))

    def test_a_change_of_mode_deoptimises_them(self):
        commands = [stop_at("total"), stop_at("add"), "run", "delete 1", "set exact auto", "c"]
        self.assertEqual(shown_marks(self.debug(installed(), *commands)), ["total", "add"])

    def test_after_an_attach_the_jit_s_copies_go_and_a_running_one_is_named(self):
        environment = self.environment(DOTNET_TieredCompilation="0")
        server = Running(self, "dotnet", built(), "serve", env=environment)
        server.answer("")
        talk = Conversation(self, "-p", str(server.pid))
        talk.command(stop_at("add"))
        talk.expect(r"optimised code that is still running Kinds\.(Serve|Main)")
        talk.command("continue")
        print("one", file=server.process.stdin, flush=True)
        talk.expect(r"Breakpoint 1, Kinds.Add\(a = 6, b = 5\)")
