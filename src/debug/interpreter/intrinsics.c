/* Finding a method's intrinsic, and the intrinsics that ask about the runtime and its threads. */
#include "debug/interpreter/intrinsics.h"

#include <math.h>

#include "base/unicode.h"
#include "debug/interpreter/execute.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"
#include "debug/values/value.h"
#include "format/metadata/flags.h"
#include "format/metadata/string_resources.h"

static const struct {
    const char *type, *method;
    uint32_t least_arguments;
    Intrinsic *run;
} intrinsics[] = {
#define INTRINSIC(type, method, least_arguments, function) \
    {type, method, least_arguments, intrinsic_##function},
#include "debug/interpreter/intrinsics.def"
};

bool module_is_framework(const DebugModule *module)
{
    return debug_module_is_precompiled(module) &&
           span_starts_with(debug_module_assembly(module), SPAN("System."));
}

Intrinsic *intrinsic_find(Machine *machine, const LoadedMethod *method)
{
    const Member *member = &method->method.member;
    Definition owner = method->owner->definition;
    Span type = metadata_string(owner.metadata, TYPE_DEF_NAME, owner.row);
    if (method->has_this &&
        place_has_flag((Place){member->module, member->row, 0}, IMPL_CODE_TYPE_MASK) &&
        type_find_base(machine->session, member->owner, "System", "MulticastDelegate"))
        return method_is_named(method, ".ctor") && method->argument_count == 3
                   ? intrinsic_delegate_constructor
               : method_is_named(method, "Invoke") ? intrinsic_delegate_invoke
                                                   : NULL;
    /* Each of the framework's assemblies has a class SR of its own. */
    if (member->module != machine->core_library &&
        !(span_is(type, "SR") && module_is_framework(member->module)))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        if (name_fits_pattern(type, intrinsics[i].type) &&
            name_fits_pattern(member->name, intrinsics[i].method) &&
            method->argument_count >= intrinsics[i].least_arguments)
            return intrinsics[i].run;
    return NULL;
}

LoadedType *intrinsic_type_argument(const IntrinsicCall *call, unsigned index)
{
    TypeList own = call->method->method.type_arguments;
    TypeList arguments = own.count ? own : call->method->owner->type->arguments;
    return type_load_whole(call->machine, index < arguments.count ? arguments.items[index] : NULL);
}

bool intrinsic_nothing(IntrinsicCall *call)
{
    return give_bits(call, 0);
}

bool intrinsic_yes(IntrinsicCall *call)
{
    return give_bits(call, true);
}

/* The runtime leaves these to the C library too. */
bool intrinsic_math(IntrinsicCall *call)
{
    static const struct {
        const char *name;
        double (*of_double)(double);
        float (*of_float)(float);
    } functions[] = {
#define FUNCTION(name, function) {name, function, function##f}
        FUNCTION("Abs", fabs),   FUNCTION("Acos", acos),      FUNCTION("Asin", asin),
        FUNCTION("Atan", atan),  FUNCTION("Cbrt", cbrt),      FUNCTION("Ceiling", ceil),
        FUNCTION("Cos", cos),    FUNCTION("Exp", exp),        FUNCTION("Floor", floor),
        FUNCTION("Log", log),    FUNCTION("Log10", log10),    FUNCTION("Log2", log2),
        FUNCTION("Round", rint), FUNCTION("Sin", sin),        FUNCTION("Sqrt", sqrt),
        FUNCTION("Tan", tan),    FUNCTION("Truncate", trunc),
#undef FUNCTION
    };
    const LoadedMethod *method = call->method;
    if (!stack_is_real(call->arguments[0]) || !method->result)
        return false;
    double x = call->arguments[0].real;
    bool is_single = method->result->held_as == ELEMENT_R4;
    if (method_is_named(method, "Pow") && method->argument_count == 2) {
        double y = call->arguments[1].real;
        return give(call,
                    stack_real(HOLDS_FLOAT64, is_single ? powf((float)x, (float)y) : pow(x, y)));
    }
    for (size_t i = 0; i < COUNT_OF(functions) && method->argument_count == 1; i++)
        if (method_is_named(method, functions[i].name))
            return give(call, stack_real(HOLDS_FLOAT64, is_single ? functions[i].of_float((float)x)
                                                                  : functions[i].of_double(x)));
    return false;
}

/* Every overload that does not return whether it got the lock says so in its last argument. */
bool intrinsic_enter_monitor(IntrinsicCall *call)
{
    TypeList parameters = call->method->method.signature.parameters;
    if (!argument_bits(call, 0))
        return false;
    machine_lock(call->machine, argument_bits(call, 0));
    if (parameters.items[parameters.count - 1]->element == ELEMENT_BY_REF)
        machine_write(call->machine, argument_bits(call, parameters.count - 1), true, 1);
    return give_bits(call, true);
}

bool intrinsic_managed_thread_id(IntrinsicCall *call)
{
    Session *session = call->machine->session;
    uint64_t thread =
        target_value_address(target_thread_object(session->target, session->selected_thread));
    return thread &&
           give(call, element_load(call->machine, ELEMENT_I4,
                                   object_field(call->machine, thread, "_managedThreadId")));
}

bool intrinsic_system_thread_id(IntrinsicCall *call)
{
    return give_bits(call, call->machine->session->selected_thread);
}

/* A Random that a framework type initialiser creates, as for cache eviction, can have any seed. A
 * Random that the program creates is not handled, since its numbers cannot be predicted. */
bool intrinsic_seed_random(IntrinsicCall *call)
{
    Machine *machine = call->machine;
    const Activation *constructor = machine->frame->caller;
    const Activation *maker = constructor ? constructor->caller : NULL;
    if (!maker || !method_is_named(maker->method, ".cctor") ||
        !module_is_framework(maker->method->method.member.module))
        return false;
    machine_write_pointer(machine, object_field(machine, argument_bits(call, 0), "_s0"), 1);
    return true;
}

/* The framework's messages are in each assembly's own resources, and in English alone. */
bool intrinsic_resource_string(IntrinsicCall *call)
{
    CLEANUP(buffer_deinit) Buffer key = {0}, units = {0};
    Span text;
    string_read(call->machine, argument_bits(call, 0), UINT32_MAX, &key);
    return string_resource_find(&call->method->method.member.module->module, buffer_span(&key),
                                &text) &&
           utf8_to_utf16(&units, text) &&
           give_bits(call, string_create(call->machine, buffer_span(&units)));
}
