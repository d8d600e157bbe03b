#include "analysis/references/signature_match.h"

#include "analysis/references/resolve.h"

/* Substitution can double a type's size at each level, so depth alone would not bound the work. */
enum {
    MOST_STEPS = 1 << 16
};

typedef struct Match {
    References *references;
    unsigned depth, steps;
} Match;

typedef struct SignatureReader {
    const Metadata *metadata;
    Cursor cursor;
    const Substitution *substitution;
} SignatureReader;

static bool types_match(Match *match, SignatureReader *a, SignatureReader *b);

static SignatureReader side_over(ScopedSignature signature)
{
    return (SignatureReader){signature.metadata, cursor_over(signature.bytes),
                             signature.substitution};
}

/* Consumes the generic variable at the cursor, and returns a reader of its type argument. */
static SignatureReader take_argument(SignatureReader *side)
{
    const Substitution *substitution = side->substitution;
    SignatureReader argument = {substitution->metadata, cursor_over(substitution->arguments),
                                substitution->outer};
    cursor_u8(&side->cursor);
    uint32_t index = cursor_compressed(&side->cursor);
    if (index >= cursor_count(&argument.cursor))
        cursor_fail(&argument.cursor);
    while (index-- > 0 && !argument.cursor.failed)
        signature_skip_type(&argument.cursor);
    return argument;
}

static Span name_part(const Metadata *metadata, Token type, Column of_def, Column of_ref)
{
    return metadata_string(metadata, token_table(type) == TABLE_TYPE_DEF ? of_def : of_ref,
                           token_row(type));
}

static bool names_match(const Metadata *a, Token in_a, const Metadata *b, Token in_b)
{
    return span_equal(name_part(a, in_a, TYPE_DEF_NAME, TYPE_REF_NAME),
                      name_part(b, in_b, TYPE_DEF_NAME, TYPE_REF_NAME)) &&
           span_equal(name_part(a, in_a, TYPE_DEF_NAMESPACE, TYPE_REF_NAMESPACE),
                      name_part(b, in_b, TYPE_DEF_NAMESPACE, TYPE_REF_NAMESPACE));
}

static SignatureReader specified(const SignatureReader *side, Token type)
{
    Span bytes = metadata_blob(side->metadata, TYPE_SPEC_SIGNATURE, token_row(type));
    return side_over((ScopedSignature){side->metadata, bytes, side->substitution});
}

/* A type that does not resolve matches by name alone, since it is reported separately. */
static bool tokens_match(Match *match, SignatureReader *a, SignatureReader *b)
{
    Token in_a = signature_type_token(&a->cursor), in_b = signature_type_token(&b->cursor);
    if (token_table(in_a) == TABLE_TYPE_SPEC || token_table(in_b) == TABLE_TYPE_SPEC) {
        SignatureReader inner_a = specified(a, in_a), inner_b = specified(b, in_b);
        return token_table(in_a) == token_table(in_b) && types_match(match, &inner_a, &inner_b);
    }
    if (!names_match(a->metadata, in_a, b->metadata, in_b))
        return false;
    Resolved one = resolve_type(match->references, a->metadata, in_a);
    Resolved other = resolve_type(match->references, b->metadata, in_b);
    return !one.row || !other.row || (one.metadata == other.metadata && one.row == other.row);
}

static bool numbers_match(SignatureReader *a, SignatureReader *b)
{
    return cursor_compressed(&a->cursor) == cursor_compressed(&b->cursor);
}

static bool number_lists_match(Match *match, SignatureReader *a, SignatureReader *b)
{
    uint32_t count = cursor_count(&a->cursor);
    bool same = count == cursor_count(&b->cursor) &&
                effort_spend(references_effort(match->references), count);
    while (same && count-- > 0)
        same = numbers_match(a, b);
    return same;
}

static bool type_lists_match(Match *match, SignatureReader *a, SignatureReader *b)
{
    uint32_t count = cursor_count(&a->cursor);
    bool same = count == cursor_count(&b->cursor);
    while (same && count-- > 0)
        same = types_match(match, a, b);
    return same;
}

static bool methods_match(Match *match, SignatureReader *call, SignatureReader *method)
{
    MethodHead given = signature_method_head(&call->cursor);
    MethodHead declared = signature_method_head(&method->cursor);
    if (given.convention != declared.convention || given.generic_count != declared.generic_count ||
        given.parameter_count < declared.parameter_count)
        return false;
    for (uint32_t i = 0; i <= declared.parameter_count; i++)
        if (!types_match(match, call, method))
            return false;
    return given.parameter_count == declared.parameter_count ||
           cursor_peek(&call->cursor) == ELEMENT_SENTINEL;
}

static bool is_at_substituted(const SignatureReader *side)
{
    return side->substitution && cursor_peek(&side->cursor) == ELEMENT_TYPE_VARIABLE;
}

static bool elements_match(Match *match, SignatureReader *a, SignatureReader *b)
{
    SignatureReader *side = is_at_substituted(b) ? b : a;
    if (is_at_substituted(side)) {
        SignatureReader argument = take_argument(side);
        effort_spend(references_effort(match->references), argument.cursor.offset);
        return types_match(match, side == a ? &argument : a, side == b ? &argument : b);
    }
    uint8_t element = cursor_u8(&a->cursor);
    if (element != cursor_u8(&b->cursor))
        return false;
    switch (element) {
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        return tokens_match(match, a, b) && types_match(match, a, b);
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return tokens_match(match, a, b);
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_PINNED:
    case ELEMENT_SENTINEL:
        return types_match(match, a, b);
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        return numbers_match(a, b);
    case ELEMENT_ARRAY: /* Its rank, its sizes and its lower bounds. */
        return types_match(match, a, b) && numbers_match(a, b) && number_lists_match(match, a, b) &&
               number_lists_match(match, a, b);
    case ELEMENT_GENERIC_INSTANCE:
        return types_match(match, a, b) && type_lists_match(match, a, b);
    case ELEMENT_FUNCTION_POINTER:
        return methods_match(match, a, b);
    default:
        return true;
    }
}

static bool types_match(Match *match, SignatureReader *a, SignatureReader *b)
{
    if (match->depth > SIGNATURE_MAX_DEPTH || ++match->steps > MOST_STEPS ||
        !effort_step(references_effort(match->references)))
        return false;
    match->depth++;
    bool same = elements_match(match, a, b);
    match->depth--;
    return same && !a->cursor.failed && !b->cursor.failed;
}

bool signatures_match(References *references, ScopedSignature reference, ScopedSignature definition)
{
    Match match = {.references = references};
    SignatureReader a = side_over(reference), b = side_over(definition);
    if (!signature_is_field(reference.bytes))
        return methods_match(&match, &a, &b);
    return cursor_u8(&a.cursor) == cursor_u8(&b.cursor) && types_match(&match, &a, &b);
}
