// Methods with blocks beside methods that only work as they do when optimised. Each line that this
// prints is `name value`.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;

const int Deep = 10_000_000;
int total = 41;
#if IL
ldloc total
ldc.i4.1 // @one
add
stloc total
#endif
Console.WriteLine($"top {total}");
Console.WriteLine($"allocated {Allocated()}");
Console.WriteLine($"tail {Calls.Even(Deep)} {Calls.Down(Deep)}");
Console.WriteLine($"merged {Closures.Merged(2)}");
Console.WriteLine($"shared {Closures.Shared()}");
Console.WriteLine($"renumbered {Closures.Renumbered()} {Closures.RenumberedAround()}");
Console.WriteLine($"data {Closures.Data(1)} {Closures.Dynamic("abc")}");
Console.WriteLine($"parts {new Parts<string>().Count} {new Parts<int>(1).Count} {Hidden.Seven()}");
Console.WriteLine($"stream {await Closures.Sum(Closures.Stream(3))}");

static async ValueTask<int> Cached(int key)
{
    if (key < 0)
        await Task.Yield();
    return key;
}

static long Allocated()
{
    _ = Cached(1).Result;
    long before = GC.GetAllocatedBytesForCurrentThread();
    _ = Cached(1).Result;
    return GC.GetAllocatedBytesForCurrentThread() - before;
}

static class Calls
{
    const MethodImplOptions Optimised = MethodImplOptions.AggressiveOptimization;
    static int steps;

    [MethodImpl(Optimised)]
    public static bool Even(int n)
    {
#if IL
        nop
#endif
        return n == 0 ? true : Odd(n - 1);
    }

    [MethodImpl(Optimised)]
    static bool Odd(int n) => n == 0 ? false : Even(n - 1);

    public static int Down(int n)
    {
        Step(n);
        return steps;
    }

    // The block after the first call must run, and the second call is a tail call.
    [MethodImpl(Optimised)]
    static void Step(int n)
    {
        if (n == 0)
        {
            GC.KeepAlive(null);
#if IL
            ldsfld steps
            neg
            stsfld steps
#endif
        }
        else
        {
            steps++;
            Step(n - 1);
        }
    }
}

static class Closures
{
    // An optimised build keeps `outer` and `inner` in one closure, and an unoptimised one in two.
    public static int Merged(int start)
    {
        int outer = start;
        {
            int inner = 10;
            Func<int> scale = () =>
            {
#if IL
                ldloc outer
                ldloc inner
                mul
                stloc outer
#endif
                return outer + inner;
            };
            return scale() + outer;
        }
    }

    // Both builds make the same closures, so only the lambdas with blocks change.
    public static int Shared()
    {
        int count = 1;
        Action twice = () => count *= 2;
        Action more = () =>
        {
#if IL
            ldloc count
            ldc.i4.3
            add
            stloc count
#endif
            count++;
        };
        more();
        twice();
        return new[] { count }.Select(n => n + 1).Sum(n =>
        {
#if IL
            ldarg n
            dup
            mul
            starg n
#endif
            return n;
        });
    }

    static int Call(Func<int> function) => function();

    static int Await(Func<Task<int>> function) => function().Result;

    // A lambda in a condition gets a later number in an unoptimised build than in an optimised one.
    public static int Renumbered()
    {
#if IL
        nop
#endif
        if (Await(async () => await Task.FromResult(1)) != 1)
            return 0;
        return Await(async () => await Task.FromResult(2));
    }

    public static int RenumberedAround()
    {
        if (Call(() => 1) != 1)
            return 0;
        return Call(() =>
        {
#if IL
            nop
#endif
            return 3;
        });
    }

    public static int Data(int index)
    {
        ReadOnlySpan<int> primes = [2, 3, 5, 7];
        var pair = new { Index = index, Name = index.ToString() };
        int found = 0;
#if IL
        ldc.i4.2
        stloc found
#endif
        return primes[pair.Index + found];
    }

    public static int Dynamic(dynamic text)
    {
        int more = 0;
#if IL
        ldc.i4.1
        stloc more
#endif
        return text.Length + more;
    }

    public static async IAsyncEnumerable<int> Stream(int count)
    {
        for (int i = 0; i < count; i++)
        {
            int item = 0;
#if IL
            ldloc i
            ldc.i4.s 10
            mul
            stloc item
#endif
            await Task.Yield();
            yield return item;
        }
    }

    public static async Task<int> Sum(IAsyncEnumerable<int> items)
    {
        int sum = 0;
        await foreach (int item in items)
            sum += item;
        return sum;
    }
}

partial class Parts<T>
{
    public int Count = new[] { 1, 2 }.Sum(n => n);

    public Parts(int more) => Grow(more);

    partial void Grow(int more);
}

partial class Parts<T>
{
    public Parts()
    {
#if IL
        ldarg.0
        ldc.i4.5
        stfld Count
#endif
    }

    partial void Grow(int more)
    {
#if IL
        ldarg more
        ldc.i4.1
        add
        starg more
#endif
        Count += more;
    }
}

file static class Hidden
{
    public static int Seven()
    {
#if IL
        ldc.i4.7
        ret
#else
        throw null;
#endif
    }
}
