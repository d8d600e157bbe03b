/* Custom attributes and security declarations. */
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "syntax/soundness.h"
#include "text/dis/parts.h"

bool has_annotations(const Printer *printer, Token owner)
{
    return metadata_find_first(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, owner) ||
           metadata_find_first(printer->pdb, CUSTOM_DEBUG_PARENT, owner);
}

static void print_constructor_and_value(Printer *printer, uint32_t row, bool on_one_line)
{
    Token constructor = metadata_token(printer->metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    print_method_token(printer, constructor);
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

/* Microsoft's assembler adds its own DebuggableAttribute, so the existing one is hidden from it. */
static bool is_debuggable_attribute(Printer *printer, uint32_t row)
{
    const Metadata *metadata = printer->metadata;
    Token constructor = metadata_token(metadata, CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    return token_table(metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, row)) == TABLE_ASSEMBLY &&
           metadata_type_is(metadata, metadata_attribute_type(metadata, row), "System.Diagnostics",
                            "DebuggableAttribute") &&
           speller_can_spell(&printer->speller, constructor) &&
           !member_is_field(metadata, constructor);
}

void print_custom_attribute(Printer *printer, uint32_t row)
{
    if (printer->options->without_attributes || !printer_has_room(printer))
        return;
    bool hidden = is_debuggable_attribute(printer, row);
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
        if (!printer_has_room(printer))
            break;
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

/* Whether ILAsm could resolve this reference to a definition, and attach the attribute there
 * instead. */
static bool may_name_a_definition(const Metadata *metadata, Token reference)
{
    if (token_table(reference) == TABLE_MODULE_REF)
        return span_equal(metadata_string(metadata, MODULE_REF_NAME, token_row(reference)),
                          metadata_string(metadata, MODULE_NAME, 1));
    return token_table(reference) == TABLE_MEMBER_REF &&
           token_table(metadata_method_owner(metadata, reference)) == TABLE_TYPE_DEF;
}

static void print_attribute_with_owner(Printer *printer, uint32_t row, Span owner)
{
    bool is_noted = may_name_a_definition(
        printer->metadata, metadata_token(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, row));
    start_line(printer, is_noted ? NOTE_MARK ".custom (" : ".custom (");
    buffer_add(printer->text, owner);
    print(printer, ") ");
    print_constructor_and_value(printer, row, is_noted);
    printer_check(printer, token_make(TABLE_CUSTOM_ATTRIBUTE, row));
}

/* Whether the table's rows have no declaration in the text for an attribute to follow. */
static bool is_undeclared(Table table)
{
    return table_has_references(table) || table == TABLE_MODULE_REF ||
           table == TABLE_STAND_ALONE_SIG || table == TABLE_DECL_SECURITY;
}

typedef struct OwnedAttribute {
    Span owner;
    uint32_t row;
} OwnedAttribute;

static int compare_owners(const void *a, const void *b)
{
    return span_compare(((const OwnedAttribute *)a)->owner, ((const OwnedAttribute *)b)->owner);
}

/* The text of an attribute's owner; empty if IL text cannot name it. */
static Span spell_owner(Printer *printer, Token owner, Buffer *text)
{
    Table table = token_table(owner);
    text->size = 0;
    if (table != TABLE_STAND_ALONE_SIG && table != TABLE_DECL_SECURITY &&
        speller_can_spell(&printer->speller, owner) &&
        nameable_member(printer->metadata, owner) == owner)
        (table == TABLE_MODULE_REF ? spell_token : spell_tagged_token)(&printer->speller, text,
                                                                       owner);
    return buffer_span(text);
}

/* The assembler renumbers references, so these attributes are sorted by their owners' text. */
void print_attributes_of_references(Printer *printer)
{
    CLEANUP(vector_deinit) VECTOR(OwnedAttribute) attributes = {0};
    CLEANUP(map_deinit) Map owners = {0};
    CLEANUP(buffer_deinit) Buffer name = {0};
    ROWS_EACH (row, metadata_all(printer->metadata, TABLE_CUSTOM_ATTRIBUTE)) {
        Token owner = metadata_token(printer->metadata, CUSTOM_ATTRIBUTE_PARENT, row);
        if (!is_undeclared(token_table(owner)) || printer->options->without_attributes)
            continue;
        if (spell_owner(printer, owner, &name).size)
            VECTOR_PUSH(
                &attributes,
                (OwnedAttribute){{map_insert(&owners, buffer_span(&name))->key, name.size}, row});
        else
            printer->losses[LOSS_OWNERS]++;
    }
    VECTOR_SORT(&attributes, compare_owners);
    VECTOR_EACH (attribute, &attributes)
        if (printer_has_room(printer))
            print_attribute_with_owner(printer, attribute->row, attribute->owner);

    ROWS_EACH (row, metadata_all(printer->pdb, TABLE_CUSTOM_DEBUG)) {
        Table table = token_table(metadata_token(printer->pdb, CUSTOM_DEBUG_PARENT, row));
        printer->losses[LOSS_OWNERS] += is_undeclared(table) || table == TABLE_INTERFACE_IMPL;
    }
}
