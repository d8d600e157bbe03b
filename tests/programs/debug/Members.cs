// Members and variables that are not where their names suggest.
// A comment that starts with @ names its line for the tests.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

class Base
{
    public int Field = 1;
    public virtual string Hidden => "base";
    public virtual string Overridden => "base";
}

class Derived : Base
{
    public new int Field = 2;
    public new string Hidden => "derived";
    public override string Overridden => "derived";

    public int Twice()
    {
        int Times(int factor) => factor * Field;
        return Times(2); // @twice
    }
}

class Tagged : List<int>
{
    public string Tag = "t";
}

[InlineArray(3)]
struct Three<T>
{
    T first;
}

static class Program
{
    [ThreadStatic]
    static int perThread;

    static void Increase(ref int number) => number++;

    static void Objects()
    {
        Base declared = new Derived();
        var actual = new Derived();
        var tagged = new Tagged { 5 };
        var doubled = new List<int> { 1 }.Select(x => x * 2);
        Three<short> numbers = new();
        Three<string> words = new();
        (numbers[1], numbers[2], words[2]) = (-4, 5, "last");
        int Local() => 1;
        Func<int> lambda = () => 1, function = Local;
        ref int alias = ref actual.Field; // @objects
        Console.WriteLine(alias + actual.Twice());
    }

    static void Main()
    {
        Objects();
        var query =
            from n in new[] { 3 }
            let square = n * n
            let cube = square * n
            where cube > 1 // @query
            select new[] { 1 }.Sum(one =>
                one + square); // @within-query
        Console.WriteLine(query.Sum());
    }
}
