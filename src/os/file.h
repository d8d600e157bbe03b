/* Reading and writing whole files, and asking about files and folders. */
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/vector.h"

/* As the path of an input or an output, standard input or output. */
#define STANDARD_STREAM "-"

/* Says "cannot ACTION PATH" with the cause that errno names, and returns false. */
bool file_failure(Error *error, const char *action, const char *path);

typedef struct MappedFile {
    Span bytes;
    Buffer copy;                 /* Holds the bytes of a pipe. */
    struct FileMapping *mapping; /* Null unless the bytes are a mapped file's. */
} MappedFile;

/* Only regular files are read, so a path found in input cannot make us wait on a pipe or device. */
MUST_CHECK bool mapped_file_init(MappedFile *file, const char *path, Error *error);

/* The same for a path that the user gave, which may also be a pipe or STANDARD_STREAM. */
MUST_CHECK bool mapped_file_init_input(MappedFile *file, const char *path, Error *error);

/* As mapped_file_init, but the file does not become one of os/inputs.h, so it may be replaced. */
MUST_CHECK bool mapped_file_peek(MappedFile *file, const char *path, Error *error);
void mapped_file_deinit(MappedFile *file);

/* Makes the bytes independent of the file, at the same address. Without this, reading a file that
 * another program has since cut short is a fault. */
void mapped_file_snapshot(MappedFile *file);

/* For the handler of that fault: the file that is mapped at an address, or null. */
const char *mapped_file_path_at(const void *address);

bool file_exists(const char *path);
bool file_is_executable(const char *path); /* By this user. */
bool file_is_regular(const char *path);
bool file_is_folder(const char *path);
bool file_is_link(const char *path);

/* Zero if there is no such file. */
size_t file_size(const char *path);

/* Whether the two paths name one existing file. */
bool file_same(const char *path, const char *other);

/* Succeeds if it is gone already. */
MUST_CHECK bool file_remove(const char *path, Error *error);

/* Succeeds if the folder is there already. */
MUST_CHECK bool folder_create(const char *path, Error *error);

/* The same for a folder and each that leads to it. */
MUST_CHECK bool folder_create_all(const char *path, Error *error);

const char *folder_for_temporary_files(Arena *arena);

/* Creates a private folder with a new name. Gives its path; or null, with errno set. */
const char *folder_create_unique(Arena *arena, const char *parent, const char *prefix);

/* Removes a folder and all that is in it, as far as it can. Links are not followed. */
void folder_remove_all(const char *path);

typedef VECTOR(const char *) Paths;

/* For VECTOR_SORT. */
int compare_paths(const void *a, const void *b);

/* Appends the path of each entry, in the order of their names. False if it cannot be read. */
bool folder_list(const char *folder, Arena *arena, Paths *paths);

/* Appends each line of a list that the user gave, without the spaces around it. Empty ones are left
 * out. */
MUST_CHECK bool file_read_lines(const char *path, Arena *arena, Paths *lines, Error *error);

/* Creates the file if need be. Gives null on a failure, with errno set. */
FILE *file_open_to_append(const char *path);

/* Writes all the bytes to an Output at `path`, as os/output.h describes. */
MUST_CHECK bool file_write(const char *path, Span bytes, Error *error);
