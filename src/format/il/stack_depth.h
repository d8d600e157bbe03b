/* Computes the maximum depth of a method's evaluation stack, for `.maxstack`. */
#pragma once

#include "format/il/body.h"
#include "format/metadata/signature.h"

/* Keeps its working memory from one method to the next. */
typedef struct StackMeter {
    /* Returns the stack effect of a call to `token`. */
    CallShape (*shape_of)(void *context, Token token);
    void *context;

    VECTOR(bool) visited;
    VECTOR(struct StackPath) pending;
} StackMeter;

void stack_meter_deinit(StackMeter *meter);

/* The greatest depth on any path from the entry or from a handler. In invalid IL the first path to
 * reach an instruction decides its depth, and a path ends where it cannot be decoded. */
uint32_t stack_meter_measure(StackMeter *meter, const MethodBody *body);
