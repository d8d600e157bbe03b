#include "patch/hunks/context.h"

enum {
    USUAL_CONTEXT = 3
};

typedef struct LineChoice {
    Comparison *comparison;
    bool *is_shown;
} LineChoice;

typedef struct LineRun {
    size_t start, end;
} LineRun;

typedef VECTOR(LineRun) LineRuns;

static void show_around(const LineChoice *choice, LineRun run, size_t context)
{
    size_t end = MINIMUM(run.end + context, choice->comparison->lines.count);
    for (size_t i = run.start - MINIMUM(run.start, context); i < end; i++)
        choice->is_shown[i] = true;
}

/* Names. A line that is added can use a label or a local only if the old side of some hunk shows
 * which one that is, unless the patch itself defines it. The same goes in reverse. */

typedef struct ShownNames {
    Map on_side[SIDE_COUNT][NAME_KIND_COUNT];
} ShownNames;

static void shown_names_deinit(ShownNames *names)
{
    for (PatchSide side = 0; side < SIDE_COUNT; side++)
        for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++)
            map_deinit(&names->on_side[side][kind]);
}

static void note_names(ShownNames *names, const ComparedLine *line)
{
    const IlStatement *statement = &line->statement;
    for (PatchSide side = 0; side < SIDE_COUNT; side++) {
        if (!line_is_on_side(line, side))
            continue;
        if (statement->label.size)
            map_put(&names->on_side[side][NAMES_LABELS], statement->label, true);
        for (uint32_t i = 0; i < statement->name_count; i++)
            map_put(&names->on_side[side][statement->name_kind], statement->names[i], true);
    }
}

static bool is_on_one_side(const ShownNames *names, NameKind kind, Span name)
{
    return map_get(&names->on_side[SIDE_OLD][kind], name) !=
           map_get(&names->on_side[SIDE_NEW][kind], name);
}

static bool shows_missing_name(const ShownNames *names, const IlStatement *kept)
{
    return (kept->label.size && is_on_one_side(names, NAMES_LABELS, kept->label)) ||
           (kept->name_kind == NAMES_LOCALS && is_on_one_side(names, NAMES_LOCALS, kept->names[0]));
}

static void show_names(const LineChoice *choice)
{
    CLEANUP(shown_names_deinit) ShownNames names = {0};
    const ComparedLine *lines = choice->comparison->lines.items;
    size_t count = choice->comparison->lines.count;
    for (size_t i = 0; i < count; i++)
        if (choice->is_shown[i])
            note_names(&names, &lines[i]);
    for (size_t i = 0; i < count; i++)
        if (lines[i].sign == SIGN_KEPT && shows_missing_name(&names, &lines[i].statement)) {
            show_around(choice, (LineRun){i, i + 1}, USUAL_CONTEXT);
            note_names(&names, &lines[i]);
        }
}

/* Trying the hunks. */

static void list_hunks(const LineChoice *choice, LineRuns *runs, Hunks *hunks)
{
    for (size_t i = 0; i < choice->comparison->lines.count; i++) {
        const ComparedLine *line = &choice->comparison->lines.items[i];
        if (!choice->is_shown[i])
            continue;
        if (!i || !choice->is_shown[i - 1]) {
            VECTOR_PUSH(runs, (LineRun){i, i});
            VECTOR_PUSH(hunks, (Hunk){0});
        }
        VECTOR_LAST(runs)->end++;
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            if (line_is_on_side(line, side) && !line->declares_local)
                VECTOR_PUSH(&VECTOR_LAST(hunks)->sides[side], line->statement);
    }
}

/* Each side must fit its own listing, and not the other. Says whether any hunk had to grow. */
static bool widen_unfit(const LineChoice *choice, size_t context)
{
    CLEANUP(vector_deinit) LineRuns runs = {0};
    CLEANUP(hunks_deinit) Hunks hunks = {0};
    list_hunks(choice, &runs, &hunks);
    bool has_grown = false;
    for (PatchSide side = 0; side < SIDE_COUNT; side++) {
        CLEANUP(fitting_deinit) Fitting own = {0}, other = {0};
        fitting_init(&own, &hunks, side, choice->comparison->listings[side]);
        fitting_init(&other, &hunks, side, choice->comparison->listings[side_opposite(side)]);
        for (size_t i = 0; i < runs.count; i++)
            if (other.all_fit || own.places.items[i].fit != FITS_ONCE) {
                show_around(choice, runs.items[i], context);
                has_grown = true;
            }
    }
    return has_grown;
}

const bool *comparison_choose_lines(Comparison *comparison)
{
    size_t count = comparison->lines.count;
    LineChoice choice = {comparison, ARENA_NEW(&comparison->arena, bool, count + 1)};
    for (size_t i = 0; i < count; i++)
        if (comparison->lines.items[i].sign != SIGN_KEPT)
            show_around(&choice, (LineRun){i, i + 1}, USUAL_CONTEXT);
    show_names(&choice);
    for (size_t context = 1; context <= 2 * count && widen_unfit(&choice, context);)
        context += (context + 1) / 2;
    return choice.is_shown;
}
