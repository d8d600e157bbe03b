/* Failures that the system reports with a signal, and ending the process in the midst of one. */
#pragma once

/* Writes the strings, which a null follows, to standard error, and ends the process at once. It
 * allocates nothing and is safe in a signal handler. If several threads call it, only the first
 * writes. */
_Noreturn void fault_exit(int status, const char *const *message);

/* Calls `end`, in a signal handler, when a mapped file cannot be read because it was cut short or
 * its disk failed. `end` must not return. */
void faults_catch_for_mapped_files(void (*end)(const char *path));

/* A write past the limit on a file's size then fails, instead of killing the process. */
void faults_survive_file_size_limit(void);
