/* What kind of machine code runs a method: which compiler made it, and whether it is optimised. */
#pragma once

#include "debug/code_kind/precompiled.h"
#include "target/compiled.h"

typedef struct CodeKind {
    CodeTier tier;
    bool is_jit; /* Even if the tier is not known. */
    Optimisation optimisation;
} CodeKind;

CodeKind code_kind_of_frame(Session *session, const Frame *frame);
CodeKind code_kind_of(Session *session, Place method, const CompiledCode *code);

/* The kind of code that most of the module runs: precompiled, if its image is in use. */
CodeKind code_kind_of_module(Session *session, const DebugModule *module);

/* Appends `precompiled, optimised`, `jit, debuggable`, `jit, unknown` and the like. */
void code_kind_spell(Buffer *text, CodeKind kind);

/* Appends the frame's kind of code, after a space and in square brackets. */
void frame_spell_mark(Buffer *text, Session *session, const Frame *frame);

const char *optimisation_word(Optimisation optimisation);

/* What the JIT does with a module's methods, at the latest once they are hot. */
Optimisation module_jit_optimisation(Session *session, const DebugModule *module);
