#include "cli/folders/run.h"

#include "base/path.h"
#include "cli/output/progress.h"
#include "cli/output/report.h"
#include "os/inputs.h"
#include "os/workers.h"
#include "syntax/literal.h"

enum {
    /* The memory that a task takes goes with the size of its input. */
    MOST_INPUT_AT_ONCE = 128 << 20
};

typedef struct TaskSlot {
    const FolderTask *task;
    FolderResult result;
    bool is_done;
} TaskSlot;

typedef struct FolderRun {
    FolderPlan plan;
    FolderStep *step;
    void *context;
    TaskSlot slots[WORKERS_WINDOW];
    ProgressBar progress;
    size_t failures;
} FolderRun;

bool names_a_folder(const char *path)
{
    return strcmp(path, STANDARD_STREAM) != 0 && file_is_folder(path);
}

static void add_line(TaskSlot *slot, const char *prefix, const char *message)
{
    const char *input = slot->task->input;
    Buffer *lines = &slot->result.lines;
    buffer_text(lines, prefix);
    if (!strstr(message, input)) {
        spell_comment(lines, span_of(input));
        buffer_text(lines, ": ");
    }
    spell_comment(lines, span_of(message));
    buffer_char(lines, '\n');
}

static void add_notice(void *slot, const char *message)
{
    add_line(slot, NOTE_PREFIX, message);
}

static bool do_task(const FolderRun *run, const FolderTask *task, FolderResult *result)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    if (task->refusal)
        return FAIL(&result->error, "%s", task->refusal);
    return folder_create_all(path_folder(&arena, task->output), &result->error) &&
           run->step(run->context, task, result);
}

static void run_task(void *context, size_t job, size_t worker)
{
    FolderRun *run = context;
    TaskSlot *slot = &run->slots[job % WORKERS_WINDOW];
    *slot =
        (TaskSlot){&run->plan.tasks.items[job], .result = {worker, .notices = {add_notice, slot}}};
    slot->is_done = do_task(run, slot->task, &slot->result);
    if (!slot->is_done)
        add_line(slot, ERROR_PREFIX, slot->result.error.message);
}

static size_t size_of_task(void *context, size_t job)
{
    return ((const FolderRun *)context)->plan.tasks.items[job].size;
}

static bool report_task(void *context, size_t job)
{
    FolderRun *run = context;
    TaskSlot *slot = &run->slots[job % WORKERS_WINDOW];
    if (slot->result.lines.size)
        progress_erase(&run->progress);
    report_lines(&slot->result.lines);
    buffer_deinit(&slot->result.lines);
    run->failures += !slot->is_done;
    progress_advance(&run->progress, slot->task->size);
    return true;
}

static bool run_plan(FolderRun *run, const FolderRequest *request, Error *error)
{
    size_t count = run->plan.tasks.count, bytes = 0;
    if (!count)
        return FAIL(error, "there are no %s in %s", request->kind, request->input);
    if (!folder_create_all(request->output, error))
        return false;
    VECTOR_EACH (task, &run->plan.tasks) {
        inputs_add(task->input); /* Now, since another task may write before this one reads. */
        bytes += task->size;
    }
    progress_init(&run->progress, count, bytes);
    bool finished = workers_run_within(&(Jobs){count, run, run_task, .deliver = report_task},
                                       &(Budget){size_of_task, MOST_INPUT_AT_ONCE});
    progress_erase(&run->progress);
    return (finished && !run->failures) ||
           FAIL(error, "%zu of %zu %s failed", run->failures, count, request->kind);
}

int folder_run(const FolderRequest *request, FolderStep *step, void *context)
{
    FolderRun run = {.step = step, .context = context};
    Error error;
    folder_plan_init(&run.plan, request);
    int status = run_plan(&run, request, &error) ? EXIT_DONE : report_bad_input(&error);
    folder_plan_deinit(&run.plan);
    return status;
}
