"""Expressions: their values, which the C# compiler and the runtime judge, and their faults."""

import itertools
import random
import signal

from debugging import Conversation, TestCase, at, debug_at, line, program, variables
from expressions import JudgedByTheCompiler, split

LITERALS = r"""
    2147483647 | 2147483648 | 4294967296 | 9223372036854775808 | -2147483648 | 1u | 1L | 1UL
    -9223372036854775808 | 0xFF_FF | 0b101 | 1_000 | 1.5 | .5f | 1e3 | 2E-7 | 1d | 1.50m | 1e2m
    'x' | '\n' == 10 | '\u00e9' | "a\tb\\\"\x41".Length | @"c:\""d" == "c:\\\"d" | "é😀".Length
    null
"""
OPERATORS = r"""
    1 + 2 * 3 - 4 / 3 % 2 | (1 + 2) * 3 | 7 & 3 ^ 8 | 1 << 33 | -8 >> 1 | -8 >>> 28 | ~u1 | -u4
    +letter | !yes | - -two | 1 < 2 == yes | two>1&&two<3 | !yes && Fail() > 0 | yes ^ yes | u8 + 1
    u4 + 1 | u4 - -1 | native * 2 | native + u4 | native + i1 | two / 4.0 | 1 / 0.0
    0.0 / 0 == 0.0 / 0 | two / zero | money / zero | (two < 3) != (two > 3) | two - (two) - 1
    yes ? 1 : 2.5 | !yes ? "a" : two > 1 ? "b" : "c" | some + 1 | none + 1 | none < 1 | none == null
    -none | unknown & false | unknown & true | some ?? 0.5 | none ?? 7 | missing ?? text
    none ?? none ?? 3 | text + 1 + 2 | 1 + 2 + text
    text + null + 'c' + yes + 1.5 + money + access + price | missing + 1
    text + 1e15 + 1e16 + 1e17 + 1e-5 + 0.0001 + 1e8f + 1e9f + 1.2345678901234568e17 | text == "abc"
    text != missing | access == Access.Read | access & ~Access.Run | (access & Access.Write) != 0
    Access.Read + 1 | Access.Run - Access.Read | access > Access.Run | shape == face
    shape != nothing | pair == pair | price + price | -price | price + 1 | day.AddDays(2) - day
    day < DateTime.MaxValue
"""
CONVERSIONS = r"""
    (byte)i4 | (char)98 | (int)r8 | (uint)i1 | (long)u8 | (float)i8 | (decimal)r8 | (decimal)r4
    (int)money | (double)money | (byte)-money | (int)(r8 * 1e30) | (Access)3 | (int)access
    (int?)two | (int)some | (int)none | (int)boxed | (string)word | (Circle)nothing | (string)boxed
    (int)-r8 | (double)price | (Money)3 | (object)two | (System.Int64)two | ((Circle)shape).Tag
    shape.Tag | boxed is int | boxed is long | word is string | shape is IShape | nothing is Shape
    boxed is 5 | missing is null | text is not null | numbers is IList<int>
    list is IEnumerable<object> | numbers is int[] | grid is int[,] | some is int
    access is Access.Run | boxed is int ? 1 : 2 | word as string | boxed as string | boxed as int?
    (shape as Circle).Area | default(long) | typeof(int) | typeof(List<string[]>) | typeof(int?)
    typeof(TItem) | typeof(Table) | default(Money) | typeof(Access) | typeof(Math)
    new[] { price, price }[1] | new Access[two].Length | shape.GetType() == typeof(Circle)
    typeof(Text.StringBuilder).Name
"""
MEMBERS = r"""
    field + this.field | Property | Limit | greeting.Length | Program.greeting | item | PI
    int.MaxValue | Shapes.Program.Limit | global::System.String.Empty
    Round.Circle.Inner<byte>.Name | decimal.MinValue | Environment.NewLine.Length | DayOfWeek.Friday
    shape.Area | face.Area | some.Value | none.HasValue | none.Value | pair.Name + pair.Item1
    numbers[two] | numbers[^1] | numbers[3] | numbers.Length | grid[1, 0] | grid.Rank | text[1]
    list[1][0] | table["k"] | table["q"] | table.Count | list.Count | ((Circle)shape)[1, "ab"]
    nothing?.Tag | nothing?.Next.Tag.Length | shape?.Next?.Tag | missing?[0] | numbers?[0]
    nothing.Tag | nothing?.Kind(1) | text!.Length | some?.ToString() | day.Year
"""
CALLS = r"""
    Take(1) | Take(u1) | Take(u4) | Take(r4) | Take(letter) | Take(text) | Take(money) | Take(boxed)
    Take(shape) | Take((Circle)shape) | Take(nothing) | Take(list) | Take(missing) | Take(some)
    Maybe(3) | Maybe(null) | Maybe(some) | Optional(1) | Optional(1, "z", 0, 2) | Sum() | Sum(1, u1)
    Sum(numbers) | Second(1, 2.5) | Second<object>(1, "b") | Second(price, price)
    Second(access, access) | shape.Kind(1L) | shape.Kind(1) | face.Describe() | Max(two, u4)
    Math.Round(money / 4, 1) | Abs(-r8) | string.Join("-", numbers)
    string.Format("{0}{1}{2}{3}", 1, 'b', null, money) | two.ToString("x4")
    text.Substring(1).ToUpper() | text.IndexOf('c')
    text.Equals("ABC", StringComparison.OrdinalIgnoreCase) | access.HasFlag(Access.Run)
    access.ToString() | money.CompareTo(3) | price.ToString() | 5.Doubled() | nothing.IsMissing()
    numbers.Max() | list.Last() | list.Skip(1).First() | numbers.Contains(2)
    table.ContainsKey("k") | square(7) | Fail() | int.Parse("12") + 1 | new Circle(1).Area
    new Money(4) | new DateTime(2000, 1, 2).DayOfWeek | new List<int>(numbers).Count
    new[] { 1, 2.5 }[0] | new int[3].Length | new string[] { "a", null }.Length
    new Text.StringBuilder().Append(two).Append(text).ToString() | some.GetValueOrDefault()
    none.GetValueOrDefault(4) | Elsewhere() | new string('z', two)
"""
KEYWORDS = r"""
    nameof(two) | nameof(shape.Next.Tag) | nameof(List<int>) | sizeof(char) | sizeof(decimal)
    sizeof(Access) | sizeof(nint) | checked(i4 + i4) | checked(i4 + two) | checked(u4 * u4)
    checked(u8 * u8) | checked(zero - u4) | checked(u8 - u8 - 1) | checked((byte)i2)
    checked((sbyte)i1) | checked((int)(r8 * 1e30)) | checked((uint)r8) | checked((int)r8)
    checked(-(zero + int.MinValue)) | checked(unchecked(i4 * i4) + 1) | checked(u1 += 100)
"""
STRINGS_AND_TUPLES = r"""
    $"" | $" a {two} {text}{missing} " | $"{{{price}}}\t{access}".Length | $"{r8:F3}|{two,4}|"
    $"{u1,-5:x}|" | $"{(yes ? "y" : $"{two}")}" | $@"\""{day:yyyy\-MM}" | $"{list[1] + "}"}"
    (1, text) | (two, (price, 2.5)).Item2 | (Id: 3, two).two | (1, "one") == pair
    (1, 2, 3, 4, 5, 6, 7, 8, text) | Second((1, 2), (3L, 4.5)) | (((byte, long))(i4, two)).Item1
    (some, shape).shape.Area | typeof((int, string)) | text[1..3] | text[..^1] | text[two..]
    text[..] | text[two..1] | text[..4] | numbers[1..].Sum() | numbers[^2..^1][0] | list[1..][0]
"""
PATTERNS = r"""
    two is > 1 | two is >= 1 and < 2 | two is 1 or 2 | two is not (1 or 3) | boxed is 5L
    two is 2 or 3 and 4 | boxed is int and > 4 | boxed is > 4L | word is "word" or null
    some is not null and not 0 | letter is >= 'a' and <= 'z' | r8 is < -2.5 | u1 is (byte)200
    access is not Access.Read | shape is Circle or null | two is < Limit && yes | yes is true
    r8 * zero / zero is double.NaN | r8 is double.NaN | none is < 1
"""
OTHER_CALLS = r"""
    level + 1 | 2.5 * level | -level | level == 3 | level < level | Optional(z: Access.Read, x: 1)
    Optional(1, w: 2) | Second(b: 1, a: 2.5) | text.Substring(length: 1, startIndex: 2)
    numbers.Contains(value: 2) | Triple(two)
"""
# Each change is undone, since the program has not yet made its own when the debugger is asked.
STEPS = r"""
    two++ + two-- | ++two * --two | $"{letter++}{letter--}" | (++access, --access) | none++
    (numbers[0]--, numbers[0]++) | (++table["k"], --table["k"]) | (money++, money--) | (u8--, u8++)
    (level++.Height, level--.Height, level.Height)
"""
NUMBERS = "i1 u1 i2 u2 letter i4 u4 i8 u8 r4 r8 money yes".split()
BINARY = "+ - * / % & | ^ << >> == < >=".split()


def random_decimal(chance):
    digits = chance.randrange(10 ** chance.choice([1, 2, 5, 15, 28, 29])) % 2**96
    return f"{chance.choice(['', '-'])}{digits}e-{chance.choice([0, 0, 1, 2, 10, 27, 28])}m"


class AsTheCompilerHasIt(JudgedByTheCompiler):
    SOURCE = "Expressions.cs"
    CASE = "Case(() => unchecked({}));"

    def test_each_kind_of_expression(self):
        tables = [LITERALS, OPERATORS, CONVERSIONS, MEMBERS, CALLS]
        tables += [KEYWORDS, STRINGS_AND_TUPLES, PATTERNS, OTHER_CALLS, STEPS]
        self.compare([(case, case) for table in tables for case in split(table)])

    def test_each_operator_on_each_pair_of_types(self):
        # Under `dynamic` the compiler's rules are applied at run time, so it can refuse a pair.
        combinations = itertools.product(NUMBERS, BINARY, NUMBERS)
        self.compare([(f"{a} {op} {b}", f"(dynamic){a} {op} {b}") for a, op, b in combinations])

    def test_decimals_round_as_the_runtimes_do(self):
        chance = random.Random(1)
        cases = []
        for operator in ["+", "-", "*", "/", "%", "<"] * 150:
            a, b = random_decimal(chance), random_decimal(chance)
            cases.append((f"{a} {operator} {b}", f"Second(0, {a}) {operator} Second(0, {b})"))
        self.compare(cases)


def evaluate(*commands, **options):
    return debug_at("Expressions.cs", "ready", *commands, **options)


class Effects(TestCase):
    def test_calls_can_change_variables(self):
        result = evaluate(
            "p Swap(ref two, ref zero)",
            "p zero",
            "p price.Add(1)",
            "p price.Amount",
            'p table.TryGetValue("k", out two)',
            "p two",
        )
        self.assertEqual(
            [each.split(" = ")[1] for each in result.stdout.splitlines()[-4:]],
            ["2", "3.5", "true", "9"],
        )

    def test_pointers(self):
        self.assert_says(evaluate("p *pointer", "p pointer[1]").stdout, "r = 7\n", "[1] = 8\n")

    def test_values_survive_a_collection_in_the_middle(self):
        result = evaluate(
            "p Second(new Circle(1), GC.GetTotalMemory(true) > 0 ? shape : null).Area"
        )
        self.assertIn(".Area = 12\n", result.stdout)

    def test_specifiers_and_types(self):
        result = evaluate("p u1,h", "p text,nq", "p price,raw", "whatis shape", "whatis u1 + u4")
        self.assertEqual(
            variables(result),
            [
                "u1 = 0xc8",
                "text = abc",
                "price = Money {Amount = 2.5}",
                "type = Shapes.Round.Shape {Shapes.Round.Circle}",
                "type = uint",
            ],
        )


class Faults(TestCase):
    def test_each_gets_its_message(self):
        faults = {
            "1 +": "expected a value at the end",
            "(1": "expected ')' at the end",
            "1 2": "expected an operator, not '2'",
            '"open': 'a closing " is missing',
            "'ab'": "single quotes hold one character",
            r'"\q"': "an escape that starts with a backslash is malformed",
            "99999999999999999999": "the number is too large",
            "1.5u": "the number is malformed",
            "1++": "only a variable, an element or a property with a setter can be set",
            "text++": "the operator ++ does not take a string",
            '$"{two"': "expected '}'",
            '$"{two}': 'a closing " is missing',
            "text[1..9]": "the range 1..9 is outside text",
            "checked(i4 * i4)": "the result overflows",
            "Optional(1, x: 2)": "no overload of Optional takes (int, x: int)",
            "list.Select(x => x.Leap)": "x has no member named Leap",
            "list.Select(x => )": "expected a value, not ')'",
            "x => x": "the type of x => x is not clear",
            "list.AsQueryable().Where(x => yes)": "expression trees are not supported",
            "two switch { 1 => 0 }": "no arm",
            "new Shape { Leap = 1 }": "has no member named Leap",
            "int two = 3": "there is a variable named two already",
            "await two": "await",
            "x => " * 5000: "the expression is too long",
            "[" * 5000: "the expression is too long",
            "two is " + "{ a: " * 5000: "the expression is too long",
            "() => " + "{" * 5000: "the expression is too long",
            "new int[,] " + "{" * 5000: "the expression is too long",
            "from a in " * 5000: "the expression is too long",
            "two is " + "(not " * 5000: "the expression is too long",
            '$"{' * 5000: "the expression is too long",
            "checked(" * 5000: "the expression is too long",
            "(" * 5000 + "1": "the expression is too long",
            "1" + "+1" * 5000: "the expression is too long",
            "a" * 100_000 + ".b" * 200: "the expression is too long",
            "a<" * 5000: "the expression is too long",
            "Nowhere.Thing": "there is no variable or type named Nowhere here",
            "Circle": "Circle is a type, not a value",
            "Circle.Area": "Circle has no static member named Area",
            "(Nothing)two": "there is no type named Nothing here",
            "text.Trim": "text.Trim is a method; call it with ()",
            "text.Leap()": "text has no method named Leap",
            "Leap()": "there is no method named Leap here",
            "two()": "two cannot be called",
            "Take()": "no overload of Take takes ()",
            "Unclear(1, 1)": "more than one overload of Unclear takes (int, int)",
            "text - 1": "the operator - does not take string and int",
            "money * r8": "the operator * does not take decimal and double",
            "-yes": "the operator - does not take a bool",
            "two ? 1 : 2": "cannot convert int to bool",
            "u1 = two": "cannot convert int to byte without a cast",
            "1 = 2": "only a variable, an element or a property with a setter can be set",
            "Property = 2": "only a variable, an element or a property with a setter can be set",
            "Fail()": "the program threw System.InvalidOperationException: as asked",
        }
        result = evaluate(*[f"print {text}" for text in faults], "print two", status=1)
        errors = result.stderr.splitlines()
        self.assertEqual(len(errors), len(faults))
        for error, expected in zip(errors, faults.values()):
            self.assertIn(expected, error)
        self.assertEqual(variables(result), ["two = 2"])

    def test_an_endless_call_runs_out_of_time(self):
        result = evaluate("set time-limit 200", "p Spin()", "p Take(two)", "continue", status=1)
        self.assertEqual(result.stderr, "ilk: error: the evaluation ran out of time\n")
        self.assert_says(result.stdout, '= "int"', "exited with code 0")

    def test_one_endless_call_after_another(self):
        result = evaluate("set time-limit 50", *["p Spin()"] * 3, "continue", status=1)
        self.assertEqual(result.stderr, "ilk: error: the evaluation ran out of time\n" * 3)
        self.assertIn("exited with code 0", result.stdout)

    def test_an_interrupt_cancels_a_call(self):
        talk = Conversation(self, program("Expressions.cs"))
        for command in [f"break {at('Expressions.cs', 'ready')}", "run", "set time-limit 600000"]:
            talk.command(command)
        talk.command('print Console.Out.WriteLineAsync("begun").IsCompleted ? Spin() : 0')
        talk.expect("begun\n")
        talk.process.send_signal(signal.SIGINT)
        talk.expect("the evaluation was cancelled")
        talk.command("print Take(two)")
        talk.expect('= "int"')

    def test_a_call_that_cannot_be_ended_leaves_the_frames_readable(self):
        result = evaluate(
            "set time-limit 200", "p Sleep()", "p two", "p Swap(ref two, ref i4)", "bt 1", status=1
        )
        self.assert_says(result.stderr, "the call cannot be ended", "an earlier call has not ended")
        self.assert_says(
            result.stdout, "two = 2", f"Expressions.cs:{line('Expressions.cs', 'ready')}"
        )

    def test_a_program_that_ends_in_a_call(self):
        for call, ending in [
            ("Leave()", "exited with code 7"),
            ("Overflow()", "ended by signal 6"),
        ]:
            with self.subTest(call):
                result = evaluate(f"print 1 + {call}", "run", "print two", status=1)
                self.assertIn("the program ended during the evaluation", result.stderr)
                self.assert_says(result.stdout, ending, "two = 2")

    def test_a_breakpoint_within_a_call_is_passed_over(self):
        result = evaluate(
            "break Second", "catch throw", "p Second(1, 2)", "p Fail()", "bt 1", status=1
        )
        self.assertIn("Second(1, 2) = 2\n#0  Shapes.Program.Run(", result.stdout)
