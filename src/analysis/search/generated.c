#include "analysis/search/generated.h"

#include "analysis/search/pattern.h"
#include "format/il/body.h"
#include "format/il/opcode.h"
#include "format/pdb/names.h"

static void add(Map *tokens, Table table, uint32_t row)
{
    Token token = token_make(table, row);
    map_put(tokens, MAP_KEY(token), true);
}

/* These hold the lambdas of all the methods of a class, as far as they capture nothing. */
static bool is_shared_closure(const Metadata *metadata, uint32_t type)
{
    Span name = metadata_string(metadata, TYPE_DEF_NAME, type);
    return span_is(name, "<>c") || span_is(name, "_Closure$__");
}

static void add_if_generated(const Metadata *metadata, Token member, Map *tokens)
{
    Token owner = type_of_member(metadata, member);
    uint32_t type = token_row(owner);
    if (token_table(owner) != TABLE_TYPE_DEF)
        return;
    bool is_whole = type_holds_variables(metadata, type) && !is_shared_closure(metadata, type);
    Span name =
        token_table(member) == TABLE_FIELD ? (Span){0} : name_of_callee_alone(metadata, member);
    if (is_whole ? map_get(tokens, MAP_KEY(owner))
                 : span_equal(name_of_method_in_source(name).host, name))
        return;
    if (is_whole)
        add(tokens, TABLE_TYPE_DEF, type);
    ROWS_EACH (method, metadata_list(metadata, TYPE_DEF_METHODS, type))
        if (is_whole || span_equal(metadata_string(metadata, METHOD_NAME, method), name))
            add(tokens, TABLE_METHOD, method);
}

static void add_used_parts(const Module *module, uint32_t method, Map *tokens)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (!method_body_read(&body, module_body_bytes(module, method), &ignored))
        return;
    Cursor code = cursor_over(body.code);
    for (Instruction each; code.offset < body.code.size && instruction_read(&code, &each);)
        if ((each.info->operand == OPERAND_METHOD || each.info->operand == OPERAND_FIELD) &&
            metadata_has(&module->metadata, (Token)each.operand))
            add_if_generated(&module->metadata, (Token)each.operand, tokens);
}

/* A map keeps its entries in the order of their arrival, so the set is its own work list. */
void generated_parts_add(const Module *module, uint32_t method, Map *tokens)
{
    size_t next = tokens->count;
    add(tokens, TABLE_METHOD, method);
    for (; next < tokens->count; next++) {
        Token token;
        memcpy(&token, tokens->entries[next].key, sizeof token);
        if (token_table(token) == TABLE_METHOD)
            add_used_parts(module, token_row(token), tokens);
    }
}

/* C# names a state machine `<METHOD>d__3`, and VB `VB$StateMachine_3_METHOD`. */
static Span method_of_state_machine(Span type)
{
    if (span_take(&type, SPAN("VB$StateMachine_")))
        return span_skip(type, span_find(type, '_') + 1);
    size_t close = span_find_last(type, '>');
    return span_at(type, 0) == '<' && span_at(type, close + 1) == 'd'
               ? span_make(type.data + 1, close - 1)
               : (Span){0};
}

void name_method_in_source(Buffer *text, const Metadata *metadata, uint32_t method)
{
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, method);
    uint32_t outer = metadata_enclosing_type(metadata, type);
    Span kickoff = method_of_state_machine(name_of_type_alone(metadata, type));
    ROWS_EACH (other, kickoff.size ? metadata_list(metadata, TYPE_DEF_METHODS, outer) : (Rows){0})
        if (span_equal(metadata_string(metadata, METHOD_NAME, other), kickoff)) {
            name_method_as_written(text, metadata, other);
            return;
        }
    if (!name_fsharp_closure(text, metadata, method))
        name_method_as_written(text, metadata, method);
}
