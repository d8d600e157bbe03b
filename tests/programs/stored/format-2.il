//# ilk 2
.assembly extern System.Runtime
{
  .publickeytoken = ( B0 3F 5F 7F 11 D5 0A 3A )
  .ver 10:0:0:0
}
.assembly extern System.Console
{
  .publickeytoken = ( B0 3F 5F 7F 11 D5 0A 3A )
  .ver 10:0:0:0
}
.assembly Small
{
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.CompilationRelaxationsAttribute::.ctor(int32) = ( 01 00 08 00 00 00 00 00 )
  .custom instance void [System.Runtime]System.Runtime.CompilerServices.RuntimeCompatibilityAttribute::.ctor() = ( 
      01 00 01 00 54 02 16 57 72 61 70 4E 6F 6E 45 78    // ....T..WrapNonEx
      63 65 70 74 69 6F 6E 54 68 72 6F 77 73 01 )        // ceptionThrows.
  //# .custom instance void [System.Runtime]System.Diagnostics.DebuggableAttribute::.ctor(valuetype [System.Runtime]System.Diagnostics.DebuggableAttribute/DebuggingModes) = (01 00 07 01 00 00 00 00 )
  .hash algorithm 0x00008004
  .ver 0:0:0:0
}
.module Small.dll
//# mvid '7e175a06-2e78-4b4c-b38e-f747c45ce86a'
.custom instance void [System.Runtime]System.Runtime.CompilerServices.RefSafetyRulesAttribute::.ctor(int32) = ( 01 00 0B 00 00 00 00 00 )
//# option "version" "2"
//# option "compiler-version" "5.9.0-1.26423.113+e34a38d2ae1fc26406a317517196e55c68ff83ab"
//# option "language" "C#"
//# option "source-file-count" "1"
//# option "output-kind" "ConsoleApplication"
//# option "platform" "AnyCpu"
//# option "runtime-version" "10.0.12-servicing.26422.108+95017c711e6afc1085133d440e42b4bd78155701"
//# option "language-version" "14.0"
//# reference "System.Runtime.dll" "" 1 0xc223cfe5 0xd6000 '048c6f94-5c2d-434d-ba58-041a1e45597f'
//# reference "System.Console.dll" "" 1 0x94f8709d 0xa000 '0610af0a-6da9-41c4-aead-daaf5eb7cf5d'
//# reference "System.Threading.Tasks.dll" "" 1 0xff81ff22 0x8000 'c4ba1484-45b3-445f-861f-f827e94b7f5f'
.imagebase 0x00400000
.file alignment 0x00000200
.stackreserve 0x00100000
.subsystem 0x0003
.corflags 0x00000001
//# characteristics 0x0022 0x8540
//# reproducible
//# win32resources (00 00 00 00 20 00 00 00 FF FF 00 00 FF FF 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 3C 02 00 00 20 00 00 00 FF FF 10 00 FF FF 01 00 00 00 00 00 30 10 00 00 00 00 00 00 00 00 00 00 3C 02 34 00 00 00 56 00 53 00 5F 00 56 00 45 00 52 00 53 00 49 00 4F 00 4E 00 5F 00 49 00 4E 00 46 00 4F 00 00 00 00 00 BD 04 EF FE 00 00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 3F 00 00 00 00 00 00 00 04 00 00 00 01 00 00 00 00 00 00 00 00 00 00 00 00 00 00 00 44 00 00 00 01 00 56 00 61 00 72 00 46 00 69 00 6C 00 65 00 49 00 6E 00 66 00 6F 00 00 00 00 00 24 00 04 00 00 00 54 00 72 00 61 00 6E 00 73 00 6C 00 61 00 74 00 69 00 6F 00 6E 00 00 00 00 00 00 00 B0 04 9C 01 00 00 01 00 53 00 74 00 72 00 69 00 6E 00 67 00 46 00 69 00 6C 00 65 00 49 00 6E 00 66 00 6F 00 00 00 78 01 00 00 01 00 30 00 30 00 30 00 30 00 30 00 34 00 62 00 30 00 00 00 2C 00 02 00 01 00 46 00 69 00 6C 00 65 00 44 00 65 00 73 00 63 00 72 00 69 00 70 00 74 00 69 00 6F 00 6E 00 00 00 00 00 20 00 00 00 30 00 08 00 01 00 46 00 69 00 6C 00 65 00 56 00 65 00 72 00 73 00 69 00 6F 00 6E 00 00 00 00 00 30 00 2E 00 30 00 2E 00 30 00 2E 00 30 00 00 00 34 00 0A 00 01 00 49 00 6E 00 74 00 65 00 72 00 6E 00 61 00 6C 00 4E 00 61 00 6D 00 65 00 00 00 53 00 6D 00 61 00 6C 00 6C 00 2E 00 64 00 6C 00 6C 00 00 00 28 00 02 00 01 00 4C 00 65 00 67 00 61 00 6C 00 43 00 6F 00 70 00 79 00 72 00 69 00 67 00 68 00 74 00 00 00 20 00 00 00 3C 00 0A 00 01 00 4F 00 72 00 69 00 67 00 69 00 6E 00 61 00 6C 00 46 00 69 00 6C 00 65 00 6E 00 61 00 6D 00 65 00 00 00 53 00 6D 00 61 00 6C 00 6C 00 2E 00 64 00 6C 00 6C 00 00 00 34 00 08 00 01 00 50 00 72 00 6F 00 64 00 75 00 63 00 74 00 56 00 65 00 72 00 73 00 69 00 6F 00 6E 00 00 00 30 00 2E 00 30 00 2E 00 30 00 2E 00 30 00 00 00 38 00 08 00 01 00 41 00 73 00 73 00 65 00 6D 00 62 00 6C 00 79 00 20 00 56 00 65 00 72 00 73 00 69 00 6F 00 6E 00 00 00 30 00 2E 00 30 00 2E 00 30 00 2E 00 30 00 00 00 DF 01 00 00 20 00 00 00 FF FF 18 00 FF FF 01 00 00 00 00 00 30 10 00 00 00 00 00 00 00 00 00 00 EF BB BF 3C 3F 78 6D 6C 20 76 65 72 73 69 6F 6E 3D 22 31 2E 30 22 20 65 6E 63 6F 64 69 6E 67 3D 22 55 54 46 2D 38 22 20 73 74 61 6E 64 61 6C 6F 6E 65 3D 22 79 65 73 22 3F 3E 0A 0A 3C 61 73 73 65 6D 62 6C 79 20 78 6D 6C 6E 73 3D 22 75 72 6E 3A 73 63 68 65 6D 61 73 2D 6D 69 63 72 6F 73 6F 66 74 2D 63 6F 6D 3A 61 73 6D 2E 76 31 22 20 6D 61 6E 69 66 65 73 74 56 65 72 73 69 6F 6E 3D 22 31 2E 30 22 3E 0A 20 20 3C 61 73 73 65 6D 62 6C 79 49 64 65 6E 74 69 74 79 20 76 65 72 73 69 6F 6E 3D 22 31 2E 30 2E 30 2E 30 22 20 6E 61 6D 65 3D 22 4D 79 41 70 70 6C 69 63 61 74 69 6F 6E 2E 61 70 70 22 2F 3E 0A 20 20 3C 74 72 75 73 74 49 6E 66 6F 20 78 6D 6C 6E 73 3D 22 75 72 6E 3A 73 63 68 65 6D 61 73 2D 6D 69 63 72 6F 73 6F 66 74 2D 63 6F 6D 3A 61 73 6D 2E 76 32 22 3E 0A 20 20 20 20 3C 73 65 63 75 72 69 74 79 3E 0A 20 20 20 20 20 20 3C 72 65 71 75 65 73 74 65 64 50 72 69 76 69 6C 65 67 65 73 20 78 6D 6C 6E 73 3D 22 75 72 6E 3A 73 63 68 65 6D 61 73 2D 6D 69 63 72 6F 73 6F 66 74 2D 63 6F 6D 3A 61 73 6D 2E 76 33 22 3E 0A 20 20 20 20 20 20 20 20 3C 72 65 71 75 65 73 74 65 64 45 78 65 63 75 74 69 6F 6E 4C 65 76 65 6C 20 6C 65 76 65 6C 3D 22 61 73 49 6E 76 6F 6B 65 72 22 20 75 69 41 63 63 65 73 73 3D 22 66 61 6C 73 65 22 2F 3E 0A 20 20 20 20 20 20 3C 2F 72 65 71 75 65 73 74 65 64 50 72 69 76 69 6C 65 67 65 73 3E 0A 20 20 20 20 3C 2F 73 65 63 75 72 69 74 79 3E 0A 20 20 3C 2F 74 72 75 73 74 49 6E 66 6F 3E 0A 3C 2F 61 73 73 65 6D 62 6C 79 3E 00 )
//# pdb beside '/source/Small.pdb' checksum 'SHA256'
//# document '/source/Small.cs' csharp sha256 (2D 6A 53 22 17 6D 04 72 3F E8 90 55 8C 48 EA B5 04 3F DE 5A 54 2C B1 AC 92 1E 11 0A 66 0D 94 44 )
//# imports 1 { }
//# imports 2 in 1 { namespace 'System', namespace 'System.Threading.Tasks' }

.class private auto ansi beforefieldinit Small
       extends [System.Runtime]System.Object
{
  .class auto ansi sealed nested private beforefieldinit '<Later>d__3'
         extends [System.Runtime]System.Object
         implements [System.Runtime]System.Runtime.CompilerServices.IAsyncStateMachine
  {
    .custom instance void [System.Runtime]System.Runtime.CompilerServices.CompilerGeneratedAttribute::.ctor() = ( 01 00 00 00 )
    .field public int32 '<>1__state'
    .field public valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> '<>t__builder'
    .field public int32 'value'
    .field private int32 '<kept>5__1'
    .field private valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter '<>u__1'
    .method public hidebysig specialname rtspecialname
            instance void  .ctor() cil managed
    {
      // Code size       8 (0x8)
      .maxstack  8
      IL_0000:  ldarg.0
      IL_0001:  call       instance void [System.Runtime]System.Object::.ctor()
      IL_0006:  nop
      IL_0007:  ret
    } // end of method '<Later>d__3'::.ctor

    .method private hidebysig newslot virtual final
            instance void  MoveNext() cil managed
    {
      //# record slotmap (1C 01 15 01 22 29 00 00 00 )
      .override [System.Runtime]System.Runtime.CompilerServices.IAsyncStateMachine::MoveNext
      // Code size       182 (0xb6)
      .maxstack  3
      .locals init ([0] int32 V_0,
               [1] int32 V_1,
               [2] valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter V_2,
               [3] valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable V_3,
               [4] class Small/'<Later>d__3' V_4,
               [5] class [System.Runtime]System.Exception V_5)
      //# kickoff class [System.Runtime]System.Threading.Tasks.Task`1<int32> Small::Later(int32)
      //# hoisted 1
      //# async
      //# scope imports 2 {
      //# hoist 1
      .line 16707566,16707566 : 0,0 '/source/Small.cs'
      IL_0000:  ldarg.0
      IL_0001:  ldfld      int32 Small/'<Later>d__3'::'<>1__state'
      IL_0006:  stloc.0
      .try
      {
        .line 16707566,16707566 : 0,0 ''
        IL_0007:  ldloc.0
        IL_0008:  brfalse.s  IL_000c

        IL_000a:  br.s       IL_000e

        IL_000c:  br.s       IL_0059

        .line 17,17 : 5,6 ''
        IL_000e:  nop
        .line 18,18 : 9,30 ''
        IL_000f:  ldarg.0
        IL_0010:  ldarg.0
        IL_0011:  ldfld      int32 Small/'<Later>d__3'::'value'
        IL_0016:  ldc.i4.1
        IL_0017:  add
        IL_0018:  stfld      int32 Small/'<Later>d__3'::'<kept>5__1'
        .line 19,19 : 9,28 ''
        IL_001d:  call       valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable [System.Runtime]System.Threading.Tasks.Task::Yield()
        IL_0022:  stloc.3
        IL_0023:  ldloca.s   V_3
        IL_0025:  call       instance valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable::GetAwaiter()
        IL_002a:  stloc.2
        .line 16707566,16707566 : 0,0 ''
        IL_002b:  ldloca.s   V_2
        IL_002d:  call       instance bool [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter::get_IsCompleted()
        IL_0032:  brtrue.s   IL_0075

        IL_0034:  ldarg.0
        IL_0035:  ldc.i4.0
        IL_0036:  dup
        IL_0037:  stloc.0
        IL_0038:  stfld      int32 Small/'<Later>d__3'::'<>1__state'
        //# yield 1
        IL_003d:  ldarg.0
        IL_003e:  ldloc.2
        IL_003f:  stfld      valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter Small/'<Later>d__3'::'<>u__1'
        IL_0044:  ldarg.0
        IL_0045:  stloc.s    V_4
        IL_0047:  ldarg.0
        IL_0048:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
        IL_004d:  ldloca.s   V_2
        IL_004f:  ldloca.s   V_4
        IL_0051:  call       instance void valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::AwaitUnsafeOnCompleted<valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter,class Small/'<Later>d__3'>(!!0&, !!1&)
        IL_0056:  nop
        IL_0057:  leave.s    IL_00b5

        //# resume 1
        IL_0059:  ldarg.0
        IL_005a:  ldfld      valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter Small/'<Later>d__3'::'<>u__1'
        IL_005f:  stloc.2
        IL_0060:  ldarg.0
        IL_0061:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter Small/'<Later>d__3'::'<>u__1'
        IL_0066:  initobj    [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter
        IL_006c:  ldarg.0
        IL_006d:  ldc.i4.m1
        IL_006e:  dup
        IL_006f:  stloc.0
        IL_0070:  stfld      int32 Small/'<Later>d__3'::'<>1__state'
        IL_0075:  ldloca.s   V_2
        IL_0077:  call       instance void [System.Runtime]System.Runtime.CompilerServices.YieldAwaitable/YieldAwaiter::GetResult()
        IL_007c:  nop
        .line 20,20 : 9,21 ''
        IL_007d:  ldarg.0
        IL_007e:  ldfld      int32 Small/'<Later>d__3'::'<kept>5__1'
        IL_0083:  stloc.1
        IL_0084:  leave.s    IL_00a0

      }  // end .try
      catch [System.Runtime]System.Exception
      {
        .line 16707566,16707566 : 0,0 ''
        IL_0086:  stloc.s    V_5
        IL_0088:  ldarg.0
        IL_0089:  ldc.i4.s   -2
        IL_008b:  stfld      int32 Small/'<Later>d__3'::'<>1__state'
        IL_0090:  ldarg.0
        IL_0091:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
        IL_0096:  ldloc.s    V_5
        IL_0098:  call       instance void valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::SetException(class [System.Runtime]System.Exception)
        IL_009d:  nop
        IL_009e:  leave.s    IL_00b5

      }  // end handler
      .line 21,21 : 5,6 ''
      IL_00a0:  ldarg.0
      IL_00a1:  ldc.i4.s   -2
      IL_00a3:  stfld      int32 Small/'<Later>d__3'::'<>1__state'
      .line 16707566,16707566 : 0,0 ''
      IL_00a8:  ldarg.0
      IL_00a9:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
      IL_00ae:  ldloc.1
      IL_00af:  call       instance void valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::SetResult(!0)
      IL_00b4:  nop
      IL_00b5:  ret
      //# }
      //# endhoist 1
    } // end of method '<Later>d__3'::MoveNext

    .method private hidebysig newslot virtual final
            instance void  SetStateMachine(class [System.Runtime]System.Runtime.CompilerServices.IAsyncStateMachine stateMachine) cil managed
    {
      .custom instance void [System.Runtime]System.Diagnostics.DebuggerHiddenAttribute::.ctor() = ( 01 00 00 00 )
      .param [1]
      .custom instance void [System.Runtime]System.Runtime.CompilerServices.NullableAttribute::.ctor(uint8) = ( 01 00 01 00 00 )
      .override [System.Runtime]System.Runtime.CompilerServices.IAsyncStateMachine::SetStateMachine
      // Code size       1 (0x1)
      .maxstack  8
      IL_0000:  ret
    } // end of method '<Later>d__3'::SetStateMachine

  } // end of class '<Later>d__3'

  .method private hidebysig static
          int32  Mix(int32 a,
                     int32 b) cil managed
  {
    //# record slotmap (01 0F 01 2F 02 26 01 5F 02 56 16 01 )
    // Code size       55 (0x37)
    .maxstack  2
    .locals init ([0] int32 total,
             [1] int32 i,
             [2] bool V_2,
             [3] int32 i_3,
             [4] bool V_4,
             [5] int32 V_5)
    //# scope imports 2 {
    //# local total
    .line 7,7 : 5,6 '/source/Small.cs'
    IL_0000:  nop
    .line 8,8 : 9,27 ''
    IL_0001:  ldarg.0
    IL_0002:  ldarg.1
    IL_0003:  mul
    IL_0004:  stloc.0
    //# scope imports 2 {
    //# local i
    .line 9,9 : 14,23 ''
    IL_0005:  ldc.i4.0
    IL_0006:  stloc.1
    .line 16707566,16707566 : 0,0 ''
    IL_0007:  br.s       IL_0011

    .line 9,9 : 37,48 ''
    IL_0009:  ldloc.0
    IL_000a:  ldloc.1
    IL_000b:  add
    IL_000c:  stloc.0
    .line 9,9 : 32,35 ''
    IL_000d:  ldloc.1
    IL_000e:  ldc.i4.1
    IL_000f:  add
    IL_0010:  stloc.1
    .line 9,9 : 25,30 ''
    IL_0011:  ldloc.1
    IL_0012:  ldc.i4.2
    IL_0013:  clt
    IL_0015:  stloc.2
    .line 16707566,16707566 : 0,0 ''
    IL_0016:  ldloc.2
    IL_0017:  brtrue.s   IL_0009

    //# }
    //# scope imports 2 {
    //# local i_3 as i
    .line 10,10 : 14,23 ''
    IL_0019:  ldc.i4.0
    IL_001a:  stloc.3
    .line 16707566,16707566 : 0,0 ''
    IL_001b:  br.s       IL_0025

    .line 10,10 : 37,48 ''
    IL_001d:  ldloc.0
    IL_001e:  ldloc.3
    IL_001f:  add
    IL_0020:  stloc.0
    .line 10,10 : 32,35 ''
    IL_0021:  ldloc.3
    IL_0022:  ldc.i4.1
    IL_0023:  add
    IL_0024:  stloc.3
    .line 10,10 : 25,30 ''
    IL_0025:  ldloc.3
    IL_0026:  ldc.i4.3
    IL_0027:  clt
    IL_0029:  stloc.s    V_4
    .line 16707566,16707566 : 0,0 ''
    IL_002b:  ldloc.s    V_4
    IL_002d:  brtrue.s   IL_001d

    //# }
    .line 11,11 : 9,22 ''
    IL_002f:  ldloc.0
    IL_0030:  stloc.s    V_5
    IL_0032:  br.s       IL_0034

    .line 12,12 : 5,6 ''
    IL_0034:  ldloc.s    V_5
    IL_0036:  ret
    //# }
  } // end of method Small::Mix

  .method private hidebysig specialname static
          int32  get_Unused() cil managed
  {
    //# record slotmap (16 01 )
    // Code size       7 (0x7)
    .maxstack  1
    .locals init ([0] int32 V_0)
    //# scope imports 2 {
    .line 14,14 : 29,30 '/source/Small.cs'
    IL_0000:  nop
    .line 14,14 : 31,40 ''
    IL_0001:  ldc.i4.1
    IL_0002:  stloc.0
    IL_0003:  br.s       IL_0005

    .line 14,14 : 41,42 ''
    IL_0005:  ldloc.0
    IL_0006:  ret
    //# }
  } // end of method Small::get_Unused

  .method private hidebysig static
          class [System.Runtime]System.Threading.Tasks.Task`1<int32>  Later(int32 'value') cil managed
  {
    .custom instance void [System.Runtime]System.Runtime.CompilerServices.AsyncStateMachineAttribute::.ctor(class [System.Runtime]System.Type) = ( 
        01 00 11 53 6D 61 6C 6C 2B 3C 4C 61 74 65 72 3E    // ...Small+<Later>
        64 5F 5F 33 00 00 )
    .custom instance void [System.Runtime]System.Diagnostics.DebuggerStepThroughAttribute::.ctor() = ( 01 00 00 00 )
    //# record slotmap (01 0F )
    //# record statemap (01 00 00 28 )
    // Code size       56 (0x38)
    .maxstack  2
    .locals init ([0] class Small/'<Later>d__3' V_0)
    //# scope imports 2 {
    IL_0000:  newobj     instance void Small/'<Later>d__3'::.ctor()
    IL_0005:  stloc.0
    IL_0006:  ldloc.0
    IL_0007:  call       valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<!0> valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::Create()
    IL_000c:  stfld      valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
    IL_0011:  ldloc.0
    IL_0012:  ldarg.0
    IL_0013:  stfld      int32 Small/'<Later>d__3'::'value'
    IL_0018:  ldloc.0
    IL_0019:  ldc.i4.m1
    IL_001a:  stfld      int32 Small/'<Later>d__3'::'<>1__state'
    IL_001f:  ldloc.0
    IL_0020:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
    IL_0025:  ldloca.s   V_0
    IL_0027:  call       instance void valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::Start<class Small/'<Later>d__3'>(!!0&)
    IL_002c:  ldloc.0
    IL_002d:  ldflda     valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32> Small/'<Later>d__3'::'<>t__builder'
    IL_0032:  call       instance class [System.Runtime]System.Threading.Tasks.Task`1<!0> valuetype [System.Runtime]System.Runtime.CompilerServices.AsyncTaskMethodBuilder`1<int32>::get_Task()
    IL_0037:  ret
    //# }
  } // end of method Small::Later

  .method private hidebysig static
          void  Main() cil managed
  {
    .entrypoint
    // Code size       45 (0x2d)
    .maxstack  3
    .locals init ([0] int32 V_0)
    //# scope imports 2 {
    .line 24,24 : 5,6 '/source/Small.cs'
    IL_0000:  nop
    .line 25,25 : 9,70 ''
    IL_0001:  ldstr      "result "
    IL_0006:  ldc.i4.6
    IL_0007:  ldc.i4.7
    IL_0008:  call       int32 Small::Mix(int32, int32)
    IL_000d:  ldc.i4.1
    IL_000e:  call       class [System.Runtime]System.Threading.Tasks.Task`1<int32> Small::Later(int32)
    IL_0013:  callvirt   instance !0 class [System.Runtime]System.Threading.Tasks.Task`1<int32>::get_Result()
    IL_0018:  add
    IL_0019:  stloc.0
    IL_001a:  ldloca.s   V_0
    IL_001c:  call       instance string [System.Runtime]System.Int32::ToString()
    IL_0021:  call       string [System.Runtime]System.String::Concat(string, string)
    IL_0026:  call       void [System.Console]System.Console::WriteLine(string)
    IL_002b:  nop
    .line 26,26 : 5,6 ''
    IL_002c:  ret
    //# }
  } // end of method Small::Main

  .method public hidebysig specialname rtspecialname
          instance void  .ctor() cil managed
  {
    // Code size       8 (0x8)
    .maxstack  8
    IL_0000:  ldarg.0
    IL_0001:  call       instance void [System.Runtime]System.Object::.ctor()
    IL_0006:  nop
    IL_0007:  ret
  } // end of method Small::.ctor

  .property int32 Unused()
  {
    .get int32 Small::get_Unused()
  } // end of property Small::Unused
} // end of class Small

//# fingerprint 0x88a027086190b556
//# layout "aWxrMlfCZPqzaDEDVrWQYQgnoIiZARYTVEefywmGuD/oPG8GKw9mHB3KWQ+sYgaqIjVJ7JyrZs6SdzIIXxXlOg0NkMZjhsywQsdUYwACEJZgyKcaE/Z+qagw"
//# layout "2BvSJNBHiaER0hAbbUHyBLoA0EHpdj5pxOYzwNT9obK5E99K9FIN04CP/sNSOiJerzTfTLTuQoYYAhCI+tBnBBEcRIY6DSh+wg0BD2UFAhC933qTAAAAAwAA"
//# layout "AM4SM+1oaAjoaWjg4PDNL0v1S60oYWBWYGDshIryB6eWBJcklqT6JiZnZOalMrAqMDIKGbLIMEBBvp22nTUzAwMzCDgxMLBzMLAyMINkWBm4mVlZgaIMUEKR"
//# layout "B6QGKOnGzCyuaMLNIA1UJSfJQBJgZWZkBBrPzcDJwMQI5DMxMTMYS4lIgR3ADhIG2S4E5PAw8zMzc7MwM2AFYtwc3EANIGmge5EUsRn9E5ry5Akjw0aB2a81"
//# layout "4q5mM6Ys1dxk9ynhtN4BoLIGnQNCUJUcG0QdTpkdYGJgYWEYJCBhB1MLwygYBaNgFIyCUTAK6AoA"
