/* An assembly's IL text, cut into a tree of declarations. Comparing and patching both work on this
 * text, so a patch can say whatever IL can, and keeps whatever a round trip keeps. */
#pragma once

#include "base/map.h"
#include "format/metadata/module.h"
#include "syntax/speller.h"
#include "text/dis/disassemble.h"
#include "text/dis/input_file.h"

typedef enum OutlineKind {
    OUTLINE_ROOT,
    OUTLINE_MANIFEST, /* The module, the assembly, a reference, a resource or an exported type. */
    OUTLINE_CLASS,
    OUTLINE_FIELD,
    OUTLINE_METHOD,
    OUTLINE_EVENT,
    OUTLINE_PROPERTY,
    OUTLINE_TRAILER, /* What follows the last class. */
} OutlineKind;

typedef struct OutlineNode OutlineNode;

struct OutlineNode {
    OutlineKind kind;
    Token token; /* Zero for a node that a patch has added, and in the manifest. */
    OutlineNode *parent, *first_child, *last_child, *previous, *next;

    /* Views of the outline's text. `text` precedes the children, and `closing` follows them. */
    Span text, closing, whole;

    const char *key;           /* See keys.h. */
    struct Ordinals *ordinals; /* See ordinals.h. */
    struct NodeChange *change; /* See patch/apply/rewriting.h. */
    bool has_keyed_children, is_removed;
    bool has_other_children; /* One has been added, moved or removed. */
    bool is_touched;         /* It or a descendant has been changed, added, moved or removed. */
};

typedef VECTOR(OutlineNode *) OutlineNodes;

#define OUTLINE_CHILDREN(child, node) \
    for (OutlineNode * (child) = (node)->first_child; (child); (child) = (child)->next)

/* Can be released when zeroed. It must not move. */
typedef struct Outline {
    InputFile input;
    Module module;
    bool is_exact; /* Every difference counts. Set it before asking for any key. */
    Buffer text;
    OutlineNode root;
    Map nodes_by_key;  /* Of those parents whose children have keys. */
    Map data;          /* From a label to the Span of its `.data` statements, once asked for. */
    Map released_data; /* From such a label to how many fields have given it up. */
    Map twins;
    Speller speller;
    VECTOR(struct Ordinals *) all_ordinals;
    Arena arena;
} Outline;

/* `options` say which file to read, and what to leave out of its text. */
MUST_CHECK bool outline_init(Outline *outline, DisassembleOptions options, Error *error);
void outline_deinit(Outline *outline);

OutlineNode *outline_node_of_token(Outline *outline, Token token);

/* Adds a node without text after the last of its kind of sibling. */
OutlineNode *outline_add(Outline *outline, OutlineNode *parent, Span key);

void outline_remove(OutlineNode *node);

/* Puts a node after a sibling, or for null first among its siblings. */
void outline_move(OutlineNode *node, OutlineNode *after);

void outline_touch(OutlineNode *node);
