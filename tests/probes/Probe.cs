// What an instrumented program calls. The first two times that it comes to a statement, a line of JSON
// is added to the file that PROBES names, with the variables and what their fields and items hold.
// It runs none of the program's code.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.RegularExpressions;

public static class Probe
{
    const int Depth = 2, Items = 5;
    const BindingFlags OwnFields =
        BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    static readonly Dictionary<(int, int), int> hits = [];

    public static void At(int line, int column, params object[] namesAndValues)
    {
        lock (hits)
        {
            if ((hits[(line, column)] = hits.GetValueOrDefault((line, column)) + 1) > 2)
                return;
            var variables = namesAndValues.Chunk(2).ToDictionary(pair => (string)pair[0], pair => Describe(pair[1], Depth));
            string json = JsonSerializer.Serialize(new { line, column, variables });
            File.AppendAllText(Environment.GetEnvironmentVariable("PROBES"), json + "\n");
        }
    }

    // Text for a simple value, and for any other a dictionary of the parts that are sure to be listed.
    static object Describe(object value, int depth) => value switch
    {
        null => "null",
        bool truth => truth ? "true" : "false",
        char letter when IsPlain($"{letter}") => $"'{letter}'",
        string text when IsPlain(text) => $"\"{text}\"",
        Enum member => member.ToString().Replace(", ", " | "),
        sbyte or byte or short or ushort or int or uint or long or ulong or float or double or decimal
            => FormattableString.Invariant($"{value}"),
        _ => Parts(value).Where(_ => depth > 0).ToDictionary(part => part.Name, part => Describe(part.Value, depth - 1)),
    };

    static bool IsPlain(string text) => Regex.IsMatch(text, @"\A[ !#-&(-\[\]-~]{0,200}\z");

    static IEnumerable<(string Name, object Value)> Parts(object value)
    {
        Type type = value.GetType();
        if (type.IsSZArray || (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>)))
            return ((IList)value).Cast<object>().Take(Items).Select((item, index) => ($"[{index}]", item));
        bool hasOwnView = value is IEnumerable || type.IsDefined(typeof(DebuggerTypeProxyAttribute)) ||
            type.IsDefined(typeof(InlineArrayAttribute));
        if (hasOwnView || type.Assembly != Assembly.GetEntryAssembly())
            return [];
        return from field in type.GetFields(OwnFields)
               let name = Regex.Replace(field.Name, "^<(.+)>k__BackingField$", "$1")
               where IsListed(field, name)
               select (name, field.GetValue(value));
    }

    static bool IsListed(FieldInfo field, string name)
    {
        MemberInfo member = field.DeclaringType.GetMember(name, OwnFields).FirstOrDefault();
        bool isAutomatic = member is not PropertyInfo property ||
            property.GetMethod.IsDefined(typeof(CompilerGeneratedAttribute));
        return Regex.IsMatch(name, @"^\w+$") && isAutomatic && !field.FieldType.IsPointer &&
            !member.IsDefined(typeof(DebuggerBrowsableAttribute)) && !member.IsDefined(typeof(DebuggerDisplayAttribute));
    }
}
