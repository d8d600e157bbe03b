/* Base64, for binary data that travels inside text. Both functions append to their output. */
#pragma once

#include "base/buffer.h"

void base64_encode(Buffer *text, Span bytes);
MUST_CHECK bool base64_decode(Buffer *bytes, Span text);
