/* The tools, called on memory. Their files are named in a folder that does not exist. */
#include "unit.h"

#include "inline/inline.h"
#include "text/asm/assemble.h"
#include "text/dis/disassemble.h"

#define TEXT "unsaved/App.il"
#define PART "unsaved/Part.il"
#define IMAGE "unsaved/App.dll"
#define PDB "unsaved/App.pdb"

#define HEAD ".assembly extern System.Runtime {}\n.assembly App {}\n"
#define ANSWER ".method public static int32 Answer() {\n  ldc.i4.s 42\n  ret\n}\n"
#define UNSOUND ".method static void Unsound() {\n  pop\n  ret\n}\n"

#define MEMORY_FILES(array) (&(MemoryFiles){array, COUNT_OF(array)})

static void add_error(void *lines, const Diagnostic *diagnostic)
{
    if (diagnostic->severity == SEVERITY_ERROR)
        buffer_format(lines, "%s %s %u:%u-%u:%u\n", diagnostic->code, diagnostic->file,
                      diagnostic->start.line, diagnostic->start.column, diagnostic->end.line,
                      diagnostic->end.column);
}

static AssembleOptions options_for(const MemoryFiles *memory)
{
    static const char *const inputs[] = {TEXT, NULL};
    return (AssembleOptions){inputs, .memory = memory, .output = IMAGE, .with_pdb = true};
}

static Product assembled(Span text)
{
    MemoryFile files[] = {{TEXT, text}};
    AssembleOptions options = options_for(MEMORY_FILES(files));
    Product product = {0};
    Error error;
    assert_true(assemble_in_memory(&options, &product, (DiagnosticSink){0}, &error));
    return product;
}

static bool disassemble_product(const Product *product, Sink sink, Error *error)
{
    MemoryFile files[] = {{IMAGE, buffer_span(&product->image)}, {PDB, buffer_span(&product->pdb)}};
    return disassemble(&(DisassembleOptions){IMAGE, MEMORY_FILES(files), .sink = sink}, error);
}

static void assert_disassembly_has(const Product *product, const char *part)
{
    CLEANUP(buffer_deinit) Buffer text = {0};
    Error error;
    assert_true(disassemble_product(product, sink_to_buffer(&text), &error));
    assert_non_null(strstr(buffer_string(&text), part));
}

static void text_goes_to_an_image_and_back(void **state)
{
    (void)state;
    CLEANUP(product_deinit) Product product = assembled(SPAN(HEAD ANSWER));
    assert_disassembly_has(&product, "Answer()");
    assert_disassembly_has(&product, ".line 4,4");
    assert_false(file_exists("unsaved"));
}

/* The assembler gives the pages of a large file back to the system, which would zero a caller's. */
static void a_large_text_is_left_as_it_was(void **state)
{
    (void)state;
    CLEANUP(buffer_deinit) Buffer text = {0}, copy = {0};
    buffer_text(&text, HEAD);
    buffer_fill(&text, '\n', 5 << 20);
    buffer_text(&text, ANSWER);
    buffer_add(&copy, buffer_span(&text));
    Product product = assembled(buffer_span(&text));
    product_deinit(&product);
    assert_true(span_equal(buffer_span(&text), buffer_span(&copy)));
}

static void diagnostics_have_a_file_and_a_range(void **state)
{
    (void)state;
    MemoryFile files[] = {
        {TEXT, SPAN(HEAD "#include \"Part.il\"\n.method static void M() { br nowhere }\n")},
        {PART, SPAN(".method static void N() {\n  /* \xC3\xA9 */ 'caf\xC3\xA9' }\n")},
    };
    AssembleOptions options = options_for(MEMORY_FILES(files));
    CLEANUP(product_deinit) Product product = {0};
    CLEANUP(buffer_deinit) Buffer lines = {0};
    Error error;
    assert_false(
        assemble_in_memory(&options, &product, (DiagnosticSink){add_error, &lines}, &error));
    assert_int_equal(error.code, ERROR_DIAGNOSED);
    assert_string_equal(buffer_string(&lines),
                        "ILK0001 " PART " 2:11-2:17\nILK0001 " TEXT " 4:30-4:37\n");
}

static void assert_one_finding(const CheckReport *report, uint32_t line)
{
    assert_int_equal(report->findings.count, 1);
    assert_non_null(strstr(report->findings.items[0].file, "App.il"));
    TextPosition range[] = {{line, 3}, {line, 6}};
    assert_memory_equal(&report->findings.items[0].start, &range[0], sizeof range[0]);
    assert_memory_equal(&report->findings.items[0].end, &range[1], sizeof range[1]);
}

static void unsaved_text_is_checked(void **state)
{
    (void)state;
    MemoryFile files[] = {{TEXT, SPAN(HEAD UNSOUND)}};
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(check_report_deinit) CheckReport report = {0};
    CLEANUP(product_deinit) Product product = {0};
    AssembleOptions options = options_for(MEMORY_FILES(files));
    options.references = references;
    options.check = &report;
    Error error;
    assert_false(assemble_in_memory(&options, &product, (DiagnosticSink){0}, &error));
    assert_int_equal(error.code, ERROR_DIAGNOSED);
    assert_one_finding(&report, 4);
}

static void an_image_is_checked_with_its_lines(void **state)
{
    (void)state;
    CLEANUP(product_deinit) Product product = assembled(SPAN(HEAD ANSWER UNSOUND));
    MemoryFile files[] = {{IMAGE, buffer_span(&product.image)}, {PDB, buffer_span(&product.pdb)}};
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(check_report_deinit) CheckReport report = {0};
    Error error;
    assert_true(check_file(MEMORY_FILES(files), IMAGE, references, &report, &error));
    assert_one_finding(&report, 8);
}

static void a_file_is_linked_into_an_image(void **state)
{
    (void)state;
    CLEANUP(product_deinit) Product before = assembled(SPAN(HEAD ANSWER)), after = {0};
    MemoryFile files[] = {{IMAGE, buffer_span(&before.image)},
                          {PDB, buffer_span(&before.pdb)},
                          {PART, SPAN(".class public Linked {}\n")}};
    CLEANUP(references_release) References *references = references_create();
    CLEANUP(inline_request_deinit)
    InlineRequest request = {IMAGE, MEMORY_FILES(files), &after, .references = references};
    VECTOR_PUSH(&request.linked, PART);
    InlineOutcome outcome;
    Error error;
    assert_true(inline_weave(&request, &outcome, (DiagnosticSink){0}, &error));
    assert_int_equal(outcome.linked, 1);
    assert_disassembly_has(&after, "Answer()");
    assert_disassembly_has(&after, "Linked");
}

static bool refuse(void *context, Span bytes, Error *error)
{
    (void)context, (void)bytes;
    return FAIL_AS(ERROR_SYSTEM, error, "the sink is full");
}

static void errors_have_codes(void **state)
{
    (void)state;
    CLEANUP(product_deinit) Product product = assembled(SPAN(HEAD ANSWER));
    Sink full = {refuse, NULL};
    Error error;
    assert_false(disassemble_product(&product, full, &error));
    assert_int_equal(error.code, ERROR_SYSTEM);
    product.image.data[0] = 0;
    assert_false(disassemble_product(&product, full, &error));
    assert_int_equal(error.code, ERROR_NOT_AN_ASSEMBLY);
    assert_false(disassemble(&(DisassembleOptions){IMAGE, .sink = full}, &error));
    assert_int_equal(error.code, ERROR_NO_SUCH_FILE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_goes_to_an_image_and_back),
        cmocka_unit_test(a_large_text_is_left_as_it_was),
        cmocka_unit_test(diagnostics_have_a_file_and_a_range),
        cmocka_unit_test(unsaved_text_is_checked),
        cmocka_unit_test(an_image_is_checked_with_its_lines),
        cmocka_unit_test(a_file_is_linked_into_an_image),
        cmocka_unit_test(errors_have_codes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
