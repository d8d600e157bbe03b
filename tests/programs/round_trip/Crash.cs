// Dies of an exception that passes through a lambda, an iterator and an async method.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

static class Crash
{
    static void Main()
    {
        var pending = Total(3);
        pending.GetAwaiter().GetResult(); // frame of Main
    }

    static async Task Total(int start)
    {
        var total = 0;
        await Task.Yield();
        foreach (var share in Shares(start, value => 12 / value)) // frames of Total and the lambda
            total += share;
    }

    static IEnumerable<int> Shares(int start, Func<int, int> divide)
    {
        for (var value = start; ; value--)
        {
            var share = divide(value); // frame of Shares
            yield return share;
        }
    }
}
