// Values that need more than their fields to be read well.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Diagnostics;
using System.Dynamic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

[assembly: DebuggerDisplay("seat {row}", Target = typeof(Seat))]
[assembly: DebuggerDisplay("box of {Item}", TargetTypeName = "Box`1")]
[assembly: DebuggerDisplay("version {Major}", Target = typeof(Version))]
[assembly: DebuggerTypeProxy(typeof(TinView), Target = typeof(Tin))]

class Seat { int row = 7; }
class Box<T> { public T Item; }
class Tin { public int Own = 17; public Seat Seat = new(); }
class TinView(Tin tin) { public int Shown => tin.Own + 1; }
struct Pair { public int A, B; }
static class Options { public static int Retries = 3; }

[DebuggerDisplay("mode {(int)this}")]
enum Mode { Off, On }

[DebuggerDisplay("{Id}", Type = "ticket of {Id}")]
class Ticket
{
    public int Id = 4;
    [DebuggerDisplay("{Id * 2}", Name = "twice {Id}", Type = "double {Id}")] public int Other;
}

class Meter(int rate, string unit)
{
    public virtual string Cost(int units, string unit) => rate * units + unit + Unit(); // @primary
    string Unit() => unit;
}

class Taxi(int fare) : Meter(3, "km") { public int Fare => fare; }

unsafe class Views
{
    static int pulls;

    static IEnumerable<int> Endless() { while (true) yield return ++pulls; }
    static IEnumerable Untyped() { yield return "a"; yield return 2; }

    static void Show()
    {
        var seat = new Seat(); var box = new Box<int> { Item = 5 }; var version = new Version(8, 1);
        var tin = new Tin(); var mode = Mode.On; var ticket = new Ticket();
        var numbers = new List<int> { 1, 2, 3, 17 };
        var large = numbers.Where(n => n > 2); var endless = Endless(); var untyped = Untyped();
        IReadOnlyList<int> one = [5], three = [5, 6, 7], spread = [.. large];
        var pair = new Pair { A = 1, B = 2 }; Pair* at = &pair; int* first = &pair.A;
        var poem = "roses\r\n\tviolets \"b\"\n\u001b[2J";
        dynamic bag = new ExpandoObject(); bag.Gone = 1; bag.Age = 5;
        ((IDictionary<string, object>)bag).Remove("Gone");
        int total = 0;
        int Add(int more) => total += more;
        Options.Retries += Add(1); // @show
        Console.WriteLine($"total {total}, pulls {pulls}");
    }

    static void Wait()
    {
        var when = new DateTime(2020, 2, 29, 13, 4, 5, DateTimeKind.Utc); var last = DateTime.MaxValue;
        var there = new DateTimeOffset(2000, 12, 31, 23, 30, 0, TimeSpan.FromHours(-3.5));
        var span = -new TimeSpan(2, 3, 4, 5, 6); var day = new DateOnly(1900, 3, 1);
        var id = new Guid(0x01234567, 0x89ab, 0xcdef, 1, 2, 3, 4, 5, 6, 7, 0xff);
        var map = new ConcurrentDictionary<int, string> { [1] = "one" };
        var list = new List<int> { 4 };
        var task = new TaskCompletionSource<int>().Task; var fault = new FormatException("bad");
        Console.WriteLine("waiting");
        Thread.Sleep(Timeout.Infinite); // @wait
    }

    static void Main(string[] arguments)
    {
        if (arguments.Length > 0) Wait();
        new Taxi(9).Cost(2, "m");
        Show();
    }
}
