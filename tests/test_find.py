"""`ilk find`, and the names that it shares with `dis`, `break` and `trace`."""

import json
import re
from pathlib import Path

import bundles
import support
from debugging import debug
from patching import SOURCE, shop
from support import compile_program, dotnet, framework, ilk, line_of


def hits(*query, place=None):
    result = ilk("find", "--json", *query, place or shop(), status=None)
    found = json.loads(result.stdout)["hits"]
    assert result.returncode == (0 if found else 1), result.stderr
    return found


def members(*query):
    return [hit["member"].removeprefix("Shop.") for hit in hits(*query)]


class Find(support.TestCase):
    def test_a_hit_has_the_source_name_the_offset_and_the_line(self):
        self.assertEqual(
            ilk("find", "--callers", "Round(int)", "Shop.dll", cwd=shop().parent).stdout,
            f"Shop.dll: Shop.Cart.Main() IL_001d at Shop.cs:{line_of(SOURCE, '= Round;')}:"
            " makes a pointer to Shop.Cart.Round(int)\n"
            "Shop.dll: Shop.Cart.Load.<lambda> in <>c__DisplayClass2_0.<Load>b__0 IL_0006"
            f" at Shop.cs:{line_of(SOURCE, '@priced')}: calls Shop.Cart.Round(int)\n",
        )
        self.assertEqual(members("--callers", "Task.Yield"), ["Cart.Load"])

    def test_reads_and_writes_are_apart(self):
        for name, reader, writer in [
            ("Item.Stock", "Cart.Total(Item, int)", "Cart.Total(Item, int)"),
            ("Item.Name", "Cart.Main()", "Cart.Main()"),
        ]:
            (read,), (write,) = hits("--uses", name, "--reads"), hits("--uses", name, "--writes")
            self.assertEqual((read["kind"], read["member"]), ("read", f"Shop.{reader}"))
            self.assertEqual((write["kind"], write["member"]), ("write", f"Shop.{writer}"))

    def test_a_type_and_an_attribute(self):
        uses = {(hit["kind"], hit["member"]) for hit in hits("--uses", "Book")}
        self.assertLessEqual({("declaration", "Shop.Atlas"), ("call", "Shop.Cart.Main()")}, uses)
        self.assertEqual(members("--uses", "Obsolete"), ["Item"])
        self.assertEqual(members("--uses", "Failure"), ["Heir"])
        self.assertEqual(members("--uses", "Tag.Note", "--writes"), ["Heir"])

    def test_strings(self):
        self.assertEqual(members("--string", "atlas"), ["Cart.Main()"])
        self.assertEqual([hit["found"] for hit in hits("--string", "€")], ['euro "€"'])
        self.assertEqual([hit["found"] for hit in hits("--string", "basket")], ["use a basket"])
        self.assertEqual([hit["found"] for hit in hits("--string", "agge")], ["tagged"])
        self.assertEqual(members("--string", "byte"), ["Plain.Price(int)"])
        core = framework() / "System.Private.CoreLib.dll"
        (hit,) = hits("--string", "Attempted to divide by zero", place=core)
        self.assertEqual(hit["key"], "Arg_DivideByZero")

    def test_derived_types_and_overrides(self):
        self.assertEqual(members("--derived", "IPriced"), "Item Book Atlas Poster Heir".split())
        self.assertEqual(members("--derived", "System.Exception"), ["Failure"])
        prices = ["Book.Price(int)", "Atlas.Price(int)"]
        self.assertEqual(members("--overrides", "Item.Price"), prices)
        implementations = ["Item.Price(int)", *prices, "Plain.Price(int)"]
        self.assertEqual(members("--overrides", "IPriced.Price"), implementations)
        self.assertEqual(len(members("--overrides", "IComparable<T>.CompareTo")), 1)

    def test_names(self):
        long = "Cart.Round(int?, List<string>[], ref ValueTuple<int, string>)"
        token = hits("Round(int)")[0]["token"]
        for name, expected in {
            "Cart::Round": ["Cart.Round(int)", long],
            "Round(System.Int32)": ["Cart.Round(int)"],
            "Round(int32)": ["Cart.Round(int)"],
            "Round(int? value, List<string>[] notes, ref (int, string) pair)": [long],
            "Round(*, *, *)": [long],
            long: [long],
            "Round(long)": [],
            "Round(ref int)": [],
            "Atlas.CompareTo": ["Atlas.System.IComparable<Shop.Atlas>.CompareTo(Atlas)"],
            "ound": [],
            "Shop.B??k": ["Book"],
            "At*.Pri*": ["Atlas.Price(int)"],
            "Shop.*.Stock": ["Item.Stock"],
            "Shop.*Stock": [],
            "Shop.**Stock": ["Item.Stock"],
            "Atlas.System.IComparable<Shop.Atlas>.CompareTo": [
                "Atlas.System.IComparable<Shop.Atlas>.CompareTo(Atlas)"
            ],
            f"{token:#010x}": ["Cart.Round(int)"],
        }.items():
            self.assertEqual(members(name), expected, name)

    def test_the_other_commands_take_the_same_names(self):
        token = hits("Round(int)")[0]["token"]
        for name in "Round(int32)", "*.Rou*(int)", f"{token:#010x}":
            with self.subTest(name):
                self.assertEqual(ilk("dis", shop(), "--method", name).stdout.count(".method"), 1)
                traced = ilk("trace", "--method", name, "--limit", "1", shop()).stderr
                self.assertIn("Shop.Cart.Round+IL_0000", traced)
                stopped = debug(shop(), f'break "{name}"', "run").stdout
                self.assertRegex(stopped, r"Breakpoint 1, Shop.Cart.Round ?\(")

    def test_dis_brings_a_method_s_own_lambdas_and_state_machine(self):
        def shown(name):
            text = ilk("dis", shop(), "--method", name).stdout
            return set(re.findall(r"end of method \S+::(.*)", text))

        self.assertLessEqual({"Load", "MoveNext", "<Load>b__0"}, shown("Load"))
        self.assertEqual(shown("Sum"), {"Sum", ".ctor", "<Sum>b__0", "<Sum>b__1_1"})

    def test_a_single_file_app_and_trouble(self):
        app = self.folder / "App"
        app.write_bytes(bundles.bundle({"Shop.dll": bundles.deflated(shop().read_bytes())}))
        (hit,) = hits("Stock", place=app)
        self.assertEqual(hit["assembly"], f"{app}(Shop.dll)")
        result = ilk("find", "Stock", SOURCE, shop(), status=2)
        self.assertIn("Item.Stock", result.stdout)
        self.assertIn("Shop.cs", result.stderr)
        self.assertIn("only one assembly", ilk("find", "0x06000001", app, shop(), status=2).stderr)

    def test_the_framework_as_system_reflection_metadata_sees_it(self):
        queries = {
            "System.String::Concat": "--callers",
            "System.Collections.Generic.List`1::Add": "--callers",
            "System.Array::Empty": "--callers",
            "System.ArgumentException::.ctor": "--callers",
            "System.String::Empty": "--uses",
            "System.Collections.Generic.Dictionary`2::_buckets": "--uses",
            " must ": "--string",
        }
        scan = compile_program(self.folder / "Scan.dll", SOURCE.with_name("Scan.cs"), optimize=True)
        expected = dotnet(scan, framework(), *queries).stdout.splitlines()
        found = [
            f"{query}|{Path(hit['assembly']).name}|{hit['token']}|{hit['offset']}"
            for query, option in queries.items()
            for hit in hits(option, query, place=framework())
            if "offset" in hit
        ]
        self.assertEqual({line.split("|")[0] for line in expected}, set(queries))
        self.assertEqual(set(found) ^ set(expected), set())
