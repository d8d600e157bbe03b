#include "analysis/references/resolve.h"

#include "analysis/references/signature_match.h"

enum {
    MOST_FORWARDS = 64 /* Type forwarders can form a cycle. */
};

static Resolved resolved(const Metadata *metadata, uint32_t row)
{
    return row ? (Resolved){metadata, row} : (Resolved){0};
}

const Metadata *resolve_scope(References *references, const Metadata *metadata, Token scope)
{
    uint32_t row = token_row(scope);
    switch (token_table(scope)) {
    case TABLE_MODULE: /* The nil token has this table too. */
        return metadata;
    case TABLE_MODULE_REF:
    case TABLE_FILE: {
        Span name = metadata_string(
            metadata, token_table(scope) == TABLE_FILE ? FILE_NAME : MODULE_REF_NAME, row);
        return span_equal(name, metadata_string(metadata, MODULE_NAME, 1))
                   ? metadata
                   : references_find_module(references, name);
    }
    case TABLE_ASSEMBLY_REF: {
        Span name = metadata_string(metadata, ASSEMBLY_REF_NAME, row);
        return name.size && span_equal(name, metadata_string(metadata, ASSEMBLY_NAME, 1))
                   ? metadata
                   : references_find(references, name);
    }
    default:
        return NULL;
    }
}

/* Types. */

/* If the type is not found, `lost` may receive the assembly that the last forwarder names. */
static Resolved follow_forwards(References *references, const Metadata *home, Span space, Span name,
                                Span *lost)
{
    for (int forwards = 0; home && forwards < MOST_FORWARDS; forwards++) {
        effort_spend(references_effort(references), EFFORT_OF_STEP + space.size + name.size);
        TypeIndex *types = &references_cache(references, home)->types;
        uint32_t row = type_index_defined(types, home, 0, space, name);
        uint32_t exported = row ? 0 : type_index_exported(types, home, space, name);
        if (!exported)
            return resolved(home, row);
        Token scope = metadata_token(home, EXPORTED_TYPE_IMPLEMENTATION, exported);
        const Metadata *next = resolve_scope(references, home, scope);
        if (!next && token_table(scope) == TABLE_ASSEMBLY_REF)
            *lost = metadata_string(home, ASSEMBLY_REF_NAME, token_row(scope));
        home = next;
    }
    return (Resolved){0};
}

Resolved resolve_type_in(References *references, const Metadata *home, Span space, Span name)
{
    Span ignored;
    return follow_forwards(references, home, space, name, &ignored);
}

Span resolve_lost_forward(References *references, const Metadata *metadata, uint32_t type)
{
    Span lost = {0};
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, type);
    follow_forwards(references, resolve_scope(references, metadata, scope),
                    metadata_string(metadata, TYPE_REF_NAMESPACE, type),
                    metadata_string(metadata, TYPE_REF_NAME, type), &lost);
    return lost;
}

static Resolved nested_type(References *references, Resolved outer, Span space, Span name)
{
    if (!outer.row)
        return outer;
    TypeIndex *types = &references_cache(references, outer.metadata)->types;
    return resolved(outer.metadata,
                    type_index_defined(types, outer.metadata, outer.row, space, name));
}

/* Resolves a TypeRef through the cache. A failure is cached only until the search path grows. */
static Resolved type_ref(References *references, const Metadata *metadata, uint32_t row,
                         unsigned depth)
{
    if (!metadata_has(metadata, token_make(TABLE_TYPE_REF, row)) || depth > SIGNATURE_MAX_DEPTH)
        return (Resolved){0};
    ModuleCache *cache = references_cache(references, metadata);
    if (!cache->type_refs) {
        cache->type_refs = ARENA_NEW(&cache->arena, Resolved, metadata->rows[TABLE_TYPE_REF]);
        cache->type_ref_searches = ARENA_NEW(&cache->arena, size_t, metadata->rows[TABLE_TYPE_REF]);
    }
    Resolved *known = &cache->type_refs[row - 1];
    if (known->row || cache->type_ref_searches[row - 1] == references_version(references))
        return *known;
    cache->type_ref_searches[row - 1] = references_version(references);

    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, row);
    Span space = metadata_string(metadata, TYPE_REF_NAMESPACE, row);
    Span name = metadata_string(metadata, TYPE_REF_NAME, row);
    effort_spend(references_effort(references), EFFORT_OF_STEP + space.size + name.size);
    if (token_table(scope) == TABLE_TYPE_REF)
        *known = nested_type(
            references, type_ref(references, metadata, token_row(scope), depth + 1), space, name);
    else
        *known =
            resolve_type_in(references, resolve_scope(references, metadata, scope), space, name);
    return *known;
}

/* Empty for a token that is not a TypeSpec. */
static Cursor specification(const Metadata *metadata, Token type)
{
    uint32_t row = token_table(type) == TABLE_TYPE_SPEC ? token_row(type) : 0;
    Cursor signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, row));
    signature_skip_modifiers(&signature);
    return signature;
}

/* Takes the class or the value type at the cursor, and stops before any generic arguments. */
static Token take_named_type(Cursor *signature)
{
    uint8_t element = cursor_u8(signature);
    if (element == ELEMENT_GENERIC_INSTANCE)
        element = cursor_u8(signature);
    bool is_named = element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE;
    return is_named ? signature_type_token(signature) : 0;
}

Resolved resolve_type(References *references, const Metadata *metadata, Token type)
{
    if (token_table(type) == TABLE_TYPE_SPEC) {
        Cursor signature = specification(metadata, type);
        type = take_named_type(&signature);
    }
    if (token_table(type) == TABLE_TYPE_REF)
        return type_ref(references, metadata, token_row(type), 0);
    bool is_defined = token_table(type) == TABLE_TYPE_DEF && metadata_has(metadata, type);
    return resolved(metadata, is_defined ? token_row(type) : 0);
}

Resolved resolve_core_type(References *references, const char *name)
{
    Resolved type = {0};
    for (CoreLibrary library = 0; library < CORE_LIBRARY_COUNT && !type.row; library++) {
        const Metadata *home = references_find(references, span_of(core_library_names[library]));
        type = resolve_type_in(references, home, SPAN("System"), span_of(name));
    }
    return type;
}

Resolved resolve_member_parent(References *references, const Metadata *metadata, Token parent)
{
    if (token_table(parent) == TABLE_MODULE_REF) {
        const Metadata *module = resolve_scope(references, metadata, parent);
        return resolved(module, module ? token_row(GLOBAL_TYPE) : 0);
    }
    Cursor signature = specification(metadata, parent);
    uint8_t element = cursor_peek(&signature);
    const char *core_name = element == ELEMENT_VECTOR || element == ELEMENT_ARRAY
                                ? "Array"
                                : element_type_name(element);
    return core_name ? resolve_core_type(references, core_name)
                     : resolve_type(references, metadata, parent);
}

/* Members. */

typedef struct MemberSought {
    bool is_method;
    Span name;
    ScopedSignature signature;
} MemberSought;

static uint32_t own_member(References *references, Resolved type, const Substitution *substitution,
                           const MemberSought *sought)
{
    Column signature = sought->is_method ? METHOD_SIGNATURE : FIELD_SIGNATURE;
    Effort *effort = references_effort(references);
    const MemberChain *each =
        member_index_find(&references_cache(references, type.metadata)->members, type.metadata,
                          schema_columns[signature].table, type.row, sought->name, effort);
    for (; each && effort_step(effort); each = each->next) {
        Span bytes = metadata_blob(type.metadata, signature, each->row);
        if (signatures_match(references, sought->signature,
                             (ScopedSignature){type.metadata, bytes, substitution}))
            return each->row;
    }
    return 0;
}

/* The runtime searches base classes only for methods, and never for constructors. */
static Resolved find_member(References *references, Resolved type, const MemberSought *sought)
{
    bool is_inherited = sought->is_method && !span_is(sought->name, ".ctor");
    Substitution chain[DEEPEST_BASE];
    const Substitution *substitution = NULL;
    for (size_t i = 0; type.row && i < COUNT_OF(chain); i++) {
        uint32_t row = own_member(references, type, substitution, sought);
        if (row || !is_inherited)
            return resolved(type.metadata, row);
        Token base = metadata_token(type.metadata, TYPE_DEF_EXTENDS, type.row);
        Cursor signature = specification(type.metadata, base);
        take_named_type(&signature);
        chain[i] = (Substitution){type.metadata, cursor_rest(&signature), substitution};
        substitution = &chain[i];
        type = resolve_type(references, type.metadata, base);
    }
    return (Resolved){0};
}

static Resolved find_member_ref(References *references, const Metadata *metadata, uint32_t row)
{
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT, row);
    if (token_table(parent) == TABLE_METHOD) /* A call with variable arguments. */
        return resolve_member(references, metadata, parent);
    Span signature = metadata_blob(metadata, MEMBER_REF_SIGNATURE, row);
    MemberSought sought = {
        .is_method = !signature_is_field(signature),
        .name = metadata_string(metadata, MEMBER_REF_NAME, row),
        .signature = {metadata, signature, NULL},
    };
    return find_member(references, resolve_member_parent(references, metadata, parent), &sought);
}

static Resolved member_ref(References *references, const Metadata *metadata, uint32_t row)
{
    ModuleCache *cache = references_cache(references, metadata);
    if (!cache->member_refs)
        cache->member_refs = ARENA_NEW(&cache->arena, Resolved, metadata->rows[TABLE_MEMBER_REF]);
    Resolved *known = &cache->member_refs[row - 1];
    if (!known->row)
        *known = find_member_ref(references, metadata, row);
    return *known;
}

Resolved resolve_member(References *references, const Metadata *metadata, Token member)
{
    if (token_table(member) == TABLE_METHOD_SPEC)
        member = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(member));
    if (!metadata_has(metadata, member))
        return (Resolved){0};
    if (token_table(member) == TABLE_MEMBER_REF)
        return member_ref(references, metadata, token_row(member));
    bool is_defined = token_table(member) == TABLE_METHOD || token_table(member) == TABLE_FIELD;
    return resolved(metadata, is_defined ? token_row(member) : 0);
}
