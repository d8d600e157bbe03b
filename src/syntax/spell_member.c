/* References to fields and methods, and the signatures of `calli`. */
#include "syntax/spell_member.h"

#include "format/metadata/module.h"
#include "syntax/phrase.h"
#include "syntax/soundness.h"

/* The member whose name and signature stand for the token in text. */
static Token spelled_member(const Speller *speller, Token token)
{
    if (token_table(token) == TABLE_METHOD_SPEC)
        token = metadata_token(speller->metadata, METHOD_SPEC_METHOD, token_row(token));
    return speller->makes_sound ? nameable_member(speller->metadata, token) : token;
}

Span speller_signature(Speller *speller, Token token)
{
    token = spelled_member(speller, token);
    Table table = token_table(token);
    if (speller->makes_sound &&
        (table == TABLE_FIELD || table == TABLE_METHOD || table == TABLE_PROPERTY))
        return speller_says_all(speller, token)
                   ? declared_signature(speller->metadata, token)
                   : sound_signature(speller->metadata, token, &speller->arena);
    return table == TABLE_FIELD
               ? metadata_blob(speller->metadata, FIELD_SIGNATURE, token_row(token))
               : metadata_call_signature(speller->metadata, token);
}

void spell_signature_key(Speller *speller, Buffer *key, Token member)
{
    Cursor signature = cursor_over(speller_signature(speller, member));
    MethodHead head = member_is_field(speller->metadata, member)
                          ? (MethodHead){.convention = cursor_u8(&signature)}
                          : signature_method_head(&signature);
    buffer_u8(key, head.convention);
    buffer_u32(key, head.generic_count);
    spell_parameter_types(speller, key, &signature, head.parameter_count + 1);
}

bool member_is_field(const Metadata *metadata, Token member)
{
    if (token_table(member) != TABLE_MEMBER_REF)
        return token_table(member) == TABLE_FIELD;
    return span_at(metadata_call_signature(metadata, member), 0) == SIGNATURE_FIELD;
}

static Token declaring_type(const Metadata *metadata, Token member)
{
    Column list = token_table(member) == TABLE_FIELD ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS;
    return token_make(TABLE_TYPE_DEF, metadata_list_owner(metadata, list, token_row(member)));
}

/* Whether a MemberRef matches a global member. If not, its owner must be printed, or the assembler
 * would take the name for a typing mistake. */
static bool names_global_member(const Metadata *metadata, uint32_t reference)
{
    Span name = metadata_string(metadata, MEMBER_REF_NAME, reference);
    Span signature = metadata_blob(metadata, MEMBER_REF_SIGNATURE, reference);
    bool is_field = signature_is_field(signature);
    ROWS_EACH (row, metadata_list(metadata, is_field ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS,
                                  token_row(GLOBAL_TYPE)))
        if (span_equal(metadata_string(metadata, is_field ? FIELD_NAME : METHOD_NAME, row), name) &&
            span_equal(metadata_blob(metadata, is_field ? FIELD_SIGNATURE : METHOD_SIGNATURE, row),
                       signature))
            return true;
    return false;
}

/* `Owner::Name`. A call with variable arguments has the method's definition for its parent. */
static void spell_qualified_name(Speller *speller, Buffer *text, Token member)
{
    const Metadata *metadata = speller->metadata;
    uint32_t reference = token_table(member) == TABLE_MEMBER_REF ? token_row(member) : 0;
    Token owner = reference ? metadata_token(metadata, MEMBER_REF_PARENT, reference) : member;
    Token definition = !reference || token_table(owner) == TABLE_METHOD ? owner : 0;
    if (definition)
        owner = declaring_type(metadata, definition);
    if (owner != GLOBAL_TYPE || (!definition && !names_global_member(metadata, reference))) {
        spell_token(speller, text, owner);
        buffer_text(text, "::");
    }
    if (definition)
        spell_declared_name(speller, text, definition);
    else
        (member_is_field(metadata, member) ? speller_name : spell_method_name)(
            speller, text, metadata_string(metadata, MEMBER_REF_NAME, reference));
}

typedef struct GenericContext {
    Rows type, method;
} GenericContext;

static GenericContext swap_context(Speller *speller, GenericContext next)
{
    GenericContext previous = {speller->type_parameters, speller->method_parameters};
    speller->type_parameters = next.type;
    speller->method_parameters = next.method;
    return previous;
}

static bool belongs_to_generic_instance(const Metadata *metadata, Token member)
{
    Token owner = metadata_token(metadata, MEMBER_REF_PARENT,
                                 token_table(member) == TABLE_MEMBER_REF ? token_row(member) : 0);
    Cursor type =
        cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE,
                                  token_table(owner) == TABLE_TYPE_SPEC ? token_row(owner) : 0));
    return cursor_peek(&type) == ELEMENT_GENERIC_INSTANCE;
}

static bool names_generics(const Speller *speller)
{
    return dialect_conventions(&speller->dialect)->names_generics_in_references;
}

/* Generic variables in a member's signature belong to that member and its type, so they print as
 * numbers. ildasm names them as in the referring code, unless the type is a generic instance. */
static GenericContext context_of_signature(const Speller *speller, Token member)
{
    if (!names_generics(speller))
        return (GenericContext){0};
    bool is_foreign = belongs_to_generic_instance(speller->metadata, member);
    return (GenericContext){is_foreign ? (Rows){0} : speller->type_parameters,
                            speller->method_parameters};
}

/* Prints one type of a member's signature; or, if `count` is given, that many in parentheses. */
static void spell_part_of(Speller *speller, Buffer *text, Token member, Cursor *signature,
                          const uint32_t *count)
{
    GenericContext outer = swap_context(speller, context_of_signature(speller, member));
    bool used_context = speller->used_context;
    if (count)
        spell_parameter_types(speller, text, signature, *count);
    else
        spell_type(speller, text, signature);
    swap_context(speller, outer);
    speller->used_context = used_context || (names_generics(speller) && speller->used_context);
}

void spell_field(Speller *speller, Buffer *text, Token field)
{
    Cursor signature = cursor_at(speller_signature(speller, field), 1);
    spell_part_of(speller, text, field, &signature, NULL);
    buffer_char(text, ' ');
    spell_qualified_name(speller, text, field);
}

static void spell_instantiation(Speller *speller, Buffer *text, uint32_t method_spec)
{
    Cursor types =
        cursor_at(metadata_blob(speller->metadata, METHOD_SPEC_INSTANTIATION, method_spec), 1);
    buffer_char(text, '<');
    for (uint32_t i = 0, count = cursor_count(&types); i < count && !types.failed; i++) {
        if (i)
            buffer_char(text, ',');
        spell_type(speller, text, &types);
    }
    buffer_char(text, '>');
    speller->failed |= types.failed;
}

/* Without its `...`, a call that passes nothing more would read as the method's definition. */
static void mark_empty_vararg_call(const Metadata *metadata, Buffer *text, Token method)
{
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT,
                                  token_table(method) == TABLE_MEMBER_REF ? token_row(method) : 0);
    if (token_table(parent) == TABLE_METHOD &&
        signature_call_shape(metadata_call_signature(metadata, parent)).arguments ==
            signature_call_shape(metadata_call_signature(metadata, method)).arguments)
        buffer_insert(text, text->size - 1,
                      text->data[text->size - 2] == '(' ? SPAN("...") : SPAN(", ..."));
}

void spell_method(Speller *speller, Buffer *text, Token token)
{
    uint32_t spec = token_table(token) == TABLE_METHOD_SPEC ? token_row(token) : 0;
    Token method = spelled_member(speller, token);
    GenericContext outer = {speller->type_parameters, speller->method_parameters};
    if (spec && names_generics(speller))
        speller->method_parameters = (Rows){0};
    Cursor signature = cursor_over(speller_signature(speller, method));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(text, PHRASES_CONVENTION, head.convention & ~(unsigned)SIGNATURE_GENERIC);
    spell_part_of(speller, text, method, &signature, NULL);
    buffer_char(text, ' ');
    spell_qualified_name(speller, text, method);
    if (names_generics(speller))
        swap_context(speller, context_of_signature(speller, method));
    if (spec)
        spell_instantiation(speller, text, spec);
    else if (head.generic_count)
        buffer_format(text, "<[%u]>", head.generic_count);
    spell_part_of(speller, text, method, &signature, &head.parameter_count);
    mark_empty_vararg_call(speller->metadata, text, method);
    swap_context(speller, outer);
}

void spell_own_method(Speller *speller, Buffer *text, Token method)
{
    Cursor signature = cursor_over(speller_signature(speller, method));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(text, PHRASES_CONVENTION, head.convention & ~(unsigned)SIGNATURE_GENERIC);
    spell_type(speller, text, &signature);
    buffer_char(text, ' ');
    /* A global method needs its owner, or it would be read as a method of the current type. */
    if (declaring_type(speller->metadata, method) == GLOBAL_TYPE) {
        spell_token(speller, text, GLOBAL_TYPE);
        buffer_text(text, "::");
    }
    spell_qualified_name(speller, text, method);
    if (head.generic_count)
        buffer_format(text, "<[%u]>", head.generic_count);
    spell_parameter_types(speller, text, &signature, head.parameter_count);
}

void spell_call_site(Speller *speller, Buffer *text, Token token)
{
    Cursor signature = cursor_over(metadata_call_signature(speller->metadata, token));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(text, PHRASES_CONVENTION, head.convention);
    spell_type(speller, text, &signature);
    spell_parameter_types(speller, text, &signature, head.parameter_count);
}
