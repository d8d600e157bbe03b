"""Code that has no source: dynamic methods, and modules that are decompiled."""

import os
import re
from unittest import mock

from dap_client import Client, TestCase
from debugging import debug, debug_at, line, program, shown_marks
from patching import copy_of_shop

MADE = """\
   IL_0000:  ldarg.1
   IL_0001:  callvirt   instance void System.Collections.Generic.List`1::Clear()
   IL_0006:  ldstr      "text"
=> IL_000b:  call       int32 Dynamic::Called(string)
   IL_0010:  stsfld     int32 Dynamic::count
   IL_0015:  sizeof     System.Guid
"""


class DynamicMethods(TestCase):
    def test_a_frame_has_its_name_and_its_il(self):
        result = debug_at(
            "Dynamic.cs", "called", "up", "disassemble", "why", "continue", "backtrace"
        )
        self.assert_says(result.stdout, "#1  Made(", "at IL_000b in DynamicMethod", MADE)
        self.assertIn("It is a DynamicMethod", result.stdout)
        self.assertRegex(result.stdout, r"#1  lambda_method\d+\(.*\n#2  Dynamic.Main")

    def test_without_the_runtimes_map_the_offset_is_unknown(self):
        result = debug_at(
            "Dynamic.cs", "called", "up", "disassemble",
            flags=["--env", "DOTNET_TrackDynamicMethodDebugInfo=0"],
        )
        self.assert_says(result.stdout, "at an unknown offset in", MADE.replace("=>", "  "))

    def test_a_step_leaves_one_that_has_thrown(self):
        result = debug(
            program("Dynamic.cs"), "set just-my-code off", "catch throw", "run", "backtrace 1",
            "next",
        )
        self.assertIn("#0  Made(", result.stdout)
        self.assertEqual(shown_marks(result)[-1], "caught")

    def test_finish_leaves_one(self):
        result = debug_at("Dynamic.cs", "called", "delete", "up", "finish")
        self.assertEqual(shown_marks(result), ["called", "made"])

    def test_in_an_editor(self):
        client = self.stop_at("Dynamic.cs", "called", justMyCode=False)
        frame = client.frames()[1]
        self.assertRegex(frame["name"], r"^Made\(int, List<string>\)")
        text = client.request("source", sourceReference=frame["source"]["sourceReference"])
        self.assertIn("Dynamic::Called", text["content"].splitlines()[frame["line"] - 1])
        self.assertEqual(client.frames()[2]["line"], line("Dynamic.cs", "made"))


class Decompiling(TestCase):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder)))

    def test_a_module_without_a_pdb_is_debugged_as_c_sharp(self):
        bare = program("Basic.cs", flags=("-debug-",))
        result = debug(
            bare, "tbreak Mix", "run", "list", "decompile", "next", "break", "next", "info locals",
            "run", status=1,
        )
        self.assertIn("'decompile' makes C#", result.stderr)
        self.assertEqual(result.stderr.count("decompiling Basic.dll"), 1)
        self.assertEqual(len(re.findall(r"\d\t\s+int \w+ = a \* b;", result.stdout)), 2)
        self.assertRegex(result.stdout, r"\w = 42\n")

        client = Client(self, supportsInvalidatedEvent=True)
        client.request("setFunctionBreakpoints", breakpoints=[{"name": "Mix"}])
        client.launch(bare)
        client.stopped()
        client.evaluate("decompile Basic", context="repl")
        client.event("invalidated")
        source = client.frames()[0]["source"]
        text = client.request("source", sourceReference=source["sourceReference"])["content"]
        self.assertEqual(source["origin"], "decompiled")
        self.assertIn("static int Mix(int a, int b)", text)

    def test_a_breakpoint_on_an_async_method_is_hit_once(self):
        bare = copy_of_shop(self.folder)
        bare.with_suffix(".pdb").unlink()
        result = debug(bare, "tbreak Main", "run", "decompile", "break Load", *["continue"] * 2)
        self.assertRegex(result.stdout, r"Breakpoint 2, .*\n.*\n.*atlas.*\nProgram exited")

    def test_with_downloads_off_the_tool_is_not_fetched(self):
        result = debug_at(
            "Basic.cs", "sum", "set downloads off", "decompile", "list", status=1,
            env={**os.environ, "NUGET_PACKAGES": str(self.folder / "packages")},
        )
        self.assertIn("downloads are turned off", result.stderr)
        self.assertIn("@product", result.stdout)
