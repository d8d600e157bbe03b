// A result of each shape that the calling conventions treat differently.
using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;

struct Bytes { public byte A, B, C; }
struct Lone { public float X; }
struct Floats { public float X, Y, Z; }
struct Doubles { public double W, X, Y, Z; }
struct Mixed { public double X; public int N; }
struct Shared { public int N; public float X; public double Y; }
struct Nested { public Lone First; public Lone Second; }
struct Named { public string Name; public int N; }
struct Large { public string Name; public long A, B; public int[] Items; }
[StructLayout(LayoutKind.Sequential, Pack = 1)] struct Packed { public byte A; public int N; }
[StructLayout(LayoutKind.Explicit)]
struct Union { [FieldOffset(0)] public float X; [FieldOffset(0)] public int N; }
[InlineArray(3)] struct Three { float first; }
enum Colour : byte { Red, Green }

static class Results
{
    const MethodImplOptions Called = MethodImplOptions.NoInlining;
    static long cell;
    static object sink;

    [MethodImpl(Called)] static decimal MakeDecimal() => -1.5m;
    [MethodImpl(Called)] static float MakeFloat() => 2.5f;
    [MethodImpl(Called)] static sbyte MakeSByte() => -3;
    [MethodImpl(Called)] static Colour MakeColour() => Colour.Green;
    [MethodImpl(Called)] static string MakeNull() => null;
    [MethodImpl(Called)] static ref long MakeRef() => ref cell;
    [MethodImpl(Called)] static int? MakeNullable() => 8;
    [MethodImpl(Called)] static Bytes MakeBytes() => new() { A = 1, B = 2, C = 3 };
    [MethodImpl(Called)] static Lone MakeLone() => new() { X = 1.5f };
    [MethodImpl(Called)] static Floats MakeFloats() => new() { X = 1, Y = 2, Z = 3 };
    [MethodImpl(Called)] static Doubles MakeDoubles() => new() { W = 1, X = 2, Y = 3, Z = 4 };
    [MethodImpl(Called)] static Mixed MakeMixed() => new() { X = 0.5, N = 6 };
    [MethodImpl(Called)] static Shared MakeShared() => new() { N = 1, X = 2, Y = 3 };
    [MethodImpl(Called)] static Nested MakeNested() => new() { First = { X = 1 }, Second = { X = 2 } };
    [MethodImpl(Called)] static Packed MakePacked() => new() { A = 1, N = 2 };
    [MethodImpl(Called)] static Union MakeUnion() => new() { X = 1 };
    [MethodImpl(Called)] static Three MakeThree() { var t = new Three(); t[2] = 9; return t; }
    [MethodImpl(Called)] static Vector2 MakeVector2() => new(1, 2);
    [MethodImpl(Called)] static Vector128<int> MakeVector128() => Vector128.Create(1, 2, 3, 4);
    [MethodImpl(Called)] static Int128 MakeInt128() => new(1, 2);
    [MethodImpl(Called)] static DateTime MakeDate() => new(2020, 1, 2);
    [MethodImpl(Called)] static (T, double) MakePair<T>(T first) => (first, 0.25);
    [MethodImpl(Called)] static ReadOnlySpan<char> MakeSpan() => "abcd".AsSpan(1, 2);
    [MethodImpl(Called)] static Named MakeNamed() => new() { Name = new string('n', 2), N = 4 };

    [MethodImpl(Called)]
    static Large MakeLarge() => new() { Name = new string('l', 3), A = 1, B = 2, Items = [5] };

    static string Describe(Large large) => large.Name + large.B;

    static int Collect()
    {
        GC.Collect(2, GCCollectionMode.Forced, true, true);
        return 0;
    }

    [MethodImpl(Called)]
    static void All(bool breaks)
    {
        if (breaks) System.Diagnostics.Debugger.Break();
        sink = new object[] { // @all
            MakeDecimal(), MakeFloat(), MakeSByte(), MakeColour(), MakeNull(), MakeRef(),
            MakeNullable(), MakeBytes(), MakeLone(), MakeFloats(), MakeDoubles(), MakeMixed(),
            MakeShared(), MakeNested(), MakePacked(), MakeUnion(), MakeThree(), MakeVector2(),
            MakeVector128(), MakeInt128(), MakeDate(), MakePair(1.5f), MakeNamed(), MakeLarge(),
            Collect(),
        };
        sink = MakeLarge(); // @large
        sink = MakeSpan().Length;
        sink = MakeFloat() + MakeSByte();
        sink = null;
    }

    static void Fail() => throw new FormatException();

    static int Guarded(int n)
    {
        try { Fail(); } // @try
        catch (FormatException) { n++; } // @catch
        finally { cell++; }
        return n;
    } // @end

    static void Main(string[] args)
    {
        cell = 7;
        All(args.Length > 0);
        Console.WriteLine(Describe(default));
        cell = Guarded(1); cell = -1; // @caller
    }
}
