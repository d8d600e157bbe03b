"""Windows PDBs from other projects' tests, some of which were written by older compilers."""

import os
import re
import shutil
from pathlib import Path

from support import round_trip, run
from sweeps.trees import is_il_only
from windows_pdbs import MAGIC, differences


def assemblies_with_windows_pdb(folder):
    for path in sorted([*folder.rglob("*.dll"), *folder.rglob("*.exe")]):
        pdb = path.with_suffix(".pdb")
        if pdb.exists() and pdb.read_bytes().startswith(MAGIC):
            yield path


def check_round_trip(assembly, work):
    rebuilt = round_trip(assembly, work)
    if ".line " not in rebuilt.with_suffix(".il").read_text(encoding="utf-8"):
        raise AssertionError("the text has no lines")
    if is_il_only(assembly):
        run("cmp", assembly, rebuilt)
        run("cmp", assembly.with_suffix(".pdb"), rebuilt.with_suffix(".pdb"))


def is_file_left_out(difference, pdb):
    """Older compilers do not list a source file that has no code."""
    document = re.match(r"-//# document '.*?([^\\/']*)'", difference)
    return document and document[1].encode() not in pdb.read_bytes()


def check_pair(assembly, work):
    """The Portable build is named App.dllx and App.pdbx."""
    work.mkdir()
    for suffix in (".dll", ".pdb"):
        shutil.copy(assembly.with_suffix(f"{suffix}x"), work / assembly.with_suffix(suffix).name)
    pdb = assembly.with_suffix(".pdb")
    found = differences(work / assembly.name, assembly)
    if found := [each for each in found if not is_file_left_out(each, pdb)]:
        raise AssertionError(found[0])


def failures_of(check, assemblies, work, claim):
    work.mkdir()
    failures = []
    for number, assembly in enumerate(assemblies):
        try:
            check(assembly, work / str(number))
        except AssertionError as cause:
            failures.append(f"{assembly}: {str(cause).strip().splitlines()[-1][-200:]}")
    print(f"{len(assemblies) - len(failures)} of {len(assemblies)} {claim}")
    return failures


def sweep(work):
    """Each Windows PDB under WINDOWS_PDBS survives a round trip, and agrees with its twin."""
    assemblies = list(assemblies_with_windows_pdb(Path(os.environ["WINDOWS_PDBS"])))
    pairs = [each for each in assemblies if each.with_suffix(".pdbx").exists()]
    return [
        *([] if assemblies else ["there is no assembly with a Windows PDB"]),
        *failures_of(check_round_trip, assemblies, work / "trips", "survive a round trip"),
        *failures_of(check_pair, pairs, work / "pairs", "agree with the Portable PDB"),
    ]
