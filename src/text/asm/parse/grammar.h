/* The grammar of ILAsm outside method bodies, grouped by source file. A rule named `add_…` appends
 * its result to the parser's scratch buffer. */
#pragma once

#include "text/asm/parse/parser.h"

/* literal.c */
bool at_name(const Parser *parser);
Span parse_name(Parser *parser);
Span parse_method_name(Parser *parser);

/* The name of a label, a parameter or a local, which has no dots unless it is quoted. */
Span parse_identifier(Parser *parser);
void check_identifier(Parser *parser, const Lexeme *name);

/* In double quotes, with any further parts after `+`. */
Span parse_string(Parser *parser);

/* In either kind of quotes. */
Span parse_quoted(Parser *parser);

/* A string or a `bytearray`. */
void add_utf16(Parser *parser);

int64_t parse_integer(Parser *parser, int64_t least, int64_t most);
uint32_t parse_unsigned(Parser *parser, uint32_t most);

/* A signed or unsigned number that fits in `size` bytes. */
uint64_t parse_bits(Parser *parser, unsigned size);

/* The bits of a float of `size` bytes. */
uint64_t parse_float(Parser *parser, unsigned size, bool integer_is_bits);

uint64_t convert_float(uint64_t bits, unsigned from_size, unsigned to_size);

/* The bits of a bool, a char or a number. */
uint64_t parse_number_of_type(Parser *parser, ElementType type);

void add_little_endian(Parser *parser, uint64_t value, unsigned size);
/* Appends a value `count` times. A short text can ask for any count, so the total is limited. */
void add_repeated(Parser *parser, uint64_t value, unsigned size, size_t count);
void add_bytes(Parser *parser, Symbol opening, Symbol closing);
Span parse_bytes(Parser *parser);
Guid parse_guid(Parser *parser);
Constant parse_constant(Parser *parser);

/* Takes one phrase of the set, and applies it to `value`. */
bool accept_phrase(Parser *parser, PhraseSet set, uint32_t *value);

/* Takes any number of the set's phrases, and `flags(…)`. */
void accept_flags(Parser *parser, PhraseSet set, uint32_t *flags);

/* type.c */
Reference *parse_class_name(Parser *parser);
Reference *parse_type_spec(Parser *parser);
Reference *core_type(Parser *parser, const char *name);

/* Whether a generic parameter follows as `T` without `!`, as inline IL blocks allow. */
bool at_bare_generic(const Parser *parser);

/* Returns whether the type is `void`. */
bool add_type(Parser *parser);

/* `<int32, string>`, led by their count, which is also returned. */
uint32_t add_type_arguments(Parser *parser);

/* signature.c */
uint32_t parse_convention(Parser *parser);
uint32_t parse_parameter_flags(Parser *parser);

/* A method signature being built: the result, then the parameters. The head is inserted last. */
typedef struct SignatureDraft {
    size_t start;
    MethodHead head;
    bool returns, has_ellipsis;
} SignatureDraft;

/* The convention and the result. */
SignatureDraft begin_signature(Parser *parser);
void add_parameter_types(Parser *parser, SignatureDraft *draft);
CallShape finish_signature(Parser *parser, const SignatureDraft *draft);

Reference *parse_method_reference(Parser *parser);
Reference *parse_called_method(Parser *parser, uint8_t implied_convention);
Reference *parse_field_reference(Parser *parser);
Reference *parse_call_site(Parser *parser);

/* A type, or a member after `method` or `field`. */
Reference *parse_any_reference(Parser *parser);

Reference *named_reference(Parser *parser, ReferenceKind kind, Reference *parent, Span name,
                           TextPlace place);

/* `mdtoken(…)`, or null if that does not follow. */
Reference *accept_raw_token(Parser *parser);

/* marshal.c. Takes `marshal(…)` if it follows. `owner` may be null. */
void accept_marshal(Parser *parser, Declared *owner);

/* attribute.c. `parse_custom` starts after the directive. */
void parse_custom(Parser *parser, Declared *owner);
/* The attribute is listed with `keeper`, but belongs to `owner` unless that is null. */
void parse_custom_of(Parser *parser, Declared *keeper, Reference *owner);
bool accept_security(Parser *parser, Declared *owner);

/* Parses a note that may follow any declaration. `owner` is a Declared. */
bool parse_owner_note(Parser *parser, Note note, void *owner);

/* Takes a `.custom`, or a note for parse_owner_note. */
bool accept_annotation(Parser *parser, Declared *owner);

/* verbal.c */
void add_verbal_attribute(Parser *parser);
void add_verbal_permission_set(Parser *parser);

/* generics.c */
void parse_generic_parameters(Parser *parser, GenericParameters *generics);

/* Parses a declaration's head with `rule`. If the head names generic parameters it is parsed twice,
 * since they can be used before they are declared. */
void parse_generic_head(Parser *parser, void (*rule)(Parser *, void *), void *declaration,
                        GenericParameters *generics, const GenericParameters **scope);

/* After `.param`: `type T` or `constraint T, Type`. Returns the owner of the attributes that
 * follow. */
Declared *parse_generic_owner(Parser *parser, GenericParameters *generics);

Supertype *parse_supertype(Parser *parser, Supertypes *list);

/* Where the parser is, outside method bodies. */
typedef struct DeclarationContext {
    Program *program;
    Class *class;
    Declared *owner; /* The owner of the next `.custom`. */
    Span space;      /* From `.namespace`. */
} DeclarationContext;

/* class.c */
void parse_class(Parser *parser, DeclarationContext *outer);

/* What may stand both in a class and outside one. */
bool accept_member(Parser *parser, DeclarationContext *context);

/* member.c */
Field *parse_field(Parser *parser, Class *class);
void parse_method_head(Parser *parser, Method *method);
void parse_method(Parser *parser, Program *program, Class *class);
void parse_event(Parser *parser, Class *class);
void parse_property(Parser *parser, Class *class);

/* manifest.c */
void parse_assembly(Parser *parser, Program *program);
Declared *parse_file(Parser *parser, Program *program);
void parse_exported_type(Parser *parser, Program *program);
void parse_resource(Parser *parser, Program *program);

/* data.c. The caller sets the alignment in `item`. */
void parse_data(Parser *parser, DataItems *items, DataItem item);
void parse_vtable(Parser *parser, Program *program);
bool accept_native_entry(Parser *parser, Method *method);

/* pdb.c */
Content parse_content(Parser *parser);
void parse_record(Parser *parser, Records *records);
void parse_inline_records(Parser *parser, Records *records);
Line parse_line_directive(Parser *parser);
Guid parse_language(Parser *parser);
bool parse_pdb_note(Parser *parser, Note note, PdbDeclarations *pdb);

/* program.c */
void parse_program(Parser *parser, Program *program);
