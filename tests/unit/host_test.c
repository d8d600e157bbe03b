/* The machine-wide locations of .NET, which a test of the command could not change. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "host/installation.h"
#include "os/real_path.h"
#include "os/workspace.h"

typedef struct FakeMachine {
    Workspace workspace;
    char folder[32];
} FakeMachine;

static const char *write_file(FakeMachine *machine, const char *name, const char *text)
{
    Error error;
    const char *path = workspace_write(&machine->workspace, name, span_of(text), &error);
    assert_non_null(path);
    return path;
}

static const char *path_of(FakeMachine *machine, const char *name)
{
    return arena_format(&machine->workspace.arena, "%s/%s", machine->workspace.scratch, name);
}

static int set_up(void **state)
{
    static FakeMachine machine;
    static const char *const roots[] = {"default", "any", "x64", "named", "path"};
    Error error;
    machine = (FakeMachine){.folder = "/tmp/ilk-host-XXXXXX"};
    assert_non_null(mkdtemp(machine.folder));
    assert_true(workspace_init(&machine.workspace, machine.folder, &error));
    write_file(&machine, "creates-the-scratch-folder", "");
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        assert_true(folder_create(path_of(&machine, roots[i]), &error));
        const char *name = arena_format(&machine.workspace.arena, "%s/dotnet", roots[i]);
        assert_int_equal(chmod(write_file(&machine, name, ""), S_IRWXU), 0);
    }
    *state = &machine;
    return 0;
}

static int tear_down(void **state)
{
    FakeMachine *machine = *state;
    workspace_deinit(&machine->workspace);
    return remove(machine->folder);
}

/* The names of the installations, in their order, with DOTNET_ROOT set to the folder `root`. */
static void assert_finds(FakeMachine *machine, const char *root, const char *expected)
{
    Arena *arena = &machine->workspace.arena;
    const char *variables[] = {arena_format(arena, "PATH=%s", path_of(machine, "path")),
                               arena_format(arena, "DOTNET_ROOT=%s", path_of(machine, root)), NULL};
    MachineLocations locations = {machine->workspace.scratch, path_of(machine, "default")};
    CLEANUP(vector_deinit) Installations found = {0};
    installations_find_with(&locations, variables, arena, &found);
    CLEANUP(buffer_deinit) Buffer names = {0};
    VECTOR_EACH (each, &found)
        buffer_format(&names, "%s%.*s", names.size ? " " : "",
                      SPAN_ARGS(path_name(span_of(each->root))));
    assert_string_equal(buffer_string(&names), expected);
}

static void a_registered_location_replaces_the_default(void **state)
{
    FakeMachine *machine = *state;
    assert_finds(machine, "missing", "path default");
    write_file(machine, "install_location", path_of(machine, "any\nignored\n"));
    assert_finds(machine, "missing", "path any");
    write_file(machine, "install_location_x64", path_of(machine, "x64"));
    assert_finds(machine, "missing", "path x64");
}

static void a_variable_replaces_the_machines_location(void **state)
{
    assert_finds(*state, "named", "named path");
    assert_finds(*state, "path", "path");
    assert_finds(*state, ".", "path");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_registered_location_replaces_the_default, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_variable_replaces_the_machines_location, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
