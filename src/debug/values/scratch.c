#include "debug/values/scratch.h"

#include <stdlib.h>

#include "base/memory.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "debug/values/simulation.h"

struct ScratchVariable {
    Buffer name;
    Value plain; /* A number, a null or a string, with only the types that need no arena. */
    Buffer units;
    TargetKeptValue *object;
    Arena arena; /* For the declared types of its objects. */
};

void scratch_deinit(ScratchVariables *variables)
{
    VECTOR_EACH (each, variables) {
        buffer_deinit(&(*each)->name);
        buffer_deinit(&(*each)->units);
        target_kept_destroy((*each)->object);
        arena_deinit(&(*each)->arena);
        free(*each);
    }
    vector_deinit(variables);
}

static ScratchVariable *find(Session *session, Span name)
{
    VECTOR_EACH (each, &session->scratch)
        if (span_equal(buffer_span(&(*each)->name), name))
            return *each;
    return NULL;
}

bool scratch_get(Session *session, Span name, Value *value)
{
    const ScratchVariable *variable = find(session, name);
    if (!variable)
        return false;
    *value = variable->object ? value_of_kept(session, variable->object)
             : variable->plain.kind == VALUE_STRING
                 ? value_string(session, buffer_span(&variable->units))
                 : variable->plain;
    value->declared = variable->plain.declared;
    return true;
}

static const Type *lasting_type(const Type *type)
{
    return type && type_keyword(type) ? type_primitive(type->element) : NULL;
}

/* Only an object keeps the modules of its declared type from being unloaded. */
static const Type *keep_declared_type(ScratchVariable *variable, const Value *value)
{
    const Type *type = value_static_type(value);
    if (type == variable->plain.declared)
        return type;
    return variable->object || type_keyword(type_nullable_of(type))
               ? type_copy(&variable->arena, type)
               : lasting_type(value->declared);
}

static bool keep_object(const Context *context, Value value, TargetKeptValue **kept, Error *error)
{
    TargetValue *reference;
    return value_realise(context, &value, error) &&
           value_to_reference(context, &value, &reference, error) &&
           ((*kept = target_kept_create(reference)) || FAIL(error, "that value cannot be kept"));
}

bool scratch_set(const Context *context, Span name, const Value *value, Error *error)
{
    bool is_plain = value->kind == VALUE_NULL || (value->kind == VALUE_STRING && !value->handle) ||
                    (value->kind == VALUE_SCALAR && type_keyword(value->type));
    TargetKeptValue *object = NULL;
    if (!is_plain && !keep_object(context, *value, &object, error))
        return false;
    ScratchVariable *variable = find(context->session, name);
    if (!variable) {
        variable = memory_allocate(1, sizeof *variable);
        buffer_add(&variable->name, name);
        VECTOR_PUSH(&context->session->scratch, variable);
    }
    variable->units.size = 0;
    if (is_plain && value->kind == VALUE_STRING)
        value_append_units(&variable->units, value, value->length);
    /* Values from this stop may still use the old handle. */
    if (variable->object)
        VECTOR_PUSH(&context->session->dropped_values, variable->object);
    variable->object = object;
    variable->plain = (Value){value->kind,
                              lasting_type(value->type),
                              keep_declared_type(variable, value),
                              .element = value->element,
                              .bits = value->bits,
                              .decimal = value->decimal};
    return true;
}
