/* The step of a project's build that msbuild/Patch.targets runs. It works in one folder.
 *
 * Each line of `patch.arguments` there is `patch=`, `inherited=`, `compile=` or `run=`, and a path.
 * Each line of `patched.list` then pairs a file with its patched copy, as `ORIGINAL|COPY`. */
#include "base/digest.h"
#include "base/path.h"
#include "cli/commands/commands.h"
#include "cli/commands/patching/patching.h"
#include "cli/output/diagnostics.h"

typedef enum BuildInput {
    INPUT_PATCH,
    INPUT_INHERITED, /* A referenced project's patch, which may be for an assembly that we lack. */
    INPUT_RUN,       /* An assembly that the program loads. */
    INPUT_COMPILE,   /* One that the compiler reads. */
    INPUT_KIND_COUNT,
} BuildInput;

typedef struct BuildStep {
    const char *folder;
    Paths inputs[INPUT_KIND_COUNT];
    References *references;
    Map copies; /* From an original's path to its copy's. */
    Buffer lines;
    Error error;
    Arena arena;
} BuildStep;

static void step_deinit(BuildStep *step)
{
    for (BuildInput kind = 0; kind < INPUT_KIND_COUNT; kind++)
        vector_deinit(&step->inputs[kind]);
    references_destroy(step->references);
    map_deinit(&step->copies);
    buffer_deinit(&step->lines);
    arena_deinit(&step->arena);
}

static bool read_arguments(BuildStep *step)
{
    static const char *const words[INPUT_KIND_COUNT] = {"patch=", "inherited=", "run=", "compile="};
    CLEANUP(vector_deinit) Paths lines = {0};
    if (!file_read_lines(path_in(&step->arena, step->folder, "patch.arguments"), &step->arena,
                         &lines, &step->error))
        return false;
    VECTOR_EACH (line, &lines)
        for (BuildInput kind = 0; kind < INPUT_KIND_COUNT; kind++)
            if (span_starts_with(span_of(*line), span_of(words[kind])))
                VECTOR_PUSH(&step->inputs[kind], *line + strlen(words[kind]));
    for (BuildInput kind = INPUT_RUN; kind <= INPUT_COMPILE; kind++)
        VECTOR_EACH (path, &step->inputs[kind])
            if (file_exists(*path) && !references_add(step->references, *path, &step->error))
                return false;
    return true;
}

/* Copies. Each has a folder of its own, since a package can have one assembly for each system. */

static const char *copy_of(const BuildStep *step, const char *original)
{
    return map_get_pointer(&step->copies, span_of(original));
}

static const char *note_copy(BuildStep *step, const char *original, const char *copy)
{
    map_insert(&step->copies, span_of(original))->pointer = (void *)copy;
    return copy;
}

static const char *new_copy(BuildStep *step, const char *original)
{
    Arena *arena = &step->arena;
    const char *folder =
        path_in(arena, path_in(arena, step->folder, "patched"),
                arena_format(arena, "%08x", (uint32_t)hash_bytes(0, span_of(original))));
    folder_remove_all(folder);
    if (!folder_create_all(folder, &step->error))
        return NULL;
    return note_copy(step, original,
                     path_in(arena, folder, arena_string(arena, path_name(span_of(original)))));
}

/* An original that already has a project's own change is not the one that the patch was made for.
 */
static bool patch_one(BuildStep *step, const char *original, PatchText text, bool is_inherited)
{
    const char *earlier = copy_of(step, original);
    PatchOptions options = {.input = earlier ? earlier : original,
                            .output = earlier ? earlier : new_copy(step, original),
                            .references = step->references};
    bool was_applied;
    if (!options.output ||
        !patch_with_messages(options, text, worded_like_compilers, &was_applied, &step->error))
        return false;
    if (was_applied && !earlier && !is_inherited)
        return FAIL(&step->error, "%s has all that %s would change, so remove that patch", original,
                    text.path);
    const char *pdb = path_with_extension(&step->arena, options.output, ".pdb");
    if (file_exists(pdb))
        note_copy(step, path_with_extension(&step->arena, original, ".pdb"), pdb);
    return true;
}

/* Patches. */

static bool has_name(const char *path, Span name)
{
    return span_equal_in_any_case(path_name(span_of(path)), name) ||
           span_equal_in_any_case(path_stem(span_of(path)), name);
}

/* The compiler gets the patched code in place of a reference assembly. */
static bool apply_section(BuildStep *step, const PatchFile *patch, const PatchSection *section,
                          Span bytes, bool is_inherited)
{
    Span name = patch_section_name(section);
    const char *first = NULL;
    VECTOR_EACH (path, &step->inputs[INPUT_RUN]) {
        if (!has_name(*path, name))
            continue;
        if (!patch_one(step, *path, (PatchText){patch->path, .bytes = bytes}, is_inherited))
            return false;
        first = first ? first : copy_of(step, *path);
    }
    VECTOR_EACH (path, &step->inputs[INPUT_COMPILE])
        if (first && has_name(*path, name) && !copy_of(step, *path))
            note_copy(step, *path, first);
    if (first || is_inherited)
        return true;
    patch_file_diagnose(patch, section->line, worded_like_compilers(&step->lines),
                        name.size ? "no package or project that this one refers to has %.*s"
                                  : "a line such as `--- Library.dll` must name the assembly%.*s",
                        SPAN_ARGS(name));
    return FAIL_AS(ERROR_DIAGNOSED, &step->error, "%s fits no assembly", patch->path);
}

static bool apply_patch(BuildStep *step, const char *path, bool is_inherited)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    CLEANUP(patch_file_deinit) PatchFile patch = {0};
    if (!mapped_file_init(&file, path, &step->error) ||
        !patch_file_init(&patch, path, file.bytes, worded_like_compilers(&step->lines),
                         &step->error))
        return false;
    VECTOR_EACH (section, &patch.sections)
        if (!apply_section(step, &patch, section, file.bytes, is_inherited))
            return false;
    return true;
}

static bool apply_patches(BuildStep *step)
{
    VECTOR_EACH (path, &step->inputs[INPUT_INHERITED])
        if (!apply_patch(step, *path, true))
            return false;
    VECTOR_EACH (path, &step->inputs[INPUT_PATCH])
        if (!apply_patch(step, *path, false))
            return false;
    return true;
}

/* The list. */

/* Compiling and publishing redo only what is older than their inputs. So a file that is no longer
 * patched gets a plain copy, which is newer than what was made of the patched one. */
static bool renew_if_unpatched(BuildStep *step, const char *original)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    if (copy_of(step, original) || !file_exists(original))
        return true;
    const char *copy = new_copy(step, original);
    return copy && mapped_file_init(&file, original, &step->error) &&
           file_write(copy, file.bytes, &step->error);
}

static bool write_list(BuildStep *step)
{
    const char *path = path_in(&step->arena, step->folder, "patched.list");
    CLEANUP(mapped_file_deinit) MappedFile earlier = {0};
    if (file_exists(path) && !mapped_file_peek(&earlier, path, &step->error))
        return false;
    for (Span lines = earlier.bytes; lines.size;) {
        Span pair = span_split(&lines, '\n');
        if (!renew_if_unpatched(step, arena_string(&step->arena, span_split(&pair, '|'))))
            return false;
    }
    mapped_file_snapshot(&earlier);
    CLEANUP(buffer_deinit) Buffer list = {0};
    for (size_t i = 0; i < step->copies.count; i++) {
        const MapEntry *entry = &step->copies.entries[i];
        buffer_format(&list, "%.*s|%s\n", (int)entry->key_size, (const char *)entry->key,
                      (const char *)entry->pointer);
    }
    return file_write(path, buffer_span(&list), &step->error);
}

static int run(const CliCommand *command, const char **arguments)
{
    if (!arguments[0] || arguments[1])
        return report_bad_call(command->name, "expected a folder");
    CLEANUP(step_deinit) BuildStep step = {arguments[0], .references = references_create()};
    bool is_done = read_arguments(&step) && apply_patches(&step) && write_list(&step);
    report_lines(&step.lines);
    if (!is_done && step.error.code != ERROR_DIAGNOSED)
        print_harmlessly(stderr, "ilk : error " CODE_OF_PATCH ": %s", step.error.message);
    return is_done ? EXIT_DONE : EXIT_BAD_INPUT;
}

const CliCommand build_patch_command = {"ilk --patch-references", .run = run};
