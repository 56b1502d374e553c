#include "support/platform/system.h"

#include "support/platform/windows/common.h"

#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

char **start_program(char **argv) {
    static Arena arena; // the process ends with it
    (void)argv;         // in the system's code page, which lacks most characters
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **arguments = arena_array(&arena, char *, count + 1);
    for (int i = 0; i < count; i++)
        arguments[i] = to_utf8(&arena, wide[i]);
    LocalFree((HLOCAL)wide);
    FILE *streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        _setmode(_fileno(streams[i]), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
    return arguments;
}

// No process can be replaced here, so this one waits for the other and passes its status on.
void become_program(const char *program, char **argv) {
    Arena arena = {0};
    StringVec words = {(const char **)argv};
    while (argv[words.count])
        words.count++;
    STARTUPINFOW startup = {sizeof startup};
    PROCESS_INFORMATION child;
    if (checked(CreateProcessW(path_to_wide(&arena, program), command_line_of(&arena, &words), NULL, NULL,
                               TRUE, 0, NULL, NULL, &startup, &child))) {
        DWORD status = 0;
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
        ExitProcess(status);
    }
    arena_free(&arena);
}

static int (*crash_handler)(void);

// With no dialog, and no library's clean-up.
static void end_after_crash(DWORD code) {
    TerminateProcess(GetCurrentProcess(), crash_handler ? (UINT)crash_handler() : code);
}

static LONG WINAPI handle_exception(EXCEPTION_POINTERS *exception) {
    end_after_crash(exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

// Looking for a handler frame by frame can take more stack than is left.
static LONG WINAPI handle_overflow(EXCEPTION_POINTERS *exception) {
    return exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW ? handle_exception(exception)
                                                                                 : EXCEPTION_CONTINUE_SEARCH;
}

static void handle_abort(int number) {
    (void)number;
    _Exit(crash_handler ? crash_handler() : (int)EXCEPTION_NONCONTINUABLE_EXCEPTION);
}

void on_crash(int (*handler)(void)) {
    ULONG handler_stack = 64 * 1024;
    crash_handler = handler;
    SetThreadStackGuarantee(&handler_stack);
    AddVectoredExceptionHandler(TRUE, handle_overflow);
    SetUnhandledExceptionFilter(handle_exception);
    signal(SIGABRT, handle_abort);
}

const char *own_program(Arena *arena) {
    enum { LONGEST_PATH = 32768 };
    wchar_t *path = arena_array(arena, wchar_t, LONGEST_PATH);
    return GetModuleFileNameW(NULL, path, LONGEST_PATH) ? path_to_utf8(arena, path) : NULL;
}

uint32_t core_count(void) {
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double monotonic_seconds(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

// The file header holds the linker's time stamp, or its hash of the content.
void visit_library_marks(LibraryVisitor *visit, void *user) {
    enum { MOST_LIBRARIES = 1024 };
    HMODULE libraries[MOST_LIBRARIES];
    DWORD size = 0;
    EnumProcessModules(GetCurrentProcess(), libraries, sizeof libraries, &size);
    for (size_t i = 0; i < size / sizeof(HMODULE) && i < MOST_LIBRARIES; i++) {
        Arena scratch = {0};
        wchar_t path[MAX_PATH] = L"";
        GetModuleFileNameW(libraries[i], path, MAX_PATH);
        const IMAGE_DOS_HEADER *start = (const IMAGE_DOS_HEADER *)libraries[i];
        const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)((const char *)start + start->e_lfanew);
        visit(user, to_utf8(&scratch, path), &headers->FileHeader, sizeof headers->FileHeader);
        arena_free(&scratch);
    }
}

// Not from the working folder, which may be a stranger's project.
void *open_library(SystemLibrary library) {
    static const wchar_t *const NAMES[] = {L"vulkan-1.dll", L"OpenCL.dll", L"libpng16.dll"};
    return LoadLibraryExW(NAMES[library], NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

AnyFunction *library_function(void *library, const char *name) {
    return (AnyFunction *)GetProcAddress(library, name);
}

const char *library_problem(void) {
    return GetLastError() == ERROR_PROC_NOT_FOUND ? "the library lacks a function"
                                                  : "the library cannot be loaded";
}
