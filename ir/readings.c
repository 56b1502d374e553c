#include "ir/readings.h"

#include "ir/build.h"
#include "ir/interface_text.h"
#include "ir/llvm_shim.h"

#include <llvm-c/Linker.h>
#include <string.h>

// The prefix is on all that Vulkan's reading defines. No name in a source has a hyphen.
static const char VULKAN_NODE[] = "kiln.vulkan_interface", PREFIX[] = "for-vulkan.";

static void set_name(LLVMValueRef value, const char *name) {
    LLVMSetValueName2(value, name, strlen(name));
}

static ValueVec definitions_of(Arena *arena, LLVMModuleRef llvm) {
    ValueVec definitions = {0};
    each_function(function, llvm)
        if (!LLVMIsDeclaration(function))
            vec_push(arena, &definitions, function);
    each_global(global, llvm)
        if (!LLVMIsDeclaration(global))
            vec_push(arena, &definitions, global);
    return definitions;
}

// `from` has one operand.
static void move_node(LLVMModuleRef llvm, const char *from, const char *to) {
    LLVMValueRef node = NULL;
    LLVMGetNamedMetadataOperands(llvm, from, &node);
    LLVMAddNamedMetadataOperand(llvm, to, node);
    llvm_erase_named_metadata(llvm, from);
}

LLVMModuleRef join_readings(Arena *arena, LLVMModuleRef plain, LLVMModuleRef for_vulkan) {
    if (!for_vulkan) {
        LLVMGetOrInsertNamedMetadata(plain, VULKAN_NODE, strlen(VULKAN_NODE));
        return plain;
    }
    ValueVec definitions = definitions_of(arena, for_vulkan);
    vec_each(definition, &definitions)
        set_name(*definition, arena_printf(arena, "%s%s", PREFIX, name_of(*definition)));
    move_node(for_vulkan, INTERFACE_NODE, VULKAN_NODE);
    if (!plain)
        return for_vulkan;
    llvm_erase_named_metadata(for_vulkan, VERSION_NODE);
    LLVMLinkModules2(plain, for_vulkan); // they share only declarations, so it cannot fail
    return plain;
}

static bool is_for_vulkan(LLVMValueRef definition) {
    return strncmp(name_of(definition), PREFIX, strlen(PREFIX)) == 0;
}

static void erase_definition(LLVMValueRef definition) {
    LLVMReplaceAllUsesWith(definition, LLVMGetPoison(LLVMTypeOf(definition)));
    if (LLVMIsAFunction(definition))
        LLVMDeleteFunction(definition);
    else
        LLVMDeleteGlobal(definition);
}

const char *choose_reading(Module *module) {
    LLVMModuleRef llvm = module->llvm;
    bool wants_vulkan = module->target->is_vulkan;
    if (!LLVMGetNamedMetadata(llvm, VULKAN_NODE, strlen(VULKAN_NODE)))
        return NULL;
    if (LLVMGetNamedMetadataNumOperands(llvm, wants_vulkan ? VULKAN_NODE : INTERFACE_NODE) != 1)
        return wants_vulkan ? "this IR was saved from a source that does not compile for Vulkan"
                            : "this IR was saved from a source that compiles only for Vulkan";
    llvm_erase_named_metadata(llvm, wants_vulkan ? INTERFACE_NODE : VULKAN_NODE);
    if (wants_vulkan)
        move_node(llvm, VULKAN_NODE, INTERFACE_NODE);
    ValueVec definitions = definitions_of(module->arena, llvm);
    vec_each(definition, &definitions)
        if (is_for_vulkan(*definition) != wants_vulkan)
            erase_definition(*definition);
    definitions = definitions_of(module->arena, llvm);
    vec_each(definition, &definitions)
        if (wants_vulkan)
            set_name(*definition, arena_strdup(module->arena, name_of(*definition) + strlen(PREFIX)));
    each_function(function, llvm)
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    return NULL;
}
