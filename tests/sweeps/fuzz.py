"""libFuzzer on each parser, under ASan and UBSan.

FUZZ_TARGETS names some of the targets, and FUZZ_SECONDS sets the time for each. The corpora and the
findings are kept in FUZZ_FOLDER, so that each run goes on from the last.
"""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fuzz_seeds import LARGEST_SEED, TARGETS, Seeds
from support import ROOT, TIME_LIMIT, run

BUILD = ROOT / "build-fuzz"
FOLDER = Path(os.environ.get("FUZZ_FOLDER", BUILD / "corpora")).resolve()
SECONDS = int(os.environ.get("FUZZ_SECONDS", 30 * 60))
CORES = len(os.sched_getaffinity(0))
LIMITS = ["-timeout=10", "-malloc_limit_mb=512", "-rss_limit_mb=2048", f"-max_len={LARGEST_SEED}"]

# Weighing the inputs by their rarest edges took a quarter of the time.
TUNING = ["-entropic=0"]


def build():
    settings = ["-DCMAKE_C_COMPILER=clang", "-DCMAKE_BUILD_TYPE=Debug", "-DILK_FUZZ=ON"]
    run("cmake", "-S", ROOT, "-B", BUILD, *settings)
    run("cmake", "--build", BUILD, "--target", "ilk-fuzz", "--parallel", CORES, timeout=None)


def fuzz(seeds, target):
    """What was found, or else None."""
    corpus, findings = FOLDER / "corpus" / target, FOLDER / "findings"
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    result = run(
        BUILD / "ilk-fuzz",
        f"--target={target}",
        f"--fixtures={seeds.fixtures}",
        f"-dict={seeds.dictionary(target)}",
        f"-artifact_prefix={findings}/{target}-",
        f"-max_total_time={SECONDS}",
        *LIMITS,
        *TUNING,
        corpus,
        seeds.of(target),
        status=None,
        timeout=SECONDS + TIME_LIMIT,
    )
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", result.stderr, re.MULTILINE)
    if result.returncode or not done:
        return f"{target}:\n{result.stderr[-6000:]}"
    print(f"{target}: {int(done[1]):,} inputs in {SECONDS} s reached {int(done[2]):,} edges")
    return None


def sweep(work):
    """Each fuzzer runs for its time, and finds nothing."""
    build()
    seeds = Seeds(work)
    seeds.add_all()
    targets = os.environ.get("FUZZ_TARGETS", "").split() or TARGETS
    with ThreadPoolExecutor(CORES) as pool:
        return [found for found in pool.map(lambda name: fuzz(seeds, name), targets) if found]
