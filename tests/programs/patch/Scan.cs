// Lists the uses of members in some assemblies, by System.Reflection.Metadata alone.
// usage: Scan FOLDER QUERY...   A query is TYPE::MEMBER, or else text that a string contains.
using System;
using System.IO;
using System.Linq;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;

var opcodes = typeof(OpCodes).GetFields().Select(f => (OpCode)f.GetValue(null)).ToDictionary(o => (ushort)o.Value);
foreach (var path in Directory.GetFiles(args[0], "*.dll"))
{
    using var image = new PEReader(File.OpenRead(path));
    var md = image.GetMetadataReader();
    foreach (var method in md.MethodDefinitions)
    {
        var address = md.GetMethodDefinition(method).RelativeVirtualAddress;
        for (var code = address == 0 ? default : image.GetMethodBody(address).GetILReader(); code.RemainingBytes > 0;)
        {
            var offset = code.Offset;
            var first = code.ReadByte();
            var operand = opcodes[first == 0xFE ? (ushort)(0xFE00 | code.ReadByte()) : first].OperandType;
            var found = Read(md, ref code, operand);
            foreach (var query in found is null ? [] : args[1..])
                if (operand == OperandType.InlineString ? !query.Contains("::") && found.Contains(query) : found == query)
                    Console.WriteLine($"{query}|{Path.GetFileName(path)}|{MetadataTokens.GetToken(method)}|{offset}");
        }
    }
}

static string Read(MetadataReader md, ref BlobReader code, OperandType operand)
{
    if (operand == OperandType.InlineString) return md.GetUserString(MetadataTokens.UserStringHandle(code.ReadInt32()));
    if (operand is OperandType.InlineMethod or OperandType.InlineField or OperandType.InlineTok)
        return Name(md, MetadataTokens.EntityHandle(code.ReadInt32()));
    var size = operand switch
    {
        OperandType.InlineNone => 0,
        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
        OperandType.InlineVar => 2,
        OperandType.InlineI8 or OperandType.InlineR => 8,
        OperandType.InlineSwitch => 4 * code.ReadInt32(),
        _ => 4,
    };
    code.Offset += size;
    return null;
}

static string Name(MetadataReader md, EntityHandle handle)
{
    string Member(EntityHandle type, StringHandle name) => $"{Name(md, type)}::{md.GetString(name)}";
    string Type(StringHandle space, StringHandle name) => $"{md.GetString(space)}.{md.GetString(name)}";
    switch (handle.Kind)
    {
        case HandleKind.MethodSpecification: return Name(md, md.GetMethodSpecification((MethodSpecificationHandle)handle).Method);
        case HandleKind.MethodDefinition: var method = md.GetMethodDefinition((MethodDefinitionHandle)handle); return Member(method.GetDeclaringType(), method.Name);
        case HandleKind.FieldDefinition: var field = md.GetFieldDefinition((FieldDefinitionHandle)handle); return Member(field.GetDeclaringType(), field.Name);
        case HandleKind.MemberReference: var member = md.GetMemberReference((MemberReferenceHandle)handle); return Member(member.Parent, member.Name);
        case HandleKind.TypeDefinition: var type = md.GetTypeDefinition((TypeDefinitionHandle)handle); return Type(type.Namespace, type.Name);
        case HandleKind.TypeReference: var other = md.GetTypeReference((TypeReferenceHandle)handle); return Type(other.Namespace, other.Name);
        case HandleKind.TypeSpecification:
            var blob = md.GetBlobReader(md.GetTypeSpecification((TypeSpecificationHandle)handle).Signature);
            if (blob.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance) return "";
            blob.ReadByte();
            return Name(md, blob.ReadTypeHandle());
        default: return "";
    }
}
