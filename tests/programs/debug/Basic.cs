// A comment that starts with @ names its line for the tests.
using System;

class Program
{
    static int Mix(int a, int b)
    { // @mix-open
        int product = a * b; // @product
        int sum = product + a; // @sum
        return sum; // @return
    } // @mix-close

    static int Factorial(int n)
    {
        if (n <= 1)
            return 1; // @base-case
        int rest = Factorial(n - 1); // @recurse
        return n * rest; // @multiply
    }

    static int Main(string[] args)
    { // @main-open
        int total = Mix(6, 7); // @call
        Console.WriteLine($"total {total}"); // @write

        // @comment
        for (int i = 0; i < 3; i++) // @for
        {
            int square = i * i;
            total += square; // @loop
        }
        total += Factorial(3); // @after-loop
        Console.WriteLine($"done {total} [{string.Join("|", args)}]");
        return 3; // @exit
    }
}
