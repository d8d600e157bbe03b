/* Gives an assembled image its place among the original's bytes, and its identity: the MVID, the
 * time stamp and the signatures. Each of those stays only while what it vouches for is unchanged.
 */
#pragma once

#include "format/pe/strong_name.h"
#include "text/asm/link/linker.h"

typedef struct IdentityRequest {
    const StrongNameKey *key; /* Optional. */
    bool renews_link;         /* The link to the PDB needs an identity of its own. */
} IdentityRequest;

/* `product->image` is as image_write has laid it out. */
MUST_CHECK bool settle_identity(Product *product, Linker *linker, IdentityRequest request,
                                Error *error);
