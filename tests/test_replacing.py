"""What an output may replace, and what the new file takes from the old one."""

import os
import shutil
import struct
import subprocess
import unittest

from bundles import bundle, plain
from debugging import copy_of, debug
from support import ILASM, ILDASM, ILK, TestCase, compile_program, ilk, run, sdk
from weaving import block

SOURCE = f"""class App {{
    static void Main() {{
{block(".cs", "nop")}    }}
}}
"""
TEXT = ".assembly New {} .method static void Main() { .entrypoint ret }\n"
READ = "that would replace the input"
OTHER_USER = 54321
NEEDS_ROOT = unittest.skipIf(os.geteuid(), "only root can make files of other users")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Case(TestCase):
    """Each test has a folder with App.dll, its PDB and its source, and the text New.il."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        source = cls.shared / "built" / "App.cs"
        source.parent.mkdir()
        source.write_text(SOURCE)
        flags = [f"-pathmap:{source.parent}=/gone"]
        cls.built = compile_program(source.with_suffix(".dll"), source, flags=flags)

    def setUp(self):
        super().setUp()
        copy_of(self.built, self.folder)
        self.write("New.il", TEXT)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)

    def do(self, *words, **options):
        return ilk(*words, cwd=self.folder, **options)

    def assert_refused(self, message, *command, **options):
        before = contents(self.folder)
        self.assertIn(message, run(*command, cwd=self.folder, status=1, **options).stderr)
        self.assertEqual(contents(self.folder), before)


class Inputs(Case):
    def test_the_text_under_any_name(self):
        (self.folder / "soft").symlink_to("New.il")
        os.link(self.folder / "New.il", self.folder / "hard")
        for name in ("soft", "hard", f"../{self.folder.name}/New.il"):
            with self.subTest(name):
                self.assert_refused(f"{READ} New.il", ILK, "asm", "New.il", "-o", name)
        with open(self.folder / "New.il") as text:
            self.assert_refused(READ, ILK, "asm", "-", "-o", "New.il", stdin=text)

    def test_what_a_text_names(self):
        resource = ".mresource R {\n//# content 'Kept.pdb'\n}"
        self.write("Kept.pdb", "// Mine\n")
        for line in ('#include "Kept.pdb"', resource):
            self.write("New.il", TEXT + line)
            with self.subTest(line):
                self.assert_refused(READ, ILK, "asm", "New.il", "-o", "Kept.pdb")
                self.assert_refused(READ, ILK, "asm", "New.il", "--debug", "-o", "Kept.dll")
                self.assert_refused(READ, ILASM, "New.il", "-out=Kept.pdb")

    def test_a_reference_and_a_list(self):
        self.write("list", "App.dll\n")
        for name in ("list", "App.dll"):
            self.assert_refused(READ, ILK, "asm", "New.il", "-r", "@list", "-o", name)
        self.write("New.il", ".assembly extern App {}\n" + TEXT)
        self.assert_refused(READ, ILK, "asm", "New.il", "-o", "App.dll")

    def test_an_earlier_build_is_replaced_unless_it_is_embedded(self):
        self.do("asm", "New.il")
        self.write("New.il", TEXT + ".class Later {}")
        self.do("asm", "New.il", "-r", "New.dll")
        self.assertIn("Later", self.do("dis", "New.dll").stdout)
        self.write("New.il", TEXT + ".mresource New.dll {}")
        self.assert_refused(READ, ILK, "asm", "New.il")

    def test_what_dis_reads(self):
        self.assert_refused(READ, ILK, "dis", "--source", "App.dll", "-o", "App.cs")
        self.assert_refused("replace a PDB", ILK, "dis", "App.dll", "-o", "App.pdb")
        self.assert_refused("replace a PDB", ILDASM, "App.dll", "-out=App.pdb")

    def test_a_resource_in_the_place_of_the_assembly(self):
        self.write("New.il", TEXT + '.mresource New.dll {\n//# content "x"\n}')
        (self.folder / "Out.il.d").mkdir()
        self.do("asm", "New.il", "-o", "Out.il.d/New.dll")
        self.assert_refused(READ, ILK, "dis", "Out.il.d/New.dll", "-o", "Out.il")

    def test_another_text_of_a_folder(self):
        self.write("texts/A.il", TEXT)
        self.write("texts/B.il", TEXT)
        (self.folder / "texts" / "A.dll").symlink_to("B.il")
        self.assertIn(READ, self.do("asm", "texts", status=1).stderr)
        self.assertEqual((self.folder / "texts" / "B.il").read_text(), TEXT)

    def test_what_inline_reads(self):
        for name in ("App.cs", "App.exe"):  # The second has its PDB in the place of App.dll's.
            with self.subTest(name):
                self.assert_refused(READ, ILK, "inline", "App.dll", "-o", name)

    def test_the_assembly_and_its_pdb_in_one_file(self):
        (self.folder / "New.pdb").symlink_to("App.dll")
        (self.folder / "New.dll").symlink_to("App.dll")
        self.assert_refused("they are one file", ILK, "asm", "--debug", "New.il")

    def test_the_files_of_a_traced_program(self):
        for name in ("App.dll", "App.pdb", "App.runtimeconfig.json", "New.il"):
            with self.subTest(name):
                command = [ILK, "trace", "--method", "Main", "-o", name, "App.dll", "New.il"]
                self.assert_refused("that would replace", *command)

    def test_saving_a_module(self):
        shutil.copy("/bin/sh", self.folder / "native")
        before = contents(self.folder)
        saves = [f"save-module App {name}" for name in ("App.dll", "App.pdb", "native")]
        result = debug("App.dll", "break Main", "run", *saves, cwd=self.folder, status=1)
        self.assertEqual(result.stderr.count("that would replace"), 3, result.stderr)
        self.assertEqual(contents(self.folder), before)

    def test_a_finding_leaves_the_earlier_output(self):
        self.do("asm", "--debug", "New.il")
        self.write("New.il", TEXT.replace("ret", "pop ret"))
        self.assert_refused("nothing was written", ILK, "asm", "--debug", "--check", "New.il")


class NativeCode(Case):
    def test_no_assembly_replaces_it(self):
        windows = bytearray(self.built.read_bytes())
        # The 15th directory of a PE32 header is the CLI header's.
        struct.pack_into("<Q", windows, windows.index(b"PE\0\0") + 24 + 96 + 14 * 8, 0)
        app = bundle({"App.dll": plain(b"")})
        (manifest,) = struct.unpack_from("<Q", app)
        kinds = {
            "a single-file app": b"\x7fELF" + struct.pack("<Q", manifest + 4) + app[8:],
            "an apphost": (sdk() / "AppHostTemplate" / "apphost").read_bytes(),
            "a native program or library": windows,
        }
        for kind, content in kinds.items():
            (self.folder / "New.exe").write_bytes(content)
            with self.subTest(kind):
                self.assert_refused(kind, ILK, "asm", "New.il", "-o", "New.exe")
                self.assert_refused(kind, ILASM, "New.il")
                self.assert_refused(kind, ILK, "inline", "App.dll", "-o", "New.exe")

    def test_a_mixed_mode_image(self):
        self.write("New.il", TEXT + ".corflags 0 .method static void M() native unmanaged { ret }")
        self.do("asm", "New.il")
        self.do("asm", "New.il")
        self.do("dis", "New.dll", "-o", "Managed.il")
        self.assert_refused("mixed-mode", ILK, "asm", "Managed.il", "-o", "New.dll")

    def test_a_damaged_assembly_is_replaced(self):
        (self.folder / "New.dll").write_bytes(self.built.read_bytes()[:700])
        self.do("asm", "New.il")
        self.assertIn(".assembly New", self.do("dis", "New.dll").stdout)


def access_list(user):
    """As the kernel stores it: the owner and `user` may read and write, and the group may read."""
    entries = [(1, 6, -1), (2, 6, user), (4, 4, -1), (16, 6, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)


def attributes(path):
    status = path.stat()
    extended = {name: os.getxattr(path, name) for name in os.listxattr(path)}
    return oct(status.st_mode), status.st_uid, status.st_gid, extended


class Attributes(Case):
    def assert_kept(self, change):
        """Each kind of output is changed, and then replaced under a narrow umask."""
        self.write("New.il", TEXT + '.mresource R {\n//# content "x"\n}')
        commands = [("asm", "--debug", "New.il"), ("dis", "New.dll", "-o", "Out.il")]
        for command in commands:
            self.do(*command)
        names = ("New.dll", "New.pdb", "Out.il", "Out.il.d/R", "App.dll", "App.pdb")
        paths = [self.folder / name for name in names]
        for path in paths:
            change(path)
        before = {path: (path.stat().st_ino, attributes(path)) for path in paths}
        for command in [*commands, ("inline", "App.dll")]:
            self.do(*command, umask=0o077)
        for path, (inode, expected) in before.items():
            self.assertNotEqual(path.stat().st_ino, inode, path)
            self.assertEqual(attributes(path), expected, path)

    def test_mode_and_extended_attributes(self):
        def change(path):
            os.setxattr(path, "user.origin", path.name.encode())
            os.setxattr(path, "system.posix_acl_access", access_list(OTHER_USER))
            path.chmod(0o2575)

        self.assert_kept(change)

    def test_the_folders_default_access_list_is_not_taken(self):
        def change(path):
            os.setxattr(path.parent, "system.posix_acl_default", access_list(OTHER_USER))

        self.assert_kept(change)

    @NEEDS_ROOT
    def test_owner(self):
        self.assert_kept(lambda path: os.chown(path, OTHER_USER, OTHER_USER + 1))

    @NEEDS_ROOT
    def test_an_owner_that_cannot_be_kept(self):
        self.do("asm", "New.il")
        os.chown(self.folder / "New.dll", OTHER_USER, OTHER_USER)
        without_chown = ["setpriv", "--bounding-set", "-chown", "--inh-caps", "-chown"]
        self.assert_refused("keep its owner", *without_chown, ILK, "asm", "New.il")


class TwoAtOnce(Case):
    def test_the_last_run_leaves_both_its_files(self):
        """Many companions make the renames long enough for two runs to meet in them."""
        for word in "AB":
            resources = [f'.mresource R{n} {{\n//# content "{word}"\n}}\n' for n in range(200)]
            self.write(f"{word}.il", f".assembly {word} {{}}\n{''.join(resources)}")
            self.do("asm", f"{word}.il")
        for _ in range(20):
            commands = [[ILK, "dis", "--no-lines", f"{word}.dll", "-o", "Out.il"] for word in "AB"]
            runs = [subprocess.Popen(command, cwd=self.folder) for command in commands]
            self.assertEqual([each.wait() for each in runs], [0, 0])
            word = "A" if ".assembly A" in (self.folder / "Out.il").read_text() else "B"
            self.assertEqual(self.do("asm", "Out.il").stderr, "")
            (self.folder / "Out.il.d" / "layout").unlink()
            self.assertEqual(set(contents(self.folder / "Out.il.d").values()), {word.encode()})
        self.assertEqual(list(self.folder.glob(".ilk-*")), [])
