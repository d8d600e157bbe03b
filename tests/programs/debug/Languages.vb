' A comment that starts with @ names its line for the tests.
Option Infer On
Imports System
Imports System.Threading.Tasks

Module Program
    Async Function AddLater(amount As Integer) As Task(Of Integer)
        Dim before = amount + 1
        Await Task.Yield()
        Return before ' @resumed
    End Function

    Function Main() As Integer
        Dim factor = 3
        Dim scale = Function(item As Integer)
                        Return item * factor ' @lambda
                    End Function
        Dim total = scale(5) ' @call
        Console.WriteLine(AddLater(total).Result) ' @write
        Return 4
    End Function
End Module
