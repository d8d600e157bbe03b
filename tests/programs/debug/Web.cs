// Serves one request to itself. A comment that starts with @ names its line for the tests.
using System;
using System.Linq;
using System.Net.Http;
using System.Threading.Tasks;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Http;

var app = WebApplication.CreateBuilder(["--urls", "http://127.0.0.1:0"]).Build();
app.MapGet("/double/{number}", async (int number, HttpRequest request) =>
{
    await Orders.Load(); // @handler
    int doubled = number * 2; // @resumed
    return doubled; // @result
});
await app.StartAsync();
using var client = new HttpClient(new HttpClientHandler { UseProxy = false });
Console.WriteLine("answer " + await client.GetStringAsync(app.Urls.First() + "/double/21?unit=cm"));
await app.StopAsync();

static class Orders
{
    public static async Task<int> Load() => await Query() + 1; // @load

    static async ValueTask<int> Query()
    {
        await Task.Delay(200);
        return 1; // @query
    }
}
