/* `.locals`. */
#include "syntax/soundness.h"
#include "text/asm/parse/body_parser.h"

enum {
    LAST_SLOT = MOST_LOCALS - 1
};

/* An inner block's local shadows an outer block's. Within a block, the first of a name wins. */
static void declare_local(BodyParser *body, Local local)
{
    MapEntry *name = map_insert(&body->visible_locals, local.name);
    local.hides = (uint32_t)name->value;
    if (!local.hides || body->locals.items[local.hides - 1].block != local.block)
        name->value = body->locals.count + 1;
    VECTOR_PUSH(&body->locals, local);
}

static void parse_local(BodyParser *body)
{
    Parser *parser = &body->parser;
    Local local = {
        .slot = (uint32_t)body->slot_types.count, .block = body->is.block, .visible = true};
    TextPlace place = here(parser);
    if (now(parser) == '[' && peek(parser) == SYMBOL_INTEGER) {
        advance(parser);
        local.slot = parse_unsigned(parser, LAST_SLOT) + body->is.first_slot;
        expect(parser, ']');
    }
    size_t start = parser->scratch.size;
    add_type(parser);
    Span type = keep_scratch(parser, start);
    if (at_name(parser))
        local.name = parse_identifier(parser);

    while (body->slot_types.count <= local.slot)
        VECTOR_PUSH(&body->slot_types, (Span){0});
    Span *slot_type = &body->slot_types.items[local.slot];
    if (local.slot > LAST_SLOT)
        COMPLAIN(parser, place, "a method can have at most %d locals", LAST_SLOT + 1);
    else if (slot_type->size && !span_equal(*slot_type, type))
        COMPLAIN(parser, place, "local %u has been declared with another type", local.slot);
    *slot_type = type;
    declare_local(body, local);
}

void parse_locals(BodyParser *body)
{
    Parser *parser = &body->parser;

    body->is.has_locals |= is_exact_here(parser);
    body->is.code.init_locals |= accept(parser, KW_INIT);
    expect(parser, '(');
    if (accept(parser, ')'))
        return;
    do
        parse_local(body);
    while (accept(parser, ','));
    if (!accept(parser, ')'))
        expected(parser, "`,` or `)`");
}

Local *find_local(BodyParser *body, Span name)
{
    uint64_t found = map_get(&body->visible_locals, name);
    return found ? &body->locals.items[found - 1] : NULL;
}

void hide_locals(BodyParser *body, size_t first)
{
    for (size_t i = body->locals.count; i > first; i--) {
        Local *local = &body->locals.items[i - 1];
        if (local->visible)
            map_put(&body->visible_locals, local->name, local->hides);
        local->visible = false;
    }
}

/* An undeclared slot becomes an int32, so that later locals keep their numbers for `ldloc.2`. */
Reference *finish_locals(BodyParser *body)
{
    if (!body->slot_types.count && !body->is.has_locals)
        return body->is.code.locals;
    Parser *parser = &body->parser;
    Buffer *signature = &parser->scratch;
    signature->size = 0;
    buffer_u8(signature, SIGNATURE_LOCALS);
    signature_add_number(signature, (uint32_t)body->slot_types.count);
    size_t skipped = 0;
    VECTOR_EACH (type, &body->slot_types) {
        buffer_add(signature, *type);
        if (!type->size && !skipped++)
            WARN(parser, body->is.method->is.place, "local %td is not declared, so it is an int32",
                 type - body->slot_types.items);
        if (!type->size)
            buffer_u8(signature, ELEMENT_I4);
    }
    return reference_intern(&parser->references,
                            (Reference){REFERENCE_SIGNATURE, .signature = buffer_span(signature),
                                        .place = body->is.method->is.place});
}
