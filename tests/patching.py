"""Versions of one small program, for the tests of finding and patching."""

import functools
import shutil

from debugging import build_folder
from support import PROGRAMS, compile_program

SOURCE = PROGRAMS / "patch" / "Shop.cs"

JSON_PACKAGE = '<PackageReference Include="Newtonsoft.Json" Version="13.0.3"/>'
JSON_PATCH = """ilpatch 1
--- Newtonsoft.Json.dll
@@ .method void Newtonsoft.Json.JsonConvert::.cctor() @@
-ldstr "true"
+ldstr "yes"
@@ .method int32 Newtonsoft.Json.JsonConvert::Answer() @@
+.method public static int32 Answer() { ldc.i4 42
+  ret }
"""
JSON_PROGRAM = """using Newtonsoft.Json;
public class Shop {
    public static string Text => $"{JsonConvert.ToString(true)} {JsonConvert.Answer()}";
    static void Main() => System.Console.WriteLine(Text);
}"""


@functools.cache
def shop(*symbols, optimize=False, resource=None):
    folder = build_folder() / "-".join(["shop", *symbols, str(optimize), str(resource)])
    flags = ["-nowarn:612,618,67,169,9113", *[f"-define:{symbol}" for symbol in symbols]]
    if resource:
        folder.mkdir()
        (folder / "notes.txt").write_text(resource)
        flags.append(f"-resource:{folder / 'notes.txt'}")
    return compile_program(folder / "Shop.dll", SOURCE, optimize=optimize, flags=flags)


def copy_of_shop(folder, *symbols):
    shutil.copytree(shop(*symbols).parent, folder, dirs_exist_ok=True)
    return folder / "Shop.dll"
