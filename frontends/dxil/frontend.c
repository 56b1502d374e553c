#include "frontends/dxil/frontend.h"

#include "formats/dxil/bitcode_shim.h"
#include "formats/dxil/container.h"
#include "formats/dxil/debug_sources.h"
#include "frontends/dxil/subobjects.h"
#include "ir/normalize/reader.h"
#include "ir/verify.h"

#include <llvm-c/Analysis.h>
#include <string.h>

// DXIL aligns a vector like its components. The upgrade ends by putting the shared layout in place.
static const char READING_LAYOUT[] = "e-i64:64-v32:16-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64";

static LLVMModuleRef read_bitcode(DxilReader *reader, const char *bitcode, size_t size) {
    char *error = NULL;
    LLVMModuleRef llvm =
        llvm_read_linked_dxil(reader->module->context, bitcode, size, READING_LAYOUT, &error);
    if (!llvm)
        reject_dxil(reader, "the DXIL bitcode is corrupt: %s", error);
    LLVMDisposeMessage(error);
    return llvm;
}

static LLVMModuleRef read_program(DxilReader *reader, const ContainerPart *part) {
    const char *bitcode = NULL;
    size_t size = 0;
    if (program_bitcode(part, &bitcode, &size))
        return read_bitcode(reader, bitcode, size);
    reject_dxil(reader, "the container is corrupt: its %s part holds no bitcode", part->name);
    return NULL;
}

// So that a message can quote its line.
static void add_embedded_sources(Module *module, const SourceFile *container) {
    DebugSources embedded;
    if (!read_debug_sources(module->arena, (Bytes){(char *)container->data, (uint32_t)container->size},
                            &embedded))
        vec_each(file, &embedded.files)
            sources_add_built_in(module->sources, file->path, file->data);
}

static LLVMModuleRef open_container(DxilReader *reader, const SourceFile *source) {
    Module *module = reader->module;
    Container container = {0};
    const char *problem = read_container(module->arena, source->data, source->size, &container);
    const ContainerPart *code = find_part(&container, "DXIL"), *names = find_part(&container, "STAT");
    if (!problem && !code)
        problem = find_part(&container, "SHEX") || find_part(&container, "SHDR")
                      ? "this is bytecode of shader model 5 or earlier, from fxc; Kiln reads DXIL, which is "
                        "shader model 6"
                      : "the container has no DXIL part";
    if (problem) {
        reject_dxil(reader, "%s", problem);
        return NULL;
    }
    const ContainerPart *root_signature = find_part(&container, "RTS0");
    if (root_signature)
        bytes_append(module->arena, &module->interface.root_signature_blob, root_signature->data,
                     root_signature->size);
    if (find_part(&container, "RDAT") &&
        !read_subobjects(module, find_part(&container, "RDAT"), reader->file))
        reject_dxil(reader, "the container is corrupt: its RDAT part has a broken subobject");
    const ContainerPart *debug_code = find_part(&container, "ILDB");
    reader->keeps_lines = debug_code && (module->options->checks || module->options->counts_lines);
    if (reader->keeps_lines)
        add_embedded_sources(module, source);
    LLVMModuleRef llvm = read_program(reader, reader->keeps_lines ? debug_code : code);
    if (llvm && names)
        reader->reflection = read_program(reader, names);
    return llvm;
}

static void check_structure(DxilReader *reader) {
    char *message = NULL;
    if (LLVMVerifyModule(reader->module->llvm, LLVMReturnStatusAction, &message))
        reject_dxil(reader, "the DXIL is malformed: %.*s", (int)strcspn(message, "\n"), message);
    LLVMDisposeMessage(message);
}

static void check_profile(DxilReader *reader) {
    const Options *options = reader->module->options;
    uint32_t model = reader->module->interface.shader_model;
    if (reader->module->interface.is_library || options->links) // the linker checks it
        return;
    if (options->has_profile && options->stage != reader->entry->stage)
        reject_dxil(reader, "the input is a %s shader, and -T asks for %s", stage_name(reader->entry->stage),
                    stage_name(options->stage));
    else if (options->has_profile && options->shader_model < model)
        reject_dxil(reader, "the input has shader model 6.%u, which -T cannot lower", model % 10);
}

static void read_dxil(Module *module, const SourceFile *source) {
    DxilReader reader = {.module = module, .file = {.file = source->path}};
    LLVMModuleRef llvm = is_container(source->data, source->size)
                             ? open_container(&reader, source)
                             : read_bitcode(&reader, source->data, source->size);
    if (llvm)
        module_adopt(module, llvm);
    static void (*const steps[])(DxilReader *) = {check_structure,     read_dxil_entry,   check_profile,
                                                  read_dxil_resources, read_dxil_linkage, upgrade_dxil};
    for (size_t i = 0; i < COUNT_OF(steps) && !reader.has_failed; i++)
        steps[i](&reader);
    if (reader.reflection)
        LLVMDisposeModule(reader.reflection);
    const char *problem = reader.has_failed ? NULL : verify_input(module);
    if (problem)
        reject_dxil(&reader, "the DXIL is malformed: %s", problem);
}

DxilReader read_dxil_interface(Module *module, const ContainerPart *part) {
    DxilReader reader = {.module = module, .file = {.file = module->options->input}, .ignores_code = true};
    LLVMModuleRef llvm = read_program(&reader, part);
    if (llvm) {
        module_adopt(module, llvm);
        read_dxil_entry(&reader);
    }
    if (!reader.has_failed)
        read_dxil_resources(&reader);
    return reader;
}

const Frontend dxil_frontend = {read_dxil};
