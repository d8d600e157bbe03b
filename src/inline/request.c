#include "inline/inline.h"

void inline_request_deinit(InlineRequest *request)
{
    vector_deinit(&request->linked);
    path_map_deinit(&request->to_disk);
    path_map_deinit(&request->to_pdb);
}

/* Moves one side of a rule to `path`, and gives the sign that ends it; or zero. */
static uint8_t take_path(Span *rules, Buffer *path)
{
    while (rules->size) {
        uint8_t character = rules->data[0];
        bool is_sign = character == ',' || character == '=';
        bool is_doubled = is_sign && span_at(*rules, 1) == character;
        *rules = span_skip(*rules, 1 + is_doubled);
        if (is_sign && !is_doubled)
            return character;
        buffer_char(path, character);
    }
    return 0;
}

bool inline_request_map_paths(InlineRequest *request, Span rules, Error *error)
{
    for (Span rest = rules; rest.size;) {
        CLEANUP(buffer_deinit) Buffer on_disk = {0}, in_pdb = {0};
        if (take_path(&rest, &on_disk) != '=' || take_path(&rest, &in_pdb) == '=' ||
            !on_disk.size || !in_pdb.size)
            return FAIL(error, "expected ON_DISK=IN_PDB, not '%.*s'", SPAN_ARGS(rules));
        path_map_add(&request->to_disk, buffer_span(&in_pdb), buffer_span(&on_disk));
        path_map_add(&request->to_pdb, buffer_span(&on_disk), buffer_span(&in_pdb));
    }
    return true;
}
