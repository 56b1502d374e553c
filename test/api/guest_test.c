// Nothing of the host's state changes what the libraries give, and they change nothing of it.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "test/api/hosts.h"

#include <cmocka.h>
#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif
#ifdef KILN_SANITIZED
#include <sanitizer/lsan_interface.h>
#endif

enum { MOST_SAMPLES = 16, TRAPS = FE_OVERFLOW | FE_DIVBYZERO | FE_INVALID };

static Outcome usual[MOST_SAMPLES];
static bool (*is_hosts_state)(void);
static size_t callbacks, strange_states;

static void look_at_state(void) {
    callbacks++;
    strange_states += !is_hosts_state();
}

static bool holds_always(void) {
    return true;
}

// Returns how many samples differ, or left another state, or showed one to the callback.
static size_t count_differences(bool (*check)(void)) {
    size_t differences = 0;
    is_hosts_state = check;
    callbacks = strange_states = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        Outcome outcome = compile_sample(&SAMPLES[i], look_at_state);
        differences += outcome.ending != ENDED_WELL || outcome.digest != usual[i].digest || !check();
    }
    return differences + strange_states + (callbacks < SAMPLE_COUNT - 1);
}

static int compile_as_usual(__attribute__((unused)) void **state) {
    for (size_t i = 0; i < SAMPLE_COUNT; i++)
        usual[i] = compile_sample(&SAMPLES[i], NULL);
    return 0;
}

static void the_time(__attribute__((unused)) void **state) {
    sleep(1);
    assert_int_equal(count_differences(holds_always), 0);
}

static bool has_odd_float_mode(void) {
    return fegetround() == FE_TOWARDZERO && fegetexcept() == TRAPS && !fetestexcept(FE_ALL_EXCEPT);
}

static void the_float_mode(__attribute__((unused)) void **state) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_TOWARDZERO);
    feenableexcept(TRAPS);
#ifdef __x86_64__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
    size_t differences = count_differences(has_odd_float_mode);
    fesetenv(FE_DFL_ENV);
    assert_int_equal(differences, 0);
}

static bool is_turkish(void) {
    return *localeconv()->decimal_point == ',' && toupper('i') != 'I';
}

static void the_locale(__attribute__((unused)) void **state) {
    setenv("LOCPATH", LOCALE_FOLDER, true);
    if (!setlocale(LC_ALL, "turkish-latin")) {
        print_message("skipped: localedef could not build a Turkish locale\n");
        skip();
    }
    set_cxx_locale("turkish-latin");
    size_t differences = count_differences(is_turkish);
    locale_t of_thread = duplocale(LC_GLOBAL_LOCALE);
    set_cxx_locale("C");
    uselocale(of_thread);
    differences += count_differences(is_turkish);
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(of_thread);
    assert_int_equal(differences, 0);
}

static void the_environment_and_the_folder(__attribute__((unused)) void **state) {
    static const char *const NAMES[] = {
        "LLD_VERSION", "LLD_REPRODUCE", "LLD_IN_TEST", "SOURCE_DATE_EPOCH", "LLVM_OVERRIDE_PRODUCER", "CPATH",
        "TMPDIR",      "PWD",           "TZ"};
    char folder[] = "guest-XXXXXX", *before = getcwd(NULL, 0);
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        setenv(NAMES[i], "123", true);
    assert_int_equal(chdir(mkdtemp(folder)), 0);
    assert_int_equal(count_differences(holds_always), 0);
    char *inside = getcwd(NULL, 0);
    assert_int_equal(rmdir(inside), 0); // so nothing was written
    assert_int_equal(count_differences(holds_always), 0);
    assert_int_equal(chdir(before), 0);
    free(inside);
    free(before);
}

static bool is_on_own_stack(void) {
    pthread_attr_t attributes;
    char *start = NULL, *here = __builtin_frame_address(0);
    size_t size = 0;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&start, &size);
    pthread_attr_destroy(&attributes);
    return here > start && here < start + size;
}

static void *compile_deep_sources(void *differences) {
    enum { DEPTH = 900 };
    static char source[4 * DEPTH];
    char *end = stpcpy(source, "#ifdef __OPENCL_VERSION__\nkernel void k(global int *p) { *p =\n#else\n"
                               "int main(int p : P) : SV_Target { return\n#endif\n");
    end = stpcpy((char *)memset(end, '(', DEPTH) + DEPTH, "1");
    stpcpy((char *)memset(end, ')', DEPTH) + DEPTH, "; }");
    const Sample deep[] = {{false, "a.hlsl", source, {"-tdxil", "-Tps_6_0"}},
                           {false, "a.cl", source, {"-tspirv"}},
                           {true, "a.hlsl", source, {"-Tps_6_0"}}};
    *(size_t *)differences = count_differences(is_on_own_stack);
    for (size_t i = 0; i < sizeof deep / sizeof *deep; i++)
        *(size_t *)differences += compile_sample(&deep[i], NULL).ending != ENDED_WELL;
    return NULL;
}

static void a_small_stack(__attribute__((unused)) void **state) {
    pthread_attr_t attributes;
    pthread_t thread;
    size_t differences = 1;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 32 << 10);
    assert_int_equal(pthread_create(&thread, &attributes, compile_deep_sources, &differences), 0);
    pthread_join(thread, NULL);
    assert_int_equal(differences, 0);
}

static bool compiles_too(void) {
    return compile_sample(&SAMPLES[0], NULL).digest == usual[0].digest;
}

static void a_compilation_inside_the_callback(__attribute__((unused)) void **state) {
    assert_int_equal(count_differences(compiles_too), 0);
}

static void errno_and_the_new_handler(__attribute__((unused)) void **state) {
    errno = EDOM;
    compile_sample(&SAMPLES[3], NULL);
    assert_int_equal(errno, EDOM);
    assert_false(has_cxx_new_handler());
}

#ifdef KILN_SANITIZED
// glibc's newlocale leaks its copy of LOCPATH, when the host makes its C++ locale.
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void) {
    return "leak:argz_add_sep";
}

// A list of what was suppressed would count as a report.
__attribute__((visibility("default"))) const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_time),
                                       cmocka_unit_test(the_float_mode),
                                       cmocka_unit_test(the_locale),
                                       cmocka_unit_test(the_environment_and_the_folder),
                                       cmocka_unit_test(a_small_stack),
                                       cmocka_unit_test(a_compilation_inside_the_callback),
                                       cmocka_unit_test(errno_and_the_new_handler)};
    return cmocka_run_group_tests(tests, compile_as_usual, NULL);
}
