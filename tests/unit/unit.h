/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"

static inline void assert_span(Span actual, Span expected)
{
    assert_int_equal(actual.size, expected.size);
    if (actual.size)
        assert_memory_equal(actual.data, expected.data, actual.size);
}
