#include "analysis/check/suggestions.h"

#include <limits.h>

#include "base/spelling.h"
#include "format/metadata/flags.h"
#include "syntax/literal.h"

enum {
    EFFORT_OF_LOOKUP = 1 << 10
};

/* A distance larger than any near match, but small enough that sums do not overflow. */
#define FAR (UINT_MAX / 4)

static unsigned distance_between(Effort *effort, Span a, Span b)
{
    uint64_t cells = MINIMUM(a.size, UINT8_MAX) * MINIMUM(b.size, UINT8_MAX);
    return effort_spend(effort, EFFORT_OF_STEP + cells + b.size) ? spelling_distance(a, b) : FAR;
}

/* Most names are ruled out by their size. */
static unsigned distance_if_near(Effort *effort, Span written, Span name)
{
    return spelling_is_near(written, spelling_least_distance(written, name))
               ? distance_between(effort, written, name)
               : FAR;
}

void suggest_scope(Checker *checker, Token scope, Buffer *text)
{
    References *references = checker->references;
    const Metadata *metadata = checker->metadata;
    if (token_table(scope) != TABLE_ASSEMBLY_REF || !effort_is_left(&checker->suggesting))
        return;
    Span written = metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope));
    Span best = {0}, name;
    unsigned least = UINT_MAX;
    for (size_t i = 0;
         (name = references_name_at(references, i)).size && effort_step(&checker->suggesting);
         i++) {
        unsigned distance = distance_if_near(&checker->suggesting, written, name);
        if (distance < least && references_find(references, name)) {
            least = distance;
            best = name;
        }
    }
    if (spelling_is_near(written, least))
        spell_name(text, best);
}

/* Types. */

typedef struct TypeSpelling {
    Span space, name;
} TypeSpelling;

typedef struct TypeSearch {
    TypeSpelling written, best;
    unsigned least;
    Effort *effort;
} TypeSearch;

/* The right name in a wrong namespace counts as about one edit, however the namespaces differ. */
static void consider_type(TypeSearch *search, TypeSpelling candidate)
{
    unsigned in_name = distance_if_near(search->effort, search->written.name, candidate.name);
    if (in_name >= search->least || !spelling_is_near(search->written.name, in_name))
        return;
    unsigned in_space = distance_between(search->effort, search->written.space, candidate.space);
    unsigned distance = in_name + MINIMUM(in_space, SPELLING_EDIT_COST + 1);
    if (distance && distance < search->least &&
        (!in_name || spelling_is_near(candidate.space, in_space))) {
        search->least = distance;
        search->best = candidate;
    }
}

/* `enclosing` is a TypeDef row, or zero for the outermost types. */
static void search_types(TypeSearch *search, const Metadata *home, uint32_t enclosing)
{
    ROWS_EACH (row, metadata_all(home, TABLE_TYPE_DEF))
        if (effort_step(search->effort) && metadata_enclosing_type(home, row) == enclosing)
            consider_type(search, (TypeSpelling){metadata_string(home, TYPE_DEF_NAMESPACE, row),
                                                 metadata_string(home, TYPE_DEF_NAME, row)});
    ROWS_EACH (row, enclosing ? (Rows){0} : metadata_all(home, TABLE_EXPORTED_TYPE))
        if (effort_step(search->effort) &&
            token_table(metadata_token(home, EXPORTED_TYPE_IMPLEMENTATION, row)) !=
                TABLE_EXPORTED_TYPE)
            consider_type(search,
                          (TypeSpelling){metadata_string(home, EXPORTED_TYPE_NAMESPACE, row),
                                         metadata_string(home, EXPORTED_TYPE_NAME, row)});
}

/* Ranks an assembly as the scope to suggest for a type; zero if it lacks the type. System.Private.*
 * ranks lowest, since code should refer to the public assemblies that forward to it. */
static int rank_assembly(References *references, Span assembly, TypeSpelling type)
{
    const Metadata *home = references_find(references, assembly);
    Resolved found = resolve_type_in(references, home, type.space, type.name);
    if (!found.row || !(metadata_number(found.metadata, TYPE_DEF_FLAGS, found.row) & TYPE_PUBLIC))
        return 0;
    if (span_starts_with(assembly, SPAN("System.Private.")))
        return 1;
    return found.metadata == home ? 3 : 2;
}

/* The name of the best assembly that has the type; empty if none does. */
static Span best_assembly_for(Checker *checker, TypeSpelling type)
{
    References *references = checker->references;
    Span best = {0}, name;
    int most = 0;
    for (size_t i = 0; (name = references_name_at(references, i)).size; i++) {
        Effort before = *checker_effort(checker);
        int fit = effort_spend(&checker->suggesting, EFFORT_OF_LOOKUP)
                      ? rank_assembly(references, name, type)
                      : 0;
        /* Charge the lookup to the suggestions' budget, not to the check's. */
        effort_spend(&checker->suggesting, checker_effort(checker)->spent - before.spent);
        *checker_effort(checker) = before;
        if (fit > most) {
            most = fit;
            best = name;
        }
    }
    return best;
}

void suggest_type(Checker *checker, uint32_t type, Buffer *text)
{
    References *references = checker->references;
    const Metadata *metadata = checker->metadata;
    if (!effort_is_left(&checker->suggesting))
        return;
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, type);
    TypeSpelling written = {metadata_string(metadata, TYPE_REF_NAMESPACE, type),
                            metadata_string(metadata, TYPE_REF_NAME, type)};
    bool is_nested = token_table(scope) == TABLE_TYPE_REF;
    Resolved home = is_nested ? resolve_type(references, metadata, scope)
                              : (Resolved){resolve_scope(references, metadata, scope), 0};
    Span assembly = is_nested ? (Span){0} : best_assembly_for(checker, written);
    TypeSearch search = {.written = written, .least = UINT_MAX, .effort = &checker->suggesting};
    if (assembly.size) {
        search.best = written;
        buffer_char(text, '[');
        spell_name(text, assembly);
        buffer_char(text, ']');
    } else if (home.metadata) {
        search_types(&search, home.metadata, home.row);
    }
    if (search.best.name.size)
        speller_full_name(&(Speller){0}, text, search.best.space, search.best.name);
}

/* Members. */

typedef struct MemberSearch {
    bool is_field;
    Span name;
    Buffer written, candidate, *best;
    unsigned least_in_name, least_in_whole;
    Effort *effort;
} MemberSearch;

static void member_search_deinit(MemberSearch *search)
{
    buffer_deinit(&search->written);
    buffer_deinit(&search->candidate);
}

/* Omits scopes such as `[System.Runtime]`, since two modules give one type different scopes. */
static void spell_without_scopes(Speller *speller, Buffer *text, Token member)
{
    CLEANUP(buffer_deinit) Buffer whole = {0};
    spell_token(speller, &whole, member);
    speller->failed = false;
    text->size = 0;
    for (Span rest = buffer_span(&whole); rest.size;) {
        if (span_at(rest, 0) == '[' && isalpha(span_at(rest, 1))) {
            span_split(&rest, ']');
        } else {
            buffer_char(text, span_at(rest, 0));
            rest = span_skip(rest, 1);
        }
    }
}

/* The parameters count twice, as they choose among overloads. */
static unsigned member_distance(Effort *effort, Span a, Span b)
{
    return distance_between(effort, a, b) + distance_between(effort,
                                                             span_skip(a, span_find(a, '(')),
                                                             span_skip(b, span_find(b, '(')));
}

/* The nearest name wins, and among its overloads the nearest signature. */
static void consider_member(MemberSearch *search, Speller *speller, Token member, Span name)
{
    unsigned in_name = distance_if_near(search->effort, search->name, name);
    if (in_name > search->least_in_name || !spelling_is_near(search->name, in_name))
        return;
    spell_without_scopes(speller, &search->candidate, member);
    unsigned in_whole = member_distance(search->effort, buffer_span(&search->written),
                                        buffer_span(&search->candidate));
    if (in_name == search->least_in_name && in_whole >= search->least_in_whole)
        return;
    search->least_in_name = in_name;
    search->least_in_whole = in_whole;
    search->best->size = 0;
    buffer_add(search->best, buffer_span(&search->candidate));
}

static void search_members(MemberSearch *search, Resolved type)
{
    Column list = search->is_field ? TYPE_DEF_FIELDS : TYPE_DEF_METHODS;
    Column name = search->is_field ? FIELD_NAME : METHOD_NAME;
    /* A speller allocates a cache entry for every row of each table that it touches. */
    effort_spend(search->effort,
                 type.metadata->rows[TABLE_METHOD] + type.metadata->rows[TABLE_FIELD]);
    CLEANUP(speller_deinit) Speller speller;
    speller_init(&speller, type.metadata);
    ROWS_EACH (row, metadata_list(type.metadata, list, type.row))
        if (effort_step(search->effort))
            consider_member(search, &speller, token_make(schema_columns[name].table, row),
                            metadata_string(type.metadata, name, row));
}

void suggest_member(Checker *checker, Token member, Resolved owner, Buffer *text)
{
    Speller *speller = &checker->speller;
    if (!effort_is_left(&checker->suggesting))
        return;
    CLEANUP(buffer_deinit) Buffer best = {0};
    CLEANUP(member_search_deinit)
    MemberSearch search = {
        .is_field = member_is_field(speller->metadata, member),
        .name = metadata_string(speller->metadata, MEMBER_REF_NAME, token_row(member)),
        .best = &best,
        .least_in_name = UINT_MAX,
        .effort = &checker->suggesting,
    };
    spell_without_scopes(speller, &search.written, member);
    int generations = span_is(search.name, ".ctor") ? 1 : DEEPEST_BASE;
    for (; owner.row && generations > 0 && effort_is_left(search.effort); generations--) {
        search_members(&search, owner);
        owner = resolve_type(checker->references, owner.metadata,
                             metadata_token(owner.metadata, TYPE_DEF_EXTENDS, owner.row));
    }
    buffer_add(text, buffer_span(&best));
}
