#include "debug/object.h"

#include "debug/names.h"
#include "metadata/flags.h"

static const struct {
    const char *keyword;
    const char *name; /* In the namespace System. */
} primitives[] = {
    [ELEMENT_BOOLEAN] = {"bool", "Boolean"}, [ELEMENT_CHAR] = {"char", "Char"},
    [ELEMENT_I1] = {"sbyte", "SByte"},       [ELEMENT_U1] = {"byte", "Byte"},
    [ELEMENT_I2] = {"short", "Int16"},       [ELEMENT_U2] = {"ushort", "UInt16"},
    [ELEMENT_I4] = {"int", "Int32"},         [ELEMENT_U4] = {"uint", "UInt32"},
    [ELEMENT_I8] = {"long", "Int64"},        [ELEMENT_U8] = {"ulong", "UInt64"},
    [ELEMENT_R4] = {"float", "Single"},      [ELEMENT_R8] = {"double", "Double"},
    [ELEMENT_I] = {"nint", "IntPtr"},        [ELEMENT_U] = {"nuint", "UIntPtr"},
    [ELEMENT_STRING] = {"string", "String"}, [ELEMENT_OBJECT] = {"object", "Object"},
    [ELEMENT_VOID] = {"void", "Void"},
};

TypeDefinition type_definition(const Session *session, ClrType *type)
{
    ClrTypeInfo info = clr_type_info(type);
    const DebugModule *module = debug_modules_find(&session->modules, info.module);
    if (!module || !metadata_has(debug_module_metadata(module), info.definition))
        return (TypeDefinition){0};
    return (TypeDefinition){debug_module_metadata(module), token_row(info.definition)};
}

bool type_definition_is(TypeDefinition type, const char *space, const char *name)
{
    return type.row &&
           metadata_type_is(type.metadata, token_make(TABLE_TYPE_DEF, type.row), space, name);
}

/* ELEMENT_END for a type that has none of its own. */
static ElementType element_of(TypeDefinition type)
{
    for (size_t element = 0; element < COUNT_OF(primitives); element++)
        if (primitives[element].name &&
            type_definition_is(type, "System", primitives[element].name))
            return (ElementType)element;
    return ELEMENT_END;
}

bool type_is_primitive(TypeDefinition type)
{
    ElementType element = element_of(type);
    return element_size(element) || element == ELEMENT_I || element == ELEMENT_U;
}

static void spell_definition(Buffer *text, TypeDefinition type, bool brief)
{
    if (!type.row) {
        buffer_char(text, '?');
    } else if (brief) {
        buffer_add(text, name_of_type_alone(type.metadata, type.row));
    } else {
        name_type(text, type.metadata, type.row);
    }
}

static void spell_arguments(const Session *session, Buffer *text, const ClrTypes *arguments,
                            bool brief)
{
    VECTOR_EACH (argument, arguments) {
        if (argument != arguments->items)
            buffer_text(text, ", ");
        type_spell(session, text, *argument, brief);
    }
}

void type_spell(const Session *session, Buffer *text, ClrType *type, bool brief)
{
    ClrTypeInfo info = clr_type_info(type);
    TypeDefinition definition = type_definition(session, type);
    ElementType element = definition.row ? element_of(definition) : info.element;
    if (element < COUNT_OF(primitives) && primitives[element].keyword) {
        buffer_text(text, primitives[element].keyword);
        return;
    }
    CLEANUP(vector_deinit) ClrTypes arguments = {0};
    clr_type_arguments(session->process, type, &arguments);
    if (info.rank) {
        spell_arguments(session, text, &arguments, brief);
        buffer_char(text, '[');
        buffer_fill(text, ',', info.rank - 1);
        buffer_char(text, ']');
    } else if (element == ELEMENT_POINTER) {
        spell_arguments(session, text, &arguments, brief);
        buffer_char(text, '*');
    } else {
        spell_definition(text, definition, brief);
        if (arguments.count) {
            buffer_char(text, '<');
            spell_arguments(session, text, &arguments, brief);
            buffer_char(text, '>');
        }
    }
}

static void collect_fields(const Session *session, ClrType *type, Fields *fields)
{
    if (!type)
        return;
    collect_fields(session, clr_type_base(session->process, type), fields);
    TypeDefinition owner = type_definition(session, type);
    if (!owner.row)
        return;
    ROWS_EACH (row, metadata_list(owner.metadata, TYPE_DEF_FIELDS, owner.row))
        if (!(metadata_number(owner.metadata, FIELD_FLAGS, row) & FIELD_STATIC))
            VECTOR_PUSH(fields, (Field){metadata_string(owner.metadata, FIELD_NAME, row), type,
                                        token_make(TABLE_FIELD, row)});
}

void object_fields(const Session *session, const ClrContent *object, Fields *fields)
{
    if (object->kind == VALUE_OBJECT)
        collect_fields(session, object->type, fields);
}

ClrValue *object_field_value(const Session *session, const ClrContent *object, const Field *field)
{
    return clr_object_field(session->process, object, field->owner, field->token);
}

bool object_find_field(const Session *session, const ClrContent *object, Span name,
                       ClrValue **value)
{
    CLEANUP(vector_deinit) Fields fields = {0};
    object_fields(session, object, &fields);
    for (size_t i = fields.count; i-- > 0;) {
        const Field *field = &fields.items[i];
        if (span_equal(field->name, name) || span_equal(name_in_source(field->name).name, name)) {
            *value = object_field_value(session, object, field);
            return true;
        }
    }
    return false;
}

ClrContent object_field_content(const Session *session, const ClrContent *object, const char *name)
{
    ClrValue *value = NULL;
    object_find_field(session, object, span_of(name), &value);
    return clr_value_content(session->process, value);
}
