// Constants of every type: in fields, as default arguments, as operands and in the PDB.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

[Flags]
enum Access : byte { None, Read = 1, Write = 2, All = 255 }
enum Distance : long { Far = long.MinValue }

static class Constants
{
    public const bool Yes = true;
    public const char Surrogate = '\uD800';
    public const sbyte Tiny = sbyte.MinValue;
    public const ushort Wide = ushort.MaxValue;
    public const uint Large = uint.MaxValue;
    public const ulong Huge = ulong.MaxValue;
    public const float Third = 1f / 3;
    public const double NegativeZero = -0.0, NotANumber = double.NaN, Whole = 4607182418800017408;
    public const decimal Price = -19.990m;
    public const string Empty = "", Missing = null, Odd = "\0\t\"\\ \u00e9\u4e16\U0001F600\uDC00";
    public const object Nothing = null;

    // Names that are keywords of ILAsm, or lie outside ASCII.
    static int @class = 1, ldarg = 2, int32 = 3, Größe = 4, 変数 = 5;

    public static void Run()
    {
        Locals();
        Defaults();
        double[] doubles = [NegativeZero, NotANumber, Whole, double.Epsilon, double.NegativeInfinity];
        foreach (var value in doubles)
            Console.WriteLine(Bits(value));
        Console.WriteLine($"{Bits(-0.0)} {Bits(double.NaN)} {Bits(1e308)} {Bits(float.Epsilon)}");
        Console.WriteLine(Convert.ToHexString(MemoryMarshal.AsBytes(Odd.AsSpan())));
        foreach (var field in typeof(Constants).GetFields())
            Console.WriteLine($"{field.Name} = {field.GetValue(null)}");
        Console.WriteLine(@class + ldarg + int32 + Größe + 変数);
    }

    static string Bits(double value) => BitConverter.DoubleToInt64Bits(value).ToString("x16");

    static void Locals()
    {
        const bool flag = true;
        const char letter = 'é';
        const sbyte i1 = -1;
        const byte u1 = 200;
        const short i2 = -300;
        const ushort u2 = 60000;
        const int i4 = int.MinValue;
        const uint u4 = 4000000000;
        const long i8 = long.MinValue;
        const ulong u8 = ulong.MaxValue;
        const nint native = 5;
        Console.WriteLine($"{flag} {letter} {i1} {u1} {i2} {u2} {i4} {u4} {i8} {u8} {native}");
        {
            const float single = float.NaN;
            const double real = -0.0;
            const decimal money = 79228162514264337593543950.335m;
            const Access access = Access.Read | Access.Write;
            const Distance distance = Distance.Far;
            const DayOfWeek day = DayOfWeek.Friday;
            Console.WriteLine($"{single} {real} {money} {access} {distance} {day}");
        }
        {
            const string text = "line\n\uD800", empty = "", absent = null;
            const object noObject = null;
            const Version noVersion = null;
            const int[] noArray = null;
            const Numbers noList = null;
            Console.WriteLine($"{text.Length}{empty}{absent}{noObject}{noVersion}{noArray}{noList}");
        }
    }

    static void Defaults(
        [Optional, DateTimeConstant(630822816000000000)] DateTime when,
        decimal amount = 1.50m, Access access = Access.All, string text = "x", int? maybe = 3,
        Point point = default, float ratio = float.PositiveInfinity,
        [CallerMemberName] string caller = null) =>
        Console.WriteLine($"{when:O} {amount} {access} {text} {maybe} {point} {ratio} {caller}");
}
