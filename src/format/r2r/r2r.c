/* The header of a ReadyToRun image, and the modules that its tables number. */
#include "format/r2r/parts.h"

enum {
    VERSION_OFFSET = 4,
    OLDEST_VERSION = 9,
    NEWEST_VERSION = 16,
    COMPONENT_SIZE = 16,
    COMPONENT_HEADER_OFFSET = 8,

    /* Limits on lists that are searched repeatedly. Real images have a few tens of sections, and a
     * few import groups. */
    MOST_SECTIONS = 256,
    MOST_IMPORT_GROUPS = 256,
    MOST_COMPONENTS = 4096,

    EFFORT_FOR_LONG_NAMES = 1 << 24, /* The base budget. Each byte of the image adds one. */
    LONGEST_ASSEMBLY_NAME = 255,     /* An assembly's name is also a file name. */
};

static const struct {
    uint32_t number;
    const char *name;
} known_sections[] = {
#define R2R_SECTION(id, number, name) {number, name},
#include "format/r2r/r2r.def"
};

void r2r_note_damage(R2rImage *image, R2rSection section, bool is_damaged)
{
    if (is_damaged && !image->damaged)
        image->damaged = known_sections[section].name;
}

static void read_sections(R2rImage *image, Cursor *header, Span sections[R2R_SECTION_COUNT])
{
    uint32_t count = cursor_u32(header);
    if (count > MOST_SECTIONS)
        cursor_fail(header);
    while (count-- > 0 && !header->failed) {
        uint32_t number = cursor_u32(header), rva = cursor_u32(header), size = cursor_u32(header);
        for (R2rSection section = 0; section < R2R_SECTION_COUNT; section++)
            if (known_sections[section].number == number)
                r2r_note_damage(image, section,
                                !image_range(&image->pe, (PeRange){rva, size}, &sections[section]));
    }
}

static Span up_to_zero(Span text)
{
    return span_split(&text, 0);
}

unsigned r2r_runtime_version(const R2rImage *image)
{
    return image->major == OLDEST_VERSION   ? 8
           : image->major == 10             ? 9
           : image->major == NEWEST_VERSION ? 10
                                            : 0;
}

static bool is_known_version(const R2rImage *image)
{
    return OLDEST_VERSION <= image->major && image->major <= NEWEST_VERSION;
}

bool r2r_init(R2rImage *image, Span bytes, Error *error)
{
    *image = (R2rImage){.long_names.allowed = EFFORT_FOR_LONG_NAMES + bytes.size};
    if (!image_init(&image->pe, bytes, error))
        return false;
    if (!image->pe.ready_to_run_header.size)
        return FAIL(error, "it holds no precompiled (ReadyToRun) code");
    Cursor header = cursor_at(image->pe.ready_to_run_header, VERSION_OFFSET);
    image->major = cursor_u16(&header);
    image->minor = cursor_u16(&header);
    image->flags = cursor_u32(&header);
    image->target = image_target(&image->pe);
    read_sections(image, &header, image->sections);
    image->compiler = up_to_zero(image->sections[R2R_COMPILER]);
    image->owner = up_to_zero(image->sections[R2R_OWNER]);
    if (!is_known_version(image)) {
        memset(image->sections, 0, sizeof image->sections);
        return true;
    }
    if (header.failed)
        return FAIL(error, "the ReadyToRun header counts more sections than it has, or than %d",
                    MOST_SECTIONS);
    if (r2r_component_count(image) > MOST_COMPONENTS)
        return FAIL(error, "a composite image may have at most %d components", MOST_COMPONENTS);
    r2r_note_damage(image, R2R_IMPORTS,
                    image->sections[R2R_IMPORTS].size >
                        (size_t)MOST_IMPORT_GROUPS * R2R_IMPORT_GROUP_SIZE);
    return r2r_check(image, error);
}

void r2r_deinit(R2rImage *image)
{
    metadata_deinit(&image->own.metadata);
    metadata_deinit(&image->manifest.metadata);
    vector_deinit(&image->codes);
    vector_deinit(&image->with_cold_parts);
    map_deinit(&image->guards);
    vector_deinit(&image->inlinings);
}

bool r2r_check(const R2rImage *image, Error *error)
{
    if (!is_known_version(image))
        return FAIL(error,
                    "ReadyToRun version %u.%u is %s than ilk knows: it reads versions %d "
                    "(.NET 8) to %d (.NET 10)",
                    image->major, image->minor, image->major > NEWEST_VERSION ? "newer" : "older",
                    OLDEST_VERSION, NEWEST_VERSION);
    return !image->damaged || FAIL(error, "the ReadyToRun %s is damaged", image->damaged);
}

const char *r2r_kind(const R2rImage *image)
{
    return r2r_component_count(image) ? "composite"
           : image->owner.size        ? "component"
                                      : "precompiled";
}

uint32_t r2r_component_count(const R2rImage *image)
{
    return (uint32_t)(image->sections[R2R_COMPONENTS].size / COMPONENT_SIZE);
}

uint32_t r2r_component_module(uint32_t component)
{
    return component + 2;
}

bool r2r_component_matches(const R2rImage *image, uint32_t component, const Metadata *metadata)
{
    Guid build = metadata_guid(metadata, MODULE_MVID, 1);
    Span recorded = span_skip(image->sections[R2R_BUILDS], component * sizeof build);
    return span_starts_with(recorded, span_make(&build, sizeof build));
}

Span r2r_component_section(R2rImage *image, uint32_t component, R2rSection section, size_t *taken)
{
    Cursor entry = cursor_at(image->sections[R2R_COMPONENTS],
                             (uint64_t)component * COMPONENT_SIZE + COMPONENT_HEADER_OFFSET);
    uint32_t rva = cursor_u32(&entry), size = cursor_u32(&entry);
    Span bytes = {0}, sections[R2R_SECTION_COUNT] = {0};
    bool is_within = image_range(&image->pe, (PeRange){rva, size}, &bytes);
    Cursor header = cursor_at(bytes, sizeof image->flags);
    read_sections(image, &header, sections);
    *taken += sections[section].size;
    r2r_note_damage(image, R2R_COMPONENTS,
                    !is_within || header.failed || *taken > image->pe.bytes.size);
    return image->damaged ? (Span){0} : sections[section];
}

static const Metadata *read_once(R2rImage *image, R2rLazyMetadata *lazy, Span bytes,
                                 const char *name)
{
    Error error;
    if (!lazy->is_read && bytes.size && !metadata_init(&lazy->metadata, bytes, &error)) {
        metadata_deinit(&lazy->metadata);
        image->damaged = name;
    }
    lazy->is_read = true;
    return &lazy->metadata;
}

static const Metadata *own_metadata(R2rImage *image)
{
    return read_once(image, &image->own, image->pe.metadata, "image's metadata");
}

static const Metadata *manifest(R2rImage *image)
{
    return read_once(image, &image->manifest, image->sections[R2R_MANIFEST],
                     known_sections[R2R_MANIFEST].name);
}

/* Modules are numbered in this order: the image's own, its AssemblyRefs, the manifest, and the
 * manifest's AssemblyRefs. A composite has no module of its own, and its 0 is the core library. */
static uint32_t manifest_module(R2rImage *image)
{
    return r2r_component_count(image) ? 1 : own_metadata(image)->rows[TABLE_ASSEMBLY_REF] + 1;
}

static Span whole_module_name(R2rImage *image, uint32_t module)
{
    if (!module)
        return r2r_component_count(image) ? R2R_CORE_LIBRARY
                                          : metadata_string(own_metadata(image), ASSEMBLY_NAME, 1);
    uint32_t border = manifest_module(image);
    return module < border ? metadata_string(own_metadata(image), ASSEMBLY_REF_NAME, module)
                           : metadata_string(manifest(image), ASSEMBLY_REF_NAME, module - border);
}

Span r2r_assembly_name(Span name)
{
    return span_make(name.data, MINIMUM(name.size, LONGEST_ASSEMBLY_NAME));
}

Span r2r_module_name(R2rImage *image, uint32_t module)
{
    return r2r_assembly_name(whole_module_name(image, module));
}

/* The manifest's MemberRefs have other ways of naming an assembly. */
bool r2r_may_hold_code_of(R2rImage *image, Span name)
{
    if (manifest(image)->rows[TABLE_MEMBER_REF])
        return true;
    uint32_t last = manifest_module(image) + manifest(image)->rows[TABLE_ASSEMBLY_REF];
    for (uint32_t module = 0; module <= last; module++)
        if (span_equal(r2r_module_name(image, module), r2r_assembly_name(name)))
            return true;
    return false;
}

bool r2r_depends_on_build(const R2rImage *image, Guid mvid)
{
    for (Span builds = image->sections[R2R_BUILDS]; builds.size;
         builds = span_skip(builds, sizeof mvid))
        if (!guid_is_null(mvid) && span_starts_with(builds, MAP_KEY(mvid)))
            return true;
    return false;
}

const Metadata *r2r_module_metadata(R2rImage *image, uint32_t module)
{
    if (!module && !r2r_component_count(image))
        return own_metadata(image);
    if (module == manifest_module(image))
        return manifest(image);
    Span name = r2r_module_name(image, module);
    return image->finder.find && name.size ? image->finder.find(image->finder.context, name) : NULL;
}
