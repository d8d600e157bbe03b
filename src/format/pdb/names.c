#include "format/pdb/names.h"

#include "base/text.h"
#include "format/metadata/module.h"
#include "format/metadata/signature.h"

enum {
    DEEPEST_NESTING = 64 /* Damaged metadata can nest a type in itself. */
};

static Span before(Span text, uint8_t byte)
{
    return span_make(text.data, span_find(text, byte));
}

/* The C# compiler's names read `<SUBJECT>` and then a character for the kind, `__` and a suffix. */
static bool take_generated(Span *name, char kind, Span *subject)
{
    size_t close = span_find_last(*name, '>');
    Span rest = span_skip(*name, close + 1);
    const char mark[] = {kind, '_', '_', '\0'};
    if (!span_starts_with(*name, SPAN("<")) || !span_take(&rest, span_of(mark)))
        return false;
    *subject = span_make(name->data + 1, close - 1);
    *name = rest;
    return true;
}

/* Strips the prefix of a file-local type: C# names `file class Box` as `<FILE>F`, a hash of the
 * path, and `__Box`. */
static Span without_file_mark(Span name)
{
    Span rest = span_skip(name, span_find(name, '>') + 1);
    if (!span_starts_with(name, SPAN("<")) || !span_take(&rest, SPAN("F")))
        return name;
    rest = span_skip(rest, span_find(rest, '_'));
    return span_take(&rest, SPAN("__")) ? rest : name;
}

Span name_of_type_alone(const Metadata *metadata, uint32_t type)
{
    return before(without_file_mark(metadata_string(metadata, TYPE_DEF_NAME, type)), '`');
}

/* Appends `<A, B>` for the first `count` arguments, and takes them off the list. */
static void take_arguments(Buffer *text, SpelledArguments *arguments, size_t count)
{
    count = MINIMUM(count, arguments->count);
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        buffer_format(text, "%s%.*s", i ? ", " : "<", SPAN_ARGS(arguments->items[i]));
    buffer_char(text, '>');
    *arguments = (SpelledArguments){arguments->items + count, arguments->count - count};
}

Span name_of_token_alone(const Metadata *metadata, Token type)
{
    return token_table(type) == TABLE_TYPE_REF
               ? before(metadata_string(metadata, TYPE_REF_NAME, token_row(type)), '`')
               : name_of_type_alone(metadata, token_row(type));
}

/* Zero for a type that is not nested. */
static Token enclosing_of(const Metadata *metadata, Token type)
{
    if (token_table(type) != TABLE_TYPE_REF) {
        uint32_t row = metadata_enclosing_type(metadata, token_row(type));
        return row ? token_make(TABLE_TYPE_DEF, row) : 0;
    }
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, token_row(type));
    return token_table(scope) == TABLE_TYPE_REF ? scope : 0;
}

/* A nested type repeats the type parameters of the type around it, and then adds its own. Of a
 * TypeRef, only the name tells how many. */
static size_t own_arity(const Metadata *metadata, Token type, size_t inherited)
{
    if (token_table(type) != TABLE_TYPE_REF) {
        size_t all = rows_count(metadata_find(metadata, GENERIC_PARAM_OWNER, type));
        return all - MINIMUM(all, inherited);
    }
    Span name = metadata_string(metadata, TYPE_REF_NAME, token_row(type));
    uint32_t arity;
    return parse_number(span_skip(name, span_find(name, '`') + 1), 10, &arity) ? arity : 0;
}

typedef struct TypeNaming {
    Buffer *text;
    const Metadata *metadata;
    SpelledArguments *arguments; /* Each type takes its own off the list. */
    bool brief;
} TypeNaming;

static void name_nested_type(const TypeNaming *naming, Token type, unsigned depth)
{
    const Metadata *metadata = naming->metadata;
    Token enclosing = enclosing_of(metadata, type);
    size_t start = naming->text->size, count_before = naming->arguments->count;
    Column space = token_table(type) == TABLE_TYPE_REF ? TYPE_REF_NAMESPACE : TYPE_DEF_NAMESPACE;
    if (enclosing && depth < DEEPEST_NESTING)
        name_nested_type(naming, enclosing, depth + 1);
    else
        buffer_add(naming->text, metadata_string(metadata, space, token_row(type)));
    size_t inherited = count_before - naming->arguments->count;
    if (naming->brief && !inherited)
        naming->text->size = start;
    if (naming->text->size > start)
        buffer_char(naming->text, '.');
    buffer_add(naming->text, name_of_token_alone(metadata, type));
    if (naming->arguments->count)
        take_arguments(naming->text, naming->arguments, own_arity(metadata, type, inherited));
}

void name_type_instance(Buffer *text, const Metadata *metadata, Token type,
                        SpelledArguments arguments, bool brief)
{
    name_nested_type(&(TypeNaming){text, metadata, &arguments, brief}, type, 0);
    take_arguments(text, &arguments, arguments.count);
}

void name_type_token(Buffer *text, const Metadata *metadata, Token type)
{
    name_type_instance(text, metadata, type, (SpelledArguments){0}, false);
}

void name_type(Buffer *text, const Metadata *metadata, uint32_t type)
{
    name_type_token(text, metadata, token_make(TABLE_TYPE_DEF, type));
}

/* The generic type of an instantiation. Any other TypeSpec gives zero; other tokens are
 * unchanged. */
static Token without_instantiation(const Metadata *metadata, Token type)
{
    if (token_table(type) != TABLE_TYPE_SPEC)
        return type;
    Cursor signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, token_row(type)));
    bool is_instance = cursor_u8(&signature) == ELEMENT_GENERIC_INSTANCE;
    cursor_u8(&signature);
    return is_instance ? signature_type_token(&signature) : 0;
}

static Token without_method_arguments(const Metadata *metadata, Token callee)
{
    return token_table(callee) == TABLE_METHOD_SPEC
               ? metadata_token(metadata, METHOD_SPEC_METHOD, token_row(callee))
               : callee;
}

Token type_of_callee(const Metadata *metadata, Token callee)
{
    return without_instantiation(
        metadata, metadata_method_owner(metadata, without_method_arguments(metadata, callee)));
}

Span name_of_callee_alone(const Metadata *metadata, Token callee)
{
    callee = without_method_arguments(metadata, callee);
    return metadata_string(metadata,
                           token_table(callee) == TABLE_METHOD ? METHOD_NAME : MEMBER_REF_NAME,
                           token_row(callee));
}

Span name_of_file_type(Span name)
{
    Span rest = name;
    span_split(&rest, '>');
    if (span_at(name, 0) != '<' || !span_take(&rest, SPAN("F")))
        return (Span){0};
    while (isxdigit(span_at(rest, 0)))
        rest = span_skip(rest, 1);
    return span_take(&rest, SPAN("__")) ? rest : (Span){0};
}

Span name_of_field_alone(const Metadata *metadata, Token field)
{
    Column name = token_table(field) == TABLE_FIELD ? FIELD_NAME : MEMBER_REF_NAME;
    return metadata_string(metadata, name, token_row(field));
}

bool token_names_field(const Metadata *metadata, Token token, uint32_t type, Span name)
{
    uint32_t row = token_row(token);
    if (token_table(token) == TABLE_FIELD)
        return span_equal(metadata_string(metadata, FIELD_NAME, row), name) &&
               metadata_list_owner(metadata, TYPE_DEF_FIELDS, row) == type;
    return token_table(token) == TABLE_MEMBER_REF &&
           span_equal(metadata_string(metadata, MEMBER_REF_NAME, row), name) &&
           type_of_callee(metadata, token) == token_make(TABLE_TYPE_DEF, type);
}

void name_callee(Buffer *text, const Metadata *metadata, Token callee)
{
    callee = without_method_arguments(metadata, callee);
    if (token_table(callee) == TABLE_METHOD) {
        name_method_as_written(text, metadata, token_row(callee));
        return;
    }
    name_type_token(text, metadata, type_of_callee(metadata, callee));
    buffer_char(text, '.');
    buffer_add(text, metadata_string(metadata, MEMBER_REF_NAME, token_row(callee)));
}

/* The first TypeDef row, <Module>, holds the global methods, and is left out of their names. */
static void name_member(Buffer *text, const Metadata *metadata, uint32_t type, Span name,
                        SpelledArguments *arguments)
{
    if (type > 1) {
        name_nested_type(&(TypeNaming){text, metadata, arguments, false},
                         token_make(TABLE_TYPE_DEF, type), 0);
        buffer_char(text, '.');
    }
    buffer_add(text, name);
}

MethodName name_of_method_in_source(Span name)
{
    Span host;
    if (take_generated(&name, 'g', &host))
        return (MethodName){host, before(name, '|')};
    if (take_generated(&name, 'b', &host))
        return (MethodName){host, SPAN("<lambda>")};
    /* VB does not name the method that holds a lambda. */
    return (MethodName){.host = span_starts_with(name, SPAN("_Lambda$")) ? SPAN("<lambda>") : name};
}

/* A closure class takes over the type arguments of the enclosing method, so a lambda has none of
 * its own. A local function's type arguments cannot be told from the enclosing method's. */
void name_method_instance(Buffer *text, const Metadata *metadata, uint32_t method, bool as_written,
                          SpelledArguments arguments)
{
    if (!metadata_has(metadata, token_make(TABLE_METHOD, method))) {
        buffer_format(text, "<method 0x%08x>", token_make(TABLE_METHOD, method));
        return;
    }
    Span name = metadata_string(metadata, METHOD_NAME, method);
    MethodName source = as_written ? name_of_method_in_source(name) : (MethodName){.host = name};
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, method);
    if (!span_equal(source.host, name) && type_holds_variables(metadata, type))
        type = metadata_enclosing_type(metadata, type);
    name_member(text, metadata, type, source.host, &arguments);
    if (span_is(source.inner, "<lambda>"))
        take_arguments(text, &arguments, arguments.count);
    if (source.inner.size)
        buffer_format(text, ".%.*s", SPAN_ARGS(source.inner));
    take_arguments(text, &arguments, arguments.count);
}

void name_method(Buffer *text, const Metadata *metadata, uint32_t method)
{
    name_method_instance(text, metadata, method, false, (SpelledArguments){0});
}

void name_method_as_written(Buffer *text, const Metadata *metadata, uint32_t method)
{
    name_method_instance(text, metadata, method, true, (SpelledArguments){0});
}

static size_t type_arguments_size(Span text)
{
    size_t size = 0;
    for (int depth = 0; size < text.size && (depth || !size); size++)
        depth += (text.data[size] == '<') - (text.data[size] == '>');
    return size;
}

void name_normalize(Buffer *text, Span typed)
{
    /* At the start of a part, `<` begins a compiler-generated name, not type arguments. */
    bool starts_part = true;
    while (typed.size) {
        if (span_take(&typed, SPAN("::")) || span_take(&typed, SPAN("/")) ||
            span_take(&typed, SPAN("+")) || span_take(&typed, SPAN("."))) {
            buffer_char(text, '.');
            starts_part = true;
        } else if (span_take(&typed, SPAN("`"))) {
            while (typed.size && isdigit(typed.data[0]))
                typed = span_skip(typed, 1);
        } else if (typed.data[0] == '<' && !starts_part) {
            typed = span_skip(typed, type_arguments_size(typed));
        } else if (without_file_mark(typed).size < typed.size) {
            typed = without_file_mark(typed);
        } else if (!span_take(&typed, SPAN("'"))) {
            starts_part = typed.data[0] == '<';
            buffer_char(text, typed.data[0]);
            typed = span_skip(typed, 1);
        }
    }
}

bool name_has_tail(Span name, Span tail)
{
    return span_ends_with(name, tail) &&
           (name.size == tail.size || name.data[name.size - tail.size - 1] == '.');
}

bool type_holds_variables(const Metadata *metadata, uint32_t type)
{
    Span name = metadata_string(metadata, TYPE_DEF_NAME, type), subject;
    bool csharp =
        span_starts_with(name, SPAN("<>c")) || take_generated(&name, 'd', &subject) ||
        (span_starts_with(name, SPAN("<<")) && span_ends_with(before(name, '`'), SPAN(">d")));
    bool visual_basic = span_starts_with(name, SPAN("_Closure$")) ||
                        span_starts_with(name, SPAN("VB$StateMachine_"));
    bool fsharp = span_find(name, '@') < name.size;
    return csharp || visual_basic || fsharp;
}

#define FSHARP_BUILDER "builder@"

bool type_is_computation_part(const Metadata *metadata, uint32_t type)
{
    ROWS_EACH (field, metadata_list(metadata, TYPE_DEF_FIELDS, type))
        if (span_is(metadata_string(metadata, FIELD_NAME, field), FSHARP_BUILDER))
            return true;
    return false;
}

/* F# names a closure type after its function and line, as in `scale@12`. */
bool name_fsharp_closure(Buffer *text, const Metadata *metadata, uint32_t method)
{
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, method);
    Span name = metadata_string(metadata, TYPE_DEF_NAME, type);
    if (span_find(name, '@') == name.size)
        return false;
    name_member(text, metadata, metadata_enclosing_type(metadata, type), before(name, '@'),
                &(SpelledArguments){0});
    if (span_is(metadata_string(metadata, METHOD_NAME, method), "Invoke") &&
        !type_is_computation_part(metadata, type))
        buffer_text(text, ".<lambda>");
    return true;
}

static uint32_t leading_number(Span text)
{
    uint32_t number = 0;
    for (size_t i = 0; isdigit(span_at(text, i)); i++)
        number = number * 10 + (span_at(text, i) - '0');
    return number;
}

static bool leads_to_closure(Span name)
{
    static const char *const prefixes[] = {"CS$<>8__", "<>8__", "$VB$Closure_", "$VB$NonLocal_"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(name, span_of(prefixes[i])))
            return true;
    return false;
}

static SourceName unhoisted(NameRole role, Span name)
{
    return (SourceName){.role = role, .name = name};
}

/* VB ends a hoisted local's name in `$` and the index of its scope. */
static SourceName hoisted_by_basic(Span name)
{
    size_t last = span_find_last(name, '$');
    uint32_t scope = leading_number(span_skip(name, last + 1));
    if (leads_to_closure(name))
        return (SourceName){NAME_CLOSURE, name, true, scope};
    if (span_starts_with(name, SPAN("$")) || span_starts_with(name, SPAN("VB$")))
        return unhoisted(NAME_INTERNAL, name);
    return (SourceName){NAME_HOISTED, before(name, '$'), true, scope};
}

bool name_keeps_primary_parameter(Span field)
{
    return span_starts_with(field, SPAN("<")) && span_ends_with(field, SPAN(">P"));
}

/* `Size@` is the backing field of a property of an F# record. */
SourceName name_in_source(Span name)
{
    Span subject, rest = name;
    if (span_is(name, "<>4__this") || span_is(name, "$VB$Me"))
        return unhoisted(NAME_THIS, SPAN("this"));
    if (take_generated(&rest, '5', &subject))
        return (SourceName){NAME_HOISTED, subject, true, leading_number(rest) - 1};
    if (take_generated(&rest, '8', &subject) && leading_number(rest))
        return (SourceName){NAME_CLOSURE, name, true, leading_number(rest) - 1};
    if (take_generated(&name, 'k', &subject) || take_generated(&name, 'i', &subject))
        return unhoisted(NAME_PLAIN, subject);
    if (name_keeps_primary_parameter(name))
        return unhoisted(NAME_PLAIN, span_make(name.data + 1, name.size - 3));
    if (span_ends_with(name, SPAN("@")))
        return unhoisted(span_is(name, FSHARP_BUILDER) ? NAME_INTERNAL : NAME_PLAIN,
                         span_make(name.data, name.size - 1));
    if (span_take(&name, SPAN("$VB$ResumableLocal_")))
        return hoisted_by_basic(name);
    if (leads_to_closure(name))
        return unhoisted(NAME_CLOSURE, name);
    span_take(&name, SPAN("$VB$Local_"));
    bool internal = !name.size || span_at(name, 0) == '<' || span_find(name, '$') < name.size;
    return unhoisted(internal ? NAME_INTERNAL : NAME_PLAIN, name);
}
