// Attributes that stand for other metadata (ECMA-335 II.21.2.1), in every form that acts.
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern Interop { .ver 10:0:0:0 }
.assembly PseudoAttributes {}

#define Layout "instance void [Interop]System.Runtime.InteropServices.StructLayoutAttribute::.ctor"
#define Import "instance void [Interop]System.Runtime.InteropServices.DllImportAttribute::.ctor(string)"
#define Marshal "instance void [Interop]System.Runtime.InteropServices.MarshalAsAttribute::.ctor"
#define Offset "instance void [Interop]System.Runtime.InteropServices.FieldOffsetAttribute::.ctor(int32)"
#define Impl "instance void [Interop]System.Runtime.CompilerServices.MethodImplAttribute::.ctor"
#define Kind "valuetype [Interop]System.Runtime.InteropServices.LayoutKind"
#define Unmanaged "valuetype [Interop]System.Runtime.InteropServices.UnmanagedType"
#define CharSetIs "field enum class 'System.Runtime.InteropServices.CharSet' CharSet ="
#define ConventionIs "field enum class 'System.Runtime.InteropServices.CallingConvention' CallingConvention ="
#define SubTypeIs "field enum class 'System.Runtime.InteropServices.UnmanagedType' ArraySubType ="
#define VariantIs "field enum class 'System.Runtime.InteropServices.VarEnum' SafeArraySubType ="
#define CodeTypeIs "field enum class 'System.Runtime.CompilerServices.MethodCodeType' MethodCodeType ="

.class Packed { .custom Layout(int16) = { int16(0) field int32 Pack = int32(1) } }
.class Sized { .custom Layout(Kind) = { int32(2) field int32 Size = int32(24) CharSetIs int32(3) } }
.class sequential unicode Automatic { .custom Layout(Kind) = { int32(3) CharSetIs int32(2) } }
.class sequential Both
{
  .pack 2
  .size 8
  .custom Layout(int16) = { int16(2) field int32 Pack = int32(4) }
  .field [4] int32 placed
  .custom Offset = { int32(8) }
  .field marshal(bstr) string marshalled
  .custom Marshal(int16) = { int16(21) }
}
.class sequential OnlyPack { .pack 2 .custom Layout(int16) = { int16(0) field int32 Size = int32(4) } }
.class Projected
{
  .custom instance void [Interop]System.Runtime.InteropServices.WindowsRuntime.WindowsRuntimeImportAttribute::.ctor()
}

.class Fields
{
  .field bool plain
  .custom Marshal(Unmanaged) = { int32(4) }
  .field string inPlace
  .custom Marshal(int16) = { int16(23) field int32 SizeConst = int32(300) }
  .field int32[] one
  .custom Marshal(int16) = { int16(30) }
  .field bool[] many
  .custom Marshal(int16) = { int16(30) field int32 SizeConst = int32(4) SubTypeIs int32(3) }
  .field object[] safe
  .custom Marshal(int16) = { int16(29) }
  .field object[] records
  .custom Marshal(int16) = { int16(29) VariantIs int32(36) field type SafeArrayUserDefinedSubType = type(Packed) }
  .field object byName
  .custom Marshal(int16) = { int16(44) field string MarshalType = string('A.B') field string MarshalCookie = string('c') }
  .field object byType
  .custom Marshal(int16) = { int16(44) field type MarshalTypeRef = type(Packed) }
}

.class Methods
{
  .method static int32 getpid() { .custom Import = { string('libc') } }
  .method static int32 Everything() preservesig
  {
    .custom Import = { string('other') ConventionIs int32(2) CharSetIs int32(3)
      field string EntryPoint = string('entry') field bool ExactSpelling = bool(true)
      field bool SetLastError = bool(true) field bool PreserveSig = bool(false)
      field bool BestFitMapping = bool(true) field bool ThrowOnUnmappableChar = bool(false) }
  }
  .method static void Opposite()
  {
    .custom Import = { string('other') ConventionIs int32(5) CharSetIs int32(1)
      field bool BestFitMapping = bool(false) field bool ThrowOnUnmappableChar = bool(true) }
  }
  .method static void WithBody() { .custom Import = { string('libc') } ret }
  .method static void Native() { .custom Impl(int16) = { int16(8) CodeTypeIs int32(3) } ret }

  .method static string Parameters(int32[] a, int32[] b, int32[] c, int32[] d, object e)
  {
    .param [0] .custom Marshal(int16) = { int16(20) }
    .param [1] .custom Marshal(int16) = { int16(42) }
    .param [2] .custom Marshal(int16) = { int16(42) SubTypeIs int32(7) field int16 SizeParamIndex = int16(2) }
    .param [3] .custom Marshal(int16) = { int16(42) field int32 SizeConst = int32(5) }
    .param [4] .custom Marshal(int16) = { int16(42) field int32 SizeConst = int32(5) field int16 SizeParamIndex = int16(1) }
    .param [5] .custom Marshal(int16) = { int16(28) field int32 IidParameterIndex = int32(1) }
    ldnull ret
  }

  .method instance string get_Name() { ldnull ret }
  .method instance void set_Name(string name) { ret }
  .property instance string Name()
  {
    .custom Marshal(int16) = { int16(19) }
    .get instance string Methods::get_Name()
    .set instance void Methods::set_Name(string)
  }
}
