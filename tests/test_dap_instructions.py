"""`ilk dap`: instructions, and the evaluation stack."""

from dap_client import Client, Refused, TestCase, mark_of
from debugging import SOURCES, line, program
from test_debug_exact import written_by_hand


def stack_scope(client, frame=0):
    scopes = client.request("scopes", frameId=client.frames()[frame]["id"])["scopes"]
    return {scope["name"]: scope for scope in scopes}.get("Evaluation stack")


def listing(client, reference, count, **arguments):
    return client.request(
        "disassemble", memoryReference=reference, instructionCount=count, **arguments
    )["instructions"]


class Instructions(TestCase):
    def test_a_step_is_one_instruction_and_the_stack_is_a_scope(self):
        client = self.stop_at("Basic.cs", "product")
        self.assertEqual(client.children(stack_scope(client)), {})
        client.move("next", granularity="instruction")
        client.move("stepIn", granularity="instruction")
        scope = stack_scope(client)
        self.assertEqual(
            [
                (slot["name"], slot["type"], slot["value"])
                for slot in client.children(scope).values()
            ],
            [("$0", "int", "6"), ("$1", "int", "7")],
        )
        client.request(
            "setVariable", variablesReference=scope["variablesReference"], name="$1", value="$0 + 4"
        )
        self.assertEqual(client.evaluate("$0 * $1")["result"], "60")
        client.move("next")
        self.assertEqual(client.values()["product"], "60")
        self.assertIsNone(stack_scope(client, frame=1))

    def test_the_setting(self):
        client = self.stop_at("Exact.cs", "area", exact="all")
        shape = client.children(stack_scope(client, frame=1))["$1"]
        self.assertEqual(client.values(shape), {"Side": "3"})

        client = self.stop_at("Basic.cs", "product", exact="off")
        self.assertIsNone(stack_scope(client))
        self.assertEqual(mark_of(client.move("next", granularity="instruction")), "sum")
        self.assertIn(
            "stops only where the JIT allows: exact debugging is off", client.output("console")
        )
        with self.assertRaisesRegex(Refused, "'exact': expected auto, all or off"):
            Client(self).launch(program("Basic.cs"), exact="on")

    def test_disassembly_and_breakpoints_in_it(self):
        client = self.stop_at("Basic.cs", "product")
        here = client.frames()[0]["instructionPointerReference"]
        listed = listing(client, here, 30, instructionOffset=-3)
        addresses = [int(each["address"], 16) for each in listed]
        self.assertEqual((len(set(addresses)), sorted(addresses)), (30, addresses))
        self.assertEqual(
            [each["instruction"] for each in listed[:6]],
            ["", "", "IL_0000:  nop", "IL_0001:  ldarg.0", "IL_0002:  ldarg.1", "IL_0003:  mul"],
        )
        self.assertEqual(
            (listed[3]["address"], listed[3]["line"]), (here, line("Basic.cs", "product"))
        )
        self.assertEqual(
            (listed[5]["instructionBytes"], listed[-1]["presentationHint"]), ("5a", "invalid")
        )
        self.assertEqual(
            listing(client, listed[0]["address"], 1, instructionOffset=5)[0]["address"],
            listed[5]["address"],
        )

        wanted = [
            {"instructionReference": listed[5]["address"]},
            {"instructionReference": here, "offset": 6, "condition": "$0 == 42"},
            {"instructionReference": listed[0]["address"]},
            {"instructionReference": "nowhere"},
        ]
        answers = client.request("setInstructionBreakpoints", breakpoints=wanted)["breakpoints"]
        self.assertEqual([each["verified"] for each in answers], [True, True, False, False])
        for answer, values in zip(answers, [["6", "7"], ["42", "6"]]):
            frame = client.move("continue")
            self.assertEqual(frame["instructionPointerReference"], answer["instructionReference"])
            self.assertEqual(list(client.values(stack_scope(client)).values()), values)
        with self.assertRaisesRegex(Refused, "not the address of an instruction"):
            listing(client, "0x7700000000", 1)

    def test_il_text_steps_line_by_line(self):
        client = Client(self)
        client.set_breakpoints("Stack.il", "load")
        client.launch(written_by_hand())
        client.stopped()
        frames = [client.move("next") for _ in range(3)]
        self.assertEqual({frame["source"]["path"] for frame in frames}, {str(SOURCES / "Stack.il")})
        first = line("Stack.il", "store")
        self.assertEqual([frame["line"] for frame in frames], [first, first + 1, first + 2])
