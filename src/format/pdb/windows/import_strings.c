#include "format/pdb/windows/import_strings.h"

static ImportEntry import_with(unsigned parts, ImportEntry import)
{
    bool lacks_row =
        (parts & IMPORT_TYPE && !import.type) || (parts & IMPORT_ASSEMBLY && !import.assembly);
    import.kind = lacks_row ? 0 : import_kind_with(parts);
    return import;
}

ImportEntry parse_extern_alias(Span text, TypeFinder *types)
{
    if (!span_take(&text, SPAN("Z")))
        return (ImportEntry){0};
    ImportEntry import = {.alias = span_split(&text, ' ')};
    import.assembly = type_finder_assembly(types, text);
    return import_with(IMPORT_ALIAS | IMPORT_ASSEMBLY, import);
}

/* "UNamespace", "TType" and "ENamespace externAlias" may each follow "Aalias ". "Xalias" is an
 * `extern alias` directive. */
ImportEntry parse_csharp_import(Span text, TypeFinder *types, const Map *extern_aliases)
{
    unsigned parts = span_take(&text, SPAN("A")) ? IMPORT_ALIAS : 0;
    ImportEntry import = {.alias = parts ? span_split(&text, ' ') : (Span){0}};
    Span target = span_skip(text, 1);
    switch (span_at(text, 0)) {
    case 'U':
        import.space = target;
        return import_with(parts | IMPORT_NAMESPACE, import);
    case 'T':
        import.type = type_finder_named(types, target);
        return import_with(parts | IMPORT_TYPE, import);
    case 'E':
        import.space = span_split(&target, ' ');
        import.assembly = (Token)map_get(extern_aliases, target);
        return import_with(parts | IMPORT_ASSEMBLY | IMPORT_NAMESPACE, import);
    case 'X':
        return import_with(IMPORT_ALIAS, (ImportEntry){.alias = target});
    default:
        return (ImportEntry){0};
    }
}

/* After the level comes ":Namespace", "T:Type", "X:prefix=XML namespace" or "A:alias=Target".
 * Nothing says whether that target is a type or a namespace. */
ImportEntry parse_basic_import(Span text, Span level, TypeFinder *types)
{
    if (!span_take(&text, level))
        return (ImportEntry){0};
    Span form = span_split(&text, ':');
    if (!form.size)
        return import_with(IMPORT_NAMESPACE, (ImportEntry){.space = text});
    if (span_is(form, "T"))
        return import_with(IMPORT_TYPE, (ImportEntry){.type = type_finder_named(types, text)});
    Span alias = span_split(&text, '=');
    if (span_is(form, "X"))
        return (ImportEntry){IMPORT_KIND_XML, .alias = alias, .space = text};
    ImportEntry import = {.alias = alias, .space = text, .type = type_finder_named(types, text)};
    return span_is(form, "A")
               ? import_with(IMPORT_ALIAS | (import.type ? IMPORT_TYPE : IMPORT_NAMESPACE), import)
               : (ImportEntry){0};
}
