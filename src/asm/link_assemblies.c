/* The assemblies and modules that the text refers to. */
#include "asm/linker.h"
#include "base/spelling.h"
#include "pe/strong_name.h"

/* Gives a reference the version and the key of the assembly of its name, if there is one. */
static bool take_identity(Linker *linker, Assembly *reference)
{
    const AssembleOptions *options = linker->options;
    if (!options->references)
        return false;
    if (!linker->references)
        linker->references = references_for(
            options->references,
            &(Module){.path = options->weave ? options->inputs[0] : options->output});
    const Metadata *found = references_find(linker->references, reference->is.name);
    if (!found)
        return false;
    reference->is.name = metadata_string(found, ASSEMBLY_NAME, 1);
    for (size_t i = 0; i < COUNT_OF(reference->version); i++)
        reference->version[i] = (uint16_t)metadata_number(found, ASSEMBLY_MAJOR + i, 1);
    Span key = metadata_blob(found, ASSEMBLY_PUBLIC_KEY, 1);
    if (key.size)
        reference->public_key = strong_name_token(key, &linker->arena);
    return true;
}

static Token assembly_ref_token(Linker *linker, const Assembly *assembly)
{
    Builder *tables = &linker->tables;
    MapEntry *entry = map_insert(&linker->assembly_refs, assembly->alias);
    if (entry->value)
        return (Token)entry->value;
    const uint16_t *version = assembly->version;
    uint32_t key = builder_blob(tables, assembly->public_key),
             name = builder_string(tables, assembly->is.name);
    entry->value =
        ADD_ROW(tables, TABLE_ASSEMBLY_REF, version[0], version[1], version[2], version[3],
                final_flags(&assembly->is, 0), key, name, builder_string(tables, assembly->culture),
                builder_blob(tables, assembly->hash));
    return (Token)entry->value;
}

bool is_merged(const Linker *linker, Span assembly)
{
    const Program *program = linker->program;
    LIST_EACH (merged, &program->merged_assemblies)
        if (span_equal(merged->text, assembly))
            return true;
    return linker->options->weave && program->assembly &&
           span_equal(program->assembly->is.name, assembly);
}

void link_imports(Linker *linker)
{
    LIST_EACH (assembly, &linker->program->assembly_refs) {
        if (is_merged(linker, assembly->is.name))
            continue;
        if (!assembly->has_version && !assembly->public_key.size)
            take_identity(linker, assembly);
        assembly->is.token = assembly_ref_token(linker, assembly);
    }
    LIST_EACH (module, &linker->program->module_refs)
        module_ref_token(linker, module->text);
}

/* A compiler names only the assemblies that its own code uses, so what joins that code may name any
 * other without declaring it. */
static bool seeks_undeclared(const Linker *linker)
{
    return linker->options->weave || linker->options->declares_for;
}

static void report_not_found(Linker *linker, const Reference *assembly)
{
    Span other, nearest = {0};
    for (size_t i = 0; (other = references_name_at(linker->references, i)).size; i++)
        if (!nearest.size ||
            spelling_distance(assembly->name, other) < spelling_distance(assembly->name, nearest))
            nearest = other;
    if (spelling_is_near(assembly->name, spelling_distance(assembly->name, nearest)))
        LINK_ERROR(linker, assembly->place, "there is no assembly `%.*s`; did you mean `%.*s`?",
                   SPAN_ARGS(assembly->name), SPAN_ARGS(nearest));
    else
        LINK_ERROR(linker, assembly->place, "the assembly `%.*s` is not among the references",
                   SPAN_ARGS(assembly->name));
}

Token resolve_assembly(Linker *linker, const Reference *assembly)
{
    Token token = (Token)map_get(&linker->assembly_refs, assembly->name);
    if (token)
        return token;
    const Assembly *own = linker->program->assembly;
    bool is_own = own && span_equal(own->is.name, assembly->name);
    Assembly undeclared = {.is.name = assembly->name, .alias = assembly->name};
    if (!is_own && !seeks_undeclared(linker))
        LINK_WARNING(linker, assembly->place,
                     "there is no `.assembly extern %.*s`, so one is added, with no version",
                     SPAN_ARGS(assembly->name));
    else if (!is_own && !take_identity(linker, &undeclared))
        report_not_found(linker, assembly);
    return linker->tentative ? 0 : assembly_ref_token(linker, &undeclared);
}

Token core_library(Linker *linker)
{
    static const char *const names[] = {"System.Private.CoreLib", "System.Runtime", "mscorlib",
                                        "netstandard"};
    for (size_t i = 0; i < COUNT_OF(names) && !linker->core_library; i++)
        LIST_EACH (assembly, &linker->program->assembly_refs)
            if (!linker->core_library && span_is(assembly->is.name, names[i]))
                linker->core_library = assembly->is.token;
    if (linker->core_library ||
        program_class_entry(linker->program, NULL, SPAN("System.Object"), &linker->key)->pointer)
        return linker->core_library;
    Assembly implied = {.is.name = SPAN("mscorlib"), .alias = SPAN("mscorlib")};
    if (seeks_undeclared(linker))
        take_identity(linker, &implied);
    linker->core_library = assembly_ref_token(linker, &implied);
    return linker->core_library;
}
