"""Single-file apps made by hand, with no host in them: small ones, and ones that no tool makes."""

import hashlib
import struct
import zlib
from typing import NamedTuple

MARK = hashlib.sha256(b".net core bundle\n").digest()


class Stored(NamedTuple):
    content: bytes
    size: int
    is_deflated: bool


def plain(content):
    return Stored(content, len(content), False)


def deflated(content):
    return Stored(zlib.compress(content, wbits=-15), len(content), True)


def bundle(files):
    """`files` maps names to Stored. Equal ones share their bytes."""
    start, body, places, entries = 8 + len(MARK), b"", {}, b""
    for name, file in files.items():
        if file not in places:
            places[file] = start + len(body)
            body += file.content
        sizes = file.size, len(file.content) * file.is_deflated
        entries += struct.pack("<QQQBB", places[file], *sizes, 0, len(name)) + name.encode()
    manifest = struct.pack("<IIIB40x", 6, 0, len(files), 0) + entries
    return struct.pack("<Q", start + len(body)) + MARK + body + manifest
