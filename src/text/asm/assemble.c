/* The four phases: read the declarations, parse the bodies on all cores, link, and write. */
#include "text/asm/assemble.h"

#include "text/asm/link/product.h"
#include "text/asm/parse/body_queue.h"
#include "text/asm/parse/preprocess.h"
#include "text/asm/saving.h"
#include "text/asm/settings.h"
#include "text/asm/text_check.h"

typedef struct AssemblerRun {
    Source source;
    MappedFile key_file;
    Parser parser; /* Parses the declarations. Its log collects the other parsers' diagnostics. */
    Program program;
    BodyQueue bodies;
    Linker linker;
} AssemblerRun;

static void forget_parse(AssemblerRun *run)
{
    body_queue_deinit(&run->bodies);
    program_deinit(&run->program);
    parser_deinit(&run->parser);
    run->parser = (Parser){0};
}

static void run_deinit(AssemblerRun *run)
{
    linker_deinit(&run->linker);
    forget_parse(run);
    mapped_file_deinit(&run->key_file);
    source_deinit(&run->source);
}

static void start_program(AssemblerRun *run)
{
    program_init(&run->program, &run->parser.arena);
    run->program.options = run->linker.options;
    run->parser.program = &run->program;
    run->parser.source = &run->source;
}

/* `read_declarations` is null if they have been read. */
static bool parse_bodies(AssemblerRun *run, void (*read_declarations)(Parser *, Program *))
{
    const AssembleOptions *options = run->linker.options;
    bool needs_lines =
        options_want_pdb(options) || options->check || extends_compiled_module(options);
    if (needs_lines)
        source_index_lines(&run->source);
    body_queue_init(&run->bodies, &run->parser, &run->program, needs_lines ? &run->source : NULL);
    body_queue_run(&run->bodies, read_declarations);
    return !run->parser.diagnostics.errors;
}

/* Tries a fast path first: no preprocessing, and methods are parsed, headers too, while the other
 * declarations are read. Text that needs preprocessing is a syntax error there. After any error the
 * text is parsed again by the slow path, which alone can recover from a bad method header. */
static bool parse_inputs(AssemblerRun *run)
{
    Source *source = &run->source;
    if (source->files.count == 1) {
        source->text = source->files.first->text;
        start_program(run);
        parser_start(&run->parser, source->text);
        if (parse_bodies(run, parse_program))
            return true;
        forget_parse(run);
    }
    if (source->files.count > 1 || may_need_preprocessing(source->text))
        preprocess(source, 0, run->linker.options->include_folders, &run->parser.diagnostics);
    if (run->parser.diagnostics.errors)
        return false;
    start_program(run);
    parser_start(&run->parser, source->text);
    parse_program(&run->parser, &run->program);
    return parse_bodies(run, NULL);
}

static bool parse_all(AssemblerRun *run)
{
    const Extension *extension = &run->linker.options->extension;
    if (!extension->parse_declarations)
        return parse_inputs(run);
    start_program(run);
    return extension->parse_declarations(&run->parser, &run->linker) && parse_bodies(run, NULL);
}

static bool open_inputs(Source *source, const char *const *paths, Error *error)
{
    for (; *paths; paths++) {
        const SourceFile *file = source_open(source, *paths, true, error);
        if (!file || !file->text.size)
            return file && FAIL(error, "%s: the file is empty", *paths);
    }
    return true;
}

static bool read_key(AssemblerRun *run, const char *path, StrongNameKey *key, Error *error)
{
    return mapped_file_init_in(&run->key_file, run->source.memory, path, error) &&
           (strong_name_key_read(key, run->key_file.bytes, error) ||
            FAIL_WITHIN(error, "%s", path));
}

static void list_pools(AssemblerRun *run)
{
    VECTOR_EACH (body, &run->bodies.parsers)
        VECTOR_PUSH(&run->linker.pools, &body->parser.references);
    VECTOR_PUSH(&run->linker.pools, &run->parser.references);
}

/* Also returns true if the only errors are diagnostics about the text. */
static bool build(AssemblerRun *run, const AssembleOptions *options, Product *product, Error *error)
{
    StrongNameKey key, *given_key = options->key ? &key : NULL;
    const Extension *extension = &options->extension;
    run->linker =
        (Linker){options, &run->source, &run->program, .diagnostics = &run->parser.diagnostics};
    if (!(extension->open_files ? extension->open_files(&run->linker, error)
                                : open_inputs(&run->source, options->inputs, error)) ||
        (given_key && !read_key(run, options->key, &key, error)))
        return false;
    if (!parse_all(run))
        return true;
    if (extension->before_linking)
        extension->before_linking(&run->linker);
    settle_program(&run->linker, given_key);
    list_pools(run);
    link_program(&run->linker);
    return run->parser.diagnostics.errors || product_build(product, &run->linker, given_key, error);
}

static bool build_and_check(AssemblerRun *run, const AssembleOptions *options, Product *product,
                            DiagnosticSink diagnostics, Error *error)
{
    run->source.memory = options->memory;
    bool built = build(run, options, product, error);
    diagnostics_deliver(&run->parser.diagnostics, &run->source, diagnostics);
    size_t errors = run->parser.diagnostics.errors;
    if (built && errors)
        return FAIL_AS(ERROR_DIAGNOSED, error, "%s has %zu error%s, so nothing was written",
                       options->inputs[0], errors, errors == 1 ? "" : "s");
    CheckReport *check = options->check;
    Approval approval = options->approval;
    if (!built || (check && !check_product(product, &run->linker, check, error)) ||
        (approval.approve && !approval.approve(approval.context, product, error)))
        return false;
    return !check || !check->findings.count ||
           FAIL_AS(ERROR_DIAGNOSED, error, "%s fails the check, so nothing was written",
                   options->inputs[0]);
}

bool assemble(const AssembleOptions *options, DiagnosticSink diagnostics, Error *error)
{
    CLEANUP(run_deinit) AssemblerRun run = {0};
    CLEANUP(product_deinit) Product product = {0};
    return build_and_check(&run, options, &product, diagnostics, error) &&
           product_save(&product, &run.linker, diagnostics, error);
}

bool assemble_in_memory(const AssembleOptions *options, Product *product,
                        DiagnosticSink diagnostics, Error *error)
{
    CLEANUP(run_deinit) AssemblerRun run = {0};
    return build_and_check(&run, options, product, diagnostics, error);
}
