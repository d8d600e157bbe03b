// Runs each part of the program. What they print must survive every round trip.
global using System;
global using Numbers = System.Collections.Generic.List<int>;
using System.Globalization;
using System.Threading.Tasks;

static class Program
{
    static async Task<int> Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        await StateMachines.Run();
        Generics.Run();
        Constants.Run();
        Handlers.Run();
        LowLevel.Run();
        Attributes.Run();
        Resources.Run();
        Outer.Inner.Imports.Run();
        Console.WriteLine("done");
        return 42;
    }
}
