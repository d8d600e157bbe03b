// Has the JIT compile each method of the class Cases in an assembly, and prints what came of it.
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

static class Prepare
{
    static void Main(string[] arguments)
    {
        var flags = BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly;
        var methods = Assembly.LoadFrom(arguments[0]).GetType("Cases").GetMethods(flags);
        foreach (var method in methods)
            Console.WriteLine($"{method.Name} {Outcome(method)}");
    }

    static string Outcome(MethodInfo method)
    {
        try
        {
            RuntimeHelpers.PrepareMethod(method.MethodHandle);
            return "accepted";
        }
        catch (Exception refusal)
        {
            return refusal.GetType().Name;
        }
    }
}
