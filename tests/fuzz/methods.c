/* The target `check`: the checker, and the other passes over a module's methods, which the debugger
 * makes. The input is any that write_image takes, or else the JSON beside a program. */
#include "analysis/check/check.h"
#include "analysis/spill/spill.h"
#include "debug/breakpoints/location.h"
#include "debug/modules/disassembly.h"
#include "debug/values/method_text.h"
#include "debug/values/type_text.h"
#include "harness.h"
#include "host/deployment.h"
#include "host/runtime.h"
#include "inputs.h"
#include "sandbox.h"

static void check(const char *path, const References *given)
{
    CLEANUP(check_report_deinit) CheckReport report = {0};
    Error error = {0};
    explained(check_file(NULL, path, given, &report, &error), &error);
}

static void check_spilled_code(const Spill *spill, uint32_t method)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error error;
    bool is_sound = method_body_read(&body, buffer_span(&spill->body), &error);
    Instruction instruction;
    for (Cursor code = cursor_over(body.code); is_sound && cursor_remaining(&code);)
        is_sound = instruction_decode(&code, &instruction, &error);
    if (!is_sound)
        finding("method %u is not IL once it is spilled: %s", method, error.message);
}

static void spill_methods(const char *path, const References *given)
{
    CLEANUP(module_deinit) Module module = {0};
    Error ignored;
    if (!module_init(&module, path, &ignored))
        return;
    CLEANUP(references_release) References *references = references_for(given, &module);
    CLEANUP(typing_deinit) Typing typing = {.types = {&module.metadata, .references = references}};
    ROWS_EACH (method, metadata_all(&module.metadata, TABLE_METHOD)) {
        CLEANUP(spill_deinit) Spill spill = {0};
        Error error = {0};
        Span body = module_body_bytes(&module, method);
        if (explained(spill_method(&spill, &typing, method, body, &error), &error))
            check_spilled_code(&spill, method);
    }
}

static void describe_method(Place place)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    CLEANUP(disassembly_deinit) Disassembly disassembly = {0};
    CLEANUP(vector_deinit) IlOffsets substitutes = {0};
    Error error = {0};
    place_name_method(&text, place);
    parameters_spell(&text, place);
    place_sequence_range(place_of_call(place));
    place_substitutes(place, &substitutes);
    explained(disassembly_init(&disassembly, place, &error), &error);
}

static void locate(DebugModule *module, const char *text)
{
    CLEANUP(vector_deinit) Places places = {0};
    Location location;
    Error error = {0};
    if (location_parse(&location, span_of(text), sandbox_arena(), &error))
        explained(location_resolve(&location, module, &places, &error), &error);
}

/* The debugger reads all this before the runtime has had a chance to refuse the program. */
static void read_as_debugger(const char *path, const References *given)
{
    static const char *const locations[] = {"Main", "Run()", "Program.cs:9", "Handlers.cs:12:9"};
    (void)given;
    DebugModule *module = debug_module_create(path, &(PathMap){0});
    Error error = {0};
    if (explained(debug_module_read_file(module, &error), &error)) {
        place_of_main(module);
        for (size_t i = 0; i < COUNT_OF(locations); i++)
            locate(module, locations[i]);
        ROWS_EACH (method, metadata_all(debug_module_metadata(module), TABLE_METHOD))
            describe_method((Place){module, method, 0});
    }
    debug_module_destroy(module);
}

static void read_deployment(Span json)
{
    const char *program = scratch_path(IMAGE_NAME);
    scratch_write("App.deps.json", json);
    scratch_write("App" RUNTIME_CONFIG, json);
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(vector_deinit) Paths libraries = {0};
    uint32_t major;
    Error error = {0};
    references_add_input(references, program);
    deployment_libraries(program, sandbox_arena(), &libraries);
    deployment_platform(program, sandbox_arena());
    explained(runtime_major_version(program, &major, &error), &error);
}

void fuzz_check(Span input)
{
    static void (*const passes[])(const char *, const References *) = {check, spill_methods,
                                                                       read_as_debugger};
    if (span_starts_with(input, SPAN("{"))) {
        read_deployment(input);
        return;
    }
    const char *path = write_image(input);
    CLEANUP(references_release) References *references = fixture_references();
    VARIANTS_EACH (pass, COUNT_OF(passes))
        if (path)
            passes[pass](path, references);
}
