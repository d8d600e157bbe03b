"""Which installation, framework version and package folder ilk takes, judged by .NET itself."""

import json
import os
import re
import shutil
from pathlib import Path

from support import TestCase, dotnet, dotnet_root, framework, ilk, run, write_runtime_config

BASE, WEB = "Microsoft.NETCore.App", "Microsoft.AspNetCore.App"
APP = """.assembly extern System.Runtime {} .assembly extern Lib {} .assembly App {}
.method static void Main() { .entrypoint ret }"""
STEERING = ("DOTNET_ROOT", "DOTNET_ROLL_FORWARD", "NUGET_PACKAGES", "DOTNET_CLI_HOME")


def environment(**changes):
    kept = {name: value for name, value in os.environ.items() if not name.startswith(STEERING)}
    return kept | {name: str(value) for name, value in changes.items()}


class FindingCase(TestCase):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.app = self.folder / "app" / "App.dll"
        self.app.parent.mkdir()
        ilk("asm", "-", "-o", self.app, input=APP)

    def installation(self, name):
        """A folder with the real host, and no framework yet."""
        root = self.folder / name
        (root / "shared").mkdir(parents=True)
        shutil.copy(dotnet_root() / "dotnet", root)
        (root / "host").symlink_to(dotnet_root() / "host")
        return root

    def add_framework(self, root, version, name=BASE):
        folder = root / "shared" / name / version
        folder.mkdir(parents=True)
        (folder / f"{name}.deps.json").write_text("{}")
        (folder / f"{name}.dll").touch()
        return folder

    def ask_for(self, *frameworks, config=None, **options):
        options["frameworks"] = [{"name": name, "version": version} for name, version in frameworks]
        config = config or self.app.with_suffix(".runtimeconfig.json")
        config.write_text(json.dumps({"runtimeOptions": options}))

    def frameworks_of_ngen(self, major, env):
        """The folders whose files `ngen install` gives to a stand-in for crossgen2."""
        crossgen, log = self.folder / "crossgen2", self.folder / "arguments"
        log.write_text("")
        crossgen.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo {major}.0.0 && exit\n'
            f"printf '%s\\n' \"$@\" >'{log}'; exit 1\n"
        )
        crossgen.chmod(0o755)
        said = ilk("ngen", "install", "--crossgen", crossgen, self.app, env=env, status=1).stderr
        folders = {Path(line).parent for line in log.read_text().splitlines() if "/shared/" in line}
        if not folders:
            self.assertIn("which is not installed", said)
        return folders


class FrameworkVersions(FindingCase):
    VERSIONS = """2.0.1 2.0.9 2.0.10 2.0.11-servicing 2.2.0 2.2.3 2.4.0 2.5.0-preview.1
        3.0.0-preview.7.1 3.0.0-rc.2 3.0.0-rc.10 4.1.0 4.1.1 4.2.0 5.0.0-alpha 2.0.99.bak""".split()

    def setUp(self):
        super().setUp()
        self.root = self.installation("dotnet")
        for version in self.VERSIONS:
            self.add_framework(self.root, version)
        (self.root / "shared" / BASE / "2.0.12").mkdir()

    def assert_as_host(self, expected, **variables):
        env = environment(DOTNET_ROOT=self.root, PATH=self.root, **variables)
        trace = run(self.root / "dotnet", self.app, env=env | {"COREHOST_TRACE": "1"}, status=None)
        last = {Path(path).parent.name: Path(path)
                for path in re.findall(r"Chose FX version \[(.*)\]", trace.stderr)}
        self.assertEqual(last[BASE].name if last else None, expected)
        major = (expected or "1")[0]
        self.assertEqual(self.frameworks_of_ngen(major, env), set(last.values()))

    def test_policies(self):
        for version, options, expected in [
            ("2.0.0", {}, "2.0.10"),
            ("2.0.12", {}, "2.2.3"),
            ("2.4.1", {}, "2.5.0-preview.1"),
            ("2.6.0", {}, None),
            ("3.0.0", {}, None),
            ("3.0.0-preview.8", {}, "3.0.0-rc.2"),
            ("3.0.0-rc.3", {}, "3.0.0-rc.10"),
            ("2.0.9", {"rollForward": "Disable"}, "2.0.9"),
            ("2.0.8", {"rollForward": "Disable"}, None),
            ("2.1.0", {"rollForward": "LatestPatch"}, None),
            ("2.0.0", {"rollForward": "latestminor"}, "2.4.0"),
            ("2.6.0", {"rollForward": "Major"}, "4.1.1"),
            ("2.0.0", {"rollForward": "LatestMajor"}, "4.2.0"),
            ("2.0.2", {"applyPatches": False}, "2.0.9"),
            ("2.1.0", {"rollForwardOnNoCandidateFx": 0}, None),
            ("1.0.0", {"rollForwardOnNoCandidateFx": 2}, "2.0.10"),
        ]:
            with self.subTest(version, **options):
                self.ask_for((BASE, version), **options)
                self.assert_as_host(expected)

    def test_variables(self):
        self.ask_for((BASE, "2.0.0"), rollForward="LatestMinor")
        self.assert_as_host("4.2.0", DOTNET_ROLL_FORWARD="LatestMajor")
        self.assert_as_host("2.5.0-preview.1", DOTNET_ROLL_FORWARD_TO_PRERELEASE=1)
        self.ask_for((BASE, "1.0.0"))
        self.assert_as_host("2.0.10", DOTNET_ROLL_FORWARD_ON_NO_CANDIDATE_FX=2)

    def test_a_framework_decides_which_base_goes_with_it(self):
        config = self.add_framework(self.root, "2.2.1", WEB) / f"{WEB}.runtimeconfig.json"
        self.ask_for((BASE, "2.2.1"), config=config, rollForward="LatestPatch")
        for frameworks in [(WEB, "2.0.0")], [(BASE, "2.0.0"), (WEB, "2.0.0")]:
            for policy in "Minor", "LatestMajor":
                with self.subTest(frameworks, policy=policy):
                    self.ask_for(*frameworks, rollForward=policy)
                    self.assert_as_host("2.2.3")


class Installations(FindingCase):
    def working_installation(self, name):
        """One that runs programs, and whose framework also has a Lib that tells which it is."""
        root = self.installation(name)
        folder = root / "shared" / BASE / framework().name
        folder.mkdir(parents=True)
        for file in framework().iterdir():
            (folder / file.name).symlink_to(file)
        ilk("asm", "-", "-o", folder / "Lib.dll", input=f".assembly Lib {{ .ver {name}:0:0:0 }}")
        return root

    def assert_all_take(self, root, env):
        folders = self.frameworks_of_ngen(framework().name.split(".")[0], env)
        self.assertEqual({folder.parents[2] for folder in folders}, {root})
        text = self.app.with_name("Resolved.dll")
        ilk("asm", "-", "-o", text, input=APP, env=env)
        self.assertRegex(ilk("dis", text).stdout, rf"extern Lib\s*{{\s*\.ver {root.name}:")
        traced = ["--env", "COREHOST_TRACE=1", "--batch", "-ex", "run", self.app]
        said = ilk("debug", *traced, env=env, merge=True).stdout
        self.assertIn(f"Chose FX version [{root}/", said)

    def test_the_tools_and_the_debugger_take_the_same_one(self):
        first, second = self.working_installation("1"), self.working_installation("2")
        stale = self.installation("stale")
        self.add_framework(stale, "2.0.0")
        write_runtime_config(self.app)
        for root, variables in [
            (first, {"DOTNET_ROOT": first, "PATH": second}),
            (second, {"DOTNET_ROOT_X64": second, "DOTNET_ROOT": first, "PATH": first}),
            (second, {"DOTNET_ROOT": stale, "PATH": f"{stale}:{second}:{first}"}),
        ]:
            with self.subTest(variables):
                self.assert_all_take(root, environment(**variables))

    def test_the_debugger_runs_a_wrapper_script(self):
        wrapper = self.folder / "dotnet"
        wrapper.write_text(f'#!/bin/sh\necho wrapped\nexec "{dotnet_root()}/dotnet" "$@"\n')
        wrapper.chmod(0o755)
        env = environment(PATH=f"{self.folder}:{dotnet_root()}")
        self.assertIn("wrapped\n", ilk("debug", "--batch", "-ex", "run", self.app, env=env).stdout)


class PackageFolders(FindingCase):
    def assert_as_nuget(self, expected, **variables):
        env = environment(HOME=self.folder / "home", **variables)
        (self.folder / "home").mkdir(exist_ok=True)
        question = "nuget", "locals", "global-packages", "--list", "--force-english-output"
        answer = dotnet(*question, cwd=self.app.parent, env=env).stdout
        self.assertEqual(Path(answer.split("global-packages: ")[1].strip()), self.folder / expected)
        library = self.folder / expected / "lib" / "Lib.dll"
        library.parent.mkdir(parents=True)
        ilk("asm", "-", "-o", library, input=".assembly Lib { .ver 7:0:0:0 }")
        ilk("asm", "-", "-o", self.app, input=APP, env=env)
        self.assertRegex(ilk("dis", self.app).stdout, r"extern Lib\s*{\s*\.ver 7:")
        shutil.rmtree(library.parent)

    def configure(self, path, settings):
        (self.folder / path).write_text(f"<configuration>{settings}</configuration>")

    def test_each_setting_overrides_those_before_it(self):
        dependencies = {
            "targets": {"": {"Lib": {"runtime": {"Lib.dll": {}}}}},
            "libraries": {"Lib": {"path": "lib"}},
        }
        self.app.with_suffix(".deps.json").write_text(json.dumps(dependencies))
        setting = '<config><add key="globalPackagesFolder" value="{}" /></config>'
        self.assert_as_nuget("home/.nuget/packages")
        self.assert_as_nuget("cli/.nuget/packages", DOTNET_CLI_HOME=self.folder / "cli")

        self.configure("home/.nuget/NuGet/NuGet.Config", setting.format(self.folder / "user"))
        self.configure("app/nuget.config", f"<!-- {setting.format('commented')} --><config />")
        self.assert_as_nuget("user")

        self.configure("NuGet.Config", setting.format("a&amp;b/%WHERE%"))
        self.assert_as_nuget("a&b/here", WHERE="here")
        self.assert_as_nuget("named", NUGET_PACKAGES=self.folder / "named")
