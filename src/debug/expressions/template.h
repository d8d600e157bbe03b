/* Text with expressions in braces, as in DebuggerDisplay and in a breakpoint's message. After an
 * expression, `,nq` shows a string without its quotes, `,h` a number in hexadecimal, `,raw` an
 * object by its fields, and `,text` a string with its lines. A backslash before a brace, or a
 * doubled brace, gives the brace itself. */
#pragma once

#include "debug/values/text.h"

/* An expression that fails gives its error in angle brackets, and makes the result false. */

/* In a message, a string never has quotes. */
bool template_expand_message(const Context *context, Buffer *text, Span template);

/* Names are members of the object. */
bool template_expand_for(const Context *context, Buffer *text, const Value *self, Span template);

/* Removes such specifiers from the end of an expression, and gives the style with them applied. */
ValueStyle style_take(Span *expression, ValueStyle style);
