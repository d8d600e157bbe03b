/* The types that derive from a type, and the methods that override a method, directly or not. */
#include "analysis/references/resolve.h"
#include "analysis/references/signature_match.h"
#include "analysis/search/searcher.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

enum {
    MOST_ANCESTORS = 1024
};

/* A type or a member in some module. The token is zero if there is none. */
typedef struct Ancestor {
    const Metadata *metadata;
    Token token;
} Ancestor;

typedef struct HierarchySearch {
    Searcher *searcher;
    References *references;
    Map seen; /* The ancestors of the current definition, so that damage cannot make a loop. */
} HierarchySearch;

static void search_deinit(HierarchySearch *search)
{
    references_destroy(search->references);
    map_deinit(&search->seen);
}

static bool is_new(HierarchySearch *search, Resolved definition)
{
    uint64_t key[] = {(uintptr_t)definition.metadata, definition.row};
    return definition.row && search->seen.count < MOST_ANCESTORS &&
           !map_insert(&search->seen, MAP_KEY(key))->value++;
}

/* Gives the generic type of an instance, and in `arguments` its type arguments. */
static Token split_instance(const Metadata *metadata, Token type, Span *arguments)
{
    *arguments = (Span){0};
    if (token_table(type) != TABLE_TYPE_SPEC)
        return type;
    Span bytes = metadata_blob(metadata, TYPE_SPEC_SIGNATURE, token_row(type));
    Cursor signature = cursor_at(bytes, 2);
    type = signature_type_token(&signature);
    *arguments = span_skip(bytes, signature.offset);
    return span_at(bytes, 0) == ELEMENT_GENERIC_INSTANCE ? type : 0;
}

static Resolved resolve_base(HierarchySearch *search, const Metadata *metadata, Token type)
{
    Resolved base = resolve_type(search->references, metadata, type);
    SearchResult *result = search->searcher->result;
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, token_row(type));
    if (!base.row && token_table(type) == TABLE_TYPE_REF && !result->missing.size &&
        token_table(scope) == TABLE_ASSEMBLY_REF)
        result->missing = arena_copy(
            &result->arena, metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope)));
    return base;
}

static Rows interfaces_of(Resolved type)
{
    return metadata_find(type.metadata, INTERFACE_IMPL_CLASS, token_make(TABLE_TYPE_DEF, type.row));
}

/* The base class for index zero, and then the interfaces. */
static Token supertype(Resolved type, uint32_t index)
{
    return index ? metadata_token(type.metadata, INTERFACE_IMPL_INTERFACE,
                                  rows_at(interfaces_of(type), index - 1))
                 : metadata_token(type.metadata, TYPE_DEF_EXTENDS, type.row);
}

/* Types. */

static Ancestor sought_supertype(HierarchySearch *search, Resolved type)
{
    Ancestor found = {0};
    if (!is_new(search, type))
        return found;
    for (uint32_t i = 0; i <= rows_count(interfaces_of(type)) && !found.token; i++) {
        Span arguments;
        Token base = split_instance(type.metadata, supertype(type, i), &arguments);
        if (token_row(base))
            found = searcher_matches(search->searcher, type.metadata, base)
                        ? (Ancestor){type.metadata, base}
                        : sought_supertype(search, resolve_base(search, type.metadata, base));
    }
    return found;
}

/* Methods. */

static uint32_t flags_of(Resolved method)
{
    return metadata_number(method.metadata, METHOD_FLAGS, method.row);
}

static Resolved type_of(Resolved method)
{
    return (Resolved){method.metadata,
                      metadata_list_owner(method.metadata, TYPE_DEF_METHODS, method.row)};
}

static Ancestor sought_overridden(HierarchySearch *search, Resolved method);

static Ancestor itself_or_overridden(HierarchySearch *search, Resolved method)
{
    Token token = token_make(TABLE_METHOD, method.row);
    return method.row && searcher_matches(search->searcher, method.metadata, token)
               ? (Ancestor){method.metadata, token}
               : sought_overridden(search, method);
}

/* What a method must be like. */
typedef struct MethodShape {
    Span name;
    ScopedSignature signature;
    bool is_public; /* Otherwise its access does not count. */
} MethodShape;

static MethodShape shape_of(Resolved method, const Substitution *substitution)
{
    return (MethodShape){metadata_string(method.metadata, METHOD_NAME, method.row),
                         {method.metadata,
                          metadata_blob(method.metadata, METHOD_SIGNATURE, method.row),
                          substitution},
                         false};
}

/* `substitution` gives the type's arguments. */
static Resolved virtual_method_in(const HierarchySearch *search, Resolved type,
                                  const Substitution *substitution, MethodShape wanted)
{
    ROWS_EACH (row, metadata_list(type.metadata, TYPE_DEF_METHODS, type.row)) {
        Resolved method = {type.metadata, row};
        if (flags_of(method) & METHOD_VIRTUAL &&
            (!wanted.is_public || (flags_of(method) & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC) &&
            span_equal(metadata_string(type.metadata, METHOD_NAME, row), wanted.name) &&
            signatures_match(search->references, wanted.signature,
                             shape_of(method, substitution).signature))
            return method;
    }
    return (Resolved){0};
}

/* The virtual method of `method`'s name and signature in a supertype of `type`, or in its bases. */
static Resolved find_alike(HierarchySearch *search, Resolved method, Resolved type, uint32_t index,
                           const Substitution *outer, unsigned depth)
{
    Substitution substitution = {type.metadata, .outer = outer};
    Token token = split_instance(type.metadata, supertype(type, index), &substitution.arguments);
    Resolved base = token_row(token) ? resolve_base(search, type.metadata, token) : (Resolved){0};
    if (!base.row || depth > DEEPEST_BASE)
        return (Resolved){0};
    const Substitution *inner = substitution.arguments.size ? &substitution : NULL;
    Resolved alike = virtual_method_in(search, base, inner, shape_of(method, NULL));
    return alike.row || index ? alike : find_alike(search, method, base, 0, inner, depth + 1);
}

static Rows explicit_overrides_of(Resolved type)
{
    return metadata_find(type.metadata, METHOD_IMPL_CLASS, token_make(TABLE_TYPE_DEF, type.row));
}

static Resolved member_in(HierarchySearch *search, Resolved type, Column column, uint32_t row)
{
    return resolve_member(search->references, type.metadata,
                          metadata_token(type.metadata, column, row));
}

/* If so, a method that merely has its name and signature does not implement it. */
static bool is_overridden_explicitly(HierarchySearch *search, Resolved type, uint32_t index,
                                     Resolved declaration)
{
    ROWS_EACH (row, explicit_overrides_of(type)) {
        Resolved other = member_in(search, type, METHOD_IMPL_DECLARATION, row);
        Token owner = metadata_method_owner(
            type.metadata, metadata_token(type.metadata, METHOD_IMPL_DECLARATION, row));
        if (other.metadata == declaration.metadata && other.row == declaration.row &&
            owner == supertype(type, index))
            return true;
    }
    return false;
}

static Ancestor sought_by_name(HierarchySearch *search, Resolved method)
{
    Resolved type = type_of(method);
    bool is_public = (flags_of(method) & MEMBER_ACCESS_MASK) == MEMBER_PUBLIC;
    bool is_class = !(metadata_number(type.metadata, TYPE_DEF_FLAGS, type.row) & TYPE_INTERFACE);
    uint32_t last = is_public && is_class ? rows_count(interfaces_of(type)) : 0;
    Ancestor found = {0};
    for (uint32_t i = flags_of(method) & METHOD_NEW_SLOT ? 1 : 0; i <= last && !found.token; i++) {
        Resolved alike = find_alike(search, method, type, i, NULL, 0);
        if (alike.row && !(i && is_overridden_explicitly(search, type, i, alike)))
            found = itself_or_overridden(search, alike);
    }
    return found;
}

/* ECMA-335 II.10.3 and II.12.2. */
static Ancestor sought_overridden(HierarchySearch *search, Resolved method)
{
    Ancestor found = {0};
    if (!is_new(search, method))
        return found;
    Resolved type = type_of(method);
    ROWS_EACH (row, explicit_overrides_of(type)) {
        Token declaration = metadata_token(type.metadata, METHOD_IMPL_DECLARATION, row);
        if (!found.token && member_in(search, type, METHOD_IMPL_BODY, row).row == method.row)
            found = searcher_matches(search->searcher, type.metadata, declaration)
                        ? (Ancestor){type.metadata, declaration}
                        : itself_or_overridden(
                              search, member_in(search, type, METHOD_IMPL_DECLARATION, row));
    }
    return found.token || !(flags_of(method) & METHOD_VIRTUAL) ? found
                                                               : sought_by_name(search, method);
}

/* A class can name an interface, and leave it to a method of a base class to implement it. */
static Resolved inherited_implementation(HierarchySearch *search, Resolved type, MethodShape wanted,
                                         const Substitution *own, unsigned depth)
{
    if (!type.row || depth > DEEPEST_BASE)
        return (Resolved){0};
    Resolved method = virtual_method_in(search, type, own, wanted);
    if (method.row)
        return depth ? method : (Resolved){0};
    Substitution next = {type.metadata, .outer = own};
    Token base = split_instance(type.metadata, supertype(type, 0), &next.arguments);
    return inherited_implementation(
        search, token_row(base) ? resolve_base(search, type.metadata, base) : (Resolved){0}, wanted,
        next.arguments.size ? &next : NULL, depth + 1);
}

static bool has_hit(const Searcher *searcher, Token place)
{
    VECTOR_EACH (hit, &searcher->result->hits)
        if (hit->place == place)
            return true;
    return false;
}

/* If that method is in another module, the class stands for it. */
static void search_inherited(HierarchySearch *search, Resolved type, uint32_t index)
{
    Searcher *searcher = search->searcher;
    Substitution arguments = {.metadata = type.metadata};
    Resolved face =
        resolve_base(search, type.metadata,
                     split_instance(type.metadata, supertype(type, index), &arguments.arguments));
    ROWS_EACH (row,
               face.row ? metadata_list(face.metadata, TYPE_DEF_METHODS, face.row) : (Rows){0}) {
        Token declaration = token_make(TABLE_METHOD, row);
        if (!searcher_matches(searcher, face.metadata, declaration) ||
            is_overridden_explicitly(search, type, index, (Resolved){face.metadata, row}))
            continue;
        MethodShape wanted =
            shape_of((Resolved){face.metadata, row}, arguments.arguments.size ? &arguments : NULL);
        wanted.is_public = true;
        Resolved method = inherited_implementation(search, type, wanted, NULL, 0);
        Token place = method.metadata == type.metadata ? token_make(TABLE_METHOD, method.row)
                                                       : token_make(TABLE_TYPE_DEF, type.row);
        if (method.row && !has_hit(searcher, place))
            searcher_add(searcher,
                         (Hit){HIT_OVERRIDE, place, NO_OFFSET,
                               .subject = searcher_describe(searcher, face.metadata, declaration)});
    }
}

static void search_table(Searcher *searcher, Table table, HitKind kind,
                         Ancestor (*find)(HierarchySearch *, Resolved))
{
    CLEANUP(search_deinit)
    HierarchySearch search = {searcher,
                              .references = references_for(searcher->given, searcher->module)};
    ROWS_EACH (row, metadata_all(searcher->metadata, table)) {
        map_clear(&search.seen);
        Ancestor found = find(&search, (Resolved){searcher->metadata, row});
        if (found.token)
            searcher_add(searcher, (Hit){kind, token_make(table, row), NO_OFFSET,
                                         .subject = searcher_describe(searcher, found.metadata,
                                                                      found.token)});
    }
    ROWS_EACH (row,
               kind == HIT_OVERRIDE ? metadata_all(searcher->metadata, TABLE_TYPE_DEF) : (Rows){0})
        for (uint32_t i = rows_count(interfaces_of((Resolved){searcher->metadata, row})); i; i--)
            search_inherited(&search, (Resolved){searcher->metadata, row}, i);
    searcher->result->is_cut_short = !effort_is_left(references_effort(search.references));
}

void search_derived(Searcher *searcher)
{
    search_table(searcher, TABLE_TYPE_DEF, HIT_DERIVED, sought_supertype);
}

void search_overrides(Searcher *searcher)
{
    search_table(searcher, TABLE_METHOD, HIT_OVERRIDE, sought_overridden);
}
