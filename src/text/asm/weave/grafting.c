/* A declaration to be removed is first marked with the token 0, and one sweep then removes them
 * all. */
#include "text/asm/weave/grafting.h"

/* Added to the numbers of the donor's import scopes, to keep them apart from the base's. */
#define DONOR_IMPORTS 0x80000000U

/* The token given to a grafted field or method, so that no later edit matches it. */
#define GRAFTED UINT32_MAX

typedef struct Grafter {
    Linker *base, *donor;
    Map offered; /* The donor's fields and methods, by token. */
} Grafter;

static void grafter_deinit(Grafter *grafter)
{
    map_deinit(&grafter->offered);
}

static void index_donor(Grafter *grafter)
{
    VECTOR_EACH (class, &grafter->donor->classes) {
        LIST_EACH (field, &(*class)->fields)
            map_insert(&grafter->offered, MAP_KEY(field->is.token))->pointer = field;
        LIST_EACH (method, &(*class)->methods)
            map_insert(&grafter->offered, MAP_KEY(method->is.token))->pointer = method;
    }
}

static Class *class_at(const Linker *linker, Token type)
{
    return type ? linker->classes.items[token_row(type) - 1] : &linker->program->outermost;
}

/* Copies an item of a donor's list, so that it can be appended to a list of the base. */
static void *copy_item(Grafter *grafter, const void *item, size_t size)
{
    return memcpy(arena_allocate(&grafter->base->arena, 1, size), item, size);
}

#define APPEND_COPY(grafter, list, item)                                           \
    do {                                                                           \
        __typeof__(*(list)->first) *copy = copy_item(grafter, item, sizeof *copy); \
        copy->next = NULL;                                                         \
        LIST_APPEND(list, copy);                                                   \
    } while (0)

/* Both texts number their data labels from zero, so the donor's data gets a new label. */
static void adopt_data(Grafter *grafter, Field *field)
{
    DataItems *data = &grafter->base->program->data;
    LIST_EACH (item, &grafter->donor->program->data) {
        if (field->data_label.size && span_equal(item->label, field->data_label)) {
            APPEND_COPY(grafter, data, item);
            field->data_label = data->last->label =
                span_of(arena_format(&grafter->base->arena, "grafted %u", data->count));
        }
    }
}

static void graft_field(Grafter *grafter, Class *owner, const GraftEdit *edit)
{
    LIST_EACH (field, &owner->fields)
        if (field->is.token == edit->base && edit->base)
            field->is.token = 0;
    if (!edit->donor)
        return;
    APPEND_COPY(grafter, &owner->fields, map_get_pointer(&grafter->offered, MAP_KEY(edit->donor)));
    owner->fields.last->is.token = GRAFTED;
    adopt_data(grafter, owner->fields.last);
}

static bool has_accessor(const Association *property, const Method *method)
{
    LIST_EACH (accessor, &property->accessors)
        if (span_equal(accessor->method->name, method->is.name))
            return true;
    return false;
}

/* Also removes the method's property, since F# makes one for each temporary value of a module. */
static void remove_method(Method *method)
{
    method->is.token = 0;
    LIST_REMOVE_IF(property, &method->owner->properties, has_accessor(property, method));
}

/* A grafted method takes the position of the method it replaces, which decides its virtual slot. */
static void graft_method(Grafter *grafter, Class *owner, const GraftEdit *edit)
{
    const Method *offered = map_get_pointer(&grafter->offered, MAP_KEY(edit->donor));
    if (!edit->base) {
        APPEND_COPY(grafter, &owner->methods, &(Method){0});
        VECTOR_PUSH(&grafter->base->program->methods, owner->methods.last);
    }
    Method *method = owner->methods.last;
    LIST_EACH (each, &owner->methods)
        if (each->is.token == edit->base && edit->base)
            method = each;
    if (!offered) {
        remove_method(method);
        return;
    }
    Method *next = method->next;
    *method = *offered;
    method->next = next;
    method->owner = owner;
    method->is.token = GRAFTED;
}

static void remove_class(Linker *linker, Class *class)
{
    class->is.token = 0;
    program_class_entry(linker->program, class->enclosing, class->is.name, &linker->key)->pointer =
        NULL;
    LIST_EACH (method, &class->methods)
        method->is.token = 0;
    LIST_EACH (inner, &class->nested)
        remove_class(linker, inner);
}

static void adopt_class(Grafter *grafter, Class *class)
{
    Linker *linker = grafter->base;
    program_class_entry(linker->program, class->enclosing, class->is.name, &linker->key)->pointer =
        class;
    VECTOR_PUSH(&linker->classes, class);
    LIST_EACH (field, &class->fields)
        adopt_data(grafter, field);
    LIST_EACH (method, &class->methods)
        VECTOR_PUSH(&linker->program->methods, method);
    LIST_EACH (inner, &class->nested)
        adopt_class(grafter, inner);
}

static void graft_class(Grafter *grafter, Class *owner, const GraftEdit *edit)
{
    if (edit->base)
        remove_class(grafter->base, class_at(grafter->base, edit->base));
    if (!edit->donor)
        return;
    Class *class = class_at(grafter->donor, edit->donor);
    class->next = NULL;
    class->enclosing = edit->owner ? owner : NULL;
    LIST_APPEND(&owner->nested, class);
    adopt_class(grafter, class);
}

/* The classes that stay keep their order, and the new ones follow them. */
static void sweep(Linker *linker)
{
    Program *program = linker->program;
    VECTOR_REMOVE_IF(method, &program->methods, !(*method)->is.token);
    VECTOR_REMOVE_IF(class, &linker->classes, !(*class)->is.token);
    LIST_REMOVE_IF(class, &program->outermost.nested, !class->is.token);
    uint32_t row = 0;
    VECTOR_EACH (class, &linker->classes) {
        LIST_REMOVE_IF(field, &(*class)->fields, !field->is.token);
        LIST_REMOVE_IF(method, &(*class)->methods, !method->is.token);
        LIST_REMOVE_IF(inner, &(*class)->nested, !inner->is.token);
        (*class)->is.token = token_make(TABLE_TYPE_DEF, ++row);
    }
    ReferenceList *orders[] = {&program->type_order, &program->property_order,
                               &program->event_order};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        VECTOR_REMOVE_IF(name, orders[i], !find_class(linker, *name));
}

static bool has_reference(const Program *program, Span alias)
{
    LIST_EACH (assembly, &program->assembly_refs)
        if (span_equal(assembly->alias, alias))
            return true;
    return false;
}

static void adopt_references(Grafter *grafter)
{
    Program *program = grafter->base->program;
    LIST_EACH (assembly, &grafter->donor->program->assembly_refs)
        if (!has_reference(program, assembly->alias))
            APPEND_COPY(grafter, &program->assembly_refs, assembly);
}

/* Of two documents with one name the donor's wins, since the base may be built from a copy. */
static void adopt_documents(Grafter *grafter)
{
    PdbDeclarations *base = &grafter->base->program->pdb, *donor = &grafter->donor->program->pdb;
    CLEANUP(map_deinit) Map names = {0};
    LIST_EACH (document, &donor->documents)
        map_put(&names, document->name, true);
    LIST_EACH (document, &base->documents)
        if (!map_get(&names, document->name))
            APPEND_COPY(grafter, &donor->documents, document);
    base->documents = donor->documents;
}

static void adopt_import_scopes(Grafter *grafter)
{
    LIST_EACH (scope, &grafter->donor->program->pdb.import_scopes) {
        scope->number += DONOR_IMPORTS;
        scope->parent += scope->parent ? DONOR_IMPORTS : 0;
        APPEND_COPY(grafter, &grafter->base->program->pdb.import_scopes, scope);
    }
}

void graft_declarations(Linker *base, Linker *donor, const Graft *graft)
{
    CLEANUP(grafter_deinit) Grafter grafter = {.base = base, .donor = donor};
    index_donor(&grafter);
    VECTOR_EACH (edit, &graft->edits) {
        Table table = token_table(edit->base ? edit->base : edit->donor);
        (table == TABLE_FIELD    ? graft_field
         : table == TABLE_METHOD ? graft_method
                                 : graft_class)(&grafter, class_at(base, edit->owner), edit);
    }
    sweep(base);
    adopt_references(&grafter);
    adopt_documents(&grafter);
    adopt_import_scopes(&grafter);
}

/* Marks an import scope and its parents as needed. */
static void keep_imports(const Program *program, uint32_t number, Map *kept)
{
    if (map_insert(kept, MAP_KEY(number))->value++)
        return;
    LIST_EACH (scope, &program->pdb.import_scopes)
        if (scope->number == number)
            keep_imports(program, scope->parent, kept);
}

void graft_imports(Program *program, Span donor_text)
{
    CLEANUP(map_deinit) Map kept = {0};
    VECTOR_EACH (method, &program->methods) {
        if (!(*method)->code || !span_reaches(donor_text, (*method)->text.data))
            continue;
        LIST_EACH (scope, &(*method)->code->scopes) {
            scope->imports += scope->imports ? DONOR_IMPORTS : 0;
            keep_imports(program, scope->imports, &kept);
        }
    }
    LIST_REMOVE_IF(scope, &program->pdb.import_scopes,
                   scope->number >= DONOR_IMPORTS && !map_get(&kept, MAP_KEY(scope->number)));
}
