"""clang-tidy's analyser, with more patience than `make lint` has."""

import json
import re

from support import ILK, ROOT, run
from sweeps.trees import in_parallel

MOST_NODES = 40000


def sweep(work):
    """The analyser finds nothing on the longer paths through each function either."""
    settings = work / "clang-tidy"
    usual = (ROOT / ".clang-tidy").read_text()
    settings.write_text(re.sub(r"max-nodes=\d+", f"max-nodes={MOST_NODES}", usual))
    commands = json.loads((ILK.parent / "compile_commands.json").read_text())
    words = ["clang-tidy", "--quiet", f"--config-file={settings}", "-p", ILK.parent]
    words += ["--extra-arg=-Wno-ignored-optimization-argument"]
    files = sorted({command["file"] for command in commands})
    results = in_parallel(lambda file: run(*words, file, status=None), files)
    print(f"{len(files)} files")
    return [result.stdout or result.stderr for result in results if result.returncode]
