/* Parses the method bodies on all cores, the first while the declarations are still being read. */
#pragma once

#include "os/thread.h"
#include "text/asm/parse/body_parser.h"

/* A zeroed one can be released. */
typedef struct BodyQueue {
    VECTOR(BodyParser) parsers; /* One for each thread. */
    Parser *declarations;
    void (*read_declarations)(Parser *, Program *);
    Program *program;

    /* The program's methods so far, in a copy that grows only under the global lock. */
    VECTOR(Method *) methods;
    size_t taken;
    Semaphore *ready; /* Counts the batches not yet taken, and in the end the threads too. */
} BodyQueue;

/* `lined_source` is as a BodyParser has it. */
void body_queue_init(BodyQueue *queue, Parser *declarations, Program *program,
                     const Source *lined_source);
void body_queue_deinit(BodyQueue *queue);

/* Parses the program's bodies, and adds their diagnostics to the declarations' log. If
 * `read_declarations` is given, it runs meanwhile, and any error leaves some bodies unparsed. */
void body_queue_run(BodyQueue *queue, void (*read_declarations)(Parser *, Program *));

/* For the parser of declarations, after each method. */
void body_queue_offer(BodyQueue *queue);

/* For that parser too, before it changes something that gives bodies their meaning. If some are
 * being parsed already, this logs an error and gives false: the text must be read the slow way. */
bool may_change_context(Parser *parser);
