/* Fields, events and properties. */
#include "dis/parts.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "syntax/native_type.h"
#include "syntax/phrase.h"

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
    print(printer, " = ");
    ElementType type = metadata_number(printer->metadata, CONSTANT_TYPE, row) & UINT8_MAX;
    if (!spell_constant(printer->text, type, metadata_blob(printer->metadata, CONSTANT_VALUE, row),
                        like_ildasm(printer)))
        printer_fail(printer, "the constant of %s 0x%08x does not fit its type",
                     schema_table_name(token_table(owner)), owner);
    return true;
}

void print_field(Printer *printer, uint32_t field)
{
    const Metadata *metadata = printer->metadata;
    Token token = token_make(TABLE_FIELD, field);
    start_declaration(printer, ".field", token);
    uint32_t layout = metadata_find_first(metadata, FIELD_LAYOUT_FIELD, token);
    if (layout)
        buffer_format(printer->text, "[%u] ",
                      metadata_number(metadata, FIELD_LAYOUT_OFFSET, layout));
    uint32_t flags = metadata_number(metadata, FIELD_FLAGS, field);
    uint32_t declared = spell_flags(printer->text, PHRASES_FIELD, flags) |
                        flags_implied_by_field_name(metadata_string(metadata, FIELD_NAME, field));
    declared |= print_marshal(printer, token) ? FIELD_HAS_MARSHAL : 0;

    Cursor signature = cursor_at(metadata_blob(metadata, FIELD_SIGNATURE, field), 1);
    spell_type(&printer->speller, printer->text, &signature);
    print(printer, " ");
    spell_declared_name(&printer->speller, printer->text, token);
    uint32_t address = field_data_address(metadata, field);
    if (address) {
        print(printer, " at ");
        print_data_label(printer, address);
        declared |= FIELD_HAS_RVA;
    }
    declared |= print_constant(printer, token) ? FIELD_HAS_DEFAULT : 0;
    end_line(printer);
    print_flag_notes(printer, flags, declared);
    print_annotations(printer, token);
    printer_check(printer, token);
}

static void print_accessors(Printer *printer, Token owner)
{
    const Metadata *metadata = printer->metadata;
    ROWS_EACH (row, metadata_find(metadata, METHOD_SEMANTICS_ASSOCIATION, owner)) {
        start_line(printer, "");
        if (!spell_item(printer->text, PHRASES_ACCESSOR,
                        metadata_number(metadata, METHOD_SEMANTICS_KIND, row)))
            printer_fail(printer, "an accessor of 0x%08x is of no known kind", owner);
        print(printer, " ");
        spell_own_method(&printer->speller, printer->text,
                         metadata_token(metadata, METHOD_SEMANTICS_METHOD, row));
        end_line(printer);
    }
}

static void print_association_block(Printer *printer, Token owner, Span name, uint32_t flags,
                                    uint32_t declared)
{
    end_line(printer);
    open_block(printer);
    print_flag_notes(printer, flags, declared);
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
    if (token_make(TABLE_TYPE_DEF, printer->type) != GLOBAL_TYPE) {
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
    Token type = metadata_token(printer->metadata, EVENT_TYPE, event);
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
    Cursor signature = cursor_over(metadata_blob(printer->metadata, PROPERTY_SIGNATURE, property));
    MethodHead head = signature_method_head(&signature);
    spell_all_flags(printer->text, PHRASES_CONVENTION,
                    head.convention & ~(unsigned)SIGNATURE_PROPERTY);
    print(printer, like_ildasm(printer) ? "callconv(8) " : "");
    spell_type(&printer->speller, printer->text, &signature);
    print(printer, " ");
    Span name = metadata_string(printer->metadata, PROPERTY_NAME, property);
    speller_name(&printer->speller, printer->text, name);
    spell_parameter_types(&printer->speller, printer->text, &signature, head.parameter_count);
    declared |= print_constant(printer, token) ? PROPERTY_HAS_DEFAULT : 0;
    print_association_block(printer, token, name, flags, declared);
}
