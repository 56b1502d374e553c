#include "test/api/hosts.h"

#include "test/api/dxc_ids.h"
#include "tools/dxcompiler/objects.h"

#include <kiln.h>
#include <string.h>

HRESULT DxcCreateInstance(const GUID *class_id, const GUID *id, void **result);

// Letter case, decimal points, large numbers and rounding all matter to them.
static const char HEADER[] =
    "#define JOIN(a, b) a##b\n#define SCALE (0.1f / 3 + 1e-40f * 1e30f + JOIN(1234, 5.5f))\n"
    "#pragma message(__DATE__ __TIME__)\n";
static const char COMPUTE[] =
    "#include \"scale.h\"\nRWStructuredBuffer<float> Data;\n"
    "[RootSignature(\"uav(u0, VISIBILITY = shader_visibility_all), StaticSampler(s0, mipLODBias = 1.5)\")]\n"
    "[numthreads(8, 1, 1)] void main(uint i : sv_groupindex) { Data[i + 123456] = sin(Data[0]) * SCALE; }";
static const char PIXEL[] =
    "#include \"scale.h\"\nfloat4 main(float4 at : sv_position, uint i : sv_primitiveid) : "
    "SV_TARGET { return at * SCALE + i + 1.0 / 0.0; }";
static const char KERNEL[] = "#include \"scale.h\"\nkernel void k(global float *data) { "
                             "data[get_global_id(0)] *= SCALE + __TIME__[7]; }";
static const char SAVED[] = "define spir_kernel void @k(ptr addrspace(1) %p) {\n"
                            "store float 1.5, ptr addrspace(1) %p\nret void\n}\n";

const Sample SAMPLES[] = {
    {false, "a.hlsl", COMPUTE, {"-tdxil", "-Tcs_6_0", "-Zi", "-Qembed_debug"}},
    {false, "a.hlsl", PIXEL, {"-tspirv", "-Tps_6_0", "-S"}},
    {false, "a.hlsl", PIXEL, {"-tllvm", "-Tps_6_0"}},
    {false, "a.hlsl", COMPUTE, {"-tamdgpu", "-Tcs_6_0", "-mcpu=gfx1100"}},
    {false, "a.cl", KERNEL, {"-tspirv-cl", "-g"}},
    {false, "a.cl", KERNEL, {"-tcpu", "-g"}},
    {false, "a.ll", SAVED, {"-tspirv"}},
    {true, "a.hlsl", PIXEL, {"-Tps_6_0"}},
    {true, "a.hlsl", COMPUTE, {"-Tcs_6_0", "-spirv"}},
};
const size_t SAMPLE_COUNT = COUNT_OF(SAMPLES);

static uint64_t digest(uint64_t sum, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return sum;
}

static Ending ending_of(const char *messages) {
    return strstr(messages, "error: out of memory") ? ENDED_WITHOUT_MEMORY : ENDED_WITH_ERROR;
}

typedef struct Handler {
    const Method *methods;
    void (*on_include)(void);
    void *utilities;
    bool lacked_memory;
} Handler;

static int include_header(void *user, const char *path, const void **data, size_t *size) {
    const Handler *handler = user;
    if (handler->on_include)
        handler->on_include();
    *data = HEADER;
    *size = strlen(HEADER);
    return strstr(path, "scale.h") != NULL;
}

static Outcome compile_with_libkiln(const Sample *sample, Handler *handler) {
    size_t count = 0, size = 0;
    while (sample->options[count])
        count++;
    KilnResult *result = kiln_compile(sample->name, sample->source, strlen(sample->source), sample->options,
                                      count, include_header, handler);
    const char *messages = kiln_result_messages(result);
    const void *output = kiln_result_output(result, &size);
    KilnStatus status = kiln_result_status(result);
    Outcome outcome = {status == KILN_OK          ? ENDED_WELL
                       : status == KILN_BAD_INPUT ? ending_of(messages)
                                                  : ENDED_OTHERWISE,
                       digest(digest(0, output, size), messages, strlen(messages))};
    kiln_result_free(result);
    return outcome;
}

enum { COMPILE = 3, DISASSEMBLE, GET_STATUS = 3, GET_RESULT, GET_ERRORS, GET_POINTER = 3, GET_SIZE };
enum { CREATE_BLOB = 6, CREATE_REFLECTION = 13 };

static HRESULT load_source(Handler *self, const wchar_t *path, void **blob) {
    (void)path;
    if (self->on_include)
        self->on_include();
    HRESULT status =
        CALL(HRESULT, self->utilities, CREATE_BLOB, (void *, const void *, uint32_t, uint32_t, void **),
             HEADER, sizeof HEADER, CODE_PAGE_UTF8, blob);
    self->lacked_memory |= status == E_OUTOFMEMORY;
    return status;
}

static void drop(void *object) {
    if (object)
        CALL(ULONG, object, SLOT_RELEASE, (void *));
}

// The result keeps the content alive.
static Buffer part_of(void *result, int slot) {
    void *blob = NULL;
    CALL(HRESULT, result, slot, (void *, void **), &blob);
    Buffer content = {CALL(const char *, blob, GET_POINTER, (void *)),
                      CALL(size_t, blob, GET_SIZE, (void *))};
    drop(blob);
    return content;
}

static HRESULT describe_dxil(void *compiler, void *utilities, Buffer code, Outcome *outcome) {
    void *text = NULL;
    ID3D12ShaderReflection *shader = NULL;
    D3D12_SIGNATURE_PARAMETER_DESC input;
    HRESULT status = CALL(HRESULT, compiler, DISASSEMBLE, (void *, Buffer *, const GUID *, void **), &code,
                          &RESULT, &text);
    if (status == S_OK)
        status = CALL(HRESULT, utilities, CREATE_REFLECTION, (void *, Buffer *, const GUID *, void *), &code,
                      &REFLECTION, (void *)&shader);
    if (status == S_OK && (status = shader->lpVtbl->GetInputParameterDesc(shader, 0, &input)) == S_OK) {
        outcome->digest = digest(outcome->digest, input.SemanticName, strlen(input.SemanticName));
        outcome->digest =
            digest(outcome->digest, part_of(text, GET_RESULT).data, part_of(text, GET_RESULT).size);
    }
    drop(shader);
    drop(text);
    return status;
}

static Outcome compile_with_dxcompiler(const Sample *sample, Handler *handler) {
    wchar_t spellings[COUNT_OF(sample->options)][32] = {0};
    const wchar_t *words[COUNT_OF(sample->options)];
    uint32_t count = 0;
    for (; sample->options[count]; count++) {
        for (size_t i = 0; sample->options[count][i]; i++)
            spellings[count][i] = (unsigned char)sample->options[count][i];
        words[count] = spellings[count];
    }
    Outcome outcome = {ENDED_WELL};
    void *compiler = NULL, *result = NULL;
    HRESULT status = DxcCreateInstance(&COMPILER_CLASS, &COMPILER, &compiler);
    if (status == S_OK)
        status = DxcCreateInstance(&UTILITIES_CLASS, &UTILITIES, &handler->utilities);
    if (status == S_OK)
        status =
            CALL(HRESULT, compiler, COMPILE,
                 (void *, Buffer *, const wchar_t **, uint32_t, void *, const GUID *, void **),
                 &(Buffer){sample->source, strlen(sample->source)}, words, count, handler, &RESULT, &result);
    if (status == S_OK) {
        Buffer code = part_of(result, GET_RESULT), messages = part_of(result, GET_ERRORS);
        outcome.digest = digest(digest(0, code.data, code.size), messages.data, messages.size);
        if (!code.size)
            outcome.ending = ending_of(messages.data);
        else if (memcmp(code.data, "DXBC", 4) == 0)
            status = describe_dxil(compiler, handler->utilities, code, &outcome);
    }
    if (status != S_OK || handler->lacked_memory)
        outcome.ending =
            status == E_OUTOFMEMORY || handler->lacked_memory ? ENDED_WITHOUT_MEMORY : ENDED_OTHERWISE;
    drop(result);
    drop(handler->utilities);
    drop(compiler);
    return outcome;
}

Outcome compile_sample(const Sample *sample, void (*on_include)(void)) {
    static const Method METHODS[] = {[FIRST_OWN_SLOT] = METHOD(load_source)};
    Handler handler = {METHODS, on_include};
    return sample->is_for_dxcompiler ? compile_with_dxcompiler(sample, &handler)
                                     : compile_with_libkiln(sample, &handler);
}
