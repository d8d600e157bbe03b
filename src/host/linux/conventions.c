#include "host/conventions.h"

const DotnetConventions dotnet_conventions = {
    .platforms = {ILK_PLATFORM, ILK_SYSTEM, "linux-" ILK_ARCHITECTURE, "linux",
                  "unix-" ILK_ARCHITECTURE, "unix", "any"},
    .registry = "/etc/dotnet",
    .default_root = "/usr/share/dotnet",
    .home = "%HOME%",
    .nuget_machine_data = "/etc/opt",
};
