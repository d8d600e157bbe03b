// mangle ASSEMBLY FOLDER    writes FOLDER/Group/Way.dll for each way of each group
// observe ASSEMBLY...       runs each, and prints as JSON what the runtime makes of it
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.Loader;
using System.Text.Json;

static class Program
{
    static readonly Type[] Groups =
    [
        typeof(Duplicates), typeof(Names), typeof(Layout), typeof(DeadCode), typeof(Handlers),
        typeof(InvalidCode), typeof(Undecodable), typeof(Strays), typeof(Junk),
    ];

    static void Main(string[] arguments)
    {
        if (arguments[0] == "mangle")
            MangleAll(File.ReadAllBytes(arguments[1]), arguments[2]);
        else
            Console.WriteLine(JsonSerializer.Serialize(arguments[1..].Select(Observe).ToArray()));
    }

    static void MangleAll(byte[] plain, string folder)
    {
        foreach (var group in Groups)
        {
            var home = Directory.CreateDirectory(Path.Combine(folder, group.Name)).FullName;
            foreach (var way in group.GetMethods(BindingFlags.Public | BindingFlags.Static))
            {
                var mangler = new Mangler(plain);
                way.Invoke(null, [mangler]);
                File.WriteAllBytes(Path.Combine(home, way.Name + ".dll"), mangler.Write());
            }
        }
        File.WriteAllBytes(Path.Combine(folder, "Unmangled.dll"), new Mangler(plain).Write());
    }

    static object Observe(string path)
    {
        var assembly = new Lazy<Assembly>(() => new AssemblyLoadContext(path).LoadFromAssemblyPath(path));
        MethodInfo Spare() => assembly.Value.GetType("Spare", true).GetMethod("Code");
        return new
        {
            output = Outcome(() => Output(assembly.Value)),
            resources = Outcome(() => Resources(assembly.Value)),
            spare_body = Outcome(() => Describe(Spare().GetMethodBody())),
            spare_result = Outcome(() => Spare().Invoke(null, null).ToString()),
        };
    }

    static string Outcome(Func<string> attempt)
    {
        try { return attempt(); }
        catch (Exception error) { return error.GetBaseException().GetType().Name; }
    }

    static string Output(Assembly assembly)
    {
        var (console, captured) = (Console.Out, new StringWriter());
        Console.SetOut(captured);
        try { assembly.EntryPoint.Invoke(null, null); }
        finally { Console.SetOut(console); }
        return captured.ToString();
    }

    static string Resources(Assembly assembly) =>
        string.Join(", ", assembly.GetManifestResourceNames().Select(name =>
            name + "=" + Outcome(() => new StreamReader(assembly.GetManifestResourceStream(name)).ReadToEnd())));

    static string Describe(MethodBody body) =>
        Convert.ToHexString(body.GetILAsByteArray()) + string.Concat(body.ExceptionHandlingClauses.Select(c =>
            $" {c.Flags} {c.TryOffset}+{c.TryLength} {c.HandlerOffset}+{c.HandlerLength}"));
}
