"""How time and memory grow with an input of ten times the size. docs/speed.md gives the method."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from axes import AXES
from measuring import Command, Cost, measure, summarise
from support import ILK
from tables import amount, duration, header, row

FACTOR = 10
MOST_GROWTH = 12
TIMED_OUT = 124


def commands(axis: str, size: int, folder: Path) -> dict[str, Command]:
    """Writes the text. `dis` reads what `asm` has made of it."""
    text = folder / f"{axis}-{size}.il"
    text.write_text(AXES[axis].text(size))
    assembly = text.with_suffix(".dll")
    return {
        "asm": [ILK, "asm", text, "-o", assembly],
        "dis": [ILK, "dis", assembly, "-o", text.with_suffix(".out.il")],
    }


def least_costs(pair: list[Command], arguments: argparse.Namespace) -> list[Cost]:
    """The two sizes take turns. Noise only ever adds, so the least of each figure is taken."""
    limited = [["timeout", "--foreground", str(arguments.limit), *command] for command in pair]
    environment = {**os.environ, "ILK_THREADS": str(arguments.threads)}
    rounds = [[measure(each, environment) for each in limited] for _ in range(arguments.runs)]
    return [summarise(costs, min) for costs in zip(*rounds)]


def growth_cell(before: str, after: str, growth: float) -> str:
    mark = "**" if growth > MOST_GROWTH else ""
    return f"{mark}{growth:.1f}{mark} ({before} to {after})"


def growth_cells(small: Cost, large: Cost, by_processor: bool) -> list[str]:
    times = [cost.processor_seconds if by_processor else cost.seconds for cost in (small, large)]
    peaks = [small.peak_bytes, large.peak_bytes]
    return [
        growth_cell(*map(duration, times), times[1] / times[0]),
        growth_cell(*map(amount, peaks), peaks[1] / peaks[0]),
    ]


def grows_in_proportion(axis: str, folder: Path, arguments: argparse.Namespace) -> bool:
    """Prints the axis's row."""
    size = max(round(AXES[axis].size * arguments.scale), 1)
    small, large = commands(axis, size, folder), commands(axis, size * FACTOR, folder)
    cells: list[str] = []
    try:
        for tool in small:
            costs = least_costs([small[tool], large[tool]], arguments)
            cells += growth_cells(*costs, arguments.processor_time)
    except AssertionError as failure:
        if f"exited with {TIMED_OUT}," not in str(failure):
            raise
        cells += [f"**over {arguments.limit} s**", "", "", ""][: 4 - len(cells)]
    row(axis, f"{size:,}", *cells)
    return not any(cell.startswith("**") for cell in cells)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("axes", nargs="*", metavar="AXIS", help=f"of: {', '.join(AXES)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the files there")
    parser.add_argument("--runs", type=int, default=5, help="at each size")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each axis's size")
    parser.add_argument("--limit", type=int, default=20, metavar="SECONDS", help="for one run")
    parser.add_argument("--threads", type=int, default=0, help="instead of one for each core")
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine")
    arguments = parser.parse_args()
    for unknown in set(arguments.axes) - set(AXES):
        parser.error(f"there is no axis {unknown}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    header("Axis", "From", "`asm`: time", "`asm`: memory", "`dis`: time", "`dis`: memory")
    too_fast = []
    for axis in arguments.axes or AXES:
        with tempfile.TemporaryDirectory(prefix="ilk-bench-") as scratch:
            folder = arguments.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            if not grows_in_proportion(axis, folder, arguments):
                too_fast.append(axis)
    if too_fast:
        sys.exit(f"These grow more than {MOST_GROWTH}-fold: {', '.join(too_fast)}")


if __name__ == "__main__":
    main()
