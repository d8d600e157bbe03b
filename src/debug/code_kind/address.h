/* What lies at an address in a stopped process. */
#pragma once

#include "debug/session/session.h"
#include "target/compiled.h"
#include "target/memory.h"

const Mappings *session_mappings(Session *session);

/* Appends the mappings of the executable and of the native libraries. */
void session_list_native_modules(Session *session, Mappings *modules);

/* Appends as many of the bytes as can be read. */
void session_read_memory(Session *session, uint64_t address, uint32_t size, Buffer *bytes);

/* The value of an expression that is a number or a pointer; or where an object is. */
MUST_CHECK bool address_evaluate(Session *session, Span text, uint64_t *address, Error *error);

/* The method whose code or stub holds the address. */
MUST_CHECK bool address_find_method(Session *session, uint64_t address, Place *method,
                                    CompiledCode *code);

/* Fails unless an instruction of a method's machine code starts there. */
MUST_CHECK bool address_locate(Session *session, uint64_t address, Location *location,
                               Error *error);

/* address_name appends `Program.Main+12`, a runtime helper's name or `libc.so.6+0x1234`.
 * address_name_cell names the target of the pointer stored at `cell`. Both return whether there is
 * a name. */
bool address_name(Buffer *text, Session *session, uint64_t address);
bool address_name_cell(Buffer *text, Session *session, uint64_t cell);

/* Appends a sentence that describes the address. Fails if nothing is mapped there. */
MUST_CHECK bool address_describe(Buffer *text, Session *session, uint64_t address, Error *error);

/* Appends `[native code in libc.so.6]` for a frame that has called into native code. */
void frame_spell_native_call(Buffer *text, Session *session, const Frame *frame);
