"""Randomly damaged assemblies, PDBs and texts. `DAMAGED` sets how many."""

import collections
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

from compiled_programs import Build
from inspection import IL
from installing import contents
from support import ILASM, ILDASM, ILK, ROOT, disassemble, ilk, run
from sweeps.trees import in_parallel

COUNT = int(os.environ.get("DAMAGED", 10_000))
SECONDS = 3
LIMITED = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh"]
KEPT = ROOT / "build" / "damaged"
BUILDS = [
    Build("C#", False, "portable"),
    Build("C#", True, "embedded"),
    Build("VB", False, "portable"),
    Build("F#", True, "portable"),
]
READERS = [
    [ILK, "dis", "App.dll", "-o", "out/App.il"],
    [ILK, "dis", "--source", "--stack", "App.dll", "-o", "out/App.il"],
    [ILK, "dis", "--diffable", "App.dll", "-o", "out/App.il"],
    [ILDASM, "-all", "-linenum", "-caverbal", "-metadata", "App.dll", "-out=out/App.il"],
    [ILK, "check", "App.dll"],
]
ASSEMBLERS = [
    [ILK, "asm", "App.il", "-o", "out/App.dll"],
    [ILK, "asm", "--debug", "App.il", "-o", "out/App.dll"],
    [ILASM, "-quiet", "-dll", "-fold", "-optimize", "App.il", "-output=out/App.dll"],
]
COMMANDS = {"App.dll": READERS, "App.pdb": READERS, "App.il": ASSEMBLERS}
EXTREMES = [b"\0", b"\xff", b"\x80", b"\xff\xff", b"\xff\xff\xff\x7f", b"\xdf\xff\xff\xff"]
NUMBERS = [b"0", b"-1", b"255", b"65536", b"0x7fffffff", b"0xffffffff", b"9" * 30]


def damage_bytes(data: bytearray, chance: random.Random):
    """Half of the damage lands near a header, or in the tables, where a byte matters most."""
    metadata = max(data.find(b"BSJB"), 0)
    start, size = chance.choice([(0, 1024), (metadata, 256), (metadata, 8192), *[(0, 1 << 30)] * 3])
    place = min(start + chance.randrange(min(size, len(data))), len(data) - 1)
    other = chance.randrange(len(data))
    patch = chance.choice(
        [
            bytes([data[place] ^ 1 << chance.randrange(8)]),
            bytes([(data[place] + chance.choice([-1, 1])) % 256]),
            chance.randbytes(chance.choice([1, 2, 4, 64])),
            chance.choice(EXTREMES),
            data[other:][: chance.choice([2, 4, 16])],
        ]
    )
    data[slice(place, place + len(patch))] = patch


def damage_text(data: bytearray, chance: random.Random):
    """Removes, repeats or replaces a word, a number or a line."""
    pattern = chance.choice([rb"\w+|\S", rb"\b\d\w*", rb"(?m)^.*\n"])
    found = [re.compile(pattern).search(data, chance.randrange(len(data))) for _ in range(2)]
    if all(found):
        own, other = (match[0] for match in found)
        repeated = own * chance.choice([2, 3, 100_000 // len(own)])
        choices = [b"", other, repeated, chance.choice(NUMBERS)]
        data[slice(*found[0].span())] = chance.choice(choices)


def damage(path: Path, chance: random.Random):
    data = bytearray(path.read_bytes())
    ways = [damage_text] * 3 * (path.suffix == ".il") + [damage_bytes]
    for _ in range(chance.choice([1, 1, 2, 4, 16])):
        chance.choice(ways)(data, chance)
    is_cut_short = chance.random() < 0.05
    path.write_bytes(data[: chance.randrange(len(data))] if is_cut_short else data)


def make_originals(work: Path) -> list[Path]:
    """Folders with an assembly, its PDB and its text, and in `out` the output of an earlier run."""
    folders = [build.assembly().parent for build in BUILDS]
    for name in ("rare", "symbols"):
        folders.append(work / name)
        folders[-1].mkdir()
        ilk("asm", IL / f"{name}.il", "-o", folders[-1] / "App.dll")
    originals = []
    for number, folder in enumerate(folders):
        original = work / f"original{number}"
        for home in (original, original / "out"):
            home.mkdir()
            for file in folder.glob("App.*"):
                shutil.copy(file, home)
            disassemble(folder / "App.dll", home)
        originals.append(original)
    return originals


def judge(command: list, folder: Path) -> str:
    """Returns "result", "refusal", or what is wrong."""
    earlier = contents(folder / "out")
    try:
        result = run(*LIMITED, *command, cwd=folder, status=None, merge=True, timeout=SECONDS)
    except subprocess.TimeoutExpired:
        return f"it took more than {SECONDS} s"
    if result.returncode == 0:
        return "result"
    if result.returncode != 1:
        return f"it exited with {result.returncode}: {result.stdout[-200:]!r}"
    if "error" not in result.stdout:
        return "it failed with no message"
    is_whole = contents(folder / "out") == earlier
    return "refusal" if is_whole else "it failed, but changed the earlier output"


def try_one(seed: int, originals: list[Path]) -> tuple[str, str]:
    """Returns the damaged file's name and the outcome. The folder of a failure is kept."""
    chance = random.Random(seed)
    name = chance.choice(list(COMMANDS))
    original = chance.choice([each for each in originals if (each / name).exists()])
    folder = shutil.copytree(original, original.with_name(str(seed)))
    damage(folder / name, chance)
    command = chance.choice(COMMANDS[name])
    outcome = judge(command, folder)
    if outcome not in ("result", "refusal"):
        kept = shutil.copytree(folder, KEPT / str(seed))
        outcome = f"{kept}: {' '.join(map(str, command))}: {outcome}"
    shutil.rmtree(folder)
    return name, outcome


def sweep(work: Path) -> list[str]:
    """Each damaged file gives a result or a refusal in 2 GB and 3 s, and costs no output."""
    shutil.rmtree(KEPT, ignore_errors=True)
    originals = make_originals(work)
    tally = collections.Counter(in_parallel(lambda seed: try_one(seed, originals), range(COUNT)))
    for name in COMMANDS:
        results, refusals = tally.pop((name, "result"), 0), tally.pop((name, "refusal"), 0)
        print(f"{name}: {results} results and {refusals} refusals")
    print(f"{COUNT - len(tally)} of {COUNT} damaged files gave one or the other")
    return [outcome for _, outcome in tally]
