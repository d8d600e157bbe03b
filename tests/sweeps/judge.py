"""What asmdiff finds between two folders, as records."""

import re
from pathlib import Path
from typing import NamedTuple

from support import asmdiff

RECORD = re.compile(r"^(/.*?\.dll): (\S+) of (.*?)\n    - (.*?)\n    \+ (.*?)$", re.M | re.S)
ALL = 1_000_000


class Difference(NamedTuple):
    """A fact in which an assembly differs: unless all are asked for, the first of its kind."""

    assembly: Path
    kind: str
    subject: str
    before: str
    after: str

    def __str__(self):
        return (
            f"{self.assembly}: {self.kind} of {self.subject}\n  - {self.before}\n  + {self.after}"
        )


def differences(before, after, ignore=None, every=False):
    """Compares each assembly under `before` with its namesake under `after`."""
    flags = ["--show", ALL, *(["--ignore", ignore] if ignore else []), *["--every"] * every]
    verdict = asmdiff(*flags, before, after, status=None, timeout=None)
    found = [
        Difference(Path(path).relative_to(before), *rest)
        for path, *rest in RECORD.findall(verdict.stdout)
    ]
    assert verdict.returncode == int(bool(found)), verdict.stdout + verdict.stderr
    return found


def tokens_of(*assemblies):
    """For each assembly, what each of its tokens stands for."""
    listings = re.split(r"(?m)^# .*\n", asmdiff("--tokens", *assemblies).stdout)[1:]
    return [
        {int(line[:8], 16): line[9:] for line in listing.splitlines()} for listing in listings
    ]
