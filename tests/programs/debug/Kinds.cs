// Code that has precompiled, quick and optimised versions. The first argument picks a scene.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

static class Kinds
{
    static int total;

    static int Add(int a, int b)
    {
        return a + b; // @add
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Work(int seed)
    {
        int doubled = seed * 2; // @doubled
        int sum = Add(doubled, 5); // @add-call
        string text = sum.ToString(); // @text
        total += text.Length; // @total
        return Leaf(sum); // @leaf-call
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Leaf(int value)
    {
        return value + total; // @leaf
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static T Same<T>(T value)
    {
        total++; // @same
        return value;
    }

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.AggressiveOptimization)]
    static int Eager(int value) => value * 3; // @eager

    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.NoOptimization)]
    static int Plain(int value) => value * 5; // @plain

    // The runtime counts calls only after a quiet while, and compiles in the background.
    static void Heat()
    {
        for (int round = 0; round < 12; round++)
        {
            for (int i = 0; i < 50; i++)
                Work(i);
            Thread.Sleep(60);
        }
    }

    [DllImport("libc")]
    static extern unsafe void qsort(int* items, nint count, nint size, delegate* unmanaged<int*, int*, int> order);

    [UnmanagedCallersOnly]
    static unsafe int Compare(int* a, int* b)
    {
        return *a - *b; // @compare
    }

    static unsafe void Sort()
    {
        int* items = stackalloc int[] { 2, 1 };
        qsort(items, 2, sizeof(int), &Compare);
    }

    static void Serve()
    {
        while (Console.ReadLine() is string line)
            Console.WriteLine(Add(Work(line.Length), 1));
    }

    static void Main(string[] args)
    {
        string scene = args.Length > 0 ? args[0] : "";
        Console.WriteLine(Work(20) + Eager(1) + Plain(1) + Same(1) + Same("a")); // @first
        if (scene == "hot")
            Heat();
        if (scene == "sort")
            Sort();
        if (scene == "serve")
            Serve();
        Console.WriteLine(Work(30)); // @last
    }
}
