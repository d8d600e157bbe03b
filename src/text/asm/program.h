/* The parse tree: the text's declarations, in text order, as the parser hands them to the linker.
 *
 * Names and bytes point into the text or into a parser's arena. A signature still holds references
 * (reference.h). While bodies are parsed, each thread writes only to its own methods, and
 * whatever else a body reads is changed only after may_change_context. */
#pragma once

#include <stdatomic.h>

#include "base/list.h"
#include "format/il/body.h"
#include "format/il/code_layout.h"
#include "format/pdb/bindings.h"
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
    bool is_noted;    /* From a note: `owner` gets a reference row even if it is defined here. */
    bool is_absorbed; /* A pseudo attribute that was folded into its owner, and gets no row. */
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
    TextPlace place; /* Null if there is none. */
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
    Span value; /* `value.data` is null if there is no constant. */
} Constant;

/* A column of a declaration's own row, which a note sets. */
typedef struct Cell {
    struct Cell *next;
    TextPlace place;
    Span column, bytes; /* `bytes.data` is null for a numeric cell. */
    uint32_t number;
} Cell;

/* The parts that few declarations have, allocated separately to save memory. */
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
    TextPlace place;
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
    bool only_annotated; /* Only carries attributes for another entry of the same type. */
    bool has_row;        /* The linker has added a row for this entry. */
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
    uint32_t signature_blob; /* Set by the linker. */
    bool has_offset;
    uint32_t offset;
    Span data_label;
} Field;

typedef struct Parameter {
    struct Parameter *next;
    Declared is;
    bool is_unnamed;   /* The name is for the text only, and stays out of the metadata. */
    uint16_t sequence; /* Set for an extra Param row that is not in the signature. */
} Parameter;

typedef LIST(Parameter) Parameters;

typedef struct Override {
    struct Override *next;
    TextPlace place;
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
    TextPlace place;
    Span label, bytes;
    DataKind kind;
    LIST(DataPointer) pointers;
    /* Set by the linker. The extent reaches over the items without a label that follow. */
    uint32_t offset, extent;
    uint32_t alignment, remainder; /* The item's address modulo `alignment` must be `remainder`. */
} DataItem;

typedef LIST(DataItem) DataItems;

typedef struct Vtable {
    struct Vtable *next;
    TextPlace place;
    VtableFixup fixup;
    Span label;
} Vtable;

/* A method's `.vtentry` and `.export`. Tables and slots count from 1. */
typedef struct NativeEntry {
    TextPlace place;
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
    Span file; /* Empty to continue the previous `.line`'s file. */
    /* The file is written `""`, which selects a nameless document if there is one. */
    bool in_nameless_file;
} Line;

typedef struct ScopeEntry {
    struct ScopeEntry *next;
    TextPlace place;
    Span name;
    uint16_t index, flags; /* Of a variable. */
    Span signature;        /* Of a constant. */
    Records records;
} ScopeEntry;

typedef struct Scope {
    struct Scope *next;
    TextPlace place;
    uint32_t start, end;
    uint32_t imports; /* The text's number for the import scope, or zero. */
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
    TextPlace kickoff_place;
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
    Token locals_token; /* Set by the linker. */
    uint16_t max_stack;
    bool init_locals;

    Lines lines; /* From `.line`. */
    /* Each instruction's position in the IL text, if a PDB or a check needs it. */
    Lines lines_of_text;
    Scopes scopes;
    StateMachine *state_machine;
} Code;

typedef struct Method {
    struct Method *next;
    Declared is;
    struct Class *owner;
    uint32_t impl_flags;
    uint32_t signature_blob; /* Set by the linker. */
    Span signature;
    CallShape call;
    bool has_this;
    bool has_parameter_extras; /* Set by the linker. */
    GenericParameters generics;
    Parameters parameters; /* The result comes first. */
    Pinvoke *pinvoke;
    Span file_before; /* Named by a `.line` that precedes the method. */
    Span text;        /* The body's text, preceded by the header's if `has_unread_head`. */
    bool has_unread_head;
    bool head_failed;       /* The header had an error, so parameters may be missing. */
    const void *insertions; /* The extension's, if it adds code to this method. */

    /* From the body. */
    Overrides overrides;
    Parameters extra_parameters;
    Span raw_body; /* `raw_body.data` is null if there is none. */
    uint32_t raw_address;
    DataItems data;
    TextPlace entry_point;
    NativeEntry *native;
    Code *code;
    Guid language;
} Method;

typedef struct Accessor {
    struct Accessor *next;
    TextPlace place;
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
    struct Class *next; /* The next class with the same enclosing class. */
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
    Reference *keeper; /* The name of that file, assembly or enclosing type. */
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
    TextPlace place;
    uint32_t kind;
    Span alias, space;
    Reference *assembly, *type;
} Import;

typedef struct ImportScope {
    struct ImportScope *next;
    TextPlace place;
    uint32_t number, parent;
    LIST(Import) imports;
    Records records;
} ImportScope;

typedef struct PdbDeclarations {
    bool is_declared, embedded;
    Span path, checksum_algorithm;
    PdbLink link; /* Links to a PDB whose contents are not in the text. */
    TextPlace link_place;
    CodeLayout link_layout;
    PdbBindings link_bindings;
    bool has_link_bindings; /* Text of format 1 has none. */
    bool has_entry_point;
    Reference *entry_point;
    Span next_file; /* Named by a `.line` outside the methods, until a method takes it. */
    Guid language;
    LIST(Document) documents;
    LIST(ImportScope) import_scopes;
    Buffer options, references;
} PdbDeclarations;

typedef VECTOR(Reference *) ReferenceList;

/* A `token` note: a reference that must get this token. With no reference, the row is only
 * reserved. */
typedef struct Pin {
    Token token;
    Reference *reference;
    TextPlace place;
} Pin;

/* The `layout` notes: one that names a file, or many that have its bytes in Base64. */
typedef struct LayoutSource {
    TextPlace place; /* Null if there are none. */
    Span file;
    uint64_t checksum; /* Of that file; or zero, if any will do. */
    Buffer encoded;
} LayoutSource;

typedef struct Program {
    const AssembleOptions *options;
    bool has_format_note, has_deleted_rows;
    uint32_t format;
    /* The total bytes that repeat counts such as `[10]` have produced, on all threads. */
    atomic_size_t *repeated;
    /* For each CoreLibrary, its first mention as `[name]` in loose text (see is_exact_at); or
     * null. */
    _Atomic(TextPlace) *core_mentions;
    /* References to these assemblies resolve to the program's own classes. */
    NameList merged_assemblies;
    Declared module;
    Guid mvid;
    bool has_mvid, has_fingerprint;
    bool mvid_is_fixed; /* It stays whatever the fingerprint says. */
    uint64_t fingerprint;
    LayoutSource layout;
    Span metadata_version;
    PeSettings settings;
    bool has_characteristics, has_strong_name_size, reproducible;
    Content win32_resources;

    Assembly *assembly;
    LIST(Assembly) assembly_refs;
    LIST(Name) module_refs;
    ManifestEntries files, exported_types, resources;

    Class outermost; /* Only its `nested` list is used: the top-level classes, <Module> first. */
    Map classes;     /* By enclosing class and name. */
    VECTOR(Method *) methods;
    DataItems data;
    LIST(Vtable) vtables;
    DataItem next_data; /* The alignment that a note sets for the next `.data`. */

    bool nested_last;
    Reference *last_outermost; /* Optional. Outermost classes after it come after all levels. */
    ReferenceList type_order, property_order, event_order;
    VECTOR(Pin) pins;
    Map namespace_sizes; /* From a full name to the namespace size that a note gives, plus one. */
    PdbDeclarations pdb;
} Program;

void program_init(Program *program, Arena *arena);
void program_deinit(Program *program);

/* Whether the text there is being added to a compiled module. */
static inline bool is_added_at(const Program *program, TextPlace place)
{
    return extends_compiled_module(program->options) && place &&
           !span_reaches(program->options->extension.compiled_text, place);
}

/* Text with the `//# ilk` line is "exact": it is assembled literally. Other text is "loose", and
 * gets ilasm's defaults and corrections. */
static inline bool is_exact_at(const Program *program, TextPlace place)
{
    return program->has_format_note && !is_added_at(program, place);
}

/* Whether any of the text may be loose, that is, not exact. */
static inline bool has_loose_text(const Program *program)
{
    return !program->has_format_note || extends_compiled_module(program->options);
}

/* Whether to apply ilasm's automatic corrections to declarations and calls. */
static inline bool is_corrected_at(const Program *program, TextPlace place)
{
    return !is_exact_at(program, place) && !program->options->without_corrections;
}

static inline Class *program_global_class(const Program *program)
{
    return program->outermost.nested.first;
}

/* `enclosing` is null for a top-level class. `key` is a scratch buffer. */
MapEntry *program_class_entry(Program *program, const Class *enclosing, Span name, Buffer *key);
Class *program_find_class(const Program *program, const Class *enclosing, Span name, Buffer *key);
