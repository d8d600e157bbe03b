// Async methods that await each other in every way, and threads that hold locks.
// The first argument chooses the part to run.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

static class Tasks
{
    static async Task<int> Leaf(int depth)
    {
        await Task.Delay(100);
        return depth + 1; // @leaf
    }

    static int Plain()
    {
        Thread.Sleep(100);
        return 4; // @plain
    } // @plain-end

    static async ValueTask<T> ByValue<T>(T label)
    {
        var kept = $"kept {label}";
        await Leaf(2).ConfigureAwait(false); // @by-value
        GC.KeepAlive(kept);
        return label;
    }

    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder))]
    static async ValueTask Pooled() => await ByValue(7L); // @pooled

    static async IAsyncEnumerable<int> Items()
    {
        await Pooled(); // @items
        yield return 1; // @first-item
        yield return 2;
    }

    static async Task Consume()
    {
        await foreach (var item in Items()) // @consume
            GC.KeepAlive(item); // @item
    }

    static async Task Chain()
    {
        await Task.WhenAll(Task.Delay(1), Task.Run(Consume)); // @chain
    }

    static async Task Combine()
    {
        await Task.WhenAll(Leaf(0), Task.Delay(1)); // @all
        await Task.Run(() => Leaf(0)); // @run
        await Leaf(0).WaitAsync(TimeSpan.FromMinutes(1)); // @wait
        await Task.WhenAny(Leaf(0), Task.Delay(-1)); // @any
        var early = Leaf(0);
        await Task.Delay(400);
        GC.KeepAlive(await Task.WhenAll(early, Task.FromResult(1))); // @late
        await Task.Run(Plain); // @delegate
        Console.WriteLine("after");
    }

    static async Task Fail(string message)
    {
        await Task.Delay(50);
        throw new FormatException(message); // @fail
    }

    static async Task Relay() => await Fail("relayed"); // @relay

    static async Task Reflected()
    {
        await Task.Delay(50);
        throw new FormatException("reflected");
    }

    static async Task Throwing()
    {
        try { await Fail("awaited"); } catch (FormatException) { }
        try { await Task.WhenAll(Fail("combined"), Task.Delay(1)); } catch (FormatException) { }
        var stored = Fail("stored");
        await Task.Delay(200);
        try { await stored; } catch (FormatException) { }
        await Relay().ContinueWith(_ => { });
        var flags = System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Static;
        var task = (Task)typeof(Tasks).GetMethod(nameof(Reflected), flags).Invoke(null, null);
        Task.WaitAny(task);
    }

    static async Task Forever(int wait) => await Task.Delay(wait); // @forever

    static async Task Gated(SemaphoreSlim gate) => await gate.WaitAsync(); // @gated

    static async Task Both() => await Task.WhenAll(Forever(-1), Gated(new(0))); // @both

    static async Task Outer() => await Both(); // @outer

    static readonly object first = new List<int>();
    static readonly Lock second = new();

    static async Task Hang()
    {
        await Leaf(0);
        var pending = Outer();
        var both = new Barrier(2);
        Thread[] threads = [
            new(() => { lock (first) { both.SignalAndWait(); lock (second) { } } }) { Name = "A" },
            new(() => { lock (second) { both.SignalAndWait(); lock (first) { } } }) { Name = "B" },
        ];
        foreach (var thread in threads)
            thread.Start();
        await Task.Delay(500);
        lock (threads)
            GC.KeepAlive(pending); // @hung
    }

    static volatile int ticks;

    static void Tick()
    {
        new Thread(() => { while (true) { ticks++; Thread.Sleep(1); } })
            { IsBackground = true, Name = "Ticker" }.Start();
        while (ticks == 0) { }
        for (int round = 0; round < 3; round++)
        {
            int before = ticks; // @ticking
            Thread.Sleep(100);
            Console.WriteLine(ticks - before > 1 ? "ticked" : "stood still");
        }
    }

    static async Task Main(string[] args)
    {
        if (args[0] == "tick")
            Tick();
        else
            await (args[0] switch { "chain" => Chain(), "combine" => Combine(), "throw" => Throwing(), _ => Hang() }); // @main
    }
}
