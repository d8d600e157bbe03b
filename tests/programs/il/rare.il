// What the format allows and the compilers seldom or never emit. It is not meant to run.
//# ilk 1
.module extern 'lib with spaces.so'
.module extern other.netmodule
.assembly extern System.Runtime { .publickeytoken = (B0 3F 5F 7F 11 D5 0A 3A) .ver 10:0:0:0 }
.assembly extern retargetable Old { .publickey = (00 24 00 00) .hash = (01 02) .ver 1:0:0:0 .locale "de" }
.assembly extern Old as Newer { .ver 2:0:0:0 }
.assembly noplatform rare
{
  .permissionset reqmin = (2E 00)
  .ver 65535:2:3:4
  .locale "fr-CA"
}
.file other.netmodule .hash = (AA BB)
.file nometadata 'notes.txt' .hash = (CC)
.class extern public Elsewhere.Outer { .file other.netmodule .class 0x02000002 }
.class extern nested public Inner { .class extern Elsewhere.Outer }
.class extern forwarder Moved.Away { .assembly extern Newer }
.mresource public 'notes.txt' { .file 'notes.txt' at 0x10 }
.mresource private Theirs { .assembly extern Old }
.module 'rare module.dll'
.imagebase 0x180000000
.file alignment 0x1000
.stackreserve 0x400000
.subsystem 2
//# machine 0x8664 64
//# characteristics 0x2022 0x8560
//# subsystemversion 6 2
//# metadata 'v2.0.50727'
//# typename 'Odd' 'Dotted.Name'
//# typeorder Last
//# typeorder Marker
//# typeorder Rootless
//# typeorder Marker/Inner
//# propertyorder Marker

.field public static int32 Global
.method privatescope static void 'Same$PST06000001'() { ret }
.method privatescope static void 'Same$PST06000002'() { call void 'Same$PST06000001'() ret }

.class public Marker extends [System.Runtime]System.Attribute
{
  .method public instance void .ctor(int32 number) { ret }
  .property instance int32 First() = int32(7) { .other instance void Marker::.ctor(int32) }
  .class nested private Inner {}
}

.class public Odd.Dotted.Name { }
.class public Twin { .field public int32 first }
.class public 'Twin$PST02000099'
{
  .field public int32 same
  .field public int32 'same$PST04000099'
  .method public static void Same() { ldfld int32 'Twin$PST02000099'::'same$PST04000099' ret }
  .method public static void 'Same$PST06000099'() { call void 'Twin$PST02000099'::Same() ret }
}

.class public Rootless
{
  //# nobase
  //# flags 0x40000
}

.class public 'it\'s a \\ "name"\n*/ // }' extends ['Old']'class'.'value'/'nested'
{
  .field public int32 'ldc.i4.0'
  .field public int32 'Ünï.çödé\342\200\256'
  .field public int32 '1st'
  .field public int32 ''
  .method public static void '.dotted'(int32 'a.b', int32 '', int32 twice, int32 twice)
  {
    ldarg.s 'a.b'
    ldarg.s 1
    ldarg.s 3
    ret
  }
}

.class public Signatures`2<+ class .ctor (class [System.Runtime]System.IComparable`1<!U>) T, - byreflike U>
       implements [System.Runtime]System.IDisposable, class [Newer]I`1<!T>
{
  .param type U
    .custom instance void Marker::.ctor(int32) = (01 00 01 00 00 00 00 00)
  .param constraint T, class [System.Runtime]System.IComparable`1<!U>
    .custom instance void Marker::.ctor(int32) = (01 00 02 00 00 00 00 00)
  .interfaceimpl type class [Newer]I`1<!T>
    .custom instance void Marker::.ctor(int32) = (01 00 03 00 00 00 00 00)
  .override method instance void [System.Runtime]System.IDisposable::Dispose()
       with method instance void [Old]Base::Close()

  .field public int32[...] oneDimension
  .field public int32[5,-3...3,255...,] bounded
  .field public int32 modopt(int32[]) modreq([*]Unscoped)* modified
  .field public method unmanaged stdcall void* *(method void *(), typedref) pointer
  .field public method unmanaged int32 modopt([.module other.netmodule]Convention) *() unmanagedPointer
  .field public marshal(fixed sysstring [12]) string text
  .field public marshal(fixed array [4] unsigned int8) uint8[] bytes
  .field public marshal(safearray bstr, "Type") string[] safe
  .field public marshal(custom ("Marshaller", "cookie")) object custom1
  .field public marshal(lpwstr[3 + 1]) string[] sized
  .field public marshal(iunknown(iidparam = 2)) object unknown
  .field public marshal({ 2A 50 01 02 }) object unspellable

  .method public static vararg void Variable(int32 first)
  {
    call vararg void Signatures`2::Variable(int32)
    call vararg void Signatures`2::Variable(int32, ...)
    call vararg void Signatures`2::Variable(int32, ..., string, float64)
    call void [.module other.netmodule]::Theirs()
    calli instance explicit void(object)
    calli unmanaged fastcall int32*(int32)
    ldtoken method !!0 [Old]Base::Generic<[1]>(!!0)
    ldtoken method void *(int32)
    ldtoken field int32 Global
    ret
  }
  .method public static pinvokeimpl("lib with spaces.so" as "#12" nomangle unicode lasterr thiscall bestfit:off charmaperror:on)
          int32 marshal(error) Native([in][out][opt] int32& marshal(as any) 'in') cil managed preservesig {}
  .method public static void Bodiless() {}
}

.class public Constants
{
  .field public static literal float64 NegativeZero = float64(-0.0)
  .field public static literal float64 Whole = float64(3.0)
  .field public static literal float64 Smallest = float64(0x0000000000000001)
  .field public static literal float64 Payload = float64(0x7FF0000000000123)
  .field public static literal float32 Signalling = float32(0x7F800001)
  .field public static literal float32 Tenth = float32(0.1)
  .field public static literal bool Two = bool(2)
  .field public static literal int64 Least = int64(-9223372036854775808)
  .field public static literal string Lone = bytearray (00 D8 41 00)
  .field public static literal string Empty = ""
  .field public static int64 Number at Aligned
  .field public static int32 Counter at Writable

  .method public static void Code()
  {
    .maxstack 1
    //# lowstack
    .zeroinit
    ldc.r4 (01 00 C0 FF)
    ldc.r8 (00 00 00 00 00 00 F0 FF)
    ldc.r8 1.e22
    ldc.i8 -1
    ldstr "tab\t quote\" nul-free \001 \360\237\230\200"
    ldstr bytearray (00 00 00 DC)
    localloc
    no. 3
    unaligned. 2
    volatile.
    ldind.i4
    switch ()
    br 1000
    br.s -3
    br End
  End:
  }

  .method public static void HandlersOutOfOrder()
  {
  Try:
    leave.s Done
  Second:
    pop
    leave.s Done
  First:
    pop
    leave.s Done
  Fault:
    endfinally
  Done:
    ret
    .try Try to Second catch [System.Runtime]System.ArgumentException handler First to Fault
    .try Try to Second catch [System.Runtime]System.Exception handler Second to First
    .try Try to Fault fault handler Fault to Done
  }
}

.class public Last
{
  .method public instance int32 Get()
  {
    .param [0]
    //# name 'result'
    ldc.i4.0
    ret
  }
  .property specialname instance int32 Value() { .get instance int32 Last::Get() }
  .event Untyped { .fire instance int32 Last::Get() }
}

.custom ([System.Runtime]System.IDisposable) instance void Marker::.ctor(int32) = (01 00 04 00 00 00 00 00)
.data cil Aligned = int64(0x0102030405060708)
.data Writable = { int16(1), int8(2) [2] }
