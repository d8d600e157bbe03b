/* A value as a tree: what lies under it, as a debugger's user expects to see that. */
#pragma once

#include "debug/values/items.h"
#include "debug/values/text.h"

typedef enum NodeView {
    VIEW_NORMAL,
    VIEW_RAW,     /* Its own members, whatever proxy or items it has. */
    VIEW_STATICS, /* Its type's static members. */
} NodeView;

/* Its texts last until the program runs again. */
typedef struct Child {
    const char *name;
    const char *path; /* An expression for it; or null. */
    Value value;
    const char *problem; /* Why there is no value; or null. */
    Span display;        /* The template of its member's own DebuggerDisplay. */
    Value owner;         /* The object that it is a member of. */
    Member source; /* The owner's member or method that gives it, or the proxy's constructor. */
    NodeView view;
    bool is_property;
    bool is_address; /* Of a slot: the stack holds a by-ref to the value. */
} Child;

typedef VECTOR(Child) Children;

/* Appends what a frame has to show: the exception or the results of calls that stopped it, its
 * arguments and its locals. */
void frame_children(Session *session, const Frame *frame, Children *children);

/* Whether it can have members or items. */
bool child_is_expandable(const Child *child);

/* Whether it has no value yet because the program would have to run for that. The second has the
 * program do so. */
bool child_is_lazy(const Child *child);
void child_evaluate(const Context *context, Child *child);

/* Its items, which are too many to list with its members. */
Items child_items(const Context *context, const Child *child);
Child child_item(const Context *context, const Child *parent, Items *items, uint32_t index);

/* Appends its fields and properties, and then the other views of it. */
void child_members(const Context *context, const Child *parent, Children *members);

/* Appends its value on one line; a view has none. */
void child_spell(const Context *context, Buffer *text, const Child *child, ValueStyle style);
