#include "format/metadata/fingerprint.h"

#include <stdatomic.h>

#include "base/digest.h"
#include "base/map.h"
#include "format/il/body.h"
#include "format/pe/native.h"
#include "format/pe/win32_resources.h"
#include "os/workers.h"

enum {
    LEAST_SIZE_FOR_THREADS = 256 << 10,
    /* Rows can share one long value. Past this many times the file's size, only sizes count. */
    MOST_BYTES_PER_BYTE = 256,
};

typedef struct Hasher {
    uint64_t hash;
    size_t bytes_left;
} Hasher;

static void add_number(Hasher *hasher, uint64_t number)
{
    hasher->hash = hash_number(hasher->hash, number);
}

static void add_bytes(Hasher *hasher, Span bytes)
{
    if (bytes.size > hasher->bytes_left) {
        add_number(hasher, bytes.size);
        return;
    }
    hasher->bytes_left -= bytes.size;
    hasher->hash = hash_bytes(hasher->hash, bytes);
}

uint64_t hash_body_header(uint64_t seed, const MethodBody *body)
{
    uint32_t zeroes = body->init_locals && method_body_allocates(body);
    uint64_t hash =
        hash_number(seed, (uint64_t)body->locals << 32 | zeroes << 16 | body->max_stack);
    VECTOR_EACH (clause, &body->clauses) {
        const uint32_t fields[] = {clause->kind | clause->other_flags,
                                   clause->try_start,
                                   clause->try_end,
                                   clause->handler_start,
                                   clause->handler_end,
                                   clause->filter_start | clause->caught};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            hash = hash_number(hash, fields[i]);
    }
    return hash;
}

static void add_bodies(Hasher *hasher, const Module *module)
{
    CLEANUP(method_body_deinit) MethodBody body = {0};
    Error ignored;
    ROWS_EACH (method, metadata_all(&module->metadata, TABLE_METHOD)) {
        Span bytes = module_body_bytes(module, method);
        bool is_sound = bytes.size && method_body_read(&body, bytes, &ignored);
        /* Text that has a body as raw bytes never keeps its MVID by this fingerprint alone. */
        add_number(hasher, is_sound ? hash_body_header(0, &body)
                                    : metadata_number(&module->metadata, METHOD_RVA, method));
        add_bytes(hasher, is_sound ? body.code : bytes);
    }
}

static void add_field_data(Hasher *hasher, const ModuleContents *contents)
{
    const Module *module = contents->module;
    add_number(hasher, contents->data_outline);
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_FIELD_RVA)) {
        uint32_t address = metadata_number(&module->metadata, FIELD_RVA_ADDRESS, row);
        add_number(hasher, !module->image.ready_to_run_header.size &&
                               image_is_writable(&module->image, address));
        add_bytes(hasher, span_trim_zeros(contents->field_data[row - 1]));
    }
}

static void add_resources(Hasher *hasher, const Module *module)
{
    ROWS_EACH (row, metadata_all(&module->metadata, TABLE_MANIFEST_RESOURCE)) {
        if (metadata_token(&module->metadata, MANIFEST_RESOURCE_IMPLEMENTATION, row))
            add_number(hasher, metadata_number(&module->metadata, MANIFEST_RESOURCE_OFFSET, row));
        else
            add_bytes(hasher, module_stored_resource(module, row));
    }
}

static void add_cells(Hasher *hasher, const Metadata *metadata, Column column)
{
    ColumnKind kind = schema_columns[column].kind;
    for (uint32_t row = 1; row <= metadata->columns[column].rows; row++) {
        if (kind == KIND_STRING)
            add_bytes(hasher, metadata_string(metadata, column, row));
        else if (kind == KIND_BLOB)
            add_bytes(hasher, metadata_blob(metadata, column, row));
        else if (kind != KIND_GUID)
            add_number(hasher, metadata_number(metadata, column, row));
    }
}

static void read_win32_resources(const Module *module, Win32Resources *resources)
{
    Error ignored;
    if (!win32_resources_from_image(resources, &module->image, &ignored))
        resources->count = 0;
    win32_resources_sort(resources);
}

uint64_t hash_image_settings(uint64_t seed, const Module *module)
{
    PeSettings settings = image_il_only_settings(&module->image);
    const uint64_t fields[] = {settings.machine,          settings.is_64_bit,
                               settings.characteristics,  settings.dll_characteristics,
                               settings.subsystem,        settings.subsystem_major,
                               settings.subsystem_minor,  settings.image_base,
                               settings.file_alignment,   settings.stack_reserve,
                               settings.cli_flags,        settings.strong_name_size,
                               module->image.entry_point, module->debug.reproducible};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        seed = hash_number(seed, fields[i]);
    CLEANUP(vector_deinit) Win32Resources resources = {0};
    read_win32_resources(module, &resources);
    VECTOR_EACH (resource, &resources)
        for (const Win32Id *id = resource->path; id < resource->path + WIN32_LEVELS; id++)
            seed = hash_bytes(hash_number(seed, id->number), id->name);
    return seed;
}

static void add_native_parts(Hasher *hasher, const Image *image)
{
    CLEANUP(native_parts_deinit) NativeParts native = {0};
    native_parts_read(&native, image);
    VECTOR_EACH (fixup, &native.fixups) {
        Span slots = image_from_rva(image, fixup->rva);
        slots.size = MINIMUM(slots.size, (size_t)fixup->count * fixup_slot_size(fixup->flags));
        add_number(hasher, fixup->flags);
        add_bytes(hasher, slots);
    }
    VECTOR_EACH (export, &native.exports) {
        add_number(hasher, export->ordinal);
        add_bytes(hasher, export->name);
    }
}

static void add_all_but_tables(Hasher *hasher, const ModuleContents *contents)
{
    const Module *module = contents->module;
    hasher->hash = hash_image_settings(hasher->hash, module);
    add_number(hasher, module->metadata.has_deleted_rows);
    add_bytes(hasher, module->metadata.version);
    add_bytes(hasher, span_trim_zeros(module->metadata.user_strings));
    add_native_parts(hasher, &module->image);
    CLEANUP(vector_deinit) Win32Resources resources = {0};
    read_win32_resources(module, &resources);
    VECTOR_EACH (resource, &resources)
        add_bytes(hasher, resource->data);
}

typedef struct Fingerprinting {
    const ModuleContents *contents;
    _Atomic(uint64_t) sum;
} Fingerprinting;

/* Each column is a job. A column of addresses stands for what lies at them. */
static void hash_column(void *context, size_t column, size_t worker)
{
    (void)worker;
    Fingerprinting *run = context;
    const Module *module = run->contents->module;
    Hasher hasher = {column, MOST_BYTES_PER_BYTE * module->image.bytes.size};
    if (column == METHOD_RVA)
        add_bodies(&hasher, module);
    else if (column == FIELD_RVA_ADDRESS)
        add_field_data(&hasher, run->contents);
    else if (column == MANIFEST_RESOURCE_OFFSET)
        add_resources(&hasher, module);
    else if (column == MODULE_MVID)
        add_all_but_tables(&hasher, run->contents);
    else
        add_cells(&hasher, &module->metadata, column);
    run->sum += hash_number(hasher.hash, 0);
}

uint64_t module_fingerprint(const ModuleContents *contents)
{
    Fingerprinting run = {contents, 0};
    bool is_small = contents->module->image.bytes.size < LEAST_SIZE_FOR_THREADS;
    Jobs jobs = {schema_first_column(TABLE_DOCUMENT), &run, hash_column, .most_workers = is_small};
    return workers_run(&jobs) ? run.sum : 0;
}
