/* Joins the parts of a Weave to the module's own text. */
#include "base/digest.h"
#include "format/il/opcode.h"
#include "format/metadata/flags.h"
#include "format/pdb/known_guids.h"
#include "text/asm/parse/grammar.h"
#include "text/asm/parse/preprocess.h"
#include "text/asm/weave/grafting.h"
#include "text/asm/weave/splices.h"

static const Weave *weave_of(const Linker *linker)
{
    return linker->options->extension.context;
}

/* Adds the module's text, the source files and the linked files, in that order. */
static bool open_woven_files(Linker *linker, Error *error)
{
    const Weave *weave = weave_of(linker);
    Source *source = linker->source;
    source_add(source, linker->options->inputs[0], weave->module_text)->is_generated = true;
    VECTOR_EACH (file, &weave->sources)
        source_add(source, file->path, file->text)->document = file->document;
    VECTOR_EACH (file, &weave->linked) {
        SourceFile *opened = source_open(source, file->path, false, error);
        if (!opened)
            return false;
        opened->document = file->document;
    }
    return true;
}

/* The part of the module's text that the program starts from. */
static Span base_text(const Weave *weave)
{
    return span_make(weave->module_text.data, weave->module_text.size - weave->donor_text.size);
}

/* Gives each declaration the token that it had before it was disassembled. */
static void number_as_compiled(Linker *linker)
{
    uint32_t fields = 0, methods = 0;
    number_classes(linker);
    VECTOR_EACH (class, &linker->classes) {
        LIST_EACH (field, &(*class)->fields)
            field->is.token = token_make(TABLE_FIELD, ++fields);
        LIST_EACH (method, &(*class)->methods)
            method->is.token = token_make(TABLE_METHOD, ++methods);
    }
}

static void assign_splices(Parser *parser, const Classes *classes, const Weave *weave)
{
    const Splice *splices = weave->splices.items;
    size_t next = 0;
    VECTOR_EACH (class, classes) {
        LIST_EACH (method, &(*class)->methods) {
            size_t first = next;
            while (next < weave->splices.count &&
                   splices[next].method == token_row(method->is.token))
                next++;
            if (next == first)
                continue;
            MethodSplices *own = PARSER_NEW(parser, MethodSplices);
            *own = (MethodSplices){splices + first, next - first};
            method->insertions = own;
        }
    }
}

static void join_donor(Parser *parser, Linker *linker, const Weave *weave)
{
    CLEANUP(program_deinit) Program program;
    program_init(&program, &parser->arena);
    program.options = linker->options;
    parser_start(parser, weave->donor_text);
    parse_program(parser, &program);
    CLEANUP(linker_deinit)
    Linker donor = {linker->options, linker->source, &program, .diagnostics = linker->diagnostics};
    number_as_compiled(&donor);
    assign_splices(parser, &donor.classes, weave);
    graft_declarations(linker, &donor, weave->graft);
}

/* Carries out the graft, and gives each method its splices. No linked file may have been parsed
 * yet. */
static void join_weave(Parser *parser, Linker *linker)
{
    const Weave *weave = weave_of(linker);
    number_as_compiled(linker);
    if (weave->graft)
        join_donor(parser, linker, weave);
    else
        assign_splices(parser, &linker->classes, weave);
}

/* `ldnull` and `throw` are what compilers give each method of a reference assembly. */
static void drop_body(Linker *linker, Method *method)
{
    static const uint8_t throw_null[] = {OP_LDNULL, OP_THROW};
    method->data = (DataItems){0};
    if (!method->code)
        return;
    *method->code = (Code){.max_stack = DEFAULT_MAX_STACK, .bytes.count = sizeof throw_null};
    method->code->bytes.items = (uint8_t *)arena_copy(&linker->arena, MAP_KEY(throw_null)).data;
}

static void drop_contents(Linker *linker, const Class *class)
{
    LIST_EACH (method, &class->methods)
        if (is_added_at(linker->program, method->text.data))
            drop_body(linker, method);
    LIST_EACH (field, &class->fields)
        if (is_added_at(linker->program, field->is.place))
            field->data_label = (Span){0};
    LIST_EACH (inner, &class->nested)
        drop_contents(linker, inner);
}

/* MSBuild compares reference assemblies by MVID, so the MVID is recomputed from the new content. */
static void reduce_to_reference(Linker *linker)
{
    Program *program = linker->program;
    drop_contents(linker, &program->outermost);
    LIST_REMOVE_IF(item, &program->data, is_added_at(program, item->place));
    LIST_REMOVE_IF(resource, &program->resources, is_added_at(program, resource->is.place));
}

static void finish_weave(Linker *linker)
{
    const Weave *weave = weave_of(linker);
    if (weave->graft)
        graft_imports(linker->program, weave->donor_text);
    if (weave->without_bodies)
        reduce_to_reference(linker);
}

/* An included file is named by the path at which it was found. */
static void declare_document(Parser *parser, Program *program, SourceFile *file)
{
    Digest hash = digest_of(DIGEST_SHA256, file->mapped.bytes);
    file->document = file->document ? file->document : file->path;
    Document *document = PARSER_NEW(parser, Document);
    *document = (Document){.name = span_of(file->document),
                           .hash = arena_copy(&parser->arena, digest_span(&hash)),
                           .language = known_guid_value(GUID_IL),
                           .hash_algorithm = known_guid_value(GUID_SHA256)};
    LIST_APPEND(&program->pdb.documents, document);
}

/* The linked files' module and image settings are ignored. */
static void parse_linked_files(Parser *parser, Program *program, Source *source)
{
    Program compiled = *program;
    program->module = (Declared){0};
    parser_start(parser, source->text);
    parse_program(parser, program);
    program->module = compiled.module;
    program->settings = compiled.settings;
    program->has_mvid = false;
    program->win32_resources = compiled.win32_resources;
    program->pdb.path = compiled.pdb.path;
    program->pdb.embedded = compiled.pdb.embedded;
    LIST_EACH (file, &source->files)
        if (file->mapped.bytes.size)
            declare_document(parser, program, file);
}

static bool parse_woven_declarations(Parser *parser, Linker *linker)
{
    const Weave *weave = weave_of(linker);
    parser_start(parser, base_text(weave));
    parse_program(parser, linker->program);
    join_weave(parser, linker);
    preprocess(linker->source, 1 + weave->sources.count, NULL, &parser->diagnostics);
    if (parser->diagnostics.errors)
        return false;
    if (weave->linked.count)
        parse_linked_files(parser, linker->program, linker->source);
    return true;
}

/* A compiler references only the assemblies that its own code uses, so woven IL may name any other
 * assembly without declaring it. */
Extension weave_extension(const Weave *weave, PdbRule pdb)
{
    return (Extension){.context = weave,
                       .open_files = open_woven_files,
                       .parse_declarations = parse_woven_declarations,
                       .parse_instruction = parse_instruction_with_splices,
                       .after_labels = finish_splices,
                       .before_linking = finish_weave,
                       .compiled_text = weave->module_text,
                       .seeks_undeclared_assemblies = true,
                       .pdb = pdb};
}
