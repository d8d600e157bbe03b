// Members that would change or block the program, if showing an object called them.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

class Counter
{
    public static int Calls;
    int count;

    public int Next => ++count;
    public int Shared => Interlocked.Increment(ref Calls);
    public int Count => count;
    public override string ToString() => $"call {++count}";
}

class Talker
{
    public int Quiet => 5;
    public int Loud { get { Console.WriteLine("getter ran"); return 6; } }
    public bool OnDisk => File.Exists("/");
    public int Exits { get { Environment.Exit(3); return 0; } }
    public int Recursive => Recursive + 1;
    public override string ToString() { Console.WriteLine("ToString ran"); return "talker"; }
}

class Guarded
{
    public readonly object Gate = new();
    public readonly SemaphoreSlim Turn = new(0);

    public int Locked { get { lock (Gate) return 7; } }
    public int Waiting { get { Turn.Wait(); return 8; } }
}

[DebuggerTypeProxy(typeof(View))]
class Proxied
{
    public int Own = 1;

    class View
    {
        public View(Proxied proxied) => Console.WriteLine("proxy ran");
        public int Seen => 2;
    }
}

class Scaled
{
    public int Percent { get => field * 100; set; } = 3;
}

class Hidden
{
    [DebuggerBrowsable(DebuggerBrowsableState.RootHidden)] public int Plain = 4;
}

static class Untouched
{
    public static int Number = 9;
    static Untouched() => Console.WriteLine("initialised");
}

static class Pure
{
    public static int Number = 10;
    static Pure() => Number++;
}

class Custom(string detail) : Exception("base text")
{
    public override string Message => $"real {detail}";
}

class Harmful
{
    static IEnumerable<int> Numbers()
    {
        Console.WriteLine("enumerated");
        yield return 1;
    }

    static void Hold(object gate)
    {
        var held = new ManualResetEventSlim();
        new Thread(() => { lock (gate) { held.Set(); Thread.Sleep(Timeout.Infinite); } }) { IsBackground = true }.Start();
        held.Wait();
    }

    static void Statics()
    {
        Console.WriteLine(Untouched.Number + Pure.Number);
    }

    static void Objects()
    {
        var counter = new Counter();
        var talker = new Talker();
        var guarded = new Guarded();
        var proxied = new Proxied();
        var lazy = new Lazy<int>(() => 11 + Counter.Calls++);
        var query = Numbers().Select(number => number + 1);
        var scaled = new Scaled();
        var hidden = new Hidden();
        Hold(guarded.Gate);
        Console.WriteLine($"{counter.Count} {Counter.Calls} {lazy.IsValueCreated} {lazy.Value}"); // @ready
    }

    static void Huge()
    {
        string text = new('x', 200_000_000);
        Console.WriteLine(text.Length); // @huge
    }

    static void Main(string[] args)
    {
        if (args is ["huge"])
            Huge();
        Objects();
        Statics();
        try
        {
            throw new Custom("text"); // @throw
        }
        catch (Exception e)
        {
            Console.WriteLine(e.Message);
        }
    }
}
