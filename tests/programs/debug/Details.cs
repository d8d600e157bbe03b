// Frames and values that are easy to get slightly wrong.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Threading;

class Outer<A> { public class Inner<B> { } public class Plain { } }

[DebuggerTypeProxy(typeof(Holder<>.View<>))]
class Holder<T>
{
    public int raw = 1;
    class View<M>(Holder<M> holder) { public int Shown => holder.raw + 1; int secret = 3; }
}

[DebuggerTypeProxy("View")]
class Brief
{
    [DebuggerBrowsable(DebuggerBrowsableState.Never)] public int never = 4;
    class View(Brief brief) { public int Shown => brief.never + 1; }
}

class Counted { public static int count = 6; public int Twice => count * 2; }

class Resource : IDisposable
{
    public void Dispose() { } // @dispose
}

static class Details
{
    static int limit = 3;

    static int Slow() { Thread.Sleep(2500); return 5; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static double Scale(int times, double by, float and) => times * by * and;

    static void Finally()
    {
        try { }
        finally
        {
            try { }
            finally
            {
                Console.Write(""); // @finally
            }
        }
        using (new Resource()) { }
    }

    static void Main()
    {
        var inner = new Outer<char>.Inner<int>();
        var plain = new Outer<char>.Plain();
        var keys = new Dictionary<int, string>().Keys;
        var holder = new Holder<int>();
        var brief = new Brief();
        Counted none = null, some = new();
        Finally(); // @values
        for (int i = 1; i < 6; i++)
            Scale(i, 2.5, 3.5f); // @round
    }
}
