"""Programs run with every method rewritten, as `--exact=all` does it, and plain."""

import os
import subprocess
from itertools import compress
from pathlib import Path

from compiled_programs import SOURCES, library
from debugging import debug
from support import ILASM, ILK, compiler_command, dotnet, framework, run, sdk, write_runtime_config
from sweeps import corpus
from sweeps.trees import in_parallel

EVERYTHING = ["--exact=all", "--no-just-my-code"]


def outputs_of(work, compile_):
    compile_()
    written = {path.name: path.read_bytes() for path in work.glob("App.*")}
    for name in written:
        (work / name).unlink()
    return written


def check_compiler(work, language, flags):
    """Rewrites the framework too. A caller's stack can be shown only if the caller was."""
    compiler, *words = [*compiler_command(language), *flags]
    expected = outputs_of(work, lambda: dotnet(compiler, *words))
    commands = ["tbreak FileStream..ctor", "run", "up 2", "info stack", "continue"]
    actual = outputs_of(
        work, lambda: debug(compiler, *commands, flags=EVERYTHING, arguments=words, timeout=1800)
    )
    print(f"{compiler.name}: {sum(map(len, expected.values()))} bytes in {len(expected)} files")
    return [] if expected and actual == expected else [f"{compiler.name} writes other bytes"]


def sweep_compilers(work):
    """The C# and F# compilers, and the framework under them, write the same bytes when spilled."""
    csharp = [f"-r:{library()}", f"-r:Hidden={library()}", "-debug:portable"]
    csharp += [f"-out:{work / 'App.dll'}", *sorted((SOURCES / "csharp").glob("*.cs"))]
    fsharp = ["--debug:portable", f"--out:{work / 'App.dll'}", *sorted(SOURCES.rglob("*.fs"))]
    return check_compiler(work, ".cs", csharp) + check_compiler(work, ".fs", fsharp)


def sweep_census(_):
    """No method of the framework or of the compilers is refused."""
    folders = [framework(), compiler_command(".cs")[0].parent, sdk() / "FSharp"]
    assemblies = [path for folder in folders for path in folder.glob("*.dll")]
    *refused, spilled = run(ILK.parent / "spill_census", *assemblies).stdout.splitlines()
    print(f"{spilled} methods")
    return refused if int(spilled) > 300000 else ["too few methods were found"]


def outcome(assembly, exact):
    """How the program ends under the debugger, which passes every stop."""
    try:
        result = debug(
            assembly,
            "run",
            *["continue"] * 5,
            flags=[f"--exact={exact}"],
            status=None,
            cwd=assembly.parent,
            env=corpus.LIMITED_HEAP,
            timeout=corpus.TIME_LIMIT,
        )
    except subprocess.TimeoutExpired:
        return "no end"
    return result.stdout[result.stdout.rfind("Program e"):].strip()[:80]


def compare(text, assembly):
    """Whether it is a test that passes; and how it differs when spilled, if it does."""
    write_runtime_config(assembly)
    passed = f"Program exited with code {corpus.PASSED}."
    if outcome(assembly, "all") == passed:
        return True, None
    if not corpus.passes(assembly):
        return False, None
    return True, f"{text}: {outcome(assembly, 'all')}; not spilled: {outcome(assembly, 'off')}"


def sweep_corpus(work):
    """The programs under IL_CORPUS that pass, pass when they are spilled too."""
    root = Path(os.environ["IL_CORPUS"]).resolve()
    jobs = [
        (text, work / text.relative_to(root).with_suffix(".dll"))
        for text in sorted(root.rglob("*.il"))
    ]
    # All are assembled before any runs, since some use their neighbours.
    assembled = in_parallel(lambda job: corpus.assemble(ILASM, *job), jobs)
    results = in_parallel(lambda job: compare(*job), list(compress(jobs, assembled)))
    failures = [failure for _, failure in results if failure]
    total = sum(passes for passes, _ in results)
    print(f"{total - len(failures)} of {total} programs pass when spilled")
    return failures
