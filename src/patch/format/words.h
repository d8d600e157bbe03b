/* The words of a patch file. docs/patch-format.md describes it. */
#pragma once

#define PATCH_SIGNATURE "ilpatch"
#define PATCH_EXACT "exact"
#define PATCH_OLD_FILE "--- "
#define PATCH_NEW_FILE "+++ "
#define PATCH_HUNK "@@"

/* These say where a member stands among those whose order matters. */
#define PATCH_AFTER ".after"
#define PATCH_FIRST ".first"

/* How many lambdas the method has to which this one belongs. */
#define PATCH_LAMBDAS ".lambdas"

enum {
    PATCH_FORMAT_VERSION = 1
};
