"""What one run of a program costs."""

import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from support import run

Command = Sequence[str | Path]


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: float


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, environment: Mapping[str, str] | None = None) -> Cost:
    """GNU time starts the program, since a child of Python's counts Python's memory as its own."""
    gnu_time = shutil.which("time") or sys.exit("GNU time is needed, to measure memory")
    with tempfile.NamedTemporaryFile("r") as kilobytes:
        wrapped = [gnu_time, "--format=%M", f"--output={kilobytes.name}", *command]
        wall, processor = time.perf_counter(), processor_seconds()
        run(*wrapped, env=environment, timeout=None)
        elapsed = time.perf_counter() - wall, processor_seconds() - processor
        return Cost(*elapsed, int(kilobytes.read()) * 1024)


def summarise(costs: Iterable[Cost], pick: Callable[..., float] = statistics.median) -> Cost:
    return Cost(*map(pick, zip(*costs)))
