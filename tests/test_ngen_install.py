"""`ilk ngen install` and `uninstall`, with the real crossgen2, judged by the real runtime."""

import hashlib
import json
import os
import shutil
import signal
import struct
import subprocess
from pathlib import Path

from debugging import Running, copy_of, has_ended, wait_until
from installing import SOURCES, SUFFIX, build_app, contents, install, observed, uninstall
from precompiling import crossgen, major_of, precompile
from support import (
    ILK,
    ROOT,
    TestCase,
    compile_program,
    dotnet,
    ilk,
    framework,
    line_of,
    older_runtime,
    reference_pack,
)

JIT = ["app=jit", "library=jit"]
APP_ONLY = ["app=precompiled", "library=jit"]
BOTH = ["app=precompiled", "library=precompiled"]


def kept(assembly):
    return Path(f"{assembly}{SUFFIX}")


def sha256(data):
    return hashlib.sha256(data).digest()


def format_one(original, image, major, flags):
    """A kept original as docs/ngen.md describes it."""
    data = b"ilk orig" + struct.pack("<II32sIIQ", 1, 1, sha256(image), major, flags, len(original))
    return data + original + sha256(data + original)


class InstallCase(TestCase):
    """Each test has a copy of a Debug build, in a folder with an awkward name."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        crossgen()
        cls.debug_build = build_app(cls.shared / "debug")

    def setUp(self):
        super().setUp()
        self.home = self.folder / "my äpp 日本"
        self.app = copy_of(self.debug_build, self.home)
        self.library = self.home / "Library.dll"
        self.config = self.home / "App.runtimeconfig.json"
        self.built = contents(self.home)

    def assert_contents(self, expected):
        found = contents(self.home)
        names = found.keys() | expected.keys()
        self.assertEqual([name for name in names if found.get(name) != expected.get(name)], [])

    def assert_refused(self, action, message, *arguments, **options):
        """The command names the cause, and changes nothing."""
        before = contents(self.home)
        result = action(*(arguments or [self.app]), status=1, **options)
        self.assertRegex(result.stderr, message)
        self.assert_contents(before)

    def write_dependencies(self, target, **libraries):
        """`libraries` gives the type of each, whose assembly has the same name."""
        assets = {name: {"runtime": {f"lib/{name}.dll": {}}} for name in libraries}
        kinds = {name: {"type": kind} for name, kind in libraries.items()}
        whole = {"runtimeTarget": {"name": target}, "targets": {target: assets}, "libraries": kinds}
        (self.home / "App.deps.json").write_text(json.dumps(whole))


class Installing(InstallCase):
    def test_debug_build_gets_debuggable_code_and_keeps_its_pdb(self):
        line = str(line_of(SOURCES / "App.cs", "new StackFrame"))
        self.assertEqual(observed(self.app), JIT)
        self.assertEqual(
            install("App.dll", cwd=self.home).stdout,
            f"App.dll: precompiled for .NET {major_of()}, debuggable "
            "(its DebuggableAttribute disables optimisation)\n",
        )
        self.assertEqual(observed(self.app, "locals", "line"), [*APP_ONLY, "debuggable", line])
        self.assertEqual(uninstall("App.dll", cwd=self.home).stdout, "App.dll: restored\n")
        self.assert_contents(self.built)

    def test_release_build_gets_optimised_code_and_keeps_its_embedded_pdb(self):
        app = build_app(self.folder / "release", optimize=True, pdb="embedded")
        line = str(line_of(SOURCES / "App.cs", "new StackFrame"))
        self.assertIn("optimised (its DebuggableAttribute allows", install(app).stdout)
        self.assertEqual(observed(app, "locals", "line"), [*APP_ONLY, "optimised", line])
        self.assertIn("debuggable (--debug says so)", install("--debug", app).stdout)
        self.assertEqual(observed(app, "locals"), [*APP_ONLY, "debuggable"])

    def test_other_kind_of_code_is_made_from_the_same_original(self):
        install(self.app)
        self.assertIn("optimised (--optimize says so)", install("--optimize", self.app).stdout)
        self.assertEqual(observed(self.app, "locals"), [*APP_ONLY, "optimised"])
        uninstall(self.app)
        self.assert_contents(self.built)

    def test_code_for_another_platform(self):
        def target():
            return json.loads(ilk("ngen", "display", "--json", self.app).stdout)["target"]

        self.assertIn("on linux-arm64, ", install("--platform", "linux-arm64", self.app).stdout)
        self.assertEqual(target(), "linux-arm64")
        install(self.app)
        self.assertEqual(observed(self.app), APP_ONLY)
        self.write_dependencies(".NETCoreApp,Version=v10.0/linux-arm64")
        install(self.app)
        self.assertEqual(target(), "linux-arm64")
        uninstall(self.app)
        self.assertEqual(self.app.read_bytes(), self.built["App.dll"])

    def test_second_install_touches_nothing(self):
        def stamps():
            return {path: path.stat().st_ctime_ns for path in [self.home, *self.home.iterdir()]}

        install("--with-dependencies", self.app)
        before = stamps()
        result = install("--with-dependencies", self.app)
        self.assertEqual(result.stdout.count("already precompiled"), 2)
        self.assertEqual(stamps(), before)

    def test_dependencies_that_cannot_be_precompiled_are_passed_over(self):
        (self.home / "Native.dll").write_text("junk")
        (self.home / "Gone.dll").symlink_to("nowhere")
        shutil.copy(reference_pack() / "System.Formats.Tar.dll", self.home)
        shutil.copy(framework() / "System.Web.HttpUtility.dll", self.home)
        before = contents(self.home)
        output = install("--with-dependencies", self.app).stdout
        self.assertIn("Native.dll: passed over (not an assembly", output)
        self.assertIn("Tar.dll: passed over (it is a reference assembly", output)
        self.assertIn("HttpUtility.dll: passed over (it is already precompiled", output)
        self.assertEqual(observed(self.app), BOTH)
        self.assertEqual(len(uninstall("--with-dependencies", self.app).stdout.splitlines()), 2)
        self.assert_contents(before)

    def test_deps_json_says_which_libraries_are_the_apps_own(self):
        for name in ["Stranger.dll", "Runtime.dll"]:
            shutil.copy(self.library, self.home / name)
        self.write_dependencies("net/linux-x64", Library="package", Runtime="runtimepack")
        install("--with-dependencies", self.app)
        self.assertEqual(set(self.home.glob(f"*{SUFFIX}")), {kept(self.app), kept(self.library)})

    def test_library_that_is_linked_from_elsewhere_is_taken_only_by_name(self):
        shared = self.library.rename(self.folder / "Library.dll")
        self.library.symlink_to(shared)
        self.assertIn("leads out of the app's", install("--with-dependencies", self.app).stderr)
        self.assertEqual(observed(self.app), APP_ONLY)
        install(self.library)
        self.assertTrue(self.library.is_symlink())
        self.assertEqual(observed(self.app), BOTH)

    def test_mode_is_kept_and_a_hard_link_is_not_written_through(self):
        self.app.chmod(0o640)
        os.link(self.app, self.folder / "obj.dll")
        install(self.app)
        for path in [self.app, kept(self.app)]:
            self.assertEqual(path.stat().st_mode & 0o777, 0o640)
        self.assertEqual((self.folder / "obj.dll").read_bytes(), self.built["App.dll"])

    def test_running_app_is_not_disturbed(self):
        running = Running(self, "dotnet", self.app)
        install("--with-dependencies", self.app)
        self.assertEqual(running.answer("four"), "12")

    def test_installs_at_once_take_turns(self):
        command = [ILK, "ngen", "install", "--with-dependencies", self.app]
        installs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
        outputs = [each.communicate()[0] for each in installs]
        self.assertEqual(sorted(output.count("already") for output in outputs), [0, 2, 2])
        uninstall("--with-dependencies", self.app)
        self.assert_contents(self.built)

    def test_runtime_config_as_people_save_it(self):
        wanted = f'{{"name": "Microsoft.NETCore.App", /* "x" */ "version": "{major_of()}.0.0"}}'
        text = (
            '\ufeff// By hand\r\n{"runtimeOptions": {\r\n'
            '"configProperties": {"Home": "a//b\\"/*", "Mask": 18446744073709551615},\r\n'
            f'"frameworks": [{wanted}]}}}}\r\n'
        )
        self.config.write_text(text, encoding="utf-8")
        install(self.app)
        self.assertEqual(observed(self.app), APP_ONLY)

    def test_app_that_rolls_forward_gets_code_for_the_runtime_that_it_finds(self):
        wanted = {"name": "Microsoft.NETCore.App", "version": "6.0.0"}
        options = {"framework": wanted, "rollForward": "LatestMajor"}
        self.config.write_text(json.dumps({"runtimeOptions": options}))
        self.assertIn(f"for .NET {major_of()},", install(self.app).stdout)
        self.assertEqual(observed(self.app), APP_ONLY)

    def install_on(self, major):
        runtime, environment = older_runtime(self, major)
        app = build_app(self.folder / "older", runtime=runtime)
        result = install("--with-dependencies", app, env=environment)
        self.assertIn(f"for .NET {major},", result.stdout)
        self.assertEqual(observed(app, env=environment), BOTH)
        message = f"is for .NET {major}, but the app runs on .NET {major_of()}"
        self.assert_refused(install, message, "--crossgen", crossgen(major), self.app)
        shutil.copy(app, self.app)
        self.assert_refused(install, f"already precompiled for .NET {major} on linux-x64")

    def test_dotnet_8(self):
        self.install_on(8)

    def test_dotnet_9(self):
        self.install_on(9)


class Originals(InstallCase):
    def rebuild(self):
        compile_program(self.library, SOURCES / "Library.cs", target="library", optimize=True)
        return self.library.read_bytes()

    def test_newer_build_is_never_overwritten(self):
        install(self.library)
        newer = self.rebuild()
        self.assertIn("removed its stale original", uninstall(self.library).stdout)
        self.assertEqual(self.library.read_bytes(), newer)
        self.assertFalse(kept(self.library).exists())

    def test_newer_build_that_another_tool_precompiled_is_never_overwritten(self):
        install(self.library)
        self.rebuild()
        newer = precompile(self.library, self.library).read_bytes()
        self.assertIn("removed its stale original", uninstall(self.library).stdout)
        self.assertEqual(self.library.read_bytes(), newer)
        self.assert_refused(uninstall, "no original is kept", self.library)

    def test_install_after_a_newer_build_keeps_that(self):
        install(self.library)
        newer = self.rebuild()
        install(self.library)
        uninstall(self.library)
        self.assertEqual(self.library.read_bytes(), newer)

    def test_deleted_assembly_does_not_come_back(self):
        install("--with-dependencies", self.app)
        self.library.unlink()
        uninstall("--with-dependencies", self.app)
        self.assert_contents({n: data for n, data in self.built.items() if n != "Library.dll"})

    def test_original_outlasts_damage_to_its_image(self):
        install(self.app)
        image = self.app.read_bytes()
        self.app.write_bytes(image + b"signature")
        self.assert_refused(uninstall, "altered since it was precompiled")
        self.app.write_bytes(image[:200])
        self.assert_refused(uninstall, "cut short")

    def test_folder_can_be_moved(self):
        install(self.app)
        self.home = self.home.rename(self.folder / "moved")
        uninstall(self.home / "App.dll")
        self.assert_contents(self.built)

    def test_format_one_is_written_and_read_as_documented(self):
        original = self.built["App.dll"]
        install(self.app)
        expected = format_one(original, self.app.read_bytes(), major_of(), 1)
        self.assertEqual(kept(self.app).read_bytes(), expected)
        image = precompile(self.debug_build, self.app, "-O").read_bytes()
        kept(self.app).write_bytes(format_one(original, image, 8, 0))
        uninstall(self.app)
        self.assert_contents(self.built)

    def test_image_for_another_runtime_is_made_again(self):
        install(self.app)
        kept(self.app).write_bytes(format_one(self.built["App.dll"], self.app.read_bytes(), 8, 1))
        self.assertIn(f"App.dll: precompiled for .NET {major_of()}", install(self.app).stdout)

    def test_damaged_or_later_original_is_left_alone(self):
        install(self.app)
        whole = kept(self.app).read_bytes()
        cases = [
            (b"", "is damaged"),
            (whole[:-1], "is damaged"),
            (whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:], "is damaged"),
            (whole[:12] + b"\xff" * 4 + whole[16:], "is damaged"),
            (whole[:8] + b"\2" + whole[9:], "has format 2, which needs a later release"),
        ]
        for number, (data, message) in enumerate(cases):
            with self.subTest(number):
                kept(self.app).write_bytes(data)
                self.assert_refused(uninstall, message)
                self.assert_refused(install, message)


class Failures(InstallCase):
    def compiler_that(self, action):
        """Flags for the real crossgen2, behind a script that acts when it comes to the library."""
        script = self.folder / "crossgen2"
        script.write_text(
            f'#!/bin/sh\ncase "$1" in */Library.dll) {action};; esac\nexec "{crossgen()}" "$@"\n',
            encoding="utf-8",
        )
        script.chmod(0o755)
        return ["--crossgen", script, "--with-dependencies", self.app]

    def test_failure_in_the_last_file_changes_none(self):
        arguments = self.compiler_that(f'exec "{crossgen()}" --targetarch vax "$@"')
        self.assert_refused(install, "cannot precompile .*Library.dll: crossgen2 .*vax", *arguments)

    def test_build_during_an_install_wins(self):
        result = install(*self.compiler_that(f'echo newer > "{self.app}"'), status=1)
        self.assertRegex(result.stderr, "another program has changed .*App.dll")
        self.assert_contents({**self.built, "App.dll": b"newer\n"})

    def interrupt(self, number):
        mark = self.folder / "pid"
        arguments = self.compiler_that(f'echo $$ > "{mark}"; exec sleep 600')
        process = subprocess.Popen([ILK, "ngen", "install", *arguments])
        self.addCleanup(process.kill)
        wait_until(lambda: mark.exists() and mark.read_text())
        process.send_signal(number)
        self.assertEqual(process.wait(), -number)
        wait_until(lambda: has_ended(int(mark.read_text())))

    def test_terminated_install_tidies_up(self):
        self.interrupt(signal.SIGTERM)
        self.assert_contents(self.built)

    def test_killed_install_is_tidied_up_by_the_next_command(self):
        self.interrupt(signal.SIGKILL)
        self.assertEqual(observed(self.app), JIT)
        self.assertIn("nothing to restore", uninstall(self.app).stdout)
        self.assert_contents(self.built)

    def test_files_that_cannot_be_precompiled(self):
        (self.home / "Cut.dll").write_bytes(self.built["App.dll"][:1500])
        for platform in ["x86", "arm64"]:
            output, flags = self.home / f"{platform}.dll", [f"-platform:{platform}"]
            compile_program(output, SOURCES / "Library.cs", target="library", flags=flags)
        cases = {
            "Missing.dll": "No such file",
            ".": "it is a folder",
            "App.pdb": "not an assembly",
            "Cut.dll": "cut short",
            "x86.dll": "built for x86",
            "arm64.dll": "built for arm64",
        }
        for name, message in cases.items():
            with self.subTest(name):
                self.assert_refused(install, message, self.app, self.home / name)

    def test_image_for_another_platform_is_named(self):
        for system, cpu in [("windows", "x64"), ("linux", "arm64")]:
            precompile(self.debug_build, self.app, "--targetos", system, "--targetarch", cpu)
            for action in [install, uninstall]:
                self.assert_refused(action, f"precompiled for .NET {major_of()} on {system}-{cpu}")

    def test_image_of_a_later_runtime_is_named(self):
        image = bytearray(precompile(self.debug_build, self.app).read_bytes())
        struct.pack_into("<HH", image, image.index(b"RTR\0") + 4, 99, 1)
        self.app.write_bytes(image)
        self.assert_refused(install, "ReadyToRun version 99.1 is newer")

    def test_a_platform_that_cannot_be_served_is_named(self):
        self.write_dependencies(".NETCoreApp,Version=v10.0/win-x86")
        self.assert_refused(install, "and not for win-x86")
        self.write_dependencies(".NETCoreApp,Version=v10.0/win-x64")
        message = "App.dll is built for win-x64, where code for osx-x64 would not load"
        self.assert_refused(install, message, "--platform", "osx-x64", self.app)

    def test_runtime_configs_at_fault(self):
        def asking(**wanted):
            return json.dumps({"runtimeOptions": {"framework": wanted}})

        cases = {
            "{\n/* a\nb */\n,}": "App.runtimeconfig.json: line 4 is not JSON",
            "{}": "names no framework",
            asking(name="Microsoft.NETCore.App"): "without a name or a version",
            asking(name="Microsoft.NETCore.App", version="99.0.0"): "99.0.0, which is not",
            asking(name="Microsoft.NETCore.App", version="4.0.0"): "4.0.0, which is not installed",
        }
        for text, message in cases.items():
            with self.subTest(message):
                self.config.write_text(text)
                self.assert_refused(install, message)
        self.config.unlink()
        self.assert_refused(install, "there is no App.runtimeconfig.json")

    def test_library_of_two_apps(self):
        shutil.copy(self.app, self.home / "Tool.dll")
        shutil.copy(self.config, self.home / "Tool.runtimeconfig.json")
        self.assert_refused(install, "may belong to App.dll or Tool.dll", self.library)

    def test_wrong_compilers(self):
        cases = {
            self.folder: "--crossgen: there is no crossgen2 at",
            self.config: "--crossgen: .*Permission denied",
            self.debug_build: "--crossgen: .*does not give its version",
        }
        for path, message in cases.items():
            with self.subTest(message):
                self.assert_refused(install, message, "--crossgen", path, self.app)

    def test_wrong_calls(self):
        self.assertIn("expected an assembly", install(status=2).stderr)
        self.assertIn("exclude each", install("--debug", "--optimize", self.app, status=2).stderr)
        self.assertIn("unknown option --debug", uninstall("--debug", self.app, status=2).stderr)


class WithTheSdk(InstallCase):
    def only_feed(self, feed):
        """An environment with an empty cache, and a NuGet.config above the app with one source."""
        sources = f'<packageSources><clear/><add key="local" value="{feed}"/></packageSources>'
        (self.folder / "NuGet.config").write_text(f"<configuration>{sources}</configuration>")
        return {**os.environ, "NUGET_PACKAGES": str(self.folder / "cache")}

    def test_without_a_feed_the_message_names_the_flag_that_helps(self):
        environment = self.only_feed(self.folder / "missing")
        self.assert_refused(install, "--crossgen PATH.*NU1301", env=environment)
        install("--crossgen", crossgen().parent.parent, self.app, env=environment)
        self.assertEqual(observed(self.app), APP_ONLY)

    def test_post_build_step(self):
        """The first build also gets crossgen2, from the project's feed."""
        environment = self.only_feed(crossgen().parent.parent)
        environment["PATH"] = f"{ILK.parent}:{os.environ['PATH']}"
        project = self.folder / "prøject 1"
        shutil.copytree(SOURCES, project)
        manual = (ROOT / "docs" / "ngen.md").read_text(encoding="utf-8")
        target = manual[manual.index("<Target"):manual.index("</Target>")] + "</Target>"
        (project / "App.csproj").write_text(
            '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType>'
            f"<TargetFramework>net{major_of()}.0</TargetFramework></PropertyGroup>"
            f"{target}</Project>"
        )
        (self.folder / "Directory.Build.props").write_text(
            "<Project><PropertyGroup><TreatWarningsAsErrors>true</TreatWarningsAsErrors>"
            "<UseSharedCompilation>false</UseSharedCompilation><RunAnalyzers>false</RunAnalyzers>"
            "</PropertyGroup></Project>"
        )
        output = project / "bin" / "Debug" / f"net{major_of()}.0"

        def build(*flags):
            dotnet("build", project, "--disable-build-servers", *flags, env=environment)
            return observed(output / "App.dll", input="four")

        self.assertEqual(build(), [*BOTH, "12"])
        self.assertTrue(any((self.folder / "cache").glob("*crossgen2*")))
        first = contents(output)
        self.assertEqual(build("--no-restore"), [*BOTH, "12"])
        self.assertTrue(contents(output) == first)
        source = project / "Library.cs"
        source.write_text(source.read_text().replace("3 *", "5 *"))
        self.assertEqual(build("--no-restore"), [*BOTH, "20"])

        uninstall(output / "App")
        compiled = project / "obj" / "Debug" / output.name / "App.dll"
        self.assertEqual((output / "App.dll").read_bytes(), compiled.read_bytes())
