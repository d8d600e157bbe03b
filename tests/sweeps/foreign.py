"""Assemblies from other compilers and rewriters."""

import os
import re
import shutil
from pathlib import Path

from support import run
from sweeps.trees import assemblies_under, check_layout, check_tree, in_parallel, is_il_only

LEAST_SHARE = 0.99


def sweep_mono(work):
    """Mono's class libraries, as the distribution packs them, come back with the same bytes."""
    packages = run("apt-cache", "pkgnames", "libmono-").stdout.split()
    run("apt-get", "download", *(name for name in packages if name.endswith("-cil")), cwd=work)
    for package in work.glob("*.deb"):
        run("dpkg", "--extract", package, work / "before")
    for link in [path for path in (work / "before").rglob("*") if path.is_symlink()]:
        link.unlink()
    return check_tree(work / "before", work / "after")


def with_own_pdb(original, folder):
    """Copies an assembly to a folder, with the PDB that has the GUID of its CodeView record. A
    collection of test files may hold another build's PDB under the same name."""
    folder.mkdir()
    copy = Path(shutil.copy(original, folder))
    for guid in re.findall(rb"(?s)RSDS(.{16})", original.read_bytes()):
        for pdb in original.parent.glob("*.pdb"):
            if guid in pdb.read_bytes():
                shutil.copy(pdb, copy.with_suffix(".pdb"))
    return copy


def sweep_binaries(work):
    """Nearly every IL-only assembly under BINARY_CORPUS comes back with the same bytes."""

    def failure(numbered):
        number, original = numbered
        try:
            check_layout(with_own_pdb(original, work / f"{number}-alone"), work / str(number))
        except AssertionError as cause:
            return f"{original}: {str(cause).splitlines()[-1][-200:]}"
        return None

    originals = list(filter(is_il_only, assemblies_under(Path(os.environ["BINARY_CORPUS"]))))
    failures = list(filter(None, in_parallel(failure, enumerate(originals))))
    same = len(originals) - len(failures)
    print(*failures, f"{same} of {len(originals)} are the same bytes", sep="\n")
    return [] if same >= LEAST_SHARE * len(originals) else ["too many differ"]
