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
    uint32_t size, rva, file_offset;
} Section;

typedef struct ImageWriter {
    const ImageParts *parts;
    const PeSettings *settings;
    ImagePlan *plan;
    Section sections[SECTION_KINDS];
    uint32_t headers_size, next_rva, next_file_offset;
    PeRange directories[PE_DIRECTORY_COUNT];
    uint32_t stub_rva;
} ImageWriter;

/* Where the CLI header finds its parts. */
typedef struct CliRanges {
    PeRange metadata, resources, strong_name, fixups;
} CliRanges;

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
           import_addresses_size(settings) + PE_CLI_HEADER_SIZE;
}

static Section *start_section(ImageWriter *writer, SectionKind kind)
{
    writer->sections[kind] =
        (Section){.rva = writer->next_rva, .file_offset = writer->next_file_offset};
    return &writer->sections[kind];
}

static uint32_t size_in_file(const ImageWriter *writer, const Section *section)
{
    return ALIGN_UP(section->size, writer->settings->file_alignment);
}

static PeRange end_section(ImageWriter *writer, const Section *section)
{
    writer->next_rva += ALIGN_UP(section->size, section_alignment(writer->settings));
    writer->next_file_offset += size_in_file(writer, section);
    return (PeRange){section->size ? section->rva : 0, section->size};
}

static PeRange reserve(Section *section, size_t size)
{
    PeRange range = {size ? section->rva + section->size : 0, (uint32_t)size};
    section->size += range.size;
    return range;
}

static PeRange place_bulk(ImageWriter *writer, Section *section, BulkPart part, uint32_t alignment)
{
    size_t size = writer->parts->bulk[part].size;
    if (size)
        section->size = ALIGN_UP(section->size, alignment);
    writer->plan->bulk_offsets[part] = section->file_offset + section->size;
    return reserve(section, size);
}

/* A run begins at a multiple of eight, so that aligning within its buffer aligns in the image. */
static ImageRun *start_run(ImageWriter *writer, RunKind kind, const Section *section)
{
    uint32_t start = section->size / 8 * 8;
    ImageRun *run = &writer->plan->runs[kind];
    *run = (ImageRun){.rva = section->rva + start, .file_offset = section->file_offset + start};
    buffer_fill(&run->bytes, 0, section->size - start);
    return run;
}

static void end_run(const ImageRun *run, Section *section)
{
    section->size = run->rva - section->rva + (uint32_t)run->bytes.size;
}

static void write_range(Buffer *output, PeRange range)
{
    buffer_u32(output, range.rva);
    buffer_u32(output, range.size);
}

static void write_cli_header(ImageWriter *writer, ImageRun *run, const CliRanges *ranges)
{
    Buffer *header = &run->bytes;
    writer->directories[PE_DIRECTORY_CLI] =
        (PeRange){run->rva + (uint32_t)header->size, PE_CLI_HEADER_SIZE};
    buffer_u32(header, PE_CLI_HEADER_SIZE);
    buffer_u32(header, 0x00050002); /* Version 2.5. */
    write_range(header, ranges->metadata);
    buffer_u32(header, writer->settings->cli_flags);
    buffer_u32(header, writer->parts->entry_point);
    write_range(header, ranges->resources);
    write_range(header, ranges->strong_name);
    write_range(header, (PeRange){0}); /* Code manager table. */
    write_range(header, ranges->fixups);
}

/* Returns where the vtable fixups lie. */
static PeRange write_directories(ImageWriter *writer, Section *text, ImageRun *head)
{
    ImageRun *run = start_run(writer, RUN_DIRECTORIES, text);
    writer->directories[PE_DIRECTORY_DEBUG] =
        debug_directory_write(&writer->parts->debug, &run->bytes, run->rva, run->file_offset);
    NativeTarget native = {writer->settings,
                           &run->bytes,
                           run->rva,
                           writer->directories,
                           .import_addresses = head->bytes.data,
                           .import_addresses_rva = head->rva};
    native_parts_write(writer->parts->native, &native);
    writer->stub_rva = native.entry_point;
    end_run(run, text);
    return native.fixups;
}

static void write_text_section(ImageWriter *writer)
{
    Section *text = start_section(writer, SECTION_TEXT);
    ImageRun *head = start_run(writer, RUN_CLI_HEADER, text);
    buffer_fill(&head->bytes, 0, import_addresses_size(writer->settings));
    reserve(text, head->bytes.size + PE_CLI_HEADER_SIZE);
    place_bulk(writer, text, BULK_CODE, 4);
    CliRanges ranges = {.metadata = place_bulk(writer, text, BULK_METADATA, 4)};
    ranges.resources = place_bulk(writer, text, BULK_RESOURCES, 4);
    ranges.strong_name = reserve(text, writer->settings->strong_name_size);
    ranges.fixups = write_directories(writer, text, head);
    uint32_t alignment = MAXIMUM(writer->parts->constant_data_alignment, 8);
    writer->plan->constant_data_rva = text->rva + ALIGN_UP(text->size, alignment);
    place_bulk(writer, text, BULK_CONSTANT_DATA, alignment);
    write_cli_header(writer, head, &ranges);
    end_section(writer, text);
}

static void write_sections(ImageWriter *writer)
{
    Section *data = start_section(writer, SECTION_DATA);
    place_bulk(writer, data, BULK_WRITABLE_DATA, 1);
    end_section(writer, data);

    write_text_section(writer);

    Section *resources = start_section(writer, SECTION_RESOURCES);
    ImageRun *run = start_run(writer, RUN_WIN32_RESOURCES, resources);
    win32_resources_to_section(writer->parts->win32_resources, &run->bytes, run->rva);
    end_run(run, resources);
    writer->directories[PE_DIRECTORY_RESOURCES] = end_section(writer, resources);

    Section *relocations = start_section(writer, SECTION_RELOCATIONS);
    run = start_run(writer, RUN_RELOCATIONS, relocations);
    if (!(writer->settings->characteristics & PE_RELOCATIONS_STRIPPED))
        native_parts_write_relocations(writer->parts->native, writer->settings, &run->bytes);
    end_run(run, relocations);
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
    uint64_t stack_commit = settings->is_64_bit ? 0x4000 : 0x1000;
    uint64_t stack_and_heap[] = {settings->stack_reserve,
                                 MINIMUM(settings->stack_reserve, stack_commit), 0x100000,
                                 settings->is_64_bit ? 0x2000 : 0x1000};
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
    buffer_u32(file, section->size);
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
        count += writer->sections[kind].size > 0;
    return count;
}

static void write_headers(ImageWriter *writer, Buffer *file)
{
    write_dos_header(file);
    buffer_u32(file, PE_SIGNATURE);
    buffer_u16(file, writer->settings->machine);
    buffer_u16(file, count_sections(writer));
    buffer_fill(file, 0, 12); /* Time stamp and symbol table. */
    buffer_u16(file, writer->settings->is_64_bit ? 240 : 224);
    buffer_u16(file, writer->settings->characteristics);
    write_optional_header(writer, file);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++)
        if (writer->sections[kind].size)
            write_section_header(writer, kind, file);
}

void image_plan_init(ImagePlan *plan, const ImageParts *parts)
{
    *plan = (ImagePlan){0};
    ImageWriter writer = {.parts = parts, .settings = &parts->settings, .plan = plan};
    uint32_t room = parts->bulk[BULK_WRITABLE_DATA].size ? 2 * ROOM_FOR_HEADERS : ROOM_FOR_HEADERS;
    writer.next_file_offset = writer.headers_size = ALIGN_UP(room, parts->settings.file_alignment);
    writer.next_rva = image_writable_data_rva(&parts->settings);
    write_sections(&writer);
    write_headers(&writer, &plan->runs[RUN_HEADERS].bytes);
    plan->file_size = writer.next_file_offset;
}

void image_plan_deinit(ImagePlan *plan)
{
    for (RunKind kind = 0; kind < RUN_KINDS; kind++)
        buffer_deinit(&plan->runs[kind].bytes);
}

void image_write(const ImageParts *parts, Buffer *file)
{
    CLEANUP(image_plan_deinit) ImagePlan plan;
    image_plan_init(&plan, parts);
    buffer_fill(file, 0, plan.file_size);
    for (RunKind kind = 0; kind < RUN_KINDS; kind++)
        buffer_overwrite(file, plan.runs[kind].file_offset, buffer_span(&plan.runs[kind].bytes));
    for (BulkPart part = 0; part < BULK_PART_COUNT; part++)
        buffer_overwrite(file, plan.bulk_offsets[part], parts->bulk[part]);
}
