/* The signatures by which an image refers to types and members. */
#include "format/r2r/parts.h"

enum {
    MEMBER_HAS_ARGUMENTS = 0x04,
    MEMBER_BY_SLOT = 0x08,
    MEMBER_BY_REFERENCE = 0x10,
    MEMBER_CONSTRAINED = 0x20,
    MEMBER_HAS_OWNER = 0x40,
    MEMBER_HAS_MODULE = 0x80,
    FIXUP_HAS_MODULE = 0x80,
};

static void skip_types(Cursor *signature, uint32_t count, unsigned depth);

static void skip_numbers(Cursor *signature)
{
    for (uint32_t left = cursor_count(signature); left > 0; left--)
        cursor_compressed(signature);
}

static void skip_type(Cursor *signature, unsigned depth)
{
    uint8_t element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        cursor_compressed(signature);
        break;
    case ELEMENT_IN_MODULE:
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        cursor_compressed(signature);
        skip_types(signature, 1, depth);
        break;
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_NATIVE_LAYOUT:
        skip_types(signature, 1, depth);
        break;
    case ELEMENT_ARRAY:
        skip_types(signature, 1, depth);
        cursor_compressed(signature); /* The rank, then sizes and lower bounds. */
        skip_numbers(signature);
        skip_numbers(signature);
        break;
    case ELEMENT_GENERIC_INSTANCE:
        skip_types(signature, 1, depth);
        skip_types(signature, cursor_count(signature), depth);
        break;
    case ELEMENT_FUNCTION_POINTER:
        skip_types(signature, signature_method_head(signature).parameter_count + 1, depth);
        break;
    default:
        if (element != ELEMENT_CANONICAL && !element_type_name(element))
            cursor_fail(signature);
    }
}

static void skip_types(Cursor *signature, uint32_t count, unsigned depth)
{
    if (depth >= SIGNATURE_MAX_DEPTH)
        cursor_fail(signature);
    while (count-- > 0 && !signature->failed)
        skip_type(signature, depth + 1);
}

static Span read_since(const Cursor *signature, size_t start)
{
    return span_skip(span_make(signature->bytes.data, signature->offset), start);
}

Span r2r_skip_type(Cursor *signature)
{
    size_t start = signature->offset;
    skip_types(signature, 1, 0);
    return read_since(signature, start);
}

static Span skip_arguments(Cursor *signature)
{
    size_t start = signature->offset;
    skip_types(signature, cursor_count(signature), 0);
    return read_since(signature, start);
}

R2rMember r2r_read_member(Cursor *signature, R2rScope scope, Table table)
{
    R2rMember member = {.owner_scope = scope, .argument_scope = {scope.outer, scope.outer}};
    uint32_t flags = cursor_compressed(signature);
    if (flags & MEMBER_HAS_MODULE)
        member.owner_scope.module = member.argument_scope.module = cursor_compressed(signature);
    if (flags & MEMBER_HAS_OWNER)
        member.owner = r2r_skip_type(signature);
    uint32_t row = cursor_compressed(signature);
    if (flags & MEMBER_BY_SLOT || !row || row > TOKEN_MAX_ROW)
        cursor_fail(signature);
    member.definition =
        (R2rMethod){member.owner_scope.module,
                    token_make(flags & MEMBER_BY_REFERENCE ? TABLE_MEMBER_REF : table, row)};
    if (flags & MEMBER_HAS_ARGUMENTS)
        member.arguments = skip_arguments(signature);
    if (flags & MEMBER_CONSTRAINED)
        r2r_skip_type(signature);
    return member;
}

/* In an instantiation's signature, a MethodDef token belongs to the module of the declaring
 * type. */
R2rMember r2r_read_instance(Cursor *signature)
{
    R2rMember member = r2r_read_member(signature, (R2rScope){0}, TABLE_METHOD);
    Cursor owner = cursor_over(member.owner);
    if (token_table(member.definition.token) == TABLE_METHOD &&
        cursor_u8(&owner) == ELEMENT_IN_MODULE)
        member.definition.module = cursor_compressed(&owner);
    return member;
}

unsigned r2r_read_fixup(Cursor *signature, R2rScope *scope)
{
    unsigned kind = cursor_u8(signature);
    scope->module = scope->outer = kind & FIXUP_HAS_MODULE ? cursor_compressed(signature) : 0;
    return kind & ~(unsigned)FIXUP_HAS_MODULE;
}
