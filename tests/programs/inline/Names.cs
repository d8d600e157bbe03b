// Each line that this prints is `name value`, and depends on a block.
using System;
using System.Collections.Generic;
using System.Threading.Tasks;

class Base<T>
{
    protected T inherited;
}

struct Cell
{
    public int Count;

    public void Bump()
    {
#if IL
        ldarg this
        dup
        ldfld Count
        ldc.i4.1
        add
        stfld Count
#endif
    }
}

class Holder<T>(int seed) : Base<string>
{
    static int made;
    T item;
    public int Size { get; set; }
    public int Seed => seed;

    public string Fill(T value)
    {
#if IL
        ldarg.0
        ldarg value
        stfld item
        ldarg.0
        ldstr "base"
        stfld inherited
        ldarg.0
        ldloc seed
        stfld Size
        ldc.i4.2
        stsfld made
#endif
        return $"{item} {inherited} {Size} {made}";
    }

    public string Describe<U>()
    {
        Type outer = null, inner = null;
        Action look = () =>
        {
#if IL
            ldtoken T
            call class [System.Runtime]System.Type [System.Runtime]System.Type::GetTypeFromHandle(valuetype [System.Runtime]System.RuntimeTypeHandle)
            stloc outer
            ldtoken !!U
            call class [System.Runtime]System.Type [System.Runtime]System.Type::GetTypeFromHandle(valuetype [System.Runtime]System.RuntimeTypeHandle)
            stloc inner
#endif
            GC.KeepAlive((outer, inner));
        };
        look();
        return $"{outer?.Name} {inner?.Name}";
    }
}

static class Program
{
    static void Show(string name, object value) => Console.WriteLine($"{name} {value}");

    static int Local()
    {
        int total = 41;
#if IL
        ldloc total
        ldc.i4.1 // @one
        add // @add
        stloc total // @store
#endif
        return total; // @after
    }

    static int Arguments(int value, ref long wide, string @class)
    {
#if IL
        ldarg value
        ldarg @class
        callvirt instance int32 string::get_Length()
        mul
        starg value
        ldarg wide
        ldc.i8 5000000000
        stind.i8
#endif
        return value;
    }

    static int SizeOf<T>()
    {
#if IL
        sizeof T
        ret
#else
        throw null;
#endif
    }

    static int Replaced()
    {
        int result;
#if IL
        ldc.i4.7
        stloc result
#else
        result = -1;
#endif
        return result;
    }

    static int Factorial(int n)
    {
        int result = 0;
#if IL
        .locals init (int32 product)
        ldc.i4.1
        stloc product
    again:
        ldloc product
        ldarg n
        mul
        stloc product
        ldarg n
        ldc.i4.1
        sub
        dup
        starg n
        brtrue.s again
        ldloc product
        stloc result
#endif
#if IL
        .locals init (string product)
        br again
        ldc.i4.0
        stloc result
    again:
#endif
        return result;
    }

    static string OtherAssembly()
    {
        string text = null;
#if IL
        ldstr "a<b"
        call string [System.Web.HttpUtility]System.Web.HttpUtility::HtmlEncode(string)
        stloc text
#endif
        return text;
    }

    static int Loop()
    {
        int sum = 0;
        for (int i = 0; i < 3; i++)
        {
#if IL
            ldloc sum
            ldloc i
            add
            stloc sum
#endif
        }
        foreach (int i in new[] { 10, 20 })
        {
#if IL
            ldloc sum
            ldloc i
            add
            stloc sum
#endif
        }
        return sum;
    }

    static string Handlers()
    {
        string message = null;
        int steps = 0;
        try
        {
#if IL
            .try
            {
                ldnull
                throw
            }
            catch [System.Runtime]System.NullReferenceException
            {
                pop
                ldc.i4.1
                stloc steps
                leave next
            }
        next:
            ldstr "thrown"
            newobj instance void [System.Runtime]System.Exception::.ctor(string)
            throw
#endif
        }
        catch (Exception error)
        {
#if IL
            ldloc error
            callvirt instance string [System.Runtime]System.Exception::get_Message()
            stloc message
#endif
        }
        finally
        {
#if IL
            ldloc steps
            ldc.i4.s 10
            add
            stloc steps
#endif
        }
        return $"{message} {steps}";
    }

    static int Captured(int factor)
    {
        int total = 1;
        Func<int, int> scale = x =>
        {
#if IL
            ldloc total
            ldarg factor // @lambda
            mul
            ldarg x
            add
            stloc total
#endif
            GC.KeepAlive(factor);
            return total;
        };
#if IL
        ldc.i4.2
        stloc total
        ldc.i4.s 10
        starg factor
#endif
        return scale(3);
    }

    static int LocalFunction()
    {
        int count = 5;
        void Twice()
        {
#if IL
            ldloca count
            ldloc count
            ldc.i4.2
            mul
            stind.i4
#endif
            count++;
        }
        Twice();
        return count;
    }

    static IEnumerable<T> Iterate<T>(T first, int times)
    {
        T item = default;
        try
        {
            for (int i = 0; i < times; i++)
            {
#if IL
                .locals init (T copy)
                ldarg first
                stloc copy // @iterator
                ldloc copy
                stloc item
#endif
                yield return item;
            }
        }
        finally
        {
#if IL
            ldstr "closed"
            ldloc item
            box T
            call void Program::Show(string, object)
#endif
        }
    }

    static async Task<int> Wait(int start)
    {
        int sum = 1;
        await Task.Yield();
#if IL
        ldloc sum
        ldarg start // @async
        add
        stloc sum
#endif
        await Task.Yield(); // @await
        return sum; // @resumed
    }

    static void Main()
    {
        long wide = 0;
        var cell = new Cell();
        cell.Bump();
        Show("local", Local());
        Show("arguments", $"{Arguments(4, ref wide, "abc")} {wide}");
        Show("struct", cell.Count);
        Show("fields", new Holder<double>(6).Fill(8));
        Show("generics", new Holder<byte>(0).Describe<string>());
        Show("body", SizeOf<decimal>());
        Show("replaced", Replaced());
        Show("own", Factorial(5));
        Show("assembly", OtherAssembly());
        Show("loop", Loop());
        Show("handlers", Handlers());
        Show("captured", Captured(0));
        Show("function", LocalFunction());
        Show("iterator", string.Concat(Iterate('x', 2)));
        Show("async", Wait(8).Result);
    }
}
