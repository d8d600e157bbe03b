/* Iterators and async methods: which MoveNext belongs to which kickoff method, where it awaits, and
 * the scopes of the locals that C# has hoisted into fields. scopes.c has those of VB. */
#include "base/unicode.h"
#include "format/pdb/windows/converter.h"

/* The key of a state machine is the row of the class around it, and its name without the arity. */
static void start_key(Converter *converter, uint32_t enclosing)
{
    buffer_u32(&converter->blob, enclosing);
}

static uint32_t class_of(const Converter *converter, const ConvertedMethod *method)
{
    return metadata_list_owner(&converter->module->metadata, TYPE_DEF_METHODS, method->row);
}

static void index_move_next(Converter *converter, ConvertedMethod *method, Map *machines)
{
    const Metadata *metadata = &converter->module->metadata;
    Effort *effort = &converter->streams.effort;
    Span name = metadata_string(metadata, METHOD_NAME, method->row);
    effort_spend(effort, name.size);
    if (!span_is(name, "MoveNext"))
        return;
    uint32_t type = class_of(converter, method);
    name = metadata_string(metadata, TYPE_DEF_NAME, type);
    effort_spend(effort, name.size);
    start_key(converter, metadata_enclosing_type(metadata, type));
    buffer_add(&converter->blob, span_split(&name, '`'));
    map_insert(machines, converter_take_blob(converter))->pointer = method;
}

static ConvertedMethod *find_move_next(Converter *converter, const ConvertedMethod *kickoff,
                                       const Map *machines)
{
    Cursor record = cursor_over(kickoff->custom.records[CUSTOM_STATE_MACHINE]);
    if (!cursor_remaining(&record))
        return NULL;
    start_key(converter, class_of(converter, kickoff));
    utf16_to_utf8(&converter->blob, take_wide_string(&record));
    Span key = converter_take_blob(converter);
    key.size = sizeof(uint32_t) + span_find(span_skip(key, sizeof(uint32_t)), '`');
    return map_get_pointer(machines, key);
}

/* Neither method may be in two pairs. `paired` holds the kickoff methods so far. */
static void pair(Converter *converter, Token kickoff, ConvertedMethod *move_next, Map *paired)
{
    if (!move_next || move_next->kickoff || token_table(kickoff) != TABLE_METHOD ||
        !metadata_has(&converter->module->metadata, kickoff) ||
        map_insert(paired, MAP_KEY(kickoff))->value++)
        return;
    move_next->kickoff = token_row(kickoff);
    if (converter->methods[move_next->kickoff])
        converter->methods[move_next->kickoff]->move_next = move_next->row;
    ADD_ROW(&converter->pdb, TABLE_STATE_MACHINE, move_next->procedure->token, kickoff);
}

/* An async MoveNext names its kickoff method. For an iterator, only the kickoff method knows. */
void convert_state_machines(Converter *converter)
{
    CLEANUP(map_deinit) Map machines = {0}, paired = {0};
    METHODS_EACH (method, converter) {
        Cursor async_info = cursor_over(method->procedure->async_info);
        pair(converter, cursor_u32(&async_info), method, &paired);
        if (effort_is_left(&converter->streams.effort))
            index_move_next(converter, method, &machines);
    }
    METHODS_EACH (method, converter)
        pair(converter, method->procedure->token, find_move_next(converter, method, &machines),
             &paired);
}

/* Without a catch handler its offset is -1, and a Portable PDB stores one more than the offset. */
static bool convert_awaits(Converter *converter, const ConvertedMethod *method)
{
    Cursor info = cursor_at(method->procedure->async_info, sizeof(Token));
    buffer_u32(&converter->blob, cursor_u32(&info) + 1);
    for (uint32_t count = cursor_u32(&info); count && !info.failed; count--) {
        buffer_u32(&converter->blob, cursor_u32(&info));
        cursor_skip(&info, sizeof(Token)); /* The method that resumes, which is this one. */
        buffer_u32(&converter->blob, cursor_u32(&info));
        buffer_compressed(&converter->blob, method->row);
    }
    converter_add_record(converter, method->procedure->token, GUID_ASYNC_STEPPING,
                         converter_take_blob(converter));
    return !info.failed;
}

/* A scope is its first and its last byte. Two zeros stand for a field that is no user's local. */
static bool convert_hoisted_scopes(Converter *converter, const ConvertedMethod *method)
{
    Cursor record = cursor_over(method->custom.records[CUSTOM_HOISTED_SCOPES]);
    for (uint32_t count = cursor_u32(&record); count && !record.failed; count--) {
        uint32_t first = cursor_u32(&record), last = cursor_u32(&record);
        buffer_u32(&converter->blob, first);
        buffer_u32(&converter->blob, last && last >= first ? last - first + 1 : 0);
    }
    converter_add_record(converter, method->procedure->token, GUID_HOISTED_SCOPES,
                         converter_take_blob(converter));
    return !record.failed;
}

bool convert_stepping(Converter *converter, const ConvertedMethod *method)
{
    return (!method->procedure->async_info.size || convert_awaits(converter, method)) &&
           (!method->custom.records[CUSTOM_HOISTED_SCOPES].size ||
            convert_hoisted_scopes(converter, method));
}
