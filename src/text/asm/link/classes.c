/* The order of the classes, their rows, and their generic parameters. */
#include "format/metadata/flags.h"
#include "text/asm/link/linker.h"

static void give_row(Linker *linker, Class *class)
{
    if (class->is.token)
        return;
    VECTOR_PUSH(&linker->classes, class);
    class->is.token = token_make(TABLE_TYPE_DEF, (uint32_t)linker->classes.count);
}

static void number_in_text_order(Linker *linker, const Class *outer)
{
    LIST_EACH (class, &outer->nested) {
        give_row(linker, class);
        number_in_text_order(linker, class);
    }
}

/* Outermost classes that an edit has added at the end come last, so that they move no others. */
static void number_by_level(Linker *linker)
{
    const Program *program = linker->program;
    const Class *last =
        program->last_outermost ? find_class(linker, program->last_outermost) : NULL;
    size_t entered = 0;
    LIST_EACH (outermost, &program->outermost.nested) {
        give_row(linker, outermost);
        if (outermost != last && outermost->next)
            continue;
        for (; entered < linker->classes.count; entered++)
            LIST_EACH (class, &linker->classes.items[entered]->nested)
                give_row(linker, class);
    }
}

Class *find_ordered_class(Linker *linker, const Reference *name)
{
    Class *class = find_class(linker, name);
    if (!class)
        LINK_WARNING(linker, name->place, "there is no class `%.*s`, so the line is ignored",
                     SPAN_ARGS(name->name));
    return class;
}

void number_classes(Linker *linker)
{
    Program *program = linker->program;
    give_row(linker, program_global_class(program));
    VECTOR_EACH (name, &program->type_order) {
        Class *class = find_ordered_class(linker, *name);
        if (class)
            give_row(linker, class);
    }
    if (program->nested_last)
        number_by_level(linker);
    else
        number_in_text_order(linker, &program->outermost);
}

void name_classes(Linker *linker)
{
    Builder *tables = &linker->tables;
    VECTOR_EACH (each, &linker->classes) {
        const Class *class = *each;
        TypeName name =
            add_type_name(linker, class->is.name, is_exact_at(linker->program, class->is.place));
        ADD_ROW(tables, TABLE_TYPE_DEF, 0, name.name, name.space, 0, 0, 0);
        if (class->enclosing)
            ADD_ROW(tables, TABLE_NESTED_CLASS, class->is.token, class->enclosing->is.token);
    }
}

static Token resolve_base(Linker *linker, const Class *class)
{
    if (class->base)
        return resolve_for(linker, class->base, TYPE_DEF_EXTENDS);
    if (class->without_base || linker->options->without_implied_base ||
        class->is.flags & TYPE_INTERFACE || span_is(class->is.name, "System.Object"))
        return 0;
    return core_type_token(linker, "System.Object", class->is.place);
}

static uint32_t implied_class_flags(const Linker *linker, const Class *class)
{
    uint32_t flags = has_security(linker, &class->is) ? TYPE_HAS_SECURITY : 0;
    if (!is_exact_at(linker->program, class->is.place) && class->is.flags & TYPE_INTERFACE)
        flags |= TYPE_ABSTRACT;
    if (is_corrected_at(linker->program, class->is.place) && class->base &&
        span_is(class->base->name, "System.ValueType") && !span_is(class->is.name, "System.Enum"))
        flags |= TYPE_SEALED;
    return flags;
}

static void define_class(Linker *linker, Class *class)
{
    Builder *tables = &linker->tables;
    uint32_t row = token_row(class->is.token);
    *builder_cell(tables, TYPE_DEF_FLAGS, row) =
        final_flags(&class->is, implied_class_flags(linker, class));
    *builder_cell(tables, TYPE_DEF_EXTENDS, row) = resolve_base(linker, class);
    *builder_cell(tables, TYPE_DEF_FIELDS, row) = tables->rows[TABLE_FIELD] + 1;
    *builder_cell(tables, TYPE_DEF_METHODS, row) = tables->rows[TABLE_METHOD] + 1;
    if (class->has_layout)
        ADD_ROW(tables, TABLE_CLASS_LAYOUT, class->packing, class->size, class->is.token);
    define_members(linker, class);
}

static const Supertype *first_row_of_either(const Supertype *from, Token type, Token other)
{
    while (from && !(from->has_row && (from->type->token == type || from->type->token == other)))
        from = from->next;
    return from;
}

static Token next_other_type(Linker *linker, const Supertype *annotation)
{
    const Supertype *next = annotation->next;
    while (next && resolve(linker, next->type) == annotation->type->token)
        next = next->next;
    return next ? next->type->token : 0;
}

/* Finds the interface or constraint that an annotation's attributes belong to. Annotations come in
 * row order, so the search starts at `last`, the previous match. If a type is listed twice, its
 * rows are matched in turn, unless that breaks the order. */
static const Supertype *annotated_row(Linker *linker, const Supertypes *list, const Supertype *last,
                                      const Supertype *annotation)
{
    Token type = annotation->type->token;
    const Supertype *row = first_row_of_either(last, type, type);
    if (!row)
        return first_row_of_either(list->first, type, type);
    if (row != last)
        return row;
    row = first_row_of_either(last->next, type, next_other_type(linker, annotation));
    return row && row->type->token == type ? row : last;
}

/* Rows of InterfaceImpl and of GenericParamConstraint are alike: an owner, then a type. */
static void link_supertypes(Linker *linker, Token owner, const Supertypes *list, Column type_column)
{
    const Supertype *annotated = NULL;
    LIST_EACH (supertype, list) {
        Token type = resolve_for(linker, supertype->type, type_column);
        if (supertype->only_annotated)
            annotated = annotated_row(linker, list, annotated, supertype);
        if (supertype->only_annotated && !annotated && type_column == INTERFACE_IMPL_INTERFACE) {
            LINK_WARNING(
                linker, supertype->is.place,
                "the class does not implement this interface, so the attribute is dropped");
            continue;
        }
        supertype->has_row = !supertype->only_annotated || !annotated;
        supertype->is.token =
            supertype->has_row
                ? ADD_ROW(&linker->tables, schema_columns[type_column].table, owner, type)
                : annotated->is.token;
        link_extras(linker, &supertype->is);
    }
}

/* All members are defined before anything that could refer to one is resolved. */
void link_classes(Linker *linker)
{
    VECTOR_EACH (class, &linker->classes)
        define_class(linker, *class);
    name_and_index_members(linker);
    pin_members(linker);
    VECTOR_EACH (each, &linker->classes) {
        const Class *class = *each;
        link_extras(linker, &class->is);
        link_supertypes(linker, class->is.token, &class->interfaces, INTERFACE_IMPL_INTERFACE);
        link_members(linker, class);
    }
}

typedef struct GenericOwner {
    Token token;
    const GenericParameters *parameters;
} GenericOwner;

static int compare_owners(const void *a, const void *b)
{
    return COMPARE(coded_index_encode(CODED_TYPE_OR_METHOD_DEF, ((const GenericOwner *)a)->token),
                   coded_index_encode(CODED_TYPE_OR_METHOD_DEF, ((const GenericOwner *)b)->token));
}

static void link_generic_parameters(Linker *linker, const GenericOwner *owner)
{
    uint32_t number = 0;
    LIST_EACH (parameter, owner->parameters) {
        parameter->is.token =
            ADD_ROW(&linker->tables, TABLE_GENERIC_PARAM, number, final_flags(&parameter->is, 0),
                    owner->token, builder_string(&linker->tables, parameter->is.name));
        number++;
        link_extras(linker, &parameter->is);
        link_supertypes(linker, parameter->is.token, &parameter->constraints, CONSTRAINT_TYPE);
    }
}

/* The table is sorted by owner, in which classes and methods interleave. */
void link_generics(Linker *linker)
{
    CLEANUP(vector_deinit) VECTOR(GenericOwner) owners = {0};
    VECTOR_EACH (class, &linker->classes) {
        if ((*class)->generics.count)
            VECTOR_PUSH(&owners, (GenericOwner){(*class)->is.token, &(*class)->generics});
        LIST_EACH (method, &(*class)->methods)
            if (method->generics.count)
                VECTOR_PUSH(&owners, (GenericOwner){method->is.token, &method->generics});
    }
    VECTOR_SORT(&owners, compare_owners);
    VECTOR_EACH (owner, &owners)
        link_generic_parameters(linker, owner);
}
