/* From references by name to tokens. */
#include "syntax/defaults.h"
#include "syntax/twins.h"
#include "text/asm/link/linker.h"

Token module_ref_token(Linker *linker, Span name)
{
    return SHARE_ROW(&linker->tables, TABLE_MODULE_REF, builder_string(&linker->tables, name));
}

static Class *class_named(Linker *linker, const Class *enclosing, Span name)
{
    return program_find_class(linker->program, enclosing, name, &linker->key);
}

TypeName add_type_name(Linker *linker, Span full_name, bool may_be_marked)
{
    size_t noted = map_get(&linker->program->namespace_sizes, full_name);
    if (!noted && may_be_marked)
        noted = map_get(&linker->program->namespace_sizes, name_without_twin_mark(full_name));
    size_t size = noted ? noted - 1 : default_namespace_size(full_name);
    Span last = span_skip(full_name, size ? size + 1 : 0);
    TypeName name = {.name = builder_string(&linker->tables,
                                            may_be_marked ? name_without_twin_mark(last) : last)};
    name.space = builder_string(&linker->tables, span_make(full_name.data, size));
    return name;
}

static bool type_ref_row_is(Builder *tables, uint32_t row, Token scope, TypeName name)
{
    return row - 1 < tables->rows[TABLE_TYPE_REF] &&
           *builder_cell(tables, TYPE_REF_SCOPE, row) == scope &&
           *builder_cell(tables, TYPE_REF_NAME, row) == name.name &&
           *builder_cell(tables, TYPE_REF_NAMESPACE, row) == name.space;
}

/* Among identical TypeRef rows, a twin mark in the name selects the row. */
static Token type_ref_token(Linker *linker, Token scope, Span full_name)
{
    Token mark = token_in_twin_mark(full_name);
    /* Without a note for the name, a mark may be part of the type's real name. */
    bool is_marked = token_table(mark) == TABLE_TYPE_REF &&
                     map_get(&linker->program->namespace_sizes, full_name);
    TypeName name = add_type_name(linker, full_name, is_marked);
    if (is_marked && type_ref_row_is(&linker->tables, token_row(mark), scope, name))
        return mark;
    return SHARE_ROW(&linker->tables, TABLE_TYPE_REF, scope, name.name, name.space);
}

static bool is_this_text(Linker *linker, const Reference *scope)
{
    return (scope->kind == REFERENCE_CORE && is_core_library(linker)) ||
           (scope->kind == REFERENCE_ASSEMBLY && is_merged(linker, scope->name));
}

Class *find_class(Linker *linker, const Reference *type)
{
    if (type->kind != REFERENCE_TYPE)
        return NULL;
    if (!type->parent || is_this_text(linker, type->parent))
        return class_named(linker, NULL, type->name);
    const Class *enclosing = find_class(linker, type->parent);
    return enclosing ? class_named(linker, enclosing, type->name) : NULL;
}

static Token link_type(Linker *linker, const Reference *type)
{
    const Class *class = find_class(linker, type);
    if (class)
        return class->is.token;
    Reference *parent = type->parent;
    if (parent && parent->kind == REFERENCE_NO_SCOPE)
        return type_ref_token(linker, 0, type->name);
    if (!parent || is_this_text(linker, parent)) {
        LINK_ERROR(linker, type->place,
                   "there is no class `%.*s` in this %s; one from another assembly needs its "
                   "`[assembly]` before it",
                   SPAN_ARGS(type->name),
                   extends_compiled_module(linker->options) ? "assembly" : "text");
        return 0;
    }
    Token scope = resolve(linker, parent);
    if (token_table(scope) == TABLE_TYPE_DEF)
        LINK_ERROR(linker, type->place, "the class `%.*s` has no nested class `%.*s`",
                   SPAN_ARGS(parent->name), SPAN_ARGS(type->name));
    else if (scope)
        return type_ref_token(linker, scope, type->name);
    return 0;
}

Token core_type_token(Linker *linker, const char *name, TextPlace place)
{
    Reference core = {.kind = REFERENCE_CORE, .token = core_library(linker, NULL, place)};
    Span path = span_of(name);
    Reference outer = {REFERENCE_TYPE, .parent = &core, .name = span_split(&path, '/')};
    Reference inner = {REFERENCE_TYPE, .parent = &outer, .name = path};
    return link_type(linker, path.size ? &inner : &outer);
}

Span resolve_signature(Linker *linker, Span signature)
{
    size_t start = linker->blob.size;
    for (Reference *type; (type = signature_take(&signature, &linker->blob));) {
        Token token = resolve_for(linker, type, TYPE_DEF_EXTENDS);
        buffer_compressed(&linker->blob, coded_index_encode(CODED_TYPE_DEF_OR_REF, token));
    }
    Span blob = buffer_since(&linker->blob, start);
    linker->blob.size = start;
    return blob;
}

static uint32_t signature_blob(Linker *linker, const Reference *reference)
{
    return builder_blob(&linker->tables, resolve_signature(linker, reference->signature));
}

Span member_key(Buffer *key, Token class, Span name, Span signature)
{
    key->size = 0;
    buffer_u32(key, class);
    buffer_counted(key, name);
    buffer_add(key, signature);
    return buffer_span(key);
}

MapEntry *member_entry(Linker *linker, Token class, Span name, Span signature)
{
    return map_insert(&linker->members, member_key(&linker->key, class, name, signature));
}

static Token find_vararg_method(Linker *linker, Token class, Span name, Span call_site)
{
    CLEANUP(buffer_deinit) Buffer fixed = {0};
    signature_fixed_part(call_site, &fixed);
    return (Token)member_entry(linker, class, name, buffer_span(&fixed))->value;
}

/* A missing member of a class is only a warning, since the class may inherit it. */
static void report_missing_member(Linker *linker, const Reference *member)
{
    const char *kind = member->kind == REFERENCE_FIELD ? "field" : "method";
    if (member->parent && linker->pinning)
        return;
    if (member->parent && extends_compiled_module(linker->options) && !linker->tentative)
        return; /* The later check of the result sees inherited members. */
    if (member->parent)
        LINK_WARNING(linker, member->place,
                     "the class `%.*s` has no %s `%.*s` with this signature; unless it inherits "
                     "one, the program will fail here",
                     SPAN_ARGS(member->parent->name), kind, SPAN_ARGS(member->name));
    else
        LINK_ERROR(linker, member->place, "there is no global %s `%.*s` with this signature", kind,
                   SPAN_ARGS(member->name));
}

/* A MemberRef's parent cannot be a Module, so even this module is named by a ModuleRef. */
static Token resolve_owner(Linker *linker, Reference *parent)
{
    if (!parent)
        return GLOBAL_TYPE;
    return parent->kind == REFERENCE_MODULE ? module_ref_token(linker, parent->name)
                                            : resolve_for(linker, parent, MEMBER_REF_PARENT);
}

static Token link_member(Linker *linker, const Reference *member)
{
    Token owner = resolve_owner(linker, member->parent);
    Span signature = resolve_signature(linker, member->signature);
    Builder *tables = &linker->tables;
    bool is_vararg_call = member->kind == REFERENCE_VARARG_CALL;
    if (token_table(owner) == TABLE_TYPE_DEF) {
        Token definition = is_vararg_call
                               ? find_vararg_method(linker, owner, member->name, signature)
                               : (Token)member_entry(linker, owner, member->name, signature)->value;
        if (!definition)
            report_missing_member(linker, member);
        else if (is_vararg_call)
            return SHARE_ROW(tables, TABLE_MEMBER_REF, definition,
                             *builder_cell(tables, METHOD_NAME, token_row(definition)),
                             builder_blob(tables, signature));
        else
            return definition;
    }
    if (!owner || linker->dangling)
        return 0;
    return SHARE_ROW(tables, TABLE_MEMBER_REF, owner, builder_string(tables, member->name),
                     builder_blob(tables, signature));
}

static Token resolve_afresh(Linker *linker, const Reference *reference)
{
    Builder *tables = &linker->tables;
    Token method;
    uint32_t blob;
    switch (reference->kind) {
    case REFERENCE_ASSEMBLY:
        return resolve_assembly(linker, reference);
    case REFERENCE_MODULE:
        return span_equal(reference->name, linker->program->module.name)
                   ? token_make(TABLE_MODULE, 1)
                   : module_ref_token(linker, reference->name);
    case REFERENCE_CORE:
        resolve(linker, reference->parent);
        return core_library(linker, reference->parent, NULL);
    case REFERENCE_TYPE:
        return link_type(linker, reference);
    case REFERENCE_TYPE_SPEC:
        blob = signature_blob(linker, reference);
        return linker->dangling ? 0 : SHARE_ROW(tables, TABLE_TYPE_SPEC, blob);
    case REFERENCE_FIELD:
    case REFERENCE_METHOD:
    case REFERENCE_VARARG_CALL:
        return link_member(linker, reference);
    case REFERENCE_METHOD_SPEC:
        method = resolve(linker, reference->parent);
        blob = signature_blob(linker, reference);
        return linker->dangling ? 0 : SHARE_ROW(tables, TABLE_METHOD_SPEC, method, blob);
    case REFERENCE_SIGNATURE:
        return SHARE_ROW(tables, TABLE_STAND_ALONE_SIG, signature_blob(linker, reference));
    case REFERENCE_STRING:
        return builder_user_string(tables, reference->name);
    case REFERENCE_TOKEN:
        return load_u32(reference->name.data);
    default:
        LINK_ERROR(linker, reference->place, "expected the name of a class after `[*]`");
        return 0;
    }
}

Token resolve(Linker *linker, Reference *reference)
{
    if (!reference || reference->token)
        return reference ? reference->token : 0;
    Token token = resolve_afresh(linker, reference);
    reference->token = linker->dangling ? 0 : token;
    return reference->token;
}

Token resolve_for(Linker *linker, Reference *reference, Column column)
{
    Token token = resolve(linker, reference);
    const ColumnInfo *info = &schema_columns[column];
    if (!token || coded_index_allows(info->target, token_table(token)))
        return token;
    const char *table = schema_table_name(token_table(token));
    LINK_ERROR(linker, reference->place, "a reference of the kind %s cannot stand here",
               table ? table : "unknown");
    return 0;
}

/* Turns a Field or MethodDef token into a MemberRef. Any other token is returned unchanged. */
static Token refer_to_member(Linker *linker, const Reference *member, Token token)
{
    if (token_table(token) != TABLE_METHOD && token_table(token) != TABLE_FIELD)
        return token;
    Token owner = member->parent ? member->parent->token : GLOBAL_TYPE;
    uint32_t signature = signature_blob(linker, member);
    return SHARE_ROW(&linker->tables, TABLE_MEMBER_REF, owner,
                     builder_string(&linker->tables, member->name), signature);
}

Token resolve_as_row(Linker *linker, const Reference *reference)
{
    return reference->kind == REFERENCE_TOKEN
               ? 0
               : refer_to_member(linker, reference, resolve_afresh(linker, reference));
}

Token resolve_by_reference(Linker *linker, Reference *reference, Column column)
{
    Token token = resolve_for(linker, reference, column);
    if (!token || reference->kind == REFERENCE_TOKEN ||
        name_without_twin_mark(reference->name).size < reference->name.size)
        return token;
    return token_table(token) == TABLE_MODULE ? module_ref_token(linker, reference->name)
                                              : refer_to_member(linker, reference, token);
}

Token resolve_if_present(Linker *linker, Reference *reference)
{
    linker->tentative = true;
    Token token = resolve(linker, reference);
    linker->tentative = linker->dangling = false;
    return token;
}
