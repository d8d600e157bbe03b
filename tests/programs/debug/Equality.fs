// The compiler works out the comparisons that the debugger is given. A comment that starts with @ names
// its line for the tests.
module Program

type Person = { Name: string; Age: int }

let Show (answer: bool) = System.Console.WriteLine("= " + answer.ToString().ToLower())

[<EntryPoint>]
let main _ =
    let mutable two = 2
    let text, nan = "ab", 0.0 / 0.0
    let ann, twin, bob = { Name = "Ann"; Age = 3 }, { Name = "Ann"; Age = 3 }, { Name = "Bob"; Age = 3 }
    let items, alike = [ 1; 2 ], List.map id [ 1; 2 ]
    let numbers, copy = [| 1; 2 |], Array.copy [| 1; 2 |]
    let some, again, none = Some 1, Option.map id (Some 1), (None: int option)
    let boxed, other, wide = box 2, box 2, box 2L
    for i in 1 .. 3 do
        System.Console.WriteLine("round " + i.ToString()) // @round
    Show(two = 2) // @ready
    Show(two <> 2)
    Show(text = "ab")
    Show(nan = nan)
    Show(ann = twin)
    Show(ann <> twin)
    Show(ann = bob)
    Show(items = alike)
    Show(numbers = copy)
    Show(some = again)
    Show(some <> none)
    Show(boxed = other)
    Show(boxed = wide)
    0
