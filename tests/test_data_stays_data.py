"""What a file holds stays data: it picks no place to write, starts no line, reads no device."""

import html
import os
import pty
import re
import select
import shutil
import subprocess

from debugging import debug
from inspection import TextTestCase
from support import ILDASM, ILK, ilk, run

PATIENCE = 20
CONTROLS = "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]"


def output_of(*command):
    """Text mode would turn a carriage return into a line feed."""
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def quoted(text, quote="'"):
    return quote + "".join(f"\\{byte:03o}" for byte in text.encode()) + quote


def hexadecimal(text):
    return f"({text.encode().hex(' ')})"


def embedded(source):
    """The four zeros say that it is not compressed."""
    return "with source " + hexadecimal("\0\0\0\0" + source) if source else ""


def program(declarations="", body="", pdb="Test.pdb", document="Test.cs", source=None):
    """Main is on the first twelve lines of `document`, whose hash is wrong."""
    return f"""
        //# ilk 1
        .assembly extern System.Runtime {{}}
        .assembly Test {{}}
        //# pdb beside {quoted(str(pdb))}
        //# document {quoted(str(document))} csharp sha1 (00) {embedded(source)}
        {declarations}
        .class Program {{ .method static void Main() {{
            .entrypoint
            .line 1,12 : 1,2 {quoted(str(document))}
            nop
            {body}
            ret
        }} }}
    """


def resource(name, content):
    return f".mresource public {quoted(name)} {{\n//# content {hexadecimal(content)}\n}}\n"


class Writing(TextTestCase):
    """The output goes to out/deep, and nothing else in the test's folder may change."""

    def setUp(self):
        super().setUp()
        self.out = self.folder / "out" / "deep"
        self.out.mkdir(parents=True)
        self.precious = self.folder / "precious"
        self.precious.write_text("precious")
        self.attachments = self.out / "Test.il.d"
        self.commands = [
            lambda **options: ilk("dis", self.assembly, "-o", "Test.il", **options),
            lambda **options: run(ILDASM, self.assembly, "-linenum", "-out=Test.il", **options),
        ]

    def outside(self):
        paths = (path for path in self.folder.rglob("*") if self.out not in path.parents)
        return {path: path.is_file() and path.read_bytes() for path in paths}

    def assert_stays_inside(self, status):
        before = self.outside()
        for command in self.commands:
            command(cwd=self.out, status=status, timeout=PATIENCE)
            self.assertEqual(self.outside(), before)

    def test_names_that_lead_elsewhere(self):
        names = ["../../precious", "../../../precious", str(self.precious), "a/../../../../new"]
        names += ["..\\..\\precious", "../Test.il", "..", ".", "/", "-", "", "../" * 200 + "tmp/"]
        resources = [resource(name, f"resource {n}") for n, name in enumerate(names)]
        documents = [
            f"//# document {quoted(name)} csharp sha1 () {embedded(f'source {n}')}\n"
            for n, name in enumerate(names)
        ]
        self.assemble(program("".join(resources + documents)))
        self.assert_stays_inside(status=0)
        written = {path.read_text() for path in self.embedded_files()}
        kinds = ("resource", "source")
        self.assertEqual(written, {f"{kind} {n}" for kind in kinds for n in range(len(names))})

    def test_names_that_windows_takes_for_devices_or_streams(self):
        names = ["NUL", "con.txt", "Com1", "lpt9.a.b", "a:b", "dot.", "Twin", "twin"]
        self.assemble(program("".join(resource(name, name) for name in names)))
        self.assert_stays_inside(status=0)
        written = {path.read_text(): path.name for path in self.embedded_files()}
        self.assertEqual(len({name.lower() for name in written.values()}), len(names))
        expected = ["_NUL", "_con.txt", "_Com1", "_lpt9.a.b", "a_b", "dot_"]
        self.assertEqual([written[name] for name in names[: len(expected)]], expected)

    def test_paths_in_the_text_do_not_place_the_output(self):
        module = f".module {quoted(str(self.precious))}"
        self.text.write_text(program(module, pdb=self.precious))
        self.commands = [lambda **options: ilk("asm", self.text, "-o", "Test.dll", **options)]
        self.assert_stays_inside(status=0)
        self.assertTrue((self.out / "Test.pdb").exists())

    def embedded_files(self):
        return [path for path in self.attachments.iterdir() if path.name != "layout"]

    def plant(self, make):
        """Puts something where the resource will go."""
        self.assemble(program(resource("precious", "overwritten")))
        self.commands[0](cwd=self.out)
        (place,) = self.embedded_files()
        place.unlink()
        make(place)

    def test_link_to_a_new_file_in_the_place_of_a_resource(self):
        self.plant(lambda place: place.symlink_to(self.folder / "new"))
        self.assert_stays_inside(status=None)

    def test_hard_link_in_the_place_of_a_resource(self):
        self.plant(lambda place: place.hardlink_to(self.precious))
        self.assert_stays_inside(status=None)

    def test_link_in_the_place_of_a_resource(self):
        self.plant(lambda place: place.symlink_to(self.precious))
        self.assert_stays_inside(status=None)

    def test_link_in_the_place_of_the_folder(self):
        self.plant(lambda place: shutil.rmtree(place.parent))
        self.attachments.symlink_to(self.folder)
        self.assert_stays_inside(status=None)

    def test_pipe_in_the_place_of_a_resource(self):
        self.plant(os.mkfifo)
        self.assert_stays_inside(status=None)


DIRECTIVES = (".class Injected {}", "//# flags 0x100", '#include "absent"')
BREAKS = ("\n", "\r", "\r\n", "\v", "\f", "\x1a", "\x85", "\u2028", "\u2029", "*/", "'", '"', "\\")
PAYLOAD = "".join(end + directive for end in BREAKS for directive in DIRECTIVES)
PAYLOAD += "</pre><script>&lt;}{\\par \x1b[2J\x9b2J/*\\"
VIEWS = [
    [ILK, "dis", "--source"],
    [ILK, "dis", "--source", "--stack", "--no-lines"],
    [ILK, "dis", "--diffable"],
    [ILDASM, "-source", "-linenum"],
    [ILDASM, "-bytes", "-tokens", "-raweh"],
    [ILDASM, "-quoteallnames", "-caverbal"],
    [ILDASM, "-headers", "-stats", "-classlist", "-metadata"],
    [ILDASM, "-forward", "-typelist"],
]


def named_everywhere(text):
    """A program with `text` in each kind of name and string, and in each line of its source."""
    name, string = quoted(text), quoted(text, '"')
    declarations = f"""
        .assembly extern {name} {{ .ver 1:0:0:0 .locale {string} }}
        .module extern {name}
        .module {name}
        //# metadata {quoted(text[:40] + text[-20:])}
        //# option {string} {string}
        //# imports 1 {{ namespacealias {name} {name} }}
        .file nometadata {name} .hash = (00)
        .class extern forwarder {name} {{ .assembly extern {name} }}
        {resource(text, text)}
        .class {name}.{name}<{name}> {{
            .custom instance void [System.Runtime]System.ObsoleteAttribute::.ctor(string)
                = {{ string({name}) property string {name} = string({name}) }}
            .class nested public {name} {{}}
            .field static literal string {name} = {string}
            .field marshal(custom({string}, {string})) object {name}
            .method static pinvokeimpl({string} as {string}) void {name}() {{}}
            .method void {name}<{name}>(!!0 {name}) {{ ldarg {name} ldarg.0 throw }}
            .property int32 {name}() {{}}
            .event [{name}]{name} {name} {{}}
        }}
    """
    body = f"""
        .locals (class [{name}]{name} {name})
        //# scope imports 1 {{
        //# local {name}
        //# const {name} = {string}
        .try {{ ldloc {name} ldstr {string} leave done }} catch [{name}]{name} {{ leave done }}
        //# }}
        done:
    """
    one_line = re.sub("[\r\n\x85\u2028\u2029]", "", text)
    lines = [one_line, "\0" + one_line, *DIRECTIVES]
    source = "".join(line + end for line, end in zip(lines, ("\n", "\r", "\x85", "\u2028", "\n")))
    return program(declarations, body, pdb=f"{text}/Test.pdb", document=text, source=source)


class Text(TextTestCase):
    def setUp(self):
        super().setUp()
        self.assemble(named_everywhere(PAYLOAD))

    def test_nothing_starts_a_line_of_its_own(self):
        for command in VIEWS:
            with self.subTest(command[1:]):
                view = output_of(*command, self.assembly)
                self.assertIn("Injected", view)
                self.assertNotRegex(view, CONTROLS)
                self.assertNotRegex(view, r"(?m)^\s*(\.class Injected|//# flags|#include)")

    def test_comments_stay_comments(self):
        rebuilt = self.folder / "rebuilt" / "Test.dll"
        rebuilt.parent.mkdir()
        commented = [
            ilk("dis", "--source", "--stack", self.assembly),
            run(ILDASM, "-all", "-source", "-linenum", "-metadata", self.assembly),
        ]
        for view in commented:
            self.assertIn('//000005: #include "absent"', view.stdout)
            ilk("asm", "-", "-o", rebuilt, input=view.stdout)
            self.assert_same_text(self.assembly, rebuilt)

    def marked_up(self, flag):
        """The plain text, and the same in markup."""
        flags = ["-source", "-linenum", "-tokens", self.assembly]
        return run(ILDASM, *flags).stdout, run(ILDASM, flag, *flags).stdout

    def test_html(self):
        plain, page = self.marked_up("-html")
        inside = re.fullmatch(r"(?s).*?<pre>\n(.*)</pre></body></html>\n", page)[1]
        inside = re.sub(r'<span class="\w">|</span>', "", inside)
        self.assertNotIn("<", inside)
        self.assertEqual(html.unescape(inside), plain)

    def test_rtf(self):
        plain, page = self.marked_up("-rtf")
        inside = re.fullmatch(r"(?s).*?\\fs20\n(.*)}\n", page)[1]
        ours = r"\\([\\{}])|\\par(\n)|{\\cf\d(?:\\b)? |}"
        self.assertEqual(re.sub(ours, r"\1\2", inside), plain)


ESCAPE = "\x1b]0;title\x07\x9b2J\nforged"


class Messages(TextTestCase):
    def assert_harmless(self, result):
        said = result.stdout + result.stderr
        self.assertIn("forged", said)
        self.assertNotRegex(said, CONTROLS)
        self.assertNotIn("\nforged", said)

    def test_absent_pdb(self):
        self.assemble(program(pdb="a" * 40 + "/Test.pdb"))
        name = ESCAPE.encode().ljust(41, b"a")
        image = self.assembly.read_bytes().replace(b"a" * 40 + b"/", name)
        self.assembly.write_bytes(image)
        self.assembly.with_suffix(".pdb").unlink()
        self.assert_harmless(ilk("dis", self.assembly, "-o", self.text))

    def test_absent_source(self):
        self.assemble(program(document=f"{ESCAPE}.cs"))
        self.assert_harmless(ilk("dis", "--source", self.assembly, "-o", self.text))
        self.assert_harmless(run(ILDASM, "-source", self.assembly, f"-out={self.text}"))

    def test_inline(self):
        self.assemble(program(document=f"{ESCAPE}.cs"))
        self.assert_harmless(ilk("inline", self.assembly, status=1))

    def test_check(self):
        name = quoted(ESCAPE)
        declarations = f"""
            .assembly extern {name} {{}}
            .class {name} {{ .method static void {name}(int32 {name}) {{ ldarg.0 ret }} }}
        """
        body = f"""
            call void [{name}]{name}::{name}()
            call void [System.Runtime]{name}::{name}()
            call void [System.Runtime]System.Object::{name}()
        """
        self.assemble(program(declarations, body, document=ESCAPE))
        self.assert_harmless(ilk("check", self.assembly, status=1))

    def test_assembler(self):
        raw = ESCAPE.replace("\n", "")
        self.text.write_text(program(body=f"br {quoted(ESCAPE)} // {raw}"), encoding="utf-8")
        self.assert_harmless(ilk("asm", self.text, status=1))

    def test_debugger(self):
        name = quoted(ESCAPE)
        declarations = f"""
            .class {name} {{
                .field int32 {name}
                .method static void {name}(class {name} {name}) {{
                    .locals init (int32 {name})
                    .line 1,1 : 1,2 {name}
                    ret
                }}
            }}
        """
        body = f"ldnull call void {name}::{name}(class {name})"
        source = ESCAPE.replace("\n", "")
        self.assemble(program(declarations, body, document=ESCAPE, source=source), "--debug")
        commands = ["break Main", "run", "step", "backtrace", "info args", "info locals", "list"]
        self.assert_harmless(debug(self.assembly, *commands, "disassemble"))


class PipesAndDevices(TextTestCase):
    """Reading the pipe would never end, since it has no writer. The device is a new terminal."""

    def setUp(self):
        super().setUp()
        self.pipe, device = self.folder / "Pipe.cs", self.folder / "Device.cs"
        os.mkfifo(self.pipe)
        keyboard, self.terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, self.terminal)
        os.write(keyboard, b"typed\n")
        device.symlink_to(os.ttyname(self.terminal))
        self.paths = (self.pipe, device)

    def tearDown(self):
        self.assertTrue(select.select([self.terminal], [], [], PATIENCE)[0], "the device was read")

    def said(self, *command, status):
        return ilk(*command, self.assembly, status=status, merge=True, timeout=PATIENCE).stdout

    def debugged(self):
        commands = ["break Main", "run", "list", "continue"]
        return debug(self.assembly, *commands, status=None, merge=True, timeout=PATIENCE).stdout

    def test_source_file(self):
        for path in self.paths:
            self.assemble(program(document=path), "--debug")
            self.assertIn("not a regular file", self.said("dis", "--source", status=0))
            self.assertIn("not a regular file", self.said("inline", status=1))
            self.said("check", status=0)
            self.assertIn("exited", self.debugged())

    def test_pdb(self):
        for path in self.paths:
            pdb = self.folder / "Test.pdb"
            pdb.unlink(missing_ok=True)
            self.assemble(program(pdb=pdb), "--debug")
            pdb.unlink()
            pdb.symlink_to(path)
            self.assertIn("not a regular file", self.said("dis", "--source", status=1))
            self.assertIn("not a regular file", self.said("inline", status=1))
            self.said("check", status=0)
            self.assertIn("exited", self.debugged())

    def test_referenced_assembly_and_file(self):
        for path in self.paths:
            name = quoted(path.stem)
            path.with_suffix(".dll").symlink_to(path)
            declarations = f".assembly extern {name} {{}} .file nometadata {quoted(str(path))}"
            self.assemble(program(declarations, f"ldsfld valuetype [{name}]A [{name}]A::B pop"))
            self.said("dis", "--stack", status=0)
            self.assertIn(path.stem, self.said("check", status=1))
