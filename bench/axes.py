"""IL text that is large in one way only. Each function is given the number of its things."""

from collections.abc import Callable
from typing import NamedTuple

HEAD = """//# ilk 1
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly Grown { }
.module Grown.dll
"""
OBJECT = "[System.Runtime]System.Object"
EXCEPTION = "[System.Runtime]System.Exception"
LINE = ".line 1,1 : 1,2 '/src/Grown.cs'\n"

# Where the format or a limit keeps the number small, the same shape is there many times.
METHODS_FULL_OF_LOCALS = 10
NESTS = 1000


class Axis(NamedTuple):
    size: int
    declarations: Callable[[int], str]

    def text(self, size: int) -> str:
        return HEAD + self.declarations(size)


def each(size: int, template: str) -> str:
    """The template on `size` lines, with each @ replaced by the line's number."""
    return "".join(template.replace("@", f"{number:07}") + "\n" for number in range(size))


def in_class(members: str, name: str = "C") -> str:
    return f".class public {name} extends {OBJECT}\n{{\n{members}}}\n"


def method(body: str, name: str = "M") -> str:
    return f".method public static void {name}(int32 n)\n{{\n{body}ret\n}}\n"


def in_method(body: str) -> str:
    return in_class(method(body))


def in_methods(count: int, body: str) -> str:
    return in_class(each(count, method(body, "M@")))


def types(size: int) -> str:
    return each(size, in_class("", "Space.T@"))


def nested_types(size: int) -> str:
    return in_class(each(size, f".class nested public T@ extends {OBJECT} {{ }}"))


def type_depth(size: int) -> str:
    nest = f".class nested public N extends {OBJECT} {{\n" * size + "}\n" * size
    return each(NESTS, in_class(nest, "T@"))


def methods(size: int) -> str:
    return in_methods(size, "ldc.i4.0\ncall void C::M@(int32)\n")


def fields(size: int) -> str:
    uses = method(each(size, "ldsfld int32 C::F@\npop"))
    return in_class(each(size, ".field public static int32 F@") + uses)


def properties(size: int) -> str:
    getter = ".method public specialname static int32 get_P@() { ldc.i4.0 ret }"
    declared = each(size, ".property int32 P@() { .get int32 C::get_P@() }")
    return in_class(each(size, getter) + declared)


def member_references(size: int) -> str:
    return in_method(each(size, f"call void {OBJECT}::M@()"))


def instructions(size: int) -> str:
    return in_method("ldarg.0\npop\n" * (size // 2))


def labels(size: int) -> str:
    return in_method(each(size, "ldarg.0\nbrtrue L@") + each(size, "L@: nop"))


def switch_targets(size: int) -> str:
    return in_method(f"ldarg.0\nswitch ({each(size, 'L@,')}End)\n{each(size, 'L@: nop')}End: ")


def handlers(size: int) -> str:
    return in_method(each(size, f".try {{ leave L@ }} catch {EXCEPTION} {{ pop leave L@ }} L@:"))


def handler_depth(size: int) -> str:
    ends = "".join(f"leave L{n} }} finally {{ endfinally }} L{n}:\n" for n in range(size))
    return in_methods(NESTS, ".try {\n" * size + ends)


def local_variables(size: int) -> str:
    declared = f".locals init ({each(size - 1, 'int32 v@,')}int32 last)\n"
    return in_methods(METHODS_FULL_OF_LOCALS, declared + LINE + each(size - 1, "ldloc v@\npop"))


def strings(size: int) -> str:
    return in_method(each(size, 'ldstr "s@"\npop'))


def attributes(size: int) -> str:
    constructor = "instance void [System.Runtime]System.ObsoleteAttribute::.ctor(string)"
    return in_class(each(size, f".custom {constructor} = {{ string('a@') }}"))


def sequence_points(size: int) -> str:
    return in_method(LINE + "".join(f"nop\n.line {n},{n} : 1,2 ''\n" for n in range(2, size + 1)))


def scopes(size: int) -> str:
    scope = "//# scope {\n//# local v as v@\nldloc v\npop\n//# }"
    return in_method(".locals init (int32 v)\n" + LINE + each(size, scope))


def data_labels(size: int) -> str:
    placed = each(size, ".field public static int32 F@ at D@")
    return in_class(placed) + each(size, ".data D@ = int32(1)")


AXES = {
    "types": Axis(30_000, types),
    "nested-types": Axis(30_000, nested_types),
    "type-depth": Axis(12, type_depth),
    "methods": Axis(20_000, methods),
    "fields": Axis(30_000, fields),
    "properties": Axis(15_000, properties),
    "member-references": Axis(30_000, member_references),
    "instructions": Axis(300_000, instructions),
    "labels": Axis(50_000, labels),
    "switch-targets": Axis(50_000, switch_targets),
    "handlers": Axis(20_000, handlers),
    "handler-depth": Axis(25, handler_depth),
    "locals": Axis(6_500, local_variables),
    "strings": Axis(50_000, strings),
    "attributes": Axis(30_000, attributes),
    "sequence-points": Axis(50_000, sequence_points),
    "scopes": Axis(20_000, scopes),
    "data-labels": Axis(30_000, data_labels),
}
