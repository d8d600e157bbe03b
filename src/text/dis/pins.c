/* Pins: the `token` notes that make references keep their tokens when the text is assembled. */
#include "text/dis/parts.h"

static bool has_marked_references(const Printer *printer)
{
    ROWS_EACH (row, metadata_all(printer->metadata, TABLE_TYPE_REF))
        if (speller_has_twin(&printer->speller, token_make(TABLE_TYPE_REF, row)) &&
            usage_has(&printer->subject->usage, token_make(TABLE_TYPE_REF, row)))
            return true;
    return false;
}

/* Raw bytes and twin marks can contain tokens, which the assembler cannot renumber. */
static bool needs_pins(const Printer *printer)
{
    return !printer->options->diffable &&
           (printer->options->keeps_tokens || printer->losses[LOSS_RAW_SIGNATURES] ||
            printer->losses[LOSS_RAW_BODIES] || has_marked_references(printer));
}

static void print_pin(Printer *printer, Token reference)
{
    start_note(printer, NOTE_TOKEN);
    buffer_format(printer->text, " 0x%08x", reference);
    if (speller_can_spell(&printer->speller, reference)) {
        print(printer, " ");
        spell_tagged_token(&printer->speller, printer->text, reference);
    }
    end_line(printer);
    printer_check(printer, reference);
}

void print_pins(Printer *printer)
{
    printer->has_pins = needs_pins(printer);
    if (!printer->has_pins)
        return;
    enter_type(printer, 0);
    for (Table table = 0; table < TABLE_COUNT; table++)
        if (table_has_references(table))
            ROWS_EACH (row, metadata_all(printer->metadata, table))
                if (printer_has_room(printer))
                    print_pin(printer, token_make(table, row));
    printer_mark_spelled(printer);
}
