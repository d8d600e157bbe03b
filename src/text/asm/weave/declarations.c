/* Reduces files that will be linked to what a compiler needs to know of them. */
#include "format/metadata/flags.h"
#include "text/asm/link/linker.h"
#include "text/asm/weave/weave.h"

static void open_to_compiler(Declared *member)
{
    uint32_t access = member->flags & MEMBER_ACCESS_MASK;
    if (access == MEMBER_INTERNAL || access == MEMBER_PROTECTED_OR_INTERNAL)
        member->flags = (member->flags & ~(uint32_t)MEMBER_ACCESS_MASK) | MEMBER_PUBLIC;
}

/* The compiler sees these classes as another assembly's, so their internal parts are made
 * public. */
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

static void reduce_to_declarations(Linker *linker)
{
    const DeclarationRequest *request = linker->options->extension.context;
    Program *program = linker->program;
    list_needed_files(linker, request->needed_files);
    LIST_EACH (class, &program->outermost.nested)
        reduce_class(class);
    program_global_class(program)->is.flags &= ~(uint32_t)TYPE_VISIBILITY_MASK;
    program->assembly = ARENA_NEW(&linker->arena, Assembly, 1);
    program->assembly->is.name = span_of(request->assembly);
    program->resources = (ManifestEntries){0};
}

Extension declarations_extension(const DeclarationRequest *request)
{
    return (Extension){.context = request,
                       .before_linking = reduce_to_declarations,
                       .seeks_undeclared_assemblies = true,
                       .names_the_assembly = true,
                       .pdb = PDB_NEVER};
}
