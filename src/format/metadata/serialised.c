#include "format/metadata/serialised.h"

void serialise_assembly(Buffer *text, const AssemblyIdentity *assembly, const char *token_label)
{
    const uint16_t *version = assembly->version;
    Span culture = assembly->culture.size ? assembly->culture : SPAN("neutral");
    buffer_format(text, ", %.*s, Version=%u.%u.%u.%u, Culture=%.*s", SPAN_ARGS(assembly->name),
                  version[0], version[1], version[2], version[3], SPAN_ARGS(culture));
    if (assembly->key_token.size)
        buffer_format(text, ", %s=", token_label);
    for (size_t i = 0; i < assembly->key_token.size; i++)
        buffer_hex(text, assembly->key_token.data[i], 2);
}
