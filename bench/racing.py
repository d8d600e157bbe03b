"""Runs several tools in turns, and prints what each cost."""

import os
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from measuring import Command, Cost, measure, summarise
from tables import amount, duration, header, row


class Contender(NamedTuple):
    name: str
    commands: Sequence[Command]
    """They run one after another, and are measured as one."""
    threads: int = 1
    is_ours: bool = False


class Race(NamedTuple):
    title: str
    contenders: list[Contender]
    """The ratios are to the first."""
    outputs: list[Path]
    """The folders that they write to. The first holds the others."""


def run_once(contender: Contender, outputs: list[Path], kept: Path) -> Cost:
    """It writes over its own earlier output, which lies in `kept` while the others run."""
    if kept.exists():
        kept.rename(outputs[0])
    for folder in outputs:
        folder.mkdir(parents=True, exist_ok=True)
    environment = {**os.environ, "ILK_THREADS": str(contender.threads)}
    times, processor_times, peaks = zip(*(measure(c, environment) for c in contender.commands))
    assert any(path.is_file() for path in outputs[0].rglob("*")), f"{contender.name} wrote nothing"
    outputs[0].rename(kept)
    return Cost(sum(times), sum(processor_times), max(peaks))


def take_turns(race: Race, runs: int, seconds: float) -> list[list[Cost]]:
    """A change of load falls on all of them. One that has had its seconds runs no more.

    The first round only makes the outputs that the second writes over, and does not count."""
    results: list[list[Cost]] = [[] for _ in race.contenders]
    kept = [race.outputs[0].with_name(f"kept-{number}") for number in range(len(results))]
    for _ in range(runs + 1):
        for contender, costs, folder in zip(race.contenders, results, kept):
            if sum(cost.seconds for cost in costs[1:]) <= seconds:
                costs.append(run_once(contender, race.outputs, folder))
    for folder in kept:
        shutil.rmtree(folder)
    return [costs[1:] for costs in results]


def print_row(contender: Contender, costs: list[Cost], base: list[Cost]) -> None:
    median = summarise(costs)
    row(
        contender.name,
        str(contender.threads),
        duration(median.seconds),
        f"{duration(min(costs).seconds)} to {duration(max(costs).seconds)}" if costs[1:] else "",
        str(len(costs)),
        duration(median.processor_seconds),
        amount(median.peak_bytes),
        f"{statistics.median(first.seconds / own.seconds for first, own in zip(base, costs)):.2f}",
        f"{median.peak_bytes / summarise(base).peak_bytes:.0%}",
    )


def hold(race: Race, runs: int, seconds: float) -> None:
    results = take_turns(race, runs, seconds)
    measured = "Time", "Range", "Runs", "Processor time", "Peak memory"
    header(race.title, "Threads", *measured, "Times as fast", "Memory beside the first")
    for contender, costs in zip(race.contenders, results):
        print_row(contender, costs, results[0])
    print()
