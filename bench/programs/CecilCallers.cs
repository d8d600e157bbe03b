// Usage: CecilCallers FOLDER TYPE METHOD
// Prints each instruction that refers to the method, in the assemblies of a folder, on all cores.
using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Mono.Cecil;

Parallel.ForEach(Directory.GetFiles(args[0], "*.dll"), path =>
{
    using var module = ModuleDefinition.ReadModule(path);
    foreach (var method in module.GetTypes().SelectMany(type => type.Methods).Where(each => each.HasBody))
        foreach (var instruction in method.Body.Instructions)
            if (instruction.Operand is MethodReference callee && callee.Name == args[2] && callee.DeclaringType.Name == args[1])
                Console.WriteLine($"{path}: {method.FullName} IL_{instruction.Offset:x4}");
});
