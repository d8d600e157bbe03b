"""What is under editors/, with the real tools of VS Code, and the protocol's schema."""

import functools
import json
import os
import re
import subprocess
import unittest
import zipfile

import jsonschema

import dap_schema
import debugging
import support
from debugging import SOURCES, TIME_LIMIT, line, program

EDITORS = support.ROOT / "editors"
DRIVERS = EDITORS / "drivers"
AT_SUM = {"a": "6", "b": "7", "product": "42", "sum": "0"}
TICKER = """System.Console.WriteLine("ticking");
for (int pause = 50; ; )
    System.Threading.Thread.Sleep(pause);
"""


def setUpModule():
    if os.environ.get("SKIP_EDITOR_TESTS"):
        raise unittest.SkipTest("SKIP_EDITOR_TESTS is set")


def drive(script, *arguments, **options):
    result = support.run("node", DRIVERS / script, *arguments, timeout=TIME_LIMIT, **options)
    return json.loads(result.stdout)


@functools.cache
def extension():
    """The folder that an editor gets when it unpacks the .vsix."""
    if int(support.run("node", "--print", "parseInt(process.versions.node)").stdout) < 20:
        raise unittest.SkipTest("packing the extension needs Node.js 20 or later")
    folder = debugging.build_folder() / "vsix"
    support.run("node", EDITORS / "tools" / "pack.js", folder / "ilk.vsix")
    with zipfile.ZipFile(folder / "ilk.vsix") as archive:
        archive.extractall(folder)
    return folder / "extension"


def manifest():
    return json.loads((extension() / "package.json").read_text(encoding="utf-8"))


def source_text(path):
    return (support.ROOT / "src" / path).read_text(encoding="utf-8")


@functools.cache
def ticker():
    source = debugging.build_folder() / "ticker" / "Ticker.cs"
    source.parent.mkdir()
    source.write_text(TICKER)
    return support.compile_program(source.with_suffix(".dll"), source)


def start_ticker(test):
    """A program that runs without a debugger until the test ends."""
    process = test.enterContext(subprocess.Popen(["dotnet", ticker()], stdout=subprocess.PIPE))
    test.addCleanup(process.kill)
    test.assertEqual(process.stdout.readline(), b"ticking\n")
    return process


class Schema(unittest.TestCase):
    STOP = {"seq": 1, "type": "event", "event": "stopped", "body": {"reason": "step"}}
    REPLY = {"seq": 2, "type": "response", "request_seq": 1, "success": True, "command": "next"}
    FRAME = {"id": 1, "name": "Main", "line": 3, "column": 1}

    def stack(self, **changes):
        frames = [{**self.FRAME, **changes}]
        return {**self.REPLY, "command": "stackTrace", "body": {"stackFrames": frames}}

    def test_each_change_that_breaks_a_sound_message_is_found(self):
        refusal = {**self.REPLY, "success": False, "body": {"error": {"id": 1, "format": "no"}}}
        terminal = {"seq": 3, "type": "request", "command": "runInTerminal"}
        terminal["arguments"] = {"cwd": "/", "args": ["ilk"]}
        for sound in (self.STOP, self.REPLY, self.stack(), refusal, terminal):
            dap_schema.check(sound)
        wrong = {
            "no members": {},
            "unknown type": {**self.STOP, "type": "notice"},
            "type in capitals": {**self.STOP, "type": "Event"},
            "unknown event": {**self.STOP, "event": "halted"},
            "event in capitals": {**self.STOP, "event": "Stopped"},
            "number zero": {**self.STOP, "seq": 0},
            "missing member": {**self.STOP, "body": {}},
            "missing body": {**self.REPLY, "command": "threads"},
            "string for a flag": {**self.REPLY, "success": "true"},
            "string for a number": self.stack(line="3"),
            "fraction": self.stack(line=3.5),
            "null": self.stack(source=None),
            "negative reference": self.stack(source={"sourceReference": -1}),
            "word outside its list": self.stack(presentationHint="bold"),
            "error without a format": {**refusal, "body": {"error": {"id": 1}}},
            "request without a folder": {**terminal, "arguments": {"args": []}},
        }
        for fault, message in wrong.items():
            with self.subTest(fault), self.assertRaises(jsonschema.ValidationError):
                dap_schema.check(message)


class MicrosoftClient(unittest.TestCase):
    def test_drives_a_whole_run(self):
        at = functools.partial(line, "Basic.cs")
        place = (SOURCES / "Basic.cs", at("sum"))
        seen = drive("whole-run.js", support.ILK, program("Basic.cs"), *place, "product * 2 + b")
        stack = [(name.split("(")[0], number) for name, number in seen["atBreakpoint"]["stack"]]
        self.assertEqual(stack, [("Program.Mix", at("sum")), ("Program.Main", at("call"))])
        self.assertEqual(seen["atBreakpoint"]["variables"], AT_SUM)
        self.assertEqual(seen["result"], "91")
        self.assertEqual(seen["afterStep"]["stack"][0][1], at("return"))
        self.assertEqual(seen["afterStep"]["variables"]["sum"], "48")
        self.assertEqual(seen["output"], "total 48\ndone 59 [one|two words]\n")
        self.assertEqual(seen["exitCode"], 3)


class Extension(support.TestCase):
    def setUp(self):
        super().setUp()
        self.contributes = manifest()["contributes"]
        (self.debugger,) = self.contributes["debuggers"]
        self.schemas = self.debugger["configurationAttributes"]

    def test_holds_what_its_manifest_names_and_little_else(self):
        named = {
            manifest()["main"],
            self.contributes["grammars"][0]["path"],
            self.contributes["languages"][0]["configuration"],
        }
        held = {path.name for path in extension().iterdir()}
        self.assertEqual(held, named | {"package.json", "ilk.js", "LICENSE.txt", "readme.md"})

    def test_has_the_version_of_ilk(self):
        self.assertEqual(support.ilk("--version").stdout, f"ilk {manifest()['version']}\n")

    def test_allows_breakpoints_in_each_language(self):
        languages = [each["language"] for each in self.contributes["breakpoints"]]
        self.assertCountEqual(languages, ["csharp", "vb", "fsharp", "il"])

    def test_schemas_and_manual_name_the_settings_that_the_adapter_reads(self):
        reading = r'(?:OPTIONAL\(|REQUIRED\(|(?:json_object_get|read_module_list)\([^,]+, )"(\w+)"'
        read = set(re.findall(reading, source_text("dap/launch_settings.c")))
        options = self.schemas["launch"]["properties"]["expressionEvaluationOptions"]
        read -= set(options["properties"])
        self.assertEqual(set(self.schemas["launch"]["properties"]), read - {"processId"})
        self.assertLessEqual({"processId"}, set(self.schemas["attach"]["properties"]))
        self.assertLessEqual(set(self.schemas["attach"]["properties"]), read)
        manual = (support.ROOT / "docs" / "editors.md").read_text(encoding="utf-8")
        self.assertLessEqual(read, set(re.findall(r"^\| `(\w+)` \|", manual, re.M)))

    def test_offered_configurations_fit_the_schemas(self):
        snippets = [snippet["body"] for snippet in self.debugger["configurationSnippets"]]
        for configuration in self.debugger["initialConfigurations"] + snippets:
            with self.subTest(configuration["name"]):
                schema = self.schemas[configuration["request"]]
                jsonschema.validate(configuration, schema)
                others = set(configuration) - set(schema["properties"])
                self.assertEqual(others, {"name", "type", "request"})

    def test_picker_lists_a_process_wherever_ilk_is(self):
        process = start_ticker(self)
        (self.folder / "tools").mkdir()
        (self.folder / "tools" / "ilk").symlink_to(support.ILK)
        on_path = {**os.environ, "PATH": f"{self.folder / 'tools'}:{os.environ['PATH']}"}
        for setting, environment in (("ilk", on_path), ("tools/ilk", None), (support.ILK, None)):
            with self.subTest(setting):
                listed = drive("processes.js", setting, self.folder, env=environment)
                commands = {each["id"]: each["command"] for each in listed}
                self.assertRegex(commands[str(process.pid)], r"dotnet .*Ticker\.dll$")

    def test_says_what_to_do_without_ilk(self):
        (self.folder / "text").touch()
        for setting, problem in (
            ("no-such-ilk", "no-such-ilk is not on PATH"),
            ("./text", f"There is no program at {self.folder}/text"),
            (self.folder, f"There is no program at {self.folder}"),
        ):
            with self.subTest(setting):
                result = support.run(
                    "node", DRIVERS / "processes.js", setting, self.folder, status=1
                )
                self.assertIn(f"{problem}. Install ilk, or give its path in", result.stderr)


class Grammar(support.TestCase):
    OPCODE = "keyword.control.opcode"

    def colour(self, text):
        """For each line, the pieces that are not blank, each with its scope."""
        path = self.folder / "coloured.il"
        path.write_text(text, encoding="utf-8")
        return [
            [(piece.strip(), scope.removesuffix(".il")) for piece, scope in pieces if piece.strip()]
            for pieces in drive("tokens.js", extension() / "il.tmLanguage.json", path)
        ]

    def assert_colours(self, text, wanted):
        """Each piece appears, and always with this scope."""
        found = {piece: set() for piece in wanted}
        for pieces in self.colour(text):
            for piece, scope in pieces:
                found.get(piece, set()).add(scope)
        self.assertEqual(found, {piece: {scope} for piece, scope in wanted.items()})

    def test_every_opcode(self):
        operands = {
            "NONE": "",
            "BRANCH8": "next",
            "BRANCH32": "next",
            "SWITCH": "(next)",
            "FIELD": "int32 C::f",
            "METHOD": "void C::M()",
            "SIGNATURE": "void()",
            "STRING": '"s"',
            "TOKEN": "C",
            "TYPE": "C",
        }
        table = source_text("format/il/opcodes.def")
        rows = re.findall(r'^OPCODE\(\w+, \w+, "(.+)", (\w+),', table, re.M)
        self.assertGreater(len(rows), 200)
        body = "".join(
            f"{word} {operands.get(kind, 1)}\n".replace("next", f"L{number}") + f"L{number}:\n"
            for number, (word, kind) in enumerate(rows)
        )
        text = self.folder / "all.il"
        text.write_text(
            ".assembly extern mscorlib {} .assembly all {} .class C { .field int32 f\n"
            f".method static void M() {{ .maxstack 8\n{body} ret }} }}"
        )
        support.ilk("asm", text, "-o", self.folder / "all.dll")
        lines = self.colour(support.ilk("dis", self.folder / "all.dll").stdout)
        coloured = [piece for pieces in lines for piece, scope in pieces if scope == self.OPCODE]
        self.assertEqual(coloured, [word for word, _ in rows] + ["ret"])

    def test_text_of_a_compiled_program(self):
        self.assert_colours(
            support.ilk("dis", program("Basic.cs")).stdout,
            {
                ".method": "keyword.other.directive",
                ".class": "keyword.other.directive",
                ".line": "keyword.other.directive",
                "hidebysig": "storage.modifier",
                "int32": "storage.type",
                "Program": "entity.name.type",
                "System.Object": "entity.name.type",
                "Mix": "entity.name.function",
                ".ctor": "entity.name.function",
                "IL_0000": "entity.name.label",
                "done": "string.quoted.double",
                "D5": "constant.numeric",
                "0x00008004": "constant.numeric",
                "// end of class Program": "comment.line.double-slash",
                "//#": "keyword.other.note",
                "mvid": "keyword.other.note",
            },
        )

    def test_odd_names_do_not_spill_into_the_lines_after_them(self):
        support.ilk("asm", support.PROGRAMS / "il" / "rare.il", "-o", self.folder / "rare.dll")
        text = support.ilk("dis", self.folder / "rare.dll").stdout
        starts = {"IL_": "entity.name.label", ".": "keyword.other.directive"}
        starts |= {"//#": "keyword.other.note", "// ": "comment.line.double-slash"}
        found = {start: set() for start in starts}
        for written, pieces in zip(text.split("\n"), self.colour(text)):
            for start in filter(written.lstrip().startswith, starts):
                found[start].add(pieces[0][1])
        self.assertEqual(found, {start: {scope} for start, scope in starts.items()})

    def test_text_as_people_write_it(self):
        self.assert_colours(
            "again: brnull.s done /* nop\n"
            'dup */ ldstr "ret \\" // pop"\n'
            "ldfld !T [Lib]Outer/Inner::address ldsfld bool 'add' ldc.r8 -1.5e3\n"
            'ldstr "unclosed\n'
            "tail. call void Some.ret::Make<int32>()\n",
            {
                "again": "entity.name.label",
                "brnull.s": self.OPCODE,
                "done": "entity.name.label",
                "dup": "comment.block",
                "ret": "string.quoted.double",
                '\\"': "constant.character.escape",
                "// pop": "string.quoted.double",
                "!T": "entity.name.type.parameter",
                "Lib": "entity.name.namespace",
                "Outer": "entity.name.type",
                "Inner": "entity.name.type",
                "address": "variable.other",
                "'add'": "variable.other.quoted",
                "-1.5e3": "constant.numeric",
                "tail.": self.OPCODE,
                "Some.ret": "entity.name.type",
                "Make": "entity.name.function",
            },
        )
