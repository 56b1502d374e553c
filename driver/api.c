// kiln.h, over the pipeline.
#include "driver/compile.h"
#include "driver/option_table.h"
#include "driver/work_pool.h"
#include "formats/prints.h"
#include "support/platform/guest.h"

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

struct KilnContext {
    WorkPool pool;
};

static const KilnResult NO_MEMORY = {KILN_BAD_INPUT, 0, NO_MEMORY_MESSAGE};

typedef struct Call {
    const char *name;
    const void *source;
    size_t source_size;
    const char *const *options;
    size_t option_count;
    KilnInclude include;
    void *include_user;
    KeptWork *kept_work;
    KilnResult *result;
} Call;

typedef struct Inclusion {
    const Call *call;
    const char *path;
    const void **data;
    size_t *size;
    bool exists;
} Inclusion;

static void ask_host(void *user) {
    Inclusion *asked = user;
    asked->exists = asked->call->include(asked->call->include_user, asked->path, asked->data, asked->size);
}

static bool read_through_host(void *call, const char *path, const void **data, size_t *size) {
    Inclusion asked = {call, path, data, size};
    run_as_host(ask_host, &asked);
    return asked.exists;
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

static Status compile_with_words(Compilation *compilation, Call *call, Request *request) {
    ON_ESCAPE(point) {
        compilation->diagnostics.text = (Bytes){(char *)NO_MEMORY_MESSAGE, strlen(NO_MEMORY_MESSAGE)};
        return STATUS_BAD_INPUT;
    }
    compilation->sources.reader = call->include ? read_through_host : NULL;
    compilation->sources.reader_user = call;
    request->options.input = call->name ? call->name : "source";
    const char *problem =
        parse_options(&compilation->arena, IN_LIBRARY, call->options, call->option_count, request);
    if (!problem)
        return compile(compilation, &request->options, call->source, call->source_size);
    report_error(&compilation->diagnostics, (Location){0}, "%s", problem);
    return STATUS_BAD_USAGE;
}

static void answer_call(void *user) {
    Call *call = user;
    Compilation compilation;
    compilation_open(&compilation);
    compilation.kept_work = call->kept_work;
    Request request = default_request(IN_LIBRARY);
    Status status = compile_with_words(&compilation, call, &request);
    call->result = make_result(status, compilation.output, compilation.diagnostics.text);
    compilation_close(&compilation);
}

KilnResult *kiln_compile_in(KilnContext *context, const char *name, const void *source, size_t source_size,
                            const char *const *options, size_t option_count, KilnInclude include,
                            void *include_user) {
    WorkPool *pool = context ? &context->pool : NULL;
    Call call = {name, source, source_size, options, option_count, include, include_user, take_work(pool)};
    run_as_guest(answer_call, &call);
    put_work_back(pool, call.kept_work);
    return call.result ? call.result : (KilnResult *)&NO_MEMORY;
}

KilnResult *kiln_compile(const char *name, const void *source, size_t source_size, const char *const *options,
                         size_t option_count, KilnInclude include, void *include_user) {
    return kiln_compile_in(NULL, name, source, source_size, options, option_count, include, include_user);
}

KilnContext *kiln_context_create(void) {
    KilnContext *context = malloc(sizeof *context);
    if (context)
        context->pool = NEW_WORK_POOL;
    return context;
}

void kiln_context_free(KilnContext *context) {
    if (context)
        close_work_pool(&context->pool);
    free(context);
}

typedef struct Decoding {
    const void *buffer;
    size_t size;
    const char *const *formats;
    size_t format_count;
    Arena arena;
    KilnResult *result;
} Decoding;

static void decode(void *user) {
    Decoding *call = user;
    Prints prints = decode_prints(&call->arena, call->buffer, call->size, call->formats, call->format_count);
    call->result =
        make_result(prints.is_damaged ? STATUS_BAD_INPUT : STATUS_DONE, prints.text, prints.messages);
}

KilnResult *kiln_decode_prints(const void *buffer, size_t size, const char *const *formats,
                               size_t format_count) {
    Decoding call = {buffer, size, formats, format_count};
    run_as_guest(decode, &call);
    arena_free(&call.arena);
    return call.result ? call.result : (KilnResult *)&NO_MEMORY;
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
    if (result != &NO_MEMORY)
        free(result);
}

const char *kiln_version(void) {
    return KILN_VERSION;
}
