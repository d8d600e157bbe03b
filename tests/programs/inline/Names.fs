// Each line that this prints is `name value`, and depends on a block.
module Program

let add (amount: int) =
    let mutable total = 40
#if IL
    ldloc total
    ldarg amount // @one
    add
    stloc total
#endif
    total

let sizeOf<'T> () : int =
    let mutable size = 0
#if IL
    sizeof T
    stloc size
#endif
    size

let scaled (factor: int) =
    [ 1; 2 ]
    |> List.sumBy (fun item ->
        let mutable result = factor
#if IL
        ldloc factor
        ldarg item
        mul
        stloc result
#endif
        result)

[<EntryPoint>]
let main _ =
    printfn "local %d" (add 2)
    printfn "generics %d" (sizeOf<decimal> ())
    printfn "captured %d" (scaled 5)
    0
