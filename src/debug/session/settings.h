/* What a front end decides for a session: what to run, and how to debug it. */
#pragma once

#include "base/error.h"
#include "format/pdb/path_map.h"
#include "target/launch_options.h"

/* Which methods are rewritten, so that they stop at every instruction and show their stack. */
typedef enum ExactMode {
    EXACT_AUTO, /* Methods with a breakpoint, entered by an instruction step, or written in IL. */
    EXACT_ALL,  /* All of the user's code too. */
    EXACT_OFF,
} ExactMode;

MUST_CHECK bool exact_mode_parse(Span text, ExactMode *mode, Error *error);

/* Assembly names, separated by commas or semicolons, in a borrowed string. Null means no
 * assemblies, and an empty string means all. */
typedef const char *ModuleList;

/* Removes the first name, and gives it without any ".dll". */
Span module_list_take(Span *list);
bool module_list_has(ModuleList list, Span assembly);

/* Where sources and symbols may be fetched from. Each is stricter than the one before. */
typedef enum DownloadScope {
    DOWNLOADS_ON,
    DOWNLOADS_LOOPBACK,
    DOWNLOADS_OFF,
} DownloadScope;

#define DOWNLOADS_VARIABLE "ILK_DOWNLOADS"

MUST_CHECK bool download_scope_parse(Span text, DownloadScope *scope, Error *error);

typedef struct Settings {
    ExactMode exact;
    ModuleList no_precompiled, no_optimize, decompiled;
    bool just_my_code;
    bool step_filtering; /* A source step passes over properties and operators. */
    bool never_stops;
    bool calls_to_show;         /* Properties, ToString and proxies may run to show a value. */
    uint32_t call_milliseconds; /* The limit for all the calls of one evaluation. */
    DownloadScope downloads;
    const char *symbol_path; /* Servers and folders, separated by semicolons; or null. Borrowed. */
    PathMap path_map;
} Settings;

#define DEFAULT_SETTINGS                \
    ((Settings){.just_my_code = true,   \
                .step_filtering = true, \
                .calls_to_show = true,  \
                .call_milliseconds = 5000})
