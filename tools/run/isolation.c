#include "tools/run/isolation.h"

#include "support/platform/processes.h"
#include "support/platform/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The messages and the arrays follow it.
typedef struct Reply {
    LaunchResult result;
    double seconds;
    uint32_t error_count, message_size;
} Reply;

static _Noreturn void run_and_reply(const Device *device, Launch *launch, const NamedArrays *arrays,
                                    Channel parent) {
    const Diagnostics *diagnostics = launch->module->diagnostics;
    on_crash(NULL);
    Reply reply = {device->run(launch), launch->seconds, diagnostics->error_count, diagnostics->text.count};
    fflush(stdout);
    channel_send(parent, &reply, sizeof reply);
    channel_send(parent, diagnostics->text.items, reply.message_size);
    vec_each(named, arrays)
        channel_send(parent, named->array.bytes, named->array.size);
    _Exit(EXIT_SUCCESS);
}

static bool receive(Channel child, Launch *launch, const NamedArrays *arrays, Reply *reply) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    if (!channel_receive_all(child, reply, sizeof *reply))
        return false;
    diagnostics->text = (Bytes){0};
    bytes_append_zeros(diagnostics->arena, &diagnostics->text, reply->message_size);
    diagnostics->error_count = reply->error_count;
    launch->seconds = reply->seconds;
    bool is_whole = channel_receive_all(child, diagnostics->text.items, reply->message_size);
    vec_each(named, arrays)
        is_whole = is_whole && channel_receive_all(child, named->array.bytes, named->array.size);
    return is_whole;
}

LaunchResult run_isolated(const Device *device, Launch *launch, const NamedArrays *arrays) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    Process process;
    fflush(stdout);
    switch (copy_process(&process)) {
    case COPY_IMPOSSIBLE: return device->run(launch); // Windows keeps the symbols of libraries apart
    case COPY_FAILED:
        report_error(diagnostics, (Location){0}, "cannot start a process for the device: %s",
                     strerror(errno));
        return LAUNCH_FAILED;
    case COPY_IN_CHILD: run_and_reply(device, launch, arrays, process.channel);
    case COPY_IN_PARENT: break;
    }
    Reply reply;
    bool is_whole = receive(process.channel, launch, arrays, &reply);
    ProcessEnd end = process_finish(&process);
    if (!is_whole)
        report_error(diagnostics, (Location){0}, "the %s driver ended the run: %s", device->name,
                     end.crash ? end.crash : "it exited");
    return is_whole ? reply.result : LAUNCH_FAILED;
}
