// A PDB with what the compilers seldom or never emit.
//# ilk 1
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly symbols {}
.module symbols.dll
//# record '11111111-2222-3333-4444-555555555555' (DE AD BE EF)
//# record sourcelink "{\"documents\":{}}\n"
//# pdb beside 'C:\\build\\symbols.pdb' checksum 'SHA512'
//# pdbentrypoint void Program::Helper()
//# document 'C:\\src\\it\'s.cs' csharp sha1 (01 02) with '11111111-2222-3333-4444-555555555555' (01)
//# document '/src/second.x' 'aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee' '00000000-0000-0000-0000-000000000000' ()
//# imports 1 { assemblyalias 'Alias' System.Runtime, xmlnamespace 'x' 'urn:x' }
//# imports 2 in 1 { assemblynamespace System.Runtime 'System', typealias 'P' Program, type int32[] }

.class Program
{
  .field public static int32 Field
  //# record '11111111-2222-3333-4444-555555555555' (02)

  .method public static void Helper() { ret }

  .method public static int32 Main()
  {
    .entrypoint
    .locals init ([0] int32 i, [1] int32 i_1, [2] object V_2)
    //# scope 1 imports 2 {
    //# local i
    //# local 9 as beyond hidden
    //# const Nothing = nullref
    //# const NoText = string(nullref)
    //# const Kind = int32(0x000000FF) enum Program
    //# const Money = modopt(Program) valuetype ([System.Runtime]System.Decimal) (FF 01 02)
    .line 10,12 : 5,3 'C:\\src\\it\'s.cs'
    ldc.i4 0x7
    //# scope 2 {
    //# local i_1 as i with tuplenames { "a", "", "c" } with dynamic (02)
    //# shift -2
    .line 11,11 : 1,2 ''
    .line 16707566,16707566 : 0,0 ''
    stloc.0
    //# } 1
    .line 3,3 : 1,9 '/src/second.x'
    ldloc.0
    //# } 2
    ret
  }
}
