// What the compiler lowers into classes of its own: async methods, iterators and closures.
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Threading.Tasks;

static class StateMachines
{
    sealed class Lease(string name) : IAsyncDisposable
    {
        public async ValueTask DisposeAsync()
        {
            await Task.Yield();
            Console.WriteLine($"released {name}");
        }
    }

    public static async Task Run()
    {
        await using var lease = new Lease("lease");
        Console.WriteLine(await Sum(4));
        await foreach (var (index, square) in Squares(3))
            Console.WriteLine($"{index} squared is {square}");
        Console.WriteLine(string.Join(",", Fibonacci().Take(8)));
        Console.WriteLine(await Recover<FormatException>(() => int.Parse("x")));
        var finished = new TaskCompletionSource<string>();
        Notify(finished);
        Console.WriteLine(await finished.Task);
        Closures(3);
    }

    static async Task<int> Sum(int count)
    {
        var total = 0;
        for (var i = 1; i <= count; i++)
        {
            var doubled = i * 2;
            await Task.Yield();
            total += doubled + await Task.FromResult(i);
        }
        {
            (int low, int high) range = (total, total + 1);
            await Task.Delay(1);
            return range.low + range.high;
        }
    }

    static async IAsyncEnumerable<(int Index, int Square)> Squares(int count)
    {
        for (var i = 0; i < count; i++)
        {
            await Task.Yield();
            yield return (i, i * i);
        }
    }

    static IEnumerable<long> Fibonacci()
    {
        long current = 0, next = 1;
        try
        {
            while (true)
            {
                yield return current;
                (current, next) = (next, current + next);
            }
        }
        finally
        {
            Console.WriteLine($"stopped at {current}");
        }
    }

    static async ValueTask<string> Recover<TError>(Func<int> action) where TError : Exception
    {
        try
        {
            return action().ToString();
        }
        catch (TError error)
        {
            await Task.Yield();
            return error.GetType().Name;
        }
        finally
        {
            await Task.Yield();
        }
    }

    // Only an async void method has a catch handler in its stepping record.
    static async void Notify(TaskCompletionSource<string> finished)
    {
        await Task.Yield();
        finished.SetResult("notified");
    }

    static void Closures(int step)
    {
        var counters = new List<Func<int>>();
        foreach (var start in new Numbers { 10, 20 })
        {
            var count = start;
            counters.Add(() => count += step);
        }
        int Twice(Func<int> counter) => counter() + counter() + step;
        Expression<Func<int, bool>> isLarge = value => value > step * 10;
        var large = from counter in counters
                    let sum = Twice(counter)
                    where isLarge.Compile()(sum)
                    select new { Sum = sum, Step = step };
        Console.WriteLine(string.Join(" ", large));
    }
}
