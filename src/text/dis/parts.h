/* The parts of the text, by the file that prints them. */
#pragma once

#include "text/dis/printer.h"

/* manifest.c */
void print_manifest(Printer *printer);

/* image_header.c */
void print_image_header(Printer *printer);

/* type_order.c */
MUST_CHECK bool index_nesting(Subject *subject, Error *error);
void print_type_order(Printer *printer);
void print_type_list(Printer *printer);

/* type_names.c. Call it only after every reference in the text has been printed. */
void print_type_name_splits(Printer *printer);

/* selection.c */
bool selects_by_name(const DisassembleOptions *options);
void select_methods(Subject *subject);
bool class_is_printed(Printer *printer, uint32_t type);
bool member_is_selected(Printer *printer, Token member);

/* Sorts rows by name, and then by their full text where names can be equal. */
Rows sort_rows(const Metadata *metadata, Rows rows, Column name, Arena *arena);
Rows in_print_order(Printer *printer, Rows rows, Column name);

/* reports.c */
void print_reports(Printer *printer);

/* verbal.c. Each prints nothing unless it can print the whole value. */
bool print_verbal_attribute(Printer *printer, Token constructor, Span blob);
bool print_verbal_permission_set(Printer *printer, Span blob);

/* class.c */
void print_forward_classes(Printer *printer, uint32_t outer);
/* The type in a cell; zero if it is nil or invalid, since text cannot express an invalid type. */
Token sound_type_cell(Printer *printer, Column column, uint32_t row);
void enter_type(Printer *printer, uint32_t type);
void print_class_head(Printer *printer, uint32_t row);
void print_class_end(Printer *printer, uint32_t type);
/* Whether there is more to <Module> than fields and methods, which stand outside any class. */
bool global_type_needs_class(Printer *printer);

/* generics.c */
void print_generic_parameters(Printer *printer, Token owner);
void print_generic_attributes(Printer *printer, Token owner);

/* attribute.c */
bool has_annotations(const Printer *printer, Token owner);
void print_custom_attribute(Printer *printer, uint32_t row);

/* Custom attributes, then the PDB's records. */
void print_annotations(Printer *printer, Token owner);

/* Returns whether the owner has any security declaration. */
bool print_security(Printer *printer, Token owner);

void print_attributes_of_references(Printer *printer);

/* pins.c. Call it after all the classes. */
void print_pins(Printer *printer);

/* member.c. The first two return whether the owner has a marshalling descriptor or a constant. */
bool print_marshal(Printer *printer, Token owner);
bool print_constant(Printer *printer, Token owner);
/* Prints a note for the last constant, if its value did not fit its type. */
void print_constant_note(Printer *printer);
void print_member_comment(Printer *printer, Span name);
void print_field(Printer *printer, uint32_t field);
void print_event(Printer *printer, uint32_t event);
void print_property(Printer *printer, uint32_t property);

/* method.c */
void print_method(Printer *printer, uint32_t method);

/* overrides.c */
void index_overrides(Subject *subject);
void print_overrides(Printer *printer, Token method);
void print_class_overrides(Printer *printer, uint32_t type);

/* code.c */
void print_code(Printer *printer);

/* locals.c */
void print_locals(Printer *printer);

/* handlers.c. The first marks try blocks with braces if it can; otherwise the second lists
 * clauses. */
bool mark_handler_blocks(Printer *printer);
void print_handler_clauses(Printer *printer);

/* native.c */
void index_native_slots(Subject *subject);
void print_vtable_fixups(Printer *printer);
void print_native_entry(Printer *printer, Token method);

/* boundaries.c */
void index_boundaries(Subject *subject);
/* False if the image has native code, whose parts may start anywhere. */
bool knows_all_boundaries(const Subject *subject);
uint32_t room_at(const Subject *subject, uint32_t address);

/* data_index.c */
void index_data(Subject *subject);
uint32_t stored_data_address(const Metadata *metadata, uint32_t field);
/* The RVA of a field's data; zero if it has none, or if the data lies outside the image. */
uint32_t field_data_address(const Subject *subject, uint32_t field);
/* Call it after index_boundaries. */
void describe_data(Subject *subject);

/* data.c */
void print_data_label(Printer *printer, uint32_t address);
void print_data(Printer *printer);

/* pdb_header.c */
MUST_CHECK bool index_documents(Subject *subject, Error *error);
void print_pdb_header(Printer *printer);
void print_pdb_link(Printer *printer, const CodeLayout *layout);

/* pdb_records.c. Records take a line each, or follow their owner on its line. */
void print_records(Printer *printer, Token owner);
void print_records_inline(Printer *printer, Token owner);

/* pdb_lines.c */
void mark_lines(Printer *printer);

/* pdb_scopes.c */
/* The method's scopes in text order, which is also their order in a valid PDB. */
Rows scopes_by_start(Printer *printer, const Metadata *pdb);
void mark_scopes(Printer *printer);

/* pdb_async.c */
MUST_CHECK bool check_state_machines(const Metadata *pdb, Error *error);
bool is_positional_record(const Printer *printer, uint32_t record);
void mark_state_machine(Printer *printer);
