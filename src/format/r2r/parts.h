/* What the parts of the ReadyToRun reader share. */
#pragma once

#include "format/metadata/signature.h"
#include "format/r2r/encoding.h"
#include "format/r2r/r2r.h"

#define R2R_CORE_LIBRARY SPAN("System.Private.CoreLib")

enum {
    R2R_IMPORT_GROUP_SIZE = 20
};

/* r2r.c */

/* Remembers the first section that is found damaged. */
void r2r_note_damage(R2rImage *image, R2rSection section, bool is_damaged);

/* Truncates an impossibly long assembly name, since the name is repeated for each method. */
Span r2r_assembly_name(Span name);

/* A section of one component's header in a composite image. Its size is added to `*taken`. Sections
 * cannot overlap, so a total beyond the image's size is damage. That bounds the work. */
Span r2r_component_section(R2rImage *image, uint32_t component, R2rSection section, size_t *taken);

/* signature.c. The signatures are ECMA-335's, but their tokens may be of any module. */

enum {
    ELEMENT_NATIVE_LAYOUT = 0x3D, /* The native layout of the value type that follows. */
    ELEMENT_CANONICAL = 0x3E,     /* System.__Canon: any reference type, in shared generic code. */
    ELEMENT_IN_MODULE = 0x3F,
};

/* `module` resolves the tokens at this point of a signature, and `outer` those of type
 * arguments. */
typedef struct R2rScope {
    uint32_t module, outer;
} R2rScope;

/* A method or a field. */
typedef struct R2rMember {
    R2rMethod definition;
    Span owner;     /* The declaring type's signature; empty if the token implies it. */
    Span arguments; /* A count and that many types; or empty. */
    R2rScope owner_scope, argument_scope;
} R2rMember;

Span r2r_skip_type(Cursor *signature);

/* `table` is TABLE_METHOD or TABLE_FIELD. */
R2rMember r2r_read_member(Cursor *signature, R2rScope scope, Table table);

/* Reads the signature that identifies the code of a generic instantiation. */
R2rMember r2r_read_instance(Cursor *signature);

/* Reads the start of an import cell's signature, and returns the kind of fixup. */
unsigned r2r_read_fixup(Cursor *signature, R2rScope *scope);

/* imports.c */

/* One entry of the import section: a run of cells, and where their signatures are listed. */
typedef struct R2rImports {
    uint32_t rva, size, signatures;
    uint8_t cell_size;
} R2rImports;

/* `table` is a cursor over the import section. False at its end. */
bool r2r_next_imports(Cursor *table, R2rImports *imports);
Cursor r2r_import_signature(const R2rImage *image, const R2rImports *imports, uint32_t index);

/* The method of guard cell `index`. A guard checks that IL taken from another assembly is
 * unchanged. */
MUST_CHECK bool r2r_guarded_method(R2rImage *image, uint32_t index, R2rMethod *method);
