/* Carries out a Graft, by moving declarations from the donor's program into the base's. */
#pragma once

#include "analysis/graft/graft.h"
#include "text/asm/link/linker.h"

/* Each declaration of both programs must have the token that it was compiled with, and no body may
 * have been parsed. The donor's program is of no use afterwards. */
void graft_declarations(Linker *base, Linker *donor, const Graft *graft);

/* Once the bodies are parsed, leads the scopes of those from `donor_text` to their imports. */
void graft_imports(Program *program, Span donor_text);
