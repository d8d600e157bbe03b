// One of several processes, which does as its arguments say.
// A comment that starts with @ names its line for the tests.
using System;
using System.Diagnostics;
using System.IO;
using System.Threading;

class Program
{
    static void Echo(string word)
    {
        Console.WriteLine($"said {word}"); // @echo
    }

    static void Await(string file, string word)
    {
        File.WriteAllText($"{file}.awaited", "");
        Console.WriteLine("waiting");
        while (Directory.Exists(Path.GetDirectoryName(file)) && !File.Exists(file))
            Thread.Sleep(10);
        Echo(word);
        File.WriteAllText($"{file}.seen", "");
    }

    static Process StartSelf(string[] arguments) =>
        Process.Start(Environment.ProcessPath, [typeof(Program).Assembly.Location, .. arguments]);

    static int Main(string[] args)
    {
        switch (args[0])
        {
        case "echo":
            Echo(args[1]);
            return 0;
        case "each":
            Array.ForEach(args[1..], Echo);
            return 0;
        case "await":
            Await(args[1], args[2]);
            return 0;
        case "start":
            StartSelf(args[1..]).WaitForExit();
            return 5;
        default:
            StartSelf(args[1..]);
            while (!File.Exists($"{args[2]}.awaited"))
                Thread.Sleep(10);
            return 5;
        }
    }
}
