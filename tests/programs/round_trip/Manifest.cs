// The module that holds the manifest of a multi-module assembly.
public class Cart : Parts.Wheel
{
    public static object Describe() => (new Spoke(), Spokes(8) + Count);
}
