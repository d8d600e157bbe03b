"""Each debugged process has a worker: several at once, and what becomes of one that fails."""

import functools
import os
import re
import shutil
import signal
from pathlib import Path

import dap_client
from debugging import (
    SOURCES, TEST_PACKAGES, Conversation, Running, TestCase, as_options, at, build_folder, debug,
    debug_command, has_ended, line, program, shown_marks, variables, wait_until, write_project,
)
from support import compile_program, dotnet, dotnet_root, framework, older_runtime

VERSIONS = {"A": framework().name.split(".")[0], "B": framework().name.split(".")[0], "C": "8"}


def workers_of(talk):
    threads = Path(f"/proc/{talk.process.pid}/task").iterdir()
    children = [int(id) for thread in threads for id in (thread / "children").read_text().split()]
    return [id for id in children if b"--worker" in Path(f"/proc/{id}/cmdline").read_bytes()]


def echo(word):
    return f"dotnet {program('Family.cs')} echo {word}"


class SeveralProcesses(TestCase):
    STOP = f"break {at('Family.cs', 'echo')}"

    def test_one_after_another_with_the_same_breakpoints(self):
        commands = [self.STOP, "run", 'condition 1 word != "b"', "p word", "c", "p word", "c"]
        result = debug_command(["sh", "-c", f"{echo('a')}; {echo('b')}; {echo('c')}"], *commands)
        self.assertEqual(variables(result), ['word = "a"', 'word = "c"'])
        self.assert_says(result.stdout, "said b", "[Inferior 3 (", "said c", "exited with code 0")
        self.assertEqual(result.stderr, "")

    def test_side_by_side(self):
        waiting = f"dotnet {program('Family.cs')} await {self.folder}/go b"
        started = f"until [ -e {self.folder}/go.awaited ]; do sleep 0.02; done"
        script = f"{waiting} & {started}; {echo('a')}; wait"
        commands = as_options(["tbreak Main if args.Length == 2", "run"])
        talk = Conversation(self, *commands, "--", "sh", "-c", script)
        talk.expect(r"\[Inferior 2 ")
        talk.command("info inferiors")
        talk.expect(r"  Inferior 1 \(\d+\) \S+Family.dll, running\n\* Inferior 2 .*, stopped\n")
        for command, answer in [
            (self.STOP + ' if word == "b"', "Breakpoint 2 at"),
            ("inferior 1", r"\[Inferior 1 .*\n(.*\n)?Program paused.\n.*Program.Await"),
            ("inferior 2", r"\[Inferior 2 .*\n#0 +Program.Main\(args = string\[2\]\)"),
            ("inferior 7", "there is no inferior 7"),
        ]:
            talk.command(command)
            talk.expect(answer)
        (self.folder / "go").touch()
        talk.command("continue")
        talk.expect(r'\[Inferior 1 .*\nBreakpoint 2, Program.Echo\(word = "b"\)')
        talk.command("continue")
        talk.expect("exited with code 0")

    def parent_and_child(self):
        """The child is stopped, and the parent is in a step over its wait for the child."""
        arguments = ["start", "echo", "child"]
        commands = as_options([self.STOP, "tbreak StartSelf", "run", "finish", "next"])
        talk = Conversation(self, "--follow-children", *commands, program("Family.cs"), *arguments)
        return talk, int(talk.expect(r"\[Inferior 2 \((\d+)\).*\nBreakpoint 1, ")[1])

    def test_a_step_gives_way_to_the_stop_that_it_waits_for(self):
        talk, _ = self.parent_and_child()
        talk.command("continue")
        talk.expect(r"said child\n(.*\n)*.*return 5;")

    def test_a_step_that_waits_for_a_stopped_process_says_so(self):
        talk, _ = self.parent_and_child()
        talk.command("inferior 1")
        talk.command("next")
        talk.expect("inferior 2 is still stopped")

    def test_the_prompt_stays_when_the_selected_one_is_killed(self):
        talk, child = self.parent_and_child()
        talk.command("inferior 1")
        talk.command("inferior 2")
        talk.expect(r"\(ilk\) ")
        os.kill(child, signal.SIGKILL)
        talk.expect(r"\[Inferior 2 .* has ended\]\n\[Inferior 1 .* is now selected\]")
        talk.type("info inferiors\n")
        talk.command("continue")
        talk.expect("exited with code 5")

    def test_an_interrupt_gives_the_prompt_while_no_process_is_debugged(self):
        talk = Conversation(self, "-ex", "run", "--", "sh", "-c", "echo begun; exec sleep 60")
        talk.expect("begun")
        talk.process.send_signal(signal.SIGINT)
        for command in "backtrace", "info inferiors":
            talk.command(command)
            talk.expect("error: the command is running, but is not in your code")
        talk.command("kill")
        talk.expect("Program killed")

    def test_ignore_counts_from_now_in_each_process(self):
        commands = [self.STOP, "run", "ignore 1 1", "c", "print word", "c"]
        script = f"{echo('a')}; dotnet {program('Family.cs')} each b c d"
        self.assertEqual(variables(debug_command(["sh", "-c", script], *commands)), ['word = "c"'])

    def test_of_different_runtimes(self):
        runtime, environment = older_runtime(self, 8)
        older = compile_program(self.folder / "Family.dll", SOURCES / "Family.cs", runtime=runtime)
        host = f"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 {environment['DOTNET_ROOT']}/dotnet"
        commands = [self.STOP, "run", *["print Environment.Version.Major", "continue"] * 2]
        result = debug_command(["sh", "-c", f"{host} {older} echo a; {echo('b')}"], *commands)
        majors = [each.split(" = ")[1] for each in variables(result)]
        self.assertEqual(majors, ["8", framework().name.split(".")[0]])

    def test_children_are_followed_on_request(self):
        options = {"arguments": ["start", "echo", "child"]}
        alone = debug(program("Family.cs"), self.STOP, "run", **options)
        self.assertEqual(shown_marks(alone), [])
        for flags, setting in [(["--follow-children"], []), ([], ["set follow-children on"])]:
            commands = [*setting, self.STOP, "run", "print word", "continue"]
            result = debug(program("Family.cs"), *commands, flags=flags, **options)
            self.assert_says(result.stdout, 'word = "child"', "said child", "exited with code 5")

    def test_a_child_that_lives_on_is_let_go(self):
        arguments = ["leave", "await", self.folder / "go", "late"]
        talk = Conversation(self, "--follow-children", *as_options([self.STOP, "run"]),
                            program("Family.cs"), *arguments)
        pid = int(talk.expect(r"process (\d+) runs on without the debugger")[1])
        talk.expect("exited with code 5")
        talk.command("quit")
        self.assertEqual(talk.status(), 0)
        self.assertFalse(has_ended(pid))
        (self.folder / "go").touch()
        wait_until(lambda: has_ended(pid))
        self.assertTrue((self.folder / "go.seen").exists())


class Editors(dap_client.TestCase):
    def start(self, command, *arguments, **capabilities):
        client = dap_client.Client(self, **capabilities)
        client.set_breakpoints("Family.cs", "echo")
        client.launch(command, args=arguments, followChildren=True)
        return client

    def test_one_session_takes_one_process_after_another(self):
        client = self.start("sh", "-c", f"{echo('a')}; {echo('b')}")
        client.stopped()
        self.assertEqual(client.values(), {"word": '"a"'})
        client.move("continue")
        self.assertEqual((client.values(), client.finish()), ({"word": '"b"'}, 0))

    def test_a_second_process_gets_a_session_of_its_own(self):
        parent = self.start(
            program("Family.cs"), "start", "echo", "child", supportsStartDebuggingRequest=True
        )
        child = parent.start_offered_session(self)
        child.set_breakpoints("Family.cs", "echo")
        child.request("configurationDone")
        child.stopped()
        self.assertEqual(child.values(), {"word": '"child"'})
        child.request("continue", threadId=child.thread)
        child.event("terminated")
        self.assertEqual(parent.exit_code(), 5)
        self.assertIn("said child", parent.output("stdout"))

    def test_terminate_ends_a_process_that_waits_for_its_session(self):
        parent = self.start(program("Family.cs"), "start", "await", self.folder / "go", "child",
                            supportsStartDebuggingRequest=True)
        offer = parent.take(command="startDebugging")
        parent.request("terminate")
        parent.exit_code()
        self.assertNotIn("runs without the debugger", parent.output("console"))
        wait_until(lambda: has_ended(offer["arguments"]["configuration"]["processId"]))

    def test_without_one_it_runs_alone(self):
        for is_asked in False, True:
            with self.subTest(is_asked=is_asked):
                parent = self.start(program("Family.cs"), "start", "echo", "child",
                                    supportsStartDebuggingRequest=is_asked)
                if is_asked:
                    parent.answer(parent.take(command="startDebugging"), success=False)
                self.assertEqual(parent.exit_code(), 5)
                self.assertIn("said child", parent.output("stdout"))
                self.assertIn("runs without the debugger", parent.output("console"))


@functools.cache
def solution(older):
    """Three test projects, of which the last is for the older runtime; and a dotnet with both."""
    folder, root = build_folder() / "solution", build_folder() / "dotnet"
    frameworks = root / "shared" / "Microsoft.NETCore.App"
    frameworks.mkdir(parents=True)
    for each in framework(), older:
        (frameworks / each.name).symlink_to(each)
    (root / "host").symlink_to(dotnet_root() / "host")
    shutil.copy(dotnet_root() / "dotnet", root)
    for name, version in VERSIONS.items():
        (folder / name).mkdir(parents=True)
        write_project(folder / name, "Sums.cs", TEST_PACKAGES)
        text = (folder / name / "App.csproj").read_text()
        (folder / name / "App.csproj").unlink()
        text = re.sub(r"net\d+\.0", f"net{version}.0", text)
        text = text.replace("<OutputType>Exe</OutputType>", "<UseAppHost>false</UseAppHost>")
        (folder / name / f"{name}.csproj").write_text(text)
    projects = "".join(f'<Project Path="{name}/{name}.csproj"/>' for name in VERSIONS)
    (folder / "All.slnx").write_text(f"<Solution>{projects}</Solution>")
    dotnet("build", "--disable-build-servers", cwd=folder, timeout=300)
    return folder, root / "dotnet"


class TestProjects(dap_client.TestCase):
    def setUp(self):
        super().setUp()
        self.solution, host = solution(older_runtime(self, 8)[0])
        self.arguments = ["test", "--no-build", "--", f"RunConfiguration.DotNetHostPath={host}"]
        self.expected = {f'"{name} {version}"' for name, version in VERSIONS.items()}

    WHERE = 'GetType().Assembly.GetName().Name + " " + System.Environment.Version.Major'

    def test_at_the_prompt(self):
        commands = [f"break {at('Sums.cs', 'sum')}", "run", *[f"print {self.WHERE}", "c"] * 3]
        result = debug_command(
            ["dotnet", *self.arguments], *commands, cwd=self.solution, timeout=300
        )
        self.assertEqual(set(re.findall(r'Major = (".*")', result.stdout)), self.expected)
        self.assertIn("Program exited", result.stdout)

    def test_in_an_editor(self):
        first = dap_client.Client(self, supportsStartDebuggingRequest=True)
        first.set_breakpoints("Sums.cs", "sum")
        first.launch("dotnet", args=self.arguments, cwd=self.solution)
        found = set()
        while len(found) < 3:
            client = first
            kinds = "stopped", "exited", "startDebugging"
            news = first.await_message(lambda m: m.get("event", m.get("command")) in kinds, kinds)
            self.assertNotEqual(news.get("event"), "exited")
            if news["type"] == "request":
                client = first.start_offered_session(self)
                client.set_breakpoints("Sums.cs", "sum")
                client.request("configurationDone")
            client.stopped()
            self.assertEqual(client.frames()[0]["line"], line("Sums.cs", "sum"))
            found.add(client.evaluate(self.WHERE)["result"])
            client.request("continue", threadId=client.thread)
        self.assertEqual(found, self.expected)
        first.exit_code()


class Failures(TestCase):
    def stopped_program(self):
        talk = Conversation(self, "-ex", "break Mix", "-ex", "run", program("Basic.cs"))
        talk.expect("@mix-open")
        (worker,) = workers_of(talk)
        return talk, worker

    def test_a_crash_costs_one_run(self):
        talk, worker = self.stopped_program()
        talk.command("condition 1 a == 6")
        talk.command("info breakpoints")
        talk.expect("a == 6")
        os.kill(worker, signal.SIGKILL)
        talk.expect("has crashed")
        talk.type("backtrace\n")
        talk.expect("does not answer")
        talk.command("run")
        talk.expect("@mix-open")
        talk.command("info breakpoints")
        talk.expect("a == 6")

    def test_a_worker_that_stalls_is_not_taken_for_an_exit(self):
        talk, worker = self.stopped_program()
        os.kill(worker, signal.SIGSTOP)
        self.addCleanup(lambda: has_ended(worker) or os.kill(worker, signal.SIGCONT))
        talk.command("print a")
        self.assertNotIn("exited", talk.expect("(?s).*does not answer")[0])
        os.kill(worker, signal.SIGCONT)
        talk.command("print b")
        talk.expect("b = 7")

    def test_a_closed_pipe_ends_ilk_and_not_the_attached_program(self):
        server = Running(self, "dotnet", program("Server.cs"), "2")
        commands = as_options(["log Turn turned", "continue"])
        talk = Conversation(self, "-p", str(server.pid), *commands)
        talk.expect("turned\n")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), talk.reader)  # Closes the pipe, and leaves a file to close.
        self.assertEqual(talk.status(), -signal.SIGPIPE)
        self.assertEqual(server.answer("alive"), "ALIVE")

    def test_an_attached_program_runs_on_however_ilk_ends(self):
        server = Running(self, "dotnet", program("Server.cs"), "2")
        for numbers in [[signal.SIGKILL], [signal.SIGTERM, signal.SIGHUP, signal.SIGTERM]]:
            for commands in [["break Turn", "continue"], ["break Turn if false", "continue"]]:
                with self.subTest(numbers=numbers, commands=commands):
                    talk = Conversation(self, "-p", str(server.pid), *as_options(commands))
                    talk.expect("Breakpoint 1 at" if "if" in commands[0] else "Breakpoint 1,")
                    (worker,) = workers_of(talk)
                    for number in numbers:
                        os.killpg(talk.process.pid, number)
                    self.assertEqual(server.answer("alive"), "ALIVE")
                    wait_until(lambda: has_ended(worker))
