/* The locations that a user may be about to type. */
#include "base/path.h"
#include "debug/breakpoints/location.h"
#include "format/pdb/names.h"

typedef struct LocationCompleter {
    Span start;
    Arena *arena;
    Words *words;
    Map seen;
} LocationCompleter;

static void offer(LocationCompleter *completer, Span word)
{
    if (span_starts_with(word, completer->start) && span_find(word, '<') == word.size &&
        !map_insert(&completer->seen, word)->value++)
        VECTOR_PUSH(completer->words, arena_copy(completer->arena, word));
}

static void offer_module(LocationCompleter *completer, const DebugModule *module)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    ROWS_EACH (document, metadata_all(&module->pdb.metadata, TABLE_DOCUMENT)) {
        name.size = 0;
        buffer_format(&name,
                      "%.*s:", SPAN_ARGS(path_name(debug_module_document_path(module, document))));
        offer(completer, buffer_span(&name));
    }
    ROWS_EACH (method, metadata_all(debug_module_metadata(module), TABLE_METHOD)) {
        name.size = 0;
        name_method_as_written(&name, debug_module_metadata(module), method);
        for (Span tail = buffer_span(&name); tail.size; span_split(&tail, '.'))
            offer(completer, tail);
    }
}

void location_completions(const DebugModules *modules, Span start, Arena *arena, Words *words)
{
    LocationCompleter completer = {start, arena, .words = words};
    VECTOR_EACH (module, modules)
        if ((*module)->is_user_code)
            offer_module(&completer, *module);
    map_deinit(&completer.seen);
}
