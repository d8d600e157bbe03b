' A comment that starts with @ names its line for the tests.
Option Infer On
Imports System
Imports System.Linq

Class Meter
    Public Property Owner As String = "Ann"
    Public Reading As Integer = 7

    Sub New()
        Static made As Integer = 5
        Console.WriteLine(made) ' @constructor
    End Sub

    Function Tick(ByRef amount As Integer) As Integer
        Static calls As Integer = 10
        calls += amount
        Return calls ' @instance
    End Function

    Function Tick(other As Meter) As Integer
        Static calls As Integer = 99
        Return calls
    End Function
End Class

Module Program
    Dim Total As Integer = 4

    Sub Main()
        Static runs As Integer
        runs += 1
        Dim gauge As New Meter
        Console.WriteLine(gauge.Tick(gauge) + gauge.Tick(Total)) ' @shared
        Dim query = From n In {3} Let square = n * n Let cube = square * n
                    Where cube > 1 ' @query
        Console.WriteLine(query.Count())
    End Sub
End Module
