/* Microsoft's command line for the assembler. It exits with 0 or 1, as theirs does. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "asm/assemble.h"
#include "base/file.h"
#include "base/path.h"
#include "base/vector.h"
#include "cli/slash_flags.h"
#include "pe/format.h"

typedef enum FlagId {
#define FLAG(id, name, value, help) FLAG_##id,
#include "cli/ilasm_flags.def"
    FLAG_COUNT
} FlagId;

static const struct {
    const char *name, *value, *help;
} flags[FLAG_COUNT] = {
#define FLAG(id, name, value, help) {name, value, help},
#include "cli/ilasm_flags.def"
};

typedef VECTOR(const char *) Strings;

typedef struct Call {
    bool given[FLAG_COUNT];
    const char *values[FLAG_COUNT];
    Strings inputs, include_folders;
    Arena arena;
} Call;

static void call_deinit(Call *call)
{
    vector_deinit(&call->inputs);
    vector_deinit(&call->include_folders);
    arena_deinit(&call->arena);
}

static void print_help(void)
{
    puts("Usage: ilasm [FLAGS] TEXT.il...\n"
         "ilk's assembler, with Microsoft's command line. A flag starts with - or /, three letters "
         "of it\n"
         "are enough, and its value follows = or :.\n");
    for (FlagId id = 0; id < FLAG_COUNT; id++) {
        int width =
            printf("  -%.*s%s", (int)strcspn(flags[id].name, "|"), flags[id].name, flags[id].value);
        printf("%*s%s\n", 24 - width, "", flags[id].help);
    }
}

static void add_include_folders(Call *call, const char *list)
{
    for (Span rest = list ? span_of(list) : (Span){0}; rest.size;)
        VECTOR_PUSH(&call->include_folders, arena_string(&call->arena, span_split(&rest, ';')));
}

static bool take_flag(Call *call, const char *argument, const SlashFlag *flag, Error *error)
{
    FlagId id = 0;
    while (id < FLAG_COUNT && !slash_flag_is(flag, flags[id].name))
        id++;
    if (id == FLAG_COUNT)
        return FAIL(error, "unknown flag %s", argument);
    if (flags[id].value[0] == '=' && (!flag->value || !flag->value[0]))
        return FAIL(error, "%s needs a value: -%s%s", argument, flags[id].name, flags[id].value);
    if (id == FLAG_DLL || id == FLAG_EXE)
        call->given[FLAG_DLL] = call->given[FLAG_EXE] = false;
    if (id == FLAG_INCLUDE)
        add_include_folders(call, flag->value);
    call->given[id] = true;
    call->values[id] = flag->value;
    return true;
}

static void take_input(Call *call, const char *path)
{
    bool has_extension = path_stem(span_of(path)).size < path_name(span_of(path)).size;
    VECTOR_PUSH(&call->inputs, has_extension || file_exists(path)
                                   ? path
                                   : arena_format(&call->arena, "%s.il", path));
}

static bool read_call(Call *call, char **arguments, Error *error)
{
    for (; *arguments; arguments++) {
        SlashFlag flag;
        if (strcmp(*arguments, "--help") == 0)
            call->given[FLAG_HELP] = true;
        else if (!slash_flag_parse(*arguments, &flag))
            take_input(call, *arguments);
        else if (!take_flag(call, *arguments, &flag, error))
            return false;
    }
    add_include_folders(call, getenv("ILASM_INCLUDE"));
    VECTOR_PUSH(&call->include_folders, NULL);
    VECTOR_PUSH(&call->inputs, NULL);
    return true;
}

static bool read_number(const Call *call, FlagId id, uint64_t most, Setting *setting, Error *error)
{
    if (!call->given[id])
        return true;
    char *end;
    errno = 0;
    *setting = (Setting){true, strtoull(call->values[id], &end, 0)};
    return (!*end && !errno && setting->value <= most) ||
           FAIL(error, "-%s takes a number up to 0x%llx, not '%s'", flags[id].name,
                (unsigned long long)most, call->values[id]);
}

static bool read_version(const Call *call, FlagId id, unsigned long most, Setting *setting,
                         Error *error)
{
    if (!call->given[id])
        return true;
    char *end;
    unsigned long major = strtoul(call->values[id], &end, 10),
                  minor = *end == '.' ? strtoul(end + 1, &end, 10) : 0;
    *setting = (Setting){true, major << 16 | minor};
    return (!*end && major <= most && minor <= most) ||
           FAIL(error, "-%s takes a version, such as 2.0, not '%s'", flags[id].name,
                call->values[id]);
}

static bool read_debug_mode(const Call *call, uint32_t *mode, Error *error)
{
    const char *value = call->values[FLAG_DEBUG];
    Setting number = {0};
    if (!value)
        *mode = call->given[FLAG_DEBUG] ? DEBUG_EXPLICIT : DEBUG_AS_WRITTEN;
    else if (strncasecmp(value, "IMP", 3) == 0)
        *mode = DEBUG_IMPLICIT;
    else if (strncasecmp(value, "OPT", 3) == 0)
        *mode = DEBUG_OPTIMISED;
    else if (read_number(call, FLAG_DEBUG, UINT32_MAX, &number, error))
        *mode = (uint32_t)number.value;
    else
        return FAIL(error, "-DEBUG takes IMPL, OPT or a number, not '%s'", value);
    return true;
}

static bool choose_machine(const bool *given, ImageOptions *image, Error *error)
{
    image->is_64_bit = given[FLAG_PE64] || given[FLAG_X64] || given[FLAG_ARM64];
    image->machine = given[FLAG_ARM64]  ? PE_MACHINE_ARM64
                     : given[FLAG_ARM]  ? PE_MACHINE_ARM
                     : image->is_64_bit ? PE_MACHINE_AMD64
                                        : 0;
    if (given[FLAG_X64] + given[FLAG_ARM] + given[FLAG_ARM64] > 1 ||
        (image->is_64_bit && (given[FLAG_ARM] || given[FLAG_PREFER_32_BIT])))
        return FAIL(error, "the flags name more than one kind of processor");
    return true;
}

static bool read_image_options(const Call *call, ImageOptions *image, Error *error)
{
    const bool *given = call->given;
    *image = (ImageOptions){
        .kind = given[FLAG_DLL] ? IMAGE_LIBRARY : IMAGE_PROGRAM,
        .prefers_32_bit = given[FLAG_PREFER_32_BIT],
        .without_stub = given[FLAG_NO_STUB],
        .without_relocations = given[FLAG_STRIP_RELOCATIONS],
        .reproducible = given[FLAG_DETERMINISTIC],
        .dll_characteristics =
            (given[FLAG_APP_CONTAINER] ? PE_APP_CONTAINER | PE_HIGH_ENTROPY : 0) |
            (given[FLAG_HIGH_ENTROPY] ? PE_HIGH_ENTROPY : 0),
        .assembly_name = call->values[FLAG_ANAME],
        .metadata_version = call->values[FLAG_METADATA_VERSION],
        .win32_resources = call->values[FLAG_RESOURCE],
    };
    if (!choose_machine(given, image, error) ||
        !read_number(call, FLAG_SUBSYSTEM, UINT16_MAX, &image->subsystem, error) ||
        !read_number(call, FLAG_FLAGS, UINT32_MAX, &image->cli_flags, error) ||
        !read_number(call, FLAG_ALIGNMENT, PE_MOST_FILE_ALIGNMENT, &image->file_alignment, error) ||
        !read_number(call, FLAG_BASE, UINT64_MAX, &image->image_base, error) ||
        !read_number(call, FLAG_STACK, UINT64_MAX, &image->stack_reserve, error) ||
        !read_version(call, FLAG_SUBSYSTEM_VERSION, UINT16_MAX, &image->subsystem_version, error) ||
        !read_version(call, FLAG_TABLE_VERSION, UINT8_MAX, &image->table_version, error))
        return false;
    uint64_t alignment = image->file_alignment.value;
    return !image->file_alignment.given ||
           (alignment >= PE_LEAST_FILE_ALIGNMENT && !(alignment & (alignment - 1))) ||
           FAIL(error, "-ALIGNMENT takes a power of two from 0x%x up", PE_LEAST_FILE_ALIGNMENT);
}

static bool read_options(Call *call, AssembleOptions *options, Error *error)
{
    const bool *given = call->given;
    const char *output = call->values[FLAG_OUTPUT], *key = call->values[FLAG_KEY];
    if (key && key[0] == '@')
        return FAIL(error,
                    "-KEY=%s names a key container, which only Windows has; give a .snk file", key);
    *options = (AssembleOptions){
        .inputs = call->inputs.items,
        .include_folders = call->include_folders.items,
        .output = output ? output
                         : path_with_extension(&call->arena, call->inputs.items[0],
                                               given[FLAG_DLL] ? ".dll" : ".exe"),
        .key = key,
        .with_pdb = given[FLAG_PDB] || given[FLAG_DEBUG],
        .like_ilasm = true,
        .without_corrections = given[FLAG_ERROR],
        .without_implied_base = given[FLAG_NO_AUTO_INHERIT],
        .shortens_instructions = given[FLAG_OPTIMIZE],
        .folds_bodies = given[FLAG_FOLD],
    };
    return read_debug_mode(call, &options->debug, error) &&
           read_image_options(call, &options->image, error);
}

static double seconds_now(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool run(Call *call, Error *error)
{
    AssembleOptions options;
    if (!read_options(call, &options, error))
        return false;
    if (!call->given[FLAG_QUIET] && !call->given[FLAG_NO_LOGO])
        puts("ilk " ILK_VERSION ", as ilasm");
    double start = seconds_now();
    CLEANUP(buffer_deinit) Buffer report = {0};
    bool assembled = assemble(&options, &report, error);
    fputs(buffer_string(&report), stderr);
    if (assembled && call->given[FLAG_CLOCK])
        printf("Total run %.0f ms\n", (seconds_now() - start) * 1000);
    if (assembled && !call->given[FLAG_QUIET])
        printf("Assembled '%s' to '%s'\nOperation completed successfully\n", options.inputs[0],
               options.output);
    return assembled;
}

int main(int argc, char **argv)
{
    CLEANUP(call_deinit) Call call = {0};
    Error error;
    bool understood = read_call(&call, argv + (argc > 0), &error);
    if (understood && (call.given[FLAG_HELP] || !call.inputs.items[0])) {
        print_help();
        return call.given[FLAG_HELP] ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (understood && run(&call, &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "ilasm : error : %s\n", error.message);
    return EXIT_FAILURE;
}
