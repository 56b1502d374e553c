#include "support/platform/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool channel_send(Channel channel, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send((int)channel, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

size_t channel_receive(Channel channel, void *data, size_t most) {
    ssize_t got;
    while ((got = read((int)channel, data, most)) < 0 && errno == EINTR)
        continue;
    return got < 0 ? 0 : (size_t)got;
}

static char **with_null(Arena *arena, const StringVec *words) {
    StringVec ended = {0};
    vec_each(word, words)
        vec_push(arena, &ended, *word);
    vec_push(arena, &ended, NULL);
    return (char **)ended.items;
}

static char **environment_with(Arena *arena, const StringVec *settings) {
    StringVec all = {0};
    for (char **inherited = environ; inherited && *inherited; inherited++) {
        bool is_replaced = false;
        vec_each(setting, settings)
            is_replaced |= strncmp(*setting, *inherited, strcspn(*setting, "=") + 1) == 0;
        if (!is_replaced)
            vec_push(arena, &all, *inherited);
    }
    vec_each(setting, settings)
        vec_push(arena, &all, *setting);
    return with_null(arena, &all);
}

bool process_start(Arena *arena, Process *process, const Invocation *invocation) {
    int sockets[2];
    *process = (Process){0};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= (invocation->sends_errors ? STDERR_FILENO : STDOUT_FILENO);
         stream++)
        posix_spawn_file_actions_adddup2(&actions, sockets[1], stream);
    pid_t id;
    int error = posix_spawnp(&id, invocation->arguments.items[0], &actions, NULL,
                             with_null(arena, &invocation->arguments),
                             environment_with(arena, &invocation->settings));
    posix_spawn_file_actions_destroy(&actions);
    close(sockets[1]);
    if (error)
        close(sockets[0]);
    else
        *process = (Process){id, sockets[0]};
    errno = error;
    return !error;
}

ProcessCopy copy_process(Process *process) {
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return COPY_FAILED;
    pid_t id = fork();
    *process = (Process){id, sockets[id == 0]};
    close(sockets[id != 0]);
    if (id < 0)
        close(sockets[0]);
    return id < 0 ? COPY_FAILED : id ? COPY_IN_PARENT : COPY_IN_CHILD;
}

void process_kill(const Process *process) {
    kill((pid_t)process->id, SIGKILL);
}

ProcessEnd process_finish(Process *process) {
    int status = 0;
    close((int)process->channel);
    while (waitpid((pid_t)process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    *process = (Process){0};
    return WIFSIGNALED(status) ? (ProcessEnd){-1, strsignal(WTERMSIG(status))}
                               : (ProcessEnd){WEXITSTATUS(status)};
}

void wait_for_news(Arena *arena, const ProcessVec *processes, double seconds) {
    uint32_t count = processes->count;
    struct pollfd *waits = arena_array(arena, struct pollfd, count + 1);
    for (size_t i = 0; i < count; i++)
        waits[i] = (struct pollfd){(int)processes->items[i]->channel, POLLIN};
    bool has_any = poll(waits, count, seconds < INT_MAX / 1e3 ? (int)(seconds * 1e3) : INT_MAX) > 0;
    for (size_t i = 0; i < count; i++)
        processes->items[i]->has_news = has_any && waits[i].revents;
}

Channel channel_to_parent(void) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int own = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    close(nothing);
    return own;
}

const char *search_path_setting(Arena *arena, const char *folder) {
    const char *path = getenv("PATH");
    return arena_printf(arena, "PATH=%s:%s", folder, path ? path : "/usr/bin:/bin");
}
