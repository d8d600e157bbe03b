/* Gives the members' rows their names, and indexes the members by name and signature.
 *
 * Both are mostly cache misses in one large map, and they share nothing that either writes. So they
 * run side by side. */
#include "os/workers.h"
#include "text/asm/link/linker.h"

static void store_name(Builder *tables, Column column, Token row, Span name)
{
    *builder_cell(tables, column, token_row(row)) = builder_string(tables, name);
}

static void prefetch_names(const Builder *tables, const Method *method)
{
    if (!method)
        return;
    map_prefetch(&tables->strings.offsets, method->is.name);
    LIST_EACH (parameter, &method->parameters)
        map_prefetch(&tables->strings.offsets, parameter->is.name);
}

static void name_members(Linker *linker, const Class *class)
{
    Builder *tables = &linker->tables;
    LIST_EACH (field, &class->fields)
        store_name(tables, FIELD_NAME, field->is.token, unmarked_name(linker, &field->is));
    LIST_EACH (method, &class->methods) {
        prefetch_names(tables, method->next);
        store_name(tables, METHOD_NAME, method->is.token, unmarked_name(linker, &method->is));
        LIST_EACH (parameter, &method->parameters)
            if (parameter->is.token && !parameter->is_unnamed)
                store_name(tables, PARAM_NAME, parameter->is.token, parameter->is.name);
    }
}

/* Two signatures can look equal only because the types in them were not found. */
static bool is_resolved(Span signature)
{
    CLEANUP(buffer_deinit) Buffer plain = {0};
    for (const Reference *type; (type = signature_take(&signature, &plain));)
        if (!type->token)
            return false;
    return true;
}

static void index_member(Linker *linker, const Class *class, const Declared *member, Span signature,
                         uint32_t blob)
{
    MapEntry *entry =
        member_entry(linker, class->is.token, member->name, builder_blob_at(&linker->tables, blob));
    if (entry->value && is_resolved(signature))
        LINK_ERROR(linker, member->place,
                   "the class `%.*s` already has a %s `%.*s` with this signature",
                   SPAN_ARGS(class->is.name),
                   token_table(member->token) == TABLE_FIELD ? "field" : "method",
                   SPAN_ARGS(member->name));
    entry->value = member->token;
}

static void index_members(Linker *linker, const Class *class)
{
    LIST_EACH (field, &class->fields)
        index_member(linker, class, &field->is, field->signature, field->signature_blob);
    LIST_EACH (method, &class->methods)
        index_member(linker, class, &method->is, method->signature, method->signature_blob);
}

static void name_or_index(void *context, size_t job, size_t worker)
{
    (void)worker;
    Linker *linker = context;
    VECTOR_EACH (class, &linker->classes)
        (job == 0 ? index_members : name_members)(linker, *class);
    if (job == 0)
        resolve_own_references(linker);
}

void name_and_index_members(Linker *linker)
{
    workers_run_all(&(Jobs){2, linker, name_or_index, .most_workers = most_link_workers(linker)});
}
