/* Checks that the types and members that a module refers to exist, and are used as declared. */
#include "analysis/check/checker.h"
#include "analysis/check/suggestions.h"
#include "analysis/check/unseen.h"
#include "syntax/literal.h"

#define UNRESOLVED "a type does not resolve"

/* A broken reference. It is reported once in each method, or just once for a whole assembly. */
typedef struct Problem {
    const char *message;  /* Null if the reference may be valid, but cannot be followed here. */
    const char *omission; /* Set if the problem leaves stack types unknown. */
    bool is_assembly, is_reported;
    uint32_t last_method;
} Problem;

/* One use of a token. The arities bound the generic variables that can be named there. */
typedef struct Use {
    Checker *checker;
    uint32_t offset;
    uint32_t type_arity, method_arity;
} Use;

static void raise_problem(const Use *use, Problem *problem)
{
    Checker *checker = use->checker;
    uint32_t method = checker->typing.method;
    bool is_stale = problem->is_assembly || !method || problem->last_method == method;
    if (problem->message && (!problem->is_reported || !is_stale))
        checker_report(checker, FINDING_REFERENCE, use->offset, problem->message);
    problem->is_reported = true;
    problem->last_method = method;
    if (!checker->omission)
        checker->omission = problem->omission;
}

/* Finds the Problem with this key, or adds a zeroed Problem. */
static Problem *problem_of(Checker *checker, Span key)
{
    MapEntry *entry = map_insert(&checker->problems, key);
    if (!entry->pointer)
        entry->pointer = ARENA_NEW(&checker->arena, Problem, 1);
    return entry->pointer;
}

/* Reports a misuse of a reference. Misuses are deduplicated by their message. */
static void raise_misuse(const Use *use, const char *message)
{
    effort_spend(checker_effort(use->checker), EFFORT_OF_KEEPING * strlen(message));
    Problem *problem = problem_of(use->checker, span_of(message));
    problem->message = message;
    raise_problem(use, problem);
}

#define MISUSE(use, ...) raise_misuse(use, arena_format(&(use)->checker->arena, __VA_ARGS__))

/* `suggestion` may be empty. */
static const char *describe(Checker *checker, const char *what, Token token, const char *fault,
                            Span suggestion)
{
    return arena_format(&checker->arena, "the %s %s %s%s%.*s%s", what,
                        checker_spell_token(checker, token), fault,
                        suggestion.size ? "; did you mean " : "", SPAN_ARGS(suggestion),
                        suggestion.size ? "?" : "");
}

static void raise_missing_scope(const Use *use, Token scope)
{
    Checker *checker = use->checker;
    Problem *problem = problem_of(checker, MAP_KEY(scope));
    if (!problem->is_reported && is_unseen_scope(checker, scope)) {
        problem->omission = UNRESOLVED;
    } else if (!problem->is_reported) {
        const char *what = token_table(scope) == TABLE_MODULE_REF ? "module" : "assembly";
        CLEANUP(buffer_deinit) Buffer nearest = {0};
        suggest_scope(checker, scope, &nearest);
        problem->message = describe(checker, what, scope, "is not found", buffer_span(&nearest));
        problem->omission = describe(checker, what, scope, "is not found", (Span){0});
        problem->is_assembly = true;
    }
    raise_problem(use, problem);
}

/* Types. */

/* For a nested TypeRef that does not resolve, the outermost enclosing type that is also missing. */
static Token first_missing(Checker *checker, Token type)
{
    for (int depth = 0; depth < SIGNATURE_MAX_DEPTH && effort_step(checker_effort(checker));
         depth++) {
        Token scope = metadata_token(checker->metadata, TYPE_REF_SCOPE, token_row(type));
        if (token_table(scope) != TABLE_TYPE_REF ||
            resolve_type(checker->references, checker->metadata, scope).row)
            break;
        type = scope;
    }
    return type;
}

static void raise_missing_type(const Use *use, Token type)
{
    Checker *checker = use->checker;
    Token scope = metadata_token(checker->metadata, TYPE_REF_SCOPE, token_row(type));
    if (token_table(scope) != TABLE_TYPE_REF &&
        !resolve_scope(checker->references, checker->metadata, scope)) {
        raise_missing_scope(use, scope);
        return;
    }
    Problem *problem = problem_of(checker, MAP_KEY(type));
    problem->omission = UNRESOLVED;
    if (!problem->is_reported && !is_unseen_type(checker, type)) {
        CLEANUP(buffer_deinit) Buffer fault = {0};
        CLEANUP(buffer_deinit) Buffer nearest = {0};
        Span lost = resolve_lost_forward(checker->references, checker->metadata, token_row(type));
        buffer_text(&fault, lost.size ? "is forwarded to " : "does not exist");
        if (lost.size) {
            spell_name(&fault, lost);
            buffer_text(&fault, ", which is not found");
        } else {
            suggest_type(checker, token_row(type), &nearest);
        }
        problem->message =
            describe(checker, "type", type, buffer_string(&fault), buffer_span(&nearest));
    }
    raise_problem(use, problem);
}

/* A TypeDef or a TypeRef. */
static Resolved check_named_type(const Use *use, Token type)
{
    Checker *checker = use->checker;
    Resolved definition = resolve_type(checker->references, checker->metadata, type);
    if (!definition.row && token_table(type) == TABLE_TYPE_REF &&
        metadata_has(checker->metadata, type))
        raise_missing_type(use, first_missing(checker, type));
    else if (!definition.row && !metadata_has(checker->metadata, type))
        MISUSE(use, "there is no type with the token 0x%08x", type);
    return definition;
}

static uint32_t arity_of(const Metadata *metadata, Token owner)
{
    return owner ? rows_count(metadata_find(metadata, GENERIC_PARAM_OWNER, owner)) : 0;
}

/* Takes the token after `class` or `valuetype`. */
static Token check_class(const Use *use, ElementType element, Cursor *signature)
{
    Checker *checker = use->checker;
    Token type = signature_type_token(signature);
    if (signature->failed || token_table(type) == TABLE_TYPE_SPEC ||
        !check_named_type(use, type).row)
        return 0;
    ElementType actual = span_at(stack_types_signature(&checker->typing.types, type), 0);
    if (actual != element && (actual == ELEMENT_CLASS || actual == ELEMENT_VALUE_TYPE))
        MISUSE(use, "%s is a %s, but is named as a %s", checker_spell_token(checker, type),
               actual == ELEMENT_CLASS ? "class" : "valuetype",
               actual == ELEMENT_CLASS ? "valuetype" : "class");
    return type;
}

static void check_arity(const Use *use, Token generic, uint32_t declared, uint32_t given)
{
    if (declared != given)
        MISUSE(use, "%s takes %u generic argument%s, not %u",
               checker_spell_token(use->checker, generic), declared, declared == 1 ? "" : "s",
               given);
}

static void check_type(const Use *use, Cursor *signature, unsigned depth);

static void check_types(const Use *use, Cursor *signature, uint32_t count, unsigned depth)
{
    while (count-- > 0 && !signature->failed)
        check_type(use, signature, depth + 1);
}

static void check_instance(const Use *use, Cursor *signature, unsigned depth)
{
    ElementType element = cursor_u8(signature);
    Token generic = check_class(use, element, signature);
    Resolved definition = resolve_type(use->checker->references, use->checker->metadata, generic);
    uint32_t count = cursor_count(signature);
    if (definition.row && !signature->failed)
        check_arity(use, generic,
                    arity_of(definition.metadata, token_make(TABLE_TYPE_DEF, definition.row)),
                    count);
    for (; count && !signature->failed; count--) {
        ElementType argument = cursor_peek(signature);
        if (argument == ELEMENT_BY_REF || argument == ELEMENT_POINTER || argument == ELEMENT_VOID)
            MISUSE(use, "%s cannot have an address or void for a generic argument",
                   checker_spell_token(use->checker, generic));
        check_type(use, signature, depth + 1);
    }
}

static void check_variable(const Use *use, bool is_of_method, uint32_t number)
{
    if (number >= (is_of_method ? use->method_arity : use->type_arity))
        MISUSE(use, "the %s has no generic parameter %s%u", is_of_method ? "method" : "class",
               is_of_method ? "!!" : "!", number);
}

/* The runtime does not load the types of modifiers. */
static void check_type(const Use *use, Cursor *signature, unsigned depth)
{
    size_t start = signature->offset;
    signature_skip_modifiers(signature);
    if (depth > SIGNATURE_MAX_DEPTH ||
        !effort_spend(checker_effort(use->checker), EFFORT_OF_STEP + signature->offset - start))
        cursor_fail(signature);
    Cursor whole = *signature;
    ElementType element = cursor_u8(signature);
    switch (element) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        check_class(use, element, signature);
        break;
    case ELEMENT_GENERIC_INSTANCE:
        check_instance(use, signature, depth);
        break;
    case ELEMENT_TYPE_VARIABLE:
    case ELEMENT_METHOD_VARIABLE:
        check_variable(use, element == ELEMENT_METHOD_VARIABLE, cursor_compressed(signature));
        break;
    case ELEMENT_FUNCTION_POINTER:
        check_types(use, signature, signature_method_head(signature).parameter_count + 1, depth);
        break;
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_PINNED:
    case ELEMENT_SENTINEL:
        check_types(use, signature, 1, depth);
        break;
    case ELEMENT_ARRAY:
        check_types(use, signature, 1, depth);
        effort_spend(checker_effort(use->checker), signature_skip_type(&whole).size);
        *signature = whole;
        break;
    default:
        break;
    }
}

/* Of a method, a field, locals or an instantiation. */
static void check_signature(const Use *use, Span bytes)
{
    Cursor signature = cursor_over(bytes);
    unsigned kind = cursor_peek(&signature) & SIGNATURE_KIND_MASK;
    if (kind == SIGNATURE_FIELD) {
        cursor_u8(&signature);
        check_type(use, &signature, 0);
        return;
    }
    bool has_result = kind != SIGNATURE_LOCALS && kind != SIGNATURE_INSTANTIATION;
    check_types(use, &signature, signature_method_head(&signature).parameter_count + has_result, 0);
}

static void check_type_token(const Use *use, Token type)
{
    if (token_table(type) != TABLE_TYPE_SPEC) {
        check_named_type(use, type);
        return;
    }
    Cursor signature =
        cursor_over(metadata_blob(use->checker->metadata, TYPE_SPEC_SIGNATURE, token_row(type)));
    if (stack_types_signature(&use->checker->typing.types, type).size)
        check_type(use, &signature, 0);
    else
        MISUSE(use, "the signature of the type 0x%08x is damaged", type);
}

/* Members. */

/* The constructor of a vector (T[]) takes a length, and may take one for each nested vector. */
static bool suits_array_constructor(Span type, uint32_t rank, uint32_t count)
{
    uint32_t vectors = 0;
    while (span_at(type, vectors) == ELEMENT_VECTOR)
        vectors++;
    return vectors ? count && count <= vectors : count == rank || count == 2 * rank;
}

/* The runtime gives each array type these methods (ECMA-335 II.14.2). */
static bool is_array_method(Checker *checker, Token parent, uint32_t member)
{
    const Metadata *metadata = checker->metadata;
    Cursor type = cursor_over(stack_types_signature(&checker->typing.types, parent));
    ElementType element = cursor_u8(&type);
    CallShape call = signature_call_shape(metadata_blob(metadata, MEMBER_REF_SIGNATURE, member));
    if ((element != ELEMENT_VECTOR && element != ELEMENT_ARRAY) || !call.has_this)
        return false;
    signature_skip_type(&type);
    uint32_t rank = element == ELEMENT_ARRAY ? cursor_compressed(&type) : 1;
    uint32_t count = call.arguments - 1;
    Span name = metadata_string(metadata, MEMBER_REF_NAME, member);
    if (span_is(name, ".ctor"))
        return suits_array_constructor(type.bytes, rank, count);
    if (span_is(name, "Set"))
        return count == rank + 1;
    return count == rank && (span_is(name, "Get") || span_is(name, "Address"));
}

static void raise_missing_member(const Use *use, Token member, Resolved owner)
{
    Checker *checker = use->checker;
    Problem *problem = problem_of(checker, MAP_KEY(member));
    if (!problem->is_reported && is_unseen_member(checker, member, owner)) {
        problem->omission = UNRESOLVED;
    } else if (!problem->is_reported) {
        CLEANUP(buffer_deinit) Buffer nearest = {0};
        suggest_member(checker, member, owner, &nearest);
        problem->message =
            describe(checker, member_is_field(checker->metadata, member) ? "field" : "method",
                     member, "does not exist", buffer_span(&nearest));
    }
    raise_problem(use, problem);
}

/* Lifts the arity limits: variables in a member's signature are the member's, not the caller's. */
static Use unbounded(const Use *use)
{
    return (Use){use->checker, use->offset, UINT32_MAX, UINT32_MAX};
}

static void check_member_ref(const Use *use, Token member)
{
    Checker *checker = use->checker;
    const Metadata *metadata = checker->metadata;
    Token parent = metadata_token(metadata, MEMBER_REF_PARENT, token_row(member));
    if (token_table(parent) == TABLE_MODULE_REF &&
        !resolve_scope(checker->references, metadata, parent)) {
        raise_missing_scope(use, parent);
        return;
    }
    if (coded_index_allows(CODED_TYPE_DEF_OR_REF, token_table(parent)))
        check_type_token(use, parent);
    if (resolve_member(checker->references, metadata, member).row ||
        is_array_method(checker, parent, token_row(member)))
        return;
    /* A named parent that does not resolve is reported already. */
    Resolved owner = resolve_member_parent(checker->references, metadata, parent);
    if (owner.row)
        raise_missing_member(use, member, owner);
}

static void check_member(const Use *use, Token member)
{
    const Metadata *metadata = use->checker->metadata;
    Use within = unbounded(use);
    if (token_table(member) == TABLE_MEMBER_REF)
        check_member_ref(use, member);
    check_signature(&within, token_table(member) == TABLE_FIELD
                                 ? metadata_blob(metadata, FIELD_SIGNATURE, token_row(member))
                                 : metadata_call_signature(metadata, member));
}

static void check_method_spec(const Use *use, uint32_t row)
{
    const Metadata *metadata = use->checker->metadata;
    Token method = metadata_token(metadata, METHOD_SPEC_METHOD, row);
    Cursor generic = cursor_over(metadata_call_signature(metadata, method));
    Cursor arguments = cursor_at(metadata_blob(metadata, METHOD_SPEC_INSTANTIATION, row), 1);
    check_member(use, method);
    check_signature(use, arguments.bytes);
    check_arity(use, method, signature_method_head(&generic).generic_count,
                cursor_count(&arguments));
}

/* A token that is out of range is skipped here, since type inference reports it. */
static void check_token(const Use *use, Token token)
{
    const Metadata *metadata = use->checker->metadata;
    Table table = token_table(token);
    if (!metadata_has(metadata, token) || !effort_step(checker_effort(use->checker)))
        return;
    if (coded_index_allows(CODED_TYPE_DEF_OR_REF, table))
        check_type_token(use, token);
    else if (table == TABLE_METHOD_SPEC)
        check_method_spec(use, token_row(token));
    else if (table == TABLE_STAND_ALONE_SIG)
        check_signature(use, metadata_call_signature(metadata, token));
    else if (table == TABLE_MEMBER_REF || table == TABLE_METHOD || table == TABLE_FIELD)
        check_member(use, token);
}

void check_references(Checker *checker)
{
    const Typing *typing = &checker->typing;
    const Metadata *metadata = checker->metadata;
    Token method = token_make(TABLE_METHOD, typing->method);
    Use use = {checker, 0, arity_of(metadata, metadata_method_owner(metadata, method)),
               arity_of(metadata, method)};
    check_signature(&use, metadata_call_signature(metadata, method));
    check_token(&use, typing->body.locals);
    VECTOR_EACH (typed, &typing->code) {
        use.offset = typed->instruction.offset;
        if (operand_is_token(typed->instruction.info->operand))
            check_token(&use, (Token)typed->instruction.operand);
    }
    VECTOR_EACH (clause, &typing->body.clauses) {
        use.offset = clause->handler_start;
        if (clause->kind == CLAUSE_CATCH && effort_step(checker_effort(checker)))
            check_type_token(&use, clause->caught);
    }
}

/* Skips rows with dangling parents: assembly mergers leave such references behind, unused. */
static void check_table(const Use *use, Column parent)
{
    const Metadata *metadata = use->checker->metadata;
    Table table = schema_columns[parent].table;
    ROWS_EACH (row, metadata_all(metadata, table))
        if (metadata_has(metadata, metadata_token(metadata, parent, row)))
            check_token(use, token_make(table, row));
}

/* The four parts of a version are consecutive columns. 65535 stands for any number. */
static uint64_t version_at(const Metadata *metadata, Column major, uint32_t row)
{
    uint64_t version = 0;
    for (Column part = major; part < major + 4; part++) {
        uint32_t number = metadata_number(metadata, part, row);
        version = version << 16 | (number == UINT16_MAX ? 0 : number);
    }
    return version;
}

static const char *spell_version(Checker *checker, uint64_t version)
{
    return arena_format(&checker->arena, "%u.%u.%u.%u", (uint16_t)(version >> 48),
                        (uint16_t)(version >> 32), (uint16_t)(version >> 16), (uint16_t)version);
}

/* The runtime accepts a later version than the reference asks for, but not an earlier version. */
static void check_version(const Use *use, Token scope)
{
    Checker *checker = use->checker;
    const Metadata *found = resolve_scope(checker->references, checker->metadata, scope);
    if (!found || token_table(scope) != TABLE_ASSEMBLY_REF)
        return;
    uint64_t wanted = version_at(checker->metadata, ASSEMBLY_REF_MAJOR, token_row(scope));
    uint64_t present = version_at(found, ASSEMBLY_MAJOR, 1);
    if (present < wanted && !is_unseen_scope(checker, scope))
        MISUSE(use, "the assembly %s is wanted in version %s, but only %s is found",
               checker_spell_token(checker, scope), spell_version(checker, wanted),
               spell_version(checker, present));
}

void check_other_references(Checker *checker)
{
    Use use = unbounded(&(Use){.checker = checker});
    ROWS_EACH (type, metadata_all(checker->metadata, TABLE_TYPE_REF))
        if (effort_step(checker_effort(checker)))
            check_version(&use, metadata_token(checker->metadata, TYPE_REF_SCOPE, type));
    check_table(&use, TYPE_REF_SCOPE);
    check_table(&use, MEMBER_REF_PARENT);
    ROWS_EACH (field, metadata_all(checker->metadata, TABLE_FIELD))
        check_token(&use, token_make(TABLE_FIELD, field));
}
