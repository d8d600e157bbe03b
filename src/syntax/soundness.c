#include "syntax/soundness.h"

#include "base/buffer.h"
#include "base/map.h"
#include "format/metadata/flags.h"
#include "format/metadata/module.h"
#include "format/metadata/signature.h"

enum {
    /* Custom modifiers can refer to TypeSpecs so that the number to visit grows exponentially. */
    MOST_NESTED_SPECIFICATIONS = 1024
};

typedef struct Walk {
    const Metadata *metadata;
    unsigned depth, specifications;
} Walk;

static bool walk_type(Walk *walk, Cursor *signature);

static bool walk_types(Walk *walk, Cursor *signature, uint32_t count)
{
    while (count-- > 0)
        if (!walk_type(walk, signature))
            return false;
    return !signature->failed;
}

static bool walk_specification(Walk *walk, uint32_t row)
{
    Cursor signature = cursor_over(metadata_blob(walk->metadata, TYPE_SPEC_SIGNATURE, row));
    return ++walk->specifications <= MOST_NESTED_SPECIFICATIONS && walk_type(walk, &signature);
}

/* A TypeSpec in a modifier is followed only when checking a TypeSpec, where it could form a
 * cycle. */
static bool walk_modifier(Walk *walk, Token type)
{
    return !walk->specifications || token_table(type) != TABLE_TYPE_SPEC ||
           !metadata_has(walk->metadata, type) || walk_specification(walk, token_row(type));
}

static bool walk_array_shape(Cursor *signature)
{
    uint32_t rank = cursor_compressed(signature);
    for (int list = 0; list < 2; list++) {
        uint32_t count = cursor_count(signature);
        if (count > rank)
            return false;
        while (count-- > 0)
            cursor_compressed(signature);
    }
    return rank && rank <= MOST_DIMENSIONS;
}

static bool is_of_method(MethodHead head)
{
    unsigned kind = head.convention & SIGNATURE_KIND_MASK;
    return (kind <= SIGNATURE_VARARG || kind == SIGNATURE_UNMANAGED) &&
           !(head.convention & SIGNATURE_GENERIC) == !head.generic_count;
}

/* The result and the parameters of a call, which may have a sentinel among them. */
static bool walk_call(Walk *walk, Cursor *signature, MethodHead head)
{
    bool sound = is_of_method(head) && walk_type(walk, signature);
    for (uint32_t i = 0; sound && i < head.parameter_count; i++) {
        cursor_skip(signature, cursor_peek(signature) == ELEMENT_SENTINEL);
        sound = walk_type(walk, signature);
    }
    return sound;
}

static bool walk_call_site(Walk *walk, Cursor *signature)
{
    MethodHead head = signature_method_head(signature);
    return !head.generic_count && walk_call(walk, signature, head);
}

static bool walk_element(Walk *walk, Cursor *signature)
{
    uint8_t element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return token_table(signature_type_token(signature)) != TABLE_TYPE_SPEC;
    case ELEMENT_GENERIC_INSTANCE:
        return walk_type(walk, signature) && walk_types(walk, signature, cursor_count(signature));
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        return cursor_compressed(signature) <= UINT16_MAX;
    case ELEMENT_VECTOR:
    case ELEMENT_BY_REF:
    case ELEMENT_POINTER:
    case ELEMENT_PINNED:
        return walk_type(walk, signature);
    case ELEMENT_ARRAY:
        return walk_type(walk, signature) && walk_array_shape(signature);
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        return walk_modifier(walk, signature_type_token(signature)) && walk_type(walk, signature);
    case ELEMENT_FUNCTION_POINTER:
        return walk_call_site(walk, signature);
    default:
        return element_type_name(element);
    }
}

static bool walk_type(Walk *walk, Cursor *signature)
{
    bool sound = ++walk->depth < SIGNATURE_MAX_DEPTH && walk_element(walk, signature);
    walk->depth--;
    return sound && !signature->failed;
}

static bool walk_field(Walk *walk, Cursor *signature)
{
    return cursor_u8(signature) == SIGNATURE_FIELD && walk_type(walk, signature);
}

static bool type_ref_is_sound(const Metadata *metadata, Token type)
{
    for (unsigned depth = 0; token_table(type) == TABLE_TYPE_REF; depth++) {
        if (!metadata_has(metadata, type) || depth == DEEPEST_CLASS_NESTING)
            return false;
        type = metadata_token(metadata, TYPE_REF_SCOPE, token_row(type));
    }
    return !type || reference_is_sound(metadata, type);
}

static bool member_ref_is_sound(Walk *walk, uint32_t row)
{
    Token parent = metadata_token(walk->metadata, MEMBER_REF_PARENT, row);
    Cursor signature = cursor_over(metadata_blob(walk->metadata, MEMBER_REF_SIGNATURE, row));
    if (!reference_is_sound(walk->metadata, parent))
        return false;
    if (cursor_peek(&signature) == SIGNATURE_FIELD)
        return token_table(parent) != TABLE_METHOD && walk_field(walk, &signature);
    MethodHead head = signature_method_head(&signature);
    return head.generic_count <= UINT16_MAX && walk_call(walk, &signature, head);
}

Token nameable_member(const Metadata *metadata, Token token)
{
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT,
                                  token_table(token) == TABLE_MEMBER_REF ? token_row(token) : 0);
    if (token_table(parent) != TABLE_METHOD)
        return token;
    CLEANUP(buffer_deinit) Buffer fixed = {0};
    signature_fixed_part(metadata_call_signature(metadata, token), &fixed);
    bool fits = declaration_is_sound(metadata, parent) &&
                span_equal(buffer_span(&fixed), metadata_call_signature(metadata, parent));
    return fits ? token : parent;
}

static bool method_spec_is_sound(Walk *walk, uint32_t row)
{
    const Metadata *metadata = walk->metadata;
    Token method = nameable_member(metadata, metadata_token(metadata, METHOD_SPEC_METHOD, row));
    Cursor generic = cursor_over(metadata_call_signature(metadata, method));
    Cursor arguments = cursor_at(metadata_blob(metadata, METHOD_SPEC_INSTANTIATION, row), 1);
    uint32_t count = cursor_count(&arguments);
    return count && count == signature_method_head(&generic).generic_count &&
           (token_table(method) == TABLE_METHOD ? declaration_is_sound(metadata, method)
                                                : reference_is_sound(metadata, method)) &&
           walk_types(walk, &arguments, count);
}

bool reference_is_sound(const Metadata *metadata, Token token)
{
    if (!metadata_has(metadata, token))
        return false;
    Walk walk = {.metadata = metadata};
    Cursor signature;
    switch (token_table(token)) {
    case TABLE_MODULE:
        return token_row(token) == 1;
    case TABLE_TYPE_REF:
        return type_ref_is_sound(metadata, token);
    case TABLE_TYPE_SPEC:
        return walk_specification(&walk, token_row(token));
    case TABLE_MEMBER_REF:
        return member_ref_is_sound(&walk, token_row(token));
    case TABLE_METHOD_SPEC:
        return method_spec_is_sound(&walk, token_row(token));
    case TABLE_STAND_ALONE_SIG:
        signature = cursor_over(metadata_call_signature(metadata, token));
        return walk_call_site(&walk, &signature);
    default:
        return true;
    }
}

Span declared_signature(const Metadata *metadata, Token member)
{
    Column column = token_table(member) == TABLE_FIELD    ? FIELD_SIGNATURE
                    : token_table(member) == TABLE_METHOD ? METHOD_SIGNATURE
                                                          : PROPERTY_SIGNATURE;
    return metadata_blob(metadata, column, token_row(member));
}

/* The head that a method's signature must have, given its flags and its GenericParam rows. */
static MethodHead expected_head(const Metadata *metadata, Token method)
{
    bool is_static = metadata_number(metadata, METHOD_FLAGS, token_row(method)) & METHOD_STATIC;
    return (MethodHead){.convention = is_static ? 0 : SIGNATURE_HAS_THIS,
                        .generic_count =
                            rows_count(metadata_find(metadata, GENERIC_PARAM_OWNER, method))};
}

static bool head_fits(const Metadata *metadata, Token member, MethodHead head)
{
    if (token_table(member) == TABLE_PROPERTY)
        return (head.convention & (SIGNATURE_KIND_MASK | SIGNATURE_GENERIC)) == SIGNATURE_PROPERTY;
    MethodHead expected = expected_head(metadata, member);
    return is_of_method(head) && head.generic_count == expected.generic_count &&
           (head.convention & expected.convention) == expected.convention &&
           head.parameter_count <= UINT16_MAX;
}

static bool walk_declaration(const Metadata *metadata, Token member, Cursor *signature)
{
    Walk walk = {.metadata = metadata};
    if (token_table(member) == TABLE_FIELD)
        return walk_field(&walk, signature);
    MethodHead head = signature_method_head(signature);
    return head_fits(metadata, member, head) &&
           walk_types(&walk, signature, head.parameter_count + 1);
}

bool declaration_is_sound(const Metadata *metadata, Token member)
{
    Cursor signature = cursor_over(declared_signature(metadata, member));
    return walk_declaration(metadata, member, &signature);
}

bool declaration_says_all(const Metadata *metadata, Token member)
{
    Cursor signature = cursor_over(declared_signature(metadata, member));
    return walk_declaration(metadata, member, &signature) && cursor_finished(&signature);
}

bool locals_are_sound(const Metadata *metadata, Token locals)
{
    Cursor signature = cursor_over(metadata_call_signature(metadata, locals));
    bool is_of_locals = cursor_u8(&signature) == SIGNATURE_LOCALS;
    uint32_t count = cursor_count(&signature);
    return token_table(locals) == TABLE_STAND_ALONE_SIG && is_of_locals && count <= MOST_LOCALS &&
           walk_types(&(Walk){.metadata = metadata}, &signature, count);
}

/* The number of parameters needed to keep every Param row that has a name or flags. */
static uint32_t count_parameters(const Metadata *metadata, uint32_t method)
{
    uint32_t count = 0;
    ROWS_EACH (row, metadata_list(metadata, METHOD_PARAMS, method)) {
        uint32_t sequence = metadata_number(metadata, PARAM_SEQUENCE, row);
        if (sequence <= UINT8_MAX && (metadata_number(metadata, PARAM_FLAGS, row) ||
                                      metadata_string(metadata, PARAM_NAME, row).size))
            count = MAXIMUM(count, sequence);
    }
    return count;
}

static void add_method_stand_in(const Metadata *metadata, Token method, Buffer *signature)
{
    MethodHead head = expected_head(metadata, method);
    buffer_u8(signature, head.convention | (head.generic_count ? SIGNATURE_GENERIC : 0));
    if (head.generic_count)
        buffer_compressed(signature, head.generic_count);
    uint32_t count = count_parameters(metadata, token_row(method));
    buffer_compressed(signature, count);
    buffer_fill(signature, ELEMENT_OBJECT, count + 1);
}

Span sound_signature(const Metadata *metadata, Token member, Arena *arena)
{
    static const uint8_t field[] = {SIGNATURE_FIELD, ELEMENT_OBJECT};
    static const uint8_t property[] = {SIGNATURE_PROPERTY, 0, ELEMENT_OBJECT};
    if (declaration_is_sound(metadata, member))
        return declared_signature(metadata, member);
    if (token_table(member) != TABLE_METHOD)
        return token_table(member) == TABLE_FIELD ? MAP_KEY(field) : MAP_KEY(property);
    CLEANUP(buffer_deinit) Buffer stand_in = {0};
    add_method_stand_in(metadata, member, &stand_in);
    return arena_copy(arena, buffer_span(&stand_in));
}
