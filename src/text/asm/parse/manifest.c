/* `.assembly`, `.file`, `.class extern` and `.mresource`. */
#include "base/unicode.h"
#include "format/metadata/flags.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/grammar.h"

static Span parse_assigned_bytes(Parser *parser)
{
    expect(parser, '=');
    return parse_bytes(parser);
}

static void parse_version(Parser *parser, Assembly *assembly)
{
    assembly->has_version = true;
    for (size_t i = 0; i < COUNT_OF(assembly->version); i++) {
        if (i)
            expect(parser, ':');
        assembly->version[i] =
            accept(parser, '*') ? UINT16_MAX : (uint16_t)parse_unsigned(parser, UINT16_MAX);
    }
}

static Span parse_culture(Parser *parser)
{
    if (now(parser) != '=')
        return parse_string(parser);
    size_t start = parser->scratch.size;
    utf16_to_utf8(&parser->scratch, parse_assigned_bytes(parser));
    Span terminated = keep_scratch(parser, start);
    return span_split(&terminated, 0);
}

static bool accept_identity_statement(Parser *parser, Assembly *assembly)
{
    if (accept(parser, KW_DOT_VER)) {
        parse_version(parser, assembly);
    } else if (accept(parser, KW_DOT_PUBLICKEY)) {
        assembly->public_key = parse_assigned_bytes(parser);
        assembly->is.flags |= ASSEMBLY_HAS_PUBLIC_KEY;
    } else if (accept(parser, KW_DOT_LOCALE)) {
        assembly->culture = parse_culture(parser);
    } else {
        return accept_annotation(parser, &assembly->is);
    }
    return true;
}

static bool accept_assembly_statement(Parser *parser, void *declaration)
{
    Assembly *assembly = declaration;
    if (!accept(parser, KW_DOT_HASH))
        return accept_identity_statement(parser, assembly) ||
               accept_security(parser, &assembly->is);
    expect(parser, KW_ALGORITHM);
    assembly->hash_algorithm = parse_unsigned(parser, UINT32_MAX);
    return true;
}

static bool accept_assembly_ref_statement(Parser *parser, void *declaration)
{
    Assembly *assembly = declaration;
    if (accept(parser, KW_DOT_PUBLICKEYTOKEN))
        assembly->public_key = parse_assigned_bytes(parser);
    else if (accept(parser, KW_DOT_HASH))
        assembly->hash = parse_assigned_bytes(parser);
    else
        return accept(parser, KW_AUTO) || accept_identity_statement(parser, assembly);
    return true;
}

/* The compiler may have seen a linked IL file as a separate assembly, which is now merged. */
static void merge_assembly(Parser *parser, Program *program, Span name)
{
    Name *merged = PARSER_NEW(parser, Name);
    merged->text = name;
    LIST_APPEND(&program->merged_assemblies, merged);
}

void parse_assembly(Parser *parser, Program *program)
{
    Assembly *assembly = PARSER_NEW(parser, Assembly);
    bool is_reference = accept(parser, KW_EXTERN);
    if (is_reference && !may_change_context(parser))
        return;
    if (accept(parser, KW_LEGACY))
        expect(parser, KW_LIBRARY);
    accept_flags(parser, PHRASES_ASSEMBLY, &assembly->is.flags);
    assembly->is.place = here(parser);
    assembly->alias = assembly->is.name = parse_name(parser);
    if (is_reference && accept(parser, KW_AS))
        assembly->alias = parse_name(parser);
    if (is_reference)
        LIST_APPEND(&program->assembly_refs, assembly);
    else if (is_added_at(program, assembly->is.place))
        merge_assembly(parser, program, assembly->is.name);
    else if (!program->assembly)
        program->assembly = assembly;
    else if (!span_equal(program->assembly->is.name, assembly->is.name) &&
             !program->options->extension.names_the_assembly)
        COMPLAIN(parser, assembly->is.place, "the text has declared its assembly already");
    parse_block(parser, is_reference ? accept_assembly_ref_statement : accept_assembly_statement,
                assembly, "`.ver`, `.publickey`, `.custom` or the like, or `}`");
}

static ManifestEntry *parse_entry_head(Parser *parser, PhraseSet flags)
{
    ManifestEntry *entry = PARSER_NEW(parser, ManifestEntry);
    do
        accept_flags(parser, flags, &entry->is.flags);
    while (accept(parser, KW_PRIVATE));
    entry->is.place = here(parser);
    entry->is.name = parse_name(parser);

    return entry;
}

Declared *parse_file(Parser *parser, Program *program)
{
    ManifestEntry *file = parse_entry_head(parser, PHRASES_FILE);
    LIST_APPEND(&program->files, file);
    file->is_entry_point = accept(parser, KW_DOT_ENTRYPOINT);
    if (accept(parser, KW_DOT_HASH))
        file->content.bytes = parse_assigned_bytes(parser);
    file->is_entry_point |= accept(parser, KW_DOT_ENTRYPOINT);
    return &file->is;
}

/* The file or the assembly that holds a type or a resource. */
static bool accept_keeper(Parser *parser, ManifestEntry *entry)
{
    if (accept(parser, KW_DOT_FILE)) {
        entry->kept_in = TABLE_FILE;
    } else if (accept(parser, KW_DOT_ASSEMBLY)) {
        entry->kept_in = TABLE_ASSEMBLY_REF;
        expect(parser, KW_EXTERN);
    } else {
        return false;
    }
    TextPlace place = here(parser);
    entry->keeper = named_reference(parser, REFERENCE_ASSEMBLY, NULL, parse_name(parser), place);
    if (accept(parser, KW_AT))
        entry->number = parse_unsigned(parser, UINT32_MAX);
    return true;
}

static bool accept_exported_type_statement(Parser *parser, void *declaration)
{
    ManifestEntry *type = declaration;
    if (!accept(parser, KW_DOT_CLASS))
        return accept_keeper(parser, type) || accept_annotation(parser, &type->is);
    if (accept(parser, KW_EXTERN)) {
        type->kept_in = TABLE_EXPORTED_TYPE;
        type->keeper = parse_class_name(parser);
    } else {
        type->number = parse_unsigned(parser, UINT32_MAX);
    }
    return true;
}

void parse_exported_type(Parser *parser, Program *program)
{
    ManifestEntry *type = parse_entry_head(parser, PHRASES_EXPORTED);
    parse_block(parser, accept_exported_type_statement, type,
                "`.assembly extern`, `.file`, `.class` or `}`");
    if (type->keeper || is_exact_at(program, type->is.place))
        LIST_APPEND(&program->exported_types, type);
    else
        WARN(parser, type->is.place, "this does not say where the type is, so it is dropped");
}

static bool parse_resource_note(Parser *parser, Note note, void *declaration)
{
    ManifestEntry *resource = declaration;
    if (note != NOTE_CONTENT)
        return parse_owner_note(parser, note, &resource->is);
    resource->content = parse_content(parser);
    return true;
}

static bool accept_resource_statement(Parser *parser, void *declaration)
{
    ManifestEntry *resource = declaration;
    if (now(parser) != SYMBOL_NOTE)
        return accept_keeper(parser, resource) || accept_annotation(parser, &resource->is);
    parse_note(parser, parse_resource_note, resource);
    return true;
}

void parse_resource(Parser *parser, Program *program)
{
    ManifestEntry *resource = parse_entry_head(parser, PHRASES_RESOURCE);
    LIST_APPEND(&program->resources, resource);
    resource->content = (Content){resource->is.place, .file = resource->is.name};
    if (accept(parser, KW_AS)) {
        resource->content.place = here(parser);
        resource->content.file = parse_name(parser);
    }
    parse_block(parser, accept_resource_statement, resource,
                "`.file`, `.assembly extern`, `.custom` or `}`");
}
