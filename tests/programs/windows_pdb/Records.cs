// One of each thing that a Windows PDB records for C#.
extern alias Terminal;

using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using static System.Math;
using Numbers = System.Collections.Generic.List<int>;
using Screen = Terminal::System;
using Table = System.Collections.Generic.Dictionary<string, int[]>;

namespace Outer.Inner
{
    using System.Text;
    using Nested = Records.Size;

    static class Records
    {
        public enum Size : short { Small = -2 }

        static int Constants()
        {
            const bool Yes = true;
            const char Letter = 'é';
            const sbyte Tiny = -3;
            const ulong Huge = ulong.MaxValue;
            const double Half = 0.5;
            const decimal Price = -12345678901234567890.12m;
            const string Text = "naïve", NoText = null;
            const Nested Own = Nested.Small;
            const DayOfWeek Day = DayOfWeek.Friday;
            const Numbers NoNumbers = null;
            const dynamic Unknown = null;
            return Max(Tiny, new Numbers().Count + new Table().Count);
        }

        static object Names()
        {
            (int left, string right) pair = (1, "two");
            dynamic anything = pair;
            {
                List<(dynamic first, int)> list = null;
                return (object)list ?? (object)anything;
            }
        }

        static IEnumerable<T> Twice<T>(T item)
        {
            for (int round = 0; round < 2; round++)
                yield return item;
        }

        static async Task<int> AddLater(int a)
        {
            int before = a + 1;
            await Task.Yield();
            return before + a; // @resumed
        }

        static int Main()
        {
            int total = Constants();
            foreach (int each in Twice(20))
            {
                Func<int> captured = () => each;
                total += captured(); // @add
            }
            total += AddLater(0).Result;
#line 1 "Template.txt"
            Screen.Console.WriteLine(total);
#line hidden
            return total + 1;
#line default
        }
    }
}
