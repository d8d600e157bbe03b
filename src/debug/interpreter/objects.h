/* Variables, objects, strings, arrays and boxes in the machine's memory. They are laid out as the
 * runtime lays them out, so code cannot tell those that the machine made from the program's. */
#pragma once

#include "debug/interpreter/types.h"
#include "target/value.h"

/* A variable at an address. A struct is loaded as a copy in the running frame. */
StackValue variable_load(Machine *machine, LoadedType *type, uint64_t address);
void variable_store(Machine *machine, LoadedType *type, uint64_t address, StackValue value);

/* As variable_load and variable_store, for a number or a reference of the given element type. */
StackValue element_load(Machine *machine, ElementType held_as, uint64_t address);
void element_store(Machine *machine, ElementType held_as, uint64_t address, StackValue value);

/* A zeroed object, or box. */
uint64_t object_create(Machine *machine, LoadedType *type);
uint64_t object_clone(Machine *machine, uint64_t object);

/* object_field gives the address of the named field; object_pointer_field reads the reference or
 * pointer in it. */
uint64_t object_field(Machine *machine, uint64_t object, const char *name);
uint64_t object_pointer_field(Machine *machine, uint64_t object, const char *name);

static inline uint32_t object_length(Machine *machine, uint64_t string_or_array)
{
    return (uint32_t)machine_read(machine, string_or_array + LENGTH_OFFSET, sizeof(uint32_t));
}

/* Boxes the value at an address, as `box` does: a nullable gives its content, or null. */
uint64_t box_create(Machine *machine, LoadedType *type, uint64_t address);

/* Makes the nullable at an address hold what a box holds, or nothing for null. */
void nullable_store(Machine *machine, LoadedType *nullable, uint64_t address, uint64_t box);

uint64_t string_allocate(Machine *machine, uint64_t length);
uint64_t string_create(Machine *machine, Span units);

/* The same string for the same UTF-16 units, as `ldstr` gives. */
uint64_t string_literal(Machine *machine, Span units);
bool string_is_literal(const Machine *machine, uint64_t string);

/* Appends up to `count` UTF-16 units. */
void string_read(Machine *machine, uint64_t string, uint32_t count, Buffer *units);

/* `sizes` has an entry for each dimension. */
uint64_t array_create(Machine *machine, LoadedType *array_type, const StackValue *sizes);
ArrayShape array_shape(Machine *machine, uint64_t array);
uint32_t array_items_offset(const LoadedType *array_type);

/* The address of an array element. vector_item and array_item check their indexes against the
 * bounds. array_item_at takes a position among all elements, and does not check it. */
uint64_t vector_item(Machine *machine, uint64_t array, uint64_t index);
uint64_t array_item(Machine *machine, uint64_t array, const StackValue *indexes);
uint64_t array_item_at(Machine *machine, uint64_t array, uint64_t position);

/* Faults unless the array can hold this object. */
void array_check_store(Machine *machine, uint64_t array, uint64_t object);

/* Convert between a type and its System.Type object. type_of_type_object returns null for any other
 * object. */
uint64_t type_object(Machine *machine, LoadedType *type);
LoadedType *type_of_type_object(Machine *machine, uint64_t object);

/* Static fields (statics.c). */

/* The field's address. Its type's initialiser is interpreted first, if that has not run. */
uint64_t static_address(Machine *machine, LoadedField *field);

/* Interprets the type's initialiser, unless it has run in the process or in the overlay. */
void static_initialise(Machine *machine, LoadedType *type);

/* Whether the type has an initialiser that the process has not begun, or may not have begun. */
bool static_is_pending(Machine *machine, LoadedType *type);
