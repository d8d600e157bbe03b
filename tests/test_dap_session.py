"""`ilk dap`: starting and ending, breakpoints, moving, sources and bad requests."""

import json
import os
import signal
import subprocess

from dap_client import Client, Refused, TestCase, mark_of
from debugging import SOURCES, Running, copy_of, has_ended, library, line, program, wait_until
from platforms import CRASH_CODE, full_path
from support import compile_program

PLAIN = "[jit, debuggable]"


class Starting(TestCase):
    def test_a_whole_run(self):
        client = Client(self)
        client.request("launch", program=program("Basic.cs"), args=["é", "two words"])
        (breakpoint,) = client.set_breakpoints("Basic.cs", "sum")
        self.assertEqual(
            (breakpoint["verified"], breakpoint["line"]), (True, line("Basic.cs", "sum"))
        )
        client.request("configurationDone")
        stop = client.stopped()
        self.assertEqual(
            (stop["reason"], stop["hitBreakpointIds"]), ("breakpoint", [breakpoint["id"]])
        )
        names = [frame["name"] for frame in client.frames()]
        self.assertEqual(
            names, [f"Program.Mix(int a, int b) {PLAIN}", f"Program.Main(string[] args) {PLAIN}"]
        )
        self.assertEqual(client.values(), {"a": "6", "b": "7", "product": "42", "sum": "0"})
        self.assertEqual(client.finish(), 3)
        self.assertEqual(client.output("stdout"), "total 48\ndone 59 [é|two words]\n")
        self.assertEqual(client.events("process")[0]["systemProcessId"], stop["threadId"])

    def test_in_place_of_netcoredbg(self):
        client = Client(self, "--interpreter=vscode", "--engineLogging=unused.log")
        client.launch(program("Behaviour.cs"), args="'complain'")
        self.assertEqual((client.exit_code(), client.output("stderr")), (0, "complaint\n"))

    def test_folder_environment_and_entry(self):
        assembly = copy_of(program("Server.cs"), self.folder)
        client = Client(self)
        client.launch(
            assembly.name, cwd=self.folder, env={"GIVEN": "it", "HOME": None}, stopAtEntry=True
        )
        self.assertEqual(client.stopped()["reason"], "entry")
        self.assertEqual(
            client.evaluate('Environment.GetEnvironmentVariable("HOME")')["result"], "null"
        )
        client.finish()
        self.assertRegex(client.output("stdout"), rf"in {self.folder} on \d+ with it\n")

    def test_a_command_is_followed(self):
        client = Client(self)
        (breakpoint,) = client.set_breakpoints("Basic.cs", "sum")
        client.launch("sh", args=["-c", f"dotnet {program('Basic.cs')}"])
        client.stopped()
        self.assertEqual(
            (breakpoint["verified"], client.events("breakpoint")[0]["breakpoint"]["verified"]),
            (False, True),
        )
        self.assertEqual(client.finish(), 3)

    def test_no_debug_never_stops(self):
        client = Client(self)
        client.set_breakpoints("Basic.cs", "sum")
        client.launch(program("Basic.cs"), noDebug=True)
        self.assertEqual((client.exit_code(), client.events("stopped")), (3, []))

    def test_the_editors_terminal(self):
        client = Client(self, supportsRunInTerminalRequest=True)
        client.request(
            "launch", program=program("Behaviour.cs"), args=["echo"], console="integratedTerminal"
        )
        starting = client.send("configurationDone")
        request = client.take(type="request", command="runInTerminal")
        self.assertEqual(request["arguments"]["kind"], "integrated")
        client.post(
            type="response",
            request_seq=request["seq"],
            command="runInTerminal",
            success=True,
            body={},
        )
        terminal = subprocess.run(
            request["arguments"]["args"], input=b"hi\n", capture_output=True, check=True
        )
        client.response(starting)
        self.assertEqual((terminal.stdout, client.exit_code()), (b"read hi\n", 0))

    def test_a_terminal_that_is_refused(self):
        client = Client(self, supportsRunInTerminalRequest=True)
        client.request("configurationDone")
        starting = client.send("launch", program=program("Basic.cs"), console="externalTerminal")
        request = client.take(type="request", command="runInTerminal")
        client.post(
            type="response", request_seq=request["seq"], command="runInTerminal", success=False
        )
        self.assertRaisesRegex(Refused, "did not open a terminal", client.response, starting)

    def test_restart_keeps_the_breakpoints(self):
        client = self.stop_at("Basic.cs", "sum")
        first = client.thread
        client.request("restart", arguments={"program": program("Basic.cs"), "args": ["again"]})
        client.stopped()
        self.assertTrue(has_ended(first))
        client.finish()
        self.assertEqual(client.output("stdout"), "total 48\ndone 59 [again]\n")

    def test_attach_and_disconnect(self):
        server = Running(self, "dotnet", program("Server.cs"))
        for word, process_id in [("one", server.pid), ("two", str(server.pid))]:
            client = Client(self)
            client.request("attach", processId=process_id)
            client.set_breakpoints("Server.cs", "answer")
            client.request("configurationDone")
            print(word, file=server.process.stdin, flush=True)
            client.stopped()
            self.assertEqual(client.values()["question"], f'"{word}"')
            client.request("disconnect")
            self.assertEqual(
                (client.process.wait(), server.process.stdout.readline()), (0, f"{word.upper()}\n")
            )


class Ending(TestCase):
    def start_waiting(self):
        client = Client(self)
        client.launch(program("Behaviour.cs"), args=["wait"])
        client.event("output")
        return client, client.event("process")["systemProcessId"]

    def test_terminate(self):
        client, _ = self.start_waiting()
        client.request("terminate")
        self.assertEqual(client.exit_code(), 128 + signal.SIGTERM)

    def test_a_launched_program_goes_with_the_adapter(self):
        for end in [
            lambda client: client.request("disconnect"),
            lambda client: client.process.stdin.close(),
            lambda client: client.process.kill(),
        ]:
            client, pid = self.start_waiting()
            end(client)
            client.process.wait()
            wait_until(lambda: has_ended(pid))

    def test_an_attached_one_outlives_a_client_that_vanishes(self):
        server = Running(self, "dotnet", program("Server.cs"), "2")
        client = Client(self)
        client.set_breakpoints("Server.cs", "turn")
        client.request("attach", processId=server.pid)
        client.request("configurationDone")
        client.stopped()
        client.close()
        self.assertEqual(server.answer("alive"), "ALIVE")

    def test_a_program_that_is_killed_while_it_is_stopped(self):
        client = self.stop_at("Basic.cs", "sum")
        os.kill(client.thread, signal.SIGKILL)
        self.assertEqual(client.exit_code(), 128 + signal.SIGKILL)
        self.assertRaisesRegex(Refused, "not being run", client.frames)


class Breakpoints(TestCase):
    def test_conditions_counts_and_messages(self):
        client = Client(self)
        wanted = [
            {"line": line("Flow.cs", "add"), "condition": "i > 2", "hitCondition": "2"},
            {"line": line("Flow.cs", "try"), "logMessage": "total is {total}"},
            {"line": line("Flow.cs", "total"), "hitCondition": "very often"},
            {"line": 9999},
        ]
        client.request("launch", program=program("Flow.cs"))
        answer = client.request(
            "setBreakpoints", source={"path": SOURCES / "Flow.cs"}, breakpoints=wanted
        )
        self.assertEqual(
            [each["verified"] for each in answer["breakpoints"]], [True, True, False, False]
        )
        client.request("configurationDone")
        client.stopped()
        self.assertEqual((client.values()["i"], client.finish()), ("4", 0))
        self.assertEqual(client.output("console"), "total is 45\ncleaning\x1b[2J up\n")

    def test_a_message_and_a_location_that_are_too_long(self):
        client = Client(self)
        client.request("launch", program=program("Flow.cs"))
        answer = client.request("setFunctionBreakpoints", breakpoints=[{"name": "M" * 16385}])
        self.assertEqual(answer["breakpoints"][0]["message"], "the location is too long")
        client.set_breakpoints("Flow.cs", "try", logMessage="{7}" * 1001)
        client.request("configurationDone")
        self.assertEqual(client.exit_code(), 0)
        expected = "7" * 1000 + "<a text may have at most 1000 expressions>\n"
        self.assertIn(expected, client.output("console"))

    def test_they_are_replaced_as_a_set(self):
        client = Client(self)
        _, kept = client.set_breakpoints("Basic.cs", "sum", "loop")
        self.assertEqual(client.set_breakpoints("Basic.cs", "loop")[0]["id"], kept["id"])
        client.launch(program("Basic.cs"))
        client.stopped()
        self.assertEqual(
            (mark_of(client.frames()[0]), client.set_breakpoints("Basic.cs")), ("loop", [])
        )
        self.assertEqual(client.finish(), 3)

    def test_one_that_is_set_while_it_runs_stops_it(self):
        server = Running(self, "dotnet", program("Server.cs"), "1")
        client = Client(self)
        client.request("configurationDone")
        client.request("attach", processId=server.pid)
        names = [thread["name"] for thread in client.request("threads")["threads"]]
        self.assertEqual((names[0], "busy\x1b0" in names), ("Main Thread", True))
        client.set_breakpoints("Server.cs", "turn")
        client.stopped()
        self.assertEqual(mark_of(client.frames()[0]), "turn")

    def test_one_in_a_library_is_pending_until_that_loads(self):
        client = Client(self)
        arguments = ["unload", full_path(library())]
        client.request("launch", program=program("Loader.cs"), args=arguments)
        (pending,) = client.request(
            "setFunctionBreakpoints", breakpoints=[{"name": "Library.Twice"}]
        )["breakpoints"]
        self.assertEqual((pending["verified"], pending["reason"]), (False, "pending"))
        client.request("configurationDone")
        client.stopped()
        changed = client.event("breakpoint")["breakpoint"]
        self.assertEqual(
            (changed["id"], changed["verified"], changed["source"]["name"]),
            (pending["id"], True, "Library.cs"),
        )

    def test_exceptions(self):
        client = Client(self)
        options = [{"filterId": "all", "condition": "ArgumentException"}]
        client.request("setExceptionBreakpoints", filters=["user-unhandled"], filterOptions=options)
        client.launch(program("Flow.cs"))
        self.assertEqual(client.stopped()["reason"], "exception")
        info = client.request("exceptionInfo", threadId=client.thread)
        self.assertEqual(
            (info["exceptionId"], info["breakMode"], info["description"]),
            (
                "System.ArgumentNullException",
                "always",
                "Value cannot be null. (Parameter 'second')",
            ),
        )
        self.assertIn("$exception", client.values())
        self.assertEqual(mark_of(client.move("continue")), "shielded")
        self.assertEqual(
            client.request("exceptionInfo", threadId=client.thread)["breakMode"], "userUnhandled"
        )

    def test_an_unhandled_exception(self):
        client = Client(self)
        client.launch(program("Behaviour.cs"), args=["throw"])
        self.assertEqual(client.stopped()["text"], "System.InvalidOperationException: out of luck")
        self.assertEqual(
            client.request("exceptionInfo", threadId=client.thread)["breakMode"], "unhandled"
        )
        self.assertEqual(client.finish(), CRASH_CODE)


class Moving(TestCase):
    def test_steps_go_by_statement_and_show_what_was_returned(self):
        client = self.stop_at("Flow.cs", "nested")
        moves = ["stepIn", "next", "stepOut"]
        self.assertEqual(
            [mark_of(client.move(each)) for each in moves], ["leaf", "double", "nested"]
        )
        self.assertEqual(client.values()["Program.Leaf returned"], "2")
        client = self.stop_at("Flow.cs", "start")
        self.assertEqual([client.move("next")["column"] for _ in range(2)], [14, 25])

    def test_an_async_method_has_its_own_name_and_is_followed(self):
        client = self.stop_at("Flow.cs", "delay")
        frame = client.move("next")
        self.assertEqual(
            (frame["name"], mark_of(frame)), (f"Program.Fetch(int id, int delay) {PLAIN}", "after")
        )
        self.assertEqual(mark_of(client.move("stepOut")), "first")

    def test_just_my_code_can_be_turned_off(self):
        for is_on, entered in [(True, "Program.Marked.<lambda>"), (False, "Plumbing.Pass")]:
            client = self.stop_at("Flow.cs", "call-plumbing", justMyCode=is_on)
            names = [client.move("stepIn")["name"].split("(")[0] for _ in range(1 if is_on else 3)]
            self.assertIn(entered, names)

    def test_goto(self):
        client = self.stop_at("Flow.cs", "total")
        source = {"path": SOURCES / "Flow.cs"}
        self.assertEqual(
            client.request("gotoTargets", source=source, line=line("Flow.cs", "leaf"))["targets"],
            [],
        )
        (target,) = client.request("gotoTargets", source=source, line=line("Flow.cs", "try"))[
            "targets"
        ]
        self.assertEqual(mark_of(client.move("goto", targetId=target["id"])), "try")

    def test_pause_finds_the_users_frame_under_the_frameworks(self):
        client = Client(self)
        client.launch(program("Behaviour.cs"), args=["wait"])
        client.event("output")
        client.move("pause")
        shown = [frame for frame in client.frames() if "source" in frame]
        self.assertEqual(
            [frame["name"] for frame in shown],
            [f"Program.Wait() {PLAIN}", f"Program.Main(string[] args) {PLAIN}"],
        )

    def test_lines_can_count_from_zero(self):
        client = Client(self, linesStartAt1=False, columnsStartAt1=False)
        number = line("Basic.cs", "sum") - 1
        client.request(
            "setBreakpoints", source={"path": SOURCES / "Basic.cs"}, breakpoints=[{"line": number}]
        )
        client.launch(program("Basic.cs"))
        client.stopped()
        self.assertEqual([client.frames()[0][each] for each in ["line", "column"]], [number, 8])


class Sources(TestCase):
    def compile(self, *flags):
        return compile_program(self.folder / "Basic.dll", SOURCES / "Basic.cs", flags=flags)

    def stop_in_mix(self, assembly, **settings):
        client = Client(self)
        client.request("setFunctionBreakpoints", breakpoints=[{"name": "Mix"}])
        client.launch(assembly, **settings)
        client.stopped()
        return client, client.frames()[0]

    def test_a_map_leads_both_ways(self):
        assembly = self.compile(f"-pathmap:{SOURCES}=/elsewhere")
        self.assertEqual(self.stop_in_mix(assembly)[1]["source"]["path"], "/elsewhere/Basic.cs")
        client, frame = self.stop_in_mix(assembly, sourceFileMap={"/elsewhere": SOURCES})
        self.assertEqual(mark_of(frame), "mix-open")
        self.assertTrue(client.set_breakpoints("Basic.cs", "sum")[0]["verified"])

    def test_a_file_with_the_right_hash_needs_no_map(self):
        client, _ = self.stop_in_mix(self.compile(f"-pathmap:{SOURCES}=/elsewhere"))
        client.set_breakpoints("Basic.cs", "sum")
        self.assertEqual(mark_of(client.move("continue")), "sum")

    def test_one_that_is_embedded_is_served(self):
        client, frame = self.stop_in_mix(self.compile(f"-pathmap:{SOURCES}=/elsewhere", "-embed"))
        text = client.request("source", sourceReference=frame["source"]["sourceReference"])[
            "content"
        ]
        self.assertEqual(text, (SOURCES / "Basic.cs").read_text())
        client.request(
            "setBreakpoints", source=frame["source"], breakpoints=[{"line": frame["line"] + 2}]
        )
        self.assertEqual(client.move("continue")["line"], frame["line"] + 2)

    def test_one_that_has_changed_is_reported(self):
        source = self.folder / "Basic.cs"
        source.write_text((SOURCES / "Basic.cs").read_text())
        assembly = compile_program(self.folder / "Basic.dll", source)
        source.write_text(source.read_text() + "// Later.\n")
        client, _ = self.stop_in_mix(assembly)
        self.assertEqual(client.output("console"), "Basic.cs has changed since it was compiled\n")
        self.assertIn("has changed", client.events("breakpoint")[0]["breakpoint"]["message"])

    def test_without_a_pdb_the_il_is_the_source(self):
        client, frame = self.stop_in_mix(program("Basic.cs", pdb=None))
        lines = client.request("source", source=frame["source"], sourceReference=0)[
            "content"
        ].splitlines()
        self.assertEqual(
            (frame["source"]["name"], lines[frame["line"] - 1]), ("Program.Mix.il", "IL_0000:  nop")
        )
        self.assertEqual(lines[client.move("next")["line"] - 1], "IL_0001:  ldarg.0")
        wanted = lines.index("IL_0005:  ldloc.0") + 1
        client.request("setBreakpoints", source=frame["source"], breakpoints=[{"line": wanted}])
        self.assertEqual((client.move("continue")["line"], client.values()["V_0"]), (wanted, "42"))

    def test_modules(self):
        client = self.stop_at("Basic.cs", "sum")
        modules = client.request("modules")["modules"]
        self.assertEqual([each["name"] for each in modules if each["isUserCode"]], ["Basic.dll"])
        told = {each["module"]["id"]: each["module"] for each in client.events("module")}
        self.assertCountEqual(told, [module["id"] for module in modules])
        for module in modules:
            self.assertLessEqual(told[module["id"]].items(), module.items())


class BadRequests(TestCase):
    def test_each_gets_an_error_and_the_adapter_goes_on(self):
        client = self.stop_at("Basic.cs", "sum")
        stale = client.frames()[0]["id"]
        client.move("next")
        for command, arguments, reason in [
            ("leap", {}, "unknown request 'leap'"),
            ("stackTrace", {}, "'threadId' must be a whole number, not negative, and is missing"),
            ("stackTrace", {"threadId": "one"}, "'threadId' must be a whole number"),
            ("next", {"threadId": 1}, "there is no thread 1"),
            ("scopes", {"frameId": stale}, "at this stop"),
            ("variables", {"variablesReference": 2**40}, "at this stop"),
            ("evaluate", {"expression": "{\ud800"}, "expected a value"),
            ("setBreakpoints", {"source": []}, "'source' must be an object"),
            ("setBreakpoints", {"source": {}, "lines": [1] * 4097}, "at most 4096 breakpoints"),
            ("source", {"sourceReference": 9}, "no source with the number 9"),
            ("exceptionInfo", {"threadId": client.thread}, "has no exception"),
            ("launch", {"program": "x.dll"}, "being debugged already"),
        ]:
            with self.subTest(command):
                self.assertRaisesRegex(Refused, reason, client.request, command, **arguments)
        self.assertEqual(client.finish(), 3)

    def test_messages_that_are_not_requests(self):
        client = Client(self)
        nested = b"[" * 100000
        for body in [
            b"{",
            b"[]",
            b"",
            b"\xff",
            nested,
            b'{"seq": -1}',
            b'{"seq": 1e99, "type": 3}',
        ]:
            client.write_body(body)
            self.assertFalse(client.take(type="response", command="")["success"])
        for header in [
            b"Content-Length: many\r\n\r\n",
            b"Content-Length: 4000000000\r\n\r\n",
            b"x\r\n\r\n",
        ]:
            client.write(header)
            self.assertIn("Content-Length", client.take(type="response", command="")["message"])
        body = json.dumps({"seq": 50, "type": "request", "command": "threads"}).encode()
        client.write(
            b"stray bytes content-length: %d\r\nContent-Type: x\r\n\r\n%s" % (len(body), body)
        )
        self.assertEqual(client.response(50), {"threads": []})

    def test_programs_that_cannot_be_started(self):
        client = Client(self)
        for settings, reason in [
            ({}, "'program' must be a string"),
            ({"program": self.folder / "absent.dll"}, "No such file"),
            ({"program": library()}, "it is a library"),
            ({"program": program("Basic.cs"), "args": [1]}, "'args' must be"),
            ({"program": program("Basic.cs"), "env": {"A": 1}}, "'A' in 'env' must be"),
            ({"program": program("Basic.cs"), "cwd": "/absent"}, "no folder /absent"),
            ({"program": program("Basic.cs"), "console": "moon"}, "'console' must be"),
        ]:
            self.assertRaisesRegex(Refused, reason, client.request, "launch", **settings)
        self.assertRaisesRegex(
            Refused, "no such process", client.request, "attach", processId=2**22 + 1
        )
        client.launch(program("Basic.cs"))
        self.assertEqual(client.exit_code(), 3)
