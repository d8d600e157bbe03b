/* What the build makes from the tables of options: man pages, and the data of the shells'
 * completion. */
#pragma once

#include "base/buffer.h"
#include "cli/compat/slash_flags.h"
#include "cli/options/table.h"

/* Carries out `ilk --generate man FOLDER`, which writes every page, or `ilk --generate completion`,
 * which prints completion_table_write's text. Returns the exit status. */
int manuals_generate(const CliCommand *root, const char **arguments);

/* "ilk-ngen-install" for "ilk ngen install". */
void man_page_name(Buffer *text, const char *command);

/* Each appends a whole page, in roff. */
void man_page_of_command(Buffer *text, const CliCommand *command);
void man_page_of_compatible_tool(Buffer *text, const SlashTool *tool);

/* Appends the function `_ilk_table`, which bash and zsh both read. The scripts in
 * packaging/completion say what it sets. */
void completion_table_write(Buffer *text, const CliCommand *root);
