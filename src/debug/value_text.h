/* A value as one line of text, of bounded length. */
#pragma once

#include "debug/object.h"

typedef enum ValueDetail {
    DETAIL_BRIEF,  /* For a frame's arguments: no fields and no elements. */
    DETAIL_NORMAL, /* For a list of variables. */
    DETAIL_FULL,   /* For a value that was asked for by name. */
} ValueDetail;

/* A null value is one that the runtime cannot give. */
void value_spell(const Session *session, Buffer *text, ClrValue *value, ValueDetail detail);

/* `Type: message` for the exception that stopped the program. */
void exception_spell(const Session *session, Buffer *text);
