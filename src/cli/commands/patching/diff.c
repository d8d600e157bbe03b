#include "patch/diff.h"

#include "base/path.h"
#include "cli/commands/commands.h"
#include "cli/folders/names.h"
#include "cli/folders/run.h"
#include "cli/output/colour.h"
#include "format/pe/overwriting.h"
#include "os/output.h"
#include "patch/format/words.h"
#include "patch/format/writing.h"

typedef struct DiffRun {
    DiffOptions options;
    const char *output;
    size_t colour; /* A ColourChoice. */
    Buffer text;
    bool has_trouble;
    Arena arena;
} DiffRun;

static void run_deinit(DiffRun *run)
{
    buffer_deinit(&run->text);
    arena_deinit(&run->arena);
}

static int take_colour(const OptionUse *use)
{
    DiffRun *run = use->settings;
    return option_find_choice(use, &run->colour) ? KEEP_PARSING : EXIT_BAD_CALL;
}

static const CliOption option_table[] = {
    {"output", 'o', .value = "FILE", .completes = COMPLETE_FILE, STORES_TEXT(DiffRun, output),
     .help = "Write the patch to FILE"},
    {"exact", STORES_FLAG(DiffRun, options.is_exact),
     .help = "Keep every difference: the order of all members, the slots of locals, the forms of "
             "branches, and the numbers in the names of closures"},
    {"stat", STORES_FLAG(DiffRun, options.lists_members), .help = "Only list the members"},
    {"api", STORES_FLAG(DiffRun, options.only_api),
     .help = "Compare only what other assemblies can see"},
    {BUNDLED_OPTION(DiffRun, options.bundled)},
    {COLOUR_OPTION(take_colour)},
    {HELP_OPTION},
    {0},
};

static void compare_assemblies(DiffRun *run, const char *const paths[SIDE_COUNT],
                               const char *bundled)
{
    DiffOptions options = run->options;
    options.bundled = bundled;
    Error error;
    if (!diff_assemblies(paths[SIDE_OLD], paths[SIDE_NEW], &options, &run->text, &error))
        run->has_trouble = report_bad_input(&error);
}

static bool has_name(const Paths *names, const char *wanted)
{
    VECTOR_EACH (name, names)
        if (strcmp(*name, wanted) == 0)
            return true;
    return false;
}

/* Two single-file apps are compared as folders are. */
static void compare_files(DiffRun *run, const char *older, const char *newer)
{
    const char *paths[SIDE_COUNT] = {older, newer};
    CLEANUP(vector_deinit) Paths in_older = {0}, in_newer = {0};
    Paths *names[SIDE_COUNT] = {&in_older, &in_newer};
    for (PatchSide side = 0; side < SIDE_COUNT && !run->options.bundled; side++)
        list_bundled_assemblies(paths[side], &run->arena, names[side]);
    if (!in_older.count || !in_newer.count) {
        compare_assemblies(run, paths, run->options.bundled);
        return;
    }
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        VECTOR_EACH (name, names[side])
            if (!has_name(names[side_opposite(side)], *name))
                patch_write_lone_file(&run->text,
                                      arena_format(&run->arena, "%s(%s)", paths[side], *name));
            else if (side == SIDE_OLD)
                compare_assemblies(run, paths, *name);
}

/* The same file below another folder. */
static const char *counterpart(Arena *arena, const char *path, const char *folder,
                               const char *other)
{
    Span below = span_skip(span_of(path), strlen(folder));
    while (path_is_separator(span_at(below, 0)))
        below = span_skip(below, 1);
    return path_in(arena, other, arena_string(arena, below));
}

static void compare_folders(DiffRun *run, const char *const folders[SIDE_COUNT])
{
    for (PatchSide side = 0; side < SIDE_COUNT; side++) {
        CLEANUP(folder_plan_deinit) FolderPlan plan = {0};
        folder_plan_init(&plan,
                         &(FolderRequest){folders[side], "", .name_result = name_if_it_holds_il});
        VECTOR_EACH (task, &plan.tasks) {
            const char *other =
                counterpart(&run->arena, task->input, folders[side], folders[side_opposite(side)]);
            if (!file_exists(other))
                patch_write_lone_file(&run->text, task->input);
            else if (side == SIDE_OLD)
                compare_files(run, task->input, other);
        }
    }
}

/* As in diff, a folder beside a file stands for the file of that name in it. */
static void compare(DiffRun *run, const char *const operands[SIDE_COUNT])
{
    const char *paths[SIDE_COUNT] = {operands[SIDE_OLD], operands[SIDE_NEW]};
    if (names_a_folder(paths[SIDE_OLD]) && names_a_folder(paths[SIDE_NEW])) {
        compare_folders(run, paths);
        return;
    }
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        if (names_a_folder(paths[side]))
            paths[side] = path_in(
                &run->arena, paths[side],
                arena_string(&run->arena, path_name(span_of(operands[side_opposite(side)]))));
    compare_files(run, paths[SIDE_OLD], paths[SIDE_NEW]);
}

static void add_colours(Buffer *coloured, Span text)
{
    static const char *const styles[][2] = {
        {PATCH_OLD_FILE, "1"}, {PATCH_NEW_FILE, "1"}, {PATCH_HUNK, "36"}, {"-", "31"},
        {"+", "32"},           {"removed", "31"},     {"added", "32"},
    };
    while (text.size) {
        Span line = span_split(&text, '\n');
        const char *style = NULL;
        for (size_t i = 0; i < COUNT_OF(styles) && !style; i++)
            style = span_starts_with(line, span_of(styles[i][0])) ? styles[i][1] : NULL;
        if (style)
            buffer_format(coloured, "\033[%sm", style);
        buffer_add(coloured, line);
        buffer_text(coloured, style ? "\033[m\n" : "\n");
    }
}

static bool write_result(const DiffRun *run, Error *error)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    if (run->text.size && !run->options.lists_members && !run->options.only_api)
        patch_write_signature(&text, run->options.is_exact);
    if (colour_is_wanted(run->colour, run->output))
        add_colours(&text, buffer_span(&run->text));
    else
        buffer_add(&text, buffer_span(&run->text));
    CLEANUP(output_deinit) Output output = {0};
    return check_text_may_replace(run->output, error) &&
           output_init(&output, (Destination){.path = run->output}, error) &&
           output_write(&output, buffer_span(&text), error) && output_commit(&output, error);
}

static int run_diff(const CliCommand *command, const char **arguments)
{
    CLEANUP(run_deinit) DiffRun run = {.colour = COLOUR_AUTO};
    Operands operands;
    int status = options_parse(command, arguments, &run, &operands);
    if (status != KEEP_PARSING)
        return status;
    if (operands.count != SIDE_COUNT)
        return report_bad_call(command->name, "expected two assemblies or folders, but got %zu",
                               operands.count);
    compare(&run, operands.items);
    Error error;
    if (!(run.has_trouble && run.output) && !write_result(&run, &error))
        run.has_trouble = report_bad_input(&error);
    return run.has_trouble ? EXIT_TROUBLE : run.text.size ? EXIT_DIFFERENT : EXIT_DONE;
}

const CliCommand diff_command = {
    .name = "ilk diff",
    .summary = "Compare two assemblies, and write a patch",
    .usage = "[OPTIONS] OLD NEW",
    .description =
        "Compare two assemblies, or the assemblies in two folders, member by member. The "
        "result is a patch for `ilk patch`. The exit status is 0 if they are the same, 1 "
        "if they differ, and 2 if they could not be compared.",
    .options = option_table,
    .operands = COMPLETE_FILE,
    .run = run_diff,
};
