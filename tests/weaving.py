"""What the tests of `ilk inline` and of the package for builds share."""

import fnmatch
import re
from pathlib import Path

from debugging import copy_of, line
from support import PROGRAMS, compile_program, compiler_command, dotnet, ilk

SOURCES = PROGRAMS / "inline"


def block(language, *instructions, indent=""):
    """The lines of a block, for the source extension `language`."""
    first, last = ("#If IL Then", "#End If") if language == ".vb" else ("#if IL", "#endif")
    return "".join(f"{indent}{text}\n" for text in (first, *instructions, last))


def compile_text(source, text, **options):
    """Writes text or bytes to the file `source`, and compiles that to App.dll in a folder below."""
    source = Path(source)
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_bytes(text if isinstance(text, bytes) else text.encode())
    return compile_program(source.parent / "out" / "App.dll", source, **options)


def weave(*arguments, **options):
    return ilk("inline", *arguments, **options)


def graft(unoptimised, source, folder):
    """Returns the optimised build of a source file, and the same with the blocks grafted in."""
    plain = compile_program(folder / "plain" / "App.dll", source, optimize=True)
    base = plain
    if source.suffix == ".fs":
        base = copy_of(plain, folder / "marked")
        compiler, *flags = compiler_command(".fs")
        first, second = folder / "first", folder / "second"
        flags += [f"--out:{base}", "--optimize-", "--debug:portable", source]
        first.write_text("".join(f"{flag}\n" for flag in flags))
        weave("--prepare", first, "-o", second, unoptimised)
        dotnet(compiler, f"@{second}")
    grafted = copy_of(plain, folder / "grafted")
    weave(unoptimised, "--graft", base, "-o", grafted)
    return plain, grafted


CLASS_OR_METHOD = re.compile(
    r"(?ms)^ *(?:\.class (?:[a-z]+ )*(?P<class>'.*?'\S*|[^\s<]+)"
    r"|(?P<text>\.method .*?// end of method (?P<method>.*?)$)"
    r"|} // end of class)"
)


def methods(assembly):
    """The text of each method, by `Class/Inner::Name`. Overloads are joined."""
    found, classes = {}, []
    for match in CLASS_OR_METHOD.finditer(ilk("dis", "--no-lines", assembly).stdout):
        if match["class"]:
            classes.append(match["class"])
        elif match["method"]:
            name = f"{'/'.join(classes)}::{match['method'].rpartition('::')[2]}".replace("'", "")
            found[name] = found.get(name, "") + match["text"]
        else:
            classes.pop()
    return found


def assert_only_blocks_change(test, name, plain, woven):
    """Each method that differs matches a pattern of CHANGED, and each pattern is matched."""
    before, after = methods(plain), methods(woven)
    changed = {each for each in {*before, *after} if before.get(each) != after.get(each)}
    named = [fnmatch.filter(changed, pattern) for pattern in CHANGED[name].split()]
    test.assertEqual(changed.difference(*named), set())
    test.assertNotIn([], named)


def printed(assembly):
    return dotnet(assembly).stdout.splitlines()


# What each program of names prints once it is woven.
VALUES = {
    "Names.cs": [
        "local 42",
        "arguments 12 5000000000",
        "struct 1",
        "fields 8 base 6 2",
        "generics Byte String",
        "body 16",
        "replaced 7",
        "own 120",
        "assembly a&lt;b",
        "loop 33",
        "handlers thrown 11",
        "captured 23",
        "function 11",
        "closed x",
        "iterator xx",
        "async 9",
    ],
    "Names.vb": ["local 42", "field 3", "captured 10", "async 9"],
    "Names.fs": ["local 42", "generics 16", "captured 15"],
}

# The same for the programs that only run when they are optimised.
RELEASE_VALUES = {
    "Release.cs": [
        "top 42",
        "allocated 0",
        "tail True -10000000",
        "merged 50",
        "shared 121",
        "renumbered 2 3",
        "data 7 4",
        "parts 5 5 7",
        "stream 30",
    ],
    "Release.vb": ["tail 10000001", "static 12 14", "shared 11", "iterator 60"],
    "Release.fs": [
        "callers 4 13",
        "tail true",
        "private -4",
        "lifted 11",
        "task 2",
        "data 28",
        "member 6",
        "values 4 9",
    ],
}

# Patterns for the methods that hold a block, and for their closures and state machines. In F# a
# last line has the callers that would have had a copy of one.
CHANGED = {
    "Names.cs": """
        Cell::Bump Holder`1::Fill *::<Describe>b__0 *::<LocalFunction>g__Twice* *::<Captured>b__0
        *::Local *::Arguments *::SizeOf *::Replaced *::Factorial *::OtherAssembly *::Loop
        *::Handlers *::Captured *::Iterate */<Iterate>d__* *::Wait */<Wait>d__*""",
    "Names.vb": "*::Add *::_Lambda$__0 *::Wait */VB$StateMachine_3_Wait::*",
    "Names.fs": """
        *::add *::sizeOf *::scaled *@24*
        *::main""",
    "Release.cs": """
        *::<Main>$ */<<Main>$>d__0::* *::Even *::Step *::Merged */<>c__DisplayClass0_*
        *::<Shared>b__1 *::<Shared>b__1_3 *::Data *::Dynamic */<Stream>d__* Parts`1::.ctor *::Grow
        *::Seven *Renumbered*""",
    "Release.vb": "*::Ping *::Counted *::_Lambda$__1 *::Tens */VB$StateMachine_*_Tens::*",
    "Release.fs": """
        *::small *::even *::halved *::summed *loop@* *::items *::get_Next
        *$Release::.cctor */apply@* */initial@*
        *::caller */later@* *::main""",
}


def at(name, mark):
    """The place of the line that ends in `@mark`."""
    return f"{name}:{line(SOURCES / name, mark)}"
