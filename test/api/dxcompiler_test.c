// libdxcompiler.so, called through its tables as a client of dxc would.
#include "test/api/dxc_ids.h"
#include "tools/dxcompiler/objects.h"

#include <setjmp.h>
#include <string.h>
// It needs the headers above.
#include <cmocka.h>

HRESULT DxcCreateInstance(const GUID *class_id, const GUID *id, void **result);

enum {
    COMPILE = 3,
    GET_STATUS = 3,
    GET_OUTPUT = 7,
    GET_POINTER = 3,
    GET_SIZE,
    CREATE_BLOB = 6,
    CREATE_REFLECTION = 13
};

static const char HEADER[] =
    "cbuffer Frame : register(b2) { float3 unread; float2 scale; };\nRWBuffer<float2> values;";
static const char SHADER[] = "#include \"frame.h\"\n[numthreads(4, 2, 1)] void main() { values[0] = scale; }";

static void *create(const GUID *class_id, const GUID *id) {
    void *object = NULL;
    assert_int_equal(DxcCreateInstance(class_id, id, &object), S_OK);
    return object;
}

static ULONG drop(void *object) {
    return CALL(ULONG, object, SLOT_RELEASE, (void *));
}

static HRESULT load_source(void *self, const wchar_t *path, void **blob) {
    (void)self;
    if (wcscmp(path, L"./frame.h") != 0)
        return E_FAIL;
    void *utilities = create(&UTILITIES_CLASS, &UTILITIES);
    HRESULT status =
        CALL(HRESULT, utilities, CREATE_BLOB, (void *, const void *, uint32_t, uint32_t, void **), HEADER,
             sizeof HEADER, CODE_PAGE_UTF8, blob);
    drop(utilities);
    return status;
}

static void *compile_as(const wchar_t *profile, const char *source, HRESULT expected) {
    static const Method handler_methods[] = {[FIRST_OWN_SLOT] = METHOD(load_source)},
                        *handler = handler_methods;
    const wchar_t *words[] = {L"shader.hlsl", L"-T", profile, L"-Zi", L"-HV 2021"};
    void *compiler = create(&COMPILER_CLASS, &COMPILER), *result = NULL;
    HRESULT status = CALL(
        HRESULT, compiler, COMPILE,
        (void *, const Buffer *, const wchar_t **, uint32_t, const void *, const GUID *, void **),
        &(Buffer){source, strlen(source)}, words, COUNT_OF(words), (const void *)&handler, &RESULT, &result);
    assert_int_equal(status, S_OK);
    assert_int_equal(drop(compiler), 0);
    CALL(HRESULT, result, GET_STATUS, (void *, HRESULT *), &status);
    assert_int_equal(status, expected);
    return result;
}

// The result keeps the content alive.
static Buffer output_of(void *result, OutputKind kind) {
    void *blob = NULL;
    assert_int_equal(CALL(HRESULT, result, GET_OUTPUT, (void *, OutputKind, const GUID *, void **, void **),
                          kind, &BLOB, &blob, NULL),
                     S_OK);
    Buffer content = {CALL(const char *, blob, GET_POINTER, (void *)),
                      CALL(size_t, blob, GET_SIZE, (void *))};
    assert_int_equal(drop(blob), 1);
    return content;
}

static void compiles_with_an_include_handler(void **state) {
    (void)state;
    void *result = compile_as(L"cs_6_0", SHADER, S_OK);
    assert_memory_equal(output_of(result, OUT_OBJECT).data, "DXBC", 4);
    assert_memory_equal(output_of(result, OUT_PDB).data, "Microsoft C/C++ MSF", 19);
    assert_int_equal(output_of(result, OUT_HASH).size, 20);
    assert_string_equal(output_of(result, OUT_ERRORS).data, "");
    assert_int_equal(drop(result), 0);
}

static void reports_errors(void **state) {
    (void)state;
    void *result = compile_as(L"cs_6_0", "\n[numthreads(1, 1, 1)] void main() { missing = 1; }", E_FAIL);
    assert_non_null(strstr(output_of(result, OUT_ERRORS).data, "shader.hlsl:2:37: error:"));
    assert_int_equal(output_of(result, OUT_OBJECT).size, 0);
    drop(result);
}

static void *reflect(const wchar_t *profile, const char *source, const GUID *id) {
    void *result = compile_as(profile, source, S_OK), *utilities = create(&UTILITIES_CLASS, &UTILITIES);
    Buffer data = output_of(result, OUT_REFLECTION);
    void *reflection = NULL;
    assert_int_equal(CALL(HRESULT, utilities, CREATE_REFLECTION,
                          (void *, const Buffer *, const GUID *, void *), &data, id, (void *)&reflection),
                     S_OK);
    drop(result);
    drop(utilities);
    return reflection;
}

static void reflects_bindings_and_variables(void **state) {
    (void)state;
    ID3D12ShaderReflection *shader = reflect(L"cs_6_0", SHADER, &REFLECTION);
    D3D12_SHADER_INPUT_BIND_DESC binding;
    assert_int_equal(shader->lpVtbl->GetResourceBindingDescByName(shader, "Frame", &binding), S_OK);
    assert_int_equal(binding.BindPoint, 2);
    assert_int_equal(shader->lpVtbl->GetThreadGroupSize(shader, NULL, NULL, NULL), 8);
    D3D12_SHADER_VARIABLE_DESC scale, unread;
    ID3D12ShaderReflectionVariable *variable = shader->lpVtbl->GetVariableByName(shader, "scale");
    assert_int_equal(variable->lpVtbl->GetDesc(variable, &scale), S_OK);
    variable = shader->lpVtbl->GetVariableByName(shader, "unread");
    assert_int_equal(variable->lpVtbl->GetDesc(variable, &unread), S_OK);
    assert_true(scale.StartOffset == 16 && scale.Size == 8 && scale.uFlags == D3D_SVF_USED && !unread.uFlags);
    variable = shader->lpVtbl->GetVariableByName(shader, "missing");
    assert_int_equal(variable->lpVtbl->GetDesc(variable, &unread), E_FAIL);
    assert_int_equal(drop(shader), 0);
}

static void reflects_a_library(void **state) {
    (void)state;
    static const GUID library_id = {
        0x8e349d19, 0x54db, 0x4a56, {0x9d, 0xc9, 0x11, 0x9d, 0x87, 0xbd, 0xb8, 0x04}};
    ID3D12LibraryReflection *library =
        reflect(L"lib_6_3",
                "#include \"frame.h\"\n[shader(\"raygeneration\")] void two() { values[0] = scale; }\n"
                "[shader(\"raygeneration\")] void one() { values[0] = 1; }",
                &library_id);
    D3D12_FUNCTION_DESC description;
    for (uint32_t i = 0; i < 2; i++) {
        ID3D12FunctionReflection *function = library->lpVtbl->GetFunctionByIndex(library, (int)i);
        assert_int_equal(function->lpVtbl->GetDesc(function, &description), S_OK);
        assert_string_equal(description.Name, i ? "\1?two@@YAXXZ" : "\1?one@@YAXXZ");
        assert_true(description.BoundResources == i + 1 && description.ConstantBuffers == i);
    }
    assert_int_equal(drop(library), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(compiles_with_an_include_handler),
                                       cmocka_unit_test(reports_errors), cmocka_unit_test(reflects_a_library),
                                       cmocka_unit_test(reflects_bindings_and_variables)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
