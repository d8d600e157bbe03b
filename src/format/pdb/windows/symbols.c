#include "format/pdb/windows/symbols.h"

#include "base/guid.h"
#include "base/unicode.h"

enum {
    S_END = 0x0006,
    S_OEM = 0x0404,
    S_BLOCK32 = 0x1103,
    S_PUB32 = 0x110E,
    S_MANSLOT = 0x1120,
    S_UNAMESPACE = 0x1124,
    S_GMANPROC = 0x112A,
    S_LMANPROC = 0x112B,
    S_MANCONSTANT = 0x112D,

    SLOT_IS_PARAMETER = 1,
    SLOT_IS_GENERATED = 4,

    LF_NUMERIC = 0x8000, /* A leaf below this is the number itself. */
    LF_VARSTRING = 0x8010,
    LF_UTF8STRING = 0x801B,
};

typedef struct SymbolRecord {
    uint16_t kind;
    Cursor fields;
} SymbolRecord;

static SymbolRecord take_record(Cursor *symbols)
{
    SymbolRecord record = {.fields = cursor_over(cursor_span(symbols, cursor_u16(symbols)))};
    record.kind = cursor_u16(&record.fields);
    return record;
}

Span take_wide_string(Cursor *cursor)
{
    Span rest = span_skip(cursor->bytes, cursor->offset);
    size_t size = 0;
    while (cursor_remaining(cursor) && cursor_u16(cursor))
        size += sizeof(uint16_t);
    return span_make(rest.data, size);
}

static Leaf take_sized_leaf(Cursor *fields, uint16_t kind)
{
    static const struct {
        uint16_t kind, size;
        ElementType type;
    } leaves[] = {
        {0x8000, 1, ELEMENT_I1},          /* LF_CHAR */
        {0x8001, 2, ELEMENT_I2},          /* LF_SHORT */
        {0x8002, 2, ELEMENT_U2},          /* LF_USHORT */
        {0x8003, 4, ELEMENT_I4},          /* LF_LONG */
        {0x8004, 4, ELEMENT_U4},          /* LF_ULONG */
        {0x8005, 4, ELEMENT_R4},          /* LF_REAL32 */
        {0x8006, 8, ELEMENT_R8},          /* LF_REAL64 */
        {0x8009, 8, ELEMENT_I8},          /* LF_QUADWORD */
        {0x800A, 8, ELEMENT_U8},          /* LF_UQUADWORD */
        {0x8019, 16, ELEMENT_VALUE_TYPE}, /* LF_DECIMAL */
        {0x801A, 8, ELEMENT_R8},          /* LF_DATE */
    };
    for (size_t i = 0; i < COUNT_OF(leaves); i++)
        if (leaves[i].kind == kind)
            return (Leaf){leaves[i].type, cursor_span(fields, leaves[i].size)};
    cursor_fail(fields);
    return (Leaf){0};
}

/* Compilers use the short form for types of one byte. */
static Leaf take_leaf(Cursor *fields)
{
    Span head = cursor_span(fields, sizeof(uint16_t));
    uint16_t kind = (uint16_t)load_little_endian(head);
    if (kind < LF_NUMERIC)
        return (Leaf){kind <= UINT8_MAX ? ELEMENT_U1 : ELEMENT_U2, head};
    if (kind == LF_VARSTRING)
        return (Leaf){ELEMENT_STRING, cursor_span(fields, cursor_u16(fields))};
    if (kind == LF_UTF8STRING)
        return (Leaf){ELEMENT_STRING, cursor_terminated(fields)};
    return take_sized_leaf(fields, kind);
}

typedef struct ProcedureReader {
    Procedure *procedure;
    BlockSymbol *block; /* The innermost open one. */
    Arena *arena;
} ProcedureReader;

static void open_block(ProcedureReader *reader, uint32_t start, uint32_t size)
{
    BlockSymbol *block = ARENA_NEW(reader->arena, BlockSymbol, 1);
    *block = (BlockSymbol){.parent = reader->block, .start = start, .size = size};
    LIST_APPEND(&reader->procedure->blocks, block);
    reader->block = block;
}

static void read_procedure(ProcedureReader *reader, Cursor *fields)
{
    Procedure *procedure = reader->procedure = ARENA_NEW(reader->arena, Procedure, 1);
    cursor_skip(fields, 3 * sizeof(uint32_t)); /* Links to other records. */
    open_block(reader, 0, cursor_u32(fields));
    cursor_skip(fields, 2 * sizeof(uint32_t)); /* The bounds of the prologue and the epilogue. */
    procedure->token = cursor_u32(fields);
    procedure->address.offset = cursor_u32(fields);
    procedure->address.segment = cursor_u16(fields);
}

static void read_block(ProcedureReader *reader, Cursor *fields)
{
    cursor_skip(fields, 2 * sizeof(uint32_t)); /* Links to other records. */
    uint32_t size = cursor_u32(fields);
    open_block(reader, cursor_u32(fields) - reader->procedure->address.offset, size);
}

static void read_slot(ProcedureReader *reader, Cursor *fields)
{
    SlotSymbol *slot = ARENA_NEW(reader->arena, SlotSymbol, 1);
    slot->index = cursor_u32(fields);
    cursor_skip(fields, 2 * sizeof(uint32_t) + sizeof(uint16_t)); /* A signature and an address. */
    uint16_t flags = cursor_u16(fields);
    slot->is_generated = flags & SLOT_IS_GENERATED;
    slot->name = cursor_terminated(fields);
    if (!(flags & SLOT_IS_PARAMETER))
        LIST_APPEND(&reader->block->slots, slot);
}

static void read_constant(ProcedureReader *reader, Cursor *fields)
{
    ConstantSymbol *constant = ARENA_NEW(reader->arena, ConstantSymbol, 1);
    constant->signature = cursor_u32(fields);
    constant->value = take_leaf(fields);
    constant->name = cursor_terminated(fields);
    LIST_APPEND(&reader->block->constants, constant);
}

static void read_namespace(ProcedureReader *reader, Cursor *fields)
{
    NamespaceSymbol *symbol = ARENA_NEW(reader->arena, NamespaceSymbol, 1);
    symbol->text = cursor_terminated(fields);
    LIST_APPEND(&reader->procedure->namespaces, symbol);
}

/* .NET keeps a method's named attributes in records for other vendors. */
static void read_attribute(Procedure *procedure, Cursor *fields)
{
    static const Guid dotnet = GUID_INIT(0xC6EA3FC9, 0x59B3, 0x49D6, 0xBC25, 0x0902BBABB460);
    if (!guid_equal(guid_from_bytes(cursor_span(fields, sizeof(Guid))), dotnet))
        return;
    cursor_skip(fields, sizeof(uint32_t));
    CLEANUP(buffer_deinit) Buffer name = {0};
    utf16_to_utf8(&name, take_wide_string(fields));
    if (span_is(buffer_span(&name), "MD2"))
        procedure->custom_info = cursor_rest(fields);
    else if (span_is(buffer_span(&name), "asyncMethodInfo"))
        procedure->async_info = cursor_rest(fields);
}

static void read_within_procedure(ProcedureReader *reader, SymbolRecord *record)
{
    switch (record->kind) {
    case S_BLOCK32:
        read_block(reader, &record->fields);
        break;
    case S_MANSLOT:
        read_slot(reader, &record->fields);
        break;
    case S_MANCONSTANT:
        read_constant(reader, &record->fields);
        break;
    case S_UNAMESPACE:
        read_namespace(reader, &record->fields);
        break;
    case S_OEM:
        read_attribute(reader->procedure, &record->fields);
        break;
    case S_END:
        reader->block = reader->block->parent;
        break;
    default:
        break;
    }
}

Procedure *procedure_read(Cursor *symbols, Arena *arena)
{
    ProcedureReader reader = {.arena = arena};
    while (!symbols->failed && (reader.block || (!reader.procedure && cursor_remaining(symbols)))) {
        SymbolRecord record = take_record(symbols);
        if (reader.block)
            read_within_procedure(&reader, &record);
        else if (record.kind == S_GMANPROC || record.kind == S_LMANPROC)
            read_procedure(&reader, &record.fields);
        if (record.fields.failed)
            cursor_fail(symbols);
    }
    return symbols->failed ? NULL : reader.procedure;
}

/* It is a public symbol that has the token in place of an offset. */
Token symbols_entry_point(Span global_symbols)
{
    for (Cursor symbols = cursor_over(global_symbols); cursor_remaining(&symbols);) {
        SymbolRecord record = take_record(&symbols);
        cursor_skip(&record.fields, sizeof(uint32_t));
        Token token = cursor_u32(&record.fields);
        cursor_skip(&record.fields, sizeof(uint16_t));
        if (record.kind == S_PUB32 &&
            span_is(cursor_terminated(&record.fields), "COM+_Entry_Point"))
            return token;
    }
    return 0;
}
