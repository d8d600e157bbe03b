/* What an assembly itself says about being precompiled. */
#pragma once

#include "format/metadata/module.h"

/* Fails if an assembly with no saved original is precompiled, naming its runtime, system and
 * CPU. */
MUST_CHECK bool assembly_check_not_precompiled(const Module *module, Error *error);

/* Fails, with the reason, unless the assembly is intact and has IL that can run. */
MUST_CHECK bool assembly_check_compilable(const Module *module, Error *error);

/* Fails if the assembly is built for another processor than this one, such as "x64". */
MUST_CHECK bool assembly_check_architecture(const Module *module, Span architecture, Error *error);

/* Whether the JIT would compile the assembly as debuggable. `reason` gets the evidence, in
 * words. */
bool assembly_wants_debuggable_code(const Module *module, const char **reason);
