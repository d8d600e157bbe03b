"""Attaching to a process that is starting, is another user's, or has namespaces of its own."""

import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from debugging import Conversation, Running, TestCase, copy_of, debug_attached, program
from support import dotnet_root, framework, ilk

NOBODY, GROUP = 65534, 4242
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", f"--groups={GROUP}"]
WITHOUT_CAPABILITIES = ["setpriv", "--bounding-set=-all"]


def can_make_containers():
    command = ["unshare", "--mount", "--pid", "--net", "--fork", "--mount-proc", "true"]
    return os.geteuid() == 0 and subprocess.run(command, capture_output=True).returncode == 0


def library_holders(target):
    """The status of each process of this test that has loaded the debugging library."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_ours = f"DEBUGGER_OF={target}\0" in (process / "environ").read_text()
            if is_ours and "mscordbi." in (process / "maps").read_text():
                found.append((process / "status").read_text())
        except (OSError, UnicodeError):
            continue
    return found


class Attaching(TestCase):
    def check_debugging(self, server, pid, **variables):
        """Lines need the PDB, the stack needs the agent, and the call needs the thread's number."""
        environment = {**os.environ, "DEBUGGER_OF": str(pid), **variables}
        talk = Conversation(self, "-p", str(pid), "-ex", "break Answer", env=environment)
        talk.expect(r"Breakpoint 1 at Server.cs:\d+")
        talk.command("continue")
        print("Asked", file=server.process.stdin, flush=True)
        for command, answer in [
            ("stepi 2", ""),
            ("info stack", r'\$0 = \(string\) "Asked"'),
            ("info threads", r'\* Thread 1 \(\d+\) "Main Thread"'),
            ("print Answer(question)", '= "ASKED"'),
        ]:
            talk.command(command)
            talk.expect(answer)
        holders = library_holders(pid)
        talk.command("quit")
        self.assertEqual((talk.status(), server.process.stdout.readline()), (0, "ASKED\n"))
        return holders


class Ordinary(Attaching):
    def test_a_program_that_has_been_running(self):
        server = Running(self, "dotnet", program("Server.cs"))
        self.check_debugging(server, server.pid)

    def test_a_second_debugger_is_refused_and_harms_nothing(self):
        commands = ["-ex", "break Fail", "-ex", "run"]
        talk = Conversation(self, *commands, program("Behaviour.cs"), "catch")
        talk.expect("Breakpoint 1,")
        talk.command("print System.Environment.ProcessId")
        pid = int(talk.expect(r"ProcessId = (\d+)\s")[1])
        self.assertIn("another debugger is attached", debug_attached(pid, "bt", status=1).stderr)
        talk.command("continue")
        talk.expect("exited with code 0")


class Starting(Attaching):
    def test_a_process_that_has_no_runtime_yet(self):
        script = f"echo; sleep 0.5; exec dotnet {program('Server.cs')}"
        server = Running(self, "sh", "-c", script)
        talk = Conversation(self, "-p", str(server.pid), "-ex", "break Answer", "-ex", "continue")
        talk.expect("Attached")
        server.process.stdout.readline()
        print("early", file=server.process.stdin, flush=True)
        talk.expect(r'Answer\(question = "early"\)')

    def test_a_process_that_ends_instead(self):
        process = Running(self, "sh", "-c", "echo; sleep 0.5")
        self.assertIn("it has ended", ilk("debug", "-p", process.pid, status=1).stderr)


class Upgraded(Attaching):
    PACKAGE = "Microsoft.NETCore.App.Runtime.linux-x64"

    def install_own_build(self):
        """A runtime with a version and a build id that no other on this machine has."""
        root, version = self.folder / "dotnet", f"{framework().name.split('.')[0]}.0.999"
        runtime = root / "shared" / framework().parent.name / version
        shutil.copytree(dotnet_root() / "host", root / "host")
        shutil.copy(dotnet_root() / "dotnet", root)
        shutil.copytree(framework(), runtime, copy_function=os.symlink)
        (runtime / "libcoreclr.so").unlink()
        image = bytearray((framework() / "libcoreclr.so").read_bytes())
        image[image.index(b"\3\0\0\0GNU\0") + 8] ^= 1
        (runtime / "libcoreclr.so").write_bytes(image)
        return root / "dotnet", runtime

    def publish(self, runtime, feed):
        with zipfile.ZipFile(feed / f"{self.PACKAGE}.{runtime.name}.nupkg", "w") as package:
            package.writestr(
                f"{self.PACKAGE}.nuspec",
                f"<package><metadata><id>{self.PACKAGE}</id><version>{runtime.name}</version>"
                '<packageTypes><packageType name="DotnetPlatform"/></packageTypes>'
                "<authors>test</authors><description>test</description></metadata></package>",
            )
            for name in ["libcoreclr.so", "libmscordbi.so", "libmscordaccore.so"]:
                package.write(runtime / name, f"runtimes/linux-x64/native/{name}")

    def test_a_runtime_that_is_gone_is_fetched(self):
        host, runtime = self.install_own_build()
        feed = self.folder / "feed"
        feed.mkdir()
        sources = f'<packageSources><clear/><add key="local" value="{feed}"/></packageSources>'
        (self.folder / "NuGet.config").write_text(f"<configuration>{sources}</configuration>")
        cache = {"NUGET_PACKAGES": str(self.folder / "cache")}
        server = Running(self, host, program("Server.cs"))
        self.assertEqual(server.answer("First"), "FIRST")
        self.publish(runtime, self.folder)
        shutil.rmtree(runtime)

        result = debug_attached(server.pid, env={**os.environ, **cache}, status=1)
        self.assert_says(result.stderr, "with dotnet restore", "replaced or deleted", "NU1101")
        shutil.move(next(self.folder.glob("*.nupkg")), feed)
        self.check_debugging(server, server.pid, **cache)


@unittest.skipUnless(can_make_containers(), "only root can make namespaces and change its user")
class Isolated(Attaching):
    def setUp(self):
        super().setUp()
        self.shared = Path(tempfile.mkdtemp(prefix="ilk-test-", dir="/var/tmp"))
        self.addCleanup(shutil.rmtree, self.shared)
        self.shared.chmod(0o755)
        self.assembly = copy_of(program("Server.cs"), self.shared / "app")
        self.assembly.parent.chmod(0o755)
        self.temporary = self.shared / "tmp"
        self.temporary.mkdir()
        self.temporary.chmod(0o1777)
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}

    def start(self, *command):
        return Running(self, *command, env=self.environment)

    def start_container(self, *wrapper, runtime=None):
        """Its root has the system's libraries, and has .NET and the app where ours has neither."""
        root = self.shared / "root"
        root.mkdir()
        system = ["/usr", "/lib", "/lib64", "/bin", "/sbin", "/dev"]
        mounts = {path: path for path in system if Path(path).exists()}
        mounts |= {"/contained/dotnet": dotnet_root(), "/contained/app": self.assembly.parent}
        if runtime:
            mounts[f"/contained/dotnet/{framework().relative_to(dotnet_root())}"] = runtime
        script = [
            f"mount -t tmpfs none {root}; cd {root}; mkdir -m 1777 tmp proc old",
            *(f"mkdir -p .{inner}; mount --rbind {path} .{inner}"
              for inner, path in mounts.items()),
            "mount -t proc none proc; pivot_root . old; umount -l old; unset TMPDIR",
            f"exec {' '.join(wrapper)} /contained/dotnet/dotnet /contained/app/Server.dll",
        ]
        unshare = ["unshare", "--mount", "--pid", "--net", "--kill-child"]
        server = self.start(*unshare, "sh", "-ec", "\n".join(script))
        return server, int(Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text())

    def test_a_temporary_folder_of_its_own(self):
        script = f"mount -t tmpfs none {self.temporary}; exec dotnet {self.assembly}"
        server = self.start("unshare", "--mount", "sh", "-ec", script)
        self.assertIn(f"{server.pid} ", ilk("debug", "--list").stdout)
        self.check_debugging(server, server.pid)

    def test_the_library_runs_as_the_programs_user(self):
        capability = ["--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service"]
        server = self.start(*AS_NOBODY, *capability, "dotnet", self.assembly)
        self.folder.chmod(0o700)
        (status,) = self.check_debugging(server, server.pid, TMPDIR=str(self.folder))
        self.assertRegex(status, rf"Uid:(\t{NOBODY}){{4}}\nGid:(\t{NOBODY}){{4}}\n")
        self.assertRegex(status, rf"Groups:\t{GROUP} ?\n(?s:.*)CapPrm:\t0*(400)?\n")

    def test_a_user_that_it_takes_while_ilk_waits(self):
        script = f"echo; sleep 0.5; exec {' '.join(AS_NOBODY)} dotnet {self.assembly}"
        server = self.start("sh", "-c", script)
        environment = {**os.environ, "DEBUGGER_OF": str(server.pid)}
        Conversation(self, "-p", str(server.pid), env=environment).expect("Attached")
        (status,) = library_holders(server.pid)
        self.assertIn(f"Uid:\t{NOBODY}\t", status)

    def test_a_container(self):
        server, pid = self.start_container(*AS_NOBODY)
        for _ in range(2):  # The second debugger finds the agent there.
            self.check_debugging(server, pid)
        self.assertEqual(list(Path(f"/proc/{pid}/root/tmp").glob("libilk*")), [])

    def test_root_in_a_container_is_debugged_with_the_library_from_outside(self):
        runtime = self.shared / "runtime"
        shutil.copytree(framework(), runtime, ignore=shutil.ignore_patterns("libmscordbi.so"))
        (runtime / "libmscordbi.so").write_text("not to be loaded")
        server, pid = self.start_container(*WITHOUT_CAPABILITIES, runtime=runtime)
        self.check_debugging(server, pid)
        nothing = {"PATH": "/absent", "DOTNET_ROOT": str(runtime), "NUGET_PACKAGES": "/absent"}
        result = debug_attached(pid, env={**os.environ, **nothing}, status=1)
        self.assertIn("it runs as root in a container", result.stderr)
