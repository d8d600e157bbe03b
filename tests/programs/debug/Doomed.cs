// Exceptions that escape asynchronous code.
// A comment that starts with @ names its line for the tests.
using System;
using System.Threading;
using System.Threading.Tasks;

class Program
{
    static async Task Fail()
    {
        await Task.Yield();
        throw new InvalidOperationException("deep");
    }

    static async void Forget(int local)
    {
        await Task.Yield();
        throw new InvalidOperationException("forgotten"); // @forgotten
    }

    static async Task Main(string[] args)
    {
        int local = 7;
        try { await Fail(); } catch (InvalidOperationException) { }
        if (args.Length > 0)
        {
            Forget(8);
            Thread.Sleep(Timeout.Infinite);
        }
        await Fail(); // @awaited
        Console.WriteLine(local);
    }
}
