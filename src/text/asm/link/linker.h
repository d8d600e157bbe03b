/* Turns a Program into rows: numbers the definitions, resolves the references and places the code.
 *
 * It works on one thread and in the order of the text, so that the result is always the same.
 * Errors go to `diagnostics` and the work goes on; a reference that fails has the token 0. */
#pragma once

#include "format/metadata/builder.h"
#include "format/pe/writer.h"
#include "text/asm/assemble.h"
#include "text/asm/program.h"

#define DEBUGGABLE_ATTRIBUTE "System.Diagnostics.DebuggableAttribute"

typedef VECTOR(Class *) Classes;

typedef struct OwnedRecords {
    Token owner;
    const Records *records;
} OwnedRecords;

typedef struct Linker {
    const AssembleOptions *options;
    Source *source;
    Program *program;
    DiagnosticLog *diagnostics;

    Builder tables;
    Classes classes; /* In the order of their rows. */
    Map members;     /* Of the classes defined here, by class, name and signature. */
    Map assembly_refs, data_addresses, overrides, bodies, reported;
    Token core_libraries[CORE_LIBRARY_COUNT]; /* The first reference that is declared to each. */
    References *references;                   /* Null until an assembly is sought. */
    VECTOR(OwnedRecords) records;

    /* While `tentative`, a reference that fails only sets `dangling`. */
    bool tentative, dangling;
    bool pinning;       /* What is being resolved may never be used. */
    bool embeds_output; /* The text takes content from the file that the result is to replace. */

    Token entry_point;
    uint32_t code_rva;
    Buffer code, writable_data, resources;
    NativeParts native;
    CodeLayout layout;

    Buffer blob, key; /* The first is a stack, as signatures nest. */
    Arena arena;
} Linker;

void linker_deinit(Linker *linker);

/* Fills the tables and the buffers. */
void link_program(Linker *linker);

/* Each message is given once, at the first place that calls for it. */
void link_say(Linker *linker, Place place, Severity severity, const char *format, ...)
    PRINTF_LIKE(4);
#define LINK_ERROR(linker, place, ...) link_say(linker, place, SEVERITY_ERROR, __VA_ARGS__)
#define LINK_WARNING(linker, place, ...) link_say(linker, place, SEVERITY_WARNING, __VA_ARGS__)

/* The bytes, or those of the file beside the text. They last as long as the linker. */
Span link_content(Linker *linker, const Content *content);

/* references.c. A null reference has the token 0. */
Token resolve(Linker *linker, Reference *reference);

/* The same, with an error unless the column can refer to it. */
Token resolve_for(Linker *linker, Reference *reference, Column column);

/* The same, but a member or the module of this text gets a row that refers to it.
 */
Token resolve_by_reference(Linker *linker, Reference *reference, Column column);

/* The row of a table of references that says this, whatever token the reference has. */
Token resolve_as_row(Linker *linker, const Reference *reference);

/* Zero, with no message, if it names something of this module that is not there. */
Token resolve_if_present(Linker *linker, Reference *reference);

/* The blob lasts until the next is made. */
Span resolve_signature(Linker *linker, Span signature);

Token module_ref_token(Linker *linker, Span name);

/* A type of the core library, which the text needs at `place`. That is null for the text's end. */
Token core_type_token(Linker *linker, const char *name, Place place);
Class *find_class(Linker *linker, const Reference *type);
MapEntry *member_entry(Linker *linker, Token class, Span name, Span signature);

typedef struct TypeName {
    uint32_t name, space;
} TypeName;

TypeName add_type_name(Linker *linker, Span full_name, bool may_be_marked);

/* pins.c. The first comes before any reference is resolved, the second once all members are
 * defined. */
void pin_types(Linker *linker);
void pin_members(Linker *linker);

/* extras.c. The flags of a declaration, with those that its extras imply. */
uint32_t final_flags(const Declared *declared, uint32_t implied);
bool has_constant(const Declared *declared);
bool has_marshal(const Declared *declared);
bool has_security(const Linker *linker, const Declared *declared);
bool attribute_is(const Attribute *attribute, const char *type);
void link_extras(Linker *linker, const Declared *declared);

/* pseudo_attributes.c. It comes before any member is defined. */
void absorb_pseudo_attributes(Linker *linker);

/* data_alignment.c */
void align_data_to_fields(Linker *linker);

/* assemblies.c */
void link_imports(Linker *linker);
Token resolve_assembly(Linker *linker, const Reference *assembly);

/* Whether the text defines System.Object, and declares no other core library. */
bool is_core_library(Linker *linker);

/* The assembly from which a core type comes at `place`, or anywhere if that is null. `written` is
 * the scope that the text gave the type, or null. Zero if this module is the core library. */
Token core_library(Linker *linker, const Reference *written, Place place);

/* Whether what the text seeks in the assembly of this name is now among its own classes. */
bool is_merged(const Linker *linker, Span assembly);

/* manifest.c */
void link_manifest(Linker *linker);
void note_entry_point(Linker *linker, Token token, Place place);

/* classes.c */
void number_classes(Linker *linker);

/* The class that a note on order names, or null after a warning. */
Class *find_ordered_class(Linker *linker, const Reference *name);
void link_classes(Linker *linker);
void link_generics(Linker *linker);

/* members.c. The name without the token that tells a member from others declared alike. */
Span unmarked_name(const Linker *linker, const Declared *member);
void define_members(Linker *linker, Class *class);
void link_members(Linker *linker, const Class *class);
void link_associations(Linker *linker);

/* data.c */
void link_data(Linker *linker);
uint32_t data_address(Linker *linker, Span label, Place place);

/* Null unless that many bytes of data lie there. */
uint8_t *data_at(Linker *linker, uint32_t rva, size_t size);

/* native.c */
void reserve_export_slots(Linker *linker, uint32_t data_rva);
void link_native(Linker *linker);

/* The image holds something that the system's loader must act on. */
void give_up_il_only(Linker *linker);

/* code.c */
void link_code(Linker *linker);

/* pdb.c. Fills the PDB's tables, and returns its entry point. */
Token link_pdb(Linker *linker, Builder *pdb);

/* A path as --pathmap would have it. */
Span path_in_pdb(Linker *linker, Span path);
bool program_has_lines(const Program *program);
