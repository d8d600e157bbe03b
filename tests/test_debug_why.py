"""`why`, for each switch that has an effect."""

import json
import re

from debugging import Running, copy_of, debug_attached
from kinds import OFF, TestCase, built, installed, stop_at
from precompiling import precompile


def answer(result):
    return result.stdout[re.search(r"(?m)^\S+ (runs|has no code) ", result.stdout).start():]


class Why(TestCase):
    def why(self, app, subject="Work", kind=None, **options):
        """The answer, whose verdict the runtime's perf map must bear out."""
        if kind:
            text = answer(self.assert_stops_as(app, kind, f"why {subject}", **options))
            self.assertTrue(text.startswith(f"Kinds.Work runs {kind} code.\n"), text)
        else:
            text = answer(self.debug(app, stop_at("total"), "run", f"why {subject}", **options))
        self.assertRegex(text, r"\nTo get \w+ code, .*\.\nTo get \w+ code, .*\.\n$")
        return text

    def test_an_image_that_is_in_use(self):
        self.assert_says(
            self.why(installed(), kind="precompiled, optimised"),
            "ReadyToRun", "Crossgen2", "Ready to Run initialized successfully", "as optimised code",
            "To get jit code, run with --no-precompiled=Kinds.", "say 'deoptimize Kinds.Work'",
        )

    def test_no_image_and_the_first_tier(self):
        self.assert_says(
            self.why(built(), kind="jit, debuggable"),
            "holds no precompiled code", "compiled it quickly", "'ilk ngen install'",
            "DOTNET_TieredCompilation=0",
        )

    def test_the_attribute(self):
        text = self.why(built(optimize=False), kind="jit, debuggable")
        self.assert_says(text, "The DebuggableAttribute of Kinds.dll keeps", "build it for Release")
        text = self.why(installed("--optimize", optimize=False), kind="precompiled, optimised")
        self.assertIn("from optimising, which leaves precompiled code as it is", text)

    def test_the_variables_that_turn_precompiled_code_off(self):
        for name, value in [
            ("DOTNET_ReadyToRun", "0"),
            ("COMPlus_ReadyToRun", "0x0"),
            ("DOTNET_ReadyToRunExcludeList", "A;Kinds"),
        ]:
            text = self.why(installed(), kind="jit, debuggable", variables={name: value})
            setting = f"{name}={value}"
            self.assert_says(text, f"{setting} in the environment turns off", f"remove {setting}")
            self.assertEqual("module on exclusion list" in text, "Exclude" in name)

    def test_the_debugger_s_settings(self):
        for flags, kind, cause in [
            ([OFF, "--no-precompiled"], "jit, debuggable", "debugger's --no-precompiled has set"),
            ([OFF, "--no-optimize"], "precompiled, optimised", "debugger's --no-optimize keeps"),
            ([], None, "The debugger has rewritten it"),
        ]:
            self.assertIn(cause, self.why(installed(), kind=kind, flags=flags))
        self.assert_says(self.why(built(), "Kinds", flags=[]), "It is your code", "--exact=off")

    def test_deoptimising(self):
        commands = stop_at("total"), "run", "deoptimize Add", "why", "continue", "why"
        self.assert_says(
            self.debug(installed(), *commands).stdout,
            "precompiled, optimised code in frame 0. Its next call will run jit, debuggable code.",
            "Kinds.Work runs jit, debuggable code.", "The debugger has deoptimised it",
        )

    def test_tiered_compilation_off(self):
        variables = {"DOTNET_TieredCompilation": "0"}
        text = self.why(installed(), kind="precompiled, optimised", variables=variables)
        self.assertIn("TieredCompilation=0 in the environment keeps precompiled code for", text)
        text = self.why(built(), kind="jit, optimised", variables=variables)
        self.assertIn("TieredCompilation=0 in the environment makes the JIT optimise at", text)

    def test_the_runtime_config_yields_to_the_environment(self):
        app = copy_of(built(), self.folder / "app")
        path = app.with_suffix(".runtimeconfig.json")
        config = json.loads(path.read_text())
        for name in "TieredCompilation", "TieredCompilation.QuickJit":
            config["runtimeOptions"]["configProperties"] = {f"System.Runtime.{name}": False}
            path.write_text(f"// Edited.\r\n{json.dumps(config)}", encoding="utf-8-sig")
            text = self.why(app, kind="jit, optimised")
            self.assertIn(f"System.Runtime.{name}=false in Kinds.runtimeconfig.json makes", text)
        text = self.why(app, kind="jit, debuggable", variables={"DOTNET_TC_QuickJit": "1"})
        self.assertNotIn("runtimeconfig", text)

    def test_minimal_optimisation(self):
        variables = {"DOTNET_JITMinOpts": "1", "DOTNET_TieredCompilation": "0"}
        text = self.why(built(), kind="jit, debuggable", variables=variables)
        self.assert_says(text, "DOTNET_JITMinOpts=1 in the environment keeps", "remove DOTNET_JIT")

    def test_folklore(self):
        app = copy_of(installed(), self.folder / "app")
        app.with_suffix(".ini").write_text("[.NET Framework Debugging Control]\nAllowOptimize=0\n")
        variables = {"DOTNET_ReadyToRun_ExcludeList": "Kinds", "COMPlus_ZapDisable": "1"}
        text = self.why(app, kind="precompiled, optimised", variables=variables)
        self.assertEqual(
            re.findall(r"- (\S+) has no effect", text),
            ["DOTNET_ReadyToRun_ExcludeList=Kinds", "COMPlus_ZapDisable=1", "Kinds.ini"],
        )

    def test_a_hot_method(self):
        commands = stop_at("last"), "run", "why Work", "why Eager", "why Plain", "why Sort"
        self.assert_says(
            self.debug(installed(), *commands, arguments=["hot"]).stdout,
            "Kinds.Work runs jit, optimised", "so the JIT has replaced its precompiled code",
            "Kinds.Eager runs jit, optimised", "marked AggressiveOptimization",
            "Kinds.Plain runs precompiled, debuggable", "marked NoOptimization",
            "Kinds.Sort has no code of its own yet",
        )

    def test_a_method_that_was_left_to_the_jit(self):
        app = copy_of(built(), self.folder / "app")
        only = ["--singlemethodtypename", "Kinds,Kinds", "--singlemethodname", "Leaf"]
        precompile(app, app, *only)
        self.assertIn("left this method to the JIT", self.why(app, kind="jit, debuggable"))

    def test_an_image_of_a_version_that_the_runtime_refuses(self):
        app = copy_of(installed(), self.folder / "app")
        image = app.read_bytes()
        app.write_bytes(re.sub(rb"RTR\0..", b"RTR\0\x63\0", image, count=1, flags=re.S))
        text = self.why(app, kind="jit, debuggable")
        self.assert_says(text, "unsupported header version", "ReadyToRun 99.", "does not know")

    def test_modules(self):
        self.assertIn("Kinds.dll runs precompiled, optimised", self.why(installed(), "Kinds.dll"))
        self.assert_says(
            self.why(built(), "System.Private.CoreLib", variables={"DOTNET_ReadyToRun": "0"}),
            "System.Private.CoreLib.dll runs jit, optimised", "DOTNET_ReadyToRun=0",
        )

    def test_after_an_attach_it_reads_the_process_s_environment(self):
        environment = self.environment(DOTNET_ReadyToRunExcludeList="Kinds")
        server = Running(self, "dotnet", installed(), "serve", env=environment)
        self.assert_says(
            debug_attached(server.pid, "why Kinds", "why System.Console").stdout,
            "Kinds.dll runs jit", "ExcludeList=Kinds in the", "System.Console.dll runs precompiled",
        )

    def test_the_user_s_own_log_is_read_and_kept(self):
        variables = {"DOTNET_ReadyToRunLogFile": str(self.folder / "mine")}
        self.assertIn("initialized successfully", self.why(installed(), variables=variables))
        self.assertEqual(len(list(self.folder.glob("mine.*"))), 1)

    def test_bad_subjects(self):
        commands = "why Work", stop_at("total"), "run", "why Nothing", "why Nothing.dll"
        self.assert_says(
            self.debug(built(), *commands, status=1).stderr,
            "not being run", "no loaded module has a method named Nothing",
            "no loaded module is named Nothing.dll",
        )
