"""The way to install that takes a whole build."""

import shutil

from shipping import check_installed
from support import ROOT, run


def sweep(work):
    """`make install` from a clone gives an ilk that works once the clone is gone."""
    clone, prefix = work / "the clöne", work / "the préfix"
    run("git", "clone", f"file://{ROOT}", clone)
    run("make", "install", f"PREFIX={prefix}", "BUILD=build", cwd=clone)
    shutil.rmtree(clone)
    check_installed(prefix / "bin" / "ilk", work / "program")
    return []
