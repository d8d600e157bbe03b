/* Aligns hand-written `.data` to the types of the fields that lie at it. The runtime refuses to
 * make a span of data that is not aligned, and some processors cannot read it atomically. */
#include "syntax/defaults.h"
#include "text/asm/link/linker.h"

typedef struct Shape {
    uint32_t size; /* Zero if it is not known. */
    uint32_t alignment;
} Shape;

static Shape shape_of_value_type(const Class *class)
{
    if (!class)
        return (Shape){0, DEFAULT_DATA_ALIGNMENT};
    bool is_usable = class->packing && class->packing <= LARGEST_DATA_ALIGNMENT &&
                     !(class->packing & (class->packing - 1));
    return (Shape){class->size, is_usable ? class->packing : DEFAULT_DATA_ALIGNMENT};
}

static Shape shape_of_field(Linker *linker, const Field *field)
{
    Span rest = span_skip(field->signature, 1);
    CLEANUP(buffer_deinit) Buffer plain = {0};
    const Reference *type;
    ElementType element;
    do {
        plain.size = 0;
        type = signature_take(&rest, &plain);
        element = span_at(buffer_span(&plain), 0);
    } while (type &&
             (element == ELEMENT_REQUIRED_MODIFIER || element == ELEMENT_OPTIONAL_MODIFIER));
    if (element_size(element))
        return (Shape){element_size(element), element_size(element)};
    return shape_of_value_type(element == ELEMENT_VALUE_TYPE && type ? find_class(linker, type)
                                                                     : NULL);
}

/* Gives each label the greatest size and alignment of the fields at it. */
static void measure_labels(Linker *linker, Map *shapes)
{
    VECTOR_EACH (class, &linker->classes)
        LIST_EACH (field, &(*class)->fields) {
            if (!field->data_label.size || is_exact_at(linker->program, field->is.place))
                continue;
            MapEntry *entry = map_insert(shapes, field->data_label);
            if (!entry->pointer)
                entry->pointer = ARENA_NEW(&linker->arena, Shape, 1);
            Shape *widest = entry->pointer, shape = shape_of_field(linker, field);
            *widest = (Shape){MAXIMUM(widest->size, shape.size),
                              MAXIMUM(widest->alignment, shape.alignment)};
        }
}

/* A field may span several items, and then no padding may come between them. For each kind of data,
 * `spanned` counts the bytes that remain of such a field. */
static void align_items(const Linker *linker, const DataItems *items, const Map *shapes,
                        size_t *spanned)
{
    LIST_EACH (item, items) {
        const Shape *shape = map_get_pointer(shapes, item->label);
        size_t *left = &spanned[item->kind];
        if (shape && !*left && !item->alignment && !is_exact_at(linker->program, item->place))
            item->alignment = shape->alignment;
        *left = MAXIMUM(*left, shape ? shape->size : 0);
        *left -= MINIMUM(*left, item->bytes.size);
    }
}

void align_data_to_fields(Linker *linker)
{
    CLEANUP(map_deinit) Map shapes = {0};
    size_t spanned[DATA_PER_THREAD + 1] = {0};
    measure_labels(linker, &shapes);
    VECTOR_EACH (method, &linker->unusual_methods)
        align_items(linker, &(*method)->data, &shapes, spanned);
    align_items(linker, &linker->program->data, &shapes, spanned);
}
