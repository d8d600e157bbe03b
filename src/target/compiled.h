/* What the runtime of a stopped process has on record about managed machine code. */
#pragma once

#include "base/buffer.h"
#include "format/metadata/schema.h"
#include "target/handles.h"

/* The runtime's own numbers for optimisation tiers, apart from TIER_REQUESTED. */
typedef enum CodeTier {
    TIER_UNKNOWN,
    TIER_NEVER_OPTIMISED,
    TIER_OPTIMISED_AT_ONCE,
    TIER_QUICK,
    TIER_HOT,
    TIER_PRECOMPILED,
    TIER_HOT_LOOP, /* On-stack replacement (OSR). */
    TIER_QUICK_PROFILED,
    TIER_HOT_PROFILED,
    TIER_REQUESTED, /* A ReJIT, requested by a debugger or a profiler. */
} CodeTier;

typedef struct CompiledCode {
    uint64_t module_address;
    Token method;       /* Its row is zero if it has no metadata. */
    AddressRange range; /* Empty for a stub that leads to the method. */
    CodeTier tier;
    uint64_t dynamic_method; /* The address of its DynamicMethod object; or zero. */
} CompiledCode;

/* Fails if the address is in no method's code or stub. */
MUST_CHECK bool target_compiled_at(Target *target, uint64_t address, CompiledCode *compiled);

/* What the value of a RuntimeMethodHandle or a RuntimeFieldHandle stands for. `table` is the method
 * table of the field's type. */
MUST_CHECK bool target_method_of_handle(Target *target, uint64_t handle, CompiledCode *method);
MUST_CHECK bool target_field_of_handle(Target *target, uint64_t handle, uint64_t *table,
                                       Token *field);

/* The IL offset that the JIT has recorded for the machine instruction at an address. Unlike a
 * NativeMap, this record has the calls of debuggable code, and covers dynamic methods. */
MUST_CHECK bool target_il_offset_at(Target *target, uint64_t address, uint32_t *il_offset);

/* The code that the method's next call will run. Fails if it has none yet. Of a generic method,
 * this is about any one instantiation. */
MUST_CHECK bool target_compiled_current(Target *target, TargetModule *module, Token method,
                                        CompiledCode *compiled);

/* The method to which JIT code calls through the pointer at `cell`. */
MUST_CHECK bool target_compiled_behind(Target *target, uint64_t cell, CompiledCode *compiled);

/* Appends the name of the JIT's helper that starts there. */
MUST_CHECK bool target_name_helper(Target *target, uint64_t address, Buffer *name);

/* Whether an argument or a local is in a register at the frame's place. */
bool target_frame_has_in_register(const TargetFrame *frame, bool is_argument, uint32_t index);

/* Whether any local of the frame's code is ever in a register, which happens only in optimised
 * code. */
bool target_frame_has_local_in_register(const TargetFrame *frame);
