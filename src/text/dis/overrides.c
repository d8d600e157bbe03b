/* `.override`, which is printed in the overriding method if the class defines that method. */
#include "syntax/soundness.h"
#include "text/dis/parts.h"

/* The method that the text names for one side of a MethodImpl row. */
static Token named_method(const Metadata *metadata, Column side, uint32_t row)
{
    Token method = metadata_token(metadata, side, row);
    Token nameable = nameable_member(metadata, method);
    return nameable == method || reference_is_sound(metadata, method) ? nameable : method;
}

/* The MethodDef row of a MethodImpl's body, or zero if the MethodImpl's class does not define
 * it. */
static uint32_t own_body(const Metadata *metadata, uint32_t row)
{
    Token body = named_method(metadata, METHOD_IMPL_BODY, row);
    if (token_table(body) != TABLE_METHOD || !metadata_has(metadata, body))
        return 0;
    uint32_t owner = metadata_list_owner(metadata, TYPE_DEF_METHODS, token_row(body));
    return owner == metadata_number(metadata, METHOD_IMPL_CLASS, row) ? token_row(body) : 0;
}

void index_overrides(Subject *subject)
{
    const Metadata *metadata = &subject->module.metadata;
    uint32_t count = metadata->rows[TABLE_METHOD_IMPL];
    subject->first_override =
        ARENA_NEW(&subject->arena, uint32_t, metadata->rows[TABLE_METHOD] + 1);
    subject->next_override = ARENA_NEW(&subject->arena, uint32_t, count + 1);
    for (uint32_t row = count; row > 0; row--) {
        uint32_t *first = &subject->first_override[own_body(metadata, row)];
        subject->next_override[row] = *first;
        *first = row;
    }
}

static bool signatures_read_alike(Speller *speller, Token a, Token b)
{
    CLEANUP(buffer_deinit) Buffer first = {0}, second = {0};
    if (span_equal(speller_signature(speller, a), speller_signature(speller, b)))
        return true;
    spell_signature_key(speller, &first, a);
    spell_signature_key(speller, &second, b);
    return span_equal(buffer_span(&first), buffer_span(&second));
}

/* `.override Type::Name` implies that the signature is the overriding method's. */
static bool print_short_override(Printer *printer, Token declaration, Token body)
{
    const Metadata *metadata = printer->metadata;
    bool is_defined = token_table(declaration) == TABLE_METHOD;
    Token owner = is_defined
                      ? token_make(TABLE_TYPE_DEF, metadata_list_owner(metadata, TYPE_DEF_METHODS,
                                                                       token_row(declaration)))
                      : metadata_token(metadata, MEMBER_REF_PARENT, token_row(declaration));
    if ((token_table(owner) != TABLE_TYPE_REF && token_table(owner) != TABLE_TYPE_DEF) ||
        !speller_can_spell(&printer->speller, declaration) ||
        !signatures_read_alike(&printer->speller, declaration, body))
        return false;
    print_token(printer, owner);
    print(printer, "::");
    if (is_defined)
        spell_declared_name(&printer->speller, printer->text, declaration);
    else
        speller_name(&printer->speller, printer->text,
                     metadata_string(metadata, MEMBER_REF_NAME, token_row(declaration)));
    return true;
}

void print_overrides(Printer *printer, Token method)
{
    const Subject *subject = printer->subject;
    for (uint32_t row = subject->first_override[token_row(method)]; row;
         row = subject->next_override[row]) {
        Token declaration = named_method(printer->metadata, METHOD_IMPL_DECLARATION, row);
        start_line(printer, ".override ");
        if (!print_short_override(printer, declaration, method)) {
            print(printer, "method ");
            print_method_token(printer, declaration);
        }
        end_line(printer);
    }
}

void print_class_overrides(Printer *printer, uint32_t type)
{
    const Metadata *metadata = printer->metadata;
    ROWS_EACH (row, metadata_find(metadata, METHOD_IMPL_CLASS, token_make(TABLE_TYPE_DEF, type))) {
        if (own_body(metadata, row))
            continue;
        start_line(printer, ".override method ");
        print_method_token(printer, metadata_token(metadata, METHOD_IMPL_DECLARATION, row));
        print(printer, " with method ");
        print_method_token(printer, metadata_token(metadata, METHOD_IMPL_BODY, row));
        end_line(printer);
    }
}
