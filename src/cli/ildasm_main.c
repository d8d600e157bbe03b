/* Microsoft's command line for the disassembler. It exits with 0 or 1, as theirs does. */
#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/system_traits.h"
#include "cli/compat/ildasm_flags.h"
#include "cli/output/endings.h"
#include "cli/output/report.h"
#include "os/program.h"
#include "text/dis/disassemble.h"

/* In the order of the values of a member's access. */
static const char *const visibilities[] = {"PSC", "PRI", "FAA", "ASM", "FAM", "FOA", "PUB"};

static bool read_visibilities(const char *list, unsigned *bits, Error *error)
{
    for (const char *word = list; *word; word += strcspn(word, "+"), word += *word == '+') {
        size_t access = 0;
        while (access < COUNT_OF(visibilities) && !slash_word_is(word, visibilities[access]))
            access++;
        if (access == COUNT_OF(visibilities))
            return FAIL(error, "-VISIBILITY takes%s, not '%s'",
                        ildasm_tool.flags[ILDASM_VISIBILITY].value, list);
        *bits |= 1U << access;
    }
    return true;
}

/* `Class::Method(void(int32))`. */
static void read_item(const char *item, Selection *selection, Arena *arena)
{
    const char *colons = strstr(item, "::");
    selection->type =
        arena_string(arena, colons ? span_make(item, (size_t)(colons - item)) : span_of(item));
    if (!colons)
        return;
    Span rest = span_of(colons + 2);
    selection->type = *selection->type ? selection->type : NULL;
    selection->method = arena_string(arena, span_split(&rest, '('));
    if (rest.size)
        selection->signature = arena_string(arena, span_make(rest.data, rest.size - 1));
}

static bool read_selection(const SlashCall *call, Selection *selection, Arena *arena, Error *error)
{
    if (call->position[ILDASM_ITEM])
        read_item(slash_call_value(call, ILDASM_ITEM), selection, arena);
    VECTOR_EACH (list, &call->values[ILDASM_VISIBILITY])
        if (!read_visibilities(*list, &selection->visibilities, error))
            return false;
    return !call->position[ILDASM_PUBLIC_ONLY] ||
           read_visibilities("PUB", &selection->visibilities, error);
}

/* The metadata is always validated, and the rows show the references too. */
static bool read_metadata_reports(const SlashCall *call, unsigned *reports, Error *error)
{
    static const struct {
        const char *name;
        unsigned reports;
    } kinds[] = {{"RAW", REPORT_ROWS},
                 {"HEX", REPORT_ROWS},
                 {"UNREX", REPORT_ROWS},
                 {"SCHEMA", REPORT_SCHEMA},
                 {"HEAPS", REPORT_HEAPS},
                 {"CSV", REPORT_ROW_COUNTS},
                 {"MDHEADER", REPORT_ROW_COUNTS},
                 {"VALIDATE", REPORT_ROW_COUNTS}};
    if (call->position[ILDASM_METADATA] && !call->values[ILDASM_METADATA].count)
        *reports |= REPORT_ROWS;
    VECTOR_EACH (value, &call->values[ILDASM_METADATA]) {
        size_t kind = 0;
        while (kind < COUNT_OF(kinds) && !slash_word_is(*value, kinds[kind].name))
            kind++;
        if (kind == COUNT_OF(kinds))
            return FAIL(error, "-METADATA takes %s, not '%s'",
                        ildasm_tool.flags[ILDASM_METADATA].value, *value);
        *reports |= kinds[kind].reports;
    }
    return true;
}

static void print_notice(void *context, const char *message)
{
    (void)context;
    print_harmlessly(stderr, "ildasm : note : %s", message);
}

static DisassembleOptions plain_options(const SlashCall *call)
{
    static const Notices notices = {print_notice, NULL};
    const int *given = call->position;
    const char *output = slash_call_value(call, ILDASM_OUTPUT);
    bool all = given[ILDASM_ALL], plain_file = output && !given[ILDASM_HTML] && !given[ILDASM_RTF];
    return (DisassembleOptions){
        .input = call->files.items[0],
        .output = output,
        .without_pdb = !given[ILDASM_LINES],
        .layout = LAYOUT_LEFT_OUT,
        .with_source = given[ILDASM_SOURCE],
        .with_bytes = all || given[ILDASM_BYTES],
        .with_type_list = given[ILDASM_TYPE_LIST],
        .with_forward_classes = given[ILDASM_FORWARD],
        .with_raw_handlers = given[ILDASM_RAW_HANDLERS],
        .with_verbal_attributes = given[ILDASM_VERBAL],
        .without_attributes = given[ILDASM_NO_ATTRIBUTES],
        .without_code = given[ILDASM_NO_CODE],
        .reports = (all || given[ILDASM_HEADERS] ? REPORT_HEADERS : 0) |
                   (all || given[ILDASM_STATISTICS] ? REPORT_STATISTICS : 0) |
                   (all || given[ILDASM_CLASS_LIST] ? REPORT_CLASSES : 0),
        .dialect = {&ildasm_conventions, given[ILDASM_QUOTE_ALL], all || given[ILDASM_TOKENS]},
        .markup = given[ILDASM_HTML] > given[ILDASM_RTF] ? MARKUP_HTML
                  : given[ILDASM_RTF]                    ? MARKUP_RTF
                                                         : MARKUP_NONE,
        .encoding = !plain_file                                  ? ENCODING_UTF8
                    : given[ILDASM_UNICODE] > given[ILDASM_UTF8] ? ENCODING_UTF16
                    : given[ILDASM_UTF8]                         ? ENCODING_UTF8_WITH_MARK
                                                                 : ENCODING_UTF8,
        .ends_lines_with_return = this_system.ends_lines_with_return,
        .notices = &notices,
    };
}

static bool run(const SlashCall *call, Error *error)
{
    for (IldasmFlag id = ILDASM_PROJECT; id <= ILDASM_OBJECT_FILE; id++)
        if (call->position[id])
            return FAIL(error, "-%s: %s", ildasm_tool.flags[id].name, ildasm_tool.flags[id].help);
    if (call->files.count > 1)
        return FAIL(error, "expected one assembly, but got %zu", call->files.count);
    CLEANUP(arena_deinit) Arena arena = {0};
    DisassembleOptions options = plain_options(call);
    return read_selection(call, &options.selection, &arena, error) &&
           read_metadata_reports(call, &options.reports, error) && disassemble(&options, error);
}

int main(int argc, char **argv)
{
    static const char prefix[] = "ildasm : error : ";
    const char **arguments = program_start(argc, argv);
    end_cleanly_without_memory(prefix);
    end_cleanly_at_signals();
    CLEANUP(slash_call_deinit) SlashCall call;
    Error error;
    bool understood = slash_call_init(&call, &ildasm_tool, arguments, &error);
    if (understood && (call.position[ILDASM_HELP] || !call.files.count)) {
        slash_tool_print_help(&ildasm_tool);
        return call.position[ILDASM_HELP] ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (understood && run(&call, &error))
        return EXIT_SUCCESS;
    print_harmlessly(stderr, "%s%s", prefix, error.message);
    return EXIT_FAILURE;
}
