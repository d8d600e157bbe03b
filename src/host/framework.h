/* The framework that a module was built for, and the clues in the module that tell which it is. */
#pragma once

#include "format/metadata/reader.h"
#include "format/metadata/version.h"

#define TARGET_FRAMEWORK_NAMESPACE "System.Runtime.Versioning"
#define TARGET_FRAMEWORK_ATTRIBUTE "TargetFrameworkAttribute"

typedef enum FrameworkFamily {
    FRAMEWORK_UNNAMED,  /* Nothing names one, as in much hand-written IL. */
    FRAMEWORK_CORE,     /* .NET Core, and .NET 5 and later */
    FRAMEWORK_STANDARD, /* .NET Standard */
    FRAMEWORK_DESKTOP,  /* .NET Framework */
    FRAMEWORK_OTHER,    /* One whose assemblies ilk does not look for, such as Silverlight. */
} FrameworkFamily;

typedef struct Framework {
    FrameworkFamily family;
    Version version;
    bool or_later; /* Later versions have a core library of the same version, as 4.8 has 4.0's. */
    char name[64]; /* For messages, such as ".NET 8.0". */
} Framework;

/* Reads a target framework moniker, such as ".NETCoreApp,Version=v8.0". An empty one names none. */
Framework framework_of_moniker(Span moniker);
Framework framework_make(FrameworkFamily family, Version version);

/* .NET Framework 4 brought TargetFrameworkAttribute and ReferenceAssemblyAttribute. */
static inline bool framework_is_before_desktop_4(const Framework *framework)
{
    return framework->family == FRAMEWORK_DESKTOP && version_major(framework->version) < 4;
}

/* The assemblies that can hold System.Object. Of two that a module refers to, the earlier says more
 * about its framework, since the later may be only a facade. */
typedef enum CoreLibrary {
    CORE_SYSTEM_RUNTIME,
    CORE_PRIVATE_CORELIB,
    CORE_NETSTANDARD,
    CORE_MSCORLIB,
    CORE_LIBRARY_COUNT, /* Also stands for any other assembly. */
} CoreLibrary;

extern const char *const core_library_names[CORE_LIBRARY_COUNT];
CoreLibrary core_library_named(Span assembly);

/* The shared frameworks that build on the base one. */
typedef enum AddOn {
    ADD_ON_WINDOWS_DESKTOP,
    ADD_ON_ASP_NET,
    ADD_ON_COUNT,
} AddOn;

/* What a module says about its target framework. Zeroed, it has no clues. */
typedef struct FrameworkClues {
    Framework stated;    /* From an attribute; it overrides the JSON files beside the module. */
    bool runs_on_newest; /* Assume LatestMajor if there is no runtimeconfig.json. */
    bool names_core[CORE_LIBRARY_COUNT], uses_add_on[ADD_ON_COUNT];
    Version core_versions[CORE_LIBRARY_COUNT];
} FrameworkClues;

/* Takes in the value of the module's TargetFrameworkAttribute. */
void framework_clues_add_attribute(FrameworkClues *clues, Span value);

/* Takes in an assembly that the module refers to, or is. */
void framework_clues_add_assembly(FrameworkClues *clues, Span name, Version version);

/* The same for a row of Assembly or AssemblyRef, given that table's columns. */
void framework_clues_add_row(FrameworkClues *clues, const Metadata *metadata, Column name,
                             Column major, uint32_t row);
FrameworkClues framework_clues_of(const Metadata *metadata);

/* The framework that has the core library in the version that the clues name. */
Framework framework_of_core_library(const FrameworkClues *clues);

/* Whether an assembly's name is like those that Microsoft's frameworks use. */
bool is_framework_assembly_name(Span name);
