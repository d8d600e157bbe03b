"""Measures ilk beside other tools, on the same inputs. docs/speed.md gives the method."""

import argparse
import math
import tempfile
from pathlib import Path

import inputs
import peers
from measuring import Command
from races import CORES, Races
from racing import hold
from sweeps import microsoft
from tables import amount

RACES = ["to-text", "from-text", "round-trip"]


def compare(name: str, work: Path, cecil: Command, arguments: argparse.Namespace) -> None:
    given = inputs.named(name)
    races = Races(given.find(work), work)
    chosen = arguments.race or (["round-trip"] if given.round_trip_only else RACES)
    size = sum(each.stat().st_size for each in races.assemblies)
    many = f"{len(races.assemblies)} assemblies of " if races.source.is_dir() else ""
    title = "/".join(races.source.parts[-2:]) if many else races.source.name
    print(f"### {title}\n\nThe input is {many}{amount(size)}.")
    if chosen != ["round-trip"]:
        theirs, ours = map(amount, races.write_texts())
        print(f"Microsoft's text is {theirs}, and that of `ilk dis` {ours}.")
    print()
    makers = dict(zip(RACES, [races.to_text, races.from_text, lambda: races.round_trip(cecil)]))
    for race in chosen:
        if arguments.pairs:
            hold(races.in_pairs(makers[race]()), arguments.pairs, math.inf)
        else:
            hold(makers[race](), arguments.runs or given.runs, arguments.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join(inputs.INPUTS)
    parser.add_argument("inputs", nargs="*", help=f"{names}, or an assembly's or a folder's path")
    parser.add_argument("--race", action="append", choices=RACES, help="only this one")
    parser.add_argument("--runs", type=int, help="of each tool, instead of each input's number")
    parser.add_argument("--seconds", type=float, default=12, help="after which a tool runs no more")
    parser.add_argument("--pairs", type=int, help="race only ilk and one rival, this many times")
    arguments = parser.parse_args()
    print(f"On {CORES} cores, with Microsoft's tools {microsoft.VERSION},", end=" ")
    print(f"ilspycmd {peers.ILSPY_VERSION} and Mono.Cecil {peers.CECIL_VERSION}.\n")
    with tempfile.TemporaryDirectory(prefix="ilk-bench-") as tools:
        cecil = peers.cecil(Path(tools))
        for name in arguments.inputs or inputs.INPUTS:
            with tempfile.TemporaryDirectory(prefix="ilk-bench-") as work:
                compare(name, Path(work), cecil, arguments)


if __name__ == "__main__":
    main()
