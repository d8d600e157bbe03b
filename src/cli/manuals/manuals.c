#include "cli/manuals/manuals.h"

#include "cli/compat/ilasm_flags.h"
#include "cli/compat/ildasm_flags.h"
#include "cli/output/report.h"
#include "os/file.h"

static bool save_page(const char *folder, const char *command, const Buffer *page, Error *error)
{
    CLEANUP(buffer_deinit) Buffer path = {0};
    buffer_format(&path, "%s/", folder);
    man_page_name(&path, command);
    buffer_text(&path, ".1");
    return file_write(buffer_string(&path), buffer_span(page), error);
}

static bool write_command_pages(const char *folder, const CliCommand *command, Error *error)
{
    for (const CliCommand *const *each = command->commands; each && *each; each++)
        if ((*each)->summary && !write_command_pages(folder, *each, error))
            return false;
    CLEANUP(buffer_deinit) Buffer page = {0};
    man_page_of_command(&page, command);
    return save_page(folder, command->name, &page, error);
}

static bool write_tool_page(const char *folder, const SlashTool *tool, Error *error)
{
    CLEANUP(buffer_deinit) Buffer page = {0};
    man_page_of_compatible_tool(&page, tool);
    return save_page(folder, tool->page, &page, error);
}

static int write_man_pages(const CliCommand *root, const char *folder)
{
    Error error;
    bool is_done = folder_create_all(folder, &error) && write_command_pages(folder, root, &error) &&
                   write_tool_page(folder, &ilasm_tool, &error) &&
                   write_tool_page(folder, &ildasm_tool, &error);
    return is_done ? EXIT_DONE : report_bad_input(&error);
}

static int print_completion_table(const CliCommand *root)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    completion_table_write(&text, root);
    fputs(buffer_string(&text), stdout);
    return EXIT_DONE;
}

int manuals_generate(const CliCommand *root, const char **arguments)
{
    const char *what = arguments[0] ? arguments[0] : "";
    if (strcmp(what, "man") == 0 && arguments[1] && !arguments[2])
        return write_man_pages(root, arguments[1]);
    if (strcmp(what, "completion") == 0 && !arguments[1])
        return print_completion_table(root);
    return report_bad_call(root->name, "--generate takes 'man FOLDER' or 'completion'");
}
