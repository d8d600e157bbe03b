"""The command line, the prompt, and the life of the debugged process."""

import os
import re
import select
import signal
import termios
from pathlib import Path

from debugging import (
    TIME_LIMIT, Conversation, TestCase, at, copy_of, debug, frames, has_ended, library,
    process_status, program, shown_marks, variables, wait_until,
)
from support import ILK, ilk, run


def behave(action, *commands, **options):
    return debug(program("Behaviour.cs"), *commands, arguments=[action], **options)


class Running(TestCase):
    def test_arguments_after_the_assembly_are_the_programs(self):
        result = debug(program("Basic.cs"), "run", arguments=["--help", "-x", "two words"])
        self.assertIn("[--help|-x|two words]\nProgram exited with code 3.\n", result.stdout)

    def test_run_takes_arguments_and_keeps_them(self):
        result = debug(program("Basic.cs"), r"""run a "b c" 'd\' e\ f ''""", "run", arguments="z")
        self.assertEqual(result.stdout.count(r"[a|b c|d\|e f|]"), 2)

    def test_the_standard_streams_pass_through(self):
        self.assertIn("read hello\n", behave("echo", "run", input="hello\n").stdout)
        self.assertEqual(behave("complain", "run").stderr, "complaint\n")

    def test_the_prompt_leaves_the_programs_input_alone(self):
        result = ilk("debug", program("Behaviour.cs"), "echo", input="run\nhello\n")
        self.assertEqual(result.stdout, "(ilk) read hello\nProgram exited with code 0.\n(ilk) \n")

    def test_closed_standard_streams(self):
        script = '"$0" debug -ex run "$1" complain <&- >&-'
        result = run("sh", "-c", script, ILK, program("Behaviour.cs"))
        self.assertEqual(result.stderr, "complaint\n")

    def test_an_unhandled_exception_stops_where_it_was_thrown(self):
        result = behave("throw", "run", "print reason", "continue")
        self.assert_says(
            result.stdout,
            "Unhandled exception: System.InvalidOperationException: out of luck\n",
            f'#0  Program.Fail(reason = "out of luck") at {at("Behaviour.cs", "throw")}',
            "Program ended by signal 6",
        )
        self.assertEqual(variables(result), ['reason = "out of luck"'])

    def test_a_caught_exception_does_not_stop(self):
        self.assertEqual(behave("catch", "run").stdout, "caught\nProgram exited with code 0.\n")

    def test_debugger_break_stops(self):
        result = behave("break", "run", "continue")
        self.assertEqual(shown_marks(result), ["break"])
        self.assert_says(result.stdout, "asked for a break", "exited with code 0")

    def test_a_program_that_is_killed(self):
        self.assertIn("Program ended by signal 9", behave("die", "run").stdout)

    def test_every_thread_reports_its_breakpoint(self):
        stops = ["print number", "continue"] * 8
        result = behave("crowd", f"break {at('Behaviour.cs', 'work')}", "run", *stops)
        self.assertEqual(sorted(variables(result)), [f"number = {n}" for n in range(8)])
        self.assertIn("exited with code 0", result.stdout)


class Lifetime(TestCase):
    def start_waiting(self):
        """A debugger whose program sleeps for ever, with the ids of that and of its supervisor."""
        self.temporary = self.folder / str(len(list(self.folder.iterdir())))
        self.temporary.mkdir()
        environment = {**os.environ, "TMPDIR": str(self.temporary)}
        talk = Conversation(self, program("Behaviour.cs"), "wait", env=environment)
        talk.command("run")
        pid = int(talk.expect(r"pid (\d+)\n")[1])
        self.assertTrue(any(self.temporary.iterdir()))
        return talk, pid, int(process_status(pid)[1])

    def pause(self, talk):
        os.killpg(talk.process.pid, signal.SIGINT)
        talk.expect(r"Program paused.\n#\d+ +Program.Wait\(\) at Behaviour.cs")

    def assert_nothing_left(self, pid):
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(list(Path("/dev/shm").glob(f"sem.clr??{pid:08x}*")), [])

    def test_an_interrupt_pauses_the_program_and_does_not_end_it(self):
        talk, pid, _ = self.start_waiting()
        self.pause(talk)
        talk.command("backtrace")
        talk.expect(r"Program.Main\(")
        self.assertFalse(has_ended(pid))

    def test_an_interrupt_ends_a_step_that_never_would(self):
        talk = Conversation(self, program("Behaviour.cs"), "spin")
        for command in [f"break {at('Behaviour.cs', 'spin')}", "run", "next"]:
            talk.command(command)
        talk.expect("spinning\n")
        talk.process.send_signal(signal.SIGINT)
        talk.expect(r"Program paused.\n#\d+ +Program.Spin\(\)")
        talk.command("print turns")
        self.assertGreaterEqual(int(talk.expect(r"turns = (\d+)\n")[1]), 3)

    def test_quit_and_kill_leave_nothing_behind(self):
        for command, answer in [("quit", None), ("kill", "Program killed")]:
            with self.subTest(command):
                talk, pid, supervisor = self.start_waiting()
                self.pause(talk)
                talk.command(command)
                if answer:
                    talk.expect(answer)
                else:
                    self.assertEqual(talk.status(), 0)
                self.assertEqual(process_status(pid) + process_status(supervisor), [])
                self.assert_nothing_left(pid)

    def test_a_killed_debugger_takes_the_program_along(self):
        for number, paused in [(signal.SIGKILL, False), (signal.SIGKILL, True),
                               (signal.SIGTERM, True)]:
            with self.subTest(signal=number, paused=paused):
                talk, pid, supervisor = self.start_waiting()
                if paused:
                    self.pause(talk)
                talk.process.send_signal(number)
                wait_until(lambda: has_ended(pid) and has_ended(supervisor))
                self.assert_nothing_left(pid)

    def test_a_program_that_dies_while_stopped(self):
        talk, pid, _ = self.start_waiting()
        self.pause(talk)
        os.kill(pid, signal.SIGKILL)
        talk.expect("Program ended by signal 9")
        talk.type("backtrace\n")
        talk.expect("the program is not being run")

    def test_the_end_of_input_ends_a_stopped_program(self):
        result = ilk("debug", program("Basic.cs"), input="break Mix\nrun\nnonsense\nprint a")
        self.assertTrue(result.stdout.endswith("(ilk) a = 6\n(ilk) \n"), result.stdout)


class Terminal(TestCase):
    def start(self, *arguments, **variables):
        environment = {**os.environ, "TERM": "xterm", "HOME": str(self.folder), "NO_COLOR": "1"}
        return Conversation(self, *arguments, terminal=True, env={**environment, **variables})

    def test_tab_completes_commands_locations_and_names(self):
        talk = self.start(program("Values.cs"))
        for typed, answer in [
            ("tbr\t Dog.Fe\t", r"Temporary breakpoint 1 at Values.cs:\d+ in Dog.Fetch"),
            ("b Val\t3\t5", "Breakpoint 2 at Values.cs:3"),
            ("del\t 2\nrun", "Breakpoint 1, Dog.Fetch"),
            ("p dist\t + this.Fri\t.Ho\t.X", r"distance \+ this.Friend.Home.X = 31"),
            ("i thr\t", "Main Thread"),
            ("p Home.\tY", r"Equals +Finalize +GetHashCode.* X +Y(.|\n)*Home.Y = 2"),
        ]:
            talk.command(typed)
            talk.expect(answer)

    def test_history_outlasts_the_debugger(self):
        for typed in ["help finish", "\x10"]:
            talk = self.start(program("Basic.cs"))
            talk.command(typed)
            talk.expect("Run until the selected frame returns")

    def test_colour_is_for_terminals_that_want_it(self):
        for refusal, shown in [("", "at \x1b[32mBasic.cs\x1b[m:"), ("1", "at Basic.cs:")]:
            talk = self.start("-ex", "break Mix", program("Basic.cs"), NO_COLOR=refusal)
            talk.expect(re.escape(shown))

    def test_repeating_history_and_control_keys(self):
        talk = self.start("-ex", "break Mix", "-ex", "run", program("Basic.cs"))
        for typed, mark in [("next", "@product"), ("", "@sum"), ("\x10", "@return")]:
            talk.command(typed)
            talk.expect(mark)
        talk.expect(r"\(ilk\) ")
        talk.type("\x04")
        self.assertEqual(talk.status(), 0)

    def test_control_c_pauses_the_program_and_the_terminal_is_restored(self):
        talk = self.start(program("Behaviour.cs"), "wait")
        talk.command("run")
        talk.expect(r"pid \d+")
        talk.type("\x03")
        talk.expect("Program paused")
        talk.command("run echo")
        talk.expect("run echo\r?\n")
        talk.type("hello\n")
        talk.expect("read hello")
        talk.command("quit")
        self.assertEqual(talk.status(), 0)
        modes = termios.tcgetattr(talk.reader)[3]
        self.assertTrue(modes & termios.ECHO and modes & termios.ICANON)

    def test_a_thread_that_waits_for_a_key_gets_none_of_the_prompts(self):
        talk = self.start("-ex", "run", program("Behaviour.cs"), "listen")
        talk.expect("listening")
        talk.type("a")
        talk.expect("key a")
        talk.type("\x03")
        talk.command("print 1000 + 234")
        talk.expect("= 1234")
        talk.command("continue")
        talk.expect("continue")
        talk.type("b")
        self.assertEqual(talk.expect(r"key (.)")[1], "b")

    def test_keys_that_the_program_has_not_read_go_to_the_prompt(self):
        talk = self.start("-ex", "run", program("Behaviour.cs"), "wait")
        pid = int(talk.expect(r"pid (\d+)\s")[1])
        talk.type("print 6 * 7\n")
        with open(f"/proc/{pid}/fd/0", opener=lambda *both: os.open(both[0], os.O_NOCTTY)) as keys:
            self.assertTrue(select.select([keys], [], [], TIME_LIMIT)[0])
        talk.type("\x03")
        talk.expect("= 42")

    def test_lines_can_be_edited_and_control_d_ends_the_input(self):
        talk = self.start("-ex", "run", program("Behaviour.cs"), "copy-raw")
        talk.type("abx\x7fc\n\x04")
        talk.expect("copied 4")


class Commands(TestCase):
    def test_scripts_and_commands_run_in_order(self):
        script = self.folder / "script"
        script.write_text("# Comments and blank lines do nothing.\n\n  run\r\nbt 1\n")
        result = ilk(
            "debug", "--batch", "-ex", "break Mix", "-x", script, "-ex", "print b", "-ex", "quit",
            "-ex", "print a", program("Basic.cs"),
        )
        self.assertEqual((len(frames(result)), variables(result)), (1, ["b = 7"]))

    def test_a_script_ends_at_its_first_failure(self):
        script = self.folder / "script"
        script.write_text("break Mix\nleap\nrun\n")
        result = ilk("debug", "--batch", "-x", script, program("Basic.cs"), status=1)
        self.assertIn(f"{script}:2: unknown command 'leap'", result.stderr)
        self.assertNotIn("Breakpoint 1,", result.stdout)

    def test_a_script_that_cannot_be_read(self):
        for path in [self.folder / "absent", self.folder]:
            result = ilk("debug", "--batch", "-x", path, program("Basic.cs"), status=1)
            self.assertIn(f"cannot read {path}", result.stderr)

    def test_bad_commands(self):
        faults = {
            "leap": "unknown command 'leap'",
            "ba x": "expected a number, not 'x'",
            "continue 3": "continue takes no arguments",
            "delete 7": "there is no breakpoint 7",
            "info": "expected 'info locals'",
            "run 'a": "lack a closing '",
            "help leap": "unknown command 'leap'",
        }
        result = debug(program("Basic.cs"), *faults, status=1)
        self.assert_says(result.stderr, *faults.values())

    def test_commands_that_need_a_process(self):
        commands = ["c", "s", "n", "finish", "bt", "frame", "up", "down", "i locals", "p a", "kill"]
        result = debug(program("Basic.cs"), *commands, status=1)
        self.assertEqual(result.stderr, "ilk: error: the program is not being run\n" * 11)

    def test_a_beginning_stands_for_the_first_command_that_has_it(self):
        meanings = {"ba": "backtrace", "co": "continue", "de": "delete", "dis": "disassemble",
                    "st": "step", "li": "list", "u": "up", "r": "run", "he": "help",
                    "det": "detach"}
        result = debug(program("Basic.cs"), *[f"help {start}" for start in meanings])
        self.assertEqual(re.findall(r"^\w+", result.stdout, re.M), list(meanings.values()))

    def test_help(self):
        self.assertIn("Usage: ilk debug", ilk("debug", "--help").stdout)
        self.assert_says(debug(program("Basic.cs"), "help").stdout, "finish ", "break ", "quit ")
        self.assertRegex(debug(program("Basic.cs"), "help bt").stdout, r"\Abacktrace .*\n\Z")

    def test_bad_calls(self):
        for arguments, message in [
            ([], "expected an assembly"),
            (["--leap", "App.dll"], "unknown option --leap"),
            (["-ex"], "-ex needs a value"),
        ]:
            with self.subTest(arguments):
                self.assertIn(message, ilk("debug", *arguments, status=2).stderr)


class BadInput(TestCase):
    def test_files_that_are_not_programs(self):
        text, cut = self.folder / "text.dll", self.folder / "cut.dll"
        text.write_text("not an assembly\n" * 20)
        cut.write_bytes(program("Basic.cs").read_bytes()[:1000])
        for path, message in [
            (self.folder / "absent.dll", "No such file"),
            (self.folder, "has no project"),
            (text, "not an assembly"),
            (cut, "cut short"),
            (library(), "it is a library"),
        ]:
            with self.subTest(path.name):
                self.assert_says(ilk("debug", path, status=1).stderr, str(path), message)

    def test_a_missing_runtime_config(self):
        assembly = copy_of(program("Basic.cs"), self.folder)
        assembly.with_suffix(".runtimeconfig.json").unlink()
        self.assertIn("Basic.runtimeconfig.json is missing", debug(assembly, "r", status=1).stderr)

    def test_a_runtime_that_is_not_installed(self):
        assembly = copy_of(program("Basic.cs"), self.folder)
        assembly.with_suffix(".runtimeconfig.json").write_text(
            '{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"99.0.0"}}}'
        )
        result = debug(assembly, "run", status=1)
        self.assert_says(result.stderr, "99.0.0", "before its runtime accepted a debugger")

    def test_an_environment_that_prevents_debugging(self):
        for change, message in [
            ({"DOTNET_EnableDiagnostics": "0"}, "DOTNET_EnableDiagnostics=0"),
            ({"PATH": str(self.folder), "DOTNET_ROOT": str(self.folder)}, "cannot find dotnet"),
        ]:
            with self.subTest(change):
                result = debug(program("Basic.cs"), "run", env={**os.environ, **change}, status=1)
                self.assertIn(message, result.stderr)

    def test_a_bad_pdb_is_named_and_debugging_goes_on_in_il(self):
        assembly = copy_of(program("Basic.cs"), self.folder)
        pdb = assembly.with_suffix(".pdb")
        for contents, message in [
            (library().with_suffix(".pdb").read_bytes(), "does not match"),
            (pdb.read_bytes()[:100], "not a sound Portable PDB"),
            (None, "its PDB is not beside it"),
        ]:
            with self.subTest(message):
                pdb.write_bytes(contents) if contents else pdb.unlink()
                result = debug(assembly, "break Mix", "run")
                self.assertEqual(result.stderr.count(message), 1)
                self.assertIn("Program.Mix(a = 6, b = 7) at IL_0000 in Basic.dll", result.stdout)
