// Each call of Gap is taken out, and a block that does the same is woven in at its place.
module Log

let Gap (number: int) = System.Console.WriteLine number
let say (what: obj) = System.Console.WriteLine("  {0}", what)

let branches n =
    Gap()
    let twice = 2 * n
    Gap()
    if n > 0 then
        Gap()
        say "some"
        Gap()
    Gap()
    if n = 1 then
        Gap()
        say "one"
        Gap()
    elif n = 2 then
        Gap()
        say twice
    else
        Gap()
        say "other"
        Gap()
    Gap()
    match n with
    | 0 ->
        Gap()
        say "zero"
        Gap()
    | _ ->
        Gap()
        say "more"
        Gap()
    Gap()
    let sign = if n > 0 then 1 else 0
    Gap()
    let share = try 10 / n with _ -> 0
    Gap()
    twice + sign + share

let loops n =
    Gap()
    let mutable k = 0
    Gap()
    while k < n do
        Gap()
        k <- k + 1
        Gap()
    Gap()
    for i in 0 .. n do
        Gap()
        say i
        Gap()
    Gap()
    for item in [ n; 7 ] do
        Gap()
        say item
        Gap()
    Gap()
    for item in [| n; 8 |] do
        Gap()
        say item
    Gap()
    for item in Seq.init n id do
        Gap()
        say item
    Gap()
    for i = n downto 1 do
        Gap()
        say i
    Gap()
    k

let handlers n =
    Gap()
    try
        Gap()
        say (10 / n)
        Gap()
    with :? System.DivideByZeroException ->
        Gap()
        say "caught"
        Gap()
    Gap()
    try
        Gap()
        say n
        Gap()
    finally
        Gap()
        say "finally"
        Gap()
    Gap()
    use reader = new System.IO.StringReader "text"
    Gap()
    say (reader.Read())
    Gap()

type Counter(start: int) =
    let mutable count = start

    member _.Add n =
        Gap()
        count <- count + n
        Gap()
        count

[<EntryPoint>]
let main _ =
    Gap()
    let counter = Counter 3
    Gap()
    [ 0; 1; 2 ]
    |> List.iter (fun n ->
        Gap()
        say (branches n)
        Gap()
        say (loops n)
        handlers n
        say (counter.Add n))
    Gap()
    0
