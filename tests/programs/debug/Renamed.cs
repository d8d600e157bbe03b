// Things to which the compiler gives other names than they have here.
new Counter(3).Twice();

file class Counter(int start)
{
    public int Twice() => start * 2;
}
