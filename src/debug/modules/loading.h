/* How modules join a session and leave it. */
#pragma once

#include "debug/session/session.h"

/* Rereads the program's main assembly, if its file reveals one, and reports how it is hosted. */
MUST_CHECK bool session_read_program(Session *session, Hosting *hosting, Error *error);

/* The runtime's events. */
void session_on_module_loaded(Session *session, TargetModule *handle);
void session_on_module_grew(Session *session, const TargetModule *handle);
void session_on_module_symbols(Session *session, const TargetModule *handle, Span pdb);
void session_on_module_unloaded(Session *session, const TargetModule *handle);

/* Binds the breakpoints that a module's new PDB has lines for. */
void session_on_new_symbols(Session *session, DebugModule *module);

/* Drops every module but `kept`, which may be null. */
void session_drop_modules(Session *session, DebugModule *kept);

/* The modules, in the order in which they became known. session_nth_module returns null beyond the
 * last. */
size_t session_module_count(const Session *session);
DebugModule *session_nth_module(const Session *session, size_t index);

/* Finds a module by its MVID. This and session_module return null if there is no such module. */
DebugModule *session_module_of_build(Session *session, Guid build);

/* These bring dynamic modules up to date, so the process must be stopped. */
DebugModule *session_module(Session *session, const TargetModule *handle);
void session_update_modules(Session *session);

/* By any tail of its path, with or without ".dll", or by its number. Gives null on a failure. */
DebugModule *session_find_module(Session *session, Span name, Error *error);

/* The module whose image contains the address; or null. */
DebugModule *session_module_at(Session *session, uint64_t address);

/* Reads one of the running program's files, from its single-file bundle if that has a file of this
 * name. `file` can be released after a failure too. */
MUST_CHECK bool session_read_app_file(Session *session, const char *path, MappedFile *file);

/* Writes a module's image to a file. */
MUST_CHECK bool session_save_module(Session *session, Span name, const char *path, Error *error);
