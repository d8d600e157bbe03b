/* An editor's view of instructions, which expects memory. So each method's IL gets a made-up range
 * of addresses: the number of its served source, above 32 bits of offset. */
#include <inttypes.h>
#include <stdlib.h>

#include "dap/adapter.h"
#include "debug/disassembly.h"
#include "debug/names.h"

enum {
    MOST_INSTRUCTIONS = 100000 /* In one reply. */
};

static void put_address_near(Adapter *adapter, json_t *object, const char *name, Place method,
                             int64_t offset)
{
    uint64_t number =
        source_number(adapter, (ServedSource){debug_module_build(method.module), method.method, 0});
    json_put_string(
        object, name,
        arena_format(&adapter->session.arena, "0x%012" PRIx64, (number << 32) + (uint64_t)offset));
}

void put_address(Adapter *adapter, json_t *object, const char *name, Place place)
{
    put_address_near(adapter, object, name, place, place.offset);
}

bool read_address(Adapter *adapter, const json_t *object, const char *name, Place *method,
                  int64_t *offset, Error *error)
{
    const char *text;
    int32_t extra = 0;
    if (!READ_FIELDS(object, error, REQUIRED(name, &text), OPTIONAL("offset", &extra)))
        return false;
    char *end;
    uint64_t address = strtoull(text, &end, 0);
    int32_t distance = (int32_t)(uint32_t)address;
    ServedSource served;
    DebugModule *module =
        *end ? NULL
             : find_served(adapter, (uint32_t)((address - (uint64_t)distance) >> 32), &served,
                           error);
    if (!module || !served.method)
        return FAIL(error, "%s is not the address of an instruction of a module that is loaded",
                    text);
    *method = (Place){module, served.method, 0};
    *offset = (int64_t)distance + extra;
    return true;
}

/* The client is owed as many as it asks for, so each byte outside the method counts as one. */
static int64_t index_of(const Disassembly *disassembly, int64_t offset)
{
    if (offset < 0)
        return offset;
    VECTOR_EACH (line, &disassembly->lines)
        if (offset < line->end)
            return line - disassembly->lines.items;
    return (int64_t)disassembly->lines.count + offset - VECTOR_LAST(&disassembly->lines)->end;
}

static void describe_filler(Adapter *adapter, json_t *described, Place method,
                            const Disassembly *disassembly, int64_t index)
{
    int64_t beyond = index - (int64_t)disassembly->lines.count;
    put_address_near(adapter, described, "address", method,
                     index < 0 ? index : VECTOR_LAST(&disassembly->lines)->end + beyond);
    json_put_string(described, "instruction", "");
    json_put_string(described, "presentationHint", "invalid");
}

/* A source line is named where its statement starts. */
static void describe_instruction(Adapter *adapter, json_t *described, Place place,
                                 const IlLine *line, bool is_first)
{
    place.offset = line->offset;
    put_address(adapter, described, "address", place);
    json_put_text(described, "instruction", line->text);
    CLEANUP(buffer_deinit) Buffer bytes = {0}, name = {0};
    for (size_t i = 0; i < line->bytes.size; i++)
        buffer_format(&bytes, "%s%02x", i ? " " : "", line->bytes.data[i]);
    json_put_text(described, "instructionBytes", buffer_span(&bytes));
    name_method(&name, debug_module_metadata(place.module), place.method);
    if (is_first)
        json_put_text(described, "symbol", buffer_span(&name));
    Stretch stretch = place_stretch(place);
    if (!stretch.line.line || !(is_first || stretch.range.start == place.offset))
        return;
    describe_place(adapter, described, place);
    json_put(described, "location", json_incref(json_object_get(described, "source")));
    json_object_del(described, "source");
}

bool request_disassemble(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    Place method;
    int64_t offset;
    int32_t skipped = 0;
    uint32_t count;
    CLEANUP(disassembly_deinit) Disassembly disassembly = {0};
    if (!READ_FIELDS(arguments, error, REQUIRED("instructionCount", &count),
                     OPTIONAL("instructionOffset", &skipped)) ||
        !read_address(adapter, arguments, "memoryReference", &method, &offset, error) ||
        !disassembly_init(&disassembly, method, error))
        return false;
    if (!disassembly.lines.count)
        return FAIL(error, "the method has no instructions");
    if (count > MOST_INSTRUCTIONS)
        return FAIL(error, "at most %d instructions can be asked for at once", MOST_INSTRUCTIONS);
    json_t *list = json_put_list(body, "instructions");
    for (int64_t first = index_of(&disassembly, offset) + skipped, i = first; i < first + count;
         i++)
        if ((uint64_t)i < disassembly.lines.count)
            describe_instruction(adapter, json_add_object(list), method,
                                 &disassembly.lines.items[i], i == MAXIMUM(first, 0));
        else
            describe_filler(adapter, json_add_object(list), method, &disassembly, i);
    return true;
}
