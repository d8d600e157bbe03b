// Usage: CecilRoundTrip FOLDER ASSEMBLY...
// Reads each assembly with its symbols and all its bodies, and writes it to the folder.
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Mono.Cecil;
using Mono.Cecil.Cil;

var resolver = new DefaultAssemblyResolver();
resolver.AddSearchDirectory(Path.GetDirectoryName(args[1]));
resolver.AddSearchDirectory(RuntimeEnvironment.GetRuntimeDirectory());

foreach (string path in args[1..])
{
    using var module = ModuleDefinition.ReadModule(path, new ReaderParameters
    {
        AssemblyResolver = resolver,
        SymbolReaderProvider = new DefaultSymbolReaderProvider(throwIfNoSymbol: false),
    });
    foreach (var method in module.GetTypes().SelectMany(type => type.Methods))
        _ = method.Body;

    // Cecil refuses to write a ReadyToRun image unless it is marked as the IL that it becomes.
    module.Attributes = (module.Attributes | ModuleAttributes.ILOnly) & ~ModuleAttributes.ILLibrary;
    module.Write(Path.Combine(args[0], Path.GetFileName(path)),
                 new WriterParameters { WriteSymbols = module.HasSymbols });
}
