// Methods whose names overlap, and a call into another assembly.
// A comment that starts with @ names its line for the tests.
namespace Shapes
{
    class Circle
    {
        public static int Radius
        {
            get => 1; // @getter
            set { } // @setter
        }

        public static int Area(int radius) => 3 * radius * radius; // @circle
    }

    class Square
    {
        public static int Area(int side) => side * side; // @square
        public static int Area(int width, int height) => width * height; // @rectangle
    }

    class Box<T>
    {
        public class Lid
        {
            public Lid() { } // @constructor
            public T Open(T content) => content; // @open
        }
    }

    interface IShape
    {
        int Corners();
    }

    class Program
    {
        static void Main()
        {
            Circle.Radius = Circle.Radius;
            Circle.Area(1);
            Square.Area(2);
            Square.Area(3, 4);
            new Box<int>.Lid().Open(5);
            new Box<string>.Lid().Open("six");
            System.Console.WriteLine(Library.Twice(21)); // @library
        }
    }
}
