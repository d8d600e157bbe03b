/* A view of a ReadyToRun image in its file layout: the machine code that crossgen2 made for .NET 8,
 * 9 or 10, and what the image records about it. It borrows the bytes.
 *
 * Opening reads only the header. Each table is read when it is first needed and then kept, so an
 * R2rImage belongs to one thread. Every question is safe on any input: a damaged table gives fewer
 * answers, and whoever must not mistake that for the whole truth calls r2r_check afterwards.
 *
 * A composite image holds the code of several assemblies, and none of their IL. Each of those
 * components is an image too, with no code, that names the composite as its owner. */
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
    Span instance;                /* Its signature, if the method or its type is generic. */
    uint32_t rva, size;           /* Sizes are known only for x64, and are otherwise zero. */
    uint32_t cold_rva, cold_size; /* Of a part that --hot-cold-splitting moved away. */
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

/* Gives the metadata of an assembly by its name, or null. Only names and r2r_module_metadata need
 * it, and only for images that hold code of other assemblies, as composites do. */
typedef struct R2rFinder {
    const Metadata *(*find)(void *context, Span assembly);
    void *context;
} R2rFinder;

typedef struct R2rLazyMetadata {
    bool is_read;
    Metadata metadata;
} R2rLazyMetadata;

/* A zeroed one can be released, and so can one whose opening failed. */
typedef struct R2rImage {
    Image pe;
    unsigned major, minor;
    uint32_t flags;
    ImageTarget target;
    Span compiler;    /* Empty in a component. */
    Span owner;       /* Of a component: the composite's file name. Otherwise empty. */
    R2rFinder finder; /* Optional: set it after opening. */

    /* The rest is the reader's own. */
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

/* Fails on a file that is no ReadyToRun image, which `ready_to_run_header` in an Image tells
 * beforehand. A version that we do not know opens, but seems to hold no code. */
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

/* Null if the finder does not have it. */
const Metadata *r2r_module_metadata(R2rImage *image, uint32_t module);

/* All of the image's code, in the order of its addresses. */
const R2rCodes *r2r_codes(R2rImage *image);

/* The code that holds an address; or null. */
const R2rCode *r2r_code_at(R2rImage *image, uint32_t rva);

/* Each pair of a method and one whose code holds a copy of it, even through a third. crossgen2
 * leaves out the framework's methods that are marked NonVersionable, such as String.Length. */
const R2rInlinings *r2r_inlinings(R2rImage *image);

/* crossgen2 compiles a whole image one way, and no flag says which. So this goes by traces that
 * only one kind of code leaves, and is unknown without any, as in a component: ask its owner.
 * A method marked NoOptimization is not optimised even in an optimised image. */
R2rQuality r2r_quality(R2rImage *image);

/* From `offset` in a method's code on, it carries out the IL at `il_offset`. */
typedef struct R2rBound {
    uint32_t offset, il_offset;
    bool is_call; /* It marks a call, not the start of a statement. */
} R2rBound;

typedef VECTOR(R2rBound) R2rBounds;

/* Appends them in the order of their offsets. */
void r2r_bounds(R2rImage *image, const R2rCode *code, R2rBounds *bounds);
