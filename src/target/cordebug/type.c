#include "target/type.h"

#include "target/cordebug/process_private.h"

TargetTypeInfo target_type_info(TargetType *type)
{
    uint32_t element = ELEMENT_END;
    COM_CALL(ICorDebugType, GetType, type, &element);
    TargetTypeInfo info = {.element = element};
    if (element == ELEMENT_ARRAY || element == ELEMENT_VECTOR)
        COM_CALL(ICorDebugType, GetRank, type, &info.rank);
    if (element == ELEMENT_CLASS || element == ELEMENT_VALUE_TYPE) {
        COM_LOCAL ICorDebugClass *definition = NULL;
        COM_LOCAL ICorDebugModule *module = NULL;
        COM_CALL(ICorDebugType, GetClass, type, &definition);
        COM_CALL(ICorDebugClass, GetModule, definition, &module);
        COM_CALL(ICorDebugClass, GetToken, definition, &info.definition);
        info.module = module;
    }
    return info;
}

void target_type_arguments(Target *target, TargetType *type, TargetTypes *arguments)
{
    COM_LOCAL ICorDebugTypeEnum *all = NULL;
    COM_CALL(ICorDebugType, EnumerateTypeParameters, type, &all);
    for (TargetType *argument; COM_NEXT(ICorDebugTypeEnum, all, &argument);)
        VECTOR_PUSH(arguments, hold(target, argument));
}

static ICorDebugType *instantiate(TargetTypeInfo info, const TargetTypes *arguments)
{
    COM_LOCAL ICorDebugClass *definition = NULL;
    COM_CALL(ICorDebugModule, GetClassFromToken, info.module, info.definition, &definition);
    COM_LOCAL ICorDebugClass2 *generic = COM_QUERY(ICorDebugClass2, definition);
    ICorDebugType *type = NULL;
    COM_CALL(ICorDebugClass2, GetParameterizedType, generic, info.element,
             (uint32_t)arguments->count, arguments->items, &type);
    return type;
}

static ICorDebugType *derive(Target *target, TargetTypeInfo info, TargetType *inner)
{
    COM_LOCAL ICorDebugAppDomainEnum *domains = NULL;
    COM_CALL(ICorDebugProcess, EnumerateAppDomains, target->controller, &domains);
    COM_LOCAL ICorDebugAppDomain *domain = NULL;
    if (!COM_NEXT(ICorDebugAppDomainEnum, domains, &domain))
        return NULL;
    COM_LOCAL ICorDebugAppDomain2 *factory = COM_QUERY(ICorDebugAppDomain2, domain);
    ICorDebugType *type = NULL;
    COM_CALL(ICorDebugAppDomain2, GetArrayOrPointerType, factory, info.element, info.rank, inner,
             &type);
    return type;
}

TargetType *target_type_compose(Target *target, TargetTypeInfo info, const TargetTypes *arguments)
{
    VECTOR_EACH (argument, arguments)
        if (!*argument)
            return NULL;
    if (info.module)
        return hold(target, instantiate(info, arguments));
    return arguments->count == 1 ? hold(target, derive(target, info, arguments->items[0])) : NULL;
}
