using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;

/// <summary>The `dotnet tool`: it starts the ilk for this platform, from the folder beside it.</summary>
static class Launcher
{
    static int Main(string[] arguments)
    {
        string name = OperatingSystem.IsWindows() ? "ilk.exe" : "ilk";
        string program = Path.Combine(AppContext.BaseDirectory, Platform(), "bin", name);
        if (!File.Exists(program))
            return Fail($"this package has no ilk for {Platform()}");
        return OperatingSystem.IsWindows() ? Run(program, arguments) : Become(program, arguments);
    }

    /// <summary>A distribution's own build of .NET has the distribution's name for its platform.</summary>
    static string Platform()
    {
        string own = RuntimeInformation.RuntimeIdentifier;
        string system =
            OperatingSystem.IsWindows() ? "win"
            : OperatingSystem.IsMacOS() ? "osx"
            : own.Contains("musl") || own.StartsWith("alpine") ? "linux-musl"
            : "linux";
        return $"{system}-{RuntimeInformation.ProcessArchitecture.ToString().ToLowerInvariant()}";
    }

    /// <summary>Ctrl-C reaches every process in the console, and is for ilk to act on.</summary>
    static int Run(string program, string[] arguments)
    {
        Console.CancelKeyPress += (_, press) => press.Cancel = true;
        using Process ilk = Process.Start(program, arguments);
        ilk.WaitForExit();
        return ilk.ExitCode;
    }

    /// <summary>ilk takes this process over, so signals and the terminal need no passing on.</summary>
    static int Become(string program, string[] arguments)
    {
        const int BrokenPipe = 13;
        signal(BrokenPipe, handler: 0); // The runtime ignores it, which ilk would inherit.
        RemoveRuntimeEndpoints();
        execv(program, [program, .. arguments, null]);
        return Fail($"cannot run {program}: {Marshal.GetLastPInvokeErrorMessage()}");
    }

    /// <summary>The runtime would have removed these as it shut down.</summary>
    static void RemoveRuntimeEndpoints()
    {
        string folder = Path.GetTempPath();
        if (!Directory.Exists(folder))
            return;
        foreach (string kind in new[] { "clr-debug-pipe", "dotnet-diagnostic" })
            foreach (string path in Directory.GetFiles(folder, $"{kind}-{Environment.ProcessId}-*"))
                unlink(path);
    }

    static int Fail(string message)
    {
        Console.Error.WriteLine($"ilk: error: {message}");
        return 1;
    }

    [DllImport("libc")]
    static extern nint signal(int number, nint handler);

    [DllImport("libc")]
    static extern int unlink(string path);

    [DllImport("libc", SetLastError = true)]
    static extern int execv(string path, string?[] words);
}
