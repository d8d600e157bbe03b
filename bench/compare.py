"""Times ilk beside Microsoft's ildasm and ilasm. README.md gives the method."""

import argparse
import os
import resource
import statistics
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from support import ILK, run, sdk
from sweeps import microsoft

Command = list[str | Path]


class Time(NamedTuple):
    wall: float
    processor: float


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command) -> Time:
    wall, processor = time.perf_counter(), processor_seconds()
    run(*command, timeout=None)
    return Time(time.perf_counter() - wall, processor_seconds() - processor)


def median(times: list[Time]) -> Time:
    return Time(*map(statistics.median, zip(*times)))


def cell(times: list[Time]) -> str:
    return f"{median(times).wall:.2f} s ({min(times).wall:.2f} to {max(times).wall:.2f})"


def race(title: str, theirs: Command, ours: Command, runs: int) -> None:
    """Prints a row of the table. The tools take turns, so a change of load falls on both."""
    rounds = [(measure(theirs), measure(ours)) for _ in range(1 + runs)]
    their_times, our_times = map(list, zip(*rounds[1:]))
    ratios = [f"{a / b:.1f}" for a, b in zip(median(their_times), median(our_times))]
    print("|", " | ".join([title, cell(their_times), cell(our_times), *ratios]), "|", flush=True)


def compare(assembly: Path, work: Path, runs: int) -> None:
    ildasm, ilasm = microsoft.tool("ILDAsm"), microsoft.tool("ILAsm")
    theirs, ours = work / "theirs.il", work / "ours.il"
    cores = len(os.sched_getaffinity(0))
    print(f"{assembly.name}, {assembly.stat().st_size:,} bytes; {cores} cores; {runs} runs\n")
    print(f"| Direction | Microsoft {microsoft.VERSION} | ilk | Ratio | Ratio of processor time |")
    print("|---|---|---|---|---|")
    race(
        "Assembly to text",
        [ildasm, "-utf8", f"-out={theirs}", assembly],
        [ILK, "dis", assembly, "-o", ours],
        runs,
    )
    microsoft.repair(theirs)
    race(
        "Text to assembly",
        [ilasm, "-dll", "-quiet", f"-output={work / 'theirs.dll'}", theirs],
        [ILK, "asm", ours, "-o", work / "ours.dll"],
        runs,
    )
    print(f"\nText: Microsoft's {theirs.stat().st_size:,} bytes, ilk's {ours.stat().st_size:,}")


def main() -> None:
    roslyn = sdk() / "Roslyn" / "bincore" / "Microsoft.CodeAnalysis.CSharp.dll"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assembly", nargs="?", type=Path, default=roslyn)
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each tool")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="ilk-bench-") as work:
        compare(arguments.assembly, Path(work), arguments.runs)


if __name__ == "__main__":
    main()
