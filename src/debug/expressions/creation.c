/* `new` for objects and structs, with initialisers; anonymous objects; and `with`. */
#include "debug/expressions/compile/instructions.h"
#include "debug/expressions/conversion.h"
#include "debug/expressions/meaning.h"
#include "debug/expressions/pending_private.h"
#include "debug/session/session_private.h"
#include "debug/values/catalog.h"
#include "debug/values/simulation.h"

static bool initialise(Evaluator *evaluator, const Node *object, const Node *initialiser);

/* An entry with braces changes what the member holds already. */
static bool apply_entry(Evaluator *evaluator, const Node *object, const Node *entry)
{
    Node *target = entry->name.size ? node_of_member(evaluator, object, entry->name)
                                    : node_make(evaluator, NODE_INDEX, entry, object);
    target->list = entry->list;
    Value value;
    if (entry->right->kind == NODE_INITIALISER)
        return operand_of(evaluator, target, &value) &&
               initialise(evaluator, node_of_value(evaluator, entry, &value), entry->right);
    Node *assignment = node_make(evaluator, NODE_ASSIGN, entry, target);
    assignment->right = entry->right;
    return value_of(evaluator, assignment, &value);
}

static bool add_element(Evaluator *evaluator, const Node *object, const Node *item)
{
    Node *call =
        node_make(evaluator, NODE_CALL, item, node_of_member(evaluator, object, SPAN("Add")));
    if (item->kind == NODE_INITIALISER)
        call->list = item->list;
    else
        node_with_item(evaluator, call, item);
    Value ignored;
    return value_of(evaluator, call, &ignored);
}

static bool initialise(Evaluator *evaluator, const Node *object, const Node *initialiser)
{
    LIST_EACH (item, &initialiser->list)
        if (!(item->kind == NODE_ENTRY ? apply_entry : add_element)(evaluator, object, item))
            return false;
    return true;
}

static bool call_constructor(Evaluator *evaluator, const Node *node, const Type *type,
                             const Arguments *arguments, Value *object)
{
    const Context *context = evaluator->context;
    CLEANUP(vector_deinit) Members constructors = {0};
    Choice ignored;
    if (type_is(type_base(evaluator->session, type), "System", "MulticastDelegate") &&
        arguments->count == 1) {
        *object = arguments->items[0];
        return value_convert(context, object, type, evaluator->error);
    }
    /* The runtime makes a string through static methods that stand in for its constructors. */
    bool is_string = type->element == ELEMENT_STRING && !context->only_types;
    members_declared(evaluator->session, type, MEMBER_METHOD,
                     is_string ? SPAN("Ctor") : SPAN(".ctor"), &constructors);
    if (type_is_value(type) && !arguments->count &&
        !overload_choose(evaluator->session, &constructors, arguments, &ignored))
        return value_of_default(context, type, object, evaluator->error);
    return call_best(evaluator, node->left ? node->left->text : node->text, &constructors, NULL,
                     arguments, object);
}

bool construct(Evaluator *evaluator, const Node *node, const Type *type, const Arguments *arguments,
               Value *object)
{
    return call_constructor(evaluator, node, type, arguments, object) &&
           (!node->third ||
            initialise(evaluator, node_of_value(evaluator, node, object), node->third));
}

bool meaning_of_new(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    const Type *type = NULL;
    Arguments arguments;
    if ((node->left && !type_of(evaluator, node->left, &type)) ||
        !arguments_of(evaluator, node, NULL, &arguments))
        return false;
    if (type)
        return construct(evaluator, node, type, &arguments, &meaning->value);
    meaning->value = pending_value(evaluator, node, &arguments);
    return true;
}

static bool check_member(Evaluator *evaluator, const Node *node, const Node *member,
                         const Type *type)
{
    for (const Node *earlier = node->list.first; earlier != member; earlier = earlier->next)
        if (span_equal(earlier->label, member->label))
            return FAIL(evaluator->error, "two members are named %.*s", SPAN_ARGS(member->label));
    return (type && type->element != ELEMENT_VOID && type->element != ELEMENT_POINTER &&
            !type_is_by_ref_like(evaluator->session, type)) ||
           FAIL(evaluator->error, "an anonymous object cannot hold %.*s", SPAN_ARGS(member->text));
}

bool meaning_of_anonymous(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Arena *arena = &evaluator->session->arena;
    Span *names = ARENA_NEW(arena, Span, node->list.count + 1);
    Value *values = ARENA_NEW(arena, Value, node->list.count + 1);
    TypeList types = type_list_create(arena, node->list.count);
    uint32_t count = 0;
    LIST_EACH (member, &node->list) {
        if (!operand_of(evaluator, member, &values[count]) ||
            !keep_until(evaluator, member->next, &values[count]) ||
            !check_member(evaluator, node, member, value_static_type(&values[count])))
            return false;
        types.items[count] = value_static_type(&values[count]);
        names[count++] = member->label;
    }
    const Type *type = anonymous_type(evaluator->context, names, types, evaluator->error);
    return type && call_member_of(evaluator, node_of_type(evaluator, node, type), NULL, values,
                                  count, &meaning->value);
}

/* An anonymous object's properties have no setters, so the copy is constructed from them. */
static bool copy_anonymous(Evaluator *evaluator, const Node *node, const Value *original,
                           Value *copy)
{
    const Type *type = value_static_type(original);
    const Node *source = node_of_value(evaluator, node->left, original);
    Node *creation = node_make(evaluator, NODE_NEW, node, node_of_type(evaluator, node, type));
    CLEANUP(vector_deinit) Members properties = {0};
    members_declared(evaluator->session, type, MEMBER_PROPERTY, (Span){0}, &properties);
    uint32_t changed = 0;
    VECTOR_EACH (property, &properties) {
        const Node *value = NULL;
        LIST_EACH (entry, &node->third->list)
            value = entry->kind == NODE_ENTRY && span_equal(entry->name, property->name)
                        ? entry->right
                        : value;
        changed += value != NULL;
        node_with_item(evaluator, creation,
                       value ? value : node_of_member(evaluator, source, property->name));
    }
    return (changed == node->third->list.count ||
            FAIL(evaluator->error, "%.*s lacks one of those members",
                 SPAN_ARGS(node->left->text))) &&
           value_of(evaluator, creation, copy);
}

static bool copy_for_with(Evaluator *evaluator, const Node *node, Value *value)
{
    const Type *type = value_static_type(value);
    Member clone;
    if (type_is_value(type)) {
        if (!evaluator->context->only_types &&
            !value_realise(evaluator->context, value, evaluator->error))
            return false;
        *value = declare_variable(evaluator, (Span){0}, value);
        return copy_struct(evaluator, value);
    }
    if (!member_find(evaluator->session, value->type ? value->type : type, MEMBER_METHOD,
                     SPAN("<Clone>$"), &clone))
        return FAIL(evaluator->error, "%.*s is neither a record nor a struct",
                    SPAN_ARGS(node->left->text));
    return call_member_of(evaluator, node_of_value(evaluator, node->left, value), "<Clone>$", NULL,
                          0, value) &&
           value_cast(evaluator->context, value, type, evaluator->error);
}

bool meaning_of_with(Evaluator *evaluator, const Node *node, Meaning *meaning)
{
    Value original, *copy = &meaning->value;
    if (!operand_of(evaluator, node->left, &original) ||
        !check_owner(evaluator, node->left, &(Meaning){.value = original}))
        return false;
    Definition type = type_definition(evaluator->session, value_static_type(&original));
    if (type.row && span_starts_with(metadata_string(type.metadata, TYPE_DEF_NAME, type.row),
                                     SPAN("<>f__AnonymousType")))
        return copy_anonymous(evaluator, node, &original, copy);
    *copy = original;
    return copy_for_with(evaluator, node, copy) &&
           initialise(evaluator, node_of_value(evaluator, node->left, copy), node->third);
}
