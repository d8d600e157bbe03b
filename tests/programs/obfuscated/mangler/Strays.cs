// Rows that nothing leads to. Each must come back as the unmangled program.
using static Junk;

static class Strays
{
    public static void UnusedCircularReferences(Mangler m) =>
        m.Rows((tables, metadata) =>
        {
            tables.TypeRefTable.Create(new((uint)tables.TypeRefTable.Rows + 1 << 2 | 3, 1, 0));
            tables.TypeSpecTable.Create(new(metadata.BlobHeap.Add([0x12, (byte)(tables.TypeSpecTable.Rows + 1 << 2 | 2)])));
            tables.StandAloneSigTable.Create(new(metadata.BlobHeap.Add([0xFF])));
        });
}
