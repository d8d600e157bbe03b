"""Usage: check_portability.py BUILD

Compiles each file of the tools' library outside os/ for Windows and for musl, as strict C11 with
warnings as errors. The files and the warnings come from BUILD/compile_commands.json.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCES = Path(__file__).resolve().parent.parent / "src"
COMPILERS = ["x86_64-w64-mingw32-gcc-posix", "musl-gcc"]

# The compilers get these in a folder of their own, since the rest of /usr/include is glibc's.
THIRD_PARTY = "jansson.h jansson_config.h libdeflate.h mbedtls xxhash.h Zycore Zydis".split()


def portable_entries(build: Path) -> list[dict[str, str]]:
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    return [
        entry
        for entry in entries
        if "/ilk_tools.dir/" in entry["command"]
        and not Path(entry["file"]).resolve().is_relative_to(SOURCES / "os")
    ]


def complaints(compiler: str, entry: dict[str, str], headers: str) -> str:
    kept = [word for word in shlex.split(entry["command"]) if word.startswith(("-W", "-DILK_"))]
    command = [compiler, "-std=c11", "-fsyntax-only", "-Werror", *kept]
    command += ["-I", str(SOURCES), "-isystem", headers, entry["file"]]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"{compiler} refuses {entry['file']}:\n{result.stderr}" if result.returncode else ""


def main(build: Path) -> str | None:
    entries = portable_entries(build)
    if not entries:
        return f"{build} has no commands for the tools' library"
    with tempfile.TemporaryDirectory() as headers, ThreadPoolExecutor(os.cpu_count()) as pool:
        for name in THIRD_PARTY:
            Path(headers, name).symlink_to(Path("/usr/include", name))
        jobs = [pool.submit(complaints, cc, each, headers) for cc in COMPILERS for each in entries]
        return "".join(job.result() for job in jobs) or None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
