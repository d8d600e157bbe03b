// Harmless getters of many kinds. The program prints what each gives once the debugger has shown it.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;
using System.Xml.Linq;

enum Colour { Red, Green }

[Flags]
enum Rights : byte { Read = 1, Write = 2 }

record Line(string Item, decimal Price, int Count);

record struct Cell(int Row, double Weight);

struct Plain { public int A; public string B; }

[StructLayout(LayoutKind.Explicit)]
struct Union { [FieldOffset(0)] public float Real; [FieldOffset(0)] public int Bits; }

[StructLayout(LayoutKind.Sequential, Pack = 1)]
struct Packed { public byte A; public long B; public short C; }

struct Mixed { public byte A; public (short, long) B; public Int128 C; public DateTime D; }

[InlineArray(3)]
struct Three { int first; }

interface IShape
{
    double Area { get; }
    string Kind => "shape";
    static virtual string Family => "none";
}

interface IRound : IShape { string IShape.Kind => "round"; }

struct Square(int side) : IShape
{
    public double Area => side * side;
    public static string Family => "polygon";
}

class Circle : IRound { double IShape.Area => Math.PI * Math.Pow(2, 2); }

class Animal
{
    public virtual string Sound => "...";
    public virtual Animal Twin() => new();
    public virtual string Tag<T>(T value) => "animal " + value;
}

class Dog : Animal
{
    public override string Sound => "woof" + base.Sound;
    public override Dog Twin() => new();
    public override string Tag<T>(T value) => "dog " + value;
}

class Puppy : Dog { public new virtual string Sound => "yip"; }

class Unused<T>
{
    public static readonly List<T> All = [default, default];
    public static int Number = 7;
}

class Used<T> { public static int Number = 7; }

static class Reset { public static int Number = 7; }

class Getters
{
    [ThreadStatic] static int ofThread;
    [ThreadStatic] static string unset;
    static Cell origin = new(3, 4.5);
    static decimal rate = 1.5m;

    int zero, large = int.MaxValue;
    long wide = -5;
    double third = 1.0 / 3;
    string name = "Ada Lovelace", missing = null;
    int? maybe = 4;
    Colour colour = Colour.Green;
    int[] numbers = [3, 1, 2];
    int[,] grid = { { 1, 2 }, { 3, 4 } };
    List<Line> lines = [new("tea", 2.50m, 2), new("cake", 4.25m, 1)];
    Dictionary<string, int> ages = new() { ["a"] = 1, ["b"] = 2 };
    Dictionary<Type, string> byType = new() { [typeof(Dog)] = "dog" };
    Dictionary<Cell, int> byCell = new() { [new(1, 2)] = 3 };
    ConcurrentDictionary<int, string> shared = new() { [1] = "one" };
    ConcurrentQueue<int> queue = new([4, 5]);
    StringBuilder builder = new("built");
    DateTime when = new(2024, 2, 29, 13, 5, 0);
    Guid id = new("0f8fad5b-d9cb-469f-a165-70867728950e");
    Uri address = new("https://example.org/a/b?c=1");
    Animal pet = new Puppy();
    Func<int, int> doubler = x => 2 * x, both, factorial = Factorial;
    Func<string> bound;
    Type generic = typeof(Stack<Dog>), genericArray = typeof(Queue<Dog>[]);
    Vector<int> vector = new(3);
    JsonObject json = new() { ["k"] = 1 };
    Lazy<string> lazy = new(() => "late");
    Task<int> done = Task.FromResult(5);
    WeakReference<int[]> weak;
    Exception caught;
    XElement element = new("a", new XAttribute("b", 1));
    Regex pattern = new(@"(\w+) (\w+)");
    object gate = new();
    ReaderWriterLockSlim readers = new();
    Three three;

    public Getters()
    {
        ofThread = 6;
        Used<string>.Number = 8;
        Reset.Number = 0;
        both = doubler + (x => x + 1);
        bound = pet.ToString;
        weak = new(numbers);
        three[2] = 9;
        try { int.Parse("x"); } catch (Exception e) { caught = e; }
    }

    static string Attempt(Func<object> action)
    {
        try { return "" + action(); } catch (Exception e) { return e.GetType().Name + ": " + e.Message; }
    }

    static string FamilyOf<T>() where T : IShape => T.Family;
    static T Sum<T>(params T[] all) where T : INumber<T> => all.Aggregate(T.Zero, (a, b) => a + b);
    static T Make<T>() where T : new() => new();
    static int Factorial(int n) => n < 2 ? 1 : n * Factorial(n - 1);
    IEnumerable<int> Evens() { for (int i = 0; ; i += 2) yield return i; }
    async Task<int> Later() => await done + 1;

    // Instructions.
    public string Integers => $"{large + 1} {wide / 2} {wide % 2} {(ulong)wide >> 60} {wide >> 1} {(byte)large} {~zero} {(uint)wide < 1}";
    public string Reals => $"{third} {(float)third * 3} {third / zero} {(int)(third * 100)} {5.5 % 2} {(float)(ulong)wide} {third / zero * zero > 0}";
    public string Overflow => Attempt(() => checked(large + 1)) + Attempt(() => checked((byte)wide));
    public string Faults => Attempt(() => 1 / zero) + Attempt(() => missing.Length) + Attempt(() => numbers[3]);
    public string Covariance => Attempt(() => ((object[])new string[1])[0] = 1);
    public string Thrown => Attempt(() => ages["z"]) + Attempt(() => maybe.Value + ((int?)null).Value);
    public string Switched => name switch { "x" => "no", ['A', ..] => colour switch { Colour.Red => "r", _ => "g" }, _ => "" };
    public int Recursion => Factorial(10);
    public int Grid { get { var made = new int[2, 3]; made[1, 2] = grid[1, 0]; return made[1, 2] + made.GetLength(1); } }
    public string Boxes => $"{(object)maybe is int} {(int?)(object)3} {(int)(object)colour} {(object)wide as string ?? "none"}";
    public unsafe int Pointers { get { fixed (int* p = numbers) { int* q = stackalloc int[2]; q[1] = p[2]; return q[1]; } } }
    public string Layouts => $"{new Union { Real = 1 }.Bits} {Unsafe.SizeOf<Packed>()} {Unsafe.SizeOf<Mixed>()} {Unsafe.SizeOf<(byte, string)>()} {Unsafe.SizeOf<Cell?>()} {three[2]}";

    public string Handlers
    {
        get
        {
            var order = new StringBuilder();
            bool Note(string word, bool answer) { order.Append(word); return answer; }
            try
            {
                try
                {
                    try { throw new FormatException(); }
                    catch (Exception) when (Note("a", false)) { order.Append('!'); }
                    finally { try { throw new IOException(); } catch (IOException) { order.Append('c'); } }
                }
                catch (FormatException) when (Note("b", true)) { order.Append('d'); throw; }
                finally { order.Append('e'); }
            }
            catch (Exception e) { return order + e.GetType().Name; }
            finally { order.Append('f'); }
            return "";
        }
    }

    // Calls.
    public string Virtuals => $"{pet.Sound} {((Puppy)pet).Sound} {pet.Twin()} {pet.Tag(1.5)}";
    public string Interfaces => $"{((IShape)new Square(3)).Area} {((IShape)new Circle()).Area} {((IShape)new Circle()).Kind} {((IShape)new Square()).Kind}";
    public string StaticVirtuals => $"{FamilyOf<Square>()} {FamilyOf<Circle>()} {Sum(1.5, 2)} {Make<Cell>()} {Make<Dog>().Sound}";
    public string Variance => string.Join("+", ((IEnumerable<object>)lines).Count(), ((IReadOnlyList<int>)numbers)[1]);
    public string Delegates => $"{doubler(4)} {both(4)} {bound()}";
    public string SameDelegates => $"{bound == pet.ToString} {bound == gate.ToString} {factorial == new Func<int, int>(Factorial)} {doubler == new Func<int, int>(Factorial)}";
    public string AlikeArrays => $"{(object)numbers is IList<uint>} {(object)numbers is IList<long>} {(object)numbers is IComparable<uint>}";
    public int Iterator => Evens().Skip(2).First();
    public int Awaited => Later().Result;

    // Statics.
    public string Statics => $"{ofThread} {unset ?? "unset"} {origin} {rate} {Used<string>.Number} {Reset.Number}";
    public string NotInitialised => $"{Unused<Cell>.All.Count} {Unused<string>.Number}";

    // Text.
    public string Formats => $"{1234.5:N1}|{large,12:X}|{lines[0].Price:F1}|{third:P0}|{true}|{'c'}";
    public string Composite => string.Format("{0}-{1:D3}", name, 7);
    public string Pieces => name.Split(' ')[1].Substring(1, 3).PadLeft(5, '*') + name.Replace("a", "o").Trim().IndexOf('L');
    public string Cultured => $"{name.ToUpper()} {name.StartsWith("Ada")} {string.Compare("a", "B")} {1234.5.ToString("N", CultureInfo.InvariantCulture)}";
    public string Builder => new StringBuilder().Append(builder).AppendFormat("{0}", 1).Insert(0, '>').ToString();
    public string Parsed => $"{int.Parse("12") + double.Parse("1.5")} {Enum.Parse<Colour>("Red")} {Convert.ToBase64String(Encoding.UTF8.GetBytes(name))}";
    public string Enums => $"{colour} {Rights.Read | Rights.Write} {colour.HasFlag(Colour.Green)} " + colour.ToString();
    public string Records => $"{lines[0]} {lines[0] == new Line("tea", 2.50m, 2)} {(1, "b")} {new { A = 1 }}";
    public string Matched => pattern.Match(name).Groups[2].Value;
    public string Replaced => Regex.Replace(name, @"\s+", "_");
    public string Json => json.ToJsonString();
    public string Paths => Path.Combine("a", Path.GetFileNameWithoutExtension("/b/c.txt"));

    // Collections and queries.
    public decimal Total => lines.Sum(line => line.Price * line.Count);
    public string Query => string.Join(",", from line in lines where line.Count > 0 orderby line.Item select line.Item);
    public string Grouped => string.Join(",", numbers.GroupBy(n => n % 2).ToDictionary(g => g.Key, g => g.Max()));
    public string Lookups => $"{ages["b"]} {byType[typeof(Dog)]} {byType.ContainsKey(pet.GetType())} {byCell[new(1, 2)]}";
    public string Sets => $"{new HashSet<object> { pet, pet, gate }.Count} {new SortedSet<int>(numbers).Min} {numbers.ToImmutableList().Sort()[0]}";
    public string Sorted { get { int[] copy = [.. numbers]; Array.Sort(copy); Array.Reverse(copy); return string.Concat(copy); } }
    public string Old => $"{new ArrayList(lines).Count} {new Hashtable { ["k"] = 1 }["k"]} {((int[])numbers.Clone()).Length}";
    public string Concurrent => $"{shared.Count} {shared[1]} {queue.Count} {string.Concat(queue)}";
    public int Spans => numbers.AsSpan(1).IndexOf(2) + ((ReadOnlySpan<int>)[5, 6])[1] + "abc"u8[1];

    // The rest of the framework.
    public string Dates => $"{when} {when.AddDays(1):yyyy-MM-dd ddd} {when - new DateTime(2024, 1, 1)} {DateOnly.FromDateTime(when):O}";
    public bool Clock => DateTime.Now > when && Stopwatch.GetTimestamp() > 0;
    public string Values => $"{id} {new Version(1, 2)} {BigInteger.Pow(7, 30)} {(Int128)large * large} {new Complex(1, 2)} {Math.Round(2.567, 2)}";
    public string Address => $"{address} {address.Host} {address.Query}";
    public string Types => $"{GetType().Name} {typeof(List<Cell>)} {pet.GetType().BaseType.FullName} {typeof(Plain).IsValueType}";
    public string GenericTypes => $"{generic.Name} {generic.IsValueType} {genericArray.Name} {generic.IsEnum}";
    public string Reflected => string.Join(",", typeof(Line).GetProperties().Select(each => each.GetValue(lines[0])));
    public string ReflectedFields => $"{typeof(Plain).GetField("A").GetValue(new Plain { A = 2 })} {typeof(Used<string>).GetField("Number").GetValue(null)}";
    public string ReflectedCall => $"{typeof(Animal).GetMethod("Tag").MakeGenericMethod(typeof(int)).Invoke(pet, [3])}";
    public string Failure => $"{caught.Message} {caught.StackTrace.Contains("Getters")} {new ArgumentNullException("p").Message}";
    public string Xml => element.ToString();
    public string Tasks => $"{done.Status} {done.Result} {weak.TryGetTarget(out _)} {Environment.CurrentManagedThreadId}";
    public string Vectors => $"{vector} {Vector.Sum(vector)} {Vector<ushort>.Count}";
    public string SameStructs => $"{new Plain { B = name }.Equals(new Plain { B = "Ada Lovelace" })} {new Packed { A = 1 }.Equals(new Packed())}";
    public string Weak => $"{new WeakReference(name).Target} {new ConditionalWeakTable<object, string> { { gate, "held" } }.GetValue(gate, _ => "new")}";
    public string Late => lazy.Value;
    public int Locked { get { lock (gate) return 1; } }
    public int Reading { get { readers.EnterReadLock(); try { return 2; } finally { readers.ExitReadLock(); } } }
    public int Synchronised { [MethodImpl(MethodImplOptions.Synchronized)] get => 3; }
    public bool Hashes => name.GetHashCode() == "Ada Lovelace".GetHashCode() && HashCode.Combine(1, 2) != 0;

    static string Quoted(string text) => $"\"{text.Replace("\"", "\\\"")}\"";

    static void Main()
    {
        var getters = new Getters();
        Console.WriteLine("ready"); // @ready
        foreach (var property in typeof(Getters).GetProperties())
        {
            object value = property.GetValue(getters);
            string text = value is string ? Quoted($"{value}") : $"{value}".ToLower();
            Console.WriteLine($"{property.Name} = {text}");
        }
    }
}
