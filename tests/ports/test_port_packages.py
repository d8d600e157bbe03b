"""A platform's archive and its extension hold a whole ilk, which needs nothing but the system."""

import functools
import re
import shutil
import zipfile

import support
from debugging import SOURCES, build_folder
from platforms import IS_NATIVE, IS_WINDOWS, PLATFORM, PORTS, testbed
from support import NATIVE_ILK, ROOT, compile_program, run

PROGRAM = "bin/ilk.exe" if IS_WINDOWS else "bin/ilk"
SYSTEM_LIBRARIES = (
    r"(libc|libm|libdl|libpthread|librt|libutil|libresolv|ld-linux[-\w]*)\.so[.\d]*"
    r"|(api-ms-win-[-\w]+|advapi32|bcrypt|dbghelp|iphlpapi|kernel32|ntdll|ole32|shell32|user32"
    r"|userenv|ws2_32)\.dll"
)


@functools.cache
def packages(kinds="archive vsix"):
    folder, build = build_folder() / kinds, PORTS / PLATFORM / "ilk"
    script = ROOT / "packaging" / "package.sh"
    run(script, NATIVE_ILK.parent, folder, kinds, f"{PLATFORM}={build}")
    return folder


def check_round_trip_and_step(test, command):
    """`command` is the words that start an installed ilk."""
    assembly = compile_program(test.folder / "wörk space" / "Basic.dll", SOURCES / "Basic.cs")
    original, text = assembly.read_bytes(), assembly.with_suffix(".il")
    run(*command, "dis", assembly, "-o", text)
    assembly.unlink()
    run(*command, "asm", text)
    test.assertEqual(assembly.read_bytes(), original)
    steps = ["-ex", "break Mix", "-ex", "run", "-ex", "stepi 3", "-ex", "info stack"]
    shown = run(*command, "debug", "--batch", *steps, assembly).stdout
    test.assertIn("$0 = (int) 6\n$1 = (int) 7\n", shown)


class Packages(support.TestCase):
    def assert_whole(self, prefix):
        starter = [] if IS_NATIVE else ["env", f"DOTNET_ROOT={testbed()}/dotnet", testbed() / "run"]
        check_round_trip_and_step(self, [*starter, prefix / PROGRAM])

    def unpack_archive(self):
        (archive,) = packages().glob(f"ilk-*-{PLATFORM}.{'zip' if IS_WINDOWS else 'tar.gz'}")
        shutil.unpack_archive(archive, self.folder / "in ställ")
        (program,) = self.folder.glob(f"in ställ/**/{PROGRAM}")
        return program.parent.parent

    def test_the_archive(self):
        prefix = self.unpack_archive()
        self.assert_whole(prefix)
        self.assertTrue((prefix / "share/doc/ilk/third-party/zydis.txt").exists())
        self.assertEqual((prefix / "share/man/man1/ilk.1").exists(), not IS_WINDOWS)

    def test_it_needs_only_the_system_and_no_recent_glibc(self):
        prefix = self.unpack_archive()
        files = [path for path in prefix.glob("[bl]*/**/*") if path.is_file()]
        self.assertEqual(len(files), 5)
        for path in files:
            with self.subTest(path.name):
                headers = run("objdump", "--private-headers", path).stdout
                needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
                self.assertTrue(needed)
                for name in needed:
                    self.assertRegex(name, f"(?i)^({SYSTEM_LIBRARIES})$")
                for minor in re.findall(r"GLIBC_2\.(\d+)", headers):
                    self.assertLessEqual(int(minor), 28)

    def test_the_extension(self):
        (extension,) = packages().glob(f"ilk-*-{PLATFORM}.vsix")
        with zipfile.ZipFile(extension) as archive:
            self.assertIn(b"TargetPlatform=", archive.read("extension.vsixmanifest"))
            for entry in archive.infolist():
                (self.folder / archive.extract(entry, self.folder)).chmod(entry.external_attr >> 16)
        self.assert_whole(self.folder / "extension" / "ilk")
