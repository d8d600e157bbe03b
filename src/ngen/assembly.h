/* What an assembly itself says about being precompiled. */
#pragma once

#include "format/metadata/module.h"

/* For one that has no original: a failure names the runtime, system and CPU of its code. */
MUST_CHECK bool assembly_check_not_precompiled(const Module *module, Error *error);

/* Fails, with the reason, unless it is whole and has IL that could run as x64 code. */
MUST_CHECK bool assembly_check_compilable(const Module *module, Error *error);

/* Whether the JIT would make debuggable code of it. `reason` gets the evidence, in words. */
bool assembly_wants_debuggable_code(const Module *module, const char **reason);
