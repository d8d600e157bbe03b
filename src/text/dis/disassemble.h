/* The disassembler: turns a module and its PDB into IL text. */
#pragma once

#include "analysis/references/references.h"
#include "analysis/search/pattern.h"
#include "base/buffer.h"
#include "base/error.h"
#include "base/sink.h"
#include "syntax/markup.h"
#include "syntax/speller.h"

/* With any of these the text is partial, and not meant to be assembled. */
typedef struct Selection {
    /* Any suffix of a full name that starts after a dot or a slash: "Inner" selects
     * `N.Outer/Inner`. */
    const char *type;
    const NamePattern *pattern; /* Of methods. Those that were generated for them come along. */
    const char *method;         /* In place of a pattern, a method's own name. */
    const char *signature;      /* Of the method, such as "void(int32)". */
    unsigned visibilities;      /* A bit for each value of a member's access. Zero is all. */
} Selection;

/* Comments on the file as a whole. */
enum {
    REPORT_HEADERS = 1 << 0,
    REPORT_STATISTICS = 1 << 1,
    REPORT_CLASSES = 1 << 2,
    REPORT_ROW_COUNTS = 1 << 3,
    REPORT_SCHEMA = 1 << 4,
    REPORT_ROWS = 1 << 5,
    REPORT_HEAPS = 1 << 6,
};

typedef enum TextEncoding {
    ENCODING_UTF8,
    ENCODING_UTF8_WITH_MARK,
    ENCODING_UTF16,
} TextEncoding;

typedef enum LayoutChoice {
    LAYOUT_KEPT,        /* As far as the other options allow. See text/dis/layout.h. */
    LAYOUT_LEFT_OUT,    /* The assembler will give new tokens, and so a new MVID. */
    LAYOUT_FROM_CALLER, /* The caller adds the fingerprint and the layout to the text. */
} LayoutChoice;

enum {
    LEAST_COUNTED_ZEROS = 4096 /* So many at the end of a `.data` item are written as a count. */
};

/* For tools that cut the text into members. A line with this comment and eight hexadecimal digits
 * precedes each class and member, and gives its token. Zero precedes what ends a class, and the
 * module's token what follows the last class. */
#define MEMBER_MARK "//@ "

/* With only the file names set, these are the defaults of `ilk dis`. */
typedef struct DisassembleOptions {
    const char *input;
    /* Optional. In-memory files for the input, its PDB and its sources. */
    const MemoryFiles *memory;

    /* If `input` is a single-file app, the assembly in it. If null, the app's files are listed. */
    const char *bundled;

    /* Null for standard output. The layout, resources and embedded sources go to a folder named
     * like the text with ".d" added; on standard output they are part of the text. */
    const char *output;
    Sink sink; /* If set, it takes the place of standard output, and `output` must be null. */

    bool without_pdb, with_source, with_stack;
    const References *references; /* For `with_stack`: the places that are searched first. */
    /* Sorts the text, and omits what changes from build to build. Needs `without_pdb`. */
    bool diffable;
    bool with_bytes, with_type_list, with_forward_classes, with_raw_handlers,
        with_verbal_attributes;
    bool keeps_tokens; /* Always write the `token` notes that preserve the references' tokens. */
    bool without_attributes, without_code;
    bool is_terse;      /* Nobody will read the code, so it has no indentation or unused labels. */
    bool marks_members; /* See MEMBER_MARK. */
    LayoutChoice layout;
    unsigned reports;
    Selection selection;
    Dialect dialect;
    Markup markup;
    TextEncoding encoding;
    bool ends_lines_with_return; /* A carriage return comes before each line feed. */
    const Notices *notices;      /* Optional. */
} DisassembleOptions;

MUST_CHECK bool disassemble(const DisassembleOptions *options, Error *error);
