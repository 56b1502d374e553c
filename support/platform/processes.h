// Child processes, each joined to its parent by a channel on its standard input and output.
#pragma once

#include "support/vec.h"

typedef intptr_t Channel;

bool channel_send(Channel channel, const void *data, size_t size); // false once the other side is gone

// Waits for at least one byte, and returns how many came: 0 once the other side is gone.
size_t channel_receive(Channel channel, void *data, size_t most);

static inline bool channel_receive_all(Channel channel, void *data, size_t size) {
    for (size_t done = 0, got; done < size; done += got)
        if (!(got = channel_receive(channel, (char *)data + done, size - done)))
            return false;
    return true;
}

typedef struct Process {
    intptr_t id; // 0 while none runs
    Channel channel;
    bool has_news; // since wait_for_news: channel_receive will not wait
} Process;

typedef Vec(Process *) ProcessVec;

typedef struct Invocation {
    StringVec arguments; // the first is the program, which is looked for on PATH unless it names a folder
    StringVec settings;  // NAME=VALUE, on top of this process's environment
    bool sends_errors;   // its standard error goes to the channel too
} Invocation;

bool process_start(Arena *arena, Process *process,
                   const Invocation *invocation); // on failure, errno says why

typedef enum ProcessCopy { COPY_IMPOSSIBLE, COPY_FAILED, COPY_IN_PARENT, COPY_IN_CHILD } ProcessCopy;

// Where the system can: goes on in two processes, and gives each its end of a channel. Both keep the streams.
ProcessCopy copy_process(Process *process);

void process_kill(const Process *process);

typedef struct ProcessEnd {
    int status;        // if it exited
    const char *crash; // otherwise, in the system's words
} ProcessEnd;

// Closes the channel, and waits for the process.
ProcessEnd process_finish(Process *process);

// Returns once any of the processes has news, or after `seconds`.
void wait_for_news(Arena *arena, const ProcessVec *processes, double seconds);

// In a child: takes over standard input and output, so that nothing else can write there, and ends this
// process when its parent ends.
Channel channel_to_parent(void);

// NAME=VALUE for an Invocation, with `folder` first on PATH.
const char *search_path_setting(Arena *arena, const char *folder);
