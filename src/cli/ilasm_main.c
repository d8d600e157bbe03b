/* Microsoft's command line for the assembler. It exits with 0 or 1, as theirs does. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/path.h"
#include "base/vector.h"
#include "cli/compat/ilasm_flags.h"
#include "cli/output/diagnostics.h"
#include "cli/output/endings.h"
#include "cli/output/report.h"
#include "format/pe/format.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/program.h"
#include "text/asm/assemble.h"

static void add_include_folders(Strings *folders, const char *list, Arena *arena)
{
    for (Span rest = list ? span_of(list) : (Span){0}; rest.size;)
        VECTOR_PUSH(folders, arena_string(arena, span_split(&rest, ';')));
}

/* Completes the lists of files and of folders, and ends each with a null. */
static void complete_paths(SlashCall *call, Strings *folders, Arena *arena)
{
    VECTOR_EACH (path, &call->files)
        if (path_stem(span_of(*path)).size == path_name(span_of(*path)).size && !file_exists(*path))
            *path = arena_format(arena, "%s.il", *path);
    VECTOR_PUSH(&call->files, NULL);
    VECTOR_EACH (list, &call->values[ILASM_INCLUDE])
        add_include_folders(folders, *list, arena);
    add_include_folders(folders, program_variable("ILASM_INCLUDE"), arena);
    VECTOR_PUSH(folders, NULL);
}

static bool read_number(const SlashCall *call, IlasmFlag id, uint64_t most, Setting *setting,
                        Error *error)
{
    if (!call->position[id])
        return true;
    char *end;
    errno = 0;
    *setting = (Setting){true, strtoull(slash_call_value(call, id), &end, 0)};
    return (!*end && !errno && setting->value <= most) ||
           FAIL(error, "-%s takes a number up to 0x%llx, not '%s'", ilasm_tool.flags[id].name,
                (unsigned long long)most, slash_call_value(call, id));
}

static bool read_version(const SlashCall *call, IlasmFlag id, unsigned long most, Setting *setting,
                         Error *error)
{
    if (!call->position[id])
        return true;
    char *end;
    unsigned long major = strtoul(slash_call_value(call, id), &end, 10),
                  minor = *end == '.' ? strtoul(end + 1, &end, 10) : 0;
    *setting = (Setting){true, major << 16 | minor};
    return (!*end && major <= most && minor <= most) ||
           FAIL(error, "-%s takes a version, such as 2.0, not '%s'", ilasm_tool.flags[id].name,
                slash_call_value(call, id));
}

static bool read_debug_mode(const SlashCall *call, uint32_t *mode, Error *error)
{
    const char *value = slash_call_value(call, ILASM_DEBUG);
    Setting number = {0};
    if (!value)
        *mode = call->position[ILASM_DEBUG] ? DEBUG_EXPLICIT : DEBUG_AS_WRITTEN;
    else if (slash_word_is(value, "IMP"))
        *mode = DEBUG_IMPLICIT;
    else if (slash_word_is(value, "OPT"))
        *mode = DEBUG_OPTIMISED;
    else if (read_number(call, ILASM_DEBUG, UINT32_MAX, &number, error))
        *mode = (uint32_t)number.value;
    else
        return FAIL(error, "-DEBUG takes IMPL, OPT or a number, not '%s'", value);
    return true;
}

static bool choose_machine(const int *given, ImageOptions *image, Error *error)
{
    image->is_64_bit = given[ILASM_PE64] || given[ILASM_X64] || given[ILASM_ARM64];
    image->machine = given[ILASM_ARM64] ? PE_MACHINE_ARM64
                     : given[ILASM_ARM] ? PE_MACHINE_ARM
                     : image->is_64_bit ? PE_MACHINE_AMD64
                                        : 0;
    if (!!given[ILASM_X64] + !!given[ILASM_ARM] + !!given[ILASM_ARM64] > 1 ||
        (image->is_64_bit && (given[ILASM_ARM] || given[ILASM_PREFER_32_BIT])))
        return FAIL(error, "the flags name more than one kind of processor");
    return true;
}

static bool read_image_options(const SlashCall *call, ImageOptions *image, Error *error)
{
    const int *given = call->position;
    *image = (ImageOptions){
        .kind = given[ILASM_DLL] > given[ILASM_EXE] ? IMAGE_LIBRARY : IMAGE_PROGRAM,
        .prefers_32_bit = given[ILASM_PREFER_32_BIT],
        .without_stub = given[ILASM_NO_STUB],
        .without_relocations = given[ILASM_STRIP_RELOCATIONS],
        .reproducible = given[ILASM_DETERMINISTIC],
        .dll_characteristics =
            (given[ILASM_APP_CONTAINER] ? PE_APP_CONTAINER | PE_HIGH_ENTROPY : 0) |
            (given[ILASM_HIGH_ENTROPY] ? PE_HIGH_ENTROPY : 0),
        .assembly_name = slash_call_value(call, ILASM_ANAME),
        .metadata_version = slash_call_value(call, ILASM_METADATA_VERSION),
        .win32_resources = slash_call_value(call, ILASM_RESOURCE),
    };
    if (!choose_machine(given, image, error) ||
        !read_number(call, ILASM_SUBSYSTEM, UINT16_MAX, &image->subsystem, error) ||
        !read_number(call, ILASM_FLAGS, UINT32_MAX, &image->cli_flags, error) ||
        !read_number(call, ILASM_ALIGNMENT, PE_MOST_FILE_ALIGNMENT, &image->file_alignment,
                     error) ||
        !read_number(call, ILASM_BASE, UINT64_MAX, &image->image_base, error) ||
        !read_number(call, ILASM_STACK, UINT64_MAX, &image->stack_reserve, error) ||
        !read_version(call, ILASM_SUBSYSTEM_VERSION, UINT16_MAX, &image->subsystem_version,
                      error) ||
        !read_version(call, ILASM_TABLE_VERSION, UINT8_MAX, &image->table_version, error))
        return false;
    uint64_t alignment = image->file_alignment.value;
    return !image->file_alignment.given ||
           (alignment >= PE_LEAST_FILE_ALIGNMENT && !(alignment & (alignment - 1))) ||
           FAIL(error, "-ALIGNMENT takes a power of two from 0x%x up", PE_LEAST_FILE_ALIGNMENT);
}

static bool read_options(const SlashCall *call, AssembleOptions *options, Arena *arena,
                         Error *error)
{
    const int *given = call->position;
    const char *output = slash_call_value(call, ILASM_OUTPUT),
               *key = slash_call_value(call, ILASM_KEY);
    if (key && key[0] == '@')
        return FAIL(error, "-KEY=%s names a key container, which ilk cannot use; give a .snk file",
                    key);
    *options = (AssembleOptions){
        .inputs = call->files.items,
        .output = output
                      ? output
                      : path_with_extension(arena, call->files.items[0],
                                            given[ILASM_DLL] > given[ILASM_EXE] ? ".dll" : ".exe"),
        .key = key,
        .with_pdb = given[ILASM_PDB] || given[ILASM_DEBUG],
        .conventions = &ilasm_conventions,
        .without_corrections = given[ILASM_ERROR],
        .without_implied_base = given[ILASM_NO_AUTO_INHERIT],
        .shortens_instructions = given[ILASM_OPTIMIZE],
        .folds_bodies = given[ILASM_FOLD],
    };
    return read_debug_mode(call, &options->debug, error) &&
           read_image_options(call, &options->image, error);
}

static bool run(SlashCall *call, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    CLEANUP(vector_deinit) Strings folders = {0};
    complete_paths(call, &folders, &arena);
    AssembleOptions options;
    if (!read_options(call, &options, &arena, error))
        return false;
    options.include_folders = folders.items;
    if (!call->position[ILASM_QUIET] && !call->position[ILASM_NO_LOGO])
        puts("ilk " ILK_VERSION ", as ilasm");
    double start = clock_seconds();
    CLEANUP(buffer_deinit) Buffer report = {0};
    bool assembled = assemble(&options, worded_like_ilasm(&report), error);
    report_lines(&report);
    if (assembled && call->position[ILASM_CLOCK])
        printf("Total run %.0f ms\n", (clock_seconds() - start) * 1000);
    if (assembled && !call->position[ILASM_QUIET])
        printf("Assembled '%s' to '%s'\nOperation completed successfully\n", options.inputs[0],
               options.output);
    return assembled;
}

int main(int argc, char **argv)
{
    static const char prefix[] = "ilasm : error : ";
    const char **arguments = program_start(argc, argv);
    end_cleanly_without_memory(prefix);
    end_cleanly_at_signals();
    CLEANUP(slash_call_deinit) SlashCall call;
    Error error;
    bool understood = slash_call_init(&call, &ilasm_tool, arguments, &error);
    if (understood && (call.position[ILASM_HELP] || !call.files.count)) {
        slash_tool_print_help(&ilasm_tool);
        return call.position[ILASM_HELP] ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (understood && run(&call, &error))
        return EXIT_SUCCESS;
    print_harmlessly(stderr, "%s%s", prefix, error.message);
    return EXIT_FAILURE;
}
