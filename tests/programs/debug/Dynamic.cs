// Calls back through methods that have no metadata.
using System;
using System.Collections.Generic;
using System.Linq.Expressions;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;

public static class Dynamic
{
    public static int count;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static int Called(string text)
    {
        return text.Length; // @called
    }

    static Func<int, List<string>, int> Emit()
    {
        var made = new DynamicMethod("Made", typeof(int), [typeof(int), typeof(List<string>)]);
        var il = made.GetILGenerator();
        il.Emit(OpCodes.Ldarg_1);
        il.Emit(OpCodes.Callvirt, typeof(List<string>).GetMethod("Clear"));
        il.Emit(OpCodes.Ldstr, "text");
        il.Emit(OpCodes.Call, typeof(Dynamic).GetMethod("Called"));
        il.Emit(OpCodes.Stsfld, typeof(Dynamic).GetField("count"));
        il.Emit(OpCodes.Sizeof, typeof(Guid));
        il.Emit(OpCodes.Ldarg_0);
        il.Emit(OpCodes.Div);
        il.Emit(OpCodes.Ret);
        return made.CreateDelegate<Func<int, List<string>, int>>();
    }

    static void Main()
    {
        var made = Emit();
        made(1, []); // @made
        Expression<Func<int>> tree = () => Called("tree") + 1;
        tree.Compile()();
        try { made(0, []); }
        catch (DivideByZeroException) { } // @caught
    }
}
