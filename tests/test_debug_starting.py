"""The ways in which a program comes under the debugger and leaves it, on each runtime."""

import os
import signal
from pathlib import Path

from debugging import (
    SOURCES,
    Conversation,
    Running,
    TestCase,
    as_options,
    at,
    copy_of,
    debug,
    debug_attached,
    debug_command,
    has_ended,
    program,
    shown_marks,
    variables,
    wait_until,
)
from support import compile_program, ilk, older_runtime


class Settings(TestCase):
    def test_folder_and_environment(self):
        flags = ["--cwd", self.folder, "--env", "GIVEN=a=b", "--env", "TAKEN"]
        relative = Path(os.path.relpath(program("Server.cs")))
        result = debug(relative, "run", flags=flags, env={**os.environ, "TAKEN": "!"})
        self.assertRegex(result.stdout, rf"in {self.folder} on \d+ with a=b\n")

    def test_the_same_at_the_prompt(self):
        settings = [f"set cwd {self.folder}", "set env GIVEN = x", "set args 0"]
        result = debug(program("Server.cs"), *settings, "run", "set cwd /absent", "run", status=1)
        self.assertRegex(result.stdout, rf"in {self.folder} on \d+ with x\n")
        self.assertIn("there is no folder /absent to run in", result.stderr)

    def test_a_program_with_a_temporary_folder_of_its_own(self):
        result = debug(
            program("Basic.cs"), f"set env TMPDIR={self.folder}", "break Mix", "run", "kill"
        )
        self.assertEqual((shown_marks(result), list(self.folder.iterdir())), (["mix-open"], []))

    def test_files_that_are_rebuilt_under_it(self):
        assembly = copy_of(program("Basic.cs"), self.folder)
        talk = Conversation(self, "-ex", "break Mix", "-ex", "run", assembly)
        talk.expect("@mix-open")
        for file in [assembly, assembly.with_suffix(".pdb")]:
            file.write_bytes(b"")
        for command, answer in [("list Main", "Main"), ("disassemble", "ldarg"), ("run", "error")]:
            talk.command(command)
            talk.expect(answer)
        copy_of(program("Basic.cs"), self.folder)
        talk.command("run")
        talk.expect("@mix-open")


class Commands(TestCase):
    def test_a_script_is_followed_and_gives_the_exit_code(self):
        script = f"echo before; dotnet {program('Basic.cs')}; dotnet {program('Basic.cs')}; exit 9"
        commands = ["break Mix", "run", "print a", "continue", "continue"]
        result = debug_command(["sh", "-c", script], *commands)
        self.assert_says(result.stdout, "before", "a = 6", "total", "total", "exited with code 9")
        self.assertEqual(shown_marks(result), ["mix-open", "mix-open"])

    def test_quitting_ends_what_it_has_started(self):
        temporary = {**os.environ, "TMPDIR": str(self.folder)}
        script = f"dotnet {program('Behaviour.cs')} wait; echo after"
        talk = Conversation(self, "-ex", "run", "--", "sh", "-c", script, env=temporary)
        pid = int(talk.expect(r"pid (\d+)\n")[1])
        talk.process.send_signal(signal.SIGKILL)
        wait_until(lambda: has_ended(pid) and not any(self.folder.iterdir()))

    def test_commands_that_lead_to_no_program(self):
        self.assertIn("exited with code 0", debug_command(["true"], "run").stdout)
        result = debug_command(["no-such"], "list", "run", status=1)
        self.assert_says(result.stderr, "no current source file", "cannot find no-such on PATH")


class Attaching(TestCase):
    def start(self, *arguments, assembly=None, **options):
        return Running(self, "dotnet", assembly or program("Server.cs"), *arguments, **options)

    def attach(self, server, *commands):
        talk = Conversation(self, "-p", str(server.pid), *as_options(commands), cwd=self.folder)
        talk.expect(f"Attached to process {server.pid}.\n#\\d+ +Program.")
        return talk

    def test_breakpoints_work_and_it_can_be_done_again(self):
        server = self.start(env={**os.environ, "TMPDIR": str(self.folder)})
        talk = self.attach(server, f"break {at('Server.cs', 'answer')}")
        for word in ["one", "two"]:
            talk.command("continue")
            print(word, file=server.process.stdin, flush=True)
            for command, answer in [
                ("next", "@answered"),
                ('set answer += "!"', ""),
                ("detach", "Detached"),
                (f"attach {server.pid}", "Attached"),
            ]:
                talk.command(command)
                talk.expect(answer)
            self.assertEqual(server.process.stdout.readline(), f"{word.upper()}!\n")
        talk.command("quit")
        self.assertEqual((talk.status(), server.answer("three")), (0, "THREE"))

    def test_an_optimised_program_can_be_stepped(self):
        server = self.start(assembly=program("Server.cs", optimize=True))
        talk = self.attach(server, "set exact off", "break Answer", "continue")
        print("one", file=server.process.stdin, flush=True)
        talk.expect(r'Answer\(question = "one"\)')
        talk.command("step")
        talk.expect(r"Program.Main\(")

    def test_a_breakpoint_gives_it_back_its_statements(self):
        server = self.start(assembly=program("Server.cs", optimize=True))
        self.assertEqual(server.answer("first"), "FIRST")
        talk = self.attach(server, "break Answer", "continue")
        print("one", file=server.process.stdin, flush=True)
        talk.command("next")
        talk.expect("@answered")
        talk.command("info stack")
        talk.expect(r'\$0 = \(string\) "ONE"')

    def test_threads_have_their_names_and_stacks(self):
        server = self.start("2")
        commands = ["info threads", "thread apply all print worker", "thread 1", "thread 99"]
        result = debug_attached(server.pid, *commands, status=1)
        self.assertRegex(
            result.stdout, rf'\* Thread 1 \({server.pid}\) "Main Thread" in Program.Main'
        )
        self.assertRegex(
            result.stdout, r'Thread \d \(\d+\) "busy\\0331" in Program.\w+\(worker = 1\)'
        )
        self.assertEqual(sorted(variables(result)), ["worker = 0", "worker = 1"])
        self.assertIn("there is no thread 99", result.stderr)

    def test_candidates_are_listed(self):
        server = self.start()
        self.assertRegex(ilk("debug", "--list").stdout, rf"(?m)^{server.pid} +dotnet .*Server.dll$")

    def test_it_runs_on_after_any_signal_that_can_be_caught(self):
        server = self.start("2")
        for number in [
            signal.SIGTERM,
            signal.SIGHUP,
            signal.SIGUSR1,
            signal.SIGRTMIN,
            signal.SIGQUIT,
        ]:
            with self.subTest(number):
                talk = self.attach(server, "break Turn", "continue")
                talk.expect("Breakpoint 1,")
                talk.process.send_signal(number)
                self.assertEqual((talk.status(), server.answer("alive")), (-number, "ALIVE"))

    def test_its_end_is_noticed_and_kill_brings_that_about(self):
        server = self.start()
        talk = self.attach(server)
        server.process.kill()
        server.process.wait()
        talk.expect("Program exited.")
        other = self.start()
        talk.type(f"attach {other.pid}\nkill\n")
        self.assertEqual(other.process.wait(), -signal.SIGKILL)
        talk.expect("Program killed.")

    def test_processes_that_cannot_be_attached_to(self):
        closed = self.start(env={**os.environ, "DOTNET_EnableDiagnostics": "0"})
        other = Running(self, "sh", "-c", "echo; read line")
        for pid, reason in [
            (closed.pid, "does not accept debuggers"),
            (other.pid, "no .NET runtime"),
            (2**22 + 1, "there is no such process"),
        ]:
            self.assertIn(reason, ilk("debug", "-p", pid, status=1).stderr)

    def test_a_launched_program_can_be_let_go(self):
        script = f"break {at('Basic.cs', 'sum')}\nrun\ndetach\n"
        result = ilk("debug", program("Basic.cs"), input=script)
        self.assert_says(result.stdout, "@sum", "done 59")


class OlderRuntimes(TestCase):
    def smoke(self, major):
        framework, environment = older_runtime(self, major)
        built = {}
        for source in ["Flow.cs", "Expressions.cs", "Server.cs", "Basic.cs"]:
            built[source] = self.folder / Path(source).with_suffix(".dll")
            compile_program(built[source], SOURCES / source, runtime=framework)

        flow = debug(
            built["Flow.cs"],
            f"break {at('Flow.cs', 'delay')} if id == 2",
            "catch unhandled",
            "run",
            "next",
            "finish",
            "continue",
            "print $exception.Message",
            env=environment,
        )
        self.assertEqual(shown_marks(flow), ["delay", "after", "sum", "shielded"])
        self.assert_says(flow.stdout, "Program.Fetch returned 21", '= "third"')

        values = debug(
            built["Expressions.cs"],
            f"break {at('Expressions.cs', 'ready')}",
            "run",
            "set time-limit 300",
            "p table",
            "p Environment.Version.Major",
            "p Take(list) + money * 2",
            "p Spin()",
            "p Spin()",
            "p two",
            "continue",
            env=environment,
            status=1,
        )
        self.assert_says(
            values.stdout,
            '{["k"] = 9}',
            f"= {major}\n",
            '"List of String21.00"',
            "two = 2",
            "code 0",
        )
        self.assertIn("the evaluation ran out of time", values.stderr)

        commands = ["break Mix", "run", "stepi 3", "set $1 = 10", "info stack", "continue"]
        exact = debug(built["Basic.cs"], *commands, env=environment)
        self.assert_says(exact.stdout, "$0 = (int) 6\n$1 = (int) 10\n", "total 66")

        server = Running(self, "dotnet", built["Server.cs"], "2", env=environment)
        attached = debug_attached(server.pid, "break Turn", "continue")
        self.assertIn("Breakpoint 1, Program.Turn(", attached.stdout)
        self.assertEqual(server.answer("on"), "ON")

    def test_8(self):
        self.smoke(8)

    def test_9(self):
        self.smoke(9)
