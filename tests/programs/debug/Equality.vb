' The compiler works out the comparisons that the debugger is given. A comment that starts with @ names
' its line for the tests.
Option Infer On
Imports System

Module Program
    Sub Main()
        Dim text = "ab", empty = "", missing As String = Nothing, two = 2
        Dim boxed As Object = 2, word As Object = New String("a"c, 1) & "b", blank As Object = Nothing
        Dim none As Integer? = Nothing, some As Integer? = 2
        Dim day = New Date(2020, 1, 2), same = day
        For i = 1 To 3
            Console.WriteLine("round " & i) ' @round
        Next
        Show(two = 2) ' @ready
        Show(two <> 2)
        Show(two + 1 = 3)
        Show(text = "ab")
        Show(text <> "AB")
        Show(missing = empty)
        Show(missing <> "")
        Show(boxed = 2)
        Show(boxed = 2.0)
        Show(word = text)
        Show(blank = 0)
        Show(blank = "")
        Show(some = 2)
        Show(none = 2)
        Show(none <> 2)
        Show(day = same)
    End Sub

    Sub Show(answer As Object)
        Console.WriteLine("= " & If(answer Is Nothing, "null", answer.ToString().ToLower()))
    End Sub

    Function Bump(ByRef number As Integer) As Boolean
        number += 1
        Return True
    End Function
End Module
