// What the C# program imports under an extern alias, and forwards to.
namespace Library;

public static class Tool
{
    public static int Triple(int value) => value * 3;
}

public class Moved
{
    public class Nested;
}
