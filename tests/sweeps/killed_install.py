"""`ilk ngen install`, killed at random points, must leave an app that runs and can be restored."""

import collections
import random
import shutil
import subprocess
import time
from pathlib import Path

from debugging import copy_of
from installing import SUFFIX, build_app, contents, install, observed, uninstall
from support import ILK

KILLS = 100
FLAGS = ["--with-dependencies", "--optimize"]


def identity(path: Path):
    return path.exists() and path.stat().st_ino


def start(app: Path, until_replacing: bool) -> subprocess.Popen:
    """Replacing the files is a small part of the time, and so needs kills of its own."""
    first = Path(f"{app}{SUFFIX}")
    before = identity(first)
    process = subprocess.Popen([ILK, "ngen", "install", *FLAGS, app], stdout=subprocess.DEVNULL)
    while until_replacing and identity(first) == before and process.poll() is None:
        pass
    return process


def duration(app: Path, of_replacing: bool) -> float:
    process = start(app, of_replacing)
    began = time.monotonic()
    assert process.wait() == 0, "the install failed by itself"
    return time.monotonic() - began


def kill_once(app: Path, while_replacing: bool, delay: float) -> bool:
    """False if the install was done first."""
    process = start(app, while_replacing)
    time.sleep(delay)
    process.kill()
    return process.wait() < 0


def check(app: Path, built: dict, install_again: bool):
    assert observed(app, input="four")[-1] == "12", "the app gave a wrong answer"
    if install_again:
        install(*FLAGS, app)
        expected = ["app=precompiled", "library=precompiled", "optimised"]
        assert observed(app, "locals") == expected, "the next install did not finish the job"
    uninstall("--with-dependencies", app)
    assert contents(app.parent) == built, "the folder is not as it was built"


def sweep(work: Path) -> list[str]:
    """Kills a first install, or one that replaces other images, anywhere or amid its renames."""
    plain = build_app(work / "plain")
    installed = copy_of(plain, work / "installed")
    install("--with-dependencies", installed)
    built, chance, folder = contents(plain.parent), random.Random(1), work / "app"
    spans = [duration(copy_of(plain, work / f"timed{late}"), late) for late in (False, True)]
    failures, progress = [], collections.Counter()
    while progress.total() < KILLS:
        late = progress.total() % 2 == 1
        shutil.rmtree(folder, ignore_errors=True)
        app = copy_of(chance.choice([plain, installed]), folder)
        before = contents(folder)
        if not kill_once(app, late, chance.uniform(0, spans[late])):
            continue
        files = {name: data for name, data in contents(folder).items() if name[0] != "."}
        progress[sum(data != before.get(name) for name, data in files.items())] += 1
        try:
            check(app, built, install_again=chance.random() < 0.5)
        except AssertionError as failure:
            failures.append(f"kill {progress.total()}: {failure}")
    print(f"{KILLS - len(failures)} of {KILLS} kills left an app that ran and was restored")
    for files, kills in sorted(progress.items()):
        print(f"{kills} came when {files} of the 4 files had been replaced")
    return failures
