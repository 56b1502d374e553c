// Compiles a shader from memory, with an include that is in memory too.
#include <kiln.h>
#include <stdio.h>
#include <string.h>

static const char SHADER[] =
    "#include \"scale.hlsli\"\n"
    "RWStructuredBuffer<float> Values;\n"
    "[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { Values[i] *= SCALE; }\n";

static int find_include(void *user, const char *path, const void **data, size_t *size) {
    *data = user;
    *size = strlen(user);
    return strstr(path, "scale.hlsli") != NULL;
}

int main(void) {
    const char *options[] = {"-t", "spirv", "-T", "cs_6_0"};
    KilnResult *result =
        kiln_compile("scale.hlsl", SHADER, strlen(SHADER), options, 4, find_include, "#define SCALE 2\n");
    if (!result)
        return KILN_FAULT;
    size_t size = 0;
    KilnStatus status = kiln_result_status(result);
    fputs(kiln_result_messages(result), stderr);
    if (kiln_result_output(result, &size))
        printf("%zu bytes of SPIR-V\n", size);
    kiln_result_free(result);
    return (int)status;
}
