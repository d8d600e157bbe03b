// Rows that differ in nothing that text could refer to them by.
using System.Collections.Generic;
using System.Linq;
using dnlib.DotNet;
using dnlib.DotNet.Emit;

static class Duplicates
{
    public static void Types(Mangler m) => m.Type("Strip").Name = "Square";

    public static void TypesSplitAtAnotherDot(Mangler m)
    {
        var (square, strip) = (m.Type("Square"), m.Type("Strip"));
        (square.Namespace, square.Name, strip.Namespace, strip.Name) = ("a.b", "c", "a", "b.c");
    }

    public static void GlobalType(Mangler m) => m.Type("Strip").Name = m.Type("Counter").Name = "<Module>";

    public static void NestedTypes(Mangler m) => m.Type("Right").Name = "Left";

    public static void Methods(Mangler m)
    {
        m.Method("Program", "Thrice").Name = "Twice";
        m.Method("Counter", "Lower").Name = "Raise";
    }

    public static void MethodsWithNoAccess(Mangler m)
    {
        foreach (var method in new[] { m.Method("Program", "Twice"), m.Method("Program", "Thrice") })
            (method.Name, method.Access) = ("a", MethodAttributes.PrivateScope);
    }

    public static void MethodsThatDifferInEqualReferences(Mangler m)
    {
        foreach (var name in new[] { "Twice", "Thrice" })
        {
            var method = m.Method("Program", name);
            var modifier = m.Module.CorLibTypes.GetTypeRef("System", m.Again("Uri"));
            (method.Name, method.ReturnType) = ("a", new CModOptSig(modifier, method.ReturnType));
        }
    }

    public static void MethodsThatDifferInTrailingBytes(Mangler m)
    {
        var thrice = m.Method("Program", "Thrice");
        (thrice.Name, thrice.MethodSig.ExtraData) = ("Twice", [0xFF]);
    }

    public static void Constructors(Mangler m)
    {
        var first = m.Type("Counter").FindDefaultConstructor();
        var body = new CilBody { Instructions = { OpCodes.Ret.ToInstruction() } };
        first.DeclaringType.Methods.Insert(0, new MethodDefUser(first.Name, first.MethodSig, first.Attributes) { Body = body });
    }

    public static void Fields(Mangler m) => m.Type("Counter").FindField("High").Name = "Low";

    public static void MembersOfGenericType(Mangler m)
    {
        var pair = m.Type("Pair`2");
        pair.Fields.Add(new FieldDefUser("First", pair.Fields[0].FieldSig, pair.Fields[0].Attributes));
        var join = pair.FindMethod("Join");
        var twin = new MethodDefUser(join.Name, join.MethodSig, join.Attributes) { Body = join.Body };
        foreach (var parameter in join.GenericParameters)
            twin.GenericParameters.Add(new GenericParamUser(parameter.Number, 0, parameter.Name));
        pair.Methods.Add(twin);
    }

    public static void Parameters(Mangler m) => Same(AllMethods(m.Module).SelectMany(method => method.ParamDefs), each => each.Name = "a");

    public static void ParameterRows(Mangler m) => m.Method("Counter", "Raise").ParamDefs.Add(new ParamDefUser("again", 1));

    public static void GenericParameters(Mangler m) =>
        Same(m.Type("Pair`2").GenericParameters.Concat(m.Method("Pair`2", "Join").GenericParameters), each => each.Name = "T");

    public static void Properties(Mangler m) => Same(m.Type("Counter").Properties, each => each.Name = "a");

    public static void Events(Mangler m) => Same(m.Type("Counter").Events, each => each.Name = "a");

    public static void Resources(Mangler m) => Same(m.Module.Resources, each => each.Name = "a");

    public static void Interfaces(Mangler m) => m.Type("Strip").Interfaces.Add(new InterfaceImplUser(m.Type("IShape")));

    public static void TypeReferences(Mangler m) =>
        EachCallOfConsole(m, call => call.Class = new TypeRefUser(m.Module, "System", m.Again("Console"), Scope(call)));

    public static void MemberReferences(Mangler m) => EachCallOfConsole(m, call => call.Name = m.Again(call.Name));

    public static void AssemblyReferences(Mangler m) =>
        EachCallOfConsole(m, call =>
        {
            var assembly = new AssemblyRefUser(Scope(call)) { Name = m.Again(Scope(call).Name) };
            call.Class = new TypeRefUser(m.Module, "System", "Console", assembly);
        });

    public static void AssemblyReferenceNamedLikeAnAlias(Mangler m)
    {
        AssemblyReferences(m);
        m.Rows((tables, metadata) =>
        {
            for (var row = tables.AssemblyRefTable.Rows; row > 0; row--)
                tables.AssemblyRefTable.Create(new(0, 0, 0, 0, 0, 0, metadata.StringsHeap.Add($"System.Console#{row}"), 0, 0));
        });
    }

    public static void ModuleReferences(Mangler m) =>
        m.Rows((tables, _) => tables.ModuleRefTable.Create(tables.ModuleRefTable[1]));

    static AssemblyRef Scope(MemberRef member) => (AssemblyRef)((TypeRef)member.Class).ResolutionScope;

    static IEnumerable<MethodDef> AllMethods(ModuleDef module) => module.GetTypes().SelectMany(type => type.Methods);

    static void Same<T>(IEnumerable<T> items, System.Action<T> rename) => items.ToList().ForEach(rename);

    static void EachCallOfConsole(Mangler m, System.Action<MemberRef> change)
    {
        foreach (var instruction in m.Method("Program", "Handlers").Body.Instructions)
            if (instruction.Operand is MemberRef call)
            {
                var copy = new MemberRefUser(m.Module, call.Name, call.MethodSig, call.Class);
                change(copy);
                instruction.Operand = copy;
            }
    }
}
