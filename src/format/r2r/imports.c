/* Import cells: the words through which code reaches anything outside itself. The runtime fills
 * each one in from its signature. */
#include "format/r2r/parts.h"

enum {
    FIXUP_CHECK_IL = 0x35,
    FIXUP_VERIFY_IL = 0x36,
};

bool r2r_next_imports(Cursor *table, R2rImports *imports)
{
    imports->rva = cursor_u32(table);
    imports->size = cursor_u32(table);
    cursor_skip(table, 3); /* Flags and type. */
    imports->cell_size = cursor_u8(table);
    imports->signatures = cursor_u32(table);
    cursor_u32(table); /* Data for the garbage collector. */
    return !table->failed;
}

Cursor r2r_import_signature(const R2rImage *image, const R2rImports *imports, uint32_t index)
{
    Cursor pointer = cursor_at(image_from_rva(&image->pe, imports->signatures),
                               (uint64_t)index * sizeof(uint32_t));
    return cursor_over(image_from_rva(&image->pe, cursor_u32(&pointer)));
}

/* Whether the cells are guards: fixups that check that IL inlined from another assembly has not
 * changed. The format has a section type for them, but crossgen2 does not set it. */
static bool holds_guards(const R2rImage *image, const R2rImports *imports)
{
    Cursor first = r2r_import_signature(image, imports, 0);
    R2rScope scope;
    unsigned kind = r2r_read_fixup(&first, &scope);
    return imports->size && (kind == FIXUP_CHECK_IL || kind == FIXUP_VERIFY_IL);
}

/* A guard's signature holds the IL that was compiled, the types used in that IL, and the method. */
static bool read_guard(R2rImage *image, uint32_t index, R2rMethod *method)
{
    Cursor table = cursor_over(image->sections[R2R_IMPORTS]);
    for (R2rImports imports; r2r_next_imports(&table, &imports);) {
        if (!holds_guards(image, &imports))
            continue;
        Cursor signature = r2r_import_signature(image, &imports, index);
        R2rScope scope;
        r2r_read_fixup(&signature, &scope);
        cursor_counted(&signature);
        for (uint32_t left = cursor_count(&signature); left > 0 && !signature.failed; left--)
            r2r_skip_type(&signature);
        *method = r2r_read_member(&signature, scope, TABLE_METHOD).definition;
        image->guard_bytes += signature.offset;
        return !signature.failed && (uint64_t)index * imports.cell_size < imports.size;
    }
    return false;
}

/* Each guard is read once and cached. Guards cannot overlap, so the image's size bounds their
 * total. */
bool r2r_guarded_method(R2rImage *image, uint32_t index, R2rMethod *method)
{
    uint64_t known = map_get(&image->guards, MAP_KEY(index));
    *method = (R2rMethod){(uint32_t)(known >> 32), (Token)known};
    if (known)
        return true;
    if (image->guard_bytes > image->pe.bytes.size || !read_guard(image, index, method))
        return false;
    map_put(&image->guards, MAP_KEY(index), (uint64_t)method->module << 32 | method->token);
    return true;
}
