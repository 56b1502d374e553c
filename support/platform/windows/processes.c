#include "support/platform/processes.h"

#include "support/platform/windows/common.h"

#include <io.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

enum { PIPE_BYTES = 1 << 16, KILLED = 0x40010004 };

// The parent's end of a channel is overlapped, so that it can wait for many.
static DWORD transfer(HANDLE pipe, void *data, size_t size, bool writes) {
    OVERLAPPED request = {0};
    DWORD step = size < INT_MAX ? (DWORD)size : INT_MAX, done = 0;
    if (writes ? WriteFile(pipe, data, step, &done, &request) : ReadFile(pipe, data, step, &done, &request))
        return done;
    return GetLastError() == ERROR_IO_PENDING && GetOverlappedResult(pipe, &request, &done, TRUE) ? done : 0;
}

bool channel_send(Channel channel, const void *data, size_t size) {
    for (size_t done = 0, sent; done < size; done += sent)
        if (!(sent = transfer((HANDLE)channel, (char *)data + done, size - done, true)))
            return false;
    return true;
}

size_t channel_receive(Channel channel, void *data, size_t most) {
    return transfer((HANDLE)channel, data, most, false);
}

static bool open_channel(Arena *arena, HANDLE *own, HANDLE *childs) {
    static LONG serial;
    const wchar_t *name = to_wide(arena, arena_printf(arena, "\\\\.\\pipe\\kiln-%lu-%ld",
                                                      GetCurrentProcessId(), InterlockedIncrement(&serial)));
    *own = CreateNamedPipeW(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                            PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_BYTES, PIPE_BYTES, 0, NULL);
    if (!checked(*own != INVALID_HANDLE_VALUE))
        return false;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    *childs = CreateFileW(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL);
    if (checked(*childs != INVALID_HANDLE_VALUE))
        return true;
    CloseHandle(*own);
    return false;
}

static void append_variable(Arena *arena, Bytes *block, const wchar_t *variable) {
    bytes_append(arena, block, variable, (wcslen(variable) + 1) * sizeof *variable);
}

static void *environment_with(Arena *arena, const StringVec *settings) {
    Bytes block = {0};
    wchar_t *inherited = GetEnvironmentStringsW();
    for (const wchar_t *variable = inherited; *variable; variable += wcslen(variable) + 1) {
        bool is_replaced = false;
        vec_each(setting, settings) {
            const wchar_t *wide = to_wide(arena, *setting);
            is_replaced |= _wcsnicmp(wide, variable, wcscspn(wide, L"=") + 1) == 0;
        }
        if (!is_replaced)
            append_variable(arena, &block, variable);
    }
    FreeEnvironmentStringsW(inherited);
    vec_each(setting, settings)
        append_variable(arena, &block, to_wide(arena, *setting));
    bytes_append_zeros(arena, &block, 2 * sizeof(wchar_t));
    return block.items;
}

// The system ends all processes of a job when its last handle closes, which is when this process ends.
static void tie_to_this_process(HANDLE child) {
    static HANDLE job;
    if (!job && (job = CreateJobObjectW(NULL, NULL))) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                           JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    }
    AssignProcessToJobObject(job, child);
}

bool process_start(Arena *arena, Process *process, const Invocation *invocation) {
    HANDLE own, childs;
    *process = (Process){0};
    if (!open_channel(arena, &own, &childs))
        return false;
    STARTUPINFOW startup = {sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = childs,
                            .hStdOutput = childs,
                            .hStdError = invocation->sends_errors ? childs : GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    bool is_started =
        checked(CreateProcessW(NULL, command_line_of(arena, &invocation->arguments), NULL, NULL, TRUE,
                               CREATE_UNICODE_ENVIRONMENT | CREATE_SUSPENDED,
                               environment_with(arena, &invocation->settings), NULL, &startup, &child));
    CloseHandle(childs);
    if (!is_started) {
        CloseHandle(own);
        return false;
    }
    tie_to_this_process(child.hProcess);
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    *process = (Process){(intptr_t)child.hProcess, (Channel)own};
    return true;
}

ProcessCopy copy_process(Process *process) {
    *process = (Process){0};
    return COPY_IMPOSSIBLE;
}

void process_kill(const Process *process) {
    TerminateProcess((HANDLE)process->id, KILLED);
}

ProcessEnd process_finish(Process *process) {
    enum { SEVERITY_SHIFT = 30 };
    DWORD status = 0;
    CloseHandle((HANDLE)process->channel);
    WaitForSingleObject((HANDLE)process->id, INFINITE);
    GetExitCodeProcess((HANDLE)process->id, &status);
    CloseHandle((HANDLE)process->id);
    *process = (Process){0};
    if (!(status >> SEVERITY_SHIFT))
        return (ProcessEnd){(int)status};
    return (ProcessEnd){-1, status == KILLED                       ? "Killed"
                            : status == EXCEPTION_ACCESS_VIOLATION ? "Access violation"
                            : status == EXCEPTION_STACK_OVERFLOW   ? "Stack overflow"
                                                                   : "Unhandled exception"};
}

static bool find_news(const ProcessVec *processes) {
    bool has_any = false;
    vec_each(process, processes) {
        DWORD waiting = 0;
        (*process)->has_news =
            !PeekNamedPipe((HANDLE)(*process)->channel, NULL, 0, NULL, &waiting, NULL) || waiting;
        has_any |= (*process)->has_news;
    }
    return has_any;
}

// A read of no bytes ends once there are some. The reads share an event, since one wait takes only 64
// handles.
void wait_for_news(Arena *arena, const ProcessVec *processes, double seconds) {
    OVERLAPPED *requests = arena_array(arena, OVERLAPPED, processes->count + 1);
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    for (uint32_t i = 0; i < processes->count; i++) {
        requests[i].hEvent = event;
        if (ReadFile((HANDLE)processes->items[i]->channel, &requests[i], 0, NULL, &requests[i]) ||
            GetLastError() != ERROR_IO_PENDING)
            requests[i].Internal = 0;
    }
    if (!find_news(processes)) // each read resets the event, so an earlier one may have ended unseen
        WaitForSingleObject(event, seconds < INT_MAX / 1e3 ? (DWORD)(seconds * 1e3) : INT_MAX);
    for (uint32_t i = 0; i < processes->count; i++) {
        CancelIoEx((HANDLE)processes->items[i]->channel, &requests[i]);
        while (!HasOverlappedIoCompleted((volatile OVERLAPPED *)&requests[i]))
            SleepEx(0, TRUE);
    }
    CloseHandle(event);
    find_news(processes);
}

Channel channel_to_parent(void) {
    HANDLE self = GetCurrentProcess(), own = NULL;
    DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &own, 0, FALSE, DUPLICATE_SAME_ACCESS);
    _dup2(_fileno(stderr), _fileno(stdout));
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    return (Channel)own;
}

const char *search_path_setting(Arena *arena, const char *folder) {
    DWORD length = GetEnvironmentVariableW(L"PATH", NULL, 0);
    wchar_t *path = arena_array(arena, wchar_t, length + 1);
    GetEnvironmentVariableW(L"PATH", path, length);
    return arena_printf(arena, "PATH=%s;%s", folder, to_utf8(arena, path));
}
