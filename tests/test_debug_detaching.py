"""A program that ilk has attached to runs on, whatever its threads are doing when ilk leaves."""

import time

from debugging import Conversation, Running, TestCase, as_options, debug_attached, program
from support import older_runtime

BUSY_THREADS = 50
SEARCH_SECONDS = 5


def stop_while_a_thread_passes_a_breakpoint(talk):
    """Such a thread runs a copy of one instruction, outside any method, and so shows no frame.

    One stop in twenty or so finds one, if two processors are free. Says whether one was found.
    """
    deadline = time.monotonic() + SEARCH_SECONDS
    while time.monotonic() < deadline:
        talk.type("ignore 1 50\ncontinue\ninfo threads\nprint 6 * 7\n")
        if '" is not in managed code' in talk.expect(r"(?s)^.*?= 42\n")[0]:
            return True
    return False


class Detaching(TestCase):
    def test_while_a_thread_is_passing_a_breakpoint(self):
        server = Running(self, "dotnet", program("Server.cs"), str(BUSY_THREADS))
        commands = ["set exact off", "break Turn"]
        talk = Conversation(self, "-p", str(server.pid), *as_options(commands))
        stop_while_a_thread_passes_a_breakpoint(talk)
        talk.type("quit\n")
        self.assertEqual(talk.status(), 0)
        self.assertIn("Breakpoint 1,", debug_attached(server.pid, *commands, "continue").stdout)
        self.assertEqual(server.answer("alive"), "ALIVE")

    def check_amid_exceptions(self, assembly, **options):
        service = Running(self, "dotnet", assembly, "throw", **options)
        for number in range(8):
            debug_attached(service.pid, "catch throw", "continue", "continue")
            self.assertEqual(service.answer(number), str(number))

    def test_while_threads_wait_to_report_their_exceptions(self):
        """One round in three or so leaves a thread that is about to."""
        self.check_amid_exceptions(program("Service.cs"))

    def test_while_a_callback_is_under_way(self):
        """.NET 8 is slow to pass events on, so a pause often overtakes one."""
        runtime, environment = older_runtime(self, 8)
        self.check_amid_exceptions(program("Service.cs", runtime=runtime), env=environment)

    def test_quitting_while_a_thread_is_in_a_call_that_waits(self):
        service = Running(self, "dotnet", program("Service.cs"))
        commands = ["break Handle", "continue", "set time-limit 100", "print Thread.Sleep(2500)"]
        talk = Conversation(self, "-p", str(service.pid), *as_options(commands))
        talk.expect("the call cannot be ended")
        talk.type("quit\n")
        self.assertEqual(service.answer("during the call"), "during the call")
        self.assertEqual(talk.status(), 0)
        # The thread that made the call is free again, and so is the place of the debugger.
        time.sleep(1)
        self.assertIn("Breakpoint 1,", debug_attached(service.pid, *commands[:2]).stdout)
        self.assertEqual(service.answer("after it"), "after it")
