// Control flow that steps and catchpoints must follow. A comment that starts with @ names its line.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;

[DebuggerNonUserCode]
static class Plumbing
{
    public static int Pass(Func<int> work)
    {
        return work(); // @plumbing
    }

    public static void Shield(Action work)
    {
        try { work(); } catch (Exception) { }
    }
}

static class Program
{
    static async Task<int> Fetch(int id, int delay)
    { // @fetch
        int before = id * 10; // @before
        await Task.Delay(delay); // @delay
        int after = before + 1; // @after
        await Task.Yield(); // @yield
        return after; // @result
    } // @fetched

    static async ValueTask<string> Quick()
    {
        await Task.Delay(1); // @quick
        return "done";
    }

    static async IAsyncEnumerable<int> Stream()
    {
        await Task.Delay(200); // @stream
        yield return 5; // @produce
    }

    static async Task Awaiting()
    {
        int one = await Fetch(1, 5); // @first
        Task<int> slow = Fetch(2, 300), fast = Fetch(3, 1); // @both
        int sum = await slow + await fast; // @sum
        string word = await Quick(); // @word
        await foreach (int item in Stream()) // @foreach
            sum += item; // @item
        Console.WriteLine($"{one} {sum} {word}"); // @report
    }

    static IEnumerable<int> Count()
    {
        yield return 1; // @one
        yield return 2; // @two
    }

    static void Iterating()
    {
        foreach (int number in Count()) // @loop
            Console.WriteLine(number); // @body
    }

    [DebuggerStepThrough]
    static int Through(int x)
    {
        return Leaf(x) + 1; // @through
    }

    [DebuggerHidden]
    static int Hidden(int x)
    {
        return x + 1; // @hidden
    }

    static int Leaf(int x)
    { // @leaf
        return x * 2; // @double
    }

    static string Word(int x) => new string('w', x); // @word-body

    static void Marked()
    {
        int a = Hidden(1); // @call-hidden
        a += Through(2); // @call-through
        a += Plumbing.Pass(() => 3); // @call-plumbing
        Console.WriteLine(Word(Leaf(1)) + a); // @nested
    } // @marked

    static void Looping()
    {
        int total = 0; // @start
        for (int i = 0; i < 10; i++)
        {
            total += i; // @add
        }
        try
        {
            total *= 2; // @try
        }
        finally
        {
            Debug.WriteLine("cleaning\u001b[2J up"); // @finally
        }
        Console.WriteLine($"total {total}"); // @total
    }

    static void Throwing()
    {
        try { throw new FormatException("first"); } catch (FormatException) { } // @format
        try { int.Parse("x"); } catch (FormatException) { } // @parse
        try { throw new ArgumentNullException("second"); } catch (Exception) { } // @argument
        Plumbing.Shield(() => throw new TimeoutException("third")); // @shielded
        Task.Run(() => { throw new NotSupportedException("fourth"); }).ContinueWith(_ => { }).Wait(); // @task
        Task.Factory.StartNew(Convert.ToByte, 999).ContinueWith(_ => { }).Wait();
    }

    static int Pick(int x) => 1;
    static int Pick(string x, List<int> y) => 2;
    static int Pick<T>(T[] x, ref int y) => 3;

    static async Task Main(string[] args)
    { // @main
        await Awaiting();
        Iterating();
        Marked();
        Looping();
        Throwing();
        int n = 0;
        Console.WriteLine(Pick(1) + Pick("a", null) + Pick(args, ref n) + new[] { 1 }.Sum(x => x)); // @picks
    }
}
