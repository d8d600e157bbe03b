/* The records of a state machine's MoveNext, which name places in its code. */
#include "text/dis/parts.h"

bool check_state_machines(const Metadata *pdb, Error *error)
{
    CLEANUP(map_deinit) Map seen = {0};
    ROWS_EACH (row, metadata_all(pdb, TABLE_STATE_MACHINE)) {
        uint32_t kickoff = metadata_number(pdb, STATE_MACHINE_KICKOFF, row);
        Token move_next = metadata_token(pdb, STATE_MACHINE_MOVE_NEXT, row);
        if (!kickoff || map_insert(&seen, MAP_KEY(kickoff))->value++ ||
            metadata_find_first(pdb, STATE_MACHINE_MOVE_NEXT, move_next) != row)
            return FAIL(error, "the PDB is damaged: state machine %u has no methods of its own",
                        row);
    }
    return true;
}

/* The owner's only record of this kind; zero if none or several. Several are written as raw bytes,
 * which keeps their order. */
static uint32_t only_record(const Printer *printer, Token owner, KnownGuid kind)
{
    uint32_t found = 0;
    ROWS_EACH (row, metadata_find(printer->pdb, CUSTOM_DEBUG_PARENT, owner)) {
        if (known_guid_of(metadata_guid(printer->pdb, CUSTOM_DEBUG_KIND, row)) != kind)
            continue;
        if (found)
            return 0;
        found = row;
    }
    return found;
}

bool is_positional_record(const Printer *printer, uint32_t record)
{
    Token owner = metadata_token(printer->pdb, CUSTOM_DEBUG_PARENT, record);
    KnownGuid kind = known_guid_of(metadata_guid(printer->pdb, CUSTOM_DEBUG_KIND, record));
    return (kind == GUID_ASYNC_STEPPING || kind == GUID_HOISTED_SCOPES) &&
           token_table(owner) == TABLE_METHOD &&
           metadata_number(printer->metadata, METHOD_RVA, token_row(owner)) &&
           record == only_record(printer, owner, kind);
}

static void mark_numbered(Printer *printer, uint32_t offset, MarkPhase phase, Note note,
                          uint32_t number)
{
    MarkScope outer = begin_mark(printer, offset, phase);
    PRINT_NOTE(printer, note, "%u", number);
    end_mark(printer, outer);
}

static void mark_await(Printer *printer, Cursor *record, uint32_t number)
{
    uint32_t yield = cursor_u32(record), resume = cursor_u32(record);
    uint32_t method = cursor_compressed(record);
    if (method != printer->method.row)
        cursor_fail(record);
    mark_numbered(printer, yield, MARK_OPENING, NOTE_YIELD, number);
    mark_numbered(printer, resume, MARK_OPENING, NOTE_RESUME, number);
}

static void mark_async_stepping(Printer *printer, Cursor *record)
{
    print_note(printer, NOTE_ASYNC);
    uint32_t after_handler = cursor_u32(record);
    if (after_handler) {
        MarkScope outer = begin_mark(printer, after_handler - 1, MARK_OPENING);
        print_note(printer, NOTE_ASYNC_CATCH);
        end_mark(printer, outer);
    }
    for (uint32_t number = 1; cursor_remaining(record); number++)
        mark_await(printer, record, number);
}

/* The numbers are those in the names of the fields: scope 2 is that of `<total>5__2`. */
static void mark_hoisted_scopes(Printer *printer, Cursor *record)
{
    PRINT_NOTE(printer, NOTE_HOISTED, "%zu", cursor_remaining(record) / 8);
    for (uint32_t number = 1; cursor_remaining(record); number++) {
        uint32_t start = cursor_u32(record), length = cursor_u32(record);
        if (!start && !length)
            continue;
        mark_numbered(printer, start, MARK_OPENING, NOTE_HOIST, number);
        mark_numbered(printer, start + length, length ? MARK_ENDING : MARK_OPENING, NOTE_END_HOIST,
                      number);
    }
}

static void mark_record(Printer *printer, Token method, KnownGuid kind,
                        void (*mark)(Printer *, Cursor *))
{
    uint32_t row = only_record(printer, method, kind);
    if (!row)
        return;
    Cursor record = cursor_over(metadata_blob(printer->pdb, CUSTOM_DEBUG_VALUE, row));
    mark(printer, &record);
    if (record.failed)
        printer_fail(printer, "method 0x%08x: its %s record in the PDB is damaged", method,
                     known_guid_word(kind));
}

void mark_state_machine(Printer *printer)
{
    Token method = token_make(TABLE_METHOD, printer->method.row);
    ROWS_EACH (row, metadata_find(printer->pdb, STATE_MACHINE_MOVE_NEXT, method)) {
        start_note(printer, NOTE_KICKOFF);
        print(printer, " ");
        print_token(printer, metadata_token(printer->pdb, STATE_MACHINE_KICKOFF, row));
        end_line(printer);
    }
    mark_record(printer, method, GUID_HOISTED_SCOPES, mark_hoisted_scopes);
    mark_record(printer, method, GUID_ASYNC_STEPPING, mark_async_stepping);
}
