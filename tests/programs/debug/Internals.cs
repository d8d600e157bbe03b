// Objects of the framework whose code is hard to find, or unsafe to call.
using System;
using System.Buffers;
using System.Collections.Generic;
using System.Text.RegularExpressions;

class Names<T>
{
    public static string One(object value) => typeof(T).Name + value;
    public static string Both<U>(object value) => typeof(T).Name + typeof(U).Name + value;
}

class Internals
{
    SearchValues<string> words = SearchValues.Create(["foo", "bar"], StringComparison.Ordinal);
    Regex compiled = new(@"\d+", RegexOptions.Compiled);
    Func<string, string> one = Names<Regex>.One, both = Names<int>.Both<Type>;

    public int Word => "a long enough text with a bar in it".AsSpan().IndexOfAny(words);
    public string Digits => compiled.Match("a12").Value;
    public string Trace { get { try { throw new Exception(); } catch (Exception e) { return e.StackTrace; } } }
    public string Delegates => one("a") + both("b");

    static void Main()
    {
        var internals = new Internals();
        Type type = typeof(List<int>);
        Console.WriteLine(internals.Digits + type.FullName.Length);
        Console.WriteLine("done"); // @ready
    }
}
