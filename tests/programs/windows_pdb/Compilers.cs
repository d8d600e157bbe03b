// Runs csc and vbc many times in one process, since starting one under Wine takes seconds.
// Usage: Compilers FOLDER_OF_THE_COMPILERS NAME.csc|NAME.vbc...
// Each file is a response file for the compiler that its extension names.
using System;
using System.IO;
using System.Reflection;

int status = 0;
foreach (string file in args[1..])
{
    string compiler = Path.Combine(args[0], Path.GetExtension(file)[1..] + ".dll");
    string[] arguments = ["-noconfig", "@" + file];
    if ((int)Assembly.LoadFrom(compiler).EntryPoint.Invoke(null, [arguments]) != 0)
    {
        Console.WriteLine($"{file} failed");
        status = 1;
    }
}
return status;
