/* The panes that show one place in the code: as source, as IL and as machine code. */
#include "base/path.h"
#include "console/tui/pages.h"
#include "debug/code_kind/machine_code.h"
#include "debug/modules/disassembly.h"
#include "debug/session/breakpoints.h"
#include "format/pdb/names.h"

enum {
    /* On each side of the place. The IL text of an assembly can have millions. */
    MOST_SOURCE_LINES = 5000
};

typedef struct BreakpointMark {
    unsigned breakpoint;
    Place place;
    SourceLine line;
} BreakpointMark;

typedef struct ShownCode {
    Place place;
    SourceLine line;
    bool is_reached;              /* A frame stands at the place. */
    VECTOR(BreakpointMark) marks; /* The enabled breakpoints in its module. */
} ShownCode;

static void find_marks(ShownCode *subject, const Session *session)
{
    const Breakpoint *breakpoint;
    for (size_t i = 0; (breakpoint = session_nth_breakpoint(session, i)); i++) {
        VECTOR_EACH (site, &breakpoint->sites)
            if (breakpoint->number && breakpoint->is_enabled &&
                site->place.module == subject->place.module)
                VECTOR_PUSH(&subject->marks, (BreakpointMark){breakpoint->number, site->place,
                                                              place_line(site->place)});
    }
}

static unsigned breakpoint_on_line(const ShownCode *subject, uint32_t line)
{
    VECTOR_EACH (mark, &subject->marks)
        if (mark->line.document == subject->line.document && mark->line.line == line)
            return mark->breakpoint;
    return 0;
}

static unsigned breakpoint_at_offset(const ShownCode *subject, uint32_t offset)
{
    VECTOR_EACH (mark, &subject->marks)
        if (mark->place.method == subject->place.method && mark->place.offset == offset)
            return mark->breakpoint;
    return 0;
}

static Emphasis emphasis_of(const ShownCode *subject, bool is_current, bool is_nearby)
{
    if (!subject->is_reached)
        return EMPHASIS_NONE;
    return is_current ? EMPHASIS_CURRENT : is_nearby ? EMPHASIS_NEARBY : EMPHASIS_NONE;
}

static void add_source_rows(Scene *scene, const ShownCode *subject, const SourceText *source)
{
    uint32_t here = subject->line.line, first = here - MINIMUM(here - 1, MOST_SOURCE_LINES);
    uint32_t last = (uint32_t)MINIMUM(source->lines.count, (size_t)here + MOST_SOURCE_LINES);
    int width = decimal_width(last);
    CLEANUP(buffer_deinit) Buffer line = {0};
    for (uint32_t number = first; number <= last; number++) {
        Span label = span_of(arena_format(&scene->arena, "%*u ", width, number));
        line_add(&line, STYLE_MARGIN, label);
        line_add(&line, STYLE_PLAIN, source_text_line(source, number));
        page_add_row(scene, PANE_SOURCE, &line,
                     (Row){.emphasis = emphasis_of(subject, number == here, false),
                           .breakpoint = breakpoint_on_line(subject, number),
                           .location = span_trim(label)});
    }
    scene->pages[PANE_SOURCE].home = here - first;
}

static void add_source_page(Scene *scene, const ShownCode *subject, Session *session)
{
    SourceLine line = subject->line;
    if (!line.line) {
        const char *reason = debug_module_why_no_lines(subject->place.module);
        page_set_remark(scene, PANE_SOURCE, *reason ? reason : "this method has no source lines");
        return;
    }
    Span path = debug_module_document_path(line.module, line.document);
    scene->pages[PANE_SOURCE].subject = arena_string(&scene->arena, path_name(path));
    Error error;
    const SourceText *source = session_source(session, line.module, line.document, &error);
    if (source)
        add_source_rows(scene, subject, source);
    else
        page_set_remark(scene, PANE_SOURCE, error.message);
}

static void append_without_padding(Buffer *line, Span instruction)
{
    Span operand = span_trim(instruction), opcode = span_split(&operand, ' ');
    line_format(line, " %.*s %.*s", SPAN_ARGS(opcode), SPAN_ARGS(span_trim(operand)));
}

static void add_il_page(Scene *scene, const ShownCode *subject)
{
    Place place = subject->place;
    CLEANUP(buffer_deinit) Buffer name = {0}, line = {0};
    name_method(&name, debug_module_metadata(place.module), place.method);
    const char *method = arena_string(&scene->arena, buffer_span(&name));
    const char *quote = strpbrk(method, " (") ? "'" : "";
    scene->pages[PANE_IL].subject = method;
    CLEANUP(disassembly_deinit) Disassembly disassembly = {0};
    Error error;
    if (!disassembly_init(&disassembly, place, &error))
        page_set_remark(scene, PANE_IL, error.message);
    SequenceRange sequence = place_sequence_range(place);
    VECTOR_EACH (il, &disassembly.lines) {
        Span instruction = il->text, label = span_split(&instruction, ':');
        bool is_nearby = sequence.line.line && il_range_holds(sequence.range, il->offset);
        const char *location =
            arena_format(&scene->arena, "%s%s%s+%.*s", quote, method, quote, SPAN_ARGS(label));
        line_add(&line, STYLE_MARGIN, label);
        append_without_padding(&line, instruction);
        page_add_row(
            scene, PANE_IL, &line,
            (Row){.emphasis = emphasis_of(subject, il_line_holds(il, place.offset), is_nearby),
                  .breakpoint = breakpoint_at_offset(subject, il->offset),
                  .location = span_of(location)});
    }
}

/* Where the IL changes, the margin has its offset. */
static void add_machine_row(Scene *scene, const ShownCode *subject, const MachineCode *code,
                            const MachineLine *machine)
{
    bool has_label =
        machine_line_starts_run(code, machine) && native_is_il_offset(machine->il.start);
    int width = 1 + decimal_width(VECTOR_LAST(&code->lines)->offset);
    const char *label = has_label ? arena_format(&scene->arena, "%04x", machine->il.start) : "";
    CLEANUP(buffer_deinit) Buffer line = {0};
    line_add(&line, STYLE_MARGIN,
             span_of(arena_format(&scene->arena, "%4s %+*d ", label, width, (int)machine->offset)));
    line_add(&line, STYLE_PLAIN, machine->text);
    bool is_nearby = il_range_holds(machine->il, subject->place.offset);
    page_add_row(
        scene, PANE_MACHINE, &line,
        (Row){.emphasis = emphasis_of(subject, machine == code->current, is_nearby),
              .breakpoint = has_label ? breakpoint_at_offset(subject, machine->il.start) : 0});
}

static void add_machine_page(Scene *scene, const ShownCode *subject, Session *session)
{
    CLEANUP(machine_code_deinit) MachineCode code = {0};
    Error error;
    if (!machine_code_init(&code, session, subject->place, &error))
        page_set_remark(scene, PANE_MACHINE, error.message);
    if (code.is_rewritten)
        scene->pages[PANE_MACHINE].subject = "rewritten";
    VECTOR_EACH (machine, &code.lines)
        add_machine_row(scene, subject, &code, machine);
}

void add_code_pages(Scene *scene, Session *session, Place place, const Frame *frame)
{
    ShownCode subject = {place, place_line(place), .is_reached = frame != NULL};
    find_marks(&subject, session);
    add_source_page(scene, &subject, session);
    add_il_page(scene, &subject);
    if (frame)
        add_machine_page(scene, &subject, session);
    vector_deinit(&subject.marks);
}
