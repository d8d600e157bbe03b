// Nearly fills the stack of each kind of thread, and gives native code too small a variable.
// A comment that starts with @ names its line for the tests.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

unsafe class Program
{
    [ThreadStatic] static long deepest;

    static int Descend(int depth)
    {
        if (depth == 0)
        {
            deepest = (long)&depth;
            return RuntimeHelpers.TryEnsureSufficientExecutionStack() ? 0 : -1000; // @bottom
        }
        return Math.Max(depth % 7 + depth % 5 * 2L > 3.0 ? 1 : 0, Descend(depth - 1) + depth % 2) % 9;
    }

    static void Fill(string name, int depth) => Console.WriteLine($"{name} {Descend(depth)}");

    static void OnThread(int size, Action action)
    {
        var thread = new Thread(() => action(), size);
        thread.Start();
        thread.Join();
    }

    static long FrameSize()
    {
        Descend(0);
        long top = deepest;
        Descend(1);
        return top - deepest;
    }

    // Each of these writes eight bytes.
    [DllImport("libc")] static extern long time(out int seconds);
    [DllImport("libc")] static extern long time(short* seconds);

    static void Overwrite()
    {
        int first = 7; // @overwrite
        time(out int seconds);
        int second = 8;
        short little;
        time(&little);
        Console.WriteLine($"kept {first + 0} {second + 0}");
    }

    static void Main(string[] args)
    {
        if (args.Length == 0)
        {
            Console.WriteLine(FrameSize());
            return;
        }
        int perMegabyte = int.Parse(args[0]);
        for (int i = 0; args.Length > 1 && i < 150; i++) // The code that starts them gets hot.
            OnThread(0, () => Thread.Sleep(2));
        if (args.Length > 1)
            Debugger.Break();
        Overwrite();
        Fill("main", 8 * perMegabyte);
        using var done = new ManualResetEventSlim();
        ThreadPool.QueueUserWorkItem(_ => { Fill("pool", 8 * perMegabyte); done.Set(); });
        done.Wait();
        OnThread(0, () => Fill("default", 8 * perMegabyte));
        OnThread(1 << 20, () => Fill("small", perMegabyte));
    }
}
