"""The debugger leaves a program as it would be alone: its signals, children, stacks and code."""

import fcntl
import os
import re
import resource
import shutil
import signal
import struct
import subprocess
import termios

import dap_client
from debugging import (
    Conversation, Running, TestCase, as_options, at, copy_of, debug, debug_attached, debug_command,
    has_ended, process_status, program, shown_marks, wait_until,
)
from precompiling import precompile
from support import ILK, dotnet, dotnet_root, framework, ilk, older_runtime


def signals():
    return program("Signals.cs", optimize=True)


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


class Signals(TestCase):
    def test_the_program_inherits_what_it_would_alone(self):
        def unusual():
            signal.signal(signal.SIGUSR1, signal.SIG_IGN)
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2])

        for prepare in [heed_interrupts, unusual]:
            with self.subTest(prepare.__name__):
                alone = dotnet(signals(), "inherit", preexec_fn=prepare).stdout
                self.assertRegex(alone, "SigIgn(.|\n)*stack size")
                result = debug(signals(), "run", arguments=["inherit"], preexec_fn=prepare)
                self.assertEqual(result.stdout, alone + "Program exited with code 0.\n")

    def test_the_signal_command(self):
        commands = [
            f"tbreak {at('Signals.cs', 'handling')}", "signal INT", "run", "signal SIGNONE",
            "signal 65", "signal SIGINT", "break Announce", "run", "signal 9", "run", "signal usr1",
        ]
        result = debug(
            signals(), *commands, arguments=["handle"], preexec_fn=heed_interrupts, status=1
        )
        self.assert_says(result.stdout, "got SIGINT", "code 7", "by signal 9", "by signal 10")
        self.assert_says(result.stderr, "not being run", *["expected a signal's name"] * 2)

    def test_signal_takes_no_abbreviation_from_another_command(self):
        meanings = {"s": "step", "si": "stepi", "sn": "stepn", "sa": "save", "sig": "signal"}
        result = debug(signals(), *[f"help {start}" for start in meanings])
        self.assertEqual(re.findall(r"^\w+", result.stdout, re.M), list(meanings.values()))

    def test_the_terminals_signals_reach_it_apart_from_control_c(self):
        talk = Conversation(self, "-ex", "run", signals(), "resist", terminal=True)
        pid = int(talk.expect(r"pid (\d+)\r")[1])
        talk.type("\x03")
        self.assertNotIn("got", talk.expect(r"(?s).*Program paused")[0])
        talk.command("continue")
        fcntl.ioctl(talk.reader, termios.TIOCSWINSZ, struct.pack("4H", 30, 90, 0, 0))
        self.assertEqual(talk.expect(r"got (\w+)\r")[1], "SIGWINCH")
        os.killpg(talk.process.pid, signal.SIGTSTP)
        wait_until(lambda: process_status(pid)[0] == "T")
        os.killpg(talk.process.pid, signal.SIGCONT)
        wait_until(lambda: process_status(pid)[0] != "T")

    def test_control_c_reaches_a_program_that_is_traced(self):
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        command = ["setsid", "--ctty", ILK, "trace", "--method", "Inherit", signals(), "handle"]
        tracer = subprocess.Popen(
            command, stdin=theirs, stdout=subprocess.PIPE, text=True, preexec_fn=heed_interrupts
        )
        os.close(theirs)
        self.addCleanup(tracer.kill)
        tracer.stdout.readline()
        os.write(ours, b"\x03")
        self.assertEqual((tracer.communicate(timeout=60)[0], tracer.wait()), ("got SIGINT\n", 7))


class Editors(dap_client.TestCase):
    def test_terminate_lets_a_stopped_program_shut_down(self):
        client = dap_client.Client(self)
        client.set_breakpoints("Signals.cs", "handling")
        client.launch(signals(), args=["handle"])
        client.stopped()
        client.request("terminate")
        self.assertEqual(client.exit_code(), 7)
        self.assertIn("got SIGTERM", client.output("stdout"))

    def test_a_second_terminate_kills(self):
        client = dap_client.Client(self)
        client.launch(signals(), args=["resist"])
        client.event("output")
        client.request("terminate")
        while "got SIGTERM" not in client.output("stdout"):
            client.event("output")
        client.request("terminate")
        self.assertEqual(client.exit_code(), 128 + signal.SIGKILL)

    def test_the_editors_terminal_passes_on_its_signals(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        client = dap_client.Client(self, supportsRunInTerminalRequest=True)
        client.request("launch", program=signals(), args=["handle"], console="integratedTerminal")
        client.send("configurationDone")
        words = client.take(type="request", command="runInTerminal")["arguments"]["args"]
        terminal = Running(self, *words)
        terminal.process.send_signal(signal.SIGINT)
        self.assertEqual(client.exit_code(), 7)
        self.assertEqual(terminal.process.stdout.readline(), "got SIGINT\n")


class Survivors(TestCase):
    def test_a_child_outlives_a_command_and_can_still_start_programs(self):
        for ending in ["continue", "kill"]:
            with self.subTest(ending):
                folder = self.folder / ending
                folder.mkdir()
                script = f"dotnet {signals()} spawn {folder} >/dev/null 2>&1; true"
                stop = f"break {at('Signals.cs', 'spawned')}"
                result = debug_command(["sh", "-c", script], stop, "run", ending)
                self.assertEqual(shown_marks(result), ["spawned"])
                (folder / "go").touch()
                wait_until((folder / "finished").exists)

    def start_in_background(self, *commands):
        """A debugger of a shell that starts the program, and ends."""
        self.output = self.folder / "out"
        script = f"""dotnet {signals()} handle >{self.output} 2>&1 &
                     until [ -s {self.output} ]; do sleep 0.02; done; exit 4"""
        return Conversation(self, *as_options([*commands, "run"]), "--", "sh", "-c", script)

    def test_a_program_that_outlives_its_command_is_let_go(self):
        talk = self.start_in_background("break Spawn")
        pid = int(talk.expect(r"process (\d+) runs on without the debugger")[1])
        talk.expect("exited with code 4")
        talk.command("quit")
        self.assertEqual(talk.status(), 0)
        os.kill(pid, signal.SIGTERM)
        wait_until(lambda: has_ended(pid))
        self.assertIn("got SIGTERM", self.output.read_text())

    def test_a_step_that_spins_can_be_paused(self):
        # The program prints only after a garbage collection, which the step must not hold up.
        environment = {**os.environ, "DOTNET_TieredCompilation": "0"}
        for flag in ["--exact=auto", "--exact=off"]:
            with self.subTest(flag):
                commands = as_options([f"tbreak {at('Signals.cs', 'spin')}", "run", "next"])
                talk = Conversation(self, flag, *commands, signals(), "spin", env=environment)
                talk.expect(r"pid \d+")
                talk.process.send_signal(signal.SIGINT)
                talk.expect(r"Program paused.\n#0 +Program.Spin")
                talk.command("set ready = true")
                talk.command("continue")
                talk.expect("spun\nProgram exited")

    def test_a_program_that_does_not_answer_lives_until_it_is_killed(self):
        talk = Conversation(self, "-ex", "run", signals(), "hang")
        pid = int(talk.expect(r"pid (\d+)\n")[1])
        talk.process.send_signal(signal.SIGINT)
        talk.expect("no longer answers")
        talk.type("help kill\n")
        talk.expect("End the program")
        self.assertFalse(has_ended(pid))
        talk.type("kill\n")
        talk.expect("Program killed")
        self.assertTrue(has_ended(pid))

    def test_a_temporary_folder_that_cannot_be_used_is_named(self):
        long = self.folder / ("x" * 240)
        long.mkdir()
        for folder in [self.folder / "absent", signals(), long]:
            with self.subTest(folder):
                environment = {**os.environ, "TMPDIR": str(folder)}
                result = debug(signals(), "run", env=environment, status=1)
                self.assertIn(f"temporary folder {folder}:", result.stderr)
        script = f"TMPDIR={self.folder}/absent dotnet {signals()} inherit"
        result = debug_command(["sh", "-c", script], "run")
        self.assert_says(result.stderr, "runs without the debugger", f"{self.folder}/absent")
        self.assertIn("SigIgn", result.stdout)


def usual_stack():
    resource.setrlimit(
        resource.RLIMIT_STACK, (8 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1])
    )


class Frames(TestCase):
    def check(self, environment, prefix=(), late=False, **compiling):
        """Recurses through 80 % of each stack, by the size of the frames without a debugger."""
        assembly = program("Deep.cs", flags=("-unsafe",), **compiling)
        options = {"env": environment, "preexec_fn": usual_stack}
        depth = str(int(0.8 * 2**20 / int(dotnet(assembly, **options).stdout)))
        alone = dotnet(assembly, depth, **options).stdout
        self.assertRegex(alone, r"\Akept 7 8\nmain \d\npool \d\ndefault \d\nsmall \d\n\Z")
        logs = [f"log {at('Deep.cs', mark)} !" for mark in ["bottom", "overwrite"]]
        commands = ["run", *logs, "continue"] if late else [*logs, "run"]
        arguments = [depth, "late"] if late else [depth]
        result = debug(assembly, *commands, flags=prefix, arguments=arguments, **options)
        self.assertEqual(result.stdout.count("!\n"), 5)
        self.assertIn(alone, result.stdout.replace("!\n", ""))

    def test_breakpoints_that_come_after_many_threads(self):
        self.check(os.environ, late=True)

    def test_optimised_code_below_a_command(self):
        environment = {**os.environ, "DOTNET_TieredCompilation": "0"}
        self.check(environment, prefix=["--", "dotnet"], optimize=True)

    def test_the_oldest_runtime(self):
        runtime, environment = older_runtime(self, 8)
        self.check(environment, runtime=runtime)


class RuntimeAsync(TestCase):
    FLAGS = ("-features:runtime-async=on", "-langversion:preview", "-nowarn:SYSLIB5007")

    def setUp(self):
        super().setUp()
        self.assembly = program("RuntimeAsync.cs", flags=self.FLAGS)
        self.environment = {**os.environ, "DOTNET_RuntimeAsync": "1"}

    def test_what_would_crash_is_refused_and_the_rest_works(self):
        commands = ["break Count", "break Pause", "break Next", "run", "print number", "up",
                    "print start", "down", "finish", "delete", "continue"]
        result = debug(self.assembly, *commands, env=self.environment, status=1)
        self.assert_says(
            result.stderr, "cannot stop in Program.Count: it is a runtime-async method",
            "cannot stop in Program.Pause: it returns a task",
        )
        self.assert_says(result.stdout, "number = 1", "start = <unavailable>", "counted 3")

    def test_below_a_command_and_in_a_trace(self):
        command = ["dotnet", self.assembly]
        result = debug_command(command, "break Count", "run", env=self.environment)
        self.assertIn("it is a runtime-async method", result.stderr)
        self.assertIn("counted 3", result.stdout)
        result = ilk("trace", "--method", "Count", self.assembly, env=self.environment, status=1)
        self.assertIn("it is a runtime-async method", result.stderr)
        words = ["trace", "--callees", "--method", "Main", self.assembly]
        self.assertEqual(ilk(*words, env=self.environment).stdout, "counted 3\n")


class ChangedFiles(TestCase):
    """Server.dll answers in capitals. Another build, of the same MVID, answers in small letters."""

    def setUp(self):
        super().setUp()
        self.assembly = copy_of(program("Server.cs"), self.folder / "bin")
        text = self.folder / "other" / "Server.il"
        text.parent.mkdir()
        ilk("dis", self.assembly, "-o", text)
        text.write_text(text.read_text().replace("ToUpper", "ToLower"))
        self.other = text.with_suffix(".dll")
        ilk("asm", text, "-o", self.other)

    def replace(self):
        shutil.copy(self.other, self.folder / "new")
        os.replace(self.folder / "new", self.assembly)

    def overwrite(self):
        with open(self.assembly, "r+b") as file:
            file.write(self.other.read_bytes())

    def check_attaching(self, change, *command):
        server = Running(self, *(command or ["dotnet", self.assembly]))
        self.assertEqual(server.answer("First"), "FIRST")
        change()
        talk = Conversation(self, "-p", str(server.pid), "-ex", "break Answer")
        talk.command("disassemble Answer")
        self.assertEqual(talk.expect("To(Upper|Lower)")[0], "ToUpper")
        talk.command("continue")
        print("Asked", file=server.process.stdin, flush=True)
        for command in ["stepi 2", "info stack"]:
            talk.command(command)
        talk.expect(r'\$0 = \(string\) "Asked"')
        talk.command("continue")
        self.assertEqual(server.process.stdout.readline(), "ASKED\n")

    def test_a_replaced_file(self):
        self.check_attaching(self.replace)

    def test_a_deleted_folder(self):
        self.check_attaching(lambda: shutil.rmtree(self.assembly.parent))

    def test_a_file_that_is_overwritten_before_attaching(self):
        server = Running(self, "dotnet", self.assembly)
        self.assertEqual(server.answer("First"), "FIRST")
        self.overwrite()
        result = debug_attached(server.pid, "break Answer", "deoptimize Answer", status=None)
        self.assertIn("may have been overwritten in place", result.stderr)
        self.assertEqual(server.answer("Last"), "LAST")

    def test_a_file_that_is_overwritten_under_the_debugger(self):
        server = Running(self, "dotnet", self.assembly)
        self.assertEqual(server.answer("First"), "FIRST")
        talk = Conversation(self, "-p", str(server.pid))
        talk.expect("Attached")
        self.overwrite()
        talk.command("break Answer")
        talk.expect("has been overwritten in place(.|\n)*cannot stop in Program.Answer")
        talk.command("continue")
        self.assertEqual(server.answer("Asked"), "ASKED")

    def test_an_overwritten_file_of_the_same_layout_still_takes_breakpoints(self):
        talk = Conversation(self, "-ex", "tbreak Answer", "-ex", "run", self.assembly)
        talk.type("First\n")
        talk.expect("Breakpoint 1, ")
        with open(self.assembly, "r+b") as file:
            file.write(program("Server.cs").read_bytes().replace(b"ToUpper", b"ToLower"))
        talk.command(f"break {at('Server.cs', 'read')}")
        talk.expect("has been overwritten in place")
        talk.command("continue")
        talk.expect("Breakpoint 2, ")

    def test_a_replaced_precompiled_image(self):
        precompile(program("Server.cs"), self.assembly)
        self.check_attaching(self.replace)

    def test_a_runtime_that_is_installed_anew(self):
        root = self.folder / "dotnet"
        copy = root / "shared" / framework().parent.name / framework().name
        shutil.copytree(dotnet_root() / "host", root / "host")
        shutil.copy(dotnet_root() / "dotnet", root)
        shutil.copytree(framework(), copy)
        self.check_attaching(lambda: shutil.rmtree(copy), root / "dotnet", self.assembly)
