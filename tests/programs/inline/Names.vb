' Each line that this prints is `name value`, and depends on a block.
Imports System
Imports System.Threading.Tasks

Module Program
    Dim Made As Integer

    Function Add(amount As Integer) As Integer
        Dim Total As Integer = 40
#If IL Then
        ldloc total
        ldarg amount // @one
        add
        stloc TOTAL
        ldc.i4.3
        stsfld made
#End If
        Return Total
    End Function

    Function Captured(factor As Integer) As Integer
        Dim result As Integer = 2
        Dim scale As Action = Sub()
#If IL Then
                                  ldloc result
                                  ldarg factor
                                  mul
                                  stloc result
#End If
                                  GC.KeepAlive(result + factor)
                              End Sub
        scale()
        Return result
    End Function

    Async Function Wait(start As Integer) As Task(Of Integer)
        Dim sum As Integer = 1
        Await Task.Yield()
#If IL Then
        ldloc sum
        ldarg start
        add
        stloc sum
#End If
        Return sum
    End Function

    Sub Main()
        Console.WriteLine($"local {Add(2)}")
        Console.WriteLine($"field {Made}")
        Console.WriteLine($"captured {Captured(5)}")
        Console.WriteLine($"async {Wait(8).Result}")
    End Sub
End Module
