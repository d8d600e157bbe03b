/* The image that is being displayed, and the assemblies that its code came from. */
#pragma once

#include "format/r2r/r2r.h"
#include "text/dis/precompiled/display.h"

/* A DisplayedImage must not move. A zeroed DisplayedImage can be released. */
typedef struct DisplayedImage {
    InputFile *input;
    const DisplayOptions *options;
    R2rImage image, owner;
    R2rImage *code; /* The owner of a component, and otherwise the image. */
    Module module;  /* Empty for a composite. */
    Map assemblies; /* From a name to a SourceModule. */
    Paths files;    /* The candidate files for `assemblies`, in search order. */
    Buffer scratch;
    Arena arena;
} DisplayedImage;

typedef struct SourceModule {
    const Module *module; /* Null if it was not found, or is another build. */
    bool is_other_build;  /* Not the build that the composite was made from. */
    Module opened;
} SourceModule;

/* Reads the header. */
MUST_CHECK bool shown_init(DisplayedImage *shown, InputFile *input, const DisplayOptions *options,
                           Error *error);
void shown_deinit(DisplayedImage *shown);

/* Sets `code`, opening the owning composite if the image is a component. */
MUST_CHECK bool shown_find_code(DisplayedImage *shown, Error *error);

const SourceModule *shown_source(DisplayedImage *shown, Span assembly);

/* Any bytes, made safe to print. It lasts until `scratch` is next used. */
const char *shown_printable(DisplayedImage *shown, Span text);

/* listing.c: adds a method's machine code and IL to the object that describes it. */
MUST_CHECK bool put_listing(DisplayedImage *shown, json_t *object, const R2rCode *code,
                            Error *error);
