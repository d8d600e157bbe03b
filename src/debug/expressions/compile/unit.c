#include "debug/expressions/compile/unit.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/digest.h"
#include "debug/modules/assemblies.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/invoke.h"
#include "syntax/note.h"
#include "text/asm/assemble.h"

#define ACCESS_ATTRIBUTE "System.Runtime.CompilerServices.IgnoresAccessChecksToAttribute"

void unit_deinit(Unit *unit)
{
    il_names_deinit(&unit->names);
    buffer_deinit(&unit->classes);
}

static const char *quoted_assembly(Unit *unit, size_t index)
{
    const MapEntry *entry = &unit->names.assemblies.entries[index];
    return il_name_quoted(&unit->names, span_make(entry->key, entry->key_size));
}

/* The runtime knows the attribute by its name alone, so each assembly defines its own. */
static void write_text(Buffer *text, Unit *unit, const char *name)
{
    buffer_format(text, NOTE_MARK "ilk %d\n", NOTE_FORMAT_VERSION);
    for (size_t i = 0; i < unit->names.assemblies.count; i++)
        buffer_format(text, ".assembly extern %s {}\n", quoted_assembly(unit, i));
    buffer_format(text, ".assembly '%s' {\n", name);
    for (size_t i = 0; i < unit->names.assemblies.count; i++)
        buffer_format(text,
                      ".custom instance void " ACCESS_ATTRIBUTE "::.ctor(string) = {string(%s)}\n",
                      quoted_assembly(unit, i));
    buffer_format(text,
                  "}\n.module '%s'\n"
                  ".class " ACCESS_ATTRIBUTE " extends " IL_CORE "System.Attribute {\n"
                  ".method public specialname rtspecialname instance void .ctor(string) {ret}}\n",
                  name);
    buffer_add(text, buffer_span(&unit->classes));
}

/* Two modules of one name differ in their ids. */
static const char *name_of(Unit *unit)
{
    uint64_t seed = 0;
    for (size_t i = 0; i < unit->names.assemblies.count; i++) {
        const DebugModule *module = unit->names.assemblies.entries[i].pointer;
        seed = hash_number(seed, module->handle ? module->id : 0);
    }
    return arena_format(&unit->names.session->arena, EXPRESSION_ASSEMBLY_PREFIX "%016" PRIx64,
                        fingerprint_of(buffer_span(&unit->classes), seed).low);
}

static bool assemble_unit(Unit *unit, const char *name, Product *product, Error *error)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    write_text(&text, unit, name);
    MemoryFile file = {"expression.il", buffer_span(&text)};
    AssembleOptions options = {.inputs = (const char *const[]){file.name, NULL},
                               .memory = &(MemoryFiles){&file, 1},
                               .output = name};
    return assemble_in_memory(&options, product, (DiagnosticSink){0}, error) ||
           FAIL(error, "ilk cannot compile this expression");
}

/* `self` is null for a static method and a constructor. */
static bool call(const Context *context, const Type *type, const char *name, const char *parameters,
                 const Value *self, Value *argument_and_result, Error *error)
{
    MethodInstance method;
    Value argument = *argument_and_result;
    return method_find(context->session, type, name, parameters, &method, error) &&
           invoke(context, &method, self, &argument, argument_and_result, error);
}

/* A load context also sees the assemblies of those before it, so the newest one sees the most. */
static bool find_load_context(const Context *context, const Type *newest, Value *found,
                              Error *error)
{
    const Type *contexts =
        type_core(context->session, "System.Runtime.Loader", "AssemblyLoadContext");
    Value type;
    *found = (Value){0};
    if (!newest)
        return call(context, contexts, "get_Default", "", NULL, found, error);
    return value_of_type(context, newest, &type, error) &&
           invoke_named(context, &type, "get_Assembly", found, error) &&
           call(context, contexts, "GetLoadContext", "Assembly", NULL, found, error);
}

static bool load_image(const Context *context, const Type *newest, Span image, Error *error)
{
    Session *session = context->session;
    CLEANUP(buffer_deinit) Buffer encoded = {0};
    base64_encode(&encoded, image);
    Value loader, value = value_of_text(session, buffer_span(&encoded));
    return find_load_context(context, newest, &loader, error) &&
           call(context, type_core(session, "System", "Convert"), "FromBase64String", "string",
                NULL, &value, error) &&
           call(context, type_core(session, "System.IO", "MemoryStream"), ".ctor", "byte[]", NULL,
                &value, error) &&
           call(context, loader.type, "LoadFromStream", "Stream", &loader, &value, error);
}

static bool check_loadable(const Context *context, const Unit *unit, Error *error)
{
    if (unit->names.unnameable)
        return FAIL(error, "compiled code cannot refer to %s", unit->names.unnameable);
    return context->calls == CALLS_ASKED || FAIL(error, "that would run the program's code");
}

const Type *unit_load(const Context *context, Unit *unit, const char *class_name, Error *error)
{
    Session *session = context->session;
    il_name_of_owner(&unit->names, type_primitive(ELEMENT_OBJECT));
    const char *name = name_of(unit);
    CLEANUP(product_deinit) Product product = {0};
    if (!session_loaded_assembly(session, span_of(name)) &&
        !(check_loadable(context, unit, error) && assemble_unit(unit, name, &product, error) &&
          load_image(context, unit->names.newest, buffer_span(&product.image), error)))
        return NULL;
    DebugModule *module = session_loaded_assembly(session, span_of(name));
    uint32_t row = module ? debug_module_find_type(module, 0, SPAN(""), span_of(class_name)) : 0;
    if (!row)
        error_format(error, "the runtime has not loaded the expression's code");
    return row ? type_of_definition(session,
                                    (Definition){module, debug_module_metadata(module), row},
                                    (TypeList){0})
               : NULL;
}
