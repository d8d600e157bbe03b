/* What glibc's builds of libstdc++ and libgcc_s need and musl lacks. It is built under the name of
 * glibc's loader, which both of them depend on. */
#include <link.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's. */
char __libc_single_threaded;
unsigned __cpu_model[4];

int __cpu_indicator_init(void)
{
    return 0;
}

uint32_t arc4random(void)
{
    return (uint32_t)random();
}

size_t __strftime_l(char *text, size_t room, const char *format, const struct tm *time,
                    locale_t locale)
{
    return strftime_l(text, room, format, time, locale);
}

/* Destructors of thread-local objects are not run. */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *owner)
{
    return destroy && object && owner ? 0 : -1;
}

/* glibc's struct dl_find_object, as far as unwinding reads it. */
typedef struct FoundObject {
    unsigned long long flags;
    uintptr_t start, end;
    void *link_map;
    uintptr_t frame_table;
} FoundObject;

/* `start` holds the address that is sought. */
static int match_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    FoundObject *found = context;
    int holds_address = 0;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        holds_address |= segment->p_type == PT_LOAD && found->start - start < segment->p_memsz;
        if (segment->p_type == PT_GNU_EH_FRAME)
            found->frame_table = start;
    }
    return holds_address;
}

/* Under a name of our own, so that the file also compiles with glibc's headers. */
int find_object(void *address, FoundObject *found) __asm__("_dl_find_object");

int find_object(void *address, FoundObject *found)
{
    *found = (FoundObject){.start = (uintptr_t)address};
    return dl_iterate_phdr(match_object, found) ? 0 : -1;
}
/* NOLINTEND(bugprone-reserved-identifier) */
