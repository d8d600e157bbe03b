#include "debug/expressions/forks.h"

#include "debug/expressions/compile/emitter.h"

bool fork_if(const Context *context, const Value *truth, bool wanted, Fork *fork)
{
    fork->end = emit_label(context);
    emit(context, "%s\n%s %s", il_load(context, truth), wanted ? "brfalse" : "brtrue", fork->end);
    return context->only_types || truth->bits == wanted;
}

void fork_end(const Context *context, const Fork *fork)
{
    emit(context, "%s:", fork->end);
}

Value join_begin(const Context *context, const Type *type)
{
    return emit_default(context, type);
}

void join_put(const Context *context, Value *join, Value value)
{
    if (!context->only_types)
        *join = value;
    emit(context, "%s\n%s\nstobj %s", il_address(context, join), il_load(context, &value),
         il_type(context, join->declared));
}

Tests tests_begin(const Context *context)
{
    Tests tests = {join_begin(context, type_primitive(ELEMENT_BOOLEAN)), emit_label(context)};
    join_put(context, &tests.holds, value_scalar(ELEMENT_BOOLEAN, true));
    return tests;
}

bool tests_pass(const Context *context, Tests *tests, Value truth)
{
    join_put(context, &tests->holds,
             context->only_types ? truth : value_scalar(ELEMENT_BOOLEAN, truth.bits));
    emit(context, "%s\nbrfalse %s", il_load(context, &tests->holds), tests->end);
    return tests_go_on(context, tests);
}

bool tests_go_on(const Context *context, const Tests *tests)
{
    return context->only_types || tests->holds.bits;
}

Value tests_end(const Context *context, Tests *tests)
{
    emit(context, "%s:", tests->end);
    return tests->holds;
}
