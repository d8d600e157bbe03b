/* The arguments for the second of the two compilations that a graft needs.
 *
 * C# and VB first compile as the project says, which also runs its source generators, and then
 * without optimisation. F# first compiles without, since its markers go where the PDB has
 * statements. The second compilation repeats no warnings. */
#include "base/path.h"
#include "inline/weaver.h"
#include "os/real_path.h"

/* On Linux, another path to the root folder. F# applies the shortest --pathmap rule that matches,
 * and no rule of the user's matches this prefix. */
#define OTHER_ROOT "/proc/self/root"

/* --pathmap cannot map a path with these characters. Only the copy's `#line` applies then. */
#define SIGNS_OF_RULES ",="

static bool starts_with_any(const char *argument, const char *prefixes)
{
    for (Span rest = span_of(prefixes); rest.size;)
        if (span_starts_with(span_of(argument), span_split(&rest, ' ')))
            return true;
    return false;
}

/* Each argument arrives with its inner quotes, but not those around it. MSBuild mangles escaped
 * quotes in VB's symbols, so the build passes /define itself. */
static void write_for_roslyn(const Weaver *weaver, const Paths *arguments, Buffer *response)
{
    bool is_basic = weaver->hosts.items[0]->file.language == LANGUAGE_BASIC;
    VECTOR_EACH (argument, arguments)
        if (!starts_with_any(*argument, "/noconfig /refout: /errorlog:") &&
            !(is_basic && starts_with_any(*argument, "/define:")))
            buffer_format(response, strchr(*argument, '"') ? "%s\n" : "\"%s\"\n", *argument);
    buffer_format(response, "/optimize- /skipanalyzers+ /warnaserror- %s\n",
                  is_basic ? "/nowarn" : "/warn:0");
}

/* F# pairs a signature file only with an implementation in its own folder, so it is copied too. */
static bool is_signature_of(Arena *arena, const Host *host, const char *path)
{
    return file_same(path_with_extension(arena, host->file.path, ".fsi"), path);
}

/* The file with blocks that an argument names, or whose signature file it names; or null. */
static const Host *host_named(Weaver *weaver, const char *argument)
{
    VECTOR_EACH (host, &weaver->hosts)
        if (file_same((*host)->file.path, argument) ||
            is_signature_of(&weaver->arena, *host, argument))
            return *host;
    return NULL;
}

static bool copy_file(const char *from, const char *to, Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    return mapped_file_init(&file, from, error) && file_write(to, file.bytes, error);
}

/* A module can be named after its file, so each copy keeps the original's name, in its own
 * folder. */
static bool write_copy(Weaver *weaver, const Host *host, const char *original, Buffer *response,
                       Error *error)
{
    Arena *arena = &weaver->arena;
    const char *folder = path_from_root(
        arena, path_beside(arena, weaver->request->output,
                           span_of(arena_format(arena, "marked/%u", host->document))));
    const char *copy = path_in(arena, folder, arena_string(arena, path_name(span_of(original))));
    const char *shown = path_folder(arena, host->document_name);
    if (!folder_create_all(folder, error))
        return false;
    const char *root =
        file_same(arena_format(arena, OTHER_ROOT "%s", folder), folder) ? OTHER_ROOT : "";
    if (!strpbrk(folder, SIGNS_OF_RULES) && !strpbrk(shown, SIGNS_OF_RULES))
        buffer_format(response, "--pathmap:%s%s=%s\n", root, folder, shown);
    buffer_format(response, "%s%s\n", root, copy);
    return is_signature_of(arena, host, original) ? copy_file(original, copy, error)
                                                  : write_marked_copy(host, copy, error);
}

/* F# gives other code with a PDB than without, so a PDB that only the weaver wanted is left out. */
static bool write_for_fsharp(Weaver *weaver, const Paths *arguments, Buffer *response, Error *error)
{
    VECTOR_EACH (argument, arguments) {
        const Host *host = host_named(weaver, *argument);
        if (host && !write_copy(weaver, host, *argument, response, error))
            return false;
        if (host || (weaver->request->without_pdb && starts_with_any(*argument, "--debug:")))
            continue;
        buffer_format(response, "%s\n",
                      strcmp(*argument, "--optimize-") ? *argument : "--optimize+");
    }
    buffer_text(response, "--warn:0\n--warnaserror-\n");
    return true;
}

static bool run(Weaver *weaver, const char *path, Error *error)
{
    CLEANUP(vector_deinit) Paths arguments = {0};
    CLEANUP(buffer_deinit) Buffer response = {0};
    if (!weaver_open(weaver, error) || !file_read_lines(path, &weaver->arena, &arguments, error))
        return false;
    if (weaver_has_fsharp(weaver)) {
        if (!plan_splices(weaver) || !write_for_fsharp(weaver, &arguments, &response, error))
            return false;
    } else if (weaver->hosts.count) {
        write_for_roslyn(weaver, &arguments, &response);
    }
    return file_write(weaver->request->output, buffer_span(&response), error);
}

bool inline_prepare(const InlineRequest *request, const char *arguments, DiagnosticSink diagnostics,
                    Error *error)
{
    CLEANUP(weaver_deinit) Weaver weaver = {.request = request, .diagnostics = diagnostics};
    return weaver_conclude(&weaver, run(&weaver, arguments, error), error);
}
