#include "inline/inline.h"

void inline_request_deinit(InlineRequest *request)
{
    vector_deinit(&request->linked);
    path_map_deinit(&request->to_disk);
    path_map_deinit(&request->to_pdb);
}
