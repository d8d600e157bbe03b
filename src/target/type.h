/* The types of a stopped process. Every function accepts null, and gives null for what it cannot
 * find. */
#pragma once

#include "format/metadata/signature.h"
#include "target/handles.h"

typedef struct TargetTypeInfo {
    ElementType element;
    TargetModule *module; /* Of a class or a value type. */
    Token definition;     /* The TypeDef in `module`. */
    uint32_t rank;        /* Of an array. */
} TargetTypeInfo;

TargetTypeInfo target_type_info(TargetType *type);

/* Appends the generic arguments; or the one type that an array holds or a pointer leads to. */
void target_type_arguments(Target *target, TargetType *type, TargetTypes *arguments);

/* The inverse of target_type_info and target_type_arguments. */
TargetType *target_type_compose(Target *target, TargetTypeInfo info, const TargetTypes *arguments);
