// Attributes on every kind of owner, security declarations and forwarders.
#nullable enable
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Security.Permissions;

[assembly: Mark("assembly")]
[assembly: AssemblyVersion("1.2.3.4")]
[assembly: AssemblyFileVersion("5.6.7.8")]
[assembly: SecurityPermission(SecurityAction.RequestMinimum, Execution = true)]
[assembly: TypeForwardedTo(typeof(Library.Moved))]
[module: Mark("module")]

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class MarkAttribute(object? value) : Attribute
{
    public Type? Kind { get; set; }
    public Access[]? Rights;
    public override string ToString() => $"{value} {Kind} {Rights?.Length}";
}

sealed class TypedAttribute<T>() : MarkAttribute(typeof(T));

// Nullable annotations put attributes on an interface implementation and on a constraint.
[Mark("class", Kind = typeof(Dictionary<int, Point[]>), Rights = [Access.Read, Access.All])]
[Mark(new object?[] { 1.5f, 'c', null, typeof(void), Distance.Far }), Typed<Guid>]
[SecurityPermission(SecurityAction.Demand, UnmanagedCode = true)]
[SecurityPermission(SecurityAction.InheritanceDemand, Flags = SecurityPermissionFlag.AllFlags)]
[Serializable]
class Marked<[Mark("type parameter")] T> : ISink<string?>, ISource<(int count, string? name)>
    where T : IEquatable<T?>, IComparable<string?>
{
    [Mark("field"), NonSerialized] public int Field = 1;

    [Mark("property")] [field: Mark("backing field")]
    public int Property { [Mark("getter")] get; [param: Mark("value")] set; }

    [Mark("event")] [method: Mark("accessors")]
    public event Action? Event;

    [Mark("constructor")]
    public Marked() => Event?.Invoke();

    [Mark("method")] [return: Mark("result")]
    [MethodImpl(MethodImplOptions.NoInlining | MethodImplOptions.Synchronized)]
    [SecurityPermission(SecurityAction.Assert, Unrestricted = true)]
    public int Method<[Mark("method parameter")] TItem>([Mark("parameter")] TItem item)
        where TItem : ISink<T?>, ISource<string> => Field;

    public void Put(string? item) { }
    public (int count, string? name) Next() => default;
}

static class Attributes
{
    public static void Run()
    {
        var type = typeof(Marked<>);
        var method = type.GetMethod("Method")!;
        const BindingFlags all = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance;
        ICustomAttributeProvider[] owners =
        [
            type.Assembly, type.Module, type, .. type.GetGenericArguments(), .. type.GetMembers(all),
            method.ReturnParameter, .. method.GetParameters(), .. method.GetGenericArguments(),
        ];
        foreach (var mark in owners.SelectMany(o => o.GetCustomAttributes(typeof(MarkAttribute), false)))
            Console.WriteLine(mark);
        Console.WriteLine(type.Assembly.GetType("Library.Moved+Nested")!.Assembly.GetName().Name);
    }
}
