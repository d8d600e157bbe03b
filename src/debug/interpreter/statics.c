/* Static fields and type initialisers. Where the process has initialised a type, its fields are the
 * process's own. Otherwise they live in the overlay, and the initialiser is interpreted. */
#include "debug/interpreter/execute.h"
#include "debug/interpreter/objects.h"
#include "debug/session/session_private.h"
#include "debug/values/attributes.h"
#include "debug/values/type_text.h"
#include "format/metadata/flags.h"
#include "target/heap.h"
#include "target/value.h"

/* The overlay's key for a static field. With `row` zero, it marks the type initialiser as begun. */
typedef struct StaticKey {
    const LoadedType *owner;
    uint64_t row;
} StaticKey;

static bool find_initialiser(Machine *machine, const LoadedType *type, Member *initialiser)
{
    CLEANUP(vector_deinit) Members methods = {0};
    members_declared(machine->session, type->type, MEMBER_METHOD, SPAN(".cctor"), &methods);
    if (methods.count)
        *initialiser = methods.items[0];
    return methods.count;
}

/* Zero if the process has no place for the field yet. The runtime keeps a struct in a box. */
static uint64_t address_in_process(Machine *machine, const LoadedField *field)
{
    Session *session = machine->session;
    const Frame *frame = session_frame(session, 0);
    TargetValue *variable =
        target_static_field(session->target, type_to_runtime(session, field->owner->type),
                            member_token(&field->member), frame ? frame->handle : NULL);
    return loaded_is_reference(field->storage) ? target_variable_address(variable)
                                               : target_content_address(variable);
}

static bool is_blank(Machine *machine, const LoadedField *field)
{
    uint64_t address = address_in_process(machine, field);
    CLEANUP(buffer_deinit) Buffer bytes = {0};
    if (address)
        machine_read_bytes(machine, address, loaded_size(machine, field->storage), &bytes);
    for (size_t i = 0; i < bytes.size; i++)
        if (bytes.data[i])
            return false;
    return true;
}

/* Where the runtime does not tell, a field that is set shows that the initialiser has run. */
static TargetInitialisation infer_initialisation(Machine *machine, const LoadedType *type)
{
    CLEANUP(vector_deinit) Members fields = {0};
    members_declared(machine->session, type->type, MEMBER_FIELD, (Span){0}, &fields);
    bool has_writable = false;
    VECTOR_EACH (member, &fields) {
        if (!member_is_static(member) || member->flags & FIELD_LITERAL)
            continue;
        if (!is_blank(machine, field_load(machine, member)))
            return TARGET_INITIALISATION_DONE;
        has_writable |= !(member->flags & FIELD_READ_ONLY);
    }
    return has_writable ? TARGET_INITIALISATION_UNKNOWN : TARGET_INITIALISATION_PENDING;
}

/* An initialiser that is under way counts as done: its fields have their present values. */
static TargetInitialisation initialisation_of(Machine *machine, LoadedType *type,
                                              Member *initialiser)
{
    Session *session = machine->session;
    if (type->is_initialised || !find_initialiser(machine, type, initialiser))
        return TARGET_INITIALISATION_DONE;
    uint64_t table = loaded_method_table(machine, type);
    if (!address_is_in_process(table))
        return TARGET_INITIALISATION_PENDING;
    TargetInitialisation state = target_type_initialisation(session->target, table);
    if (state == TARGET_INITIALISATION_UNKNOWN)
        state = infer_initialisation(machine, type);
    return state != TARGET_INITIALISATION_DONE &&
                   session_frame_of_method(session,
                                           (Place){initialiser->module, initialiser->row, 0})
               ? TARGET_INITIALISATION_DONE
               : state;
}

bool static_is_pending(Machine *machine, LoadedType *type)
{
    Member initialiser;
    return initialisation_of(machine, type, &initialiser) != TARGET_INITIALISATION_DONE;
}

void static_initialise(Machine *machine, LoadedType *type)
{
    StaticKey begun = {type, 0};
    if (type->is_initialised || overlay_find(machine->memory.overlay, MAP_KEY(begun)))
        return;
    Member initialiser;
    TargetInitialisation state = initialisation_of(machine, type, &initialiser);
    if (state == TARGET_INITIALISATION_DONE) {
        type->is_initialised = machine_runs(machine);
    } else if (state == TARGET_INITIALISATION_PENDING) {
        map_put(&machine->memory.overlay->names, MAP_KEY(begun), true);
        machine_call(machine, method_load(machine, &initialiser, (TypeList){0}));
    } else {
        machine_give_up(machine, "the initialiser of %s %s",
                        type_text(&machine->session->arena, type->type),
                        state == TARGET_INITIALISATION_FAILED ? "has failed" : "may not have run");
    }
}

/* A field with an RVA starts with bytes from the image. */
static uint64_t create_static(Machine *machine, const LoadedField *field)
{
    const Module *module = &field->member.module->module;
    uint32_t size = loaded_size(machine, field->storage);
    uint64_t address = machine_allocate(machine, size);
    uint32_t row =
        metadata_find_first(&module->metadata, FIELD_RVA_FIELD, member_token(&field->member));
    Span data = row ? image_from_rva(&module->image,
                                     metadata_number(&module->metadata, FIELD_RVA_ADDRESS, row))
                    : (Span){0};
    machine_write_bytes(machine, address, span_make(data.data, MINIMUM(data.size, size)));
    return address;
}

uint64_t static_address(Machine *machine, LoadedField *field)
{
    if (field->address)
        return field->address;
    StaticKey key = {field->owner, field->member.row};
    Overlay *overlay = machine->memory.overlay;
    static_initialise(machine, field->owner);
    uint64_t address = overlay_find(overlay, MAP_KEY(key));
    if (address || !machine_runs(machine))
        return address;
    bool is_constant_data =
        field->member.flags & FIELD_HAS_RVA && field->member.flags & FIELD_READ_ONLY;
    if (field->owner->is_initialised && !is_constant_data &&
        (field->address = address_in_process(machine, field)))
        return field->address;
    address = create_static(machine, field);
    map_put(&overlay->names, MAP_KEY(key), address);
    return address;
}
