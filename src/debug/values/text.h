/* A value as one line of text, of bounded length. */
#pragma once

#include "debug/values/context.h"

typedef enum ValueDetail {
    DETAIL_BRIEF,  /* For a frame's arguments: no fields, no items and no calls. */
    DETAIL_ROW,    /* For a tree, in which the rest is a click away. */
    DETAIL_NORMAL, /* For a list of variables. */
    DETAIL_FULL,   /* For a value that was asked for by name. */
    DETAIL_COPY,   /* For the clipboard, where a string must be whole. */
} ValueDetail;

typedef struct ValueStyle {
    ValueDetail detail;
    bool without_quotes; /* For a string or a char that is the whole value. */
    bool in_hexadecimal;
    bool omits_types;   /* Those before the fields of an object and the items of a collection. */
    bool is_verbatim;   /* A whole string, with its lines and tabs. */
    bool shows_results; /* Of a lazy sequence, for which it is enumerated. */
    bool is_raw;        /* Show fields, ignoring the type's own display. */
    bool shows_hidden;  /* Members that DebuggerBrowsable hides, and a proxy's private ones. */
    bool always_calculates; /* Evaluates properties, even if the settings say not to. */
} ValueStyle;

void value_spell(const Context *context, Buffer *text, const Value *value, ValueStyle style);

/* The ToString by which the object is shown. Fails if it is shown in another way. */
MUST_CHECK bool value_own_to_string(Session *session, const Value *object, MethodInstance *method);

/* Appends `Animal {Dog}`: the declared type, and the run-time type if that differs. */
void value_spell_type(Buffer *text, const Value *value);

/* Appends the names that an enum has for a number, as `Read | Run`. Fails if it has none. */
MUST_CHECK bool enum_spell(Session *session, Buffer *text, const Value *value,
                           const char *separator);
