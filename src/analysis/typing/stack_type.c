#include "analysis/typing/stack_type.h"

#include "format/metadata/flags.h"

void stack_types_deinit(StackTypes *types)
{
    map_deinit(&types->by_signature);
    map_deinit(&types->by_token);
    arena_deinit(&types->arena);
}

static Span keep(StackTypes *types, Span signature)
{
    effort_spend(stack_types_effort(types), EFFORT_OF_KEEPING * signature.size);
    return arena_copy(&types->arena, signature);
}

Token signature_named_type(Span signature)
{
    Cursor cursor = cursor_at(signature, span_at(signature, 0) == ELEMENT_GENERIC_INSTANCE);
    ElementType element = cursor_u8(&cursor);
    return element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE ? signature_type_token(&cursor)
                                                                     : 0;
}

/* Definitions. */

static Token base_token(Resolved type)
{
    return metadata_token(type.metadata, TYPE_DEF_EXTENDS, type.row);
}

static bool is_named(Resolved type, const char *name)
{
    return metadata_type_is(type.metadata, token_make(TABLE_TYPE_DEF, type.row), "System", name);
}

static bool is_enum(Resolved type)
{
    return metadata_type_is(type.metadata, base_token(type), "System", "Enum");
}

static bool is_value_type(Resolved type)
{
    return is_enum(type) ||
           (!is_named(type, "Enum") &&
            metadata_type_is(type.metadata, base_token(type), "System", "ValueType"));
}

/* Signatures must name the core library's primitive types by element type, not token
 * (II.23.2.16). */
static ElementType own_element(Resolved type)
{
    bool is_core = !type.metadata->rows[TABLE_ASSEMBLY_REF];
    for (ElementType element = 0; is_core && element <= ELEMENT_OBJECT; element++)
        if (element_type_name(element) && is_named(type, element_type_name(element)))
            return element;
    return ELEMENT_END;
}

static ElementType enum_element(const StackTypes *types, Resolved type)
{
    ROWS_EACH (field, metadata_list(type.metadata, TYPE_DEF_FIELDS, type.row)) {
        effort_step(stack_types_effort(types));
        if (metadata_number(type.metadata, FIELD_FLAGS, field) & FIELD_STATIC)
            continue;
        Cursor signature = cursor_at(metadata_blob(type.metadata, FIELD_SIGNATURE, field), 1);
        signature_skip_modifiers(&signature);
        return cursor_u8(&signature);
    }
    return ELEMENT_END;
}

static void append_signature(const StackTypes *types, Buffer *signature, Token type)
{
    if (token_table(type) == TABLE_TYPE_SPEC) {
        Cursor blob =
            cursor_over(metadata_blob(types->metadata, TYPE_SPEC_SIGNATURE, token_row(type)));
        effort_spend(stack_types_effort(types), blob.bytes.size);
        signature_instantiate(signature, &blob, &(TypeArguments){0});
        signature->size = blob.failed ? 0 : signature->size;
        return;
    }
    Resolved definition = resolve_type(types->references, types->metadata, type);
    if (definition.row && own_element(definition)) {
        buffer_u8(signature, own_element(definition));
    } else if (definition.row) {
        buffer_u8(signature, is_value_type(definition) ? ELEMENT_VALUE_TYPE : ELEMENT_CLASS);
        buffer_compressed(signature, coded_index_encode(CODED_TYPE_DEF_OR_REF, type));
    }
}

Span stack_types_signature(StackTypes *types, Token type)
{
    const Span *known = map_get_pointer(&types->by_token, MAP_KEY(type));
    if (known)
        return *known;
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (coded_index_allows(CODED_TYPE_DEF_OR_REF, token_table(type)))
        append_signature(types, &bytes, type);
    Span *signature = ARENA_NEW(&types->arena, Span, 1);
    *signature = keep(types, buffer_span(&bytes));
    map_insert(&types->by_token, MAP_KEY(type))->pointer = signature;
    return *signature;
}

Span stack_types_this(StackTypes *types, Token type)
{
    uint32_t arity = rows_count(metadata_find(types->metadata, GENERIC_PARAM_OWNER, type));
    Span definition = stack_types_signature(types, type);
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (stack_type_of(types, definition)->kind != STACK_OBJECT)
        buffer_u8(&bytes, ELEMENT_BY_REF);
    if (arity)
        buffer_u8(&bytes, ELEMENT_GENERIC_INSTANCE);
    buffer_add(&bytes, definition);
    if (arity)
        buffer_compressed(&bytes, arity);
    for (uint32_t i = 0; i < arity; i++) {
        buffer_u8(&bytes, ELEMENT_TYPE_VARIABLE);
        buffer_compressed(&bytes, i);
    }
    return keep(types, buffer_span(&bytes));
}

/* Types on the stack. */

/* The element type that a numeric type has on the stack; ELEMENT_END if it is not numeric. */
static ElementType stacked_number(ElementType element)
{
    if (element == ELEMENT_R4 || element == ELEMENT_R8)
        return element;
    if (element == ELEMENT_I || element == ELEMENT_U)
        return ELEMENT_I;
    if (!element_size(element))
        return ELEMENT_END;
    return element_size(element) == sizeof(int64_t) ? ELEMENT_I8 : ELEMENT_I4;
}

static StackKind kind_of_element(ElementType element)
{
    switch (element) {
    case ELEMENT_I4:
        return STACK_INT32;
    case ELEMENT_I8:
        return STACK_INT64;
    case ELEMENT_I:
    case ELEMENT_POINTER:
    case ELEMENT_FUNCTION_POINTER:
        return STACK_NATIVE_INT;
    case ELEMENT_R4:
        return STACK_FLOAT32;
    case ELEMENT_R8:
        return STACK_FLOAT64;
    case ELEMENT_BY_REF:
        return STACK_BY_REF;
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_TYPED_BY_REF:
        return STACK_VALUE;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        return STACK_VARIABLE;
    case ELEMENT_END:
    case ELEMENT_VOID:
        return STACK_UNKNOWN;
    default:
        return STACK_OBJECT;
    }
}

static ElementType head_element(Span signature)
{
    return span_at(signature, span_at(signature, 0) == ELEMENT_GENERIC_INSTANCE);
}

/* A value type's element type: numeric for an enum or a primitive, and ELEMENT_END if
 * unresolved. */
static ElementType element_behind(const StackTypes *types, Span signature)
{
    Resolved type =
        resolve_type(types->references, types->metadata, signature_named_type(signature));
    if (!type.row)
        return ELEMENT_END;
    if (is_enum(type))
        return stacked_number(enum_element(types, type));
    return own_element(type) ? own_element(type) : ELEMENT_VALUE_TYPE;
}

static const StackType *create_type(StackTypes *types, Span signature)
{
    ElementType element = head_element(signature);
    if (element == ELEMENT_VALUE_TYPE)
        element = element_behind(types, signature);
    ElementType number = stacked_number(element);
    if (number && number != span_at(signature, 0))
        return stack_type_of_element(types, number);
    StackType *type = ARENA_NEW(&types->arena, StackType, 1);
    *type = (StackType){kind_of_element(element), keep(types, signature), NULL};
    return type;
}

const StackType *stack_type_of(StackTypes *types, Span signature)
{
    effort_spend(stack_types_effort(types), signature.size);
    const StackType *type = map_get_pointer(&types->by_signature, signature);
    if (!type) {
        type = create_type(types, signature);
        map_insert(&types->by_signature, signature)->pointer = (void *)type;
    }
    return type;
}

const StackType *stack_type_of_element(StackTypes *types, ElementType element)
{
    uint8_t signature = (uint8_t)element;
    return stack_type_of(types, span_make(&signature, 1));
}

const StackType *stack_type_around(StackTypes *types, ElementType element, Span inner)
{
    CLEANUP(buffer_deinit) Buffer signature = {0};
    buffer_u8(&signature, element);
    if (inner.size)
        buffer_add(&signature, inner);
    else
        buffer_u8(&signature, ELEMENT_VOID);
    return stack_type_of(types, buffer_span(&signature));
}

const StackType *stack_type_boxed(StackTypes *types, Span signature)
{
    const StackType *type = stack_type_of(types, signature);
    return type->kind == STACK_OBJECT ? type : stack_type_of_element(types, ELEMENT_OBJECT);
}

const StackType *stack_type_null(void)
{
    static const uint8_t object = ELEMENT_OBJECT;
    static const StackType null = {STACK_NULL, {&object, 1}, NULL};
    return &null;
}

static Token find_system_type(const Metadata *metadata, const char *name)
{
    Table table = metadata->rows[TABLE_ASSEMBLY_REF] ? TABLE_TYPE_REF : TABLE_TYPE_DEF;
    ROWS_EACH (row, metadata_all(metadata, table))
        if (metadata_type_is(metadata, token_make(table, row), "System", name))
            return token_make(table, row);
    return 0;
}

/* No signature starts with a letter, so the name can share the map of signatures. */
const StackType *stack_type_handle(StackTypes *types, const char *name)
{
    const StackType *type = map_get_pointer(&types->by_signature, span_of(name));
    if (type)
        return type;
    Span signature = stack_types_signature(types, find_system_type(types->metadata, name));
    StackType *nameless = ARENA_NEW(&types->arena, StackType, 1);
    *nameless = (StackType){STACK_VALUE, .handle_name = name};
    type = signature.size ? stack_type_of(types, signature) : nameless;
    map_insert(&types->by_signature, span_of(name))->pointer = (void *)type;
    return type;
}

static Resolved definition_of(const StackTypes *types, const StackType *type)
{
    return resolve_type(types->references, types->metadata, signature_named_type(type->signature));
}

static bool has_compiler_attribute(const StackTypes *types, Resolved type, const char *name)
{
    Token owner = token_make(TABLE_TYPE_DEF, type.row);
    size_t count = rows_count(metadata_find(type.metadata, CUSTOM_ATTRIBUTE_PARENT, owner));
    effort_spend(stack_types_effort(types), count * EFFORT_OF_STEP);
    return metadata_find_attribute(type.metadata, owner, "System.Runtime.CompilerServices", name);
}

bool stack_type_is_ref_struct(const StackTypes *types, const StackType *type)
{
    Resolved definition = type->kind == STACK_VALUE ? definition_of(types, type) : (Resolved){0};
    return definition.row && has_compiler_attribute(types, definition, "IsByRefLikeAttribute");
}

/* Joins. */

static bool same_definition(Resolved a, Resolved b)
{
    return a.row && a.row == b.row && a.metadata == b.metadata;
}

static Resolved base_of(const StackTypes *types, Resolved type)
{
    effort_step(stack_types_effort(types));
    return resolve_type(types->references, type.metadata, base_token(type));
}

static bool derives_from(const StackTypes *types, Resolved type, Resolved base)
{
    for (unsigned depth = 0; type.row && depth < DEEPEST_BASE; depth++, type = base_of(types, type))
        if (same_definition(type, base))
            return true;
    return false;
}

/* The nearest common base that the module names, and that is not generic. */
static const StackType *join_objects(StackTypes *types, const StackType *a, const StackType *b)
{
    Resolved first = definition_of(types, a), second = definition_of(types, b);
    if (span_at(b->signature, 0) == ELEMENT_CLASS && derives_from(types, first, second))
        return b;
    if (span_at(a->signature, 0) == ELEMENT_CLASS && derives_from(types, second, first))
        return a;
    for (unsigned depth = 0; first.metadata == types->metadata && depth < DEEPEST_BASE; depth++) {
        Token base = base_token(first);
        first = base_of(types, first);
        if (token_table(base) != TABLE_TYPE_SPEC && derives_from(types, second, first))
            return stack_type_boxed(types, stack_types_signature(types, base));
    }
    return stack_type_of_element(types, ELEMENT_OBJECT);
}

static const StackType *join_alike(StackTypes *types, const StackType *a, const StackType *b)
{
    switch (a->kind) {
    case STACK_OBJECT:
        return join_objects(types, a, b);
    case STACK_NATIVE_INT:
        return stack_type_of_element(types, ELEMENT_I);
    case STACK_VALUE:
        return same_definition(definition_of(types, a), definition_of(types, b)) ? a : NULL;
    default:
        return a;
    }
}

const StackType *stack_type_join(StackTypes *types, const StackType *a, const StackType *b)
{
    if (a == b)
        return a;
    if (a->kind == b->kind)
        return join_alike(types, a, b);
    const StackType *narrow = a->kind < b->kind ? a : b, *wide = a->kind < b->kind ? b : a;
    if (wide->kind == STACK_VARIABLE)
        return narrow->kind == STACK_NULL || narrow->kind == STACK_OBJECT
                   ? stack_type_of_element(types, ELEMENT_OBJECT)
                   : narrow;
    bool widens = wide->kind <= STACK_BY_REF || wide->kind == STACK_UNKNOWN ||
                  (wide->kind == STACK_FLOAT64 && narrow->kind == STACK_FLOAT32) ||
                  (wide->kind == STACK_OBJECT && narrow->kind == STACK_NULL);
    return widens ? wide : NULL;
}
