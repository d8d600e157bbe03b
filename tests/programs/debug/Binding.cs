// Expressions whose values depend on what the compiler knows, and not on what the objects really are.
// The tests put them in place of CASES. A comment that starts with @ names its line.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;

static class FarExtensions
{
    public static string Near(this int x) => "far";
    public static string Wide(this long x) => "long";
    public static string Wide(this object x) => "object";
    public static string Sound(this Binding.Animal animal) => "extension";
    public static string Secret(this Binding.Animal animal) => "extension";
}

namespace Binding
{
    static class NearExtensions { public static string Near(this object x) => "near"; }

    enum Small : byte { Zero, One, Top = 255 }
    enum Plain { Zero, One, Uno = 1, Minus = -1 }

    class Animal
    {
        public string Name = "animal", Hidden = "public";
        public Animal Friend;
        public int Legs => 4;
        public Counter Tally { get; set; }
        public readonly Counter Fixed;
        public string Feed(long x) => "long";
        string Feed(int x) => "private int";
        string Secret() => "private";
        public override string ToString() => "an animal";
        public static string operator +(Animal a, Animal b) => "animals";
        public static string operator -(Animal a) => "-animal";
        public static explicit operator int(Animal a) => a is null ? -1 : 1;
    }

    class Dog : Animal
    {
        public new string Name = "dog";
        new string Hidden = "private";
        public string Sound() => Hidden;
        public new string ToString() => "hidden";
        public static string operator +(Dog a, Dog b) => "dogs";
        public static string operator -(Dog a) => "-dog";
        public static explicit operator int(Dog a) => 2;
    }

    record Point(int X, int Y);

    class Gone
    {
        public static bool operator ==(Gone a, Gone b) => true;
        public static bool operator !=(Gone a, Gone b) => false;
    }

    class Label : IFormattable
    {
        public static implicit operator string(Label label) => "converted";
        public override string ToString() => "plain";
        public string ToString(string format, IFormatProvider provider) => "formatted";
    }

    struct Counter
    {
        public int Count;
        public int Bump() => ++Count;
        public static int operator +(Counter a, int b) => 100 * a.Count + b;
        public static long operator -(in Counter a, in long b) => a.Count - b;
    }

    record struct Guarded(int N)
    {
        public static string operator +(Guarded a, Guarded b) => "+";
        public static string operator checked +(Guarded a, Guarded b) => "checked +";
        public static string operator *(Guarded a, Guarded b) => "*";
        public static string operator -(Guarded a) => "-";
        public static string operator checked -(Guarded a) => "checked -";
        public static Guarded operator ++(Guarded a) => new(a.N + 1);
        public static Guarded operator checked ++(Guarded a) => new(a.N + 100);
        public static explicit operator byte(Guarded a) => 1;
        public static explicit operator checked byte(Guarded a) => 2;
    }

    record struct Source(string Via)
    {
        public static implicit operator Source(long x) => new("long");
        public static implicit operator Source(double x) => new("double");
        public static implicit operator Source(short x) => new("short");
        public static explicit operator Source(string x) => new("string");
        public static explicit operator Source(Animal x) => new("animal");
    }

    struct Target
    {
        public static implicit operator long(Target x) => 8;
        public static implicit operator short(Target x) => 2;
        public static explicit operator int(Target x) => 300;
        public static explicit operator float(Target x) => 4.5f;
    }

    record struct Truth(int N)
    {
        public static bool operator true(Truth x) => x.N > 0;
        public static bool operator false(Truth x) => x.N <= 0;
        public static Truth operator &(Truth a, Truth b) => new(a.N * b.N);
        public static Truth operator |(Truth a, Truth b) => new(a.N + b.N);
    }

    class Total
    {
        public int Sum;
        public void operator +=(int x) => Sum += x;
        public void operator checked +=(int x) => Sum += 100 * x;
        public void operator ++() => Sum++;
        public static Total operator +(Total a, int x) => new() { Sum = -1 };
    }

    class Torn
    {
        public static implicit operator Torn(Twin x) => null;
        public static implicit operator float(Torn x) => 1;
        public static implicit operator decimal(Torn x) => 2;
        public int this[int x] => 1;
        public int this[Index x] => 2;
        public int Count => 3;
    }

    class Twin { public static implicit operator Torn(Twin x) => null; }

    class Box<T>
    {
        public string Put(T x) => "T";
        public string Put(int x) => "int";
    }

    class Base<TOwn>
    {
        protected TOwn own;
        string mine = "base";
        static string changing = "a";
        int sets;
        string Lazy { get => "there"; set => sets++; }

        string Who() => "base";
        static string Kind(Base<TOwn> x) => "Base";
        static string Kind(Derived x) => "Derived";
        static string Take(int x) => "int";
        static string Take(int? x) => "int?";
        static string Take(long x) => "long";
        static string Take(double x) => "double";
        static string Take(string x) => "string";
        static string Take(object x) => "object";
        static string Take(Animal x) => "Animal";
        static string Take(Dog x) => "Dog";
        static string TypeOf<T>(T x) => typeof(T).ToString();
        static string Shape<T>(T x) => "T";
        static string Shape<T>(List<T> x) => "List<T>";
        static string Only<T>(T x) where T : struct => "struct";
        static string Only(object x) => "object";
        static string Pass(ref int x) => "ref";
        static string Pass(int x) => "value";
        static string Read(in long x) => "in " + x;
        static object Same(object x) => x;
        static string Look(in object x) => $"in {x}";
        static string Both(in int x) => "in";
        static string Both(int x) => "value";
        static string Signed(uint? x) => "uint?";
        static string Signed(int? x) => "int?";
        static string Rank(int x) => "int";
        [OverloadResolutionPriority(1)] static string Rank(long x) => "long";
        static string Items(ReadOnlySpan<int> x) => "span";
        static string Items(IEnumerable<int> x) => "sequence";
        static string Many(params int[] x) => "array";
        static string Many(params ReadOnlySpan<int> x) => "span";
        static string Caller([CallerMemberName] string name = "") => name;
        static string Via(Source x) => x.Via;
        static int First(Counter a, int b) => a.Count;
        static double Half() => 0.5;
        static string Change() => changing += "b";

        static string Show(object value) =>
            value == null ? "null" : $"{value.GetType().Name} {Convert.ToString(value, CultureInfo.InvariantCulture)}";

        public unsafe void Run<TNumber, TAnimal, TText>(TNumber number, TAnimal pet, TText first, TText second)
            where TAnimal : Animal where TText : class
        {
            byte u1 = 200; sbyte i1 = -100; short i2 = -3; char letter = 'a'; int two = 2, most = int.MaxValue;
            uint u4 = 4000000001; long i8 = 9007199791611905; ulong u8 = 9223372586610589697;
            float r4 = 0.1f; double r8 = -2.5, huge = 1e30; decimal money = 1.50m; nint native = -3; nuint size = 3;
            bool yes = true; bool? unknown = null; int? some = 5, none = null; byte? little = 7; double? real = null;
            string text = "abc", built = new("abc"), missing = null;
            object boxed = 5, twin = 5, same = boxed, word = text, copy = built, boxedSmall = Small.One, nothing = null, wide = 5L;
            dynamic late = 5, later = 5;
            Small small = Small.One, top = Small.Top; Plain plain = Plain.One; Small? maybeSmall = null;
            Dog dog = new(); Animal animal = dog, stray = null;
            Point point = new(1, 2), equal = new(1, 2); object boxedPoint = equal;
            Gone gone = new(); Label label = new(); Torn torn = new(); Twin other = new(); Total total = new();
            Guarded guarded = new(1); Target target = new(); Target? maybeTarget = target, noTarget = null;
            Truth truth = new(3), lie = new(0);
            Counter counter = new(); Counter? maybeCounter = counter, noCounter = null; object boxedCounter = counter;
            var counters = new List<Counter> { new() }; var row = new Counter[1];
            Int128 big = Int128.MaxValue, one = 1; UInt128 zero = 0; Half half = (Half)1.5;
            DateTime? day = new DateTime(2020, 1, 2), never = null; TimeSpan hour = TimeSpan.FromHours(1);
            int[] numbers = [3, 1, 2]; object[] objects = new string[] { "x" };
            var list = new List<int> { 1, 2, 3 }; IEnumerable<int> sequence = list; IList untyped = list;
            (int A, int B) pair = (1, 2); (int B, int A) swapped = pair; (int, int)? noPair = null;
            Action act = () => { }, alike = (Action)act.Clone();
            int* nowhere = null;
            TNumber captured = number;
            Func<TNumber> capture = () => captured;
            Console.WriteLine("ready"); // @ready
            /* CASES */
        }
    }

    class Derived : Base<int>
    {
        string mine = "derived";
        public string Who() => mine;

        static void Main()
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NegativeSign = "~";
            CultureInfo.CurrentCulture = culture;
            new Derived().Run(7, new Dog(), "abc", new string("abc"));
        }
    }
}
