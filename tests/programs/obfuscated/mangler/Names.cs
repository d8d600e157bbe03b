// Each way renames all that the program does not need by name.
using System;
using System.Linq;
using System.Text;
using dnlib.DotNet;

static class Names
{
    public static void EmptyMembers(Mangler m) => RenameMembers(m, () => "");

    public static void EmptyTypes(Mangler m)
    {
        foreach (var name in new[] { "Square", "Left", "Unused" })
            m.Type(name).Name = "";
    }

    public static void EmptyModule(Mangler m) => m.Module.Name = "";

    public static void EmptyGlobalType(Mangler m) => m.Module.GlobalType.Name = "";

    public static void EmptyResource(Mangler m) => m.Module.Resources[0].Name = "";

    public static void Controls(Mangler m) => Rename(m, "\u0001", "\a\b", "\t", "\u001b[2J", "\u001a", "\u007f", "\u00011");

    public static void Newlines(Mangler m) => Rename(m, "\n", "\r", "\r\n", "\v\f", "\u0085", "\u2028", "\u2029", "\\\n");

    public static void Invisible(Mangler m) => Rename(m, "\u200b", "\u202e", "\u206a\u206f", "\ufeff", "\u00a0", " ", "\U000e0001");

    public static void InvalidUtf8(Mangler m) =>
        Rename(m, new[] { "FF", "80", "C0 80", "E2 82", "ED A0 80", "F4 90 80 80", "FF FE" }.Select(Mangler.Hex).ToArray());

    public static void Keywords(Mangler m) =>
        Rename(m, "class", "int32", "method", ".class", "ldarg.0", "nullref", "value", "at", "this", ".this",
               "#define", "IL_0000", "A_0", "V_0", "0", "0x1", "1.5", "...", "mdtoken", "with", "true");

    public static void Punctuation(Mangler m) =>
        Rename(m, "'", "\"", "\\", "{", "}", "//", "/*", "*/", "//# ", "::", "[a]", "<", "!0", "!!T", "a,b", "%s%n", "?", "`1");

    public static void DotsAndSlashes(Mangler m) => Rename(m, ".", "..", "a.", ".a", "a..b", "/", "a/b", "../a", "a+b", "a.b/c.d");

    public static void LikeTwinMarks(Mangler m) => Rename(m, "a$PST06000001", "$PST04000001", "a$PST", "a$PST0600000G", "a");

    public static void LongMembers(Mangler m) => RenameMembers(m, Cycle([Encoding.UTF8.GetBytes(new string('m', 70_000))]));

    // The runtime refuses a type whose name, with its namespace, has 1,024 bytes.
    public static void LongTypes(Mangler m) => Rename(m, new string('t', 500));

    public static void NestedTypesWithNamespaces(Mangler m) => m.Type("Left").Namespace = m.Type("Right").Namespace = "a.b";

    public static void ModuleAndAssembly(Mangler m) => m.Module.Name = m.Module.Assembly.Name = "a'\n\u001b{ .b";

    public static void Strings(Mangler m)
    {
        var code = m.Method("Unused", "Method").Body.Instructions;
        foreach (var text in new[] { "\0", "\ud800", "\udc00\ud800", "\r\n\u2028", "\\", "\"", "\uffff", "", new string('s', 70_000) })
        {
            code.Insert(0, dnlib.DotNet.Emit.OpCodes.Pop.ToInstruction());
            code.Insert(0, dnlib.DotNet.Emit.OpCodes.Ldstr.ToInstruction(text));
        }
    }

    static void Rename(Mangler m, params string[] names) => Rename(m, names.Select(Encoding.UTF8.GetBytes).ToArray());

    static void Rename(Mangler m, byte[][] names)
    {
        RenameMembers(m, Cycle(names));
        var (nextName, nextSpace) = (Cycle(names), Cycle(names));
        var round = 0;
        foreach (var type in m.Module.GetTypes().Where(type => !type.IsGlobalModuleType && type.Name != "Spare"))
        {
            // Two types of one name are another way's business.
            var number = round++ / names.Length;
            type.Name = new UTF8String([.. nextName().Data, .. Encoding.UTF8.GetBytes(number > 0 ? $"{number}" : "")]);
            if (type.Namespace != "")
                type.Namespace = nextSpace();
        }
        foreach (var resource in m.Module.Resources)
            resource.Name = nextName();
    }

    static Func<UTF8String> Cycle(byte[][] names)
    {
        var count = 0;
        return () => new UTF8String(names[count++ % names.Length]);
    }

    static void RenameMembers(Mangler m, Func<UTF8String> next)
    {
        foreach (var type in m.Module.GetTypes().Where(type => type.Name != "Spare"))
        {
            // The members of a generic type are referred to by name.
            var members = type.Methods.Where(each => !each.IsVirtual && !each.IsRuntimeSpecialName)
                .Concat<IFullName>(type.Fields.Where(each => !each.IsRuntimeSpecialName))
                .Where(_ => !type.HasGenericParameters);
            foreach (var member in members.Concat(type.Properties).Concat(type.Events))
                member.Name = next();
            foreach (var parameter in type.Methods.SelectMany(each => each.ParamDefs))
                parameter.Name = next();
            foreach (var parameter in type.Methods.SelectMany(each => each.GenericParameters).Concat(type.GenericParameters))
                parameter.Name = next();
        }
    }
}
