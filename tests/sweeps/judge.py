"""What asmdiff finds between two folders, as records."""

import re
from pathlib import Path
from typing import NamedTuple

from support import asmdiff

RECORD = re.compile(r"^(/.*?\.dll): (\S+) of (.*?)\n    - (.*?)\n    \+ (.*?)$", re.M | re.S)
ALL = 1_000_000


class Difference(NamedTuple):
    """The first fact of one kind in which an assembly differs."""

    assembly: Path
    kind: str
    subject: str
    before: str
    after: str

    def __str__(self):
        return (
            f"{self.assembly}: {self.kind} of {self.subject}\n  - {self.before}\n  + {self.after}"
        )


def differences(before, after, ignore=None):
    """Compares each assembly under `before` with its namesake under `after`."""
    flags = ["--show", ALL, *(["--ignore", ignore] if ignore else [])]
    verdict = asmdiff(*flags, before, after, status=None, timeout=None)
    found = [
        Difference(Path(path).relative_to(before), *rest)
        for path, *rest in RECORD.findall(verdict.stdout)
    ]
    assert verdict.returncode == int(bool(found)), verdict.stdout + verdict.stderr
    return found
