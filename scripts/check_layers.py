"""Checks that each folder under src/ includes only itself and the folders of lower rows."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The rows of the table of layers, each of which starts with its folders.
GUIDE = Path(__file__).resolve().parent.parent / "docs" / "architecture.md"
ROWS = re.findall(r"^\| (`\w+/`.*?) \|", GUIDE.read_text(encoding="utf-8"), re.M)
LAYERS = [re.findall(r"`(\w+)/`", row) for row in ROWS]
ROW_OF = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]*/[^">]*)[">]')


def included_folders(source: Path, root: Path) -> Iterator[tuple[int, str]]:
    """The line and the folder of each include that resolves to a file under `root`."""
    for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
        if not (include := INCLUDE.match(line)):
            continue
        for base in (source.parent, root):
            target = (base / include[1]).resolve()
            if target.is_file() and target.is_relative_to(root):
                yield number, target.relative_to(root).parts[0]
                break


def violations(root: Path) -> Iterator[str]:
    for source in sorted(path for path in root.glob("*/**/*") if path.is_file()):
        own = source.relative_to(root).parts[0]
        if own not in ROW_OF:
            yield f"{source}: {own}/ has no row in {GUIDE.name}"
            continue
        for number, folder in included_folders(source, root):
            if folder != own and ROW_OF.get(folder, -1) <= ROW_OF[own]:
                yield f"{source}:{number}: {own}/ includes {folder}/, which is not below it"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]).resolve(strict=True))) or None)
