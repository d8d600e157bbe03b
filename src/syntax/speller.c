#include "syntax/speller.h"

#include "metadata/module.h"
#include "syntax/defaults.h"
#include "syntax/ildasm_literal.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "syntax/soundness.h"
#include "syntax/twins.h"

void speller_init(Speller *speller, const Metadata *metadata)
{
    *speller = (Speller){.metadata = metadata};
}

void speller_deinit(Speller *speller)
{
    arena_deinit(&speller->arena);
    arena_deinit(&speller->kept);
}

static Rows generic_parameters(const Metadata *metadata, Table table, uint32_t row)
{
    return row ? metadata_find(metadata, GENERIC_PARAM_OWNER, token_make(table, row)) : (Rows){0};
}

void speller_enter(Speller *speller, uint32_t type, uint32_t method)
{
    speller->type_parameters = generic_parameters(speller->metadata, TABLE_TYPE_DEF, type);
    speller->method_parameters = generic_parameters(speller->metadata, TABLE_METHOD, method);
}

void speller_name(const Speller *speller, Buffer *text, Span name)
{
    if (speller_is_full(speller, text))
        return;
    if (speller->dialect.quotes_all_names)
        spell_quoted(text, name, '\'');
    else
        spell_name(text, name);
}

void speller_simple_name(const Speller *speller, Buffer *text, Span name)
{
    if (speller_is_full(speller, text))
        return;
    if (speller->dialect.quotes_all_names)
        spell_quoted(text, name, '\'');
    else
        spell_simple_name(text, name);
}

void speller_full_name(const Speller *speller, Buffer *text, Span space, Span name)
{
    if (space.size) {
        speller_name(speller, text, space);
        buffer_char(text, '.');
    }
    speller_name(speller, text, name);
}

void speller_string(const Speller *speller, Buffer *text, Span units)
{
    (speller->dialect.like_ildasm ? ildasm_string : spell_string)(text, units);
}

void speller_token_comment(const Speller *speller, Buffer *text, Token token)
{
    if (speller->dialect.shows_tokens)
        buffer_format(text, "/*%08X*/", token);
}

static void spell_failure(Speller *speller, Buffer *text)
{
    buffer_char(text, '?');
    speller->failed = true;
}

bool speller_has_twin(const Speller *speller, Token token)
{
    return speller->twins && map_get(speller->twins, MAP_KEY(token));
}

/* The runtime goes straight to a MethodDef that is a reference's parent. Text can name that
 * reference only by the definition's own signature, with any variable arguments. */
static Token nameable_method(const Speller *speller, Token token)
{
    const Metadata *metadata = speller->metadata;
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT,
                                  token_table(token) == TABLE_MEMBER_REF ? token_row(token) : 0);
    if (token_table(parent) != TABLE_METHOD || !speller->makes_sound)
        return token;
    CLEANUP(buffer_deinit) Buffer fixed = {0};
    signature_fixed_part(metadata_call_signature(metadata, token), &fixed);
    bool fits = declaration_is_sound(metadata, parent) &&
                span_equal(buffer_span(&fixed), metadata_call_signature(metadata, parent));
    return fits ? token : parent;
}

Span speller_signature(Speller *speller, Token token)
{
    token = nameable_method(speller, token);
    Table table = token_table(token);
    if (speller->makes_sound &&
        (table == TABLE_FIELD || table == TABLE_METHOD || table == TABLE_PROPERTY))
        return sound_signature(speller->metadata, token, &speller->arena);
    return table == TABLE_FIELD
               ? metadata_blob(speller->metadata, FIELD_SIGNATURE, token_row(token))
               : metadata_call_signature(speller->metadata, token);
}

static void spell_assembly_ref(const Speller *speller, Buffer *text, uint32_t row)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    buffer_add(&name, metadata_string(speller->metadata, ASSEMBLY_REF_NAME, row));
    if (speller_has_twin(speller, token_make(TABLE_ASSEMBLY_REF, row)))
        buffer_format(&name, "#%u", row);
    speller_name(speller, text, buffer_span(&name));
}

static void spell_module(const Speller *speller, Buffer *text, Span name)
{
    buffer_text(text, "[.module ");
    speller_name(speller, text, name);
    buffer_char(text, ']');
}

static void spell_type_ref(Speller *speller, Buffer *text, uint32_t row)
{
    const Metadata *metadata = speller->metadata;
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, row);
    if (!scope) {
        buffer_text(text, "[*]");
    } else if (token_table(scope) == TABLE_ASSEMBLY_REF) {
        buffer_char(text, '[');
        spell_token(speller, text, scope);
        buffer_char(text, ']');
    } else {
        spell_token(speller, text, scope);
        if (token_table(scope) == TABLE_TYPE_REF)
            buffer_char(text, '/');
    }
    speller_full_name(speller, text, metadata_string(metadata, TYPE_REF_NAMESPACE, row),
                      metadata_string(metadata, TYPE_REF_NAME, row));
}

static void spell_type_def(Speller *speller, Buffer *text, uint32_t row)
{
    uint32_t enclosing = metadata_enclosing_type(speller->metadata, row);
    if (enclosing) {
        spell_token(speller, text, token_make(TABLE_TYPE_DEF, enclosing));
        buffer_char(text, '/');
    }
    spell_declared_name(speller, text, token_make(TABLE_TYPE_DEF, row));
}

static void spell_method_name(const Speller *speller, Buffer *text, Span name)
{
    if (is_constructor_name(name))
        buffer_add(text, name);
    else
        speller_name(speller, text, name);
}

/* Members with no access of their own may share a name, so ILAsm marks them all. */
static bool needs_twin_mark(const Speller *speller, Token token)
{
    Column flags = token_table(token) == TABLE_FIELD ? FIELD_FLAGS : METHOD_FLAGS;
    return speller_has_twin(speller, token) ||
           (token_table(token) != TABLE_TYPE_DEF &&
            !(metadata_number(speller->metadata, flags, token_row(token)) & MEMBER_ACCESS_MASK));
}

void spell_declared_name(const Speller *speller, Buffer *text, Token definition)
{
    Table table = token_table(definition);
    uint32_t row = token_row(definition);
    Column column = table == TABLE_TYPE_DEF ? TYPE_DEF_NAME
                    : table == TABLE_FIELD  ? FIELD_NAME
                                            : METHOD_NAME;
    Span name = metadata_string(speller->metadata, column, row);
    CLEANUP(buffer_deinit) Buffer marked = {0};
    if (needs_twin_mark(speller, definition)) {
        buffer_format(&marked, TWIN_FORMAT, SPAN_ARGS(name),
                      metadata_direct_token(speller->metadata, definition));
        name = buffer_span(&marked);
    }
    if (table == TABLE_TYPE_DEF)
        speller_full_name(speller, text,
                          metadata_string(speller->metadata, TYPE_DEF_NAMESPACE, row), name);
    else
        (table == TABLE_FIELD ? speller_name : spell_method_name)(speller, text, name);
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

/* Without its owner, a global member that is not there would be taken for a slip of the pen. */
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

typedef struct Context {
    Rows type, method;
} Context;

static Context swap_context(Speller *speller, Context next)
{
    Context previous = {speller->type_parameters, speller->method_parameters};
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

/* The variables in a member's signature are those of its own type and method, so go by number.
 * ildasm gives them the names of the code around the reference, unless the type is a generic
 * instance. */
static Context context_of_signature(const Speller *speller, Token member)
{
    if (!speller->dialect.like_ildasm)
        return (Context){0};
    bool is_foreign = belongs_to_generic_instance(speller->metadata, member);
    return (Context){is_foreign ? (Rows){0} : speller->type_parameters, speller->method_parameters};
}

/* A type, or `count` of them in parentheses. */
static void spell_part_of(Speller *speller, Buffer *text, Token member, Cursor *signature,
                          const uint32_t *count)
{
    Context outer = swap_context(speller, context_of_signature(speller, member));
    bool used_context = speller->used_context;
    if (count)
        spell_parameter_types(speller, text, signature, *count);
    else
        spell_type(speller, text, signature);
    swap_context(speller, outer);
    speller->used_context = used_context || (speller->dialect.like_ildasm && speller->used_context);
}

static void spell_field(Speller *speller, Buffer *text, Token field)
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

static void spell_method(Speller *speller, Buffer *text, Token token)
{
    uint32_t spec = token_table(token) == TABLE_METHOD_SPEC ? token_row(token) : 0;
    Token method = nameable_method(
        speller, spec ? metadata_token(speller->metadata, METHOD_SPEC_METHOD, spec) : token);
    Context outer = {speller->type_parameters, speller->method_parameters};
    if (spec && speller->dialect.like_ildasm)
        speller->method_parameters = (Rows){0};
    Cursor signature = cursor_over(speller_signature(speller, method));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(text, PHRASES_CONVENTION, head.convention & ~(unsigned)SIGNATURE_GENERIC);
    spell_part_of(speller, text, method, &signature, NULL);
    buffer_char(text, ' ');
    spell_qualified_name(speller, text, method);
    if (speller->dialect.like_ildasm)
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
    /* With no owner, it would be taken for one of the context's own type. */
    if (declaring_type(speller->metadata, method) == GLOBAL_TYPE) {
        spell_token(speller, text, GLOBAL_TYPE);
        buffer_text(text, "::");
    }
    spell_qualified_name(speller, text, method);
    if (head.generic_count)
        buffer_format(text, "<[%u]>", head.generic_count);
    spell_parameter_types(speller, text, &signature, head.parameter_count);
}

static void spell_call_site(Speller *speller, Buffer *text, Token token)
{
    Cursor signature = cursor_over(metadata_call_signature(speller->metadata, token));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(text, PHRASES_CONVENTION, head.convention);
    spell_type(speller, text, &signature);
    spell_parameter_types(speller, text, &signature, head.parameter_count);
}

static void spell_afresh(Speller *speller, Buffer *text, Token token)
{
    const Metadata *metadata = speller->metadata;
    uint32_t row = token_row(token);
    Cursor signature;
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        spell_type_def(speller, text, row);
        break;
    case TABLE_TYPE_REF:
        spell_type_ref(speller, text, row);
        break;
    case TABLE_TYPE_SPEC:
        signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, row));
        spell_type(speller, text, &signature);
        break;
    case TABLE_FIELD:
    case TABLE_METHOD:
    case TABLE_MEMBER_REF:
    case TABLE_METHOD_SPEC:
        (member_is_field(metadata, token) ? spell_field : spell_method)(speller, text, token);
        break;
    case TABLE_STAND_ALONE_SIG:
        spell_call_site(speller, text, token);
        break;
    case TABLE_ASSEMBLY_REF:
        spell_assembly_ref(speller, text, row);
        break;
    case TABLE_MODULE_REF:
        spell_module(speller, text, metadata_string(metadata, MODULE_REF_NAME, row));
        break;
    case TABLE_MODULE:
        spell_module(speller, text, metadata_string(metadata, MODULE_NAME, row));
        break;
    default:
        spell_failure(speller, text);
    }
}

/* What has been worked out about a token. */
typedef struct Known {
    const uint8_t *text; /* Null unless its spelling is kept. */
    uint32_t arguments;
    uint32_t size : 24;
    bool is_sound : 1, was_spelled : 1, has_shape : 1, has_this : 1, returns : 1;
} Known;

/* Null for a token that cannot be spelled. */
ALWAYS_INLINE Known *known_of(Speller *speller, Token token)
{
    if (!metadata_has(speller->metadata, token))
        return NULL;
    Known **table = &speller->known[token_table(token)];
    if (!*table)
        *table = ARENA_NEW(&speller->arena, Known, speller->metadata->rows[token_table(token)]);
    Known *known = &(*table)[token_row(token) - 1];
    if (!known->is_sound)
        known->is_sound = !speller->makes_sound || reference_is_sound(speller->metadata, token);
    return known->is_sound ? known : NULL;
}

bool speller_can_spell(Speller *speller, Token token)
{
    return known_of(speller, token);
}

bool speller_has_spelled(const Speller *speller, Token token)
{
    const Known *table = speller->known[token_table(token)];
    return table && table[token_row(token) - 1].was_spelled;
}

CallShape speller_call_shape(Speller *speller, Token token)
{
    Known *known = known_of(speller, token);
    if (!known)
        return (CallShape){0};
    if (!known->has_shape) {
        CallShape shape = signature_call_shape(speller_signature(speller, token));
        known->arguments = shape.arguments;
        known->has_this = shape.has_this;
        known->returns = shape.returns;
        known->has_shape = true;
    }
    return (CallShape){known->arguments, known->has_this, known->returns};
}

static void forget_spellings(Speller *speller)
{
    for (Table table = 0; table < TABLE_COUNT; table++)
        for (uint32_t i = 0; speller->known[table] && i < speller->metadata->rows[table]; i++)
            if (speller->known[table][i].text)
                speller->known[table][i].text = NULL;
    arena_deinit(&speller->kept);
    speller->kept_size = 0;
}

static void keep(Speller *speller, Known *known, Span spelling)
{
    if (speller->most_kept && speller->kept_size > speller->most_kept)
        forget_spellings(speller);
    known->text = arena_copy(&speller->kept, spelling).data;
    known->size = (uint32_t)spelling.size;
    speller->kept_size += spelling.size;
}

/* One that holds a stand-in is not kept, so that each of those is counted. */
static void spell_and_keep(Speller *speller, Buffer *text, Token token, Known *known)
{
    size_t start = text->size, unsound = speller->unsound_references;
    bool outer_used_context = speller->used_context;
    speller->used_context = false;
    speller->depth++;
    spell_afresh(speller, text, token);
    speller_token_comment(speller, text, token);
    speller->depth--;
    speller->failed |= text->size - start > LONGEST_SPELLING;
    known->was_spelled = true;
    if (!speller->used_context && !speller->failed && speller->unsound_references == unsound)
        keep(speller, known, buffer_since(text, start));
    speller->used_context |= outer_used_context;
}

void spell_token(Speller *speller, Buffer *text, Token token)
{
    Known *known = known_of(speller, token);
    if (!known && speller->makes_sound) {
        buffer_text(text, "mdtoken(0)");
        speller->unsound_references++;
    } else if (!known || speller->depth >= DEEPEST_SPELLING ||
               (speller->failed && speller->depth) || speller_is_full(speller, text)) {
        spell_failure(speller, text);
    } else if (known->text) {
        buffer_add(text, span_make(known->text, known->size));
    } else {
        spell_and_keep(speller, text, token, known);
    }
}

void spell_tagged_token(Speller *speller, Buffer *text, Token token)
{
    Table table = token_table(token);
    if (!coded_index_allows(CODED_TYPE_DEF_OR_REF, table))
        buffer_text(text, member_is_field(speller->metadata, token) ? "field " : "method ");
    spell_token(speller, text, token);
}
