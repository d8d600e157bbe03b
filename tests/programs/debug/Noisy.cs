// Writes what would spoil a full-screen view.
// A comment that starts with @ names its line for the tests.
using System;

class Program
{
    static void Main(string[] args)
    {
        for (long count = 0; args.Length > 0; count++)
            Console.WriteLine($"flood {count}");
        Console.Write("one ");
        Console.Write("line\r\n");
        Console.WriteLine("\u001b[2J\u001b[?1049l\u001b]2;title\a\u009b1m");
        Console.OpenStandardOutput().Write([0xFF, (byte)'\n']);
        Console.WriteLine("x" + new string('語', 70) + " end");
        string read = Console.ReadLine();
	string wide = "日本語の文字列はとても長いので、どの枠にも収まりません。é \u001b[31m"; // @wide
        Console.Error.Write("complaint");
    } // @end
}
