#include "asm/merge.h"

#include "asm/grammar.h"
#include "base/digest.h"
#include "metadata/flags.h"
#include "symbols/known_guids.h"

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

void assign_splices(Linker *linker)
{
    const Weave *weave = linker->options->weave;
    size_t next = 0;
    uint32_t row = 0;
    number_classes(linker);
    VECTOR_EACH (class, &linker->classes) {
        LIST_EACH (method, &(*class)->methods) {
            row++;
            for (; next < weave->splices.count && weave->splices.items[next].method == row; next++)
                if (!method->splices.count++)
                    method->splices.items = &weave->splices.items[next];
        }
    }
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

void reduce_to_declarations(Linker *linker)
{
    Program *program = linker->program;
    LIST_EACH (class, &program->outermost.nested)
        reduce_class(class);
    program_global_class(program)->is.flags &= ~(uint32_t)TYPE_VISIBILITY_MASK;
    program->assembly = ARENA_NEW(&linker->arena, Assembly, 1);
    program->assembly->is.name = span_of(linker->options->declares_for);
    program->resources = (ManifestEntries){0};
}
