// Says what the runtime itself shows about the code that it runs.
using System;
using System.Diagnostics;
using System.Runtime;
using System.Runtime.CompilerServices;

static class App
{
    // Only debuggable code, and the JIT's first tier, keep a local's object after its last use.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static bool KeepsLocals()
    {
        var local = new object();
        var weak = new WeakReference(local);
        GC.Collect();
        return weak.IsAlive;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Twice(int number) => 2 * number;

    static string Origin(Func<int, int> method)
    {
        long before = JitInfo.GetCompiledMethodCount(currentThread: true);
        method(1);
        return JitInfo.GetCompiledMethodCount(currentThread: true) == before ? "precompiled" : "jit";
    }

    static void Main(string[] arguments)
    {
        Console.WriteLine($"app={Origin(Twice)} library={Origin(Library.Thrice)}");
        if (Array.IndexOf(arguments, "locals") >= 0)
            Console.WriteLine(KeepsLocals() ? "debuggable" : "optimised");
        if (Array.IndexOf(arguments, "line") >= 0)
            Console.WriteLine(new StackFrame(0, needFileInfo: true).GetFileLineNumber());
        while (Console.ReadLine() is string line)
            Console.WriteLine(Library.Thrice(line.Length));
    }
}
