#include "cli/folders/plan.h"

#include <errno.h>

#include "base/map.h"
#include "base/path.h"

static bool is_entered(const FolderRequest *request, const char *folder)
{
    return !file_is_link(folder) && !span_ends_with(span_of(folder), SPAN(".il.d")) &&
           !file_same(folder, request->output);
}

/* The depth is bounded by the longest path that the system takes. */
static void walk(FolderPlan *plan, const FolderRequest *request, const char *folder,
                 const char *output)
{
    Arena *arena = &plan->arena;
    CLEANUP(vector_deinit) Paths entries = {0};
    if (!folder_list(folder, arena, &entries)) {
        const char *refusal = arena_format(arena, "cannot read %s: %s", folder, strerror(errno));
        VECTOR_PUSH(&plan->tasks, (FolderTask){.input = folder, .refusal = refusal});
    }
    VECTOR_EACH (entry, &entries) {
        const char *name = file_is_regular(*entry) ? request->name_result(arena, *entry) : NULL;
        if (name)
            VECTOR_PUSH(&plan->tasks, (FolderTask){*entry, path_in(arena, output, name), folder,
                                                   .size = file_size(*entry)});
        else if (file_is_folder(*entry) && is_entered(request, *entry))
            walk(plan, request, *entry,
                 path_in(arena, output, *entry + path_folder_size(span_of(*entry))));
    }
}

static void refuse(Arena *arena, FolderTask *task, const FolderTask *other, const char *pdb)
{
    const char *shared = strcmp(task->output, other->output) == 0 ? task->output : pdb;
    task->refusal = arena_format(arena, "%s and %s would both write %s, so neither is taken",
                                 task->input, other->input, shared);
}

/* Two results clash even if their extensions differ, since their PDBs would have one name. */
static void refuse_clashes(FolderPlan *plan)
{
    CLEANUP(map_deinit) Map first_by_pdb = {0};
    VECTOR_EACH (task, &plan->tasks) {
        if (task->refusal)
            continue;
        const char *pdb = path_with_extension(&plan->arena, task->output, ".pdb");
        MapEntry *first = map_insert(&first_by_pdb, span_of(pdb));
        if (!first->pointer) {
            first->pointer = task;
            continue;
        }
        refuse(&plan->arena, task, first->pointer, pdb);
        refuse(&plan->arena, first->pointer, task, pdb);
    }
}

void folder_plan_init(FolderPlan *plan, const FolderRequest *request)
{
    *plan = (FolderPlan){0};
    walk(plan, request, request->input, request->output);
    refuse_clashes(plan);
}

void folder_plan_deinit(FolderPlan *plan)
{
    vector_deinit(&plan->tasks);
    arena_deinit(&plan->arena);
}
