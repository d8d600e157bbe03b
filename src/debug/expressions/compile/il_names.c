#include "debug/expressions/compile/il_names.h"

#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/type_text.h"
#include "format/metadata/signature.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"

void il_names_deinit(IlNames *names)
{
    map_deinit(&names->assemblies);
}

static const char *keep(IlNames *names, Buffer *text)
{
    const char *kept = arena_string(&names->session->arena, buffer_span(text));
    buffer_deinit(text);
    return kept;
}

const char *il_name_quoted(IlNames *names, Span name)
{
    Buffer text = {0};
    spell_quoted(&text, name, '\'');
    return keep(names, &text);
}

static void note_assembly(IlNames *names, const Type *type, DebugModule *module)
{
    map_insert(&names->assemblies, debug_module_assembly(module))->pointer = module;
    const DebugModule *newest = type_definition(names->session, names->newest).module;
    bool can_be_element =
        !type_is_by_ref_like(names->session, type) &&
        definition_arity(type_definition(names->session, type)) == type->arguments.count;
    if (can_be_element && module->handle && !debug_module_is_precompiled(module) &&
        (!newest || module->load_number > newest->load_number))
        names->newest = type;
}

static void spell_definition(IlNames *names, Buffer *text, Definition type, unsigned depth)
{
    Definition outer = type;
    outer.row = depth < SIGNATURE_MAX_DEPTH ? metadata_enclosing_type(type.metadata, type.row) : 0;
    if (outer.row) {
        spell_definition(names, text, outer, depth + 1);
        buffer_char(text, '/');
    } else {
        buffer_format(text, "[%s]", il_name_quoted(names, debug_module_assembly(type.module)));
    }
    Span space = metadata_string(type.metadata, TYPE_DEF_NAMESPACE, type.row);
    Span name = metadata_string(type.metadata, TYPE_DEF_NAME, type.row);
    const char *full = arena_format(&names->session->arena, "%.*s%s%.*s", SPAN_ARGS(space),
                                    space.size ? "." : "", SPAN_ARGS(name));
    spell_quoted(text, span_of(full), '\'');
}

/* The name alone, without `class` or type arguments. */
static void spell_named(IlNames *names, Buffer *text, const Type *type)
{
    Definition definition = type_definition(names->session, type);
    if (!type || !definition.row) {
        names->unnameable = type_text(&names->session->arena, type);
        return;
    }
    note_assembly(names, type, definition.module);
    spell_definition(names, text, definition, 0);
}

static void spell_rank(Buffer *text, uint32_t rank)
{
    buffer_char(text, '[');
    for (uint32_t i = 0; i < rank; i++)
        buffer_text(text, i ? ",0..." : "0...");
    buffer_char(text, ']');
}

static const char *suffix_of(ElementType element)
{
    return element == ELEMENT_VECTOR    ? "[]"
           : element == ELEMENT_POINTER ? "*"
           : element == ELEMENT_BY_REF  ? "&"
                                        : "";
}

static void spell_type(IlNames *names, Buffer *text, const Type *type);

static void spell_arguments(IlNames *names, Buffer *text, TypeList arguments)
{
    for (uint32_t i = 0; i < arguments.count; i++) {
        buffer_char(text, i ? ',' : '<');
        spell_type(names, text, arguments.items[i]);
    }
    buffer_text(text, arguments.count ? ">" : "");
}

/* A type that was named by a bare token may not know that it is a value type. */
static void spell_type(IlNames *names, Buffer *text, const Type *type)
{
    type = type ? type : &(Type){.element = ELEMENT_OBJECT};
    ElementType element = type->element;
    if (element == ELEMENT_ARRAY || *suffix_of(element)) {
        spell_type(names, text, type_inner(type));
        buffer_text(text, suffix_of(element));
        if (element == ELEMENT_ARRAY)
            spell_rank(text, type->number);
    } else if (!type_primitive(element) || element == ELEMENT_DECIMAL ||
               !spell_item(text, PHRASES_ELEMENT, element)) {
        Session *session = names->session;
        const Type *defined =
            type_of_definition(session, type_definition(session, type), (TypeList){0});
        buffer_text(text, type_is_value(defined) ? "valuetype " : "class ");
        spell_named(names, text, type);
        spell_arguments(names, text, type->arguments);
    }
}

const char *il_name_of_type(IlNames *names, const Type *type)
{
    Buffer text = {0};
    spell_type(names, &text, type);
    return keep(names, &text);
}

const char *il_name_of_owner(IlNames *names, const Type *type)
{
    Buffer text = {0};
    (type->arguments.count ? spell_type : spell_named)(names, &text, type);
    return keep(names, &text);
}

/* A member is named by its signature as it is declared, with its variables and its modifiers. */
typedef struct SignatureCopier {
    IlNames *names;
    DebugModule *module;
    Cursor signature;
    unsigned depth;
} SignatureCopier;

static void copy_token(SignatureCopier *declared, Buffer *text)
{
    spell_named(declared->names, text,
                type_from_token(&declared->names->session->arena, declared->module,
                                signature_type_token(&declared->signature), &(Generics){0}));
}

static void copy_type(SignatureCopier *declared, Buffer *text);

static void copy_types(SignatureCopier *declared, Buffer *text, uint32_t count)
{
    for (uint32_t i = 0; i < count && !declared->signature.failed; i++) {
        buffer_text(text, i ? "," : "");
        copy_type(declared, text);
    }
}

static void copy_array(SignatureCopier *declared, Buffer *text)
{
    Cursor *signature = &declared->signature;
    copy_type(declared, text);
    spell_rank(text, MINIMUM(cursor_compressed(signature), MOST_DIMENSIONS));
    for (int list = 0; list < 2; list++)
        for (uint32_t left = cursor_compressed(signature); left && !signature->failed; left--)
            cursor_compressed(signature);
}

static void copy_modified(SignatureCopier *declared, Buffer *text, ElementType element)
{
    CLEANUP(buffer_deinit) Buffer modifier = {0};
    copy_token(declared, &modifier);
    copy_type(declared, text);
    buffer_format(text, " %s(%s)", element == ELEMENT_REQUIRED_MODIFIER ? "modreq" : "modopt",
                  buffer_string(&modifier));
}

static void copy_element(SignatureCopier *declared, Buffer *text, ElementType element)
{
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        buffer_text(text, element == ELEMENT_CLASS ? "class " : "valuetype ");
        copy_token(declared, text);
        break;
    case ELEMENT_GENERIC_INSTANCE:
        copy_type(declared, text);
        buffer_char(text, '<');
        copy_types(declared, text, cursor_compressed(&declared->signature));
        buffer_char(text, '>');
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        buffer_format(text, "%s%u", element == ELEMENT_TYPE_VARIABLE ? "!" : "!!",
                      cursor_compressed(&declared->signature));
        break;
    case ELEMENT_ARRAY:
        copy_array(declared, text);
        break;
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        copy_modified(declared, text, element);
        break;
    default:
        if (*suffix_of(element))
            copy_type(declared, text);
        else if (!spell_item(text, PHRASES_ELEMENT, element))
            cursor_fail(&declared->signature);
        buffer_text(text, suffix_of(element));
    }
}

static void copy_type(SignatureCopier *declared, Buffer *text)
{
    if (++declared->depth > SIGNATURE_MAX_DEPTH)
        cursor_fail(&declared->signature);
    if (!declared->signature.failed)
        copy_element(declared, text, cursor_u8(&declared->signature));
    declared->depth--;
}

static SignatureCopier declaration_of(IlNames *names, const Member *member, Column signature)
{
    Span blob = metadata_blob(debug_module_metadata(member->module), signature, member->row);
    return (SignatureCopier){names, member->module, cursor_over(blob), 0};
}

/* Appends the member's type, its owner and its name. */
static void copy_member(SignatureCopier *declared, Buffer *text, const Member *member, Column names)
{
    /* An accessor goes by its property's name in `member`. */
    Span name = metadata_string(debug_module_metadata(member->module), names, member->row);
    copy_type(declared, text);
    buffer_format(text, " %s::%s", il_name_of_owner(declared->names, member->owner),
                  il_name_quoted(declared->names, name));
}

static const char *finish_member(SignatureCopier *declared, Buffer *text, const Member *member)
{
    if (declared->signature.failed)
        declared->names->unnameable = arena_string(&declared->names->session->arena, member->name);
    return keep(declared->names, text);
}

const char *il_name_of_method(IlNames *names, const MethodInstance *method)
{
    SignatureCopier declared = declaration_of(names, &method->member, METHOD_SIGNATURE);
    Buffer text = {0};
    uint8_t convention = cursor_u8(&declared.signature);
    if (convention & SIGNATURE_GENERIC)
        cursor_compressed(&declared.signature);
    uint32_t count = cursor_compressed(&declared.signature);
    buffer_text(&text, convention & SIGNATURE_HAS_THIS ? "instance " : "");
    copy_member(&declared, &text, &method->member, METHOD_NAME);
    spell_arguments(names, &text, method->type_arguments);
    buffer_char(&text, '(');
    copy_types(&declared, &text, count);
    buffer_char(&text, ')');
    return finish_member(&declared, &text, &method->member);
}

const char *il_name_of_field(IlNames *names, const Member *field)
{
    SignatureCopier declared = declaration_of(names, field, FIELD_SIGNATURE);
    Buffer text = {0};
    cursor_u8(&declared.signature);
    copy_member(&declared, &text, field, FIELD_NAME);
    return finish_member(&declared, &text, field);
}
