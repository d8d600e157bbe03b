' Each call of Gap is taken out, and a block that does the same is woven in at its place.
Imports System
Imports System.Collections.Generic
Imports System.Threading.Tasks

Module Log
    Sub Gap(Optional number As Integer = 0)
        Console.WriteLine(number)
    End Sub

    Sub Say(what As Object)
        Console.WriteLine("  {0}", what)
    End Sub
End Module

Module Cases
    Sub Main()
        Gap()
        For Each n As Integer In {0, 1, 2, 5}
            Gap()
            Say(n)
            Gap()
            Branches(n)
            Loops(n)
            Handlers(n)
            For Each item As Integer In Iterate(n)
                Gap()
                Say(item)
                Gap()
            Next
            Gap()
            Say(Wait(n).Result)
            Gap()
        Next
        Gap()
    End Sub

    Sub Branches(n As Integer)
        Gap()
        Dim unset As Integer
        Gap()
        If n > 0 Then
            Gap()
            Say("some")
            Gap()
        End If
        Gap()
        If n = 1 Then
            Gap()
            Say("one")
            Gap()
        ElseIf n = 2 Then
            Gap()
            If unset = 1 Then
                Gap()
                Say("never")
            End If
            Gap()
        Else
            Gap()
            Say("other")
            Gap()
        End If
        Gap()
        If n = 2 Then Say("two")
        Gap()
        Select Case n
            Case 0
                Gap()
                Say("zero")
                Gap()
            Case 1, 2
                Gap()
                If n = 1 Then Exit Select
                Gap()
            Case Else
                Gap()
                Say("else")
                Gap()
        End Select
        Gap()
        Select Case n
            Case Is > 1
                Gap()
                Say("big")
                Gap()
        End Select
        Gap()
        Select Case n
            Case Is < 1
                Gap()
            Case Is < 3
                For i As Integer = 0 To 1
                    If n = 2 Then Exit For
                    Select Case i
                        Case 1
                            Gap()
                    End Select
                Next
                Gap()
        End Select
        Select Case n.ToString()
            Case "0"
                Gap()
            Case "1", "2"
                If n = 1 Then Exit Select
                Gap()
        End Select
        If n = 5 Then Return
        Gap()
        If n = 1 Then GoTo done
        Gap()
        Say("on")
        Gap()
done:
        Gap()
        Dim show As Action = Sub()
                                 Gap()
                                 Say(n)
                                 Gap()
                             End Sub
        Gap()
        show()
        Gap()
    End Sub

    Sub Loops(n As Integer)
        Gap()
        For i As Integer = 0 To n
            Gap()
            If i = 1 Then Continue For
            Gap()
            If i = 3 Then Exit For
            Gap()
        Next
        Gap()
        Dim k As Integer = 0
        Gap()
        While k < n
            Gap()
            k += 1
            Gap()
        End While
        Gap()
        Do
            Gap()
            k -= 1
            Gap()
        Loop While k > 0
        Gap()
        Do Until k > n
            Gap()
            k += 2
            If k = 2 Then Continue Do
            Gap()
        Loop
        Gap()
        Do
            Gap()
            k -= 1
            If k < 0 Then Exit Do
            Gap()
        Loop
        Gap()
        For Each item As Integer In New List(Of Integer) From {n, 7}
            Gap()
            With item.ToString()
                Gap()
                Say(.Length)
                Gap()
            End With
            Gap()
        Next
        Gap()
    End Sub

    Sub Handlers(n As Integer)
        Gap()
        Try
            Gap()
            Say(10 \ n)
            Gap()
            If n = 1 Then Exit Try
            Gap()
            If n = 2 Then Throw New InvalidOperationException()
            Gap()
        Catch e As DivideByZeroException
            Gap()
            Say("caught")
            Gap()
        Catch e As Exception When n = 2
            Gap()
            Say("filtered")
            Gap()
        Finally
            Gap()
            Say("finally")
            Gap()
        End Try
        Gap()
        Try
            Gap()
            Say(10 \ n)
            Gap()
        Catch
            Gap()
            Say("again")
            Gap()
        End Try
        Gap()
        Using reader As New IO.StringReader("text")
            Gap()
            Say(reader.Read())
            Gap()
        End Using
        Gap()
        Try
            Using first As New IO.StringReader(""), second As New IO.StringReader("")
                Gap()
                Say(10 \ n)
                Gap()
            End Using
            Gap()
        Catch
            Dim items(1) As Integer
            Gap()
            ReDim items(2)
            Gap()
            Erase items
        End Try
        SyncLock GetType(Log)
            Gap()
            Say("locked")
            Gap()
        End SyncLock
        Gap()
    End Sub

    Iterator Function Iterate(n As Integer) As IEnumerable(Of Integer)
        Gap()
        Yield n
        Gap()
        Try
            Gap()
            Yield 8
            Gap()
        Finally
            Gap()
            Say("closed")
            Gap()
        End Try
        Gap()
    End Function

    Async Function Wait(n As Integer) As Task(Of Integer)
        Gap()
        Await Task.Yield()
        Gap()
        Using reader As New IO.StringReader("")
            Gap()
            Await Task.Yield()
            Gap()
        End Using
        If n = 1 Then
            Gap()
            Await Task.Yield()
            Gap()
        End If
        Gap()
        Return n
    End Function
End Module
