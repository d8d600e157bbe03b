// A comment that starts with @ names its line for the tests.
module Program

let mix a b =
    let product = a * b // @product
    product + a // @sum

let scaleAll factor items =
    items
    |> List.map (fun item ->
        item * factor) // @lambda

[<EntryPoint>]
let main _ =
    let total = mix 6 7 // @call
    let scaled = scaleAll total [ 2 ] // @scale
    System.Console.WriteLine(List.head scaled)
    5
