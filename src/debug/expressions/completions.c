/* The names that can follow a dot, or stand alone. */
#include "debug/expressions/evaluate.h"
#include "debug/expressions/meaning.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

typedef struct NameCompleter {
    Span start; /* Of the name, as far as it is typed. */
    Words *words;
    Map seen;
} NameCompleter;

static bool is_name_part(uint8_t character)
{
    return isalnum(character) || character == '_' || character == '$' || character >= 0x80;
}

static void offer(NameCompleter *completer, Span name)
{
    bool is_plain = name.size && span_starts_with(name, completer->start);
    for (size_t i = 0; is_plain && i < name.size; i++)
        is_plain = is_name_part(name.data[i]);
    if (is_plain && !map_insert(&completer->seen, name)->value++)
        VECTOR_PUSH(completer->words, name);
}

/* Accessors and operators have special names, and are not called by them. */
static void offer_members(NameCompleter *completer, Session *session, const Type *type,
                          bool statics)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_all(session, type, MEMBER_FIELD | MEMBER_PROPERTY | MEMBER_METHOD, (Span){0}, &members);
    VECTOR_EACH (member, &members)
        if (member_is_static(member) == statics &&
            !(member->kind == MEMBER_METHOD && member->flags & METHOD_SPECIAL_NAME))
            offer(completer, member->name);
    for (uint32_t i = 0; type && type->names && i < type_tuple_size(type); i++)
        offer(completer, type->names[i]);
}

static void offer_names_in_scope(NameCompleter *completer, const NameScope *scope)
{
    Session *session = scope->context->session;
    VECTOR_EACH (variable, &scope->variables.all)
        offer(completer, variable->name);
    offer_members(completer, session, scope->self.type, false);
    VECTOR_EACH (type, &scope->enclosing)
        offer_members(completer, session, *type, true);
    if (scope->module && completer->start.size)
        ROWS_EACH (row, metadata_all(debug_module_metadata(scope->module), TABLE_TYPE_DEF))
            offer(completer, name_of_type_alone(debug_module_metadata(scope->module), row));
}

/* The longest end of the text that is a chain of names, calls and indexes. */
static Span last_chain(Span text)
{
    size_t start = text.size;
    for (int depth = 0; start; start--) {
        uint8_t previous = text.data[start - 1];
        depth += (previous == ')' || previous == ']') - (previous == '(' || previous == '[');
        if (depth < 0 || (!depth && !is_name_part(previous) && !strchr(".([?", previous)))
            break;
    }
    return span_skip(text, start);
}

static void offer_after_dot(NameCompleter *completer, const NameScope *scope, Span before)
{
    Session *session = scope->context->session;
    Error ignored;
    before.size -= span_ends_with(before, SPAN("?"));
    const Node *tree = expression_parse(session, last_chain(before), (Grammar){0}, &ignored);
    Evaluator evaluator = evaluator_for(scope, tree, &ignored);
    Meaning owner;
    if (tree && meaning_of(&evaluator, tree, &owner))
        offer_members(completer, session,
                      owner.value.type ? owner.value.type
                      : owner.type     ? owner.type
                                       : owner.value.declared,
                      owner.kind == MEANS_TYPE);
}

size_t evaluate_completions(const Context *context, Span text, Words *words)
{
    size_t start = text.size;
    while (start && is_name_part(text.data[start - 1]))
        start--;
    NameCompleter completer = {span_skip(text, start), .words = words};
    Context quiet = context_limited(context, CALLS_NONE);
    CLEANUP(scope_deinit) NameScope scope = {0};
    scope_init(&scope, &quiet);
    if (start && text.data[start - 1] == '.')
        offer_after_dot(&completer, &scope, span_make(text.data, start - 1));
    else
        offer_names_in_scope(&completer, &scope);
    map_deinit(&completer.seen);
    return completer.start.size;
}
