"""The syntax of options, and that help, man pages, completion and the docs name the same ones."""

import functools
import re

from support import ILK, ROOT, TestCase, ilk, run

TEXT = ".assembly A {} .class C { .method static void M() { ret } }"
OPTION = r"(?<![\w/=-])--?[a-z][a-z-]*(?![\w:])"

# Options of other programs, which the docs mention.
FOREIGN = {"--keep", "--runs", "--seconds", "--pairs", "--opt-cross-module", "--inputbubble",
           "--native"}


@functools.cache
def options_by_command(*command):
    """For this command and each below it, the spellings of each option in its help."""
    text = ilk(*command, "--help").stdout
    rows = re.findall(r"^  (-[A-Za-z-]+)(?:, (--[a-z-]+))?", text, re.M)
    found = {command: [[name for name in row if name] for row in rows]}
    for name in re.findall(r"^  ([a-z]+)  ", text, re.M):
        found |= options_by_command(*command, name)
    return found


def spellings(command):
    return {name for option in options_by_command()[command] for name in option}


def documents():
    return [path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]]


class Syntax(TestCase):
    def refusal(self, *arguments):
        return ilk(*arguments, status=2, cwd=self.folder).stderr.splitlines()[0]

    def test_ways_to_give_a_value(self):
        (self.folder / "A.il").write_text(TEXT)
        for call in [
            "A.il -o {}",
            "-o{} A.il",
            "--output {} A.il",
            "A.il --output={}",
            "--out {} A.il",
            "--o={} -- A.il",
            "-o other --debug A.il -o {}",
        ]:
            with self.subTest(call):
                ilk("asm", *call.format("-x=y.dll").split(), cwd=self.folder)
                (self.folder / "-x=y.dll").unlink()

    def test_what_follows_two_dashes_is_an_operand(self):
        said = ilk("dis", "--", "--help", status=1, cwd=self.folder).stderr
        self.assertIn("cannot read --help", said)
        self.assertIn("but got 3", self.refusal("dis", "a", "--source", "--", "--", "-"))

    def test_letters_after_one_dash(self):
        self.assertIn("Usage: ilk dis", ilk("dis", "-hq").stdout)
        self.assertEqual(self.refusal("dis", "-qh"), "ilk dis: unknown option -q")
        self.assertEqual(self.refusal("dis", "-source"), "ilk dis: unknown option -s")

    def test_mistakes(self):
        for call, message in {
            "dis --s a": "ilk dis: unknown option --s",
            "dis --source=yes a": "ilk dis: unknown option --source=yes",
            "dis --=x a": "ilk dis: unknown option --=x",
            "dis a --out": "ilk dis: --out needs a value",
            "dis --color=red a": "ilk dis: --color takes always, never or auto, not 'red'",
            "ngen display --no": "ilk ngen display: unknown option --no",
            "debug -no a": "ilk debug: unknown option -no",
            "debug -batch=1 a": "ilk debug: unknown option -batch=1",
            "debug -ex": "ilk debug: -ex needs a value",
            "debug --exact some a": "ilk debug: --exact: expected auto, all or off, not 'some'",
            "dap --log extra": "ilk dap: unexpected argument 'extra'",
        }.items():
            with self.subTest(call):
                self.assertEqual(self.refusal(*call.split()), message)

    def test_debug_takes_names_and_letters_after_one_dash(self):
        for call in "-p one", "-pone", "-pid one", "-pi=one", "--pid one", "-ex a -ea -xa -pone":
            with self.subTest(call):
                self.assertIn("process's id, not 'one'", self.refusal("debug", *call.split()))
        self.assertIn("either --tui or --batch", self.refusal("debug", "-b", "-tui", "A.dll"))

    def test_options_end_at_the_program(self):
        self.assertIn("before the program", self.refusal("trace", "A.dll", "--method", "M"))
        self.assertIn("either a program or", self.refusal("debug", "-p1", "A.dll", "--help"))


class Agreement(TestCase):
    def test_each_call_in_the_docs_has_only_its_commands_options(self):
        commands = "|".join(" ".join(each) for each in reversed(options_by_command()) if each)
        calls = re.findall(rf"\bilk ({commands}) ([^`|;#&<>\n]*)", "\n".join(documents()))
        self.assertGreater(len(calls), 30)
        for command, rest in calls:
            own = re.sub(r"'[^']*'|\"[^\"]*\"", "", rest).split(" -- ")[0]
            declared = spellings(tuple(command.split()))
            with self.subTest(f"{command} {rest}"):
                self.assertLessEqual(set(re.findall(OPTION, own)), declared)

    def test_each_option_that_the_docs_name_is_in_a_table(self):
        named = set(re.findall(r"`(--[a-z][a-z-]*)", "\n".join(documents())))
        declared = set().union(*map(spellings, options_by_command()))
        self.assertEqual(named - declared - FOREIGN, set())

    def test_each_option_in_a_table_is_in_the_docs(self):
        named = set(re.findall(OPTION, "\n".join(documents())))
        options = [option for each in options_by_command().values() for option in each]
        self.assertEqual([option for option in options if named.isdisjoint(option)], [])

    def test_man_pages_have_the_options_of_help(self):
        for command, options in options_by_command().items():
            with self.subTest(command):
                page = (ILK.parent / "man1" / ("-".join(["ilk", *command]) + ".1")).read_text()
                terms = re.findall(r"^\.TP\n\\fB(-.*?)\\fR", page.replace("\\-", "-"), re.M)
                self.assertEqual([term.split(", ") for term in terms], options)

    def test_completion_has_the_options_of_help(self):
        script = '. "$0"; _ilk_table "$1"; echo "${flags[@]%%:*}"'
        for command, options in options_by_command().items():
            with self.subTest(command):
                path, name = ILK.parent / "completion" / "ilk.bash", " ".join(["ilk", *command])
                offered = run("bash", "-c", script, path, name).stdout.split()
                self.assertEqual(offered, [option[-1] for option in options])
