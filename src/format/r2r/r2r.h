/* A view of a ReadyToRun image in its file layout: the machine code that crossgen2 made for .NET 8,
 * 9 or 10, and what the image records about it. It borrows the bytes.
 *
 * Opening reads only the header. Each table is read on first use and cached, so an R2rImage belongs
 * to one thread. Every query is safe on any input, but a damaged table gives incomplete answers. A
 * caller that needs complete answers calls r2r_check afterwards.
 *
 * A composite image holds the code of several assemblies, its components, and none of their IL.
 * Each component is an image too, with no code, and names the composite as its owner. */
#pragma once

#include "base/buffer.h"
#include "base/effort.h"
#include "base/map.h"
#include "base/vector.h"
#include "format/metadata/reader.h"
#include "format/pe/image.h"
#include "format/r2r/il_offset.h"

enum {
#define R2R_FLAG(id, value, name) R2R_##id = (value),
#include "format/r2r/r2r.def"
};

/* In the order of their numbers. */
typedef enum R2rSection {
#define R2R_SECTION(id, number, name) R2R_##id,
#include "format/r2r/r2r.def"
    R2R_SECTION_COUNT
} R2rSection;

/* A method's definition, whatever its type arguments. */
typedef struct R2rMethod {
    uint32_t module; /* For r2r_module_name and r2r_module_metadata. */

    /* A MethodDef. But a method that crossgen2 took from an assembly which may change later, under
     * --opt-cross-module, is a MemberRef of the image's own: see r2r_method_row. */
    Token token;
} R2rMethod;

/* The machine code of a method, or of one instantiation, with its handlers. */
typedef struct R2rCode {
    R2rMethod method;
    /* The instantiation's signature, if the method or its type is generic. */
    Span instance;
    uint32_t rva, size;           /* Sizes are zero except for x64 and Arm64. */
    uint32_t cold_rva, cold_size; /* The cold part that --hot-cold-splitting moved away. */
    uint32_t function;            /* Its index in the table of runtime functions. */
} R2rCode;

typedef VECTOR(R2rCode) R2rCodes;

typedef struct R2rInlining {
    R2rMethod inlinee, inliner;
} R2rInlining;

typedef VECTOR(R2rInlining) R2rInlinings;

typedef enum R2rQuality {
    R2R_QUALITY_UNKNOWN,
    R2R_OPTIMISED,
    R2R_DEBUGGABLE,
} R2rQuality;

/* A callback that finds an assembly's metadata by name, or returns null. It is used for naming
 * methods and by r2r_module_metadata, and only if the image holds code of other assemblies, as a
 * composite does. */
typedef struct R2rFinder {
    const Metadata *(*find)(void *context, Span assembly);
    void *context;
} R2rFinder;

typedef struct R2rLazyMetadata {
    bool is_read;
    Metadata metadata;
} R2rLazyMetadata;

/* A zeroed R2rImage can be released, and so can one that failed to open. */
typedef struct R2rImage {
    Image pe;
    unsigned major, minor;
    uint32_t flags;
    ImageTarget target;
    Span compiler;    /* Empty in a component. */
    Span owner;       /* In a component, the composite's file name. Otherwise empty. */
    R2rFinder finder; /* Optional: set it after opening. */

    /* The remaining fields are private to the reader. */
    Span sections[R2R_SECTION_COUNT];
    const char *damaged;
    R2rLazyMetadata own, manifest;
    bool has_codes, has_inlinings, has_quality;
    R2rCodes codes;
    VECTOR(const R2rCode *) with_cold_parts;
    Map guards; /* From the index of a cell, to its R2rMethod. */
    size_t guard_bytes;
    Effort long_names;
    R2rInlinings inlinings;
    R2rQuality quality;
} R2rImage;

/* Fails if the file is not a ReadyToRun image; Image.ready_to_run_header tells that in advance. An
 * image of an unknown version opens, but appears to hold no code. */
MUST_CHECK bool r2r_init(R2rImage *image, Span bytes, Error *error);
void r2r_deinit(R2rImage *image);

/* Fails if the version is one that we do not know, or any table read so far was damaged. */
MUST_CHECK bool r2r_check(const R2rImage *image, Error *error);

/* The major version of the .NET that runs this version of the format; or zero. */
unsigned r2r_runtime_version(const R2rImage *image);

/* "composite", "component", or "precompiled" for any other. */
const char *r2r_kind(const R2rImage *image);

/* Zero unless the image is a composite. */
uint32_t r2r_component_count(const R2rImage *image);

/* The module of one of a composite's components, counted from zero. */
uint32_t r2r_component_module(uint32_t component);

/* Whether the composite was made from this very build of a component. */
bool r2r_component_matches(const R2rImage *image, uint32_t component, const Metadata *metadata);

/* The name of a module's assembly. In any image but a composite, module 0 is the image's own. */
Span r2r_module_name(R2rImage *image, uint32_t module);

/* A quick test, which is false only if no method of the named assembly is compiled or inlined here.
 */
bool r2r_may_hold_code_of(R2rImage *image, Span name);

/* Whether the image holds code of the module with this MVID, and so runs only with that build. */
bool r2r_depends_on_build(const R2rImage *image, Guid mvid);

/* Null if the finder does not have it. */
const Metadata *r2r_module_metadata(R2rImage *image, uint32_t module);

/* All of the image's code, in the order of its addresses. */
const R2rCodes *r2r_codes(R2rImage *image);

/* The code that holds an address; or null. */
const R2rCode *r2r_code_at(R2rImage *image, uint32_t rva);

/* Every pair of an inlinee and a method that it was inlined into, directly or indirectly. crossgen2
 * leaves out the framework's methods that are marked NonVersionable, such as String.Length. */
const R2rInlinings *r2r_inlinings(R2rImage *image);

/* Whether the image's code is optimised. No flag records that, so it is inferred from traces that
 * only optimised or only debuggable code has. Without any, as in a component, the result is
 * unknown; use the owning composite instead. A NoOptimization method is unoptimised even in an
 * optimised image. */
R2rQuality r2r_quality(R2rImage *image);

/* An entry of the native-to-IL map: the code from `offset` on implements the IL at `il_offset`. */
typedef struct R2rBound {
    uint32_t offset, il_offset;
    bool is_call; /* The entry marks a call site, not the start of a statement. */
} R2rBound;

typedef VECTOR(R2rBound) R2rBounds;

/* Appends the native-to-IL map of `code`, in the order of native offsets. */
void r2r_bounds(R2rImage *image, const R2rCode *code, R2rBounds *bounds);
