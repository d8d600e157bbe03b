"""`ilk diff` and `ilk patch` between consecutive versions of real packages."""

import difflib
import random
import re
import shutil
from collections import Counter

from support import ilk
from sweeps import judge, nuget
from sweeps.trees import in_parallel

# The package, its two versions, and the assembly in lib/netstandard2.0.
PAIRS = [
    ("Autofac", "9.3.2", "9.3.3", "Autofac"),
    ("Castle.Core", "5.1.0", "5.1.1", "Castle.Core"),
    ("CsvHelper", "33.0.1", "33.1.0", "CsvHelper"),
    ("Dapper", "2.1.35", "2.1.66", "Dapper"),
    ("FluentValidation", "11.10.0", "11.11.0", "FluentValidation"),
    ("Markdig", "1.5.1", "1.6.0", "Markdig"),
    ("MediatR", "12.4.1", "12.5.0", "MediatR"),
    ("Mono.Cecil", "0.11.5", "0.11.6", "Mono.Cecil"),
    ("Newtonsoft.Json", "13.0.3", "13.0.4", "Newtonsoft.Json"),
    ("NLog", "6.2.1", "6.2.2", "NLog"),
    ("NodaTime", "3.3.6", "3.3.7", "NodaTime"),
    ("Polly.Core", "8.8.1", "8.9.0", "Polly.Core"),
    ("Serilog", "4.2.0", "4.3.0", "Serilog"),
    ("SharpZipLib", "1.4.1", "1.4.2", "ICSharpCode.SharpZipLib"),
    ("YamlDotNet", "16.2.1", "16.3.0", "YamlDotNet"),
]
NOT_CARRIED = "token,mvid,pdb,win32-resource"
EDITS = 1000

INSTRUCTION = re.compile(r" *IL_\w+: +(.*)")
OPPOSITES = {"brtrue": "brfalse", "brfalse": "brtrue", "add": "sub", "sub": "add", "bge": "blt"}


def assemblies():
    """For each package, the old assembly and the new."""
    sides = [nuget.fetch({pair[0]: pair[side] for pair in PAIRS}) for side in (1, 2)]
    return [
        [side[package] / "lib" / "netstandard2.0" / f"{name}.dll" for side in sides]
        for package, _, _, name in PAIRS
    ]


def carry(old, new, folder, *flags):
    """Patches `old` with its difference from `new`."""
    folder.mkdir(parents=True, exist_ok=True)
    patch = folder / f"{old.stem}.ilpatch"
    ilk("diff", *flags, old, new, "-o", patch, status=1)
    ilk("patch", old, patch, "-o", folder / old.name)
    return folder / old.name


def check_pair(old, new, work):
    (work / "new").mkdir(exist_ok=True)
    shutil.copy(new, work / "new")
    try:
        carry(old, new, work / "exact", "--exact")
        patched = carry(old, new, work / "plain")
        ilk("diff", patched, new)
        ilk("check", patched, status=ilk("check", new, status=None).returncode)
        undone = work / "plain" / "undone" / old.name
        undone.parent.mkdir(exist_ok=True)
        ilk("patch", "--reverse", new, patched.with_suffix(".ilpatch"), "-o", undone)
        ilk("diff", undone, old)
    except AssertionError as error:
        return [str(error)]
    return []


def sweep_versions(work):
    """The difference between two versions of a package turns the one into the other."""
    failures = sum(in_parallel(lambda pair: check_pair(*pair, work), assemblies()), [])
    print(f"{len(PAIRS)} pairs")
    return failures + judge.differences(work / "new", work / "exact", NOT_CARRIED)


def without_numbers(text):
    """Offsets, and the ordinals in the names that compilers make up."""
    text = re.sub(r"IL_\w+", "IL", text)
    return re.sub(r"'<[^']*'", lambda name: re.sub(r"\d+", "", name[0]), text)


def methods_in(lines):
    """For each method, its classes and its head; and the indexes of its instructions' lines."""
    methods, classes = [], {}
    for index, line in enumerate(lines):
        depth = len(line) - len(line.lstrip())
        if line.startswith(".class ", depth):
            name = re.search(r"('[^']*'|[\w.`]+)(<.*>)?$", line.split(" extends ")[0])[1]
            classes = {outer: each for outer, each in classes.items() if outer < depth}
            classes[depth] = name
        elif line.startswith(".method ", depth):
            head = " ".join(lines[index:lines.index(" " * depth + "{", index)])
            names = [each for outer, each in classes.items() if outer < depth]
            methods.append((" ".join([*names, *head.split()]), []))
        elif INSTRUCTION.match(line):
            methods[-1][1].append(index)
    return methods


class Listing:
    """An assembly's methods, as this sweep reads them from its text."""

    def __init__(self, assembly, text):
        ilk("dis", "--no-lines", assembly, "-o", text)
        self.lines = text.read_text(encoding="utf-8").split("\n")
        self.methods = methods_in(self.lines)

    def code(self, indexes):
        return [without_numbers(INSTRUCTION.match(self.lines[index])[1]) for index in indexes]


def edited_line(line):
    """The line with another instruction that does the same to the stack; or None."""
    instruction = INSTRUCTION.match(line)[1]
    mnemonic = re.match(r"[a-z]+", instruction)[0]
    if instruction.startswith("ldc.i4"):
        return line.replace(instruction, "ldc.i4 987654321")
    if mnemonic == "ldstr" and instruction.endswith('"'):
        return line.replace(instruction, 'ldstr "edited"')
    return line.replace(mnemonic, OPPOSITES[mnemonic]) if mnemonic in OPPOSITES else None


def counterpart(before, after, place):
    """Where the instruction at `place` has gone; or None."""
    for old, new, size in difflib.SequenceMatcher(None, before, after, False).get_matching_blocks():
        if old <= place < old + size:
            return new + place - old
    return None


def changes(before, after):
    """The method and the index of each instruction that differs, but for the form of a branch."""
    return [
        (method, index)
        for method, other in zip(before.methods, after.methods)
        for index, (a, b) in enumerate(zip(method[1], other[1]))
        if before.lines[a] != after.lines[b]
        if len({without_numbers(text).replace(".s ", " ").replace(" ", "")
                for text in (before.lines[a], after.lines[b])}) > 1
    ]


def try_edit(old, new, listings, method, place, folder):
    """Says what became of one edit. Anything but "applied" or "refused" is a failure."""
    lines = list(listings[0].lines)
    lines[method[1][place]] = edited_line(lines[method[1][place]])
    (folder / "old.il").write_text("\n".join(lines), encoding="utf-8")
    edited, patched, patch = folder / old.name, folder / "patched.dll", folder / "fix.ilpatch"
    ilk("asm", folder / "old.il", "-o", edited)
    ilk("diff", old, edited, "-o", patch, status=1)
    name, code = without_numbers(method[0]), listings[0].code(method[1])
    if ilk("patch", new, patch, "-o", patched, status=None).returncode:
        alike = [listings[1].code(m[1]) for m in listings[1].methods if m[0] == method[0]]
        return f"refused in the unchanged {name}" if code in alike else "refused"
    found = changes(listings[1], Listing(patched, folder / "patched.il"))
    if len(found) != 1 or without_numbers(found[0][0][0]) != name:
        return f"meant for {name}, but changed {[each[0][0] for each in found]}"
    if found[0][1] != counterpart(code, listings[1].code(found[0][0][1]), place):
        return f"at another place in {name}"
    return "applied"


def try_edits(old, new, count, folder):
    folder.mkdir()
    listings = [Listing(old, folder / "old.il"), Listing(new, folder / "new.il")]
    places = [
        (method, place)
        for method in listings[0].methods
        for place, index in enumerate(method[1])
        if edited_line(listings[0].lines[index])
    ]
    chosen = random.Random(old.name).sample(places, count)
    return [try_edit(old, new, listings, *each, folder) for each in chosen]


def sweep_edits(work):
    """An edit of one instruction, carried to the next version, lands in its place or nowhere."""
    count = -(-EDITS // len(PAIRS))
    outcomes = in_parallel(lambda pair: try_edits(*pair, count, work / pair[0].stem), assemblies())
    tally = Counter(sum(outcomes, []))
    applied, refused = tally.pop("applied", 0), tally.pop("refused", 0)
    print(f"Of {count * len(PAIRS)} edits, {applied} applied, and {refused} were refused")
    return list(tally)
