/* Types, and the names of classes. */
#include "text/asm/parse/grammar.h"

enum {
    LARGEST_BOUND = COMPRESSED_MAX / 2
};

Reference *named_reference(Parser *parser, ReferenceKind kind, Reference *parent, Span name,
                           TextPlace place)
{
    return reference_intern(&parser->references,
                            (Reference){kind, .parent = parent, .name = name, .place = place});
}

Reference *core_type(Parser *parser, const char *name)
{
    Reference *core = named_reference(parser, REFERENCE_CORE, NULL, (Span){0}, here(parser));
    return named_reference(parser, REFERENCE_TYPE, core, span_of(name), here(parser));
}

Reference *accept_raw_token(Parser *parser)
{
    TextPlace place = here(parser);
    if (!accept(parser, KW_MDTOKEN))
        return NULL;
    expect(parser, '(');
    uint8_t token[sizeof(Token)];
    store_u32(token, (uint32_t)parse_bits(parser, sizeof token));
    expect(parser, ')');
    return named_reference(parser, REFERENCE_TOKEN, NULL, MAP_KEY(token), place);
}

static void note_core_mention(const Program *program, Span assembly, TextPlace place)
{
    CoreLibrary library = core_library_named(assembly);
    if (library == CORE_LIBRARY_COUNT)
        return;
    _Atomic(TextPlace) *first = &program->core_mentions[library];
    TextPlace known = atomic_load(first);
    while ((!known || place < known) && !atomic_compare_exchange_weak(first, &known, place))
        continue;
}

static Reference *parse_scope(Parser *parser)
{
    expect(parser, '[');
    TextPlace place = here(parser);
    ReferenceKind kind = accept(parser, '*')             ? REFERENCE_NO_SCOPE
                         : accept(parser, KW_DOT_MODULE) ? REFERENCE_MODULE
                                                         : REFERENCE_ASSEMBLY;
    Span name = kind == REFERENCE_NO_SCOPE ? (Span){0} : parse_name(parser);
    expect(parser, ']');
    if (!parser->program->has_format_note && kind == REFERENCE_ASSEMBLY)
        note_core_mention(parser->program, name, place);
    return named_reference(parser, kind, NULL, name, place);
}

/* ilasm takes these types from the core library, whatever assembly the text names. */
static bool is_core_type(const Parser *parser, const Reference *scope, Span name)
{
    return !is_exact_here(parser) && (!scope || scope->kind != REFERENCE_TYPE) &&
           (span_is(name, "System.Object") || span_is(name, "System.String") ||
            span_is(name, "System.ValueType") || span_is(name, "System.Enum"));
}

static Reference *parse_nested_names(Parser *parser, Reference *scope)
{
    unsigned depth = 0;
    do {
        TextPlace place = here(parser);
        parser_descend(parser, &depth, SIGNATURE_MAX_DEPTH);
        Span name = parse_name(parser);
        if (is_core_type(parser, scope, name))
            scope = named_reference(parser, REFERENCE_CORE, scope, (Span){0}, place);
        scope = named_reference(parser, REFERENCE_TYPE, scope, name, place);
    } while (accept(parser, '/'));
    return scope;
}

static Reference *reference_to(Parser *parser, const Class *class)
{
    return class ? named_reference(parser, REFERENCE_TYPE, reference_to(parser, class->enclosing),
                                   class->is.name, here(parser))
                 : NULL;
}

/* `.this`, `.nester` and `.base`. */
static Reference *parse_relative_class(Parser *parser)
{
    const Class *class = parser->class;
    parser->used_context = true;
    Reference *found = !class                         ? NULL
                       : now(parser) == KW_DOT_THIS   ? reference_to(parser, class)
                       : now(parser) == KW_DOT_NESTER ? reference_to(parser, class->enclosing)
                       : class->base                  ? class->base
                                                      : core_type(parser, "System.Object");
    if (!found)
        expected(parser, "the name of a class, since there is none around this");
    advance(parser);
    return found;
}

static bool at_relative_class(const Parser *parser)
{
    return now(parser) == KW_DOT_THIS || now(parser) == KW_DOT_BASE || now(parser) == KW_DOT_NESTER;
}

Reference *parse_class_name(Parser *parser)
{
    if (at_relative_class(parser))
        return parse_relative_class(parser);
    if (now(parser) == KW_MDTOKEN)
        return accept_raw_token(parser);
    return parse_nested_names(parser, now(parser) == '[' ? parse_scope(parser) : NULL);
}

static bool find_generic(const Parser *parser, bool of_method, Span name, uint32_t *number)
{
    const GenericParameters *generics = of_method ? parser->method_generics : parser->type_generics;
    uint32_t index = 0;
    for (const GenericParameter *each = generics ? generics->first : NULL; each;
         each = each->next, index++) {
        if (span_equal(each->is.name, name)) {
            *number = index;
            return true;
        }
    }
    return false;
}

bool at_bare_generic(const Parser *parser)
{
    uint32_t number;
    Span name = parser->lexer.now.text;
    return parser->has_source_generics && now(parser) == SYMBOL_NAME &&
           (find_generic(parser, true, name, &number) ||
            find_generic(parser, false, name, &number));
}

Reference *parse_type_spec(Parser *parser)
{
    if (now(parser) == '[') {
        Reference *scope = parse_scope(parser);
        return at_name(parser) ? parse_nested_names(parser, scope) : scope;
    }
    if ((at_name(parser) && !at_bare_generic(parser)) || at_relative_class(parser) ||
        now(parser) == KW_MDTOKEN)
        return parse_class_name(parser);
    TextPlace place = here(parser);
    size_t start = parser->scratch.size;
    add_type(parser);
    Reference spec = {REFERENCE_TYPE_SPEC, .signature = buffer_since(&parser->scratch, start),
                      .place = place};
    parser->scratch.size = start;
    return reference_intern(&parser->references, spec);
}

static void add_generic_variable(Parser *parser, bool of_method)
{
    uint32_t number = 0;
    if (now(parser) == SYMBOL_INTEGER) {
        number = parse_unsigned(parser, UINT16_MAX);
    } else {
        TextPlace place = here(parser);
        Span name = parse_name(parser);
        parser->used_context = true;
        /* A compiler moves a method's parameters to the class of its closure or state machine. */
        if (parser->has_source_generics && !find_generic(parser, of_method, name, &number) &&
            find_generic(parser, !of_method, name, &number))
            of_method = !of_method;
        if (!find_generic(parser, of_method, name, &number) && !parser->probing)
            COMPLAIN(parser, place, "the %s has no generic parameter `%.*s`",
                     of_method ? "method" : "class", SPAN_ARGS(name));
    }
    buffer_u8(&parser->scratch, of_method ? ELEMENT_METHOD_VARIABLE : ELEMENT_TYPE_VARIABLE);
    signature_add_number(&parser->scratch, number);
}

static void add_function_pointer(Parser *parser)
{
    buffer_u8(&parser->scratch, ELEMENT_FUNCTION_POINTER);
    SignatureDraft draft = {.head.convention = (uint8_t)parse_convention(parser),
                            .start = parser->scratch.size};
    bool outer = parser->star_ends_type;
    parser->star_ends_type = true;
    add_type(parser);
    parser->star_ends_type = false;
    expect(parser, '*');
    add_parameter_types(parser, &draft);
    finish_signature(parser, &draft);
    parser->star_ends_type = outer;
}

static void add_named_type(Parser *parser, ElementType element)
{
    Reference *type = parse_class_name(parser);
    bool is_core =
        element == ELEMENT_CLASS && type && type->parent && type->parent->kind == REFERENCE_CORE;
    if (is_core && (span_is(type->name, "System.String") || span_is(type->name, "System.Object"))) {
        buffer_u8(&parser->scratch,
                  span_is(type->name, "System.String") ? ELEMENT_STRING : ELEMENT_OBJECT);
        return;
    }
    buffer_u8(&parser->scratch, element);
    signature_add_reference(&parser->scratch, type);
}

static bool add_base_type(Parser *parser)
{
    uint32_t element = ELEMENT_END;
    if (accept(parser, KW_CLASS)) {
        add_named_type(parser, ELEMENT_CLASS);
    } else if (accept(parser, KW_VALUETYPE) ||
               (accept(parser, KW_VALUE) && (expect(parser, KW_CLASS), true))) {
        add_named_type(parser, ELEMENT_VALUE_TYPE);
    } else if (accept(parser, '!')) {
        add_generic_variable(parser, accept(parser, '!'));
    } else if (at_bare_generic(parser)) {
        add_generic_variable(parser, true);
    } else if (accept(parser, KW_METHOD)) {
        add_function_pointer(parser);
    } else if (accept_phrase(parser, PHRASES_ELEMENT, &element)) {
        buffer_u8(&parser->scratch, element);
    } else {
        bool lacks_keyword = at_name(parser) || now(parser) == '[';
        expected(parser, lacks_keyword ? "a type (a name needs `class` or `valuetype` before it)"
                                       : "a type");
    }
    return element == ELEMENT_VOID;
}

typedef struct Bounds {
    VECTOR(int32_t) sizes, lowers;
    uint32_t rank;
} Bounds;

/* An omitted bound or size counts as zero if a later dimension has one. */
static void parse_dimension(Parser *parser, Bounds *bounds)
{
    bounds->rank++;
    if (accept(parser, SYMBOL_ELLIPSIS) || now(parser) != SYMBOL_INTEGER)
        return;
    bool is_range = peek(parser) == SYMBOL_ELLIPSIS;
    int64_t lower = is_range ? parse_integer(parser, -LARGEST_BOUND - 1, LARGEST_BOUND) : 0;
    accept(parser, SYMBOL_ELLIPSIS);
    while (bounds->lowers.count < bounds->rank)
        VECTOR_PUSH(&bounds->lowers, 0);
    *VECTOR_LAST(&bounds->lowers) = (int32_t)lower;
    if (now(parser) != SYMBOL_INTEGER)
        return;
    int64_t first = is_range ? lower - 1 : 0;
    int64_t size = parse_integer(parser, first, first + COMPRESSED_MAX) - first;
    while (bounds->sizes.count < bounds->rank)
        VECTOR_PUSH(&bounds->sizes, 0);
    *VECTOR_LAST(&bounds->sizes) = (int32_t)size;
}

static void add_array_shape(Parser *parser)
{
    Bounds bounds = {0};
    do
        parse_dimension(parser, &bounds);
    while (accept(parser, ','));
    expect(parser, ']');

    CLEANUP(buffer_deinit) Buffer shape = {0};
    buffer_compressed(&shape, bounds.rank);
    buffer_compressed(&shape, (uint32_t)bounds.sizes.count);
    VECTOR_EACH (size, &bounds.sizes)
        buffer_compressed(&shape, (uint32_t)*size & COMPRESSED_MAX);
    buffer_compressed(&shape, (uint32_t)bounds.lowers.count);
    VECTOR_EACH (lower, &bounds.lowers)
        buffer_compressed_signed(&shape, *lower);
    signature_add_bytes(&parser->scratch, buffer_span(&shape));
    vector_deinit(&bounds.sizes);
    vector_deinit(&bounds.lowers);
}

uint32_t add_type_arguments(Parser *parser)
{
    size_t start = parser->scratch.size;
    uint32_t count = 0;
    expect(parser, '<');
    if (now(parser) != '>') {
        do {
            add_type(parser);
            count++;
        } while (accept(parser, ','));
    }
    if (!accept(parser, '>'))
        expected(parser, "`,` or `>`");
    signature_insert_number(&parser->scratch, start, count);
    return count;
}

/* After a type, a bracket may instead start the scope of the class that follows. */
static bool at_array_bracket(const Parser *parser)
{
    Symbol next = peek(parser);
    return next == ']' || next == ',' || next == SYMBOL_INTEGER || next == SYMBOL_ELLIPSIS;
}

static ElementType add_array(Parser *parser)
{
    advance(parser);
    if (accept(parser, ']'))
        return ELEMENT_VECTOR;
    add_array_shape(parser);
    return ELEMENT_ARRAY;
}

static ElementType add_modifier(Parser *parser, size_t start)
{
    ElementType element =
        now(parser) == KW_MODREQ ? ELEMENT_REQUIRED_MODIFIER : ELEMENT_OPTIONAL_MODIFIER;
    advance(parser);
    expect(parser, '(');
    signature_insert_reference(&parser->scratch, start, parse_type_spec(parser));
    expect(parser, ')');
    return element;
}

/* Returns the element that goes before the type, or ELEMENT_END if no suffix follows. */
static ElementType add_suffix(Parser *parser, size_t start)
{
    switch (now(parser)) {
    case '[':
        return at_array_bracket(parser) ? add_array(parser) : ELEMENT_END;
    case '<':
        add_type_arguments(parser);
        return ELEMENT_GENERIC_INSTANCE;
    case '&':
        advance(parser);
        return ELEMENT_BY_REF;
    case '*':
        if (parser->star_ends_type && peek(parser) == '(')
            return ELEMENT_END;
        advance(parser);
        return ELEMENT_POINTER;
    case KW_PINNED:
        advance(parser);
        return ELEMENT_PINNED;
    case KW_MODREQ:
    case KW_MODOPT:
        return add_modifier(parser, start);
    default:
        return ELEMENT_END;
    }
}

bool add_type(Parser *parser)
{
    size_t start = parser->scratch.size;
    unsigned suffixes = 0;
    /* Twice the usual limit: a type and a type in its modifiers may each nest fully. */
    parser_descend(parser, &parser->depth, 2 * SIGNATURE_MAX_DEPTH);
    bool is_void = add_base_type(parser);
    for (ElementType prefix; (prefix = add_suffix(parser, start)) != ELEMENT_END;
         parser_descend(parser, &suffixes, SIGNATURE_MAX_DEPTH)) {
        signature_insert_byte(&parser->scratch, start, prefix);
        is_void &= prefix == ELEMENT_REQUIRED_MODIFIER || prefix == ELEMENT_OPTIONAL_MODIFIER;
    }
    parser->depth--;
    return is_void;
}
