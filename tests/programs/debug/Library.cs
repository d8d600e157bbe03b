// A comment that starts with @ names its line for the tests.
public static class Library
{
    public static int Twice(int value)
    { // @twice-open
        return value * 2; // @twice
    }
}
