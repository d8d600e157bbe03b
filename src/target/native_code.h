/* The machine code that the JIT or crossgen2 made of a method, in a stopped process. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/schema.h"
#include "format/r2r/il_offset.h"
#include "target/handles.h"

/* The machine code from `start` up to `end` begins to carry out the IL at an offset. The runtime
 * fills these in, so the layout is its COR_DEBUG_IL_TO_NATIVE_MAP. */
typedef struct NativeRange {
    uint32_t il_offset, start, end;
} NativeRange;

typedef VECTOR(NativeRange) NativeMap;

/* The first sequence point in the map after `il_offset`; or NATIVE_EPILOG. */
uint32_t native_map_stop_after(const NativeMap *map, uint32_t il_offset);

/* Can be released when zeroed. */
typedef struct NativeCode {
    uint64_t address;
    Buffer bytes;  /* As they are without breakpoints. */
    NativeMap map; /* In no order. An IL offset may recur, and a range may be empty. */
} NativeCode;

/* The code that the frame runs, and how far into it the frame's next instruction lies. */
MUST_CHECK bool target_frame_native_code(const TargetFrame *frame, NativeCode *code, Error *error);
MUST_CHECK bool target_frame_native_offset(const TargetFrame *frame, uint32_t *offset);

/* The address of the frame's machine code; or zero. */
uint64_t target_frame_code_address(const TargetFrame *frame);

/* The IL offset of the machine code that ends where the frame will go on. */
MUST_CHECK bool target_frame_offset_before(const TargetFrame *frame, uint32_t *il_offset);

/* See native_map_stop_after. */
uint32_t target_frame_stop_after(const TargetFrame *frame, uint32_t il_offset);

/* Of a method that was compiled more than once, this gives any one version. */
MUST_CHECK bool target_method_native_code(Target *target, TargetModule *module, Token method,
                                          NativeCode *code, Error *error);

void native_code_deinit(NativeCode *code);
