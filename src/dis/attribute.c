/* Custom attributes and security declarations. */
#include "dis/parts.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"

bool has_annotations(const Printer *printer, Token owner)
{
    return metadata_find_first(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, owner) ||
           metadata_find_first(printer->pdb, CUSTOM_DEBUG_PARENT, owner);
}

static void print_constructor_and_value(Printer *printer, uint32_t row, bool on_one_line)
{
    Token constructor = metadata_token(printer->metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    print_token(printer, constructor);
    Span value = metadata_blob(printer->metadata, CUSTOM_ATTRIBUTE_VALUE, row);
    if (value.size) {
        print(printer, " = ");
        if (on_one_line)
            spell_bytes(printer->text, value);
        else if (!printer->options->with_verbal_attributes ||
                 !print_verbal_attribute(printer, constructor, value))
            print_byte_block(printer, value);
    }
    end_line(printer);
}

/* Microsoft's assembler adds a DebuggableAttribute of its own, so it must not see this one. */
static bool is_debuggable_attribute(const Metadata *metadata, uint32_t row)
{
    return token_table(metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, row)) == TABLE_ASSEMBLY &&
           metadata_type_is(metadata, metadata_attribute_type(metadata, row), "System.Diagnostics",
                            "DebuggableAttribute");
}

void print_custom_attribute(Printer *printer, uint32_t row)
{
    if (printer->options->without_attributes)
        return;
    bool hidden = is_debuggable_attribute(printer->metadata, row);
    if (hidden)
        start_note(printer, NOTE_CUSTOM);
    else
        start_line(printer, ".custom");
    print(printer, " ");
    print_constructor_and_value(printer, row, hidden);
}

void print_annotations(Printer *printer, Token owner)
{
    ROWS_EACH (row, metadata_find(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, owner))
        print_custom_attribute(printer, row);
    print_records(printer, owner);
}

bool print_security(Printer *printer, Token owner)
{
    Rows declarations = metadata_find(printer->metadata, DECL_SECURITY_PARENT, owner);
    ROWS_EACH (row, declarations) {
        uint32_t action = metadata_number(printer->metadata, DECL_SECURITY_ACTION, row);
        start_line(printer, ".permissionset ");
        if (!spell_item(printer->text, PHRASES_SECURITY_ACTION, action))
            buffer_decimal(printer->text, action);
        print(printer, " = ");
        Span set = metadata_blob(printer->metadata, DECL_SECURITY_PERMISSION_SET, row);
        if (!print_verbal_permission_set(printer, set))
            print_byte_block(printer, set);
        end_line(printer);
    }
    return rows_count(declarations);
}

static void print_attribute_with_owner(Printer *printer, uint32_t row, Token owner)
{
    start_line(printer, ".custom (");
    (token_table(owner) == TABLE_MODULE_REF ? spell_token : spell_tagged_token)(
        &printer->speller, printer->text, owner);
    print(printer, ") ");
    print_constructor_and_value(printer, row, false);
    printer_check(printer, owner);
}

/* These have no declaration in the text that a note could follow. */
static bool is_undeclared(Table table)
{
    return table == TABLE_TYPE_REF || table == TABLE_TYPE_SPEC || table == TABLE_MEMBER_REF ||
           table == TABLE_METHOD_SPEC || table == TABLE_MODULE_REF ||
           table == TABLE_STAND_ALONE_SIG || table == TABLE_DECL_SECURITY;
}

void print_attributes_of_references(Printer *printer)
{
    ROWS_EACH (row, metadata_all(printer->metadata, TABLE_CUSTOM_ATTRIBUTE)) {
        Token owner = metadata_token(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, row);
        if (token_table(owner) == TABLE_STAND_ALONE_SIG ||
            token_table(owner) == TABLE_DECL_SECURITY)
            printer->unnamed_owners++;
        else if (is_undeclared(token_table(owner)) && !printer->options->without_attributes)
            print_attribute_with_owner(printer, row, owner);
    }
    ROWS_EACH (row, metadata_all(printer->pdb, TABLE_CUSTOM_DEBUG)) {
        Table table = token_table(metadata_token(printer->pdb, CUSTOM_DEBUG_PARENT, row));
        printer->unnamed_owners += is_undeclared(table) || table == TABLE_INTERFACE_IMPL;
    }
}
