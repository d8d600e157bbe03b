/* Custom attributes, security declarations, and the notes that follow any declaration. */
#include "text/asm/parse/grammar.h"

static Attribute *add_attribute(Parser *parser, Declared *owner)
{
    Attribute *attribute = PARSER_NEW(parser, Attribute);
    Extras *extras = extras_of(parser, owner);
    LIST_APPEND(&extras->attributes, attribute);
    return attribute;
}

void parse_custom(Parser *parser, Declared *owner)
{
    parse_custom_of(parser, owner, NULL);
}

void parse_custom_of(Parser *parser, Declared *keeper, Reference *owner)
{
    Attribute *attribute = add_attribute(parser, keeper);
    attribute->owner = owner;
    attribute->is_noted = parser->in_note;
    if (accept(parser, '(')) {
        attribute->owner = parse_any_reference(parser);
        expect(parser, ')');
    }
    attribute->constructor = parse_method_reference(parser);
    if (attribute->constructor)
        reference_note_attribute(&parser->references, attribute->constructor);
    if (!accept(parser, '='))
        return;
    size_t start = parser->scratch.size;
    if (now(parser) == SYMBOL_STRING)
        buffer_add(&parser->scratch, parse_string(parser));
    else if (now(parser) == '{')
        add_verbal_attribute(parser);
    else
        add_bytes(parser, '(', ')');
    attribute->value = keep_scratch(parser, start);
}

bool accept_security(Parser *parser, Declared *owner)
{
    if (!accept(parser, KW_DOT_PERMISSIONSET))
        return false;
    Attribute *declaration = add_attribute(parser, owner);
    uint32_t action = 0;
    if (now(parser) == SYMBOL_INTEGER)
        action = parse_unsigned(parser, UINT16_MAX);
    else if (!accept_phrase(parser, PHRASES_SECURITY_ACTION, &action))
        expected(parser, "a security action, such as `demand`");
    declaration->action = (uint16_t)action;

    size_t start = parser->scratch.size;
    if (!accept(parser, '='))
        add_utf16(parser);
    else if (now(parser) == '{')
        add_verbal_permission_set(parser);
    else
        add_bytes(parser, '(', ')');
    declaration->value = keep_scratch(parser, start);
    return true;
}

static void parse_cell(Parser *parser, Extras *extras)
{
    Cell *cell = PARSER_NEW(parser, Cell);
    cell->place = here(parser);
    cell->column = parser->lexer.now.text;
    advance(parser);
    if (now(parser) == '(')
        cell->bytes = parse_bytes(parser);
    else
        cell->number = parse_unsigned(parser, UINT32_MAX);
    LIST_APPEND(&extras->cells, cell);
}

static void parse_raw_constant(Parser *parser, Constant *constant)
{
    constant->type = parse_unsigned(parser, UINT8_MAX);
    constant->value = parse_bytes(parser);
}

bool parse_owner_note(Parser *parser, Note note, void *owner)
{
    switch (note) {
    case NOTE_CUSTOM:
        parse_custom(parser, owner);
        return true;
    case NOTE_SET_FLAGS:
        extras_of(parser, owner)->set_flags |= parse_unsigned(parser, UINT32_MAX);
        return true;
    case NOTE_CLEAR_FLAGS:
        extras_of(parser, owner)->clear_flags |= parse_unsigned(parser, UINT32_MAX);
        return true;
    case NOTE_CELL:
        parse_cell(parser, extras_of(parser, owner));
        return true;
    case NOTE_RAW_CONSTANT:
        parse_raw_constant(parser, &extras_of(parser, owner)->constant);
        return true;
    case NOTE_RECORD:
        parse_record(parser, &extras_of(parser, owner)->records);
        return true;
    default:
        return false;
    }
}

bool accept_annotation(Parser *parser, Declared *owner)
{
    if (accept(parser, KW_DOT_CUSTOM))
        parse_custom(parser, owner);
    else if (now(parser) == SYMBOL_NOTE)
        parse_note(parser, parse_owner_note, owner);
    else
        return false;
    return true;
}
