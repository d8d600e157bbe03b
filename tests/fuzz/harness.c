#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "os/real_path.h"
#include "os/stream.h"
#include "sandbox.h"

typedef struct LaunchOptions {
    const char *name;
    void (*run)(Span input);
} LaunchOptions;

static const LaunchOptions targets[] = {
#define TARGET(name, function) {name, function},
#include "targets.def"
};

static struct {
    const LaunchOptions *target;
    const char *fixtures;
    bool tries_every_variant;
    uint64_t input_hash;
    Arena arena;
} harness;

const char *harness_argument(char **arguments, const char *prefix)
{
    for (; *arguments; arguments++)
        if (span_starts_with(span_of(*arguments), span_of(prefix)))
            return *arguments + strlen(prefix);
    return NULL;
}

static _Noreturn void refuse_call(void)
{
    fputs("Expected --fixtures=FOLDER, and --target= with one of:", stderr);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        fprintf(stderr, " %s", targets[i].name);
    fputs("\n", stderr);
    exit(2);
}

void harness_start(char **arguments)
{
    const char *name = harness_argument(arguments, "--target=");
    const char *fixtures = harness_argument(arguments, "--fixtures=");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            harness.target = &targets[i];
    if (!harness.target || !fixtures || !file_exists(fixtures))
        refuse_call();
    harness.fixtures = path_absolute(&harness.arena, fixtures);
    harness.tries_every_variant = harness_argument(arguments, "--every-variant");
    setenv("ILK_THREADS", "1", true);
    Stream output = stream_take_standard(STANDARD_OUTPUT);
    stream_close(&output);
    sandbox_init(harness.fixtures);
}

void harness_run(Span input)
{
    harness.input_hash = load_u64(digest_fingerprint(input).bytes);
    sandbox_enter();
    harness.target->run(input);
    sandbox_leave();
}

void finding(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("FINDING: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    abort();
}

bool explained(bool succeeded, const Error *error)
{
    if (!succeeded && !*error->message)
        finding("a failure came without a message");
    return succeeded;
}

bool variant_is_chosen(size_t index, size_t count)
{
    return harness.tries_every_variant || harness.input_hash % count == index;
}

static void ignore_notice(void *context, const char *message)
{
    (void)context;
    (void)message;
}

const Notices ignored_notices = {ignore_notice, NULL};

const char *fixture_path(const char *name)
{
    return arena_format(sandbox_arena(), "%s/%s", harness.fixtures, name);
}

References *fixture_references(void)
{
    References *references = references_create();
    Error error;
    if (!references_add(references, fixture_path("references"), &error))
        finding("%s", error.message);
    return references;
}
