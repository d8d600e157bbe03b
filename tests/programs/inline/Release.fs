/// Functions with blocks beside functions that only work as they do when optimised. Each line that
/// this prints is `name value`.
module Release

/// Without its block it is small enough to be copied into its callers.
let small (n: int) =
#if IL
    ldarg n
    ldc.i4.1 // @one
    add
    starg n
#endif
    n

let caller n = small n * 2
let square (n: int) = n * n
let squares n = square n + square (n + 1)

let rec even n =
#if IL
    nop
#endif
    if n = 0 then true else odd (n - 1)

and odd n = if n = 0 then false else even (n - 1)

/// An optimised build has no method for it.
let private half n = n / 2

let halved n =
    let mutable result = half n
#if IL
    ldloc result
    neg
    stloc result
#else
    result <- 0
#endif
    result

let summed limit =
    let rec loop sum n =
        let mutable next = sum
#if IL
        ldloc next
        ldarg n
        add
        stloc next
#endif
        if n = 0 then next else loop next (n - 1)

    loop 0 limit

let lifted limit = summed limit + 1

let later n =
    task {
        do! System.Threading.Tasks.Task.Yield()
        return small n
    }

let items () =
    let mutable first = 0uy
#if IL
    ldc.i4.7
    stloc first
#endif
    Array.append [| first |] [| 1uy; 2uy; 3uy; 4uy; 5uy; 6uy |]

let partial n =
    match n with
    | 1 -> "one"
    | _ when n > 1 -> "more"

let quoted () = <@ square 2 @>

type Counter(start: int) =
    let mutable count = start

    member _.Next =
        let mutable step = 0
#if IL
        ldc.i4.5
        stloc step
#endif
        count <- count + step
        count

    member _.Count = count

let pair = (System.Environment.ProcessorCount * 0 + 4, "four")
let first () = fst pair

let initial =
    let apply f = f 1
    apply (fun n ->
        let mutable result = n
#if IL
        ldc.i4.s 9
        stloc result
#endif
        result)

[<EntryPoint>]
let main _ =
    printfn "callers %d %d" (caller 1) (squares 2)
    printfn "tail %b" (even 10_000_000)
    printfn "private %d" (halved 8)
    printfn "lifted %d" (lifted 4)
    printfn "task %d" (later 1).Result
    printfn "data %d" (Array.sumBy int (items ()))
    printfn "member %d" (Counter 1).Next
    printfn "values %d %d" (first ()) initial
    0
