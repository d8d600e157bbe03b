/* A value as a tree of members and items, as a debugger's variables view shows it. */
#pragma once

#include "debug/values/attributes.h"
#include "debug/values/items.h"
#include "debug/values/text.h"

typedef enum NodeView {
    VIEW_NORMAL,
    VIEW_RAW,     /* Its own members, whatever proxy or items it has. */
    VIEW_STATICS, /* Its type's static members. */
} NodeView;

/* One node of the tree. Its strings last until the program runs again. */
typedef struct Child {
    const char *name;
    const char *path; /* An expression for it; or null. */
    Value value;
    const char *problem;     /* Why there is no value; or null. */
    DebuggerDisplay display; /* Its member's own. */
    Value owner;             /* The object that it is a member of. */
    Member source; /* The owner's member or method that gives it, or the proxy's constructor. */
    NodeView view;
    bool is_property;
    bool is_results; /* Of its owner, which is a lazy sequence. */
    bool is_address; /* Of a slot: the stack holds a by-ref to the value. */
} Child;

typedef VECTOR(Child) Children;

/* Appends what a frame has to show: the exception or the results of calls that stopped it, its
 * arguments and its locals. */
void frame_children(Session *session, const Frame *frame, Children *children);

/* What the user has typed, whose specifiers `style` has. A type's name gives its static members. */
MUST_CHECK bool child_of_expression(const Context *context, Span expression, ValueStyle style,
                                    Child *child, Error *error);

/* The child as the parent of others, when the style asks for the raw view. */
Child child_in_style(const Child *child, ValueStyle style);

/* Whether it can have members or items. */
bool child_is_expandable(Session *session, const Child *child);

/* child_is_lazy says whether the child has no value yet because that needs a func-eval.
 * child_evaluate works the value out, as far as the context allows. */
bool child_is_lazy(const Child *child);
void child_evaluate(const Context *context, Child *child);

/* The child's collection items, which may be too many to list with its members. */
Items child_items(const Context *context, const Child *child);
Child child_item(const Context *context, const Child *parent, Items *items, uint32_t index);

/* Appends the parent's fields and properties, and then its other views (see NodeView). */
void child_members(const Context *context, const Child *parent, ValueStyle style,
                   Children *members);

/* Appends its value on one line; a view has none. */
void child_spell(const Context *context, Buffer *text, const Child *child, ValueStyle style);
void child_spell_type(const Context *context, Buffer *text, const Child *child);
