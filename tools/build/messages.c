#include "tools/build/messages.h"

#include <stdlib.h>
#include <string.h>

typedef struct Header {
    uint32_t kind, size;
} Header;

// In one piece, so that the other side wakes once.
void send_message(Channel channel, MessageKind kind, Bytes body) {
    Arena scratch = {0};
    Bytes message = {0};
    vec_reserve(&scratch, &message, (uint32_t)sizeof(Header) + body.count + 1);
    bytes_append(&scratch, &message, &(Header){kind, body.count}, sizeof(Header));
    bytes_append(&scratch, &message, body.items, body.count);
    channel_send(channel, message.items, message.count);
    arena_free(&scratch);
}

MessageKind receive_message(Arena *arena, Channel channel, WireReader *body) {
    Header header;
    if (!channel_receive_all(channel, &header, sizeof header) || header.kind > MESSAGE_REPORT)
        return MESSAGE_NONE;
    *body = (WireReader){{arena_alloc(arena, (size_t)header.size + 1), header.size}};
    return channel_receive_all(channel, body->rest.items, header.size) ? header.kind : MESSAGE_NONE;
}

const char *worker_program(Arena *arena, bool needs_full_build) {
    return needs_full_build ? full_program(arena) : installed_path(arena, "bin/kiln");
}

bool start_worker(Process *process, const char *program) {
    Arena scratch = {0};
    const char *arguments[] = {program, "worker", "--serve"};
    bool is_started = process_start(&scratch, process, &(Invocation){{arguments, COUNT_OF(arguments)}});
    arena_free(&scratch);
    return is_started;
}

void send_task(Arena *arena, Channel channel, const Orders *orders) {
    WireWriter task = {arena};
    put_task(&task, orders);
    send_message(channel, MESSAGE_TASK, task.bytes);
}

void answer_question(Arena *arena, Channel channel, Inputs *inputs, const WireReader *question) {
    const Input *input = input_of(inputs, question->rest.items);
    WireWriter answer = {arena};
    put_u32(&answer, input->is_stream);
    put_u32(&answer, (uint32_t)input->answer.error);
    put_bytes(&answer, input->answer.text);
    put_digest(&answer, (Digest){input->answer.identity});
    send_message(channel, MESSAGE_ANSWER, answer.bytes);
}

ResultKeys take_claim(WireReader *claim) {
    ResultKeys keys = {take_digest(claim)};
    keys.exact = take_digest(claim);
    return keys;
}

void send_verdict(Channel channel, bool is_granted) {
    send_message(channel, MESSAGE_VERDICT, (Bytes){(char *)&(uint32_t){is_granted}, sizeof(uint32_t)});
}

static WireReader exchange(Arena *arena, Channel channel, MessageKind kind, Bytes body) {
    WireReader reply;
    send_message(channel, kind, body);
    if (receive_message(arena, channel, &reply) == MESSAGE_NONE)
        _Exit(STATUS_DONE);
    return reply;
}

Input ask_parent(Arena *arena, Channel channel, const char *question) {
    WireReader reply =
        exchange(arena, channel, MESSAGE_QUESTION, (Bytes){(char *)question, (uint32_t)strlen(question)});
    Input input = {.is_stream = take_u32(&reply)};
    input.answer.error = (int)take_u32(&reply);
    input.answer.text = take_bytes(&reply);
    input.answer.identity = take_digest(&reply).low;
    return input;
}

bool claim_result(Arena *arena, Channel channel, ResultKeys keys) {
    WireReader reply = exchange(arena, channel, MESSAGE_CLAIM, (Bytes){(char *)&keys, sizeof keys});
    return take_u32(&reply);
}
