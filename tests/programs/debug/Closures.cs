// Variables of one name, which the compiler keeps in closures and state machines.
using System;
using System.Threading.Tasks;

class Closures
{
    string v = "field";

    static int Run(Func<int> function) => function();

    static void Say(object text) => Console.WriteLine(text);

    void Cases(object subject)
    {
        switch (subject)
        {
            case int v when Run(() => v) > 5:
                Say("large");
                Say(v); // @large
                break;
            case int v:
                if (subject.Equals(1))
                {
                    Say("one");
                }
                else
                {
                    Run(() => v);
                }
                break;
            case string v:
                Run(() =>
                {
                    int length = v.Length;
                    return length;
                });
                Say("text");
                break;
            case double v:
                Say(v);
                break;
            default:
                Say(v); // @default
                break;
        }
    }

    static void Pairs<T>(T first, object second)
    {
        for (int round = 0; round < 2; round++)
        {
            switch ((first, second))
            {
                case (string v, string _) when v.Length > 1:
                    Say("first");
                    Run(() => v.Length);
                    Say(round);
                    break;
                case (_, string v):
                    Say("second");
                    Run(() => v.Length);
                    Say(round);
                    break;
            }
        }
    }

    static void LocalFunctions(object subject)
    {
        int x = 1, y = 2;
        int Outer() => x + y;
        int Shadowing(int x)
        {
            return x + y + Outer();
        }
        Say(Shadowing(10));
        switch (subject)
        {
            case int v:
                int Number() => v;
                Say(Number());
                break;
            case string v:
                int Length() => v.Length;
                Say(Length());
                break;
        }
    }

    static void Lambdas(int a)
    {
        int x = 1;
        Run(() => x);
        Func<int, int> captures = x =>
        {
            return Run(() =>
            {
                return x + a;
            });
        };
        Func<int, int> hides = x =>
        {
            return x + a;
        };
        Run(() =>
        {
            int x = 30;
            return Run(() => x + a);
        });
        Say(captures(10) + hides(20));
    }

    static async Task Awaiting(object subject)
    {
        switch (subject)
        {
            case int v:
                await Task.Yield();
                Run(() => v);
                Say("number");
                break;
            case string v:
                await Task.Yield();
                Run(() => v.Length);
                Say("text");
                break;
            case char v:
                await Task.Yield();
                Say(v);
                break;
        }
        while (true)
        {
            int q = 1;
            await Task.Yield();
            if (Run(() => q) > 0)
                break;
        }
        int r = 3;
        Func<int, Task> later = async r =>
        {
            await Task.Yield();
            Say(r + subject.ToString());
        };
        await later(Run(() => r) + 1); // @later
    }

    static void Main()
    {
        foreach (object subject in new object[] { 7, 1, 2, "abc", 2.5, 'c' })
        {
            new Closures().Cases(subject);
            LocalFunctions(subject);
            Awaiting(subject).Wait();
        }
        Pairs("one", "two");
        Pairs(1, "three");
        Lambdas(100);
        string text = "t";
        double real = 2.5;
        Pair<int>.Lid.Put(1, out text, ref text, in real).Wait();
    }
}

static class Pair<A>
{
    public static class Lid
    {
        public static Task Put<B>(in A a, out B b, ref B c, ref readonly double d)
        {
            b = default;
            return Later<B, byte>(a);
        }

        static async Task Later<C, D>(A a)
        {
            Action<C> inner = c => Console.WriteLine(a); // @inner
            inner(default);
            await Task.Yield();
        }
    }
}
