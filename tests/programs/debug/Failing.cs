// An async xunit test that fails.
using System.Threading.Tasks;
using Xunit;

public class Failing
{
    [Fact]
    public async Task AddsLater()
    {
        await Task.Yield();
        int sum = 2 + 3;
        Assert.Equal(6, sum); // @assert
    }
}
