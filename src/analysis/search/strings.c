/* The strings that contain a text: in code, constants, attributes and `.resources` files. */
#include "analysis/search/attribute_texts.h"
#include "analysis/search/searcher.h"
#include "base/unicode.h"
#include "format/metadata/signature.h"
#include "format/metadata/string_resources.h"

static bool contains(const Searcher *searcher, Span string)
{
    return span_search(string, searcher->query->text) < string.size;
}

static void try_units(Searcher *searcher, Token place, uint32_t offset, Span units)
{
    searcher->name.size = 0;
    utf16_to_utf8(&searcher->name, units);
    if (contains(searcher, buffer_span(&searcher->name)))
        searcher_add(searcher,
                     (Hit){HIT_STRING, place, offset, .subject = buffer_span(&searcher->name)});
}

/* C# keeps a UTF-8 literal as a field's data, with a zero after it. Empty for any other field. */
static Span utf8_literal_of(const Searcher *searcher, Token field)
{
    const Metadata *metadata = searcher->metadata;
    uint32_t row = metadata_find_first(metadata, FIELD_RVA_FIELD, field);
    if (!row)
        return (Span){0};
    Cursor type = cursor_at(metadata_blob(metadata, FIELD_SIGNATURE, token_row(field)), 1);
    ElementType element = cursor_u8(&type);
    uint32_t layout =
        metadata_find_first(metadata, CLASS_LAYOUT_PARENT, signature_type_token(&type));
    size_t size = element == ELEMENT_VALUE_TYPE
                      ? metadata_number(metadata, CLASS_LAYOUT_SIZE, layout)
                      : element_size(element);
    Span data =
        image_from_rva(&searcher->module->image, metadata_number(metadata, FIELD_RVA_ADDRESS, row));
    data.size = MINIMUM(data.size, size);
    Span text = span_make(data.data, span_find(data, 0));
    return text.size + 1 == data.size && utf8_valid(text) ? text : (Span){0};
}

static void visit_token(void *context, Token method, const Instruction *instruction)
{
    Searcher *searcher = context;
    Span units;
    if (instruction->opcode == OP_LDSTR &&
        metadata_user_string(searcher->metadata, (Token)instruction->operand, &units))
        try_units(searcher, method, instruction->offset, units);
    Span literal = instruction->opcode == OP_LDSFLDA
                       ? utf8_literal_of(searcher, (Token)instruction->operand)
                       : (Span){0};
    if (contains(searcher, literal))
        searcher_add(searcher, (Hit){HIT_STRING, method, instruction->offset, .subject = literal});
}

static void visit_resource(void *context, const StringResource *string)
{
    Searcher *searcher = context;
    if (!contains(searcher, string->text))
        return;
    searcher->name.size = 0;
    utf16_to_utf8(&searcher->name, string->name);
    searcher_add(searcher, (Hit){HIT_STRING, token_make(TABLE_MANIFEST_RESOURCE, string->resource),
                                 NO_OFFSET, string->text, buffer_span(&searcher->name)});
}

static void try_attribute(Searcher *searcher, uint32_t attribute)
{
    const Metadata *metadata = searcher->metadata;
    CLEANUP(vector_deinit) AttributeTexts texts = {0};
    if (contains(searcher, metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, attribute)))
        attribute_texts_read(metadata, attribute, &texts);
    VECTOR_EACH (each, &texts)
        if (each->kind == TEXT_OF_STRING && contains(searcher, each->text))
            searcher_add(searcher,
                         (Hit){HIT_STRING,
                               metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, attribute),
                               NO_OFFSET, .subject = each->text});
}

void search_strings(Searcher *searcher)
{
    const Metadata *metadata = searcher->metadata;
    searcher_scan_code(searcher, &(CodeVisitor){NULL, visit_token, searcher});
    ROWS_EACH (row, metadata_all(metadata, TABLE_CONSTANT))
        if ((uint8_t)metadata_number(metadata, CONSTANT_TYPE, row) == ELEMENT_STRING)
            try_units(searcher, metadata_token(metadata, CONSTANT_PARENT, row), NO_OFFSET,
                      metadata_blob(metadata, CONSTANT_VALUE, row));
    ROWS_EACH (row, metadata_all(metadata, TABLE_CUSTOM_ATTRIBUTE))
        try_attribute(searcher, row);
    string_resources_visit(searcher->module, visit_resource, searcher);
}
