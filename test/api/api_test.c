// kiln.h, as a host uses it. KILN_TEST_COMPILATIONS sets how many the threads share.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <kiln.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, MOST_OPTIONS = 4 };

typedef struct Case {
    const char *name, *source, *options[MOST_OPTIONS];
} Case;

static const char SHADER[] = "#include \"inner\\\\scale.h\"\nRWStructuredBuffer<float> Data;\n"
                             "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { for (uint j = 0; j < "
                             "i; j++) Data[i] += sin(Data[j]) * SCALE; }";
static const char KERNEL[] =
    "#include \"inner/scale.h\"\nkernel void scale(global float *data) { data[get_global_id(0)] *= SCALE; }";

static const Case CASES[] = {
    {"a/shader.hlsl", SHADER, {"-tdxil", "-Tcs_6_0"}},
    {"a/shader.hlsl", SHADER, {"-tspirv", "-Tcs_6_0"}},
    {"a/shader.hlsl", SHADER, {"-tamdgpu", "-Tcs_6_0", "-mcpu=gfx1100"}},
    {"a/kernel.cl", KERNEL, {"-tspirv-cl"}},
    {"a/kernel.cl", KERNEL, {"-tspirv"}},
    {"a/kernel.cl", KERNEL, {"-tcpu"}},
    {"bad.hlsl", "void main() { float x = y; }", {"-tdxil", "-Tps_6_0"}},
};

enum { CASE_COUNT = sizeof CASES / sizeof *CASES };

static int include_scale(void *user, const char *path, const void **data, size_t *size) {
    *data = user;
    *size = strlen(user);
    return strcmp(path, "a/inner/scale.h") == 0;
}

static KilnResult *compile_case(const Case *which, const char *header) {
    size_t count = 0;
    while (which->options[count])
        count++;
    return kiln_compile(which->name, which->source, strlen(which->source), which->options, count,
                        include_scale, (void *)header);
}

static bool are_equal(const KilnResult *a, const KilnResult *b) {
    size_t a_size = 0, b_size = 0;
    const void *a_bytes = kiln_result_output(a, &a_size), *b_bytes = kiln_result_output(b, &b_size);
    return a_size == b_size && (!a_size || memcmp(a_bytes, b_bytes, a_size) == 0) &&
           strcmp(kiln_result_messages(a), kiln_result_messages(b)) == 0;
}

static void includes_come_from_the_host(__attribute__((unused)) void **state) {
    static const char *const MAGIC[] = {
        "DXBC", "\x03\x02\x23\x07", "\177ELF", "\x03\x02\x23\x07", "\x03\x02\x23\x07", "\177ELF"};
    for (size_t i = 0; i < sizeof MAGIC / sizeof *MAGIC; i++) {
        KilnResult *two = compile_case(&CASES[i], "#define SCALE 2.0f"),
                   *three = compile_case(&CASES[i], "#define SCALE 3.0f");
        assert_string_equal(kiln_result_messages(two), "");
        assert_int_equal(kiln_result_status(two), KILN_OK);
        assert_memory_equal(kiln_result_output(two, NULL), MAGIC[i], 4);
        assert_false(are_equal(two, three));
        kiln_result_free(two);
        kiln_result_free(three);
    }
}

static void expect_failure(Case which, KilnStatus status, const char *message) {
    KilnResult *result = compile_case(&which, "");
    size_t size = 1;
    assert_int_equal(kiln_result_status(result), status);
    assert_non_null(strstr(kiln_result_messages(result), message));
    assert_null(kiln_result_output(result, &size));
    assert_int_equal(size, 0);
    kiln_result_free(result);
}

static void failures_are_results(__attribute__((unused)) void **state) {
    expect_failure(CASES[CASE_COUNT - 1], KILN_BAD_INPUT, "bad.hlsl:1:25: error:");
    expect_failure((Case){"elsewhere.hlsl", SHADER, {"-tdxil", "-Tcs_6_0"}}, KILN_BAD_INPUT, "scale.h");
    expect_failure((Case){"a.hlsl", "", {"-tdxil", "-frobnicate"}}, KILN_BAD_OPTIONS, "-frobnicate");
    expect_failure((Case){"a.hlsl", "", {"-tdxil", "-o", "file"}}, KILN_BAD_OPTIONS, "does not apply");
    expect_failure((Case){"a.dxil", "DXBC and no more", {"-tspirv"}}, KILN_BAD_INPUT, "a.dxil: error:");
}

static void signals_stay_with_the_host(__attribute__((unused)) void **state) {
    struct sigaction action;
    for (size_t i = 0; i < CASE_COUNT; i++)
        kiln_result_free(compile_case(&CASES[i], "#define SCALE 2.0f"));
    assert_int_equal(sigaction(SIGTERM, NULL, &action), 0);
    assert_true(action.sa_handler == SIG_DFL);
}

typedef struct Work {
    KilnResult *alone[CASE_COUNT];
    atomic_long left, mismatches;
} Work;

static void *compile_share(void *shared) {
    Work *work = shared;
    for (long turn = 0; (turn = atomic_fetch_sub(&work->left, 1)) > 0;) {
        KilnResult *result = compile_case(&CASES[turn % CASE_COUNT], "#define SCALE 2.0f");
        if (!are_equal(result, work->alone[turn % CASE_COUNT])) {
            print_error("case %ld differs\n", turn % CASE_COUNT);
            work->mismatches++;
        }
        kiln_result_free(result);
    }
    return NULL;
}

// Returns the bytes that the process holds afterwards.
static size_t compile_on_threads(Work *work, long count) {
    pthread_t threads[THREADS];
    work->left = count;
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, compile_share, work), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static void threads_give_the_same_bytes_and_keep_nothing(__attribute__((unused)) void **state) {
    enum { WARM_UP = 4 * CASE_COUNT, SLACK = 32 * 1024 };
    const char *count = getenv("KILN_TEST_COMPILATIONS");
    Work work = {0};
    for (size_t i = 0; i < CASE_COUNT; i++)
        work.alone[i] = compile_case(&CASES[i], "#define SCALE 2.0f");
    size_t before = compile_on_threads(&work, WARM_UP);
    assert_in_range(compile_on_threads(&work, count ? strtol(count, NULL, 10) : 280), 0, before + SLACK);
    assert_int_equal(work.mismatches, 0);
    for (size_t i = 0; i < CASE_COUNT; i++)
        kiln_result_free(work.alone[i]);
}

static void prints_are_decoded(__attribute__((unused)) void **state) {
    // The ids are FNV-1a's published values for these texts.
    const char *const formats[] = {"foobar", "a"};
    uint32_t words[] = {11 * sizeof(uint32_t), 8, 5, 0xe40c292c, 2, 77, 3, 0, 0xbf9cf968, 2, 0};
    KilnResult *result = kiln_decode_prints(words, sizeof words, formats, 2);
    assert_string_equal(kiln_result_output(result, &(size_t){0}), "afoobar");
    assert_string_equal(kiln_result_messages(result),
                        "warning: records with a format that was not given: 1\n"
                        "warning: the print buffer was full; records lost: 5\n");
    kiln_result_free(result);
    const uint32_t wrong_sizes[] = {0, 1, 3, 9, UINT32_MAX};
    for (size_t i = 0; i < sizeof wrong_sizes / sizeof *wrong_sizes; i++) {
        words[4] = wrong_sizes[i];
        result = kiln_decode_prints(words, sizeof words, formats, 2);
        assert_int_equal(kiln_result_status(result), KILN_BAD_INPUT);
        kiln_result_free(result);
    }
    result = kiln_decode_prints(words, sizeof words - 1, formats, 2);
    assert_non_null(strstr(kiln_result_messages(result), "read back whole"));
    kiln_result_free(result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_come_from_the_host), cmocka_unit_test(failures_are_results),
        cmocka_unit_test(prints_are_decoded), cmocka_unit_test(signals_stay_with_the_host),
        cmocka_unit_test(threads_give_the_same_bytes_and_keep_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
