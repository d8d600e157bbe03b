/* What the text declares, in the order in which it does, between parsing and linking.
 *
 * Names and bytes point into the text or into a parser's arena. A signature still holds references
 * (reference.h). While bodies are parsed, each thread writes only to its own methods. */
#pragma once

#include <stdatomic.h>

#include "base/list.h"
#include "format/il/body.h"
#include "format/il/code_layout.h"
#include "format/pdb/sequence_points.h"
#include "format/pe/debug_directory.h"
#include "format/pe/native.h"
#include "host/framework.h"
#include "text/asm/assemble.h"
#include "text/asm/reference.h"

/* A security declaration has an action and no constructor. */
typedef struct Attribute {
    struct Attribute *next;
    Reference *constructor;
    Reference *owner; /* Only in `.custom (owner)`. */
    bool is_noted;    /* Then that owner is a reference, even to what is defined here. */
    bool is_absorbed; /* It has become part of its owner, and gets no row. */
    uint16_t action;
    Span value;
} Attribute;

typedef struct Name {
    struct Name *next;
    Span text;
} Name;

typedef LIST(Name) NameList;

/* Bytes that are written out in the text, or that a file beside it holds. */
typedef struct Content {
    Place place; /* Null if there is none. */
    Span bytes;
    Span file;
} Content;

/* Custom debug information. */
typedef struct Record {
    struct Record *next;
    Guid kind;
    Content value;
    LIST(Name) documents;
} Record;

typedef LIST(Record) Records;

typedef struct Constant {
    ElementType type;
    Span value; /* Its address is null if there is none. */
} Constant;

/* A column of a declaration's own row, which a note sets. */
typedef struct Cell {
    struct Cell *next;
    Place place;
    Span column, bytes; /* The address of the bytes is null for a number. */
    uint32_t number;
} Cell;

/* What few declarations have, so that the others need no room for it. */
typedef struct Extras {
    LIST(Attribute) attributes;
    Records records;
    LIST(Cell) cells;
    Constant constant;
    bool has_marshal;
    Span marshal;
    uint32_t set_flags, clear_flags;
} Extras;

/* What all declarations have. */
typedef struct Declared {
    Place place;
    Span name;
    uint32_t flags;
    Token token; /* Set by the linker. */
    Extras *extras;
} Declared;

/* An interface that a class implements, or a constraint of a generic parameter. */
typedef struct Supertype {
    struct Supertype *next;
    Declared is;
    Reference *type;
    bool only_annotated; /* It holds attributes for an entry of the list that is spelled alike. */
    bool has_row;        /* The linker has added one for it. */
} Supertype;

typedef LIST(Supertype) Supertypes;

typedef struct GenericParameter {
    struct GenericParameter *next;
    Declared is;
    Supertypes constraints;
} GenericParameter;

typedef LIST(GenericParameter) GenericParameters;

typedef struct Field {
    struct Field *next;
    Declared is;
    Span signature;
    bool has_offset;
    uint32_t offset;
    Span data_label;
} Field;

typedef struct Parameter {
    struct Parameter *next;
    Declared is;
    bool is_unnamed;   /* Its name is only the text's. */
    uint16_t sequence; /* Of one that is not in the signature. */
} Parameter;

typedef struct Override {
    struct Override *next;
    Place place;
    Reference *declaration;
    Reference *body; /* Null within the overriding method. */
} Override;

typedef LIST(Override) Overrides;

typedef struct Pinvoke {
    Span library, name;
    bool has_name;
    uint32_t flags;
} Pinvoke;

typedef enum DataKind {
    DATA_WRITABLE,
    DATA_CONSTANT,
    DATA_PER_THREAD,
} DataKind;

/* `&(label)` */
typedef struct DataPointer {
    struct DataPointer *next;
    uint32_t offset;
    Span label;
} DataPointer;

typedef struct DataItem {
    struct DataItem *next;
    Place place;
    Span label, bytes;
    DataKind kind;
    LIST(DataPointer) pointers;
    uint32_t rva;                  /* Set by the linker. */
    uint32_t alignment, remainder; /* Its address, divided by the first, leaves the second. */
} DataItem;

typedef LIST(DataItem) DataItems;

typedef struct Vtable {
    struct Vtable *next;
    Place place;
    VtableFixup fixup;
    Span label;
} Vtable;

/* A method's `.vtentry` and `.export`. Tables and slots count from 1. */
typedef struct NativeEntry {
    Place place;
    uint32_t table, slot;
    bool is_exported;
    uint32_t ordinal;
    Span name;
} NativeEntry;

/* A token to be written into the code. */
typedef struct Fixup {
    uint32_t offset;
    Reference *target;
} Fixup;

typedef struct Handler {
    Clause clause;
    Reference *caught;
} Handler;

typedef struct Line {
    SequencePoint point;
    Span file;             /* Empty for that of the line before it in the text. */
    bool in_nameless_file; /* It says `""`, which counts if a document has no name. */
} Line;

typedef struct ScopeEntry {
    struct ScopeEntry *next;
    Place place;
    Span name;
    uint16_t index, flags; /* Of a variable. */
    Span signature;        /* Of a constant. */
    Records records;
} ScopeEntry;

typedef struct Scope {
    struct Scope *next;
    Place place;
    uint32_t start, end;
    uint32_t imports; /* The number that the text gives them, or zero. */
    LIST(ScopeEntry) variables, constants;
    Records records;
} Scope;

typedef LIST(Scope) Scopes;

/* Two offsets: an await's yield and resumption, or the extent of a hoisted local. */
typedef struct OffsetPair {
    uint32_t first, second;
} OffsetPair;

#define NO_OFFSET UINT32_MAX

#define ARRAY(Type)     \
    struct {            \
        Type *items;    \
        uint32_t count; \
    }

typedef struct StateMachine {
    Reference *kickoff;
    Place kickoff_place;
    bool is_async, has_hoisted;
    uint32_t catch_offset;
    ARRAY(OffsetPair) awaits, hoisted;
} StateMachine;

typedef ARRAY(Line) Lines;

typedef struct Code {
    ARRAY(uint8_t) bytes;
    ARRAY(Fixup) fixups;
    ARRAY(Handler) handlers;
    Reference *locals;
    uint16_t max_stack;
    bool init_locals;

    Lines lines;         /* From `.line`. */
    Lines lines_of_text; /* Where each instruction stands, if a PDB or a check may need that. */
    Scopes scopes;
    StateMachine *state_machine;
} Code;

typedef struct Method {
    struct Method *next;
    Declared is;
    struct Class *owner;
    uint32_t impl_flags;
    Span signature;
    CallShape call;
    bool has_this;
    GenericParameters generics;
    LIST(Parameter) parameters; /* The result comes first. */
    Pinvoke *pinvoke;
    Span file_before; /* Named by a `.line` that precedes the method. */
    Span text;        /* Of its body, and before that of its head if that is unread. */
    bool has_unread_head;
    bool head_failed;       /* Then its body may name parameters that were not read. */
    const void *insertions; /* The extension's, if it adds code to this method. */

    /* From the body. */
    Overrides overrides;
    LIST(Parameter) extra_parameters;
    Span raw_body; /* Its address is null if there is none. */
    uint32_t raw_address;
    DataItems data;
    Place entry_point;
    NativeEntry *native;
    Code *code;
    Guid language;
} Method;

typedef struct Accessor {
    struct Accessor *next;
    Place place;
    uint32_t kind;
    Reference *method;
} Accessor;

/* An event or a property. */
typedef struct Association {
    struct Association *next;
    Declared is;
    Reference *type; /* Of an event. */
    Span signature;  /* Of a property. */
    LIST(Accessor) accessors;
} Association;

typedef LIST(Association) Associations;

typedef struct Class {
    struct Class *next; /* Among those with the same enclosing class. */
    Declared is;
    struct Class *enclosing;
    Reference *base;
    bool without_base;
    Supertypes interfaces;
    GenericParameters generics;
    bool has_layout;
    uint32_t packing, size;
    LIST(struct Class) nested;
    LIST(Field) fields;
    LIST(Method) methods;
    Associations events, properties;
    Overrides overrides;
} Class;

/* The assembly, or one that it refers to. */
typedef struct Assembly {
    struct Assembly *next;
    Declared is;
    Span alias;
    uint16_t version[4];
    bool has_version;
    Span public_key, hash, culture;
    uint32_t hash_algorithm;
} Assembly;

/* A file of the assembly, an exported type or a resource. */
typedef struct ManifestEntry {
    struct ManifestEntry *next;
    Declared is;
    Table kept_in;     /* TABLE_FILE, TABLE_ASSEMBLY_REF, TABLE_EXPORTED_TYPE, or zero for here. */
    Reference *keeper; /* The name of that, as an assembly's or a type's. */
    uint32_t number;   /* A resource's offset in its file, or a type's token there. */
    Content content;   /* A resource's bytes, or a file's hash. */
    bool is_entry_point;
} ManifestEntry;

typedef LIST(ManifestEntry) ManifestEntries;

typedef struct Document {
    struct Document *next;
    Span name, hash;
    Guid language, hash_algorithm;
    Records records;
} Document;

typedef struct Import {
    struct Import *next;
    Place place;
    uint32_t kind;
    Span alias, space;
    Reference *assembly, *type;
} Import;

typedef struct ImportScope {
    struct ImportScope *next;
    Place place;
    uint32_t number, parent;
    LIST(Import) imports;
    Records records;
} ImportScope;

typedef struct PdbDeclarations {
    bool is_declared, embedded;
    Span path, checksum_algorithm;
    PdbLink link; /* To a PDB that is not in the text. */
    Place link_place;
    CodeLayout link_layout;
    bool has_entry_point;
    Reference *entry_point;
    Span next_file; /* Named by a `.line` outside the methods, until a method takes it. */
    Guid language;
    LIST(Document) documents;
    LIST(ImportScope) import_scopes;
    Buffer options, references;
} PdbDeclarations;

typedef VECTOR(Reference *) ReferenceList;

/* A reference that must get a certain token. Without one, the row only keeps its place. */
typedef struct Pin {
    Token token;
    Reference *reference;
    Place place;
} Pin;

typedef struct Program {
    const AssembleOptions *options;
    bool has_format_note, has_deleted_rows;
    atomic_size_t *repeated; /* The bytes that counts in brackets have asked for, on any thread. */
    /* For each CoreLibrary, where loose text first names it in brackets, on any thread; or null. */
    _Atomic(Place) *core_mentions;
    NameList merged_assemblies; /* References to these are to the program's own classes. */
    Declared module;
    Guid mvid;
    bool has_mvid;
    Span metadata_version;
    PeSettings settings;
    bool has_characteristics, has_strong_name_size, reproducible;
    Content win32_resources;

    Assembly *assembly;
    LIST(Assembly) assembly_refs;
    LIST(Name) module_refs;
    ManifestEntries files, exported_types, resources;

    Class outermost; /* Only its `nested`, of which the global class is the first. */
    Map classes;     /* By enclosing class and name. */
    VECTOR(Method *) methods;
    DataItems data;
    LIST(Vtable) vtables;
    DataItem next_data; /* The alignment that a note asks of it. */

    bool nested_last;
    ReferenceList type_order, property_order, event_order;
    VECTOR(Pin) pins;
    Map namespace_sizes; /* By full name, plus one, where a note gives it. */
    PdbDeclarations pdb;
} Program;

void program_init(Program *program, Arena *arena);
void program_deinit(Program *program);

/* Whether the text there is being added to a compiled module. */
static inline bool is_added_at(const Program *program, Place place)
{
    return extends_compiled_module(program->options) && place &&
           !span_reaches(program->options->extension.compiled_text, place);
}

/* Text with the `//# ilk` line means just what it says. */
static inline bool is_exact_at(const Program *program, Place place)
{
    return program->has_format_note && !is_added_at(program, place);
}

/* Whether there may be any other. */
static inline bool has_loose_text(const Program *program)
{
    return !program->has_format_note || extends_compiled_module(program->options);
}

/* Whether to mend the declarations and calls that ilasm mends. */
static inline bool is_corrected_at(const Program *program, Place place)
{
    return !is_exact_at(program, place) && !program->options->without_corrections;
}

static inline Class *program_global_class(const Program *program)
{
    return program->outermost.nested.first;
}

/* `enclosing` is null for an outermost class. `key` is room to work in. */
MapEntry *program_class_entry(Program *program, const Class *enclosing, Span name, Buffer *key);
