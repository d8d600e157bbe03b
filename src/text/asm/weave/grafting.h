/* Carries out a Graft, by moving declarations from the donor's program into the base's. */
#pragma once

#include "analysis/graft/graft.h"
#include "text/asm/link/linker.h"

/* Each declaration of both programs must have its compiled token, and no body may have been parsed
 * yet. The donor's program is unusable afterwards. */
void graft_declarations(Linker *base, Linker *donor, const Graft *graft);

/* After bodies are parsed, links the scopes of methods from `donor_text` to their import scopes. */
void graft_imports(Program *program, Span donor_text);
