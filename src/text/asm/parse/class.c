/* `.class`, and the statements within one. */
#include "syntax/defaults.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/grammar.h"

/* `value` and `enum` are old ways to name the base class. */
static void parse_class_flags(Parser *parser, Class *class)
{
    for (;;) {
        accept_flags(parser, PHRASES_TYPE, &class->is.flags);
        if (now(parser) != KW_VALUE && now(parser) != KW_ENUM)
            return;
        class->base =
            core_type(parser, now(parser) == KW_ENUM ? "System.Enum" : "System.ValueType");
        class->is.flags |= TYPE_SEALED;
        advance(parser);
    }
}

static void parse_class_head(Parser *parser, void *declaration)
{
    Class *head = declaration;
    *head = (Class){.enclosing = head->enclosing};
    parse_class_flags(parser, head);
    head->is.place = here(parser);
    head->is.name = keep(parser, parse_name(parser));
    parse_generic_parameters(parser, &head->generics);
    if (accept(parser, KW_EXTENDS))
        head->base = parse_type_spec(parser);
    if (accept(parser, KW_IMPLEMENTS)) {
        do
            parse_supertype(parser, &head->interfaces);
        while (accept(parser, ','));
    }
}

/* A class may be opened again, to add members, or after a declaration that only names it. */
static void reopen(Class *class, const Class *head)
{
    if (head->is.flags)
        class->is.flags = with_fitting_visibility(head->is.flags, class->enclosing);
    if (head->base)
        class->base = head->base;
    if (!class->interfaces.count)
        class->interfaces = head->interfaces;
    if (!class->generics.count)
        class->generics = head->generics;
}

static Class *declare(Parser *parser, const DeclarationContext *outer, Class *head)
{
    if (outer->space.size && !head->enclosing)
        head->is.name = span_of(arena_format(&parser->arena, "%.*s.%.*s", SPAN_ARGS(outer->space),
                                             SPAN_ARGS(head->is.name)));
    Program *program = outer->program;
    MapEntry *entry =
        program_class_entry(program, head->enclosing, head->is.name, &parser->references.key);
    Class *earlier = entry->pointer;
    if (earlier && is_added_at(program, head->is.place) && !is_added_at(program, earlier->is.place))
        COMPLAIN(parser, head->is.place, "the assembly has a class `%.*s` already",
                 SPAN_ARGS(head->is.name));
    if (earlier) {
        if (!earlier->methods.count || may_change_context(parser))
            reopen(earlier, head);
        return earlier;
    }
    entry->pointer = head;
    head->is.flags = with_fitting_visibility(head->is.flags, head->enclosing);
    LIST_APPEND(head->enclosing ? &head->enclosing->nested : &program->outermost.nested, head);
    return head;
}

static void parse_class_override(Parser *parser, Class *class)
{
    Override *override = PARSER_NEW(parser, Override);
    override->place = here(parser);
    Reference *type = NULL;
    Span name = {0};
    if (accept(parser, KW_METHOD)) {
        override->declaration = parse_method_reference(parser);
    } else {
        type = parse_type_spec(parser);
        expect(parser, SYMBOL_DOUBLE_COLON);
        name = parse_method_name(parser);
    }
    expect(parser, KW_WITH);
    accept(parser, KW_METHOD);
    override->body = parse_method_reference(parser);
    if (!override->declaration)
        override->declaration =
            reference_intern(&parser->references,
                             (Reference){REFERENCE_METHOD, .parent = type, .name = name,
                                         .signature = override->body->signature,
                                         .call = override->body->call, .place = override->place});
    LIST_APPEND(&class->overrides, override);
}

static void parse_interface_attribute(Parser *parser, Class *class)
{
    expect(parser, KW_TYPE);
    Supertype *interface = parse_supertype(parser, &class->interfaces);
    interface->only_annotated = true;
    expect(parser, KW_DOT_CUSTOM);
    parse_custom(parser, &interface->is);
}

static void parse_layout_number(Parser *parser, Class *class, uint32_t *number, uint32_t most)
{
    class->has_layout = true;
    *number = parse_unsigned(parser, most);
}

static bool parse_class_note(Parser *parser, Note note, void *state)
{
    DeclarationContext *context = state;
    if (note != NOTE_NO_BASE)
        return parse_owner_note(parser, note, context->owner);
    context->class->without_base = true;
    return true;
}

bool accept_member(Parser *parser, DeclarationContext *context)
{
    Program *program = context->program;
    Class *class = context->class ? context->class : program_global_class(program);
    Declared *around = context->class ? &class->is : &program->module;
    if (accept(parser, KW_DOT_METHOD)) {
        parse_method(parser, program, class);
        context->owner = around;
    } else if (accept(parser, KW_DOT_CUSTOM)) {
        parse_custom(parser, context->owner);
    } else if (accept(parser, KW_DOT_FIELD)) {
        context->owner = &parse_field(parser, class)->is;
    } else if (accept(parser, KW_DOT_DATA)) {
        parse_data(parser, &program->data, program->next_data);
        program->next_data = (DataItem){0};
    } else if (accept(parser, KW_DOT_LINE)) {
        Span file = parse_line_directive(parser).file;
        program->pdb.next_file = file.size ? file : program->pdb.next_file;
    } else if (accept(parser, KW_DOT_LANGUAGE)) {
        program->pdb.language = parse_language(parser);
    } else {
        return false;
    }
    return true;
}

static bool accept_class_statement(Parser *parser, void *state)
{
    DeclarationContext *context = state;
    Class *class = context->class;
    if (now(parser) == SYMBOL_NOTE) {
        parse_note(parser, parse_class_note, context);
        return true;
    }
    if (accept_member(parser, context))
        return true;
    context->owner = &class->is;
    if (accept(parser, KW_DOT_CLASS))
        parse_class(parser, context);
    else if (accept(parser, KW_DOT_PROPERTY))
        parse_property(parser, class);
    else if (accept(parser, KW_DOT_EVENT))
        parse_event(parser, class);
    else if (accept(parser, KW_DOT_PACK))
        parse_layout_number(parser, class, &class->packing, UINT16_MAX);
    else if (accept(parser, KW_DOT_SIZE))
        parse_layout_number(parser, class, &class->size, UINT32_MAX);
    else if (accept(parser, KW_DOT_OVERRIDE))
        parse_class_override(parser, class);
    else if (accept(parser, KW_DOT_INTERFACEIMPL))
        parse_interface_attribute(parser, class);
    else if (accept(parser, KW_DOT_PARAM))
        context->owner = parse_generic_owner(parser, &class->generics);
    else
        return accept_security(parser, &class->is);
    return true;
}

void parse_class(Parser *parser, DeclarationContext *outer)
{
    Class *class = PARSER_NEW(parser, Class);
    class->enclosing = outer->class;
    parser->class = class;
    parse_generic_head(parser, parse_class_head, class, &class->generics, &parser->type_generics);
    if (!parser->panicking)
        class = declare(parser, outer, class);

    DeclarationContext context = {outer->program, class, &class->is, outer->space};
    parser->class = class;
    parser->type_generics = &class->generics;
    parse_block(parser, accept_class_statement, &context, "a member of the class, or `}`");
    parser->class = outer->class;
    parser->type_generics = outer->class ? &outer->class->generics : NULL;
}
