"""The framework through each pairing of the two disassemblers and the two assemblers."""

import re
import tempfile
from pathlib import Path

from support import ILASM, ILDASM, framework, run
from sweeps import judge, microsoft
from sweeps.ilasm import refusal, text_of
from sweeps.trees import assemblies_under, in_parallel

TOKEN = re.compile(rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[\w.$@`?]+|\S""")
# These depend on where things lay in the file, or on the precompiled image's own header.
PLACEMENT = re.compile(
    rb"^\.(imagebase|file alignment|stackreserve|subsystem|corflags) .*$"
    rb"|\b[DIT]_[0-9A-F]+\b"
    rb"| as '[^'\n]*'$",
    re.MULTILINE,
)
# Where theirs is wrong, as docs/compat.md lists: what only theirs says, and what only ours does.
DEPARTURES = re.compile(r"< \+\n< 0\n|(> .*\n)*> \.interfaceimpl\n(> .*\n)*")
THEIRS_CANNOT_KEEP = (
    "mvid,token,order,win32,security,header,debuggable,pdb,parameter,generic,attribute"
)


def write_tokens(text):
    tokens = TOKEN.findall(PLACEMENT.sub(b"", text.read_bytes()))
    kept = (token + b"\n" for token in tokens if not token.startswith((b"//", b"/*")))
    listing = text.with_suffix(".tokens")
    listing.write_bytes(b"".join(kept))
    return listing


def token_differences(theirs, ours):
    listing = run("diff", "--text", write_tokens(theirs), write_tokens(ours), status=None).stdout
    hunks = re.split(r"^\d.*\n", listing, flags=re.MULTILINE)[1:]
    return [hunk for hunk in hunks if not DEPARTURES.fullmatch(hunk)]


def assemble_with_theirs(ilasm, text, output):
    if refusal(ilasm, text):
        return False
    text.with_suffix(".out").rename(output)
    return True


def take_through_all(tools, assembly, work):
    """Leaves an assembly in a folder of `work` for each pairing. Returns the failures."""
    ildasm, ilasm = tools
    with tempfile.TemporaryDirectory(dir=work) as folder:
        theirs = text_of(ildasm, assembly, Path(folder) / "theirs")
        ours = text_of(ILDASM, assembly, Path(folder) / "ours")
        hunks = token_differences(theirs, ours)
        microsoft.repair(theirs)
        if assemble_with_theirs(ilasm, theirs, work / "theirs-theirs" / assembly.name):
            run(ILASM, "-dll", "-quiet", f"-output={work / 'theirs-ours' / assembly.name}", theirs)
        if assemble_with_theirs(ilasm, ours, work / "ours-theirs" / assembly.name):
            (work / "original" / assembly.name).symlink_to(assembly)
    return [f"{assembly.name}: {len(hunks)} differences, as\n{hunks[0][:300]}"] if hunks else []


def compare(before, after, ignore):
    found = judge.differences(before, after, ignore)
    print(f"{len(assemblies_under(before))} in {after.name} were compared with {before.name}")
    return microsoft.unexplained(found)


def compare_tools(assemblies, work):
    """Returns the failures."""
    for name in ("original", "theirs-theirs", "theirs-ours", "ours-theirs"):
        (work / name).mkdir()
    tools = microsoft.tool("ILDAsm"), microsoft.tool("ILAsm")
    outcomes = in_parallel(lambda assembly: take_through_all(tools, assembly, work), assemblies)
    print(f"{outcomes.count([])} of {len(assemblies)} texts have the same tokens")
    return [
        *sum(outcomes, []),
        *compare(work / "theirs-theirs", work / "theirs-ours", microsoft.ASSEMBLERS_CHOOSE),
        *compare(work / "original", work / "ours-theirs", THEIRS_CANNOT_KEEP),
    ]


def sweep(work):
    """Our ildasm writes Microsoft's tokens, and each assembler takes the other's text."""
    return compare_tools(assemblies_under(framework()), work)
