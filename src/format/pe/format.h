/* The constants of the PE format that both its reader and its writer need (ECMA-335 II.25). */
#pragma once

#include "base/buffer.h"

enum {
    PE_DOS_MAGIC = 0x5A4D,
    PE_SIGNATURE_POINTER = 0x3C,
    PE_SIGNATURE = 0x4550,
    PE_MAGIC_32 = 0x10B,
    PE_MAGIC_64 = 0x20B,
    PE_SECTION_HEADER_SIZE = 40,
    PE_CLI_HEADER_SIZE = 72,
    PE_LEAST_FILE_ALIGNMENT = 0x200,
    PE_MOST_FILE_ALIGNMENT = 0x10000,
    PE_LARGEST_STRONG_NAME = 0x10000,
};

static inline bool pe_file_alignment_is_valid(uint64_t alignment)
{
    return alignment >= PE_LEAST_FILE_ALIGNMENT && alignment <= PE_MOST_FILE_ALIGNMENT &&
           !(alignment & (alignment - 1));
}

enum {
    PE_MACHINE_I386 = 0x14C,
    PE_MACHINE_ARM = 0x1C4,
    PE_MACHINE_AMD64 = 0x8664,
    PE_MACHINE_ARM64 = 0xAA64,
    PE_MACHINE_RISCV64 = 0x5064,
    PE_MACHINE_LOONGARCH64 = 0x6264,
};

enum {
    PE_RELOCATIONS_STRIPPED = 0x0001,
    PE_EXECUTABLE = 0x0002,
    PE_LARGE_ADDRESS_AWARE = 0x0020,
    PE_DLL = 0x2000,
};

/* DLL characteristics. */
enum {
    PE_HIGH_ENTROPY = 0x0020,
    PE_APP_CONTAINER = 0x1000,
};

enum {
    PE_DIRECTORY_EXPORTS = 0,
    PE_DIRECTORY_IMPORTS = 1,
    PE_DIRECTORY_RESOURCES = 2,
    PE_DIRECTORY_CERTIFICATES = 4,
    PE_DIRECTORY_RELOCATIONS = 5,
    PE_DIRECTORY_DEBUG = 6,
    PE_DIRECTORY_THREAD_DATA = 9,
    PE_DIRECTORY_IMPORT_ADDRESSES = 12,
    PE_DIRECTORY_CLI = 14,
    PE_DIRECTORY_COUNT = 16,
};

#define PE_SECTION_WRITABLE 0x80000000U

enum {
    CLI_IL_ONLY = 0x01,
    CLI_32_BIT_REQUIRED = 0x02,
    CLI_IL_LIBRARY = 0x04,
    CLI_STRONG_NAME_SIGNED = 0x08,
    CLI_NATIVE_ENTRY_POINT = 0x10,
    CLI_32_BIT_PREFERRED = 0x20000,
};

typedef struct PeRange {
    uint32_t rva, size;
} PeRange;

/* The PE header fields that can be chosen freely, as opposed to being computed from the
 * contents. */
typedef struct PeSettings {
    uint16_t machine;
    bool is_64_bit;
    uint16_t characteristics;
    uint16_t dll_characteristics;
    uint16_t subsystem, subsystem_major, subsystem_minor;
    uint64_t image_base;
    uint32_t file_alignment;
    uint64_t stack_reserve;
    uint32_t cli_flags;
    uint32_t strong_name_size;
} PeSettings;

static inline void pe_write_address_sized(const PeSettings *settings, Buffer *output,
                                          uint64_t value)
{
    if (settings->is_64_bit)
        buffer_u64(output, value);
    else
        buffer_u32(output, (uint32_t)value);
}

/* The settings that apply where ILAsm text has no directive. */
#define PE_DEFAULT_SETTINGS                         \
    ((PeSettings){.machine = PE_MACHINE_I386,       \
                  .characteristics = PE_EXECUTABLE, \
                  .dll_characteristics = 0x8540,    \
                  .subsystem = 3,                   \
                  .subsystem_major = 4,             \
                  .image_base = 0x400000,           \
                  .file_alignment = 0x200,          \
                  .stack_reserve = 0x100000,        \
                  .cli_flags = CLI_IL_ONLY})
