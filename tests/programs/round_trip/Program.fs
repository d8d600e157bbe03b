// What F# emits and C# does not: tail calls, unions, odd names, its own resources and PDB layout.
module Program

#nowarn "9"

open System
open System.Runtime.CompilerServices
open System.Threading.Tasks
open Microsoft.FSharp.NativeInterop

[<Literal>]
let Greeting = "héllo"

[<Measure>]
type metre

type Colour =
    | Red = 1uy
    | Blue = 2uy

type Tree<'T when 'T: comparison> =
    | Leaf
    | Node of left: Tree<'T> * value: 'T * right: Tree<'T>

type Person = { Name: string; mutable ``Age in years``: int }

exception Refused of reason: string

[<Struct; IsByRefLike>]
type Window(items: Span<int>) =
    member _.Last = items[items.Length - 1]

type Counter() =
    let changed = Event<int>()
    member val Count = 0 with get, set

    [<CLIEvent>]
    member _.Changed = changed.Publish

    member this.Add(?amount: int) =
        this.Count <- this.Count + defaultArg amount 1
        changed.Trigger this.Count

let rec insert item tree =
    match tree with
    | Leaf -> Node(Leaf, item, Leaf)
    | Node(left, value, right) when item < value -> Node(insert item left, value, right)
    | Node(left, value, right) -> Node(left, value, insert item right)

let rec walk tree =
    seq {
        match tree with
        | Leaf -> ()
        | Node(left, value, right) ->
            yield! walk left
            yield value
            yield! walk right
    }

let rec isEven n = n = 0 || isOdd (n - 1)
and isOdd n = n <> 0 && isEven (n - 1)

let (|Small|Large|) n = if n < 10 then Small else Large(n / 10)
let inline (+.+) left right = left + right + left

let ``it's a "quoted" name`` (struct (width, height)) = width * height * 1.0<metre>

let sumAsync count =
    async {
        let total = ref 0
        for i in 1..count do
            do! Async.Sleep 1
            total.Value <- total.Value + i
        return total.Value
    }

let doubleTask (value: int) =
    task {
        let! first = Task.FromResult value
        do! Task.Yield()
        return first * 2
    }

let handlers () =
    try
        try
            use _lease = { new IDisposable with member _.Dispose() = printfn "disposed" }
            raise (Refused "no")
        with
        | Refused reason when reason.Length > 0 -> printfn "refused: %s" reason
        | :? ArgumentException -> reraise ()
    finally
        printfn "finally"

let lowLevel () =
    let memory = NativePtr.stackalloc<int> 3
    NativePtr.set memory 2 11
    let window = Window(Span<int>(NativePtr.toVoidPtr memory, 3))
    let grid = Array2D.init 2 2 (fun row column -> row * 2 + column)
    window.Last + grid[1, 1] + Array.sum [| 1; 2; 3; 4; 5 |] + int ("ab"B[1])

[<EntryPoint>]
let main _ =
    let tree = List.fold (fun tree item -> insert item tree) Leaf [ 3; 1; 2 ]
    printfn "%A %b %s %O" (List.ofSeq (walk tree)) (isEven 100) Greeting Colour.Blue
    let person = { Name = "Ada"; ``Age in years`` = 35 }
    person.``Age in years`` <- 36
    let counter = Counter()
    counter.Changed.Add(fun count -> printfn "%s counts %d" person.Name count)
    counter.Add(amount = person.``Age in years``)
    match 2 +.+ 40 with
    | Small -> printfn "small"
    | Large tens -> printfn "%d tens, %M, %f" tens 1.50m (``it's a "quoted" name`` (struct (2.0, -0.5)))
    printfn "%d %d" (Async.RunSynchronously(sumAsync 3)) (doubleTask 4).Result
    handlers ()
    printfn "%d %O" (lowLevel ()) {| Quoted = <@ 1 + 2 @>.Type |}
    printfn "done"
    42
