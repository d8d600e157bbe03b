"""Looks at every variable at every line, as an editor does, and compares with what was there.

For C# and VB, an instrumented copy of the program reports the right values: see tests/probes.
"""

import collections
import functools
import json
import os
import re
import shutil

import support
from dap_client import Client, TestCase
from debugging import SOURCES, build_folder, program

PROBES = support.ROOT / "tests" / "probes"
INSTRUMENTED = (
    "Basic.cs Closures.cs Display.cs Exact.cs Expressions.cs Flow.cs Harmful.cs Lowered.cs "
    "Members.cs Values.cs Languages.vb Richer.vb Statics.vb"
).split()
RACING = {"Flow.cs"}  # Either of two tasks may be the first to come to a line.
DEPTH, ITEMS = 2, 20

# For each variable, every value that it has at some stop.
FSHARP_VALUES = {
    "Languages.fs": {
        **{"a": {"6"}, "b": {"7"}, "product": {"42"}, "total": {"48"}, "factor": {"48"}},
        **{"item": {"2"}, "items": {"Length = 1"}, "scaled": {"Length = 1"}},
    },
    "Richer.fs": {
        **{"person": {'Person {Name = "Ann", Age = 30}'}, "shape": {"Circle 1.5"}},
        **{"items": {"Length = 3"}, "some": {"Some(x)"}, "pair": {'(1, "one")'}},
        **{"table": {"Count = 1"}, "total'": {"0", "1", "3"}, "number": {"1", "2"}, "start": {"2"}},
        **{"amount": {"200", "1"}, "before": {"201", "2"}, "after": {"402", "4"}},
        **{"got": {"4"}, "rest": {"402"}},
    },
}

# The compiler's own variables, and a task whose state depends on the clock.
UNCHECKED_IN_FSHARP = re.compile(r"_arg\d|unitVar|Pipe #.*|pc|current|next|slow")


@functools.cache
def instrumented_folder():
    folder = build_folder() / "instrumented"
    folder.mkdir()
    roslyn = support.sdk() / "Roslyn" / "bincore"
    libraries = [shutil.copy(each, folder) for each in roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    flags = ["-warnaserror", *[f"-r:{each}" for each in libraries]]
    tool = support.compile_program(folder / "tool.dll", PROBES / "Instrumenter.cs", flags=flags)
    support.compile_program(
        folder / "Probe.dll", PROBES / "Probe.cs", target="library", flags=["-warnaserror"]
    )
    pairs = [path for source in INSTRUMENTED for path in (SOURCES / source, folder / source)]
    support.dotnet(tool, support.reference_pack(), *pairs)
    return folder


def expected_variables(source):
    """By line and column, the variables that each statement may have when it first runs."""
    folder = instrumented_folder()
    flags = [f"-r:{folder / 'Probe.dll'}"]
    copy = support.compile_program(folder / f"{source}.dll", folder / source, flags=flags)
    report = folder / f"{source}.json"
    support.dotnet(copy, status=None, env=os.environ | {"PROBES": str(report)})
    hits = collections.defaultdict(list)
    for probe in map(json.loads, report.read_text().splitlines()):
        hits[probe["line"], probe["column"]].append(probe["variables"])
    return {place: found if source in RACING else found[:1] for place, found in hits.items()}


def shown_tree(client, parent, depth):
    """By name, the text of each child and the same tree for it. What is lazy stays unopened."""
    tree = {}
    count = {"count": ITEMS} if parent.get("indexedVariables") else {}
    for name, child in client.children(parent, **count).items():
        is_lazy = child.get("presentationHint", {}).get("lazy")
        opens = depth and child["variablesReference"] and not is_lazy
        tree[name] = child["value"], shown_tree(client, child, depth - 1) if opens else {}
    return tree


def differences(expected, shown, path=""):
    for name, value in expected.items():
        text, children = shown.get(name, ("missing", {}))
        if isinstance(value, dict) and text != "missing":
            yield from differences(value, children, f"{path}{name}.")
        elif text != value:
            yield f"{path}{name} is shown as {text}, but is {value}"


class EveryLine(TestCase):
    def visit(self, source, statements=(), **options):
        """Each stop at a line or a statement, with what it shows. The output must not change."""
        lines = range(1, (SOURCES / source).read_text(encoding="utf-8").count("\n") + 1)
        wanted = [{"line": line} for line in lines]
        wanted += [{"line": line, "column": column} for line, column in statements]
        client = Client(self, checks_schema=False)
        breakpoints = [each | options for each in wanted]
        client.request("setBreakpoints", source={"path": SOURCES / source}, breakpoints=breakpoints)
        client.launch(program(source))
        stops = []
        while client.stops_again():
            frame = client.frames(levels=1)[0]
            tree = shown_tree(client, client.scope(), DEPTH)
            stops.append(((frame["line"], frame["column"]), tree))
            client.request("continue", threadId=client.thread)
        alone = support.dotnet(program(source), status=None)
        self.assertEqual(client.output("stdout"), alone.stdout)
        self.assertEqual(client.exit_code(), alone.returncode)
        return stops

    def test_csharp_and_visual_basic_show_what_the_program_reports(self):
        for source in INSTRUMENTED:
            with self.subTest(source):
                expected = expected_variables(source)
                self.assertTrue(any(hits[0] for hits in expected.values()))
                stops = dict(reversed(self.visit(source, expected, hitCondition="1")))
                self.assertEqual(set(expected) - set(stops), set())
                found = [
                    f"{source}:{line}: {difference}"
                    for (line, column), hits in expected.items()
                    for difference in min(
                        (list(differences(hit, stops[line, column])) for hit in hits), key=len
                    )
                ]
                self.assertEqual(found, [])

    def test_fsharp_shows_the_values_that_its_source_gives(self):
        for source, values in FSHARP_VALUES.items():
            with self.subTest(source):
                shown = collections.defaultdict(set)
                for _, tree in self.visit(source):
                    for name, (text, _) in tree.items():
                        if not UNCHECKED_IN_FSHARP.fullmatch(name):
                            shown[name].add(text)
                self.assertEqual(shown, values)
