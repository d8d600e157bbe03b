/* From the tokens in IL to loaded types, fields and methods. */
#include "debug/interpreter/intrinsics.h"
#include "debug/interpreter/methods.h"
#include "debug/session/session_private.h"

static bool signatures_equal(Signature a, Signature b)
{
    if (a.generic_count != b.generic_count || a.parameters.count != b.parameters.count)
        return false;
    for (uint32_t i = 0; i < a.parameters.count; i++)
        if (!type_equal(a.parameters.items[i], b.parameters.items[i]))
            return false;
    return type_equal(a.result, b.result);
}

static Signature signature_of(Machine *machine, const Member *method, TypeList of_type)
{
    return signature_of_method(&machine->session->arena, method->module, method->row,
                               &(Generics){.of_type = of_type});
}

bool methods_match(Machine *machine, const Member *a, const Member *b)
{
    return span_equal(a->name, b->name) &&
           signatures_equal(signature_of(machine, a, a->owner->arguments),
                            signature_of(machine, b, b->owner->arguments));
}

/* A Field or MethodDef token can only name a member of a type that is not generic, except in a
 * MethodImpl row, where it is one of the row's own type. */
static Member defined_member(Machine *machine, DebugModule *module, const Generics *generics,
                             Token token)
{
    const Metadata *metadata = debug_module_metadata(module);
    bool is_field = token_table(token) == TABLE_FIELD;
    uint32_t row = token_row(token);
    Definition owner = {
        module, metadata,
        metadata_list_owner(metadata, is_field ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS, row)};
    TypeList arguments = definition_arity(owner) ? generics->of_type : (TypeList){0};
    return (Member){is_field ? MEMBER_FIELD : MEMBER_METHOD,
                    metadata_string(metadata, is_field ? FIELD_NAME : METHOD_NAME, row),
                    type_of_definition(machine->session, owner, arguments),
                    module,
                    row,
                    metadata_number(metadata, is_field ? FIELD_FLAGS : METHOD_FLAGS, row)};
}

static const Type *parent_of(Machine *machine, DebugModule *module, const Generics *generics,
                             uint32_t reference)
{
    Token parent = metadata_token(debug_module_metadata(module), MEMBER_REF_PARENT, reference);
    bool is_type = token_table(parent) != TABLE_METHOD && token_table(parent) != TABLE_MODULE_REF;
    return is_type ? type_from_token(&machine->session->arena, module, parent, generics) : NULL;
}

/* A reference has the signature of its definition, with the type's variables left as they are. */
static bool find_referenced(Machine *machine, DebugModule *module, const Generics *generics,
                            uint32_t reference, Member *found)
{
    Session *session = machine->session;
    const Metadata *metadata = debug_module_metadata(module);
    Span name = metadata_string(metadata, MEMBER_REF_NAME, reference);
    Span blob = metadata_blob(metadata, MEMBER_REF_SIGNATURE, reference);
    bool is_field = signature_is_field(blob);
    Signature wanted =
        is_field ? (Signature){0} : signature_read(&session->arena, module, blob, &(Generics){0});
    const Type *parent =
        type_load_whole(machine, parent_of(machine, module, generics, reference))->type;
    TYPE_AND_BASES (owner, session, parent) {
        CLEANUP(vector_deinit) Members members = {0};
        members_declared(session, owner, is_field ? MEMBER_FIELD : MEMBER_METHOD, name, &members);
        VECTOR_EACH (member, &members)
            if (span_equal(member->name, name) &&
                (is_field ||
                 signatures_equal(wanted, signature_of(machine, member, (TypeList){0})))) {
                *found = *member;
                return true;
            }
    }
    machine_give_up(machine, "the member %.*s is not known", SPAN_ARGS(name));
    return false;
}

static bool find_member(Machine *machine, DebugModule *module, const Generics *generics,
                        Token token, MemberKind kind, Member *found)
{
    *found = (Member){0};
    if (token_table(token) == TABLE_FIELD || token_table(token) == TABLE_METHOD)
        *found = defined_member(machine, module, generics, token);
    else if (token_table(token) == TABLE_MEMBER_REF &&
             !find_referenced(machine, module, generics, token_row(token), found))
        return false;
    if (found->kind != kind || !found->owner)
        machine_give_up(machine, "its IL is invalid");
    return machine_runs(machine);
}

/* The constructor, Get, Set or Address of an array with dimensions; or null for any other token. */
static LoadedMethod *array_method(Machine *machine, DebugModule *module, const Generics *generics,
                                  Token token)
{
    const Metadata *metadata = debug_module_metadata(module);
    uint32_t row = token_table(token) == TABLE_MEMBER_REF ? token_row(token) : 0;
    const Type *parent = row ? parent_of(machine, module, generics, row) : NULL;
    if (!type_is_array(parent))
        return NULL;
    Span blob = metadata_blob(metadata, MEMBER_REF_SIGNATURE, row);
    MethodInstance method = {
        {MEMBER_METHOD, metadata_string(metadata, MEMBER_REF_NAME, row), parent, .module = module},
        .signature = signature_read(&machine->session->arena, module, blob, generics)};
    LoadedMethod *loaded = ARENA_NEW(&machine->arena, LoadedMethod, 1);
    *loaded =
        (LoadedMethod){method, type_load_whole(machine, parent), true,
                       method.signature.parameters.count + 1, .intrinsic = intrinsic_array_method};
    return loaded;
}

LoadedMethod *token_method(Machine *machine, DebugModule *module, const Generics *generics,
                           Token token)
{
    LoadedMethod *of_array = array_method(machine, module, generics, token);
    TypeList arguments = {0};
    Member member;
    if (of_array)
        return machine_runs(machine) ? of_array : NULL;
    if (token_table(token) == TABLE_METHOD_SPEC) {
        arguments =
            method_spec_arguments(&machine->session->arena, module, token_row(token), generics);
        token = metadata_token(debug_module_metadata(module), METHOD_SPEC_METHOD, token_row(token));
    }
    return find_member(machine, module, generics, token, MEMBER_METHOD, &member)
               ? method_load(machine, &member, arguments)
               : NULL;
}

/* Operands. Each is resolved once. */

static DebugModule *running_module(const Machine *machine)
{
    return machine->frame->method->method.member.module;
}

static Generics running_generics(const Machine *machine)
{
    const LoadedMethod *method = machine->frame->method;
    return (Generics){method->owner->type->arguments, method->method.type_arguments};
}

static void *remember(const Machine *machine, ResolvedInstruction *operation, void *resolved)
{
    return operation->resolved = machine_runs(machine) ? resolved : NULL;
}

LoadedType *operation_type(Machine *machine, ResolvedInstruction *operation)
{
    if (operation->resolved)
        return operation->resolved;
    Generics generics = running_generics(machine);
    const Type *type = type_from_token(&machine->session->arena, running_module(machine),
                                       (Token)operation->instruction.operand, &generics);
    LoadedType *loaded = type_load_whole(machine, type);
    remember(machine, operation, loaded);
    return loaded;
}

LoadedField *operation_field(Machine *machine, ResolvedInstruction *operation)
{
    if (operation->resolved)
        return operation->resolved;
    Generics generics = running_generics(machine);
    Member member;
    return find_member(machine, running_module(machine), &generics,
                       (Token)operation->instruction.operand, MEMBER_FIELD, &member)
               ? remember(machine, operation, field_load(machine, &member))
               : NULL;
}

LoadedMethod *operation_method(Machine *machine, ResolvedInstruction *operation)
{
    if (operation->resolved)
        return operation->resolved;
    Generics generics = running_generics(machine);
    return remember(machine, operation,
                    token_method(machine, running_module(machine), &generics,
                                 (Token)operation->instruction.operand));
}
