using System;

static class Program
{
    static int SumOfPrimes(int limit)
    {
        var sum = 0;
        var count = 0;
        for (var number = 2; number <= limit; number++)
        {
            if (!IsPrime(number))
                continue;
            sum += number;
            count++;
        }
        var summary = $"{count} primes";
        Console.WriteLine(summary);
        return sum;
    }

    static bool IsPrime(int number)
    {
        for (var divisor = 2; divisor * divisor <= number; divisor++)
        {
            if (number % divisor == 0)
                return false;
        }
        return true;
    }

    static void Main()
    {
        Console.WriteLine($"Their sum is {SumOfPrimes(20)}");
    }
}
