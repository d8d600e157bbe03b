/* The strings that contain a text: in code, constants, attributes and `.resources` files. */
#include "analysis/search/searcher.h"
#include "base/unicode.h"
#include "format/metadata/serialised.h"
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

static void visit_token(void *context, Token method, const Instruction *instruction)
{
    Searcher *searcher = context;
    Span units;
    if (instruction->opcode == OP_LDSTR &&
        metadata_user_string(searcher->metadata, (Token)instruction->operand, &units))
        try_units(searcher, method, instruction->offset, units);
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

/* Decoding an attribute takes the enums of other assemblies. So this takes the first run of bytes
 * that has the form of a string, with its size before it, and that holds the text. */
static Span string_in_attribute(const Searcher *searcher, Span value)
{
    for (size_t at = serialised_arguments(value).offset; contains(searcher, span_skip(value, at));
         at++) {
        Cursor cursor = cursor_at(value, at);
        Span string = serialised_string(&cursor);
        if (contains(searcher, string) && span_find(string, 0) == string.size && utf8_valid(string))
            return string;
    }
    return (Span){0};
}

void search_strings(Searcher *searcher)
{
    const Metadata *metadata = searcher->metadata;
    searcher_scan_code(searcher, &(CodeVisitor){NULL, visit_token, searcher});
    ROWS_EACH (row, metadata_all(metadata, TABLE_CONSTANT))
        if ((uint8_t)metadata_number(metadata, CONSTANT_TYPE, row) == ELEMENT_STRING)
            try_units(searcher, metadata_token(metadata, CONSTANT_PARENT, row), NO_OFFSET,
                      metadata_blob(metadata, CONSTANT_VALUE, row));
    ROWS_EACH (row, metadata_all(metadata, TABLE_CUSTOM_ATTRIBUTE)) {
        Span string =
            string_in_attribute(searcher, metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, row));
        if (string.size)
            searcher_add(searcher,
                         (Hit){HIT_STRING, metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, row),
                               NO_OFFSET, .subject = string});
    }
    string_resources_visit(searcher->module, visit_resource, searcher);
}
