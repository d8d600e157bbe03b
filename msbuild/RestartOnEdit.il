// A source generator for the builds that hot reload starts from. It is in no real compilation.
//
// Hot reload compiles an edited method without its block, and sees no change in an edited block.
// So in a project with blocks this generates a constant that changes with every edit. A running
// program cannot take a changed constant, and is therefore built and started again.

.assembly extern netstandard { .publickeytoken = (CC 7B 13 FF CD 2D DD 51) .ver 2:0:0:0 }
.assembly extern Microsoft.CodeAnalysis as Roslyn { .publickeytoken = (31 BF 38 56 AD 36 4E 35) .ver 4:0:0:0 }
.assembly RestartOnEdit { }

.class public sealed RestartOnEdit extends [netstandard]System.Object
       implements [Roslyn]Microsoft.CodeAnalysis.ISourceGenerator
{
    .custom instance void [Roslyn]Microsoft.CodeAnalysis.GeneratorAttribute::.ctor(string, string[])
        = { string('C#') string[1]('Visual Basic') }

    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0
        call instance void [netstandard]System.Object::.ctor()
        ret
    }

    .method public virtual final newslot instance void Initialize(
        valuetype [Roslyn]Microsoft.CodeAnalysis.GeneratorInitializationContext context)
    {
        ret
    }

    // Zero without blocks. Every file counts, since one part of a class can change the constructor
    // in another.
    .method private static int32 Fingerprint(class [Roslyn]Microsoft.CodeAnalysis.Compilation compilation)
    {
        .locals init (string sources)
        ldstr "\n"
        ldarg compilation
        callvirt instance class [netstandard]System.Collections.Generic.IEnumerable`1<
            class [Roslyn]Microsoft.CodeAnalysis.SyntaxTree>
            [Roslyn]Microsoft.CodeAnalysis.Compilation::get_SyntaxTrees()
        call string string::Join<class [Roslyn]Microsoft.CodeAnalysis.SyntaxTree>(
            string, class [netstandard]System.Collections.Generic.IEnumerable`1<!!0>)
        stloc sources

        ldloc sources
        ldstr "(?i)#\\s*(if|elif|else\\s*if)\\b[^\\r\\n]*\\bIL\\b"
        call bool [netstandard]System.Text.RegularExpressions.Regex::IsMatch(string, string)
        brtrue has_blocks
        ldc.i4.0
        ret

    has_blocks:
        ldloc sources
        callvirt instance int32 object::GetHashCode()
        ret
    }

    .method public virtual final newslot instance void Execute(
        valuetype [Roslyn]Microsoft.CodeAnalysis.GeneratorExecutionContext context)
    {
        .locals init (class [Roslyn]Microsoft.CodeAnalysis.Compilation compilation, string template)
        ldarga context
        call instance class [Roslyn]Microsoft.CodeAnalysis.Compilation
            [Roslyn]Microsoft.CodeAnalysis.GeneratorExecutionContext::get_Compilation()
        stloc compilation

        ldstr "class IlkRestartOnEdit {{ const long Fingerprint = {0}; }}"
        stloc template
        ldloc compilation
        callvirt instance string [Roslyn]Microsoft.CodeAnalysis.Compilation::get_Language()
        ldstr "C#"
        call bool string::Equals(string, string)
        brtrue generate
        ldstr "Class IlkRestartOnEdit\nPublic Const Fingerprint As Long = {0}\nEnd Class"
        stloc template

    generate:
        ldarga context
        ldstr "RestartOnEdit.g"
        ldloc template
        ldloc compilation
        call int32 RestartOnEdit::Fingerprint(class [Roslyn]Microsoft.CodeAnalysis.Compilation)
        box uint32
        call string string::Format(string, object)
        call instance void [Roslyn]Microsoft.CodeAnalysis.GeneratorExecutionContext::AddSource(string, string)
        ret
    }
}
