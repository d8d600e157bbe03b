#include "debug/session/settings.h"

bool exact_mode_parse(Span text, ExactMode *mode, Error *error)
{
    static const char *const names[] = {
        [EXACT_AUTO] = "auto", [EXACT_ALL] = "all", [EXACT_OFF] = "off"};
    for (ExactMode each = 0; each < COUNT_OF(names); each++)
        if (span_is(text, names[each])) {
            *mode = each;
            return true;
        }
    return FAIL(error, "expected auto, all or off, not '%.*s'", SPAN_ARGS(text));
}

bool download_scope_parse(Span text, DownloadScope *scope, Error *error)
{
    static const char *const names[] = {
        [DOWNLOADS_ON] = "on", [DOWNLOADS_LOOPBACK] = "loopback", [DOWNLOADS_OFF] = "off"};
    for (DownloadScope each = 0; each < COUNT_OF(names); each++)
        if (span_is(text, names[each])) {
            *scope = each;
            return true;
        }
    return FAIL(error, "expected on, loopback or off, not '%.*s'", SPAN_ARGS(text));
}

Span module_list_take(Span *list)
{
    Span name =
        span_trim(span_split(list, span_find(*list, ',') < span_find(*list, ';') ? ',' : ';'));
    return span_ends_with(name, SPAN(".dll")) ? span_make(name.data, name.size - strlen(".dll"))
                                              : name;
}

/* The runtime ignores case in the names of assemblies. */
bool module_list_has(ModuleList list, Span assembly)
{
    for (Span rest = span_of(list ? list : ""); rest.size;)
        if (span_equal_in_any_case(module_list_take(&rest), assembly))
            return true;
    return list && !*list;
}
