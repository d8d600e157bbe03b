"""Naming places, and stopping there."""

import re

import support
from debugging import (
    SOURCES, Conversation, TestCase, at, copy_of, debug, frames, library, line, program,
    shown_marks, variables,
)


def hits(result):
    return re.findall(r"^Breakpoint (\d+), (.*) at ", result.stdout, re.M)


class Lines(TestCase):
    def test_stops_with_the_frame_and_its_line(self):
        place = at("Basic.cs", "sum")
        result = debug(program("Basic.cs"), f"break {place}", "run", "continue")
        self.assertEqual(
            result.stdout.splitlines(),
            [
                f"Breakpoint 1 at {place} in Program.Mix",
                f"Breakpoint 1, Program.Mix(a = 6, b = 7) at {place}",
                f"{line('Basic.cs', 'sum')}\t        int sum = product + a; // @sum",
                "total 48",
                "done 59 []",
                "Program exited with code 3.",
            ],
        )
        self.assertEqual(result.stderr, "")

    def test_a_file_goes_by_any_tail_of_its_path(self):
        number = line("Basic.cs", "sum")
        names = ["debug/Basic.cs:", f"{SOURCES}/Basic.cs:", "./Basic.cs:", "", "asic.cs:"]
        result = debug(program("Basic.cs"), *[f"break {name}{number}" for name in names])
        bound = [f"at Basic.cs:{number}" in text for text in result.stdout.splitlines()]
        self.assertEqual(bound, [True, True, True, True, False])

    def test_windows_paths_match_and_the_source_is_found_beside_the_program(self):
        built = program("Basic.cs", flags=(f"-pathmap:{SOURCES}=C:\\work\\App",))
        assembly = copy_of(built, self.folder)
        commands = [f"break app/basic.cs:{line('Basic.cs', 'sum')}", "run"]
        self.assertIn("cannot read C:\\work\\App\\Basic.cs", debug(assembly, *commands).stdout)
        (self.folder / "Basic.cs").write_bytes((SOURCES / "Basic.cs").read_bytes())
        self.assertEqual(shown_marks(debug(assembly, *commands)), ["sum"])

    def test_a_line_without_code_moves_to_the_next(self):
        result = debug(program("Basic.cs"), f"break {at('Basic.cs', 'comment')}", "run")
        self.assertIn(f"(moved from line {line('Basic.cs', 'comment')}, ", result.stdout)
        self.assertEqual(shown_marks(result), ["for"])

    def test_hits_are_counted_until_it_is_deleted(self):
        place = at("Basic.cs", "loop")
        result = debug(
            program("Basic.cs"), f"break {place}", "run", "print i", "continue", "print i",
            "info breakpoints", "delete 1", "info breakpoints", "continue",
        )
        self.assertEqual(variables(result), ["i = 0", "i = 1"])
        self.assert_says(result.stdout, f"{place}, hit 2 times", "No breakpoints.", "code 3")

    def test_two_at_one_place_stop_once(self):
        place = at("Basic.cs", "sum")
        result = debug(program("Basic.cs"), f"b {place}", f"b {place}", "run", "continue")
        self.assertEqual(hits(result), [("1", "Program.Mix(a = 6, b = 7)")])

    def test_break_alone_marks_the_current_line(self):
        result = debug(program("Basic.cs"), "b Factorial", "r", "n", "b", "d 1", "c", "p n")
        self.assertEqual(hits(result)[-1], ("2", "Program.Factorial(n = 2)"))

    def test_they_last_from_one_run_to_the_next(self):
        result = debug(program("Basic.cs"), "break Mix", "run", "run", "delete", "run")
        self.assertEqual(len(hits(result)), 2)
        self.assertIn("exited with code 3", result.stdout)

    def test_a_file_s_name_may_be_quoted(self):
        number = line("Basic.cs", "sum")
        result = debug(program("Basic.cs"), f'b "Basic.cs":{number}', f"b 'Basic.cs:{number}'")
        self.assertEqual(result.stdout.count(f"at Basic.cs:{number} in Program.Mix\n"), 2)


class Methods(TestCase):
    def test_top_level_statements_go_by_the_name_main(self):
        result = debug(program("Renamed.cs"), "break Main", "break Program.Main", "run")
        self.assertEqual(result.stdout.count("at Renamed.cs:2 in Program.<Main>$\n"), 2)
        self.assertEqual(hits(result), [("1", "Program.<Main>$(args = string[0])")])

    def test_properties_and_constructors_by_their_names_in_the_source(self):
        result = debug(program("Names.cs"), "b Circle.Radius", "b Lid.Lid", "run", "c", "c")
        self.assertEqual(shown_marks(result), ["getter", "setter", "constructor"])

    def test_overloads_generics_and_constructors(self):
        names = ["Square.Area", "Shapes.Box<T>.Lid.Open", "Box`1/Lid::.ctor"]
        result = debug(program("Names.cs"), *[f"break {n}" for n in names], "run", *["c"] * 6)
        self.assertIn("(2 places)", result.stdout)
        self.assertEqual(
            [call for _, call in hits(result)],
            [
                "Shapes.Square.Area(side = 2)",
                "Shapes.Square.Area(width = 3, height = 4)",
                "Shapes.Box.Lid..ctor(this = Box<int>.Lid {...})",
                "Shapes.Box.Lid.Open(this = Box<int>.Lid {...}, content = 5)",
                "Shapes.Box.Lid..ctor(this = Box<string>.Lid {...})",
                'Shapes.Box.Lid.Open(this = Box<string>.Lid {...}, content = "six")',
            ],
        )

    def test_async_methods_iterators_and_local_functions_go_by_their_written_names(self):
        result = debug(
            program("Lowered.cs"), "b AddLater", "b Squares", "b Nest.Inner", "run", "c", "c"
        )
        self.assertEqual(
            [call for _, call in hits(result)],
            [
                "Program.AddLater(this = Program {...}, amount = 10)",
                "Program.Squares(count = 2)",
                "Program.Nest.Inner(extra = 2)",
            ],
        )

    def test_an_offset_that_the_jit_maps(self):
        result = debug(program("Basic.cs"), "break Program.Mix+IL_0005", "run", "disassemble")
        self.assertIn("=> IL_0005:  ldloc.0", result.stdout)
        self.assertNotIn("moved", result.stdout)

    def test_other_offsets_move_both_before_and_after_the_method_is_compiled(self):
        result = debug(
            program("Basic.cs"), "break Mix+IL_0003", "run", "break Mix+IL_0007", "continue",
            flags=["--exact=off"],
        )
        self.assert_says(
            result.stdout,
            "Breakpoint 1 moved to", "Mix+IL_0001: the JIT keeps no stop at IL_0003",
            "Breakpoint 2 moved to", "Mix+IL_0005: the JIT keeps no stop at IL_0007",
        )
        self.assertEqual(shown_marks(result), ["product", "sum"])

    def test_a_method_of_the_framework(self):
        result = debug(program("Basic.cs"), "break Console.WriteLine", "run", "bt", "finish")
        self.assertRegex(frames(result)[0], r"System.Console.WriteLine\(.* in System.Console.dll")
        self.assertEqual(shown_marks(result), ["write"])

    def test_locations_that_cannot_be_set(self):
        for location, message in [
            ("Area", "Area is ambiguous: it could be Shapes.Circle.Area, Shapes.Square.Area"),
            ("Corners", "Corners has no IL to stop in"),
            ("Main+IL_0003", "no instruction of Main starts at IL_0003"),
            ("Main+4", "expected an offset such as IL_001f, not '4'"),
            ("Names.cs:9999", "Names.cs has no code at line 9999 or after it"),
            ("Names.cs:0", "expected a line number"),
            ("Names.cs:x", "expected a line number"),
            ("Main(int)", "no overload of Main takes (int)"),
            ("Main(int", "expected FILE:LINE, METHOD or METHOD+IL_OFFSET"),
            ("", "break needs a location"),
        ]:
            with self.subTest(location):
                result = debug(program("Names.cs"), f"break {location}", "info b", status=1)
                self.assertIn(message, result.stderr)
                self.assertEqual(result.stdout, "No breakpoints.\n")


class Modules(TestCase):
    def test_pending_until_the_library_loads(self):
        place = at("Library.cs", "twice")
        result = debug(program("Names.cs"), "break Twice", f"break {place}", "run", "c", "bt")
        self.assert_says(
            result.stdout, "Breakpoint 1 (Twice) is pending", f"Breakpoint 2 at {place}"
        )
        self.assertEqual(shown_marks(result), ["twice-open", "twice"])
        self.assertEqual(
            frames(result),
            [
                f"#0  Library.Twice(value = 21) at {place}",
                f"#1  Shapes.Program.Main() at {at('Names.cs', 'library')}",
            ],
        )

    def test_those_that_never_bind_are_reported(self):
        result = debug(program("Names.cs"), "break Nowhere.cs:1", "break Library.cs:999", "run")
        self.assert_says(
            result.stderr,
            "breakpoint 2 stays pending: Library.cs has no code at line 999",
            "breakpoint 1 was never set",
        )

    def test_a_library_without_its_pdb(self):
        assembly = copy_of(program("Names.cs"), self.folder)
        (self.folder / "Library.pdb").unlink()
        result = debug(assembly, "break Twice", "run", "next", "finish")
        self.assert_says(
            result.stdout, "Library.Twice(value = 21) at IL_0000 in Library.dll", "IL_0001:  ldarg"
        )
        self.assertEqual(shown_marks(result), ["library"])

    def test_a_library_whose_pdb_is_another_builds(self):
        assembly = copy_of(program("Names.cs"), self.folder)
        (self.folder / "Library.pdb").write_bytes((self.folder / "Names.pdb").read_bytes())
        result = debug(assembly, "run")
        self.assertRegex(result.stderr, "Library.dll has no source lines: .* does not match")

    def test_a_library_loaded_from_bytes_with_an_embedded_pdb(self):
        result = debug(
            program("Loader.cs"), f"break {at('Library.cs', 'twice')}", "run", "print value",
            arguments=["bytes", library(pdb="embedded")],
        )
        self.assertEqual(shown_marks(result), ["twice"])
        self.assertEqual(variables(result), ["value = 21"])

    def test_a_library_and_its_pdb_loaded_from_bytes(self):
        result = debug(
            program("Loader.cs"), f"break {at('Library.cs', 'twice')}", "run", "print value",
            arguments=["symbols", library(), library().with_suffix(".pdb")],
        )
        self.assertEqual(shown_marks(result), ["twice"])
        self.assertEqual(variables(result), ["value = 21"])

    def test_a_library_that_is_unloaded_and_loaded_again(self):
        result = debug(
            program("Loader.cs"), "break Twice", "run", "c", "c", "c",
            arguments=["unload", library()],
        )
        self.assertEqual(shown_marks(result), ["twice-open"] * 3)
        self.assertIn("exited with code 0", result.stdout)

    def test_emitted_code_on_the_stack(self):
        result = debug(program("Loader.cs"), "break CalledBack", "run emit", "bt", "fin", "fin")
        self.assertIn("Caller.Call() at IL_0000 in Emitted", frames(result)[1])
        self.assertEqual(shown_marks(result), ["invoke"])

    def test_a_program_that_is_rebuilt_between_runs(self):
        assembly = copy_of(program("Basic.cs"), self.folder)
        talk = Conversation(self, assembly)
        talk.command("break Main")
        talk.command("run")
        talk.expect(r"Breakpoint 1, Program.Main\(.*Basic.cs")
        talk.command("kill")
        talk.expect("Program killed")
        support.compile_program(assembly, SOURCES / "Values.cs")
        talk.command("run")
        talk.expect(r"Breakpoint 1, Program.Main\(\) at Values.cs")
