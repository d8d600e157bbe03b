#include "syntax/precompiled/identity.h"

#include "format/metadata/module.h"
#include "syntax/precompiled/parts.h"

/* The scope of the outermost type around a MemberRef. */
static Token scope_of_reference(const Metadata *metadata, Token member)
{
    Token scope = metadata_method_owner(metadata, member);
    for (unsigned i = 0; i < SIGNATURE_MAX_DEPTH && token_table(scope) == TABLE_TYPE_REF; i++)
        scope = metadata_token(metadata, TYPE_REF_SCOPE, token_row(scope));
    return scope;
}

/* The manifest gives an assembly as a ModuleRef: the core library by name, a module as "#:number",
 * and one that such a module refers to as "#Name:number". */
static Span assembly_of_module_ref(R2rImage *image, Span text)
{
    if (!span_take(&text, SPAN("#")))
        return text;
    Span name = span_split(&text, ':');
    uint32_t module = 0;
    for (size_t i = 0; i < text.size; i++)
        module = module * 10 + (span_at(text, i) - '0');
    return name.size ? name : r2r_module_name(image, module);
}

Span r2r_method_assembly(R2rImage *image, R2rMethod method)
{
    if (token_table(method.token) == TABLE_METHOD)
        return r2r_module_name(image, method.module);
    const Metadata *metadata = r2r_module_metadata(image, method.module);
    Token scope = metadata ? scope_of_reference(metadata, method.token) : 0;
    if (token_table(scope) == TABLE_ASSEMBLY_REF)
        return r2r_assembly_name(metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope)));
    if (token_table(scope) != TABLE_MODULE_REF)
        return (Span){0};
    return assembly_of_module_ref(
        image, r2r_assembly_name(metadata_string(metadata, MODULE_REF_NAME, token_row(scope))));
}

static bool is_in(R2rImage *image, R2rMethod method, const Metadata *metadata)
{
    return span_equal(r2r_method_assembly(image, method),
                      metadata_string(metadata, ASSEMBLY_NAME, 1));
}

static bool refers_to(const Metadata *referrer, Token member, const Metadata *metadata,
                      uint32_t row)
{
    if (!referrer || !span_equal(metadata_string(referrer, MEMBER_REF_NAME, token_row(member)),
                                 metadata_string(metadata, METHOD_NAME, row)))
        return false;
    CLEANUP(buffer_deinit) Buffer reference = {0};
    CLEANUP(buffer_deinit) Buffer definition = {0};
    r2r_name_for_matching(&reference, referrer, member);
    r2r_name_for_matching(&definition, metadata, token_make(TABLE_METHOD, row));
    return span_equal(buffer_span(&reference), buffer_span(&definition));
}

bool r2r_method_is(R2rImage *image, R2rMethod method, const Metadata *metadata, uint32_t row)
{
    bool fits =
        token_table(method.token) == TABLE_METHOD
            ? token_row(method.token) == row
            : refers_to(r2r_module_metadata(image, method.module), method.token, metadata, row);
    return fits && is_in(image, method, metadata);
}

uint32_t r2r_method_row(R2rImage *image, R2rMethod method, const Metadata *metadata)
{
    if (!is_in(image, method, metadata))
        return 0;
    if (token_table(method.token) == TABLE_METHOD)
        return metadata_has(metadata, method.token) ? token_row(method.token) : 0;
    const Metadata *referrer = r2r_module_metadata(image, method.module);
    ROWS_EACH (row, metadata_all(metadata, TABLE_METHOD))
        if (refers_to(referrer, method.token, metadata, row))
            return row;
    return 0;
}

void r2r_codes_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rCodes *codes)
{
    const R2rCodes *all = r2r_codes(image);
    VECTOR_EACH (code, all)
        if (r2r_method_is(image, code->method, metadata, row))
            VECTOR_PUSH(codes, *code);
}

void r2r_inlinings_of(R2rImage *image, const Metadata *metadata, uint32_t row, R2rInlinings *found)
{
    if (!r2r_may_hold_code_of(image, metadata_string(metadata, ASSEMBLY_NAME, 1)))
        return;
    const R2rInlinings *all = r2r_inlinings(image);
    VECTOR_EACH (each, all)
        if (r2r_method_is(image, each->inlinee, metadata, row))
            VECTOR_PUSH(found, *each);
}
