// Answers each line that it reads, while tasks on the thread pool handle requests without end.
// An argument, `throw` or `log`, adds threads that do nothing but that.
// A comment that starts with @ names its line for the tests.
using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;

static class Program
{
    const int Clients = 16;
    static long handled;

    static int Handle(int request)
    {
        string name = "request " + request; // @handle
        return name.Length + request % 7;
    }

    static void Fail()
    {
        try { throw new InvalidOperationException(); } catch (InvalidOperationException) { }
    }

    static void Repeat(object what)
    {
        for (; ; Thread.Sleep(1))
            if (what is "throw")
                Fail();
            else
                Debugger.Log(0, null, "logged\n");
    }

    static async Task Serve()
    {
        for (int request = 0; ; request++)
        {
            Handle(request);
            Interlocked.Increment(ref handled);
            if (request % 50 == 0)
                Fail();
            await Task.Delay(1);
        }
    }

    // An answer shows that the tasks are still running too.
    static void Main(string[] args)
    {
        for (int i = 0; i < Clients && args.Length > 0; i++)
            new Thread(Repeat) { IsBackground = true }.Start(args[0]);
        for (int i = 0; i < Clients; i++)
            Task.Run(Serve);
        for (string question = "ready"; question != null; question = Console.ReadLine())
        {
            for (long start = Interlocked.Read(ref handled); Interlocked.Read(ref handled) < start + 4 * Clients;)
                Thread.Sleep(1);
            Console.WriteLine(question);
        }
    }
}
