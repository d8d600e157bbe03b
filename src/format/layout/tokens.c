#include "format/layout/tokens.h"

#include "base/digest.h"
#include "base/varint.h"
#include "format/il/body.h"
#include "format/il/opcode.h"

/* A key column keeps the original's token, since a choice there would change the table's order. */
static bool has_choices(Column column)
{
    const ColumnInfo *info = &schema_columns[column];
    return info->kind == KIND_CODED && !info->is_key;
}

static uint64_t parameter_key(Token method, uint32_t sequence)
{
    return (uint64_t)token_row(method) << 32 | sequence;
}

/* Recording. */

static void record_names(Layout *layout, const Metadata *metadata, Column name)
{
    CLEANUP(vector_deinit) SortItems keys = {0};
    ROWS_EACH (row, metadata_all(metadata, schema_columns[name].table))
        VECTOR_PUSH(&keys,
                    (SortItem){hash_bytes(0, metadata_string(metadata, name, row)), row - 1});
    key_list_record(&layout->keys, &keys);
    for (size_t i = 1; i < keys.count; i++)
        layout->is_in_doubt |= keys.items[i - 1].key == keys.items[i].key;
}

static bool is_blank(const Metadata *metadata, uint32_t parameter)
{
    uint32_t name = metadata_number(metadata, PARAM_NAME, parameter);
    return (!name || !span_at(metadata->strings, name)) &&
           !metadata_number(metadata, PARAM_FLAGS, parameter) &&
           !metadata_find_first(metadata, CUSTOM_ATTRIBUTE_PARENT,
                                token_make(TABLE_PARAM, parameter));
}

static void record_blank_parameters(Layout *layout, const Metadata *metadata)
{
    uint32_t previous = 0;
    ROWS_EACH (parameter, metadata_all(metadata, TABLE_PARAM)) {
        if (!is_blank(metadata, parameter))
            continue;
        uint32_t method = metadata_list_owner(metadata, METHOD_PARAMS, parameter);
        put_number(&layout->blank_parameters, step_between(previous, method));
        put_number(&layout->blank_parameters, metadata_number(metadata, PARAM_SEQUENCE, parameter));
        previous = method;
    }
}

static void record_choices_in_body(Buffer *choices, const MethodBody *body, Duplicates *duplicates)
{
    Cursor code = cursor_over(body->code);
    Instruction instruction;
    Error ignored;
    while (cursor_remaining(&code) && instruction_decode(&code, &instruction, &ignored))
        if (operand_is_token(instruction.info->operand))
            duplicates_record_use(duplicates, choices, (Token)instruction.operand);
    duplicates_record_use(duplicates, choices, body->locals);
    VECTOR_EACH (clause, &body->clauses)
        duplicates_record_use(duplicates, choices, clause->caught);
}

static void record_choices(Layout *layout, const Module *module, Duplicates *duplicates)
{
    const Metadata *metadata = &module->metadata;
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    ROWS_EACH (method, metadata_all(metadata, TABLE_METHOD)) {
        Span bytes = module_body_bytes(module, method);
        if (bytes.size && method_body_read(&body, bytes, &ignored))
            record_choices_in_body(&layout->choices_in_code, &body, duplicates);
    }
    for (Column column = 0; column < COLUMN_COUNT; column++)
        for (uint32_t row = 1; has_choices(column) && row <= metadata->columns[column].rows; row++)
            duplicates_record_use(duplicates, &layout->choices_in_tables,
                                  metadata_token(metadata, column, row));
}

void tokens_record(Layout *layout, const Module *module, const Usage *usage, bool has_pins)
{
    CLEANUP(duplicates_deinit) Duplicates duplicates = {0};
    row_slots_record(layout, usage, &duplicates, has_pins);
    string_slots_record(layout, usage, &duplicates);
    record_names(layout, &module->metadata, ASSEMBLY_REF_NAME);
    record_names(layout, &module->metadata, MODULE_REF_NAME);
    record_blank_parameters(layout, &module->metadata);
    if (duplicates.groups.count)
        record_choices(layout, module, &duplicates);
}

/* Applying. */

static uint32_t place_row(void *context, Table table, const uint32_t *cells)
{
    return row_slots_take(&((TokenKeeper *)context)->rows, table, cells);
}

static uint32_t place_string(void *context, Span units)
{
    return string_slots_take(&((TokenKeeper *)context)->strings, units);
}

static void read_blank_parameters(TokenKeeper *keeper)
{
    Cursor input = cursor_over(buffer_span(&keeper->layout->blank_parameters));
    for (uint32_t method = 0; cursor_remaining(&input);) {
        method = after_step(method, take_number(&input));
        uint64_t key = parameter_key(method, take_at_most(&input, UINT16_MAX));
        map_put(&keeper->blank_parameters, MAP_KEY(key), true);
    }
}

void token_keeper_init(TokenKeeper *keeper, const Layout *layout, Builder *builder, bool has_pins)
{
    *keeper = (TokenKeeper){layout,
                            {place_row, place_string, keeper},
                            .choices_in_code = cursor_over(buffer_span(&layout->choices_in_code))};
    Cursor keys = cursor_over(buffer_span(&layout->keys));
    row_slots_init(&keeper->rows, builder, &keys, &keeper->duplicates, has_pins);
    string_slots_init(&keeper->strings, builder, &keys, buffer_span(&layout->user_strings),
                      &keeper->duplicates);
    key_list_init(&keeper->assemblies, &keys);
    key_list_init(&keeper->modules, &keys);
    read_blank_parameters(keeper);
    builder->placer = &keeper->placer;
}

void token_keeper_deinit(TokenKeeper *keeper)
{
    duplicates_deinit(&keeper->duplicates);
    row_slots_deinit(&keeper->rows);
    string_slots_deinit(&keeper->strings);
    key_list_deinit(&keeper->assemblies);
    key_list_deinit(&keeper->modules);
    map_deinit(&keeper->blank_parameters);
}

bool token_keeper_defers(const TokenKeeper *keeper, Table table, Span name, size_t declared)
{
    const KeyList *known = table == TABLE_ASSEMBLY_REF ? &keeper->assemblies : &keeper->modules;
    return known->count && declared > known->count && !key_list_find(known, hash_bytes(0, name));
}

bool token_keeper_has_blank_parameter(const TokenKeeper *keeper, Token method, uint32_t sequence)
{
    uint64_t key = parameter_key(method, sequence);
    return map_get(&keeper->blank_parameters, MAP_KEY(key));
}

void token_keeper_fill_slots(TokenKeeper *keeper)
{
    if (keeper->layout)
        row_slots_fill_rest(&keeper->rows, buffer_span(&keeper->layout->unused_rows));
}

void token_keeper_choose_in_tables(TokenKeeper *keeper)
{
    if (!keeper->duplicates.groups.count)
        return;
    Builder *builder = keeper->rows.builder;
    Cursor choices = cursor_over(buffer_span(&keeper->layout->choices_in_tables));
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        uint32_t rows = has_choices(column) ? builder->rows[schema_columns[column].table] : 0;
        for (uint32_t row = 1; row <= rows; row++) {
            uint32_t *cell = builder_cell(builder, column, row);
            *cell = duplicates_choose(&keeper->duplicates, &choices, *cell);
        }
    }
}
