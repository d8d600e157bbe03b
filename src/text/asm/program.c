#include "text/asm/program.h"

#include "syntax/defaults.h"

void program_init(Program *program, Arena *arena)
{
    *program = (Program){.metadata_version = SPAN(DEFAULT_METADATA_VERSION),
                         .settings = PE_DEFAULT_SETTINGS,
                         .repeated = ARENA_NEW(arena, atomic_size_t, 1),
                         .core_mentions = ARENA_NEW(arena, _Atomic(TextPlace), CORE_LIBRARY_COUNT)};
    Class *global = ARENA_NEW(arena, Class, 1);
    *global = (Class){.is.name = SPAN(GLOBAL_TYPE_NAME), .without_base = true};
    LIST_APPEND(&program->outermost.nested, global);
    CLEANUP(buffer_deinit) Buffer key = {0};
    program_class_entry(program, NULL, global->is.name, &key)->pointer = global;
}

void program_deinit(Program *program)
{
    buffer_deinit(&program->layout.encoded);
    map_deinit(&program->classes);
    vector_deinit(&program->methods);
    vector_deinit(&program->type_order);
    vector_deinit(&program->property_order);
    vector_deinit(&program->event_order);
    vector_deinit(&program->pins);
    map_deinit(&program->namespace_sizes);
    buffer_deinit(&program->pdb.options);
    buffer_deinit(&program->pdb.references);
}

static Span class_key(Buffer *key, const Class *enclosing, Span name)
{
    key->size = 0;
    buffer_u64(key, (uintptr_t)enclosing);
    buffer_add(key, name);
    return buffer_span(key);
}

MapEntry *program_class_entry(Program *program, const Class *enclosing, Span name, Buffer *key)
{
    return map_insert(&program->classes, class_key(key, enclosing, name));
}

Class *program_find_class(const Program *program, const Class *enclosing, Span name, Buffer *key)
{
    return map_get_pointer(&program->classes, class_key(key, enclosing, name));
}
