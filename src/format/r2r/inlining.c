/* The inlining tables. Each entry is a count of numbers, then an inlinee, then its inliners. */
#include "format/r2r/parts.h"

enum {
    INLINEE_IS_GUARDED = 1,
    HAS_GUARDED_INLINERS = 2,
    ROW_HAS_MODULE = 1,

    /* Bounds the number of inlinee-inliner pairs. A pair can take as little as one byte, but real
     * images have over a hundred bytes for each. */
    LEAST_BYTES_FOR_PAIR = 16,
};

typedef struct InliningEntry {
    R2rImage *image;
    Cursor *cursor;
    uint32_t left;
    R2rMethod inlinee;
} InliningEntry;

static uint32_t next_number(InliningEntry *entry)
{
    if (entry->left)
        entry->left--;
    else
        cursor_fail(entry->cursor);
    return r2r_unsigned(entry->cursor);
}

static R2rMethod defined_method(InliningEntry *entry, uint32_t module, uint32_t row)
{
    if (!row || row > TOKEN_MAX_ROW)
        cursor_fail(entry->cursor);
    return (R2rMethod){module, token_make(TABLE_METHOD, row)};
}

static R2rMethod guarded_method(InliningEntry *entry, uint32_t index)
{
    R2rMethod method = {0};
    if (!r2r_guarded_method(entry->image, index, &method))
        cursor_fail(entry->cursor);
    return method;
}

static void add_inliner(InliningEntry *entry, R2rMethod inliner)
{
    if (entry->image->inlinings.count >= entry->image->pe.bytes.size / LEAST_BYTES_FOR_PAIR)
        cursor_fail(entry->cursor);
    if (!entry->cursor->failed)
        VECTOR_PUSH(&entry->image->inlinings, (R2rInlining){entry->inlinee, inliner});
}

/* Each inliner's row is stored as a delta from the previous row. */
static void read_inliners(InliningEntry *entry, uint32_t usual_module, bool may_have_modules)
{
    for (uint32_t row = 0; entry->left && !entry->cursor->failed;) {
        uint32_t number = next_number(entry);
        row += may_have_modules ? number >> 1 : number;
        uint32_t module =
            may_have_modules && number & ROW_HAS_MODULE ? next_number(entry) : usual_module;
        add_inliner(entry, defined_method(entry, module, row));
    }
}

static void read_component_entry(InliningEntry *entry, uint32_t module)
{
    uint32_t number = next_number(entry);
    entry->inlinee =
        defined_method(entry, number & ROW_HAS_MODULE ? next_number(entry) : module, number >> 1);
    read_inliners(entry, module, true);
}

static void read_image_entry(InliningEntry *entry, uint32_t module)
{
    bool has_modules = entry->image->flags & R2R_MULTI_MODULE;
    uint32_t number = next_number(entry);
    if (number & INLINEE_IS_GUARDED) {
        entry->inlinee = guarded_method(entry, number >> 2);
    } else {
        module = has_modules ? next_number(entry) : module;
        entry->inlinee = defined_method(entry, module, number >> 2);
    }
    uint32_t guarded = number & HAS_GUARDED_INLINERS ? next_number(entry) : 0;
    while (guarded-- > 0 && !entry->cursor->failed)
        add_inliner(entry, guarded_method(entry, next_number(entry)));
    read_inliners(entry, module, has_modules);
}

static bool read_table(R2rImage *image, Span section, uint32_t module,
                       void (*read_entry)(InliningEntry *, uint32_t))
{
    R2rEntries entries = r2r_entries(section);
    for (Cursor each; r2r_entries_next(&entries, &each); r2r_entries_finish(&entries, &each))
        read_entry(&(InliningEntry){.image = image, .cursor = &each, .left = r2r_unsigned(&each)},
                   module);
    return !entries.failed;
}

const R2rInlinings *r2r_inlinings(R2rImage *image)
{
    if (image->has_inlinings)
        return &image->inlinings;
    image->has_inlinings = true;
    r2r_note_damage(image, R2R_INLINING,
                    !read_table(image, image->sections[R2R_INLINING], 0, read_image_entry));
    size_t taken = 0;
    for (uint32_t i = 0; i < r2r_component_count(image); i++) {
        Span section = r2r_component_section(image, i, R2R_COMPONENT_INLINING, &taken);
        r2r_note_damage(image, R2R_COMPONENT_INLINING,
                        !read_table(image, section, r2r_component_module(i), read_component_entry));
    }
    return &image->inlinings;
}
