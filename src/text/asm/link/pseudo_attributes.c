/* Pseudo custom attributes, which stand for flags and for rows of other tables (ECMA-335
 * II.21.2.1). As in Microsoft's assembler, each is folded into its declaration. If a directive sets
 * the same thing, the directive wins, except over MarshalAsAttribute. */
#include "format/metadata/flags.h"
#include "text/asm/link/linker.h"
#include "text/asm/link/pseudo_arguments.h"

#define INTEROP "System.Runtime.InteropServices."
#define COMPILER "System.Runtime.CompilerServices."

/* The values of the enums that the attributes take. */
enum {
    CHAR_SET_NONE = 1,
    CHAR_SET_ANSI,
    CHAR_SET_UNICODE,
    CHAR_SET_AUTO,
    CONVENTION_WINAPI = 1,
    CONVENTION_FASTCALL = 5,
    LARGEST_PACKING = 128,
};

/* The declaration that an attribute is on. `whole` is its Class, Field, Method and so on. */
typedef struct Owner {
    Linker *linker;
    const Class *class;
    Table table;
    Declared *declared;
    void *whole;
} Owner;

/* Each returns false, and changes nothing, if the arguments are not valid. */
typedef bool Apply(const Owner *owner, const PseudoArguments *arguments);

static uint32_t with_field(uint32_t flags, uint32_t mask, uint32_t value)
{
    return (flags & ~mask) | value;
}

static bool apply_layout(const Owner *owner, const PseudoArguments *arguments)
{
    static const uint32_t layouts[] = {TYPE_SEQUENTIAL, TYPE_EXTENDED, TYPE_EXPLICIT, 0};
    static const uint32_t formats[] = {
        [CHAR_SET_UNICODE] = TYPE_UNICODE, [CHAR_SET_AUTO] = TYPE_AUTO_CHAR};
    Argument pack = arguments->named[ARGUMENT_PACK], size = arguments->named[ARGUMENT_SIZE],
             char_set = arguments->named[ARGUMENT_CHAR_SET];
    if (!arguments->fixed.is_given || arguments->fixed.number >= COUNT_OF(layouts) ||
        pack.number > LARGEST_PACKING || pack.number & (pack.number - 1) ||
        size.number > INT32_MAX || char_set.number > CHAR_SET_AUTO)
        return false;
    Class *class = owner->whole;
    uint32_t *flags = &class->is.flags;
    *flags = with_field(*flags, TYPE_LAYOUT_MASK, layouts[arguments->fixed.number]);
    if (char_set.is_given)
        *flags = with_field(*flags, TYPE_STRING_FORMAT_MASK, formats[char_set.number]);
    class->has_layout |= pack.is_given || size.is_given;
    class->packing = class->packing ? class->packing : pack.number;
    class->size = class->size ? class->size : size.number;
    return true;
}

static bool apply_offset(const Owner *owner, const PseudoArguments *arguments)
{
    Field *field = owner->whole;
    if (!arguments->fixed.is_given || arguments->fixed.number > INT32_MAX)
        return false;
    field->offset = field->has_offset ? field->offset : arguments->fixed.number;
    field->has_offset = true;
    return true;
}

static bool apply_preserve_sig(const Owner *owner, const PseudoArguments *arguments)
{
    (void)arguments;
    ((Method *)owner->whole)->impl_flags |= IMPL_PRESERVE_SIGNATURE;
    return true;
}

static bool apply_implementation(const Owner *owner, const PseudoArguments *arguments)
{
    Method *method = owner->whole;
    Argument code_type = arguments->named[ARGUMENT_METHOD_CODE_TYPE];
    if (code_type.number > IMPL_CODE_TYPE_MASK)
        return false;
    method->impl_flags |= (uint16_t)arguments->fixed.number;
    if (code_type.is_given)
        method->impl_flags = with_field(method->impl_flags, IMPL_CODE_TYPE_MASK, code_type.number);
    return true;
}

/* DllImportAttribute. */

static uint32_t choice(Argument argument, uint32_t if_true, uint32_t if_false)
{
    return !argument.is_given ? 0 : argument.number ? if_true : if_false;
}

static uint32_t pinvoke_flags(const Argument *named)
{
    static const uint32_t char_sets[] = {[CHAR_SET_ANSI] = PINVOKE_ANSI,
                                         [CHAR_SET_UNICODE] = PINVOKE_UNICODE,
                                         [CHAR_SET_AUTO] = PINVOKE_AUTO_CHAR};
    Argument convention = named[ARGUMENT_CALLING_CONVENTION];
    return (convention.is_given ? convention.number : CONVENTION_WINAPI)
               << PINVOKE_CONVENTION_SHIFT |
           char_sets[named[ARGUMENT_CHAR_SET].number] |
           choice(named[ARGUMENT_EXACT_SPELLING], PINVOKE_NO_MANGLE, 0) |
           choice(named[ARGUMENT_SET_LAST_ERROR], PINVOKE_LAST_ERROR, 0) |
           choice(named[ARGUMENT_BEST_FIT_MAPPING], PINVOKE_BEST_FIT_ON, PINVOKE_BEST_FIT_OFF) |
           choice(named[ARGUMENT_THROW_ON_UNMAPPABLE_CHAR], PINVOKE_CHAR_MAP_ERROR_ON,
                  PINVOKE_CHAR_MAP_ERROR_OFF);
}

static bool apply_import(const Owner *owner, const PseudoArguments *arguments)
{
    const Argument *named = arguments->named, *entry = &named[ARGUMENT_ENTRY_POINT];
    if (!arguments->fixed.text.size || named[ARGUMENT_CHAR_SET].number > CHAR_SET_AUTO ||
        named[ARGUMENT_CALLING_CONVENTION].number > CONVENTION_FASTCALL)
        return false;
    Method *method = owner->whole;
    bool preserves = !named[ARGUMENT_PRESERVE_SIG].is_given || named[ARGUMENT_PRESERVE_SIG].number;
    method->impl_flags = with_field(method->impl_flags, IMPL_PRESERVE_SIGNATURE,
                                    preserves ? IMPL_PRESERVE_SIGNATURE : 0);
    method->is.flags |= METHOD_PINVOKE;
    if (!method->pinvoke) {
        method->pinvoke = ARENA_NEW(&owner->linker->arena, Pinvoke, 1);
        *method->pinvoke =
            (Pinvoke){arguments->fixed.text, entry->text, entry->is_given, pinvoke_flags(named)};
    }
    return true;
}

/* MarshalAsAttribute. */

static void set_marshal(Linker *linker, Declared *declared, Span descriptor)
{
    if (!declared->extras)
        declared->extras = ARENA_NEW(&linker->arena, Extras, 1);
    declared->extras->has_marshal = true;
    declared->extras->marshal = arena_copy(&linker->arena, descriptor);
}

/* Null if the class has no such method. */
static Method *method_of_accessor(const Owner *property, const Accessor *accessor)
{
    Linker *linker = property->linker;
    CLEANUP(buffer_deinit) Buffer wanted = {0};
    buffer_add(&wanted, resolve_signature(linker, accessor->method->signature));
    LIST_EACH (method, &property->class->methods)
        if (span_equal(method->is.name, accessor->method->name) &&
            span_equal(resolve_signature(linker, method->signature), buffer_span(&wanted)))
            return method;
    return NULL;
}

/* MarshalAs on a property applies to the setter's value, and to the getter's result if that has a
 * Param row. */
static void set_marshal_of_accessors(const Owner *property, Span descriptor)
{
    LIST_EACH (accessor, &((Association *)property->whole)->accessors) {
        const Method *method = method_of_accessor(property, accessor);
        if (!method)
            continue;
        Declared *result = &method->parameters.first->is;
        if (accessor->kind == SEMANTICS_GETTER && (result->flags || result->extras))
            set_marshal(property->linker, result, descriptor);
        if (accessor->kind == SEMANTICS_SETTER && method->parameters.count > 1)
            set_marshal(property->linker, &method->parameters.last->is, descriptor);
    }
}

static bool apply_marshal(const Owner *owner, const PseudoArguments *arguments)
{
    CLEANUP(buffer_deinit) Buffer descriptor = {0};
    if (!add_marshal_descriptor(&descriptor, arguments))
        return false;
    if (owner->table == TABLE_PROPERTY)
        set_marshal_of_accessors(owner, buffer_span(&descriptor));
    else
        set_marshal(owner->linker, owner->declared, buffer_span(&descriptor));
    return true;
}

/* A pseudo attribute either sets `flags`, or has an `apply` that takes the arguments in
 * `allowed`. */
typedef struct PseudoAttribute {
    const char *type;
    Table owner;
    uint32_t flags;
    Apply *apply;
    uint32_t allowed;
} PseudoAttribute;

#define MARSHAL_ARGUMENTS ARGUMENTS_FROM(ARRAY_SUB_TYPE, IID_PARAMETER_INDEX)

static const PseudoAttribute pseudo_attributes[] = {
    {"System.SerializableAttribute", TABLE_TYPE_DEF, .flags = TYPE_SERIALIZABLE},
    {INTEROP "ComImportAttribute", TABLE_TYPE_DEF, .flags = TYPE_IMPORT},
    {INTEROP "WindowsRuntime.WindowsRuntimeImportAttribute", TABLE_TYPE_DEF,
     .flags = TYPE_WINDOWS_RUNTIME},
    {"System.NonSerializedAttribute", TABLE_FIELD, .flags = FIELD_NOT_SERIALIZED},
    {"System.Security.DynamicSecurityMethodAttribute", TABLE_METHOD,
     .flags = METHOD_NEEDS_SECURITY_OBJECT},
    {INTEROP "InAttribute", TABLE_PARAM, .flags = PARAM_IN},
    {INTEROP "OutAttribute", TABLE_PARAM, .flags = PARAM_OUT},
    {INTEROP "OptionalAttribute", TABLE_PARAM, .flags = PARAM_OPTIONAL},
    {COMPILER "SpecialNameAttribute", TABLE_TYPE_DEF, .flags = TYPE_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_METHOD, .flags = METHOD_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_FIELD, .flags = FIELD_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_PROPERTY, .flags = PROPERTY_SPECIAL_NAME},
    {COMPILER "SpecialNameAttribute", TABLE_EVENT, .flags = EVENT_SPECIAL_NAME},
    {INTEROP "StructLayoutAttribute", TABLE_TYPE_DEF, 0, apply_layout,
     ARGUMENTS_FROM(CHAR_SET, SIZE)},
    {INTEROP "FieldOffsetAttribute", TABLE_FIELD, 0, apply_offset, 0},
    {INTEROP "PreserveSigAttribute", TABLE_METHOD, 0, apply_preserve_sig, 0},
    {COMPILER "MethodImplAttribute", TABLE_METHOD, 0, apply_implementation,
     ARGUMENTS_FROM(METHOD_CODE_TYPE, METHOD_CODE_TYPE)},
    {INTEROP "DllImportAttribute", TABLE_METHOD, 0, apply_import,
     ARGUMENTS_FROM(CALLING_CONVENTION, CHAR_SET)},
    {INTEROP "MarshalAsAttribute", TABLE_FIELD, 0, apply_marshal, MARSHAL_ARGUMENTS},
    {INTEROP "MarshalAsAttribute", TABLE_PARAM, 0, apply_marshal, MARSHAL_ARGUMENTS},
    {INTEROP "MarshalAsAttribute", TABLE_PROPERTY, 0, apply_marshal, MARSHAL_ARGUMENTS},
};

static bool absorb(const Owner *owner, const Attribute *attribute, const PseudoAttribute *pseudo)
{
    PseudoArguments arguments;
    owner->declared->flags |= pseudo->flags;
    if (!pseudo->apply || (pseudo_arguments_read(&arguments, attribute, pseudo->allowed) &&
                           pseudo->apply(owner, &arguments)))
        return true;
    diagnose(owner->linker->diagnostics, owner->declared->place, SEVERITY_WARNING,
             "the arguments of this %s are not valid, so it stays an attribute and has no effect",
             strrchr(pseudo->type, '.') + 1);
    return false;
}

static void absorb_all(Owner owner)
{
    if (!owner.declared->extras || is_exact_at(owner.linker->program, owner.declared->place))
        return;
    LIST_EACH (attribute, &owner.declared->extras->attributes)
        for (size_t i = 0; i < COUNT_OF(pseudo_attributes); i++)
            if (pseudo_attributes[i].owner == owner.table && attribute->constructor &&
                !attribute->owner && attribute_is(attribute, pseudo_attributes[i].type))
                attribute->is_absorbed = absorb(&owner, attribute, &pseudo_attributes[i]);
}

static void absorb_in_class(Linker *linker, Class *class)
{
    absorb_all((Owner){linker, class, TABLE_TYPE_DEF, &class->is, class});
    LIST_EACH (field, &class->fields)
        absorb_all((Owner){linker, class, TABLE_FIELD, &field->is, field});
    LIST_EACH (method, &class->methods) {
        absorb_all((Owner){linker, class, TABLE_METHOD, &method->is, method});
        LIST_EACH (parameter, &method->parameters)
            absorb_all((Owner){linker, class, TABLE_PARAM, &parameter->is, parameter});
    }
    LIST_EACH (property, &class->properties)
        absorb_all((Owner){linker, class, TABLE_PROPERTY, &property->is, property});
    LIST_EACH (event, &class->events)
        absorb_all((Owner){linker, class, TABLE_EVENT, &event->is, event});
}

static bool is_pseudo_attribute(const Reference *type)
{
    for (size_t i = 0; type && i < COUNT_OF(pseudo_attributes); i++)
        if (span_is(type->name, pseudo_attributes[i].type))
            return true;
    return false;
}

/* Disassembled text names none, which saves a visit to every declaration. */
static bool names_pseudo_attribute(const Linker *linker)
{
    VECTOR_EACH (pool, &linker->pools)
        VECTOR_EACH (constructor, &(*pool)->attribute_constructors)
            if (is_pseudo_attribute((*constructor)->parent))
                return true;
    return false;
}

void absorb_pseudo_attributes(Linker *linker)
{
    if (!has_loose_text(linker->program) || !names_pseudo_attribute(linker))
        return;
    VECTOR_EACH (class, &linker->classes)
        absorb_in_class(linker, *class);
}
