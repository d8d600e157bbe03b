/* Where .NET and NuGet keep their files on this system. Each system's folder has the table. */
#pragma once

typedef struct DotnetConventions {
    /* The runtime identifiers whose assets a program takes here, the most specific first. A null
     * ends them. */
    const char *platforms[8];

    const char *registry; /* The folder of the install_location files; or null. */

    /* In these, %NAME% stands for an environment variable's value. */
    const char *default_root;
    const char *home;
    const char *nuget_user_settings; /* Null for .nuget/NuGet in the home folder. */
    const char *nuget_machine_data;
} DotnetConventions;

extern const DotnetConventions dotnet_conventions;
