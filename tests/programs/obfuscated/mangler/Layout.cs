// The same program, stored in another way. Each must come back as the unmangled one.
using System;
using System.Linq;
using dnlib.DotNet.MD;
using dnlib.DotNet.Writer;

static class Layout
{
    public static void Uncompressed(Mangler m) => m.Tables.UseENC = true;

    public static void PointerTables(Mangler m) =>
        m.Rows((tables, _) =>
        {
            Point(tables.FieldPtrTable, tables.FieldTable, row => new(row));
            Point(tables.MethodPtrTable, tables.MethodTable, row => new(row));
            Point(tables.ParamPtrTable, tables.ParamTable, row => new(row));
            Point(tables.EventPtrTable, tables.EventTable, row => new(row));
            Point(tables.PropertyPtrTable, tables.PropertyTable, row => new(row));
        });

    // These two parameters have no attributes, so nothing but their pointers refers to them.
    public static void PointersOutOfOrder(Mangler m)
    {
        PointerTables(m);
        m.Rows((tables, metadata) =>
        {
            uint Row(string method) => metadata.GetRid(m.Method("Program", method).ParamDefs[0]);
            var (a, b) = (Row("Twice"), Row("Handlers"));
            (tables.ParamTable[a], tables.ParamTable[b]) = (tables.ParamTable[b], tables.ParamTable[a]);
            (tables.ParamPtrTable[a], tables.ParamPtrTable[b]) = (new(b), new(a));
        });
    }

    public static void EditAndContinueTables(Mangler m)
    {
        Uncompressed(m);
        m.Rows((tables, _) =>
        {
            tables.ENCLogTable.Create(new(0xDEADBEEF, 0xFFFFFFFF));
            tables.ENCMapTable.Create(new(0xDEADBEEF));
        });
    }

    public static void ExtraData(Mangler m) => m.Tables.ExtraData = 0xDEADBEEF;

    public static void ExtraDataUncompressed(Mangler m) => (m.Tables.ExtraData, m.Tables.UseENC) = (0xDEADBEEF, true);

    // With this stream, every index takes four bytes.
    public static void MinimalDeltaMark(Mangler m)
    {
        (m.Tables.UseENC, m.Tables.ForceBigColumns) = (true, true);
        Append(m, "#JTD");
    }

    public static void MinimalDeltaMarkThatIsIgnored(Mangler m) => Append(m, "#JTD");

    public static void UnsortedTables(Mangler m) =>
        m.Rows((tables, _) =>
        {
            Descend(tables.NestedClassTable, row => row.NestedClass);
            Descend(tables.CustomAttributeTable, row => row.Parent);
            Descend(tables.ConstantTable, row => row.Parent);
            Descend(tables.MethodSemanticsTable, row => row.Association);
            Descend(tables.ClassLayoutTable, row => row.Parent);
            Descend(tables.FieldLayoutTable, row => row.Field);
            Descend(tables.InterfaceImplTable, row => row.Class);
        });

    public static void WideHeapIndexes(Mangler m) =>
        m.Rows((_, metadata) =>
        {
            metadata.StringsHeap.Add(new string('a', 70_000));
            metadata.BlobHeap.Add(new byte[70_000]);
        });

    public static void ObsoleteTables(Mangler m) =>
        m.Rows((tables, _) =>
        {
            tables.AssemblyOSTable.Create(new(1, 2, 3));
            tables.AssemblyProcessorTable.Create(new(1));
            tables.AssemblyRefOSTable.Create(new(1, 2, 3, 0x7FFF));
            tables.AssemblyRefProcessorTable.Create(new(1, 0x7FFF));
        });

    // The runtime skips the row count of a table that it does not know. The extra data makes room for one.
    public static void UnknownTable(Mangler m)
    {
        m.Tables.ExtraData = 0x7FFFFFFF;
        m.Bytes((image, metadata) =>
        {
            var header = (int)metadata.TablesHeap.FileOffset;
            image[header + 6] &= 0xBF;
            image[header + 15] |= 0x80;
        });
    }

    public static void ExtraStreams(Mangler m) => Append(m, "#Junk", "#\u001b\n", "#strings", "#Strings ", new string('n', 30));

    public static void PdbStream(Mangler m) => Append(m, "#Pdb");

    // Of two heaps with one name, the runtime takes the last if the tables are compressed...
    public static void DecoyHeapsFirst(Mangler m) => m.Streams(heaps => heaps.InsertRange(0, Heaps.Select(name => new Decoy(name))));

    // ...and otherwise the first, whatever the case of its letters.
    public static void DecoyHeapsLastUncompressed(Mangler m)
    {
        Uncompressed(m);
        Append(m, Heaps);
    }

    public static void StreamNamesInOtherCase(Mangler m)
    {
        Uncompressed(m);
        m.Replace("#Strings", "#sTRINGS");
        m.Replace("#Blob", "#BLOB");
    }

    // This stream makes it read compressed tables as it does uncompressed ones.
    public static void DecoyHeapsLastWithSchema(Mangler m) => Append(m, [.. Heaps, "#Schema"]);

    public static void StreamsInReverse(Mangler m) => m.Streams(heaps => heaps.Reverse());

    public static void PaddedVersion(Mangler m) => m.Options.MetadataOptions.MetadataHeaderOptions.VersionString += "\0\0\0\0junk";

    static readonly string[] Heaps = ["#Strings", "#US", "#GUID", "#Blob"];

    static void Append(Mangler m, params string[] names) => m.Streams(heaps => heaps.AddRange(names.Select(name => new Decoy(name))));

    static void Point<T>(MDTable<T> pointers, IMDTable target, Func<uint, T> pointer) where T : struct
    {
        for (var row = 1u; row <= target.Rows; row++)
            pointers.Create(pointer(row));
    }

    static void Descend<T>(MDTable<T> table, Func<T, uint> key) where T : struct
    {
        var rows = Enumerable.Range(1, table.Rows).Select(row => table[(uint)row]).OrderByDescending(key).ToList();
        table.Reset();
        rows.ForEach(row => table.Create(row));
        table.IsSorted = false;
    }

    class Decoy(string name) : HeapBase
    {
        public override string Name => name;

        public override uint GetRawLength() => 16;

        protected override void WriteToImpl(DataWriter writer) => writer.WriteBytes([0, .. "not this heap!\0"u8]);
    }
}
