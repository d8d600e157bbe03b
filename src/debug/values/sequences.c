#include "debug/values/sequences.h"

#include "debug/expressions/conversion.h"
#include "debug/expressions/evaluate.h"
#include "debug/session/session_private.h"
#include "debug/values/attributes.h"
#include "format/pdb/names.h"

enum {
    MOST_RESULTS = 10000
};

bool value_is_sequence(Session *session, const Value *value)
{
    return value->kind > VALUE_SCALAR && type_of_items(session, value->type);
}

bool value_is_query(Session *session, const Value *value)
{
    Definition type = type_definition(session, value->type);
    return type.row && value_is_sequence(session, value) && !proxy_of_type(session, value->type) &&
           (span_is(debug_module_assembly(type.module), "System.Linq") ||
            type_holds_variables(type.metadata, type.row));
}

bool sequence_results(const Context *context, const Value *sequence, Value *results, Error *error)
{
    Session *session = context->session;
    if (!value_is_sequence(session, sequence))
        return FAIL(error, "only a sequence has results");
    if (context->calls != CALLS_ASKED)
        return FAIL(error, "that would run the program's code");
    bool is_typed = type_of_items(session, sequence->type)->element != ELEMENT_OBJECT;
    const char *text = arena_format(&session->arena, "it%s.Take(%d).ToArray()",
                                    is_typed ? "" : ".Cast<object>()", MOST_RESULTS);
    Value actual = value_as_it_is(session, sequence);
    if (!evaluate_on(context, &actual, span_of(text), results, error))
        return false;
    if (results->length == MOST_RESULTS)
        notice(session_notices(session), "only the first %d results were taken", MOST_RESULTS);
    return true;
}
