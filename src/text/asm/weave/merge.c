#include "text/asm/weave/merge.h"

#include "base/digest.h"
#include "format/il/opcode.h"
#include "format/metadata/flags.h"
#include "format/pdb/known_guids.h"
#include "text/asm/parse/grammar.h"
#include "text/asm/weave/grafting.h"

bool open_woven_files(Source *source, const AssembleOptions *options, Error *error)
{
    const Weave *weave = options->weave;
    source_add(source, options->inputs[0], weave->module_text)->is_generated = true;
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

Span weave_base_text(const Weave *weave)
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

static void assign_splices(const Classes *classes, const Weave *weave)
{
    const Splice *next = weave->splices.items;
    size_t left = weave->splices.count;
    VECTOR_EACH (class, classes)
        LIST_EACH (method, &(*class)->methods)
            for (; left && next->method == token_row(method->is.token); left--, next++)
                if (!method->splices.count++)
                    method->splices.items = next;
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
    assign_splices(&donor.classes, weave);
    graft_declarations(linker, &donor, weave->graft);
}

void join_weave(Parser *parser, Linker *linker)
{
    const Weave *weave = linker->options->weave;
    number_as_compiled(linker);
    if (weave->graft)
        join_donor(parser, linker, weave);
    else
        assign_splices(&linker->classes, weave);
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
        if (is_woven_at(linker->program, method->text.data))
            drop_body(linker, method);
    LIST_EACH (field, &class->fields)
        if (is_woven_at(linker->program, field->is.place))
            field->data_label = (Span){0};
    LIST_EACH (inner, &class->nested)
        drop_contents(linker, inner);
}

/* MSBuild tells reference assemblies apart by their MVID, so that comes from the new content. */
static void reduce_to_reference(Linker *linker)
{
    Program *program = linker->program;
    drop_contents(linker, &program->outermost);
    LIST_REMOVE_IF(item, &program->data, is_woven_at(program, item->place));
    LIST_REMOVE_IF(resource, &program->resources, is_woven_at(program, resource->is.place));
    program->has_mvid = false;
}

void finish_weave(Linker *linker)
{
    const Weave *weave = linker->options->weave;
    if (weave->graft)
        graft_imports(linker->program, weave->donor_text);
    if (weave->without_bodies)
        reduce_to_reference(linker);
}

/* An included file goes by the path that found it. */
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

/* Whatever the files say of their own module and image counts for nothing. */
void parse_linked_files(Parser *parser, Program *program, Source *source)
{
    Program compiled = *program;
    program->module = (Declared){0};
    parser_start(parser, source->text);
    parse_program(parser, program);
    program->module = compiled.module;
    program->settings = compiled.settings;
    program->mvid = compiled.mvid;
    program->win32_resources = compiled.win32_resources;
    program->pdb.path = compiled.pdb.path;
    program->pdb.embedded = compiled.pdb.embedded;
    LIST_EACH (file, &source->files)
        if (file->mapped.bytes.size)
            declare_document(parser, program, file);
}

static void open_to_compiler(Declared *member)
{
    uint32_t access = member->flags & MEMBER_ACCESS_MASK;
    if (access == MEMBER_INTERNAL || access == MEMBER_PROTECTED_OR_INTERNAL)
        member->flags = (member->flags & ~(uint32_t)MEMBER_ACCESS_MASK) | MEMBER_PUBLIC;
}

/* The compiler takes the classes for another assembly's, but may use what is internal to them. */
static void reduce_class(Class *class)
{
    uint32_t visibility = class->is.flags & TYPE_VISIBILITY_MASK;
    if (!class->enclosing || visibility == TYPE_NESTED_INTERNAL ||
        visibility == TYPE_NESTED_PROTECTED_OR_INTERNAL)
        class->is.flags = (class->is.flags & ~(uint32_t)TYPE_VISIBILITY_MASK) |
                          (class->enclosing ? TYPE_NESTED_PUBLIC : TYPE_PUBLIC);
    LIST_EACH (field, &class->fields)
        open_to_compiler(&field->is);
    LIST_EACH (method, &class->methods) {
        open_to_compiler(&method->is);
        method->code = NULL;
        method->entry_point = NULL;
    }
    LIST_EACH (inner, &class->nested)
        reduce_class(inner);
}

static void list_needed_files(Linker *linker, Buffer *list)
{
    LIST_EACH (file, &linker->source->files)
        buffer_format(list, "%s\n", file->path);
    LIST_EACH (resource, &linker->program->resources) {
        const Content *content = &resource->content;
        if (!resource->keeper && content->file.size)
            buffer_format(list, "%s\n",
                          source_path_from(linker->source, content->place, content->file, true,
                                           &linker->arena));
    }
}

void reduce_to_declarations(Linker *linker)
{
    Program *program = linker->program;
    list_needed_files(linker, linker->options->needed_files);
    LIST_EACH (class, &program->outermost.nested)
        reduce_class(class);
    program_global_class(program)->is.flags &= ~(uint32_t)TYPE_VISIBILITY_MASK;
    program->assembly = ARENA_NEW(&linker->arena, Assembly, 1);
    program->assembly->is.name = span_of(linker->options->declares_for);
    program->resources = (ManifestEntries){0};
}
