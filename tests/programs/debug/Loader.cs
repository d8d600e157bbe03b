// Runs code that comes from elsewhere than a referenced file.
// A comment that starts with @ names its line for the tests.
using System;
using System.IO;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.Loader;

public class Program
{
    static void CallTwice(Assembly library) =>
        Console.WriteLine(library.GetType("Library").GetMethod("Twice").Invoke(null, [21]));

    static void LoadAndUnload(string path)
    {
        var context = new AssemblyLoadContext(null, isCollectible: true);
        CallTwice(context.LoadFromAssemblyPath(path));
        context.Unload();
    }

    public static void CalledBack()
    {
        Console.WriteLine("called back"); // @called-back
    }

    static void Emit()
    {
        var name = new AssemblyName("Emitted");
        TypeBuilder type = AssemblyBuilder.DefineDynamicAssembly(name, AssemblyBuilderAccess.Run)
            .DefineDynamicModule("Emitted").DefineType("Caller");
        ILGenerator il = type.DefineMethod("Call", MethodAttributes.Public | MethodAttributes.Static)
            .GetILGenerator();
        il.Emit(OpCodes.Call, typeof(Program).GetMethod("CalledBack"));
        il.Emit(OpCodes.Ret);
        type.CreateType().GetMethod("Call").Invoke(null, null); // @invoke
    }

    static void Main(string[] args)
    {
        if (args[0] == "bytes")
            CallTwice(Assembly.Load(File.ReadAllBytes(args[1])));
        if (args[0] == "symbols")
            CallTwice(Assembly.Load(File.ReadAllBytes(args[1]), File.ReadAllBytes(args[2])));
        if (args[0] == "emit")
            Emit();
        for (int i = 0; args[0] == "unload" && i < 3; i++)
        {
            LoadAndUnload(args[1]);
            GC.Collect();
            GC.WaitForPendingFinalizers();
            GC.Collect();
        }
    }
}
