#include "tools/run/isolation.h"

#include "tools/common/command.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// The messages and the arrays follow it.
typedef struct Reply {
    LaunchResult result;
    double seconds;
    uint32_t error_count, message_size;
} Reply;

static _Noreturn void run_and_reply(const Device *device, Launch *launch, const NamedArrays *arrays,
                                    FILE *pipe) {
    const Diagnostics *diagnostics = launch->module->diagnostics;
    leave_crashes_to_the_system();
    Reply reply = {device->run(launch), launch->seconds, diagnostics->error_count, diagnostics->text.count};
    fflush(stdout);
    fwrite(&reply, sizeof reply, 1, pipe);
    if (reply.message_size)
        fwrite(diagnostics->text.items, 1, reply.message_size, pipe);
    vec_each(named, arrays)
        fwrite(named->array.bytes, 1, named->array.size, pipe);
    _exit(fclose(pipe) != 0);
}

static bool receive(FILE *pipe, Launch *launch, const NamedArrays *arrays, Reply *reply) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    if (fread(reply, sizeof *reply, 1, pipe) != 1)
        return false;
    diagnostics->text = (Bytes){0};
    bytes_append_zeros(diagnostics->arena, &diagnostics->text, reply->message_size);
    diagnostics->error_count = reply->error_count;
    launch->seconds = reply->seconds;
    bool is_whole = fread(diagnostics->text.items, 1, reply->message_size, pipe) == reply->message_size;
    vec_each(named, arrays)
        is_whole = is_whole && fread(named->array.bytes, 1, named->array.size, pipe) == named->array.size;
    return is_whole;
}

LaunchResult run_isolated(const Device *device, Launch *launch, const NamedArrays *arrays) {
    Diagnostics *diagnostics = launch->module->diagnostics;
    int ends[2], status = 0;
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) {
        report_error(diagnostics, (Location){0}, "cannot start a process for the device: %s",
                     strerror(errno));
        return LAUNCH_FAILED;
    }
    close(ends[child != 0]);
    if (!child)
        run_and_reply(device, launch, arrays, fdopen(ends[1], "w"));
    FILE *replies = fdopen(ends[0], "r");
    Reply reply;
    bool is_whole = receive(replies, launch, arrays, &reply);
    fclose(replies);
    waitpid(child, &status, 0);
    if (!is_whole)
        report_error(diagnostics, (Location){0}, "the %s driver ended the run: %s", device->name,
                     WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
    return is_whole ? reply.result : LAUNCH_FAILED;
}
