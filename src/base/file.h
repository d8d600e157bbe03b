/* Reading whole files, and writing them so that a failure never costs the earlier contents. */
#pragma once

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
    Buffer copy; /* Holds the bytes of a pipe. */
    struct Mapping *mapping;
} MappedFile;

/* Only regular files are read, so a path found in input cannot make us wait on a pipe or device. */
MUST_CHECK bool mapped_file_init(MappedFile *file, const char *path, Error *error);

/* The same for a path that the user gave, which may also be a pipe or STANDARD_STREAM. */
MUST_CHECK bool mapped_file_init_input(MappedFile *file, const char *path, Error *error);

/* As mapped_file_init, but the file does not become one of base/inputs.h, so it may be replaced. */
MUST_CHECK bool mapped_file_peek(MappedFile *file, const char *path, Error *error);
void mapped_file_deinit(MappedFile *file);

/* Makes the bytes independent of the file, at the same address. Without this, reading a file that
 * another program has since cut short is a fault. */
void mapped_file_snapshot(MappedFile *file);

/* For the handler of that fault: the file that is mapped at an address, or null. */
const char *mapped_file_path_at(const void *address);

bool file_exists(const char *path);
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

typedef VECTOR(const char *) Paths;

/* For VECTOR_SORT. */
int compare_paths(const void *a, const void *b);

/* Appends the path of each entry, in the order of their names. False if it cannot be read. */
bool folder_list(const char *folder, Arena *arena, Paths *paths);

/* Appends each line of a list that the user gave, without the spaces around it. Empty ones are left
 * out. */
MUST_CHECK bool file_read_lines(const char *path, Arena *arena, Paths *lines, Error *error);

/* A file being written. The bytes go to a temporary file beside the target, which output_commit
 * puts in place and output_deinit otherwise drops. A device or a pipe is written directly. */
typedef struct Output {
    Arena arena;
    const char *path;      /* As the caller named it, for messages. */
    const char *temporary; /* Null if it is written directly. */
    int descriptor;        /* Zero when there is none to close. */
    struct Replacements *replacements;
} Output;

/* A null `path` means standard output. */
MUST_CHECK bool output_init(Output *output, const char *path, Error *error);
void output_deinit(Output *output);
MUST_CHECK bool output_write(Output *output, Span bytes, Error *error);

/* What becomes of a symbolic link that stands where a file is to be written. */
typedef enum AtLink {
    LINK_IS_FOLLOWED,
    LINK_IS_REPLACED, /* And one in the place of its folder is refused. */
} AtLink;

/* Adds a file that is replaced together with an output that has a temporary file. Its folder is
 * created if need be. The bytes wait on the disk, and a failure is told by output_commit. */
void output_attach(Output *output, const char *path, AtLink at_link, Span bytes);

/* Replaces the output and all that is attached to it, or else none of them. */
MUST_CHECK bool output_commit(Output *output, Error *error);

/* Removes the temporary files of a process that is about to end. It is safe in a signal handler. */
void outputs_abandon(void);

MUST_CHECK bool file_write(const char *path, Span bytes, Error *error);
