/* The editor's disassembly view, which needs memory addresses. Machine code has real addresses. IL
 * gets made-up ones: the number of the method's served source in the high 32 bits, and the IL
 * offset in the low 32. */
#include <inttypes.h>

#include "dap/adapter.h"
#include "debug/code_kind/address.h"
#include "debug/code_kind/machine_code.h"
#include "debug/modules/disassembly.h"
#include "format/pdb/names.h"

enum {
    MOST_INSTRUCTIONS = 100000 /* In one reply. */
};

static uint64_t made_up_address(Adapter *adapter, Place place)
{
    uint64_t number =
        source_number(adapter, (ServedSource){debug_module_build(place.module), place.method, 0});
    return (number << 32) + place.offset;
}

void put_address(Adapter *adapter, json_t *object, const char *name, Place place,
                 uint64_t machine_address)
{
    if (!adapter->shows_machine_code || machine_address)
        put_memory_address(adapter, object, name,
                           adapter->shows_machine_code ? machine_address
                                                       : made_up_address(adapter, place));
}

/* The address may lie some way before the method's start. */
static bool find_made_up(Adapter *adapter, uint64_t address, Place *method, Error *error)
{
    ServedSource served;
    DebugModule *module =
        find_served(adapter, (uint32_t)((address + (1U << 31)) >> 32), &served, error);
    if (!module || !served.method)
        return FAIL(error,
                    "0x%" PRIx64 " is not the address of an instruction of a module that is loaded",
                    address);
    *method = (Place){module, served.method, 0};
    return true;
}

bool locate_instruction(Adapter *adapter, uint64_t address, Location *location, Error *error)
{
    Place place;
    if (adapter->shows_machine_code)
        return address_locate(adapter->session, address, location, error);
    if (!find_made_up(adapter, address, &place, error))
        return false;
    place.offset = (uint32_t)address;
    *location = location_of_place(place);
    return place_starts_instruction(place) || FAIL(error, "no instruction starts at that address");
}

/* A method's instructions, of either kind. */

typedef struct InstructionRow {
    uint64_t address;
    Span text, bytes;
    Place place;
    bool starts_place; /* No row before it has that place. */
} InstructionRow;

typedef struct InstructionListing {
    VECTOR(InstructionRow) rows;
    Disassembly il;
    MachineCode machine;
} InstructionListing;

static void listing_deinit(InstructionListing *listing)
{
    vector_deinit(&listing->rows);
    disassembly_deinit(&listing->il);
    machine_code_deinit(&listing->machine);
}

static bool list_il(Adapter *adapter, uint64_t address, InstructionListing *listing, Error *error)
{
    Place place;
    if (!find_made_up(adapter, address, &place, error) ||
        !disassembly_init(&listing->il, place, error))
        return false;
    VECTOR_EACH (line, &listing->il.lines) {
        place.offset = line->offset;
        VECTOR_PUSH(&listing->rows, (InstructionRow){made_up_address(adapter, place), line->text,
                                                     line->bytes, place, true});
    }
    return true;
}

static bool list_machine_code(Adapter *adapter, uint64_t address, InstructionListing *listing,
                              Error *error)
{
    MachineCode *code = &listing->machine;
    if (!session_require_stop(adapter->session, error) ||
        !machine_code_init_at(code, adapter->session, address, error))
        return false;
    VECTOR_EACH (line, &code->lines)
        VECTOR_PUSH(&listing->rows, (InstructionRow){code->address + line->offset, line->text,
                                                     line->bytes, machine_line_place(code, line),
                                                     machine_line_starts_run(code, line)});
    return true;
}

static uint64_t end_of(const InstructionListing *listing)
{
    return VECTOR_LAST(&listing->rows)->address + VECTOR_LAST(&listing->rows)->bytes.size;
}

/* The row index of an address. The client must get as many instructions as it asks for, so each
 * byte outside the method counts as one instruction. */
static int64_t index_of(const InstructionListing *listing, uint64_t address)
{
    if (address < listing->rows.items->address)
        return (int64_t)(address - listing->rows.items->address);
    VECTOR_EACH (row, &listing->rows)
        if (address < row->address + row->bytes.size)
            return row - listing->rows.items;
    return (int64_t)(listing->rows.count + address - end_of(listing));
}

static void describe_filler(Adapter *adapter, json_t *described, const InstructionListing *listing,
                            int64_t index)
{
    uint64_t origin =
        index < 0 ? listing->rows.items->address : end_of(listing) - listing->rows.count;
    put_memory_address(adapter, described, "address", origin + (uint64_t)index);
    json_put_string(described, "instruction", "");
    json_put_string(described, "presentationHint", "invalid");
}

/* A source line is named where its statement starts. */
static void describe_instruction(Adapter *adapter, json_t *described, const InstructionRow *row,
                                 bool is_first)
{
    Place place = row->place;
    put_memory_address(adapter, described, "address", row->address);
    json_put_text(described, "instruction", row->text);
    CLEANUP(buffer_deinit) Buffer bytes = {0}, name = {0};
    for (size_t i = 0; i < row->bytes.size; i++)
        buffer_format(&bytes, "%s%02x", i ? " " : "", row->bytes.data[i]);
    json_put_text(described, "instructionBytes", buffer_span(&bytes));
    name_method(&name, debug_module_metadata(place.module), place.method);
    if (is_first)
        json_put_text(described, "symbol", buffer_span(&name));
    SequenceRange sequence = place_sequence_range(place);
    if (!sequence.line.line ||
        !(is_first || (row->starts_place && sequence.range.start == place.offset)))
        return;
    describe_place(adapter, described, place);
    json_put(described, "location", json_incref(json_object_get(described, "source")));
    json_object_del(described, "source");
}

/* The reference says which method is meant, wherever the offset leads. */
bool request_disassemble(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint64_t address;
    int32_t offset = 0, skipped = 0;
    uint32_t count;
    CLEANUP(listing_deinit) InstructionListing listing = {0};
    if (!READ_FIELDS(arguments, error, REQUIRED("instructionCount", &count),
                     OPTIONAL("offset", &offset), OPTIONAL("instructionOffset", &skipped)) ||
        !read_memory_address(arguments, "memoryReference", &address, error) ||
        !(adapter->shows_machine_code ? list_machine_code : list_il)(
            adapter, address - (uint64_t)offset, &listing, error))
        return false;
    if (!listing.rows.count)
        return FAIL(error, "the method has no instructions");
    if (count > MOST_INSTRUCTIONS)
        return FAIL(error, "at most %d instructions can be asked for at once", MOST_INSTRUCTIONS);
    json_t *list = json_put_list(body, "instructions");
    for (int64_t first = index_of(&listing, address) + skipped, i = first; i < first + count; i++)
        if ((uint64_t)i < listing.rows.count)
            describe_instruction(adapter, json_add_object(list), &listing.rows.items[i],
                                 i == MAXIMUM(first, 0));
        else
            describe_filler(adapter, json_add_object(list), &listing, i);
    return true;
}
