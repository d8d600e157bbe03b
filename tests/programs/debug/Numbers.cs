// Arithmetic on type parameters. The tests put their expressions in place of CASES.
using System;
using System.Numerics;

static class Program
{
    static string Show(object value) => $"{value.GetType().Name} {value}";

    static void Work<T, TWide>(T a, T b, TWide wide)
        where T : IBinaryInteger<T> where TWide : IBinaryInteger<TWide>
    {
        Console.WriteLine("ready"); // @ready
        /* CASES */
    }

    static void Main() => Work<byte, long>(200, 100, 5);
}
