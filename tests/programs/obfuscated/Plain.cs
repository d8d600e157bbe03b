// What is mangled: it has a row in most tables, and prints nothing that depends on a name.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class MarkAttribute(int level) : Attribute
{
    public int Level => level;
}

interface IShape
{
    int Area();
}

enum Colour { Red = 1, Green = 2 }

[StructLayout(LayoutKind.Explicit, Size = 8)]
struct Overlay
{
    [FieldOffset(0)] public int Whole;
    [FieldOffset(1)] public byte Second;
}

namespace Shapes
{
    [Mark(1), Mark(2)]
    class Square(int side) : IShape
    {
        int IShape.Area() => side * side;
    }

    [Mark(3)]
    class Strip(int length) : IShape
    {
        public int Area() => length;
    }
}

class Pair<TFirst, TSecond> where TFirst : IShape where TSecond : struct
{
    public TFirst First;
    public TSecond Second;

    public string Join<TLeft, TRight>(TLeft left, TRight right) => $"{left}{First.Area()}{right}";
}

class Counter
{
    public const int Limit = 9;
    public int Low = 1, High = 20;

    public int Width => High - Low;
    public int Sum => High + Low;
    public event Action Raised, Lowered;

    public int Raise([Mark(4)] int by, int times = 2)
    {
        Raised();
        return High += by * times;
    }

    public int Lower(int by, int times = 3)
    {
        Lowered();
        return Low -= by * times;
    }

    public class Left { public static int Value() => 3; }
    public class Right { public static int Value() => 4; }
}

// Nothing loads this type.
class Unused
{
    public int Field;
    public int Property { get; set; }
    public event Action Event { add { } remove { } }

    [Mark(5)]
    public void Method<T>([MarshalAs(UnmanagedType.I4)] int parameter = 1) where T : IShape { }

    public class Inner;
}

// Its method's body is replaced by bytes.
static class Spare
{
    public static int Code() => 7;
}

static class Program
{
    static ReadOnlySpan<byte> Primes => [2, 3, 5, 7, 11];

    [DllImport("libc", EntryPoint = "abs")]
    static extern int Magnitude(int value);

    static int Twice(int value) => value * 2;

    static int Thrice(int value) => value * 3;

    static void Handlers(int zero)
    {
        try
        {
            try { Console.WriteLine(1 / zero); }
            catch (Exception) when (zero > 0) { Console.WriteLine("filter"); }
            catch (ArithmeticException) { Console.WriteLine("arithmetic"); }
            catch (Exception) { Console.WriteLine("any"); }
        }
        finally { Console.WriteLine("finally"); }
    }

    static void Main()
    {
        var counter = new Counter();
        counter.Raised += () => Console.WriteLine("raised");
        counter.Lowered += () => Console.WriteLine("lowered");
        Console.WriteLine($"{counter.Raise(5)} {counter.Lower(1)} {counter.Width} {counter.Sum}");
        var pair = new Pair<IShape, Colour> { First = new Shapes.Square(4), Second = Colour.Green };
        Console.WriteLine(pair.Join("<", (int)pair.Second));
        foreach (var shape in new List<IShape> { pair.First, new Shapes.Strip(6) })
            Console.WriteLine(shape.Area());
        Console.WriteLine(Twice(Counter.Left.Value()) * 100 + Thrice(Counter.Right.Value()));
        Console.WriteLine(Magnitude(-Primes[4]) + new Overlay { Whole = 0x200 }.Second);
        Handlers(0);
    }
}
