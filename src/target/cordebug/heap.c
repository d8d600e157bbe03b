#include "target/heap.h"

#include "target/cordebug/heap_private.h"
#include "target/cordebug/process_private.h"
#include "target/value.h"

unsigned target_epoch(const Target *target)
{
    return target->epoch;
}

/* Types. A COR_TYPEID has two words, and is passed by value. The first is the method table. */

uint64_t target_type_method_table(TargetType *type)
{
    uint64_t id[2] = {0};
    COM_LOCAL ICorDebugType2 *identified = COM_QUERY(ICorDebugType2, type);
    return COM_SUCCEEDS(ICorDebugType2, GetTypeID, identified, id) ? id[0] : 0;
}

/* Whether a method table is that of a generic type, or of an array of one, or cannot be read. */
static bool may_be_generic(Target *target, uint64_t table)
{
    enum {
        GENERICS_MASK = 0x30, /* Of the flags, which are the low half of the first word. */
        CATEGORY_MASK = 0xC0000,
        CATEGORY_ARRAY = 0x80000,
        HAS_ITEMS_BIT = 31, /* Then the low flags hold the size of an item instead. */
        ITEM_TYPE_OFFSET = 48,
    };
    uint64_t flags = 0;
    while (table % POINTER_SIZE == 0 && target_read_pointer(target, table, &flags)) {
        if ((flags & CATEGORY_MASK) != CATEGORY_ARRAY)
            return !(flags >> HAS_ITEMS_BIT & 1) && flags & GENERICS_MASK;
        if (!target_read_pointer(target, table + ITEM_TYPE_OFFSET, &table))
            break;
    }
    return true;
}

/* Before .NET 10, the debugging library crashes on a generic type that it made from a table. */
TargetType *target_type_of_method_table(Target *target, uint64_t table)
{
    enum {
        FIRST_TO_FIND_GENERICS = 10
    };
    if (target->major_version < FIRST_TO_FIND_GENERICS && may_be_generic(target, table))
        return NULL;
    COM_LOCAL ICorDebugProcess5 *heap = COM_QUERY(ICorDebugProcess5, target->controller);
    ICorDebugType *type = NULL;
    COR_TYPEID id = {.method_table = table};
    COM_CALL_FOR_TYPE(ICorDebugProcess5, GetTypeForTypeID, heap, id, &type);
    return target_type_method_table(hold(target, type)) == table ? type : NULL;
}

TargetType *target_type_of_object(Target *target, uint64_t object)
{
    COM_LOCAL ICorDebugObjectValue *found = heap_object(target, object);
    return target_value_content(value_adopt(target, COM_QUERY(ICorDebugValue, found))).type;
}

typedef struct COR_FIELD {
    uint32_t token, offset;
    uint64_t type_id[2];
    uint32_t element;
} COR_FIELD;

void target_field_offsets(Target *target, uint64_t table, uint32_t count,
                          TargetFieldOffsets *offsets)
{
    COM_LOCAL ICorDebugProcess5 *heap = COM_QUERY(ICorDebugProcess5, target->controller);
    COR_FIELD *fields = ARENA_NEW(&target->stop_arena, COR_FIELD, count + 1);
    uint32_t found = 0;
    COR_TYPEID id = {.method_table = table};
    if (COM_CALL_FOR_TYPE(ICorDebugProcess5, GetTypeFields, heap, id, count, fields, &found) >= 0)
        for (uint32_t i = 0; i < MINIMUM(count, found); i++)
            VECTOR_PUSH(offsets, (TargetFieldOffset){fields[i].token, fields[i].offset});
}

typedef struct DacpMethodTableData {
    BOOL is_free;
    uint64_t module, definition, parent;
    uint16_t counts[4];
    uint32_t base_size, component_size, token, flags;
    BOOL is_shared, has_dynamic_statics, has_references;
} DacpMethodTableData;

typedef struct DacpDomainLocalModuleData {
    uint64_t domain, module_id, type_flags, dynamic_types, references, numbers;
} DacpDomainLocalModuleData;

static TargetInitialisation initialisation_from(uint32_t flags)
{
    enum {
        INITIALISED = 1,
        FAILED = 2
    };
    return flags & FAILED        ? TARGET_INITIALISATION_FAILED
           : flags & INITIALISED ? TARGET_INITIALISATION_DONE
                                 : TARGET_INITIALISATION_PENDING;
}

/* .NET 8 keeps a byte of flags for each TypeDef row of a module. */
static TargetInitialisation initialisation_in_module(Target *target, uint64_t table)
{
    DacpMethodTableData type = {0};
    DacpDomainLocalModuleData statics = {0};
    CLEANUP(buffer_deinit) Buffer flags = {0};
    bool is_known =
        COM_SUCCEEDS(ISOSDacInterface, GetMethodTableData, process_data(target), table, &type) &&
        !type.has_dynamic_statics &&
        COM_SUCCEEDS(ISOSDacInterface, GetDomainLocalModuleDataFromModule, process_data(target),
                     type.module, &statics) &&
        target_read_memory(target, statics.type_flags + token_row(type.token) - 1, 1, &flags);
    return is_known ? initialisation_from(flags.data[0]) : TARGET_INITIALISATION_UNKNOWN;
}

TargetInitialisation target_type_initialisation(Target *target, uint64_t table)
{
    COM_LOCAL ISOSDacInterface14 *data = COM_QUERY(ISOSDacInterface14, process_data(target));
    uint32_t flags = 0;
    if (!data)
        return initialisation_in_module(target, table);
    return COM_SUCCEEDS(ISOSDacInterface14, GetMethodTableInitializationFlags, data, table, &flags)
               ? initialisation_from(flags)
               : TARGET_INITIALISATION_UNKNOWN;
}

/* Objects. The 32 bits before each hold a hash code, a thin lock or the index of a sync block. */

enum {
    HEADER_IS_HASH_CODE = 0x0C000000,
    HEADER_PAYLOAD = 0x03FFFFFF,
};

static uint32_t object_header(Target *target, uint64_t object)
{
    uint64_t word = 0;
    return target_read_pointer(target, object - sizeof word, &word) ? (uint32_t)(word >> 32) : 0;
}

uint32_t target_hash_code(Target *target, uint64_t object)
{
    uint32_t header = object_header(target, object);
    return (header & HEADER_IS_HASH_CODE) == HEADER_IS_HASH_CODE ? header & HEADER_PAYLOAD : 0;
}

bool header_may_be_locked(uint32_t header)
{
    return header & HEADER_PAYLOAD && (header & HEADER_IS_HASH_CODE) != HEADER_IS_HASH_CODE;
}

bool target_lock_owner(Target *target, uint64_t object, ThreadId *owner)
{
    *owner = 0;
    if (!header_may_be_locked(object_header(target, object)))
        return true;
    COM_LOCAL ICorDebugObjectValue *found = heap_object(target, object);
    COM_LOCAL ICorDebugHeapValue3 *monitor = COM_QUERY(ICorDebugHeapValue3, found);
    COM_LOCAL ICorDebugThread *thread = NULL;
    uint32_t depth = 0;
    return COM_SUCCEEDS(ICorDebugHeapValue3, GetThreadOwningMonitorLock, monitor, &thread,
                        &depth) &&
           (!thread || COM_SUCCEEDS(ICorDebugThread, GetID, thread, owner));
}

typedef struct CorDebugBlockingObject {
    ICorDebugValue *object;
    uint32_t timeout, reason;
} CorDebugBlockingObject;

MonitorWait target_thread_monitor(Target *target, ThreadId thread)
{
    enum {
        BLOCKING_MONITOR_EVENT = 2
    };
    COM_LOCAL ICorDebugThread4 *waiter =
        COM_QUERY(ICorDebugThread4, process_thread(target, thread));
    COM_LOCAL ICorDebugBlockingObjectEnum *objects = NULL;
    CorDebugBlockingObject first = {0};
    COM_CALL(ICorDebugThread4, GetBlockingObjects, waiter, &objects);
    COM_CALL(ICorDebugBlockingObjectEnum, Next, objects, 1, &first, &(uint32_t){0});
    return (MonitorWait){target_value_address(value_adopt(target, first.object)),
                         first.reason == BLOCKING_MONITOR_EVENT};
}

bool target_delegate_method(Target *target, uint64_t delegate, TargetModule **module, Token *method)
{
    COM_LOCAL ICorDebugObjectValue *found = heap_object(target, delegate);
    COM_LOCAL ICorDebugDelegateObjectValue *object = COM_QUERY(ICorDebugDelegateObjectValue, found);
    COM_LOCAL ICorDebugFunction *function = NULL;
    COM_LOCAL ICorDebugModule *its_module = NULL;
    COM_CALL(ICorDebugDelegateObjectValue, GetFunction, object, &function);
    COM_CALL(ICorDebugFunction, GetModule, function, &its_module);
    *module = its_module;
    return its_module && COM_SUCCEEDS(ICorDebugFunction, GetToken, function, method) &&
           token_row(*method);
}
