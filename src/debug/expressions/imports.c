/* Extension methods, and the assemblies that the program has not needed yet. The runtime loads an
 * assembly only when code uses it, but an expression may use any that the compiler could have. */
#include "base/path.h"
#include "debug/expressions/scope.h"
#include "debug/modules/assemblies.h"
#include "debug/session/session_private.h"
#include "debug/values/invoke.h"
#include "format/metadata/flags.h"

#define LINQ "System.Linq"

typedef VECTOR(Span) AssemblyNames;

static bool can_load(const NameScope *scope)
{
    return scope->module && scope->context->calls == CALLS_ASKED;
}

static bool load(const NameScope *scope, Span assembly)
{
    Session *session = scope->context->session;
    Value name = value_of_text(session, assembly), loaded;
    MethodInstance method;
    Error ignored;
    return method_find(session, type_core(session, "System.Reflection", "Assembly"), "Load",
                       "string", &method, &ignored) &&
           invoke(scope->context, &method, NULL, &name, &loaded, &ignored);
}

/* The PDB lists all that the compiler was given, and the metadata only those that are used. */
static void list_references(const DebugModule *module, AssemblyNames *names)
{
    enum {
        SIZE_AFTER_ALIASES = 1 + 4 + 4 + sizeof(Guid)
    };
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (row, metadata_all(metadata, TABLE_ASSEMBLY_REF))
        VECTOR_PUSH(names, metadata_string(metadata, ASSEMBLY_REF_NAME, row));
    for (Span rest = pdb_record(&module->pdb, token_make(TABLE_MODULE, 1), GUID_REFERENCES);
         rest.size;) {
        VECTOR_PUSH(names, path_stem(span_split(&rest, 0)));
        span_split(&rest, 0);
        rest = span_skip(rest, SIZE_AFTER_ALIASES);
    }
}

/* The assembly in which the module's own reference to the type would find it; or empty. */
static Span referenced_assembly(const DebugModule *module, Span space, Span name)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (row, metadata_all(metadata, TABLE_TYPE_REF)) {
        Token assembly = metadata_token(metadata, TYPE_REF_SCOPE, row);
        if (token_table(assembly) == TABLE_ASSEMBLY_REF &&
            span_equal(metadata_string(metadata, TYPE_REF_NAME, row), name) &&
            span_equal(metadata_string(metadata, TYPE_REF_NAMESPACE, row), space))
            return metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(assembly));
    }
    return (Span){0};
}

static bool is_public(const DebugModule *module, uint32_t type)
{
    return type && (metadata_number(debug_module_metadata(module), TYPE_DEF_FLAGS, type) &
                    TYPE_VISIBILITY_MASK) == TYPE_PUBLIC;
}

static bool load_from(const NameScope *scope, Span assembly, Span space, Span name)
{
    Session *session = scope->context->session;
    DebugModule *module = assembly.size ? session_assembly(session, assembly) : NULL;
    Span forwarded = module ? debug_module_forwarded_to(module, space, name) : (Span){0};
    module = forwarded.size ? session_assembly(session, forwarded) : module;
    return module && is_public(module, debug_module_find_type(module, 0, space, name)) &&
           load(scope, debug_module_assembly(module));
}

bool scope_load_type(const NameScope *scope, Span space, Span name)
{
    if (!can_load(scope))
        return false;
    Span referenced = referenced_assembly(scope->module, space, name);
    if (referenced.size)
        return load_from(scope, referenced, space, name) || load(scope, referenced);
    CLEANUP(vector_deinit) AssemblyNames names = {0};
    if (scope->looks_further)
        list_references(scope->module, &names);
    VECTOR_EACH (each, &names)
        if (load_from(scope, *each, space, name))
            return true;
    return false;
}

/* Extension methods. */

static bool is_extension(const Metadata *metadata, Token token)
{
    return metadata_find_attribute(metadata, token, "System.Runtime.CompilerServices",
                                   "ExtensionAttribute");
}

static bool is_imported(const NameScope *scope, Span space)
{
    VECTOR_EACH (each, &scope->spaces)
        if (span_equal(*each, space))
            return true;
    return false;
}

static void find_in_module(const NameScope *scope, DebugModule *module, bool with_linq, Span name,
                           Members *methods)
{
    Session *session = scope->context->session;
    Definition type = {module, debug_module_metadata(module), 0};
    for (type.row = 1; type.row <= type.metadata->rows[TABLE_TYPE_DEF]; type.row++) {
        Span space = metadata_string(type.metadata, TYPE_DEF_NAMESPACE, type.row);
        if ((is_imported(scope, space) || (with_linq && span_is(space, LINQ))) &&
            is_extension(type.metadata, definition_token(type)) &&
            !metadata_enclosing_type(type.metadata, type.row) &&
            (module->is_user_code || module == scope->module || is_public(module, type.row)))
            members_declared(session, type_of_definition(session, type, (TypeList){0}),
                             MEMBER_METHOD, name, methods);
    }
}

void scope_find_in_extension_classes(const NameScope *scope, Span name, Members *methods)
{
    VECTOR_EACH (module, &scope->context->session->modules)
        find_in_module(scope, *module, false, name, methods);
    VECTOR_REMOVE_IF(method, methods, !member_is_static(method));
}

static void find_extensions(const NameScope *scope, bool with_linq, Span name, Members *methods)
{
    Session *session = scope->context->session;
    if (with_linq && can_load(scope) && !session_loaded_assembly(session, SPAN(LINQ))) {
        CLEANUP(vector_deinit) Members unloaded = {0};
        DebugModule *linq = session_assembly(session, SPAN(LINQ));
        if (linq)
            find_in_module(scope, linq, true, name, &unloaded);
        if (unloaded.count)
            load(scope, SPAN(LINQ));
    }
    VECTOR_EACH (module, &session->modules)
        find_in_module(scope, *module, with_linq, name, methods);
    VECTOR_REMOVE_IF(method, methods,
                     !is_extension(debug_module_metadata(method->module), member_token(method)));
}

void scope_find_extensions(const NameScope *scope, Span name, Members *methods)
{
    find_extensions(scope, is_imported(scope, SPAN(LINQ)), name, methods);
}

void scope_find_all_extensions(const NameScope *scope, Span name, Members *methods)
{
    CLEANUP(vector_deinit) AssemblyNames names = {0};
    Session *session = scope->context->session;
    find_extensions(scope, true, name, methods);
    if (can_load(scope) && !methods->count)
        list_references(scope->module, &names);
    VECTOR_EACH (each, &names) {
        DebugModule *module = session_assembly(session, *each);
        if (module && !module->handle)
            find_in_module(scope, module, false, name, methods);
        if (methods->count)
            load(scope, *each);
        methods->count = 0;
    }
    if (names.count)
        find_extensions(scope, true, name, methods);
}
