/* The program's types and members as IL text names them from another assembly. */
#pragma once

#include "base/map.h"
#include "debug/values/member.h"

/* Collects the assemblies that the names need. Fill in `session`, and zero the rest. */
typedef struct IlNames {
    Session *session;
    Map assemblies;         /* From a name to its DebugModule. */
    const Type *newest;     /* A type of the module that was loaded last among them. */
    const char *unnameable; /* What could not be named, if anything. */
} IlNames;

void il_names_deinit(IlNames *names);

/* The results last until the program runs again. il_name_of_owner is for what precedes a `::`, and
 * for a token. */
const char *il_name_quoted(IlNames *names, Span name);
const char *il_name_of_type(IlNames *names, const Type *type);
const char *il_name_of_owner(IlNames *names, const Type *type);
const char *il_name_of_method(IlNames *names, const MethodInstance *method);
const char *il_name_of_field(IlNames *names, const Member *field);

/* The prefix of the core library's types. */
#define IL_CORE "[System.Private.CoreLib]"
