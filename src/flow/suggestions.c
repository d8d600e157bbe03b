#include "flow/suggestions.h"

#include <limits.h>

#include "base/spelling.h"
#include "metadata/flags.h"
#include "syntax/literal.h"

void suggest_scope(References *references, const Metadata *metadata, Token scope, Buffer *text)
{
    if (token_table(scope) != TABLE_ASSEMBLY_REF)
        return;
    Span written = metadata_string(metadata, ASSEMBLY_REF_NAME, token_row(scope));
    Span best = {0}, name;
    unsigned least = UINT_MAX;
    for (size_t i = 0; (name = references_name_at(references, i)).size; i++) {
        unsigned distance = spelling_distance(written, name);
        if (distance < least && references_find(references, name)) {
            least = distance;
            best = name;
        }
    }
    if (spelling_is_near(written, least))
        spell_name(text, best);
}

/* Types. */

typedef struct TypeName {
    Span space, name;
} TypeName;

typedef struct TypeSearch {
    TypeName written, best;
    unsigned least;
} TypeSearch;

/* The right name in a wrong namespace counts as one slip, however long that is. */
static void consider_type(TypeSearch *search, TypeName candidate)
{
    unsigned in_name = spelling_distance(search->written.name, candidate.name);
    if (in_name >= search->least || !spelling_is_near(search->written.name, in_name))
        return;
    unsigned in_space = spelling_distance(search->written.space, candidate.space);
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
        if (metadata_enclosing_type(home, row) == enclosing)
            consider_type(search, (TypeName){metadata_string(home, TYPE_DEF_NAMESPACE, row),
                                             metadata_string(home, TYPE_DEF_NAME, row)});
    ROWS_EACH (row, enclosing ? (Rows){0} : metadata_all(home, TABLE_EXPORTED_TYPE))
        if (token_table(metadata_token(home, EXPORTED_TYPE_IMPLEMENTATION, row)) !=
            TABLE_EXPORTED_TYPE)
            consider_type(search, (TypeName){metadata_string(home, EXPORTED_TYPE_NAMESPACE, row),
                                             metadata_string(home, EXPORTED_TYPE_NAME, row)});
}

/* How well an assembly serves as the scope of a type; zero if it does not. The framework's private
 * assemblies are meant to be reached through those that forward to them. */
static int fitness(References *references, Span assembly, TypeName type)
{
    const Metadata *home = references_find(references, assembly);
    Resolved found = resolve_type_in(references, home, type.space, type.name);
    if (!found.row || !(metadata_number(found.metadata, TYPE_DEF_FLAGS, found.row) & TYPE_PUBLIC))
        return 0;
    if (span_starts_with(assembly, SPAN("System.Private.")))
        return 1;
    return found.metadata == home ? 3 : 2;
}

/* Empty if no assembly has the type. */
static Span other_home(References *references, TypeName type)
{
    Span best = {0}, name;
    int most = 0;
    for (size_t i = 0; (name = references_name_at(references, i)).size; i++) {
        int fit = fitness(references, name, type);
        if (fit > most) {
            most = fit;
            best = name;
        }
    }
    return best;
}

void suggest_type(References *references, const Metadata *metadata, uint32_t type, Buffer *text)
{
    Token scope = metadata_token(metadata, TYPE_REF_SCOPE, type);
    TypeName written = {metadata_string(metadata, TYPE_REF_NAMESPACE, type),
                        metadata_string(metadata, TYPE_REF_NAME, type)};
    bool is_nested = token_table(scope) == TABLE_TYPE_REF;
    Resolved home = is_nested ? resolve_type(references, metadata, scope)
                              : (Resolved){resolve_scope(references, metadata, scope), 0};
    Span assembly = is_nested ? (Span){0} : other_home(references, written);
    TypeSearch search = {.written = written, .least = UINT_MAX};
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
} MemberSearch;

static void member_search_deinit(MemberSearch *search)
{
    buffer_deinit(&search->written);
    buffer_deinit(&search->candidate);
}

/* Two modules give one type different scopes, as in `[System.Runtime]`, so those are left out. */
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
static unsigned member_distance(Span a, Span b)
{
    return spelling_distance(a, b) +
           spelling_distance(span_skip(a, span_find(a, '(')), span_skip(b, span_find(b, '(')));
}

/* The nearest name wins, and among its overloads the nearest signature. */
static void consider_member(MemberSearch *search, Speller *speller, Token member, Span name)
{
    unsigned in_name = spelling_distance(search->name, name);
    if (in_name > search->least_in_name || !spelling_is_near(search->name, in_name))
        return;
    spell_without_scopes(speller, &search->candidate, member);
    unsigned in_whole =
        member_distance(buffer_span(&search->written), buffer_span(&search->candidate));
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
    CLEANUP(speller_deinit) Speller speller;
    speller_init(&speller, type.metadata);
    ROWS_EACH (row, metadata_list(type.metadata, list, type.row))
        consider_member(search, &speller, token_make(schema_columns[name].table, row),
                        metadata_string(type.metadata, name, row));
}

void suggest_member(References *references, Speller *speller, Token member, Resolved owner,
                    Buffer *text)
{
    CLEANUP(buffer_deinit) Buffer best = {0};
    CLEANUP(member_search_deinit)
    MemberSearch search = {
        .is_field = member_is_field(speller->metadata, member),
        .name = metadata_string(speller->metadata, MEMBER_REF_NAME, token_row(member)),
        .best = &best,
        .least_in_name = UINT_MAX,
    };
    spell_without_scopes(speller, &search.written, member);
    int generations = span_is(search.name, ".ctor") ? 1 : DEEPEST_BASE;
    for (; owner.row && generations > 0; generations--) {
        search_members(&search, owner);
        owner = resolve_type(references, owner.metadata,
                             metadata_token(owner.metadata, TYPE_DEF_EXTENDS, owner.row));
    }
    buffer_add(text, buffer_span(&best));
}
