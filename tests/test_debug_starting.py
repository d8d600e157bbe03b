"""Starting from a project, and with launchSettings.json and an environment file."""

import json

from dap_client import Client, Refused, TestCase
from debugging import debug
from support import compile_program, framework

SOURCE = """
System.Console.Write(string.Join("|", args) + ";");
foreach (var name in new[] { "A", "B", "C", "ASPNETCORE_URLS" })
    System.Console.Write(System.Environment.GetEnvironmentVariable(name) + ";");
"""
PROFILES = {
    "IIS": {"commandName": "IISExpress", "environmentVariables": {"A": "iis"}},
    "http": {
        "commandName": "Project",
        "commandLineArgs": 'one "two three"',
        "applicationUrl": "url",
        "environmentVariables": {"A": "profile", "B": "profile", "C": "profile"},
    },
}


class Starting(TestCase):
    def setUp(self):
        super().setUp()
        (self.folder / "App.cs").write_text(SOURCE)
        (self.folder / "Properties").mkdir()
        settings = "// As an editor saves it.\r\n" + json.dumps({"profiles": PROFILES})
        (self.folder / "Properties" / "launchSettings.json").write_text(settings, "utf-8-sig")
        (self.folder / "vars.env").write_text('# note\r\n\r\nexport C = "x\\ny"\r\n', "utf-8-sig")

    def launched(self, **settings):
        client = Client(self)
        assembly = self.folder / "App.dll"
        if not assembly.exists():
            compile_program(assembly, self.folder / "App.cs")
        client.launch(assembly, cwd=self.folder, **settings)
        client.exit_code()
        return client

    def test_profiles_and_variables_in_an_editor(self):
        for settings, expected in [
            ({}, "one|two three;profile;profile;profile;url;"),
            ({"launchSettingsProfile": "iis"}, ";iis;;;;"),
            ({"launchSettingsProfile": None}, ";;;;;"),
            (
                {"args": ["own"], "env": {"B": "env", "C": "env"}, "envFile": "vars.env"},
                "own;profile;env;x\ny;url;",
            ),
        ]:
            with self.subTest(settings):
                self.assertEqual(self.launched(**settings).output("stdout"), expected)

    def test_what_cannot_be_honoured_is_told(self):
        client = self.launched(suppressJITOptimizations=True, requireExactSource=False)
        self.assertIn("'suppressJITOptimizations' has no effect", client.output("console"))
        self.assertNotIn("requireExactSource", client.output("console"))
        (self.folder / "bad.env").write_text("no secret here\n")
        for settings, message in [
            ({"launchSettingsProfile": "https"}, "there is no profile named https"),
            ({"envFile": "none.env"}, "cannot read .*none.env"),
            ({"envFile": "bad.env"}, "expected NAME=VALUE, not a line that starts with 'no'"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(Refused, message):
                self.launched(**settings)

    def test_a_folder_is_built_and_started_with_its_profile(self):
        self.assertIn("has no project", debug(self.folder, "run", status=1).stderr)
        (self.folder / "App.csproj").write_text(
            f"""<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
                  <OutputType>Exe</OutputType><NuGetAudit>false</NuGetAudit>
                  <TargetFramework>net{framework().name.split(".")[0]}.0</TargetFramework>
                </PropertyGroup></Project>"""
        )
        flags = ["--env", "C=flag", "--env-file", self.folder / "vars.env"]
        result = debug(self.folder, "break App.cs:2", "run", "continue", flags=flags)
        self.assert_says(result.stdout, "App.cs:2", "one|two three;profile;profile;flag;url;")

    def test_a_file_that_does_not_compile_gives_the_compilers_error(self):
        (self.folder / "App.cs").write_text("#:property PublishAot=false\nint a = nothing;")
        self.assertIn("error CS0103", debug(self.folder / "App.cs", "run", status=1).stderr)
