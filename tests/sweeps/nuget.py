"""Fetches NuGet packages through `dotnet restore`, from the sources that the user has set up."""

import tempfile
from pathlib import Path

from support import ROOT, dotnet

CACHE = ROOT / "build" / "nuget"
PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
  </PropertyGroup>
  <ItemGroup>{}</ItemGroup>
</Project>
"""


def fetch(versions):
    """Takes a version by package name, and returns a folder by package name."""
    folders = {name: CACHE / name.lower() / version for name, version in versions.items()}
    # NuGet writes this file last.
    if all((folder / ".nupkg.metadata").exists() for folder in folders.values()):
        return folders
    # Unlike a reference, a download brings no dependencies and takes any target framework.
    downloads = [f'<PackageDownload Include="{n}" Version="[{v}]" />' for n, v in versions.items()]
    with tempfile.TemporaryDirectory(prefix="ilk-nuget-") as folder:
        project = Path(folder) / "Fetch.csproj"
        project.write_text(PROJECT.format("".join(downloads)))
        dotnet("restore", project, "--packages", CACHE, "--disable-build-servers", timeout=None)
    return folders
