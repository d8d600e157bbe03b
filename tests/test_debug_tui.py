"""`ilk debug --tui`, on a real terminal emulator."""

import os
import re
import signal

import debugging
from debugging import at, line, program
from full_screen import FullScreen, columns, panes
from support import ilk

CODE, STATE = ["Source", "IL", "Machine code"], ["Evaluation stack", "Locals", "Call stack"]


class TestCase(debugging.TestCase):
    def start(self, *arguments, **options):
        view = FullScreen(self.folder, *arguments, **options)
        self.addCleanup(view.close)
        return view

    def start_at(self, source, mark, **options):
        commands = debugging.as_options([f"break {at(source, mark)}", "run"])
        view = self.start(*commands, program(source), **options)
        view.expect(rf"=> ?{line(source, mark)} ", "Source")
        return view

    def quit(self, view):
        view.press("q")
        view.expect("^status 0$")


class Panes(TestCase):
    def test_each_shows_the_current_place(self):
        view = self.start_at("Basic.cs", "sum")
        view.expect(r"^\*=> 9 +int sum = product \+ a;", "Source")
        view.expect(r"IL: Program.Mix(?s:.*)^\*=>IL_0005 ldloc.0", "IL")
        view.expect(r"imul(?s:.*)^\*=>0005 +\+\d+ nop\n.* mov eax", "Machine code")
        view.expect("Machine code: rewritten", "Machine code")
        view.expect("^empty", "Evaluation stack")
        view.expect(r"a = 6\n +b = 7\n +product = 42\n +sum = 0", "Locals")
        view.expect(
            r"=>#0 Basic.cs:9 Program.Mix\(a = 6, b = 7\) \[jit, deb.*\n +#1 Basic.cs:",
            "Call stack",
        )
        screen = view.expect(r"^Breakpoint 1, Program.Mix", "Output")
        self.assertEqual([*CODE, *STATE, "Output"], list(panes(screen)))
        view.expect("s step  n next  i stepi  o nexti  f finish  c continue .* q quit")
        self.quit(view)

    def test_they_are_dropped_as_room_runs_out_and_come_back(self):
        view = self.start_at("Basic.cs", "sum")
        for size, names in [
            ((60, 24), [*CODE[:2], "Locals", "Call stack", "Output"]),
            ((40, 12), ["Source", "Output"]),
            ((20, 4), ["Source"]),
            ((1, 1), []),
            ((200, 60), [*CODE, *STATE, "Output"]),
        ]:
            view.resize(*size)
            view.wait(lambda screen: list(panes(screen)) == names, names)
            if names:
                view.expect(r"=> 9 ", "Source")
        view.resize(30, 8)
        view.press("Tab", "Tab")
        view.expect(r"=>0005", "Machine code")
        view.resize(80, 24)
        keys = "q quit  b break  Tab pane  z zoom  h hide  a all  e enter input"
        view.expect(rf"^: command .*\n.* {keys}$")
        self.quit(view)

    def test_they_are_zoomed_and_hidden(self):
        view = self.start_at("Basic.cs", "sum", size=(80, 24))
        for keys, names in [
            (["z"], ["Source", "Output"]),
            (["Tab"], ["IL", "Output"]),
            (["z", "h", "h"], ["Source", *STATE, "Output"]),
            (["h", "BTab", "h"], ["Locals", "Call stack", "Output"]),
            (["a"], [*CODE, *STATE, "Output"]),
        ]:
            view.press(*keys)
            view.wait(lambda screen: list(panes(screen)) == names, names)
        self.quit(view)

    def test_displays_get_a_pane_and_values_come_before_types(self):
        view = self.start_at("Views.cs", "show", size=(160, 100))
        view.expect(r"numbers = \(Count = 4\) \{1, 2, 3, 17\}", "Locals")
        view.command("display pair.A + total")
        view.expect(r"1: pair.A . total = 1", "Watch")
        view.press("n")
        view.expect(r"1: pair.A . total = 2", "Watch")
        view.command("undisplay")
        view.wait(lambda screen: "Watch" not in panes(screen), "no watch pane")
        self.quit(view)

    def test_they_scroll(self):
        view = self.start_at("Basic.cs", "sum", size=(100, 24))
        view.press("End")
        view.expect(r"return 3;.*\n.*\n +>36 }", "Source")
        view.press("Home", "Down", "Right")
        view.expect(r"^  > System;", "Source")
        view.command("help")
        view.expect("^quit", "Output")
        view.press("BTab", "Home")
        view.expect("^Breakpoint 1 at", "Output")
        self.quit(view)

    def test_code_that_is_not_rewritten_says_why_it_has_no_stack(self):
        view = self.start("--exact=off", "-ex", "start", program("Basic.cs"))
        view.expect("exact", "Evaluation stack")
        self.assertNotIn("rewritten", panes(view.expect("=>0000", "Machine code"))["Machine code"])
        self.quit(view)

    def test_without_a_pdb_the_il_has_the_focus(self):
        view = self.start("-ex", "start", program("Basic.cs", pdb=None), size=(40, 12))
        view.expect(r"IL: Program.Main(?s:.*)=>IL_0000", "IL")
        view.press("b")
        view.expect(r"^\*=>IL_0000", "IL")
        self.quit(view)


class Keys(TestCase):
    def test_single_keys_step(self):
        view = self.start_at("Basic.cs", "call")
        for keys, mark in [
            ("s", "mix-open"), ("nn", "sum"), ("u", "call"), ("d", "sum"), ("f", "call"),
        ]:
            view.press(*keys)
            view.expect(rf"=> ?{line('Basic.cs', mark)} ", "Source")
        view.expect("Program.Mix returned = 48", "Locals")
        view.press("c")
        view.expect("^total 48\ndone 59 .*\nProgram exited with code 3", "Output")
        view.expect("not being run", "Call stack")
        view.press("b", "r")
        view.expect(rf"^\*=>{line('Basic.cs', 'main-open')} ", "Source")
        self.quit(view)

    def test_instruction_steps_show_the_evaluation_stack(self):
        view = self.start_at("Basic.cs", "product")
        view.press("i", "o")
        view.expect(r"\$0 = \(int\) 6\n +\$1 = \(int\) 7$", "Evaluation stack")
        view.expect("=>IL_0003 mul", "IL")
        view.expect(r"=>0003 .*\n.*\n.* imul", "Machine code")
        view.press("i")
        view.expect(r"\$0 = \(int\) 42\n$", "Evaluation stack")
        self.quit(view)

    def test_b_sets_and_removes_a_breakpoint_at_the_cursor(self):
        view = self.start(program("Basic.cs"))
        view.expect(r" >22 ", "Source")
        view.press("Down", "b", "Down", "b")
        view.expect(r"^\*  23 .*\n\* >24 ", "Source")
        view.press("Up", "b", "r")
        view.expect(r"^   23 .*\n\*=>24 ", "Source")
        self.quit(view)

    def test_the_prompt_takes_commands_and_edits_them(self):
        view = self.start_at("Basic.cs", "sum")
        view.command("set product = 100")
        view.expect("product = 100", "Locals")
        view.press("Enter", "print pro", "Tab", " + 13", "Left", "BSpace", "2", "Enter")
        view.expect(r"^product \+ 23 = 123", "Output")
        view.press("Up", "C-w", "b", "Enter", "wrong", "Enter")
        view.expect(r"^product \+ b = 107\n.*\nilk: error: unknown command 'wrong'", "Output")
        view.press("next", "Enter", "Enter")
        view.expect(r"=>11 ", "Source")
        view.press("dropped", "C-c")
        view.expect(r"^\(ilk\)\n: command")
        self.quit(view)
        self.assertIn("wrong", (self.folder / ".ilk_history").read_text())


class Program(TestCase):
    def test_the_panes_follow_when_it_is_killed_from_outside(self):
        view = self.start_at("Basic.cs", "sum")
        view.press(":", "info inferiors", "Enter")
        screen = view.expect(r"Inferior 1 \(\d+\)", "Output")
        os.kill(int(re.search(r"Inferior 1 \((\d+)", screen)[1]), signal.SIGKILL)
        view.expect("not being run", "Call stack")
        self.quit(view)

    def start_noisy(self, mark, **options):
        """Ends the program's input, for which it waits."""
        commands = debugging.as_options([f"break {at('Noisy.cs', mark)}", "run"])
        view = self.start(*commands, program("Noisy.cs"), **options)
        view.expect("^Running")
        view.expect(" end$", "Output")
        view.press("e", "C-d")
        return view

    def test_it_can_be_given_input_while_it_is_stopped_or_running(self):
        view = self.start("--stop-at-entry", "-ex", "run", program("Behaviour.cs"), "copy")
        view.expect("=>", "Source")
        view.press("e", "one", "Enter", "Escape")
        view.press("c")
        view.expect("^Running")
        view.press("e", "sn", "Enter", "q", "Enter", "C-d")
        view.expect(r"input> one\n(?s:.*)input> sn\n(?s:.*)copied 9", "Output")
        self.quit(view)

    def test_its_output_does_not_break_the_view(self):
        view = self.start_noisy("end", size=(120, 60))
        screen = view.expect(r"^x語+\n語+ end$(?s:.*)^Breakpoint 1,", "Output")
        self.assertIn("complaint", screen)
        escaped = r"\033[2J\033[?1049l\033]2;title\a\302\2331m"
        self.assertIn(f"one line\n{escaped}\n\\377\n", screen)
        self.assertEqual(70, panes(screen)["Output"].count("語"))
        self.assertEqual("1", view.state("alternate_on"))
        screen = view.expect("read = null")
        self.assertRegex(screen, r'\d     string wide = "日本語')
        rows = [columns(row) for row in screen.split("\n─")[0].splitlines()[1:]]
        rules = {tuple(x for x, cell in enumerate(row) if cell == "│") for row in rows}
        self.assertEqual([2], [len(places) for places in rules])
        self.quit(view)

    def test_what_the_terminal_cannot_show_becomes_question_marks(self):
        view = self.start_noisy("wide", LC_ALL="C")
        view.expect(r'string wide = "\?\?\?', "Source")
        self.quit(view)

    def test_an_attached_one_pauses_and_outlives_the_view(self):
        running = debugging.Running(self, "dotnet", program("Behaviour.cs"), "wait")
        view = self.start("-p", running.pid)
        view.expect(rf"=>{line('Behaviour.cs', 'wait')} ", "Source")
        view.press("c")
        view.expect("^Running")
        view.press("C-c")
        view.expect("^Program paused", "Output")
        self.quit(view)
        self.assertIsNone(running.process.poll())

    def test_a_flood_can_be_resized_and_paused(self):
        view = self.start("-ex", "run", program("Noisy.cs"), "flood")
        view.expect(r"^flood \d{5}(?s:.*)^Running")
        view.resize(40, 30)
        view.wait(lambda screen: "IL" not in panes(screen))
        view.press("C-c")
        view.expect(r"count = [1-9]", "Locals")
        view.command("kill")
        view.expect("Program killed", "Output")
        self.quit(view)


class Ending(TestCase):
    def check_restored_after(self, number):
        view = self.start_at("Basic.cs", "sum")
        self.assertFalse(view.has_first_modes())
        os.kill(view.pid(), number)
        debugging.wait_until(lambda: view.state("alternate_on") == "0" and view.has_first_modes())
        self.assertEqual("1", view.state("cursor_flag"))
        return view

    def test_quitting_restores_the_terminal(self):
        view = self.start_at("Basic.cs", "sum")
        self.quit(view)
        self.assertEqual("before\nstatus 0", view.text().strip())
        self.assertTrue(view.has_first_modes())
        self.assertEqual("1", view.state("cursor_flag"))

    def test_so_does_a_signal(self):
        self.check_restored_after(signal.SIGTERM).expect(r"\Abefore\n(Terminated\n)?status 143$")

    def test_so_does_one_that_cannot_be_caught(self):
        self.check_restored_after(signal.SIGKILL)

    def test_a_terminal_that_cannot_draw_is_refused(self):
        view = self.start(program("Basic.cs"), TERM="dumb")
        view.expect("cannot draw on a terminal of the type 'dumb'.*\nstatus 1")
        self.assertTrue(view.has_first_modes())

    def test_it_needs_a_terminal_and_a_user(self):
        for flags, complaint in [([], "needs a terminal"), (["--batch"], "--tui or --batch")]:
            result = ilk("debug", "--tui", *flags, program("Basic.cs"), status=2)
            self.assertIn(complaint, result.stderr)
