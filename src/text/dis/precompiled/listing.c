/* A method's machine code, split into runs by the IL that each run implements. */
#include "arch/architecture.h"
#include "format/il/body.h"
#include "syntax/precompiled/identity.h"
#include "syntax/precompiled/names.h"
#include "text/dis/instruction.h"
#include "text/dis/precompiled/shown.h"

enum {
    /* Optimised code revisits the same IL, and a damaged map could do so endlessly. */
    MOST_REPEATS = 64
};

typedef struct CodeListing {
    DisplayedImage *shown;
    const Architecture *architecture;
    json_t *runs, *machine; /* `machine` lists the last run's instructions. */
    R2rBounds bounds;
    size_t next_bound;

    /* All empty if the method's assembly is not found. */
    MethodBody body;
    size_t il_lines;
    bool *starts_run; /* By IL offset. */
    Speller speller;
    VECTOR(Span) arguments;
    Buffer text;
    Arena arena;
} CodeListing;

static void listing_deinit(CodeListing *listing)
{
    vector_deinit(&listing->bounds);
    method_body_deinit(&listing->body);
    speller_deinit(&listing->speller);
    vector_deinit(&listing->arguments);
    buffer_deinit(&listing->text);
    arena_deinit(&listing->arena);
}

static void name_arguments(CodeListing *listing, const Metadata *metadata, uint32_t row)
{
    CallShape shape = signature_call_shape(metadata_blob(metadata, METHOD_SIGNATURE, row));
    for (uint32_t i = 0; i < shape.arguments; i++) {
        uint32_t sequence = i + !shape.has_this;
        uint32_t parameter = sequence ? metadata_parameter(metadata, row, sequence) : 0;
        VECTOR_PUSH(&listing->arguments, metadata_string(metadata, PARAM_NAME, parameter));
    }
}

static bool read_il(CodeListing *listing, R2rMethod method, Error *error)
{
    R2rImage *image = listing->shown->code;
    const Module *module = shown_source(listing->shown, r2r_method_assembly(image, method))->module;
    uint32_t row = module ? r2r_method_row(image, method, &module->metadata) : 0;
    if (!row || !module_body_bytes(module, row).size)
        return true;
    const Metadata *metadata = &module->metadata;
    speller_init(&listing->speller, metadata);
    speller_enter(&listing->speller, metadata_list_owner(metadata, TYPE_DEF_METHODS, row), row);
    name_arguments(listing, metadata, row);
    return method_body_read(&listing->body, module_body_bytes(module, row), error) ||
           FAIL_WITHIN(error, "method 0x%08x", token_make(TABLE_METHOD, row));
}

static void read_bounds(CodeListing *listing, const R2rCode *code)
{
    r2r_bounds(listing->shown->code, code, &listing->bounds);
    VECTOR_REMOVE_IF(bound, &listing->bounds, bound->is_call);
    listing->starts_run = ARENA_NEW(&listing->arena, bool, listing->body.code.size + 1);
    VECTOR_EACH (bound, &listing->bounds)
        if (bound->il_offset < listing->body.code.size)
            listing->starts_run[bound->il_offset] = true;
}

static void add_il(CodeListing *listing, json_t *list, uint32_t start)
{
    InstructionStyle style = {.names = {.arguments = listing->arguments.items,
                                        .argument_count = listing->arguments.count}};
    Cursor code = cursor_at(listing->body.code, start);
    Instruction instruction;
    Error ignored;
    while (cursor_remaining(&code) && (code.offset == start || !listing->starts_run[code.offset]) &&
           listing->il_lines++ < MOST_REPEATS * listing->body.code.size &&
           instruction_decode(&code, &instruction, &ignored)) {
        listing->text.size = 0;
        listing->speller.failed = false;
        spell_instruction(&listing->speller, &listing->text, &instruction, &style);
        json_t *line = json_add_object(list);
        json_put_number(line, "offset", instruction.offset);
        json_put_text(line, "text", buffer_span(&listing->text));
    }
}

static void start_run(CodeListing *listing, const char *origin, uint32_t il_offset)
{
    json_t *run = json_add_object(listing->runs);
    json_put_string(run, "origin", origin);
    if (il_offset < NATIVE_EPILOG)
        json_put_number(run, "ilOffset", il_offset);
    add_il(listing, json_put_list(run, "il"), il_offset);
    listing->machine = json_put_list(run, "machine");
}

static const char *origin_of(uint32_t il_offset)
{
    return il_offset == NATIVE_PROLOG     ? "prolog"
           : il_offset == NATIVE_EPILOG   ? "epilog"
           : il_offset == NATIVE_UNMAPPED ? "no IL"
                                          : "IL";
}

static void start_runs_up_to(CodeListing *listing, uint32_t offset)
{
    const R2rBound *bounds = listing->bounds.items;
    for (size_t i; (i = listing->next_bound) < listing->bounds.count && bounds[i].offset <= offset;
         listing->next_bound++)
        if (!i || bounds[i].il_offset != bounds[i - 1].il_offset)
            start_run(listing, origin_of(bounds[i].il_offset), bounds[i].il_offset);
    if (!listing->machine)
        start_run(listing, origin_of(NATIVE_UNMAPPED), NATIVE_UNMAPPED);
}

static void name_target(void *image, Buffer *text, uint64_t address, bool is_cell)
{
    (void)is_cell;
    if (address <= UINT32_MAX)
        r2r_name_address(image, text, (uint32_t)address);
}

/* The native-to-IL map numbers a cold part as if it directly followed the hot part. */
static void add_machine_code(CodeListing *listing, uint32_t rva, uint32_t size, uint32_t preceding)
{
    R2rImage *image = listing->shown->code;
    Span bytes = span_make(image_from_rva(&image->pe, rva).data, size);
    for (uint32_t offset = 0, length; offset < size; offset += length) {
        start_runs_up_to(listing, preceding + offset);
        listing->text.size = 0;
        length = listing->architecture->spell_instruction(&listing->text, bytes, rva, offset,
                                                          &(AddressNamer){name_target, image});
        json_t *line = json_add_object(listing->machine);
        json_put_number(line, "rva", rva + offset);
        json_put_number(line, "offset", offset);
        json_put_number(line, "size", length);
        json_put_text(line, "text", buffer_span(&listing->text));
        if (preceding)
            json_put_flag(line, "cold", true);
    }
}

bool put_listing(DisplayedImage *shown, json_t *object, const R2rCode *code, Error *error)
{
    const Architecture *architecture = architecture_of_machine(shown->code->target.machine);
    if (!architecture)
        return FAIL(error, "its machine code is for %s, and ilk shows only that of x64 and arm64",
                    shown->code->target.cpu);
    if (!architecture_prepare_spelling(architecture, error))
        return false;
    CLEANUP(listing_deinit)
    CodeListing listing = {shown, architecture, .runs = json_put_list(object, "runs")};
    if (!read_il(&listing, code->method, error))
        return false;
    read_bounds(&listing, code);
    if (listing.body.code.size && !listing.starts_run[0])
        start_run(&listing, "unplaced IL", 0);
    listing.machine = NULL;
    add_machine_code(&listing, code->rva, code->size, 0);
    add_machine_code(&listing, code->cold_rva, code->cold_size, code->size);
    start_runs_up_to(&listing, UINT32_MAX);
    return true;
}
