// Every kind of exception handler, nested in each other, and branches of every reach.
using System.Collections.Generic;
using System.IO;

static class Handlers
{
    public static void Run()
    {
        for (var kind = 0; kind < 6; kind++)
            Console.WriteLine(Classify(kind));
        try
        {
            foreach (var item in Faulting())
                Console.WriteLine(item);
        }
        catch (OverflowException)
        {
            Console.WriteLine("overflow");
        }
        Console.WriteLine(NearTheLimit(3));
    }

    static void Raise(int kind)
    {
        switch (kind)
        {
            case 0: return;
            case 1: throw new ArgumentException("one");
            case 2: throw new IOException("two");
            case 3: throw new IOException("three");
            case 4: goto case 1;
            default: throw new TimeoutException();
        }
    }

    static string Classify(int kind)
    {
        var gate = new object();
        try
        {
            try
            {
                using var reader = new StringReader("fine");
                lock (gate)
                    Raise(kind);
                return reader.ReadLine();
            }
            catch (IOException error) when (error.Message is var message && message.Length == 3)
            {
                return $"filtered {message}";
            }
            catch (ArgumentException) when (kind == 4)
            {
                throw;
            }
            catch (ArgumentException error)
            {
                try { return error.Message; }
                finally { Console.Write("inner "); }
            }
            finally
            {
                try { Raise(2); }
                catch (IOException) { Console.Write("finally "); }
            }
        }
        catch
        {
            return "anything";
        }
    }

    // The finally block of an iterator becomes a fault handler.
    static IEnumerable<int> Faulting()
    {
        var value = int.MaxValue - 1;
        try
        {
            while (true)
                yield return checked(++value);
        }
        finally
        {
            Console.Write("fault ");
        }
    }

    // The short branches of this loop no longer reach once its body grows by a few bytes.
    static int NearTheLimit(int rounds)
    {
        int a = 1, b = 2, c = 3;
        while (rounds-- > 0)
        {
            a += b; b += c; c += a; a ^= b; b ^= c; c ^= a; a -= b; b -= c; c -= a;
            a += b; b += c; c += a; a |= b; b ^= c; c ^= a; a -= b; b -= c; c -= a;
            a += b; b += c; c += a; a ^= b; b &= c; c ^= a; a -= b; b -= c; c -= a;
        }
        return a + b + c;
    }
}
