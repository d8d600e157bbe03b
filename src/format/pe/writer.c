#include "format/pe/writer.h"

enum {
    LEAST_SECTION_ALIGNMENT = 0x2000,
    PE_HEADER_OFFSET = 0x80,
    ROOM_FOR_HEADERS = 0x200, /* Enough for three sections. Writable data can add a fourth. */
};

typedef enum SectionKind {
    SECTION_DATA,
    SECTION_TEXT,
    SECTION_RESOURCES,
    SECTION_RELOCATIONS,
    SECTION_KINDS
} SectionKind;

static const struct {
    char name[8];
    uint32_t flags;
} section_kinds[SECTION_KINDS] = {
    {".sdata", 0x40000040 | PE_SECTION_WRITABLE},
    {".text", 0x60000020},
    {".rsrc", 0x40000040},
    {".reloc", 0x42000040},
};

typedef struct Section {
    Buffer bytes;
    uint32_t rva, file_offset;
} Section;

typedef struct ImageWriter {
    const ImageParts *parts;
    const PeSettings *settings;
    Section sections[SECTION_KINDS];
    uint32_t headers_size, next_rva, next_file_offset;
    PeRange directories[PE_DIRECTORY_COUNT];
    uint32_t stub_rva;
    ImagePlaces places;
} ImageWriter;

static uint32_t section_alignment(const PeSettings *settings)
{
    return MAXIMUM(settings->file_alignment, LEAST_SECTION_ALIGNMENT);
}

uint32_t image_writable_data_rva(const PeSettings *settings)
{
    return section_alignment(settings);
}

uint32_t image_code_rva(const PeSettings *settings, size_t writable_data_size)
{
    return image_writable_data_rva(settings) +
           (uint32_t)ALIGN_UP(writable_data_size, section_alignment(settings)) +
           IMAGE_CONTENT_ALIGNMENT;
}

static Section *start_section(ImageWriter *writer, SectionKind kind)
{
    writer->sections[kind] =
        (Section){.rva = writer->next_rva, .file_offset = writer->next_file_offset};
    return &writer->sections[kind];
}

static uint32_t size_in_file(const ImageWriter *writer, const Section *section)
{
    return (uint32_t)ALIGN_UP(section->bytes.size, writer->settings->file_alignment);
}

static PeRange end_section(ImageWriter *writer, const Section *section)
{
    writer->next_rva +=
        (uint32_t)ALIGN_UP(section->bytes.size, section_alignment(writer->settings));
    writer->next_file_offset += size_in_file(writer, section);
    return (PeRange){section->bytes.size ? section->rva : 0, (uint32_t)section->bytes.size};
}

static uint32_t next_rva_in(const Section *section)
{
    return section->rva + (uint32_t)section->bytes.size;
}

static PeRange append_part(Section *section, Span bytes)
{
    buffer_align(&section->bytes, 8);
    PeRange range = {bytes.size ? next_rva_in(section) : 0, (uint32_t)bytes.size};
    buffer_add(&section->bytes, bytes);
    return range;
}

static void write_range(Buffer *output, PeRange range)
{
    buffer_u32(output, range.rva);
    buffer_u32(output, range.size);
}

static void write_cli_header(ImageWriter *writer, Section *text, PeRange metadata,
                             PeRange resources, PeRange strong_name, PeRange fixups)
{
    CLEANUP(buffer_deinit) Buffer header = {0};
    buffer_u32(&header, PE_CLI_HEADER_SIZE);
    buffer_u32(&header, 0x00050002); /* Version 2.5. */
    write_range(&header, metadata);
    buffer_u32(&header, writer->settings->cli_flags);
    buffer_u32(&header, writer->parts->entry_point);
    write_range(&header, resources);
    write_range(&header, strong_name);
    write_range(&header, (PeRange){0}); /* Code manager table. */
    write_range(&header, fixups);
    memcpy(text->bytes.data + IMPORT_ADDRESSES_ROOM, header.data, header.size);
    writer->directories[PE_DIRECTORY_CLI] =
        (PeRange){text->rva + IMPORT_ADDRESSES_ROOM, PE_CLI_HEADER_SIZE};
}

static void write_text_section(ImageWriter *writer)
{
    const ImageParts *parts = writer->parts;
    Section *text = start_section(writer, SECTION_TEXT);
    buffer_fill(&text->bytes, 0, IMAGE_CONTENT_ALIGNMENT);
    buffer_add(&text->bytes, parts->code);
    PeRange metadata = append_part(text, parts->metadata);
    PeRange resources = append_part(text, parts->managed_resources);
    buffer_align(&text->bytes, 8);
    uint32_t signature_size = writer->settings->strong_name_size;
    PeRange strong_name = {signature_size ? next_rva_in(text) : 0, signature_size};
    writer->places.metadata = text->file_offset + metadata.rva - text->rva;
    writer->places.strong_name = text->file_offset + text->bytes.size;
    buffer_fill(&text->bytes, 0, signature_size);

    writer->directories[PE_DIRECTORY_DEBUG] =
        debug_directory_write(&parts->debug, &text->bytes, text->rva, text->file_offset);
    NativeTarget native = {writer->settings, &text->bytes, text->rva,
                           .directories = writer->directories};
    native_parts_write(parts->native, &native);
    writer->stub_rva = native.entry_point;
    write_cli_header(writer, text, metadata, resources, strong_name, native.fixups);
    end_section(writer, text);
}

static void write_sections(ImageWriter *writer)
{
    Section *data = start_section(writer, SECTION_DATA);
    buffer_add(&data->bytes, writer->parts->writable_data);
    end_section(writer, data);

    write_text_section(writer);

    Section *resources = start_section(writer, SECTION_RESOURCES);
    win32_resources_to_section(writer->parts->win32_resources, &resources->bytes, resources->rva);
    writer->directories[PE_DIRECTORY_RESOURCES] = end_section(writer, resources);

    Section *relocations = start_section(writer, SECTION_RELOCATIONS);
    if (!(writer->settings->characteristics & PE_RELOCATIONS_STRIPPED))
        native_parts_write_relocations(writer->parts->native, writer->settings,
                                       &relocations->bytes);
    writer->directories[PE_DIRECTORY_RELOCATIONS] = end_section(writer, relocations);
}

/* ECMA-335 II.25.2.1. */
static void write_dos_header(Buffer *file)
{
    static const uint16_t fields[] = {PE_DOS_MAGIC, 0x90, 3, 0, 4,   0, 0xFFFF, 0,
                                      0xB8,         0,    0, 0, 0x40};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        buffer_u16(file, fields[i]);
    buffer_fill(file, 0, PE_SIGNATURE_POINTER - file->size);
    buffer_u32(file, PE_HEADER_OFFSET);
    buffer_add(file, SPAN("\x0E\x1F\xBA\x0E\x00\xB4\x09\xCD\x21\xB8\x01\x4C\xCD\x21"
                          "This program cannot be run in DOS mode.\r\r\n$"));
    buffer_align(file, PE_HEADER_OFFSET);
}

/* ECMA-335 II.25.2.3. */
static void write_optional_header(const ImageWriter *writer, Buffer *file)
{
    const PeSettings *settings = writer->settings;
    const Section *text = &writer->sections[SECTION_TEXT];
    buffer_u16(file, settings->is_64_bit ? PE_MAGIC_64 : PE_MAGIC_32);
    buffer_u16(file, 48); /* The linker version that .NET compilers give. */
    buffer_u32(file, size_in_file(writer, text));
    buffer_u64(file, writer->next_file_offset - writer->headers_size - size_in_file(writer, text));
    buffer_u32(file, writer->stub_rva);
    buffer_u32(file, text->rva);
    if (!settings->is_64_bit)
        buffer_u32(file, writer->sections[SECTION_RESOURCES].rva);

    pe_write_address_sized(settings, file, settings->image_base);
    buffer_u32(file, section_alignment(settings));
    buffer_u32(file, settings->file_alignment);
    buffer_u64(file, 4); /* System version 4.0, image version 0.0. */
    buffer_u16(file, settings->subsystem_major);
    buffer_u16(file, settings->subsystem_minor);
    buffer_u32(file, 0);
    buffer_u32(file, writer->next_rva);
    buffer_u32(file, writer->headers_size);
    buffer_u32(file, 0); /* Checksum. */
    buffer_u16(file, settings->subsystem);
    buffer_u16(file, settings->dll_characteristics);
    uint64_t stack_and_heap[] = {settings->stack_reserve, MINIMUM(settings->stack_reserve, 0x1000),
                                 0x100000, 0x1000};
    for (size_t i = 0; i < COUNT_OF(stack_and_heap); i++)
        pe_write_address_sized(settings, file, stack_and_heap[i]);
    buffer_u32(file, 0);
    buffer_u32(file, PE_DIRECTORY_COUNT);
    for (size_t i = 0; i < PE_DIRECTORY_COUNT; i++)
        write_range(file, writer->directories[i]);
}

static void write_section_header(const ImageWriter *writer, SectionKind kind, Buffer *file)
{
    const Section *section = &writer->sections[kind];
    buffer_add(file, span_make(section_kinds[kind].name, sizeof section_kinds[kind].name));
    buffer_u32(file, (uint32_t)section->bytes.size);
    buffer_u32(file, section->rva);
    buffer_u32(file, size_in_file(writer, section));
    buffer_u32(file, section->file_offset);
    buffer_fill(file, 0, 12);
    buffer_u32(file, section_kinds[kind].flags);
}

static unsigned count_sections(const ImageWriter *writer)
{
    unsigned count = 0;
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        count += writer->sections[kind].bytes.size > 0;
    return count;
}

static void write_headers(ImageWriter *writer, Buffer *file)
{
    write_dos_header(file);
    buffer_u32(file, PE_SIGNATURE);
    buffer_u16(file, writer->settings->machine);
    buffer_u16(file, count_sections(writer));
    writer->places.time_stamp = file->size;
    buffer_fill(file, 0, 12);
    buffer_u16(file, writer->settings->is_64_bit ? 240 : 224);
    buffer_u16(file, writer->settings->characteristics);
    write_optional_header(writer, file);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        if (writer->sections[kind].bytes.size)
            write_section_header(writer, kind, file);
    writer->places.headers_end = file->size;
    writer->places.sections_start = writer->headers_size;
    buffer_fill(file, 0, writer->headers_size - file->size);
}

ImagePlaces image_write(const ImageParts *parts, Buffer *file)
{
    ImageWriter writer = {.parts = parts, .settings = &parts->settings};
    uint32_t room = parts->writable_data.size ? 2 * ROOM_FOR_HEADERS : ROOM_FOR_HEADERS;
    writer.next_file_offset = writer.headers_size = ALIGN_UP(room, parts->settings.file_alignment);
    writer.next_rva = image_writable_data_rva(&parts->settings);
    write_sections(&writer);
    write_headers(&writer, file);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        buffer_add(file, buffer_span(&writer.sections[kind].bytes));
        buffer_align(file, parts->settings.file_alignment);
        buffer_deinit(&writer.sections[kind].bytes);
    }
    return writer.places;
}
