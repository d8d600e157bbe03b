#include "arch/capstone.h"

#define CAPSTONE_AARCH64_COMPAT_HEADER /* Version 6 has another name for the processor. */
#include <capstone/capstone.h>

#include "os/real_path.h"
#include "os/shared_library.h"

static csh decoder;
static __typeof__(cs_disasm) *disassemble;
static __typeof__(cs_free) *release;

bool capstone_load(Error *error)
{
    if (decoder)
        return true;
    CLEANUP(arena_deinit) Arena arena = {0};
    SharedLibrary *library =
        shared_library_load(path_of_own_library(&arena, CAPSTONE_LIBRARY), error);
    if (!library)
        return FAIL_WITHIN(error, "cannot load Capstone, which decodes Arm64 code");
    __typeof__(cs_open) *open_decoder = shared_library_symbol(library, "cs_open");
    disassemble = shared_library_symbol(library, "cs_disasm");
    release = shared_library_symbol(library, "cs_free");
    return (open_decoder && disassemble && release &&
            open_decoder(CS_ARCH_ARM64, CS_MODE_ARM, &decoder) == CS_ERR_OK) ||
           FAIL(error, CAPSTONE_LIBRARY " cannot decode Arm64 code");
}

bool capstone_spell(Buffer *text, uint32_t instruction, uint64_t address)
{
    uint8_t bytes[sizeof instruction];
    store_u32(bytes, instruction);
    cs_insn *decoded;
    if (!disassemble(decoder, bytes, sizeof bytes, address, 1, &decoded))
        return false;
    buffer_format(text, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "", decoded->op_str);
    release(decoded, 1);
    return true;
}
