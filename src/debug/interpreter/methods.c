#include "debug/interpreter/methods.h"

#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/trusted.h"
#include "debug/session/session_private.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"

enum {
    LARGEST_FRAME = OVERLAY_STACK_SIZE / 2
};

static LoadedMethod *create(Machine *machine, LoadedType *owner, Member member, TypeList arguments)
{
    member.owner = owner->type;
    member.name = metadata_string(debug_module_metadata(member.module), METHOD_NAME, member.row);
    LoadedMethod *loaded = ARENA_NEW(&machine->arena, LoadedMethod, 1);
    *loaded = (LoadedMethod){method_instantiate(machine->session, &member, arguments), owner,
                             .has_this = !member_is_static(&member)};
    loaded->argument_count = loaded->has_this + loaded->method.signature.parameters.count;
    loaded->intrinsic = intrinsic_find(machine, loaded);
    loaded->is_trusted = trusted_method(machine, loaded);
    return loaded;
}

LoadedMethod *method_load(Machine *machine, const Member *member, TypeList type_arguments)
{
    LoadedType *owner = type_load_whole(machine, member->owner);
    CLEANUP(buffer_deinit) Buffer key = {0};
    buffer_u64(&key, (uintptr_t)owner);
    buffer_u32(&key, member->row);
    TypeList arguments = type_list_create(&machine->session->arena, type_arguments.count);
    for (uint32_t i = 0; i < type_arguments.count; i++) {
        const LoadedType *argument = type_load_whole(machine, type_arguments.items[i]);
        arguments.items[i] = argument->type;
        buffer_u64(&key, (uintptr_t)argument);
    }
    if (!machine_runs(machine))
        return NULL;
    MapEntry *entry = map_insert(&machine->methods, buffer_span(&key));
    if (!entry->pointer)
        entry->pointer = create(machine, owner, *member, arguments);
    return entry->pointer;
}

LoadedMethod *method_load_named(Machine *machine, LoadedType *type, const char *name,
                                const char *parameters)
{
    MethodInstance method;
    Error error;
    if (method_find(machine->session, type->type, name, parameters, &method, &error))
        return method_load(machine, &method.member, (TypeList){0});
    machine_give_up(machine, "%s", error.message);
    return NULL;
}

const char *method_text(Machine *machine, const LoadedMethod *method)
{
    Arena *arena = &machine->session->arena;
    return arena_format(arena, "%s.%.*s", type_text(arena, method->owner->type),
                        SPAN_ARGS(method->method.member.name));
}

/* Preparing. */

static void *keep(Machine *machine, const void *items, size_t count, size_t size)
{
    return count ? memcpy(arena_allocate(&machine->arena, count, size), items, count * size) : NULL;
}

static bool decode(Machine *machine, const MethodBody *body, MethodCode *code)
{
    CLEANUP(vector_deinit) VECTOR(ResolvedInstruction) operations = {0};
    code->size = (uint32_t)body->code.size;
    code->indexes = ARENA_NEW(&machine->arena, uint32_t, code->size + 1);
    for (Cursor cursor = cursor_over(body->code); cursor_remaining(&cursor);) {
        ResolvedInstruction operation = {0};
        Error ignored;
        if (!instruction_decode(&cursor, &operation.instruction, &ignored))
            return false;
        VECTOR_PUSH(&operations, operation);
        code->indexes[operation.instruction.offset] = (uint32_t)operations.count;
    }
    code->operation_count = (uint32_t)operations.count;
    code->operations =
        keep(machine, operations.items, operations.count, sizeof(ResolvedInstruction));
    code->clause_count = body->clauses.count;
    code->clauses = keep(machine, body->clauses.items, body->clauses.count, sizeof(Clause));
    return true;
}

static void add_variable(Machine *machine, MethodCode *code, const Type *type)
{
    LoadedType *storage = type_load_storage(machine, type);
    code->variables[code->variable_count++] = (MethodVariable){storage, code->frame_size};
    uint32_t size = ALIGN_UP(loaded_size(machine, storage), POINTER_SIZE);
    code->frame_size = MINIMUM(code->frame_size + size, LARGEST_FRAME + 1);
}

static void lay_out_frame(Machine *machine, const LoadedMethod *loaded, Token locals,
                          MethodCode *code)
{
    const MethodInstance *method = &loaded->method;
    DebugModule *module = method->member.module;
    Cursor signature = cursor_at(
        metadata_blob(debug_module_metadata(module), STAND_ALONE_SIG_SIGNATURE, token_row(locals)),
        1);
    uint32_t local_count = cursor_count(&signature);
    code->variables =
        ARENA_NEW(&machine->arena, MethodVariable, loaded->argument_count + local_count + 1);
    if (loaded->has_this)
        add_variable(machine, code, machine->object->type);
    for (uint32_t i = 0; i < method->signature.parameters.count; i++)
        add_variable(machine, code, method->signature.parameters.items[i]);
    Generics generics = {loaded->owner->type->arguments, method->type_arguments};
    for (uint32_t i = 0; i < local_count; i++)
        add_variable(machine, code,
                     type_from_signature(&machine->session->arena, module, &signature, &generics));
}

/* The JIT or the runtime replaces the IL of some intrinsics, which then only throws, or calls the
 * method itself. */
static bool is_placeholder(const LoadedMethod *method, const MethodCode *code)
{
    const Member *member = &method->method.member;
    const Metadata *metadata = debug_module_metadata(member->module);
    bool returns = false;
    if (!place_is_intrinsic((Place){member->module, member->row, 0}) &&
        !loaded_has_attribute(method->owner, "IntrinsicAttribute"))
        return false;
    for (uint32_t i = 0; i < code->operation_count; i++) {
        const Instruction *instruction = &code->operations[i].instruction;
        Token callee = instruction->opcode == OP_CALL ? (Token)instruction->operand : 0;
        if (token_table(callee) == TABLE_METHOD_SPEC)
            callee = metadata_token(metadata, METHOD_SPEC_METHOD, token_row(callee));
        if (callee == member_token(member))
            return true;
        returns |= instruction->opcode == OP_RET;
    }
    return !returns;
}

static void read_code(Machine *machine, LoadedMethod *method)
{
    Place place = {method->method.member.module, method->method.member.row, 0};
    CLEANUP(method_body_deinit) MethodBody body = {0};
    MethodCode code = {0};
    Error ignored;
    if (!place.method || place_has_flag(place, IMPL_CODE_TYPE_MASK | IMPL_ASYNC) ||
        !place_body(place, &body, &ignored))
        return;
    if (!decode(machine, &body, &code))
        machine_give_up(machine, "its IL is invalid");
    if (place.module == machine->core_library && is_placeholder(method, &code))
        return;
    lay_out_frame(machine, method, body.locals, &code);
    if (code.frame_size > LARGEST_FRAME)
        machine_give_up(machine, "it needs too much memory");
    method->code = code;
}

bool method_prepare(Machine *machine, LoadedMethod *method)
{
    if (!method->is_prepared && machine_runs(machine)) {
        const Type *result = method->method.signature.result;
        method->result =
            result->element == ELEMENT_VOID ? NULL : type_load_storage(machine, result);
        read_code(machine, method);
        method->is_prepared = machine_runs(machine);
    }
    return machine_runs(machine);
}
