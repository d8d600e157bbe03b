/* Import scopes. A Windows PDB lists all the imports of one method, and other methods that have the
 * same refer to that one. A Portable PDB has a tree, whose root holds what the whole module
 * imports: C#'s extern aliases, or the imports of a VB project. */
#include "format/pdb/windows/converter.h"
#include "format/pdb/windows/import_strings.h"

#define ROOT_SCOPE token_make(TABLE_IMPORT_SCOPE, 1)

typedef struct ImportConverter {
    Converter *converter;
    Map extern_aliases;
    bool has_project_imports;
    Span default_namespace;
    VECTOR(uint32_t) groups; /* The blobs of one method's scopes, from the innermost outwards. */
} ImportConverter;

static void import_converter_deinit(ImportConverter *state)
{
    map_deinit(&state->extern_aliases);
    vector_deinit(&state->groups);
}

static void add_import(Converter *converter, ImportEntry import)
{
    if (import.kind)
        import_write(&converter->blob, &converter->pdb, &import);
}

static uint32_t finish_group(Converter *converter)
{
    return builder_blob(&converter->pdb, converter_take_blob(converter));
}

static void add_basic_imports(Converter *converter, const Procedure *procedure, Span level)
{
    LIST_EACH (symbol, &procedure->namespaces)
        add_import(converter, parse_basic_import(symbol->text, level, &converter->types));
}

/* The root scope. */

static void add_extern_aliases(ImportConverter *state, const Procedure *procedure)
{
    LIST_EACH (symbol, &procedure->namespaces) {
        ImportEntry import = parse_extern_alias(symbol->text, &state->converter->types);
        if (!import.kind || map_get(&state->extern_aliases, import.alias))
            continue;
        map_put(&state->extern_aliases, import.alias, import.assembly);
        add_import(state->converter, import);
    }
}

/* Each method that lists its imports repeats those of the project. */
static void add_project_imports(ImportConverter *state, const Procedure *procedure)
{
    size_t before = state->converter->blob.size;
    if (!state->has_project_imports)
        add_basic_imports(state->converter, procedure, SPAN("@P"));
    state->has_project_imports |= state->converter->blob.size > before;
    LIST_EACH (symbol, &procedure->namespaces)
        if (span_at(symbol->text, 0) == '*')
            state->default_namespace = span_skip(symbol->text, 1);
}

static void add_root_scope(ImportConverter *state)
{
    Converter *converter = state->converter;
    METHODS_EACH (method, converter)
        (method->is_visual_basic ? add_project_imports : add_extern_aliases)(state,
                                                                             method->procedure);
    ADD_ROW(&converter->pdb, TABLE_IMPORT_SCOPE, 0, finish_group(converter));
    if (converter->has_visual_basic_documents)
        converter_add_record(converter, token_make(TABLE_MODULE, 1), GUID_DEFAULT_NAMESPACE,
                             state->default_namespace);
}

/* The scopes of methods. */

/* VB refers to another method as "@100663297", which is its token in decimal. */
static Token forwarded_to(const ConvertedMethod *method)
{
    const NamespaceSymbol *first = method->procedure->namespaces.first;
    Cursor forward = cursor_over(method->custom.records[CUSTOM_FORWARD]);
    if (!first || span_at(first->text, 0) != '@')
        return cursor_u32(&forward);
    Token token = 0;
    for (size_t i = 1; isdigit(span_at(first->text, i)); i++)
        token = token * 10 + (span_at(first->text, i) - '0');
    return token;
}

static void list_csharp_groups(ImportConverter *state, const ConvertedMethod *method)
{
    Converter *converter = state->converter;
    Cursor counts = cursor_over(method->custom.records[CUSTOM_USING_COUNTS]);
    const NamespaceSymbol *symbol = method->procedure->namespaces.first;
    for (uint32_t groups = cursor_u16(&counts); groups && cursor_remaining(&counts); groups--) {
        for (uint32_t count = cursor_u16(&counts); count && symbol; count--, symbol = symbol->next)
            add_import(converter, parse_csharp_import(symbol->text, &converter->types,
                                                      &state->extern_aliases));
        VECTOR_PUSH(&state->groups, finish_group(converter));
    }
}

/* Zero if the method lists no imports itself. */
static Token add_own_scopes(ImportConverter *state, const ConvertedMethod *method)
{
    Converter *converter = state->converter;
    state->groups.count = 0;
    if (!method->is_visual_basic) {
        list_csharp_groups(state, method);
    } else if (method->procedure->namespaces.first && !forwarded_to(method)) {
        add_basic_imports(converter, method->procedure, SPAN("@F"));
        VECTOR_PUSH(&state->groups, finish_group(converter));
    }
    Token scope = ROOT_SCOPE;
    for (size_t i = state->groups.count; i > 0; i--)
        scope = SHARE_ROW(&converter->pdb, TABLE_IMPORT_SCOPE, scope, state->groups.items[i - 1]);
    return state->groups.count ? scope : 0;
}

static void share_scope(ConvertedMethod *method, const ConvertedMethod *other)
{
    if (other && !method->import_scope)
        method->import_scope = other->import_scope;
}

void convert_imports(Converter *converter)
{
    CLEANUP(import_converter_deinit) ImportConverter state = {.converter = converter};
    add_root_scope(&state);
    METHODS_EACH (method, converter)
        method->import_scope = add_own_scopes(&state, method);
    METHODS_EACH (method, converter)
        share_scope(method, converter_method(converter, forwarded_to(method)));
    /* A kickoff method has no imports of its own. */
    METHODS_EACH (method, converter)
        share_scope(method, converter->methods[method->move_next]);
}
