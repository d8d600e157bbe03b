' One of each thing that a Windows PDB records for Visual Basic.
Imports System.Collections.Generic
Imports System.Math
Imports Jobs = System.Threading.Tasks
Imports Job = System.Threading.Tasks.Task
Imports <xmlns:shop="urn:shop">

Module Records
    Iterator Function Squares(count As Integer) As IEnumerable(Of Integer)
        For index As Integer = 1 To count
            Dim square As Integer = index * index
            Yield square ' @yield
        Next
    End Function

    Async Function AddLater(a As Integer) As Jobs.Task(Of Integer)
        Dim before As Integer = a + 1
        Await Job.Yield()
        Return before + a
    End Function

    Function Main() As Integer
        Const Start As Date = #1/2/2003#
        Const Price As Decimal = 1.5D
        Dim pair As (left As Integer, right As Integer) = (Start.Day, 3)
        For Each value As Integer In Squares(pair.right)
            Dim larger As Integer = Max(value, pair.left)
            pair.left += larger
        Next
        Return pair.left + AddLater(12).Result
    End Function
End Module
