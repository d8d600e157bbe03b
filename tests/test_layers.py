"""scripts/check_layers.py, on small source trees that keep or break each of its rules."""

import subprocess
import sys

from support import ROOT, TestCase


class Layers(TestCase):
    def complaints(self, files):
        """`files` gives the header that each file includes."""
        source = self.folder / "src"
        for name, header in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(f"#include {header}\n")
        command = [sys.executable, ROOT / "scripts" / "check_layers.py", source]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1 if result.stderr else 0)
        return result.stderr

    def test_a_sound_tree_passes(self):
        files = {"base/a.h": "<stdio.h>", "text/b.c": '"base/a.h"', "format/c.c": "<mbedtls/md.h>"}
        files |= {f"{folder}/d.c": "<unistd.h>" for folder in ("os", "target/launch", "agent")}
        self.assertEqual(self.complaints(files), "")

    def test_a_folder_may_not_include_one_above_it(self):
        said = self.complaints({"text/a.h": "<stdio.h>", "base/b.c": '"text/a.h"'})
        self.assertIn("b.c:1: base/ includes text/, which is not below it", said)

    def test_the_assembler_may_not_include_weaving(self):
        header = '"text/asm/weave/a.h"'
        files = {"text/asm/weave/a.h": "<stdio.h>", "text/asm/b.c": header, "inline/c.c": header}
        said = self.complaints(files)
        self.assertIn("b.c:1: only inline/ may include text/asm/weave/", said)
        self.assertNotIn("c.c", said)

    def test_a_private_header_stays_in_its_top_folder(self):
        header = '"debug/a/a_private.h"'
        files = {"debug/a/a_private.h": "<stdio.h>", "debug/b/b.c": header, "dap/c.c": header}
        said = self.complaints(files)
        self.assertIn("c.c:1: a_private.h is private to debug/", said)
        self.assertNotIn("b.c", said)

    def test_only_a_private_header_may_include_another(self):
        header = '"debug/a_private.h"'
        files = {"debug/a_private.h": "<stdio.h>", "debug/b.h": header, "debug/c_private.h": header}
        said = self.complaints(files)
        self.assertIn("b.h:1: a public header may not include a_private.h", said)
        self.assertNotIn("c_private.h", said)

    def test_a_face_may_not_include_the_target(self):
        said = self.complaints({"target/a.h": "<stdio.h>", "console/b.c": '"target/a.h"'})
        self.assertIn("b.c:1: console/ reaches target/ only through debug/", said)

    def test_only_cordebug_may_include_its_headers(self):
        header = '"target/cordebug/a.h"'
        files = {"target/cordebug/a.h": "<stdio.h>", "target/cordebug/b.c": header}
        said = self.complaints(files | {"debug/workers/c.c": header, "target/d.h": header})
        for place in ("c.c:1", "d.h:1"):
            self.assertIn(f"{place}: only target/cordebug/ may include target/cordebug/", said)
        self.assertNotIn("b.c", said)

    def test_of_the_debugger_only_the_workers_may_include_launching(self):
        header = '"target/launch/a.h"'
        files = {"target/launch/a.h": "<stdio.h>", "debug/workers/b.c": header}
        said = self.complaints(files | {"debug/session/c.c": header})
        self.assertIn("c.c:1: only target/ and debug/workers/ may include target/launch/", said)
        self.assertNotIn("b.c", said)

    def test_system_headers_are_refused_elsewhere(self):
        files = {"base/a.c": "<unistd.h>", "cli/b.c": '"poll.h"', "target/cordebug/c.h": "<uv.h>"}
        said = self.complaints(files)
        for refusal in ("a.c:1: <unistd.h>", "b.c:1: <poll.h>", "c.h:1: <uv.h>"):
            self.assertIn(f"{refusal} is a system's header", said)

    def test_the_tools_may_not_get_them_through_os(self):
        files = {"os/a.h": "<pthread.h>", "os/b.h": '"os/a.h"', "ngen/c.c": '"os/b.h"'}
        self.assertIn("c.c:1: os/b.h exposes a system's headers", self.complaints(files))

    def test_the_debugger_may_not_get_them_through_any_platform_folder(self):
        for header in ("os/a.h", "target/launch/a.h", "agent/a.h"):
            said = self.complaints({header: "<poll.h>", "target/cordebug/b.c": f'"{header}"'})
            self.assertIn(f"b.c:1: {header} exposes a system's headers", said)
