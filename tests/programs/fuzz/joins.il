// What `check` needs a hierarchy for: joins of classes, and members that are found in a base.
.assembly extern System.Runtime {}
.assembly joins {}

.class Root`1<T> extends [System.Runtime]System.Exception
{
  .method public instance void Fill(!T[0...,2...4], method !T *(int32 modopt(Base))) { ret }
}
.class Base extends class Root`1<string> {}
.class Left extends Base {}
.class Right extends Base {}

.method static void Run(class Left left, class Right right, class Base base, int32 choice)
{
  ldarg.0
  ldarg.3
  switch (Second, Third, Joined)
Second:
  pop
  ldarg.1
  br Joined
Third:
  pop
  ldarg.2
Joined:
  ldnull
  ldc.i4.0
  conv.i
  call instance void Left::Fill(string[0...,2...4], method string *(int32 modopt(Base)))
  ret
}
