// Usage: instrumenter REFERENCE_FOLDER SOURCE OUTPUT [SOURCE OUTPUT]...
// Copies C# or VB sources, with a call of Probe.At before each statement. The compiler says which
// variables are in scope and assigned there, so what the copy reports owes nothing to ilk.
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.VisualBasic;
using CS = Microsoft.CodeAnalysis.CSharp.Syntax;
using VB = Microsoft.CodeAnalysis.VisualBasic.Syntax;

static class Instrumenter
{
    static void Main(string[] arguments)
    {
        MetadataReference[] references =
            [.. Directory.GetFiles(arguments[0], "*.dll").Select(path => MetadataReference.CreateFromFile(path))];
        foreach (string[] pair in arguments[1..].Chunk(2))
            File.WriteAllText(pair[1], Instrumented(Analyse(pair[0], references)));
    }

    static SemanticModel Analyse(string path, MetadataReference[] references)
    {
        string text = File.ReadAllText(path);
        Compilation compilation = path.EndsWith(".cs")
            ? CSharpCompilation.Create("Program", [CSharpSyntaxTree.ParseText(text)], references)
            : VisualBasicCompilation.Create("Program", [VisualBasicSyntaxTree.ParseText(text)], references);
        return compilation.GetSemanticModel(compilation.SyntaxTrees.Single());
    }

    static string Instrumented(SemanticModel model)
    {
        var text = new StringBuilder(model.SyntaxTree.ToString());
        var statements = model.SyntaxTree.GetRoot().DescendantNodes().Where(TakesProbe)
            .Where(each => model.SyntaxTree.GetLineVisibility(each.SpanStart) != LineVisibility.Hidden);
        foreach (SyntaxNode statement in statements.OrderByDescending(each => each.SpanStart))
            text.Insert(statement.SpanStart, ProbeBefore(statement, model));
        return text.ToString();
    }

    // Such a statement starts with code of its own, and another can be put before it.
    static bool TakesProbe(SyntaxNode node) => node switch
    {
        CS.LocalDeclarationStatementSyntax { IsConst: true } => false,
        CS.LocalDeclarationStatementSyntax { Declaration.Variables: not [{ Initializer: not null }] } => false,
        CS.LocalDeclarationStatementSyntax or CS.ExpressionStatementSyntax or CS.ReturnStatementSyntax
            or CS.IfStatementSyntax or CS.BreakStatementSyntax
            or CS.YieldStatementSyntax or CS.ThrowStatementSyntax or CS.ForEachStatementSyntax
            => node.Parent is CS.BlockSyntax or CS.SwitchSectionSyntax,
        VB.AssignmentStatementSyntax or VB.ExpressionStatementSyntax or VB.ReturnStatementSyntax
            or VB.YieldStatementSyntax
            => node.Parent is not (VB.SingleLineLambdaExpressionSyntax or VB.SingleLineIfStatementSyntax),
        _ => false,
    };

    static string ProbeBefore(SyntaxNode statement, SemanticModel model)
    {
        bool isCSharp = model.Language == LanguageNames.CSharp;
        var start = statement.GetLocation().GetLineSpan().StartLinePosition;
        var arguments = Variables(statement, model).Select(name =>
            isCSharp ? $", \"{name}\", @{name}" : $", \"{name}\", [{name}]");
        return $"Probe.At({start.Line + 1}, {start.Character + 1}{string.Concat(arguments)})" + (isCSharp ? ";" : "\n");
    }

    // A lambda has no way to the variables around it that it does not use.
    static IEnumerable<string> Variables(SyntaxNode statement, SemanticModel model)
    {
        ISymbol function = model.GetEnclosingSymbol(statement.SpanStart);
        var used = function.DeclaringSyntaxReferences
            .SelectMany(reference => reference.GetSyntax().DescendantNodes())
            .Select(node => model.GetSymbolInfo(node).Symbol)
            .ToHashSet(SymbolEqualityComparer.Default);
        var assigned = model.AnalyzeDataFlow(statement).DefinitelyAssignedOnEntry;
        return model.LookupSymbols(statement.SpanStart)
            .Where(symbol => CanBeBoxed(symbol) && assigned.Contains(symbol, SymbolEqualityComparer.Default))
            .Where(symbol => used.Contains(symbol) || SymbolEqualityComparer.Default.Equals(symbol.ContainingSymbol, function))
            .Select(symbol => symbol.Name);
    }

    static bool CanBeBoxed(ISymbol symbol) =>
        ((symbol as ILocalSymbol)?.Type ?? (symbol as IParameterSymbol)?.Type)
            is { IsRefLikeType: false, TypeKind: not (TypeKind.Pointer or TypeKind.FunctionPointer), SpecialType: not SpecialType.System_TypedReference };
}
