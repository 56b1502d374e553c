#include "tools/run/prints.h"

#include "formats/prints.h"

#include <stdio.h>
#include <string.h>

enum { PRINT_BUFFER_BYTES = 16 << 20 };

// The other devices print by themselves, but cannot tell of an assertion.
void ask_for_print_buffer(const Trial *trial, const Job *job, Options *options) {
    bool is_needed = trial->device == &vulkan_device || trial->inputs->request->run.through;
    if (options->print_buffer.use != PRINT_BUFFER_NEVER)
        return;
    options->print_buffer =
        (PrintBuffer){is_needed ? PRINT_BUFFER_ALWAYS : PRINT_BUFFER_WITH_ASSERTIONS, UNSET, UNSET};
    if (!job || options->packs_bindings)
        return;
    // The stages of a draw share the job's sets.
    options->print_buffer.number = options->print_buffer.space = 0;
    vec_each(resource, &job->resources)
        if (resource->binding != UNSET && resource->binding >= options->print_buffer.number)
            options->print_buffer.number = resource->binding + 1;
}

void bind_print_buffer(Trial *trial, Launch *launch) {
    const Module *module = launch->module;
    Arena *arena = &trial->host->arena;
    for (uint32_t i = 0; i < module->interface.resources.count; i++) {
        if (!module->interface.resources.items[i].is_print_buffer)
            continue;
        if (!trial->prints) {
            trial->prints = arena_new(arena, Datum);
            trial->prints->size = PRINT_BUFFER_BYTES;
            trial->prints->bytes = arena_alloc(arena, PRINT_BUFFER_BYTES);
            memcpy(trial->prints->bytes, &(uint32_t){PRINT_BUFFER_BYTES}, sizeof(uint32_t));
        }
        vec_push(arena, &launch->resources[i], trial->prints);
    }
}

bool show_prints(Trial *trial) {
    if (!trial->prints)
        return true;
    Arena *arena = &trial->host->arena;
    StringVec formats = {0};
    vec_each(compilation, &trial->compilations)
        vec_each(format, &(*compilation)->module.print_formats)
            vec_push(arena, &formats, *format);
    Prints prints =
        decode_prints(arena, trial->prints->bytes, trial->prints->size, formats.items, formats.count);
    if (prints.text.count)
        fwrite(prints.text.items, 1, prints.text.count, stdout);
    fflush(stdout);
    if (prints.messages.count)
        fputs(prints.messages.items, stderr);
    return !prints.has_failed_assertion && !prints.is_damaged;
}
