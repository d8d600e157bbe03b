"""Registers, memory, addresses and machine steps, at the prompt and in `ilk dap`."""

import base64
import re
import struct
from pathlib import Path

from dap_client import Client, Refused
from debugging import MARK, Conversation, Running, debug_attached, line
from kinds import OFF, TestCase, built, installed, stop_at
from test_debug_machine_code import INSTRUCTION, current_instructions


def registers(result):
    rows = re.findall(r"(?m)^(\w+) +(0x\w+) ", result.stdout)
    return {name: int(bits, 16) for name, bits in rows}


class Prompt(TestCase):
    def at_leaf(self, *commands, **options):
        return self.debug(installed(), stop_at("leaf"), "run", *commands, **options)

    def test_registers_hold_the_argument_and_a_caller_has_fewer(self):
        result = self.at_leaf("break *$rip", "info registers", "print $rsp + 8")
        inner = registers(result)
        self.assertIn(45, [inner["rdi"], inner["rbx"]])
        self.assertEqual(len(inner), 34)
        self.assertIn(f"$rsp + 8 = {inner['rsp'] + 8}", result.stdout)
        self.assertRegex(result.stdout, r"rip +\w+ +Kinds\.Leaf")
        result = self.at_leaf("up", "info registers", "info registers $rbx rax", status=1)
        self.assertEqual(set(registers(result)), set("rbx rbp rsp r12 r13 r14 r15 rip".split()))
        self.assertIn("this frame has no register rax", result.stderr)

    def test_memory_in_each_format(self):
        commands = ["x/3dw text", "examine /2ch $rbx + 12", "x/4xb $rbx + 8", "examine"]
        commands += ["x/2i $rip", "x/a $rbp + 8", "x/fg $rbx"]
        result = self.debug(installed(), stop_at("total"), "run", *commands)
        rows = [row.split() for row in re.findall(r"(?m)^0x\w+:(.*)", result.stdout)]
        self.assertEqual(rows[0][2], "2")
        self.assertEqual(rows[1], ["'4'", "'5'"])
        self.assertEqual(rows[2:4], ["0x02 0x00 0x00 0x00".split(), "0x34 0x00 0x35 0x00".split()])
        self.assertRegex(rows[4][1], r"<Kinds\.Main\+\d+>")
        self.assertEqual(len(INSTRUCTION.findall(result.stdout)), 2)

    def test_bad_addresses_and_formats(self):
        commands = ["examine", "x/2xg 8", "x/q $rsp", "x/999999 $rsp", "x/i $rsp", "x/x 1.5"]
        commands += ["break *$rsp", "break *$rip + 1", "info address 8", "info modules all"]
        self.assert_says(
            self.debug(installed(), stop_at("total"), "run", *commands, status=1).stderr,
            "expected an address", "cannot read memory at 0x8", "a format (one of", "at most",
            "is not in the code of a managed method", "neither an address nor",
            "is not in the code of a managed method", "no instruction starts at",
            "nothing is mapped at 0x8", "--native",
        )

    def test_steps_go_through_the_listing_and_into_a_call(self):
        commands = ["disassemble /n", "delete", "nextn 4", "stepn", "stepn"]
        result = self.debug(installed(), stop_at("total"), "run", *commands)
        listed = [match[4] for match in INSTRUCTION.finditer(result.stdout)]
        start, *stepped = current_instructions(result)
        self.assertEqual(stepped[:4], listed[listed.index(start) + 1:][:4])
        self.assertRegex(stepped[3], r"^call .*; Kinds.Leaf$")
        self.assertRegex(result.stdout, r"Kinds.Leaf\(.*\n.*\n=> 0x\w+ <\+0>: .*\n.*\n=> ")

    def test_a_breakpoint_at_an_address_changes_no_code_and_ends_with_the_process(self):
        commands = ["nextn", "break *$rip", "delete 1", "continue", "run"]
        result = self.debug(installed(), stop_at("total"), "run", *commands)
        stepped, hit = [each for each in INSTRUCTION.findall(result.stdout)]
        self.assertEqual(stepped, hit)
        self.assertRegex(result.stdout, r"Breakpoint 2, Kinds.Work.*precompiled(?s:.*)code 0\.\n$")

    def test_and_in_a_version_that_no_frame_runs_any_more(self):
        talk = Conversation(self, OFF, installed(), "hot")
        for command in stop_at("total"), "ignore 1 595", "run":
            talk.command(command)
        talk.expect(r"\[jit, optimised\]")
        talk.command("nextn")
        address = talk.expect(r"=> (0x\w+) ")[1]
        for command in "delete", "finish", f"break *{address}", "continue":
            talk.command(command)
        talk.expect(rf"Breakpoint 2, Kinds.Work.*\n.*\n=> {address} ")

    def test_the_jit_s_calls_are_named(self):
        result = self.debug(built(optimize=False), stop_at("total"), "run", "disassemble /n")
        names = re.findall(r"call .*; (.*)", result.stdout)
        for name in "Kinds.Add", "System.Int32.ToString", "Kinds.Leaf":
            self.assertIn(name, names)

    def test_native_code_shows_in_the_backtrace(self):
        result = self.debug(built(), stop_at("compare"), "run", "bt", arguments=["sort"])
        self.assertEqual(result.stdout.count("native code"), 1)
        self.assertRegex(
            result.stdout, r"\n#0  Kinds.Compare.*\n +\[native code in libc.so.6\]\n#1  Kinds.Sort"
        )

    def test_modules_and_addresses_agree_with_the_kernel(self):
        server = Running(self, "dotnet", installed(), "serve")
        server.answer("")
        maps = Path(f"/proc/{server.pid}/maps").read_text()
        image = int(re.search(r"(?m)^(\w+)-.* r-xp .*/Kinds.dll$", maps)[1], 16)
        libc = int(re.search(r"(?m)^(\w+)-.*/libc.so.6$", maps)[1], 16)
        commands = ["info modules", "info modules --native", "info address Work", "bt 1"]
        commands += [f"info address {image}", f"info address {libc:#x} + 16", "info address $rsp"]
        text = debug_attached(server.pid, *commands).stdout
        start, end = re.search(
            r"Kinds.dll  your code, symbols, precompiled, optimised  (\w+)-(\w+)  /.*\.dll", text
        ).groups()
        self.assertTrue(int(start, 16) <= image < int(end, 16))
        self.assertRegex(text, rf"(?m)^{libc:#x}-\w+  /.*/libc.so.6$")
        self.assertNotRegex(text, r"(?m)^0x\w+-\w+  .*\.dll$")
        self.assert_says(
            text, "is in Kinds.Work of Kinds.dll", "    [native code", "#0 ",
            "is in the module Kinds.dll, at offset", "libc.so.6, at offset 0x10.", "is in [stack]",
        )


class Editor(TestCase):
    def launch(self, app, mark="total", **settings):
        client = Client(self, supportsMemoryReferences=True)
        client.set_breakpoints("Kinds.cs", mark)
        client.launch(app, exact="off", **settings)
        client.stopped()
        return client

    def read(self, client, reference, count, **arguments):
        return client.request("readMemory", memoryReference=reference, count=count, **arguments)

    def test_frames_are_marked_as_the_settings_ask(self):
        at_once = {"DOTNET_TieredCompilation": "0"}
        for settings, kind in [
            ({"noPrecompiled": False, "noOptimize": []}, "precompiled, optimised"),
            ({"noPrecompiled": True}, "jit, optimised"),
            ({"noPrecompiled": ["A", "Kinds"], "noOptimize": "Kinds"}, "jit, debuggable"),
        ]:
            client = self.launch(installed(), env=at_once, **settings)
            self.assertEqual([MARK.findall(each["name"]) for each in client.frames()], [[kind]] * 2)
            (module,) = [
                each for each in client.request("modules")["modules"] if each["isUserCode"]
            ]
            self.assertEqual(
                (module["isPrecompiled"], module["isOptimized"]),
                ("precompiled" in kind, "optimised" in kind),
            )

    def test_bad_settings(self):
        for name, value in ("noOptimize", [1]), ("noPrecompiled", 1), ("disassembly", "x64"):
            with self.assertRaisesRegex(Refused, f"'{name}' must be"):
                Client(self).request("launch", program=built(), **{name: value})

    def test_why_and_deoptimize_in_the_console(self):
        client = self.launch(installed())
        self.assertEqual(client.values()["seed"], "<optimised away>")
        why = client.evaluate("why Work", context="repl")["result"]
        self.assertIn("Kinds.Work runs precompiled, optimised code.\n", why)
        client.evaluate("deoptimize Work", context="repl")
        client.move("continue")
        self.assertEqual(client.values()["seed"], "30")

    def test_registers_and_memory(self):
        client = self.launch(installed())
        scope = client.request("scopes", frameId=client.frames()[0]["id"])["scopes"][-1]
        self.assertEqual((scope["name"], scope["presentationHint"]), ("Registers", "registers"))
        text = client.children(client.scope())["text"]["memoryReference"]
        self.assertIn(int(text, 16), [int(each, 16) for each in client.values(scope).values()])
        data = base64.b64decode(self.read(client, text, 8, offset=8)["data"])
        self.assertEqual(data, struct.pack("<i", 2) + "45".encode("utf-16-le"))
        self.assertEqual(self.read(client, "0x8", 5)["unreadableBytes"], 5)
        with self.assertRaisesRegex(Refused, "not an address"):
            self.read(client, "text", 1)

    def test_machine_code_as_the_instructions(self):
        client = self.launch(installed(), disassembly="machine")
        here = client.frames()[0]["instructionPointerReference"]
        listed = client.request("disassemble", memoryReference=here, instructionCount=5)
        first, second, _, _, call = listed["instructions"]
        self.assertEqual((first["address"], first["line"]), (here, line("Kinds.cs", "total")))
        self.assertRegex(call["instruction"], "^call .*; Kinds.Leaf$")
        code = bytes.fromhex(first["instructionBytes"])
        self.assertEqual(base64.b64decode(self.read(client, here, len(code))["data"]), code)
        frame = client.move("next", granularity="instruction")
        self.assertEqual(frame["instructionPointerReference"], second["address"])
        wanted = [{"instructionReference": call["address"], "offset": each} for each in (0, 1)]
        answers = client.request("setInstructionBreakpoints", breakpoints=wanted)["breakpoints"]
        self.assertEqual([each["verified"] for each in answers], [True, False])
        self.assertEqual(client.move("continue")["instructionPointerReference"], call["address"])

    def test_native_code_is_a_label_among_the_frames(self):
        client = self.launch(built(), "compare", args=["sort"])
        frames = client.frames()
        self.assertEqual(
            (frames[1]["name"], frames[1]["presentationHint"]),
            ("[native code in libc.so.6]", "label"),
        )
        pages = [client.frames(startFrame=i, levels=1)[0]["name"] for i in range(len(frames))]
        self.assertEqual(pages, [each["name"] for each in frames])
