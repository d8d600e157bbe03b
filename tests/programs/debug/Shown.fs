// Unions in each of their representations, and text that printf makes.
module Program

type Colour = Red | Green
type Wrapped = Wrapped of string
type Tree<'T> = Leaf | Node of Tree<'T> * 'T * Tree<'T>
type Many = A | B of int | C of int * string | D of Colour | E of Many

[<Struct>]
type Either = Left of left: int | Right of right: string

type Money(amount: decimal, unit: string) =
    member _.Short = $"{amount:F0}{unit}"
    override _.ToString() = sprintf "%.2f %s (%d)" amount unit unit.Length

[<EntryPoint>]
let main _ =
    let colour = Green
    let wrapped = Wrapped "a b"
    let tree = Node(Node(Leaf, 1, Leaf), 2, Leaf)
    let many = [| A; B 1; C(2, "c"); D Red; E(B 3) |]
    let either = Right "r"
    let result: Result<int, string> = Ok 4
    let some = Some 5
    let money = Money(6.5M, "EUR")
    printfn "%A" (colour, wrapped, tree, many, either, result, some, money) // @values
    0
