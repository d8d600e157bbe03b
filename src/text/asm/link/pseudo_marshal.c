/* From the arguments of a MarshalAsAttribute to a marshalling descriptor. */
#include "syntax/native_type.h"
#include "text/asm/link/pseudo_arguments.h"

static void add_if_given(Buffer *descriptor, const Argument *argument)
{
    if (argument->is_given)
        buffer_compressed(descriptor, argument->number);
}

static void add_or(Buffer *descriptor, const Argument *argument, uint32_t otherwise)
{
    buffer_compressed(descriptor, argument->is_given ? argument->number : otherwise);
}

/* A fixed size must follow a parameter index, and be followed by a flag for whether that is
 * valid. */
static void add_array(Buffer *descriptor, const Argument *named)
{
    const Argument *parameter = &named[ARGUMENT_SIZE_PARAM_INDEX];
    add_or(descriptor, &named[ARGUMENT_ARRAY_SUB_TYPE], NATIVE_UNSPECIFIED);
    if (!named[ARGUMENT_SIZE_CONST].is_given) {
        add_if_given(descriptor, parameter);
        return;
    }
    add_or(descriptor, parameter, 0);
    buffer_compressed(descriptor, named[ARGUMENT_SIZE_CONST].number);
    buffer_u8(descriptor, parameter->is_given);
}

static void add_safe_array(Buffer *descriptor, const Argument *named)
{
    add_if_given(descriptor, &named[ARGUMENT_SAFE_ARRAY_SUB_TYPE]);
    if (named[ARGUMENT_SAFE_ARRAY_SUB_TYPE].is_given &&
        named[ARGUMENT_SAFE_ARRAY_USER_TYPE].is_given)
        buffer_counted(descriptor, named[ARGUMENT_SAFE_ARRAY_USER_TYPE].text);
}

/* The first two strings, a GUID and the name of the native type, are always empty. */
static bool add_custom(Buffer *descriptor, const Argument *named)
{
    const Argument *marshaller = named[ARGUMENT_MARSHAL_TYPE].is_given
                                     ? &named[ARGUMENT_MARSHAL_TYPE]
                                     : &named[ARGUMENT_MARSHAL_TYPE_REF];
    buffer_fill(descriptor, 0, 2);
    buffer_counted(descriptor, marshaller->text);
    buffer_counted(descriptor, named[ARGUMENT_MARSHAL_COOKIE].text);
    return marshaller->is_given;
}

static bool numbers_fit(const PseudoArguments *arguments)
{
    for (NamedArgument which = 0; which < ARGUMENT_COUNT; which++)
        if (arguments->named[which].number > COMPRESSED_MAX)
            return false;
    return arguments->fixed.number <= COMPRESSED_MAX;
}

bool add_marshal_descriptor(Buffer *descriptor, const PseudoArguments *arguments)
{
    const Argument *named = arguments->named;
    uint32_t type = arguments->fixed.number;
    if (!arguments->fixed.is_given || !numbers_fit(arguments))
        return false;
    buffer_compressed(descriptor, type);
    switch (type) {
    case NATIVE_FIXED_STRING:
        add_if_given(descriptor, &named[ARGUMENT_SIZE_CONST]);
        return named[ARGUMENT_SIZE_CONST].is_given;
    case NATIVE_FIXED_ARRAY:
        add_or(descriptor, &named[ARGUMENT_SIZE_CONST], 1);
        add_if_given(descriptor, &named[ARGUMENT_ARRAY_SUB_TYPE]);
        return true;
    case NATIVE_ARRAY:
        add_array(descriptor, named);
        return true;
    case NATIVE_SAFE_ARRAY:
        add_safe_array(descriptor, named);
        return true;
    case NATIVE_CUSTOM:
        return add_custom(descriptor, named);
    default:
        if (native_type_is_interface(type))
            add_if_given(descriptor, &named[ARGUMENT_IID_PARAMETER_INDEX]);
        return true;
    }
}
