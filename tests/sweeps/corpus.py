"""Hand-written IL, such as the runtime's own tests, under both assemblers."""

import os
import subprocess
from pathlib import Path

from support import ILASM, run, write_runtime_config
from sweeps import judge, microsoft
from sweeps.trees import assemblies_under, check_tree, in_parallel

PASSED = 100
TIME_LIMIT = 60
# Some of the tests allocate until they may not.
LIMITED_HEAP = dict(os.environ, DOTNET_GCHeapHardLimit="0x100000000")


def status_of(*command, **options):
    """The exit status, or None for a command that does not end."""
    try:
        return run(*command, status=None, timeout=TIME_LIMIT, **options).returncode
    except subprocess.TimeoutExpired:
        return None


def assemble(ilasm, text, output):
    output.parent.mkdir(parents=True, exist_ok=True)
    accepted = status_of(ilasm, "-dll", "-quiet", f"-output={output}", text, cwd=text.parent) == 0
    if not accepted:
        output.unlink(missing_ok=True)
    return accepted


def assemble_all(corpus, theirs, ours):
    """Gives ours each text that Microsoft's accepts. Returns those that it refuses."""
    microsofts = microsoft.tool("ILAsm")

    def outcome(text):
        name = text.relative_to(corpus).with_suffix(".dll")
        if assemble(microsofts, text, theirs / name):
            return assemble(ILASM, text, ours / name)
        return None

    texts = sorted(corpus.rglob("*.il"))
    outcomes = in_parallel(outcome, texts)
    accepted = len(texts) - outcomes.count(None)
    print(f"Theirs accepts {accepted} of {len(texts)}, and ours {outcomes.count(True)} of those")
    return [f"{text} is refused" for text, outcome in zip(texts, outcomes) if outcome is False]


def passes(assembly):
    write_runtime_config(assembly)
    return status_of("dotnet", assembly, cwd=assembly.parent, env=LIMITED_HEAP) == PASSED


def run_all(theirs, ours):
    """Returns the tests that pass only when Microsoft's assembler has built them."""
    names = [path.relative_to(ours) for path in assemblies_under(ours)]
    passed = in_parallel(lambda name: passes(ours / name), names)
    print(f"{sum(passed)} of ours return {PASSED}", flush=True)
    others = [name for name, outcome in zip(names, passed) if not outcome]
    lost = in_parallel(lambda name: passes(theirs / name), others)
    return [f"{name} passes only as theirs" for name, outcome in zip(others, lost) if outcome]


def sweep(work):
    """The .il files under IL_CORPUS assemble and run as with Microsoft's ilasm, and round-trip."""
    corpus = Path(os.environ["IL_CORPUS"]).resolve()
    theirs, ours = work / "theirs", work / "ours"
    return [
        *assemble_all(corpus, theirs, ours),
        *microsoft.unexplained(judge.differences(theirs, ours, microsoft.ASSEMBLERS_CHOOSE)),
        *run_all(theirs, ours),
        *check_tree(ours, work / "again"),
    ]
