"""Microsoft's own ildasm and ilasm."""

import re
import stat

from sweeps import nuget

VERSION = "10.0.12"
QUIET_BIT = 1 << 22
# What a text leaves to its assembler, in the words of asmdiff's --ignore.
ASSEMBLERS_CHOOSE = "mvid,token,order,header"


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


def quiets_a_signalling_nan(difference):
    def quieted(load):
        return f"ldc.r4 {int(load[1], 16) | QUIET_BIT:08x}"

    return re.sub(r"ldc\.r4 ([7f]f[89ab]\w{5})", quieted, difference.after) == difference.before


def drops_an_attribute(difference):
    """Those of a module without `.module`, and a GuidAttribute whose value is malformed."""
    dropped = difference.subject == "ModuleDefinition" or "GuidAttribute" in difference.after
    return difference.kind == "attribute" and difference.before == "(absent)" and dropped


def doubles_a_constraint(difference):
    last = difference.before.rpartition(", ")[2]
    return difference.kind == "generic" and difference.before.count(last[-40:]) == 2


def invents_a_version(difference):
    """It writes 65535 for each 0 of Version=0.0.0.0, which makes a name 16 bytes longer."""
    sizes = re.findall(r"(\d+) bytes", difference.before + difference.after)
    return difference.kind == "security" and len(sizes) == 2 and int(sizes[0]) - int(sizes[1]) == 16


FAULTS = (quiets_a_signalling_nan, drops_an_attribute, doubles_a_constraint, invents_a_version)


def unexplained(differences):
    """Counts the faults of their assembler, for each of which a test holds the right value."""
    others = list(differences)
    for is_fault in FAULTS:
        explained = list(filter(is_fault, others))
        others = [each for each in others if each not in explained]
        if explained:
            print(f"In {len(explained)}, theirs {is_fault.__name__.replace('_', ' ')}")
    return [str(each) for each in others]
