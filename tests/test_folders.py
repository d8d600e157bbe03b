"""`ilk dis` and `ilk asm` on a folder."""

import contextlib
import fcntl
import os
import pty
import re
import shutil
import struct
import subprocess
import termios

from support import ILK, TestCase, dotnet, framework, ilk, run

TEXT = """.assembly extern System.Runtime {{ .ver 8:0:0:0 }}
.assembly '{name}' {{ }}
.mresource public 'Inner.il' {{
//# content "not IL"
}}
.method static int32 Main() {{
.entrypoint
.line 1,1 : 1,2 'Main.cs'
ldc.i4 7 ret
}}
"""


def files(folder, pattern="*"):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob(pattern) if path.is_file())


def without_cli_header(image):
    """A PE32 image, made native."""
    directory = int.from_bytes(image[0x3C:0x40], "little") + 24 + 96 + 14 * 8
    return image[:directory] + bytes(8) + image[directory + 8:]


def threads(count):
    return {"env": {**os.environ, "ILK_THREADS": str(count)}}


class FolderTest(TestCase):
    def setUp(self):
        super().setUp()
        self.built, self.texts, self.back = (self.folder / name for name in ("in", "il", "back"))

    def text(self, name):
        path = self.texts / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(TEXT.format(name=path.name.split(".")[0]))
        return path

    def assembly(self, name):
        path = self.built / name
        path.parent.mkdir(parents=True, exist_ok=True)
        ilk("asm", "-", "-o", path, input=TEXT.format(name=path.stem))
        return path


class Layout(FolderTest):
    def test_each_file_comes_back_in_its_place_under_its_name(self):
        for name in ("A.dll", "B.exe", "C.exe.dll", "OLD.DLL", "x/y z/A.dll", "x/M.netmodule"):
            self.assembly(name)
        self.assertEqual(ilk("dis", self.built, "-o", self.texts).stderr, "")
        texts = ["A.il", "B.exe.il", "C.exe.dll.il", "OLD.DLL.il", "x/M.netmodule.il", "x/y z/A.il"]
        resources = [f"{text}.d/{name}" for text in texts for name in ("Inner.il", "layout")]
        self.assertEqual(files(self.texts), sorted(texts + resources))
        self.assertEqual(ilk("asm", self.texts, "-o", f"{self.back}/deep/er/").stderr, "")
        self.assertEqual(files(self.back / "deep/er"), files(self.built))
        dotnet(self.back / "deep/er/B.exe", status=7)

    def test_the_results_are_those_of_one_file_at_a_time(self):
        self.built.mkdir()
        alone = self.folder / "alone"
        alone.mkdir()
        for name in ("System.Buffers", "System.Collections", "System.Console", "System.Linq"):
            assembly = shutil.copy(framework() / f"{name}.dll", self.built)
            ilk("dis", "--no-lines", assembly, "-o", alone / f"{name}.il")
            ilk("asm", alone / f"{name}.il")
        ilk("dis", "--no-lines", self.built, "-o", self.texts, **threads(3))
        ilk("asm", self.texts, **threads(3))
        run("diff", "--recursive", alone, self.texts)

    def test_files_that_are_no_assemblies_are_passed_over(self):
        image = self.assembly("App.dll").read_bytes()
        others = {
            "App.exe": without_cli_header(image),
            "Native.dll": without_cli_header(image),
            "Elf.dll": ILK.read_bytes()[:4096],
            "Empty.dll": b"",
            "App.dll.bak": image,
        }
        for name, content in others.items():
            (self.built / name).write_bytes(content)
        os.mkfifo(self.built / "Pipe.dll")
        (self.built / "Gone.dll").symlink_to("nowhere")
        self.assertEqual(ilk("dis", self.built, "-o", self.texts).stderr, "")
        self.assertEqual(files(self.texts), ["App.il", "App.il.d/Inner.il", "App.il.d/layout"])

    def test_an_output_within_the_input_is_not_read(self):
        self.text("A.il")
        self.text("out/Stray.il")
        ilk("asm", self.texts, "-o", self.texts / "out")
        self.assertEqual(files(self.texts, "*.dll"), ["out/A.dll"])

    def test_links_to_files_are_read_and_those_to_folders_are_not(self):
        assembly = self.assembly("x/A.dll")
        (self.built / "Link.dll").symlink_to(assembly)
        shutil.copy(self.built / "x/A.pdb", self.built)
        (self.built / "x/up").symlink_to("..")
        (self.folder / "link").symlink_to(self.built)
        ilk("dis", self.folder / "link", "-o", self.texts)
        self.assertEqual(files(self.texts, "[AL]*.il"), ["Link.il", "x/A.il"])

    def test_each_text_finds_the_assemblies_in_its_own_folder(self):
        for version in (1, 2, 3):
            folder = self.text(f"v{version}/App.il").parent
            (folder / "App.il").write_text(".assembly extern Lib { } .assembly App { }")
            library = f".assembly Lib {{ .ver {version}:0:0:0 }}"
            ilk("asm", "-", "-o", folder / "Lib.dll", input=library)
        ilk("asm", self.texts, "-o", self.back, **threads(1))
        for version in (1, 2, 3):
            text = ilk("dis", self.back / f"v{version}/App.dll").stdout
            self.assertIn(f".ver {version}:0:0:0", text)


class Failures(FolderTest):
    def test_a_damaged_assembly_does_not_stop_the_rest(self):
        for name in "ABC":
            self.assembly(f"{name}.dll")
        os.truncate(self.built / "B.dll", 600)
        lines = ilk("dis", self.built, "-o", self.texts, status=1).stderr.splitlines()
        self.assertRegex(lines[0], r"^ilk: error: \S+/in/B.dll: the file is cut short")
        self.assertEqual(lines[1:], ["ilk: error: 1 of 3 assemblies failed"])
        self.assertEqual(files(self.texts, "?.il"), ["A.il", "C.il"])

    def test_messages_come_whole_and_in_order_on_any_number_of_threads(self):
        self.texts.mkdir()
        names = [f"T{number:03}.il" for number in range(150)]
        for number, name in enumerate(names):
            body = "nop\n" * (50_000 if number == 0 else 1) + "wrong\n" * (number % 3 == 0)
            (self.texts / name).write_text(f".assembly A {{}} .method static void M() {{ {body}}}")
        one, many = (ilk("asm", self.texts, status=1, **threads(n)).stderr for n in (1, 8))
        self.assertEqual(one, many)
        self.assertEqual(re.findall(r"(T\d+\.il) has 1 error", many), names[::3])
        self.assertEqual(len(files(self.texts, "*.dll")), 100)

    def test_each_note_names_its_file(self):
        self.built.mkdir()
        assembly = shutil.copy(framework() / "System.Console.dll", self.built)
        said = ilk("dis", self.built, "-o", self.texts).stderr
        self.assertIn(f"ilk: note: {assembly}: the precompiled", said)
        self.assertEqual({line.count(assembly) for line in said.splitlines()}, {1})

    def test_two_texts_for_one_file(self):
        for name in ("A.il", "A.dll.il", "B.il", "B.exe.il", "C.il"):
            self.text(name)
        said = ilk("asm", self.texts, "-o", self.back, status=1).stderr
        self.assertRegex(said, r"/A.dll.il and \S+/A.il would both write \S+/back/A.dll,")
        self.assertRegex(said, r"/B.exe.il and \S+/B.il would both write \S+/back/B.pdb,")
        self.assertEqual(files(self.back), ["C.dll", "C.pdb", "C.runtimeconfig.json"])

    def test_nothing_to_do(self):
        self.built.mkdir()
        said = ilk("dis", self.built, "-o", self.texts, status=1).stderr
        self.assertEqual(said, f"ilk: error: there are no assemblies in {self.built}\n")
        self.assertFalse(self.texts.exists())

    def test_an_output_that_is_a_file(self):
        text = self.text("A.il")
        said = ilk("asm", self.texts, "-o", text, status=1).stderr
        self.assertEqual(said, f"ilk: error: cannot write in {text}: it is not a folder\n")

    def test_folder_has_no_text_for_standard_output(self):
        for flags in ((), ("-o", "-")):
            self.assertIn("so -o must name one", ilk("dis", self.folder, *flags, status=1).stderr)

    def test_wrong_calls(self):
        cases = {
            ("dis", ".", "-o", "x", "--type", "T"): "take one file",
            ("asm", ".", "-o", "-"): "so -o must name one",
            ("asm", ".", "A.il"): "the only input",
            ("asm", ".", "--check"): "run `ilk check`",
        }
        for arguments, message in cases.items():
            with self.subTest(arguments):
                self.assertIn(message, ilk(*arguments, status=2, cwd=self.folder).stderr)


class Terminal(FolderTest):
    def on_terminal(self, columns=80, kind="xterm"):
        """What `asm` writes there for three texts, of which the second is bad."""
        for name in "ABC":
            self.text(f"{name}.il")
        (self.texts / "B.il").write_text("wrong")
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        command = [ILK, "asm", self.texts]
        subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": kind})
        os.close(theirs)
        written = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                written += chunk
        return written.decode().replace("\r\n", "\n")

    def test_the_bar_fills_and_leaves_only_the_messages(self):
        written = self.on_terminal()
        bars = re.findall(r"\d/3 files \[(#*) *\]", written)
        self.assertEqual([len(bar) for bar in bars], [0, 14, 15, 30])
        left = re.sub(r"[^\n]*\r\033\[K", "", written)
        self.assertEqual(left, ilk("asm", self.texts, status=1).stderr)

    def test_the_bar_fits_a_narrow_one(self):
        bars = re.findall(r"\r(\d/3.*?)\033", self.on_terminal(columns=20))
        self.assertEqual({len(bar) for bar in bars}, {19})

    def test_a_dumb_one_gets_no_bar(self):
        self.assertEqual(self.on_terminal(kind="dumb"), ilk("asm", self.texts, status=1).stderr)
