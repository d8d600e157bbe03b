/* How modules join a session and leave it. */
#pragma once

#include "debug/session/session.h"

/* Reads the program's main assembly afresh, where its file shows one, and says how it is run. */
MUST_CHECK bool session_read_program(Session *session, Hosting *hosting, Error *error);

/* The runtime's events. */
void session_on_module_loaded(Session *session, TargetModule *handle);
void session_on_module_grew(Session *session, const TargetModule *handle);
void session_on_module_symbols(Session *session, const TargetModule *handle, Span pdb);
void session_on_module_unloaded(Session *session, const TargetModule *handle);

/* Drops every module but `kept`, which may be null. */
void session_drop_modules(Session *session, DebugModule *kept);

/* The modules in the order in which they became known. The second gives null beyond the last. */
size_t session_module_count(const Session *session);
DebugModule *session_nth_module(const Session *session, size_t index);

/* Null if there is no such module, as with the next. */
DebugModule *session_module_of_build(Session *session, Guid build);

/* A module that is being emitted is brought up to date, so the process must stand still. */
DebugModule *session_module(Session *session, const TargetModule *handle);
void session_update_modules(Session *session);

/* By any tail of its path, with or without ".dll", or by its number. Gives null on a failure. */
DebugModule *session_find_module(Session *session, Span name, Error *error);

/* The one whose image lies there; or null. */
DebugModule *session_module_at(Session *session, uint64_t address);

/* Reads a file of the running program's, from its bundle if that has one of this name. It can be
 * released after a failure too. */
MUST_CHECK bool session_read_app_file(Session *session, const char *path, MappedFile *file);

/* Writes a module's image to a file. */
MUST_CHECK bool session_save_module(Session *session, Span name, const char *path, Error *error);
