// Does to its process what its first argument says.
// A comment that starts with @ names its line for the tests.
using System;
using System.Diagnostics;
using System.IO;
using System.Threading;
using Microsoft.Win32.SafeHandles;

class Program
{
    static void Fail(string reason)
    {
        throw new InvalidOperationException(reason); // @throw
    }

    static void Catch()
    {
        try
        {
            Fail("caught"); // @try
        }
        catch (InvalidOperationException error) // @catch
        {
            Console.WriteLine(error.Message);
        }
    }

    static void Work(object number)
    {
        Thread.Sleep(1); // @work
    }

    static void Crowd()
    {
        var threads = new Thread[8];
        for (int i = 0; i < threads.Length; i++)
            (threads[i] = new Thread(Work)).Start(i);
        foreach (Thread thread in threads)
            thread.Join();
    }

    static void Copy(Stream input) => Console.WriteLine($"copied {new StreamReader(input).ReadToEnd().Length}");

    static void Listen()
    {
        Console.WriteLine("listening");
        for (;;) Console.WriteLine($"key {Console.ReadKey(true).KeyChar}");
    }

    static void Wait()
    {
        Console.WriteLine($"pid {Environment.ProcessId}");
        Thread.Sleep(Timeout.Infinite); // @wait
    }

    static void Spin()
    {
        for (long turns = 0; ; turns++) if (turns == 3) Console.WriteLine("spinning"); // @spin
    }

    static void Main(string[] args)
    {
        switch (args[0])
        {
        case "throw": Fail("out of luck"); break;
        case "catch": Catch(); break;
        case "crowd": Crowd(); break;
        case "wait": Wait(); break;
        case "spin": Spin(); break;
        case "echo": Console.WriteLine($"read {Console.ReadLine()}"); break;
        case "listen": Listen(); break;
        case "copy": Copy(Console.OpenStandardInput()); break;
        case "copy-raw": Copy(new FileStream(new SafeFileHandle(0, false), FileAccess.Read)); break;
        case "complain": Console.Error.WriteLine("complaint"); break;
        case "break": Debugger.Break(); break; // @break
        case "die": Process.GetCurrentProcess().Kill(); break;
        }
    }
}
