#include "debug/values/method_text.h"

#include "base/path.h"
#include "debug/session/session_private.h"
#include "debug/values/locals.h"
#include "debug/values/text.h"
#include "debug/values/type_text.h"
#include "debug/values/variables.h"
#include "format/metadata/flags.h"
#include "format/pdb/names.h"

static uint32_t written_method(Place place)
{
    uint32_t kickoff = place_kickoff_method(place);
    return kickoff ? kickoff : place.method;
}

static bool has_compiler_attribute(const Metadata *metadata, uint32_t parameter, const char *name)
{
    return metadata_find_attribute(metadata, token_make(TABLE_PARAM, parameter),
                                   "System.Runtime.CompilerServices", name);
}

/* The signature has `ref` for all of these. The Param row tells them apart. */
static const char *by_ref_keyword(const Metadata *metadata, uint32_t parameter)
{
    uint32_t direction = metadata_number(metadata, PARAM_FLAGS, parameter) & (PARAM_IN | PARAM_OUT);
    if (direction == PARAM_OUT)
        return "out ";
    if (has_compiler_attribute(metadata, parameter, "IsReadOnlyAttribute"))
        return "in ";
    return has_compiler_attribute(metadata, parameter, "RequiresLocationAttribute")
               ? "ref readonly "
               : "ref ";
}

/* A local function has parameters without names, for its closures. */
static void spell_parameters(Buffer *text, Arena *arena, Place place, const Generics *generics)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t method = written_method(place);
    TypeList types = signature_of_method(arena, place.module, method, generics).parameters;
    const char *separator = "";
    buffer_char(text, '(');
    for (uint32_t i = 0; i < types.count; i++) {
        uint32_t parameter = metadata_parameter(metadata, method, i + 1);
        Span name = metadata_string(metadata, PARAM_NAME, parameter);
        if (!name.size && place_has_high_level_source(place))
            continue;
        buffer_text(text, separator);
        const Type *type = type_without_by_ref(types.items[i]);
        if (type != types.items[i])
            buffer_text(text, by_ref_keyword(metadata, parameter));
        type_spell(text, type, true);
        buffer_format(text, "%s%.*s", name.size ? " " : "", SPAN_ARGS(name));
        separator = ", ";
    }
    buffer_char(text, ')');
}

void parameters_spell(Buffer *text, Place place)
{
    CLEANUP(arena_deinit) Arena arena = {0};
    Generics generics = generics_by_name(&arena, place.module, written_method(place));
    spell_parameters(text, &arena, place, &generics);
}

/* The generic parameters of the written method, bound to the frame's arguments. A state machine has
 * those of its method's type, followed by those of the method. */
static Generics written_generics(Session *session, const Frame *frame)
{
    Generics actual = frame_generics(session, frame);
    if (!place_kickoff_method(frame->place))
        return actual;
    Generics written =
        generics_by_name(&session->arena, frame->place.module, written_method(frame->place));
    uint32_t of_type = written.of_type.count;
    if (actual.of_type.count == of_type + written.of_method.count) {
        written.of_type.items = actual.of_type.items;
        written.of_method.items = actual.of_type.items + of_type;
    }
    return written;
}

static SpelledArguments spell_arguments(Arena *arena, const Generics *generics)
{
    size_t of_type = generics->of_type.count, count = of_type + generics->of_method.count;
    Span *spelled = ARENA_NEW(arena, Span, count);
    for (size_t i = 0; i < count; i++)
        spelled[i] =
            span_of(type_text(arena, i < of_type ? generics->of_type.items[i]
                                                 : generics->of_method.items[i - of_type]));
    return (SpelledArguments){spelled, count};
}

void frame_spell_method(Buffer *text, Session *session, const Frame *frame)
{
    Generics generics = written_generics(session, frame);
    place_name_instance(text, frame->place, spell_arguments(&session->arena, &generics));
    spell_parameters(text, &session->arena, frame->place, &generics);
}

void frame_spell_call(Buffer *text, Session *session, const Frame *frame)
{
    CLEANUP(variables_deinit) Variables variables = {0};
    variables_init(&variables, session, frame);
    Context context = context_of_frame(session, frame);
    place_name_method(text, frame->place);
    buffer_char(text, '(');
    const char *separator = "";
    VECTOR_EACH (variable, &variables.all) {
        if (!variable->is_argument)
            continue;
        Value value = variable_value(session, variable);
        buffer_format(text, "%s%.*s = ", separator, SPAN_ARGS(variable->name));
        value_spell(&context, text, &value, (ValueStyle){.detail = DETAIL_BRIEF});
        separator = ", ";
    }
    buffer_char(text, ')');
}

void place_spell_line(Buffer *text, Place place)
{
    SourceLine line = place_line(place);
    if (line.line)
        buffer_format(text, " at %.*s:%u",
                      SPAN_ARGS(path_name(debug_module_document_path(line.module, line.document))),
                      line.line);
}
