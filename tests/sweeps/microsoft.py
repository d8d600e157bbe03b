"""Microsoft's own ildasm and ilasm."""

import re
import stat

from sweeps import nuget

VERSION = "10.0.12"


def tool(name):
    """The path of "ILAsm" or "ILDAsm"."""
    package = f"runtime.linux-x64.Microsoft.NETCore.{name}"
    path = nuget.fetch({package: VERSION})[package] / "runtimes/linux-x64/native" / name.lower()
    path.chmod(path.stat().st_mode | stat.S_IXUSR)
    return path


def repair(text):
    """For a PE32+ image ildasm prints format strings in place of numbers, which ilasm refuses."""
    defaults = {b"imagebase": b"0x0000000180000000", b"stackreserve": b"0x0000000000400000"}
    broken = re.compile(rb"^\.(imagebase|stackreserve) 0x%016I64x", re.MULTILINE)
    text.write_bytes(broken.sub(lambda m: b".%s %s" % (m[1], defaults[m[1]]), text.read_bytes()))
