// libFuzzer's entry for each parser that Kiln has. KILN_FUZZ names the one to run; scripts/fuzz sets it.
#include "driver/compile.h"
#include "driver/option_table.h"
#include "driver/reflection.h"
#include "formats/dxil/container.h"
#include "test/fuzz/ir_mutator.h"
#include "tools/build/manifest.h"
#include "tools/run/data/formats.h"
#include "tools/run/data/values.h"
#include "tools/run/job/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static bool include_nothing(void *user, const char *path, const void **data, size_t *size) {
    (void)user, (void)path, (void)data, (void)size;
    return false;
}

// A fault of Kiln's own is a finding too.
static void compile_text(Compilation *compilation, const char *const *words, size_t count, const char *text,
                         size_t size) {
    Request *request = arena_new(&compilation->arena, Request);
    *request = default_request(IN_LIBRARY);
    request->options.input = "input.hlsl";
    request->options.language = "hlsl";
    compilation->sources.reader = include_nothing;
    if (parse_options(&compilation->arena, IN_LIBRARY, words, count, request))
        return;
    Status status = compile(compilation, &request->options, text, size);
    if (status == STATUS_FAULT) {
        fputs(compilation->diagnostics.text.items, stderr);
        abort();
    }
    if (status == STATUS_DONE) {
        reflect_as_json(&compilation->module);
        reflect_as_header(&compilation->module, "input");
    }
}

// The first line, `// cs`, has the stage; and the size picks the target and the level.
static void fuzz_hlsl(Compilation *compilation, Bytes input) {
    const char *stage = input.count > 3 ? input.items + 3 : "";
    const char *words[] = {input.count & 1 ? "-tspirv" : "-tdxil", input.count % 8 < 6 ? "-O3" : "-O0",
                           "--verify-each", "-enable-16bit-types",
                           arena_printf(&compilation->arena, "-T%.*s_6_8", (int)strcspn(stage, "\n"), stage)};
    compile_text(compilation, words, COUNT_OF(words), input.items, input.count);
}

// The size picks the target and the level. LLVM's code generators are slow, so they get a turn less often.
static void compile_ir(Compilation *compilation, const char *language, Bytes input) {
    static const char *const TARGET_WORDS[] = {"-tdxil",   "-tspirv", "-tdxil",    "-tspirv",
                                               "-tdxil",   "-tspirv", "-tllvm",    "-tcpu",
                                               "-tamdgpu", "-tspirv", "-tspirv-cl"};
    const char *words[] = {language, TARGET_WORDS[input.count % COUNT_OF(TARGET_WORDS)],
                           input.count % 3 ? "-O3" : "-O0"};
    compile_text(compilation, words, COUNT_OF(words), input.items, input.count);
}

static void fuzz_saved_ir(Compilation *compilation, Bytes input) {
    compile_ir(compilation, "-xllvm", input);
}

// The input is DXIL as text, so that the bitcode is whole and what it says is wrong.
static void fuzz_dxil(Compilation *compilation, Bytes input) {
    Bytes bitcode = assemble_ir(&compilation->arena, input);
    if (bitcode.count)
        compile_ir(compilation, "-xdxil", bitcode);
}

// A size is a multiple of 4, so the header's word for the generator picks the target and the level.
static void fuzz_spirv(Compilation *compilation, Bytes input) {
    enum { GENERATOR_BYTE = 8 };
    static const char *const TARGET_WORDS[] = {"-tdxil", "-tspirv", "-tdxil", "-tllvm",
                                               "-tdxil", "-tspirv", "-tcpu"};
    uint8_t choice = input.count > GENERATOR_BYTE ? (uint8_t)input.items[GENERATOR_BYTE] : 0;
    const char *words[] = {"-xspirv", TARGET_WORDS[choice % COUNT_OF(TARGET_WORDS)],
                           choice % 3 ? "-O3" : "-O0", "--tessellation", "triangles,equal_spacing,cw"};
    compile_text(compilation, words, COUNT_OF(words), input.items, input.count);
}

static void fuzz_root_signature(Compilation *compilation, Bytes input) {
    Bytes source = {0};
    bytes_append_text(&compilation->arena, &source, "#define SIGNATURE \"");
    for (const char *at = input.items; *at; at++)
        bytes_append(&compilation->arena, &source, strchr("\"\\\r\n", *at) ? " " : at, 1);
    bytes_append_text(&compilation->arena, &source, "\"\n");
    const char *words[] = {"-tdxil", "-ESIGNATURE", input.count & 1 ? "-Trootsig_1_0" : "-Trootsig_1_1"};
    compile_text(compilation, words, COUNT_OF(words), source.items, source.count);
}

// It stops at the bitcode, which the library trusts once the digest is right.
static void fuzz_container(Compilation *compilation, Bytes input) {
    enum { DIGEST_AT = 4, DIGEST_END = 20 };
    Container container = {0}, again = {0};
    if (input.count >= DIGEST_END) // as if unsigned, or no change would get past the digest
        memset(input.items + DIGEST_AT, 0, DIGEST_END - DIGEST_AT);
    if (!is_container(input.items, input.count) ||
        read_container(&compilation->arena, input.items, input.count, &container))
        return;
    vec_each(part, &container) {
        const char *bitcode = NULL;
        size_t size = 0;
        if (program_bitcode(part, &bitcode, &size))
            arena_copy(&compilation->arena, bitcode, size);
    }
    Bytes written = write_container(&compilation->arena, &container);
    if (read_container(&compilation->arena, written.items, written.count, &again) ||
        again.count != container.count)
        abort();
}

static void fuzz_manifest(Compilation *compilation, Bytes input) {
    const SourceFile *file = sources_add_text(&compilation->sources, "shaders.cfg", input.items, input.count);
    Request request = {.options.defines = {(const char *[]){"A", "B=0"}, 2},
                       .build.shadermake = input.count % 2};
    Manifest manifest = read_manifest(&compilation->diagnostics, file, &request);
    for (uint32_t i = 0; !compilation->diagnostics.error_count && i < manifest.permutation_count; i += i + 1)
        manifest_words(&compilation->arena, manifest_line_of(&manifest, i), i);
}

static void fuzz_job(Compilation *compilation, Bytes input) {
    Job job;
    if (read_job(&compilation->diagnostics, "job.yaml", input, &job) && job_arrays(&job).count)
        check_results(&job, &compilation->diagnostics);
}

// The same bytes as a .npy file, a .png file, and the value of an --arg.
static void fuzz_data(Compilation *compilation, Bytes input) {
    Arena *arena = &compilation->arena;
    Array arrays[] = {{0},
                      {.element = packed_element(arena, SCALAR_F16, 3)},
                      {.element = input.count & 1 ? packed_element(arena, SCALAR_I16, 2) : (Element){0}}};
    const char *problems[] = {decode_npy(arena, input, &arrays[0]), decode_png(arena, input, &arrays[1]),
                              read_array(arena, input.items, &(Element){0}, &arrays[2])};
    read_sampler(arena, input.items, &(SamplerState){0});
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        if (problems[i] || arrays[i].size > UINT16_MAX)
            continue;
        encode_npy(arena, &arrays[i], &(Bytes){0});
        encode_png(arena, &arrays[i], &(Bytes){0});
    }
}

static void fuzz_options(Compilation *compilation, Bytes input) {
    static const char SHADER[] =
        "RWStructuredBuffer<float3x2> Out : register(u1); float Scale;\n"
        "[numthreads(1, 1, 1)] void main() { Out[Out.IncrementCounter()] *= Scale; }";
    StringVec words = {0};
    for (char *rest = input.items; rest;)
        vec_push(&compilation->arena, &words, strsep(&rest, " "));
    for (Scope scope = IN_COMPILE; scope <= IN_BUILD; scope *= 2) {
        Request request = default_request(scope);
        parse_options(&compilation->arena, scope, words.items, words.count, &request);
    }
    Request request = default_request(IN_LIBRARY);
    const Options *options = &request.options;
    if (!parse_options(&compilation->arena, IN_LIBRARY, words.items, words.count, &request) &&
        !options->time_passes && !options->print_after_each && !options->language &&
        has_parts_for(&(Options){.input = "", .target = options->target}))
        compile_text(compilation, words.items, words.count, SHADER, strlen(SHADER));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct {
        const char *name;
        void (*run)(Compilation *compilation, Bytes input);
    } PARSERS[] = {{"hlsl", fuzz_hlsl},
                   {"saved_ir", fuzz_saved_ir},
                   {"dxil", fuzz_dxil},
                   {"spirv", fuzz_spirv},
                   {"root_signature", fuzz_root_signature},
                   {"container", fuzz_container},
                   {"manifest", fuzz_manifest},
                   {"job", fuzz_job},
                   {"data", fuzz_data},
                   {"options", fuzz_options}};
    const char *wanted = getenv("KILN_FUZZ");
    size_t found = 0;
    while (wanted && found < COUNT_OF(PARSERS) && strcmp(PARSERS[found].name, wanted) != 0)
        found++;
    if (!wanted || found == COUNT_OF(PARSERS))
        abort();
    Compilation compilation;
    compilation_open(&compilation);
    PARSERS[found].run(&compilation,
                       (Bytes){arena_strndup(&compilation.arena, (const char *)data, size), (uint32_t)size});
    compilation_close(&compilation);
    return 0;
}

// Changes one word to one near it in value or in place, which the validator often lets pass.
static void mutate_word(uint8_t *data, size_t size, unsigned seed) {
    enum { NEAR = 32 };
    uint32_t word = 0;
    size_t count = size / sizeof word, at = (size_t)rand_r(&seed) % count;
    size_t from = seed & 4 ? at : (at + count * NEAR + (size_t)rand_r(&seed) % NEAR - NEAR / 2) % count;
    memcpy(&word, data + from * sizeof word, sizeof word);
    word += from == at ? (uint32_t)rand_r(&seed) % NEAR - NEAR / 2 : 0;
    memcpy(data + at * sizeof word, &word, sizeof word);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    const char *wanted = getenv("KILN_FUZZ");
    if (wanted && strcmp(wanted, "spirv") == 0 && size >= sizeof(uint32_t) && seed % 4) {
        mutate_word(data, size, seed);
        return size;
    }
    if (!wanted || (strcmp(wanted, "saved_ir") != 0 && strcmp(wanted, "dxil") != 0))
        return LLVMFuzzerMutate(data, size, room);
    Arena arena = {0};
    Bytes changed = mutate_ir(&arena, (Bytes){(char *)data, (uint32_t)size}, seed);
    if (changed.count <= room)
        memcpy(data, changed.items, size = changed.count);
    arena_free(&arena);
    return size;
}
