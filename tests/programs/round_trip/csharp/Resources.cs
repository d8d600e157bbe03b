// Reads back the managed resources that the program was compiled with.
using System.Security.Cryptography;

static class Resources
{
    public static void Run()
    {
        var assembly = typeof(Resources).Assembly;
        foreach (var name in assembly.GetManifestResourceNames())
        {
            using var stream = assembly.GetManifestResourceStream(name);
            Console.WriteLine($"{name} {stream.Length} {Convert.ToHexString(SHA256.HashData(stream))}");
        }
    }
}
