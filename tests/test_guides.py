"""Follows each guide as a reader would, and checks the links of the documentation.

A fenced block that names a file is saved under that name. A block of `sh` must succeed. In a block
of `console`, each command after `$ ` must print exactly the lines below it.
"""

import re
import unittest

import debugging
from shipping import ENVIRONMENT, feed, needs_packages, write_feed_settings
from support import ILK, ROOT, run

FENCE = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.M | re.S)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")


def exchanges(transcript):
    """Each command of a `console` block, with the output that the block shows for it."""
    return [part.split("\n", 1) for part in re.split(r"^\$ ", transcript, flags=re.M)[1:]]


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Guides(debugging.TestCase):
    maxDiff = None

    def follow(self, name, **variables):
        environment = {**ENVIRONMENT, "PATH": f"{ILK.parent}:{ENVIRONMENT['PATH']}", **variables}
        blocks = FENCE.findall((ROOT / "docs" / "guides" / name).read_text("utf-8"))
        self.assertIn("console", [language for language, _, _ in blocks])
        folder = self.folder / "reader"
        folder.mkdir()

        def output_of(command):
            return run("bash", "-ec", command, cwd=folder, env=environment, merge=True).stdout

        for language, file, text in blocks:
            if file:
                (folder / file).write_text(text)
            elif language == "sh":
                output_of(text)
            else:
                self.assertEqual(language, "console")
                for command, shown in exchanges(text):
                    self.assertEqual(output_of(command).rstrip("\n"), shown.rstrip("\n"), command)

    def test_each_is_followed(self):
        for guide in (ROOT / "docs" / "guides").iterdir():
            self.assertTrue(hasattr(self, f"test_{guide.stem.replace('-', '_')}"), guide)

    def test_by_hand(self):
        self.follow("by-hand.md")

    def test_compiler_output(self):
        self.follow("compiler-output.md")

    def test_editor(self):
        self.follow("editor.md")

    @needs_packages
    def test_patch(self):
        write_feed_settings(self.folder)
        self.follow("patch.md", PACKAGES=str(feed()))

    @needs_packages
    def test_inline(self):
        write_feed_settings(self.folder)
        self.follow("inline.md", PACKAGES=str(feed()))


class Links(unittest.TestCase):
    def test_each_relative_link_resolves(self):
        broken = []
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
            for path, anchor in LINK.findall(prose(page)):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors(target)):
                    broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
        self.assertEqual(broken, [])
