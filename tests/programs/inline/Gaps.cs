// Each call of Gap is taken out, and a block that does the same is woven in at its place.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using static Log;

Gap();
var cases = new Cases(3);
Gap();
foreach (int n in new[] { 0, 1, 2, 5 })
{
    Gap(); Say($"with {n}"); Gap();
    cases.Branches(n); cases.Loops(n); cases.Jumps(n); cases.Switches(n); cases.Handlers(n);
    cases.Resources(n); cases.Closures(n); cases.Pointers(n); cases.Property += n;
    foreach (int item in cases.Iterate(n)) { Gap(); if (item == 4) break; Gap(); }
    await cases.Wait(n);
    Gap();
    await foreach (int item in cases.Stream(n)) { Gap(); Say(item); Gap(); }
    Gap();
}
Gap();

static class Log
{
    public static void Gap(int number = 0) => Console.WriteLine(number);
    public static void Say(object what) => Console.WriteLine($"  {what}");
    public static bool Is(bool value) { Say(value); return value; }
}

class Resource : IDisposable, IAsyncDisposable
{
    public void Dispose() { Gap(); Say("disposed"); Gap(); }
    public async ValueTask DisposeAsync() { Gap(); await Task.Yield(); Say("disposed"); Gap(); }
}

class Cases
{
    static int shared = 1;
    int field = 2;

    static Cases() { Gap(); Say(shared); Gap(); }
    public Cases(int value) : base() { Gap(); field = value; Gap(); }
    public int Property { get { Gap(); return field; } set { Gap(); field = value; Gap(); } }

    public void Branches(int n)
    {
        Gap(); int unset; Gap(); const int Two = 2; Gap();
        if (Is(n > 0)) { Gap(); }
        Gap();
        if (n == 1) { Gap(); Say("one"); Gap(); } else if (n == Two) { Gap(); } else { Gap(); }
        Gap();
        if (n > 1 && Is(n < 5)) Say("middle"); else Say("edge");
        Gap(); Gap();
        { Gap(); unset = n; { Gap(); } Gap(); }
        Gap(); ; Gap();
        Say(n switch { 0 => "none", < 3 => "few", _ => "many" });
        Gap();
        if (n == unset - 1 || n == 5) { Gap(); return; }
        Gap();
        checked { Gap(); n++; Gap(); }
        Gap();
    }

    public void Loops(int n)
    {
        Gap();
        for (int i = 0; i < n; i++) { Gap(); if (i == 1) continue; Gap(); if (i == 3) break; Gap(); }
        Gap(); int k = 0; Gap();
        while (Is(k < n)) { Gap(); k++; Gap(); }
        Gap();
        do { Gap(); k--; if (k == 1) { Gap(); continue; } Gap(); } while (Is(k > 0));
        Gap();
        for (; k < n;) { Gap(); k += 2; }
        Gap();
        for (;;) { Gap(); if (--k < 0) break; Gap(); }
        Gap();
        while (true) { Gap(); do { Gap(); while (k++ < n) { Gap(); } Gap(); } while (k < 3); break; }
        Gap();
        foreach (char c in "ab") { Gap(); Say(c); Gap(); }
        Gap();
        foreach (var (a, b) in new List<(int, int)> { (1, 2), (n, 4) }) { Gap(); if (a == 2) return; Gap(); }
        Gap();
        foreach (int cell in new int[1, 2]) { Gap(); }
        Gap();
        while (k-- > 0) Say(k);
        Gap();
    }

    public void Jumps(int n)
    {
        Gap();
    again:
        Gap(); Say(n); Gap();
        if (n-- > 1) goto again;
        Gap();
        if (n == 0) goto done;
        Gap(); Say("on"); Gap();
    done:
        Gap(); Say("done"); Gap();
    }

    public void Switches(int n)
    {
        Gap();
        switch (n)
        {
            case 0: Gap(); Say("zero"); Gap(); break;
            case 1: case 3: Gap(); goto case 2;
            case 2: { Gap(); Say("two"); Gap(); } Gap(); goto default;
            default: Gap(); if (n == 5) break; Gap(); break;
        }
        Gap();
        switch (n > 1 ? n : (object)n.ToString())
        {
            case int big when big > 2: Gap(); Say(big); Gap(); break;
            case string { Length: 1 } text: Gap(); Say(text); break;
            default: Gap(); return;
        }
        Gap();
        switch ((n, field))
        {
            case (var low, _) when low < 2: Gap(); Say(new Func<int>(() => low)()); break;
            case (5, _): Gap(); break;
        }
        Gap();
    }

    public void Handlers(int n)
    {
        Gap();
        try
        {
            Gap();
            try { Gap(); Say(10 / n); Gap(); if (n == 1) return; Gap(); }
            finally { Gap(); Say("finally"); Gap(); }
            Gap();
            if (n == 2) throw new InvalidOperationException();
            Gap();
        }
        catch (DivideByZeroException) { Gap(); Say("caught"); Gap(); }
        catch (Exception e) when (Is(e is InvalidOperationException)) { Gap(); }
        finally { Gap(); }
        Gap();
        try { Gap(); } catch { Say("never"); }
        Gap();
    }

    public void Resources(int n)
    {
        Gap();
        using (new Resource()) { Gap(); Say("used"); Gap(); }
        Gap();
        lock (this) { Gap(); Say("locked"); Gap(); }
        Gap();
        using var first = new Resource();
        Gap();
        using Resource second = new(), third = new();
        Gap();
        try { Gap(); if (n == 1) return; } finally { Gap(); }
        Gap();
        { using var inner = new Resource(); Gap(); Say("inner"); Gap(); }
        Gap();
    }

    public void Closures(int n)
    {
        Gap();
        Action show = () => { Gap(); Say(n + field); Gap(); };
        Gap(); show(); Gap();
        int Twice(int x) { Gap(); return 2 * x + n; }
        Gap();
        for (int i = 0; i < 2; i++) { Gap(); int copy = i; Gap(); show += delegate { Gap(); Say(copy); }; Gap(); }
        Gap(); show(); Gap();
        Say(new[] { 1, 2 }.Sum(x => { Gap(); return Twice(x); }));
        Gap();
    }

    public unsafe void Pointers(int n)
    {
        Gap();
        fixed (char* text = "text") { Gap(); Say(text[n % 4]); Gap(); }
        Gap(); Span<int> room = stackalloc int[2]; Gap();
    }

    public IEnumerable<int> Iterate(int n)
    {
        Gap();
        yield return 1;
        Gap();
        if (n == 0) { Gap(); yield break; }
        Gap();
        try
        {
            Gap();
            for (int i = 0; i < n; i++) { Gap(); yield return i + 2; Gap(); }
            Gap();
        }
        finally { Gap(); Say("closed"); Gap(); }
        Gap();
        using (new Resource()) { Gap(); yield return 9; Gap(); }
        Gap();
        foreach (int item in new List<int> { 7 }) { Gap(); yield return item; Gap(); }
        Gap();
    }

    public async Task Wait(int n)
    {
        Gap();
        await Task.Yield();
        Gap();
        try { Gap(); await Task.Yield(); Gap(); Say(10 / n); Gap(); }
        catch (DivideByZeroException) { Gap(); await Task.Yield(); Gap(); }
        finally { Gap(); await Task.Yield(); Gap(); }
        Gap();
        while (await Task.FromResult(n > 2)) { Gap(); n -= 2; await Task.Yield(); Gap(); }
        Gap();
        switch (n) { case 1: Gap(); int kept = n; Say(new Func<int>(() => kept)()); break; }
        Gap();
        await using (new Resource()) { Gap(); if (n == 2) return; Gap(); }
        Gap();
        Func<Task<int>> later = async () => { Gap(); await Task.Yield(); Gap(); return n; };
        Gap(); Say(await later()); Gap();
        using var last = new Resource();
        Gap(); await Task.Yield(); Gap();
    }

    public async IAsyncEnumerable<int> Stream(int n)
    {
        Gap();
        await Task.Yield();
        Gap();
        try { Gap(); yield return n; Gap(); } finally { Gap(); Say("ended"); Gap(); }
        Gap();
        if (n == 1) yield break;
        Gap();
    }
}
