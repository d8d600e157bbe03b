// Code that has no file. A comment that starts with @ names its line for the tests.
using System;
using System.Reflection;
using System.Reflection.Emit;

static class Program
{
    // Two types are defined side by side, so that the methods of neither stay together.
    static Type Emit()
    {
        var assembly = AssemblyBuilder.DefineDynamicAssembly(new("Made"), AssemblyBuilderAccess.Run);
        var module = assembly.DefineDynamicModule("Made");
        var first = module.DefineType("Maths", TypeAttributes.Public);
        var second = module.DefineType("Later", TypeAttributes.Public);
        var flags = MethodAttributes.Public | MethodAttributes.Static;
        var seven = second.DefineMethod("Seven", flags, typeof(int), []);
        var code = seven.GetILGenerator();
        code.Emit(OpCodes.Ldc_I4_7);
        code.Emit(OpCodes.Ret);
        var triple = first.DefineMethod("Triple", flags, typeof(int), [typeof(int)]);
        triple.DefineParameter(1, ParameterAttributes.None, "amount");
        code = triple.GetILGenerator();
        code.DeclareLocal(typeof(int));
        code.BeginExceptionBlock();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Ldc_I4_3);
        code.Emit(OpCodes.Mul);
        code.Emit(OpCodes.Stloc_0);
        code.BeginFinallyBlock();
        code.EmitWriteLine("finally");
        code.EndExceptionBlock();
        code.Emit(OpCodes.Ldloc_0);
        code.Emit(OpCodes.Ret);
        second.CreateType();
        return first.CreateType();
    }

    public static int Called(int x)
    {
        return x + 1; // @called
    }

    static void Main()
    {
        var triple = Emit().GetMethod("Triple").CreateDelegate<Func<int, int>>();
        int result = triple(5); // @triple
        var light = new DynamicMethod("Light", typeof(int), [typeof(int)], typeof(Program));
        var code = light.GetILGenerator();
        code.Emit(OpCodes.Ldarg_0);
        code.Emit(OpCodes.Call, typeof(Program).GetMethod("Called"));
        code.Emit(OpCodes.Ret);
        var call = light.CreateDelegate<Func<int, int>>();
        result = call(result); // @light
        Console.WriteLine($"result {result}");
    }
}
