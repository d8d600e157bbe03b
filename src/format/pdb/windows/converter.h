/* The state that the parts of the conversion share. convert.c first reads every method's symbols
 * and lines, and then has each part add its rows, in the order of the methods.
 *
 * A part that meets a damaged record returns false, and convert.c words the error. */
#pragma once

#include "format/metadata/builder.h"
#include "format/metadata/module.h"
#include "format/pdb/known_guids.h"
#include "format/pdb/sequence_points.h"
#include "format/pdb/windows/custom_info.h"
#include "format/pdb/windows/streams.h"
#include "format/pdb/windows/symbols.h"
#include "format/pdb/windows/type_finder.h"

typedef struct ConvertedMethod {
    uint32_t row;
    const Procedure *procedure;
    CustomInfo custom;
    uint32_t code_size;
    Token locals;
    uint32_t document, sequence_points; /* The cells of its MethodDebugInformation row. */
    bool is_visual_basic;
    Token import_scope;
    uint32_t kickoff, move_next; /* The row of the other method of a state machine. */
} ConvertedMethod;

typedef struct Converter {
    const Module *module;
    PdbStreams streams;
    TypeFinder types;
    Builder pdb;
    Buffer blob;                     /* The one that is being written. */
    ConvertedMethod **methods;       /* By row. Null for a method that the PDB leaves out. */
    Map documents;                   /* From a path to its Document row. */
    VECTOR(KnownGuid) languages;     /* Of each document. */
    bool has_visual_basic_documents; /* Decides the language of a method that has no lines. */
    Arena arena;
} Converter;

/* Null unless the token is a method that the PDB describes. */
static inline ConvertedMethod *converter_method(const Converter *converter, Token token)
{
    return token_table(token) == TABLE_METHOD && metadata_has(&converter->module->metadata, token)
               ? converter->methods[token_row(token)]
               : NULL;
}

#define METHODS_EACH(method, converter)                                                  \
    ROWS_EACH (method##_row, metadata_all(&(converter)->module->metadata, TABLE_METHOD)) \
        for (ConvertedMethod * (method) = (converter)->methods[method##_row]; (method);  \
             (method) = NULL)

/* Returns the blob that was being written, and starts another. It lasts until the next write. */
static inline Span converter_take_blob(Converter *converter)
{
    Span blob = buffer_span(&converter->blob);
    converter->blob.size = 0;
    return blob;
}

static inline void converter_add_record(Converter *converter, Token owner, KnownGuid kind,
                                        Span value)
{
    Builder *pdb = &converter->pdb;
    ADD_ROW(pdb, TABLE_CUSTOM_DEBUG, owner, builder_guid(pdb, known_guid_value(kind)),
            builder_blob(pdb, value));
}

/* documents.c */
MUST_CHECK bool convert_documents(Converter *converter);
/* The row for a line table's file, which is added if it is new. `checksum` is that file's entry. */
uint32_t convert_file(Converter *converter, Cursor *checksum);

/* lines.c. `by_address` maps each CodeAddress of the compiland to its ConvertedMethod. */
MUST_CHECK bool convert_lines(Converter *converter, Span subsections, const Map *by_address);

/* imports.c. Sets each method's import scope. */
void convert_imports(Converter *converter);

/* state_machines.c */
void convert_state_machines(Converter *converter);
MUST_CHECK bool convert_stepping(Converter *converter, const ConvertedMethod *method);

/* scopes.c */
MUST_CHECK bool convert_scopes(Converter *converter, const ConvertedMethod *method);

/* constants.c. Writes the constant's signature as the current blob. */
void convert_constant(Converter *converter, const ConstantSymbol *constant);
