using System.Runtime.CompilerServices;

namespace Library;

public static class Tools
{
    public static int Triple(int value) => value * 3;

    [MethodImpl(MethodImplOptions.NoInlining)]
    public static T Apart<T>(T value) => value;
}
