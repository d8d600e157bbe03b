// Values that have a look of their own. A comment that starts with @ names its line for the tests.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics;
using System.Linq;
using System.Threading;

record Person(string Name, int Age);

record struct Size(int Width, int Height);

[DebuggerDisplay("{Title,nq} ({Pages} pages, {Pages * 2,h})")]
class Book
{
    public string Title = "Emma";
    public int Pages => 8;
}

class Novel : Book { }

[DebuggerDisplay("{Missing}")]
class Broken { }

[DebuggerDisplay("{Self}")]
class Mirror
{
    public Mirror Self => this;
}

[DebuggerTypeProxy(typeof(ShelfView<>))]
class Shelf<T>
{
    internal T[] stock;
}

class ShelfView<T>(Shelf<T> shelf)
{
    public int Size => shelf.stock.Length;

    [DebuggerBrowsable(DebuggerBrowsableState.RootHidden)]
    public T[] Stock => shelf.stock;
}

class Secretive
{
    public const double Ratio = 1.5;
    public static int Made = 3;
    public int Shown = 1;

    [DebuggerBrowsable(DebuggerBrowsableState.Never)]
    public int Hidden = 2;

    [DebuggerBrowsable(DebuggerBrowsableState.RootHidden)]
    public Size Inner = new(4, 5);

    [DebuggerDisplay("about {Shown}")]
    public long Exact = 1000;

    public int Twice => Shown * 2;
    public int Faulty => throw new InvalidOperationException("not now");
}

class Named
{
    public override string ToString() => "a name\u001b[2J";
}

class Sluggish
{
    public override string ToString()
    {
        while (true)
            Thread.Sleep(10);
    }
}

class Counter<T>
{
    public static int Total;
    public static T Last { get; set; }
}

static class Untouched
{
    public static readonly string Greeting = string.Concat("he", "llo");
    public const decimal Rate = 0.25m;
}

class Settable
{
    int size;
    public int Size { get => size; set => size = value * 10; }
    public string Label { get; set; }
}

static class Program
{
    static void Collections()
    {
        var list = new List<int> { 1, 2, 3 };
        var ages = new Dictionary<string, int> { ["a"] = 1, ["gone"] = 0, ["b"] = 2 };
        ages.Remove("gone");
        var set = new HashSet<char> { 'x', 'y' };
        var queue = new Queue<string>(["first", "second"]);
        var sorted = new SortedDictionary<int, string> { [2] = "two", [1] = "one" };
        ImmutableArray<int> frozen = [7, 8];
        Span<int> numbers = stackalloc int[] { 4, 5, 6 };
        ReadOnlySpan<char> letters = "hello".AsSpan(1, 3);
        Span<Size> sizes = new[] { new Size(1, 2), new Size(3, 4) };
        Span<string> words = new[] { "p", null, "q" };
        Array offset = Array.CreateInstance(typeof(int), [2, 1], [5, -1]);
        Console.WriteLine($"{numbers[2]} {sizes[1].Width} {list[0]} {ages["b"]}"); // @collections
    }

    static (int Low, int High) Tuples((string Key, bool) argument)
    {
        (int Left, (string Word, double) Right) nested = (1, ("w", 2.5));
        var many = (A: 1, B: 2, C: 3, D: 4, E: 5, F: 6, G: 7, H: 8, I: 9);
        var pairs = new List<(int Id, string Tag)> { (1, "x") };
        var person = new Person("Ann", 30);
        var size = new Size(2, 3);
        var anonymous = new { Code = 7, Text = "t" };
        return (1, 2); // @tuples
    }

    static void Constants()
    {
        const int answer = 42;
        const string text = "fixed", nothing = null;
        const decimal price = -1.25m;
        const DayOfWeek day = DayOfWeek.Friday;
        const double large = 1e21;
        Counter<int>.Total = 1;
        Counter<string>.Total = 2;
        Counter<string>.Last = "last";
        Console.WriteLine($"{answer} {text} {nothing} {price} {day} {large}"); // @constants
    }

    static void Attributes()
    {
        Book book = new Book(), novel = new Novel();
        var broken = new Broken();
        var mirror = new Mirror();
        var shelf = new Shelf<string> { stock = ["cup", "mug"] };
        var secretive = new Secretive();
        var named = new Named();
        var span = TimeSpan.FromMinutes(90);
        var failure = new FormatException("bad form");
        Func<int, int> action = Math.Abs;
        return; // @attributes
    }

    static void Slow()
    {
        Sluggish first = new(), second = new();
        int after = 1;
        return; // @slow
    }

    static void Large()
    {
        var hundred = Enumerable.Range(0, 100).ToList();
        var million = Enumerable.Range(0, 1000000).ToList();
        return; // @large
    }

    static void Setting(int argument)
    {
        int number = 1;
        byte small = 250;
        string text = "old";
        decimal money = 1m;
        int? maybe = null;
        object thing = null;
        DayOfWeek day = DayOfWeek.Monday;
        Size size = new(1, 1), other = new(8, 9);
        int[] array = [0, 0];
        var settable = new Settable();
        var table = new Dictionary<string, int>();
        AttributeTargets targets = 0;
        float ratio = 0;
        (byte Low, (DayOfWeek?, float) High) bounds = default;
        Console.WriteLine("ready"); // @setting
        Console.WriteLine($"{argument} {number} {small} {text} {money} {maybe} {thing} {day} {size}");
        Console.WriteLine($"{array[1]} {settable.Size} {settable.Label} {table.Count} {Secretive.Made}");
        Console.WriteLine($"{targets} {ratio} {bounds}");
    }

    static void Main()
    {
        Collections();
        Tuples(("k", true));
        Constants();
        Attributes();
        Slow();
        Large();
        Setting(0);
    }
}
