#include "os/output.h"

#include "os/file.h"
#include "os/system.h"

bool output_init(Output *output, Destination destination, Error *error)
{
    const char *path = destination.path;
    bool is_standard = !path || strcmp(path, STANDARD_STREAM) == 0;
    *output = (Output){.path = is_standard ? "standard output" : path};
    uv_stat_t status;
    output->is_file = !is_standard && (!file_status(path, &status) || status_is(&status, S_IFREG));
    if (output->is_file) {
        output->descriptor = replacement_add_stream(&output->replacement, destination, error);
        return output->descriptor >= 0;
    }
    output->descriptor =
        is_standard ? system_duplicate(STANDARD_OUTPUT) : file_open(path, UV_FS_O_WRONLY);
    return output->descriptor >= 0 || file_failure(error, "write", output->path);
}

void output_deinit(Output *output)
{
    if (!output->is_file)
        descriptor_release(&output->descriptor);
    replacement_deinit(&output->replacement);
}

bool output_write(Output *output, Span bytes, Error *error)
{
    return descriptor_write(output->descriptor, bytes) ||
           file_failure(error, "write", output->path);
}

/* Checks the close, since a network file system may report a full disk only then. */
bool output_commit(Output *output, Error *error)
{
    if (output->is_file)
        return replacement_commit(&output->replacement, error);
    int descriptor = output->descriptor;
    output->descriptor = -1;
    return descriptor_close(descriptor) || file_failure(error, "write", output->path);
}
