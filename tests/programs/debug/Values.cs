// A comment that starts with @ names its line for the tests.
using System;
using System.Collections.Generic;

enum Color { Red, Green, Blue = -5 }

[Flags]
enum Access : byte { None = 0, Read = 1, Write = 2, Run = 4 }

struct Point
{
    public int X, Y;
}

class Animal
{
    public string Name { get; set; }
}

class Dog : Animal
{
    public static int Count;
    public Dog Friend;
    public Point Home;

    public int Fetch(ref int distance)
    {
        return distance + Home.X; // @fetch
    }
}

static class Program
{
    static void Primitives()
    {
        bool yes = true;
        char letter = 'x', newline = '\n';
        sbyte tiny = -8;
        byte octet = 200;
        short small = -300;
        ushort port = 65535;
        uint big = 4000000000;
        long least = long.MinValue;
        ulong most = ulong.MaxValue;
        float third = 1f / 3;
        double tenth = 0.1, hundred = 100, nothing = double.NaN;
        decimal price = -12.50m, cent = 0.01m;
        nint native = -2;
        int? some = 5, none = null;
        Color color = Color.Blue, odd = (Color)9;
        Access access = Access.Read | Access.Run;
        return; // @primitives
    }

    static void Strings()
    {
        string plain = "héllo \U0001F600", empty = "", missing = null;
        string hostile = "\u001b[2J\t\"\\\0\u009b\ud800";
        string endless = new string('a', 100000);
        return; // @strings
    }

    static void Objects()
    {
        int[] numbers = { 1, 2, 3 };
        int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
        string[][] jagged = { new[] { "a" }, null };
        byte[] many = new byte[1000000];
        Point point = new Point { X = 1, Y = 2 };
        object boxed = 42;
        Animal dog = new Dog { Name = "Rex", Home = point };
        ((Dog)dog).Friend = (Dog)dog;
        var pair = new KeyValuePair<string, Point>("k", point);
        Dog.Count = 11;
        int distance = 30;
        ((Dog)dog).Fetch(ref distance); // @objects
    }

    static void Main()
    {
        Primitives();
        Strings();
        Objects();
    }
}
