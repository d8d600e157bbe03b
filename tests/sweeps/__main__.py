"""Runs the sweeps that are named, or else all that have their input."""

import os
import sys
import tempfile
from pathlib import Path

from sweeps import (
    compiler,
    corpus,
    damaged,
    endurance,
    from_source,
    fuzz,
    ilasm,
    ildasm,
    images,
    installed,
    killed_install,
    packages,
    spilled,
)

SWEEPS = {
    "installed": installed.sweep,
    "packages": packages.sweep,
    "compiler": compiler.sweep,
    "ilasm": ilasm.sweep,
    "ildasm": ildasm.sweep,
    "corpus": corpus.sweep,
    "spilled-compilers": spilled.sweep_compilers,
    "spilled-corpus": spilled.sweep_corpus,
    "endurance": endurance.sweep,
    "images": images.sweep,
    "killed-install": killed_install.sweep,
    "from-source": from_source.sweep,
    "damaged": damaged.sweep,
    "fuzz": fuzz.sweep,
}


def main(names):
    if not set(names) <= set(SWEEPS):
        print(f"The sweeps are: {', '.join(SWEEPS)}", file=sys.stderr)
        return 2
    failed = False
    usual = [name for name in SWEEPS if "corpus" not in name or "IL_CORPUS" in os.environ]
    for name in names or usual:
        print(f"== {name}: {SWEEPS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="ilk-sweep-") as work:
            failures = SWEEPS[name](Path(work).resolve())
        print(*failures, f"{name}: {'FAILED' if failures else 'passed'}", sep="\n", flush=True)
        failed |= bool(failures)
    return int(failed)


sys.exit(main(sys.argv[1:]))
