' Methods with blocks beside methods that only work as they do when optimised. Each line that this
' prints is `name value`.
Imports System
Imports System.Collections.Generic
Imports System.Linq
Imports System.Runtime.CompilerServices
Imports System.Threading.Tasks

Module Program
    Dim Steps As Integer

    <MethodImpl(MethodImplOptions.AggressiveOptimization)>
    Sub Ping(n As Integer)
#If IL Then
        ldsfld Steps
        ldc.i4.1 // @one
        add
        stsfld Steps
#End If
        If n > 0 Then Pong(n)
    End Sub

    <MethodImpl(MethodImplOptions.AggressiveOptimization)>
    Sub Pong(n As Integer)
        Ping(n - 1)
    End Sub

    Function Counted() As Integer
        Static calls As Integer = 10
        Dim more As Integer = 0
#If IL Then
        ldc.i4.2
        stloc more
#End If
        calls += more
        Return calls
    End Function

    Function Common() As Integer
        Dim count As Integer = 1
        Dim twice As Action = Sub() count *= 2
        Dim more As Action = Sub()
#If IL Then
                                 ldloc count
                                 ldc.i4.3
                                 add
                                 stloc count
#End If
                                 count += 1
                             End Sub
        more()
        twice()
        Return {count}.Sum(Function(n) n + 1)
    End Function

    Iterator Function Tens(count As Integer) As IEnumerable(Of Integer)
        For i As Integer = 1 To count
            Dim item As Integer = 0
#If IL Then
            ldloc i
            ldc.i4.s 10
            mul
            stloc item
#End If
            Yield item
        Next
    End Function

    Async Function Later(n As Integer) As Task(Of Integer)
        Await Task.Yield()
        Return n
    End Function

    Sub Main()
        Ping(10_000_000)
        Console.WriteLine($"tail {Steps}")
        Console.WriteLine($"static {Counted()} {Counted()}")
        Console.WriteLine($"shared {Common()}")
        Console.WriteLine($"iterator {Later(Tens(3).Sum()).Result}")
    End Sub
End Module
