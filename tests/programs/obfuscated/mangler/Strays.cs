// Rows that nothing leads to. Each must come back as the unmangled program.
using static Junk;

static class Strays
{
    public static void SecondModule(Mangler m) => m.Rows((tables, _) => tables.ModuleTable.Create(new(0, Far, 0, 0, 0)));

    public static void SecondAssembly(Mangler m) => m.Rows((tables, _) => tables.AssemblyTable.Create(new(0, 0, 0, 0, 0, 0, 0, Far, 0)));

    public static void SecurityOfNothing(Mangler m) => m.Rows((tables, _) => tables.DeclSecurityTable.Create(new(0x7FFF, Far, Far)));

    public static void AttributeOfNothing(Mangler m) => m.Rows((tables, _) => tables.CustomAttributeTable.Create(new(0xFFE0, 1 << 3 | 3, 0)));

    public static void UnusedReferences(Mangler m) =>
        m.Rows((tables, _) =>
        {
            tables.TypeRefTable.Create(new(Far, Far, Far));
            tables.MemberRefTable.Create(new(Far, Far, Far));
            tables.TypeSpecTable.Create(new(Far));
            tables.MethodSpecTable.Create(new(Far, Far));
            tables.StandAloneSigTable.Create(new(Far));
        });

    public static void UnusedCircularReferences(Mangler m) =>
        m.Rows((tables, metadata) =>
        {
            tables.TypeRefTable.Create(new((uint)tables.TypeRefTable.Rows + 1 << 2 | 3, 1, 0));
            tables.TypeSpecTable.Create(new(metadata.BlobHeap.Add([0x12, (byte)(tables.TypeSpecTable.Rows + 1 << 2 | 2)])));
            tables.StandAloneSigTable.Create(new(metadata.BlobHeap.Add([0xFF])));
        });

    public static void UnusedReferenceWithDots(Mangler m) =>
        m.Rows((tables, metadata) => tables.TypeRefTable.Create(new(1 << 2 | 2, metadata.StringsHeap.Add("System.Console"), 0)));

    public static void EmptyPropertyMap(Mangler m) =>
        m.Rows((tables, _) => tables.PropertyMapTable.Create(new(1, (uint)tables.PropertyTable.Rows + 1)));

    // All that ConfuserEx's "invalid metadata" does.
    public static void ManyAtOnce(Mangler m)
    {
        SecondModule(m);
        SecondAssembly(m);
        SecurityOfNothing(m);
        Layout.EditAndContinueTables(m);
        Layout.ExtraData(m);
        Layout.DecoyHeapsLastWithSchema(m);
        m.Tables.UseENC = false;
    }
}
