"""Follows each guide as a reader would.

A fenced block that names a file is saved as that, one of `sh` is run, and the lines of one of
`text` must be in the last output, in order.
"""

import re

import debugging
from shipping import ENVIRONMENT, feed, needs_packages, write_feed_settings
from support import ILK, ROOT, run

FENCE = re.compile(r"^```(\w+)(?: (\S+))?\n(.*?)^```$", re.M | re.S)


class Guides(debugging.TestCase):
    def follow(self, name, **variables):
        environment = {**ENVIRONMENT, "PATH": f"{ILK.parent}:{ENVIRONMENT['PATH']}", **variables}
        blocks = FENCE.findall((ROOT / "docs" / "guides" / name).read_text())
        self.assertIn("text", [language for language, _, _ in blocks])
        folder, output = self.folder / "reader", ""
        folder.mkdir()
        for language, file, text in blocks:
            if file:
                (folder / file).parent.mkdir(exist_ok=True)
                (folder / file).write_text(text)
            elif language == "sh":
                output = run("bash", "-ec", text, cwd=folder, env=environment, merge=True).stdout
            else:
                self.assert_says(output, *text.splitlines())

    def test_each_is_followed(self):
        for guide in (ROOT / "docs" / "guides").iterdir():
            self.assertTrue(hasattr(self, f"test_{guide.stem.replace('-', '_')}"), guide)

    def test_by_hand(self):
        self.follow("by-hand.md")

    def test_compiler_output(self):
        self.follow("compiler-output.md")

    def test_editor(self):
        self.follow("editor.md")

    def test_patch(self):
        self.follow("patch.md")

    @needs_packages
    def test_inline(self):
        write_feed_settings(self.folder)
        self.follow("inline.md", PACKAGES=str(feed()))
