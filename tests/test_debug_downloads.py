"""Source Link and symbol servers, against servers of the tests' own on loopback."""

import http.server
import json
import os
import shutil
import struct
import threading
import uuid
from unittest import mock

from dap_client import Client, TestCase
from debugging import Conversation, debug, wait_until
from support import compile_program

SOURCE = b'class P { static void Main() {\n  System.Console.Write("linked line");\n} }\n'
LINE = 'Write("linked line")'


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        reply = self.server.replies.get(self.path, self.server.other_reply)
        if reply == "silence":
            self.server.is_over.wait()
            return
        self.send_response({bytes: 200, str: 302}.get(type(reply), reply))
        if isinstance(reply, str):
            self.send_header("Location", reply)
        self.end_headers()
        self.wfile.write(reply if isinstance(reply, bytes) else b"")

    def log_message(self, *_):
        pass


class Served(TestCase):
    """A reply is a file's bytes, a status, where to redirect to, or "silence"."""

    def setUp(self):
        super().setUp()
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.requests, self.server.replies, self.server.other_reply = [], {}, 404
        self.server.is_over = threading.Event()
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        for cleanup in (self.server.server_close, self.server.shutdown, self.server.is_over.set):
            self.addCleanup(cleanup)
        self.address = f"http://127.0.0.1:{self.server.server_port}"
        self.cache = self.folder / "cache"
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.cache)))

    def build(self, url=None, text=SOURCE):
        """A program whose source is no longer here."""
        sources, link = self.folder / "src", self.folder / "link.json"
        (sources / "a b").mkdir(parents=True)
        (sources / "a b" / "App.cs").write_bytes(text)
        rules = {"/*": f"{self.address}/wrong/*", "/_/*": url or f"{self.address}/raw/*?x=1"}
        link.write_text(json.dumps({"documents": rules}))
        flags = [f"-sourcelink:{link}", f"-pathmap:{sources}=/_"]
        compile_program(self.folder / "App.dll", sources / "a b" / "App.cs", flags=flags)
        shutil.rmtree(sources)
        return self.folder / "App.dll"

    def asked(self):
        return [path for path, _ in self.server.requests]


PATH = "/raw/a%20b/App.cs?x=1"


def listed(assembly, *first, **options):
    commands = [*first, "break App.cs:2", "run", "list"]
    return debug(assembly, *commands, merge=True, status=None, **options).stdout


class SourceLink(Served):
    def test_a_file_is_fetched_once_and_only_to_be_shown(self):
        assembly = self.build()
        self.server.replies = {PATH: "/moved", "/moved": SOURCE}
        debug(assembly, "run")
        self.assertEqual(self.asked(), [])
        self.assertIn(LINE, listed(assembly))
        self.assertIn(LINE, listed(assembly, "set downloads off"))
        self.assertEqual(self.asked(), [PATH, "/moved"])
        (cached,) = (self.cache / "ilk" / "sources").iterdir()
        self.assertRegex(cached.name, "^[0-9a-f]{64}$")
        cached.write_bytes(b"damaged")
        self.assertIn(LINE, listed(assembly))

    def test_line_endings_may_differ(self):
        assembly = self.build(text=SOURCE.replace(b"\n", b"\r\n"))
        self.server.replies = {PATH: SOURCE}
        self.assertIn(LINE, listed(assembly))

    def test_a_wrong_reply_gets_a_message_and_is_asked_for_once(self):
        assembly = self.build()
        port = self.server.server_port
        for reply, message in [
            (SOURCE + b" ", "it is not the file that was compiled"),
            (401, "the server answers with the status 401"),
            (f"ftp://127.0.0.1:{port}/a", "not a plain HTTP or HTTPS address"),
            (f"http://me:secret@127.0.0.1:{port}/a", "not a plain HTTP or HTTPS address"),
        ]:
            with self.subTest(message):
                self.server.requests.clear()
                self.server.replies = {PATH: reply}
                self.assert_says(listed(assembly), f"cannot fetch {self.address}{PATH}", message)
                self.assertEqual(self.asked(), [PATH])
                self.assertFalse(self.cache.exists())
        self.server.replies = {PATH: PATH}
        self.assertIn("redirects more than", listed(assembly))

    def test_a_setting_or_a_variable_turns_it_off(self):
        assembly = self.build()
        self.server.replies = {PATH: SOURCE}
        self.assertIn("downloads are off", listed(assembly, "set downloads off"))
        off = os.environ | {"ILK_DOWNLOADS": "off"}
        self.assertIn("downloads are off", listed(assembly, "set downloads on", env=off))
        self.assertEqual(self.asked(), [])

    def test_only_loopback_gets_plain_http(self):
        # The address is this machine's, so a broken guard reaches nothing but the test's server.
        assembly = self.build(f"http://0.0.0.0:{self.server.server_port}/raw/*")
        self.assertIn("plain HTTP is taken only from loopback", listed(assembly))
        self.assertEqual(self.asked(), [])

    def test_a_silent_server_can_be_cancelled(self):
        assembly = self.build()
        self.server.replies = {PATH: "silence"}
        prompt = Conversation(self, assembly, "-ex", "break App.cs:2", terminal=True)
        prompt.command("list App.cs:2")
        wait_until(self.asked)
        prompt.type("\x03")
        prompt.expect("the download was cancelled")

    def test_in_an_editor(self):
        assembly = self.build()
        self.server.replies = {PATH: SOURCE}
        client = Client(self)
        client.launch(assembly, stopAtEntry=True)
        client.stopped()
        source = client.frames()[0]["source"]
        self.assertEqual((source["origin"], self.asked()), ("Source Link", []))
        served = client.request("source", sourceReference=source["sourceReference"])
        self.assertEqual(served["content"], SOURCE.decode())


def symbol_key(assembly):
    image = assembly.read_bytes()
    (guid,) = struct.unpack_from("16s", image, image.index(b"RSDS") + 4)
    return f"/symbols/app.pdb/{uuid.UUID(bytes_le=guid).hex}FFFFFFFF/app.pdb"


class SymbolServer(Served):
    def without_pdb(self):
        assembly = self.build()
        self.server.replies = {symbol_key(assembly): assembly.with_suffix(".pdb").read_bytes()}
        self.server.replies[PATH] = SOURCE
        assembly.with_suffix(".pdb").unlink()
        return assembly

    def test_a_named_server_gives_the_lines(self):
        assembly = self.without_pdb()
        commands = ["break P.Main", "run", "list"]
        debug(assembly, *commands, status=1)
        self.assertEqual(self.asked(), [])
        for _ in range(2):
            result = debug(assembly, f"set symbol-path {self.address}/symbols/", *commands)
            self.assertIn(LINE, result.stdout)
        (headers,) = [each for path, each in self.server.requests if path == symbol_key(assembly)]
        self.assertRegex(headers["SymbolChecksum"], "^SHA256:[0-9a-f]{64}$")

    def test_another_builds_pdb_is_refused(self):
        other = self.build(text=SOURCE + b" ").with_suffix(".pdb").read_bytes()
        assembly = self.without_pdb()
        self.server.replies[symbol_key(assembly)] = other
        result = debug(assembly, f"set symbol-path {self.address}/symbols", "run", merge=True)
        self.assertIn("has no source lines", result.stdout)
        self.assertFalse(self.cache.exists())

    def test_a_failing_server_is_asked_once(self):
        assembly = self.without_pdb()
        self.server.other_reply = 500
        self.server.replies = {}
        client = Client(self)
        client.launch(assembly, symbolOptions={"searchPaths": [self.address]})
        self.assertEqual((client.exit_code(), len(self.asked())), (0, 1))
        self.assertIn("the status 500", client.output("console"))
