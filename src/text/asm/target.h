/* The framework that a text is written for. */
#pragma once

#include "text/asm/program.h"

/* What the text's TargetFrameworkAttribute and its `.assembly extern` declarations say. */
FrameworkClues program_framework_clues(const Program *program);
