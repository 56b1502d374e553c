// The messages between a worker process and its parent.
#pragma once

#include "support/platform/processes.h"
#include "tools/build/inputs.h"
#include "tools/build/orders.h"

typedef enum MessageKind {
    MESSAGE_NONE, // the other side is gone

    // To a worker
    MESSAGE_TASK,
    MESSAGE_ANSWER,  // to a question
    MESSAGE_VERDICT, // on a claim: a number that says whether to compile

    // From a worker, about the first job of its task that it has not reported
    MESSAGE_QUESTION, // as for input_of
    MESSAGE_CLAIM,    // the job's ResultKeys
    MESSAGE_REPORT,
} MessageKind;

// If it cannot be sent, the next reception fails too.
void send_message(Channel channel, MessageKind kind, Bytes body);
MessageKind receive_message(Arena *arena, Channel channel, WireReader *body);

// The parent's side
const char *worker_program(Arena *arena, bool needs_full_build);
bool start_worker(Process *process, const char *program); // on failure, errno says why
void send_task(Arena *arena, Channel channel, const Orders *orders);
void answer_question(Arena *arena, Channel channel, Inputs *inputs, const WireReader *question);
ResultKeys take_claim(WireReader *claim);
void send_verdict(Channel channel, bool is_granted);

// The worker's side. Both end the process if the parent is gone.
Input ask_parent(Arena *arena, Channel channel, const char *question);
bool claim_result(Arena *arena, Channel channel, ResultKeys keys);
