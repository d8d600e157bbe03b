#include "host/conventions.h"

const DotnetConventions dotnet_conventions = {
    .platforms = {ILK_PLATFORM, "win", "any"},
    .default_root = "%ProgramFiles%\\dotnet",
    .home = "%USERPROFILE%",
    .nuget_user_settings = "%APPDATA%\\NuGet",
    .nuget_machine_data = "%ProgramFiles(x86)%",
};
