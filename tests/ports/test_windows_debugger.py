"""The debugger's ways on Windows: its console, its ways of starting, and each runtime."""

import os
import re
import signal
import subprocess

import dap_client
from debugging import (
    Conversation, Running, TestCase, debug, debug_at, debug_attached, debug_command, has_ended,
    program, wait_until,
)
from full_screen import FullScreen
from kinds import OFF, built, stop_at
from platforms import CRASH_CODE, full_path, testbed
from support import compile_program, ilk, older_runtime
from test_debug_attaching import library_holders

STEP = ["break Mix", "run", "stepi 3", "info stack"]
# It needs about 5 MB of stack, which is more than the first thread has by itself.
DEEP = "int Depth(int n) => n == 0 ? 7 : Depth(n - 1) + n - n; return Depth(100000);"
STACK = "$0 = (int) 6\n$1 = (int) 7\n"


class Starting(TestCase):
    def test_each_runtime(self):
        for major in 8, 9:
            with self.subTest(major):
                app = program("Basic.cs", runtime=older_runtime(self, major)[0])
                result = debug(app, *STEP, "print System.Environment.Version.Major")
                self.assert_says(result.stdout, STACK, f"Major = {major}")

    def test_arguments_reach_the_program_as_they_are(self):
        words = ["two words", 'a "b" c', "dir\\", 'x\\"y', "", "C:\\a b\\"]
        result = debug(program("Basic.cs"), "run", r'run C:\dir\file "a b\\" c', arguments=words)
        self.assert_says(result.stdout, f"[{'|'.join(words)}]", r"[C:\dir\file|a b\|c]")

    def test_a_command_is_followed(self):
        command = ["cmd", "/c", "dotnet", full_path(program("Basic.cs"))]
        self.assert_says(debug_command(command, *STEP, "continue").stdout, STACK, "with code 3")

    def test_a_batch_file_gets_no_argument_that_cmd_would_run(self):
        script = self.folder / "go.CMD"
        script.write_text("@echo [%~1]\r\n")
        self.assertIn("[x y]", debug_command([script, "x y"], "run").stdout)
        refused = debug_command([script, "a&echo.ran"], "run", status=1)
        self.assertIn("cmd would not pass on the argument a&echo.ran", refused.stderr)
        self.assertNotIn("ran", refused.stdout)

    def test_a_crash_has_its_usual_exit_code(self):
        result = debug(program("Behaviour.cs"), "run throw", "continue")
        self.assertIn(f"Program exited with code {CRASH_CODE}", result.stdout)

    def test_the_parent_of_a_followed_process_sees_its_crash(self):
        command = ["cmd", "/c", "dotnet", full_path(program("Behaviour.cs")), "throw"]
        said = debug_command(command, "run", "continue").stdout
        self.assertIn(f"exited with code {CRASH_CODE}", said)

    def test_the_first_threads_stack_has_room_for_rewritten_frames(self):
        source = self.folder / "Deep.cs"
        source.write_text(DEEP)
        app = compile_program(self.folder / "Deep.dll", source)
        self.assertIn("with code 7", debug(app, "run", flags=["--exact=all"]).stdout)
        self.assertNotIn("with code 7", debug(app, "run", "c", flags=[OFF], status=None).stdout)

    def test_precompiled_code_and_native_frames(self):
        commands = [stop_at("total"), "run", "why Console.WriteLine", "info modules --native"]
        result = debug(built(), *commands, flags=[OFF], marks=True)
        self.assert_says(result.stdout, "[jit, ", "precompiled", "coreclr.dll")

    def test_a_signal_is_refused(self):
        self.assertIn("no signals", debug_at("Basic.cs", "sum", "signal 2", status=1).stderr)

    def test_a_killed_debugger_takes_its_program_along_and_leaves_an_attached_one(self):
        talk = Conversation(self, "-ex", "run", program("Behaviour.cs"), "wait")
        pid = int(talk.expect(r"pid (\d+)\s")[1])
        self.assertFalse(has_ended(pid))
        talk.process.kill()
        wait_until(lambda: has_ended(pid))
        server = Running(self, "dotnet", program("Server.cs"), "1")
        talk = Conversation(self, "-p", str(server.pid), "-ex", "break Turn", "-ex", "continue")
        talk.expect("Breakpoint 1,")
        talk.process.kill()
        self.assertEqual(server.answer("alive"), "ALIVE")

    def test_a_worker_that_crashes_is_not_taken_for_the_programs_exit(self):
        commands = ["-ex", "break Mix", "-ex", "run", program("Basic.cs")]
        talk = Conversation(self, *commands, env={**os.environ, "DEBUGGER_OF": str(os.getpid())})
        talk.expect("@mix-open")
        (worker,) = library_holders(os.getpid())
        os.kill(int(re.search(r"\nPid:\s+(\d+)", worker)[1]), signal.SIGKILL)
        talk.expect("has crashed, which has ended process")

    def test_dotnet_8_is_left_safely_while_its_threads_throw(self):
        app = program("Service.cs", runtime=older_runtime(self, 8)[0])
        service = Running(self, "dotnet", app, "throw")
        for commands in 2 * [["info threads"], ["catch throw", "continue"]]:
            debug_attached(service.pid, *commands)
            self.assertEqual(service.answer("alive"), "alive")

    def test_attaching_finds_the_first_thread_or_says_why_not(self):
        server = Running(self, "dotnet", program("Server.cs"))
        threads = debug_attached(server.pid, "info threads").stdout
        self.assertRegex(threads, r'Thread 1 \(\d+\) "Main Thread".*Main')
        self.assertIn("no such process", ilk("debug", "-p", 123456, status=1).stderr)


class Editors(dap_client.TestCase):
    def test_a_source_path_in_any_case_and_with_either_slash(self):
        client = dap_client.Client(self)
        path = full_path(dap_client.SOURCES / "Basic.cs").replace("/", "\\").swapcase()
        wanted = [{"line": dap_client.line("Basic.cs", "sum")}]
        client.request("setBreakpoints", source={"path": path}, breakpoints=wanted)
        client.launch(full_path(program("Basic.cs")), args=["é", "two words"], stopAtEntry=True)
        client.stopped()
        self.assertEqual(client.evaluate("args[0] + args[1]")["result"], '"étwo words"')
        client.move("continue")
        self.assertEqual(client.values(), {"a": "6", "b": "7", "product": "42", "sum": "0"})
        self.assertEqual(client.finish(), 3)

    def test_the_programs_output_keeps_its_characters(self):
        client = dap_client.Client(self)
        client.launch(program("Basic.cs"), args=["böse 日本"])
        self.assertEqual(client.exit_code(), 3)
        self.assertIn("[böse 日本]", client.output("stdout"))

    def test_the_editors_terminal(self):
        client = dap_client.Client(self, supportsRunInTerminalRequest=True)
        settings = {"args": ["echo"], "console": "integratedTerminal"}
        client.request("launch", program=program("Behaviour.cs"), **settings)
        starting = client.send("configurationDone")
        request = client.take(type="request", command="runInTerminal")
        client.answer(request)
        command = [testbed() / "run", *request["arguments"]["args"]]
        terminal = subprocess.run(command, input=b"hi\n", capture_output=True, check=True)
        client.response(starting)
        self.assertEqual((terminal.stdout, client.exit_code()), (b"read hi\r\n", 0))


class Console(TestCase):
    def start(self, *arguments, **options):
        screen = FullScreen(self.folder, *arguments, **options)
        self.addCleanup(screen.close)
        return screen

    def test_the_prompt_completes_recalls_and_takes_control_c(self):
        screen = self.start(program("Behaviour.cs"), "wait", view=[], NO_COLOR="1")
        for keys, answer in [
            ([], r"^\(ilk\)"),
            (["help fini", "Tab"], r"help finish"),
            (["Enter"], r"Run until the selected frame returns.*\n\(ilk\)"),
            (["Up", "Enter"], r"(?s)(Run until the selected frame returns.*){2}\(ilk\)"),
            (["run", "Enter"], r"pid \d+"),
            (["C-c"], r"Program paused.\n#\d+ +Program.Wait\(\)(.*\n)+\(ilk\)"),
            (["quit", "Enter"], "status 0"),
        ]:
            screen.press(*keys)
            screen.expect(answer)

    def test_the_full_screen_view(self):
        screen = self.start("-ex", "break Mix", "-ex", "run", program("Basic.cs"))
        screen.expect(r"=>.*@mix-open", "Source")
        screen.command("stepi 3")
        screen.expect(r"\(int\) 7", "Evaluation stack")
        screen.expect(r"b = 7", "Locals")
        screen.command("quit")
        screen.expect("status 0")
