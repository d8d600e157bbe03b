"""Expressions mean what the C# compiler makes of their declared types, or are refused."""

from dap_client import Refused, TestCase
from debugging import debug_at
from expressions import JudgedByTheCompiler, split

CHECKED = r"""
    checked(big + one) | big + one | checked(big - one) | checked(-(-big - one)) | checked(big * 2)
    checked(zero - 1) | checked((int)big) | (int)big | checked((UInt128)i2) | checked((byte)half)
    checked((Int128)(huge * huge)) | checked(guarded + guarded) | guarded + guarded
    checked(guarded * guarded) | checked(-guarded) | checked(unchecked(-guarded)) | (byte)guarded
    checked((byte)guarded) | checked((long)guarded) | checked(++guarded) | guarded++
    checked(big += one) | checked(top + 1) | top + 1 | checked(small - top) | small - top | ~small
    checked(~small) | checked((Small)most) | checked((byte?)most) | checked((byte)target)
    (byte)target | checked(((byte, int))(most, 1)) | checked(most + some) | checked((char)i2)
    checked((uint)native) | checked(-(i8 - i8 + long.MinValue)) | checked(most++) | checked(top++)
    checked(most << 1) | checked(~u4) | checked(size - 4) | checked((ulong)r8) | checked((int)money)
"""
CONVERSIONS = r"""
    (Source)two | (Source)u1 | (Source)1 | (Source)100000 | (Source)r4 | (Source)u4 | (Source)text
    (Source)missing | (Source)dog | (Source)stray | (Source)some | (Source)none | (Source?)none
    (Source?)some | (Source?)two | Via(i1) | Via(letter) | Via(i8) | (long)target | (int)target
    (double)target | (sbyte)target | (decimal)target | (long?)target | (long?)noTarget
    (int?)maybeTarget | (long)maybeTarget | (long)noTarget | Take(target) | Take(maybeTarget)
    target + 1 | target + 1L | -target | target + target | noTarget + 1 | maybeTarget * 2.5
    target << 1 | target == 2 | (int)animal | (int)dog | (int)stray | (long)dog | (Int128)two
    (double)big | (Half)two | big > 0 | one + u8 | (long)boxed | (int)boxed | (int?)boxed
    (long?)boxed | (int?)nothing | (int)nothing | (byte)boxedSmall | (int)boxedSmall | (Plain)boxed
    (Small)boxed | (Source)boxed | (string)(object)label | (string)label | (Dog)animal | (float)i8
    (float)u8 | (double)u8 | (decimal)r4 | (float)money | (byte)huge | (char)(r8 + 100) | (uint)r8
    (short)-huge | (ulong)huge | (nint)huge | (nuint)i2 | (decimal)small | (Small)r4 | (Small)money
    (double)some | (Small?)some | (int?)maybeSmall | (IComparable)two | (object)numbers is uint[]
    (object)numbers is long[] | (object)numbers as IList<uint> != null
"""
OPERATORS = r"""
    animal + animal | dog + dog | dog + animal | -animal | -dog | stray + stray | -stray
    boxed == twin | boxed == same | boxed != twin | (object)two == (object)two | word == copy
    (object)(int)boxed == boxed | word == "abc" | copy == "abc" | copy == text | word == text
    text == built | (object)"q" == (object)"q" | ReferenceEquals(text, "abc") | nothing == null
    ReferenceEquals(built, "abc") | ReferenceEquals(two, two) | point == equal | point == null
    point == boxedPoint | (object)point == equal | gone == null | null != gone | gone is null
    act == alike | (object)act == alike | late == later | late + 1 | Take(late) | nowhere == null
    null == null | two == null | noCounter == null | maybeCounter != null | noCounter + 1
    maybeCounter + 1 | day + hour | never + hour | never - day | day > never | never == never
    never != day | pair == (1L, 2.0) | pair != swapped | noPair == pair | noPair == null
    (boxed, 1) == (twin, 1) | (text, some) == (built, 5) | label == "converted" | none == none
    none <= none | unknown == true | !unknown | unknown ^ yes | unknown|yes | TypeOf(none + 1L)
    TypeOf(little + little) | TypeOf(some * r4) | TypeOf(-little) | TypeOf(two + null) | some << 33
    TypeOf(none < 1) | u4 + (true ? 1 : 2) | u4 + (yes ? 1 : 2) | u4 + default(int) | u4 + 'a'
    u8 + (1 + 1) | u4 * -1 | -(2147483648) | -2147483648u | -0x80000000 | - 2147483648 | -u1
    native + 1 | native + i8 | size + 1 | size + u1 | size + u4 | native >> 65 | size << 63
    native * r4 | i1 >>> 1 | i8 << -1 | u1 << u1 | letter + letter | r4 + 0.1 | r4 == 0.1 | r4 * i8
    money % 0.4m | -7 % two | r8 % 2 | 0.0 * r8 | money + letter | small - 0 | plain - 0 | small - 1
    plain - plain | 1 + small | 3 - plain | small == 0 | 0 < plain | maybeSmall + 1 | small & 0
    maybeSmall == small | TypeOf(maybeSmall - small) | top > small | small + u1 | truth && truth
    lie && truth | truth || lie | lie || truth | truth ? 1 : 2 | lie ? 1 : 2 | 0 - small | 0 - plain
    maybeSmall - 0 | counter - 1L | counter - two | row[0] - 1 | new Counter() - 1
"""
BRANCHES = r"""
    (yes ? 1 : Half()) / 2 | (yes ? two : i8 + i8) * most | yes ? u1 : 1 | yes ? 1 : u1
    yes ? 1 : u4 | yes ? letter : 0 | yes ? two : money | yes ? 0 : small | yes ? two : big
    TypeOf(yes ? two : none) | TypeOf(yes ? dog : animal) | (yes ? dog : animal).Name
    Take(yes ? text : nothing) | Take(yes ? null : dog) | yes ? two : list[0] * 1.0
    yes ? 1 : stray.Legs * 1L | yes ? 1 : list.Average() | yes ? 1 : new[] { r4 }[0]
    yes ? 1 : hour.TotalDays | yes ? 1 : (r8, 1).Item1 | yes ? 1 : real.Value | yes ? 1 : -r4
    yes ? 1 : real.GetValueOrDefault() | yes ? 1 : (double)animal | yes ? 1 : (r8 += 1)
    yes ? 1 : text[1..].Length + 1L | yes ? 1 : $"{two}".Length + 1m | yes ? label : text
    (some ?? Half()) / 2 | little ?? 1 | little ?? two | none ?? u1 | real ?? 1
    TypeOf(some ?? none) | (dog ?? animal).Name | (stray ?? dog).Name | Take(text ?? nothing)
    TypeOf(missing ?? null) | TypeOf(stray?.Legs) | TypeOf(dog?.Legs) | Take(stray?.Name)
    Take(stray?.Friend?.Friend) | (stray?.Legs).HasValue | (dog?.Legs).Value | stray?.Legs + "x"
    stray?.Name + 1 | stray?.Legs > 1 | stray?.Legs ?? 0.5 | dog?.Legs ?? 0.5
    TypeOf(never?.AddDays(1).Year) | TypeOf(numbers?[0]) | missing?.Length == 0
    stray?.Friend?.Name.Length | (stray?.Legs).GetValueOrDefault()
"""
MEMBERS = r"""
    little.Equals(7) | some.Equals(5) | some.ToString() | TypeOf(objects[..])
    new[] { two, big }[0] | Take(captured) | Take(capture()) | mine | this.mine | Who() | Kind(this)
    animal.Name | dog.Name | dog.Hidden | animal.Sound() | dog.Sound() | animal.Secret()
    animal.Feed(1) | sequence.Reverse().First() | list[0] | two.Near() | two.Wide()
    Take(objects[0]) | Take(untyped[0]) | swapped.A | pair.A | (((int Y, int X))pair).X
    Shape(list) | Shape(two) | Only(two) | Only(text) | Only(some) | Pass(two) | Pass(ref two)
    Read(two) | Read(i8) | Both(two) | Both(in two) | Signed(u1) | Rank(1) | new Box<int>().Put(1)
    Take(number) | Take(pet) | Take(own) | pet.Name | pet + pet | first == second | number == null
    Take(first) | TypeOf(number) | number.Equals(7) | number is 7 | Take((TNumber)boxed)
    Take(default(TNumber)) | Take(some.Value) | Take(little) | Take(u1 + u1) | wide is long and 5
    wide is 5 | boxedSmall is 1 | copy is "abc" | small is 0 | some is > 4 and < 6 | Read(5)
    Look(text + 1) | Look(null) | Look(two + 1) | Look(money + 1) | Look(counter)
    wide is not (long and > 4) | TypeOf(boxed as int?) | Take(animal as Dog) | Take(typeof(int))
"""
STRINGS = r"""
    "" + r8 | "" + i2 | money + text | $"{r8} {i2} {r4,6} {u8}"
    "" + plain + Plain.Minus + (Plain)(-7) | "" + dog | $"{dog}" | "" + label | $"{label}"
    "" + (object)label | "" + some + none + real | boxed + text | letter + text | 1 + letter + text
    missing + missing | "" + huge / 0 | "" + pair | "" + half + one | $"{native}{size}"
    "" + number | Items(numbers) | Many(1, 2) | torn[^1]
"""
# These change variables, in the debugger as in the program, so their order counts.
CHANGES = r"""
    text + (text = "z") | two + two++ * two | changing + Change() | counter + counter.Bump()
    First(counter, counter.Bump()) | Take(animal = dog) | string.Concat(built, built = "new")
    numbers[0] = (numbers = new[] { 7, 8 })[1] | numbers[0] | numbers[two = 1] + two
    two += two += 3 | (dog.Tally.Bump(), dog.Tally.Count) | (dog.Fixed.Bump(), dog.Fixed.Count)
    u1 += 100 | i1 >>= 1 | (counters[0].Bump(), counters[0].Count) | (row[0].Bump(), row[0].Count)
    letter += 'b' | (((Counter)boxedCounter).Bump(), ((Counter)boxedCounter).Count) | small += 1
    little += 250 | (maybeCounter.Value.Bump(), maybeCounter.Value.Count)
    (maybeCounter?.Bump(), maybeCounter?.Count) | ((yes ? counter : counter).Bump(), counter.Count)
    (Lazy ??= "x", sets) | none += 1 | none ??= 4 | text += 1.5 | word += "!" | (total += 2).Sum
    checked(total += 2).Sum | (++total).Sum | u4 + (two = 1) | stray?.Name = Change() | changing
    dog?.Name = "rex" | dog.Name | r4++ | real++ | late = "x" | little++ | maybeSmall++
    money *= two
"""
REFUSED = {
    "(Torn)other": "more than one operator converts Twin to Torn",
    "(int)torn": "more than one operator converts Torn to int",
    "torn + 1": "the operator + is ambiguous for Torn and int",
    "u8 + i8": "the operator + is ambiguous for ulong and long",
    "(long)boxed": "cannot cast the int in this object to long",
    "(int)1e30": "the constant does not fit in the type int",
    "two += 1.5": "cannot convert double to int without a cast",
    "yes ? 1 : Nowhere()": "there is no method named Nowhere here",
}


class Binding(JudgedByTheCompiler):
    SOURCE = "Binding.cs"
    CASE = 'try {{ Console.WriteLine("= " + Show(unchecked({}))); }}'
    CASE += ' catch (Exception) {{ Console.WriteLine("= error"); }}'

    def test_each_has_the_compilers_value(self):
        tables = [CHECKED, CONVERSIONS, OPERATORS, BRANCHES, MEMBERS, STRINGS, CHANGES]
        self.compare([(case, case) for table in tables for case in split(table)])

    def test_what_has_no_sure_value_is_refused(self):
        result = debug_at(self.SOURCE, "ready", *[f"print {text}" for text in REFUSED], status=1)
        errors = result.stderr.splitlines()
        self.assertEqual(len(errors), len(REFUSED), result.stdout)
        for error, expected in zip(errors, REFUSED.values()):
            self.assertIn(expected, error)

    def test_what_the_compiler_refuses_goes_by_the_real_type(self):
        answers = {
            "boxed + 1": "6", "boxed == 5": "true", "boxedPoint.X": "1", "number + 1": "8",
            "Via(boxed)": '"long"', "yes ? text : nothing.Tag": '"abc"',
        }
        result = debug_at(self.SOURCE, "ready", *[f"print {text}" for text in answers])
        self.assertEqual(
            result.stdout.splitlines()[-len(answers):],
            [f"{text} = {answer}" for text, answer in answers.items()],
        )


class GenericMath(JudgedByTheCompiler):
    SOURCE = "Numbers.cs"
    CASE = Binding.CASE

    def test_arithmetic_on_a_type_parameter_keeps_its_type(self):
        table = "a + b | checked(a + b) | b - a | a * b / b | -a | ~a | a > b | wide << 3"
        self.compare([(case, case) for case in split(table)])


class Hovers(TestCase):
    def test_identity_is_right_or_refused(self):
        client = self.stop_at("Binding.cs", "ready")
        answers = {
            "boxed == same": "true", "boxed == twin": "false", "word == text": "true",
            "Same(boxedCounter) == boxedCounter": "true", "Same(dog) == animal": "true",
            "Same(word) == missing": "false", "gone == null": "true", '"" + r8': '"~2,5"',
        }
        self.assertEqual(
            {text: client.evaluate(text, context="hover")["result"] for text in answers}, answers
        )
        for text in ['word == "abc"', "Same(word) == text", "Same(boxed) == same"]:
            self.assertRaisesRegex(Refused, "one object", client.evaluate, text, context="hover")
