"""Times the debugger beside the same work without it, or on less. See docs/speed.md."""

import argparse
import re
import statistics
import subprocess
import time
import unittest
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dap_client import Client
from debugging import TIME_LIMIT, Conversation, as_options, at, build_folder, debug, line, program
from support import ILK, compile_program, dotnet

PAGE = 100
STEPS = 50


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(title: str, base: Callable[[], float], ours: Callable[[], float], runs: int) -> None:
    """Prints a row of the table. The two take turns, and the first round is not counted."""
    rounds = [(base(), ours()) for _ in range(1 + runs)][1:]
    before, after = (statistics.median(times) * 1000 for times in zip(*rounds))
    print(f"| {title} | {before:.2f} ms | {after:.2f} ms | {after / before:.2f} |", flush=True)


def time_to_breakpoint() -> float:
    """From starting `ilk debug` until it has shown the line."""
    commands = as_options([f"break {at('Basic.cs', 'sum')}", "run"])
    start = time.perf_counter()
    with subprocess.Popen(
        [ILK, "debug", "--batch", *commands, program("Basic.cs")], stdout=subprocess.PIPE
    ) as debugger:
        assert debugger.stdout and any(b"@sum" in each for each in debugger.stdout)
        return time.perf_counter() - start


def time_to_stopped_event(case: unittest.TestCase) -> float:
    """From starting `ilk dap` until it has reported the stop."""
    start = time.perf_counter()
    client = Client(case, checks_schema=False)
    client.set_breakpoints("Basic.cs", "sum")
    client.launch(program("Basic.cs"))
    client.stopped()
    elapsed = time.perf_counter() - start
    client.close()
    return elapsed


def race_pages(case: unittest.TestCase, runs: int) -> None:
    client = Client(case, checks_schema=False)
    client.set_breakpoints("Display.cs", "large")
    client.launch(program("Display.cs"))
    client.stopped()

    def expand(name: str) -> None:
        page = client.values(client.evaluate(name), filter="indexed", start=0, count=PAGE)
        assert page[f"[{PAGE - 1}]"] == str(PAGE - 1)

    race(
        "First page of a list: 100 items, and 1,000,000",
        lambda: timed(lambda: expand("hundred")),
        lambda: timed(lambda: expand("million")),
        runs,
    )


def race_steps(case: unittest.TestCase, runs: int) -> None:
    """The source step is in code that is not rewritten, where it is at its fastest."""

    def stepper(exact: str, granularity: str) -> Callable[[], float]:
        client = Client(case, checks_schema=False)
        client.set_breakpoints("Behaviour.cs", "spin")
        client.launch(program("Behaviour.cs"), args=["spin"], exact=exact)
        client.stopped()
        client.set_breakpoints("Behaviour.cs")

        def steps() -> None:
            for _ in range(STEPS):
                client.request("next", threadId=client.thread, granularity=granularity)
                assert client.stopped()["reason"] == "step"

        return lambda: timed(steps) / STEPS

    title = "A source step, and an IL step"
    race(title, stepper("off", "statement"), stepper("auto", "instruction"), runs)


def race_next(case: unittest.TestCase, runs: int) -> None:
    """Both commands pass over the same line, each time in a new run."""

    def passing(mark: str, command: str) -> float:
        commands = as_options([f"tbreak {at('Steps.cs', mark)}", "run", "continue"])
        prompt = Conversation(case, *commands, program("Steps.cs"))
        prompt.expect(rf"@{mark}\n")
        start = time.perf_counter()
        prompt.command(command)
        prompt.expect(rf"\b{line('Steps.cs', mark) + 1}\t")
        elapsed = time.perf_counter() - start
        prompt.command("quit")
        prompt.status()
        return elapsed

    for mark, work in [("fib", "635,621 calls"), ("rounds", "3,000,000 rounds")]:
        until = f"until {line('Steps.cs', mark) + 1}"
        title = f"`until` and `next` over {work}"
        race(title, partial(passing, mark, until), partial(passing, mark, "next"), runs)


def race_exceptions(runs: int) -> None:
    """The program times itself."""
    source = Path(__file__).with_name("programs") / "Throwing.cs"
    assembly = compile_program(build_folder() / "Throwing.dll", source)

    def seconds_in(output: str) -> float:
        return float(re.findall(r"each (\S+)", output)[0])

    def under_bare_debugger() -> float:
        with subprocess.Popen(["dotnet", assembly], stdout=subprocess.PIPE, text=True) as thrower:
            assert thrower.stdout and thrower.stdout.readline()
            with subprocess.Popen([Path(ILK).with_name("bare_debugger"), str(thrower.pid)]):
                return seconds_in(thrower.communicate(timeout=TIME_LIMIT)[0])

    def under_ilk() -> float:
        return seconds_in(debug(assembly, "run").stdout)

    race("A caught exception under a bare debugger, and ilk", under_bare_debugger, under_ilk, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=21)
    runs = parser.parse_args().runs
    case = unittest.TestCase()
    assembly = program("Basic.cs")

    def plain_run() -> float:
        return timed(lambda: dotnet(assembly, status=3, timeout=None))

    print("| What | Base | Measured | Ratio |\n|---|---|---|---|")
    race("A plain run, and `ilk debug` to its breakpoint", plain_run, time_to_breakpoint, runs)
    race("The same for `ilk dap`", plain_run, lambda: time_to_stopped_event(case), runs)
    race_pages(case, runs)
    race_steps(case, runs)
    race_next(case, runs)
    race_exceptions(runs)
    case.doCleanups()


if __name__ == "__main__":
    main()
