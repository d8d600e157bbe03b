#include "host/conventions.h"

const DotnetConventions dotnet_conventions = {
    .platforms = {ILK_PLATFORM, "osx", ("unix-" ILK_ARCHITECTURE), "unix", "any"},
    .registry = "/etc/dotnet",
    .default_root = "/usr/local/share/dotnet",
    .home = "%HOME%",
    .nuget_machine_data = "/Library/Application Support",
};
