#include "target/cordebug/type.h"

#include "target/cordebug/process_private.h"

ClrTypeInfo clr_type_info(ClrType *type)
{
    uint32_t element = ELEMENT_END;
    COM_CALL(TYPE_ELEMENT_TYPE, type, &element);
    ClrTypeInfo info = {.element = element};
    if (element == ELEMENT_ARRAY || element == ELEMENT_VECTOR)
        COM_CALL(TYPE_RANK, type, &info.rank);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE) {
        COM_LOCAL definition = NULL;
        COM_LOCAL module = NULL;
        COM_CALL(TYPE_CLASS, type, &definition);
        COM_CALL(CLASS_MODULE, definition, &module);
        COM_CALL(CLASS_TOKEN, definition, &info.definition);
        info.module = module;
    }
    return info;
}

void clr_type_arguments(ClrProcess *process, ClrType *type, ClrTypes *arguments)
{
    COM_LOCAL all = NULL;
    COM_CALL(TYPE_ARGUMENTS, type, &all);
    for (ClrType *argument; (argument = hold(process, com_next(all)));)
        VECTOR_PUSH(arguments, argument);
}

static void *instantiate(ClrTypeInfo info, const ClrTypes *arguments)
{
    COM_LOCAL definition = NULL;
    COM_CALL(MODULE_CLASS, info.module, info.definition, &definition);
    COM_LOCAL generic = com_query(definition, INTERFACE_CLASS2);
    void *type = NULL;
    COM_CALL(CLASS2_INSTANTIATE, generic, info.element, (uint32_t)arguments->count,
             arguments->items, &type);
    return type;
}

static void *derive(ClrProcess *process, ClrTypeInfo info, ClrType *inner)
{
    COM_LOCAL domains = NULL;
    COM_CALL(PROCESS_DOMAINS, process->controller, &domains);
    COM_LOCAL domain = com_next(domains);
    COM_LOCAL factory = com_query(domain, INTERFACE_DOMAIN2);
    void *type = NULL;
    COM_CALL(DOMAIN2_DERIVED_TYPE, factory, info.element, info.rank, inner, &type);
    return type;
}

ClrType *clr_type_compose(ClrProcess *process, ClrTypeInfo info, const ClrTypes *arguments)
{
    VECTOR_EACH (argument, arguments)
        if (!*argument)
            return NULL;
    if (info.module)
        return hold(process, instantiate(info, arguments));
    return arguments->count == 1 ? hold(process, derive(process, info, arguments->items[0])) : NULL;
}
