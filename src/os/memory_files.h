/* Files that a caller holds in memory, such as an editor's unsaved text. A tool that is given some
 * takes each in place of the file of that name, which need not exist, and reads any other from the
 * disk. Names are compared as they are spelled. Every function here accepts a null set. */
#pragma once

#include "os/file.h"

typedef struct MemoryFile {
    const char *name;
    Span bytes; /* Borrowed, and never written. */
} MemoryFile;

typedef struct MemoryFiles {
    const MemoryFile *items;
    size_t count;
} MemoryFiles;

/* Null if the set has no such file. */
const MemoryFile *memory_files_find(const MemoryFiles *memory, const char *name);

/* As file_exists, mapped_file_init and mapped_file_init_input, but these look in the set first. */
bool file_exists_in(const MemoryFiles *memory, const char *name);
MUST_CHECK bool mapped_file_init_in(MappedFile *file, const MemoryFiles *memory, const char *name,
                                    Error *error);
MUST_CHECK bool mapped_file_init_input_in(MappedFile *file, const MemoryFiles *memory,
                                          const char *name, Error *error);
