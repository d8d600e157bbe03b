"""Each package, installed away from the checkout, is a whole ilk."""

import shlex

import support
from shipping import ENVIRONMENT, check_installed, feed, needs_packages, version
from support import dotnet, run

COMPLETION = support.ILK.parent / "completion"
COMMANDS = "asm check dap debug diff dis edit find inline ngen patch trace".split()


@needs_packages
class Packages(support.TestCase):
    def setUp(self):
        super().setUp()
        self.place = self.folder / "in ställ"
        self.place.mkdir()

    def assert_whole(self, prefix):
        check_installed(prefix / "bin" / "ilk", self.folder / "wörk space")
        compat, text = prefix / "libexec" / "ilk" / "compat", self.folder / "Again.il"
        run(compat / "ildasm", self.folder / "wörk space" / "Basic.dll", f"-out={text}")
        run(compat / "ilasm", text)
        self.assertTrue(text.with_suffix(".exe").exists())
        pages = prefix / "share" / "man" / "man1"
        for name in [*COMMANDS, "ngen-install", "ilasm", "ildasm"]:
            self.assertIn(f"\nilk-{name} \\- ", (pages / f"ilk-{name}.1").read_text())
        self.assertIn("tui", (pages / "ilk-debug.1").read_text())
        self.assertTrue((prefix / "share" / "bash-completion" / "completions" / "ilk").exists())

    def test_debian(self):
        (package,) = feed().glob("*.deb")
        run("dpkg-deb", "--extract", package, self.place)
        self.assert_whole(self.place / "usr")
        self.assertTrue((self.place / "usr/share/zsh/vendor-completions/_ilk").exists())
        needs = run("dpkg-deb", "--field", package, "Depends").stdout
        self.assertRegex(needs, "libcapstone.*libzydis")

    def test_tarball(self):
        (package,) = feed().glob("*.tar.gz")
        run("tar", "--extract", "--strip-components=1", "--file", package, "-C", self.place)
        self.assert_whole(self.place)
        self.assertTrue((self.place / "share/zsh/site-functions/_ilk").exists())

    def test_tool(self):
        options = ["--tool-path", self.place, "--source", feed(), "--version", version()]
        cache = {"NUGET_PACKAGES": str(self.folder / "cache")}
        dotnet("tool", "install", "ilk", *options, env={**ENVIRONMENT, **cache})
        check_installed(self.place / "ilk", self.folder / "work")
        temporary = self.folder / "temporary"
        temporary.mkdir()
        run(self.place / "ilk", "dis", status=2, env={**ENVIRONMENT, "TMPDIR": str(temporary)})
        self.assertEqual(list(temporary.iterdir()), [])


class Completion(support.TestCase):
    CASES = {
        "ilk ": COMMANDS,
        "ilk ngen ": ["display", "install", "uninstall"],
        "ilk ngen install --": ["--crossgen", "--debug", "--help", "--optimize"]
        + ["--platform", "--with-dependencies"],
        "ilk debug App.dll --no-": ["--no-just-my-code", "--no-launch-profile"]
        + ["--no-optimize", "--no-precompiled"],
        "ilk dis ": [],
        "ilk dis A.dll --color a": ["always", "auto"],
        "ilk debug -ex -": [],
    }

    def assert_completes(self, shell, script_for):
        environment = {**ENVIRONMENT, "PATH": f"{support.ILK.parent}:{ENVIRONMENT['PATH']}"}
        for line, expected in self.CASES.items():
            with self.subTest(line):
                words = line.split(" ")
                script = script_for(shlex.join(words), len(words), shlex.quote(words[-1]))
                offered = run(shell, "-c", script, env=environment).stdout.split()
                self.assertEqual(sorted(offered), expected)

    def test_bash(self):
        self.assert_completes(
            "bash",
            lambda words, count, last: f"""
                . {shlex.quote(str(COMPLETION / "ilk.bash"))}
                COMP_WORDS=({words}) COMP_CWORD={count - 1}
                _ilk ilk {last}
                echo "${{COMPREPLY[@]}}" """,
        )

    def test_bash_after_an_equals_sign(self):
        for words, expected in [("--debug =", "impl opt\n"), ("--debug = o", "opt\n")]:
            script = f"""
                . "$0"; COMP_WORDS=(ilk asm {words}) COMP_CWORD={len(words.split()) + 1}
                _ilk ilk "${{COMP_WORDS[-1]}}"; echo "${{COMPREPLY[@]}}" """
            self.assertEqual(run("bash", "-c", script, COMPLETION / "ilk.bash").stdout, expected)

    def test_zsh(self):
        self.assert_completes(
            "zsh",
            lambda words, count, last: f"""
                fpath=({shlex.quote(str(COMPLETION))}); autoload _ilk
                _describe() {{ print -l -- ${{(M)${{${{(P)2}}%%:*}}:#$PREFIX*}} }}
                _files _message() {{ }}
                words=({words}) CURRENT={count} PREFIX={last}
                _ilk""",
        )
