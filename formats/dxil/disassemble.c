#include "formats/dxil/disassemble.h"

#include "formats/dxil/bitcode_shim.h"
#include "formats/dxil/container.h"

const char *disassemble_dxil(Arena *arena, const char *data, size_t size, Bytes *text) {
    if (is_container(data, size)) {
        Container container = {0};
        const char *problem = read_container(arena, data, size, &container);
        const ContainerPart *code = find_part(&container, find_part(&container, "DXIL") ? "DXIL" : "ILDB");
        if (problem || !code || !program_bitcode(code, &data, &size))
            return problem ? problem : "the container holds no DXIL";
    }
    char *printed = NULL;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef llvm = llvm_read_dxil(context, data, size, "", &printed);
    const char *problem = llvm ? NULL : arena_printf(arena, "the DXIL bitcode is corrupt: %s", printed);
    if (llvm)
        bytes_append_text(arena, text, printed = LLVMPrintModuleToString(llvm));
    LLVMDisposeMessage(printed);
    LLVMContextDispose(context);
    return problem;
}
