#include "text/dis/rehearsal.h"

#include <inttypes.h>

#include "base/path.h"
#include "format/layout/patch.h"
#include "text/asm/assemble.h"

#define TEXT_NAME "rehearsal.il"
#define LAYOUT_NAME "layout"

static Span pdb_beside(const Subject *subject)
{
    return subject->prints_pdb && subject->pdb.place == PDB_BESIDE ? subject->pdb.file.bytes
                                                                   : (Span){0};
}

/* The text that a pipe would get, but with the layout as a file. */
static bool write_text(const Subject *subject, uint64_t fingerprint, Buffer *text, Error *error)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    const char *path = subject->module.path;
    const MemoryFile files[] = {{path, subject->module.image.bytes},
                                {path_with_extension(&arena, path, ".pdb"), pdb_beside(subject)}};
    DisassembleOptions options = {path,
                                  &(MemoryFiles){files, pdb_beside(subject).size ? 2 : 1},
                                  .sink = sink_to_buffer(text),
                                  .without_pdb = subject->options->without_pdb,
                                  .keeps_tokens = subject->options->keeps_tokens,
                                  .layout = LAYOUT_FROM_CALLER};
    if (!disassemble(&options, error))
        return false;
    buffer_format(text, NOTE_MARK "%s 0x%016" PRIx64 "\n" NOTE_MARK "%s '" LAYOUT_NAME "'\n",
                  note_word(NOTE_FINGERPRINT), fingerprint, note_word(NOTE_LAYOUT));
    return true;
}

bool rehearse(const Subject *subject, Layout *layout)
{
    Error error;
    CLEANUP(buffer_deinit) Buffer text = {0}, packed = {0};
    CLEANUP(product_deinit) Product product = {0};
    if (!write_text(subject, layout->owner, &text, &error))
        return false;
    layout_pack(layout, &packed);
    const MemoryFile files[] = {{TEXT_NAME, buffer_span(&text)},
                                {LAYOUT_NAME, buffer_span(&packed)}};
    AssembleOptions options = {(const char *[]){TEXT_NAME, NULL},
                               .memory = &(MemoryFiles){files, COUNT_OF(files)},
                               .output = subject->module.path};
    if (!assemble_in_memory(&options, &product, (DiagnosticSink){0}, &error))
        return false;
    patch_record(layout, (FilePair){buffer_span(&product.image), buffer_span(&product.pdb)},
                 (FilePair){subject->module.image.bytes, pdb_beside(subject)});
    return true;
}
