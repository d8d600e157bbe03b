/* Man pages, in the macros of man(7). */
#include "cli/manuals/manuals.h"
#include "cli/options/help.h"

void man_page_name(Buffer *text, const char *command)
{
    for (; *command; command++)
        buffer_char(text, *command == ' ' ? '-' : *command);
}

/* roff would turn dashes and quotes into typographic ones, which a shell does not take, and reads
 * a line that starts with a dot as a request. */
static void add_escaped(Buffer *page, Span text)
{
    for (size_t i = 0; i < text.size; i++) {
        uint8_t character = span_at(text, i);
        const char *escape = character == '-'         ? "\\-"
                             : character == '\\'      ? "\\e"
                             : character == '\''      ? "\\(aq"
                             : character == '`'       ? "\\(ga"
                             : character == '.' && !i ? "\\&."
                                                      : NULL;
        buffer_add(page, escape ? span_of(escape) : span_make(&character, 1));
    }
}

static void add_line(Buffer *page, Span text)
{
    add_escaped(page, text);
    buffer_char(page, '\n');
}

static void add_bold(Buffer *page, Span text)
{
    buffer_text(page, "\\fB");
    add_escaped(page, text);
    buffer_text(page, "\\fR");
}

static void add_item(Buffer *page, Span term, Span value, const char *meaning)
{
    buffer_text(page, ".TP\n");
    add_bold(page, term);
    add_line(page, value);
    add_line(page, span_of(meaning));
}

static void add_paragraphs(Buffer *page, const char *paragraphs)
{
    for (Span rest = span_of(paragraphs); rest.size;) {
        Span paragraph = span_split(&rest, '\n');
        bool is_example = span_at(paragraph, 0) == ' ';
        buffer_text(page, is_example ? ".PP\n.nf\n" : ".PP\n");
        add_line(page, paragraph);
        buffer_text(page, is_example ? ".fi\n" : "");
    }
}

/* The page has no date, so that a build is reproducible. */
static void add_title(Buffer *page, const char *command, const char *summary)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    man_page_name(&name, command);
    buffer_text(page, ".TH ");
    for (const char *letter = buffer_string(&name); *letter; letter++)
        buffer_char(page, toupper((unsigned char)*letter));
    buffer_text(page, " 1 \"\" \"ilk " ILK_VERSION "\" \"User Commands\"\n.nh\n.ad l\n");
    buffer_format(page, ".SH NAME\n%s \\- ", buffer_string(&name));
    add_line(page, span_of(summary));
}

static void add_synopsis(Buffer *page, const char *program, const char *usage)
{
    buffer_text(page, ".SH SYNOPSIS\n");
    Span rest = span_of(usage);
    do {
        add_bold(page, span_of(program));
        buffer_char(page, ' ');
        add_line(page, span_split(&rest, '\n'));
        buffer_text(page, rest.size ? ".br\n" : "");
    } while (rest.size);
}

static void add_commands(Buffer *page, const CliCommand *const *commands)
{
    buffer_text(page, ".SH COMMANDS\n");
    for (; *commands; commands++) {
        if (!(*commands)->summary)
            continue;
        CLEANUP(buffer_deinit) Buffer meaning = {0};
        buffer_format(&meaning, "%s. See ", (*commands)->summary);
        man_page_name(&meaning, (*commands)->name);
        buffer_text(&meaning, "(1).");
        add_item(page, span_of(cli_command_word(*commands)), (Span){0}, buffer_string(&meaning));
    }
}

static void add_options(Buffer *page, const CliCommand *command)
{
    buffer_text(page, ".SH OPTIONS\n");
    OPTIONS_EACH (option, command) {
        if (!option->help)
            continue;
        if (option->heading)
            buffer_format(page, ".SS %s\n", option->heading);
        CLEANUP(buffer_deinit) Buffer names = {0}, value = {0};
        help_spell_names(&names, option);
        help_spell_value(&value, option);
        add_item(page, buffer_span(&names), buffer_span(&value), option->help);
    }
}

void man_page_of_command(Buffer *text, const CliCommand *command)
{
    add_title(text, command->name, command->summary);
    add_synopsis(text, command->name, command->usage);
    buffer_text(text, ".SH DESCRIPTION\n");
    add_paragraphs(text, command->description);
    if (command->commands)
        add_commands(text, command->commands);
    add_options(text, command);
    if (command->epilogue) {
        buffer_text(text, ".SH NOTES\n");
        add_paragraphs(text, command->epilogue);
    }
}

void man_page_of_compatible_tool(Buffer *text, const SlashTool *tool)
{
    add_title(text, tool->page, tool->summary);
    add_synopsis(text, tool->name, tool->usage);
    buffer_text(text, ".SH DESCRIPTION\n");
    add_paragraphs(text, SLASH_SYNTAX);
    buffer_text(text, ".SH OPTIONS\n");
    for (const SlashFlag *flag = tool->flags; flag < tool->flags + tool->flag_count; flag++) {
        CLEANUP(buffer_deinit) Buffer name = {0};
        buffer_format(&name, "-%.*s", SPAN_ARGS(slash_flag_name(flag)));
        add_item(text, buffer_span(&name), span_of(flag->value), flag->help);
    }
}
