' A comment that starts with @ names its line for the tests.
Option Infer On
Imports System
Imports System.Collections.Generic
Imports System.Threading.Tasks

Class Account
    Public Property Owner As String = "Ann"
    Public Balance As Decimal = 12.5D

    Function Report() As String
        Return Owner ' @report
    End Function
End Class

Module Program
    ReadOnly Gate As New TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously)

    Async Function Later(amount As Integer) As Task(Of Integer)
        Dim before = amount + 1 ' @before
        Await Gate.Task ' @delay
        Return before ' @result
    End Function

    Async Function Outer() As Task
        Dim got = Await Later(1) ' @outer
        Console.WriteLine(got) ' @got
    End Function

    ' Later goes on only once Outer awaits it, which a timer would leave to chance.
    Sub RunOuter()
        Dim running = Outer()
        Gate.SetResult()
        running.Wait()
    End Sub

    Iterator Function Count() As IEnumerable(Of Integer)
        Yield 1 ' @one
        Yield 2 ' @two
    End Function

    Sub Main()
        Const Rate As Decimal = 0.5D
        Dim pair = (Id:=1, Name:="one")
        Dim names As New List(Of String) From {"a", "b"}
        Dim grid(1, 0) As Integer
        Dim maybe As Integer? = Nothing
        Dim day = DayOfWeek.Monday
        Dim account As New Account
        Console.WriteLine(account.Report() & Rate) ' @values
        RunOuter()
        For Each number In Count() ' @loop
            Console.WriteLine(number) ' @body
        Next ' @next
    End Sub
End Module
