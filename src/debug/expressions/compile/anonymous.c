/* Anonymous types, which behave as the compiler's do. */
#include "debug/expressions/compile/unit.h"
#include "debug/session/session_private.h"
#include "syntax/literal.h"

#define CLASS_NAME "<>f__AnonymousType0"
#define CLASS "'" CLASS_NAME "'"
#define COMPARER "class " IL_CORE "System.Collections.Generic.EqualityComparer`1<object>"
#define OVERRIDE ".method public virtual hidebysig instance "

/* The parts of the class to which each member adds. */
typedef struct Parts {
    Buffer members, parameters, stores, comparisons, hashes, items, format, display;
} Parts;

static void parts_deinit(Parts *parts)
{
    Buffer *all[] = {&parts->members, &parts->parameters, &parts->stores, &parts->comparisons,
                     &parts->hashes,  &parts->items,      &parts->format, &parts->display};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        buffer_deinit(all[i]);
}

static void add_member(Parts *parts, IlNames *names, uint32_t index, Span name, const char *type)
{
    Arena *arena = &names->session->arena;
    const char *property = il_name_quoted(names, name);
    const char *own =
        il_name_quoted(names, span_of(arena_format(arena, "<%.*s>i__Field", SPAN_ARGS(name))));
    const char *getter =
        il_name_quoted(names, span_of(arena_format(arena, "get_%.*s", SPAN_ARGS(name))));
    const char *field = arena_format(arena, "%s " CLASS "::%s", type, own);
    const char *boxed = arena_format(arena, "ldfld %s\nbox %s\n", field, type);
    buffer_format(&parts->members,
                  ".field private initonly %s %s\n"
                  ".method public specialname instance %s %s() {ldarg.0\nldfld %s\nret}\n"
                  ".property instance %s %s() {.get instance %s " CLASS "::%s()}\n",
                  type, own, type, getter, field, type, property, type, getter);
    buffer_format(&parts->parameters, "%s%s %s", index ? ", " : "", type, property);
    buffer_format(&parts->stores, "ldarg.0\nldarg %u\nstfld %s\n", index + 1, field);
    buffer_format(&parts->comparisons,
                  "ldarg.0\n%sldloc.0\n%scall bool " IL_CORE
                  "System.Object::Equals(object, object)\n"
                  "brfalse differs\n",
                  boxed, boxed);
    buffer_format(&parts->hashes,
                  "ldc.i4 31\nmul\ncall class " IL_CORE
                  "System.Collections.Generic.EqualityComparer`1<!0> " COMPARER
                  "::get_Default()\nldarg.0\n%scallvirt instance int32 " COMPARER
                  "::GetHashCode(!0)\nadd\n",
                  boxed);
    buffer_format(&parts->items, "dup\nldc.i4 %u\nldarg.0\n%sstelem.ref\n", index, boxed);
    buffer_format(&parts->format, "%s %.*s = {%u}", index ? "," : "", SPAN_ARGS(name), index);
    buffer_format(&parts->display, "%s %.*s = {%.*s}", index ? "," : "", SPAN_ARGS(name),
                  SPAN_ARGS(name));
}

static void write_display(Buffer *text, Parts *parts)
{
    buffer_insert(&parts->display, 0, SPAN("\\{"));
    buffer_text(&parts->display, " }");
    buffer_text(text, ".custom instance void " IL_CORE
                      "System.Diagnostics.DebuggerDisplayAttribute::.ctor(string) = {string(");
    spell_quoted(text, buffer_span(&parts->display), '\'');
    buffer_text(text, ")}\n");
}

static void write_class(Buffer *text, Parts *parts, uint32_t count)
{
    buffer_text(text, ".class public sealed " CLASS " extends " IL_CORE "System.Object {\n");
    write_display(text, parts);
    buffer_format(text,
                  "%s.method public specialname rtspecialname instance void .ctor(%s) {%sret}\n",
                  buffer_string(&parts->members), buffer_string(&parts->parameters),
                  buffer_string(&parts->stores));
    buffer_format(text,
                  OVERRIDE "bool Equals(object) {.locals init (class " CLASS ")\n"
                           "ldarg.1\nisinst " CLASS "\ndup\nstloc.0\nbrfalse differs\n"
                           "%sldc.i4.1\nret\ndiffers: ldc.i4.0\nret}\n" OVERRIDE
                           "int32 GetHashCode() {ldc.i4.1\n%sret}\n" OVERRIDE
                           "string ToString() {ldstr \"{{\" + ",
                  buffer_string(&parts->comparisons), buffer_string(&parts->hashes));
    spell_quoted(text, buffer_span(&parts->format), '"');
    buffer_format(text,
                  " + \" }}\"\nldc.i4 %u\nnewarr object\n%scall string " IL_CORE
                  "System.String::Format(string, object[])\nret}}\n",
                  count, buffer_string(&parts->items));
}

const Type *anonymous_type(const Context *context, const Span *names, TypeList types, Error *error)
{
    CLEANUP(unit_deinit) Unit unit = {.names.session = context->session};
    CLEANUP(parts_deinit) Parts parts = {0};
    for (uint32_t i = 0; i < types.count; i++)
        add_member(&parts, &unit.names, i, names[i], il_name_of_type(&unit.names, types.items[i]));
    write_class(&unit.classes, &parts, types.count);
    return unit_load(context_real(context), &unit, CLASS_NAME, error);
}
