/* The `dotnet` program, for platforms whose runtime is packaged without one. As Microsoft's does,
 * it loads the host's library from below its own folder and hands over. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef int HostMain(int count, const char **words, const char *host, const char *root,
                     const char *app);

int main(int count, const char **words)
{
    static char host[PATH_MAX], root[PATH_MAX], library[2 * PATH_MAX], app[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", host))
        return EXIT_FAILURE;
    snprintf(root, sizeof root, "%.*s", (int)(strrchr(host, '/') - host + 1), host);
    snprintf(library, sizeof library, "%shost/fxr/" VERSION "/libhostfxr.so", root);
    snprintf(app, sizeof app, "%s.dll", host);
    void *loaded = dlopen(library, RTLD_LAZY);
    HostMain *run = loaded ? dlsym(loaded, "hostfxr_main_startupinfo") : NULL;
    if (run)
        return run(count, words, host, root, app);
    fprintf(stderr, "%s\n", dlerror());
    return EXIT_FAILURE;
}
