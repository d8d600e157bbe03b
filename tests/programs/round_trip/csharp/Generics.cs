// Generics, tuples and dynamic, and the kinds of type and member that C# can declare.
using System.Collections.Generic;
using System.Numerics;

interface ISource<out T> { T Next(); }
interface ISink<in T> { void Put(T item); }

interface INamed<TSelf> where TSelf : INamed<TSelf>
{
    static abstract string Name { get; }
    string Greet() => $"hello from {TSelf.Name}";
}

sealed class Pipe<T> : ISource<T>, ISink<T>, INamed<Pipe<T>> where T : notnull
{
    public class Pair<TOther> where TOther : class, IComparable<TOther>, new()
    {
        public struct Deep { public T Left; public TOther Right; }
    }

    readonly Queue<T> items = new();
    volatile int puts;

    public event EventHandler<T> Added;
    public static string Name => $"pipe of {typeof(T).Name}";
    public int this[int scale, string unused = null] => puts * scale;

    T ISource<T>.Next() => items.Dequeue();

    public void Put(T item)
    {
        items.Enqueue(item);
        puts++;
        Added?.Invoke(this, item);
    }
}

abstract record Shape(string Label)
{
    public virtual Shape Grow() => this;
}

sealed record Circle(double Radius) : Shape("circle")
{
    public required int Layer { get; init; }
    public override Circle Grow() => this with { Radius = Radius * 2 };
}

readonly record struct Point(int X, int Y)
{
    public static Point operator +(Point a, Point b) => new(a.X + b.X, a.Y + b.Y);
    public static explicit operator long(Point point) => (long)point.X << 32 | (uint)point.Y;
}

delegate ref readonly T Picker<T>(in T first, ref T second, out bool tookFirst);

file static class TextExtensions
{
    extension(string text)
    {
        public bool IsShort => text.Length < 5;
    }
}

static class Generics
{
    public static void Run()
    {
        var pipe = new Pipe<string>();
        pipe.Added += (_, item) => Console.WriteLine($"added {item} {item.IsShort}");
        ((ISink<string>)pipe).Put("one");
        Console.WriteLine($"{((ISource<object>)pipe).Next()} {pipe[7]}");
        Console.WriteLine(((INamed<Pipe<string>>)pipe).Greet());
        Console.WriteLine(typeof(Pipe<>.Pair<>.Deep));
        Console.WriteLine(typeof(Pipe<int[,][]>.Pair<Version>.Deep).GenericTypeArguments[0]);
        Console.WriteLine(Total(1.5, 2.5, 3.0) + Total<byte>(1, 2));
        Console.WriteLine(new Circle(1.5) { Layer = 2 }.Grow());
        Console.WriteLine((long)(new Point(1, 2) + new Point(3, 4)));
        Console.WriteLine(Describe(new[] { 1, 2, 3 }) + Describe(new Point(0, 9)) + Describe("west"));
        TuplesAndDynamic();
    }

    static T Total<T>(params ReadOnlySpan<T> values) where T : unmanaged, INumber<T>
    {
        var total = T.Zero;
        foreach (var value in values)
            total += value;
        return total;
    }

    static string Describe(object value) => value switch
    {
        int[] and [var first, .., var last] => $"[{first}..{last}]",
        Point { X: 0, Y: var y } => $"(axis {y})",
        "north" or "south" or "east" or "west" or "up" or "down" or "in" or "out" => "(way)",
        _ => "(other)",
    };

    static void TuplesAndDynamic()
    {
        (int id, (string first, string last) name, double) person = (7, ("Ada", "Lovelace"), 1.5);
        var wide = (a: 1, b: 2, 3, d: 4, e: 5, f: 6, g: 7, h: 8, i: 9);
        dynamic number = 20;
        Dictionary<string, (dynamic value, object plain)[]> mixed = new() { ["k"] = [("text", 1)] };
        const dynamic nothing = null;
        const List<(int x, dynamic y)> noPairs = null;
        number = number * 2 + mixed["k"][0].value.Length;
        Console.WriteLine($"{person.name.last} {wide.i} {number} {nothing is null} {noPairs is null}");
    }
}
