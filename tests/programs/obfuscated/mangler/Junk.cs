// Rows, blobs and headers that are invalid, and that the runtime never looks at.
using System;
using System.Linq;
using dnlib.DotNet;
using dnlib.DotNet.Emit;
using dnlib.DotNet.MD;
using dnlib.DotNet.Writer;
using Metadata = dnlib.DotNet.Writer.Metadata;

static class Junk
{
    public const uint Far = 0x7FFF;

    public static void AssemblyReferenceWithNoName(Mangler m) => m.Rows((tables, _) => tables.AssemblyRefTable.Create(new(0, 0, 0, 0, 0, 0, 0, 0, 0)));

    public static void AttributeWithNoConstructor(Mangler m) =>
        m.Rows((tables, metadata) => tables.CustomAttributeTable[UnusedAttribute(m, metadata)] =
            new(tables.CustomAttributeTable[UnusedAttribute(m, metadata)].Parent, 0xFFF8 | 3, 0));

    public static void AttributeWithInvalidValue(Mangler m) => Blob(m, Table.CustomAttribute, metadata => UnusedAttribute(m, metadata), "Value", "FF FF FF");

    public static void AttributeValueOutsideTheHeap(Mangler m) => m.Cell(Table.CustomAttribute, metadata => UnusedAttribute(m, metadata), "Value", Far);

    public static void InvalidMethodSignature(Mangler m) => Blob(m, Table.Method, metadata => metadata.GetRid(UnusedMethod(m)), "Signature", "20 7F FF");

    public static void InvalidFieldSignature(Mangler m) => Blob(m, Table.Field, metadata => metadata.GetRid(m.Type("Unused").Fields[0]), "Signature", "06 FF");

    public static void InvalidPropertySignature(Mangler m) =>
        Blob(m, Table.Property, metadata => metadata.GetRid(m.Type("Counter").Properties[0]), "Type", "FF");

    public static void SignatureWithTrailingBytes(Mangler m) => m.Method("Program", "Twice").MethodSig.ExtraData = [0xDE, 0xAD];

    public static void InvalidMarshalling(Mangler m) => UnusedMethod(m).ParamDefs[0].MarshalType = new RawMarshalType([0x2A, 0xFF, 0xFF]);

    public static void InvalidConstant(Mangler m) => m.Cell(Table.Constant, _ => 1, "Type", 0x55);

    public static void InvalidPermissionSet(Mangler m) =>
        m.Rows((tables, metadata) => tables.DeclSecurityTable.Create(new(0x7FFF, metadata.GetRid(m.Type("Unused")) << 2, metadata.BlobHeap.Add([0x2E, 0xFF]))));

    public static void NameOutsideTheHeap(Mangler m) => m.Cell(Table.Param, _ => 1, "Name", Far);

    public static void ParameterBeyondTheSignature(Mangler m) => m.Method("Program", "Twice").ParamDefs.Add(new ParamDefUser("beyond", 9));

    public static void GenericParameterOutOfSequence(Mangler m) => UnusedMethod(m).GenericParameters[0].Number = 5;

    public static void GenericCountThatDisagrees(Mangler m) => UnusedMethod(m).MethodSig.GenParamCount = 3;

    public static void InstanceMethodWithStaticSignature(Mangler m) => UnusedMethod(m).MethodSig.HasThis = false;

    public static void VariablesOfNoGeneric(Mangler m) => m.Type("Unused").Fields[0].FieldType = new GenericMVar(9);

    public static void BaseOfNoRow(Mangler m) => m.Cell(Table.TypeDef, metadata => metadata.GetRid(m.Type("Unused")), "Extends", 0xFFFD);

    public static void OwnBase(Mangler m) => m.Type("Unused").BaseType = m.Type("Unused");

    // The runtime passes over such a member only if the tables' header says that there are some.
    public static void DeletedMembers(Mangler m)
    {
        m.Tables.HasDeletedRows = true;
        var flags = MethodAttributes.Static | MethodAttributes.SpecialName | MethodAttributes.RTSpecialName;
        m.Type("Program").Methods.Add(new MethodDefUser("_Deleted", m.Module.EntryPoint.MethodSig, flags));
    }

    public static void NestedVisibilityAtTheTop(Mangler m) => m.Type("Unused").Visibility = TypeAttributes.NestedPrivate;

    public static void TopVisibilityWhenNested(Mangler m) => m.Type("Inner").Visibility = TypeAttributes.Public;

    public static void AllFlags(Mangler m)
    {
        var (type, method) = (m.Type("Unused"), UnusedMethod(m));
        type.Attributes = (TypeAttributes)0xFFFFFFF8;
        type.Fields[0].Attributes = (FieldAttributes)0xFFFF;
        type.Properties[0].Attributes = (PropertyAttributes)0xFFFF;
        type.Events[0].Attributes = (EventAttributes)0xFFFF;
        (method.Attributes, method.ImplAttributes) = ((MethodAttributes)0xFFFF, (MethodImplAttributes)0xFFFC);
        method.ParamDefs[0].Attributes = (ParamAttributes)0xFFFF;
        method.GenericParameters[0].Flags = (GenericParamAttributes)0xFFFF;
    }

    public static void AccessorOfAnotherType(Mangler m) => m.Type("Unused").Properties[0].OtherMethods.Add(m.Method("Program", "Twice"));

    public static void GlobalAccessor(Mangler m)
    {
        var twice = m.Method("Program", "Twice");
        var global = new MethodDefUser("Global", twice.MethodSig, twice.Attributes) { Body = twice.Body };
        m.Module.GlobalType.Methods.Add(global);
        m.Type("Unused").Properties[0].OtherMethods.Add(global);
    }

    public static void EventOfNoType(Mangler m) => m.Type("Unused").Events[0].EventType = null;

    public static void OverrideByAnotherTypesMethod(Mangler m) =>
        m.Type("Unused").Methods[0].Overrides.Add(new(m.Method("Strip", "Area"), m.Method("IShape", "Area")));

    public static void GlobalTypeWithAttributeAndNestedType(Mangler m)
    {
        m.Module.GlobalType.NestedTypes.Add(new TypeDefUser("Hidden", m.Module.CorLibTypes.Object.TypeRef) { Visibility = TypeAttributes.NestedAssembly });
        m.Module.GlobalType.CustomAttributes.Add(UnusedMethod(m).CustomAttributes[0]);
    }

    public static void ReferenceToOwnMissingMembers(Mangler m)
    {
        var missing = new MemberRefUser(m.Module, "Missing", MethodSig.CreateStatic(m.Module.CorLibTypes.Void), m.Type("Program"));
        var code = UnusedMethod(m).Body.Instructions;
        code.Insert(0, OpCodes.Call.ToInstruction(missing));
        code.Insert(0, OpCodes.Ldtoken.ToInstruction(new TypeRefUser(m.Module, "", "Missing", m.Module)));
    }

    public static void ReferenceToOwnMembers(Mangler m)
    {
        var twice = m.Method("Program", "Twice");
        var owner = new TypeRefUser(m.Module, "", "Program", m.Module);
        foreach (var instruction in m.Module.EntryPoint.Body.Instructions)
            if (instruction.Operand == twice)
                instruction.Operand = new MemberRefUser(m.Module, twice.Name, twice.MethodSig, owner);
    }

    // The runtime reads a string at the token's offset, whatever its table.
    public static void StringsOfAnotherTable(Mangler m) =>
        m.Bytes((image, metadata) =>
        {
            var method = m.Method("Program", "Handlers");
            var code = (int)metadata.GetMethodBody(method).FileOffset + 12;
            method.Body.UpdateInstructionOffsets();
            foreach (var load in method.Body.Instructions.Where(each => each.OpCode == OpCodes.Ldstr))
                image[code + load.Offset + 4] = 0x06;
        });

    public static void DataOutsideTheImage(Mangler m)
    {
        m.Rows((tables, metadata) => tables.FieldRVATable.Create(new(0, metadata.GetRid(m.Type("Unused").Fields[0]))));
        m.Cell(Table.FieldRVA, metadata => (uint)metadata.TablesHeap.FieldRVATable.Rows, "RVA", 0x7FFF0000);
    }

    public static void ResourceOutsideItsArea(Mangler m) => m.Cell(Table.ManifestResource, _ => 2, "Offset", 0x7FFF7FFF);

    public static void InvalidDebugDirectory(Mangler m) => Directory(m, 6);

    public static void InvalidWin32Resources(Mangler m) => Directory(m, 2);

    public static void FewerDirectories(Mangler m) => m.Options.PEHeadersOptions.NumberOfRvaAndSizes = 15;

    public static void UnprintableVersion(Mangler m) => m.Options.MetadataOptions.MetadataHeaderOptions.VersionString = "v4'\n\u001b";

    static MethodDef UnusedMethod(Mangler m) => m.Method("Unused", "Method");

    static uint UnusedAttribute(Mangler m, Metadata metadata) =>
        (uint)Enumerable.Range(1, metadata.TablesHeap.CustomAttributeTable.Rows).Single(row =>
            metadata.TablesHeap.CustomAttributeTable[(uint)row].Parent == metadata.GetRid(UnusedMethod(m)) << 5);

    static void Blob(Mangler m, Table table, Func<Metadata, uint> row, string column, string hex) =>
        m.Rows((_, metadata) => m.Cell(table, row, column, metadata.BlobHeap.Add(Mangler.Hex(hex))));

    // Points one of the PE's directories at the metadata.
    static void Directory(Mangler m, int index) =>
        m.Bytes((image, metadata) =>
        {
            var place = BitConverter.ToInt32(image, 0x3C) + 24 + 96 + 8 * index;
            Mangler.Hex(Mangler.Word((uint)metadata.RVA) + Mangler.Word(56)).CopyTo(image, place);
        });
}
