#include "tools/build/inputs.h"

#include "support/platform/file_system.h"

#include <string.h>

static Input ask_disk_without_waiting(Arena *arena, const char *question) {
    FileStatus status;
    if (*question == ASK_CONTENT && file_status(question + 1, &status) && status.kind == FILE_STREAM)
        return (Input){.is_stream = true};
    return (Input){ask_disk(arena, (DiskQuestion)*question, question + (*question != 0))};
}

static Input *find_input(Inputs *inputs, const char *question) {
    Arena *arena = inputs->arena;
    Input *input = keymap_get(&inputs->by_question, question, strlen(question));
    if (input)
        return input;
    input = arena_new(arena, Input);
    *input =
        inputs->ask ? inputs->ask(inputs->user, arena, question) : ask_disk_without_waiting(arena, question);
    const DiskAnswer *answer = &input->answer;
    input->digest = answer->error ? (Digest){.low = !means_absent(answer->error)}
                                  : digest_of(answer->text.items, answer->text.count);
    if (answer->identity && !keymap_get(&inputs->by_identity, &answer->identity, sizeof answer->identity))
        keymap_put(arena, &inputs->by_identity, &answer->identity, sizeof answer->identity, input);
    input->twin = answer->identity
                      ? keymap_get(&inputs->by_identity, &answer->identity, sizeof answer->identity)
                      : input;
    keymap_put(arena, &inputs->by_question, question, strlen(question), input);
    return input;
}

const Input *input_of(Inputs *inputs, const char *question) {
    return find_input(inputs, question);
}

bool has_read_file(const Inputs *inputs, uint64_t identity) {
    return keymap_get(&inputs->by_identity, &identity, sizeof identity) != NULL;
}

const char *as_question(Arena *arena, DiskQuestion question, const char *path) {
    return arena_printf(arena, "%c%s", question, path);
}

// An identity itself changes whenever an editor replaces the file, so only its first place in the list
// counts.
Digest digest_of_inputs(Inputs *inputs, Bytes questions) {
    const Digest *known = keymap_get(&inputs->digests_of_lists, questions.items, questions.count);
    if (known)
        return *known;
    Hasher hasher;
    hash_start(&hasher);
    hash_bytes(&hasher, questions.items, questions.count);
    uint32_t list = inputs->digests_of_lists.count + 1, place = 0;
    bool has_stream = false;
    each_question(question, questions) {
        Input *input = find_input(inputs, question), *twin = input->twin;
        twin->place = twin->list == list ? twin->place : place++;
        twin->list = list;
        has_stream |= input->is_stream;
        hash_bytes(&hasher, &input->digest, sizeof input->digest);
        hash_bytes(&hasher, &twin->place, sizeof twin->place);
    }
    Digest digest = has_stream ? (Digest){0} : hash_finish(&hasher);
    keymap_put(inputs->arena, &inputs->digests_of_lists, questions.items, questions.count,
               arena_copy(inputs->arena, &digest, sizeof digest));
    return digest;
}
