#include "host/installation.h"

#include "host/conventions.h"
#include "os/real_path.h"

#define ARCHITECTURE_VARIABLE "DOTNET_ROOT_" ILK_ARCHITECTURE_IN_CAPITALS
#define ARCHITECTURE_FILE "install_location_" ILK_ARCHITECTURE

/* An apphost passes over a variable whose folder does not exist. */
static const char *root_from_variables(HostVariables variables)
{
    static const char *const names[] = {ARCHITECTURE_VARIABLE, "DOTNET_ROOT"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (file_is_folder(host_variable(variables, names[i])))
            return host_variable(variables, names[i]);
    return NULL;
}

/* The first line of the first of the two files that exists names the folder. */
static const char *root_of_machine(const MachineLocations *machine, Arena *arena)
{
    if (!machine->registry)
        return machine->default_root;
    const char *path = arena_format(arena, "%s/" ARCHITECTURE_FILE, machine->registry);
    if (!file_exists(path))
        path = arena_format(arena, "%s/install_location", machine->registry);
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    Span rest = mapped_file_peek(&file, path, &ignored) ? file.bytes : (Span){0};
    Span line = span_split(&rest, '\n');
    return line.size ? arena_string(arena, line) : machine->default_root;
}

static void add_installation(const char *folder, Arena *arena, Installations *found)
{
    const char *dotnet = path_of_program_in(arena, span_of(folder), "dotnet");
    if (!dotnet)
        return;
    const char *root = path_folder(arena, path_absolute(arena, dotnet));
    VECTOR_EACH (earlier, found)
        if (strcmp(earlier->root, root) == 0)
            return;
    VECTOR_PUSH(found, (Installation){dotnet, root});
}

void installations_find_with(const MachineLocations *machine, HostVariables variables, Arena *arena,
                             Installations *found)
{
    const char *named = root_from_variables(variables);
    if (named)
        add_installation(named, arena, found);
    for (Span folders = span_of(host_variable(variables, "PATH")); folders.size;)
        add_installation(arena_string(arena, span_split(&folders, this_system.list_separator)),
                         arena, found);
    if (!named)
        add_installation(root_of_machine(machine, arena), arena, found);
}

void installations_find(HostVariables variables, Arena *arena, Installations *found)
{
    MachineLocations machine = {dotnet_conventions.registry,
                                host_expand(variables, arena, dotnet_conventions.default_root)};
    installations_find_with(&machine, variables, arena, found);
}

const char *installation_dotnet_with_sdk(Arena *arena)
{
    CLEANUP(vector_deinit) Installations installations = {0};
    installations_find(OWN_VARIABLES, arena, &installations);
    VECTOR_EACH (each, &installations)
        if (file_is_folder(arena_format(arena, "%s/sdk", each->root)))
            return each->dotnet;
    return NULL;
}
