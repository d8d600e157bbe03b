"""Drives `ilk debug --tui` in tmux, on a server of its own, and reads its panes."""

import os
import re
import shlex
import time
import unicodedata

import debugging
import support

# Outlasts ilk, so that the terminal can be looked at afterwards.
SHELL = """
echo before; stty -g >modes
sh -c 'echo $$ >pid; exec "$@"' sh "$@"
echo "status $?"; exec sleep 300
"""
PANES = "Source|IL|Machine code|Evaluation stack|Locals|Watch|Call stack|Output"
LINE_DRAWING = str.maketrans("qxw", "─│┬")


def as_unicode(captured):
    """tmux gives lines as letters between shift-out and shift-in."""
    return re.sub("\x0e([^\x0f]*)\x0f?", lambda run: run[1].translate(LINE_DRAWING), captured)


def columns(line):
    """What each column holds. The second of a wide character's holds nothing."""
    cells = []
    for character in line:
        if unicodedata.combining(character):
            cells[-1] += character
        else:
            cells += [character] + [""] * (unicodedata.east_asian_width(character) in "WF")
    return cells


def panes(screen):
    """The title and the rows of each pane, by its name."""
    found, band = {}, []
    for line in screen.splitlines():
        cells = columns(line)
        if line.startswith("─"):
            rules = [column for column, cell in enumerate(cells) if cell == "┬"]
            bounds = zip([0] + [rule + 1 for rule in rules], rules + [None])
            band = [(slice(*bound), []) for bound in bounds]
        for part, rows in band:
            rows.append("".join(cells[part]).strip("─").rstrip())
            if len(rows) == 1 and (name := re.match(f" ({PANES})", rows[0])):
                found[name[1]] = rows
    return {name: "\n".join(rows) for name, rows in found.items()}


class FullScreen:
    def __init__(self, folder, *arguments, size=(132, 40), view=("--tui",), **variables):
        self.folder = folder
        variables = {"HOME": folder, "LC_ALL": "C.UTF-8", "NO_COLOR": "", **variables}
        command = ["env", *(f"{name}={value}" for name, value in variables.items())]
        command += [support.ILK, "debug", *view, *arguments]
        self.tmux(
            "new-session", "-d", "-x", size[0], "-y", size[1], "-c", folder,
            shlex.join(["exec", "sh", "-c", SHELL, "sh", *map(str, command)]),
        )

    def tmux(self, *words):
        server = ["tmux", "-u", "-f", os.devnull, "-S", self.folder / "socket"]
        return support.run(*server, *words, env={**os.environ, "SHELL": "/bin/sh"}).stdout

    def close(self):
        self.tmux("kill-server")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def command(self, text):
        self.press("-l", f":{text}\r")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def state(self, name):
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def pid(self):
        return int((self.folder / "pid").read_text())

    def has_first_modes(self):
        modes = support.run("stty", "-g", "-F", self.state("pane_tty")).stdout
        return modes == (self.folder / "modes").read_text()

    def capture(self):
        """The screen, with the escape sequences of its colours."""
        return as_unicode(self.tmux("capture-pane", "-p", "-e", "-N"))

    def text(self):
        return re.sub(r"\x1b\[[\d;]*m| +$", "", self.capture(), flags=re.M)

    def wait(self, condition, wanted="something else"):
        """Gives the first screen for which the condition holds."""
        deadline = time.monotonic() + debugging.TIME_LIMIT
        while not condition(screen := self.text()):
            assert time.monotonic() < deadline, f"expected {wanted}, but see\n{screen}"
            time.sleep(0.02)
        return screen

    def expect(self, pattern, pane=None):
        """Waits for a match on the screen, or in one pane, and gives that screen."""

        def matches(screen):
            return re.search(pattern, panes(screen).get(pane, "") if pane else screen, re.M)

        return self.wait(matches, f"{pattern!r} in {pane or 'the screen'}")
