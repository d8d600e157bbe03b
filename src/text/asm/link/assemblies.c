/* The assemblies and modules that the text refers to. */
#include "base/spelling.h"
#include "format/pe/strong_name.h"
#include "text/asm/link/linker.h"
#include "text/asm/target.h"

/* The version of the text's core library takes precedence over a runtimeconfig.json. That file may
 * be left from another build, or name a later runtime than the oldest that the result must run
 * on. */
static References *references_of(Linker *linker)
{
    const AssembleOptions *options = linker->options;
    if (linker->references)
        return linker->references;
    FrameworkClues clues = program_framework_clues(linker->program);
    if (!clues.stated.family)
        clues.stated = framework_of_core_library(&clues);
    Module module = {.path =
                         extends_compiled_module(options) ? options->inputs[0] : options->output};
    return linker->references = references_for_target(options->references, &module, &clues);
}

/* In .NET, mscorlib and netstandard are facades with the versions of older frameworks. If nothing
 * else names the target, copying such a version would make the result appear to target that
 * framework. */
static bool would_claim_framework(const Linker *linker, Span name)
{
    CoreLibrary library = core_library_named(name);
    FrameworkFamily target = references_target(linker->references)->family;
    if ((library != CORE_MSCORLIB && library != CORE_NETSTANDARD) ||
        (target != FRAMEWORK_UNNAMED && target != FRAMEWORK_CORE))
        return false;
    FrameworkClues clues = program_framework_clues(linker->program);
    return !clues.stated.family && !clues.names_core[CORE_SYSTEM_RUNTIME] &&
           !clues.names_core[CORE_PRIVATE_CORELIB];
}

/* Copies the version and the public key token of the assembly of that name into a reference.
 * Returns false if it is not found. A reference into a framework that is not installed stays empty,
 * and so matches any version. */
static bool take_identity(Linker *linker, Assembly *reference)
{
    if (!linker->options->references)
        return false;
    References *references = references_of(linker);
    const Metadata *found = references_find(references, reference->is.name);
    if (!found) {
        const char *missing = references_missing_framework(references, reference->is.name);
        if (missing)
            LINK_WARNING(linker, reference->is.place, "%s", missing);
        return missing;
    }
    reference->is.name = metadata_string(found, ASSEMBLY_NAME, 1);
    if (!would_claim_framework(linker, reference->is.name))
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
    return extends_compiled_module(linker->options) && program->assembly &&
           span_equal(program->assembly->is.name, assembly);
}

static void link_assembly_ref(Linker *linker, Assembly *assembly)
{
    if (is_merged(linker, assembly->is.name))
        return;
    if (!assembly->has_version && !assembly->public_key.size)
        take_identity(linker, assembly);
    assembly->is.token = assembly_ref_token(linker, assembly);
    CoreLibrary library = core_library_named(assembly->is.name);
    if (library < CORE_LIBRARY_COUNT && !linker->core_libraries[library])
        linker->core_libraries[library] = assembly->is.token;
}

/* Those that an edit has added go last, wherever the text declares them. */
void link_imports(Linker *linker)
{
    const Program *program = linker->program;
    const TokenKeeper *tokens = &linker->arrangement.tokens;
    for (int is_last = false; is_last <= true; is_last++) {
        LIST_EACH (assembly, &program->assembly_refs)
            if (!assembly->is.token &&
                is_last == token_keeper_defers(tokens, TABLE_ASSEMBLY_REF, assembly->is.name,
                                               program->assembly_refs.count))
                link_assembly_ref(linker, assembly);
        LIST_EACH (module, &program->module_refs)
            if (is_last == token_keeper_defers(tokens, TABLE_MODULE_REF, module->text,
                                               program->module_refs.count))
                module_ref_token(linker, module->text);
    }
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
    Assembly undeclared = {.is = {.place = assembly->place, .name = assembly->name},
                           .alias = assembly->name};
    if (!is_own && !linker->options->extension.seeks_undeclared_assemblies)
        LINK_WARNING(linker, assembly->place,
                     "there is no `.assembly extern %.*s`, so one is added, with no version",
                     SPAN_ARGS(assembly->name));
    else if (!is_own && !take_identity(linker, &undeclared))
        report_not_found(linker, assembly);
    return linker->tentative ? 0 : assembly_ref_token(linker, &undeclared);
}

/* The core library. */

static bool declares_core_library(const Linker *linker)
{
    for (CoreLibrary library = 0; library < CORE_LIBRARY_COUNT; library++)
        if (linker->core_libraries[library])
            return true;
    return false;
}

bool is_core_library(Linker *linker)
{
    return !declares_core_library(linker) &&
           program_class_entry(linker->program, NULL, SPAN("System.Object"), &linker->key)->pointer;
}

/* Whether the text has mentioned this core library by `place`. Microsoft's assembler uses the best
 * core library that it has seen so far. An interned reference has no single place, so it follows
 * its `written` scope, and the rest of the text only if nothing else decides. */
static bool is_mentioned_by(const Linker *linker, CoreLibrary library, CoreLibrary written,
                            TextPlace place)
{
    TextPlace mention = atomic_load(&linker->program->core_mentions[library]);
    if (!mention || library == written)
        return mention;
    return place ? mention < place
                 : written == CORE_LIBRARY_COUNT && !declares_core_library(linker);
}

static Token implied_mscorlib(Linker *linker)
{
    Span name = span_of(core_library_names[CORE_MSCORLIB]);
    Assembly implied = {.is.name = name, .alias = name};
    if (linker->options->extension.seeks_undeclared_assemblies &&
        !map_get(&linker->assembly_refs, name))
        take_identity(linker, &implied);
    return assembly_ref_token(linker, &implied);
}

Token core_library(Linker *linker, const Reference *written, TextPlace place)
{
    static const CoreLibrary best_first[] = {CORE_PRIVATE_CORELIB, CORE_SYSTEM_RUNTIME,
                                             CORE_MSCORLIB, CORE_NETSTANDARD};
    if (is_core_library(linker))
        return 0;
    CoreLibrary scope = written && written->kind == REFERENCE_ASSEMBLY
                            ? core_library_named(written->name)
                            : CORE_LIBRARY_COUNT;
    for (size_t i = 0; i < COUNT_OF(best_first); i++) {
        CoreLibrary library = best_first[i];
        if (linker->core_libraries[library])
            return linker->core_libraries[library];
        if (is_mentioned_by(linker, library, scope, place))
            return resolve_assembly(
                linker,
                &(Reference){REFERENCE_ASSEMBLY, .name = span_of(core_library_names[library]),
                             .place = atomic_load(&linker->program->core_mentions[library])});
    }
    return implied_mscorlib(linker);
}
