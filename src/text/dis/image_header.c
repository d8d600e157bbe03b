/* The settings of the PE image, and its Win32 resources. */
#include <inttypes.h>

#include "format/pe/win32_resources.h"
#include "syntax/defaults.h"
#include "syntax/literal.h"
#include "text/dis/parts.h"

static void print_settings(Printer *printer, const PeSettings *settings)
{
    PeSettings defaults = PE_DEFAULT_SETTINGS;
    buffer_format(printer->text,
                  ".imagebase 0x%08" PRIx64 "\n.file alignment 0x%08x\n.stackreserve 0x%08" PRIx64
                  "\n.subsystem 0x%04x\n.corflags 0x%08x\n",
                  settings->image_base, settings->file_alignment, settings->stack_reserve,
                  settings->subsystem, settings->cli_flags);
    if (settings->machine != defaults.machine || settings->is_64_bit)
        PRINT_NOTE(printer, NOTE_MACHINE, "0x%04x %d", settings->machine,
                   settings->is_64_bit ? 64 : 32);
    PRINT_NOTE(printer, NOTE_CHARACTERISTICS, "0x%04x 0x%04x", settings->characteristics,
               settings->dll_characteristics);
    if (settings->subsystem_major != defaults.subsystem_major || settings->subsystem_minor)
        PRINT_NOTE(printer, NOTE_SUBSYSTEM_VERSION, "%u %u", settings->subsystem_major,
                   settings->subsystem_minor);
    if (settings->strong_name_size || metadata_blob(printer->metadata, ASSEMBLY_PUBLIC_KEY, 1).size)
        PRINT_NOTE(printer, NOTE_STRONG_NAME, "%u", settings->strong_name_size);
}

static void print_res_file(Printer *printer, Span file)
{
    bool goes_beside = printer->attachments &&
                       dialect_conventions(&printer->options->dialect)->puts_res_beside_text;
    const char *name =
        goes_beside ? attachments_add_beside(printer->attachments, ".res", file) : NULL;
    if (!name) {
        print_attachment(printer, SPAN("win32.res"), file);
        return;
    }
    print(printer, " ");
    spell_quoted(printer->text, span_of(name), '\'');
}

static void print_win32_resources(Printer *printer)
{
    CLEANUP(vector_deinit) Win32Resources resources = {0};
    Error error;
    if (!win32_resources_from_image(&resources, &printer->subject->module.image, &error))
        printer->losses[LOSS_WIN32_RESOURCES]++;
    size_t size = 0;
    VECTOR_EACH (resource, &resources)
        size += resource->data.size + resource->path[WIN32_TYPE].name.size +
                resource->path[WIN32_NAME].name.size;
    if (size > printer->subject->most_text)
        printer_fail(printer, TOO_MUCH_TEXT);
    if (!resources.count || printer->losses[LOSS_WIN32_RESOURCES] || printer->failed)
        return;
    win32_resources_sort(&resources);
    CLEANUP(buffer_deinit) Buffer file = {0};
    win32_resources_to_file(&resources, &file);
    start_note(printer, NOTE_WIN32_RESOURCES);
    print_res_file(printer, buffer_span(&file));
    end_line(printer);
}

void print_image_header(Printer *printer)
{
    const Module *module = &printer->subject->module;
    PeSettings settings = image_il_only_settings(&module->image);
    print_settings(printer, &settings);
    if (!span_is(module->metadata.version, DEFAULT_METADATA_VERSION)) {
        start_note(printer, NOTE_METADATA_VERSION);
        print(printer, " ");
        spell_quoted(printer->text, module->metadata.version, '\'');
        end_line(printer);
    }
    if (module->debug.reproducible)
        print_note(printer, NOTE_REPRODUCIBLE);
    print_win32_resources(printer);
}
