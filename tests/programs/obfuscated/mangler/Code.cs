// Bodies for Spare.Code. They use no reference, so that they must come back as the same bytes.
using dnlib.DotNet.MD;

// The JIT compiles these, and they return 7: `1D 2A` is `ldc.i4.7, ret`.
static class DeadCode
{
    public static void StackUnderflow(Mangler m) => m.SpareCode("2B 03  26 25 58  1D 2A");

    public static void MissingVariables(Mangler m) => m.SpareCode("1D 2A  0E FF  FE 0C FF FF  2A");

    public static void TokensOfNoRow(Mangler m) => m.SpareCode("1D 2A  28 FFFFFF0A  7E FFFF0004  8C FFFF0001  29 FFFF0011  2A");

    public static void NilTokens(Mangler m) => m.SpareCode("1D 2A  28 00000000  D0 00000002  7E 00000004  2A");

    public static void TokensOfNoTable(Mangler m) => m.SpareCode("1D 2A  28 EFBEADDE  D0 FFFFFFFF  2A");

    public static void TokensOfAnotherKind(Mangler m) => m.SpareCode("1D 2A  28 02000002  7E 01000006  8C 01000004  2A");

    public static void StringOutsideTheHeap(Mangler m) => m.SpareCode("1D 2A  72 FFFFFF70  72 FFFF0006  2A");

    public static void FatHeaderOfFourWords(Mangler m) => m.SpareBody("0340 0800 02000000 00000000 EFBEADDE  1D 2A");

    public static void SectionOfUnknownKind(Mangler m) => m.SpareBody("0B30 0800 02000000 00000000  1D 2A 0000  02080000 EFBEADDE");

    public static void HugeStack(Mangler m) => m.SpareBody("0330 FFFF 02000000 00000000  1D 2A");

    public static void LongForms(Mangler m) => m.SpareCode("38 00000000  20 07000000  16  45 00000000  2A");
}

// The JIT refuses some of these, but only once the method is called.
static class Handlers
{
    const uint Type = 0x02000002;

    // Three blocks that each leave for the end, then three that each end a `finally`.
    const string Blocks = "00 DE0C  00 DE09  00 DE06  00DC 00DC 00DC  1D 2A";

    public static void HandlerBeforeItsTry(Mangler m) => m.SpareCode("2B 01  DC  DE 00  1D 2A", new Clause(Clause.Finally, 3, 5, 2, 3));

    public static void HandlersInAnotherOrder(Mangler m) =>
        m.SpareCode("DE 06  26 DE03  26 DE00  1D 2A", new(Clause.Catch, 0, 2, 5, 8, Type), new(Clause.Catch, 0, 2, 2, 5, Type + 3));

    public static void LaterTryFirst(Mangler m) =>
        m.SpareCode("DE01 DC  DE01 DC  1D 2A", new(Clause.Finally, 3, 5, 5, 6), new(Clause.Fault, 0, 2, 2, 3));

    public static void OuterBeforeInner(Mangler m) =>
        m.SpareCode("DE02 DC DC  1D 2A", new(Clause.Finally, 0, 3, 3, 4), new(Clause.Finally, 0, 2, 2, 3));

    public static void OverlappingTries(Mangler m) => m.SpareCode(Blocks, new(Clause.Finally, 0, 6, 9, 11), new(Clause.Finally, 3, 9, 11, 13));

    public static void OverlappingHandlers(Mangler m) => m.SpareCode(Blocks, new(Clause.Finally, 0, 3, 9, 13), new(Clause.Fault, 3, 6, 11, 15));

    public static void HandlerInsideItsTry(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Finally, 0, 15, 9, 11));

    public static void SameClauseTwice(Mangler m) => m.SpareCode(Blocks, new(Clause.Finally, 0, 9, 9, 15), new(Clause.Finally, 0, 9, 9, 15));

    public static void EmptyBlocks(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Finally, 3, 3, 3, 3));

    public static void InsideInstructions(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Filter, 2, 5, 8, 11, 5));

    public static void FilterAfterItsHandler(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Filter, 0, 3, 3, 6, 9));

    public static void BeyondTheCode(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Finally, 0, 1000, 0x7FFFFFF0, 0x80000010));

    public static void LengthsThatWrap(Mangler m) => m.SpareCode(Blocks, new Clause(Clause.Finally, 6, 3, 0xFFFFFFFF, 9));

    public static void UnknownKind(Mangler m) => m.SpareCode(Blocks, new Clause(0x100, 0, 9, 9, 15));

    public static void KindWithExtraBits(Mangler m) => m.SpareCode("DE01 DC  1D 2A", new Clause(Clause.Finally | 0x100, 0, 2, 2, 3));

    public static void CatchOfNoType(Mangler m) => m.SpareCode("DE03  26 DE00  1D 2A", new Clause(Clause.Catch, 0, 2, 2, 5, 0x01FFFFFF));
}

// The JIT refuses these, though the fault is in code that would never run.
static class InvalidCode
{
    public static void BranchesOutOfTheBody(Mangler m) => m.SpareCode("1D 2A  2B 7F  2B 80  38 FFFFFF7F  45 01000000 00000080");

    public static void BranchIntoAnInstruction(Mangler m) => m.SpareCode("2B 01  20 1D2A0000  2A");

    public static void PrefixesOfNothing(Mangler m) => m.SpareCode("1D 2A  FE14 FE13 FE1201 FE1907 FE1E");

    public static void NoCode(Mangler m) => m.SpareBody("02");
}

// The program runs since it never calls these. They must travel as bytes, with a warning.
static class Undecodable
{
    public static void InvalidOpcodes(Mangler m) => m.SpareCode("1D 2A  24 A6 FF  FE FF  FE 08  2A");

    public static void TruncatedOperand(Mangler m) => m.SpareCode("1D 2A  21 0102");

    public static void TruncatedOpcode(Mangler m) => m.SpareCode("1D 2A  FE");

    public static void TruncatedSwitch(Mangler m) => m.SpareCode("1D 2A  45 FFFFFFFF 00000000");

    public static void Encrypted(Mangler m)
    {
        var noise = new byte[200];
        new System.Random(1).NextBytes(noise);
        m.SpareCode(System.Convert.ToHexString(noise));
    }

    public static void HeaderOfNoFormat(Mangler m) => m.SpareBody("00 1D 2A");

    public static void CodeBeyondTheSection(Mangler m) => m.SpareBody("0330 0800 FFFFFF7F 00000000  1D 2A");

    public static void ClausesBeyondTheSection(Mangler m) => m.SpareBody("0B30 0800 02000000 00000000  1D 2A 0000  41FFFFFF");

    public static void LocalsOfNoRow(Mangler m) => m.SpareCodeWithLocals("1D 2A", 0x1100FFFF);

    public static void LocalsOfAnotherTable(Mangler m) => m.SpareCodeWithLocals("1D 2A", 0x02000002);

    public static void AddressOutsideTheImage(Mangler m) =>
        m.Cell(Table.Method, metadata => metadata.GetRid(m.Method("Spare", "Code")), "RVA", 0x7FFF0000);
}
