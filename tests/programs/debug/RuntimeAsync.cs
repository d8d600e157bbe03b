// Is compiled so that the runtime itself makes its methods asynchronous.
// A comment that starts with @ names its line for the tests.
using System;
using System.Threading.Tasks;

class Program
{
    static int Next(int number)
    {
        return number + 1; // @next
    }

    static Task Pause() => Task.Delay(1);

    static async Task<int> Count(int start)
    {
        int count = Next(start); // @count
        await Pause();
        try
        {
            throw new InvalidOperationException();
        }
        catch (InvalidOperationException)
        {
            count++;
        }
        return count;
    }

    static void Main()
    {
        Task<int> counting = Count(1); // @main
        Console.WriteLine($"counted {counting.Result}");
    }
}
