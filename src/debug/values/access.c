#include "debug/values/access.h"

#include "debug/session/session_private.h"
#include "debug/values/attributes.h"
#include "debug/values/simulation.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"

/* Whether a debug build can have the instruction in `return field;`, apart from the field load. */
static bool is_part_of_plain_getter(const Instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_BR_S:
        return !instruction->operand;
    case OP_NOP:
    case OP_LDARG_0:
    case OP_STLOC_0:
    case OP_LDLOC_0:
    case OP_RET:
        return true;
    default:
        return false;
    }
}

/* The one field that a getter loads, if it does nothing else; or zero. */
static Token field_returned(const Member *getter)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions((Place){getter->module, getter->row, 0}, &instructions);
    Token field = 0;
    VECTOR_EACH (instruction, &instructions) {
        if (!field && instruction->opcode == (member_is_static(getter) ? OP_LDSFLD : OP_LDFLD))
            field = (Token)instruction->operand;
        else if (!is_part_of_plain_getter(instruction))
            return 0;
    }
    return field;
}

/* Finds the field that a trivial getter returns. In a generic type, IL names even the type's own
 * fields by MemberRef. */
static bool find_returned_field(Session *session, const Member *getter, Member *field)
{
    Token token = field_returned(getter);
    const Metadata *metadata = debug_module_metadata(getter->module);
    bool is_reference = token_table(token) == TABLE_MEMBER_REF;
    Span name =
        metadata_string(metadata, is_reference ? MEMBER_REF_NAME : FIELD_NAME, token_row(token));
    if (!member_find(session, getter->owner, MEMBER_FIELD, name, field))
        return false;
    if (!is_reference)
        return field->module == getter->module && member_token(field) == token;
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT, token_row(token));
    return type_equal(field->owner,
                      type_from_token(&session->arena, getter->module, parent,
                                      &(Generics){.of_type = getter->owner->arguments}));
}

/* A thread-static field has no storage until its thread first uses it, and then reads as the
 * default. */
static bool initialise_and_get(const Context *context, const Member *field, Value *result,
                               Error *error)
{
    if (!type_initialise(context, field->owner, error))
        return false;
    *result = value_of_field(context->session, NULL, field);
    return result->kind || !member_is_thread_static(field) ||
           value_default(context, result->declared, result, error);
}

/* A static field has no storage until its type is loaded, and is zero until the type is
 * initialised. Only an explicit request runs the initialiser; otherwise it is interpreted. */
static bool get_static(const Context *context, const Member *field, Value *result, Error *error)
{
    Session *session = context->session;
    *result = value_of_field(session, NULL, field);
    if (!result->variable || (result->kind && !type_awaits_initialiser(session, field->owner)))
        return true;
    if (context->calls != CALLS_ASKED)
        return simulate_static(context, field, result, error);
    Error ignored;
    bool is_known = initialise_and_get(context, field, result, error) ||
                    simulate_static(context, field, result, &ignored);
    result->needs_call = false;
    return is_known;
}

/* The debugging library cannot read a field whose type is not fully loaded, as happens in
 * precompiled code. The interpreter needs only the field's offset. */
Value field_get(const Context *context, const Value *object, const Member *field)
{
    Value value = value_of_field(context->session, object, field);
    Value loaded;
    Error ignored;
    if (value.kind || object->simulated || !object->handle)
        return value;
    if (context->calls == CALLS_ASKED && type_is_value(value.declared) &&
        value_new_array(context, value.declared, 0, &loaded, &ignored))
        value = value_of_field(context->session, object, field);
    return value.kind ? value : simulate_field(context->session, object, field);
}

static bool get_field(const Context *context, const Value *object, const Member *field,
                      Value *result, Error *error)
{
    if (member_is_static(field))
        return get_static(context, field, result, error);
    *result = field_get(context, object, field);
    return true;
}

Value property_target(Session *session, const Value *object, const Member *property,
                      const Value *indexes)
{
    Value target = {.declared = member_type(session, property)};
    Member method;
    if (!member_accessor(property, SEMANTICS_SETTER, &method))
        return target;
    Setter *setter = ARENA_NEW(&session->arena, Setter, 1);
    *setter = (Setter){method_instantiate(session, &method, (TypeList){0}), *object, NULL};
    uint32_t count = setter->method.signature.parameters.count;
    setter->arguments = ARENA_NEW(&session->arena, Value, count + 1);
    for (uint32_t i = 0; indexes && i + 1 < count; i++)
        setter->arguments[i] = indexes[i];
    target.setter = count ? setter : NULL;
    return target;
}

static bool get_property(const Context *context, const Value *object, const Member *property,
                         Value *result, Error *error)
{
    Session *session = context->session;
    Member getter, field, own;
    if (!member_accessor(property, SEMANTICS_GETTER, &getter))
        return FAIL(error, "%.*s can only be set", SPAN_ARGS(property->name));
    bool may_be_overridden =
        member_is_virtual(&getter) &&
        !(member_find(session, object->type, MEMBER_PROPERTY, property->name, &own) &&
          own.module == property->module && own.row == property->row);
    if (!may_be_overridden && (object->kind == VALUE_OBJECT || member_is_static(&getter)) &&
        find_returned_field(session, &getter, &field))
        return get_field(context, object, &field, result, error);
    MethodInstance method = method_instantiate(session, &getter, (TypeList){0});
    /* F# makes a getter static where the object may be null, and passes the object to it. */
    TypeList parameters = method.signature.parameters;
    bool takes_object = member_is_static(&getter) && parameters.count == 1 && object->kind &&
                        type_is_a(session, value_static_type(object), parameters.items[0]);
    if (parameters.count && !takes_object)
        return FAIL(error, "the getter of %.*s needs arguments", SPAN_ARGS(property->name));
    return invoke_or_simulate(context, &method, member_is_static(&getter) ? NULL : object, object,
                              result, error);
}

bool member_get(const Context *context, const Value *object, const Member *member, Value *result,
                Error *error)
{
    Value self = *object;
    if (member->kind == MEMBER_FIELD)
        return get_field(context, &self, member, result, error);
    if (member->kind == MEMBER_METHOD) {
        MethodInstance method = method_instantiate(context->session, member, (TypeList){0});
        return invoke(context, &method, span_is(member->name, ".ctor") ? NULL : &self, &self,
                      result, error);
    }
    if (!get_property(context, &self, member, result, error))
        return false;
    Value target = property_target(context->session, &self, member, NULL);
    result->declared = type_without_by_ref(target.declared);
    result->setter = target.setter;
    if (target.setter)
        result->variable = NULL;
    return true;
}

bool value_get_member(const Context *context, const Value *object, Span name, Value *result,
                      Error *error)
{
    Session *session = context->session;
    Member member;
    if (!member_find(session, object->type, MEMBER_FIELD | MEMBER_PROPERTY, name, &member))
        return FAIL(error, "%s has no member named %.*s", type_text(&session->arena, object->type),
                    SPAN_ARGS(name));
    return member_get(context, object, &member, result, error);
}

static bool assign_nullable(const Context *context, const Value *target, const Value *source,
                            Error *error)
{
    Value nullable = {VALUE_OBJECT, target->declared, .handle = target->variable};
    Value has_value = value_field(context->session, &nullable, "hasValue");
    Value inner = value_field(context->session, &nullable, "value");
    Value is_there = value_scalar(ELEMENT_BOOLEAN, source->kind != VALUE_NULL);
    return (!is_there.bits || value_assign(context, &inner, source, error)) &&
           value_assign(context, &has_value, &is_there, error);
}

bool value_assign(const Context *context, const Value *target, const Value *source, Error *error)
{
    if (context->calls != CALLS_ASKED)
        return FAIL(error, "that would change the program");
    if (!session_require_ability(context->session, ABILITY_WRITE, error))
        return false;
    Value real = *source;
    if (!value_realise(context, &real, error))
        return false;
    source = &real;
    if (target->setter && target->setter->self.simulated &&
        type_is_value(target->setter->self.type))
        return FAIL(error, "that struct is a copy, so setting its property would change nothing");
    if (target->setter) {
        const Setter *setter = target->setter;
        Value ignored;
        setter->arguments[setter->method.signature.parameters.count - 1] = *source;
        return invoke(context, &setter->method,
                      member_is_static(&setter->method.member) ? NULL : &setter->self,
                      setter->arguments, &ignored, error);
    }
    if (!target->variable)
        return FAIL(error, "only a variable, an element or a property with a setter can be set");
    if (!value_check_bound(target, error))
        return false;
    if (type_nullable_of(target->declared))
        return assign_nullable(context, target, source, error);
    TargetValue *reference;
    if (target_value_is_reference(target->variable))
        return value_to_reference(context, source, &reference, error) &&
               target_value_refer(target->variable, reference, error);
    return source->kind == VALUE_SCALAR
               ? value_write_scalar(target->variable, source, error)
               : target_value_copy(target->variable, source->handle, error);
}
