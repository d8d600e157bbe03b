/* The compiler extensions and small macros that every layer uses. */
#pragma once

/* Marks a function whose result says whether it failed. Ignoring that does not compile. */
#define MUST_CHECK __attribute__((warn_unused_result))

/* For functions that are fast only when inlined, usually because an argument is then a constant. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For the rare paths of a hot function, which then needs to save no registers. */
#define NEVER_INLINE static __attribute__((noinline))

/* To gcc, `printf` means the system's dialect, which on Windows lacks the formats of C99. */
#ifdef __clang__
#define C99_PRINTF printf
#else
#define C99_PRINTF gnu_printf
#endif
#define PRINTF_LIKE(format_index) \
    __attribute__((format(C99_PRINTF, format_index, (format_index) + 1)))
#define VPRINTF_LIKE(format_index) __attribute__((format(C99_PRINTF, format_index, 0)))

/* Calls `release` with the variable's address when the variable leaves its scope. */
#define CLEANUP(release) __attribute__((cleanup(release)))

/* Starts to load memory into the processor's cache. Any address will do, null too. Without the
 * empty statement, gcc drops the calls of a function that only prefetches. */
ALWAYS_INLINE void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(a, b) ((a) < (b) ? (a) : (b))
#define MAXIMUM(a, b) ((a) > (b) ? (a) : (b))

#define ALIGN_UP(value, alignment) (((value) + (alignment)-1) / (alignment) * (alignment))
