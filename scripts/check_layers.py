"""Usage: check_layers.py SRC

Checks that each folder under SRC includes only itself and the folders of lower rows, and that only
the platform's folders include a system's headers, directly or through a header of theirs. It also
checks that private headers stay in their folder, and that others keep to target/'s interface.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent

# The rows of the table of layers, each of which starts with its folders.
GUIDE = SCRIPTS.parent / "docs" / "architecture.md"
ROWS = re.findall(r"^\| (`\w+/`.*?) \|", GUIDE.read_text(encoding="utf-8"), re.M)
LAYERS = [re.findall(r"`(\w+)/`", row) for row in ROWS]
ROW_OF = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]*)[">]')

# The assembler reaches weaving only through the hooks of text/asm/extension.h.
WEAVE, WEAVE_USERS = "text/asm/weave/", ("text/asm/weave/", "inline/")

# These reach the target only through debug/, although they see its types through debug/'s headers.
FACES = ("cli", "console", "dap")

# Who may include each folder of target/. The headers directly in target/ are its interface.
TARGET_PART_USERS = {
    "target/cordebug/": ("target/cordebug/",),
    "target/launch/": ("target/", "debug/workers/"),
}

PLATFORM_FOLDERS = ("os/", "target/launch/", "agent/")

# Every other header is a system's. That goes for <threads.h>, which ISO C leaves optional, and for
# <uv.h>, which includes the system's own.
ISO_C = """assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal
    stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath time
    uchar wchar wctype""".split()
COMPILER = ["emmintrin"]
THIRD_PARTY = ["capstone/.*", "jansson", "libdeflate", "mbedtls/.*", "xxhash", "Zydis/.*"]
PORTABLE = re.compile(rf"({'|'.join(ISO_C + COMPILER + THIRD_PARTY)})\.h")


def includes(source: Path, root: Path) -> Iterator[tuple[int, str, Path | None]]:
    """The line and the name of each include, and the file under `root` that it names, if any."""
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if include := INCLUDE.match(line):
            paths = ((base / include[1]).resolve() for base in (source.parent, root))
            ours = (path for path in paths if path.is_file() and path.is_relative_to(root))
            yield number, include[1], next(ours, None)


def folder_of(source: Path, root: Path) -> str:
    return source.relative_to(root).parts[0]


def is_platform(source: Path, root: Path) -> bool:
    return source.relative_to(root).as_posix().startswith(PLATFORM_FOLDERS)


def layer_violations(source: Path, root: Path) -> Iterator[str]:
    own = folder_of(source, root)
    if own not in ROW_OF:
        yield f"{source}: {own}/ has no row in {GUIDE.name}"
        return
    may_weave = source.relative_to(root).as_posix().startswith(WEAVE_USERS)
    for number, _, target in includes(source, root):
        if target and target.is_relative_to(root / WEAVE) and not may_weave:
            yield f"{source}:{number}: only inline/ may include {WEAVE}"
        folder = folder_of(target, root) if target else own
        if folder != own and ROW_OF.get(folder, -1) <= ROW_OF[own]:
            yield f"{source}:{number}: {own}/ includes {folder}/, which is not below it"
        elif folder != own and target.name.endswith("_private.h"):
            yield f"{source}:{number}: {target.name} is private to {folder}/"
        elif folder == "target" and own in FACES:
            yield f"{source}:{number}: {own}/ reaches target/ only through debug/"


def target_violations(source: Path, root: Path) -> Iterator[str]:
    path = source.relative_to(root).as_posix()
    for number, _, header in includes(source, root):
        for part, users in TARGET_PART_USERS.items():
            if header and header.is_relative_to(root / part) and not path.startswith(users):
                yield f"{source}:{number}: only {' and '.join(users)} may include {part}"


def leaked_private_headers(source: Path, root: Path) -> Iterator[str]:
    """A public header that included a private one would hand it to other folders."""
    if source.suffix == ".h" and not source.name.endswith("_private.h"):
        for number, _, target in includes(source, root):
            if target and target.name.endswith("_private.h"):
                yield f"{source}:{number}: a public header may not include {target.name}"


def exposes_system(header: Path, root: Path, seen: frozenset[Path] = frozenset()) -> bool:
    """Whether a header includes a system's header, itself or through others."""
    return header not in seen and any(
        exposes_system(target, root, seen | {header}) if target else not PORTABLE.fullmatch(name)
        for _, name, target in includes(header, root)
    )


def system_violations(source: Path, root: Path) -> Iterator[str]:
    if is_platform(source, root):
        return
    for number, name, target in includes(source, root):
        if not target and not PORTABLE.fullmatch(name):
            yield f"{source}:{number}: <{name}> is a system's header; reach it through os/"
        elif target and is_platform(target, root) and exposes_system(target, root):
            yield f"{source}:{number}: {name} exposes a system's headers"


def violations(root: Path) -> Iterator[str]:
    for source in sorted(path for path in root.glob("*/**/*") if path.is_file()):
        yield from layer_violations(source, root)
        yield from target_violations(source, root)
        yield from leaked_private_headers(source, root)
        yield from system_violations(source, root)


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]).resolve(strict=True))) or None)
