// One assembly on its way through dnlib. It can be changed as objects, then as rows, then as bytes.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using dnlib.DotNet;
using dnlib.DotNet.Emit;
using dnlib.DotNet.MD;
using dnlib.DotNet.Writer;
using Metadata = dnlib.DotNet.Writer.Metadata;

class Mangler
{
    const int SpareRoom = 256;
    const string Cut = "<cut>";

    public readonly ModuleDefMD Module;
    public readonly ModuleWriterOptions Options;
    readonly List<Action<byte[], Metadata>> patches = [];

    public Mangler(byte[] plain)
    {
        Module = ModuleDefMD.Load(plain);
        Options = new(Module) { Logger = DummyLogger.NoThrowInstance };
        Options.MetadataOptions.Flags |= MetadataFlags.KeepOldMaxStack | MetadataFlags.PreserveExtraSignatureData;
    }

    public TypeDef Type(string name) => Module.GetTypes().Single(type => type.Name == name);

    public MethodDef Method(string type, string name) => Type(type).FindMethod(name);

    public TablesHeapOptions Tables => Options.MetadataOptions.TablesHeapOptions;

    public void Rows(Action<TablesHeap, Metadata> change) =>
        Options.WriterEvent += (_, step) =>
        {
            if (step.Event == ModuleWriterEvent.MDOnAllTablesSorted)
                change(step.Writer.Metadata.TablesHeap, step.Writer.Metadata);
        };

    public void Streams(Action<List<IHeap>> change) =>
        Options.MetadataOptions.MetadataHeapsAdded += (_, added) => change(added.Heaps);

    public void Bytes(Action<byte[], Metadata> patch) => patches.Add(patch);

    public void Replace(string old, string replacement) =>
        Bytes((image, _) =>
        {
            var place = image.AsSpan().IndexOf(Encoding.Latin1.GetBytes(old));
            Encoding.Latin1.GetBytes(replacement).CopyTo(image, place);
        });

    // dnlib merges equal rows. This name differs from `name` until the file is written.
    public string Again(string name)
    {
        var marked = $"{name}{Cut}{patches.Count}";
        Replace(marked + "\0", name + "\0");
        return marked;
    }

    public void Cell(Table table, Func<Metadata, uint> row, string column, uint value) =>
        Bytes((image, metadata) =>
        {
            using var written = ModuleDefMD.Load(image);
            var rows = written.TablesStream.Get(table);
            var cell = rows.Columns.Single(each => each.Name == column);
            var place = (uint)rows.StartOffset + (row(metadata) - 1) * rows.RowSize + cell.Offset;
            BitConverter.GetBytes(value)[..cell.Size].CopyTo(image, place);
        });

    // Replaces the whole body of Spare.Code, header and all.
    public void SpareBody(string hex)
    {
        var method = Method("Spare", "Code");
        for (var i = 0; i < SpareRoom; i++)
            method.Body.Instructions.Insert(0, OpCodes.Nop.ToInstruction());
        Bytes((image, metadata) => Hex(hex).CopyTo(image, (int)metadata.GetMethodBody(method).FileOffset));
    }

    public void SpareCode(string code, params Clause[] clauses) => SpareCodeWithLocals(code, 0, clauses);

    public void SpareCodeWithLocals(string code, uint locals, params Clause[] clauses)
    {
        var size = Hex(code).Length;
        var header = (clauses.Length > 0 ? "0B30" : "0330") + "0800" + Word((uint)size) + Word(locals);
        var padding = new string('0', 2 * (-size & 3));
        var section = Word((uint)(4 + 24 * clauses.Length) << 8 | 0x41);
        SpareBody(header + code + padding + section + string.Concat(clauses.Select(each => each.Hex)));
    }

    public byte[] Write()
    {
        var stream = new MemoryStream();
        var writer = new ModuleWriter(Module, Options);
        writer.Write(stream);
        var image = stream.ToArray();
        patches.ForEach(patch => patch(image, writer.Metadata));
        return image;
    }

    public static byte[] Hex(string text) => Convert.FromHexString(text.Replace(" ", ""));

    public static string Word(uint value) => Convert.ToHexString(BitConverter.GetBytes(value));
}

record Clause(uint Kind, uint Try, uint TryEnd, uint Handler, uint HandlerEnd, uint TypeOrFilter = 0)
{
    public const uint Catch = 0, Filter = 1, Finally = 2, Fault = 4;

    public string Hex =>
        string.Concat(new[] { Kind, Try, TryEnd - Try, Handler, HandlerEnd - Handler, TypeOrFilter }.Select(Mangler.Word));
}
