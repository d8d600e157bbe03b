#include "format/pe/image.h"

#include "base/cursor.h"

enum {
    MOST_SECTIONS = 256, /* Bounds the linear search that resolves each RVA. */
    READY_TO_RUN_SIGNATURE = 0x525452,
    READY_TO_RUN_FLAGS_OFFSET = 8,
    READY_TO_RUN_PLATFORM_NEUTRAL = 1,
};

size_t image_section_count(const Image *image)
{
    return image->section_headers.size / PE_SECTION_HEADER_SIZE;
}

ImageSection image_section(const Image *image, size_t index)
{
    const uint8_t *fields = image->section_headers.data + index * PE_SECTION_HEADER_SIZE + 8;
    Span padded_name = span_make(fields - 8, 8);
    return (ImageSection){span_split(&padded_name, 0), load_u32(fields),
                          load_u32(fields + 4),        load_u32(fields + 8),
                          load_u32(fields + 12),       load_u32(fields + 28)};
}

size_t image_loaded_end(const Image *image)
{
    size_t end =
        (size_t)(image->section_headers.data - image->bytes.data) + image->section_headers.size;
    for (size_t i = 0; i < image_section_count(image); i++) {
        ImageSection section = image_section(image, i);
        if (section.file_size)
            end = MAXIMUM(end, (size_t)section.file_offset + section.file_size);
    }
    return end;
}

size_t image_section_at_offset(const Image *image, size_t offset)
{
    size_t index = 0;
    while (index < image_section_count(image) && offset - image_section(image, index).file_offset >=
                                                     image_section(image, index).file_size)
        index++;
    return index;
}

uint32_t image_rva_of(const Image *image, size_t offset)
{
    size_t index = image_section_at_offset(image, offset);
    if (index == image_section_count(image))
        return 0;
    ImageSection section = image_section(image, index);
    return section.rva + (uint32_t)(offset - section.file_offset);
}

static ImageSection section_holding(const Image *image, uint32_t rva)
{
    for (size_t i = 0; i < image_section_count(image); i++) {
        ImageSection section = image_section(image, i);
        if (rva >= section.rva &&
            rva - section.rva < MAXIMUM(section.memory_size, section.file_size))
            return section;
    }
    return (ImageSection){.rva = rva};
}

Span image_from_rva(const Image *image, uint32_t rva)
{
    ImageSection section = section_holding(image, rva);
    Span data;
    if (!span_slice(image->bytes, section.file_offset, section.file_size, &data))
        return (Span){0};
    return span_skip(data, rva - section.rva);
}

uint32_t image_zeros_after(const Image *image, uint32_t rva)
{
    ImageSection section = section_holding(image, rva);
    uint32_t start = MAXIMUM(section.file_size, rva - section.rva);
    return section.memory_size > start ? section.memory_size - start : 0;
}

bool image_is_writable(const Image *image, uint32_t rva)
{
    return section_holding(image, rva).flags & PE_SECTION_WRITABLE;
}

bool image_range(const Image *image, PeRange range, Span *bytes)
{
    return span_slice(image_from_rva(image, range.rva), 0, range.rva ? range.size : 0, bytes);
}

static PeRange read_range(Cursor *cursor)
{
    uint32_t rva = cursor_u32(cursor);
    return (PeRange){rva, cursor_u32(cursor)};
}

static bool read_optional_header(Image *image, Span bytes, Error *error)
{
    PeSettings *settings = &image->settings;
    Cursor header = cursor_over(bytes);
    uint16_t magic = cursor_u16(&header);
    if (magic != PE_MAGIC_32 && magic != PE_MAGIC_64)
        return FAIL_AS(ERROR_NOT_AN_ASSEMBLY, error,
                       "not an assembly: its PE header has the unknown magic 0x%x", magic);
    bool wide = settings->is_64_bit = magic == PE_MAGIC_64;

    cursor_skip(&header, wide ? 22 : 26); /* Linker version, sizes, entry point, bases. */
    settings->image_base = wide ? cursor_u64(&header) : cursor_u32(&header);
    cursor_skip(&header, 4); /* Section alignment. */
    settings->file_alignment = cursor_u32(&header);
    cursor_skip(&header, 8); /* System and image versions. */
    settings->subsystem_major = cursor_u16(&header);
    settings->subsystem_minor = cursor_u16(&header);
    cursor_skip(&header, 16); /* Sizes and checksum. */
    settings->subsystem = cursor_u16(&header);
    settings->dll_characteristics = cursor_u16(&header);
    settings->stack_reserve = wide ? cursor_u64(&header) : cursor_u32(&header);
    cursor_skip(&header, wide ? 28 : 16); /* Stack commit, heap sizes, loader flags. */
    uint32_t directory_count = cursor_u32(&header);
    for (uint32_t i = 0; i < directory_count && i < PE_DIRECTORY_COUNT; i++)
        image->directories[i] = read_range(&header);
    return !header.failed || FAIL(error, "the PE optional header is too short for its fields");
}

static bool check_section_bounds(const Image *image, Error *error)
{
    return image_loaded_end(image) <= image->bytes.size ||
           FAIL(error, "the file is cut short: it has %zu bytes, and its sections need %zu",
                image->bytes.size, image_loaded_end(image));
}

static bool read_pe_headers(Image *image, Error *error)
{
    Cursor file = cursor_over(image->bytes);
    if (cursor_u16(&file) != PE_DOS_MAGIC)
        return FAIL_AS(ERROR_NOT_AN_ASSEMBLY, error, "not an assembly: %s",
                       image->bytes.size ? "it does not start with \"MZ\"" : "the file is empty");
    Cursor pointer = cursor_at(image->bytes, PE_SIGNATURE_POINTER);
    file = cursor_at(image->bytes, cursor_u32(&pointer));
    if (cursor_u32(&file) != PE_SIGNATURE && !file.failed && !pointer.failed)
        return FAIL_AS(ERROR_NOT_AN_ASSEMBLY, error, "not an assembly: it has no PE signature");

    image->file_header = span_skip(image->bytes, file.offset);
    image->settings.machine = cursor_u16(&file);
    size_t sections = cursor_u16(&file);
    cursor_skip(&file, 12); /* Time stamp and symbol table. */
    size_t optional_size = cursor_u16(&file);
    image->settings.characteristics = cursor_u16(&file);
    image->optional_header = cursor_span(&file, optional_size);
    image->section_headers = cursor_span(&file, sections * PE_SECTION_HEADER_SIZE);
    if (file.failed || pointer.failed)
        return FAIL(error, "the file is cut short: its %zu bytes end within the PE headers",
                    image->bytes.size);
    if (sections > MOST_SECTIONS)
        return FAIL(error, "the image has %zu sections, and at most %d are read", sections,
                    MOST_SECTIONS);
    return read_optional_header(image, image->optional_header, error);
}

static bool read_part(const Image *image, PeRange range, const char *name, Span *part, Error *error)
{
    return image_range(image, range, part) ||
           FAIL(error, "the %s (0x%x bytes at RVA 0x%x) lies outside the file's sections", name,
                range.size, range.rva);
}

/* ECMA-335 II.25.3.3. */
static bool read_cli_header(Image *image, Error *error)
{
    PeRange range = {image->directories[PE_DIRECTORY_CLI].rva, PE_CLI_HEADER_SIZE};
    if (!range.rva)
        return FAIL_AS(ERROR_NOT_AN_ASSEMBLY, error,
                       "not an assembly: it is a native image, with no CLI header");
    Span bytes;
    if (!read_part(image, range, "CLI header", &bytes, error))
        return false;

    Cursor header = cursor_at(bytes, 8);
    PeRange metadata = read_range(&header);
    image->settings.cli_flags = cursor_u32(&header);
    image->entry_point = cursor_u32(&header);
    PeRange resources = read_range(&header), strong_name = read_range(&header);
    cursor_skip(&header, 8); /* Code manager table. */
    PeRange fixups = read_range(&header);
    cursor_skip(&header, 8); /* Export address table jumps. */
    Span native;
    if (image_range(image, read_range(&header), &native) && native.size >= 16 &&
        load_u32(native.data) == READY_TO_RUN_SIGNATURE)
        image->ready_to_run_header = native;

    image->settings.strong_name_size = strong_name.rva ? strong_name.size : 0;
    return read_part(image, metadata, "metadata", &image->metadata, error) &&
           read_part(image, resources, "resource area", &image->managed_resources, error) &&
           read_part(image, strong_name, "strong name", &image->strong_name, error) &&
           read_part(image, fixups, "vtable fixup table", &image->vtable_fixups, error);
}

bool image_is_native(Span bytes)
{
    Image image = {.bytes = bytes};
    Error ignored;
    return read_pe_headers(&image, &ignored) && !image.directories[PE_DIRECTORY_CLI].rva;
}

bool image_init(Image *image, Span bytes, Error *error)
{
    *image = (Image){.bytes = bytes};
    return read_pe_headers(image, error) && check_section_bounds(image, error) &&
           read_cli_header(image, error);
}

static const char *cpu_name(uint16_t machine)
{
    static const struct {
        uint16_t machine;
        const char *name;
    } cpus[] = {
        {PE_MACHINE_I386, "x86"},        {PE_MACHINE_ARM, "arm"},
        {PE_MACHINE_AMD64, "x64"},       {PE_MACHINE_ARM64, "arm64"},
        {PE_MACHINE_RISCV64, "riscv64"}, {PE_MACHINE_LOONGARCH64, "loongarch64"},
    };
    for (size_t i = 0; i < COUNT_OF(cpus); i++)
        if (cpus[i].machine == machine)
            return cpus[i].name;
    return NULL;
}

/* In a ReadyToRun image, the Machine field is XORed with a constant for the operating system. */
ImageTarget image_target(const Image *image)
{
    static const struct {
        uint16_t mask;
        const char *name;
    } systems[] = {{0, "windows"},      {0x7B79, "linux"},  {0x4644, "osx"},
                   {0xADC4, "freebsd"}, {0x1993, "netbsd"}, {0x1992, "solaris"}};
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        uint16_t machine = image->settings.machine ^ systems[i].mask;
        if (cpu_name(machine))
            return (ImageTarget){machine, systems[i].name, cpu_name(machine)};
    }
    return (ImageTarget){image->settings.machine, "unknown", "unknown"};
}

PeSettings image_il_only_settings(const Image *image)
{
    PeSettings settings = image->settings, defaults = PE_DEFAULT_SETTINGS;
    settings.cli_flags &= ~(uint32_t)CLI_NATIVE_ENTRY_POINT;
    settings.strong_name_size = MINIMUM(settings.strong_name_size, PE_LARGEST_STRONG_NAME);
    if (!pe_file_alignment_is_valid(settings.file_alignment))
        settings.file_alignment = defaults.file_alignment;
    if (!image->ready_to_run_header.size)
        return settings;
    settings.machine = image_target(image).machine;
    if (load_u32(image->ready_to_run_header.data + READY_TO_RUN_FLAGS_OFFSET) &
        READY_TO_RUN_PLATFORM_NEUTRAL) {
        settings.machine = PE_MACHINE_I386;
        settings.is_64_bit = false;
    }
    settings.cli_flags = (settings.cli_flags & ~(uint32_t)CLI_IL_LIBRARY) | CLI_IL_ONLY;
    settings.image_base = defaults.image_base;
    settings.file_alignment = defaults.file_alignment;
    settings.stack_reserve = defaults.stack_reserve;
    return settings;
}

bool image_is_signed(const Image *image)
{
    return span_trim_zeros(image->strong_name).size;
}
