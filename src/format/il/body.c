#include "format/il/body.h"

#include "format/il/opcode.h"

enum {
    FORMAT_MASK = 0x3,
    FORMAT_TINY = 0x2,
    FORMAT_FAT = 0x3,
    HEADER_MORE_SECTIONS = 0x08,
    HEADER_INIT_LOCALS = 0x10,
    FAT_HEADER_WORDS = 3,

    SECTION_CLAUSES = 0x01,
    SECTION_FAT = 0x40,
    SECTION_MORE = 0x80,
    SECTION_HEADER_SIZE = 4,
    SMALL_CLAUSE_SIZE = 12,
    FAT_CLAUSE_SIZE = 24,
};

void method_body_deinit(MethodBody *body)
{
    vector_deinit(&body->clauses);
}

static void read_extent(Cursor *cursor, bool fat, uint32_t *start, uint32_t *end)
{
    *start = fat ? cursor_u32(cursor) : cursor_u16(cursor);
    *end = *start + (fat ? cursor_u32(cursor) : cursor_u8(cursor));
}

static Clause read_clause(Cursor *cursor, bool fat)
{
    uint32_t flags = fat ? cursor_u32(cursor) : cursor_u16(cursor);
    uint32_t kinds = flags & (CLAUSE_FILTER | CLAUSE_FINALLY | CLAUSE_FAULT);
    Clause clause = {.kind = kinds & -kinds}; /* If several kinds are set, the lowest wins. */
    clause.other_flags = flags ^ clause.kind;
    read_extent(cursor, fat, &clause.try_start, &clause.try_end);
    read_extent(cursor, fat, &clause.handler_start, &clause.handler_end);
    uint32_t last = cursor_u32(cursor);
    clause.filter_start = clause.kind == CLAUSE_FILTER ? last : 0;
    clause.caught = clause.kind == CLAUSE_CATCH ? last : 0;
    return clause;
}

/* Returns whether another section follows. Some compilers leave the section's header out of its
 * size, so the clauses are counted by division, as the runtime does. */
static bool read_section(MethodBody *body, Cursor *cursor)
{
    cursor_align(cursor, 4);
    uint32_t header = cursor_u32(cursor);
    bool fat = header & SECTION_FAT;
    uint32_t size = fat ? header >> 8 : header >> 8 & UINT8_MAX;
    if (header & SECTION_CLAUSES) {
        uint32_t count = size / (fat ? FAT_CLAUSE_SIZE : SMALL_CLAUSE_SIZE);
        while (count-- > 0 && !cursor->failed)
            VECTOR_PUSH(&body->clauses, read_clause(cursor, fat));
    } else {
        cursor_skip(cursor, MAXIMUM(size, SECTION_HEADER_SIZE) - SECTION_HEADER_SIZE);
    }
    return header & SECTION_MORE;
}

static void read_fat(MethodBody *body, Cursor *cursor)
{
    uint16_t flags = cursor_u16(cursor);
    body->init_locals = flags & HEADER_INIT_LOCALS;
    body->max_stack = cursor_u16(cursor);
    uint32_t code_size = cursor_u32(cursor);
    body->locals = cursor_u32(cursor);
    if (!token_row(body->locals))
        body->locals = 0;
    cursor_skip(cursor, (uint64_t)(MAXIMUM(flags >> 12, FAT_HEADER_WORDS) - FAT_HEADER_WORDS) * 4);
    body->code = cursor_span(cursor, code_size);
    for (bool more = flags & HEADER_MORE_SECTIONS; more;)
        more = read_section(body, cursor);
}

bool method_body_read(MethodBody *body, Span bytes, Error *error)
{
    *body = (MethodBody){.max_stack = DEFAULT_MAX_STACK, .clauses = body->clauses};
    body->clauses.count = 0;
    Cursor cursor = cursor_over(bytes);
    unsigned format = cursor_peek(&cursor) & FORMAT_MASK;
    if (format == FORMAT_TINY)
        body->code = cursor_span(&cursor, cursor_u8(&cursor) >> 2);
    else if (format == FORMAT_FAT)
        read_fat(body, &cursor);
    else
        return FAIL(error, bytes.size ? "the body's header is neither tiny nor fat"
                                      : "the body lies outside the file's sections");
    body->stored_size = cursor.offset;
    return !cursor.failed || FAIL(error, "the body runs past the end of its section");
}

uint32_t method_body_claimed_size(Span bytes)
{
    Cursor header = cursor_over(bytes);
    if ((cursor_peek(&header) & FORMAT_MASK) != FORMAT_FAT)
        return cursor_u8(&header) >> 2;
    cursor_skip(&header, sizeof(uint32_t));
    return cursor_u32(&header);
}

void method_body_keep_unreadable(Buffer *bytes)
{
    enum {
        HOPELESS_CODE_SIZE = 1 << 23
    };
    if (bytes->size && method_body_claimed_size(buffer_span(bytes)) < HOPELESS_CODE_SIZE)
        bytes->data[0] &= (uint8_t)~FORMAT_TINY;
}

static bool extent_is_small(uint32_t start, uint32_t end)
{
    return start <= UINT16_MAX && end - start <= UINT8_MAX;
}

static bool clauses_are_small(const Clauses *clauses)
{
    VECTOR_EACH (clause, clauses)
        if (clause->other_flags > UINT16_MAX ||
            !extent_is_small(clause->try_start, clause->try_end) ||
            !extent_is_small(clause->handler_start, clause->handler_end))
            return false;
    return SECTION_HEADER_SIZE + clauses->count * SMALL_CLAUSE_SIZE <= UINT8_MAX;
}

static void write_extent(Buffer *output, bool fat, uint32_t start, uint32_t end)
{
    (fat ? buffer_u32 : buffer_u16)(output, start);
    (fat ? buffer_u32 : buffer_u8)(output, end - start);
}

static void write_clauses(const Clauses *clauses, Buffer *output)
{
    bool fat = !clauses_are_small(clauses);
    size_t size =
        SECTION_HEADER_SIZE + clauses->count * (fat ? FAT_CLAUSE_SIZE : SMALL_CLAUSE_SIZE);
    buffer_align(output, 4);
    buffer_u32(output, (uint32_t)size << 8 | SECTION_CLAUSES | (fat ? SECTION_FAT : 0));
    VECTOR_EACH (clause, clauses) {
        (fat ? buffer_u32 : buffer_u16)(output, clause->kind | clause->other_flags);
        write_extent(output, fat, clause->try_start, clause->try_end);
        write_extent(output, fat, clause->handler_start, clause->handler_end);
        buffer_u32(output, clause->kind == CLAUSE_FILTER ? clause->filter_start : clause->caught);
    }
}

bool method_body_allocates(const MethodBody *body)
{
    if (body->locals || span_find(body->code, OPCODE_ESCAPE) == body->code.size)
        return body->locals;
    Cursor code = cursor_over(body->code);
    Instruction instruction;
    Error ignored;
    for (size_t offset = 0; offset < body->code.size; code = cursor_at(body->code, offset)) {
        bool is_sound = instruction_decode(&code, &instruction, &ignored);
        if (is_sound && instruction.opcode == OP_LOCALLOC)
            return true;
        offset = is_sound ? instruction.end : offset + 1;
    }
    return false;
}

bool method_body_is_tiny(const MethodBody *body)
{
    return body->code.size <= TINY_MAX_CODE_SIZE && body->max_stack == DEFAULT_MAX_STACK &&
           !body->locals && !body->init_locals && !body->clauses.count;
}

size_t method_body_write(const MethodBody *body, Buffer *output)
{
    bool tiny = method_body_is_tiny(body);
    if (!tiny)
        buffer_align(output, 4);
    size_t start = output->size;
    if (tiny) {
        buffer_u8(output, (uint32_t)body->code.size << 2 | FORMAT_TINY);
    } else {
        buffer_u16(output, FAT_HEADER_WORDS << 12 | FORMAT_FAT |
                               (body->init_locals ? HEADER_INIT_LOCALS : 0) |
                               (body->clauses.count ? HEADER_MORE_SECTIONS : 0));
        buffer_u16(output, body->max_stack);
        buffer_u32(output, (uint32_t)body->code.size);
        buffer_u32(output, body->locals);
    }
    buffer_add(output, body->code);
    if (body->clauses.count)
        write_clauses(&body->clauses, output);
    return start;
}
