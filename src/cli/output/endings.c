#include "cli/output/endings.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/output/report.h"
#include "os/faults.h"
#include "os/file.h"
#include "os/memory_limit.h"
#include "os/pages.h"

static const char *error_start;

static void fail_without_memory(void)
{
    fault_exit(EXIT_BAD_INPUT, (const char *[]){error_start, "out of memory\n", NULL});
}

static void *allocate_for_json(size_t size)
{
    return memory_resize(NULL, size, 1);
}

void end_cleanly_without_memory(const char *prefix)
{
    error_start = prefix;
    memory_when_exhausted(fail_without_memory);
    memory_when_filling(pages_populate);
    memory_fit_limit();
    json_set_alloc_funcs(allocate_for_json, free);
}

static void fail_for_mapped_file(const char *path)
{
    const char *cause = ": the file was cut short, or its disk failed, while it was being read\n";
    fault_exit(EXIT_BAD_INPUT, (const char *[]){error_start, path, cause, NULL});
}

void end_cleanly_at_signals(void)
{
    faults_survive_file_size_limit();
    faults_catch_for_mapped_files(fail_for_mapped_file);
}

int end_with_output_flushed(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    Error error;
    file_failure(&error, "write", "standard output");
    fprintf(stderr, "%s%s\n", error_start, error.message);
    return EXIT_BAD_INPUT;
}
