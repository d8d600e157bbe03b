// Each symbol makes another version of this program.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Shop;

public interface IPriced<T> { T Price(T count); }

[Obsolete("use a basket")]
public class Item : IPriced<int>
{
    public const string Currency = "euro \"€\"";
    public int Stock;
    public virtual string Name { get; set; }
    public virtual int Price(int count) => count * 3;
}

public class Book : Item { public override int Price(int count) => count * 5; }
public class Atlas : Book, IComparable<Atlas>
{
    public override int Price(int count) => count * 7;
    int IComparable<Atlas>.CompareTo(Atlas other) => 0;
}
public class Poster : Item { public new virtual int Price(int count) => 1; }
public class Failure : ArgumentException { }

public class Tag(Type type, byte size) : Attribute { public string Note { get; set; } }
public class Plain { public int Price(int count) => "bytes"u8.Length; }
[Tag(typeof(List<Failure>), 7, Note = "tagged")]
public class Heir : Plain, IPriced<int> { }

public class Rules
{
    public static bool Check(int n)
    {
#if LAMBDA
        Func<int, bool> old = x => x > 10;
        if (old(-n)) return false;
#endif
        Func<int, bool> dear = x => x > 10;
        return dear(n);
    }

    public static int[] Sizes =>
#if GROWN
        new[] { 1, 2, 3, 4, 5, 7 };
#else
        new[] { 1, 2, 3, 4, 5, 6 };
#endif
}

public class Cart
{
#if LAMBDA
    public int First(int[] all) => all.First(n => n > 1);
#else
    public int First(int[] all) => all.Length;
#endif
    public int Sum(int[] all, int least) => all.Where(n => n > least).Sum(n => n * 2);

    public async Task<int> Load(int count)
    {
        await Task.Yield();
        Func<int> priced = () => Round(count); // @priced
        return priced();
    }

    public IEnumerable<int> Each() { yield return 1; }

    public static int Round(int value) => value / 10 * 10;
    public static int Round(int? value, List<string>[] notes, ref (int, string) pair) => 0;

    public static int Total(Item item, int count)
    {
#if MOVED
        long spare = count;
        for (var i = 0; i < 2; i++) spare += i;
#endif
        var total = 0;
        for (var i = 0; i < count; i++)
            total += item.Price(1);
        item.Stock -= count; // @stock
#if CHEAPER
        return total - 2;
#else
        return total - 1; // @return
#endif
    }

#if SWAPPED
    int second, first;
#else
    int first, second;
#endif

#if GROWN
    public event Action Changed;
    public class Line { public string Text { get; } = "line"; }
    public static ReadOnlySpan<int> Steps => [1, 2, 3, 4];
    public static int Hidden() { try { return Steps[1]; } catch (Failure) { return 0; } }
#else
    static int Hidden() => 0;
#endif

    static void Main()
    {
        var item = new Book { Name = "atlas" };
        Func<int, int> round = Round;
        Console.WriteLine($"{Total(item, 4)} {new Cart().Load(47).Result} {item.Name} {Hidden()}");
    }
}
