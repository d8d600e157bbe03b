/* Types and members as short text: `Space.Outer.Inner<int32>.Method`. */
#include "format/metadata/module.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "syntax/precompiled/parts.h"

enum {
    /* Limits on a name, counted in bytes and in recursion steps, since some steps print nothing.
     * TypeSpecs can refer to each other so that a name grows exponentially, and any number of
     * methods can share it. Once an image's budget for long names is spent, names are cut at
     * USUAL_NAME. */
    LONGEST_NAME = 1 << 14,
    USUAL_NAME = 512,
    MOST_DIMENSIONS = 32,
};

typedef struct Namer {
    R2rImage *image; /* Null when naming from `metadata` alone. */
    const Metadata *metadata;
    Buffer *text;
    size_t start;
    unsigned depth, steps;
    bool is_cut_off;

    /* The GenericParam rows of `metadata` whose names stand for !0… and !!0…. */
    Rows type_parameters, method_parameters;
} Namer;

static void name_type(Namer *namer, Cursor *signature, R2rScope scope);
static void name_type_token(Namer *namer, R2rScope scope, Token type);

static Namer namer_for(R2rImage *image, Buffer *text)
{
    return (Namer){.image = image, .text = text, .start = text->size};
}

static const Metadata *metadata_of(const Namer *namer, uint32_t module)
{
    return namer->image ? r2r_module_metadata(namer->image, module) : namer->metadata;
}

static size_t longest_name(const Namer *namer)
{
    return !namer->image || effort_is_left(&namer->image->long_names) ? LONGEST_NAME : USUAL_NAME;
}

static size_t size_so_far(const Namer *namer)
{
    return MAXIMUM(namer->text->size - namer->start, namer->steps);
}

static void pay_if_long(const Namer *namer, size_t added)
{
    if (namer->image && size_so_far(namer) > USUAL_NAME)
        effort_spend(&namer->image->long_names, added);
}

/* Enters one level of recursion. If it succeeds, the caller must decrement `depth` afterwards. */
static bool step_in(Namer *namer)
{
    namer->steps++;
    pay_if_long(namer, EFFORT_OF_STEP);
    if (!namer->is_cut_off &&
        (namer->depth >= SIGNATURE_MAX_DEPTH || size_so_far(namer) > longest_name(namer))) {
        buffer_text(namer->text, "...");
        namer->is_cut_off = true;
    }
    namer->depth += !namer->is_cut_off;
    return !namer->is_cut_off;
}

static void add_word(const Namer *namer, Span word)
{
    size_t shown = MINIMUM(word.size, longest_name(namer));
    spell_printable(namer->text, span_make(word.data, shown));
    buffer_text(namer->text, shown < word.size ? "..." : "");
    pay_if_long(namer, shown);
}

static void name_by_number(Namer *namer, uint32_t module, Token token)
{
    buffer_char(namer->text, '[');
    add_word(namer, namer->image ? r2r_module_name(namer->image, module) : (Span){0});
    buffer_format(namer->text, "]0x%08x", token);
}

/* A name for matching, which has no image, keeps its arity: only that tells Func`1 from Func`2. */
static Span without_arity(const Namer *namer, Span name)
{
    size_t mark = span_find_last(name, '`');
    return namer->image && isdigit(span_at(name, mark + 1)) ? span_make(name.data, mark) : name;
}

static void name_plain_type(Namer *namer, R2rScope scope, const Metadata *metadata, Token type)
{
    uint32_t row = token_row(type);
    bool is_defined = token_table(type) == TABLE_TYPE_DEF;
    Token around = is_defined ? token_make(TABLE_TYPE_DEF, metadata_enclosing_type(metadata, row))
                              : metadata_token(metadata, TYPE_REF_SCOPE, row);
    if (token_table(around) == token_table(type)) {
        name_type_token(namer, scope, around);
        buffer_char(namer->text, '.');
    }
    Span space =
        metadata_string(metadata, is_defined ? TYPE_DEF_NAMESPACE : TYPE_REF_NAMESPACE, row);
    add_word(namer, space);
    buffer_text(namer->text, space.size ? "." : "");
    Span name = metadata_string(metadata, is_defined ? TYPE_DEF_NAME : TYPE_REF_NAME, row);
    add_word(namer, without_arity(namer, name));
}

static void name_type_token(Namer *namer, R2rScope scope, Token type)
{
    if (!step_in(namer))
        return;
    const Metadata *metadata = metadata_of(namer, scope.module);
    Table table = token_table(type);
    if (!metadata || !metadata_has(metadata, type) ||
        (table != TABLE_TYPE_SPEC && table != TABLE_TYPE_DEF && table != TABLE_TYPE_REF)) {
        name_by_number(namer, scope.module, type);
    } else if (table == TABLE_TYPE_SPEC) {
        Cursor specification =
            cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, token_row(type)));
        name_type(namer, &specification, (R2rScope){scope.module, scope.module});
    } else {
        name_plain_type(namer, scope, metadata, type);
    }
    namer->depth--;
}

static void name_types(Namer *namer, Cursor *signature, R2rScope scope, uint32_t count,
                       const char brackets[2])
{
    buffer_char(namer->text, brackets[0]);
    for (uint32_t i = 0; i < count && !signature->failed && !namer->is_cut_off; i++) {
        buffer_text(namer->text, i ? ", " : "");
        name_type(namer, signature, scope);
    }
    buffer_char(namer->text, brackets[1]);
}

static void name_variable(Namer *namer, bool of_method, uint32_t number)
{
    uint32_t row = rows_at(of_method ? namer->method_parameters : namer->type_parameters, number);
    if (row)
        add_word(namer, metadata_string(namer->metadata, GENERIC_PARAM_NAME, row));
    else
        buffer_format(namer->text, "%s%u", of_method ? "!!" : "!", number);
}

static void name_array(Namer *namer, Cursor *signature, R2rScope scope)
{
    Cursor whole = cursor_at(signature->bytes, signature->offset - 1);
    name_type(namer, signature, scope);
    uint32_t rank = cursor_compressed(signature);
    buffer_text(namer->text, rank > 1 ? "[" : "[*");
    buffer_fill(namer->text, ',', MINIMUM(rank - 1, MOST_DIMENSIONS));
    buffer_char(namer->text, ']');
    r2r_skip_type(&whole);
    *signature = whole;
}

static void name_suffixed(Namer *namer, Cursor *signature, R2rScope scope, const char *suffix)
{
    name_type(namer, signature, scope);
    buffer_text(namer->text, suffix);
}

static void name_function_pointer(Namer *namer, Cursor *signature, R2rScope scope)
{
    uint32_t count = signature_method_head(signature).parameter_count;
    name_suffixed(namer, signature, scope, " *");
    name_types(namer, signature, scope, count, "()");
}

static void name_element(Namer *namer, Cursor *signature, R2rScope scope)
{
    uint8_t element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        name_type_token(namer, scope, signature_type_token(signature));
        break;
    case ELEMENT_IN_MODULE:
        name_type(namer, signature, (R2rScope){cursor_compressed(signature), scope.outer});
        break;
    case ELEMENT_GENERIC_INSTANCE:
        name_type(namer, signature, scope);
        name_types(namer, signature, (R2rScope){scope.outer, scope.outer}, cursor_count(signature),
                   "<>");
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        name_variable(namer, element == ELEMENT_METHOD_VARIABLE, cursor_compressed(signature));
        break;
    case ELEMENT_VECTOR:
        name_suffixed(namer, signature, scope, "[]");
        break;
    case ELEMENT_BY_REF:
    case ELEMENT_POINTER:
        name_suffixed(namer, signature, scope, element == ELEMENT_POINTER ? "*" : "&");
        break;
    case ELEMENT_ARRAY:
        name_array(namer, signature, scope);
        break;
    case ELEMENT_FUNCTION_POINTER:
        name_function_pointer(namer, signature, scope);
        break;
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        cursor_compressed(signature);
        name_type(namer, signature, scope);
        break;
    case ELEMENT_NATIVE_LAYOUT:
        name_suffixed(namer, signature, scope, " (native)");
        break;
    case ELEMENT_CANONICAL:
        buffer_text(namer->text, "__Canon");
        break;
    default:
        if (!spell_item(namer->text, PHRASES_ELEMENT, element))
            cursor_fail(signature);
    }
}

static void name_type(Namer *namer, Cursor *signature, R2rScope scope)
{
    if (!step_in(namer))
        return;
    name_element(namer, signature, scope);
    buffer_text(namer->text, signature->failed ? "?" : "");
    namer->depth--;
}

void r2r_name_type(R2rImage *image, Buffer *text, Cursor *signature, R2rScope scope)
{
    Namer namer = namer_for(image, text);
    name_type(&namer, signature, scope);
}

static void name_parameters_of(Namer *namer, bool of_method)
{
    uint32_t count = rows_count(of_method ? namer->method_parameters : namer->type_parameters);
    for (uint32_t i = 0; i < count && !namer->is_cut_off; i++) {
        buffer_text(namer->text, i ? ", " : "<");
        if (!step_in(namer))
            break;
        name_variable(namer, of_method, i);
        namer->depth--;
    }
    buffer_text(namer->text, count && !namer->is_cut_off ? ">" : "");
}

static Token owner_of(const Metadata *metadata, Token member)
{
    if (token_table(member) == TABLE_FIELD)
        return token_make(TABLE_TYPE_DEF,
                          metadata_list_owner(metadata, TYPE_DEF_FIELDS, token_row(member)));
    Token owner = metadata_method_owner(metadata, member);
    return token_table(owner) == TABLE_METHOD ? metadata_method_owner(metadata, owner) : owner;
}

static Span name_alone(const Metadata *metadata, Token member)
{
    Table table = token_table(member);
    Column column = table == TABLE_FIELD    ? FIELD_NAME
                    : table == TABLE_METHOD ? METHOD_NAME
                                            : MEMBER_REF_NAME;
    return metadata_string(metadata, column, token_row(member));
}

/* Generic variables in a member's type arguments belong to the caller, so they print as numbers. */
static void name_outside_member(const Namer *namer, Span types, R2rScope scope, bool is_list)
{
    Namer outside = namer_for(namer->image, namer->text);
    Cursor signature = cursor_over(types);
    if (is_list)
        name_types(&outside, &signature, scope, cursor_count(&signature), "<>");
    else
        name_type(&outside, &signature, scope);
}

static void name_owner(Namer *namer, const R2rMember *member)
{
    R2rMethod definition = member->definition;
    if (element_type_name(span_at(member->owner, 0))) {
        buffer_format(namer->text, "System.%s", element_type_name(span_at(member->owner, 0)));
    } else if (member->owner.size) {
        name_outside_member(namer, member->owner, member->owner_scope, false);
    } else {
        name_type_token(namer, (R2rScope){definition.module, definition.module},
                        owner_of(namer->metadata, definition.token));
        name_parameters_of(namer, false);
    }
}

static void enter_member(Namer *namer, Token member)
{
    if (token_table(member) != TABLE_METHOD)
        return;
    namer->type_parameters =
        metadata_find(namer->metadata, GENERIC_PARAM_OWNER, owner_of(namer->metadata, member));
    namer->method_parameters = metadata_find(namer->metadata, GENERIC_PARAM_OWNER, member);
}

static void name_signature(Namer *namer, R2rMethod method)
{
    Cursor signature = cursor_over(metadata_call_signature(namer->metadata, method.token));
    uint32_t count = signature_method_head(&signature).parameter_count;
    signature_skip_type(&signature);
    name_types(namer, &signature, (R2rScope){method.module, method.module}, count, "()");
}

static void name_bare(Namer *namer, R2rMethod method)
{
    name_type_token(namer, (R2rScope){method.module, method.module},
                    owner_of(namer->metadata, method.token));
    buffer_char(namer->text, '.');
    add_word(namer, name_alone(namer->metadata, method.token));
}

void r2r_name_member(R2rImage *image, Buffer *text, const R2rMember *member, R2rNameStyle style)
{
    R2rMethod definition = member->definition;
    Namer namer = namer_for(image, text);
    namer.metadata = metadata_of(&namer, definition.module);
    bool is_found = namer.metadata && metadata_has(namer.metadata, definition.token);
    if (is_found && style == R2R_BARE_NAME) {
        name_bare(&namer, definition);
        return;
    }
    if (is_found) {
        enter_member(&namer, definition.token);
        name_owner(&namer, member);
        buffer_char(text, '.');
        add_word(&namer, name_alone(namer.metadata, definition.token));
    } else {
        name_by_number(&namer, definition.module, definition.token);
    }
    if (member->arguments.size)
        name_outside_member(&namer, member->arguments, member->argument_scope, true);
    else
        name_parameters_of(&namer, true);
    if (is_found && style == R2R_FULL_NAME)
        name_signature(&namer, definition);
}

void r2r_name_method(R2rImage *image, Buffer *text, R2rMethod method, R2rNameStyle style)
{
    r2r_name_member(image, text, &(R2rMember){.definition = method}, style);
}

void r2r_name_code(R2rImage *image, Buffer *text, const R2rCode *code, R2rNameStyle style)
{
    Cursor signature = cursor_over(code->instance);
    R2rMember member = {.definition = code->method};
    if (code->instance.size)
        member = r2r_read_instance(&signature);
    r2r_name_member(image, text, &member, style);
}

void r2r_name_for_matching(Buffer *text, const Metadata *metadata, Token method)
{
    Namer namer = namer_for(NULL, text);
    namer.metadata = metadata;
    name_type_token(&namer, (R2rScope){0}, owner_of(metadata, method));
    Cursor signature = cursor_over(metadata_call_signature(metadata, method));
    MethodHead head = signature_method_head(&signature);
    buffer_format(text, " %.*s %u %u", SPAN_ARGS(name_alone(metadata, method)), head.convention,
                  head.generic_count);
    name_types(&namer, &signature, (R2rScope){0}, head.parameter_count + 1, "()");
}
