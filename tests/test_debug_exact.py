"""Stopping at every IL instruction, with the evaluation stack."""

import functools
import os
import re
import shutil

from debugging import (
    SOURCES,
    Running,
    TestCase,
    at,
    build_folder,
    debug,
    debug_attached,
    program,
    shown_marks,
    variables,
)
from support import ILK, compile_program, dotnet, ilk, run


@functools.cache
def written_by_hand():
    assembly = build_folder() / "Stack.dll"
    ilk("asm", "--debug", SOURCES / "Stack.il", "-o", assembly)
    return assembly


def exact(*commands, optimize=True, **options):
    return debug(program("Exact.cs", optimize=optimize), *commands, **options)


def slots(result):
    return re.findall(r"^\$\d+ = \(.*", result.stdout, re.M)


def instructions(result):
    return re.findall(r"^IL_\w+:  (\S+)", result.stdout, re.M)


class Stops(TestCase):
    def test_between_two_instructions_that_the_jit_merges(self):
        commands = [f"break {at('Stack.il', 'store')}", "run", "info stack", "info locals"]
        result = debug(written_by_hand(), *commands)
        self.assertEqual(shown_marks(result), ["store"])
        self.assertEqual(slots(result), ["$0 = (int) 1234"])
        self.assertEqual(variables(result), ["target = 0", "source = 1234"])

        plain = debug(written_by_hand(), *commands, flags=["--exact=off"], status=1)
        self.assertEqual(shown_marks(plain), ["load"])
        self.assertIn("keeps no evaluation stack: exact debugging is off", plain.stderr)

    def test_odd_il_does_what_it_does_alone(self):
        alone = dotnet(written_by_hand(), status=None).returncode
        self.assertEqual(alone, 0 + 1 + 7 + 4 + 7)
        result = debug(
            written_by_hand(), f"break {at('Stack.il', 'joined')}", "run", "i stack", "c"
        )
        self.assertEqual(slots(result), ["$0 = (nint) -2", "$1 = (double) 0.25"])
        self.assertIn(f"exited with code {alone}.", result.stdout)

    def test_invalid_il_fails_as_it_does_alone(self):
        text, assembly = self.folder / "Bad.il", self.folder / "Bad.dll"
        source = (SOURCES / "Stack.il").read_text()
        text.write_text(source.replace("stloc.0 // @store", "dup stloc.0"))
        ilk("asm", "--debug", text, "-o", assembly)
        self.assertIn("InvalidProgramException", dotnet(assembly, status=None).stderr)
        self.assertIn("InvalidProgramException", debug(assembly, "run").stdout)

    def test_where_nothing_can_stop_it_says_why(self):
        result = debug(
            written_by_hand(),
            *[f"tbreak {at('Stack.il', m)}" for m in ["dead", "tail"]],
            "run",
            "continue",
        )
        self.assert_says(
            result.stdout, "nothing leads there", "one step with the instruction before"
        )

    def test_in_a_method_whose_own_code_has_run(self):
        result = exact(
            "break Handlers",
            "run",
            "delete",
            "print Fibonacci(2)",
            "break Fibonacci+IL_0002",
            "continue",
            "info stack",
        )
        self.assertNotIn("moved", result.stdout)
        self.assertEqual(slots(result), ["$0 = (int) 3", "$1 = (int) 2"])

    def test_a_running_frame_goes_on_at_the_stops_of_the_jit(self):
        result = debug(
            program("Basic.cs"),
            "break Mix",
            "run",
            "break Main+IL_000b",
            "continue",
            "info stack",
            status=1,
        )
        self.assert_says(
            result.stdout,
            "Main+IL_0009: the JIT keeps no stop at IL_000b",
            "already running",
            "Breakpoint 2, Program.Main",
        )
        self.assertIn("keeps no evaluation stack: it was already running", result.stderr)

    def test_in_precompiled_framework_code_that_has_run(self):
        result = exact(
            "break Collects",
            "run",
            "break List<T>.Add+IL_0036",
            "continue",
            "info stack",
            "set $1.X = 8",
            "finish",
            "next",
            "print points[0].X",
            optimize=False,
        )
        self.assertRegex(slots(result)[0], r"List<Point>\) List<Point> \(Count = 0\)")
        self.assertEqual(slots(result)[1], '$1 = (Point) Point {X = 1, Y = 2, Name = "p"}')
        self.assertIn("points[0].X = 8", result.stdout)

    def test_a_method_keeps_its_frame_however_long_it_is(self):
        def method(name, statements):
            return f"static void {name}(int a) {{ {'a += F(a); ' * statements}}}"

        source = self.folder / "Long.cs"
        source.write_text(
            f"class P {{ {method('Fits', 2900)} {method('Beyond', 3300)}"
            "static int F(int a) => a; static void Main() { Fits(1); Beyond(2); } }"
        )
        commands = ["break Fits", "break Beyond", "run", "info stack", "continue", "info stack"]
        result = debug(compile_program(self.folder / "Long.dll", source), *commands, status=1)
        self.assert_says(result.stdout, "1, P.Fits(a = 1)", "2, P.Beyond(a = 2)")
        self.assertIn("it would grow past 100000 bytes", result.stderr)
        self.assertEqual(result.stderr.count("ilk: error"), 1)

    def test_all_rewrites_callers_too_and_leaves_no_object_alive(self):
        result = exact("break Square.Area", "run", "up", "info stack", "c", flags=["--exact=all"])
        self.assertEqual(
            slots(result),
            ["$0 = (int) 100", "$1 = (Shape {Square}) Square {Side = 3}", "$2 = (int) 2"],
        )
        self.assertIn(
            dotnet(program("Exact.cs", optimize=True), status=7).stdout[-12:], result.stdout
        )

    def test_the_setting_can_change_in_a_run(self):
        commands = ["break Handlers", "run", "delete", "set exact all", "break Square.Area"]
        result = exact(*commands, "continue", "up", "info stack", flags=["--exact=off"])
        self.assertEqual(slots(result)[0], "$0 = (int) 100")

    def test_a_method_that_is_called_often_stays_exact(self):
        server = Running(self, "dotnet", program("Server.cs", optimize=True), "1")
        result = debug_attached(server.pid, "b Turn+IL_0005", "hits 1 1000", "continue", "i stack")
        self.assertRegex(slots(result)[0], r"\(ref long\)")

    def test_an_exception_names_the_same_lines(self):
        alone = dotnet(program("Behaviour.cs"), "throw", status=None).stderr
        result = debug(program("Behaviour.cs"), "run throw", "continue", flags=["--exact=all"])
        self.assertIn("Behaviour.cs:line", alone)
        self.assertIn(alone, result.stderr)


class Slots(TestCase):
    def test_they_are_set_expanded_and_used_in_expressions_and_conditions(self):
        result = exact(
            "break References+IL_0011 if $2 == 1",
            "break ByRefs+IL_0004",
            "run",
            "expand $2",
            "set $0 = 50",
            "set $1 = $1 + 1",
            "continue",
            "print $1[$2] + $0",
            "set $2 = 0",
            "print $3",
            "continue",
            status=1,
        )
        self.assert_says(result.stdout, "X = 1", 'Name = "p"', " 3.25 43\n", "= 12\n", "11 3 3\n")
        self.assertIn("no variable named $3", result.stderr)

    def test_a_typed_reference_is_no_object(self):
        commands = ["break Typed", "run", "stepi 2", "info stack", "set $0 = null", "continue"]
        result = exact(*commands, status=1)
        self.assertRegex(slots(result)[0], r"^\$0 = \(System.TypedReference\) TypedReference {")
        self.assertIn("exited with code 7", result.stdout)

    def test_a_reference_is_set(self):
        result = exact("break References+IL_000a", "run", 'set $0 = "longer text"', "continue")
        self.assertIn("\n19 3 3\n", result.stdout)

    def test_a_result_is_there_after_finish_even_if_it_is_a_struct(self):
        result = exact("break Structs", "run", "finish", "info stack", flags=["--exact=all"])
        point = 'Point {X = 1, Y = 2, Name = "p"}'
        self.assertIn(f"Program.Structs returned {point}", result.stdout)
        self.assertEqual(slots(result)[-1], f"$1 = (Point) {point}")

    def test_the_compilers_own_locals_stay_out_of_sight(self):
        result = debug(program("Basic.cs", pdb=None), "break Mix+IL_0003", "run", "info locals")
        self.assertEqual(variables(result), ["V_0 = 0", "V_1 = 0", "V_2 = 0"])


class Steps(TestCase):
    def test_stepi_enters_virtual_methods_delegates_and_constructors_once(self):
        result = exact("break Calls", "run", "stepi 6", "info stack", "stepi 17", "continue")
        self.assertEqual(
            instructions(result),
            "ldarg.0 ldc.i4.2 callvirt ldarg.0 ldfld ldarg.0 ldfld mul ldarg.1 mul ret add "
            "ldarg.1 ldc.i4.4 callvirt ldarg.1 ldarg.1 add ret add newobj ldarg.0 ldc.i4.3".split(),
        )
        self.assertEqual(slots(result), ["$0 = (int) 3"])
        self.assertIn("15 129 True\n", result.stdout)
        self.assertEqual(result.stderr, "")

    def test_stepi_enters_what_other_code_calls_back(self):
        result = exact("break CallsBack", "run", "stepi 28")
        self.assertEqual(" ".join(instructions(result)).count("ldarg.0 ldc.i4.3 mul ret"), 2)

    def test_a_frame_that_a_source_step_entered_says_why_it_skips(self):
        result = exact("break Calls", "run", "step", "stepi")
        self.assertIn("Square.Area stops only where the JIT allows", result.stderr)
        self.assertEqual(instructions(result), ["add"])

    def test_nexti_passes_over_them(self):
        result = exact("break Calls", "run", "nexti 4", "info stack")
        self.assertEqual(instructions(result), ["ldarg.0", "ldc.i4.2", "callvirt", "add"])
        self.assertEqual(slots(result), ["$0 = (int) 100", "$1 = (int) 18"])

    def test_a_frame_that_was_running_says_once_why_it_skips(self):
        result = debug(program("Basic.cs"), "break Mix", "run", "finish", "nexti 3")
        self.assertEqual(result.stderr.count("Program.Main stops only where the JIT allows"), 1)

    def test_without_a_pdb_each_step_is_one_instruction(self):
        result = debug(program("Basic.cs", pdb=None), "break Main", "run", "step 8", "info stack")
        self.assertEqual(
            instructions(result),
            "nop ldc.i4.6 ldc.i4.7 call nop ldarg.0 ldarg.1 mul stloc.0".split(),
        )
        self.assertEqual(slots(result), ["$0 = (int) 42"])

    def test_the_next_statement_is_set_only_where_that_is_sound(self):
        result = exact(
            f"break {at('Exact.cs', 'divide')}",
            f"break {at('Exact.cs', 'looped')}",
            "run",
            f"jump {at('Exact.cs', 'finally')}",
            "jump Handlers+IL_0008",
            "delete 1",
            "continue",
            f"jump {at('Exact.cs', 'loops')}",
            "set count = 1",
            "continue",
            "continue",
            optimize=False,
            status=1,
        )
        self.assert_says(result.stderr, "inside a finally block", "needs values")
        self.assertIn("True 1102 1098 1\n", result.stdout)


class Agent(TestCase):
    def test_it_serves_one_debugger_after_another_and_reverts_between_them(self):
        server = Running(self, "dotnet", program("Server.cs", optimize=True), "2")
        for _ in range(2):
            result = debug_attached(server.pid, "break Turn+IL_0005", "continue", "info stack")
            self.assertRegex("".join(slots(result)), r"^\$0 = \(ref long\) \d+$")
            self.assertEqual(server.answer("on"), "ON")
        result = debug_attached(
            server.pid, "set exact off", "break Turn", "continue", "info stack", status=1
        )
        self.assertIn("exact debugging is off", result.stderr)

    def assert_goes_on(self, result, reason):
        self.assertIn(reason, result.stderr)
        self.assert_says(
            result.stdout, "Breakpoint 1 moved to", "Breakpoint 1, Program.Mix(", "code 3"
        )

    def test_when_another_profiler_has_the_place(self):
        source = self.folder / "profiler.c"
        source.write_text(
            "static int accept(void) { return 0; }\n"
            "static void *methods[100], *object = methods;\n"
            "static int give(void *self, unsigned *id, void **result) {\n"
            "    *result = &object; return 0; }\n"
            "static int create(void *self, void *outer, void *id, void **result) {\n"
            "    methods[3] = accept; return give(self, id, result); }\n"
            "int DllGetClassObject(void *class, void *id, void **result) {\n"
            "    for (int i = 0; i < 100; i++) methods[i] = accept;\n"
            "    methods[0] = give; methods[3] = create; return give(0, id, result); }\n"
        )
        run("cc", "-shared", "-fPIC", source, "-o", self.folder / "profiler.so")
        environment = {
            **os.environ,
            "CORECLR_ENABLE_PROFILING": "1",
            "CORECLR_PROFILER": "{11111111-2222-3333-4444-555555555555}",
            "CORECLR_PROFILER_PATH": str(self.folder / "profiler.so"),
        }
        result = debug(program("Basic.cs"), "break Mix+IL_0003", "run", "continue", env=environment)
        self.assert_goes_on(result, "another profiler holds")

    def test_when_the_runtime_does_not_allow_it(self):
        for name, value, reason in [
            ("DOTNET_EnableDiagnostics_IPC", "0", "no diagnostics socket"),
            ("DOTNET_MODIFIABLE_ASSEMBLIES", "debug", "open to hot reload"),
        ]:
            commands = ["break Mix+IL_0003", "run", "stepi", "continue"]
            result = debug(program("Basic.cs"), *commands, env={**os.environ, name: value})
            self.assert_goes_on(result, reason)

    def test_when_it_is_missing(self):
        alone = shutil.copy(ILK, self.folder)
        commands = ["-ex", "break Mix+IL_0003", "-ex", "run", "-ex", "continue"]
        result = run(alone, "debug", "--batch", *commands, program("Basic.cs"))
        self.assert_goes_on(result, "ilk's agent is missing")

    def test_a_bad_setting(self):
        result = debug(program("Basic.cs"), flags=["--exact=some"], status=2)
        self.assertIn("expected auto, all or off, not 'some'", result.stderr)
