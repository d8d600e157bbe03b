// A comment that starts with @ names its line for the tests.
module Program

open System.Threading.Tasks

type Person = { Name: string; Age: int }

type Shape =
    | Dot
    | Circle of radius: float

let limit = 12

let later amount =
    task {
        let before = amount + 1 // @before
        do! Task.Delay(amount) // @delay
        let after = before * 2 // @after
        return after // @result
    }

let outer () =
    task {
        let slow = later 200
        let! got = later 1 // @outer
        printfn "%d" got // @got
        let! rest = slow
        return rest
    }

let workflow amount =
    async {
        let start = amount + 1 // @start
        do! Async.Sleep 1 // @sleep
        return start * 2 // @woken
    }

let count () =
    seq {
        yield 1 // @one
        yield 2 // @two
    }

[<EntryPoint>]
let main _ =
    let person = { Name = "Ann"; Age = 30 }
    let shape = Circle 1.5
    let items = [ 1; 2; 3 ]
    let some = Some "x"
    let pair = (1, "one")
    let table = Map [ ("k", 2.5M) ]
    let mutable total' = 0
    printfn "%A" (person, shape, items, some, pair, table, total') // @values
    outer().Wait()
    workflow 1 |> Async.RunSynchronously |> ignore
    for number in count () do // @loop
        total' <- total' + number // @body
    total'
