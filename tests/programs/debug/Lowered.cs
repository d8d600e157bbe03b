// Code that the compiler moves into types of its own.
// A comment that starts with @ names its line for the tests.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

class Program
{
    int seed = 4;

    async Task<int> AddLater(int amount)
    { // @async-open
        int before = seed + amount;
        {
            int inner = 1;
            before += inner;
        }
        await Task.Yield();
        return before; // @resumed
    }

    static IEnumerable<int> Squares(int count)
    {
        for (int i = 1; i <= count; i++)
            yield return i * i; // @yield
    }

    static void Capture(int factor)
    {
        int total = 0;
        var items = new List<int> { 5 };
        items.ForEach(item => // @for-each
        { // @lambda-open
            total += item * factor; // @lambda
        });
        Console.WriteLine(total); // @captured
    }

    static int Nest(int outer)
    {
        int Inner(int extra)
        {
            return outer + extra; // @local-function
        }
        return Inner(2);
    }

    static void Hide()
    {
        Console.WriteLine("before"); // @before-hidden
#line hidden
        Console.WriteLine("hidden");
#line default
        Console.WriteLine("after"); // @after-hidden
    }

    static async Task Main()
    { // @main-open
        await Task.CompletedTask;
        Task<int> task = new Program().AddLater(10); // @call-async
        Console.WriteLine(task.Result);
        foreach (int square in Squares(2))
            Console.WriteLine(square);
        Capture(3);
        Nest(40);
        Hide();
    }
}
