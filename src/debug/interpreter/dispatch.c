/* Which method a virtual call runs (ECMA-335 II.10.3 and II.12.2). */
#include "debug/interpreter/methods.h"
#include "debug/session/session_private.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

/* Declares `each`, which goes from a type through its bases. */
#define LOADED_AND_BASES(each, machine, type)                                              \
    for (unsigned each##_depth = 1; each##_depth; each##_depth = 0)                        \
        for (LoadedType * (each) = (type); (each) && each##_depth++ < DEEPEST_INHERITANCE; \
             (each) = loaded_base(machine, each))

/* The virtual method that the type itself declares with this one's name and signature. */
static bool find_namesake(Machine *machine, const LoadedType *type, const Member *method,
                          Member *found)
{
    CLEANUP(vector_deinit) Members members = {0};
    members_declared(machine->session, type->type, MEMBER_METHOD, method->name, &members);
    VECTOR_EACH (member, &members)
        if (member_is_virtual(member) && methods_match(machine, member, method)) {
            *found = *member;
            return true;
        }
    return false;
}

/* The base method that introduced the vtable slot which `method` fills. */
static Member slot_of(Machine *machine, Member method)
{
    LOADED_AND_BASES(base, machine, loaded_base(machine, type_load_whole(machine, method.owner)))
    {
        Member overridden;
        if (member_is_override(&method) && find_namesake(machine, base, &method, &overridden))
            method = overridden;
    }
    return method;
}

static bool same_definition(const Member *a, const Member *b)
{
    return a->module == b->module && a->row == b->row;
}

/* What is sought: a slot of a class, or a method of an interface. */
typedef struct SlotSearch {
    Machine *machine;
    Member slot;
    LoadedType *interface;
    bool allows_variance;
} SlotSearch;

static bool is_wanted_interface(const SlotSearch *search, LoadedType *interface)
{
    Definition ours = interface->definition, wanted = search->interface->definition;
    return interface == search->interface ||
           (search->allows_variance && ours.module == wanted.module && ours.row == wanted.row &&
            loaded_is_a(search->machine, interface, search->interface));
}

static bool fills_slot(const SlotSearch *search, const LoadedMethod *declared)
{
    if (search->interface)
        return same_definition(&declared->method.member, &search->slot) &&
               is_wanted_interface(search, declared->owner);
    Member slot = slot_of(search->machine, declared->method.member);
    return same_definition(&slot, &search->slot);
}

/* Looks for an explicit override among the type's MethodImpl rows. */
static bool find_explicit(const SlotSearch *search, const LoadedType *type, Member *found)
{
    Definition definition = type->definition;
    Generics generics = {.of_type = type->type->arguments};
    ROWS_EACH (
        row, metadata_find(definition.metadata, METHOD_IMPL_CLASS, definition_token(definition))) {
        Token token = metadata_token(definition.metadata, METHOD_IMPL_DECLARATION, row);
        if (!span_equal(name_of_callee_alone(definition.metadata, token), search->slot.name))
            continue;
        LoadedMethod *declared = token_method(search->machine, definition.module, &generics, token);
        LoadedMethod *body =
            declared && fills_slot(search, declared)
                ? token_method(search->machine, definition.module, &generics,
                               metadata_token(definition.metadata, METHOD_IMPL_BODY, row))
                : NULL;
        if (body) {
            *found = body->method.member;
            return true;
        }
    }
    return false;
}

/* An explicit override may have a slot of its own, which is then followed in turn. */
static Member find_override(Machine *machine, LoadedType *type, Member method)
{
    for (unsigned depth = 0; depth < DEEPEST_INHERITANCE && member_is_virtual(&method); depth++) {
        SlotSearch search = {machine, slot_of(machine, method), NULL, false};
        Member found = method, slot = search.slot;
        LOADED_AND_BASES(each, machine, type)
        {
            if (find_explicit(&search, each, &found))
                break;
            if (find_namesake(machine, each, &method, &found) &&
                (slot = slot_of(machine, found), same_definition(&slot, &search.slot)))
                return found;
            found = method;
        }
        if (same_definition(&found, &method))
            break;
        method = found;
    }
    return method;
}

/* The wanted interface as the type itself lists it; or null. */
static LoadedType *listed_interface(const SlotSearch *search, const LoadedType *type)
{
    Machine *machine = search->machine;
    Definition definition = type->definition, wanted = search->interface->definition;
    ROWS_EACH (row, metadata_find(definition.metadata, INTERFACE_IMPL_CLASS,
                                  definition_token(definition))) {
        const Type *listed =
            type_from_token(&machine->session->arena, definition.module,
                            metadata_token(definition.metadata, INTERFACE_IMPL_INTERFACE, row),
                            &(Generics){.of_type = type->type->arguments});
        Definition its = type_definition(machine->session, listed);
        if (its.module == wanted.module && its.row == wanted.row &&
            is_wanted_interface(search, type_load_whole(machine, listed)))
            return type_load_whole(machine, listed);
    }
    return NULL;
}

/* A public method counts in the type that lists the interface, and in that type's bases. */
static bool find_in_classes(const SlotSearch *search, LoadedType *type, Member *found)
{
    Member wanted = search->slot;
    bool is_listed = false;
    LOADED_AND_BASES(each, search->machine, type)
    {
        const LoadedType *listed = listed_interface(search, each);
        wanted.owner = listed ? listed->type : wanted.owner;
        is_listed |= listed != NULL;
        if (find_explicit(search, each, found) ||
            (is_listed && find_namesake(search->machine, each, &wanted, found) &&
             member_is_public(found)))
            return true;
    }
    return false;
}

/* A default implementation: that of the most derived interface that has one. */
static bool find_in_interfaces(const SlotSearch *search, const LoadedType *type, Member *found)
{
    Session *session = search->machine->session;
    CLEANUP(vector_deinit) Types ancestors = {0};
    type_ancestors(session, type->type, &ancestors);
    *found = search->slot;
    VECTOR_EACH (ancestor, &ancestors) {
        Member candidate;
        if (type_is_interface(session, *ancestor) && type_is_a(session, *ancestor, found->owner) &&
            find_explicit(search, type_load_whole(search->machine, *ancestor), &candidate))
            *found = candidate;
    }
    return !(found->flags & METHOD_ABSTRACT);
}

/* The runtime implements the generic interfaces of an array by the methods of SZArrayHelper. */
static LoadedMethod *find_for_array(Machine *machine, const LoadedMethod *method)
{
    const LoadedType *helper = type_load_core(machine, "System", "SZArrayHelper", NULL);
    Member found;
    return member_find(machine->session, helper->type, MEMBER_METHOD, method->method.member.name,
                       &found)
               ? method_load(machine, &found, method->owner->type->arguments)
               : NULL;
}

static LoadedMethod *find(Machine *machine, LoadedType *type, LoadedMethod *method)
{
    Member found = method->method.member;
    if (loaded_flags(method->owner) & TYPE_INTERFACE) {
        SlotSearch exact = {machine, found, method->owner, false}, variant = exact;
        variant.allows_variance = true;
        if (type_is_array(type->type) && method->owner->type->arguments.count)
            return find_for_array(machine, method);
        if (!find_in_classes(&exact, type, &found) && !find_in_classes(&variant, type, &found) &&
            !find_in_interfaces(&variant, type, &found))
            return NULL;
    }
    if (!type_is_interface(machine->session, found.owner))
        found = find_override(machine, type, found);
    return method_load(machine, &found, method->method.type_arguments);
}

LoadedMethod *method_dispatch(Machine *machine, LoadedType *type, LoadedMethod *method)
{
    if (!member_is_virtual(&method->method.member))
        return method;
    const void *key[] = {type, method};
    LoadedMethod *found = map_get_pointer(&machine->overrides, MAP_KEY(key));
    if (found)
        return found;
    if (!(found = find(machine, type, method)))
        machine_give_up(machine, "the code for %s is not known", method_text(machine, method));
    return machine_runs(machine) ? map_insert(&machine->overrides, MAP_KEY(key))->pointer = found
                                 : NULL;
}
