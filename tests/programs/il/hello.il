.assembly extern System.Console {}
.assembly hello {}

.method static void Main()
{
  .entrypoint
  ldstr "Grüß dich, 世界"
  call void [System.Console]System.Console::WriteLine(string)
  ret
}
