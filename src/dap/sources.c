/* Places in the code as the client knows them: lines of a file, or of a text that we serve. */
#include "base/path.h"
#include "dap/adapter.h"
#include "debug/code_kind/code_kind.h"
#include "debug/downloads/source_link.h"
#include "debug/modules/disassembly.h"
#include "debug/modules/loading.h"
#include "debug/session/execution.h"
#include "debug/values/method_text.h"
#include "format/pdb/names.h"
#include "os/real_path.h"
#include "syntax/literal.h"

enum {
    FIRST_IL_LINE = 2 /* A comment with the method's name comes first. */
};

uint32_t source_number(Adapter *adapter, ServedSource source)
{
    for (size_t i = 0; i < adapter->sources.count; i++)
        if (memcmp(&adapter->sources.items[i], &source, sizeof source) == 0)
            return (uint32_t)i + 1;
    VECTOR_PUSH(&adapter->sources, source);
    return (uint32_t)adapter->sources.count;
}

/* A file on disk is preferred to the copy in the PDB, unless it has changed. */
static json_t *describe_document(Adapter *adapter, DebugModule *module, uint32_t document)
{
    const char *file = debug_module_document_file(module, document);
    json_t *source = json_object();
    json_put_text(source, "name", path_name(span_of(file)));
    Error ignored;
    bool is_linked = source_is_linked(adapter->session, module, document);
    if (is_linked || (document_is_embedded(&module->pdb, document) &&
                      !document_matches(&module->pdb, document, file))) {
        json_put_number(
            source, "sourceReference",
            source_number(adapter, (ServedSource){debug_module_build(module), 0, document}));
        json_put_string(source, "origin",
                        module->is_decompiled ? "decompiled"
                        : is_linked           ? "Source Link"
                                              : "embedded in the PDB");
        return source;
    }
    /* The program is read again when it runs, and that is soon enough to hear of a change. */
    const Notices *notices =
        debug_module_is_loaded(module) ? session_notices(adapter->session) : NULL;
    const SourceText *text = debug_module_source(module, document, notices, &ignored);
    json_put_string(source, "path",
                    text ? path_from_root(session_stop_arena(adapter->session), file) : file);
    if (text && text->changed)
        json_put_string(source, "origin", ORIGIN_CHANGED);
    return source;
}

static void describe_il(Adapter *adapter, json_t *object, Place place)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    size_t index = place_instructions(place, &instructions);
    if (!instructions.count)
        return;
    index -= index == instructions.count || instructions.items[index].offset > place.offset;
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_method(&name, debug_module_metadata(place.module), place.method);
    buffer_text(&name, ".il");
    json_t *source = json_object();
    json_put_text(source, "name", buffer_span(&name));
    json_put_number(
        source, "sourceReference",
        source_number(adapter, (ServedSource){debug_module_build(place.module), place.method, 0}));
    json_put_text(source, "origin", debug_module_name(place.module));
    json_put(object, "source", source);
    size_t line = place.offset == UNKNOWN_OFFSET ? 1 : index + FIRST_IL_LINE;
    json_put_number(object, "line", (int64_t)line - 1 + adapter->first_line);
    json_put_number(object, "column", adapter->first_column);
}

void describe_place(Adapter *adapter, json_t *object, Place place)
{
    SourceLine line = place_line(place);
    if (!line.line) {
        describe_il(adapter, object, place);
        return;
    }
    json_put(object, "source", describe_document(adapter, line.module, line.document));
    json_put_number(object, "line", line.line - 1 + adapter->first_line);
    json_put_number(object, "column", MAXIMUM(line.column, 1) - 1 + adapter->first_column);
    json_put_number(object, "endLine", line.end_line - 1 + adapter->first_line);
    json_put_number(object, "endColumn", MAXIMUM(line.end_column, 1) - 1 + adapter->first_column);
}

DebugModule *find_served(Adapter *adapter, uint32_t number, ServedSource *source, Error *error)
{
    if (number - 1 >= adapter->sources.count) {
        error_format(error, "there is no source with the number %u", number);
        return NULL;
    }
    *source = adapter->sources.items[number - 1];
    DebugModule *module = session_module_of_build(adapter->session, source->build);
    if (!module)
        error_format(error, "the module of that source is not loaded");
    return module;
}

static bool locate_il(Place method, uint32_t line, Location *location, Error *error)
{
    CLEANUP(vector_deinit) Instructions instructions = {0};
    place_instructions(method, &instructions);
    uint32_t index = MAXIMUM(line, FIRST_IL_LINE) - FIRST_IL_LINE;
    if (index >= instructions.count)
        return FAIL(error, "there is no instruction at that line");
    method.offset = instructions.items[index].offset;
    *location = location_of_place(method);
    return true;
}

bool read_location(Adapter *adapter, const json_t *source, const json_t *position,
                   Location *location, Error *error)
{
    const char *path = "";
    uint32_t served_number = 0, line, column = UINT32_MAX;
    if (!READ_FIELDS(source, error, OPTIONAL("path", &path),
                     OPTIONAL("sourceReference", &served_number)) ||
        !READ_FIELDS(position, error, REQUIRED("line", &line), OPTIONAL("column", &column)))
        return false;
    *location = (Location){.kind = LOCATION_LINE,
                           .name = span_of(path),
                           .number = line + 1 - adapter->first_line,
                           .column = column == UINT32_MAX ? 0 : column + 1 - adapter->first_column};
    if (!location->number)
        return FAIL(error, "lines count from %u", adapter->first_line);
    if (!served_number)
        return *path || FAIL(error, "a source needs a path or a sourceReference");
    ServedSource served;
    DebugModule *module = find_served(adapter, served_number, &served, error);
    if (module && served.method)
        return locate_il((Place){module, served.method, 0}, location->number, location, error);
    if (module)
        location->name = debug_module_document_path(module, served.document);
    return module;
}

static bool write_il(Buffer *text, Place method, Error *error)
{
    CLEANUP(disassembly_deinit) Disassembly disassembly = {0};
    if (!disassembly_init(&disassembly, method, error))
        return false;
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_method(&name, debug_module_metadata(method.module), method.method);
    parameters_spell(&name, method);
    buffer_text(text, "// ");
    spell_comment(text, buffer_span(&name));
    if (!method.module->is_dynamic_method && !pdb_is_open(&method.module->pdb))
        buffer_format(text, "    For C#, enter 'decompile %u' in the debug console.",
                      method.module->id);
    VECTOR_EACH (line, &disassembly.lines)
        buffer_format(text, "\n%.*s", SPAN_ARGS(line->text));
    buffer_char(text, '\n');
    return true;
}

bool request_source(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint32_t number = 0;
    json_t *named = NULL;
    if (!READ_FIELDS(arguments, error, OPTIONAL("sourceReference", &number),
                     OPTIONAL("source", &named)) ||
        !READ_FIELDS(named, error, OPTIONAL("sourceReference", &number)))
        return false;
    if (!number)
        return FAIL(
            error,
            "the source file is not on disk or in the PDB; sourceFileMap can say where it is");
    ServedSource served;
    DebugModule *module = find_served(adapter, number, &served, error);
    CLEANUP(buffer_deinit) Buffer il = {0};
    const SourceText *source = NULL;
    if (!module || (served.method ? !write_il(&il, (Place){module, served.method, 0}, error)
                                  : !(source = session_source(adapter->session, module,
                                                              served.document, error))))
        return false;
    json_put_text(body, "content", buffer_span(source ? &source->text : &il));
    return true;
}

json_t *describe_module(const DebugModule *module)
{
    json_t *described = json_object();
    json_put_number(described, "id", module->id);
    json_put_text(described, "name", debug_module_name(module));
    CLEANUP(arena_deinit) Arena arena = {0};
    if (*module->module.path)
        json_put_string(described, "path", path_absolute(&arena, module->module.path));
    json_put_flag(described, "isUserCode", module->is_user_code);
    json_put_string(described, "symbolStatus",
                    pdb_is_open(&module->pdb) ? "Symbols loaded."
                                              : debug_module_why_no_lines(module));
    return described;
}

/* These details are too slow to compute for every module event. */
static json_t *describe_module_fully(Session *session, const DebugModule *module)
{
    json_t *described = describe_module(module);
    if (!debug_module_is_loaded(module))
        return described;
    AddressRange range = debug_module_range(module);
    CodeKind kind = code_kind_of_module(session, module);
    if (range.size)
        json_put_string(described, "addressRange",
                        arena_format(session_stop_arena(session), RANGE_FORMAT, RANGE_ARGS(range)));
    if (kind.optimisation)
        json_put_flag(described, "isOptimized", kind.optimisation == OPTIMISATION_ON);
    json_put_flag(described, "isPrecompiled", !kind.is_jit);
    return described;
}

bool request_modules(Adapter *adapter, const json_t *arguments, json_t *body, Error *error)
{
    uint32_t start = 0, count = 0;
    if (!READ_FIELDS(arguments, error, OPTIONAL("startModule", &start),
                     OPTIONAL("moduleCount", &count)))
        return false;
    HOLD_UNTIL_SCOPE_ENDS(adapter->session);
    size_t total = 0;
    json_t *list = json_put_list(body, "modules");
    for (size_t i = 0; i < session_module_count(adapter->session); i++) {
        DebugModule *module = session_nth_module(adapter->session, i);
        if (debug_module_is_for_expression(module))
            continue;
        if (total >= start && (!count || total - start < count))
            json_array_append_new(list, describe_module_fully(adapter->session, module));
        total++;
    }
    json_put_number(body, "totalModules", (int64_t)total);
    return true;
}
