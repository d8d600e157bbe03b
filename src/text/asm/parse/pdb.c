/* `.line`, and the notes that describe the PDB as a whole. */
#include "format/pdb/imports.h"
#include "format/pdb/known_guids.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/grammar.h"

Content parse_content(Parser *parser)
{
    Content content = {.place = here(parser)};
    if (now(parser) == SYMBOL_QUOTED_NAME)
        content.file = parse_name(parser);
    else if (now(parser) == SYMBOL_STRING)
        content.bytes = parse_string(parser);
    else
        content.bytes = parse_bytes(parser);
    return content;
}

static void add_terminated(Parser *parser, Buffer *output)
{
    Span text = parse_quoted(parser);
    buffer_add(output, text);
    buffer_u8(output, 0);
}

/* Strings become the record's bytes. Document names are kept until the linker numbers them. */
static void parse_record_list(Parser *parser, Record *record)
{
    size_t start = parser->scratch.size;
    expect(parser, '{');
    while (now(parser) != '}' && now(parser) != SYMBOL_END) {
        if (known_guid_of(record->kind) == GUID_TYPE_DOCUMENTS) {
            Name *document = PARSER_NEW(parser, Name);
            document->text = keep(parser, parse_quoted(parser));
            LIST_APPEND(&record->documents, document);
        } else {
            add_terminated(parser, &parser->scratch);
        }
        accept(parser, ',');
    }
    expect(parser, '}');
    record->value.bytes = keep_scratch(parser, start);
}

void parse_record(Parser *parser, Records *records)
{
    Record *record = PARSER_NEW(parser, Record);
    record->kind = parse_guid(parser);
    if (now(parser) == '{')
        parse_record_list(parser, record);
    else
        record->value = parse_content(parser);
    LIST_APPEND(records, record);
}

void parse_inline_records(Parser *parser, Records *records)
{
    while (accept(parser, KW_WITH))
        parse_record(parser, records);
}

/* `.line 12,13 : 5,9 'file'`, of which only the first number is required. A PDB cannot hold an
 * empty span, so a span with no end is one column wide. */
Line parse_line_directive(Parser *parser)
{
    TextPlace place = here(parser);
    Line line = {0};
    SequencePoint *point = &line.point;
    point->end_line = point->line = parse_unsigned(parser, LAST_LINE);
    if (accept(parser, ','))
        point->end_line = parse_unsigned(parser, LAST_LINE);
    point->column = accept(parser, ':') ? parse_unsigned(parser, LAST_COLUMN - 1) : 1;
    point->end_column = accept(parser, ',') ? parse_unsigned(parser, LAST_COLUMN) : point->column;
    line.in_nameless_file = span_is(parser->lexer.now.text, "\"\"");
    if (now(parser) == SYMBOL_QUOTED_NAME || now(parser) == SYMBOL_STRING)
        line.file = keep(parser, parse_quoted(parser));

    bool one_line = point->line == point->end_line;
    if (sequence_point_is_hidden(point))
        *point = (SequencePoint){.line = HIDDEN_LINE, .end_line = HIDDEN_LINE};
    else if (point->end_line < point->line || (one_line && point->end_column < point->column))
        COMPLAIN(parser, place, "this span of source ends before it starts");
    else if (one_line && point->end_column == point->column)
        point->end_column++;
    return line;
}

/* The vendor and the type of document may follow, which a Portable PDB has no place for. */
Guid parse_language(Parser *parser)
{
    Guid language = parse_guid(parser);
    while (accept(parser, ','))
        parse_guid(parser);
    return language;
}

static void parse_pdb_place(Parser *parser, PdbDeclarations *pdb)
{
    if (!may_change_context(parser))
        return;
    pdb->is_declared = true;
    pdb->embedded = accept_word(parser, "embedded");
    if (!pdb->embedded && !accept_word(parser, "beside"))
        expected(parser, "`beside` or `embedded`");
    if (now(parser) == SYMBOL_QUOTED_NAME)
        pdb->path = parse_name(parser);
    if (accept_word(parser, "checksum"))
        pdb->checksum_algorithm = parse_name(parser);
}

static void parse_link(Parser *parser, PdbDeclarations *pdb)
{
    PdbLink *link = &pdb->link;
    pdb->link_place = here(parser);
    link->present = true;
    link->portable = accept_word(parser, "portable");
    if (!link->portable && !accept_word(parser, "windows"))
        expected(parser, "`portable` or `windows`");
    link->path = parse_name(parser);
    link->guid = parse_guid(parser);
    link->age = parse_unsigned(parser, UINT32_MAX);
    link->stamp = parse_unsigned(parser, UINT32_MAX);
    if (!accept_word(parser, "fits"))
        expected(parser, "`fits`");
    pdb->link_layout.places = parse_bits(parser, sizeof pdb->link_layout.places);
    pdb->link_layout.names = parse_unsigned(parser, UINT32_MAX);
    pdb->link_layout.names_by_row = parse_unsigned(parser, UINT32_MAX);
    pdb->link_layout.placed_names = pdb->link_layout.names_by_row;
    if ((pdb->has_link_bindings = accept_word(parser, "tokens"))) {
        pdb->link_bindings.hash = parse_bits(parser, sizeof pdb->link_bindings.hash);
        for (size_t i = 0; i < BOUND_TABLE_COUNT; i++)
            pdb->link_bindings.rows[i] = parse_unsigned(parser, TOKEN_MAX_ROW);
    }
    if (accept_word(parser, "checksum")) {
        link->checksum_algorithm = parse_name(parser);
        link->checksum = parse_bytes(parser);
    }
}

static void parse_document(Parser *parser, PdbDeclarations *pdb)
{
    Document *document = PARSER_NEW(parser, Document);
    document->name = parse_quoted(parser);
    document->language = parse_guid(parser);
    document->hash_algorithm = parse_guid(parser);
    document->hash = parse_bytes(parser);
    parse_inline_records(parser, &document->records);
    LIST_APPEND(&pdb->documents, document);
}

static void parse_import(Parser *parser, ImportScope *scope)
{
    Import *import = PARSER_NEW(parser, Import);
    import->place = here(parser);
    for (import->kind = 1; !accept_word(parser, import_kinds[import->kind].word); import->kind++) {
        if (import->kind + 1 == IMPORT_KIND_LIMIT) {
            expected(parser, "a kind of import, such as `namespace`");
            return;
        }
    }
    unsigned parts = import_kinds[import->kind].parts;
    if (parts & IMPORT_ALIAS)
        import->alias = parse_quoted(parser);
    TextPlace place = here(parser);
    if (parts & IMPORT_ASSEMBLY)
        import->assembly =
            named_reference(parser, REFERENCE_ASSEMBLY, NULL, parse_name(parser), place);
    if (parts & IMPORT_NAMESPACE)
        import->space = parse_quoted(parser);
    if (parts & IMPORT_TYPE)
        import->type = parse_type_spec(parser);
    LIST_APPEND(&scope->imports, import);
}

static void parse_import_scope(Parser *parser, PdbDeclarations *pdb)
{
    ImportScope *scope = PARSER_NEW(parser, ImportScope);
    scope->place = here(parser);
    scope->number = (uint32_t)parse_integer(parser, 1, UINT32_MAX);
    if (accept(parser, KW_IN))
        scope->parent = parse_unsigned(parser, UINT32_MAX);
    expect(parser, '{');
    if (now(parser) != '}') {
        do
            parse_import(parser, scope);
        while (accept(parser, ','));
    }
    expect(parser, '}');
    parse_inline_records(parser, &scope->records);
    LIST_APPEND(&pdb->import_scopes, scope);
}

/* File name, aliases, flags, time stamp, image size and MVID. */
static void parse_compiler_reference(Parser *parser, Buffer *references)
{
    add_terminated(parser, references);
    add_terminated(parser, references);
    buffer_u8(references, parse_unsigned(parser, UINT8_MAX));
    buffer_u32(references, parse_unsigned(parser, UINT32_MAX));
    buffer_u32(references, parse_unsigned(parser, UINT32_MAX));
    Guid mvid = parse_guid(parser);
    buffer_add(references, MAP_KEY(mvid));
}

bool parse_pdb_note(Parser *parser, Note note, PdbDeclarations *pdb)
{
    switch (note) {
    case NOTE_PDB:
        parse_pdb_place(parser, pdb);
        return true;
    case NOTE_PDB_LINK:
        parse_link(parser, pdb);
        return true;
    case NOTE_PDB_ENTRY_POINT:
        pdb->has_entry_point = true;
        pdb->entry_point = now(parser) == SYMBOL_END ? NULL : parse_method_reference(parser);
        return true;
    case NOTE_DOCUMENT:
        parse_document(parser, pdb);
        return true;
    case NOTE_IMPORTS:
        parse_import_scope(parser, pdb);
        return true;
    case NOTE_OPTION:
        add_terminated(parser, &pdb->options);
        add_terminated(parser, &pdb->options);
        return true;
    case NOTE_REFERENCE:
        parse_compiler_reference(parser, &pdb->references);
        return true;
    default:
        return false;
    }
}
