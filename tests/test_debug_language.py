"""Today's C# in expressions: lambdas, queries, patterns, creation, spans, pointers, `dynamic`."""

import dap_client
from debugging import TestCase, at, debug, debug_at, program
from expressions import JudgedByTheCompiler, split

LAMBDAS = r"""
    numbers.Where(n => n > 2) | numbers.Select(n => n * two) | numbers.Count(n => n == 1)
    numbers.Select((n, i) => n * i) | numbers.Sum(n => n * half) | numbers.Sum(n => (long)n + big)
    numbers.Aggregate((a, b) => a * b) | numbers.Aggregate("", (all, n) => all + n)
    numbers.Any(n => n > some) | numbers.All(static n => n > 0) | numbers.First(n => n > 9)
    numbers.OrderBy(n => -n).ThenBy(n => n) | numbers.Zip(words, (n, w) => w + n)
    words.Select(w => w.ToUpper()) | words.Max(w => w.Length) | words.Find(w => w[0] == 'f')
    words.OrderByDescending(w => w.Length).First() | words.Where(w => w.Contains(letter))
    words.GroupBy(w => w[0]).Select(g => g.Key + ":" + g.Count()) | words.Exists(w => w == text)
    words.ToDictionary(w => w, w => w.Length)["fig"] | words.SelectMany(w => w).Distinct()
    words.Select(w => new { w, w.Length }).Last() | words.Select(w => (w, w.Length)).First().Length
    words.ConvertAll(w => w[^1]) | words.Select(w => w[1..]) | words.Select(w => $"{w,6}:{two:D2}")
    orders.Where(o => o.Total > 10).Select(o => o.Id) | orders.Sum(o => o.Total)
    orders.Average(o => o.Total) | orders.MaxBy(o => o.Total).Customer
    orders.Select(o => o.secret) | orders.Select(o => o.Twice())
    orders.Count(o => o.Size == Size.Large) | orders.Select(o => o.Size)
    orders.SelectMany(o => o.Lines, (o, line) => o.Id * line)
    orders.Select(o => o.Parent?.Id ?? -1)
    orders.Where(o => o.Lines.Any(line => line > o.Id)).Select(o => o.Id)
    orders.Where(o => o is { Customer: "Ann", Total: > 10 }).Count() | ages.Where(p => p.Value > 18)
    people.Select(p => p.Home?.City) | people.Select(p => p with { Age = p.Age + 1 }).First().Age
    people.ToLookup(p => p.Age)[31].Count() | numbers.Select(n => n + tricks + litters)
    numbers.Select(n => Sound() + n).First() | numbers.Select(n => this.Legs * n)
    numbers.Select(Square) | numbers.Select(increment) | numbers.Select(n => increment(n))
    words.Where(string.IsNullOrEmpty) | words.Where(text.Contains)
    words.Select(Uri.EscapeDataString) | numbers.Select(n => point.X + n)
    numbers.Select(n => pair.Name + n).Last() | numbers.Select(n => anonymous.Width * n)
    Apply(x => x * x, 9) | Apply((int x) => -x, 9) | Apply(int (x) => x, 9) | Apply(_ => 4, 0)
    Apply(delegate (int x) { return x + 1; }, 1) | Apply(delegate { return 8; }, 1) | Pick(x => x)
    Pick(x => "" + x) | Use((string s, out int v) => int.TryParse(s, out v))
    Use((s, out v) => int.TryParse(s, out v)) | ((Func<int>)(() => 3))()
    new Func<int, int>(Square)(5) | ((Func<int, Func<int, int>>)(a => b => a - b))(5)(3)
    Run(() => Run(() => two)) | Apply(x => { var y = x * 2; return y + 1; }, 4)
    Apply(x => { if (x > 3) return 1; else return 2; }, 4)
    Apply(x => { int sum = 0; for (int i = 0; i < x; i++) sum += i; return sum; }, 5)
    Apply(x => { foreach (var n in numbers) { if (n == 1) continue; x += n; } return x; }, 0)
    Apply(x => { while (true) { if (++x > 6) break; } return x; }, 0)
    Apply(x => { foreach (var w in words) x += w.Length; return x; }, 0)
    Apply(x => x > 0 ? x : throw new ArgumentException(), 0) | Apply(x => x / zero, 1)
    Array.ConvertAll(numbers, n => (char)('a' + n)) | Array.FindIndex(numbers, n => n == 4)
    Enumerable.Range(1, 4).Select(n => Enumerable.Range(1, n).Sum(m => m * n))
    numbers.Select(n => n % 2 == 0 ? n : none) | numbers.Select(n => (object)n is int m && m > 2)
"""
QUERIES = r"""
    from n in numbers select n | from n in numbers where n > 1 select n * 2
    from w in words orderby w.Length descending, w select w | from int n in numbers select n + 1
    from w in words let n = w.Length where n > 3 select w + n
    from o in orders from line in o.Lines select o.Id + line
    from o in orders from line in o.Lines where line > 1 orderby line descending select (o.Id, line)
    from o in orders group o.Id by o.Customer
    from o in orders group o by o.Size into g select g.Key
    from o in orders join p in people on o.Customer equals p.Name select p.Age + o.Id
    from p in people join o in orders on p.Name equals o.Customer into all select all.Count()
    from n in numbers select n * n into square where square > 5 select square
    (from w in words where w.Length == 4 select new { w, First = w[0] }).First()
    (from a in numbers from b in numbers let sum = a + b where sum == 9 select a).Count()
"""
PATTERNS = r"""
    boxed is int n && n > 3 | word is string s ? s.Length : 0 | nothing is var v
    some is int n ? n : 0 | none is int n ? n : -1 | some is { } n ? n : 0 | nothing is { }
    ann is { Age: > 30 } | ann is { Home.City: "Oslo" } | ann is { Home: { Zip: < 100 } }
    people[1] is { Home.City.Length: 4 } | ann is Person { Name: var who } ? who : ""
    ann is ("Ann", _) | ann is Person(_, > 40) | ann is (Name: "Ann", Age: var age) && age == 31
    point is (3, < 0) | place is Point(var x, var y) ? x + y : 0
    place is Point { X: 1 } p ? p.Y : 0 | order is (2, > 100m)
    order is var (id, total) ? id + total : 0 | pair is (1, "one")
    (two, text) is (2, { Length: > 3 }) | (two, (yes, letter)) is (_, (true, 'q'))
    numbers is [3, ..] | numbers is [.., 5] | numbers is [_, _] | numbers is []
    numbers is [3, .., > 4] | numbers is [var first, .. var rest] ? rest.Length + first : 0
    words is [_, "fig", ..] | text is ['h', .. var middle, 'd'] ? middle : ""
    jagged is [[1], [_, 3]] | missing is [..] | boxed is not string and not null
    boxed is int or long | animal is Dog { Legs: 4 } | boxed is not int n ? 0 : n
    size is Size.Small or Size.Medium | word is IComparable<string>
    two switch { 1 => "one", 2 => "two", _ => "many" }
    two switch { < 0 => -1, 0 => 0, > 0 => 1.5 }
    boxed switch { string s => s.Length, int n when n > 9 => -1, int n => n, _ => 0 }
    size switch { Size.Small => 's', Size.Medium => 'm', _ => 'l' } | two switch { 1 => 0 }
    (two, yes) switch { (1, _) => "a", (_, true) => "b", _ => "c" }
    nothing switch { null => 1, _ => 2 }
    point switch { { X: 0 } => 0, var (x, y) when x > y => x - y, _ => -1 }
    text switch { "" => 0, [var c, ..] => c, _ => 1 }
    two switch { 2 => throw new Exception(), _ => 1 } | (long)(two switch { 2 => 1, _ => big })
    Describe(two switch { 2 => new(8), _ => null })
"""
VARIABLES = r"""
    int.TryParse("12", out var n) ? n : 0 | int.TryParse("x", out int n) ? 1 : n
    int.TryParse("1", out _) | ages.TryGetValue("ann", out var age) && age > 30
    Divide(47, out var high, out var low) ? high * low : 0
    Enum.TryParse<Size>("Large", out var found) ? found : size
    Divide(47, low: out var l, high: out _) ? l : 0
    DateTime.TryParse("2020-03-04", out var day) ? day.Month : 0 | Peek(in point) | Peek(new(5, 6))
    Run(() => { var (x, y) = point; return x * y; })
    Run(() => { (int a, var b) = pair; return b + a; })
    Run(() => { int a = 1, b = 2; (a, b) = (b, a); return a - b; })
    Run(() => { int n = 1; n <<= 3; return n--; })
    Run(() => { string s = null; s ??= "set"; return s; })
    Run(() => { var c = new Counter(); c.Next(); return c.Next(); })
    Run(() => { Split(47, out var high, out var low); return high - low; })
    Run(() => { var made = new Order(); made?.Id = 4; return made.Id; })
    Run(() => { int n = 0; numbers.ToList().ForEach(each => n += each); return n; })
    missing ?? throw new Exception() | text ?? throw new Exception() | default(Point)
    Square(default) | two == default | yes ? default : 5 | yes ? null : some
    (int?)(yes ? null : 1)
"""
CREATION = r"""
    new Order { Id = 4, Total = 2.5m, Customer = text } | new Order(5) { Size = Size.Large }
    new Order { Parent = new Order(6) { Id = 7 } }.Parent.Id
    new Order { Stock = { ["a"] = two } }.Stock | new Person("Di", 4) { Tags = { "x", "y" } }.Tags
    new Person("Di", 4) { Home = new("Bern", 3) }.Home | new Point { X = 1 } | new Point()
    new Counter { Count = 4 }.Count | new List<int> { 1, two, 3 }
    new Dictionary<string, int> { { "a", 1 }, { "b", 2 } }
    new Dictionary<int, string> { [1] = "a" } | new HashSet<char>(text) { 'z' }.Count
    new List<Point> { new(1, 2), new() { Y = 3 } } | Describe(new())
    Describe(new(9) { Customer = "Ed" }) | (Point)new(1, 1)
    new StringBuilder { Capacity = 99 }.Capacity | new { } | new { A = 1, B = text }
    new { two, text.Length, ann.Home.City } | new { A = 1 }.A | new { A = 1 }.Equals(new { A = 1 })
    new { Inner = new { X = half } }.Inner.X | new[] { new { N = 1 } }[0].N
    ann with { Name = "Eve" } == ann | (ann with { Age = 1 }).Age | point with { Y = 0 }
    ann with { } == ann | (counter with { Count = 9 }).Count | (pair with { Id = 2 }).Id
    anonymous with { Width = 3 } | new int[2, 3].Length | new int[,] { { 1, 2 }, { 3, 4 } }[1, 0]
    new[,] { { 'a' }, { 'b' } }.Rank | new int[2] { 7, 8 } | new int[2][]
    new int[][] { new[] { 1 }, [2, 3] } | new object[] { 1, text, null } | (int[])[1, 2, two]
    (int[])[] | (List<string>)["a", text] | (long[])[.. numbers, 9] | (int[][])[[1], []]
    (HashSet<int>)[.. numbers] | (IEnumerable<int>)[1, 2] | (IList<double>)[1, half]
    Total([1, 2, big / big]) | (ImmutableArray<int>)[1, 2] | (Bag<int>)[1, 2, 3]
    (List<char>)[.. text[..2], '!', .. words[1]] | ((Span<int>)[4, 5])[1]
    ((ReadOnlySpan<string>)[text]).Length | string.Join("+", (object[])[1, 'b'])
    (List<Point>)[new(1, 2), default] | numbers.Concat([8, 9])
    numbers.SequenceEqual([3, 1, 4, 1, 5]) | Add() | Add(1, 2, two) | Add([4, 5]) | Add(numbers)
    Count("a", text) | Count() | Count(words) | Glue(1, "b", 'c')
    string.Concat("a", "b", "c", "d", text) | string.Join('-', "a", text)
    System.IO.Path.Combine("a", "b", "c", "d", "e").Length
"""
MEMORY = r"""
    span[0] | span[^1] | span.Length | span.ToArray() | span[1..].ToArray() | span.Slice(1, 1)[0]
    span[3] | span.IndexOf(4) | span.Contains(9) | span.IsEmpty | span is [1, 4, _] | Add(span)
    letters.ToString() | letters[1..3].ToString() | letters.StartsWith("wo") | letters is "world"
    letters.Trim('d').Length | new string(letters) | letters.SequenceEqual("world")
    text.AsSpan(0, 4).ToString() | text.AsSpan()[1] | numbers.AsSpan()[2..].Length | memory.Span[2]
    memory[1..].Span.ToArray() | int.Parse("x42".AsSpan(1)) | "abc"u8.Length | "é"u8.ToArray()
    Add(stackalloc int[] { 1, 2 }) | Add(stackalloc[] { 4 }) | Add(stackalloc int[3]) | *cells
    cells[2] | *(cells + 1) | (cells + 2) - cells | cells + 1 > cells | cells == null | *&cells[0]
    spot->X | (*spot).Y | spot[0] | *(byte*)cells | *(long*)cells | ((short*)cells)[2]
    &cells[1] == cells + 1 | (long)(cells + 1) - (long)cells | *(int*)spot | sizeof(int*)
    (&corner)->Y | *(cells + 2 - 1)
"""
LATE = r"""
    late.Id | late.Total * 2 | late.ToString() | late.Lines[0] | late.Customer.Length | late.Nothing
    count + 1 | count / 8.0 | count > two | -count | count.ToString("x") | Square(count)
    (long)count | bag.Colour | bag.Weight + 1 | bag.Colour.ToUpper() | bag.Height | echo.Anything
    ((dynamic)word).Length | ((dynamic)animal).Sound() | ((dynamic)words)[1] | Math.Max(count, 2.5)
    late is Order | count == 20
"""
MEMBERS = r"""
    text.IsShort | "abc".IsShort | text.Shout(2) | string.Hello | string.Repeat('z')
    numbers.IsEmpty | words.Second() | point + point | Extensions.Shout(text, 1)
    words.Where(w => w.IsShort) | field | field + 1 | name | name.Length | Hidden.Answer
    Hidden.Name() | new Hidden() is Hidden | base.Sound() | base.Legs | this.Sound() | animal.Legs
    order.secret | order.Twice() | Scaled(4) | typeof(List<>).Name | typeof(Dictionary<,>).Name
    nameof(List<>) | typeof(int*).Name | typeof(void).Name | numbers[new Index(1)]
    numbers[new Range(1, 3)] | ^1 | 1..^2 | .. | (^two).Value | grid[1, 1]
    System.Text.RegularExpressions.Regex.IsMatch(text, "o w")
    System.Numerics.BigInteger.Pow(2, 70) | new System.Uri("a://b/c").Host
    System.Net.WebUtility.UrlEncode(text) | System.Web.HttpUtility.HtmlEncode("<")
    (x: 1, y: 2) != (1, 3) | ((long, object))pair | '\e' + 0 | "\U0001F600".Length | @"a""b"
    $@"{two}\n"
"""
RAW_STRINGS = ['"""a "b" \\n"""', '$"""{two} "x" """', '$$"""{{two}} {x}"""', '""""a"""b""""']

# The compiler cannot see private members.
SEEN_BY_REFLECTION = {
    "o.secret": 'Private(o, "secret")',
    "o.Twice()": 'Private(o, "secret") * 2',
    "order.secret": 'Private(order, "secret")',
    "order.Twice()": 'Private(order, "secret") * 2',
}
NOT_IN_A_LAMBDA = "Describe(two switch"  # There its arms must have a type in common.


def for_the_compiler(case):
    for private, public in SEEN_BY_REFLECTION.items():
        case = case.replace(private, public)
    return case


def cases_of(*tables):
    return [(case, for_the_compiler(case)) for table in tables for case in split(table)]


class AsTheCompilerHasIt(JudgedByTheCompiler):
    SOURCE = "Modern.cs"
    CASE = 'try {{ Console.WriteLine("= " + Show({})); }} catch {{ Console.WriteLine("= error"); }}'

    def test_lambdas_and_queries(self):
        self.compare(cases_of(LAMBDAS, QUERIES))

    def test_patterns_variables_and_creation(self):
        self.compare(cases_of(PATTERNS, VARIABLES, CREATION))

    def test_memory_and_members(self):
        self.compare(cases_of(MEMORY, LATE, MEMBERS) + [(case, case) for case in RAW_STRINGS])

    def test_each_form_within_a_lambda(self):
        cases = cases_of(PATTERNS, VARIABLES, CREATION, MEMBERS)
        self.compare(
            [
                (f"Run<object>(() => {given})", compiled)
                for given, compiled in cases
                if not given.startswith(NOT_IN_A_LAMBDA)
            ]
        )


def evaluate(*commands, **options):
    return debug_at("Modern.cs", "ready", *commands, **options)


class Effects(TestCase):
    def test_scratch_variables_outlast_steps_and_collections(self):
        result = evaluate(
            'p var made = new Order(7) { Customer = "Zoe" }', "p $count = 2", "p long wide = two",
            'p int.TryParse("5", out var parsed)', "p GC.Collect()", "next", "p $count += parsed",
            "p made.Customer + $count + wide", "p numbers.Count(n => n < made.Id - parsed)",
        )
        self.assert_says(result.stdout, '+ wide = "Zoe72"', "parsed) = 2")

    def test_a_lambda_changes_the_frames_variables(self):
        result = evaluate("p words.ForEach(w => two += w.Length)", "p two")
        self.assertIn("two = 18\n", result.stdout)

    def test_a_lambda_shares_what_the_program_has_captured(self):
        result = evaluate(
            "p numbers[..3].Select(n => { calls += 10; call(); return calls; }).ToArray()",
            "p calls",
        )
        self.assert_says(result.stdout, "{11, 22, 33}", "calls = 33")

    def test_results_keep_the_names_and_types_of_the_source(self):
        result = evaluate(
            "p var named = orders.Select(o => (o.Id, Who: o.Customer)).ToList()", "next",
            "p named.Select(each => each.Who).Last()", "p new { missing, text }",
            "p words.GetEnumerator()", "p words.Where(w => yes)",
        )
        self.assert_says(
            result.stdout, '= "Ann"', '{ missing = null, text = "hello world" }',
            "List<string>.Enumerator", "Add ',results'",
        )

    def test_whatis_changes_nothing(self):
        result = evaluate(
            "whatis words.Remove(words[0])", "whatis two = 77", "whatis words.Sum(w => half)",
            "whatis Console.ReadLine()", "p words.Count + two",
        )
        self.assert_says(result.stdout, "= bool", "= int", "= double", "= string", "two = 6")

    def test_a_condition_may_have_a_lambda(self):
        for limit, stops in [(4, True), (5, False)]:
            condition = f"break {at('Modern.cs', 'ready')} if numbers.Any(n => n > {limit})"
            result = debug(program("Modern.cs"), condition, "run")
            self.assertEqual("Breakpoint 1, " in result.stdout, stops)
            self.assertEqual(result.stderr, "")

    def test_compiled_code_is_no_module_of_the_programs(self):
        result = evaluate("p numbers.Count(n => n > 1)", "info modules")
        self.assertIn("Modern.dll", result.stdout)
        self.assertNotIn("ilk.expression", result.stdout)


class InAnEditor(dap_client.TestCase):
    def test_a_watch_has_lambdas_and_a_hover_runs_nothing(self):
        client = self.stop_at("Modern.cs", "ready")
        found = client.evaluate("words.Where(w => w.Length == 4).ToArray()", context="watch")
        self.assertEqual(client.values(found), {"[0]": '"pear"', "[1]": '"plum"'})
        with self.assertRaisesRegex(dap_client.Refused, "would run the program's code"):
            client.evaluate("words.Count(w => w.Length == 3)", context="hover")
