// Answers each line that it reads, beside as many busy threads as its argument says.
// A comment that starts with @ names its line for the tests.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

static class Program
{
    static long turns;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Turn(int worker)
    {
        Interlocked.Increment(ref turns); // @turn
    }

    static void Work(object worker)
    {
        while (true)
        {
            Turn((int)worker);
            GC.KeepAlive(new byte[64]);
            Thread.Sleep(0);
        }
    }

    static string Answer(string question)
    {
        string answer = question.ToUpperInvariant(); // @answer
        return answer; // @answered
    }

    static void Main(string[] args)
    {
        for (int i = 0; args.Length > 0 && i < int.Parse(args[0]); i++)
            new Thread(Work) { Name = $"busy\u001b{i}", IsBackground = true }.Start(i);
        Console.WriteLine($"in {Environment.CurrentDirectory} on {Environment.Version.Major} " +
            $"with {Environment.GetEnvironmentVariable("GIVEN")}{Environment.GetEnvironmentVariable("TAKEN")}");
        while (Console.ReadLine() is string question) // @read
            Console.WriteLine(Answer(question));
    }
}
