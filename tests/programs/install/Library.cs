public static class Library
{
    public static int Thrice(int number) => 3 * number;
}
