/* The installations of .NET on this machine, in the order in which ilk tries them.
 * docs/finding-dotnet.md has the rule.
 *
 * .NET has two hosts. An app's own executable, the apphost, goes by DOTNET_ROOT and the machine's
 * registered location. `dotnet App.dll` uses the folder of the `dotnet` that the shell found on
 * PATH. An assembly may be started in either way, so both count. */
#pragma once

#include "host/variables.h"
#include "os/file.h"

typedef struct Installation {
    const char *dotnet; /* The program, by the path under which it was found. */
    const char *root;   /* The folder that holds it, and shared/, packs/ and sdk/. */
} Installation;

typedef VECTOR(Installation) Installations;

/* Where an apphost looks when no variable names a folder. */
typedef struct MachineLocations {
    const char *registry;     /* The folder of the install_location files; or null. */
    const char *default_root; /* For when there is no such file. */
} MachineLocations;

/* Each appends every installation once, with its paths in `arena`. */
void installations_find(HostVariables variables, Arena *arena, Installations *found);
void installations_find_with(const MachineLocations *machine, HostVariables variables, Arena *arena,
                             Installations *found);

/* The `dotnet` of the first installation that has an SDK; or null. */
const char *installation_dotnet_with_sdk(Arena *arena);
