"""Captures the full-screen view on the example program, and writes that as docs/tui.svg."""

import re
import tempfile
from html import escape
from pathlib import Path

import support
from full_screen import FullScreen

COLUMNS, ROWS = 124, 30
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8, 17, 8
PAPER, INK, DIM_INK, BOLD_INK = "#1b1e24", "#c5cad3", "#767e8c", "#ffffff"
COLOURS = {31: "#f2777a", 32: "#99cc99", 33: "#f0c674", 36: "#66cccc"}
BOLD, DIM, REVERSE, DEFAULT_COLOUR = 1, 2, 7, 39

# The strokes of each character that draws a rule, from the middle of its cell and in half cells.
STROKES = {"─": [(-1, 0), (1, 0)], "│": [(0, -1), (0, 1)], "┬": [(-1, 0), (1, 0), (0, 1)]}


def capture(folder):
    source = support.ROOT / "examples" / "primes" / "Program.cs"
    program = support.compile_program(folder / "Primes.dll", source)
    stop = "break Program.cs:25 if number == 15 && divisor == 3"
    view = FullScreen(folder, "-ex", stop, "-ex", "run", program, size=(COLUMNS, ROWS))
    try:
        view.expect("=>25", "Source")
        view.press("i", "i")
        view.expect(r"\$1 = (?s:.*)^: command")
        return view.capture()
    finally:
        view.close()


def runs(screen):
    """Each run of text or of one rule, with its column, its row and the codes that hold for it."""
    codes = set()
    for row, line in enumerate(screen.splitlines()):
        column = 0
        for piece in re.finditer(r"\x1b\[([\d;]*)m|─+|[│┬]|[^\x1b─│┬]+", line):
            if piece[1] is None:
                yield piece[0], column, row, codes
                column += len(piece[0])
                continue
            for code in (int(digits or 0) for digits in piece[1].split(";")):
                replaced = {*COLOURS} if code in (*COLOURS, DEFAULT_COLOUR) else set()
                codes = codes - replaced | {code} if code else set()


def draw_rule(text, x, y):
    half_width, half_height = CELL_WIDTH * len(text) / 2, CELL_HEIGHT / 2
    return "".join(
        f"M{x + half_width:g} {y + half_height:g}l{dx * half_width:g} {dy * half_height:g}"
        for dx, dy in STROKES[text[0]]
    )


def draw_text(text, x, y, codes):
    colour = next((COLOURS[code] for code in codes if code in COLOURS), None)
    ink = colour or (DIM_INK if DIM in codes else BOLD_INK if BOLD in codes else INK)
    if REVERSE in codes:
        size = f'width="{CELL_WIDTH * len(text)}" height="{CELL_HEIGHT}"'
        yield f'<rect x="{x}" y="{y}" {size} fill="{ink}"/>'
        ink = PAPER
    weight = ' font-weight="bold"' if BOLD in codes else ""
    for words in re.finditer(r"\S+(?: \S+)*", text):
        place = f'x="{x + CELL_WIDTH * words.start()}" y="{y + CELL_HEIGHT - 4}"'
        length = f'textLength="{CELL_WIDTH * len(words[0])}"'
        yield f'<text {place} {length} fill="{ink}"{weight}>{escape(words[0], False)}</text>'


def draw(screen):
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="13.3">'
    )
    yield f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>'
    rules = ""
    for text, column, row, codes in runs(screen):
        x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
        if text[0] in STROKES:
            rules += draw_rule(text, x, y)
        else:
            yield from draw_text(text, x, y, codes)
    yield f'<path stroke="{DIM_INK}" d="{rules}"/>'
    yield "</svg>"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        picture = "".join(f"{element}\n" for element in draw(capture(Path(scratch))))
    (support.ROOT / "docs" / "tui.svg").write_text(picture, encoding="utf-8")
