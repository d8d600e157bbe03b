#include "format/pe/overwriting.h"

#include "format/pdb/windows/msf.h"
#include "format/pe/bundle.h"
#include "format/pe/image.h"
#include "os/file.h"

/* ELF; and Mach-O in its 64-bit, 32-bit and universal forms. */
static bool is_unix_binary(Span bytes)
{
    static const char *const magics[] = {"\177ELF", "\xCF\xFA\xED\xFE", "\xCE\xFA\xED\xFE",
                                         "\xCA\xFE\xBA\xBE"};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (span_starts_with(bytes, span_of(magics[i])))
            return true;
    return false;
}

/* The kind_of_ functions describe a file for an error message, or return null for other kinds. */

static const char *kind_of_native(Span bytes)
{
    if (!is_unix_binary(bytes) && !image_is_native(bytes))
        return NULL;
    if (!is_apphost(bytes))
        return "a native program or library";
    CLEANUP(vector_deinit) BundledFiles files = {0};
    Error ignored;
    return bundle_read(bytes, &files, &ignored) && !files.count ? "an apphost"
                                                                : "a single-file app";
}

static const char *kind_of_compiled(Span bytes)
{
    if (span_starts_with(bytes, SPAN("BSJB")) || msf_has_magic(bytes))
        return "a PDB";
    Image image;
    Error ignored;
    return image_init(&image, bytes, &ignored) ? "an assembly" : kind_of_native(bytes);
}

static bool refuse_kind(const char *path, const char *(*kind_of)(Span), const char *replacing,
                        Error *error)
{
    CLEANUP(mapped_file_deinit) MappedFile file = {0};
    Error ignored;
    bool is_file = path && strcmp(path, STANDARD_STREAM) != 0;
    const char *kind =
        is_file && mapped_file_peek(&file, path, &ignored) ? kind_of(file.bytes) : NULL;
    return !kind || FAIL_AS(ERROR_WOULD_OVERWRITE, error,
                            "cannot write %s: that would replace %s by %s", path, kind, replacing);
}

bool check_assembly_may_replace(const char *path, Error *error)
{
    return refuse_kind(path, kind_of_native, "one assembly", error);
}

bool check_text_may_replace(const char *path, Error *error)
{
    return refuse_kind(path, kind_of_compiled, "text", error);
}
