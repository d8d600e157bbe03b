// An xunit test. A comment that starts with @ names its line for ilk's own tests.
using Xunit;

public class Sums
{
    [Theory, InlineData(2, 3)]
    public void Adds(int a, int b)
    {
        int sum = a + b; // @sum
        Assert.Equal(6, sum); // @assert
    }
}
