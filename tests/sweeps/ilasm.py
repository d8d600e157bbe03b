import subprocess
import tempfile
from pathlib import Path

from support import disassemble, framework, run
from sweeps import microsoft
from sweeps.trees import assemblies_under, in_parallel


def text_of(ildasm, assembly, folder):
    folder.mkdir()
    text = folder / "text.il"
    run(ildasm, "-utf8", f"-out={text}", assembly, timeout=None)
    return text


def refusal(ilasm, text):
    """Why Microsoft's assembler refuses a text, or None if it accepts it."""
    output = text.with_suffix(".out")
    # On some texts it never ends. On the others it needs a small part of this time.
    limit = 10 + 5 * (text.stat().st_size >> 20)
    try:
        result = run(ilasm, "-dll", "-quiet", f"-output={output}", text, status=None, timeout=limit)
    except subprocess.TimeoutExpired:
        return f"still running after {limit} s"
    if result.returncode == 0 and output.exists():
        return None
    errors = [line for line in (result.stderr + result.stdout).splitlines() if "error" in line]
    return errors[0][:400] if errors else f"exit status {result.returncode}"


def refusals(ilasm, ildasm, assembly, work):
    """The refusal of our text, and then that of ildasm's."""
    with tempfile.TemporaryDirectory(dir=work) as folder:
        ours = refusal(ilasm, disassemble(assembly, Path(folder) / "ours"))
        if not ours:
            return None, None
        text = text_of(ildasm, assembly, Path(folder) / "theirs")
        # Unrepaired, nearly every text of theirs is refused, which would excuse any of ours.
        microsoft.repair(text)
        return ours, refusal(ilasm, text)


def sweep(work):
    """Microsoft's ilasm accepts our text of the framework, unless it refuses its own ildasm's."""
    tools = microsoft.tool("ILAsm"), microsoft.tool("ILDAsm")
    assemblies = assemblies_under(framework())
    outcomes = in_parallel(lambda assembly: refusals(*tools, assembly, work), assemblies)
    print(f"{sum(not ours for ours, _ in outcomes)} of {len(assemblies)} texts were accepted")
    failures = []
    for assembly, (ours, theirs) in zip(assemblies, outcomes):
        if theirs:
            print(f"{assembly.name} is refused in both texts\n  ours: {ours}\n  theirs: {theirs}")
        elif ours:
            failures.append(f"{assembly.name}: {ours}")
    return failures
