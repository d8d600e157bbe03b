// Every kind of import, and a method whose lines lie in several files.
#pragma checksum "template.txt" "{ff1816ec-aa5e-4d10-87f7-6f4963833460}" "00112233445566778899aabbccddeeff00112233"
extern alias Hidden;
using System.Diagnostics;
using static System.Math;
using Text = System.Text;
using Pair = (int left, int right);

namespace Outer
{
    using Hidden::Library;
    using Aliased = Hidden::Library;
    using Tool = Hidden::Library.Tool;

    namespace Inner
    {
        using static Hidden::Library.Tool;
        using Builder = Text.StringBuilder;

        static class Imports
        {
            public static void Run()
            {
                Pair pair = (Max(1, 2), Triple(3));
                var builder = new Builder(nameof(Aliased.Moved)).Append(Tool.Triple(pair.right));
                Console.WriteLine(builder.Append(new Moved.Nested()));
                TwoFiles();
            }

            static void TwoFiles()
            {
                var count = 1;
#line 100 "template.txt"
                count += 2;
#line hidden
                count += 3;
#line (7, 3) - (9, 40) 16 "other template.txt"
                count += 4;
#line 5 "template.txt"
                count += 5;
#line default
                Console.WriteLine($"{count} {new StackFrame(0, true).GetFileLineNumber()}");
            }
        }
    }
}
