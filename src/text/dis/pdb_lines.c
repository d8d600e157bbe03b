/* `.line`, and the source lines themselves as comments. */
#include "syntax/literal.h"
#include "text/dis/parts.h"

enum {
    MOST_SOURCE_LINES =
        12, /* A statement can hold a whole lambda, which is shown again with its code. */
    LINE_NUMBER_WIDTH = 6,
};

static void mark_source(Printer *printer, const SequencePoint *point)
{
    const SourceText *source = &printer->subject->sources[point->document];
    uint32_t last = MINIMUM(point->end_line, point->line + MOST_SOURCE_LINES - 1);
    MarkScope outer = begin_mark(printer, point->offset, MARK_SOURCE);
    for (uint32_t line = point->line; line <= last && line <= source->lines.count; line++) {
        buffer_format(printer->text, "//%0*u: ", LINE_NUMBER_WIDTH, line);
        spell_comment(printer->text, source_text_line(source, line));
        end_line(printer);
    }
    end_mark(printer, outer);
}

static void mark_line(Printer *printer, const SequencePoint *point, const SequencePoint *previous)
{
    const uint32_t numbers[] = {point->line, point->end_line, point->column, point->end_column};
    static const char *const separators[] = {",", " : ", ",", " "};
    MarkScope outer = begin_mark(printer, point->offset, MARK_LINE);
    print(printer, ".line ");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_decimal(printer->text, numbers[i]);
        print(printer, separators[i]);
    }
    const Span *names = printer->subject->document_names, name = names[point->document];
    if (previous && span_equal(names[previous->document], name))
        print(printer, "''");
    else
        buffer_add(printer->text, span_is(name, "''") ? SPAN("\"\"") : name);
    end_line(printer);
    end_mark(printer, outer);
}

static bool on_same_lines(const SequencePoint *point, const SequencePoint *other)
{
    return other && point->document == other->document && point->line == other->line &&
           point->end_line == other->end_line;
}

void mark_lines(Printer *printer)
{
    const Subject *subject = printer->subject;
    MethodState *method = &printer->method;
    Error error;
    if (!subject->prints_pdb && !subject->sources)
        return;
    if (!sequence_points_read(&method->points, &subject->pdb.metadata, method->row, &error))
        printer_fail(printer, "method 0x%08x: %s", token_make(TABLE_METHOD, method->row),
                     error.message);

    const SequencePoint *previous = NULL, *shown = NULL;
    VECTOR_EACH (point, &method->points) {
        if (speller_is_full(&printer->speller, &method->mark_text))
            break;
        if (subject->prints_pdb)
            mark_line(printer, point, previous);
        if (subject->sources && !sequence_point_is_hidden(point) && !on_same_lines(point, shown)) {
            mark_source(printer, point);
            shown = point;
        }
        previous = point;
    }
}
