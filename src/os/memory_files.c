#include "os/memory_files.h"

const MemoryFile *memory_files_find(const MemoryFiles *memory, const char *name)
{
    for (size_t i = 0; memory && i < memory->count; i++)
        if (strcmp(memory->items[i].name, name) == 0)
            return &memory->items[i];
    return NULL;
}

bool file_exists_in(const MemoryFiles *memory, const char *name)
{
    return memory_files_find(memory, name) || file_exists(name);
}

static bool borrow(MappedFile *file, const MemoryFile *found)
{
    if (found)
        *file = (MappedFile){.bytes = found->bytes};
    return found;
}

bool mapped_file_init_in(MappedFile *file, const MemoryFiles *memory, const char *name,
                         Error *error)
{
    return borrow(file, memory_files_find(memory, name)) || mapped_file_init(file, name, error);
}

bool mapped_file_init_input_in(MappedFile *file, const MemoryFiles *memory, const char *name,
                               Error *error)
{
    return borrow(file, memory_files_find(memory, name)) ||
           mapped_file_init_input(file, name, error);
}
