' What Visual Basic emits and C# does not: dates, On Error, static locals, XML imports, late binding.
Option Strict Off
Imports System.Math
Imports System.Threading.Tasks
Imports System.Xml.Linq
Imports Builder = System.Text.StringBuilder
Imports Text = System.Text
Imports <xmlns:shop="urn:shop">
Imports <xmlns="urn:default">

Enum Size As Short
    Small = -1
    Large = 300
End Enum

Interface IStore(Of T)
    Default Property Item(index As Integer) As T
    Event Changed(index As Integer)
End Interface

Class Shelf(Of T As {Structure, IComparable(Of T)})
    Implements IStore(Of T)

    Private ReadOnly items(3) As T
    Public Event Stocked(index As Integer) Implements IStore(Of T).Changed

    Default Public Property Slot(index As Integer) As T Implements IStore(Of T).Item
        Get
            Return items(index)
        End Get
        Set(value As T)
            items(index) = value
            RaiseEvent Stocked(index)
        End Set
    End Property
End Class

Module Program
    Public Const Opening As Date = #1/2/2003 4:05:06 AM#
    Private WithEvents Stock As New Shelf(Of Integer)

    Private Declare Ansi Function Length Lib "libc" Alias "abs" (value As Integer) As Integer

    ' A custom event is the only source of a raise accessor.
    Custom Event Closing As Action
        AddHandler(value As Action)
            value()
        End AddHandler
        RemoveHandler(value As Action)
        End RemoveHandler
        RaiseEvent()
            Console.WriteLine("closing")
        End RaiseEvent
    End Event

    Function Main() As Integer
        Globalization.CultureInfo.CurrentCulture = Globalization.CultureInfo.InvariantCulture
        Constants()
        Stock(2) = Length(-5)
        Console.WriteLine(SumAsync(3).Result)
        Console.WriteLine(String.Join(",", From n In Evens(9) Where n > 2 Select n * n))
        Console.WriteLine(Tick() + Tick() + Resilient(0))
        Handlers()
        LateBound(New Builder("late"))
        RaiseEvent Closing()
        Console.WriteLine("done")
        Return 42
    End Function

    Sub OnStocked(index As Integer) Handles Stock.Stocked
        Console.WriteLine($"stocked {index} with {Stock(index)}")
    End Sub

    Sub Constants(Optional since As Date = #12/31/1999#, Optional rate As Decimal = 0.25D)
        Const Moment As Date = #2/29/2024 11:59:59 PM#
        Const Price As Decimal = -1.50D
        Const Chosen As Size = Size.Large
        Const Title As String = "say ""hi"""
        Const Missing As Object = Nothing
        Const Boxed As Object = 7
        Console.WriteLine($"{Moment:O} {Opening:O} {since:O} {Price * rate} {Chosen} {Title}{Missing}{Boxed}")
    End Sub

    Async Function SumAsync(count As Integer) As Task(Of Integer)
        Dim totals As (sum As Integer, steps As Integer) = (0, 0)
        For i = 1 To count
            Dim current = i
            Dim scaled = Async Function(factor As Integer)
                             Await Task.Yield()
                             Return Max(current, 2) * factor
                         End Function
            totals = (totals.sum + Await scaled(10), totals.steps + 1)
        Next
        Return totals.sum + totals.steps
    End Function

    Iterator Function Evens(limit As Integer) As IEnumerable(Of Integer)
        For value = 0 To limit Step 2
            Dim copy = value
            Yield copy
        Next
    End Function

    Function Tick() As Integer
        Static calls As Integer = 100
        calls += 1
        Return calls
    End Function

    Function Resilient(divisor As Integer) As Integer
        On Error Resume Next
        Resilient = 1
        Resilient = 10 \ divisor
        Resilient += 1
    End Function

    Sub Handlers()
        Try
            Using reader As New IO.StringReader("x")
                SyncLock reader
                    Console.WriteLine(Integer.Parse(reader.ReadLine()))
                End SyncLock
            End Using
        Catch problem As FormatException When problem.Message.Length > 0
            Console.WriteLine("filtered")
        Catch
            Throw
        Finally
            Console.WriteLine("finally")
        End Try
    End Sub

    Sub LateBound(target As Object)
        target.Append(Text.Encoding.UTF8.WebName)
        With New With {Key .Name = target.ToString(), .Count = 2}
            Dim order = <shop:order count=<%= .Count %>><item><%= .Name %></item></shop:order>
            Console.WriteLine(order.<item>.Value & order.@count)
        End With
    End Sub
End Module
