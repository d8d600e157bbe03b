"""Whatever goes wrong while a command runs, its earlier output stays whole."""

import itertools
import os
import resource
import shutil
import signal
import subprocess
import unittest

from support import ILASM, ILDASM, ILK, PROGRAMS, TestCase, framework, ilk, run

TEXT = """.assembly extern System.Runtime {{ .ver 8:0:0:0 }}
.assembly App {{ }}
.mresource public Kept {{
//# content "{word}"
}}
.mresource public Of{word} {{
//# content "{padding}"
}}
.class public C extends [System.Runtime]System.Object {{
.method static void Main() {{
.entrypoint
.line 1,1 : 1,2 '{word}.cs'
ldstr "{word}" pop ret
}} }}
{more}"""
# Enough for each command to start threads.
MORE = "".join(
    f".class T{n} {{ {''.join(f'.method static void M{m}() {{ ret }} ' for m in range(110))} }}\n"
    for n in range(3)
)
IS_SANITIZED = b"__asan_init" in ILK.read_bytes()
NEEDS_ADDRESSES = unittest.skipIf(IS_SANITIZED, "a sanitizer has its own allocator and addresses")


def contents(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


class Writing:
    """The tests for a command that writes several files. `command` gives its line."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.faults = cls.shared / "faults.so"
        flags = ["-shared", "-fPIC", *([] if IS_SANITIZED else ["-DWITH_ALLOCATOR"])]
        run("cc", *flags, PROGRAMS / "faults" / "faults.c", "-o", cls.faults)
        for word in ("old", "new"):
            text = cls.shared / word / "App.il"
            text.parent.mkdir()
            text.write_text(TEXT.format(word=word, padding=word * 20_000, more=MORE))
            ilk("asm", text)

    def setUp(self):
        super().setUp()
        self.output = self.folder / "out"
        self.earlier = self.folder / "earlier"
        self.earlier.mkdir()
        run(*self.command(self.shared / "old", self.earlier))
        self.source = self.shared / "new"

    def rewrite(self, **options):
        """Runs the command over a fresh copy of the earlier output."""
        shutil.rmtree(self.output, ignore_errors=True)
        shutil.copytree(self.earlier, self.output)
        return run(*self.command(self.source, self.output), **options)

    def rewrite_with(self, fault, at=1, **variables):
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        variables |= {"FAULT": fault, "FAULT_AT": str(at), "LD_PRELOAD": str(self.faults)}
        environment = {**os.environ, "ILK_THREADS": "2", "ASAN_OPTIONS": sanitizer, **variables}
        return self.rewrite(env=environment, status=None, start_new_session=True)

    def at_each_call(self, fault, **variables):
        """Gives the result of each run, and whether it left the earlier output or the later."""
        self.rewrite()
        before, after = contents(self.earlier), contents(self.output)
        self.assertNotEqual(before, after)
        outcomes = []
        for at in itertools.count(1):
            result = self.rewrite_with(fault, at, **variables)
            found = contents(self.output)
            self.assertTrue(found in (before, after), f"at {at}: {sorted(found)} {result.stderr}")
            if "(fault)" not in result.stderr:
                self.assertEqual((result.returncode, found == after), (0, True), result.stderr)
                self.assertGreater(at, 5)
                return outcomes
            outcomes.append((result, "earlier" if found == before else "later"))

    def assert_reported(self, outcomes, message):
        """A failure that the command can do without may pass in silence."""
        self.assertIn("earlier", [kept for _, kept in outcomes])
        for result, kept in outcomes:
            self.assertEqual(result.returncode, int(kept == "earlier"), result.stderr)
            if kept == "earlier":
                self.assertRegex(result.stderr, rf"error ?: .*({message})")

    def assert_ended_by(self, outcomes, number):
        self.assertEqual({result.returncode for result, _ in outcomes}, {-number})
        self.assertEqual({kept for _, kept in outcomes}, {"earlier", "later"})

    def assert_untouched(self):
        self.assertEqual(contents(self.output), contents(self.earlier))

    def test_a_disk_that_fills_at_any_moment(self):
        self.assert_reported(self.at_each_call("full"), "No space left")

    def test_the_same_without_unnamed_files(self):
        self.assert_reported(self.at_each_call("full", FAULT_PLAIN_DISK="1"), "No space left")

    def test_the_same_with_no_earlier_output(self):
        shutil.rmtree(self.earlier)
        self.earlier.mkdir()
        self.assert_reported(self.at_each_call("full"), "No space left")

    def test_a_kill_at_any_moment(self):
        self.assert_ended_by(self.at_each_call("kill"), signal.SIGKILL)

    def test_a_kill_without_unnamed_files(self):
        self.assert_ended_by(self.at_each_call("kill", FAULT_PLAIN_DISK="1"), signal.SIGKILL)

    def test_a_request_to_end_without_unnamed_files(self):
        self.assert_ended_by(self.at_each_call("term", FAULT_PLAIN_DISK="1"), signal.SIGTERM)

    def test_a_limit_on_the_size_of_files(self):
        result = self.rewrite(status=1, **limited(resource.RLIMIT_FSIZE, 40_000))
        self.assertRegex(result.stderr, "error ?: cannot write .*File too large")
        self.assert_untouched()

    @NEEDS_ADDRESSES
    def test_any_allocation_may_fail(self):
        outcomes = self.at_each_call("memory", FAULT_PLAIN_DISK="1")
        self.assert_reported(outcomes, "out of memory|Cannot allocate memory")

    def test_the_work_is_done_without_threads(self):
        self.rewrite()
        expected = contents(self.output)
        result = self.rewrite_with("threads")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(result.stderr.count("(fault)"), 1)
        self.assertEqual(contents(self.output), expected)

    def test_an_input_that_is_cut_short_meanwhile(self):
        self.source = shutil.copytree(self.source, self.folder / "source")
        result = self.rewrite_with("cut", FAULT_PLAIN_DISK="1")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"error ?: \S+/source/App\.\w+: the file was cut short")
        self.assert_untouched()


class Dis(Writing, TestCase):
    def command(self, source, output):
        return ILK, "dis", source / "App.dll", "-o", output / "App.il"

    def test_a_folder_in_the_way_of_a_resource(self):
        (self.earlier / "App.il.d" / "Ofnew").mkdir()
        self.assertIn("App.il.d/Ofnew: Is a directory", self.rewrite(status=1).stderr)
        self.assert_untouched()

    def test_a_resource_is_not_written_through_a_link(self):
        outside, resource_file = self.folder / "outside", self.earlier / "App.il.d" / "Kept"
        outside.write_text("mine")
        resource_file.unlink()
        resource_file.symlink_to(outside)
        run(*self.command(self.source, self.earlier))
        self.assertEqual((outside.read_text(), resource_file.read_text()), ("mine", "new"))


class Asm(Writing, TestCase):
    def command(self, source, output):
        return ILK, "asm", source / "App.il", "-o", output / "App.dll"

    def test_a_kill_with_no_process_to_finish_the_renames_is_noticed(self):
        """As when a whole container is stopped. The assembly is the last to be replaced."""
        said = set()
        for at in itertools.count(1):
            if not self.rewrite_with("kill", at, FAULT_NO_PROCESS="1").returncode:
                break
            found, earlier = contents(self.output), contents(self.earlier)
            self.assertEqual(found["App.dll"], earlier["App.dll"])
            differs = found["App.pdb"] != earlier["App.pdb"]
            said.add(ilk("dis", self.output / "App.dll", status=int(differs)).stderr)
        self.assertIn("they come from different builds", "".join(said))

    def test_the_longest_name_that_a_file_can_have(self):
        name = "n" * (255 - len(".runtimeconfig.json"))
        ilk("asm", self.source / "App.il", "-o", self.folder / f"{name}.{'d' * 18}")
        self.assertTrue((self.folder / f"{name}.pdb").exists())


class Streams(TestCase):
    LIBRARY = framework() / "System.Collections.dll"

    def into(self, stream, *command):
        return subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True)

    def test_a_full_standard_output(self):
        small = framework() / "System.Buffers.dll"
        calls = [[ILK, "dis", small], [ILK, "check", small], [ILK, "--help"], [ILDASM, small]]
        for command in calls:
            with self.subTest(command[1]), open("/dev/full", "w") as full:
                result = self.into(full, *command)
                self.assertEqual(result.returncode, 1)
                self.assertIn("cannot write standard output: No space left", result.stderr)

    def closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        return writer

    def test_a_closed_pipe_ends_it_quietly(self):
        result = self.into(self.closed_pipe(), ILK, "dis", "--no-lines", self.LIBRARY)
        self.assertEqual((result.returncode, result.stderr), (-signal.SIGPIPE, ""))

    def test_a_closed_pipe_for_messages(self):
        (self.folder / "out.il").write_text("earlier")
        command = [ILK, "dis", self.LIBRARY, "-o", self.folder / "out.il"]
        result = subprocess.run(command, stderr=self.closed_pipe())
        self.assertEqual(result.returncode, -signal.SIGPIPE)
        self.assertEqual(contents(self.folder), {"out.il": b"earlier"})


@NEEDS_ADDRESSES
class AddressSpace(TestCase):
    def setUp(self):
        super().setUp()
        self.text, self.assembly = self.folder / "Core.il", self.folder / "Core.dll"

    def test_many_threads_fit_in_two_gigabytes(self):
        options = limited(resource.RLIMIT_AS, 2_000_000 * 1024)
        # The C library allows eight heaps for each core, so this stands for a large machine.
        options["env"] = {**os.environ, "ILK_THREADS": "32", "MALLOC_ARENA_MAX": "256"}
        ilk("dis", framework() / "System.Private.Xml.dll", "-o", self.text, **options)
        ilk("asm", self.text, **options)

    def test_long_methods_are_not_all_held_at_once(self):
        body = "ldc.i4.0 pop\n" * 20_000
        methods = "".join(f".method static void M{n}() {{\n{body}ret }}\n" for n in range(100))
        self.text.write_text(f".assembly Core {{ }}\n{methods}")
        ilk("asm", self.text, "-o", self.assembly)
        limit = 64 << 20
        ilk("dis", self.assembly, "-o", self.text, **limited(resource.RLIMIT_AS, limit))
        self.assertGreater(self.text.stat().st_size, limit)

    def test_too_little_gives_a_message(self):
        self.text.write_text("".join(f".class T{n} {{ }}\n" for n in range(300_000)))
        self.assembly.write_text("earlier")
        options = limited(resource.RLIMIT_AS, 32 << 20)
        result = ilk("asm", self.text, status=1, **options)
        self.assertEqual(result.stderr, "ilk: error: out of memory\n")
        result = run(ILASM, "-dll", self.text, status=1, **options)
        self.assertEqual(result.stderr, "ilasm : error : out of memory\n")
        self.assertEqual(self.assembly.read_text(), "earlier")
