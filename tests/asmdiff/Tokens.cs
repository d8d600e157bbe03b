using System;
using System.IO;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text;

/// Lists what each token of an assembly stands for, whether or not anything uses it.
static class Tokens
{
    static readonly TableIndex[] Tables =
    [
        TableIndex.TypeDef, TableIndex.Field, TableIndex.MethodDef, TableIndex.Param, TableIndex.Property, TableIndex.Event,
        TableIndex.AssemblyRef, TableIndex.TypeRef, TableIndex.TypeSpec, TableIndex.MemberRef, TableIndex.MethodSpec,
        TableIndex.StandAloneSig,
    ];

    public static void List(string path)
    {
        using var image = new PEReader(File.OpenRead(path));
        var md = image.GetMetadataReader(MetadataReaderOptions.None);
        var names = new Names(md);
        var lines = new StringBuilder($"# {path}\n");
        foreach (var table in Tables)
            for (var row = 1; row <= md.GetTableRowCount(table); row++)
            {
                var handle = MetadataTokens.EntityHandle(table, row);
                lines.Append($"{MetadataTokens.GetToken(handle):x8} {Uri.EscapeDataString(names.Of(handle))}\n");
            }
        for (var text = md.GetNextHandle(MetadataTokens.UserStringHandle(0)); !text.IsNil; text = md.GetNextHandle(text))
            if (md.GetUserString(text) != "")
                lines.Append($"{MetadataTokens.GetToken(text):x8} {Convert.ToHexString(Encoding.Unicode.GetBytes(md.GetUserString(text)))}\n");
        Console.Write(lines);
    }
}
