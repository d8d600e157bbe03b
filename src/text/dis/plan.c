#include "text/dis/plan.h"

#include "text/dis/parts.h"

enum {
    /* Enough that writes are few, and few enough that a job's text stays in the cache. */
    ROWS_PER_JOB = 200,
    CODE_SIZE_PER_ROW = 256, /* A long method counts as many rows. */
};

static size_t weight_of(const Module *module, Table table, uint32_t row)
{
    Span body = table == TABLE_METHOD ? module_body_bytes(module, row) : (Span){0};
    return 1 + method_body_claimed_size(body) / CODE_SIZE_PER_ROW;
}

static void add_step(Plan *plan, const Module *module, PlanStep step)
{
    for (Rows left = step.rows; rows_count(left);) {
        if (!plan->room) {
            VECTOR_PUSH(&plan->first_steps, plan->steps.count);
            plan->room = ROWS_PER_JOB;
        }
        step.rows.next = left.next;
        for (; rows_count(left) && plan->room; left.next++) {
            size_t weight = weight_of(module, step.table, rows_at(left, 0));
            plan->room -= MINIMUM(weight, plan->room);
        }
        step.rows.end = left.next;
        VECTOR_PUSH(&plan->steps, step);
    }
}

typedef struct ClassPlan {
    Plan *plan;
    Printer *printer;
    uint32_t type;
    int indent;
} ClassPlan;

static void add_class_part(const ClassPlan *class, void (*print_part)(Printer *, uint32_t))
{
    Rows itself = {class->type, class->type + 1, NULL};
    add_step(class->plan, &class->printer->subject->module,
             (PlanStep){print_part, TABLE_TYPE_DEF, itself, class->type, class->indent});
}

static void add_members(const ClassPlan *class, Column list, uint32_t row, Column name,
                        void (*print_member)(Printer *, uint32_t))
{
    Printer *printer = class->printer;
    Rows rows = in_print_order(printer, metadata_list(printer->metadata, list, row), name);
    add_step(
        class->plan, &printer->subject->module,
        (PlanStep){print_member, schema_columns[name].table, rows, class->type, class->indent});
}

static void add_fields_and_methods(const ClassPlan *class)
{
    add_members(class, TYPE_DEF_FIELDS, class->type, FIELD_NAME, print_field);
    add_members(class, TYPE_DEF_METHODS, class->type, METHOD_NAME, print_method);
}

static void add_events_and_properties(const ClassPlan *class)
{
    const Metadata *metadata = class->printer->metadata;
    Token type = token_make(TABLE_TYPE_DEF, class->type);
    ROWS_EACH (map, metadata_find(metadata, EVENT_MAP_PARENT, type))
        add_members(class, EVENT_MAP_EVENTS, map, EVENT_NAME, print_event);
    ROWS_EACH (map, metadata_find(metadata, PROPERTY_MAP_PARENT, type))
        add_members(class, PROPERTY_MAP_PROPERTIES, map, PROPERTY_NAME, print_property);
}

static void add_classes_within(ClassPlan outer);

static void add_class(ClassPlan class)
{
    bool is_global = token_make(TABLE_TYPE_DEF, class.type) == GLOBAL_TYPE;
    bool is_printed = class_is_printed(class.printer, class.type);
    class.printer->classes += is_printed;
    if (is_global)
        add_fields_and_methods(&class);
    if (!is_printed || (is_global && !global_type_needs_class(class.printer)))
        return;

    add_class_part(&class, print_class_head);
    class.indent++;
    add_classes_within(class);
    if (!is_global)
        add_fields_and_methods(&class);
    bool marks_members = class.printer->options->marks_members;
    if (marks_members) /* What belongs to the class itself then stands together. */
        add_events_and_properties(&class);
    add_class_part(&class, print_class_overrides);
    if (!marks_members)
        add_events_and_properties(&class);
    add_class_part(&class, print_class_end);
}

static void add_classes_within(ClassPlan outer)
{
    const Nesting *nesting = outer.printer->subject->nesting;
    ClassPlan inner = outer;
    for (inner.type = nesting[outer.type].first_child; inner.type;
         inner.type = nesting[inner.type].next_sibling)
        add_class(inner);
}

void plan_init(Plan *plan, Printer *printer)
{
    *plan = (Plan){0};
    add_classes_within((ClassPlan){plan, printer, 0, 0});
}

void plan_deinit(Plan *plan)
{
    vector_deinit(&plan->steps);
    vector_deinit(&plan->first_steps);
}

static void print_row(Printer *printer, const PlanStep *step, uint32_t row)
{
    if (step->print_row != print_class_end)
        print_member_mark(
            printer, step->print_row == print_class_overrides ? 0 : token_make(step->table, row));
    step->print_row(printer, row);
}

static void print_step(Printer *printer, const PlanStep *step)
{
    printer->indent = step->indent;
    enter_type(printer, step->type);
    ROWS_EACH (row, step->rows)
        if (printer_has_room(printer) &&
            (step->table == TABLE_TYPE_DEF ||
             member_is_selected(printer, token_make(step->table, row))))
            print_row(printer, step, row);
}

void print_job(Printer *printer, const Plan *plan, size_t job)
{
    size_t end =
        job + 1 < plan->first_steps.count ? plan->first_steps.items[job + 1] : plan->steps.count;
    for (size_t i = plan->first_steps.items[job]; i < end && !printer->failed; i++)
        print_step(printer, &plan->steps.items[i]);
}
