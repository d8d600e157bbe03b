// Prints "OPCODE COUNT" for the instructions of an assembly, as .NET's own reader sees them.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.PortableExecutable;

var opcodes = typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null))
    .ToDictionary(opcode => (int)(ushort)opcode.Value);
using var image = new PEReader(File.OpenRead(args[0]));
var metadata = image.GetMetadataReader();
var names = metadata.MethodDefinitions
    .Select(method => metadata.GetMethodDefinition(method).RelativeVirtualAddress)
    .Where(address => address != 0)
    .SelectMany(address => Decode(image.GetMethodBody(address).GetILReader()));
foreach (var (name, count) in names.CountBy(name => name))
    Console.WriteLine($"{name} {count}");

List<string> Decode(BlobReader code)
{
    var found = new List<string>();
    while (code.RemainingBytes > 0)
    {
        int first = code.ReadByte();
        var opcode = opcodes[first == 0xFE ? first << 8 | code.ReadByte() : first];
        var operandSize = opcode.OperandType switch
        {
            OperandType.InlineNone => 0,
            OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
            OperandType.InlineVar => 2,
            OperandType.InlineI8 or OperandType.InlineR => 8,
            OperandType.InlineSwitch => 4 * code.ReadInt32(),
            _ => 4,
        };
        code.Offset += operandSize;
        found.Add(opcode.Name);
    }
    return found;
}
