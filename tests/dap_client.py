"""A client for `ilk dap`, which checks each message that it gets against the protocol's schema."""

import json
import os
import queue
import subprocess
import threading

import dap_schema
import debugging
import support
from debugging import SOURCES, TIME_LIMIT, line, program
from platforms import IS_WINDOWS, as_on_linux


class Refused(Exception):
    """The adapter answered with an error."""


def for_linux(members):
    """Gives paths and the program's line ends as the tests know them."""
    for name in {"path", "output", "cwd", "message"} & members.keys() if IS_WINDOWS else []:
        members[name] = as_on_linux(members[name]).replace("\r\n", "\n")
    return members


class Client:
    def __init__(self, test, *flags, checks_schema=True, **capabilities):
        self.checks_schema = checks_schema
        self.process = subprocess.Popen(
            [support.ILK, *(flags or ["dap"])], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.incoming = queue.Queue()
        self.log = []  # Every message so far,
        self.unread = []  # and those that nothing has asked for yet.
        self.sequence = 0
        self.thread = None
        self.reader = threading.Thread(target=self.read_messages, daemon=True)
        self.reader.start()
        test.addCleanup(self.close)
        self.capabilities = self.request("initialize", adapterID="coreclr", **capabilities)
        self.event("initialized")

    def read_messages(self):
        while header := self.process.stdout.readline():
            assert self.process.stdout.readline() == b"\r\n"
            size = int(header.removeprefix(b"Content-Length: "))
            self.incoming.put(json.loads(self.process.stdout.read(size), object_hook=for_linux))
        self.incoming.put(None)

    def close(self):
        """Checks that the adapter ends cleanly with its input, unless the test has ended it."""
        was_running = self.process.poll() is None
        self.process.stdin.close()
        try:
            status = self.process.wait(TIME_LIMIT)
        finally:
            self.process.kill()
        self.reader.join(TIME_LIMIT)
        self.process.stdout.close()
        assert status == 0 or not was_running, f"the adapter exited with {status}"

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def write_body(self, body):
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def post(self, **message):
        self.sequence += 1
        self.write_body(json.dumps({"seq": self.sequence, **message}, default=os.fspath).encode())
        return self.sequence

    def send(self, command, **arguments):
        return self.post(type="request", command=command, arguments=arguments)

    def take(self, **wanted):
        """The first unread message that has these members."""
        message = self.await_message(lambda each: wanted.items() <= each.items(), wanted)
        self.unread.remove(message)
        return message

    def await_message(self, is_wanted, wanted):
        """Leaves it unread. `wanted` describes it, for when none comes."""
        while not (found := [each for each in self.unread if is_wanted(each)]):
            try:
                message = self.incoming.get(timeout=TIME_LIMIT)
            except queue.Empty:
                message = None
            assert message, f"expected {wanted}, but got only {self.unread[-20:]}"
            if self.checks_schema:
                dap_schema.check(message)
            self.log.append(message)
            self.unread.append(message)
        return found[0]

    def response(self, sequence):
        response = self.take(type="response", request_seq=sequence)
        if not response["success"]:
            raise Refused(response["message"])
        return response.get("body")

    def request(self, command, **arguments):
        return self.response(self.send(command, **arguments))

    def event(self, name):
        return self.take(type="event", event=name).get("body")

    def events(self, name):
        """The bodies of all such events so far."""
        return [message["body"] for message in self.log if message.get("event") == name]

    def output(self, category):
        return "".join(
            each["output"] for each in self.events("output") if each["category"] == category
        )

    # What an editor does.

    def set_breakpoints(self, source, *marks, **options):
        wanted = [{"line": line(source, mark), **options} for mark in marks]
        answer = self.request(
            "setBreakpoints", source={"path": SOURCES / source}, breakpoints=wanted
        )
        return answer["breakpoints"]

    def launch(self, assembly, **settings):
        self.request("launch", program=assembly, **settings)
        self.request("configurationDone")

    def answer(self, request, success=True):
        self.post(
            type="response", request_seq=request["seq"], command=request["command"], success=success
        )

    def start_offered_session(self, test):
        """The client of another adapter, for the process that this one asks a session for."""
        request = self.take(type="request", command="startDebugging")
        self.answer(request)
        client = Client(test)
        client.request(request["arguments"]["request"], **request["arguments"]["configuration"])
        return client

    def stopped(self):
        stop = self.event("stopped")
        self.thread = stop["threadId"]
        return stop

    def stops_again(self):
        """Waits for a stop or for the end, and says whether it was a stop."""
        ends = "stopped", "exited"
        message = self.await_message(lambda each: each.get("event") in ends, ends)
        return message["event"] == "stopped" and bool(self.stopped())

    def move(self, command, **arguments):
        """Continues or steps, and returns the frame at the next stop."""
        self.request(command, threadId=self.thread, **arguments)
        self.stopped()
        return self.frames()[0]

    def finish(self):
        """Continues to the end, and returns the exit code."""
        self.request("continue", threadId=self.thread)
        return self.exit_code()

    def exit_code(self):
        code = self.event("exited")["exitCode"]
        self.event("terminated")
        return code

    def frames(self, **arguments):
        return self.request("stackTrace", **{"threadId": self.thread, **arguments})["stackFrames"]

    def scope(self, frame=0):
        return self.request("scopes", frameId=self.frames()[frame]["id"])["scopes"][0]

    def children(self, parent, **arguments):
        """The variables under a scope, a variable or a result, by name."""
        number = parent["variablesReference"]
        listed = self.request("variables", variablesReference=number, **arguments)["variables"]
        return {variable["name"]: variable for variable in listed}

    def values(self, parent=None, **arguments):
        children = self.children(parent or self.scope(), **arguments)
        return {name: variable["value"] for name, variable in children.items()}

    def evaluate(self, expression, frame=0, **arguments):
        return self.request(
            "evaluate", expression=expression, frameId=self.frames()[frame]["id"], **arguments
        )


def mark_of(frame):
    """What follows the @ on a frame's line, or else the line itself."""
    with open(frame["source"]["path"], encoding="utf-8") as source:
        return source.read().splitlines()[frame["line"] - 1].split("@")[-1].strip()


class TestCase(debugging.TestCase):
    def stop_at(self, source, *marks, **settings):
        """A client whose program has come to the first of these breakpoints."""
        client = Client(self)
        client.set_breakpoints(source, *marks)
        client.launch(program(source), **settings)
        client.stopped()
        return client
