// The second module of a multi-module assembly.
namespace Parts;

public class Wheel
{
    public class Spoke;

    public static int Count = 4;
    public static int Spokes(int each) => Count * each;
}
