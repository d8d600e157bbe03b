/* The commands of `ilk`, and the rows that several of their tables of options share. */
#pragma once

#include "cli/options/parser.h"
#include "cli/output/report.h"

extern const CliCommand dis_command, asm_command, check_command, inline_command;
extern const CliCommand find_command, diff_command, patch_command, edit_command,
    build_patch_command;
extern const CliCommand debug_command, trace_command, dap_command, worker_command,
    supervisor_command;
extern const CliCommand ngen_command, ngen_install_command, ngen_uninstall_command,
    ngen_display_command;

#define HELP_OPTION .name = "help", .letter = 'h', .action = ACTION_HELP, .help = "Show this help"

/* For a command that has commands of its own. */
#define GROUP_HELP_OPTION                                 \
    .name = "help", .letter = 'h', .action = ACTION_HELP, \
    .help = "Show this help; after a command, show that command's"

#define REFERENCE_OPTION(Settings, field)                                         \
    .name = "reference", .letter = 'r', .value = "R", .completes = COMPLETE_FILE, \
    STORES_REFERENCES(Settings, field),                                           \
    .help = "Look for assemblies first in R: a FILE, a DIR, or an @LIST of those"

#define KEY_OPTION(Settings, field)                                                               \
    .name = "key", .value = "FILE.snk", .completes = COMPLETE_FILE, STORES_TEXT(Settings, field), \
    .help = "Sign with this strong-name key"

#define BUNDLED_OPTION(Settings, field)                               \
    .name = "bundled", .value = "NAME", STORES_TEXT(Settings, field), \
    .help = "Read this assembly out of a single-file app"
