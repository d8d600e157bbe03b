// Deals with signals and children as its first argument says.
// A comment that starts with @ names its line for the tests.
using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using System.Threading;

class Program
{
    static volatile bool ready;

    static Process StartSelf(string arguments) =>
        Process.Start(Environment.ProcessPath, $"{typeof(Program).Assembly.Location} {arguments}");

    static void Announce() => Console.WriteLine($"pid {Environment.ProcessId}");

    static void Inherit()
    {
        Process.Start("grep", "-E ^Sig(Ign|Blk) /proc/self/status").WaitForExit();
        Process.Start("grep", "stack /proc/self/limits").WaitForExit();
    }

    static int Handle(bool yields)
    {
        using var done = new ManualResetEventSlim();
        void Report(PosixSignalContext context)
        {
            context.Cancel = true;
            Console.WriteLine($"got {context.Signal}");
            if (yields)
                done.Set();
        }
        using var interrupt = PosixSignalRegistration.Create(PosixSignal.SIGINT, Report);
        using var terminate = PosixSignalRegistration.Create(PosixSignal.SIGTERM, Report);
        using var resize = PosixSignalRegistration.Create(PosixSignal.SIGWINCH, Report);
        Announce();
        while (!done.Wait(20))
            ready = false; // @handling
        return 7;
    }

    // Waits for a file, and then has a .NET process of its own make another.
    static void Serve(string folder)
    {
        File.WriteAllText($"{folder}/serving", "");
        while (Directory.Exists(folder) && !File.Exists($"{folder}/go"))
            Thread.Sleep(10);
        StartSelf($"finish {folder}").WaitForExit();
    }

    static void Spawn(string folder)
    {
        StartSelf($"serve {folder}");
        while (!File.Exists($"{folder}/serving"))
            Thread.Sleep(10);
        Announce(); // @spawned
    }

    static void Spin()
    {
        new Thread(() => { Thread.Sleep(300); GC.Collect(); Announce(); }).Start();
        while (!ready) ; // @spin
        Console.WriteLine("spun"); // @spun
    }

    // The runtime cannot suspend a thread in such a call.
    [DllImport("libc"), SuppressGCTransition]
    static extern int system(string command);

    static int Main(string[] args)
    {
        switch (args[0])
        {
        case "inherit": Inherit(); break;
        case "handle": return Handle(true);
        case "resist": return Handle(false);
        case "spawn": Spawn(args[1]); break;
        case "serve": Serve(args[1]); break;
        case "finish": File.WriteAllText($"{args[1]}/finished", ""); break;
        case "spin": Spin(); break;
        case "hang": return system("echo pid $PPID; while kill -0 $PPID; do sleep 0.1; done 2>&-");
        }
        return 0;
    }
}
