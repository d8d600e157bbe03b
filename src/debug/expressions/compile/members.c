/* Calls, fields, elements and stores. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/session/session_private.h"
#include "debug/values/access.h"
#include "debug/values/catalog.h"
#include "format/metadata/flags.h"

/* Appends the load of `this`, and gives the instruction that calls on it. */
static const char *load_self(const Context *context, Buffer *loads, const Value *self,
                             const Member *method)
{
    const Type *type = value_static_type(self);
    bool is_struct = type_is_value(type);
    buffer_format(loads, "%s\n", is_struct ? il_address(context, self) : il_load(context, self));
    if (!is_struct)
        return self->is_base ? "call" : "callvirt";
    return type_is_value(method->owner)
               ? "call"
               : il_text(context, "constrained. %s\ncallvirt", il_type(context, type));
}

static void note_ref_struct(const Context *context, const Type *type)
{
    if (type_is_by_ref_like(context->session, type_without_by_ref(type)))
        context_note_compiling(context);
}

Value emit_call(const Context *context, const MethodInstance *method, const Value *self,
                const Value *arguments)
{
    const Signature *signature = &method->signature;
    bool constructs = !self && !member_is_static(&method->member);
    const Type *result = constructs ? method->member.owner : signature->result;
    CLEANUP(buffer_deinit) Buffer loads = {0};
    const char *instruction = self         ? load_self(context, &loads, self, &method->member)
                              : constructs ? "newobj"
                                           : "call";
    for (uint32_t i = 0; i < signature->parameters.count; i++) {
        const Type *parameter = signature->parameters.items[i];
        note_ref_struct(context, parameter);
        buffer_format(
            &loads, "%s\n",
            (parameter->element == ELEMENT_BY_REF ? il_address : il_load)(context, &arguments[i]));
    }
    note_ref_struct(context, result);
    note_ref_struct(context, self ? value_static_type(self) : NULL);
    return emit_value(context, result, "%s%s %s", buffer_string(&loads), instruction,
                      context->emitter ? il_name_of_method(&context->emitter->unit->names, method)
                                       : "");
}

/* A method of a struct in a read-only field gets a copy. */
Value emit_field(const Context *context, const Value *object, const Member *field)
{
    const Type *type = member_type(context->session, field);
    if (!context->emitter)
        return value_sketched(type);
    const char *name = il_name_of_field(&context->emitter->unit->names, field);
    bool is_static = member_is_static(field);
    const char *owner = is_static                                  ? ""
                        : type_is_value(value_static_type(object)) ? il_address(context, object)
                                                                   : il_load(context, object);
    const char *kind = is_static ? "sfld" : "fld";
    Value value = emit_value(context, type, "%s\nld%s %s", owner, kind, name);
    if (type->element == ELEMENT_BY_REF)
        return value;
    IlOperand *operand = ARENA_NEW(&context->session->arena, IlOperand, 1);
    *operand = *value.operand;
    operand->before_store = owner;
    operand->store = il_text(context, "st%s %s", kind, name);
    if (!(field->flags & FIELD_READ_ONLY))
        operand->address = il_text(context, "%s\nld%sa %s", owner, kind, name);
    value.operand = operand;
    return value;
}

/* Appends the loads of an array's indexes or sizes, and their types as a list of parameters. */
static void load_dimensions(const Context *context, const Type *array, const Value *numbers,
                            Buffer *loads, Buffer *parameters)
{
    bool is_vector = array->element == ELEMENT_VECTOR;
    for (uint32_t i = 0; i < (is_vector ? 1 : array->number); i++) {
        buffer_format(loads, "\n%s\n%s", il_load(context, &numbers[i]),
                      is_vector ? "conv.i" : "conv.i4");
        buffer_text(parameters, i ? ", int32" : "int32");
    }
}

Value emit_element(const Context *context, const Value *array, const Value *indexes)
{
    const Type *type = value_static_type(array);
    if (!context->emitter)
        return value_sketched(type_inner(type));
    const char *whole = il_type(context, type), *item = il_type(context, type_inner(type));
    CLEANUP(buffer_deinit) Buffer loads = {0}, parameters = {0};
    buffer_text(&loads, il_load(context, array));
    load_dimensions(context, type, indexes, &loads, &parameters);
    const char *place = il_text(context, "%s", buffer_string(&loads));
    const char *list = buffer_string(&parameters);
    IlOperand *operand = ARENA_NEW(&context->session->arena, IlOperand, 1);
    if (type->element == ELEMENT_VECTOR)
        *operand = (IlOperand){context->emitter, il_text(context, "%s\nldelem %s", place, item),
                               il_text(context, "%s\nldelema %s", place, item), place,
                               il_text(context, "stelem %s", item)};
    else
        *operand = (IlOperand){
            context->emitter,
            il_text(context, "%s\ncall instance %s %s::Get(%s)", place, item, whole, list),
            il_text(context, "%s\ncall instance %s& %s::Address(%s)", place, item, whole, list),
            place, il_text(context, "call instance void %s::Set(%s, %s)", whole, list, item)};
    return (Value){.declared = type_inner(type), .operand = operand};
}

Value emit_new_array(const Context *context, const Type *array, const Value *sizes)
{
    CLEANUP(buffer_deinit) Buffer loads = {0}, parameters = {0};
    load_dimensions(context, array, sizes, &loads, &parameters);
    if (array->element == ELEMENT_VECTOR)
        return emit_value(context, array, "%s\nnewarr %s", buffer_string(&loads),
                          il_type(context, type_inner(array)));
    return emit_value(context, array, "%s\nnewobj instance void %s::.ctor(%s)",
                      buffer_string(&loads), il_type(context, array), buffer_string(&parameters));
}

bool emit_store(const Context *context, const Value *target, const Value *value, Error *error)
{
    const Setter *setter = target->setter;
    if (setter) {
        setter->arguments[setter->method.signature.parameters.count - 1] = *value;
        emit_call(context, &setter->method,
                  member_is_static(&setter->method.member) ? NULL : &setter->self,
                  setter->arguments);
    } else if (context->emitter) {
        if (!target->operand || !target->operand->store)
            return FAIL(error,
                        "only a variable, an element or a property with a setter can be set");
        emit(context, "%s\n%s\n%s", target->operand->before_store, il_load(context, value),
             target->operand->store);
    }
    return true;
}

Value emit_is_present(const Context *context, const Value *value)
{
    const Type *type = value_static_type(value), *boolean = type_primitive(ELEMENT_BOOLEAN);
    if (type_nullable_of(type))
        return emit_value(context, boolean, "%s\ncall instance bool %s::get_HasValue()",
                          il_address(context, value), il_type(context, type));
    if (type && type->element == ELEMENT_POINTER)
        return emit_value(context, boolean, "%s\nldc.i4.0\nconv.u\ncgt.un",
                          il_load(context, value));
    return type_is_value(type)
               ? emit_value(context, boolean, "ldc.i4.1")
               : emit_value(context, boolean, "%s\nldnull\ncgt.un", il_load(context, value));
}

Value emit_unwrap(const Context *context, const Value *value)
{
    const Type *type = value_static_type(value);
    return type_nullable_of(type)
               ? emit_value(context, type_nullable_of(type), "%s\ncall instance !0 %s::get_Value()",
                            il_address(context, value), il_type(context, type))
               : *value;
}
