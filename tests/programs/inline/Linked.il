.assembly extern System.Runtime { }
.assembly Helpers { }

.class abstract sealed Bits extends [System.Runtime]System.Object
{
    .method assembly static int32 Size<T>()
    {
        sizeof !!T // @linked
        call int32 Program::Twice(int32)
        ret
    }
}

.class public Greeter extends [System.Runtime]System.Object
{
    .method public specialname rtspecialname instance void .ctor()
    {
        ldarg.0
        call instance void [System.Runtime]System.Object::.ctor()
        ret
    }

    .method public instance string Greet()
    {
        ldstr "linked"
        ret
    }
}
