/* Names for what precompiled code refers to: import cells, their thunks, and other code. */
#include "syntax/literal.h"
#include "syntax/precompiled/parts.h"

enum {
    LONGEST_STRING = 60, /* In UTF-16 units. */
    LEAD_SURROGATE = 0xD800,
    SURROGATE_MASK = 0xFC00,
};

/* x64's `jmp [rip+N]`. */
#define INDIRECT_JUMP SPAN("\xFF\x25")

typedef enum Operand {
    OPERAND_UNKNOWN,
    OPERAND_TYPE,
    OPERAND_METHOD,
    OPERAND_METHOD_DEF,
    OPERAND_METHOD_REF,
    OPERAND_FIELD,
    OPERAND_STRING,
    OPERAND_HELPER,
    OPERAND_LOOKUP,      /* Wraps another fixup, whose target depends on type arguments. */
    OPERAND_THIS_LOOKUP, /* As OPERAND_LOOKUP, preceded by the type of `this`. */
} Operand;

typedef struct FixupSyntax {
    Operand operand;
    const char *words;
} FixupSyntax;

static FixupSyntax fixup_of(unsigned kind)
{
    static const FixupSyntax fixups[] = {
#define R2R_FIXUP(kind, operand, words) [kind] = {OPERAND_##operand, words},
#include "format/r2r/r2r.def"
    };
    return kind < COUNT_OF(fixups) ? fixups[kind] : (FixupSyntax){0};
}

static void name_helper(Buffer *text, uint32_t number)
{
    static const char *const names[] = {
#define R2R_HELPER(number, name) [number] = (name),
#include "format/r2r/r2r.def"
    };
    if (number < COUNT_OF(names) && names[number])
        buffer_text(text, names[number]);
    else
        buffer_format(text, "0x%x", number);
}

static void name_string(R2rImage *image, Buffer *text, uint32_t module, uint32_t offset)
{
    const Metadata *metadata = r2r_module_metadata(image, module);
    Token token = token_make(TABLE_USER_STRING, offset & TOKEN_MAX_ROW);
    Span units;
    if (!metadata || !metadata_user_string(metadata, token, &units)) {
        buffer_format(text, "string 0x%08x", token);
        return;
    }
    size_t shown = MINIMUM(units.size, LONGEST_STRING * sizeof(uint16_t));
    if (shown < units.size && (load_u16(units.data + shown - 2) & SURROGATE_MASK) == LEAD_SURROGATE)
        shown += 2;
    spell_string(text, span_make(units.data, MINIMUM(shown, units.size)));
    buffer_text(text, shown < units.size ? "..." : "");
}

static R2rMember read_member(Cursor *signature, R2rScope scope, Operand operand)
{
    if (operand == OPERAND_METHOD || operand == OPERAND_FIELD)
        return r2r_read_member(signature, scope,
                               operand == OPERAND_FIELD ? TABLE_FIELD : TABLE_METHOD);
    Table table = operand == OPERAND_METHOD_DEF ? TABLE_METHOD : TABLE_MEMBER_REF;
    uint32_t row = cursor_compressed(signature) & TOKEN_MAX_ROW;
    return (R2rMember){.definition = {scope.module, token_make(table, row)}};
}

static void name_operand(R2rImage *image, Buffer *text, Cursor *signature, R2rScope scope,
                         Operand operand)
{
    if (operand == OPERAND_TYPE) {
        r2r_name_type(image, text, signature, scope);
    } else if (operand == OPERAND_STRING) {
        name_string(image, text, scope.module, cursor_compressed(signature));
    } else if (operand == OPERAND_HELPER) {
        name_helper(text, cursor_compressed(signature));
    } else {
        R2rMember member = read_member(signature, scope, operand);
        r2r_name_member(image, text, &member, R2R_SHORT_NAME);
    }
}

static void name_fixup(R2rImage *image, Buffer *text, Cursor signature)
{
    R2rScope scope;
    unsigned kind = r2r_read_fixup(&signature, &scope);
    if (fixup_of(kind).operand >= OPERAND_LOOKUP) {
        buffer_text(text, fixup_of(kind).words);
        if (fixup_of(kind).operand == OPERAND_THIS_LOOKUP)
            r2r_skip_type(&signature);
        kind = cursor_u8(&signature);
    }
    FixupSyntax fixup = fixup_of(kind);
    if (fixup.operand == OPERAND_UNKNOWN || fixup.operand >= OPERAND_LOOKUP) {
        buffer_format(text, "import of kind 0x%02x", kind);
    } else {
        buffer_text(text, fixup.words);
        name_operand(image, text, &signature, scope, fixup.operand);
    }
    r2r_note_damage(image, R2R_IMPORTS, signature.failed);
}

static bool name_cell(R2rImage *image, Buffer *text, uint32_t rva)
{
    Cursor table = cursor_over(image->sections[R2R_IMPORTS]);
    for (R2rImports imports; r2r_next_imports(&table, &imports);) {
        uint32_t offset = rva - imports.rva;
        if (offset < imports.size && imports.cell_size && imports.signatures) {
            name_fixup(image, text,
                       r2r_import_signature(image, &imports, offset / imports.cell_size));
            return true;
        }
    }
    return false;
}

static bool name_thunk(R2rImage *image, Buffer *text, uint32_t rva)
{
    Cursor thunk = cursor_over(image_from_rva(&image->pe, rva));
    if (image->target.machine != PE_MACHINE_AMD64 ||
        !span_reaches(image->sections[R2R_THUNKS], thunk.bytes.data) ||
        !span_equal(cursor_span(&thunk, INDIRECT_JUMP.size), INDIRECT_JUMP))
        return false;
    uint32_t distance = cursor_u32(&thunk);
    return name_cell(image, text, rva + (uint32_t)thunk.offset + distance);
}

static bool name_place_in_code(R2rImage *image, Buffer *text, uint32_t rva)
{
    const R2rCode *code = r2r_code_at(image, rva);
    if (!code)
        return false;
    r2r_name_code(image, text, code, R2R_SHORT_NAME);
    uint32_t offset = rva - code->rva;
    if (offset >= code->size) {
        buffer_text(text, " (cold part)");
        offset = rva - code->cold_rva;
    }
    if (offset)
        buffer_format(text, "+%u", offset);
    return true;
}

bool r2r_name_address(R2rImage *image, Buffer *text, uint32_t rva)
{
    return name_cell(image, text, rva) || name_thunk(image, text, rva) ||
           name_place_in_code(image, text, rva);
}
