"""Takes whole folders of assemblies through text."""

import os
import re
import shutil
import struct
import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import asmdiff, ilk, round_trip, run, without_layout

PE32_PLUS = 0x20B
CLI_DIRECTORY = 14


def cli_header_address(image):
    """Zero for a native image (ECMA-335 II.25.2.3). It needs no help from ilk."""
    optional_header = struct.unpack_from("<I", image, 0x3C)[0] + 24
    wide = struct.unpack_from("<H", image, optional_header)[0] == PE32_PLUS
    directories = optional_header + (112 if wide else 96)
    return struct.unpack_from("<I", image, directories + 8 * CLI_DIRECTORY)[0]


def offset_of(image, address):
    header = struct.unpack_from("<I", image, 0x3C)[0]
    count, optional_size = struct.unpack_from("<H12xH", image, header + 6)
    for section in range(count):
        fields = header + 24 + optional_size + 40 * section + 12
        start, size, offset = struct.unpack_from("<3I", image, fields)
        if start <= address < start + size:
            return offset + address - start
    raise ValueError(f"no section has the address {address:#x}")


def is_managed(path):
    with open(path, "rb") as file:
        head = file.read(4096)
    return head.startswith(b"MZ") and cli_header_address(head) != 0


def is_il_only(path):
    """Whether the image has neither native nor precompiled code."""
    image = path.read_bytes()
    header = offset_of(image, cli_header_address(image))
    flags, precompiled_header = struct.unpack_from("<16xI44xI", image, header)
    return bool(flags & 1) and not precompiled_header


def assemblies_under(folder):
    files = (path for path in folder.rglob("*") if path.suffix in (".dll", ".exe", ".netmodule"))
    return sorted(path for path in files if path.is_file() and is_managed(path))


def in_parallel(job, items):
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(job, items))


def check_layout(original, folder):
    """Unedited text gives the same files. Of a precompiled image, it keeps the MVID."""
    rebuilt = round_trip(original, folder)
    if not is_il_only(original):
        mvid = re.search(rb"(?m)^//# mvid '(.*)'", rebuilt.with_suffix(".il").read_bytes())[1]
        kept = uuid.UUID(mvid.decode()).bytes_le in rebuilt.read_bytes()
        assert kept or b"RTR\0" not in original.read_bytes(), "the MVID has changed"
        return
    run("cmp", original, rebuilt)
    if rebuilt.with_suffix(".pdb").exists():
        run("cmp", original.with_suffix(".pdb"), rebuilt.with_suffix(".pdb"))


def has_windows_pdb(assembly):
    pdb = assembly.with_suffix(".pdb")
    return pdb.exists() and pdb.read_bytes().startswith(b"Microsoft C/C++ MSF")


def rebuild(original, rebuilt):
    """Returns None, or what went wrong. The text is not kept: a whole .NET's takes gigabytes.

    `rebuilt` comes from the text alone, since a layout could hide what the text has lost. asmdiff
    cannot read a Windows PDB, so that text is made without one.
    """
    rebuilt.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="ilk-text-") as folder:
        try:
            check_layout(original, folder)
            text = Path(folder) / original.with_suffix(".il").name
            if has_windows_pdb(original):
                alone = Path(tempfile.mkdtemp(dir=folder))
                ilk("dis", shutil.copy(original, alone), "-o", text)
            text.write_bytes(without_layout(text.read_bytes()))
            ilk("asm", text, "-o", rebuilt)
        except AssertionError as failure:
            return f"{original}: {str(failure)[:1000]}"
    return None


def rebuild_tree(before, after):
    """Rebuilds each assembly under `before` in its place under `after`. Returns the failures."""
    originals = assemblies_under(before)
    outcomes = in_parallel(lambda path: rebuild(path, after / path.relative_to(before)), originals)
    failures = list(filter(None, outcomes))
    same = sum(is_il_only(path) for path, failed in zip(originals, outcomes) if not failed)
    print(f"{len(originals) - len(failures)} of {len(originals)} went to text and back;", end=" ")
    print(
        f"{same} of {sum(map(is_il_only, originals))} IL-only ones are the same bytes", flush=True
    )
    return failures if originals else [f"no assemblies under {before}"]


def check_tree(before, after):
    """Rebuilds a folder and has asmdiff compare the two. Returns the failures."""
    failures = rebuild_tree(before, after)
    verdict = asmdiff("--show", 40, before, after, status=None, timeout=None)
    if verdict.returncode != 0:
        return [*failures, verdict.stdout + verdict.stderr]
    print(verdict.stdout, end="")
    return failures
