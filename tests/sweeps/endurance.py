"""Many debugging runs in a row, which must neither hang nor leave anything behind."""

import os
import random
import signal
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from dap_client import Client, Refused
from debugging import (
    TIME_LIMIT,
    Running,
    as_options,
    at,
    debug,
    debug_attached,
    has_ended,
    program,
    shown_marks,
)
from support import ILK

LAUNCHES = 200
RESTARTS = 2000
AWAITS = 600
ATTACHES = 50
BUSY_THREADS = 50
KILLS = 100
STEPPED_ATTACHES = 1000
KILLS_OF_ILK = 200
ATTACHES_TO_A_SERVICE = 10


def leftovers(work: Path) -> list[str]:
    """The files in the temporary folder, and the processes that were given it."""
    found = [f"a file is left: {path.name}" for path in work.iterdir()]
    for process in Path("/proc").glob("[0-9]*"):
        try:
            is_ours = f"TMPDIR={work}\0".encode() in (process / "environ").read_bytes()
        except OSError:
            continue
        if is_ours:
            found.append(f"process {process.name} is left")
    return found


def launch_again_and_again() -> list[str]:
    """Each run has a debugger of its own; and then one debugger makes them all."""
    commands = [f"break {at('Basic.cs', 'sum')}", "run", "next", "print Math.Abs(sum)", "continue"]
    results = [debug(program("Basic.cs"), *commands) for _ in range(LAUNCHES)]
    results.append(debug(program("Basic.cs"), commands[0], *commands[1:] * LAUNCHES, timeout=600))
    marks = [mark for result in results for mark in shown_marks(result)]
    exits = sum(result.stdout.count("exited with code 3") for result in results)
    print(f"{exits} of {2 * LAUNCHES} launches stopped, stepped and exited")
    return (
        [] if marks == ["sum", "return"] * exits and exits == 2 * LAUNCHES else ["a launch failed"]
    )


def restart_on_a_busy_machine() -> list[str]:
    """A debugger that has run before connects soonest, and a busy runtime is the least ready."""
    commands = [f"break {at('Basic.cs', 'sum')}", *["run"] * 10]
    app = program("Basic.cs")
    with ThreadPoolExecutor(2 * len(os.sched_getaffinity(0))) as pool:
        results = pool.map(lambda _: debug(app, *commands), range(RESTARTS // 10))
        stops = sum(len(shown_marks(result)) for result in results)
    print(f"{stops} of {RESTARTS} restarts on a busy machine stopped")
    return [] if stops == RESTARTS else ["a restart failed"]


def step_over_awaits_on_a_busy_machine() -> list[str]:
    """Such a step calls the program's code, just as the thread pool is starting its threads."""
    commands = [f"break {at('Flow.cs', 'before')}", "run", "delete", "next 2"]
    app = program("Flow.cs", optimize=True)
    with ThreadPoolExecutor(3 * len(os.sched_getaffinity(0))) as pool:
        results = pool.map(lambda _: debug(app, *commands), range(AWAITS))
        steps = sum(shown_marks(result) == ["before", "delay", "after"] for result in results)
    print(f"{steps} of {AWAITS} steps over an await ended after it")
    return [] if steps == AWAITS else ["a step over an await failed"]


def attach_again_and_again(case: unittest.TestCase) -> list[str]:
    server = Running(case, "dotnet", program("Server.cs"), str(BUSY_THREADS))
    commands = [
        "info threads",
        "break Turn",
        "continue",
        "next",
        "print worker.ToString()",
        "detach",
    ]
    answered = 0
    for number in range(ATTACHES):
        output = debug_attached(server.pid, *commands).stdout
        answered += output.count('"busy') >= BUSY_THREADS and server.answer(number) == str(number)
    server.process.stdin.close()
    status = server.process.wait(TIME_LIMIT)
    print(f"{answered} of {ATTACHES} attaches left the program answering; it exited with {status}")
    return [] if (answered, status) == (ATTACHES, 0) else ["an attach failed"]


def attach_step_and_quit(case: unittest.TestCase, rounds: int = STEPPED_ATTACHES) -> list[str]:
    """The service's threads are at the breakpoint, or just past it, each time that ilk leaves."""
    app, survived = program("Service.cs"), 0
    for number in range(rounds):
        if number % ATTACHES_TO_A_SERVICE == 0:
            service = Running(case, "dotnet", app)
        exact = ["set exact off"] if number % 2 else []
        debug_attached(service.pid, *exact, "break Handle", "continue", "next", "next", "next")
        survived += service.answer(number) == str(number)
        if (number + 1) % ATTACHES_TO_A_SERVICE == 0:
            service.process.stdin.close()
            survived -= service.process.wait(TIME_LIMIT) != 0
    print(f"{survived} of {rounds} rounds of attach, step and quit left a busy service running")
    return [] if survived == rounds else ["a detach harmed the service"]


def kill_ilk_at_random(case: unittest.TestCase, kills: int = KILLS_OF_ILK) -> list[str]:
    """The moments range over starting, attaching, stopping, stepping and making a call."""
    app, chance, survived = program("Service.cs"), random.Random(2), 0
    commands = ["break Handle", *["continue", "next", "print request.ToString()"] * 1000]
    for number in range(kills):
        if number % ATTACHES_TO_A_SERVICE == 0:
            service = Running(case, "dotnet", app)
        words = [ILK, "debug", "--batch", "-p", str(service.pid), *as_options(commands)]
        with subprocess.Popen(
            words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        ) as debugger:
            time.sleep(chance.uniform(0, 0.4))
            os.killpg(debugger.pid, signal.SIGKILL)
        survived += service.answer(number) == str(number)
        if (number + 1) % ATTACHES_TO_A_SERVICE == 0:
            service.process.stdin.close()
            survived -= service.process.wait(TIME_LIMIT) != 0
    print(f"{survived} of {kills} kills of ilk left a busy service running")
    return [] if survived == kills else ["a killed ilk harmed the service"]


def kill_while_in_use(case: unittest.TestCase) -> list[str]:
    """The program dies at a random moment while requests stream in. Each must get its answer."""
    chance, slowest = random.Random(1), 0.0
    for _ in range(KILLS):
        client = Client(case)
        client.set_breakpoints("Flow.cs", "start")
        client.launch(program("Flow.cs"))
        client.stopped()
        pid = client.event("process")["systemProcessId"]
        requests = [
            ("stackTrace", {"threadId": client.thread}),
            ("evaluate", {"expression": "Word(Leaf(2))"}),
            ("threads", {}),
            ("next", {"threadId": client.thread}),
        ]
        sent = [client.send(command, **arguments) for command, arguments in requests * 10]
        time.sleep(chance.uniform(0, 0.02))
        start = time.monotonic()
        if not has_ended(pid):
            os.kill(pid, signal.SIGKILL)
        for sequence in sent:
            try:
                client.response(sequence)
            except Refused:
                pass
        client.exit_code()
        client.close()
        slowest = max(slowest, time.monotonic() - start)
    print(f"{KILLS} killed programs were reported, the slowest after {slowest:.1f} s")
    return []


def sweep(work: Path) -> list[str]:
    """Launches, attaches and killed programs, again and again."""
    for source in ["Basic.cs", "Server.cs", "Service.cs", "Flow.cs"]:
        program(source)
    case = unittest.TestCase()
    earlier, os.environ["TMPDIR"] = os.environ.get("TMPDIR", "/tmp"), str(work)
    try:
        failures = launch_again_and_again() + restart_on_a_busy_machine()
        failures += step_over_awaits_on_a_busy_machine()
        failures += attach_again_and_again(case) + kill_while_in_use(case)
        failures += attach_step_and_quit(case) + kill_ilk_at_random(case)
        return failures + leftovers(work)
    except (AssertionError, subprocess.TimeoutExpired) as failure:
        return [str(failure)]
    finally:
        os.environ["TMPDIR"] = earlier
        case.doCleanups()
