"""Method bodies for `ilk check`, with what it must say of each.

Instructions are parted by `;`, and `>` marks the one at which the first finding must stand.
"""

DECLARATIONS = """
.assembly extern System.Runtime {}
.assembly extern System.Console {}
.assembly extern System.Consol {}
.assembly Cases {}
.class public sealed Pair extends [System.Runtime]System.ValueType {
  .field public int32 x
  .method public instance void Touch() { ret }
}
.class public Base {
  .field public int32 count
  .field public static int32 shared
  .field public static literal int32 Limit = int32(1)
  .method public instance void .ctor() { ret }
  .method public static void Work() { ret }
  .method public static void Take(int32, string) { ret }
  .method public static void TakeAddress(int32&, native int) { ret }
  .method public static void Generic<T>() { ret }
  .method public instance void Touch() { ret }
}
.class public Heir extends Base { .method public instance void .ctor(int32) { ret } }
.class public abstract Shape {
  .method public instance void .ctor() { ret }
  .method public abstract virtual instance void Draw() {}
}
.class public Box`1<T> { .method public instance !T[] Wrap(!T) { ldnull ret } }
.class public Middle`1<U> extends class Box`1<!U[]> {}
.class public Leaf extends class Middle`1<string> {}
"""

RUNTIME = "[System.Runtime]System"
GUID = f"valuetype {RUNTIME}.Guid"
SPAN = f"valuetype {RUNTIME}.Span`1<int32>"
TRY = ".try {; call void Base::Work(); leave End; }"
CATCH = f"catch {RUNTIME}.Exception"
FINALLY = "finally {; endfinally; }"
HANDLE = "{; pop; leave End; }"
END = "End: ret"
FORK = "ldsfld int32 Base::shared; brtrue"

# name: (body, kind, part of the message)
REFUSED = {
    "underflow": ("ldc.i4.0; > add; ret", "underflow", "add takes 2 values, but the stack has 1"),
    "generic_class_without_arguments": (
        "> newobj instance void [System.Runtime]System.Lazy`1::.ctor(); pop; ret",
        "member",
        "needs generic arguments",
    ),
    "address_as_generic_argument": (
        "> newobj instance void class [System.Runtime]System.Lazy`1<int32&>::.ctor(); pop; ret",
        "reference",
        "cannot have an address or void",
    ),
    "missing_argument": (
        "ldc.i4.0; > call void Base::Take(int32, string); ret",
        "underflow",
        "call takes 2 values",
    ),
    "join_of_depths": (f"{FORK} A; ldc.i4.0; > A: ret", "join", "different depths"),
    "join_of_types": (
        f"{FORK} A; ldsfld int32 Base::shared; br B; A: ldsfld {GUID} {RUNTIME}.Guid::Empty"
        "; > B: pop; ret",
        "join",
        "different types",
    ),
    "growing_loop": ("nop; > A: ldc.i4.0; br A", "join", "different depths"),
    "no_opcode": ("> .emitbyte 0xEE ret", "code", "0xee is not an opcode"),
    "no_local": ("> ldloc.3; pop; ret", "code", "has no local 3"),
    "no_argument": ("> ldarg.0; pop; ret", "code", "has no argument 0"),
    "void_local": (".locals (void); > ret", "code", "local 0 cannot be void"),
    "arglist_in_plain_method": ("> arglist; pop; ret", "code", "only in a vararg method"),
    "falls_off": ("nop; > nop", "falls-off", "runs past the end"),
    "dead_code_falls_off": ("ret; > nop", "falls-off", "runs past the end"),
    "value_left_at_ret": ("ldc.i4.0; > ret", "stack", "ret leaves 1 value"),
    "low_maxstack": (
        ".maxstack 1; //# lowstack; ldc.i4.0; > ldc.i4.0; pop; pop; ret",
        "stack",
        ".maxstack is 1, and must be 2",
    ),
    "value_at_try": (
        f"ldc.i4.0; .try {{; > pop; leave End; }} {FINALLY}; {END}",
        "stack",
        "must be empty where a try block starts",
    ),
    "value_under_localloc": ("ldc.i4.0; dup; > localloc; throw", "stack", "localloc leaves 1"),
    "value_at_jmp": ("ldc.i4.0; > jmp void Base::Work()", "stack", "jmp leaves 1 value"),
    "value_at_endfilter": (
        f"{TRY} filter {{; ldc.i4.0; > endfilter; }} {HANDLE}; {END}",
        "stack",
        "endfilter leaves 1 value",
    ),
    "value_under_tail_call": (
        "ldc.i4.0; tail.; > call void Base::Work(); ret",
        "stack",
        "call leaves 1 value",
    ),
    "number_for_string": (
        "ldc.i4.0; ldc.i4.1; > call void Base::Take(int32, string); ret",
        "operand",
        "takes string as argument 2, not int32",
    ),
    "float_for_integer": (
        "ldc.r8 1; ldnull; > call void Base::Take(int32, string); ret",
        "operand",
        "takes int32 as argument 1, not float64",
    ),
    "branch_on_struct": (
        ".locals (valuetype Pair); ldloc.0; > brtrue A; nop; A: ret",
        "operand",
        "not valuetype Pair",
    ),
    "address_in_struct_value": (
        ".locals (valuetype Pair); ldloc.0; > ldflda int32 Pair::x; pop; ret",
        "operand",
        "ldflda takes an object or an address",
    ),
    "integer_into_struct": (
        f".locals ({GUID}); ldsfld int32 Base::shared; > stloc.0; ret",
        "operand",
        "System.Guid, not int32",
    ),
    "boxed_span": (f".locals ({SPAN}); ldloc.0; > box {SPAN}; pop; ret", "operand", "on the heap"),
    "array_of_void": ("ldc.i4.0; > newarr void; pop; ret", "operand", "on the heap"),
    "branch_out_of_method": ("> br 100; ret", "branch", "out of the method"),
    "branch_into_instruction": ("> br.s 1; ldc.i4 0; pop; ret", "branch", "middle of an instr"),
    "branch_out_of_try": (f".try {{; > br End; }} {FINALLY}; {END}", "branch", "only leave may"),
    "fall_out_of_try": (f".try {{; > nop; }} {FINALLY}; {END}", "branch", "falls out of a try"),
    "fall_out_of_catch": (f"{TRY} {CATCH} {{; > pop; }}; {END}", "branch", "out of a catch"),
    "branch_into_try": (
        f"> br A; .try {{; nop; A: leave End; }} {FINALLY}; {END}",
        "branch",
        "into the middle of a try block",
    ),
    "branch_into_handler": (
        f"> br A; {TRY} finally {{; A: endfinally; }}; {END}",
        "branch",
        "into a finally handler",
    ),
    "leave_finally": (f"{TRY} finally {{; > leave End; }}; {END}", "branch", "only endfinally may"),
    "leave_filter": (
        f"{TRY} filter {{; > leave End; ldc.i4.0; endfilter; }} {HANDLE}; {END}",
        "branch",
        "out of a filter",
    ),
    "ret_in_try": (f".try {{; > ret; }} {FINALLY}; ret", "handler", "not allowed in a try block"),
    "ret_in_catch": (f"{TRY} {CATCH} {{; pop; > ret; }}; {END}", "handler", "in a catch handler"),
    "jmp_in_try": (f".try {{; > jmp void Base::Work(); }} {FINALLY}", "handler", "in a try block"),
    "stray_endfinally": ("> endfinally", "handler", "only directly in a finally"),
    "stray_endfilter": ("ldc.i4.0; > endfilter", "handler", "only at the end of a filter"),
    "stray_rethrow": ("> rethrow", "handler", "only in a catch handler"),
    "filter_without_end": (
        f"{TRY} filter {{; > throw; }} {HANDLE}; {END}",
        "handler",
        "must end with endfilter",
    ),
    "try_in_filter": (
        f"{TRY} filter {{; pop; .try {{; > leave A; }} {FINALLY}; A: ldc.i4.0; endfilter; }}"
        f" {HANDLE}; {END}",
        "handler",
        "may not lie within the filter",
    ),
    "localloc_in_handler": (
        f"{TRY} finally {{; ldc.i4.1; > localloc; pop; endfinally; }}; {END}",
        "handler",
        "localloc is not allowed in a finally handler",
    ),
    "overlapping_tries": (
        f"A: nop; > B: leave End; C: leave End; D: endfinally; E: endfinally; {END}"
        "; .try A to C finally handler D to E; .try B to D finally handler E to End",
        "handler",
        "overlaps the try block at IL_0000",
    ),
    "outer_clause_first": (
        f"A: nop; > B: leave End; C: endfinally; D: endfinally; {END}"
        "; .try A to D finally handler D to End; .try B to C finally handler C to D",
        "handler",
        "must be listed before",
    ),
    "handler_in_own_try": (
        f"A: leave End; > B: endfinally; {END}; .try A to End finally handler B to End",
        "handler",
        "may not lie within the try block",
    ),
    "try_with_two_finallys": (
        f"> A: leave End; B: endfinally; C: endfinally; {END}"
        "; .try A to B finally handler B to C; .try A to B finally handler C to End",
        "handler",
        "has a finally or a fault handler",
    ),
    "shared_handler": (
        f"A: leave End; B: leave End; > C: endfinally; {END}"
        "; .try A to B finally handler C to End; .try B to C finally handler C to End",
        "handler",
        "starts at the same place",
    ),
    "handler_apart_from_try": (
        f"A: nop; > B: leave End; C: endfinally; D: endfinally; {END}"
        "; .try B to C finally handler D to End; .try A to C finally handler C to D",
        "handler",
        "but not its handler",
    ),
    "tail_without_ret": ("> tail.; call void Base::Work(); nop; ret", "prefix", "needs a ret"),
    "tail_without_call": ("> tail.; nop; ret", "prefix", "cannot stand before nop"),
    "volatile_local": (".locals (int32); > volatile.; ldloc.0; pop; ret", "prefix", "ldloc.0"),
    "unaligned_initobj": (
        ".locals (valuetype Pair); ldloca 0; > unaligned. 1; initobj Pair; ret",
        "prefix",
        "before initobj",
    ),
    "odd_alignment": (
        "ldc.i4.0; conv.i; > unaligned. 3; ldind.i4; pop; ret",
        "prefix",
        "takes 1, 2 or 4, not 3",
    ),
    "stray_constrained": ("> constrained. Base; nop; ret", "prefix", "cannot stand before nop"),
    "stray_readonly": ("> readonly.; nop; ret", "prefix", "cannot stand before nop"),
    "no_prefix": ("ldnull; > no. 1; castclass Base; pop; ret", "prefix", "not supported"),
    "branch_past_prefix": (
        "br A; > volatile.; A: ldsfld int32 Base::shared; pop; ret",
        "prefix",
        "parted from its instruction",
    ),
    "virtual_address_of_static": (
        "ldnull; > ldvirtftn void Base::Work(); pop; ret",
        "member",
        "which is static",
    ),
    "new_abstract": ("> newobj instance void Shape::.ctor(); pop; ret", "member", "abstract class"),
    "call_abstract": ("ldnull; > call instance void Shape::Draw(); ret", "member", "is abstract"),
    "instance_field_as_static": ("> ldsfld int32 Base::count; pop; ret", "member", "not static"),
    "constant_field": ("> ldsfld int32 Base::Limit; pop; ret", "member", "no storage"),
    "jmp_to_other_signature": ("> jmp void Base::Take(int32, string)", "member", "another sig"),
    "misspelt_assembly": (
        "> call void [System.Consol]System.Console::WriteLine(); ret",
        "reference",
        "the assembly System.Consol is not found; did you mean System.Console?",
    ),
    "misspelt_type": (
        f"> ldtoken {RUNTIME}.Text.StringBiulder; pop; ret",
        "reference",
        "does not exist; did you mean System.Text.StringBuilder?",
    ),
    "misspelt_nested_type": (
        f"> ldtoken {RUNTIME}.Environment/SpecialFoldr; pop; ret",
        "reference",
        "did you mean SpecialFolder?",
    ),
    "wrong_namespace": (
        f"> ldtoken {RUNTIME}.StringBuilder; pop; ret",
        "reference",
        "did you mean System.Text.StringBuilder?",
    ),
    "wrong_assembly": (
        f"> call void {RUNTIME}.Console::WriteLine(); ret",
        "reference",
        "did you mean [System.Console]System.Console?",
    ),
    "misspelt_method": (
        "ldnull; > call void [System.Console]System.Console::Writeline(string); ret",
        "reference",
        "did you mean void System.Console::WriteLine(string)?",
    ),
    "wrong_result": (
        f"ldc.i8 1; > call int32 {RUNTIME}.Math::Abs(int64); pop; ret",
        "reference",
        "System.Math::Abs(int64) does not exist; did you mean int64 System.Math::Abs(int64)?",
    ),
    "misspelt_field": (
        f"> ldsfld string {RUNTIME}.String::Emtpy; pop; ret",
        "reference",
        "did you mean string System.String::Empty?",
    ),
    "inherited_field": (
        "> ldsfld int32 Heir::shared; pop; ret",
        "reference",
        "did you mean int32 Base::shared?",
    ),
    "inherited_constructor": (
        "> newobj instance void Heir::.ctor(); pop; ret",
        "reference",
        "did you mean instance void Heir::.ctor(int32)?",
    ),
    "wrong_argument_of_base": (
        "ldnull; ldnull; > call instance string[] Leaf::Wrap(string); pop; ret",
        "reference",
        "Leaf::Wrap(string) does not exist",
    ),
    "array_of_other_rank": (
        "ldnull; ldc.i4.0; > call instance int32 int32[,]::Get(int32); pop; ret",
        "reference",
        "Get(int32) does not exist",
    ),
    "missing_caught_type": (
        f"{TRY} catch {RUNTIME}.Exeption {{; > pop; leave End; }}; {END}",
        "reference",
        "did you mean System.Exception?",
    ),
    "struct_as_class": (f".locals (class {RUNTIME}.Guid); > ret", "reference", "is a valuetype"),
    "class_as_struct": (".locals (valuetype Base); > ret", "reference", "is a class"),
    "extra_type_argument": (
        "> ldtoken class Box`1<int32,int32>; pop; ret",
        "reference",
        "takes 1 generic argument, not 2",
    ),
    "extra_method_argument": (
        "> ldtoken method void Base::Generic<int32,int32>(); pop; ret",
        "reference",
        "did you mean void Base::Generic<[1]>()?",
    ),
    "no_type_parameter": ("> ldtoken !0; pop; ret", "reference", "no generic parameter !0"),
}

# The JIT compiles these, although the specification gives them no meaning.
MEANINGLESS = {
    "generic_method_without_arguments": (
        "> call void Base::Generic<[1]>(); ret",
        "member",
        "needs generic arguments",
    ),
    "integer_plus_float": ("ldc.i4.0; ldc.r8 1; > add; pop; ret", "operand", "int32 and float64"),
    "string_plus_integer": ('ldstr ""; ldc.i4.1; > add; pop; ret', "operand", "string and int32"),
    "bits_of_floats": ("ldc.r8 1; dup; > and; pop; ret", "operand", "float64 and float64"),
    "string_against_integer": ('ldstr ""; ldc.i4.1; > ceq; pop; ret', "operand", "cannot compare"),
    "string_into_integer": ('.locals (int32); ldstr ""; > stloc.0; ret', "operand", "not string"),
    "join_of_integer_and_float": (
        f"{FORK} A; ldc.i4.0; br B; A: ldc.r8 1; > B: pop; ret",
        "join",
        "different types",
    ),
    "thrown_integer": ("ldc.i4.1; > throw", "operand", "throw takes an object, not int32"),
    "integer_as_this": (
        "ldc.i4.1; > callvirt instance void Base::Touch(); ret",
        "operand",
        "takes an object as `this`, not int32",
    ),
    "new_by_method": (
        "> newobj instance void Base::Touch(); pop; ret",
        "member",
        "is not a constructor",
    ),
}

ACCEPTED = {
    "integers_of_any_size": "ldc.i4.0; conv.i; ldc.i4.1; add; ldc.i8 1; mul; pop; ret",
    "address_arithmetic": ".locals (int32, native int); ldloca 0; ldc.i4.3; and; stloc.1; ret",
    "addresses_for_each_other": ".locals (int32); ldc.i4.0; conv.u; ldloca 0"
    "; call void Base::TakeAddress(int32&, native int); ret",
    "pinned_reference": '.locals (string pinned); ldstr "a"; dup; stloc.0; conv.i; pop; ret',
    "object_as_address": 'ldstr "a"; ldc.i4.8; conv.i; add; ldind.i4; pop; ret',
    "zero_as_null": 'ldstr "a"; ldc.i4.0; ceq; pop; ret',
    "join_of_addresses": f".locals (int32); {FORK} A; ldloca 0; br B; A: ldc.i4.0; conv.i"
    "; B: pop; ret",
    "join_of_floats": f"{FORK} A; ldc.r4 1; br B; A: ldc.r8 1; B: pop; ret",
    "stack_at_backward_branch": "br B; A: pop; ret; B: ldc.i4.0; br A",
    "dead_underflow": "ret; pop; ret",
    "values_at_throw": "ldc.i4.0; ldnull; throw",
    "values_at_leave": f".try {{; ldc.i4.0; leave End; }} {FINALLY}; {END}",
    "catch_resumes_try": f".try {{; nop; A: call void Base::Work(); leave End; }} {CATCH}"
    f" {{; pop; leave A; }}; {END}",
    "rethrow_in_inner_try": f"{TRY} {CATCH} {{; pop; .try {{; rethrow; }} {FINALLY}; }}; {END}",
    "handler_before_try": f"br B; A: endfinally; B: leave End; {END}"
    "; .try B to End finally handler A to B",
    "static_field_of_instance": "ldnull; ldfld int32 Base::shared; pop; ret",
    "inherited_method": "call void Heir::Work(); ret",
    "method_of_generic_base": "ldnull; ldnull; call instance string[][] Leaf::Wrap(string[])"
    "; pop; ret",
    "method_of_element_type": "ldnull; callvirt instance int32 string::get_Length(); pop; ret",
    "methods_of_array": "ldc.i4.1; dup; newobj instance void int32[,]::.ctor(int32, int32)"
    "; ldc.i4.0; dup; call instance int32 int32[,]::Get(int32, int32); pop; ret",
    "span_tested_for_null": f".locals ({SPAN}); ldloc.0; box {SPAN}; brtrue A; nop; A: ret",
}


def program(bodies):
    """A text with a method of the class Cases for each body, and the line of each one's mark."""
    lines = [*DECLARATIONS.splitlines(), ".class public Cases {"]
    marks = {}
    for name, body in bodies.items():
        lines.append(f".method public static void {name}() {{")
        for line in body.split("; "):
            lines.append(line.removeprefix("> "))
            if line.startswith("> "):
                marks[name] = len(lines)
        lines.append("}")
    return "\n".join([*lines, "}", ""]), marks
