import shutil

from compiled_programs import SOURCES, library
from support import compiler_command, dotnet_root, framework, run
from sweeps.trees import assemblies_under, rebuild_tree


def copy_through_text(folder, root):
    """Copies a folder of the installed .NET under `root`, with every assembly rebuilt."""
    copy = root / folder.relative_to(dotnet_root())
    shutil.copytree(folder, copy)
    for assembly in assemblies_under(copy):
        assembly.unlink()
    return rebuild_tree(folder, copy)


def compile_with(root, output):
    """The bytes that the compiler and runtime under `root` make of the C# test program."""
    compiler, *flags = compiler_command(".cs")
    flags += [f"-r:{library()}", f"-r:Hidden={library()}", "-debug:portable", f"-out:{output}"]
    sources = sorted((SOURCES / "csharp").glob("*.cs"))
    # The host takes the runtime from the folder that it lies in.
    run(root / "dotnet", root / compiler.relative_to(dotnet_root()), *flags, *sources)
    written = {path: path.read_bytes() for path in (output, output.with_suffix(".pdb"))}
    for path in written:
        path.unlink()
    return written


def sweep(work):
    """The C# compiler and its runtime, both rebuilt from text, write what the originals write."""
    root = work / "dotnet"
    shutil.copytree(dotnet_root() / "host", root / "host")
    shutil.copy(dotnet_root() / "dotnet", root)
    failures = copy_through_text(framework(), root)
    failures += copy_through_text(compiler_command(".cs")[0].parent, root)
    if failures:
        return failures
    expected = compile_with(dotnet_root(), work / "App.dll")
    try:
        actual = compile_with(root, work / "App.dll")
    except AssertionError as failure:
        return [str(failure)]
    for path, content in expected.items():
        if actual[path] == content:
            print(f"{path.name}: the same {len(content)} bytes")
        else:
            failures.append(f"{path.name} differs")
    return failures
