// Ref structs, pointers, layouts, field data, marshalling and variable arguments.
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

ref struct Cursor(ref int place) : IDisposable
{
    readonly ref int place = ref place;
    public readonly ref int Place => ref place;
    public readonly void Dispose() => place = -place;
}

[InlineArray(4)]
struct Four<T> { T first; }

[StructLayout(LayoutKind.Explicit, Size = 16, Pack = 2)]
unsafe struct Overlay
{
    [FieldOffset(0)] public long Whole;
    [FieldOffset(4)] public int High;
    [FieldOffset(0)] public fixed byte Bytes[8];
}

[StructLayout(LayoutKind.Sequential, CharSet = CharSet.Unicode)]
struct Marshalled
{
    [MarshalAs(UnmanagedType.ByValTStr, SizeConst = 200)] public string Name;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public int[] Plain;
    [MarshalAs(UnmanagedType.ByValArray, SizeConst = 5, ArraySubType = UnmanagedType.I1)]
    public bool[] Flags;
    [MarshalAs(UnmanagedType.U1)] public bool Small;
    [MarshalAs(UnmanagedType.FunctionPtr)] public Action Callback;
}

[ComImport, Guid("6f0e2a53-8c1d-4b7a-9e35-0d4c7b1a9f28")]
[InterfaceType(ComInterfaceType.InterfaceIsIUnknown)]
interface IDescriptors
{
    [PreserveSig]
    [return: MarshalAs(UnmanagedType.Error)]
    int Strings(
        [MarshalAs(UnmanagedType.BStr)] string a, [MarshalAs(UnmanagedType.LPWStr)] string b,
        [MarshalAs(UnmanagedType.LPTStr)] string c, [MarshalAs(UnmanagedType.HString)] string d);

    void Arrays(
        int count, [In, Out, MarshalAs(UnmanagedType.LPArray)] int[] bare,
        [MarshalAs(UnmanagedType.LPArray, SizeParamIndex = 0)] int[] counted,
        [MarshalAs(UnmanagedType.LPArray, SizeConst = 20000)] int[] constant,
        [MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.LPStr, SizeConst = 2,
            SizeParamIndex = 0)] string[] both,
        [MarshalAs(UnmanagedType.SafeArray)] int[] safe,
        [MarshalAs(UnmanagedType.SafeArray, SafeArraySubType = VarEnum.VT_RECORD,
            SafeArrayUserDefinedSubType = typeof(Point))] Point[] records);

    void Objects(
        ref Guid id, [MarshalAs(UnmanagedType.Interface, IidParameterIndex = 0)] out object found,
        [MarshalAs(UnmanagedType.IUnknown)] object unknown,
        [MarshalAs(UnmanagedType.IDispatch)] object dispatch,
        [MarshalAs(UnmanagedType.Struct)] object variant,
        [MarshalAs(UnmanagedType.LPStruct)] Guid guid,
        [MarshalAs(UnmanagedType.VariantBool)] bool flag,
        [MarshalAs(UnmanagedType.SysUInt)] nuint size,
        [MarshalAs(UnmanagedType.CustomMarshaler, MarshalType = "Some.Marshaler",
            MarshalCookie = "crème")] object custom);
}

static unsafe class LowLevel
{
    [DllImport("libc", EntryPoint = "strlen", ExactSpelling = true, SetLastError = true,
        CallingConvention = CallingConvention.Cdecl, BestFitMapping = false,
        ThrowOnUnmappableChar = true, CharSet = CharSet.Ansi)]
    static extern nuint Length([MarshalAs(UnmanagedType.LPUTF8Str)] string text);

    [DllImport("libc")]
    static extern void qsort(
        int* items, nuint count, nuint size, delegate* unmanaged[Cdecl]<int*, int*, int> compare);

    static ReadOnlySpan<byte> OddSized => [1, 2, 3];
    static ReadOnlySpan<long> Aligned => [long.MinValue, 5, long.MaxValue];
    static ReadOnlySpan<short> Shorts => [-1, 2, -3, 4, -5];

    public static void Run()
    {
        RefStructs();
        Pointers();
        Console.WriteLine($"{Length("héllo")} {Marshal.SizeOf<Marshalled>()} {sizeof(Overlay)}");
        Console.WriteLine($"{OddSized[2]} {Aligned[2]} {Shorts[4]} {Encoding.UTF8.GetString("ü8"u8)}");
        int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
        grid[1, 1] += grid[0, 2];
        var reference = __makeref(grid[1, 1]);
        Console.WriteLine($"{__reftype(reference)} {__refvalue(reference, int)}");
        Console.WriteLine(typeof(LowLevel).GetMethod(nameof(Count)).CallingConvention);
    }

    static void Release<T>(scoped T resource) where T : IDisposable, allows ref struct =>
        resource.Dispose();

    static void RefStructs()
    {
        var four = new Four<int>();
        var cursor = new Cursor(ref four[2]);
        cursor.Place = 9;
        Release(cursor);
        Span<int> copy = stackalloc int[4];
        ((Span<int>)four).CopyTo(copy);
        ref readonly var third = ref copy[2];
        Console.WriteLine(third);
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    static int Compare(int* left, int* right) => *left - *right;

    [UnmanagedCallersOnly]
    static int Negate(int value) => -value;

    static ref int Larger(ref int left, in int right) => ref left > right ? ref left : ref Unsafe.AsRef(in right);

    [SkipLocalsInit]
    static void Pointers()
    {
        int[] items = [5, 3, 9, 1, 7];
        fixed (int* first = items)
            qsort(first, (nuint)items.Length, sizeof(int), &Compare);
        delegate*<ref int, in int, ref int> larger = &Larger;
        delegate* unmanaged<int, int> negate = &Negate;
        var absolute = (delegate* unmanaged[Cdecl, SuppressGCTransition]<int, int>)
            NativeLibrary.GetExport(NativeLibrary.Load("libc.so.6"), "abs");
        larger(ref items[0], in items[1]) = absolute(negate(8));
        var overlay = new Overlay { Whole = 0x0102030405060708 };
        Console.WriteLine($"{string.Join(",", items)} {overlay.High:x} {overlay.Bytes[1]}");
    }

    // The runtime on Linux refuses variable arguments, so these two are never called.
    public static int Count(int first, __arglist) => new ArgIterator(__arglist).GetRemainingCount();
    public static int CallCount() => Count(1, __arglist(2.0, "three")) + Count(1, __arglist());
}
