#include "host/framework.h"

#include <stdio.h>

#include "format/metadata/module.h"
#include "format/metadata/serialised.h"

enum {
    FIRST_UNIFIED_VERSION = 5, /* From here on, System.Runtime has the version of its .NET. */
    WINMD_VERSION_PART = 255,  /* Each part of every version in a WinMD file. */
};

const char *const core_library_names[] = {
    [CORE_SYSTEM_RUNTIME] = "System.Runtime",
    [CORE_PRIVATE_CORELIB] = "System.Private.CoreLib",
    [CORE_NETSTANDARD] = "netstandard",
    [CORE_MSCORLIB] = "mscorlib",
};

CoreLibrary core_library_named(Span assembly)
{
    CoreLibrary library = 0;
    while (library < CORE_LIBRARY_COUNT && !span_is(assembly, core_library_names[library]))
        library++;
    return library;
}

Framework framework_make(FrameworkFamily family, Version version)
{
    Framework framework = {.family = family, .version = version};
    const char *product = family == FRAMEWORK_STANDARD                     ? " Standard"
                          : family == FRAMEWORK_DESKTOP                    ? " Framework"
                          : version_major(version) < FIRST_UNIFIED_VERSION ? " Core"
                                                                           : "";
    int size = snprintf(framework.name, sizeof framework.name, ".NET%s %u.%u", product,
                        version_major(version), version_minor(version));
    if (family == FRAMEWORK_DESKTOP && version_patch(version))
        snprintf(framework.name + size, sizeof framework.name - (size_t)size, ".%u",
                 version_patch(version));
    return framework;
}

static Framework other_framework(Span name)
{
    Framework framework = {.family = FRAMEWORK_OTHER};
    snprintf(framework.name, sizeof framework.name, "%.*s", SPAN_ARGS(name));
    return framework;
}

Framework framework_of_moniker(Span moniker)
{
    static const char *const identifiers[] = {[FRAMEWORK_CORE] = ".NETCoreApp",
                                              [FRAMEWORK_STANDARD] = ".NETStandard",
                                              [FRAMEWORK_DESKTOP] = ".NETFramework"};
    Span rest = moniker, identifier = span_trim(span_split(&rest, ','));
    span_split(&rest, '=');
    span_take(&rest, SPAN("v"));
    for (FrameworkFamily family = FRAMEWORK_CORE; family <= FRAMEWORK_DESKTOP; family++)
        if (span_equal_in_any_case(identifier, span_of(identifiers[family])))
            return framework_make(family, version_of(rest));
    return identifier.size ? other_framework(moniker) : (Framework){0};
}

/* What the version of a core library implies. */

static Framework framework_of_system_runtime(Version version)
{
    if (version_major(version) >= FIRST_UNIFIED_VERSION)
        return framework_make(FRAMEWORK_CORE, version_make(version_major(version), 0, 0));
    if (version >= version_make(4, 2, 2))
        return framework_make(FRAMEWORK_CORE, version_make(3, 1, 0));
    return other_framework(version >= version_make(4, 2, 0) ? SPAN(".NET Core 2.0 to 3.0")
                                                            : SPAN(".NET Standard 1.x"));
}

static Framework framework_of_mscorlib(Version version)
{
    if (version_major(version) == WINMD_VERSION_PART)
        return other_framework(SPAN("the Windows Runtime"));
    if (version == version_make(2, 0, 5) || version_major(version) > 4)
        return other_framework(SPAN("Silverlight or a portable profile"));
    Framework framework = framework_make(FRAMEWORK_DESKTOP, version);
    framework.or_later = true;
    return framework;
}

/* A System.Runtime before 4.2 is also a facade in .NET Framework and .NET Standard 2, so it decides
 * only where neither is named. One without a version is how hand-written IL asks for any .NET. */
Framework framework_of_core_library(const FrameworkClues *clues)
{
    const Version *versions = clues->core_versions;
    Version runtime = MAXIMUM(versions[CORE_SYSTEM_RUNTIME], versions[CORE_PRIVATE_CORELIB]);
    if (runtime >= version_make(4, 2, 0))
        return framework_of_system_runtime(runtime);
    if (!version_major(runtime) &&
        (clues->names_core[CORE_SYSTEM_RUNTIME] || clues->names_core[CORE_PRIVATE_CORELIB]))
        return (Framework){0};
    if (version_major(versions[CORE_PRIVATE_CORELIB]))
        return other_framework(SPAN(".NET Core 3.1 or earlier"));
    if (version_major(versions[CORE_NETSTANDARD]))
        return framework_make(FRAMEWORK_STANDARD, versions[CORE_NETSTANDARD]);
    if (version_major(versions[CORE_MSCORLIB]))
        return framework_of_mscorlib(versions[CORE_MSCORLIB]);
    return version_major(runtime) ? framework_of_system_runtime(runtime) : (Framework){0};
}

/* Gathering clues. */

/* `prefixes` ends with a null. */
static bool starts_with_any(Span name, const char *const *prefixes)
{
    while (*prefixes && !span_starts_with(name, span_of(*prefixes)))
        prefixes++;
    return *prefixes;
}

bool is_framework_assembly_name(Span name)
{
    static const char *const prefixes[] = {"System.",       "Microsoft.",       "Windows",
                                           "Presentation",  "UIAutomation",     "ReachFramework",
                                           "Accessibility", "CustomMarshalers", "ISymWrapper",
                                           "sysglobl",      "XamlBuildTask",    NULL};
    return span_is(name, "System") || core_library_named(name) < CORE_LIBRARY_COUNT ||
           starts_with_any(name, prefixes);
}

void framework_clues_add_attribute(FrameworkClues *clues, Span value)
{
    Cursor arguments = serialised_arguments(value);
    Framework stated = framework_of_moniker(serialised_string(&arguments));
    if (stated.family)
        clues->stated = stated;
}

void framework_clues_add_assembly(FrameworkClues *clues, Span name, Version version)
{
    static const char *const markers[ADD_ON_COUNT][6] = {
        [ADD_ON_WINDOWS_DESKTOP] = {"System.Windows.", "Presentation", "System.Xaml", "WindowsBase",
                                    "UIAutomation"},
        [ADD_ON_ASP_NET] = {"Microsoft.AspNetCore"},
    };
    for (AddOn add_on = 0; add_on < ADD_ON_COUNT; add_on++)
        clues->uses_add_on[add_on] |= starts_with_any(name, markers[add_on]);
    CoreLibrary library = core_library_named(name);
    if (library == CORE_LIBRARY_COUNT)
        return;
    clues->names_core[library] = true;
    clues->core_versions[library] = MAXIMUM(clues->core_versions[library], version);
}

void framework_clues_add_row(FrameworkClues *clues, const Metadata *metadata, Column name,
                             Column major, uint32_t row)
{
    Version version = version_make(metadata_number(metadata, major, row),
                                   metadata_number(metadata, major + 1, row),
                                   metadata_number(metadata, major + 2, row));
    framework_clues_add_assembly(clues, metadata_string(metadata, name, row), version);
}

FrameworkClues framework_clues_of(const Metadata *metadata)
{
    enum {
        MOST_REFERENCES = 4096 /* Any number of rows could share one very long name. */
    };
    FrameworkClues clues = {0};
    uint32_t attribute =
        metadata_find_attribute(metadata, token_make(TABLE_ASSEMBLY, 1), TARGET_FRAMEWORK_NAMESPACE,
                                TARGET_FRAMEWORK_ATTRIBUTE);
    framework_clues_add_attribute(&clues,
                                  metadata_blob(metadata, CUSTOM_ATTRIBUTE_VALUE, attribute));
    for (uint32_t row = 1; row <= MINIMUM(metadata->rows[TABLE_ASSEMBLY_REF], MOST_REFERENCES);
         row++)
        framework_clues_add_row(&clues, metadata, ASSEMBLY_REF_NAME, ASSEMBLY_REF_MAJOR, row);
    if (!memchr(clues.names_core, true, sizeof clues.names_core)) /* It may be a core library. */
        framework_clues_add_row(&clues, metadata, ASSEMBLY_NAME, ASSEMBLY_MAJOR, 1);
    return clues;
}
