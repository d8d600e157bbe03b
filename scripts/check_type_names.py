"""Usage: check_type_names.py SRC

Checks that no name is given to two different types under SRC, so that a reader who searches for a
type finds the right one. A definition may be repeated word for word.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

COMMENT_OR_ATTRIBUTE = re.compile(r"/\*.*?\*/| __attribute__\(\([^;]*?\)\)(?=;)", re.S)
SYSTEM_FOLDER = re.compile(r"\b(?:linux|macos|posix|windows)/")

# These rely on clang-format's layout, in which a definition starts and ends in the first column.
TAGGED = re.compile(r"^(?:typedef )?(?:struct|union|enum) (\w+) \{.*?^\}", re.M | re.S)
TYPEDEF_OF_BODY = re.compile(r"^typedef (?:struct|union|enum) [\w ]*\{.*?^\} (\w+);", re.M | re.S)
ALIAS = re.compile(r"^typedef [^;{]*;", re.M)
FORWARD = re.compile(r"typedef (?:struct|union|enum) (\w+) \1;")

# The name in an alias: of a pointer to a function, of a function, or of anything else.
ALIAS_NAMES = [r"\(\*(\w+)\)\(", r"(\w+)\([^;]*\);", r"(\w+)(?:\[.*\])?;"]


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """The name of each type that a file defines, and the text that defines it."""
    text = COMMENT_OR_ATTRIBUTE.sub("", text)
    tags = {found[1]: found[0] for found in TAGGED.finditer(text)}
    yield from tags.items()
    for found in TYPEDEF_OF_BODY.finditer(text):
        if found[1] not in tags:
            yield found[1], found[0]
    for alias in ALIAS.findall(text):
        if not FORWARD.fullmatch(alias):
            matches = (re.search(pattern, alias) for pattern in ALIAS_NAMES)
            yield next(filter(None, matches))[1], alias


def are_alternatives(sources: list[str]) -> bool:
    """Whether they are one file's forms for different systems, of which a build takes one."""
    return len({SYSTEM_FOLDER.sub("", source) for source in sources}) == 1 < len(set(sources))


def clashes(root: Path) -> Iterator[str]:
    meanings = defaultdict(dict)
    for source in sorted(root.rglob("*.[ch]")):
        for name, definition in definitions(source.read_text(encoding="utf-8")):
            meanings[name][" ".join(definition.split())] = source.relative_to(root).as_posix()
    for name, sources in sorted(meanings.items()):
        if len(sources) > 1 and not are_alternatives(list(sources.values())):
            yield f"{name} names different types, in {' and '.join(sources.values())}"


if __name__ == "__main__":
    sys.exit("\n".join(clashes(Path(sys.argv[1]).resolve(strict=True))) or None)
