#include "analysis/graft/members.h"

#include "format/il/body.h"
#include "format/il/opcode.h"
#include "format/pdb/sequence_points.h"
#include "syntax/speller.h"
#include "syntax/twins.h"

/* Reads one build into the members. */
typedef struct BuildReader {
    GraftMembers *members;
    Build build;
    const Metadata *metadata;
    Speller speller;
    Buffer key;
    MethodBody body;
    GraftMember *user; /* The member whose uses are being found. */
} BuildReader;

static void reader_deinit(BuildReader *reader)
{
    speller_deinit(&reader->speller);
    buffer_deinit(&reader->key);
    method_body_deinit(&reader->body);
}

void members_deinit(GraftMembers *members)
{
    VECTOR_EACH (member, &members->all) {
        vector_deinit(&(*member)->parts);
        vector_deinit(&(*member)->uses[BUILD_BASE]);
        vector_deinit(&(*member)->uses[BUILD_DONOR]);
        vector_deinit(&(*member)->users);
    }
    vector_deinit(&members->all);
    map_deinit(&members->by_key);
    map_deinit(&members->by_token[BUILD_BASE]);
    map_deinit(&members->by_token[BUILD_DONOR]);
    arena_deinit(&members->arena);
}

static Span name_of(const Metadata *metadata, Token token)
{
    Table table = token_table(token);
    Column column = table == TABLE_TYPE_DEF ? TYPE_DEF_NAME
                    : table == TABLE_FIELD  ? FIELD_NAME
                    : table == TABLE_METHOD ? METHOD_NAME
                                            : MEMBER_REF_NAME;
    return metadata_string(metadata, column, token_row(token));
}

/* The key is the same in both builds, and for a MemberRef the same as for its definition. */
static Span key_of(BuildReader *reader, const GraftMember *owner, Token token)
{
    reader->key.size = 0;
    buffer_u64(&reader->key, (uintptr_t)owner);
    if (token_table(token) == TABLE_TYPE_DEF) {
        add_full_type_name(&reader->key, reader->metadata, TYPE_DEF_NAME, token_row(token));
    } else {
        buffer_add(&reader->key, name_of(reader->metadata, token));
        buffer_u8(&reader->key, 0);
        spell_signature_key(&reader->speller, &reader->key, token);
    }
    return buffer_span(&reader->key);
}

static GraftMember *add_member(BuildReader *reader, GraftMember *owner, Token token)
{
    GraftMembers *members = reader->members;
    MapEntry *entry = map_insert(&members->by_key, key_of(reader, owner, token));
    GraftMember *member = entry->pointer;
    if (!member) {
        member = entry->pointer = ARENA_NEW(&members->arena, GraftMember, 1);
        *member =
            (GraftMember){token_table(token), name_of(reader->metadata, token), .owner = owner};
        VECTOR_PUSH(&members->all, member);
        if (owner)
            VECTOR_PUSH(&owner->parts, member);
    }
    member->tokens[reader->build] = token;
    map_insert(&members->by_token[reader->build], MAP_KEY(token))->pointer = member;
    return member;
}

/* A type's row comes after that of the type around it (ECMA-335 II.22.37). */
static bool add_type(BuildReader *reader, uint32_t row, Error *error)
{
    uint32_t enclosing = metadata_enclosing_type(reader->metadata, row);
    if (enclosing >= row)
        return FAIL(error, "type 0x%08x comes before the type that it is nested in",
                    token_make(TABLE_TYPE_DEF, row));
    GraftMember *owner =
        members_find(reader->members, reader->build, token_make(TABLE_TYPE_DEF, enclosing));
    GraftMember *type = add_member(reader, owner, token_make(TABLE_TYPE_DEF, row));
    ROWS_EACH (field, metadata_list(reader->metadata, TYPE_DEF_FIELDS, row))
        add_member(reader, type, token_make(TABLE_FIELD, field));
    ROWS_EACH (method, metadata_list(reader->metadata, TYPE_DEF_METHODS, row))
        add_member(reader, type, token_make(TABLE_METHOD, method));
    return true;
}

/* `used` is null for a member of another assembly, which is ignored. */
static void add_use(BuildReader *reader, GraftMember *used)
{
    if (!used)
        return;
    VECTOR_PUSH(&reader->user->uses[reader->build], used);
    VECTOR_PUSH(&used->users, reader->user);
}

static GraftMember *use_definition(BuildReader *reader, Token token)
{
    GraftMember *member = members_find(reader->members, reader->build, token);
    add_use(reader, member);
    return member;
}

static GraftMember *use_type(BuildReader *reader, Cursor *signature, unsigned depth);

static void use_types(BuildReader *reader, Cursor *signature, uint32_t count, unsigned depth)
{
    while (count-- && !signature->failed)
        use_type(reader, signature, depth + 1);
}

/* Returns the class or the struct that the type is, or is an instance of; or null. */
static GraftMember *use_type(BuildReader *reader, Cursor *signature, unsigned depth)
{
    if (depth > SIGNATURE_MAX_DEPTH)
        cursor_fail(signature);
    signature_skip_modifiers(signature);
    Cursor inner = cursor_over(signature_skip_type(signature));
    switch (cursor_u8(&inner)) {
    case ELEMENT_CLASS:
    case ELEMENT_VALUE_TYPE:
        return use_definition(reader, signature_type_token(&inner));
    case ELEMENT_GENERIC_INSTANCE: {
        GraftMember *generic = use_type(reader, &inner, depth + 1);
        use_types(reader, &inner, cursor_count(&inner), depth);
        return generic;
    }
    case ELEMENT_FUNCTION_POINTER:
        use_types(reader, &inner, signature_method_head(&inner).parameter_count + 1, depth);
        return NULL;
    case ELEMENT_POINTER:
    case ELEMENT_BY_REF:
    case ELEMENT_VECTOR:
    case ELEMENT_ARRAY:
    case ELEMENT_PINNED:
    case ELEMENT_SENTINEL:
        use_type(reader, &inner, depth + 1);
        return NULL;
    default:
        return NULL;
    }
}

/* For the signature of a field, a method, the locals or the arguments of a generic method. */
static void use_signature(BuildReader *reader, Column column, uint32_t row)
{
    Cursor signature = cursor_over(metadata_blob(reader->metadata, column, row));
    unsigned kind = cursor_peek(&signature) & SIGNATURE_KIND_MASK;
    uint32_t count = 1;
    if (kind == SIGNATURE_FIELD)
        cursor_u8(&signature);
    else if (kind == SIGNATURE_LOCALS || kind == SIGNATURE_INSTANTIATION)
        count = signature_method_head(&signature).parameter_count;
    else
        count += signature_method_head(&signature).parameter_count;
    use_types(reader, &signature, count, 0);
}

/* Records the uses in a token. Returns the member that it names, if this module defines it. */
static GraftMember *use_token(BuildReader *reader, Token token)
{
    const Metadata *metadata = reader->metadata;
    uint32_t row = token_row(token);
    switch (token_table(token)) {
    case TABLE_FIELD:
        use_signature(reader, FIELD_SIGNATURE, row);
        return use_definition(reader, token);
    case TABLE_METHOD:
        use_signature(reader, METHOD_SIGNATURE, row);
        return use_definition(reader, token);
    case TABLE_STAND_ALONE_SIG:
        use_signature(reader, STAND_ALONE_SIG_SIGNATURE, row);
        return NULL;
    case TABLE_TYPE_SPEC: {
        Cursor signature = cursor_over(metadata_blob(metadata, TYPE_SPEC_SIGNATURE, row));
        return use_type(reader, &signature, 0);
    }
    case TABLE_METHOD_SPEC:
        use_signature(reader, METHOD_SPEC_INSTANTIATION, row);
        return use_token(reader, metadata_token(metadata, METHOD_SPEC_METHOD, row));
    case TABLE_MEMBER_REF: {
        use_signature(reader, MEMBER_REF_SIGNATURE, row);
        GraftMember *owner = use_token(reader, metadata_token(metadata, MEMBER_REF_PARENT, row));
        GraftMember *member =
            owner ? map_get_pointer(&reader->members->by_key, key_of(reader, owner, token)) : NULL;
        add_use(reader, member);
        return member;
    }
    default:
        return use_definition(reader, token);
    }
}

static bool use_body(BuildReader *reader, uint32_t method, Error *error)
{
    Span bytes = module_body_bytes(reader->members->modules[reader->build], method);
    if (!bytes.size)
        return true;
    if (!method_body_read(&reader->body, bytes, error))
        return false;
    use_token(reader, reader->body.locals);
    VECTOR_EACH (clause, &reader->body.clauses)
        use_token(reader, clause->caught);
    Instruction instruction;
    for (Cursor code = cursor_over(reader->body.code); cursor_remaining(&code);) {
        if (!instruction_decode(&code, &instruction, error))
            return false;
        if (operand_is_token(instruction.info->operand))
            use_token(reader, (Token)instruction.operand);
    }
    return true;
}

static bool find_uses(BuildReader *reader, GraftMember *member, Error *error)
{
    uint32_t row = token_row(member->tokens[reader->build]);
    reader->user = member;
    if (!row)
        return true;
    if (member->table == TABLE_TYPE_DEF)
        use_token(reader, metadata_token(reader->metadata, TYPE_DEF_EXTENDS, row));
    else
        use_signature(reader, member->table == TABLE_FIELD ? FIELD_SIGNATURE : METHOD_SIGNATURE,
                      row);
    return member->table != TABLE_METHOD || use_body(reader, row, error) ||
           FAIL_WITHIN(error, "method 0x%08x", member->tokens[reader->build]);
}

static bool read_build(GraftMembers *members, Build build, Error *error)
{
    const Module *module = members->modules[build];
    CLEANUP(reader_deinit) BuildReader reader = {members, build, .metadata = &module->metadata};
    speller_init(&reader.speller, reader.metadata);
    ROWS_EACH (type, metadata_all(reader.metadata, TABLE_TYPE_DEF))
        if (!add_type(&reader, type, error))
            return FAIL_WITHIN(error, "%s", module->path);
    VECTOR_EACH (member, &members->all)
        if (!find_uses(&reader, *member, error))
            return FAIL_WITHIN(error, "%s", module->path);
    return true;
}

bool members_init(GraftMembers *members, const Module *base, const Module *donor, Error *error)
{
    *members = (GraftMembers){.modules = {base, donor}};
    return read_build(members, BUILD_BASE, error) && read_build(members, BUILD_DONOR, error);
}

static bool has_statement(const SequencePoints *points, const SequencePoint *wanted)
{
    VECTOR_EACH (point, points)
        if (point->line == wanted->line && point->column == wanted->column &&
            point->end_line == wanted->end_line && point->end_column == wanted->end_column)
            return true;
    return false;
}

/* The unoptimised build has every sequence point of the optimised build, and more for braces. The
 * sequence points of an async method or an iterator are in its state machine. */
bool members_compare_sources(GraftMembers *members, const Pdb *base, const Pdb *donor, Error *error)
{
    CLEANUP(vector_deinit) SequencePoints in_base = {0}, in_donor = {0};
    VECTOR_EACH (each, &members->all) {
        GraftMember *method = *each;
        if (method->table != TABLE_METHOD || !member_is_paired(method))
            continue;
        uint32_t row = token_row(method->tokens[BUILD_BASE]);
        if (!sequence_points_read(&in_base, &base->metadata, row, error) ||
            !sequence_points_read(&in_donor, &donor->metadata,
                                  token_row(method->tokens[BUILD_DONOR]), error))
            return false;
        const SequencePoint *first = sequence_points_nearest(&in_base, 0);
        if (!first || !has_statement(&in_donor, first))
            continue;
        Token kickoff = token_make(TABLE_METHOD, pdb_kickoff_method(base, row));
        GraftMember *written = members_find(members, BUILD_BASE, kickoff);
        (written ? written : method)->has_same_source = true;
    }
    return true;
}
