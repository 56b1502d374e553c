// Child processes, each joined to its parent by a channel on its standard input and output.
#pragma once

#include "support/vec.h"

typedef struct Channel {
    intptr_t from, to;
} Channel;

bool channel_send(Channel channel, const void *data, size_t size); // false once the other side is gone

// Waits for at least one byte, and returns how many came: 0 once the other side is gone.
size_t channel_receive(Channel channel, void *data, size_t most);

typedef struct Process {
    intptr_t id; // 0 while none runs
    Channel channel;
    bool has_news; // since wait_for_news: channel_receive will not wait
} Process;

typedef Vec(Process *) ProcessVec;

typedef struct Launch {
    StringVec arguments; // the first is the program, which is looked for on PATH unless it names a folder
    StringVec settings;  // NAME=VALUE, on top of this process's environment
    bool sends_errors;   // its standard error goes to the channel too
} Launch;

bool process_start(Arena *arena, Process *process, const Launch *launch); // on failure, errno says why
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

const char *own_program(Arena *arena); // its absolute path, or NULL
uint32_t core_count(void);             // that this process may use

// NAME=VALUE for a Launch, with `folder` first on PATH.
const char *search_path_setting(Arena *arena, const char *folder);
