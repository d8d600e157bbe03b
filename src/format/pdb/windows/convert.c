#include "format/pdb/windows/convert.h"

#include "format/il/body.h"
#include "format/metadata/writer.h"
#include "format/pdb/windows/converter.h"

enum {
    LEAST_BUDGET = 1 << 20,
    BUDGET_PER_BYTE = 32, /* Of the PDB and the module's metadata. */
};

static void converter_deinit(Converter *converter)
{
    pdb_streams_deinit(&converter->streams);
    type_finder_deinit(&converter->types);
    builder_deinit(&converter->pdb);
    buffer_deinit(&converter->blob);
    map_deinit(&converter->documents);
    vector_deinit(&converter->languages);
    arena_deinit(&converter->arena);
}

/* Null for a method that is not IL, or that the module lacks, as after a linker has dropped it. */
static ConvertedMethod *add_method(Converter *converter, const Procedure *procedure)
{
    uint32_t row = token_row(procedure->token);
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    if (token_table(procedure->token) != TABLE_METHOD ||
        !metadata_has(&converter->module->metadata, procedure->token) || converter->methods[row] ||
        !effort_is_left(&converter->streams.effort))
        return NULL;
    bool has_body = method_body_read(&body, module_body_bytes(converter->module, row), &ignored);
    effort_spend(&converter->streams.effort, body.clauses.count);
    if (!has_body)
        return NULL;
    converter->methods[row] = ARENA_NEW(&converter->arena, ConvertedMethod, 1);
    *converter->methods[row] = (ConvertedMethod){
        row, procedure, .code_size = (uint32_t)body.code.size, .locals = body.locals,
        .is_visual_basic = converter->has_visual_basic_documents};
    return converter->methods[row];
}

static bool read_compiland(Converter *converter, const Compiland *compiland, Error *error)
{
    CLEANUP(map_deinit) Map by_address = {0};
    Cursor symbols = cursor_over(compiland->symbols);
    for (const Procedure *procedure; (procedure = procedure_read(&symbols, &converter->arena));) {
        ConvertedMethod *method = add_method(converter, procedure);
        if (method)
            map_insert(&by_address, MAP_KEY(procedure->address))->pointer = method;
        if (method && !custom_info_read(&method->custom, procedure->custom_info))
            cursor_fail(&symbols);
    }
    if (symbols.failed)
        return FAIL(error, "its symbols are damaged");
    if (by_address.count && compiland->has_c11_lines)
        return FAIL(error, "its lines are in the C11 format, which ilk does not read");
    return !by_address.count || convert_lines(converter, compiland->lines, &by_address) ||
           FAIL(error, "its lines are damaged");
}

static bool read_compilands(Converter *converter, Error *error)
{
    Cursor list = cursor_over(converter->streams.compilands);
    for (unsigned number = 1; cursor_remaining(&list); number++) {
        Compiland compiland = compiland_read(&converter->streams, &list);
        if (list.failed)
            return FAIL(error, "compiland %u does not fit its stream", number);
        if (!read_compiland(converter, &compiland, error))
            return FAIL_WITHIN(error, "compiland %u", number);
    }
    return true;
}

/* Both formats encode the records for Edit and Continue alike. */
static void copy_records(Converter *converter, const ConvertedMethod *method)
{
    static const struct {
        CustomInfoKind from;
        KnownGuid to;
    } kinds[] = {{CUSTOM_SLOT_MAP, GUID_SLOT_MAP},
                 {CUSTOM_LAMBDA_MAP, GUID_LAMBDA_MAP},
                 {CUSTOM_STATE_MAP, GUID_STATE_MAP}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (method->custom.records[kinds[i].from].size)
            converter_add_record(converter, method->procedure->token, kinds[i].to,
                                 method->custom.records[kinds[i].from]);
}

static bool convert_method(Converter *converter, uint32_t row, Error *error)
{
    const ConvertedMethod *method = converter->methods[row];
    ADD_ROW(&converter->pdb, TABLE_METHOD_DEBUG, method ? method->document : 0,
            method ? method->sequence_points : 0);
    if (!method)
        return true;
    copy_records(converter, method);
    return (convert_scopes(converter, method) && convert_stepping(converter, method)) ||
           FAIL(error, "a record of method 0x%08x is damaged", method->procedure->token);
}

static bool convert_all(Converter *converter, Error *error)
{
    const Metadata *metadata = &converter->module->metadata;
    converter->methods =
        ARENA_NEW(&converter->arena, ConvertedMethod *, metadata->rows[TABLE_METHOD] + 1);
    if (!convert_documents(converter))
        return FAIL(error, "its list of source files is damaged");
    if (!read_compilands(converter, error))
        return false;
    convert_state_machines(converter);
    convert_imports(converter);
    ROWS_EACH (row, metadata_all(metadata, TABLE_METHOD))
        if (!convert_method(converter, row, error))
            return false;
    Span source_link = pdb_streams_named(&converter->streams, SPAN("sourcelink"));
    if (source_link.size)
        converter_add_record(converter, token_make(TABLE_MODULE, 1), GUID_SOURCE_LINK, source_link);
    return true;
}

static bool write_portable(Converter *converter, Buffer *portable, Error *error)
{
    const Metadata *metadata = &converter->module->metadata;
    Builder assembly = {0}; /* The writer needs only its numbers of rows. */
    memcpy(assembly.rows, metadata->rows, TABLE_DOCUMENT * sizeof *assembly.rows);
    Token entry_point = symbols_entry_point(converter->streams.global_symbols);
    bool is_method =
        token_table(entry_point) == TABLE_METHOD && metadata_has(metadata, entry_point);
    PdbHeader header = {&assembly, is_method ? entry_point : 0};
    builder_sort_rows(&converter->pdb);
    MetadataStyle style = metadata_default_style(converter->pdb.rows, true);
    return metadata_write(&(MetadataParts){&converter->pdb, &style, PORTABLE_PDB_VERSION, &header},
                          portable, error);
}

bool windows_pdb_convert(Buffer *portable, Span file, const Module *module, Error *error)
{
    CLEANUP(converter_deinit) Converter converter = {.module = module};
    PdbStreams *streams = &converter.streams;
    converter.types = (TypeFinder){&module->metadata, .effort = &streams->effort};
    uint64_t size = (uint64_t)file.size + module->metadata.bytes.size;
    if (!pdb_streams_init(streams, file, LEAST_BUDGET + BUDGET_PER_BYTE * size, error))
        return false;
    const PdbLink *link = &module->debug.link;
    if (link->present && (!guid_equal(link->guid, streams->guid) || link->age != streams->age))
        return true;
    bool converted = convert_all(&converter, error);
    if (!effort_is_left(&streams->effort))
        return FAIL(error, "it refers to the same streams or names too many times");
    return converted && write_portable(&converter, portable, error);
}
