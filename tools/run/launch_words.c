#include "tools/run/launch_words.h"

#include "ir/kernel_signature.h"
#include "ir/passes/memory/pointer_identities.h"

enum { CHANNELS_WITH_ALPHA = 4 };

static uint32_t *word_of(Launch *launch, const KernelArgument *argument) {
    Arena *arena = launch->module->arena;
    Binding *binding = &launch->arguments[argument - launch->entry->arguments.items];
    if (!binding->count) {
        Datum word = {(char *)arena_new(arena, uint32_t), sizeof(uint32_t)};
        vec_push(arena, binding, arena_copy(arena, &word, sizeof word));
    }
    return (uint32_t *)binding->items[0]->bytes;
}

static uint32_t identity_of(const Launch *launch, uint32_t index) {
    const Datum *datum = launch->arguments[index].items[0];
    uint32_t first = 0, count = 0;
    for (uint32_t i = launch->entry->arguments.count; i--;)
        if (launch->arguments[i].count && launch->arguments[i].items[0] == datum) {
            first = i;
            count++;
        }
    return datum->is_null ? IDENTITY_NULL : count == 1 ? IDENTITY_DISTINCT : first + 1;
}

static void supply_program_variables(Launch *launch) {
    Arena *arena = launch->module->arena;
    const KernelArgument *argument = find_launch_word(launch->entry, LAUNCH_PROGRAM_VARIABLES, 0);
    if (!argument)
        return;
    Bytes first = launch->module->interface.program_variables;
    Datum buffer = {arena_copy(arena, first.items, first.count), first.count};
    vec_push(arena, &launch->arguments[argument - launch->entry->arguments.items],
             arena_copy(arena, &buffer, sizeof buffer));
}

void supply_launch_words(Launch *launch) {
    const EntryPoint *kernel = launch->entry;
    supply_program_variables(launch);
    for (uint32_t i = 0, images = 0; i < kernel->arguments.count; i++) {
        const KernelArgument *argument = &kernel->arguments.items[i],
                             *word = identity_argument(kernel, argument);
        if (word)
            *word_of(launch, word) = identity_of(launch, i);
        if (!is_sampled_image(argument))
            continue;
        word = find_launch_word(kernel, LAUNCH_OPAQUE_IMAGES, images / IMAGES_PER_WORD);
        if (word && launch->arguments[i].items[0]->format.channels < CHANNELS_WITH_ALPHA)
            *word_of(launch, word) |= 1U << images % IMAGES_PER_WORD;
        images++;
    }
}
