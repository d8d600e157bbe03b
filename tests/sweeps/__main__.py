"""Runs the sweeps that are named, or else all that have their input."""

import os
import sys
import tempfile
from pathlib import Path

from sweeps import (
    analysis,
    compiler,
    corpus,
    damaged,
    endurance,
    foreign,
    from_source,
    fuzz,
    ilasm,
    ildasm,
    images,
    installed,
    killed_install,
    neovim,
    packages,
    patching,
    ports,
    spilled,
    windows,
)

SWEEPS = {
    "installed": installed.sweep,
    "packages": packages.sweep,
    "mono": foreign.sweep_mono,
    "binaries": foreign.sweep_binaries,
    "windows-pdbs": windows.sweep,
    "compiler": compiler.sweep,
    "ilasm": ilasm.sweep,
    "ildasm": ildasm.sweep,
    "corpus": corpus.sweep,
    "versions": patching.sweep_versions,
    "carried-edits": patching.sweep_edits,
    "spilled-compilers": spilled.sweep_compilers,
    "spilled-corpus": spilled.sweep_corpus,
    "spilled-census": spilled.sweep_census,
    "endurance": endurance.sweep,
    "images": images.sweep,
    "killed-install": killed_install.sweep,
    "from-source": from_source.sweep,
    "damaged": damaged.sweep,
    "fuzz": fuzz.sweep,
    "neovim": neovim.sweep,
    "ports": ports.sweep,
    "analysis": analysis.sweep,
}

# These need what no registry has, in the folder that a variable names.
INPUTS = {
    "binaries": "BINARY_CORPUS",
    "windows-pdbs": "WINDOWS_PDBS",
    "corpus": "IL_CORPUS",
    "spilled-corpus": "IL_CORPUS",
    "neovim": "NVIM_DAP",
}


def has_input(name):
    return name not in INPUTS or INPUTS[name] in os.environ


def failures_of(name):
    if not has_input(name):
        return [f"Set {INPUTS[name]}: see docs/testing.md"]
    with tempfile.TemporaryDirectory(prefix="ilk-sweep-") as work:
        return SWEEPS[name](Path(work).resolve())


def main(names):
    if not set(names) <= set(SWEEPS):
        print(f"The sweeps are: {', '.join(SWEEPS)}", file=sys.stderr)
        return 2
    failed = False
    for name in names or filter(has_input, SWEEPS):
        print(f"== {name}: {SWEEPS[name].__doc__}", flush=True)
        failures = failures_of(name)
        print(*failures, f"{name}: {'FAILED' if failures else 'passed'}", sep="\n", flush=True)
        failed |= bool(failures)
    return int(failed)


sys.exit(main(sys.argv[1:]))
