/* A method's body: its instructions, with the marks that stand between them. */
#include "analysis/typing/stack_text.h"
#include "format/metadata/flags.h"
#include "syntax/literal.h"
#include "text/dis/parts.h"

enum {
    STACK_COMMENT_COLUMN = 48
};

/* A byte that starts no instruction is written with `.emitbyte`. */
ALWAYS_INLINE void decode_next(Printer *printer, Cursor *code, Instruction *instruction)
{
    static const OpcodeInfo raw_byte = {PADDED_MNEMONIC(".emitbyte"), .operand = OPERAND_UINT8};
    uint32_t offset = (uint32_t)code->offset;
    if (instruction_read(code, instruction))
        return;
    printer->losses[LOSS_RAW_BYTES]++;
    printer->method.has_junk = true;
    *code = cursor_at(code->bytes, offset);
    uint8_t byte = cursor_u8(code);
    *instruction = (Instruction){offset, offset + 1, .info = &raw_byte, .operand = byte};
}

static bool calls_junk(Printer *printer, const Instruction *instruction)
{
    const OpcodeInfo *info = instruction->info;
    Token callee = (Token)instruction->operand;
    return info->flow == FLOW_CALL && !(speller_can_spell(&printer->speller, callee) &&
                                        token_fits(&printer->speller, info->operand, callee));
}

/* Has no branch on the condition, which the processor could not predict. */
ALWAYS_INLINE void push_if(Numbers *numbers, uint32_t number, bool condition)
{
    VECTOR_PUSH(numbers, number);
    numbers->count -= !condition;
}

static void decode_instructions(Printer *printer)
{
    MethodState *method = &printer->method;
    size_t size = method->body.code.size;
    VECTOR_RESERVE(&method->labelled, size + 1);
    memset(method->labelled.items, false, size);
    method->labelled.items[size] = true;
    method->instructions.count = method->branches.count = method->token_users.count = 0;
    for (Cursor code = cursor_over(method->body.code); cursor_remaining(&code);) {
        method->labelled.items[code.offset] = true;
        uint32_t index = (uint32_t)method->instructions.count;
        VECTOR_RESERVE(&method->instructions, index + 1);
        Instruction *instruction = &method->instructions.items[method->instructions.count++];
        decode_next(printer, &code, instruction);
        push_if(&method->branches, index, instruction->info->flow >= FLOW_FORK);
        push_if(&method->token_users, index, operand_is_token(instruction->info->operand));
    }
}

static void inspect_token(Printer *printer, const Instruction *instruction)
{
    Token token = (Token)instruction->operand;
    if (instruction->info->operand == OPERAND_STRING) {
        usage_mark(&printer->subject->usage, token_make(TABLE_USER_STRING, token_row(token)));
        return;
    }
    printer->method.has_junk |= calls_junk(printer, instruction);
    speller_prefetch_text(&printer->speller, token);
}

static bool decode(Printer *printer, Span bytes)
{
    MethodState *method = &printer->method;
    Error unreadable;
    if (!method_body_read(&method->body, bytes, &unreadable))
        return false;
    method->has_junk = false;
    if (printer->options->with_stack)
        typing_run(&method->typing, method->row, bytes);
    decode_instructions(printer);
    VECTOR_EACH (index, &method->token_users)
        speller_prefetch(&printer->speller, (Token)method->instructions.items[*index].operand);
    VECTOR_EACH (index, &method->token_users)
        inspect_token(printer, &method->instructions.items[*index]);
    usage_mark(&printer->subject->usage, method->body.locals);
    return true;
}

static bool is_within_instruction(const MethodState *method, int64_t offset)
{
    return (uint64_t)offset < method->body.code.size && !method->labelled.items[offset];
}

/* Whether control can jump into the middle of an instruction. The assembler could not measure the
 * stack on such a path as we do, since it has no tokens yet. */
static bool enters_an_instruction(const MethodState *method)
{
    VECTOR_EACH (index, &method->branches) {
        const Instruction *branch = &method->instructions.items[*index];
        for (uint32_t i = 0; i < instruction_target_count(branch); i++)
            if (is_within_instruction(method, instruction_target(branch, i)))
                return true;
    }
    VECTOR_EACH (clause, &method->body.clauses)
        if (is_within_instruction(method, clause->handler_start) ||
            is_within_instruction(method, clause->filter_start))
            return true;
    return false;
}

static bool stack_may_be_low(MethodState *method)
{
    const MethodBody *body = &method->body;
    return method->has_junk || enters_an_instruction(method) ||
           (!stack_meter_surely_fits(&method->meter, body, method->instructions.items,
                                     method->instructions.count) &&
            stack_meter_measure(&method->meter, body) > body->max_stack);
}

static void print_code_size(Printer *printer)
{
    size_t size = printer->method.body.code.size;
    if (printer->options->with_bytes) {
        start_line(printer, "// Method begins at RVA ");
        buffer_format(printer->text, "0x%x\n",
                      metadata_number(printer->metadata, METHOD_RVA, printer->method.row));
    }
    start_line(printer, "// Code size       ");
    buffer_decimal(printer->text, (int64_t)size);
    print(printer, " (0x");
    buffer_hex(printer->text, size, 1);
    print(printer, ")\n");
}

static void print_code_header(Printer *printer)
{
    MethodState *method = &printer->method;
    const MethodBody *body = &method->body;
    if (!printer->options->diffable && !printer->options->is_terse)
        print_code_size(printer);
    start_line(printer, ".maxstack  ");
    buffer_decimal(printer->text, body->max_stack);
    end_line(printer);
    if (stack_may_be_low(method))
        print_note(printer, NOTE_LOW_STACK);
    if (body->init_locals && !body->locals && method_body_allocates(body))
        print_line(printer, ".zeroinit");
    print_locals(printer);
}

static int compare_marks(const void *a, const void *b)
{
    const Mark *first = a, *second = b;
    return first->offset != second->offset ? COMPARE(first->offset, second->offset)
                                           : COMPARE(first->phase, second->phase);
}

/* Prints the marks from index `next` that belong at or before `offset`. Returns the next index. */
static size_t print_marks(Printer *printer, size_t next, uint32_t offset)
{
    const MethodState *method = &printer->method;
    for (; next < method->marks.count && method->marks.items[next].offset <= offset; next++) {
        const Mark *mark = &method->marks.items[next];
        printer->indent += mark->indent_before;
        Span lines = span_skip(span_make(method->mark_text.data, mark->end), mark->start);
        while (lines.size) {
            start_line(printer, "");
            buffer_add(printer->text, span_split(&lines, '\n'));
            end_line(printer);
        }
        printer->indent += mark->indent_after;
    }
    return next;
}

static bool leads_to(const Instruction *instruction, size_t offset)
{
    for (uint32_t i = 0; i < instruction_target_count(instruction); i++)
        if (instruction_target(instruction, i) == (int64_t)offset)
            return true;
    return false;
}

/* Prints the stack as a comment. Code after a fault has no inferred types. */
static void print_stack(Printer *printer, uint32_t offset)
{
    const Typing *typing = &printer->method.typing;
    const TypedInstruction *typed = typing_at(typing, offset);
    size_t column = buffer_last_line(printer->text).size;
    buffer_spaces(printer->text, STACK_COMMENT_COLUMN - MINIMUM(column, STACK_COMMENT_COLUMN));
    print(printer, " // ");
    if (typed && typed->is_reachable)
        spell_stack(&printer->speller, printer->text, typed->before);
    else
        print(printer, typing->faults.count ? "not typed" : "unreachable");
}

static void print_instructions(Printer *printer, bool needs_end_label)
{
    MethodState *method = &printer->method;
    const InstructionStyle *style = &method->style;
    VECTOR_SORT(&method->marks, compare_marks);
    size_t next_mark = 0;
    VECTOR_EACH (instruction, &method->instructions) {
        if (!printer_has_room(printer))
            return;
        if (next_mark < method->marks.count)
            next_mark = print_marks(printer, next_mark, instruction->offset);
        if (!printer->options->is_terse)
            start_line(printer, "");
        spell_instruction(&printer->speller, printer->text, instruction, style);
        if (printer->options->with_stack)
            print_stack(printer, instruction->offset);
        end_line(printer);
        if (instruction->info->flow < FLOW_FORK)
            continue;
        needs_end_label |= leads_to(instruction, style->code_size);
        if (instruction->end < style->code_size && !printer->options->is_terse)
            end_line(printer);
    }
    print_marks(printer, next_mark, UINT32_MAX);
    if (style->label_numbers ? style->label_numbers[style->code_size] : needs_end_label) {
        start_line(printer, "");
        spell_label(printer->text, (uint32_t)style->code_size, style);
        print(printer, ":\n");
    }
}

/* Numbers the offsets that something refers to: by their order, or else each after itself. */
static const uint32_t *number_labels(MethodState *method, bool for_clauses, bool by_order)
{
    size_t size = method->body.code.size;
    uint32_t *numbers = ARENA_NEW(&method->arena, uint32_t, size + 1), count = 0;
    VECTOR_EACH (index, &method->branches) {
        const Instruction *branch = &method->instructions.items[*index];
        for (uint32_t i = 0; i < instruction_target_count(branch); i++) {
            uint64_t target = (uint64_t)instruction_target(branch, i);
            if (target <= size)
                numbers[target] = (uint32_t)target + 1;
        }
    }
    VECTOR_EACH (clause, &method->body.clauses) {
        const uint32_t offsets[] = {clause->try_start, clause->try_end, clause->filter_start,
                                    clause->handler_start, clause->handler_end};
        for (size_t i = 0; for_clauses && i < COUNT_OF(offsets); i++)
            numbers[MINIMUM(offsets[i], size)] = (uint32_t)MINIMUM(offsets[i], size) + 1;
    }
    for (size_t offset = 0; by_order && offset <= size; offset++)
        numbers[offset] = numbers[offset] ? ++count : 0;
    return numbers;
}

static void choose_style(Printer *printer, bool in_blocks)
{
    MethodState *method = &printer->method;
    method->style = (InstructionStyle){
        {method->argument_names.items, method->argument_names.count, method->local_names.items,
         method->local_names.count},
        method->labelled.items,
        method->body.code.size,
        printer->options->diffable || printer->options->is_terse
            ? number_labels(method, !in_blocks, printer->options->diffable)
            : NULL,
        printer->options->with_bytes,
    };
}

static void print_body(Printer *printer)
{
    MethodState *method = &printer->method;
    method->marks.count = method->mark_text.size = 0;
    print_code_header(printer);
    bool in_blocks = !method->body.clauses.count ||
                     (!printer->options->with_raw_handlers && mark_handler_blocks(printer));
    choose_style(printer, in_blocks);
    if (printer->subject->prints_pdb) {
        mark_scopes(printer);
        mark_state_machine(printer);
    }
    mark_lines(printer);
    if (speller_is_full(&printer->speller, &method->mark_text))
        printer_fail(printer, TOO_MUCH_TEXT);
    print_instructions(printer, !in_blocks);
    if (!in_blocks)
        print_handler_clauses(printer);
}

/* An undecodable body is assumed to reach the next known boundary. Trailing zeros are dropped,
 * since the assembler pads the body. */
static void print_raw_body(Printer *printer, Span bytes)
{
    uint32_t address = metadata_number(printer->metadata, METHOD_RVA, printer->method.row);
    printer->losses[LOSS_RAW_BODIES]++;
    if (!bytes.size) {
        PRINT_NOTE(printer, NOTE_RAW_BODY, "0x%x", MAXIMUM(address, FAR_BEYOND_ANY_FILE));
        return;
    }
    uint32_t room = room_at(printer->subject, address);
    CLEANUP(buffer_deinit) Buffer kept = {0};
    buffer_add(&kept, span_make(bytes.data, MINIMUM(bytes.size, room)));
    method_body_keep_unreadable(&kept);
    while (kept.size && !kept.data[kept.size - 1])
        kept.size--;
    start_note(printer, NOTE_RAW_BODY);
    print(printer, " ");
    spell_bytes(printer->text, buffer_span(&kept));
    end_line(printer);
}

void print_code(Printer *printer)
{
    const Metadata *metadata = printer->metadata;
    MethodState *method = &printer->method;
    uint32_t impl_flags = metadata_number(metadata, METHOD_IMPL_FLAGS, method->row);
    Span bytes = module_body_bytes(&printer->subject->module, method->row);
    const MethodBody *printed = NULL;
    bool has_body = metadata_number(metadata, METHOD_RVA, method->row);
    if (!has_body || (impl_flags & IMPL_CODE_TYPE_MASK) == IMPL_NATIVE) {
        printer->native_methods += has_body;
    } else if (decode(printer, bytes)) {
        print_body(printer);
        printed = &method->body;
    } else {
        print_raw_body(printer, bytes);
    }
    if (printer->subject->prints_pdb_link)
        code_layout_add(&printer->code_layout, method->row,
                        metadata_string(metadata, METHOD_NAME, method->row), printed);
}
