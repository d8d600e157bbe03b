"""What the tests share: the program under test, the real compilers, and a scratch folder."""

import fcntl
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

from platforms import IS_NATIVE, as_on_linux

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "tests" / "programs"
ILK = Path(os.environ.get("ILK", ROOT / "build" / "ilk")).resolve()
NATIVE_ILK = Path(os.environ.get("NATIVE_ILK", ILK)).resolve()  # Differs under test-ports.
ILASM = ILK.parent / "compat" / "ilasm"
ILDASM = ILK.parent / "compat" / "ildasm"
TIME_LIMIT = 300

# No test may follow an address in somebody else's PDB.
os.environ["ILK_DOWNLOADS"] = "loopback"

# Starting a compiler takes longer than most tests. Its server ends by itself once it is idle.
COMPILER_SERVER = ["-shared:ilk-tests", "-keepalive:60"]

# The profiling that guides the JIT costs a compiler's short run a quarter of its time.
UNPROFILED = {"DOTNET_TieredPGO": "0"}


def run(*command, status=0, merge=False, **options):
    """Runs a command to its end and checks its exit status, unless `status` is None.

    With `merge`, what it writes to standard error keeps its place in standard output.
    """
    options.setdefault("timeout", TIME_LIMIT)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = [str(word) for word in command]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT if merge else subprocess.PIPE}
    result = subprocess.run(words, encoding="utf-8", errors="replace", **streams, **options)
    if command[0] in (ILK, ILASM, ILDASM):
        result.stdout = as_on_linux(result.stdout) if command[1:2] != ("dis",) else result.stdout
        result.stderr = result.stderr and as_on_linux(result.stderr)
    if status is not None and result.returncode != status:
        raise AssertionError(
            f"{' '.join(words)[:500]}\nexited with {result.returncode}, not {status}\n"
            f"{result.stdout[-4000:]}{(result.stderr or '')[-4000:]}"
        )
    return result


def ilk(*arguments, **options):
    return run(ILK, *arguments, **options)


def dotnet(*arguments, **options):
    return run("dotnet", *arguments, **options)


@functools.cache
def dotnet_root():
    return Path(shutil.which("dotnet")).resolve().parent


def newest(pattern):
    """The folder of the installed .NET that matches `pattern` and has the highest version."""

    def version(path):
        text = str(path).replace("/", ".").replace("-", ".")
        return [int(part) for part in text.split(".") if part.isdigit()]

    return max(dotnet_root().glob(pattern), key=version)


def sdk():
    return newest("sdk/[0-9]*")


def framework():
    return newest("shared/Microsoft.NETCore.App/*")


def older_runtime(test, major):
    """Its framework's folder, and an environment that runs programs on it."""
    root = ROOT / "build" / "runtimes" / str(major) / "lib" / "dotnet"
    if not root.exists():
        test.skipTest(f".NET {major} is not installed: `make dependencies` needs a conda client")
    (folder,) = root.glob("shared/Microsoft.NETCore.App/*")
    changes = {"PATH": f"{root}:{os.environ['PATH']}", "DOTNET_ROOT": str(root)}
    return folder, {**os.environ, **changes, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}


def reference_pack():
    return newest("packs/Microsoft.NETCore.App.Ref/*/ref/net*")


def write_runtime_config(assembly, runtime=None, properties=None):
    wanted = {
        "name": (runtime or framework()).parent.name,
        "version": (runtime or framework()).name,
    }
    options = {"framework": wanted, **({"configProperties": properties} if properties else {})}
    config = json.dumps({"runtimeOptions": options})
    Path(assembly).with_suffix(".runtimeconfig.json").write_text(config)


def compiler_command(language, libraries=None):
    """The command for the source extension `language`, with the framework's references."""
    roslyn = sdk() / "Roslyn" / "bincore"
    references = [f"-r:{path}" for path in sorted((libraries or reference_pack()).glob("*.dll"))]
    if language == ".cs":
        return [roslyn / "csc.dll", "-nologo", "-deterministic", "-unsafe", *references]
    if language == ".vb":
        runtime = f"-vbruntime:{reference_pack() / 'Microsoft.VisualBasic.Core.dll'}"
        flags = ["-nologo", "-deterministic", "-nostdlib", '-define:_MyType="Empty"']
        return [roslyn / "vbc.dll", *flags, runtime, *references]
    flags = ["--nologo", "--deterministic", "--noframework", "--targetprofile:netcore"]
    core = f"-r:{sdk() / 'FSharp' / 'FSharp.Core.dll'}"
    return [sdk() / "FSharp" / "fsc.dll", *flags, "--nowin32manifest", core, *references]


def fsharp_core():
    """The SDK's own copy is precompiled, and so loads only on Linux x64."""
    if IS_NATIVE:
        return (sdk() / "FSharp" / "FSharp.Core.dll").read_bytes()
    (package,) = sdk().glob("FSharp/library-packs/FSharp.Core.*.nupkg")
    return zipfile.Path(package, "lib/netstandard2.1/FSharp.Core.dll").read_bytes()


def compile_program(
    output, *sources, optimize=False, pdb="portable", target="exe", flags=(), runtime=None
):
    """Compiles C#, VB or F#. `pdb` is "portable", "embedded" or None.

    `runtime` is the folder of another version of the framework, to compile against and to run on.
    """
    output = Path(output)
    output.parent.mkdir(parents=True, exist_ok=True)
    language = Path(sources[0]).suffix
    dash = "--" if language == ".fs" else "-"
    settings = [
        f"out:{output}",
        f"target:{target}",
        "optimize+" if optimize else "optimize-",
        f"debug:{pdb}" if pdb else "debug-",
    ]
    if language != ".fs":
        flags = [*COMPILER_SERVER, *flags]
    command = [*compiler_command(language, runtime), *[dash + each for each in settings]]
    dotnet(*command, *flags, *sources, env=os.environ | UNPROFILED)
    if language == ".fs":
        (output.parent / "FSharp.Core.dll").write_bytes(fsharp_core())
    if target == "exe":
        write_runtime_config(output, runtime)
    return output


@functools.cache
def built_asmdiff():
    """Compiles the judge into build/asmdiff, unless these sources were compiled there before."""
    sources = sorted((ROOT / "tests" / "asmdiff").glob("*.cs"))
    inputs = b"".join(path.read_bytes() for path in sources) + bytes(framework())
    folder = ROOT / "build" / "asmdiff" / hashlib.sha256(inputs).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    program = folder / "asmdiff.dll"
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # The runtime's settings are written last, so they mark a whole build.
        if not program.with_suffix(".runtimeconfig.json").exists():
            flags = [*COMPILER_SERVER, "-optimize", "-warnaserror", "-warn:9999"]
            dotnet(*compiler_command(".cs"), *flags, f"-out:{program}", *sources)
            quick = {"System.Globalization.Invariant": True, "System.Runtime.TieredPGO": False}
            write_runtime_config(program, properties=quick)
    return program


def asmdiff(*arguments, **options):
    """Runs the judge of a round trip, tests/asmdiff.

    It reads both assemblies through System.Reflection.Metadata, so it shares no code with ilk.
    """
    return dotnet(built_asmdiff(), *arguments, **options)


def disassemble(assembly, folder, *flags):
    """Writes the text of an assembly into `folder`, under the assembly's name."""
    text = Path(folder) / Path(assembly).with_suffix(".il").name
    text.parent.mkdir(parents=True, exist_ok=True)
    ilk("dis", *flags, assembly, "-o", text)
    return text


def without_layout(text):
    """The text alone. It keeps its MVID and its PDB's link, so that those can be compared too."""
    text = re.sub(rb"(?m)^//# (layout|fingerprint) .*\n", b"", text)
    text = re.sub(rb"(?m)^(//# pdblink .*) tokens 0x\w+( \d+)+", rb"\1", text)
    return re.sub(rb"(?m)^//# mvid '.*'$", rb"\g<0> always", text)


def from_text_alone(assembly, folder):
    """A round trip in which the layout cannot make up for anything that the text has lost."""
    text = disassemble(assembly, folder)
    text.write_bytes(without_layout(text.read_bytes()))
    rebuilt = Path(folder) / Path(assembly).name
    ilk("asm", text, "-o", rebuilt)
    return rebuilt


def round_trip(assembly, folder, dis_flags=(), asm_flags=(), edit=None):
    """Takes an assembly to text and back, both in `folder`, and returns the new assembly.

    `edit` is a function from the text to the text that is assembled in its place.
    """
    text = disassemble(assembly, folder, *dis_flags)
    if edit:
        text.write_text(edit(text.read_text(encoding="utf-8")), encoding="utf-8")
    rebuilt = Path(folder) / Path(assembly).name
    ilk("asm", *asm_flags, text, "-o", rebuilt)
    return rebuilt


def line_of(path, text):
    """The number of the only line of a file that holds `text`."""
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    found = [number for number, line in enumerate(lines, 1) if text in line]
    assert len(found) == 1, f"{len(found)} lines of {path} hold {text!r}"
    return found[0]


class TestCase(unittest.TestCase):
    """Gives each class a folder, `shared`, and each test one of its own, `folder`."""

    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.shared = Path(tempfile.mkdtemp(prefix="ilk-test-")).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.shared)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=self.shared))

    def assert_no_difference(self, before, after, *flags):
        """Asks asmdiff about two assemblies or folders."""
        asmdiff(*flags, before, after)

    def assert_same_text(self, before, after, *flags):
        """Checks that two assemblies give the same text and files, apart from the layout.

        The flags are for `diff`.
        """
        folders = [Path(tempfile.mkdtemp(dir=self.shared)) for _ in range(2)]
        for assembly, folder in zip((before, after), folders):
            text = folder / "same.il"
            ilk("dis", assembly, "-o", text)
            text.write_bytes(without_layout(text.read_bytes()))
        run("diff", "--recursive", "--unified", "--exclude=layout", *flags, *folders)

    def assert_same_bytes(self, before, after):
        """Compares two assemblies, and the PDBs beside them."""
        run("cmp", before, after)
        if Path(before).with_suffix(".pdb").exists():
            run("cmp", Path(before).with_suffix(".pdb"), Path(after).with_suffix(".pdb"))

    def assert_same_assembly(self, before, after):
        """Checks that a round trip lost nothing, and would not have without its layout."""
        alone = from_text_alone(before, tempfile.mkdtemp(dir=self.shared))
        for rebuilt in (after, alone):
            self.assert_no_difference(before, rebuilt)
            self.assert_same_text(before, rebuilt)
