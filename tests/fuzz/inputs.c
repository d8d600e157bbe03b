#include "inputs.h"

#include "cli/output/diagnostics.h"
#include "format/pdb/windows/streams.h"
#include "harness.h"
#include "sandbox.h"
#include "text/asm/assemble.h"

/* They stay open from the first run on. */
static VECTOR(Module) images;

static void open_images(void)
{
    static Arena arena;
    CLEANUP(vector_deinit) Paths paths = {0};
    if (!folder_list(fixture_path("images"), &arena, &paths) || !paths.count)
        finding("the fixtures have no images");
    VECTOR_EACH (path, &paths) {
        Error error;
        VECTOR_PUSH(&images, (Module){0});
        if (!module_init(VECTOR_LAST(&images), *path, &error))
            finding("%s", error.message);
    }
}

static const Module *image_for(Span id)
{
    if (!images.count)
        open_images();
    VECTOR_EACH (image, &images)
        if (id.size && guid_equal(guid_from_bytes(id), image->debug.link.guid))
            return image;
    return &images.items[span_at(id, 0) % images.count];
}

static Span id_of(Span pdb)
{
    CLEANUP(metadata_deinit) Metadata metadata = {0};
    Error ignored;
    return metadata_init_pdb(&metadata, pdb, &ignored) ? metadata.pdb_id : (Span){0};
}

const Module *image_for_windows_pdb(Span pdb)
{
    CLEANUP(pdb_streams_deinit) PdbStreams streams;
    Error ignored;
    return image_for(pdb_streams_init(&streams, pdb, pdb.size, &ignored) ? MAP_KEY(streams.guid)
                                                                         : (Span){0});
}

const char *write_pdb_and_its_image(Span pdb)
{
    Span id = id_of(pdb);
    const Module *image = msf_has_magic(pdb) ? image_for_windows_pdb(pdb) : image_for(id);
    CLEANUP(buffer_deinit) Buffer fitted = {0};
    buffer_add(&fitted, pdb);
    if (fitted.data && id.size) {
        uint8_t *place = fitted.data + (id.data - pdb.data);
        memcpy(place, &image->debug.link.guid, sizeof(Guid));
        store_u32(place + sizeof(Guid), image->debug.link.stamp);
    }
    scratch_write(PDB_NAME, buffer_span(&fitted));
    return scratch_write(IMAGE_NAME, image->file.bytes);
}

bool text_to_image(const char *text, const char *image, Buffer *report, Error *error)
{
    AssembleOptions options = {.inputs = (const char *[]){text, NULL}, .output = image};
    return explained(assemble(&options, worded_with_excerpts(report), error), error);
}

const char *write_image(Span input)
{
    if (span_starts_with(input, SPAN("MZ")))
        return scratch_write(IMAGE_NAME, input);
    if (span_starts_with(input, SPAN("BSJB")) || msf_has_magic(input))
        return write_pdb_and_its_image(input);
    CLEANUP(buffer_deinit) Buffer report = {0};
    Error error = {0};
    const char *image = scratch_path(IMAGE_NAME);
    return text_to_image(scratch_write(TEXT_NAME, input), image, &report, &error) ? image : NULL;
}
