#include "format/layout/duplicates.h"

#include "base/varint.h"

typedef struct EqualTokens {
    VECTOR(Token) tokens;
    uint32_t last_choice; /* A choice is stored as the step from this one. */
} EqualTokens;

void duplicates_deinit(Duplicates *duplicates)
{
    VECTOR_EACH (group, &duplicates->groups)
        vector_deinit(&group->tokens);
    vector_deinit(&duplicates->groups);
    map_deinit(&duplicates->places);
}

/* Null for a token that has no duplicates. */
static EqualTokens *group_of(const Duplicates *duplicates, Token token, uint32_t *index)
{
    uint64_t place = map_get(&duplicates->places, MAP_KEY(token));
    *index = (uint32_t)place;
    return place ? &duplicates->groups.items[(place >> 32) - 1] : NULL;
}

/* Groups are counted from 1. */
static void join(Duplicates *duplicates, uint64_t number, Token token)
{
    EqualTokens *group = &duplicates->groups.items[number - 1];
    map_put(&duplicates->places, MAP_KEY(token), number << 32 | group->tokens.count);
    VECTOR_PUSH(&group->tokens, token);
}

void duplicates_add(Duplicates *duplicates, Token original, Token copy)
{
    uint64_t number = map_get(&duplicates->places, MAP_KEY(original)) >> 32;
    if (!number) {
        VECTOR_PUSH(&duplicates->groups, (EqualTokens){0});
        join(duplicates, number = duplicates->groups.count, original);
    }
    join(duplicates, number, copy);
}

Token duplicates_original(const Duplicates *duplicates, Token token)
{
    uint32_t index;
    const EqualTokens *group = group_of(duplicates, token, &index);
    return group ? group->tokens.items[0] : token;
}

void duplicates_record_use(Duplicates *duplicates, Buffer *choices, Token used)
{
    uint32_t index;
    EqualTokens *group = group_of(duplicates, used, &index);
    if (!group)
        return;
    put_number(choices, step_between(group->last_choice, index));
    group->last_choice = index;
}

Token duplicates_choose(Duplicates *duplicates, Cursor *choices, Token token)
{
    uint32_t index;
    EqualTokens *group = group_of(duplicates, token, &index);
    if (!group)
        return token;
    index = after_step(group->last_choice, take_number(choices));
    group->last_choice = index < group->tokens.count ? index : 0;
    return group->tokens.items[group->last_choice];
}
