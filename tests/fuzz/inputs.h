/* Puts an input where ilk finds it, in the scratch folder. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "format/metadata/module.h"

#define IMAGE_NAME "App.dll"
#define PDB_NAME "App.pdb"
#define TEXT_NAME "App.il"

/* The image among the fixtures that has the PDB's GUID, or else any of them. */
const Module *image_for_windows_pdb(Span pdb);

/* Writes a PDB beside the image among the fixtures that it was made for, or else beside any of
 * them, and gives a Portable one the id that this image asks for. Returns the image's path. */
const char *write_pdb_and_its_image(Span pdb);

/* Takes an image, or a PDB, or a text from which an image is made. Returns the image's path; or
 * null if the text does not assemble. */
const char *write_image(Span input);

bool text_to_image(const char *text, const char *image, Buffer *report, Error *error);
