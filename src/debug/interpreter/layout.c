/* Field layout. The runtime reports it for the types that it has loaded. Other types, of which the
 * process can hold structs but no objects, are laid out here by the runtime's rules. */
#include "debug/interpreter/types.h"
#include "debug/session/session_private.h"
#include "debug/values/attributes.h"
#include "debug/values/type_text.h"
#include "target/heap.h"

enum {
    LAYOUT_MASK = 0x18,
    LAYOUT_SEQUENTIAL = 0x08,
    LAYOUT_EXPLICIT = 0x10,
    LARGEST_SIZE = 1 << 24,
    DEEPEST_LAYOUT = 48,
};

uint32_t loaded_size(Machine *machine, LoadedType *type)
{
    if (type->held_as == ELEMENT_VALUE_TYPE)
        return loaded_layout(machine, type)->size;
    return loaded_is_reference(type) ? POINTER_SIZE : element_size(type->held_as);
}

static uint32_t alignment_of(Machine *machine, LoadedType *type)
{
    return type->held_as == ELEMENT_VALUE_TYPE ? MAXIMUM(loaded_layout(machine, type)->alignment, 1)
                                               : MAXIMUM(loaded_size(machine, type), 1);
}

static bool is_core_type(const Machine *machine, const LoadedType *type, const char *name)
{
    return type->definition.module == machine->core_library &&
           span_is(metadata_string(type->definition.metadata, TYPE_DEF_NAME, type->definition.row),
                   name);
}

/* These structs are aligned to their size, which their fields do not show. */
static bool is_wide_scalar(const Machine *machine, const LoadedType *type)
{
    static const char *const names[] = {"Int128", "UInt128", "Vector128`1", "Vector256`1",
                                        "Vector512`1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_core_type(machine, type, names[i]))
            return true;
    return false;
}

static uint32_t declared(const LoadedType *type, Column column)
{
    const Metadata *metadata = type->definition.metadata;
    return metadata_number(
        metadata, column,
        metadata_find_first(metadata, CLASS_LAYOUT_PARENT, definition_token(type->definition)));
}

static void collect_fields(Machine *machine, LoadedType *type, TypeLayout *layout)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_declared(machine->session, type->type, MEMBER_FIELD, (Span){0}, &members);
    layout->fields = ARENA_NEW(&machine->arena, LoadedField, members.count + 1);
    VECTOR_EACH (member, &members) {
        if (member_is_static(member))
            continue;
        LoadedType *storage = type_load_storage(machine, member_type(machine->session, member));
        layout->fields[layout->field_count++] = (LoadedField){*member, type, .storage = storage};
        layout->has_references |=
            loaded_is_reference(storage) || (storage->held_as == ELEMENT_VALUE_TYPE &&
                                             loaded_layout(machine, storage)->has_references);
    }
}

static void place(Machine *machine, TypeLayout *layout, LoadedField *field, uint32_t packing)
{
    uint32_t alignment = MINIMUM(alignment_of(machine, field->storage), packing);
    field->offset = ALIGN_UP(layout->size, alignment);
    layout->size = MINIMUM(field->offset + loaded_size(machine, field->storage), LARGEST_SIZE);
}

/* References come first, then numbers from the largest down, and last the structs. */
static void place_automatically(Machine *machine, TypeLayout *layout)
{
    enum {
        RANK_OF_REFERENCE = 2 * POINTER_SIZE
    };
    for (int rank = RANK_OF_REFERENCE; rank >= 0; rank = rank > 1 ? rank / 2 : rank - 1)
        for (uint32_t i = 0; i < layout->field_count; i++) {
            const LoadedType *storage = layout->fields[i].storage;
            if (rank == (loaded_is_reference(storage) ? RANK_OF_REFERENCE
                                                      : (int)element_size(storage->held_as)))
                place(machine, layout, &layout->fields[i], UINT32_MAX);
        }
}

static void place_explicitly(TypeLayout *layout)
{
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const Member *member = &layout->fields[i].member;
        const Metadata *metadata = debug_module_metadata(member->module);
        uint32_t row = metadata_find_first(metadata, FIELD_LAYOUT_FIELD, member_token(member));
        layout->fields[i].offset =
            layout->size +
            MINIMUM(metadata_number(metadata, FIELD_LAYOUT_OFFSET, row), LARGEST_SIZE);
    }
}

static void take_runtime_offsets(Machine *machine, LoadedType *type, TypeLayout *layout)
{
    uint64_t table = layout->field_count ? loaded_method_table(machine, type) : HANDLES_ADDRESS;
    if (!address_is_in_process(table))
        return;
    CLEANUP(vector_deinit) TargetFieldOffsets offsets = {0};
    target_field_offsets(machine->session->target, table, layout->field_count, &offsets);
    uint32_t taken = 0;
    VECTOR_EACH (known, &offsets)
        for (uint32_t i = 0; i < layout->field_count; i++)
            if (member_token(&layout->fields[i].member) == known->field) {
                layout->fields[i].offset = known->offset;
                taken++;
            }
    if (taken != layout->field_count)
        machine_give_up(machine, "the runtime's layout of %s is not known",
                        type_text(&machine->session->arena, type->type));
}

/* Sets the size to where the last field ends, and the alignment to that of the widest. */
static void measure_fields(Machine *machine, TypeLayout *layout, uint32_t start, uint32_t packing)
{
    layout->size = start;
    layout->alignment = 1;
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const LoadedField *field = &layout->fields[i];
        uint32_t end = field->offset + loaded_size(machine, field->storage);
        uint32_t alignment = MINIMUM(alignment_of(machine, field->storage), packing);
        layout->size = MAXIMUM(layout->size, end);
        layout->alignment = MAXIMUM(layout->alignment, alignment);
    }
}

/* The runtime makes a Vector<T> as wide as the processor's vectors, whatever its fields say. Zero
 * for any other type, and for one that is not loaded. */
static uint32_t vector_size(Machine *machine, LoadedType *type)
{
    enum {
        BASE_SIZE_OFFSET = 4,           /* Of a method table's base size, which is a box's size. */
        BOX_OVERHEAD = 2 * POINTER_SIZE /* A box's header and method table pointer. */
    };
    if (!is_core_type(machine, type, "Vector`1"))
        return 0;
    uint64_t table = loaded_method_table(machine, type);
    if (!address_is_in_process(table))
        return 0;
    return (uint32_t)machine_read(machine, table + BASE_SIZE_OFFSET, sizeof(uint32_t)) -
           BOX_OVERHEAD;
}

static void round_up_struct(Machine *machine, LoadedType *type, TypeLayout *layout,
                            bool is_automatic)
{
    uint64_t size = MAXIMUM(layout->size, 1);
    size = MAXIMUM(size, vector_size(machine, type));
    if (is_wide_scalar(machine, type))
        layout->alignment = (uint32_t)size;
    while (is_automatic && size <= POINTER_SIZE && layout->alignment < size)
        layout->alignment *= 2;
    uint32_t least = is_automatic ? 0 : declared(type, CLASS_LAYOUT_SIZE);
    size = least ? MAXIMUM(size, least) : ALIGN_UP(size, layout->alignment);
    size *= MAXIMUM(inline_length_of_type(machine->session, type->type), 1);
    layout->size = (uint32_t)MINIMUM(size, LARGEST_SIZE);
}

static void lay_out(Machine *machine, LoadedType *type, TypeLayout *layout)
{
    LoadedType *base = loaded_is_reference(type) ? loaded_base(machine, type) : NULL;
    uint32_t start = base                        ? loaded_layout(machine, base)->size
                     : loaded_is_reference(type) ? POINTER_SIZE
                                                 : 0;
    *layout = (TypeLayout){.size = start};
    if (!type->definition.row || type_is_array(type->type))
        return;
    collect_fields(machine, type, layout);
    uint32_t kind = loaded_flags(type) & LAYOUT_MASK,
             packing = declared(type, CLASS_LAYOUT_PACKING);
    bool is_automatic =
        kind != LAYOUT_EXPLICIT && (kind != LAYOUT_SEQUENTIAL || layout->has_references);
    packing = packing && !is_automatic ? packing : UINT32_MAX;
    if (is_automatic)
        place_automatically(machine, layout);
    else if (kind == LAYOUT_EXPLICIT)
        place_explicitly(layout);
    else
        for (uint32_t i = 0; i < layout->field_count; i++)
            place(machine, layout, &layout->fields[i], packing);
    take_runtime_offsets(machine, type, layout);
    measure_fields(machine, layout, start, packing);
    if (!loaded_is_reference(type))
        round_up_struct(machine, type, layout, is_automatic);
}

const TypeLayout *loaded_layout(Machine *machine, LoadedType *type)
{
    static const TypeLayout none = {.size = POINTER_SIZE, .alignment = 1};
    if (type->laying_out == FINISHED)
        return &type->layout;
    if (type->laying_out == NOT_BEGUN && machine->loader_depth < DEEPEST_LAYOUT) {
        type->laying_out = UNDER_WAY;
        machine->loader_depth++;
        lay_out(machine, type, &type->layout);
        machine->loader_depth--;
        bool is_sound = machine_runs(machine) && type->layout.size < LARGEST_SIZE;
        type->laying_out = is_sound ? FINISHED : NOT_BEGUN;
    }
    if (type->laying_out == FINISHED)
        return &type->layout;
    machine_give_up(machine, "the type %s cannot be laid out",
                    type_text(&machine->session->arena, type->type));
    return &none;
}

static bool is_vector(const Machine *machine, const LoadedType *type)
{
    return is_core_type(machine, type, "Vector64`1") || is_core_type(machine, type, "Vector`1") ||
           is_core_type(machine, type, "Vector128`1");
}

static PartKind part_kind(const Type *type, const LoadedType *storage)
{
    if (loaded_is_reference(storage))
        return type->element == ELEMENT_BY_REF ? PART_BY_REF : PART_REFERENCE;
    if (storage->held_as == ELEMENT_VALUE_TYPE)
        return PART_VECTOR;
    bool is_real = storage->held_as == ELEMENT_R4 || storage->held_as == ELEMENT_R8;
    return is_real ? PART_REAL : PART_INTEGER;
}

/* An inline array or a fixed buffer has one field, which is repeated to fill it. */
void loaded_list_parts(Machine *machine, const Type *type, uint32_t offset, ValueLayout *value)
{
    LoadedType *storage = type_load_storage(machine, type);
    if (storage->held_as != ELEMENT_VALUE_TYPE || is_vector(machine, storage)) {
        VECTOR_PUSH(&value->parts,
                    (ValuePart){part_kind(type, storage), offset, loaded_size(machine, storage)});
        return;
    }
    const TypeLayout *layout = loaded_layout(machine, storage);
    for (uint32_t i = 0; i < layout->field_count && machine_runs(machine); i++) {
        const LoadedField *field = &layout->fields[i];
        uint32_t size = MAXIMUM(loaded_size(machine, field->storage), 1);
        bool repeats = layout->field_count == 1 && !field->offset && layout->size % size == 0;
        for (uint32_t at = 0; at < (repeats ? layout->size : size); at += size)
            loaded_list_parts(machine, member_type(machine->session, &field->member),
                              offset + field->offset + at, value);
    }
}

static LoadedField *load_static(Machine *machine, LoadedType *owner, const Member *member)
{
    LoadedField *field = ARENA_NEW(&machine->arena, LoadedField, 1);
    *field = (LoadedField){*member, .owner = owner};
    field->member.owner = owner->type;
    field->storage = type_load_storage(machine, member_type(machine->session, &field->member));
    return field;
}

LoadedField *field_load(Machine *machine, const Member *field)
{
    LoadedType *owner = type_load_whole(machine, field->owner);
    if (member_is_static(field))
        return load_static(machine, owner, field);
    const TypeLayout *layout = loaded_layout(machine, owner);
    for (uint32_t i = 0; i < layout->field_count; i++)
        if (layout->fields[i].member.row == field->row)
            return &layout->fields[i];
    machine_give_up(machine, "the field %.*s is not known", SPAN_ARGS(field->name));
    return NULL;
}

LoadedField *field_load_named(Machine *machine, LoadedType *type, const char *name)
{
    for (unsigned depth = 0; type && depth < DEEPEST_INHERITANCE; depth++) {
        const TypeLayout *layout = loaded_layout(machine, type);
        for (uint32_t i = 0; i < layout->field_count; i++)
            if (span_is(layout->fields[i].member.name, name))
                return &layout->fields[i];
        type = loaded_base(machine, type);
    }
    machine_give_up(machine, "the field %s is not known", name);
    return NULL;
}
