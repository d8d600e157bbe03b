// Prints what each token of a reference means, as a program that computes its tokens would find it.
using System;
using System.Collections.Generic;
using System.Linq;

class Spare<T>
{
    public static T[] Pair(T item) => [item, item];
}

static class Program
{
    static void Main()
    {
        var sizes = new Dictionary<string, int> { ["pair"] = Spare<char>.Pair('x').Length };
        foreach (var (name, size) in sizes)
            Console.WriteLine($"{name} {size}");
        foreach (var table in new[] { 0x01, 0x0A, 0x1B, 0x2B })
            foreach (var row in Enumerable.Range(1, 200).TakeWhile(row => Exists(table << 24 | row)))
                Console.WriteLine($"{table:x2} {row} {Describe(table << 24 | row)}");
    }

    static bool Exists(int token)
    {
        try { return Describe(token) != null; }
        catch (ArgumentOutOfRangeException) { return false; }
    }

    static string Describe(int token)
    {
        Type[] arguments = [typeof(int), typeof(string)];
        var member = typeof(Program).Module.ResolveMember(token, arguments, arguments);
        return $"{member.DeclaringType} {member}";
    }
}
