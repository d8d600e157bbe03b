// Answers each line that it reads, while tasks on the thread pool handle requests without end.
// A comment that starts with @ names its line for the tests.
using System;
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

    static async Task Serve()
    {
        for (int request = 0; ; request++)
        {
            Handle(request);
            Interlocked.Increment(ref handled);
            if (request % 50 == 0)
                try { throw new InvalidOperationException(); } catch (InvalidOperationException) { }
            await Task.Delay(1);
        }
    }

    // An answer shows that the tasks are still running too.
    static void Main()
    {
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
