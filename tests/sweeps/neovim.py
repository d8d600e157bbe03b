"""The Neovim configuration, with the real Neovim and nvim-dap. No registry has nvim-dap."""

import json
import os
import shutil
import unittest
from pathlib import Path

import support
from debugging import SOURCES, line, program
from test_editors import DRIVERS, start_ticker, ticker


class Neovim(support.TestCase):
    def debug(self, source, number, request, answer):
        homes = {f"XDG_{kind}_HOME": str(self.folder) for kind in ("CACHE", "DATA", "STATE")}
        result = support.run(
            *("nvim", "--clean", "-n", "--headless", "-l", DRIVERS / "nvim-run.lua"),
            *(Path(os.environ["NVIM_DAP"]).resolve(), support.ILK),
            *(source, number, request, answer),
            env={**os.environ, **homes},
        )
        seen = json.loads(result.stdout)
        self.assertEqual(seen["cursor"], number)
        return seen

    def test_launches_each_language(self):
        for source, mark, filetype, name, value in (
            ("Basic.cs", "sum", "cs", "product", "42"),
            ("Languages.vb", "lambda", "vb", "item", "5"),
            ("Languages.fs", "sum", "fsharp", "product", "42"),
        ):
            with self.subTest(source):
                seen = self.debug(SOURCES / source, line(source, mark), "launch", program(source))
                self.assertEqual((seen["filetype"], seen["variables"][name]), (filetype, value))
                self.assertEqual(
                    seen["exitCode"], support.dotnet(program(source), status=None).returncode
                )

    def test_launches_il_text(self):
        assembly = support.round_trip(program("Basic.cs"), self.folder, ["--no-lines"], ["--debug"])
        support.write_runtime_config(assembly)
        text = assembly.with_suffix(".il")
        lines = text.read_text(encoding="utf-8").splitlines()
        product = next(number for number, each in enumerate(lines, 1) if each.endswith(" mul"))
        seen = self.debug(text, product + 2, "launch", assembly)
        self.assertEqual((seen["filetype"], seen["variables"]["product"]), ("il", "42"))
        self.assertEqual(seen["exitCode"], 3)

    def test_attaches_to_the_picked_process_and_leaves_it_running(self):
        process = start_ticker(self)
        source = ticker().with_suffix(".cs")
        seen = self.debug(source, support.line_of(source, "Sleep"), "attach", process.pid)
        self.assertEqual(seen["variables"]["pause"], "50")
        self.assertIsNone(process.poll())


def sweep(_work):
    """Neovim launches and attaches through the nvim-dap in the folder NVIM_DAP."""
    if not shutil.which("nvim"):
        return ["nvim is not on PATH"]
    result = unittest.TestResult()
    unittest.defaultTestLoader.loadTestsFromTestCase(Neovim).run(result)
    return [f"{test}\n{trace}" for test, trace in result.failures + result.errors]
