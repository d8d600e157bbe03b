#include "debug/expressions/compile/emitter.h"

#include <inttypes.h>

#include "debug/expressions/conversion.h"
#include "debug/expressions/type_parameters.h"
#include "debug/session/session_private.h"
#include "syntax/literal.h"

void emitter_init(Emitter *emitter, Unit *unit)
{
    *emitter = (Emitter){.unit = unit};
    emitter->class_name =
        arena_format(&unit->names.session->arena, "Lambda%u", unit->class_count++);
}

void emitter_deinit(Emitter *emitter)
{
    buffer_deinit(&emitter->locals);
    buffer_deinit(&emitter->code);
    vector_deinit(&emitter->captures);
}

static const char *capture_type(const Emitter *emitter, size_t index)
{
    return il_name_of_type(&emitter->unit->names,
                           value_static_type(&emitter->captures.items[index]));
}

static const char *constructor_parameters(const Emitter *emitter)
{
    CLEANUP(buffer_deinit) Buffer list = {0};
    for (size_t i = 0; i < emitter->captures.count; i++)
        buffer_format(&list, "%s%s", i ? ", " : "", capture_type(emitter, i));
    return arena_string(&emitter->unit->names.session->arena, buffer_span(&list));
}

const char *emitter_constructor(const Emitter *emitter)
{
    return arena_format(&emitter->unit->names.session->arena, "instance void %s::.ctor(%s)",
                        emitter->class_name, constructor_parameters(emitter));
}

/* A debugger cannot set the fields itself, since their types may not be loaded yet. */
static void write_captures(Emitter *emitter)
{
    Buffer *text = &emitter->unit->classes;
    for (size_t i = 0; i < emitter->captures.count; i++)
        buffer_format(text, ".field public %s c%zu\n", capture_type(emitter, i), i);
    buffer_format(text, ".method public specialname rtspecialname instance void .ctor(%s) {\n",
                  constructor_parameters(emitter));
    for (size_t i = 0; i < emitter->captures.count; i++)
        buffer_format(text, "ldarg.0\nldarg %zu\nstfld %s %s::c%zu\n", i + 1,
                      capture_type(emitter, i), emitter->class_name, i);
    buffer_text(text, "ret}\n");
}

static void write_make(Emitter *emitter, const char *invoke, const Type *delegate)
{
    IlNames *names = &emitter->unit->names;
    buffer_format(&emitter->unit->classes,
                  ".method public instance %s Make() {ldarg.0\nldftn %s\n"
                  "newobj instance void %s::.ctor(object, native int)\nret}\n",
                  il_name_of_type(names, delegate), invoke, il_name_of_owner(names, delegate));
}

void emitter_finish(Emitter *emitter, Signature signature, const Type *delegate)
{
    IlNames *names = &emitter->unit->names;
    Buffer *text = &emitter->unit->classes;
    CLEANUP(buffer_deinit) Buffer parameters = {0};
    for (uint32_t i = 0; i < signature.parameters.count; i++)
        buffer_format(&parameters, "%s%s", i ? ", " : "",
                      il_name_of_type(names, signature.parameters.items[i]));
    const char *result = il_name_of_type(names, signature.result);
    buffer_format(text, ".class public sealed %s extends " IL_CORE "System.Object {\n",
                  emitter->class_name);
    write_captures(emitter);
    buffer_format(text, ".method public instance %s Invoke(%s) {\n%s%s}\n", result,
                  buffer_string(&parameters), buffer_string(&emitter->locals),
                  buffer_string(&emitter->code));
    if (delegate)
        write_make(emitter,
                   arena_format(&names->session->arena, "instance %s %s::Invoke(%s)", result,
                                emitter->class_name, buffer_string(&parameters)),
                   delegate);
    buffer_text(text, "}\n");
}

const char *il_text(const Context *context, const char *format, ...)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    return arena_string(&context->session->arena, buffer_span(&text));
}

const char *il_type(const Context *context, const Type *type)
{
    return context->emitter ? il_name_of_type(&context->emitter->unit->names, type) : "";
}

const char *il_owner(const Context *context, const Type *type)
{
    return context->emitter ? il_name_of_owner(&context->emitter->unit->names, type) : "";
}

VPRINTF_LIKE(2) static void emit_list(const Context *context, const char *format, va_list arguments)
{
    if (!context->emitter)
        return;
    buffer_format_list(&context->emitter->code, format, arguments);
    buffer_char(&context->emitter->code, '\n');
}

void emit(const Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_list(context, format, arguments);
    va_end(arguments);
}

static Value with_operand(const Context *context, const Type *type, IlOperand operand)
{
    /* Compiled code has no type parameters, only their arguments. */
    Value value =
        value_sketched(context->emitter ? type_as_argument(context->session, type) : type);
    operand.home = context->emitter;
    if (context->emitter)
        value.operand =
            memcpy(ARENA_NEW(&context->session->arena, IlOperand, 1), &operand, sizeof operand);
    return value;
}

Value emit_variable_at(const Context *context, const Type *type, const char *address)
{
    const char *name = il_type(context, type);
    return with_operand(context, type,
                        (IlOperand){.load = il_text(context, "%s\nldobj %s", address, name),
                                    .address = address,
                                    .before_store = address,
                                    .store = il_text(context, "stobj %s", name)});
}

/* A local of a by-ref type stands for what it refers to. */
static Value local_at(const Context *context, const Type *type, unsigned slot)
{
    const char *load = il_text(context, "ldloc %u", slot);
    if (type && type->element == ELEMENT_BY_REF)
        return emit_variable_at(context, type_inner(type), load);
    return with_operand(context, type,
                        (IlOperand){NULL, load, il_text(context, "ldloca %u", slot), "",
                                    il_text(context, "stloc %u", slot)});
}

static unsigned declare_slot(const Context *context, const Type *type)
{
    if (!context->emitter)
        return 0;
    buffer_format(&context->emitter->locals, ".locals init (%s)\n", il_type(context, type));
    return context->emitter->local_count++;
}

Value emit_local(const Context *context, const Type *type)
{
    return local_at(context, type, declare_slot(context, type));
}

static Value without_store(const Context *context, Value value)
{
    return value.operand ? with_operand(context, value.declared,
                                        (IlOperand){.load = value.operand->load,
                                                    .address = value.operand->address})
                         : value;
}

Value emit_value(const Context *context, const Type *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_list(context, format, arguments);
    va_end(arguments);
    if (type && type->element == ELEMENT_VOID)
        return value_sketched(type);
    unsigned slot = declare_slot(context, type);
    emit(context, "stloc %u", slot);
    Value local = local_at(context, type, slot);
    return type && type->element == ELEMENT_BY_REF ? emit_read(context, &local)
                                                   : without_store(context, local);
}

Value emit_default(const Context *context, const Type *type)
{
    Value local = emit_local(context, type);
    emit(context, "%s\ninitobj %s", il_address(context, &local), il_type(context, type));
    return without_store(context, local);
}

Value emit_read(const Context *context, const Value *variable)
{
    if (!context->emitter || !variable->operand)
        return *variable;
    IlOperand operand = *variable->operand;
    Value copy = emit_value(context, variable->declared, "%s", operand.load);
    operand.load = copy.operand->load;
    return with_operand(context, variable->declared, operand);
}

const char *emit_label(const Context *context)
{
    return context->emitter ? il_text(context, "L%u", context->emitter->label_count++) : "";
}

static bool is_same_source(const Value *a, const Value *b)
{
    return type_equal(value_static_type(a), value_static_type(b)) &&
           (a->operand   ? a->operand == b->operand
            : a->binding ? a->binding == b->binding
                         : a->handle && a->handle == b->handle);
}

Value emit_capture(const Context *context, const Value *value)
{
    Emitter *emitter = context->emitter;
    const Type *type = value_static_type(value);
    if (!emitter)
        return value_sketched(type);
    size_t index = 0;
    while (index < emitter->captures.count &&
           !is_same_source(&emitter->captures.items[index], value))
        index++;
    const char *field =
        il_text(context, "%s %s::c%zu", il_type(context, type), emitter->class_name, index);
    if (index == emitter->captures.count)
        VECTOR_PUSH(&emitter->captures, *value);
    return with_operand(context, type,
                        (IlOperand){.load = il_text(context, "ldarg.0\nldfld %s", field),
                                    .address = il_text(context, "ldarg.0\nldflda %s", field)});
}

static const char *load_decimal(const Context *context, Decimal number)
{
    return il_text(
        context,
        "ldc.i4 %d\nldc.i4 %d\nldc.i4 %d\nldc.i4 %d\nldc.i4 %u\nnewobj instance void " IL_CORE
        "System.Decimal::.ctor(int32, int32, int32, bool, uint8)",
        (int32_t)number.digits, (int32_t)(number.digits >> 32), (int32_t)(number.digits >> 64),
        number.is_negative, number.scale);
}

static const char *load_scalar(const Context *context, const Value *scalar)
{
    switch (scalar->element) {
    case ELEMENT_R4:
        return il_text(context, "ldc.r4 float32(%d)", (int32_t)scalar->bits);
    case ELEMENT_R8:
        return il_text(context, "ldc.r8 float64(%" PRId64 ")", (int64_t)scalar->bits);
    case ELEMENT_I8:
    case ELEMENT_U8:
        return il_text(context, "ldc.i8 %" PRId64, (int64_t)scalar->bits);
    case ELEMENT_I:
    case ELEMENT_U:
    case ELEMENT_POINTER:
        return il_text(context, "ldc.i8 %" PRId64 "\nconv.i", (int64_t)scalar->bits);
    default:
        return scalar->element == ELEMENT_DECIMAL
                   ? load_decimal(context, scalar->decimal)
                   : il_text(context, "ldc.i4 %d", (int32_t)scalar->bits);
    }
}

static const char *load_string(const Context *context, Span units)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    spell_string(&text, units);
    return il_text(context, "ldstr %s", buffer_string(&text));
}

/* Null unless the debugger alone has the value, and IL can say it. */
static const char *load_constant(const Context *context, const Value *value)
{
    const Type *type = value_static_type(value);
    if (value->handle || value->simulated || value->binding || type_nullable_of(type))
        return NULL;
    if (value->kind == VALUE_NULL)
        return type && type->element == ELEMENT_POINTER ? "ldc.i4.0\nconv.u" : "ldnull";
    if (value->kind == VALUE_STRING)
        return load_string(context, value->units);
    if (value->kind != VALUE_SCALAR)
        return NULL;
    return type_is_value(type) ? load_scalar(context, value)
                               : il_text(context, "%s\nbox %s", load_scalar(context, value),
                                         il_type(context, value->type));
}

static bool is_at_home(const Context *context, const Value *value)
{
    return value->operand && value->operand->home == context->emitter;
}

const char *il_load(const Context *context, const Value *value)
{
    if (!context->emitter)
        return "";
    if (is_at_home(context, value))
        return value->operand->load;
    const char *constant = load_constant(context, value);
    return constant ? constant : emit_capture(context, value).operand->load;
}

const char *il_address(const Context *context, const Value *value)
{
    if (!context->emitter)
        return "";
    if (is_at_home(context, value) && value->operand->address)
        return value->operand->address;
    return emit_value(context, value_static_type(value), "%s", il_load(context, value))
        .operand->address;
}
