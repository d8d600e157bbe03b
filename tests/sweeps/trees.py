"""Takes whole folders of assemblies through text."""

import os
import struct
import tempfile
from concurrent.futures import ThreadPoolExecutor

from support import asmdiff, disassemble, ilk

PE32_PLUS = 0x20B
CLI_DIRECTORY = 14


def is_managed(path):
    """Whether a file has a CLI header (ECMA-335 II.25.2.3), decided without ilk's help."""
    with open(path, "rb") as file:
        head = file.read(4096)
    if not head.startswith(b"MZ"):
        return False
    optional_header = struct.unpack_from("<I", head, 0x3C)[0] + 24
    wide = struct.unpack_from("<H", head, optional_header)[0] == PE32_PLUS
    directories = optional_header + (112 if wide else 96)
    return struct.unpack_from("<I", head, directories + 8 * CLI_DIRECTORY)[0] != 0


def assemblies_under(folder):
    files = (path for path in folder.rglob("*") if path.suffix in (".dll", ".exe", ".netmodule"))
    return sorted(path for path in files if path.is_file() and is_managed(path))


def in_parallel(job, items):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(job, items))


def rebuild(original, rebuilt):
    """Returns None, or what went wrong. The text is not kept: a whole .NET's takes gigabytes."""
    rebuilt.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="ilk-text-") as folder:
        try:
            text = disassemble(original, folder)
            ilk("asm", text, "-o", rebuilt)
        except AssertionError as failure:
            return f"{original}: {str(failure)[:1000]}"
    return None


def rebuild_tree(before, after):
    """Rebuilds each assembly under `before` in its place under `after`. Returns the failures."""
    originals = assemblies_under(before)
    outcomes = in_parallel(lambda path: rebuild(path, after / path.relative_to(before)), originals)
    failures = list(filter(None, outcomes))
    print(f"{len(originals) - len(failures)} of {len(originals)} went to text and back", flush=True)
    return failures if originals else [f"no assemblies under {before}"]


def check_tree(before, after):
    """Rebuilds a folder and has asmdiff compare the two. Returns the failures."""
    failures = rebuild_tree(before, after)
    verdict = asmdiff("--show", 40, before, after, status=None, timeout=None)
    if verdict.returncode != 0:
        return [*failures, verdict.stdout + verdict.stderr]
    print(verdict.stdout, end="")
    return failures
