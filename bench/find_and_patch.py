"""Measures `ilk find` beside Mono.Cecil, and `ilk patch` beside a round trip."""

import math
import tempfile
from pathlib import Path

import inputs
import peers
from measuring import Command
from races import CORES
from racing import Contender, Race, hold
from support import ILK, framework, run

PAIRS = 11
PATCH = """ilpatch 1
@@ .method bool Microsoft.CodeAnalysis.CSharp.SyntaxFacts::IsDecDigit(char) @@
-ldc.i4.s 57
+ldc.i4.s 56
"""


def find_race(work: Path) -> Race:
    out = work / "out"
    theirs: Command = [*peers.cecil(work, "CecilCallers"), framework(), "String", "Concat"]
    ours: Command = [ILK, "find", "--callers", "String.Concat", framework()]
    counts = {len(run(*command).stdout.splitlines()) for command in (theirs, ours)}
    assert len(counts) == 1, f"the two found different numbers of calls: {counts}"
    contenders = [
        Contender(name, [["sh", "-c", 'exec "$@" > "$0"', out / "hits", *command]], CORES)
        for name, command in [("Mono.Cecil", theirs), ("`ilk find`", ours)]
    ]
    return Race("Finding callers", contenders, [out])


def patch_race(work: Path) -> Race:
    compiler, out = inputs.named("compiler").find(work), work / "out"
    patch, text, result = work / "Fix.ilpatch", out / "text.il", out / compiler.name
    patch.write_text(PATCH)
    dis: Command = [ILK, "dis", compiler, "-o", text]
    asm: Command = [ILK, "asm", text, "-o", result]
    contenders = [
        Contender("`ilk dis` and `ilk asm`", [dis, asm], CORES),
        Contender("`ilk patch`", [[ILK, "patch", compiler, patch, "-o", result]], CORES),
    ]
    return Race("Changing one method", contenders, [out])


def main() -> None:
    for race in find_race, patch_race:
        with tempfile.TemporaryDirectory(prefix="ilk-bench-") as work:
            hold(race(Path(work)), PAIRS, math.inf)


if __name__ == "__main__":
    main()
