// Values of every kind on the evaluation stack, and control flow of every kind.
// A comment that starts with @ names its line for the tests.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

enum Colour : byte { Red, Green }

struct Point
{
    public int X, Y;
    public string Name;
    public Point(int x, int y, string name) { X = x; Y = y; Name = name; }
    public int Sum() => X + Y;
}

class Shape
{
    public virtual int Area(int scale) => 0;
}

class Square : Shape
{
    public int Side = 3;
    public Square() { }
    public override int Area(int scale) => Side * Side * scale; // @area
}

class Program
{
    static long Integers(int a, long b, byte c, Colour d) => a * 2 + b - c + (int)d;
    static double Floats(float a, double b) => a * 2f + b;
    static int References(string text, int[] numbers) => (text ?? "none").Length + numbers[1];
    static Point Structs(Point point) => point;
    static void ByRefs(ref int number, ref Point point) => number += point.Y;
    static T Pick<T>(T first, T second, bool takesFirst) => takesFirst ? first : second;
    static KeyValuePair<K, V> Pair<K, V>(K key, V value) => new KeyValuePair<K, V>(key, value);
    static int Spans(ReadOnlySpan<char> text) => text.Slice(1).Length;
    static bool IsThere<T>(T value) where T : allows ref struct => value != null;
    static float Unsigned(uint number) => number;
    static string Describe<T>(T value) => value.ToString();

    static int Handlers(int divisor)
    {
        int result = 0;
        try
        {
            try { result = 10 / divisor; } // @divide
            catch (FormatException) { result = -1; }
            catch (ArithmeticException fault) when (fault.Message != null) { result = -2; } // @caught
            finally { result += 100; } // @finally
        }
        finally { result += 1000; }
        return result; // @handled
    }

    static int Loops(int count)
    {
        int sum = 0; // @loops
        for (int i = 0; i < count; i++)
            switch (i)
            {
            case 0: sum += 1; break;
            case 1: sum += i > 0 && count > 2 ? 10 : 20; break;
            case 2: continue;
            default: sum += Fibonacci(i); break;
            }
        return sum; // @looped
    }

    static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

    static async Task<int> Later(int number)
    {
        int half = number / 2; // @half
        await Task.Yield(); // @yield
        return half + number; // @later
    }

    static int Calls(Shape shape, Func<int, int> twice)
    {
        return 100 + shape.Area(2) + twice(4) + new Square().Side; // @calls
    }

    static int CallsBack() => Array.ConvertAll([1, 2], Triple)[1];
    static int Triple(int number) => number * 3;
    static int Typed(int number) => __refvalue(__makeref(number), int);

    static WeakReference Forgotten() => new WeakReference(new object());

    static bool Collects()
    {
        WeakReference weak = Forgotten(); // @collects
        GC.Collect();
        return !weak.IsAlive;
    }

    static int Main()
    {
        var point = new Point(1, 2, "p"); // @main
        int number = 40;
        ByRefs(ref number, ref point);
        Console.WriteLine($"{Integers(3, 1L << 40, 200, Colour.Green)} {Floats(1.5f, 0.25)} {number}");
        Console.WriteLine($"{References("text", [7, 8])} {Structs(point).Sum()} {Spans("span")}");
        Console.WriteLine($"{Pick(1, 2, false)} {Pick("a", "b", true)} {Pick(point, default, true).X}");
        Console.WriteLine($"{Pair("key", point).Key} {Unsigned(uint.MaxValue)} {Describe(5)}");
        Console.WriteLine($"{IsThere(new ReadOnlySpan<char>())} {Handlers(5)} {Handlers(0)} {Loops(4)}");
        Console.WriteLine($"{Later(10).Result} {Calls(new Square(), x => x + x)} {Collects()}");
        var points = new List<Point> { point };
        return points.Count + Typed(CallsBack());
    }
}
