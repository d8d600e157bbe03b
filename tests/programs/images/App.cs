using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

struct Point
{
    public int X, Y;
}

class Box<T>
{
    T held;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void Put(T value) => held = value;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public T[] Wrap() => new[] { held };

    public void NeverCalled<U>(U value) where U : struct => Console.WriteLine(value);
}

abstract class Shape
{
    public abstract double Area();
}

static class Program
{
    static int Twice(int value) => value * 2;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Add(int left, int right) => Twice(left) + right;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static long Add(long left, long right) => left + right;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T First<T>(T[] items) => items[0];

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    static int Hot(int value) => value + 1;

    static int Digit(int value)
    {
        if (value < 0)
            throw new ArgumentException("too small");
        if (value > 9)
            throw new ArgumentException("too large");
        return value;
    }

    static int Guarded(string text)
    {
        try
        {
            return int.Parse(text);
        }
        catch (FormatException)
        {
            Console.WriteLine("not a number");
            return 0;
        }
    }

    static void Main(string[] arguments)
    {
        var points = new Box<Point>();
        points.Put(new Point { X = Add(1, 2) });
        var names = new Box<string>();
        names.Put("a name");
        var list = new List<Point> { First(points.Wrap()) };
        Console.WriteLine(First(names.Wrap()) + list.Count + Hot(Guarded("7")) + Add(3L, 4L));
        Console.WriteLine(Library.Tools.Triple(arguments.Length) + Library.Tools.Apart(list[0]).X);
    }
}
