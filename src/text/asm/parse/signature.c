/* Method signatures, and references to methods and fields. */
#include "text/asm/parse/grammar.h"

uint32_t parse_convention(Parser *parser)
{
    uint32_t convention = 0;
    accept_flags(parser, PHRASES_CONVENTION, &convention);
    accept(parser, KW_DEFAULT);
    return convention;
}

/* `[in][out]`. A number in brackets is the value of the flags minus one. */
uint32_t parse_parameter_flags(Parser *parser)
{
    uint32_t flags = 0;
    while (now(parser) == '[' &&
           (peek(parser) == SYMBOL_INTEGER || peek(parser) > KEYWORD_BEFORE_FIRST)) {
        advance(parser);
        if (now(parser) == SYMBOL_INTEGER)
            flags = parse_unsigned(parser, UINT16_MAX - 1) + 1;
        else if (!accept_phrase(parser, PHRASES_PARAM, &flags))
            expected(parser, "`in`, `out` or `opt`");
        expect(parser, ']');
    }
    return flags;
}

SignatureDraft begin_signature(Parser *parser)
{
    SignatureDraft draft = {.start = parser->scratch.size};
    draft.head.convention = (uint8_t)parse_convention(parser);
    draft.returns = !add_type(parser);
    return draft;
}

/* A reference may repeat the flags, marshalling and names of the declaration, to no effect. */
void add_parameter_types(Parser *parser, SignatureDraft *draft)
{
    expect(parser, '(');
    if (accept(parser, ')'))
        return;
    do {
        if (accept(parser, SYMBOL_ELLIPSIS)) {
            draft->has_ellipsis = true;
            if (now(parser) == ')')
                break;
            buffer_u8(&parser->scratch, ELEMENT_SENTINEL);
            expect(parser, ',');
        }
        parse_parameter_flags(parser);
        add_type(parser);
        accept_marshal(parser, NULL);
        if (at_name(parser))
            parse_identifier(parser);
        draft->head.parameter_count++;
    } while (accept(parser, ','));
    if (!accept(parser, ')'))
        expected(parser, "`,` or `)`");
}

CallShape finish_signature(Parser *parser, const SignatureDraft *draft)
{
    MethodHead head = draft->head;
    signature_insert_number(&parser->scratch, draft->start, head.parameter_count);
    if (head.generic_count) {
        signature_insert_number(&parser->scratch, draft->start, head.generic_count);
        head.convention |= SIGNATURE_GENERIC;
    }
    signature_insert_byte(&parser->scratch, draft->start, head.convention);
    bool has_this = convention_implies_this(head.convention);
    return (CallShape){head.parameter_count + has_this, has_this, draft->returns};
}

/* Pops the signature off the scratch buffer, and interns a reference with it. */
static Reference *intern_with_signature(Parser *parser, Reference wanted, size_t start)
{
    wanted.signature = buffer_since(&parser->scratch, start);
    parser->scratch.size = start;
    return reference_intern(&parser->references, wanted);
}

/* `Owner::Name`, or a global's `Name`. A bare name is known to be a class's only by what follows.
 */
static void parse_qualified_name(Parser *parser, Reference *member, Span (*parse_last)(Parser *))
{
    member->place = here(parser);
    if (now(parser) == KW_DOT_CTOR || now(parser) == KW_DOT_CCTOR) {
        member->name = parse_last(parser);
        return;
    }
    Reference *owner = parse_type_spec(parser);
    if (accept(parser, SYMBOL_DOUBLE_COLON)) {
        member->parent = owner;
        member->place = here(parser);
        member->name = parse_last(parser);
    } else if (owner && owner->kind == REFERENCE_TYPE && !owner->parent) {
        member->name = owner->name;
    } else {
        expect(parser, SYMBOL_DOUBLE_COLON);
    }
}

/* `<[2]>` is the generic method itself. `<int32, string>` is returned as an instantiation. */
static Span parse_method_generics(Parser *parser, MethodHead *head)
{
    if (now(parser) != '<')
        return (Span){0};
    if (peek(parser) == '[') {
        advance(parser);
        advance(parser);
        head->generic_count = parse_unsigned(parser, UINT16_MAX);
        expect(parser, ']');
        expect(parser, '>');
        return (Span){0};
    }
    size_t start = parser->scratch.size;
    buffer_u8(&parser->scratch, SIGNATURE_INSTANTIATION);
    head->generic_count = add_type_arguments(parser);
    Span instantiation = keep_scratch(parser, start);
    return head->generic_count ? instantiation : (Span){0};
}

Reference *parse_method_reference(Parser *parser)
{
    return parse_called_method(parser, 0);
}

Reference *parse_called_method(Parser *parser, uint8_t implied_convention)
{
    if (now(parser) == KW_MDTOKEN)
        return accept_raw_token(parser);
    Reference wanted = {.kind = REFERENCE_METHOD};
    SignatureDraft draft = begin_signature(parser);
    draft.head.convention |= implied_convention;
    parse_qualified_name(parser, &wanted, parse_method_name);
    Span instantiation = parse_method_generics(parser, &draft.head);
    add_parameter_types(parser, &draft);
    wanted.call = finish_signature(parser, &draft);
    bool is_vararg = (draft.head.convention & SIGNATURE_KIND_MASK) == SIGNATURE_VARARG;
    if (draft.has_ellipsis || (is_vararg && !is_exact_here(parser)))
        wanted.kind = REFERENCE_VARARG_CALL;
    Reference *method = intern_with_signature(parser, wanted, draft.start);
    if (!instantiation.size)
        return method;
    return reference_intern(&parser->references,
                            (Reference){REFERENCE_METHOD_SPEC, .parent = method,
                                        .signature = instantiation, .call = wanted.call,
                                        .place = wanted.place});
}

Reference *parse_field_reference(Parser *parser)
{
    if (now(parser) == KW_MDTOKEN)
        return accept_raw_token(parser);
    Reference wanted = {.kind = REFERENCE_FIELD};
    size_t start = parser->scratch.size;
    buffer_u8(&parser->scratch, SIGNATURE_FIELD);
    add_type(parser);
    parse_qualified_name(parser, &wanted, parse_name);
    return intern_with_signature(parser, wanted, start);
}

Reference *parse_call_site(Parser *parser)
{
    Reference wanted = {REFERENCE_SIGNATURE, .place = here(parser)};
    SignatureDraft draft = begin_signature(parser);
    add_parameter_types(parser, &draft);
    wanted.call = finish_signature(parser, &draft);
    return intern_with_signature(parser, wanted, draft.start);
}

/* `method` starts both a method and the type of a function pointer, which has `*(` after its
 * result. */
static bool at_function_pointer(Parser *parser)
{
    Lexer start = parser->lexer;
    DiagnosticLog *diagnostics = &parser->diagnostics;
    size_t scratch_size = parser->scratch.size, messages = diagnostics->list.count,
           errors = diagnostics->errors;
    advance(parser);
    parser->star_ends_type = true;
    begin_signature(parser);
    bool found = now(parser) == '*';
    parser->star_ends_type = parser->panicking = false;
    parser->lexer = start;
    parser->scratch.size = scratch_size;
    diagnostics->list.count = messages;
    diagnostics->errors = errors;
    return found;
}

Reference *parse_any_reference(Parser *parser)
{
    if (accept(parser, KW_FIELD))
        return parse_field_reference(parser);
    if (now(parser) != KW_METHOD || at_function_pointer(parser))
        return parse_type_spec(parser);
    advance(parser);
    return parse_method_reference(parser);
}
