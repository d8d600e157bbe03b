/* The texts in the value of a custom attribute (ECMA-335 II.23.3). */
#pragma once

#include "base/vector.h"
#include "format/metadata/reader.h"

typedef enum AttributeTextKind {
    TEXT_OF_STRING,
    TEXT_OF_TYPE,   /* A type's name, as reflection writes it. */
    TEXT_OF_MEMBER, /* The name of a field or a property that is set. */
} AttributeTextKind;

typedef struct AttributeText {
    AttributeTextKind kind;
    Span text; /* Borrowed from the metadata. */
} AttributeText;

typedef VECTOR(AttributeText) AttributeTexts;

/* Replaces the contents of `texts` with those of a CustomAttribute row; none if it is damaged. */
void attribute_texts_read(const Metadata *metadata, uint32_t attribute, AttributeTexts *texts);
