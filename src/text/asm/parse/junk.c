/* Notes in a method body for the irregularities that only obfuscators produce. */
#include "text/asm/parse/body_parser.h"

static void parse_extra_parameter(Parser *parser, Method *method)
{
    Parameter *parameter = PARSER_NEW(parser, Parameter);
    parameter->sequence = (uint16_t)parse_unsigned(parser, UINT16_MAX);
    parameter->is.flags = parse_unsigned(parser, UINT16_MAX);
    parameter->is.name = parse_name(parser);
    LIST_APPEND(&method->extra_parameters, parameter);
}

static Reference *parse_raw_locals(Parser *parser)
{
    if (now(parser) == KW_MDTOKEN)
        return accept_raw_token(parser);
    Reference locals = {REFERENCE_SIGNATURE, .place = here(parser)};
    size_t start = parser->scratch.size;
    signature_add_bytes(&parser->scratch, parse_bytes(parser));
    locals.signature = keep_scratch(parser, start);
    return reference_intern(&parser->references, locals);
}

bool parse_junk_note(BodyParser *body, Note note)
{
    Parser *parser = &body->parser;
    if (note == NOTE_EXTRA_PARAMETER)
        parse_extra_parameter(parser, body->is.method);
    else if (note == NOTE_RAW_BODY && now(parser) == SYMBOL_INTEGER)
        body->is.method->raw_address = parse_unsigned(parser, UINT32_MAX);
    else if (note == NOTE_RAW_BODY)
        body->is.method->raw_body = parse_bytes(parser);
    else if (note == NOTE_RAW_LOCALS)
        body->is.code.locals = parse_raw_locals(parser);
    else if (note == NOTE_CLAUSE_FLAGS && body->handlers.count)
        VECTOR_LAST(&body->handlers)->other_flags = parse_unsigned(parser, UINT32_MAX);
    else
        return false;
    return true;
}
