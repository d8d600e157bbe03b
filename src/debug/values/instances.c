#include "debug/values/instances.h"

#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "target/heap.h"
#include "target/heap_walk.h"

enum {
    OBJECTS_BETWEEN_CHECKS = 1 << 14
};

typedef enum TypeVerdict {
    VERDICT_NONE,
    VERDICT_UNWANTED,
    VERDICT_WANTED,
} TypeVerdict;

typedef struct InstanceSearch {
    Session *session;
    bool (*is_wanted)(Session *, const Type *);
    Map verdicts; /* By method table. */
    VECTOR(uint64_t) found;
    size_t visited;
} InstanceSearch;

static void search_deinit(InstanceSearch *search)
{
    map_deinit(&search->verdicts);
    vector_deinit(&search->found);
}

static bool note_object(void *context, const HeapObject *object)
{
    InstanceSearch *search = context;
    Session *session = search->session;
    MapEntry *verdict = map_insert(&search->verdicts, MAP_KEY(object->method_table));
    if (verdict->value == VERDICT_NONE) {
        const Type *type =
            type_from_runtime(session, target_type_of_object(session->target, object->address));
        verdict->value = search->is_wanted(session, type) ? VERDICT_WANTED : VERDICT_UNWANTED;
    }
    if (verdict->value == VERDICT_WANTED)
        VECTOR_PUSH(&search->found, object->address);
    return ++search->visited % OBJECTS_BETWEEN_CHECKS || !session_is_interrupted(session);
}

bool session_visit_instances(Session *session, bool (*is_wanted)(Session *, const Type *),
                             void (*visit)(void *context, const Value *object), void *context,
                             Error *error)
{
    CLEANUP(search_deinit) InstanceSearch search = {.session = session, .is_wanted = is_wanted};
    if (!target_walk_heap(session->target, note_object, &search, error))
        return false;
    for (size_t i = 0; i < search.found.count && !session_is_interrupted(session); i++) {
        Value object =
            value_read(session, target_object_at(session->target, search.found.items[i]), NULL);
        visit(context, &object);
    }
    return !session_is_interrupted(session) || FAIL(error, "the search was cancelled");
}
