/* The command that shows a method's IL, its machine code, or the two interleaved. */
#include "console/command.h"
#include "debug/code_kind/machine_code.h"
#include "debug/modules/disassembly.h"
#include "format/pdb/names.h"

typedef struct MethodListing {
    Session *session;
    Place method;
    uint64_t address;   /* Picks one version of its machine code; or zero. */
    const Frame *frame; /* The selected one, if it is in that method. */
    Disassembly il;
    MachineCode machine;
    SourceLine last_source; /* The one that was last shown. */
} MethodListing;

static void listing_deinit(MethodListing *listing)
{
    disassembly_deinit(&listing->il);
    machine_code_deinit(&listing->machine);
}

static bool find_method(MethodListing *listing, Span text, Error *error)
{
    Session *session = listing->session;
    CLEANUP(arena_deinit) Arena arena = {0};
    Location location = {0};
    listing->method = session_current_place(session);
    if (text.size && !(session_parse_location(session, text, &location, &arena, error) &&
                       session_find_place(session, &location, &listing->method, error)))
        return false;
    listing->address = location.address;
    const Frame *frame = session_selected_frame(session);
    listing->frame = frame && place_same_method(frame->place, listing->method) ? frame : NULL;
    return listing->method.module || FAIL(error, "there is no current method; name one");
}

static bool read_machine_code(MethodListing *listing, Error *error)
{
    return listing->address
               ? machine_code_init_at(&listing->machine, listing->session, listing->address, error)
               : machine_code_init(&listing->machine, listing->session, listing->method, error);
}

static void print_heading(const MethodListing *listing)
{
    CLEANUP(buffer_deinit) Buffer name = {0};
    name_method(&name, debug_module_metadata(listing->method.module), listing->method.method);
    print_line("%s:", buffer_string(&name));
    if (listing->machine.is_rewritten)
        print_line("This is the rewritten code, which keeps the evaluation stack in locals.");
}

static void print_il_line(const MethodListing *listing, const IlLine *line)
{
    const Frame *frame = listing->frame;
    print_line("%s %.*s", view_marker(frame && il_line_holds(line, frame->place.offset)),
               SPAN_ARGS(line->text));
}

/* Prints the source line if it has changed. IL source is skipped, as it would repeat the
 * instruction. */
static void print_new_source(MethodListing *listing, uint32_t offset)
{
    Place place = {listing->method.module, listing->method.method, offset};
    SourceLine line = place_line(place), last = listing->last_source;
    if ((line.line == last.line && line.document == last.document) ||
        !place_has_high_level_source(place))
        return;
    listing->last_source = line;
    Error ignored;
    const SourceText *source =
        session_source(listing->session, line.module, line.document, &ignored);
    if (source)
        view_source_line(source, line.line);
}

static void print_origin(MethodListing *listing, IlRange il)
{
    if (!native_is_il_offset(il.start))
        print_line("   (%s)", il.start == NATIVE_PROLOG   ? "prolog"
                              : il.start == NATIVE_EPILOG ? "epilog"
                                                          : "no IL");
    VECTOR_EACH (line, &listing->il.lines)
        if (il_range_holds(il, line->offset)) {
            print_new_source(listing, line->offset);
            print_il_line(listing, line);
        }
}

static void print_interleaved(MethodListing *listing)
{
    VECTOR_EACH (line, &listing->machine.lines) {
        if (machine_line_starts_run(&listing->machine, line))
            print_origin(listing, line->il);
        view_machine_line(&listing->machine, line, 4);
    }
}

bool command_disassemble(Interpreter *interpreter, Span text, Error *error)
{
    /* An absolute path starts with a slash too. */
    Span rest = text, flag = command_take_word(&rest);
    bool has_machine_code = span_at(flag, 0) == '/' && span_find(flag, ':') == flag.size;
    bool has_il = !span_is(flag, "/n");
    if (has_machine_code && has_il && !span_is(flag, "/m"))
        return FAIL(error, "expected /n or /m, not '%.*s'", SPAN_ARGS(flag));
    CLEANUP(listing_deinit) MethodListing listing = {.session = interpreter->view.session};
    if (!find_method(&listing, has_machine_code ? rest : text, error) ||
        (has_il && !disassembly_init(&listing.il, listing.method, error)) ||
        (has_machine_code && !read_machine_code(&listing, error)))
        return false;
    print_heading(&listing);
    if (!has_machine_code)
        VECTOR_EACH (line, &listing.il.lines)
            print_il_line(&listing, line);
    else if (has_il)
        print_interleaved(&listing);
    else
        VECTOR_EACH (line, &listing.machine.lines)
            view_machine_line(&listing.machine, line, 0);
    return true;
}
