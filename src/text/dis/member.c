/* Fields, events and properties. */
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/native_type.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

bool print_marshal(Printer *printer, Token owner)
{
    uint32_t row = owner ? metadata_find_first(printer->metadata, FIELD_MARSHAL_PARENT, owner) : 0;
    if (row) {
        spell_marshal(printer->text,
                      metadata_blob(printer->metadata, FIELD_MARSHAL_NATIVE_TYPE, row));
        print(printer, " ");
    }
    return row;
}

bool print_constant(Printer *printer, Token owner)
{
    uint32_t row = metadata_find_first(printer->metadata, CONSTANT_PARENT, owner);
    if (!row)
        return false;
    size_t start = printer->text->size;
    print(printer, " = ");
    ElementType type = metadata_number(printer->metadata, CONSTANT_TYPE, row) & UINT8_MAX;
    Span value = metadata_blob(printer->metadata, CONSTANT_VALUE, row);
    printer->unfit_constant =
        spell_constant(printer->text, type, value, &printer_conventions(printer)->literals) ? 0
                                                                                            : row;
    if (printer->unfit_constant)
        printer->text->size = start;
    return true;
}

void print_constant_note(Printer *printer)
{
    uint32_t row = printer->unfit_constant;
    if (!row)
        return;
    printer->unfit_constant = 0;
    printer->losses[LOSS_RAW_SIGNATURES]++;
    start_note(printer, NOTE_RAW_CONSTANT);
    buffer_format(printer->text, " 0x%02x ",
                  metadata_number(printer->metadata, CONSTANT_TYPE, row) & UINT8_MAX);
    spell_bytes(printer->text, metadata_blob(printer->metadata, CONSTANT_VALUE, row));
    end_line(printer);
}

void print_field(Printer *printer, uint32_t field)
{
    metadata_prefetch(printer->metadata, token_make(TABLE_FIELD, field + 2));
    const Metadata *metadata = printer->metadata;
    Token token = token_make(TABLE_FIELD, field);
    start_declaration(printer, ".field", token);
    uint32_t layout = metadata_find_first(metadata, FIELD_LAYOUT_FIELD, token);
    if (layout)
        buffer_format(printer->text, "[%u] ",
                      metadata_number(metadata, FIELD_LAYOUT_OFFSET, layout));
    uint32_t flags = metadata_number(metadata, FIELD_FLAGS, field);
    uint32_t declared = spell_flags(printer->text, PHRASES_FIELD, flags) |
                        flags_implied_by_field_name(metadata_string(metadata, FIELD_NAME, field)) |
                        (is_in_global_type(printer) ? FIELD_STATIC : 0);
    declared |= print_marshal(printer, token) ? FIELD_HAS_MARSHAL : 0;

    Cursor signature = cursor_at(speller_signature(&printer->speller, token), 1);
    spell_type(&printer->speller, printer->text, &signature);
    print(printer, " ");
    spell_declared_name(&printer->speller, printer->text, token);
    uint32_t address = field_data_address(printer->subject, field);
    printer->losses[LOSS_DATA] += !address && stored_data_address(metadata, field);
    if (address) {
        print(printer, " at ");
        print_data_label(printer, address);
        declared |= FIELD_HAS_RVA;
    }
    declared |= print_constant(printer, token) ? FIELD_HAS_DEFAULT : 0;
    end_line(printer);
    print_flag_notes(printer, flags, declared);
    print_signature_note(printer, FIELD_SIGNATURE, field);
    print_constant_note(printer);
    print_annotations(printer, token);
    printer_check(printer, token);
}

static void print_accessors(Printer *printer, Token owner)
{
    const Metadata *metadata = printer->metadata;
    ROWS_EACH (row, metadata_find(metadata, METHOD_SEMANTICS_ASSOCIATION, owner)) {
        Token method = metadata_token(metadata, METHOD_SEMANTICS_METHOD, row);
        size_t start = printer->text->size;
        start_line(printer, "");
        if (metadata_has(metadata, method) &&
            spell_item(printer->text, PHRASES_ACCESSOR,
                       metadata_number(metadata, METHOD_SEMANTICS_KIND, row))) {
            print(printer, " ");
            spell_own_method(&printer->speller, printer->text, method);
            end_line(printer);
        } else {
            printer->text->size = start;
            printer->losses[LOSS_ROWS]++;
        }
    }
}

static void print_association_block(Printer *printer, Token owner, Span name, uint32_t flags,
                                    uint32_t declared)
{
    end_line(printer);
    open_block(printer);
    print_flag_notes(printer, flags, declared);
    if (token_table(owner) == TABLE_PROPERTY)
        print_signature_note(printer, PROPERTY_SIGNATURE, token_row(owner));
    print_constant_note(printer);
    print_annotations(printer, owner);
    print_accessors(printer, owner);
    close_block(printer);
    print(printer,
          token_table(owner) == TABLE_EVENT ? " // end of event " : " // end of property ");
    print_member_comment(printer, name);
    printer_check(printer, owner);
}

void print_member_comment(Printer *printer, Span name)
{
    if (!is_in_global_type(printer)) {
        speller_name(&printer->speller, printer->text,
                     metadata_string(printer->metadata, TYPE_DEF_NAME, printer->type));
        print(printer, "::");
    }
    spell_comment(printer->text, name);
    end_line(printer);
}

void print_event(Printer *printer, uint32_t event)
{
    uint32_t flags = metadata_number(printer->metadata, EVENT_FLAGS, event);
    start_declaration(printer, ".event", token_make(TABLE_EVENT, event));
    uint32_t declared = spell_flags(printer->text, PHRASES_ASSOCIATION, flags);
    Token type = sound_type_cell(printer, EVENT_TYPE, event);
    if (type) {
        print_token(printer, type);
        print(printer, " ");
    }
    Span name = metadata_string(printer->metadata, EVENT_NAME, event);
    speller_name(&printer->speller, printer->text, name);
    print_association_block(printer, token_make(TABLE_EVENT, event), name, flags, declared);
}

void print_property(Printer *printer, uint32_t property)
{
    Token token = token_make(TABLE_PROPERTY, property);
    uint32_t flags = metadata_number(printer->metadata, PROPERTY_FLAGS, property);
    start_declaration(printer, ".property", token);
    uint32_t declared = spell_flags(printer->text, PHRASES_ASSOCIATION, flags);
    Cursor signature = cursor_over(speller_signature(&printer->speller, token));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(printer->text, PHRASES_CONVENTION,
                    head.convention & ~(unsigned)SIGNATURE_PROPERTY);
    print(printer, printer_conventions(printer)->spells_property_convention ? "callconv(8) " : "");
    spell_type(&printer->speller, printer->text, &signature);
    print(printer, " ");
    Span name = metadata_string(printer->metadata, PROPERTY_NAME, property);
    speller_name(&printer->speller, printer->text, name);
    spell_parameter_types(&printer->speller, printer->text, &signature, head.parameter_count);
    declared |= print_constant(printer, token) ? PROPERTY_HAS_DEFAULT : 0;
    print_association_block(printer, token, name, flags, declared);
}
