#include "debug/code_kind/address.h"

#include <inttypes.h>

#include "base/path.h"
#include "debug/code_kind/code_kind.h"
#include "debug/code_kind/machine_code.h"
#include "debug/expressions/evaluate.h"
#include "debug/modules/loading.h"
#include "debug/session/session_private.h"

const Mappings *session_mappings(Session *session)
{
    if (!session->mappings.count)
        target_list_mappings(session->target, &session->arena, &session->mappings);
    return &session->mappings;
}

static const Mapping *mapping_at(Session *session, uint64_t address)
{
    VECTOR_EACH (mapping, session_mappings(session))
        if (address_range_holds(mapping->range, address))
            return mapping;
    return NULL;
}

void session_list_native_modules(Session *session, Mappings *modules)
{
    VECTOR_EACH (mapping, session_mappings(session))
        if (target_mapping_is_native(session->target, mapping))
            VECTOR_PUSH(modules, *mapping);
}

void session_read_memory(Session *session, uint64_t address, uint32_t size, Buffer *bytes)
{
    target_read_readable(session->target, address, size, bytes);
}

bool address_evaluate(Session *session, Span text, uint64_t *address, Error *error)
{
    Context context = context_of_frame(session, session_selected_frame(session));
    Value value;
    if (!session_require_stop(session, error) || !evaluate(&context, text, &value, error))
        return false;
    bool is_whole_number = value.kind == VALUE_SCALAR && value.element > ELEMENT_CHAR &&
                           value.element != ELEMENT_R4 && value.element != ELEMENT_R8 &&
                           value.element != ELEMENT_DECIMAL;
    *address = is_whole_number             ? value.bits
               : value.kind > VALUE_SCALAR ? target_value_address(value.handle)
                                           : 0;
    if (value.kind < VALUE_SCALAR)
        return FAIL(error, "%.*s is %s", SPAN_ARGS(text), value_state_word(&value));
    return is_whole_number || *address ||
           FAIL(error, "%.*s is neither an address nor an object of the program", SPAN_ARGS(text));
}

static Place method_of(Session *session, const CompiledCode *code)
{
    DebugModule *module =
        token_row(code->method) ? session_module_at(session, code->module_address) : NULL;
    return (Place){module, token_row(code->method), 0};
}

bool address_find_method(Session *session, uint64_t address, Place *method, CompiledCode *code)
{
    return target_compiled_at(session->target, address, code) &&
           (*method = method_of(session, code)).module;
}

bool address_locate(Session *session, uint64_t address, Location *location, Error *error)
{
    CLEANUP(machine_code_deinit) MachineCode code = {0};
    if (!machine_code_init_at(&code, session, address, error))
        return false;
    const MachineLine *line = machine_code_line_at(&code, address);
    if (!line || code.address + line->offset != address)
        return FAIL(error, "no instruction starts at 0x%" PRIx64, address);
    *location = location_of_place(machine_line_place(&code, line));
    location->address = address;
    return true;
}

static bool name_compiled(Buffer *text, Session *session, const CompiledCode *code,
                          uint64_t address)
{
    Place method = method_of(session, code);
    if (!method.module)
        return false;
    place_name_method(text, method);
    if (address_range_holds(code->range, address) && address != code->range.start)
        buffer_format(text, "+%" PRIu64, address - code->range.start);
    return true;
}

static bool name_native(Buffer *text, Session *session, uint64_t address)
{
    const Mapping *mapping = mapping_at(session, address);
    if (!mapping || !target_mapping_is_native(session->target, mapping))
        return false;
    if (!target_name_helper(session->target, address, text))
        buffer_format(text, "%.*s+0x%" PRIx64, SPAN_ARGS(path_name(span_of(mapping->name))),
                      address - mapping->range.start);
    return true;
}

bool address_name(Buffer *text, Session *session, uint64_t address)
{
    CompiledCode code;
    return mapping_at(session, address) && ((target_compiled_at(session->target, address, &code) &&
                                             name_compiled(text, session, &code, address)) ||
                                            name_native(text, session, address));
}

bool address_name_cell(Buffer *text, Session *session, uint64_t cell)
{
    CompiledCode code;
    uint64_t target;
    return (target_compiled_behind(session->target, cell, &code) &&
            name_compiled(text, session, &code, 0)) ||
           (target_read_pointer(session->target, cell, &target) &&
            name_native(text, session, target));
}

static void describe_code(Buffer *text, Session *session, uint64_t address, Place method,
                          const CompiledCode *code)
{
    buffer_text(text, code->range.size ? "in " : "in a stub that leads to ");
    name_compiled(text, session, code, address);
    buffer_format(text, " of %.*s", SPAN_ARGS(debug_module_name(method.module)));
    if (!code->range.size)
        return;
    buffer_text(text, " [");
    code_kind_spell(text, code_kind_of(session, method, code));
    buffer_char(text, ']');
    Location location;
    Error ignored;
    if (!address_locate(session, address, &location, &ignored))
        return;
    method.offset = location.number;
    SourceLine line = place_line(method);
    buffer_format(text, ", at IL_%04x", method.offset);
    if (line.line)
        buffer_format(text, ", %.*s:%u",
                      SPAN_ARGS(path_name(debug_module_document_path(line.module, line.document))),
                      line.line);
}

static void describe_mapping(Buffer *text, Session *session, uint64_t address,
                             const Mapping *mapping)
{
    const DebugModule *module = session_module_at(session, address);
    if (module)
        buffer_format(text, "in the module %.*s, at offset 0x%" PRIx64,
                      SPAN_ARGS(debug_module_name(module)),
                      address - target_module_range(module->handle).start);
    else if (target_mapping_is_native(session->target, mapping))
        buffer_format(text, "in the native module %s, at offset 0x%" PRIx64, mapping->name,
                      address - mapping->range.start);
    else
        buffer_format(text, "in %s, which is no module",
                      *mapping->name ? mapping->name : "allocated memory");
}

bool address_describe(Buffer *text, Session *session, uint64_t address, Error *error)
{
    const Mapping *mapping = mapping_at(session, address);
    if (!mapping)
        return FAIL(error, "nothing is mapped at 0x%" PRIx64, address);
    Place method;
    CompiledCode code;
    buffer_format(text, "0x%" PRIx64 " is ", address);
    if (address_find_method(session, address, &method, &code))
        describe_code(text, session, address, method, &code);
    else
        describe_mapping(text, session, address, mapping);
    buffer_char(text, '.');
    return true;
}

void frame_spell_native_call(Buffer *text, Session *session, const Frame *frame)
{
    const Mapping *mapping = mapping_at(session, frame->native_call.address);
    if (mapping && target_mapping_is_native(session->target, mapping))
        buffer_format(text, "[native code in %.*s]", SPAN_ARGS(path_name(span_of(mapping->name))));
    else
        buffer_text(text, "[native code]");
}
