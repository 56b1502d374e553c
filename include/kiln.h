/* Kiln's C API: compile a shader or kernel from memory.
 *
 * Every function may be called from any number of threads at once. The library never prints, exits
 * or writes a file.
 */
#ifndef KILN_H
#define KILN_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define KILN_API __attribute__((visibility("default")))

/* The same numbers as the program's exit status. */
typedef enum KilnStatus {
    KILN_OK = 0,
    KILN_BAD_INPUT = 1,
    KILN_BAD_OPTIONS = 2,
    KILN_FAULT = 3 /* of Kiln's own */
} KilnStatus;

typedef struct KilnResult KilnResult;

/* Asked for each path that an #include may mean, in the order of the search. Returns nonzero and
 * sets the content if the file exists. The content need only last until the next call. */
typedef int (*KilnInclude)(void *user, const char *path, const void **data, size_t *size);

/* Compiles `source`. `name` is its path: the extension picks the language, messages cite it, and
 * includes are searched beside it. `options` are the words of a `kiln compile` command line,
 * without input or output: {"-t", "dxil", "-T", "cs_6_0"}. A NULL `include` reads the disk.
 *
 * Never returns NULL: running out of memory is KILN_BAD_INPUT. */
KILN_API KilnResult *kiln_compile(const char *name, const void *source, size_t source_size,
                                  const char *const *options, size_t option_count, KilnInclude include,
                                  void *include_user);

/* Keeps the headers that calls have read and checked, so that later calls need not do so again. Results are
 * those of kiln_compile, and each call still asks for its includes, so files may change between calls.
 * Threads may share one. Creating it gives NULL if there is no memory, and NULL is allowed in its place. */
typedef struct KilnContext KilnContext;

KILN_API KilnContext *kiln_context_create(void);

KILN_API KilnResult *kiln_compile_in(KilnContext *context, const char *name, const void *source,
                                     size_t source_size, const char *const *options, size_t option_count,
                                     KilnInclude include, void *include_user);

/* No call may be using it. Its results stay valid. */
KILN_API void kiln_context_free(KilnContext *context);

/* Turns what shaders wrote under --print-buffer into text. `formats` are those of their reflection, in any
 * order. The output is what printf printed. The messages are the failed assertions, then how many records
 * were lost. A buffer that is damaged gives KILN_BAD_INPUT. Never returns NULL. */
KILN_API KilnResult *kiln_decode_prints(const void *buffer, size_t size, const char *const *formats,
                                        size_t format_count);

KILN_API KilnStatus kiln_result_status(const KilnResult *result);

/* The compiled bytes, which a NUL follows; or NULL, with a size of 0, after a failure. */
KILN_API const void *kiln_result_output(const KilnResult *result, size_t *size);

/* Errors and warnings as the program prints them, or "". */
KILN_API const char *kiln_result_messages(const KilnResult *result);

/* Frees the result and all that was read from it. NULL is allowed. */
KILN_API void kiln_result_free(KilnResult *result);

KILN_API const char *kiln_version(void);

#ifdef __cplusplus
}
#endif

#endif
