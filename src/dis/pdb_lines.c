/* `.line`, and the source lines themselves as comments. */
#include "dis/parts.h"
#include "syntax/literal.h"

enum {
    MOST_SOURCE_LINES =
        12, /* A statement can hold a whole lambda, which is shown again with its code. */
    LINE_NUMBER_WIDTH = 6,
};

static void print_source(Printer *printer, const SequencePoint *point)
{
    const SourceText *source = &printer->subject->sources[point->document];
    uint32_t last = MINIMUM(point->end_line, point->line + MOST_SOURCE_LINES - 1);
    for (uint32_t line = point->line; line <= last && line <= source->lines.count; line++) {
        buffer_format(printer->text, "//%0*u: ", LINE_NUMBER_WIDTH, line);
        spell_comment(printer->text, source_text_line(source, line));
        end_line(printer);
    }
}

static void print_line_directive(Printer *printer, const SequencePoint *point,
                                 const SequencePoint *previous)
{
    const uint32_t numbers[] = {point->line, point->end_line, point->column, point->end_column};
    static const char *const separators[] = {",", " : ", ",", " "};
    print(printer, ".line ");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_decimal(printer->text, numbers[i]);
        print(printer, separators[i]);
    }
    bool same_file = previous && previous->document == point->document;
    buffer_add(printer->text,
               same_file ? SPAN("''") : printer->subject->document_names[point->document]);
    end_line(printer);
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
        MarkScope outer = begin_mark(printer, point->offset, MARK_LINE);
        if (subject->prints_pdb)
            print_line_directive(printer, point, previous);
        if (subject->sources && !sequence_point_is_hidden(point) && !on_same_lines(point, shown)) {
            print_source(printer, point);
            shown = point;
        }
        end_mark(printer, outer);
        previous = point;
    }
}
