/* Lets an inline IL block refer to variables and fields by their source names and numbers, wherever
 * the compiler has moved them. */
#include "base/spelling.h"
#include "text/asm/weave/splices.h"

typedef struct VariableOperand {
    Access access;
    bool is_argument;
    int number; /* The index in a form such as `ldloc.2`; otherwise OPERAND_FOLLOWS. */
} VariableOperand;

enum {
    OPERAND_FOLLOWS = -1
};

static bool find_use(Opcode opcode, VariableOperand *use)
{
    static const struct {
        Opcode first, last;
        Access access;
        bool is_argument;
    } forms[] = {
        {OP_LDARG_0, OP_LDARG_3, ACCESS_LOAD, true},
        {OP_LDLOC_0, OP_LDLOC_3, ACCESS_LOAD, false},
        {OP_STLOC_0, OP_STLOC_3, ACCESS_STORE, false},
        {OP_LDARG_S, OP_LDARG, ACCESS_LOAD, true},
        {OP_LDARGA_S, OP_LDARGA, ACCESS_ADDRESS, true},
        {OP_STARG_S, OP_STARG, ACCESS_STORE, true},
        {OP_LDLOC_S, OP_LDLOC, ACCESS_LOAD, false},
        {OP_LDLOCA_S, OP_LDLOCA, ACCESS_ADDRESS, false},
        {OP_STLOC_S, OP_STLOC, ACCESS_STORE, false},
    };
    bool is_numbered = opcode_infos[opcode].operand == OPERAND_NONE;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Opcode first = forms[i].first, last = forms[i].last;
        if (opcode == first || opcode == last ||
            (is_numbered && last <= OP_STLOC_3 && opcode > first && opcode < last)) {
            *use = (VariableOperand){forms[i].access, forms[i].is_argument,
                                     is_numbered ? (int)(opcode - first) : OPERAND_FOLLOWS};
            return true;
        }
    }
    return false;
}

static void expand(BodyParser *body, Span text)
{
    if (body->parser.panicking)
        return;
    open_splice(body)->is_expanding = true;
    parse_inserted_text(body, text);
    open_splice(body)->is_expanding = false;
}

static const Bindings *open_bindings(const BodyParser *body)
{
    return &open_splice(body)->splice->bindings;
}

static const Binding *find_binding(const BodyParser *body, const BindingList *list, Span name)
{
    bool ignore_case = open_bindings(body)->ignore_case;
    for (size_t i = list->count; i > 0; i--)
        if ((ignore_case ? span_equal_in_any_case : span_equal)(list->items[i - 1].name, name))
            return &list->items[i - 1];
    return NULL;
}

static Span nearest_name(const BindingList *list, Span name)
{
    Span nearest = {0};
    VECTOR_EACH (binding, list) {
        unsigned distance = spelling_distance(name, binding->name);
        if (spelling_is_near(name, distance) &&
            (!nearest.size || distance <= spelling_distance(name, nearest)))
            nearest = binding->name;
    }
    return nearest;
}

static void report_unknown(BodyParser *body, TextPlace place, bool is_field, Span name)
{
    Parser *parser = &body->parser;
    const Bindings *bindings = open_bindings(body);
    Span nearest = nearest_name(is_field ? &bindings->fields : &bindings->variables, name);
    const char *hint =
        find_binding(body, is_field ? &bindings->variables : &bindings->fields, name)
            ? (is_field ? "that is a variable, for `ldloc` and the like"
                        : "that is a field, for `ldfld`, `ldsfld` and the like")
        : nearest.size ? arena_format(&parser->arena, "did you mean `%.*s`?", SPAN_ARGS(nearest))
        : is_field     ? "one of another class needs its type and `Class::` before it"
                       : "it must be in scope, and a lambda has only what its source code uses";
    COMPLAIN(parser, place, "there is no %s `%.*s` here; %s", is_field ? "field" : "variable",
             SPAN_ARGS(name), hint);
}

static bool at_word(const Parser *parser)
{
    return at_name(parser) || (now(parser) > KEYWORD_BEFORE_FIRST && *here(parser) != '.');
}

/* A source name may be an IL keyword, such as `value`. C#'s `@` prefix is dropped. */
static Span parse_source_name(Parser *parser)
{
    Span name = parser->lexer.now.text;
    if (now(parser) == SYMBOL_QUOTED_NAME || !at_word(parser) ||
        lexer_at_line_start(&parser->lexer))
        return parse_identifier(parser);
    advance(parser);
    span_take(&name, SPAN("@"));
    return name;
}

static void use_slot(BodyParser *body, Access access, uint32_t slot)
{
    static const char *const mnemonics[] = {"ldloc.s", "ldloca.s", "stloc.s"};
    expand(body, span_of(arena_format(&body->parser.arena, "%s %u", mnemonics[access], slot)));
}

static void use_variable(BodyParser *body, Access access, const Binding *binding, TextPlace place)
{
    if (binding->access[access].size)
        expand(body, binding->access[access]);
    else
        COMPLAIN(&body->parser, place,
                 "the compiler has not kept `%.*s`, since the source code does not use it",
                 SPAN_ARGS(binding->name));
}

/* `ldloc` and `ldarg` both accept either kind of variable, but prefer their own kind. */
static void use_named(BodyParser *body, VariableOperand use)
{
    TextPlace place = here(&body->parser);
    Span name = parse_source_name(&body->parser);
    const Local *local = find_local(body, name);
    const Binding *argument = find_binding(body, &open_bindings(body)->arguments, name);
    const Binding *variable = find_binding(body, &open_bindings(body)->variables, name);
    if (local && local->slot >= body->is.first_slot && !(argument && use.is_argument))
        use_slot(body, use.access, local->slot);
    else if (argument && (use.is_argument || !variable))
        use_variable(body, use.access, argument, place);
    else if (variable)
        use_variable(body, use.access, variable, place);
    else
        report_unknown(body, place, false, name);
}

static bool declares_locals(const BodyParser *body)
{
    VECTOR_EACH (local, &body->locals)
        if (local->visible && local->slot >= body->is.first_slot)
            return true;
    return false;
}

static void use_numbered(BodyParser *body, VariableOperand use, TextPlace start)
{
    const Bindings *bindings = open_bindings(body);
    uint32_t number = use.number == OPERAND_FOLLOWS ? parse_unsigned(&body->parser, UINT16_MAX - 1)
                                                    : (uint32_t)use.number;
    if (!use.is_argument)
        use_slot(body, use.access,
                 MINIMUM(number + (declares_locals(body) ? body->is.first_slot : 0), UINT16_MAX));
    else if (number < bindings->arguments.count)
        use_variable(body, use.access, &bindings->arguments.items[number], start);
    else
        COMPLAIN(&body->parser, start, "the method has no argument %u", number);
}

/* Tells a bare field name from a full reference, whose type is a keyword or has more on its
 * line. */
static bool at_bare_field(const BodyParser *body)
{
    const Parser *parser = &body->parser;
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    if (at_name(parser))
        return !at_bare_generic(parser);
    return at_word(parser) && (ahead.now.symbol == SYMBOL_END || lexer_at_line_start(&ahead)) &&
           find_binding(body, &open_bindings(body)->fields, parser->lexer.now.text);
}

static void use_field(BodyParser *body, Opcode opcode)
{
    Parser *parser = &body->parser;
    TextPlace place = here(parser);
    Span name = parse_source_name(parser);
    const Binding *binding = find_binding(body, &open_bindings(body)->fields, name);
    if (binding)
        expand(body, span_of(arena_format(&parser->arena, "%.*s %.*s",
                                          SPAN_ARGS(opcode_infos[opcode].mnemonic),
                                          SPAN_ARGS(binding->field))));
    else
        report_unknown(body, place, true, name);
}

bool accept_source_operand(BodyParser *body, Opcode opcode, TextPlace start)
{
    Parser *parser = &body->parser;
    VariableOperand use;
    if ((opcode == OP_RET || opcode == OP_JMP) && open_splice(body)->splice->in_state_machine)
        COMPLAIN(parser, start,
                 "a block cannot return from an async method or an iterator; set a variable, and "
                 "return that in the source");
    if (opcode_infos[opcode].operand == OPERAND_FIELD && at_bare_field(body))
        use_field(body, opcode);
    else if (!find_use(opcode, &use))
        return false;
    else if (use.number == OPERAND_FOLLOWS && now(parser) != SYMBOL_INTEGER)
        use_named(body, use);
    else
        use_numbered(body, use, start);
    return true;
}
