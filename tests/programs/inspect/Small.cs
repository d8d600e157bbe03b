using System;
using System.Threading.Tasks;

class Small
{
    static int Mix(int a, int b)
    {
        int total = a * b;
        for (int i = 0; i < 2; i++) total += i;
        for (int i = 0; i < 3; i++) total += i; // The second loop.
        return total;
    }

    static int Unused { get { return 1; } }

    static async Task<int> Later(int value)
    {
        int kept = value + 1;
        await Task.Yield();
        return kept;
    }

    static void Main()
    {
        Console.WriteLine("result " + (Mix(6, 7) + Later(1).Result));
    }
}
