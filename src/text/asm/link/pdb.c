/* The tables of the Portable PDB. An entry that refers to a deleted type or method is dropped. */
#include "base/digest.h"
#include "format/pdb/document.h"
#include "format/pdb/imports.h"
#include "os/real_path.h"
#include "text/asm/link/linker.h"

typedef struct PdbLinker {
    Linker *linker;
    Builder *pdb;
    Map documents, import_scopes, kickoffs;
    Guid language;
    bool maps_to_text;
    SequencePoints points;
    Buffer blob;
} PdbLinker;

static void pdb_linker_deinit(PdbLinker *state)
{
    map_deinit(&state->documents);
    map_deinit(&state->kickoffs);
    map_deinit(&state->import_scopes);
    vector_deinit(&state->points);
    buffer_deinit(&state->blob);
}

static uint32_t take_blob(PdbLinker *state)
{
    uint32_t offset = builder_blob(state->pdb, buffer_span(&state->blob));
    state->blob.size = 0;
    return offset;
}

Span path_in_pdb(Linker *linker, Span path)
{
    const PathMap *map = linker->options->path_map;
    return map && map->rules.count ? span_of(path_map_apply(map, &linker->arena, path)) : path;
}

static Token add_document(PdbLinker *state, const Document *document)
{
    Builder *pdb = state->pdb;
    uint32_t name = document_name_write(pdb, path_in_pdb(state->linker, document->name)),
             language = builder_guid(pdb, document->language);
    Token token = ADD_ROW(pdb, TABLE_DOCUMENT, name, builder_guid(pdb, document->hash_algorithm),
                          builder_blob(pdb, document->hash), language);
    map_put(&state->documents, document->name, token);
    return token;
}

static uint32_t document_row(PdbLinker *state, Span name)
{
    Token token = (Token)map_get(&state->documents, name);
    return token_row(
        token ? token
              : add_document(state, &(Document){.name = name, .language = state->language}));
}

/* Adds the IL files as documents. They are looked up by the path given, but stored as absolute
 * paths. */
static void add_text_documents(PdbLinker *state)
{
    LIST_EACH (file, &state->linker->source->files) {
        Digest hash = digest_of(DIGEST_SHA256, file->mapped.bytes);
        Document document = {.name = span_of(path_absolute(&state->linker->arena, file->path)),
                             .hash = digest_span(&hash),
                             .language = known_guid_value(GUID_IL),
                             .hash_algorithm = known_guid_value(GUID_SHA256)};
        map_put(&state->documents, span_of(file->path), add_document(state, &document));
    }
}

static void add_record(PdbLinker *state, Token owner, Guid kind)
{
    ADD_ROW(state->pdb, TABLE_CUSTOM_DEBUG, owner, builder_guid(state->pdb, kind),
            take_blob(state));
}

static void link_records(PdbLinker *state, Token owner, const Records *records)
{
    LIST_EACH (record, records) {
        Span value = link_content(state->linker, &record->value);
        if (record->value.file.size && known_guid_of(record->kind) == GUID_EMBEDDED_SOURCE)
            symbol_keeper_write_source(&state->linker->arrangement.symbols,
                                       token_table(owner) == TABLE_DOCUMENT ? token_row(owner) : 0,
                                       value, &state->blob);
        else
            buffer_add(&state->blob, value);
        LIST_EACH (document, &record->documents)
            buffer_compressed(&state->blob, document_row(state, document->text));
        add_record(state, owner, record->kind);
    }
}

static void link_list_record(PdbLinker *state, KnownGuid kind, const Buffer *entries)
{
    if (!entries->size)
        return;
    buffer_add(&state->blob, buffer_span(entries));
    add_record(state, token_make(TABLE_MODULE, 1), known_guid_value(kind));
}

static void warn_dropped(PdbLinker *state, TextPlace place, const char *what)
{
    diagnose(state->linker->diagnostics, place, SEVERITY_WARNING,
             "%s names something that is not in the text, so it is dropped", what);
}

static void add_import(PdbLinker *state, const Import *import)
{
    Token assembly = resolve_if_present(state->linker, import->assembly);
    Token type = resolve_if_present(state->linker, import->type);
    if ((import->assembly && !assembly) ||
        (import->type && !coded_index_allows(CODED_TYPE_DEF_OR_REF, token_table(type)))) {
        warn_dropped(state, import->place, "this import");
        return;
    }
    import_write(&state->blob, state->pdb,
                 &(ImportEntry){import->kind, import->alias, import->space, assembly, type});
}

static Token import_scope_token(PdbLinker *state, uint32_t number, TextPlace place)
{
    Token token = (Token)map_get(&state->import_scopes, MAP_KEY(number));
    if (number && !token)
        LINK_WARNING(state->linker, place, "there are no `imports %u`, so they are dropped",
                     number);
    return token;
}

static void link_import_scopes(PdbLinker *state)
{
    uint32_t row = 0;
    LIST_EACH (scope, &state->linker->program->pdb.import_scopes)
        map_put(&state->import_scopes, MAP_KEY(scope->number),
                token_make(TABLE_IMPORT_SCOPE, ++row));
    LIST_EACH (scope, &state->linker->program->pdb.import_scopes) {
        LIST_EACH (import, &scope->imports)
            add_import(state, import);
        Token token =
            ADD_ROW(state->pdb, TABLE_IMPORT_SCOPE,
                    import_scope_token(state, scope->parent, scope->place), take_blob(state));
        link_records(state, token, &scope->records);
    }
}

/* A `.line` without a file uses the file of the previous `.line`, or else the first IL file. */
static void assign_documents(PdbLinker *state)
{
    uint32_t document = 0;
    VECTOR_EACH (each, &state->linker->program->methods) {
        const Method *method = *each;
        if (!guid_is_null(method->language))
            state->language = method->language;
        if (method->file_before.size)
            document = document_row(state, method->file_before);
        for (uint32_t i = 0; method->code && i < method->code->lines.count; i++) {
            Line *line = &method->code->lines.items[i];
            if (line->in_nameless_file && map_get(&state->documents, line->file))
                document = document_row(state, line->file);
            else if (line->file.size || !document)
                document = document_row(
                    state, line->file.size
                               ? line->file
                               : span_of(path_absolute(&state->linker->arena,
                                                       state->linker->source->files.first->path)));
            line->point.document = document;
        }
    }
}

static void link_lines(PdbLinker *state, const Code *code)
{
    const Lines *lines = state->maps_to_text ? &code->lines_of_text : &code->lines;
    state->points.count = 0;
    for (uint32_t i = 0; i < lines->count; i++) {
        VECTOR_PUSH(&state->points, lines->items[i].point);
        if (state->maps_to_text)
            VECTOR_LAST(&state->points)->document = document_row(state, lines->items[i].file);
    }
    uint32_t document = sequence_points_write(
        &state->points,
        symbol_keeper_locals(&state->linker->arrangement.symbols, code->locals_token),
        &state->blob);
    ADD_ROW(state->pdb, TABLE_METHOD_DEBUG, document, take_blob(state));
}

static void link_local_constant(PdbLinker *state, const ScopeEntry *constant)
{
    Linker *linker = state->linker;
    linker->tentative = true;
    Span signature = resolve_signature(linker, constant->signature);
    bool dangling = linker->dangling;
    linker->tentative = linker->dangling = false;
    if (dangling) {
        warn_dropped(state, constant->place, "this constant");
        return;
    }
    Token token =
        ADD_ROW(state->pdb, TABLE_LOCAL_CONSTANT, builder_string(state->pdb, constant->name),
                builder_blob(state->pdb, signature));
    link_records(state, token, &constant->records);
}

static void link_scope(PdbLinker *state, Token method, const Scope *scope)
{
    Builder *pdb = state->pdb;
    Token token = ADD_ROW(pdb, TABLE_LOCAL_SCOPE, method,
                          import_scope_token(state, scope->imports, scope->place),
                          pdb->rows[TABLE_LOCAL_VARIABLE] + 1, pdb->rows[TABLE_LOCAL_CONSTANT] + 1,
                          scope->start, scope->end - scope->start);
    link_records(state, token, &scope->records);
    LIST_EACH (variable, &scope->variables)
        link_records(state,
                     ADD_ROW(pdb, TABLE_LOCAL_VARIABLE, variable->flags, variable->index,
                             builder_string(pdb, variable->name)),
                     &variable->records);
    LIST_EACH (constant, &scope->constants)
        link_local_constant(state, constant);
}

/* A kickoff method has only one state machine. If two methods claim it, MoveNext wins. */
static void link_kickoff(PdbLinker *state, const Method *method, const StateMachine *machine)
{
    Token kickoff = resolve_if_present(state->linker, machine->kickoff);
    if (token_table(kickoff) != TABLE_METHOD) {
        warn_dropped(state, machine->kickoff_place, "`kickoff`");
        return;
    }
    MapEntry *row = map_insert(&state->kickoffs, MAP_KEY(kickoff));
    if (!row->value) {
        row->value = token_row(ADD_ROW(state->pdb, TABLE_STATE_MACHINE, method->is.token, kickoff));
        return;
    }
    if (span_is(method->is.name, "MoveNext"))
        *builder_cell(state->pdb, STATE_MACHINE_MOVE_NEXT, (uint32_t)row->value) = method->is.token;
    diagnose(state->linker->diagnostics, machine->kickoff_place, SEVERITY_WARNING,
             "two methods have this `kickoff`, so only one keeps it: MoveNext, or else the first");
}

static void link_state_machine(PdbLinker *state, Token method, const StateMachine *machine)
{

    if (machine->has_hoisted) {
        for (const OffsetPair *pair = machine->hoisted.items;
             pair < machine->hoisted.items + machine->hoisted.count; pair++) {
            buffer_u32(&state->blob, pair->first);
            buffer_u32(&state->blob, pair->second - pair->first);
        }
        add_record(state, method, known_guid_value(GUID_HOISTED_SCOPES));
    }
    if (machine->is_async) {
        buffer_u32(&state->blob,
                   machine->catch_offset == NO_OFFSET ? 0 : machine->catch_offset + 1);
        for (const OffsetPair *pair = machine->awaits.items;
             pair < machine->awaits.items + machine->awaits.count; pair++) {
            buffer_u32(&state->blob, pair->first);
            buffer_u32(&state->blob, pair->second);
            buffer_compressed(&state->blob, token_row(method));
        }
        add_record(state, method, known_guid_value(GUID_ASYNC_STEPPING));
    }
}

static void link_method(PdbLinker *state, const Method *method)
{
    const Code *code = method->code ? method->code : &(Code){0};
    link_lines(state, code);
    LIST_EACH (scope, &code->scopes)
        link_scope(state, method->is.token, scope);
    if (code->state_machine && code->state_machine->kickoff)
        link_kickoff(state, method, code->state_machine);
    if (code->state_machine)
        link_state_machine(state, method->is.token, code->state_machine);
}

static Token link_entry_point(PdbLinker *state)
{
    const PdbDeclarations *declared = &state->linker->program->pdb;
    Token token = resolve_if_present(state->linker, declared->entry_point);
    if (declared->entry_point && token_table(token) != TABLE_METHOD)
        warn_dropped(state, declared->entry_point->place, "`pdbentrypoint`");
    else if (declared->has_entry_point)
        return token;
    return token_table(state->linker->entry_point) == TABLE_METHOD ? state->linker->entry_point : 0;
}

bool program_has_lines(const Program *program)
{
    VECTOR_EACH (method, &program->methods)
        if ((*method)->code && (*method)->code->lines.count)
            return true;
    return false;
}

Token link_pdb(Linker *linker, Builder *pdb)
{
    const PdbDeclarations *declared = &linker->program->pdb;
    CLEANUP(pdb_linker_deinit) PdbLinker state = {linker, pdb, .language = declared->language};
    if (guid_is_null(state.language))
        state.language = known_guid_value(GUID_IL);
    LIST_EACH (document, &declared->documents)
        link_records(&state, add_document(&state, document), &document->records);
    state.maps_to_text = options_want_pdb(linker->options) && !program_has_lines(linker->program);
    if (state.maps_to_text)
        add_text_documents(&state);
    assign_documents(&state);
    link_import_scopes(&state);
    link_list_record(&state, GUID_OPTIONS, &declared->options);
    link_list_record(&state, GUID_REFERENCES, &declared->references);
    VECTOR_EACH (owned, &linker->records)
        link_records(&state, owned->owner, owned->records);
    VECTOR_EACH (class, &linker->classes)
        LIST_EACH (method, &(*class)->methods)
            link_method(&state, method);
    return link_entry_point(&state);
}
