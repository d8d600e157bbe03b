// What today's C# can say, for the debugger's expressions to be compared with the compiler's.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Dynamic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text;

namespace Shop;

enum Size { Small, Medium, Large }

record Person(string Name, int Age)
{
    public Address Home { get; init; }
    public List<string> Tags { get; } = new();
}

record Address(string City, int Zip);
record struct Point(int X, int Y);

struct Counter
{
    public int Count;
    public int Next() => ++Count;
}

class Order
{
    public int Id;
    public decimal Total { get; set; }
    public Size Size;
    public string Customer;
    public int[] Lines = { };
    public Order Parent;
    public Dictionary<string, int> Stock { get; } = new();
    int secret = 7;
    int Twice() => secret * 2;
    public Order() { }
    public Order(int id) => Id = id;
    public void Deconstruct(out int id, out decimal total) => (id, total) = (Id, Total);
    public override string ToString() => $"order {Id} {Total} {Size} {Customer}";
}

class Animal
{
    public virtual string Sound() => "?";
    public virtual int Legs => 2;
}

[CollectionBuilder(typeof(Bag), nameof(Bag.Create))]
class Bag<T>(T[] items) : IEnumerable<T>
{
    public IEnumerator<T> GetEnumerator() => items.Reverse().GetEnumerator();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

static class Bag
{
    public static Bag<T> Create<T>(ReadOnlySpan<T> items) => new(items.ToArray());
}

class Echo : DynamicObject
{
    public override bool TryGetMember(GetMemberBinder binder, out object result) =>
        (result = binder.Name + "!") != null;
}

static class Extensions
{
    extension(string text)
    {
        public bool IsShort => text.Length < 4;
        public string Shout(int times) => text.ToUpper() + new string('!', times);
        public static string Hello => "hello";
        public static string Repeat(char letter) => new(letter, 3);
    }

    extension<T>(IEnumerable<T> items)
    {
        public bool IsEmpty => !items.Any();
        public T Second() => items.Skip(1).First();
    }

    extension(Point)
    {
        public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y);
    }
}

file class Hidden
{
    public static int Answer = 42;
    public static string Name() => "hidden";
}

delegate bool Parser(string text, out int value);

unsafe class Dog(string name) : Animal
{
    int tricks = 3;
    static int litters = 2;
    public override string Sound() => "woof " + name;
    public override int Legs => 4;

    static TResult Run<TResult>(Func<TResult> body) => body();
    static int Apply(Func<int, int> function, int value) => function(value);
    static int Use(Parser parser) => parser("12", out int value) ? value : -1;
    static string Pick(Func<int, int> function) => "int";
    static string Pick(Func<int, string> function) => "string";
    static int Square(int value) => value * value;
    static int Add(params ReadOnlySpan<int> values) => values.ToArray().Sum();
    static int Count(params List<string> values) => values.Count;
    static string Glue(params IEnumerable<object> values) => string.Concat(values);
    static int Total(IReadOnlyList<long> values) => (int)values.Sum();
    static string Describe(Order order) => order.ToString();
    static int Peek(in Point point) => point.X;
    static int Private(Order order, string field) =>
        (int)typeof(Order).GetField(field, BindingFlags.NonPublic | BindingFlags.Instance).GetValue(order);
    static void Split(int value, out int high, out int low) => (high, low) = (value / 10, value % 10);
    static bool Divide(int value, out int high, out int low) => ((high, low) = (value / 10, value % 10)) != default;

    static string Show(object value) => value switch
    {
        null => "null",
        string text => $"string {text}",
        IEnumerable items => $"[{string.Join(", ", items.Cast<object>().Select(Show))}]",
        _ when value.GetType().Name.Contains("Anonymous") => value.ToString(),
        _ => $"{value.GetType().Name} {value}",
    };

    int Age
    {
        get
        {
            field = 5;
            int two = 2, zero = 0;
            long big = 5_000_000_000;
            double half = 0.5;
            int? some = 3, none = null;
            bool yes = true;
            char letter = 'q';
            string text = "hello world", missing = null;
            object boxed = 5, word = "word", nothing = null, place = new Point(1, 2);
            int[] numbers = { 3, 1, 4, 1, 5 };
            int[][] jagged = { new[] { 1 }, new[] { 2, 3 } };
            int[,] grid = { { 1, 2 }, { 3, 4 } };
            var words = new List<string> { "pear", "fig", "apple", "plum" };
            var ages = new Dictionary<string, int> { ["ann"] = 31, ["bob"] = 17 };
            var ann = new Person("Ann", 31) { Home = new("Oslo", 150) };
            var people = new[] { ann, new Person("Bob", 17), new Person("Cy", 31) { Home = new("Rome", 1) } };
            var orders = new List<Order>
            {
                new(1) { Total = 9.5m, Customer = "Ann", Lines = [1, 2] },
                new(2) { Total = 120, Customer = "Bob", Size = Size.Large, Lines = [3] },
                new(3) { Total = 40, Customer = "Ann", Size = Size.Large },
            };
            var order = orders[1];
            var point = new Point(3, -4);
            var pair = (Id: 1, Name: "one");
            var counter = new Counter();
            var size = Size.Medium;
            var anonymous = new { Width = 2, Label = "wide" };
            Animal animal = this;
            Func<int, int> increment = x => x + 1;
            Span<int> span = numbers.AsSpan(1, 3);
            ReadOnlySpan<char> letters = text.AsSpan(6);
            Memory<int> memory = numbers;
            int* cells = stackalloc int[] { 10, 20, 30 };
            var corner = new Point(3, -4);
            Point* spot = &corner;
            dynamic late = order, count = 20, echo = new Echo(), bag = new ExpandoObject();
            bag.Colour = "red";
            bag.Weight = 3;
            int calls = 0;
            Action call = () => calls++;
            int Scaled(int value) => value * two;
            Console.WriteLine("ready"); // @ready
            /* CASES */
            return field + Scaled(1);
        }
    }

    static void Main() => _ = new Dog("Rex").Age + Hidden.Answer;
}
