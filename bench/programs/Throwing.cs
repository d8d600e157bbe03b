// Once a debugger is attached, prints the mean seconds that it takes to throw and catch.
using System;
using System.Diagnostics;
using System.Globalization;
using System.Threading;

static class Throwing
{
    const int Count = 300;

    static void Throw() => throw new InvalidOperationException();

    static void ThrowAndCatch(int count)
    {
        for (int i = 0; i < count; i++)
            try { Throw(); } catch (InvalidOperationException) { }
    }

    static void Main()
    {
        Console.WriteLine("waiting");
        while (!Debugger.IsAttached) Thread.Sleep(10);
        ThrowAndCatch(10);
        var watch = Stopwatch.StartNew();
        ThrowAndCatch(Count);
        double seconds = watch.Elapsed.TotalSeconds / Count;
        Console.WriteLine("each " + seconds.ToString(CultureInfo.InvariantCulture));
    }
}
