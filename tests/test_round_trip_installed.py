"""A sample of the installed .NET comes back with nothing lost. `make sweep` takes all of it."""

import shutil

from support import TestCase, dotnet_root, framework, from_text_alone, reference_pack
from support import round_trip, sdk
from sweeps.trees import assemblies_under, in_parallel, is_il_only

SAMPLE_SIZE = 16
SAMPLE_FILE_LIMIT = 1 << 20


class InstalledAssemblies(TestCase):
    def check(self, original):
        rebuilt = round_trip(original, self.folder)
        if is_il_only(original):
            self.assert_same_bytes(original, rebuilt)
        self.assert_same_assembly(original, rebuilt)

    def test_core_library(self):
        self.check(framework() / "System.Private.CoreLib.dll")

    def test_facade_of_forwarders(self):
        self.check(framework() / "netstandard.dll")

    def test_reference_assembly(self):
        self.check(reference_pack() / "System.Runtime.dll")

    def test_satellite_assembly(self):
        self.check(sdk() / "Roslyn" / "bincore" / "ja" / "Microsoft.CodeAnalysis.resources.dll")

    def test_visual_basic_library(self):
        self.check(framework() / "Microsoft.VisualBasic.Core.dll")

    def test_fsharp_library(self):
        self.check(sdk() / "FSharp" / "FSharp.Core.dll")

    def test_even_sample(self):
        everything = assemblies_under(dotnet_root())
        small = [path for path in everything if path.stat().st_size < SAMPLE_FILE_LIMIT]
        originals = []
        for number, path in enumerate(small[:: len(small) // SAMPLE_SIZE]):
            home = self.folder / "before" / str(number)
            home.mkdir(parents=True)
            originals.append(home / path.name)
            shutil.copy(path, home)

        after, alone = self.folder / "after", self.folder / "alone"
        rebuilt = in_parallel(lambda path: round_trip(path, after / path.parent.name), originals)
        plain = in_parallel(lambda path: from_text_alone(path, alone / path.parent.name), originals)
        for folder in (after, alone):
            self.assert_no_difference(self.folder / "before", folder)
        for original, with_layout, without in zip(originals, rebuilt, plain):
            with self.subTest(original.name):
                self.assert_same_text(original, without)
                if is_il_only(original):
                    self.assert_same_bytes(original, with_layout)
