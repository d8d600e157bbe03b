/* Turns a Program into metadata: numbers the definitions, resolves references and lays out the
 * code.
 *
 * The linker adds rows on one thread and in text order, so that its result is deterministic. After
 * an error it logs a diagnostic and goes on; a reference that fails to resolve has the token 0. */
#pragma once

#include "format/metadata/builder.h"
#include "format/pe/writer.h"
#include "text/asm/assemble.h"
#include "text/asm/link/arrangement.h"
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

    VECTOR(ReferencePool *) pools; /* Those of all the parsers. */

    Builder tables;
    Arrangement arrangement;
    Classes classes; /* In the order of their rows. */
    /* The few methods with `.data`, `.vtentry` or `.export`, in the order of the text. */
    VECTOR(Method *) unusual_methods;
    Map members; /* The members defined in this text, by class, name and signature. */
    Map assembly_refs, data_labels, overrides, bodies, reported;
    /* The first AssemblyRef declared for each core library. */
    Token core_libraries[CORE_LIBRARY_COUNT];
    References *references; /* Null until an assembly is sought. */
    VECTOR(OwnedRecords) records;

    /* While `tentative`, a reference that fails only sets `dangling`. */
    bool tentative, dangling;
    bool pinning;       /* Resolving a `token` note's reference, which may be unused. */
    bool embeds_output; /* The text takes content from the file that the result is to replace. */

    bool matches_fingerprint; /* The result is what the text was made from. */

    Token entry_point;
    Buffer code, writable_data, constant_data, resources;
    uint32_t constant_data_rva, constant_data_alignment;
    DataItem *last_labelled_data;
    uint64_t data_outline;                /* As ModuleContents has it. */
    VECTOR(const DataItem *) field_items; /* For each FieldRVA row. Null after an error. */
    NativeParts native;
    CodeLayout code_layout;

    Buffer blob, key; /* `blob` is used as a stack, since signatures nest. */
    Arena arena;
} Linker;

void linker_deinit(Linker *linker);

/* Fills the tables and the buffers. */
void link_program(Linker *linker);

/* For Jobs: one if the program is too small to repay a thread, and otherwise no limit. */
size_t most_link_workers(const Linker *linker);

/* Logs a diagnostic. Each distinct message is reported once, at its first place. */
void link_say(Linker *linker, TextPlace place, Severity severity, const char *format, ...)
    PRINTF_LIKE(4);
#define LINK_ERROR(linker, place, ...) link_say(linker, place, SEVERITY_ERROR, __VA_ARGS__)
#define LINK_WARNING(linker, place, ...) link_say(linker, place, SEVERITY_WARNING, __VA_ARGS__)

/* The content's own bytes, or those of the file that it names. They last as long as the linker. */
Span link_content(Linker *linker, const Content *content);

/* references.c. A null reference has the token 0. */
Token resolve(Linker *linker, Reference *reference);

/* As resolve, but it is an error if `column` cannot refer to the token's table. */
Token resolve_for(Linker *linker, Reference *reference, Column column);

/* As resolve_for, but gives a MemberRef or a ModuleRef even for a definition in this text. */
Token resolve_by_reference(Linker *linker, Reference *reference, Column column);

/* The row of a reference table with this reference's contents, ignoring any token it already
 * has. */
Token resolve_as_row(Linker *linker, const Reference *reference);

/* As resolve, but silently gives zero for a missing definition of this module. */
Token resolve_if_present(Linker *linker, Reference *reference);

/* Replaces a signature's embedded references with tokens. The result lasts until the next call. */
Span resolve_signature(Linker *linker, Span signature);

Token module_ref_token(Linker *linker, Span name);

/* A type of the core library, as seen from `place`. A null place means the end of the text. */
Token core_type_token(Linker *linker, const char *name, TextPlace place);
Class *find_class(Linker *linker, const Reference *type);

/* A member's key in `members`, and its entry there. */
Span member_key(Buffer *key, Token class, Span name, Span signature);
MapEntry *member_entry(Linker *linker, Token class, Span name, Span signature);

typedef struct TypeName {
    uint32_t name, space;
} TypeName;

TypeName add_type_name(Linker *linker, Span full_name, bool may_be_marked);

/* own_references.c. Runs once the members are indexed, and changes nothing but the time taken. */
void resolve_own_references(Linker *linker);

/* pins.c. pin_types runs before any reference is resolved; pin_members, once members are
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

/* pseudo_attributes.c. Runs before any member is defined. */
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
Token core_library(Linker *linker, const Reference *written, TextPlace place);

/* Whether the named assembly was merged into this one, so that its classes are defined here. */
bool is_merged(const Linker *linker, Span assembly);

/* manifest.c */
void link_manifest(Linker *linker);
void note_entry_point(Linker *linker, Token token, TextPlace place);

/* classes.c */
void number_classes(Linker *linker);

/* Adds the TypeDef rows, with no more than their names, and the NestedClass rows. */
void name_classes(Linker *linker);

/* The class named in a note that orders types or members; or null, after a warning. */
Class *find_ordered_class(Linker *linker, const Reference *name);
void link_classes(Linker *linker);
void link_generics(Linker *linker);

/* members.c. A member's name without its twin mark (see syntax/twins.h). */
Span unmarked_name(const Linker *linker, const Declared *member);

/* Adds the rows, without their names. */
void define_members(Linker *linker, Class *class);
void link_members(Linker *linker, const Class *class);
void link_associations(Linker *linker);

/* member_names.c. Runs once all members are defined. Afterwards references to them can be resolved.
 */
void name_and_index_members(Linker *linker);

/* data.c */
void place_data(Linker *linker);

/* Gives the constant data its address, and writes all that depends on the addresses of data. This
 * may be done again. */
void bind_data(Linker *linker, uint32_t constant_data_rva);

/* Null, after an error, if there is no item with this label. Its address is then zero. */
const DataItem *find_data(Linker *linker, Span label, TextPlace place);
uint32_t data_address(const Linker *linker, const DataItem *item);

/* The data of each FieldRVA row, in the image that image_write has made. */
const Span *field_data_in(Linker *linker, const Image *image);

/* The data at an RVA; null unless `size` bytes lie there. */
uint8_t *data_at(Linker *linker, uint32_t rva, size_t size);

/* native.c */
void reserve_export_slots(Linker *linker, uint32_t data_rva);
void link_native(Linker *linker);

/* Clears CLI_IL_ONLY, for parts that the system's loader must process. Exact text is exempt. */
void give_up_il_only(Linker *linker);

/* code.c */
void link_code(Linker *linker);

/* Sums up in `code_layout` where the instructions lie, which tells whether an absent PDB still
 * fits. It does not use the tables. */
void survey_code(Linker *linker);

/* pdb.c. Fills the PDB's tables, and returns its entry point. */
Token link_pdb(Linker *linker, Builder *pdb);

/* A path as --pathmap would have it. */
Span path_in_pdb(Linker *linker, Span path);
bool program_has_lines(const Program *program);
