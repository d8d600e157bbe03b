#include "debug/values/type.h"

#include "format/metadata/serialised.h"
#include "format/pdb/names.h"

static const struct {
    Type type;
    const char *keyword;
} primitives[] = {
#define PRIMITIVE(id, keyword) [ELEMENT_##id] = {{.element = ELEMENT_##id}, keyword},
    PRIMITIVE(DECIMAL, "decimal")
#include "format/pdb/primitives.def"
};

const Type *type_primitive(ElementType element)
{
    return element < COUNT_OF(primitives) && primitives[element].keyword ? &primitives[element].type
                                                                         : NULL;
}

const char *type_keyword(const Type *type)
{
    return type && type_primitive(type->element) ? primitives[type->element].keyword : NULL;
}

const char *type_system_name(const Type *type)
{
    if (!type_keyword(type))
        return NULL;
    return type->element == ELEMENT_DECIMAL ? "Decimal" : element_type_name(type->element);
}

const Type *type_of_keyword(Span keyword)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (primitives[i].keyword && span_is(keyword, primitives[i].keyword))
            return &primitives[i].type;
    return NULL;
}

static const Type *keep(Arena *arena, Type type)
{
    Type *kept = ARENA_NEW(arena, Type, 1);
    *kept = type;
    return kept;
}

const Type *type_named(Arena *arena, Type type)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (primitives[i].keyword &&
            type_is(&type, "System", type_system_name(&primitives[i].type)))
            return &primitives[i].type;
    return keep(arena, type);
}

TypeList type_list_create(Arena *arena, uint32_t count)
{
    return (TypeList){ARENA_NEW(arena, const Type *, count + 1), count};
}

const Type *type_around(Arena *arena, ElementType element, const Type *inner, uint32_t rank)
{
    Type type = {element, .number = rank, .arguments = type_list_create(arena, 1)};
    type.arguments.items[0] = inner;
    return keep(arena, type);
}

/* Signatures. */

static TypeList variables_of(Arena *arena, DebugModule *module, Token owner, ElementType element)
{
    Rows rows = metadata_find(debug_module_metadata(module), GENERIC_PARAM_OWNER, owner);
    TypeList list = type_list_create(arena, rows_count(rows));
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] =
            keep(arena, (Type){element, module, token_make(TABLE_GENERIC_PARAM, rows_at(rows, i)),
                               .number = i});
    return list;
}

Generics generics_by_name(Arena *arena, DebugModule *module, uint32_t method)
{
    uint32_t type = metadata_list_owner(debug_module_metadata(module), TYPE_DEF_METHODS, method);
    return (Generics){
        variables_of(arena, module, token_make(TABLE_TYPE_DEF, type), ELEMENT_TYPE_VARIABLE),
        variables_of(arena, module, token_make(TABLE_METHOD, method), ELEMENT_METHOD_VARIABLE)};
}

const Type *type_standing_for(Arena *arena, const Type *argument, const Type *variable)
{
    if (!argument)
        return NULL;
    Type copy = *argument;
    copy.parameter = variable;
    return keep(arena, copy);
}

void type_mark_arguments(Arena *arena, const Type *type)
{
    TypeList variables = variables_of(arena, type->module, type->token, ELEMENT_TYPE_VARIABLE);
    for (uint32_t i = 0; i < variables.count && i < type->arguments.count; i++)
        type->arguments.items[i] =
            type_standing_for(arena, type->arguments.items[i], variables.items[i]);
}

typedef struct TypeReader {
    Arena *arena;
    DebugModule *module;
    const Generics *generics;
} TypeReader;

static const Type *read_type(const TypeReader *reader, Span bytes);

/* Passing over a type first checks all of it, and bounds its depth. */
static TypeList read_types(const TypeReader *reader, Cursor *signature, uint32_t count)
{
    TypeList list = type_list_create(reader->arena, count);
    for (uint32_t i = 0; i < count; i++) {
        Span bytes = signature_skip_type(signature);
        list.items[i] = read_type(reader, signature->failed ? (Span){0} : bytes);
    }
    return list;
}

static const Type *read_named(const TypeReader *reader, ElementType element, Cursor *signature,
                              bool is_generic)
{
    Type type = {element, reader->module, .token = signature_type_token(signature)};
    if (is_generic)
        type.arguments = read_types(reader, signature, cursor_count(signature));
    return type_named(reader->arena, type);
}

static const Type *read_variable(const TypeReader *reader, ElementType element, uint32_t index)
{
    TypeList known =
        element == ELEMENT_TYPE_VARIABLE ? reader->generics->of_type : reader->generics->of_method;
    return index < known.count && known.items[index]
               ? known.items[index]
               : keep(reader->arena, (Type){element, .number = index});
}

static const Type *read_type(const TypeReader *reader, Span bytes)
{
    Cursor signature = cursor_over(bytes);
    signature_skip_modifiers(&signature);
    ElementType element = cursor_u8(&signature);
    switch (element) {
    case ELEMENT_PINNED:
    case ELEMENT_SENTINEL:
        return read_type(reader, cursor_rest(&signature));
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY: {
        const Type *inner = read_type(reader, signature_skip_type(&signature));
        uint32_t rank = element == ELEMENT_ARRAY ? cursor_compressed(&signature) : 1;
        return type_around(reader->arena, element, inner, MINIMUM(rank, UINT8_MAX));
    }
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return read_named(reader, element, &signature, false);
    case ELEMENT_GENERIC_INSTANCE:
        element = cursor_u8(&signature) == ELEMENT_VALUE_TYPE ? ELEMENT_VALUE_TYPE : ELEMENT_CLASS;
        return read_named(reader, element, &signature, true);
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        return read_variable(reader, element, cursor_compressed(&signature));
    case ELEMENT_FUNCTION_POINTER:
        return type_around(reader->arena, ELEMENT_POINTER, type_primitive(ELEMENT_VOID), 1);
    default:
        return type_primitive(type_primitive(element) ? element : ELEMENT_OBJECT);
    }
}

const Type *type_from_signature(Arena *arena, DebugModule *module, Cursor *signature,
                                const Generics *generics)
{
    return read_types(&(TypeReader){arena, module, generics}, signature, 1).items[0];
}

/* A TypeRef does not say whether it names a value type. Only a base, an interface or an import is
 * named so, and for those it makes no difference. */
const Type *type_from_token(Arena *arena, DebugModule *module, Token token,
                            const Generics *generics)
{
    if (token_table(token) != TABLE_TYPE_SPEC)
        return token_row(token) ? type_named(arena, (Type){ELEMENT_CLASS, module, .token = token})
                                : NULL;
    Cursor signature = cursor_over(
        metadata_blob(debug_module_metadata(module), TYPE_SPEC_SIGNATURE, token_row(token)));
    return type_from_signature(arena, module, &signature, generics);
}

Signature signature_read(Arena *arena, DebugModule *module, Span blob, const Generics *generics)
{
    Cursor cursor = cursor_over(blob);
    MethodHead head = signature_method_head(&cursor);
    TypeList all =
        read_types(&(TypeReader){arena, module, generics}, &cursor, head.parameter_count + 1);
    return (Signature){all.items[0], {all.items + 1, head.parameter_count}, head.generic_count};
}

Signature signature_of_method(Arena *arena, DebugModule *module, uint32_t method,
                              const Generics *generics)
{
    Span blob = metadata_blob(debug_module_metadata(module), METHOD_SIGNATURE, method);
    return signature_read(arena, module, blob, generics);
}

/* Comparing. */

static bool is_named(const Type *type)
{
    return type && type->module &&
           (type->element == ELEMENT_CLASS || type->element == ELEMENT_VALUE_TYPE);
}

/* A TypeRef is taken to match any definition with the same name. */
static bool same_definition(const Type *a, const Type *b)
{
    if (token_table(a->token) == TABLE_TYPE_DEF && token_table(b->token) == TABLE_TYPE_DEF)
        return a->module == b->module && a->token == b->token;
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0};
    name_type_token(&first, debug_module_metadata(a->module), a->token);
    name_type_token(&second, debug_module_metadata(b->module), b->token);
    return span_equal(buffer_span(&first), buffer_span(&second));
}

bool type_equal(const Type *a, const Type *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->arguments.count != b->arguments.count ||
        !(is_named(a) && is_named(b) ? same_definition(a, b)
                                     : a->element == b->element && a->number == b->number))
        return false;
    for (uint32_t i = 0; i < a->arguments.count; i++)
        if (!type_equal(a->arguments.items[i], b->arguments.items[i]))
            return false;
    return true;
}

bool type_is(const Type *type, const char *space, const char *name)
{
    return is_named(type) &&
           metadata_type_is(debug_module_metadata(type->module), type->token, space, name);
}

bool type_is_value(const Type *type)
{
    return type && (type->element == ELEMENT_VALUE_TYPE || type->element == ELEMENT_POINTER ||
                    (type_keyword(type) && type->element != ELEMENT_STRING &&
                     type->element != ELEMENT_OBJECT));
}

const Type *type_nullable_of(const Type *type)
{
    return type_is(type, "System", "Nullable`1") ? type_inner(type) : NULL;
}

/* Tuples. */

uint32_t type_tuple_size(const Type *type)
{
    char name[] = "ValueTuple`0";
    uint32_t count = type ? type->arguments.count : 0;
    name[sizeof name - 2] = (char)('0' + count % 10);
    if (!count || !type_is(type, "System", name))
        return 0;
    if (count <= TUPLE_REST)
        return count;
    uint32_t rest = type_tuple_size(type->arguments.items[TUPLE_REST]);
    return rest ? TUPLE_REST + rest : 0;
}

const Type *type_tuple_element(const Type *tuple, uint32_t index)
{
    for (; index >= TUPLE_REST; index -= TUPLE_REST)
        tuple = tuple->arguments.items[TUPLE_REST];
    return tuple->arguments.items[index];
}

/* The list has the names of each tuple in turn, an outer one before those within it. */
static const Type *take_names(Arena *arena, const Type *type, Cursor *list,
                              Span (*take_name)(Cursor *))
{
    if (!type || !type->arguments.count || !cursor_remaining(list))
        return type;
    Type named = *type;
    uint32_t size = type_tuple_size(type);
    Span *names = ARENA_NEW(arena, Span, size + 1);
    for (uint32_t i = 0; i < size; i++) {
        names[i] = take_name(list);
        if (names[i].size)
            named.names = names;
    }
    named.arguments = type_list_create(arena, type->arguments.count);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        named.arguments.items[i] = take_names(arena, type->arguments.items[i], list, take_name);
    return keep(arena, named);
}

const Type *type_with_recorded_names(Arena *arena, const Type *type, Span record)
{
    Cursor list = cursor_over(record);
    return take_names(arena, type, &list, cursor_terminated);
}

const Type *type_with_declared_names(Arena *arena, const Type *type, const Metadata *metadata,
                                     Token owner)
{
    uint32_t row = metadata_find_attribute(metadata, owner, "System.Runtime.CompilerServices",
                                           "TupleElementNamesAttribute");
    Cursor list = serialised_arguments(metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
    cursor_u32(&list); /* Their count. */
    return take_names(arena, type, &list, serialised_string);
}

const Type *type_copy(Arena *arena, const Type *type)
{
    if (!type || type_keyword(type))
        return type ? type_primitive(type->element) : NULL;
    Type *copy = ARENA_NEW(arena, Type, 1);
    *copy = (Type){type->element, type->module, type->token, type->number,
                   .arguments = type_list_create(arena, type->arguments.count)};
    for (uint32_t i = 0; i < type->arguments.count; i++)
        copy->arguments.items[i] = type_copy(arena, type->arguments.items[i]);
    Span *names = type->names ? ARENA_NEW(arena, Span, type_tuple_size(type) + 1) : NULL;
    for (uint32_t i = 0; names && i < type_tuple_size(type); i++)
        names[i] = arena_copy(arena, type->names[i]);
    copy->names = names;
    return copy;
}

TypeList method_spec_arguments(Arena *arena, DebugModule *module, uint32_t row,
                               const Generics *generics)
{
    Cursor signature =
        cursor_at(metadata_blob(debug_module_metadata(module), METHOD_SPEC_INSTANTIATION, row), 1);
    TypeList arguments = type_list_create(arena, cursor_count(&signature));
    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] = type_from_signature(arena, module, &signature, generics);
    return arguments;
}

Signature signature_of_call(Arena *arena, DebugModule *module, Token callee,
                            const Generics *generics)
{
    const Metadata *metadata = debug_module_metadata(module);
    Generics own = {0};
    if (token_table(callee) == TABLE_METHOD_SPEC) {
        own.of_method = method_spec_arguments(arena, module, token_row(callee), generics);
        callee = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(callee));
    }
    Token parent = token_table(callee) == TABLE_MEMBER_REF
                       ? metadata_token(metadata, MEMBER_REF_PARENT, token_row(callee))
                       : 0;
    if (token_table(parent) == TABLE_TYPE_SPEC)
        own.of_type = type_from_token(arena, module, parent, generics)->arguments;
    return signature_read(arena, module, metadata_call_signature(metadata, callee), &own);
}
