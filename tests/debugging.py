"""What the debugger's tests share: their programs, and two ways to drive `ilk debug`."""

import atexit
import functools
import os
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import support
from platforms import IS_WINDOWS, as_on_linux, on_platform

SOURCES = support.PROGRAMS / "debug"
TIME_LIMIT = 60
TEST_PACKAGES = {
    "Microsoft.NET.Test.Sdk": "18.0.1",
    "xunit": "2.9.3",
    "xunit.runner.visualstudio": "3.1.5",
}
MARK = re.compile(r" \[((?:jit|precompiled|unknown), (?:optimised|debuggable|unknown))\]")


@functools.cache
def build_folder():
    folder = Path(tempfile.mkdtemp(prefix="ilk-debug-")).resolve()
    atexit.register(shutil.rmtree, folder)
    return folder


@functools.cache
def program(source, **options):
    """Compiles a source file once for all tests, into a folder of its own."""
    folder = Path(tempfile.mkdtemp(dir=build_folder()))
    if source == "Names.cs":
        shutil.copytree(library().parent, folder, dirs_exist_ok=True)
        options["flags"] = [f"-r:{library()}"]
    if source == "Flow.cs":
        options["flags"] = ["-define:DEBUG"]
    output = folder / Path(source).with_suffix(".dll")
    return support.compile_program(output, SOURCES / source, **options)


def library(**options):
    return program("Library.cs", target="library", **options)


def copy_of(assembly, folder):
    """The assembly in a copy of its folder, for a test that changes it."""
    shutil.copytree(assembly.parent, folder, dirs_exist_ok=True)
    return folder / assembly.name


def write_project(folder, source, packages=None):
    references = [
        f'<PackageReference Include="{n}" Version="{v}"/>' for n, v in (packages or {}).items()
    ]
    major = support.framework().name.split(".")[0]
    (folder / "App.csproj").write_text(
        f"""<Project Sdk="Microsoft.NET.Sdk">
              <PropertyGroup>
                <OutputType>Exe</OutputType>
                <TargetFramework>net{major}.0</TargetFramework>
                <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
                <NuGetAudit>false</NuGetAudit>
                <EnableSingleFileAnalyzer>false</EnableSingleFileAnalyzer>
              </PropertyGroup>
              <ItemGroup><Compile Include="{SOURCES / source}"/>{"".join(references)}</ItemGroup>
            </Project>"""
    )


def line(source, mark):
    """The number of the line that ends in `@mark`."""
    lines = (SOURCES / source).read_text(encoding="utf-8").splitlines()
    (number,) = [n for n, text in enumerate(lines, 1) if text.endswith(f"@{mark}")]
    return number


def at(source, mark):
    return f"{source}:{line(source, mark)}"


def as_options(commands):
    return [word for command in commands for word in ("-ex", command)]


def debug(assembly, *commands, flags=(), arguments=(), marks=False, **options):
    """Runs commands in batch mode. Each frame's kind of code is left out, unless `marks` is set."""
    options.setdefault("timeout", TIME_LIMIT)
    words = ["debug", "--batch", *as_options(commands), *flags, assembly, *arguments]
    result = support.ilk(*words, **options)
    if not marks:
        result.stdout = MARK.sub("", result.stdout)
    return result


def debug_attached(pid, *commands, **options):
    return debug(pid, *commands, flags=["-p"], **options)


def debug_command(command, *commands, **options):
    return debug(command[0], *commands, flags=["--"], arguments=command[1:], **options)


def debug_at(source, mark, *commands, **options):
    """Runs a program to a line, and then the commands."""
    return debug(program(source), f"break {at(source, mark)}", "run", *commands, **options)


def shown_lines(result):
    """The numbers of the source lines that were shown, in order."""
    return [int(number) for number in re.findall(r"^(\d+)\t", result.stdout, re.M)]


def shown_marks(result):
    return re.findall(r"^\d+\t.*@([\w-]+)$", result.stdout, re.M)


def without_threads(result):
    """The output, less the lines that say which thread stopped."""
    return re.sub(r"(?m)^\[Thread .*\n", "", result.stdout)


def frames(result):
    return re.findall(r"^#\d.*", result.stdout, re.M)


def variables(result):
    return re.findall(r"^[\w.\[\], ]+ = .*", result.stdout, re.M)


def wait_until(condition):
    deadline = time.monotonic() + TIME_LIMIT
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)


def process_status(pid):
    """The fields of /proc/PID/stat from the state on; none if the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    except (FileNotFoundError, ProcessLookupError):
        return []


def has_ended(pid):
    if IS_WINDOWS:
        return pid not in attachable()
    return process_status(pid)[:1] in ([], ["Z"])


def attachable():
    """The command line of each process that `ilk debug --list` shows, by its id."""
    rows = re.findall(r"(?m)^ *(\d+) +(.*)", support.ilk("debug", "--list").stdout)
    return {int(pid): words for pid, words in rows}


class Running:
    """A program that runs by itself, and has written its first line."""

    def __init__(self, test, *command, **options):
        others = attachable() if IS_WINDOWS else {}
        self.process = subprocess.Popen(
            on_platform(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            **options,
        )
        self.pid = self.process.pid
        test.addCleanup(self.close)
        self.first_line = self.process.stdout.readline()
        if IS_WINDOWS:
            # Wine numbers its processes in its own way.
            new = attachable().items() - others.items()
            (self.pid,) = [pid for pid, words in new if str(command[:2][-1]) in words]

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def answer(self, question):
        """The line that the program writes for one that it reads."""
        print(question, file=self.process.stdin, flush=True)
        assert select.select([self.process.stdout], [], [], TIME_LIMIT)[0], "it does not answer"
        return self.process.stdout.readline().rstrip("\n")


def heed_signals():
    """A run of the tests under nohup, or in the background, hands these down as ignored."""
    for number in [signal.SIGHUP, signal.SIGQUIT]:
        signal.signal(number, signal.SIG_DFL)


class Conversation:
    """A debugger at its prompt, in a process group of its own, on pipes or on a terminal."""

    def __init__(self, test, *arguments, terminal=False, **options):
        command = [support.ILK, "debug", *arguments]
        if terminal:
            self.reader, theirs_in = os.openpty()
            self.writer, theirs_out = os.dup(self.reader), os.dup(theirs_in)
            command = ["setsid", "--ctty", *command]
        else:
            (theirs_in, self.writer), (self.reader, theirs_out) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            command, stdin=theirs_in, stdout=theirs_out, stderr=theirs_out,
            start_new_session=not terminal, preexec_fn=heed_signals, **options,
        )
        os.close(theirs_in)
        os.close(theirs_out)
        self.unread = ""
        test.addCleanup(self.close)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.reader)
        os.close(self.writer)

    def type(self, text):
        os.write(self.writer, text.encode())

    def expect(self, pattern):
        """Reads up to the end of the next match, and returns that."""
        while not (match := re.search(pattern, self.unread)):
            ready = select.select([self.reader], [], [], TIME_LIMIT)[0]
            more = os.read(self.reader, 65536) if ready else b""
            assert more, f"expected {pattern!r}, but got only {self.unread!r}"
            self.unread += as_on_linux(more.decode(errors="replace"))
        self.unread = self.unread[match.end():]
        return match

    def command(self, text):
        self.expect(r"\(ilk\) ")
        self.type(text + "\n")

    def status(self):
        return self.process.wait(TIME_LIMIT)


class TestCase(support.TestCase):
    def assert_says(self, text, *parts):
        """The parts appear in this order."""
        rest = text
        for part in parts:
            self.assertIn(part, rest, f"\nin the whole:\n{text}")
            rest = rest.split(part, 1)[1]
