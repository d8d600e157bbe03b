/* Computes the maximum depth of a method's evaluation stack, for `.maxstack`. */
#pragma once

#include "format/il/body.h"
#include "format/il/opcode.h"
#include "format/metadata/signature.h"

/* Keeps its working memory from one method to the next. */
typedef struct StackMeter {
    /* Returns the stack effect of a call to `token`. */
    CallShape (*shape_of)(void *context, Token token);
    void *context;

    VECTOR(bool) visited;
    VECTOR(uint32_t) depths;
    VECTOR(struct StackPath) pending;
} StackMeter;

void stack_meter_deinit(StackMeter *meter);

/* The greatest depth on any path from the entry or from a handler. In invalid IL the first path to
 * reach an instruction decides its depth, and a path ends where it cannot be decoded. */
uint32_t stack_meter_measure(StackMeter *meter, const MethodBody *body);

/* A faster test, in one pass over the body's decoded instructions, where no path enters the middle
 * of one. True if all paths agree on each depth, and none exceeds `.maxstack`. */
bool stack_meter_surely_fits(StackMeter *meter, const MethodBody *body,
                             const Instruction *instructions, size_t count);
