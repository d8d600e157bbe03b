/* Completes a method's debug information once its offsets are final. */
#include "syntax/defaults.h"
#include "text/asm/parse/body_parser.h"

static bool comes_before(const Scope *scope, const Scope *other)
{
    return scope->start < other->start ||
           (scope->start == other->start && scope->end >= other->end);
}

/* Scopes come mostly in order, so the search starts at the last scope inserted. */
static void insert_scope(BodyParser *body, Scope *scope)
{
    Scopes *scopes = &body->is.code.scopes;
    Scope *recent = body->is.inserted_scope;
    Scope **link = recent && comes_before(recent, scope) ? &recent->next : &scopes->first;
    while (*link && comes_before(*link, scope))
        link = &(*link)->next;
    body->is.inserted_scope = scope;
    scope->next = *link;
    *link = scope;
    scopes->last = scope->next ? scopes->last : scope;
    scopes->count++;
}

static Scope *whole_method_scope(BodyParser *body, uint32_t end)
{
    Scopes *scopes = &body->is.code.scopes;
    if (!scopes->first || scopes->first->start || scopes->first->end < end) {
        Scope *scope = PARSER_NEW(&body->parser, Scope);
        scope->end = end;
        insert_scope(body, scope);
    }
    return scopes->first;
}

/* A local with no scope note gets the scope of its block in the text. In text that declares its
 * PDB, locals named like `V_3` stay out of the PDB, since the compiler gave them no name. */
static void add_unnoted_locals(BodyParser *body, uint32_t end)
{
    VECTOR_EACH (local, &body->locals) {
        if (local->noted || !local->name.size ||
            (body->parser.program->pdb.is_declared && is_numbered_local_name(local->name)))
            continue;
        if (local->block && !local->block->variables.count)
            insert_scope(body, local->block);
        Scope *scope = local->block ? local->block : whole_method_scope(body, end);
        ScopeEntry *variable = PARSER_NEW(&body->parser, ScopeEntry);
        *variable =
            (ScopeEntry){.name = keep(&body->parser, local->name), .index = (uint16_t)local->slot};
        LIST_APPEND(&scope->variables, variable);
    }
}

static void finish_scopes(BodyParser *body)
{
    uint32_t end_as_written = body->is.size_as_written;
    VECTOR_EACH (open, &body->open_scopes) {
        WARN(&body->parser, open->scope->place,
             "this scope is never closed, so it reaches to the method's end");
        open->scope->end = end_as_written;
    }
    if (body->lines.count || body->lined_source || body->parser.program->pdb.is_declared)
        add_unnoted_locals(body, end_as_written);
    LIST_EACH (scope, &body->is.code.scopes) {
        scope->start = final_offset(body, scope->start);
        scope->end = MAXIMUM(final_offset(body, scope->end), scope->start);
    }
}

static bool finish_pair(BodyParser *body, NumberedPair *pair, Note first, Note second)
{
    OffsetPair *offsets = &pair->offsets;
    if (offsets->first != NO_OFFSET && offsets->second != NO_OFFSET &&
        (first != NOTE_HOIST || offsets->first <= offsets->second)) {
        *offsets =
            (OffsetPair){final_offset(body, offsets->first), final_offset(body, offsets->second)};
        return true;
    }
    if (pair->place)
        WARN(&body->parser, pair->place, "`%s` and `%s` come in pairs, so this one is dropped",
             note_word(first), note_word(second));
    return false;
}

/* Hoisted locals are identified by index, so a dropped local must leave an empty range. */
static void finish_state_machine(BodyParser *body)
{
    StateMachine *machine = &body->is.machine;
    machine->is_async |= body->awaits.count || machine->catch_offset != NO_OFFSET;
    machine->has_hoisted |= body->hoisted.count > 0;
    if (!machine->kickoff && !machine->is_async && !machine->has_hoisted)
        return;
    Arena *arena = &body->parser.arena;
    machine->catch_offset = final_offset(body, machine->catch_offset);
    machine->awaits.items = ARENA_NEW(arena, OffsetPair, body->awaits.count);
    VECTOR_EACH (pair, &body->awaits)
        if (finish_pair(body, pair, NOTE_YIELD, NOTE_RESUME))
            machine->awaits.items[machine->awaits.count++] = pair->offsets;
    machine->hoisted.items = ARENA_NEW(arena, OffsetPair, body->hoisted.count);
    VECTOR_EACH (pair, &body->hoisted)
        machine->hoisted.items[machine->hoisted.count++] =
            finish_pair(body, pair, NOTE_HOIST, NOTE_END_HOIST) ? pair->offsets : (OffsetPair){0};
    body->is.code.state_machine =
        memcpy(ARENA_NEW(arena, StateMachine, 1), machine, sizeof *machine);
}

void finish_marks(BodyParser *body)
{
    VECTOR_EACH (line, &body->lines)
        line->point.offset = final_offset(body, line->point.offset);
    VECTOR_EACH (line, &body->lines_of_text)
        line->point.offset = final_offset(body, line->point.offset);
    KEEP_ARRAY(body, &body->is.code.lines, &body->lines);
    KEEP_ARRAY(body, &body->is.code.lines_of_text, &body->lines_of_text);
    finish_scopes(body);
    finish_state_machine(body);
}
