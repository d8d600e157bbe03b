#include "debug/modules/dynamic_method.h"

#include "base/digest.h"
#include "debug/modules/emitted.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/simulation.h"
#include "debug/values/type_text.h"
#include "syntax/literal.h"
#include "syntax/speller.h"
#include "target/compiled.h"
#include "target/heap.h"

#define EMIT "System.Reflection.Emit"

enum {
    DEEPEST_WRAPPING = 4
};

/* A handle is a struct around an object, which has the runtime's pointer. Which object that is, and
 * what it calls the pointer, depends on where the handle came from. */
static uint64_t pointer_in_handle(Session *session, Value handle)
{
    static const char *const names[] = {"m_methodHandle", "m_method", "m_value",
                                        "m_fieldHandle",  "m_ptr",    "m_handle"};
    for (int depth = 0; depth < DEEPEST_WRAPPING && handle.kind == VALUE_OBJECT; depth++) {
        Value inner = {0};
        for (size_t i = 0; i < COUNT_OF(names) && !inner.kind; i++)
            inner = value_field(session, &handle, names[i]);
        handle = inner;
    }
    return handle.kind == VALUE_SCALAR ? handle.bits : 0;
}

static void spell_definition(Buffer *text, const DebugModule *module, Token definition)
{
    if (!module)
        return;
    CLEANUP(speller_deinit) Speller speller = {0};
    speller_init(&speller, debug_module_metadata(module));
    spell_token(&speller, text, definition);
}

static void spell_method_handle(Session *session, Buffer *text, Value handle)
{
    CompiledCode method;
    if (target_method_of_handle(session->target, pointer_in_handle(session, handle), &method) &&
        token_row(method.method))
        spell_definition(text, session_module_at(session, method.module_address), method.method);
}

static void spell_field_handle(Session *session, Buffer *text, Value handle)
{
    uint64_t table;
    Token field;
    if (target_field_of_handle(session->target, pointer_in_handle(session, handle), &table, &field))
        spell_definition(
            text, type_definition(session, type_of_method_table(session, table)).module, field);
}

static void spell_runtime_type(Session *session, Buffer *text, Value type, bool brief)
{
    const Type *known = type_of_method_table(session, value_field(session, &type, "m_handle").bits);
    if (known)
        type_spell(text, known, brief);
    else
        buffer_char(text, '?');
}

/* `entry` is an item of the method's DynamicScope. */
static void spell_operand(Session *session, Buffer *text, Value entry)
{
    if (entry.kind == VALUE_STRING) {
        CLEANUP(buffer_deinit) Buffer units = {0};
        value_append_units(&units, &entry, entry.length);
        spell_string(text, buffer_span(&units));
    } else if (type_is(entry.type, "System", "RuntimeTypeHandle")) {
        spell_runtime_type(session, text, value_field(session, &entry, "m_type"), false);
    } else if (type_is(entry.type, "System", "RuntimeFieldHandle") ||
               type_is(entry.type, EMIT, "GenericFieldInfo")) {
        spell_field_handle(session, text, entry);
    } else if (type_is(entry.type, EMIT, "DynamicMethod")) {
        Value name = value_field(session, &entry, "_name");
        buffer_text(text, "DynamicClass::");
        value_append_string(text, &name);
    } else {
        spell_method_handle(session, text, entry);
    }
}

/* A token's row is an index in the scope's list. */
static void name_operands(Session *session, DebugModule *module, const Value *resolver)
{
    Value scope = value_field(session, resolver, "m_scope");
    Value list = value_field(session, &scope, "m_tokens");
    Value entries = value_field(session, &list, "_items");
    CLEANUP(vector_deinit) Instructions code = {0};
    place_instructions((Place){module, 1, 0}, &code);
    VECTOR_EACH (instruction, &code) {
        Token token = (Token)instruction->operand;
        if (!operand_is_token(instruction->info->operand) || token_row(token) >= entries.length)
            continue;
        CLEANUP(buffer_deinit) Buffer text = {0};
        spell_operand(session, &text, value_element(session, &entries, token_row(token)));
        if (text.size)
            map_insert(&module->operand_texts, MAP_KEY(token))->pointer =
                (void *)arena_string(&module->arena, buffer_span(&text));
    }
}

static DebugModule *create_module(Session *session, const Value *object, LoneMethod method)
{
    Value types = value_field(session, object, "_parameterTypes");
    for (uint32_t i = 0; i < types.length; i++) {
        CLEANUP(buffer_deinit) Buffer text = {0};
        spell_runtime_type(session, &text, value_element(session, &types, i), true);
        VECTOR_PUSH(&method.parameter_types, arena_copy(&session->arena, buffer_span(&text)));
    }
    DebugModule *module = debug_module_create("", &session->settings.path_map);
    module->is_dynamic_method = true;
    module->origin = MODULE_FROM_MEMORY;
    Error ignored;
    bool is_made = lone_method_image(&method, &module->image, &ignored) &&
                   debug_module_read_image(module, &ignored);
    vector_deinit(&method.parameter_types);
    if (is_made)
        return module;
    debug_module_destroy(module);
    return NULL;
}

/* The object moves, so the method is known again by its descriptor, its name and its code. */
static Guid identify(Session *session, const Value *object, const LoneMethod *method)
{
    CLEANUP(buffer_deinit) Buffer all = {0};
    buffer_decimal(
        &all, (int64_t)pointer_in_handle(session, value_field(session, object, "_methodHandle")));
    buffer_add(&all, method->name);
    buffer_add(&all, method->code);
    Guid build;
    memcpy(&build, digest_fingerprint(buffer_span(&all)).bytes, sizeof build);
    return build;
}

DebugModule *dynamic_method_module(Session *session, uint64_t address)
{
    Value object = value_read(session, target_object_at(session->target, address), NULL);
    Value name = value_field(session, &object, "_name");
    Value resolver = value_field(session, &object, "_resolver");
    Value code = value_field(session, &resolver, "m_code");
    CLEANUP(buffer_deinit) Buffer name_text = {0}, bytes = {0};
    value_append_string(&name_text, &name);
    if (code.kind != VALUE_ARRAY ||
        !target_read_memory(session->target, value_address(&code) + ARRAY_SIZES_OFFSET, code.length,
                            &bytes))
        return NULL;
    LoneMethod method = {.name = buffer_span(&name_text), .code = buffer_span(&bytes)};
    method.build = identify(session, &object, &method);
    DebugModule *module = session_module_of_build(session, method.build);
    if (!module && (module = create_module(session, &object, method))) {
        name_operands(session, module, &resolver);
        VECTOR_PUSH(&session->dynamic_methods, module);
    }
    return module;
}

void dynamic_methods_forget(Session *session)
{
    VECTOR_EACH (module, &session->dynamic_methods)
        debug_module_destroy(*module);
    vector_deinit(&session->dynamic_methods);
    session->dynamic_methods = (DebugModules){0};
}
