/* Giving a new file the owner, the mode and the extended attributes of another. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

enum {
    LONGEST_ATTRIBUTE = 1 << 16 /* The system's limit on a value, and on the list of names. */
};

/* Room to work in, so that copying allocates nothing. */
typedef struct AttributeCopier {
    const char *refused; /* What the last call could not copy, such as "owner"; or null. */
    char names[LONGEST_ATTRIBUTE], value[LONGEST_ATTRIBUTE];
} AttributeCopier;

/* Does nothing unless `model` is a regular file. Fails with errno set. Call it after the last
 * write, since a write clears the set-user-ID bit. */
MUST_CHECK bool attributes_copy(AttributeCopier *copier, const char *model, int file);

/* The part of that which each system supplies. It includes the access list. */
MUST_CHECK bool copy_extended_attributes(AttributeCopier *copier, const char *model, int file);
