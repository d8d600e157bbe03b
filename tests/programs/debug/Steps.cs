// Lines whose steps must pass over much, or choose among several calls.
using System;
using System.Diagnostics;
using System.Linq;

record struct Money(int Cents)
{
    public static Money operator +(Money a, Money b)
    {
        return new(a.Cents + b.Cents); // @operator
    }
}

static class Steps
{
    static int Width
    {
        get { return Twice(2); } // @getter
    }

    static int Twice(int n)
    {
        return n * 2; // @twice
    }

    static int Half(int n)
    {
        return n / 2; // @half
    }

    static int Fib(int n)
    {
        if (n < 2)
            return n;
        int sum = Fib(n - 1) + Fib(n - 2); // @recursion
        return sum; // @summed
    }

    static int Search(int wanted)
    {
        for (int i = 0; ; i++) if (Half(i) == wanted) return i; // @search
    } // @found

    static void Main()
    {
        int area = Half(Width); // @property
        var total = new Money(1) + new Money(2); // @sum
        int nested = Half(Twice(Width)); // @nested
        int[] doubled = new[] { 1 }.Select(Twice).ToArray(); // @callback
        Debugger.Break(); // @break
        long sum = Fib(27); // @fib
        for (int i = 0; i < 3000000; i++) sum += Half(i); // @rounds
        while (--area > -3000000) ; // @spin
        try { for (int i = 3000000; ; i--) sum += 1 / i; } // @throwing
        catch (DivideByZeroException) // @caught
        {
            Console.WriteLine(Search(1000000)); // @last
        }
    }
}
