// The compiler works out the expressions that the debugger is given: the tests put them in place of
// CASES. A comment that starts with @ names its line.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using Shapes.Round;
using static System.Math;
using Table = System.Collections.Generic.Dictionary<string, int>;
using Text = System.Text;

namespace Shapes.Round
{
    interface IShape { double Area { get; } string Describe(); }

    class Shape : IShape
    {
        public string Tag = "shape";
        public Shape Next;
        public virtual double Area => 0;
        public virtual string Kind(long x) => "shape long";
        public string Kind(int x, int y = 7) => $"shape {x} {y}";
        string IShape.Describe() => "explicit";
    }

    class Circle(double radius) : Shape
    {
        public new string Tag = "circle";
        public override double Area => 3 * radius * radius;
        public override string Kind(long x) => "circle long";
        public int this[int x, string y] => x + y.Length;
        public class Inner<T> { public static string Name => typeof(T).Name; }
    }

    static class Extensions
    {
        public static int Doubled(this int x) => 2 * x;
        public static bool IsMissing(this Shape shape) => shape == null;
    }
}

namespace Shapes
{
    [Flags] enum Access : byte { None, Read, Write, Run = 4 }

    struct Money(decimal amount)
    {
        public decimal Amount = amount;
        public static Money operator +(Money a, Money b) => new(a.Amount + b.Amount);
        public static Money operator -(Money a) => new(-a.Amount);
        public static implicit operator Money(int whole) => new(whole);
        public static explicit operator double(Money money) => (double)money.Amount;
        public void Add(decimal more) => Amount += more;
        public override string ToString() => $"${Amount}";
    }

    struct Level(short height)
    {
        public short Height = height;
        public static implicit operator long(Level level) => level.Height;
        public static implicit operator int(Level level) => level.Height;
        public static Level operator ++(Level level) => new((short)(level.Height + 10));
        public static Level operator --(Level level) => new((short)(level.Height - 10));
    }

    class Program
    {
        const int Limit = 12;
        static string greeting = "hello";
        int field = 4;
        int Property => field * 10;

        static string Take(int x) => "int";
        static string Take(long x) => "long";
        static string Take(double x) => "double";
        static string Take(string x) => "string";
        static string Take(object x) => "object";
        static string Take(Shape x) => "Shape";
        static string Take(Circle x) => "Circle";
        static string Take<T>(List<T> x) => "List of " + typeof(T).Name;
        static string Maybe(int? x) => x?.ToString() ?? "none";
        static string Unclear(int x, long y) => "";
        static string Unclear(long x, int y) => "";
        static string Optional(int x, string y = "y", Access z = Access.Run, decimal w = 1.5m) => $"{x}{y}{z}{w}";
        static int Sum(params int[] all) => all.Sum();
        static T Second<T>(T a, T b) => b;
        static void Swap(ref int a, ref int b) => (a, b) = (b, a);
        static int Fail() => throw new InvalidOperationException("as asked");
        static int Spin() { while (true) greeting += ""; }
        static int Sleep() { Thread.Sleep(Timeout.Infinite); return 0; }
        static int Leave() { Environment.Exit(7); return 0; }
        static int Overflow() => Overflow() + 1;
        static int Elsewhere() => System.Threading.Tasks.Task.Delay(1).ContinueWith(_ => 5).Result;

        static string Show(object value) =>
            value == null ? "null" : $"{value.GetType().Name} {Convert.ToString(value, CultureInfo.InvariantCulture)}";

        static void Case(Func<object> work)
        {
            try { Console.WriteLine("= " + Show(work())); } catch (Exception) { Console.WriteLine("= error"); }
        }

        unsafe void Run<TItem>(TItem item)
        {
            sbyte i1 = -100; byte u1 = 200; short i2 = -30000; ushort u2 = 60000; char letter = 'a';
            int i4 = -2000000007, two = 2, zero = 0; uint u4 = 4000000001;
            long i8 = -9000000000000000001; ulong u8 = 18000000000000000003;
            float r4 = 1.1f; double r8 = -2.7; decimal money = 10.50m; nint native = -3;
            bool yes = true; int? some = 5, none = null; bool? unknown = null;
            string text = "abc", missing = null;
            object boxed = 5, word = "word";
            int[] numbers = [3, 1, 2];
            int[,] grid = { { 1, 2 }, { 3, 4 } };
            var list = new List<string> { "x", "yy" };
            var table = new Table { ["k"] = 9 };
            Shape shape = new Circle(2), nothing = null;
            IShape face = shape;
            Access access = Access.Read | Access.Run;
            Money price = new(2.5m);
            Level level = new(3);
            DateTime day = new(2020, 2, 28);
            (int Id, string Name) pair = (1, "one");
            Func<int, int> square = x => x * x;
            int* pointer = stackalloc int[] { 7, 8 };
            static int Triple(int x) => 3 * x;
            int WithField(int x) => x + field;
            Case(() => (item, i1, u1, i2, u2, letter, i4, two, zero, u4, i8, u8, r4, r8, money, native));
            Console.WriteLine("ready"); // @ready
            /* CASES */
        }

        static void Main() => new Program().Run(1.5f);
    }
}
