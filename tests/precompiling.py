"""Microsoft's crossgen2, for the tests that need precompiled code."""

import functools
import os
import re
import struct
import tempfile
from pathlib import Path

from support import dotnet, framework, run

PACKAGE = "Microsoft.NETCore.App.Crossgen2.linux-x64"
CACHE = Path(os.environ.get("NUGET_PACKAGES") or Path.home() / ".nuget" / "packages")
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="{}" Version="{}.*" ExcludeAssets="all" /></ItemGroup>
</Project>
"""


def major_of(runtime=None):
    """The major version of a framework's folder, or else of the installed .NET."""
    return int((runtime or framework()).name.partition(".")[0])


def cached_packages(major):
    """NuGet writes this file last, so a package that has it is whole."""
    marks = CACHE.glob(f"{PACKAGE.lower()}/{major}.*/.nupkg.metadata")
    return sorted(mark.parent for mark in marks)


@functools.cache
def crossgen(major=None):
    """The executable for a major version of .NET, restored into the user's NuGet cache."""
    major = major or major_of()
    if not cached_packages(major):
        with tempfile.TemporaryDirectory(prefix="ilk-nuget-") as folder:
            project = Path(folder) / "Fetch.csproj"
            project.write_text(PROJECT.format(PACKAGE, major))
            dotnet("restore", project, "--disable-build-servers")
    return cached_packages(major)[-1] / "tools" / "crossgen2"


def precompile(assembly, output, *flags, runtime=None):
    """Runs crossgen2 and returns `output`, which may be the assembly itself.

    It refers to the assembly's neighbours and to `runtime`, a framework's folder. Further inputs,
    as for a composite image, go among the flags.
    """
    assembly, output = Path(assembly), Path(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    written = output.with_suffix(".tmp") if output == assembly else output
    references = ["-r", (runtime or framework()) / "*.dll", "-r", assembly.parent / "*.dll"]
    run(crossgen(major_of(runtime)), assembly, *flags, "-o", written, *references)
    return written.replace(output)


def mapped_methods(image):
    """What crossgen2's --map lists beside an image: each method's mangled name, by RVA and size."""
    text = Path(image).with_suffix(".map").read_text(encoding="utf-8")
    found = re.findall(r"^(0x\w+) \| (0x\w+) \|.*\| (\S+) +\(MethodWithGCInfo\)$", text, re.M)
    return {(int(rva, 16), int(size, 16)): name for rva, size, name in found}


def section_of(data, number):
    """Where a ReadyToRun section's row in the header and its bytes lie in a file."""
    header = data.index(b"RTR\0")
    (count,) = struct.unpack_from("<I", data, header + 12)
    rows = [header + 16 + 12 * index for index in range(count)]
    (row,) = [row for row in rows if struct.unpack_from("<I", data, row) == (number,)]
    rva, size = struct.unpack_from("<II", data, row + 4)
    (pe,) = struct.unpack_from("<I", data, 0x3C)
    sections, optional = struct.unpack_from("<H12xH", data, pe + 6)
    for index in range(sections):
        start, length, offset = struct.unpack_from("<III", data, pe + 36 + optional + 40 * index)
        if start <= rva < start + length:
            return row, slice(offset + rva - start, offset + rva - start + size)
