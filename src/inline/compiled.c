#include "inline/compiled.h"

#include "format/pdb/sequence_points.h"
#include "syntax/twins.h"

bool compiled_init(Compiled *compiled, const MemoryFiles *memory, const char *path,
                   const References *given, Error *error)
{
    const Metadata *metadata = &compiled->module.metadata;
    if (!module_init_in(&compiled->module, memory, path, error))
        return false;
    if (!metadata_validate(metadata, metadata, error))
        return FAIL_WITHIN(error, "%s", path);
    compiled->references = references_for(given, &compiled->module);
    twins_find(&compiled->twins, metadata);
    speller_init(&compiled->speller, metadata);
    compiled->speller.twins = &compiled->twins;
    return pdb_init(&compiled->pdb, &compiled->module, error);
}

void compiled_deinit(Compiled *compiled)
{
    speller_deinit(&compiled->speller);
    map_deinit(&compiled->twins);
    references_release(&compiled->references);
    pdb_deinit(&compiled->pdb);
    module_deinit(&compiled->module);
}

void host_deinit(Host *host)
{
    host_file_deinit(&host->file);
    source_text_deinit(&host->source);
    vector_deinit(&host->points);
}

static int compare_points(const void *first, const void *second)
{
    const Point *a = first, *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

Point host_convert_point(const Host *host, uint32_t method, const SequencePoint *point)
{
    Point converted = {method, point->offset, .is_hidden = sequence_point_is_hidden(point)};
    if (!converted.is_hidden && point->document == host->document) {
        converted.start = host_position(&host->file, point->line, point->column);
        converted.end = host_position(&host->file, point->end_line, point->end_column);
    }
    return converted;
}

bool hosts_find_points(const Compiled *compiled, Host *const *hosts, Error *error)
{
    const Metadata *pdb = &compiled->pdb.metadata;
    CLEANUP(vector_deinit) SequencePoints points = {0};
    ROWS_EACH (method, metadata_all(pdb, TABLE_METHOD_DEBUG)) {
        if (!sequence_points_read(&points, pdb, method, error))
            return false;
        VECTOR_EACH (point, &points) {
            Host *host =
                point->document <= pdb->rows[TABLE_DOCUMENT] ? hosts[point->document] : NULL;
            if (host && !sequence_point_is_hidden(point))
                VECTOR_PUSH(&host->points, host_convert_point(host, method, point));
        }
    }
    ROWS_EACH (document, metadata_all(pdb, TABLE_DOCUMENT))
        if (hosts[document])
            VECTOR_SORT(&hosts[document]->points, compare_points);
    return true;
}

const Point *host_point_from(const Host *host, uint32_t position, uint32_t method)
{
    size_t low = 0, high = host->points.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (host->points.items[middle].start < position)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < host->points.count; low++)
        if (!method || host->points.items[low].method == method)
            return &host->points.items[low];
    return NULL;
}

const Point *host_point_of(const Host *host, uint32_t word, uint32_t method)
{
    uint32_t position = host_word(&host->file, word)->start;
    const Point *point = host_point_from(host, position, method);
    return word && point && point->start == position ? point : NULL;
}
