"""What the tests of the kinds of code share: builds of one program, and the runtime's own word."""

import functools
import os
import re
import tempfile
from pathlib import Path

import debugging
from debugging import MARK, at, build_folder, copy_of, debug, program
from installing import install
from platforms import IS_NATIVE, PLATFORM
from support import NATIVE_ILK, run

OFF = "--exact=off"
TIERS = {
    "PreJIT": "precompiled",
    "MinOptJitted": "jit, debuggable",
    "QuickJitted": "jit, debuggable",
    "InstrumentedTier": "jit, debuggable",
    "Optimized": "jit, optimised",
    "OptimizedTier1": "jit, optimised",
    "OptimizedTier1OSR": "jit, optimised",
    "InstrumentedTierOptimized": "jit, optimised",
}


def built(optimize=True):
    return program("Kinds.cs", optimize=optimize)


@functools.cache
def installed(*flags, optimize=True):
    app = copy_of(built(optimize), Path(tempfile.mkdtemp(dir=build_folder())))
    if IS_NATIVE:
        install(*flags, app)
    else:
        # Only the crossgen2 for Linux x64 is to be had, and another platform's ilk cannot run it.
        run(NATIVE_ILK, "ngen", "install", "--platform", PLATFORM, *flags, app)
    return app


def stop_at(mark):
    return f"break {at('Kinds.cs', mark)}"


def marks_of_stops(result):
    return re.findall(rf"(?m)^Breakpoint \d+, .*{MARK.pattern}$", result.stdout)


class TestCase(debugging.TestCase):
    def environment(self, base=os.environ, **variables):
        """One in which the runtime lists the code that its JIT makes, with each method's tier."""
        perf_map = {"DOTNET_PerfMapEnabled": "3", "DOTNET_PerfMapJitDumpPath": str(self.folder)}
        return {**base, **perf_map, **variables}

    def debug(self, app, *commands, flags=(OFF,), variables=(), **options):
        options.setdefault("env", self.environment(**dict(variables)))
        return debug(app, *commands, flags=flags, marks=True, **options)

    def by_perf_map(self, address):
        """What the runtime last wrote of the code there. It need not list precompiled code."""
        newest = max(self.folder.glob("perf-*.map"), key=lambda path: path.stat().st_mtime_ns)
        for start, size, tier in re.findall(r"(?m)^(\w+) (\w+) .*\[(\w+)\]$", newest.read_text()):
            if 0 <= address - int(start, 16) < int(size, 16):
                return TIERS[tier]
        return "precompiled"

    def assert_kinds(self, result, *wanted):
        """Each stop must be followed by `info registers rip`."""
        self.assertEqual(marks_of_stops(result), list(wanted), result.stdout)
        addresses = re.findall(r"(?m)^rip +(\w+)", result.stdout)
        self.assertEqual(
            [self.by_perf_map(int(address, 16)) for address in addresses],
            [re.sub("precompiled, .*", "precompiled", kind) for kind in wanted],
        )

    def assert_stops_as(self, app, kind, *commands, **options):
        commands = [stop_at("total"), "run", "info registers rip", *commands]
        result = self.debug(app, *commands, **options)
        self.assert_kinds(result, kind)
        return result
