#include "patch/apply/verdict.h"

#include "analysis/check/check.h"
#include "format/pdb/names.h"
#include "patch/apply/rewriting.h"

typedef struct ChangedMethods {
    VECTOR(uint32_t) rows;
    Map lines;         /* From a method's name to the line of the patch that changes it. */
    bool changes_more; /* Than the code of methods, so that other methods may break. */
} ChangedMethods;

static void changed_methods_deinit(ChangedMethods *changed)
{
    vector_deinit(&changed->rows);
    map_deinit(&changed->lines);
}

static void find_changes(const Outline *outline, const OutlineNode *node, ChangedMethods *changed)
{
    changed->changes_more |=
        node->has_other_children || (node->change && !node->change->changes_only_code);
    if (node->change && node->kind == OUTLINE_METHOD && node->token) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        name_method(&name, &outline->module.metadata, token_row(node->token));
        map_put(&changed->lines, buffer_span(&name), node->change->line);
        VECTOR_PUSH(&changed->rows, token_row(node->token));
    }
    OUTLINE_CHILDREN (child, node)
        if (child->is_touched)
            find_changes(outline, child, changed);
}

/* Without its offset, which a patch may have moved. */
static MapEntry *entry_of(Map *findings, const Finding *finding)
{
    CLEANUP(buffer_deinit) Buffer key = {0};
    buffer_format(&key, "%s\n%s", finding->method ? finding->method_name : "", finding->message);
    return map_insert(findings, buffer_span(&key));
}

static void report(const PatchCheck *check, const Module *patched, const ChangedMethods *changed,
                   const Finding *finding)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    if (!finding->method) {
        patch_file_diagnose(check->patch, 0, check->diagnostics, "%s", finding->message);
        return;
    }
    name_method(&name, &patched->metadata, finding->method);
    patch_file_diagnose(check->patch, (uint32_t)map_get(&changed->lines, buffer_span(&name)),
                        check->diagnostics, "%s would be invalid at IL_%04x: %s",
                        finding->method_name, finding->offset, finding->message);
}

bool patch_check(const PatchCheck *check, Span image, Error *error)
{
    const Module *original = &check->outline->module;
    CLEANUP(changed_methods_deinit) ChangedMethods changed = {0};
    find_changes(check->outline, &check->outline->root, &changed);
    Rows chosen = {0, (uint32_t)changed.rows.count, changed.rows.items};
    const Rows *methods = changed.changes_more ? NULL : &chosen;
    CLEANUP(module_deinit) Module patched = {.path = original->path};
    CLEANUP(check_report_deinit) CheckReport before = {0}, after = {0};
    if (!module_read(&patched, image, error) ||
        !check_module_in_part(&patched, check->references, methods, &after, error) ||
        (after.findings.count &&
         !check_module_in_part(original, check->references, methods, &before, error)))
        return false;
    CLEANUP(map_deinit) Map earlier = {0};
    VECTOR_EACH (finding, &before.findings)
        entry_of(&earlier, finding)->value++;
    size_t count = 0;
    VECTOR_EACH (finding, &after.findings) {
        MapEntry *entry = entry_of(&earlier, finding);
        if (entry->value) {
            entry->value--;
            continue;
        }
        report(check, &patched, &changed, finding);
        count++;
    }
    return !count || FAIL_AS(ERROR_DIAGNOSED, error,
                             "the patched assembly fails the check, so nothing was written");
}
