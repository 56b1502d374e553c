// Tests support/platform, on either of its sides. It uses no test library, as none is packaged for MinGW.
// Run it in an empty folder; it runs itself as the child of its tests.
#include "support/disk.h"
#include "support/escape_shim.h"
#include "support/files.h"
#include "support/platform/file_system.h"
#include "support/platform/guest.h"
#include "support/platform/lent_paths.h"
#include "support/platform/processes.h"
#include "support/platform/system.h"
#include "support/platform/threads.h"

#include <errno.h>
#include <fenv.h>
#include <llvm-c/ErrorHandling.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define FOREIGN_NAME "caf\u00e9 \u65e5\u672c \U0001F525"

enum { CRASH_STATUS = 42, LARGE = 1 << 20, MANY_CHILDREN = 70, DEEP = 20000 };

static Arena arena;
static unsigned checks, failures;

static bool expect(bool holds, const char *text, int line) {
    checks++;
    failures += !holds;
    if (!holds)
        printf("line %d: %s\n", line, text);
    return holds;
}

static bool same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool put(const char *path, const char *text) {
    return write_file(&arena, path, text, strlen(text));
}

static bool holds(const char *path, const char *text) {
    Bytes content;
    return read_file(&arena, path, &content) && content.count == strlen(text) && same(content.items, text);
}

static void test_files(void) {
    const char *path = FOREIGN_NAME "/inner/" FOREIGN_NAME ".txt";
    FileStatus first, second;
    EXPECT(!put(path, "") && errno == ENOENT);
    EXPECT(make_folders(&arena, path_folder(&arena, path)) && make_folders(&arena, FOREIGN_NAME));
    EXPECT(put(path, "one\r\ntwo\n\x1a three") && holds(path, "one\r\ntwo\n\x1a three"));
    StringVec names = list_folder(&arena, FOREIGN_NAME "/inner");
    EXPECT(names.count == 1 && same(names.items[0], FOREIGN_NAME ".txt"));
    EXPECT(file_status(path, &first) && first.kind == FILE_REGULAR && first.size == 16);
    EXPECT(file_status(FOREIGN_NAME, &second) && second.kind == FILE_FOLDER &&
           second.identity != first.identity);
    EXPECT(are_one_file(path, path_join(&arena, working_folder(&arena),
                                        FOREIGN_NAME "/inner/../inner/" FOREIGN_NAME ".txt")));
    EXPECT(means_absent(ask_disk(&arena, ASK_CONTENT, FOREIGN_NAME).error));
    EXPECT(means_absent(ask_disk(&arena, ASK_CONTENT, "no/such/file").error));
    EXPECT(holds(existing_spelling(&arena, FOREIGN_NAME "\\INNER\\" FOREIGN_NAME ".TXT"),
                 "one\r\ntwo\n\x1a three"));

    EXPECT(put(path, "new") && holds(path, "new") && list_folder(&arena, FOREIGN_NAME "/inner").count == 1);
    EXPECT(!put(FOREIGN_NAME "/inner", "over a folder") && list_folder(&arena, FOREIGN_NAME).count == 1);
    FileHandle log = open_to_append(path);
    EXPECT(write_all(log, "er", 2) && !is_terminal(log) && holds(path, "newer"));
    close_file(log);
    EXPECT(file_status(path, &first));
    for (double end = monotonic_seconds() + 5;
         monotonic_seconds() < end && file_status(path, &second) && second.nanoseconds <= first.nanoseconds;)
        touch_file(path);
    EXPECT(second.nanoseconds > first.nanoseconds);
    EXPECT(!remove_file(FOREIGN_NAME "/inner") && remove_file(path) && remove_file(FOREIGN_NAME "/inner"));

    const char *deep = "deep";
    for (int i = 0; i < 8; i++)
        deep = arena_printf(&arena, "%s/%050d", deep, i);
    EXPECT(make_folders(&arena, deep) && put(path_join(&arena, deep, "file"), "far") &&
           holds(path_join(&arena, deep, "file"), "far"));
}

static void test_paths(void) {
    EXPECT(path_root_length(working_folder(&arena)) && path_root_length(own_program(&arena)) &&
           !path_root_length("a/b"));
    EXPECT(same(path_folder(&arena, "a/b/c"), "a/b") && same(path_folder(&arena, "/a"), "/") &&
           same(path_folder(&arena, "a"), "."));
    EXPECT(same(path_without_dots(&arena, "./a/../../b//c/."), "../b/c") &&
           same(path_without_dots(&arena, "a/.."), "."));
    EXPECT(same(resolved_path(&arena, "deep/.."), working_folder(&arena)));
#ifdef _WIN32
    EXPECT(same(path_folder(&arena, "C:\\a"), "C:\\") && same(path_file_name("a\\b.hlsl"), "b.hlsl"));
    EXPECT(same(path_join(&arena, "a", "D:/b"), "D:/b"));
#else
    EXPECT(same(path_file_name("a\\b.hlsl"), "a\\b.hlsl") && same(path_join(&arena, "a", "D:/b"), "a/D:/b"));
#endif
    char text[] = "a,,b", *rest = text;
    EXPECT(same(strsep(&rest, ","), "a") && same(strsep(&rest, ","), "") && same(strsep(&rest, ","), "b") &&
           !rest && !strsep(&rest, ","));
    EXPECT(same(strcasestr("Program Files", "FILE"), "Files") && !strcasestr("Program", "file"));
}

static Process start_child(const char *role, const StringVec *words, const char *setting) {
    Invocation invocation = {0};
    Process child;
    vec_push(&arena, &invocation.arguments, own_program(&arena));
    vec_push(&arena, &invocation.arguments, role);
    for (uint32_t i = 0; words && i < words->count; i++)
        vec_push(&arena, &invocation.arguments, words->items[i]);
    if (setting)
        vec_push(&arena, &invocation.settings, setting);
    if (!EXPECT(process_start(&arena, &child, &invocation)))
        exit(EXIT_FAILURE);
    return child;
}

static bool says(const Process *child, const char *text) {
    char *heard = arena_alloc(&arena, strlen(text) + 1);
    return channel_receive_all(child->channel, heard, strlen(text)) && same(heard, text);
}

static bool has_news_within(Process *child, double seconds) {
    wait_for_news(&arena, &(ProcessVec){&child, 1}, seconds);
    return child->has_news;
}

static void test_arguments(void) {
    const char *words[] = {"",       "two words",    "\"quoted\"", "C:\\folder\\",
                           "\\\\\"", "%PATH% ^ & *", FOREIGN_NAME};
    const char *roles[] = {"repeat", "become"};
    for (size_t role = 0; role < COUNT_OF(roles); role++) {
        Process child = start_child(roles[role], &(StringVec){words, COUNT_OF(words)}, "KILN_WORD=set");
        for (size_t i = 0; i < COUNT_OF(words); i++)
            EXPECT(says(&child, arena_printf(&arena, "[%s]\n", words[i])));
        EXPECT(says(&child, "set") && !channel_receive(child.channel, &(char){0}, 1));
        EXPECT(process_finish(&child).status == COUNT_OF(words));
    }
    Process none;
    EXPECT(!process_start(&arena, &none, &(Invocation){{(const char *[]){"no-such-program"}, 1}}) &&
           errno == ENOENT && !none.id);
}

static void test_channels(void) {
    Process children[MANY_CHILDREN];
    ProcessVec all = {0};
    for (size_t i = 0; i < MANY_CHILDREN; i++) {
        children[i] = start_child("echo", NULL, NULL);
        vec_push(&arena, &all, &children[i]);
    }
    Process *last = vec_last(&all);
    EXPECT(!has_news_within(last, 0.05));
    char *large = memset(arena_alloc(&arena, LARGE + 1), '\n', LARGE);
    EXPECT(channel_send(last->channel, large, LARGE));
    wait_for_news(&arena, &all, 600);
    EXPECT(last->has_news && !children[0].has_news && says(last, large));
    EXPECT(process_finish(vec_pop(&all)).status == 0);
    vec_each(child, &all)
        process_kill(*child);
    EXPECT(has_news_within(&children[0], 600) && !channel_receive(children[0].channel, large, 1));
    EXPECT(!channel_send(children[0].channel, "x", 1));
    bool are_killed = true;
    vec_each(child, &all)
        are_killed &= same(process_finish(*child).crash, "Killed");
    EXPECT(are_killed);
}

static void test_locks(void) {
    FileHandle lock = lock_folder(&arena, ".");
    Process child = start_child("lock", NULL, NULL);
    EXPECT(lock != NO_FILE && says(&child, "waiting") && !has_news_within(&child, 0.2));
    close_file(lock);
    EXPECT(says(&child, "locked") && process_finish(&child).status == 0);
}

static void test_crashes(void) {
    const char *ways[] = {"pointer", "stack", "abort"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Process handled = start_child("crash", &(StringVec){(const char *[]){ways[i], "handled"}, 2}, NULL);
        EXPECT(says(&handled, "crashed") && process_finish(&handled).status == CRASH_STATUS);
        Process unhandled = start_child("crash", &(StringVec){&ways[i], 1}, NULL);
        EXPECT(process_finish(&unhandled).crash != NULL);
    }
}

// Uses a kilobyte of stack for each level.
static unsigned climb_down(unsigned levels) {
    volatile char frame[1024] = {1};
    return levels ? climb_down(levels - 1) + frame[0] : 0;
}

static unsigned shared_count, first_calls;

static void count_first_call(void) {
    first_calls++;
}

static void count_on_thread(void *depth) {
    static Once once = NEW_ONCE;
    static Mutex mutex = NEW_MUTEX;
    do_once(&once, count_first_call);
    *(unsigned *)depth = climb_down(DEEP);
    for (int i = 0; i < LARGE; i++) {
        mutex_lock(&mutex);
        shared_count++;
        mutex_unlock(&mutex);
    }
}

static void test_threads(void) {
    unsigned depths[2] = {0};
    Thread threads[] = {{count_on_thread, &depths[0]}, {count_on_thread, &depths[1]}};
    EXPECT(thread_start(&threads[0], GUEST_STACK_BYTES) && thread_start(&threads[1], GUEST_STACK_BYTES));
    thread_join(&threads[0]);
    thread_join(&threads[1]);
    EXPECT(depths[0] == DEEP && depths[1] == DEEP && first_calls == 1 && shared_count == 2 * LARGE);
}

static void act_as_host(void *has_run) {
    *(bool *)has_run = EXPECT(!is_guest() && fegetround() == FE_UPWARD);
}

static void act_as_guest(void *has_host_run) {
    run_as_host(act_as_host, has_host_run);
    EXPECT(is_guest() && fegetround() == FE_TONEAREST && climb_down(DEEP) == DEEP);
    escape(ESCAPE_NO_MEMORY);
}

static void test_guests(void) {
    bool has_host_run = false;
    fesetround(FE_UPWARD);
    EXPECT(run_as_guest(act_as_guest, &has_host_run) == ESCAPE_NO_MEMORY && has_host_run &&
           fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
}

static void copy_twice(void *lent, const char *input, const char *output) {
    Bytes content = {0};
    read_file(&arena, *(const char **)lent = input, &content);
    EXPECT(put(output, arena_printf(&arena, "%s%s", content.items, content.items)));
}

static void test_lent_paths(void) {
    Bytes input = {memset(arena_alloc(&arena, LARGE + 1), 'x', LARGE), LARGE}, output = {0};
    const char *lent = NULL;
    EXPECT(lend_paths(&arena, input, &output, copy_twice, (void *)&lent) &&
           strspn(output.items, "x") == (size_t)2 * LARGE);
    EXPECT(lent && !file_status(lent, &(FileStatus){0}));
}

static void count_system_library(void *count, const char *path, const void *mark, size_t size) {
    *(unsigned *)count += mark && size && (strcasestr(path, "kernel32") || strstr(path, "libc.so"));
}

static void test_system(void) {
    unsigned marks = 0;
    visit_library_marks(count_system_library, &marks);
    EXPECT(core_count() > 0 && marks > 0);
}

// The child's roles

static int repeat_words(char **words) {
    int count = 0;
    for (; words[count]; count++)
        printf("[%s]\n", words[count]);
    printf("%s", getenv("KILN_WORD"));
    return count;
}

static int echo(void) {
    Channel parent = channel_to_parent();
    char *data = arena_alloc(&arena, LARGE);
    return !channel_receive_all(parent, data, LARGE) || !channel_send(parent, data, LARGE);
}

static int say_crashed(void) {
    write_all(standard_stream(STANDARD_OUTPUT), "crashed", strlen("crashed"));
    return CRASH_STATUS;
}

__attribute__((no_sanitize("undefined", "address"))) static int crash(const char *way, bool is_handled) {
    static int *volatile nowhere;
    on_crash(is_handled ? say_crashed : NULL);
    if (same(way, "abort"))
        abort();
    return same(way, "stack") ? (int)climb_down(UINT32_MAX) : *nowhere;
}

static int wait_for_lock(void) {
    Channel parent = channel_to_parent();
    channel_send(parent, "waiting", strlen("waiting"));
    return lock_folder(&arena, ".") == NO_FILE || !channel_send(parent, "locked", strlen("locked"));
}

static int play_role(char **argv) {
    if (same(argv[1], "become")) {
        argv[1] = (char *)"repeat";
        become_program(own_program(&arena), argv);
    }
    return same(argv[1], "repeat") ? repeat_words(argv + 2)
           : same(argv[1], "echo") ? echo()
           : same(argv[1], "lock") ? wait_for_lock()
                                   : crash(argv[2], argv[3] != NULL);
}

#ifdef _WIN32
// No LLVM is linked there, so it has no failures to hand over.
void escape_on_failed_allocations(void) {}
void LLVMInstallFatalErrorHandler(LLVMFatalErrorHandler handler) {
    (void)handler;
}
#endif

int main(int argc, char **argv) {
    argv = start_program(argv);
    if (argc > 1)
        return play_role(argv);
    test_files();
    test_paths();
    test_arguments();
    test_channels();
    test_locks();
    test_crashes();
    test_threads();
    test_guests();
    test_lent_paths();
    test_system();
    printf("%u of %u checks hold\n", checks - failures, checks);
    return failures != 0;
}
