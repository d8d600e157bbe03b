/* The generic parameters of classes and methods. */
#include "format/metadata/flags.h"
#include "text/asm/parse/grammar.h"

Supertype *parse_supertype(Parser *parser, Supertypes *list)
{
    Supertype *supertype = PARSER_NEW(parser, Supertype);
    supertype->is.place = here(parser);
    supertype->type = parse_type_spec(parser);
    LIST_APPEND(list, supertype);
    return supertype;
}

static void parse_generic_parameter(Parser *parser, GenericParameter *parameter)
{
    uint32_t *flags = &parameter->is.flags;
    for (;;) {
        accept_flags(parser, PHRASES_GENERIC, flags);
        if (now(parser) != '+' && now(parser) != '-')
            break;
        *flags |= now(parser) == '+' ? GENERIC_COVARIANT : GENERIC_CONTRAVARIANT;
        advance(parser);
    }
    if (accept(parser, '(') && !accept(parser, ')')) {
        do
            parse_supertype(parser, &parameter->constraints);
        while (accept(parser, ','));
        expect(parser, ')');
    }
    parameter->is.place = here(parser);
    parameter->is.name = keep(parser, parse_name(parser));
}

void parse_generic_parameters(Parser *parser, GenericParameters *generics)
{
    *generics = (GenericParameters){0};
    if (!accept(parser, '<'))
        return;
    do {
        GenericParameter *parameter = PARSER_NEW(parser, GenericParameter);
        parse_generic_parameter(parser, parameter);
        LIST_APPEND(generics, parameter);
    } while (accept(parser, ','));
    if (!accept(parser, '>'))
        expected(parser, "`,` or `>`");
}

void parse_generic_head(Parser *parser, void (*rule)(Parser *, void *), void *declaration,
                        GenericParameters *generics, const GenericParameters **scope)
{
    Lexer start = parser->lexer;
    size_t messages = parser->diagnostics.list.count;
    *scope = NULL;
    parser->probing = true;
    parser->used_context = false;
    rule(parser, declaration);
    parser->probing = false;
    if (parser->used_context && parser->diagnostics.list.count == messages) {
        GenericParameters found = *generics;
        *scope = &found;
        parser->lexer = start;
        rule(parser, declaration);
    }
    *scope = generics;
}

static GenericParameter *parse_generic_name(Parser *parser, GenericParameters *generics)
{
    TextPlace place = here(parser);
    bool by_number = accept(parser, '[');
    uint32_t number = by_number ? parse_unsigned(parser, UINT16_MAX) : 0, position = 1;
    Span name = by_number ? (Span){0} : parse_name(parser);
    if (by_number)
        expect(parser, ']');
    LIST_EACH (parameter, generics)
        if (by_number ? position++ == number : span_equal(parameter->is.name, name))
            return parameter;
    COMPLAIN(parser, place, "there is no such generic parameter");
    return PARSER_NEW(parser, GenericParameter);
}

Declared *parse_generic_owner(Parser *parser, GenericParameters *generics)
{
    bool of_constraint = accept(parser, KW_CONSTRAINT);
    if (!of_constraint && !accept(parser, KW_TYPE))
        expected(parser, "`type` or `constraint`");
    GenericParameter *parameter = parse_generic_name(parser, generics);
    if (!of_constraint)
        return &parameter->is;
    expect(parser, ',');
    Supertype *constraint = parse_supertype(parser, &parameter->constraints);
    constraint->only_annotated = true;
    return &constraint->is;
}
