// kiln.h, over the pipeline.
#include "driver/compile.h"
#include "driver/option_table.h"

#include <kiln.h>
#include <stdlib.h>
#include <string.h>

// One allocation, so that a kept result holds nothing of the compilation.
struct KilnResult {
    KilnStatus status;
    size_t output_size;
    const char *messages;
    max_align_t output[];
};

typedef struct Includer {
    KilnInclude include;
    void *user;
} Includer;

static bool read_through_host(void *user, const char *path, const void **data, size_t *size) {
    const Includer *includer = user;
    return includer->include(includer->user, path, data, size) != 0;
}

static KilnResult *make_result(Status status, Bytes output, Bytes messages) {
    KilnResult *result = calloc(1, sizeof *result + output.count + 1 + messages.count + 1);
    if (!result)
        return NULL;
    char *text = (char *)result->output + output.count + 1;
    if (output.count)
        memcpy(result->output, output.items, output.count);
    if (messages.count)
        memcpy(text, messages.items, messages.count);
    result->status = (KilnStatus)status;
    result->output_size = output.count;
    result->messages = text;
    return result;
}

KilnResult *kiln_compile(const char *name, const void *source, size_t source_size, const char *const *options,
                         size_t option_count, KilnInclude include, void *include_user) {
    Compilation compilation;
    compilation_open(&compilation);
    Includer includer = {include, include_user};
    compilation.sources.reader = include ? read_through_host : NULL;
    compilation.sources.reader_user = &includer;
    Request request = default_request(IN_LIBRARY);
    request.options.input = name ? name : "source";
    const char *problem = parse_options(&compilation.arena, IN_LIBRARY, options, option_count, &request);
    if (problem)
        report_error(&compilation.diagnostics, (Location){0}, "%s", problem);
    Status status = problem ? STATUS_BAD_USAGE : compile(&compilation, &request.options, source, source_size);
    KilnResult *result = make_result(status, compilation.output, compilation.diagnostics.text);
    compilation_close(&compilation);
    return result;
}

KilnStatus kiln_result_status(const KilnResult *result) {
    return result->status;
}

const void *kiln_result_output(const KilnResult *result, size_t *size) {
    if (size)
        *size = result->output_size;
    return result->status == KILN_OK ? result->output : NULL;
}

const char *kiln_result_messages(const KilnResult *result) {
    return result->messages;
}

void kiln_result_free(KilnResult *result) {
    free(result);
}

const char *kiln_version(void) {
    return KILN_VERSION;
}
