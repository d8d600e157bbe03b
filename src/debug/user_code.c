#include "debug/user_code.h"

#include "debug/names.h"

static bool keeps_debugger_out(const Session *session, const Metadata *metadata, uint32_t attribute)
{
    const char *space = "System.Diagnostics";
    Token type = metadata_attribute_type(metadata, attribute);
    return metadata_type_is(metadata, type, space, "DebuggerStepThroughAttribute") ||
           metadata_type_is(metadata, type, space, "DebuggerHiddenAttribute") ||
           (session->settings.just_my_code &&
            metadata_type_is(metadata, type, space, "DebuggerNonUserCodeAttribute"));
}

static bool is_marked(const Session *session, const Metadata *metadata, Table table, uint32_t row)
{
    if (row)
        ROWS_EACH (attribute,
                   metadata_find(metadata, CUSTOM_ATTRIBUTE_PARENT, token_make(table, row)))
            if (keeps_debugger_out(session, metadata, attribute))
                return true;
    return false;
}

/* A closure or a state machine has the attributes of the type that it was written in. */
bool place_is_stepped_through(const Session *session, Place place)
{
    const Metadata *metadata = debug_module_metadata(place.module);
    uint32_t type = metadata_list_owner(metadata, TYPE_DEF_METHODS, place.method);
    return is_marked(session, metadata, TABLE_METHOD, place.method) ||
           is_marked(session, metadata, TABLE_TYPE_DEF, type) ||
           (type_holds_variables(metadata, type) &&
            is_marked(session, metadata, TABLE_TYPE_DEF, metadata_enclosing_type(metadata, type)));
}

bool place_is_user_code(const Session *session, Place place)
{
    return place.module->is_user_code && !place_is_stepped_through(session, place);
}

/* Each costs a message to the process. Compilers mark many methods of their own, but those have no
 * lines, and steps pass through them anyway. */
static void exclude_method(const DebugModule *module, uint32_t method)
{
    if (!pdb_is_open(&module->pdb) ||
        metadata_blob(&module->pdb.metadata, METHOD_DEBUG_SEQUENCE_POINTS, method).size)
        clr_method_mark_as_foreign(module->handle, token_make(TABLE_METHOD, method));
}

static void exclude_marked_methods(const Session *session, const DebugModule *module)
{
    const Metadata *metadata = debug_module_metadata(module);
    ROWS_EACH (attribute, metadata_all(metadata, TABLE_CUSTOM_ATTRIBUTE)) {
        if (!keeps_debugger_out(session, metadata, attribute))
            continue;
        Token owner = metadata_token(metadata, CUSTOM_ATTRIBUTE_PARENT, attribute);
        if (token_table(owner) == TABLE_METHOD)
            exclude_method(module, token_row(owner));
        else if (token_table(owner) == TABLE_TYPE_DEF)
            ROWS_EACH (method, metadata_list(metadata, TYPE_DEF_METHODS, token_row(owner)))
                exclude_method(module, method);
    }
}

void user_code_declare(Session *session, const DebugModule *module)
{
    if (module->is_user_code ||
        (!session->settings.just_my_code && !debug_module_is_precompiled(module)))
        clr_module_make_debuggable(module->handle);
    if (!module->is_user_code)
        return;
    if (clr_module_mark_as_user_code(module->handle))
        exclude_marked_methods(session, module);
    else
        session->lacks_user_marks = true;
}
