// What compilers never write. Each method returns what it does without a debugger, or Main fails.
// A comment that starts with @ names its line for the tests.
.assembly extern System.Runtime {}
.assembly Stack {}

.class Program extends [System.Runtime]System.Object
{
  .method static int32 Move()
  {
    .locals init (int32 target, int32 source)
    ldc.i4 1234
    stloc.1
    ldloc.1 // @load
    stloc.0 // @store
    ldloc.0
    ret
  }

  // The JIT extends a constant by its sign, even for an unsigned comparison.
  .method static int32 Constant()
  {
    ldc.i4.m1
    conv.i
    ldc.i4.m1
    bne.un differ
    ldc.i4.m1 // But not for a check of overflow.
    ldc.i4.1
    conv.i
    add.ovf.un
    ldc.i4.s 32
    shr
    conv.i4
    ret
  differ:
    ldc.i4.0
    ret
  }

  .method static float64 Join(bool takes_narrow)
  {
    ldarg.0
    brtrue narrow
    ldc.i4.1
    conv.i
    ldc.r8 0.5
    br joined
  narrow:
    ldc.i4.s -2
    ldc.r4 0.25
  joined:
    call float64 Program::Add(native int, float64) // @joined
    ret
    nop // @dead
    br narrow
  }

  .method static float64 Add(native int whole, float64 part)
  {
    ldarg.0
    conv.r8
    ldarg.1
    add
    ret
  }

  .method static int32 Switch(int32 choice)
  {
    ldstr "kept"
    ldarg.0
    switch (first, second)
    pop
    ldnull
  first:
    pop
    ldc.i4.0
    ret
  second:
    call instance int32 [System.Runtime]System.String::get_Length()
    ret
  }

  .method static int32 Deep(int32 count)
  {
    ldarg.0
    brtrue again
    ldc.i4.7
    br done
  again:
    ldarg.0
    ldc.i4.1
    sub
    tail.
    call int32 Program::Deep(int32) // @tail
  done:
    ret
  }

  // The module has no token for the type of the handle.
  .method static void Handle()
  {
    ldtoken method int32 Program::Move()
    pop
    ret
  }

  .method static int32 Main()
  {
    .entrypoint
    call void Program::Handle()
    call int32 Program::Move()
    ldc.i4 1234
    sub
    call int32 Program::Constant()
    add
    ldc.i4.1
    call float64 Program::Join(bool)
    ldc.r8 -4
    mul
    conv.i4
    add
    ldc.i4.1
    call int32 Program::Switch(int32)
    add
    ldc.i4 1000000
    call int32 Program::Deep(int32)
    add
    ret
  }
}
