/* Joining the parts of a Weave to the module's own text. */
#pragma once

#include "text/asm/link/linker.h"
#include "text/asm/parse/parser.h"

/* Adds the module's text, the source files and the linked files, in that order. */
MUST_CHECK bool open_woven_files(Source *source, const AssembleOptions *options, Error *error);

/* The part of the module's text that the program starts from. */
Span weave_base_text(const Weave *weave);

/* Carries out the graft, and hands each method its splices. The program must still be just the
 * module. */
void join_weave(Parser *parser, Linker *linker);

/* Does what has to wait until the bodies are parsed. */
void finish_weave(Linker *linker);

/* Adds the declarations in the preprocessed text, which is that of the linked files. */
void parse_linked_files(Parser *parser, Program *program, Source *source);

/* Leaves what a compiler needs to know of files that will be linked. */
void reduce_to_declarations(Linker *linker);
