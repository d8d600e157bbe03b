#include "analysis/check/unseen.h"

#include "format/metadata/flags.h"

static bool is_of_missing_framework(Checker *checker, Span assembly)
{
    CheckReport *report = checker->report;
    const char *missing = references_missing_framework(checker->references, assembly);
    if (missing && !report->missing_framework)
        report->missing_framework = arena_string(&report->arena, span_of(missing));
    return missing;
}

/* A .NET Standard library takes some of Microsoft's assemblies, such as System.Memory, from
 * whichever runtime loads it. */
static bool is_left_to_runtime(const Checker *checker, Span assembly)
{
    return references_target(checker->references)->family == FRAMEWORK_STANDARD &&
           is_framework_assembly_name(assembly) && core_library_named(assembly) != CORE_NETSTANDARD;
}

/* The Windows Runtime finds a type by its namespace, and ignores the name of the assembly. */
static bool is_windows_runtime(const Checker *checker, uint32_t assembly_ref)
{
    return metadata_number(checker->metadata, ASSEMBLY_REF_FLAGS, assembly_ref) &
           ASSEMBLY_WINDOWS_RUNTIME;
}

/* The row of an AssemblyRef scope, or zero for any other kind of scope. */
static uint32_t assembly_ref_row(Token scope)
{
    return token_table(scope) == TABLE_ASSEMBLY_REF ? token_row(scope) : 0;
}

bool is_unseen_scope(Checker *checker, Token scope)
{
    uint32_t row = assembly_ref_row(scope);
    Span name = metadata_string(checker->metadata, ASSEMBLY_REF_NAME, row);
    bool is_signed = metadata_blob(checker->metadata, ASSEMBLY_REF_PUBLIC_KEY, row).size;
    return is_of_missing_framework(checker, name) || is_windows_runtime(checker, row) ||
           (is_signed && is_left_to_runtime(checker, name));
}

/* A reference assembly omits private members, which IgnoresAccessChecksTo lets a module use. */
static bool may_be_private(const Checker *checker, const Metadata *home)
{
    return home && home != checker->metadata && metadata_is_reference_assembly(home) &&
           metadata_find_attribute(checker->metadata, token_make(TABLE_ASSEMBLY, 1),
                                   "System.Runtime.CompilerServices",
                                   "IgnoresAccessChecksToAttribute");
}

/* In a .netmodule, compilers attach assembly attributes to such a type, for the linker to find. */
static bool is_linker_placeholder(const Metadata *metadata, Token type)
{
    return span_starts_with(metadata_string(metadata, TYPE_REF_NAME, token_row(type)),
                            SPAN("AssemblyAttributesGoHere"));
}

bool is_unseen_type(Checker *checker, Token type)
{
    References *references = checker->references;
    const Metadata *metadata = checker->metadata;
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, token_row(type));
    if (token_table(scope) == TABLE_TYPE_REF)
        return may_be_private(checker, resolve_type(references, metadata, scope).metadata);
    Span lost = resolve_lost_forward(references, metadata, token_row(type));
    if (lost.size)
        return is_of_missing_framework(checker, lost) || is_left_to_runtime(checker, lost);
    uint32_t row = assembly_ref_row(scope);
    return is_of_missing_framework(checker, metadata_string(metadata, ASSEMBLY_REF_NAME, row)) ||
           is_windows_runtime(checker, row) || is_linker_placeholder(metadata, type) ||
           may_be_private(checker, resolve_scope(references, metadata, scope));
}

static bool is_method_of_object(Span name)
{
    static const char *const names[] = {"Equals",   "Finalize",        "GetHashCode",    "GetType",
                                        "ToString", "MemberwiseClone", "ReferenceEquals"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(name, names[i]))
            return true;
    return false;
}

/* Whether a type has a base class that is not found, and that could have a method of this name. */
static bool may_inherit(Checker *checker, Resolved type, Span method)
{
    for (int depth = 0; depth < DEEPEST_BASE && effort_step(checker_effort(checker)); depth++) {
        const Metadata *home = type.metadata;
        Token base = metadata_token(home, TYPE_DEF_EXTENDS, type.row);
        if (!metadata_has(home, base))
            return false;
        type = resolve_type(checker->references, home, base);
        if (!type.row)
            return is_method_of_object(method) ||
                   !(metadata_type_is(home, base, "System", "Object") ||
                     metadata_type_is(home, base, "System", "ValueType"));
    }
    return false;
}

bool is_unseen_member(Checker *checker, Token member, Resolved owner)
{
    Span name = metadata_string(checker->metadata, MEMBER_REF_NAME, token_row(member));
    bool is_inherited = !member_is_field(checker->metadata, member) && !span_is(name, ".ctor");
    return may_be_private(checker, owner.metadata) ||
           (is_inherited && may_inherit(checker, owner, name));
}
