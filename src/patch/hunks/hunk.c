#include "patch/hunks/hunk.h"

#include "base/alignment.h"
#include "base/text.h"

void hunks_deinit(Hunks *hunks)
{
    VECTOR_EACH (hunk, hunks)
        for (PatchSide side = 0; side < SIDE_COUNT; side++)
            vector_deinit(&hunk->sides[side]);
    vector_deinit(hunks);
}

static void bindings_deinit(NameBindings *bindings)
{
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        map_deinit(&bindings->places[kind]);
        map_deinit(&bindings->taken[kind]);
    }
}

static bool bind(NameBindings *bindings, NameKind kind, Span name, uint32_t place)
{
    uint32_t slot;
    if (kind == NAMES_LOCALS && parse_number(name, 10, &slot))
        return slot == place;
    MapEntry *known = map_insert(&bindings->places[kind], name);
    if (known->value)
        return known->value == place + UINT64_C(1);
    known->value = place + UINT64_C(1);
    return !map_insert(&bindings->taken[kind], MAP_KEY(place))->value++;
}

static bool bind_all(NameBindings *bindings, const IlStatements *statements,
                     const NodeListing *listing, size_t start)
{
    for (size_t i = 0; i < statements->count; i++) {
        const IlStatement *own = &statements->items[i],
                          *found = &listing->statements.items[start + i];
        if (own->name_count != found->name_count ||
            (own->label.size && !bind(bindings, NAMES_LABELS, own->label, (uint32_t)(start + i))))
            return false;
        for (uint32_t name = 0; name < own->name_count; name++)
            if (!bind(bindings, own->name_kind, own->names[name],
                      listing_place_of(listing, own->name_kind, found->names[name])))
                return false;
    }
    return true;
}

static bool fits_at(const IlStatements *statements, const NodeListing *listing, size_t start)
{
    for (size_t i = 0; i < statements->count; i++)
        if (statements->items[i].hash != listing->statements.items[start + i].hash)
            return false;
    CLEANUP(bindings_deinit) NameBindings own = {0};
    return bind_all(&own, statements, listing, start);
}

static HunkPlace find_place(const IlStatements *statements, const NodeListing *listing)
{
    HunkPlace place = {FITS_NOWHERE, 0};
    for (size_t start = 0; start + statements->count <= listing->statements.count; start++) {
        if (!fits_at(statements, listing, start))
            continue;
        if (place.fit == FITS_ONCE)
            return (HunkPlace){FITS_OFTEN, place.start};
        place = (HunkPlace){FITS_ONCE, start};
    }
    return place;
}

void fitting_init(Fitting *fitting, const Hunks *hunks, PatchSide side, const NodeListing *listing)
{
    *fitting = (Fitting){.all_fit = true};
    VECTOR_EACH (hunk, hunks) {
        HunkPlace place = find_place(&hunk->sides[side], listing);
        if (place.fit == FITS_ONCE &&
            !bind_all(&fitting->bindings, &hunk->sides[side], listing, place.start))
            place.fit = FITS_WITH_OTHER_NAMES;
        fitting->all_fit &= place.fit == FITS_ONCE;
        VECTOR_PUSH(&fitting->places, place);
    }
}

void fitting_deinit(Fitting *fitting)
{
    vector_deinit(&fitting->places);
    bindings_deinit(&fitting->bindings);
}

uint32_t fitting_place_of(const Fitting *fitting, NameKind kind, Span name)
{
    return (uint32_t)map_get(&fitting->bindings.places[kind], name) - 1;
}

size_t statements_nearest_place(const IlStatements *statements, const NodeListing *listing)
{
    enum {
        MOST_COMPARED = 64
    };
    size_t nearest = 0, most = 0;
    for (size_t start = 0; start < listing->statements.count; start++) {
        size_t size = MINIMUM(statements->count, listing->statements.count - start), equal = 0;
        for (size_t i = 0; i < MINIMUM(size, MOST_COMPARED); i++)
            equal += statements->items[i].hash == listing->statements.items[start + i].hash;
        nearest = equal > most ? start : nearest;
        most = MAXIMUM(most, equal);
    }
    return nearest;
}
