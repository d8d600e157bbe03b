#include "host/nuget.h"

#include "host/conventions.h"
#include "host/nuget_config.h"
#include "host/variables.h"
#include "os/real_path.h"

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = host_variable(OWN_VARIABLES, name);
    return *value ? value : otherwise;
}

/* In each folder from this one up to the root, NuGet reads the first of these that exists. */
static void add_configs_above(const char *folder, Arena *arena, Paths *configs)
{
    static const char *const names[] = {"nuget.config", "NuGet.config", "NuGet.Config"};
    for (folder = path_from_root(arena, path_absolute(arena, folder));;
         folder = path_folder(arena, folder)) {
        size_t before = configs->count;
        for (size_t i = 0; i < COUNT_OF(names) && configs->count == before; i++) {
            const char *path = path_in(arena, folder, names[i]);
            if (file_exists(path))
                VECTOR_PUSH(configs, path);
        }
        if (strlen(folder) == path_root_size(span_of(folder)))
            return;
    }
}

static void add_configs_in(const char *folder, Arena *arena, Paths *configs)
{
    CLEANUP(vector_deinit) Paths entries = {0};
    folder_list(folder, arena, &entries);
    VECTOR_EACH (entry, &entries)
        if (span_ends_with(span_of(*entry), SPAN(".config")) ||
            span_ends_with(span_of(*entry), SPAN(".Config")))
            VECTOR_PUSH(configs, *entry);
}

/* The file nearest to `folder` decides, then the user's files, then the machine's. */
static const char *configured_folder(const char *folder, const char *home, Arena *arena)
{
    CLEANUP(vector_deinit) Paths configs = {0};
    if (folder)
        add_configs_above(folder, arena, &configs);
    const DotnetConventions *usual = &dotnet_conventions;
    const char *user = usual->nuget_user_settings
                           ? host_expand(OWN_VARIABLES, arena, usual->nuget_user_settings)
                           : arena_format(arena, "%s/.nuget/NuGet", home);
    VECTOR_PUSH(&configs, path_in(arena, user, "NuGet.Config"));
    add_configs_in(path_in(arena, user, "config"), arena, &configs);
    const char *machine = variable_or("NUGET_COMMON_APPLICATION_DATA",
                                      host_expand(OWN_VARIABLES, arena, usual->nuget_machine_data));
    add_configs_in(arena_format(arena, "%s/NuGet/Config", machine), arena, &configs);
    const char *found = NULL;
    VECTOR_EACH (config, &configs)
        if (nuget_config_sets_packages_folder(*config, arena, &found))
            break;
    return found;
}

void nuget_package_folders(const char *folder, Arena *arena, Paths *folders)
{
    const char *named = variable_or("NUGET_PACKAGES", NULL);
    if (named) {
        VECTOR_PUSH(folders, named);
        return;
    }
    const char *home =
        variable_or("DOTNET_CLI_HOME", host_expand(OWN_VARIABLES, arena, dotnet_conventions.home));
    VECTOR_PUSH(folders, arena_format(arena, "%s/.nuget/packages", home));
    const char *configured = configured_folder(folder, home, arena);
    if (configured)
        VECTOR_PUSH(folders, configured);
}

const char *nuget_package_in(const char *packages_folder, const char *name, Arena *arena)
{
    size_t size = strlen(name);
    char *folded = ARENA_NEW(arena, char, size + 1);
    for (size_t i = 0; i < size; i++)
        folded[i] = (char)tolower((unsigned char)name[i]);
    return arena_format(arena, "%s/%s", packages_folder, folded);
}
