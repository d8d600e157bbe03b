/* `.class`: all but its members. */
#include "syntax/defaults.h"
#include "text/dis/parts.h"

#include "syntax/phrase.h"

enum {
    EXTENDS_COLUMN = 7,
    INTERFACE_COLUMN = 18
};

void enter_type(Printer *printer, uint32_t type)
{
    printer->type = type;
    speller_enter(&printer->speller, type, 0);
}

static void print_class_name(Printer *printer, uint32_t type)
{
    spell_declared_name(&printer->speller, printer->text, token_make(TABLE_TYPE_DEF, type));
}

static Rows interfaces_of(const Printer *printer, Token type)
{
    return metadata_find(printer->metadata, INTERFACE_IMPL_CLASS, type);
}

Token sound_type_cell(Printer *printer, Column column, uint32_t row)
{
    Token type = metadata_token(printer->metadata, column, row);
    return speller_can_spell(&printer->speller, type) ? type : 0;
}

static void print_supertypes(Printer *printer, Token type)
{
    size_t margin = (size_t)printer->indent * 2;
    Token base = sound_type_cell(printer, TYPE_DEF_EXTENDS, token_row(type));
    if (base) {
        continue_at(printer, margin + EXTENDS_COLUMN);
        print(printer, "extends ");
        print_token(printer, base);
    }
    bool first = true;
    ROWS_EACH (row, interfaces_of(printer, type)) {
        print(printer, first ? "" : ",");
        continue_at(printer, margin + (first ? EXTENDS_COLUMN : INTERFACE_COLUMN));
        print(printer, first ? "implements " : "");
        print_token(printer, metadata_token(printer->metadata, INTERFACE_IMPL_INTERFACE, row));
        first = false;
    }
    end_line(printer);
}

static void print_layout(Printer *printer, Token type)
{
    uint32_t row = metadata_find_first(printer->metadata, CLASS_LAYOUT_PARENT, type);
    if (row) {
        start_line(printer, ".pack ");
        buffer_decimal(printer->text,
                       metadata_number(printer->metadata, CLASS_LAYOUT_PACKING, row));
        end_line(printer);
        start_line(printer, ".size ");
        buffer_decimal(printer->text, metadata_number(printer->metadata, CLASS_LAYOUT_SIZE, row));
        end_line(printer);
    }
}

static void print_interface_attributes(Printer *printer, Token type)
{
    const Metadata *metadata = printer->metadata;
    ROWS_EACH (row,
               printer->options->without_attributes ? (Rows){0} : interfaces_of(printer, type)) {
        Token owner = token_make(TABLE_INTERFACE_IMPL, row);
        ROWS_EACH (attribute, metadata_find(metadata, CUSTOM_ATTRIBUTE_PARENT, owner)) {
            start_line(printer, ".interfaceimpl type ");
            print_token(printer, metadata_token(metadata, INTERFACE_IMPL_INTERFACE, row));
            end_line(printer);
            print_custom_attribute(printer, attribute);
        }
    }
}

/* Returns the flags that the head declares. */
static uint32_t open_class(Printer *printer, Token type)
{
    const Metadata *metadata = printer->metadata;
    start_declaration(printer, ".class", type);
    uint32_t spelled = spell_flags(printer->text, PHRASES_TYPE,
                                   metadata_number(metadata, TYPE_DEF_FLAGS, token_row(type)));
    print_class_name(printer, token_row(type));
    print_generic_parameters(printer, type);
    print_supertypes(printer, type);
    open_block(printer);
    return with_fitting_visibility(spelled, metadata_enclosing_type(metadata, token_row(type)));
}

void print_forward_classes(Printer *printer, uint32_t outer)
{
    const Nesting *nesting = printer->subject->nesting;
    for (uint32_t type = nesting[outer].first_child; type; type = nesting[type].next_sibling) {
        if (token_make(TABLE_TYPE_DEF, type) == GLOBAL_TYPE || !class_is_printed(printer, type))
            continue;
        enter_type(printer, type);
        open_class(printer, token_make(TABLE_TYPE_DEF, type));
        print_forward_classes(printer, type);
        close_block(printer);
        end_line(printer);
    }
}

void print_class_head(Printer *printer, uint32_t row)
{
    Token type = token_make(TABLE_TYPE_DEF, row);
    const Metadata *metadata = printer->metadata;
    uint32_t flags = metadata_number(metadata, TYPE_DEF_FLAGS, row),
             declared = open_class(printer, type);

    if (metadata_find_first(metadata, DECL_SECURITY_PARENT, type))
        declared |= TYPE_HAS_SECURITY;
    print_flag_notes(printer, flags, declared);
    if (!sound_type_cell(printer, TYPE_DEF_EXTENDS, row) && !(flags & TYPE_INTERFACE))
        print_note(printer, NOTE_NO_BASE);
    print_layout(printer, type);
    print_annotations(printer, type);
    print_security(printer, type);
    /* In the other order, Microsoft's assembler hangs. */
    print_interface_attributes(printer, type);
    print_generic_attributes(printer, type);
    printer_check(printer, type);
}

static bool has_mapped_members(const Metadata *metadata, Column parent, Column list)
{
    ROWS_EACH (map, metadata_find(metadata, parent, GLOBAL_TYPE))
        if (rows_count(metadata_list(metadata, list, map)))
            return true;
    return false;
}

bool global_type_needs_class(Printer *printer)
{
    static const Column keys[] = {INTERFACE_IMPL_CLASS, CLASS_LAYOUT_PARENT, DECL_SECURITY_PARENT,
                                  METHOD_IMPL_CLASS, GENERIC_PARAM_OWNER};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (metadata_find_first(printer->metadata, keys[i], GLOBAL_TYPE))
            return true;
    uint32_t row = token_row(GLOBAL_TYPE);
    return has_mapped_members(printer->metadata, EVENT_MAP_PARENT, EVENT_MAP_EVENTS) ||
           has_mapped_members(printer->metadata, PROPERTY_MAP_PARENT, PROPERTY_MAP_PROPERTIES) ||
           has_annotations(printer, GLOBAL_TYPE) || printer->subject->nesting[row].first_child ||
           metadata_number(printer->metadata, TYPE_DEF_FLAGS, row) ||
           sound_type_cell(printer, TYPE_DEF_EXTENDS, row);
}

void print_class_end(Printer *printer, uint32_t type)
{
    close_block(printer);
    print(printer, " // end of class ");
    print_class_name(printer, type);
    print(printer, "\n\n");
    printer_check(printer, token_make(TABLE_TYPE_DEF, type));
}
