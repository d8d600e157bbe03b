// Tells the tests what an assembly holds, through the runtime's own libraries.
using System;
using System.IO;
using System.Linq;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Security.Cryptography;
using System.Text.Json;

if (args[0] == "key")
{
    using var generated = new RSACryptoServiceProvider(int.Parse(args[2]));
    File.WriteAllBytes(args[1], generated.ExportCspBlob(true));
    File.WriteAllBytes(args[1] + ".public", generated.ExportCspBlob(false));
    return;
}

var bytes = File.ReadAllBytes(args[1]);
using var image = new PEReader(new MemoryStream(bytes));
var metadata = image.GetMetadataReader();
var headers = image.PEHeaders;
var publicKey = metadata.GetBlobBytes(metadata.GetAssemblyDefinition().PublicKey);
string Name(StringHandle name) => metadata.GetString(name);
string Hex(BlobHandle blob) => Convert.ToHexString(metadata.GetBlobBytes(blob));

bool IsDebuggable(CustomAttribute attribute) =>
    attribute.Constructor.Kind == HandleKind.MemberReference
    && metadata.GetMemberReference((MemberReferenceHandle)attribute.Constructor).Parent is var type
    && Name(metadata.GetTypeReference((TypeReferenceHandle)type).Name) == "DebuggableAttribute";

string Signature()
{
    var room = headers.CorHeader.StrongNameSignatureDirectory;
    if (room.Size == 0) return "none";
    headers.TryGetDirectoryOffset(room, out var start);
    var signature = bytes[start..(start + room.Size)];
    if (signature.All(value => value == 0)) return "zeros";

    var headersEnd = headers.PEHeaderStartOffset + headers.CoffHeader.SizeOfOptionalHeader + 40 * headers.SectionHeaders.Length;
    byte[] content = [.. bytes[..headersEnd], .. bytes[headers.PEHeader.SizeOfHeaders..start], .. bytes[(start + room.Size)..]];
    content.AsSpan(headers.PEHeaderStartOffset + 64, 4).Clear();
    Array.Reverse(signature);
    using var key = new RSACryptoServiceProvider();
    key.ImportCspBlob(publicKey[12..]);
    return key.VerifyData(content, signature, HashAlgorithmName.SHA1, RSASignaturePadding.Pkcs1) ? "valid" : "invalid";
}

object Method(MethodDefinition method)
{
    var body = method.RelativeVirtualAddress == 0 ? null : image.GetMethodBody(method.RelativeVirtualAddress);
    return new
    {
        name = Name(method.Name),
        signature = Hex(method.Signature),
        parameters = method.GetParameters().Select(handle => Name(metadata.GetParameter(handle).Name)),
        marshal = method.GetParameters().Select(handle => Hex(metadata.GetParameter(handle).GetMarshallingDescriptor())),
        implFlags = (int)method.ImplAttributes,
        address = method.RelativeVirtualAddress,
        maxStack = body?.MaxStack,
        code = body is null ? null : Convert.ToHexString(body.GetILBytes()),
        clauses = body?.ExceptionRegions.Select(clause => $"{clause.Kind} {clause.TryOffset}+{clause.TryLength} {clause.HandlerOffset}+{clause.HandlerLength}"),
    };
}

object Field(FieldDefinition field) => new
{
    name = Name(field.Name),
    signature = Hex(field.Signature),
    marshal = Hex(field.GetMarshallingDescriptor()),
    constant = field.GetDefaultValue().IsNil ? null : Hex(metadata.GetConstant(field.GetDefaultValue()).Value),
    address = field.GetRelativeVirtualAddress(),
    data = field.GetRelativeVirtualAddress() == 0 ? null
        : Convert.ToHexString([.. image.GetSectionData(field.GetRelativeVirtualAddress()).GetContent().Take(16)]),
};

Console.WriteLine(JsonSerializer.Serialize(new
{
    mvid = metadata.GetGuid(metadata.GetModuleDefinition().Mvid),
    flags = (int)headers.CorHeader.Flags,
    name = Name(metadata.GetAssemblyDefinition().Name),
    version = metadata.MetadataVersion,
    coff = headers.CoffHeader,
    header = headers.PEHeader,
    reproducible = image.ReadDebugDirectory().Any(entry => entry.Type == DebugDirectoryEntryType.Reproducible),
    attributes = metadata.CustomAttributes.Select(metadata.GetCustomAttribute).Select(attribute => $"{attribute.Parent.Kind} {Hex(attribute.Value)}"),
    owners = metadata.CustomAttributes.Select(handle => $"{MetadataTokens.GetToken(metadata.GetCustomAttribute(handle).Parent):X8}"),
    constraints = metadata.GetTableRowCount(TableIndex.GenericParamConstraint),
    permissions = metadata.DeclarativeSecurityAttributes.Select(handle => Hex(metadata.GetDeclarativeSecurityAttribute(handle).PermissionSet)),
    classes = metadata.TypeDefinitions.Select(metadata.GetTypeDefinition).Select(type => new { name = Name(type.Name), flags = (int)type.Attributes, hasBase = !type.BaseType.IsNil }),
    publicKey = Convert.ToHexString(publicKey),
    signature = Signature(),
    debuggable = metadata.GetAssemblyDefinition().GetCustomAttributes().Select(metadata.GetCustomAttribute).Where(IsDebuggable)
        .Select(attribute => BitConverter.ToInt32(metadata.GetBlobBytes(attribute.Value), 2)),
    pdbs = image.ReadDebugDirectory().Where(entry => entry.Type == DebugDirectoryEntryType.CodeView)
        .Select(image.ReadCodeViewDebugDirectoryData).Select(link => $"{link.Path} {link.Guid} {link.Age}"),
    references = metadata.AssemblyReferences.Select(handle => Name(metadata.GetAssemblyReference(handle).Name)),
    types = metadata.TypeDefinitions.Select(metadata.GetTypeDefinition).Select(type => $"{Name(type.Namespace)}|{Name(type.Name)}"),
    properties = metadata.PropertyDefinitions.Select(handle => Name(metadata.GetPropertyDefinition(handle).Name)),
    methods = metadata.MethodDefinitions.Select(metadata.GetMethodDefinition).Select(Method),
    fields = metadata.FieldDefinitions.Select(metadata.GetFieldDefinition).Select(Field),
}, new JsonSerializerOptions { IncludeFields = true }));
