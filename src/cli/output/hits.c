#include "cli/output/hits.h"

#include "analysis/search/generated.h"
#include "analysis/search/parameters.h"
#include "base/path.h"
#include "format/pdb/document.h"
#include "format/pdb/names.h"
#include "format/pdb/sequence_points.h"
#include "syntax/literal.h"

static const struct {
    const char *name, *phrase;
} wordings[] = {
#define HIT(id, name, phrase) [HIT_##id] = {name, phrase},
#include "analysis/search/hits.def"
};

/* Where a hit is. */
typedef struct HitPlace {
    Buffer member;      /* Under its name in the source. */
    Buffer generated;   /* The name in the metadata, if that is another. */
    size_t shared_size; /* Of the namespace and the classes with which both start. */
    Buffer document;
    uint32_t line; /* Or zero. */
} HitPlace;

static void place_deinit(HitPlace *place)
{
    buffer_deinit(&place->member);
    buffer_deinit(&place->generated);
    buffer_deinit(&place->document);
}

static void name_method_place(HitPlace *place, const Metadata *metadata, Token method)
{
    name_method_in_source(&place->member, metadata, token_row(method));
    name_method(&place->generated, metadata, token_row(method));
    Span member = buffer_span(&place->member), generated = buffer_span(&place->generated);
    for (size_t at = 0; at < member.size && member.data[at] == span_at(generated, at); at++)
        place->shared_size = member.data[at] == '.' ? at + 1 : place->shared_size;
    if (!span_equal(member, generated))
        return;
    place->generated.size = 0;
    parameter_types_spell(&place->member, metadata, method);
}

static void name_place(HitPlace *place, const Metadata *metadata, Token token)
{
    switch (token_table(token)) {
    case TABLE_METHOD:
        name_method_place(place, metadata, token);
        break;
    case TABLE_TYPE_DEF:
    case TABLE_FIELD:
    case TABLE_PROPERTY:
    case TABLE_EVENT:
        name_definition(&place->member, metadata, token);
        break;
    case TABLE_MANIFEST_RESOURCE:
        buffer_add(&place->member,
                   metadata_string(metadata, MANIFEST_RESOURCE_NAME, token_row(token)));
        break;
    default:
        buffer_text(&place->member,
                    token_table(token) == TABLE_ASSEMBLY ? "<assembly>" : "<module>");
    }
}

static void find_line(HitPlace *place, const Pdb *pdb, const Hit *hit)
{
    CLEANUP(vector_deinit) SequencePoints points = {0};
    Error ignored;
    if (token_table(hit->place) != TABLE_METHOD ||
        !sequence_points_read(&points, &pdb->metadata, token_row(hit->place), &ignored))
        return;
    const SequencePoint *point =
        sequence_points_nearest(&points, hit->offset == NO_OFFSET ? 0 : hit->offset);
    if (point && document_name(pdb, point->document, &place->document, &ignored))
        place->line = point->line;
}

static void write_line(Buffer *lines, const char *file, const HitPlace *place, const Hit *hit)
{
    CLEANUP(buffer_deinit) Buffer line = {0};
    buffer_format(&line, "%s: %.*s", file, SPAN_ARGS(buffer_span(&place->member)));
    if (place->generated.size)
        buffer_format(&line, " in %.*s",
                      SPAN_ARGS(span_skip(buffer_span(&place->generated), place->shared_size)));
    if (hit->offset != NO_OFFSET)
        buffer_format(&line, " IL_%04x", hit->offset);
    Span document = buffer_span(&place->document);
    if (span_find_last(document, '\\') < document.size) /* It was compiled on Windows. */
        document = span_skip(document, span_find_last(document, '\\') + 1);
    if (place->line)
        buffer_format(&line, " at %.*s:%u", SPAN_ARGS(path_name(document)), place->line);
    if (hit->kind == HIT_DEFINITION)
        buffer_text(&line, ": ");
    else
        buffer_format(&line, ": %s ", wordings[hit->kind].phrase);
    if (hit->key.size)
        buffer_format(&line, "%.*s = ", SPAN_ARGS(hit->key));
    spell_printable(lines, buffer_span(&line));
    if (hit->kind == HIT_STRING)
        spell_quoted(lines, hit->subject, '"');
    else
        spell_printable(lines, hit->subject);
    buffer_char(lines, '\n');
}

static void write_object(json_t *object, const char *file, const HitPlace *place, const Hit *hit)
{
    json_put_string(object, "assembly", file);
    json_put_text(object, "member", buffer_span(&place->member));
    if (place->generated.size)
        json_put_text(object, "generated", buffer_span(&place->generated));
    json_put_number(object, "token", hit->place);
    if (hit->offset != NO_OFFSET)
        json_put_number(object, "offset", hit->offset);
    if (place->line) {
        json_put_text(object, "file", buffer_span(&place->document));
        json_put_number(object, "line", place->line);
    }
    json_put_string(object, "kind", wordings[hit->kind].name);
    if (hit->key.size)
        json_put_text(object, "key", hit->key);
    json_put_text(object, "found", hit->subject);
}

void hits_write(const SearchResult *result, const Module *module, const char *file, Buffer *lines,
                json_t *json)
{
    CLEANUP(pdb_deinit) Pdb pdb = {0};
    Error ignored;
    bool has_lines = result->hits.count && pdb_init(&pdb, module, &ignored);
    VECTOR_EACH (hit, &result->hits) {
        CLEANUP(place_deinit) HitPlace place = {0};
        name_place(&place, &module->metadata, hit->place);
        if (has_lines)
            find_line(&place, &pdb, hit);
        if (json)
            write_object(json_add_object(json), file, &place, hit);
        else
            write_line(lines, file, &place, hit);
    }
}
