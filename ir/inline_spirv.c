#include "ir/inline_spirv.h"

#include "ir/ops.h"

#include <string.h>

static const char INLINE_TYPE[] = "spirv.Inline";

LLVMTypeRef inline_spirv_type(Module *module, uint32_t index) {
    return LLVMTargetExtTypeInContext(module->context, INLINE_TYPE, NULL, 0, &index, 1);
}

uint32_t spirv_type_index(LLVMTypeRef type) {
    bool is_inline = LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
                     strcmp(LLVMGetTargetExtTypeName(type), INLINE_TYPE) == 0 &&
                     LLVMGetTargetExtTypeNumIntParams(type) == 1;
    return is_inline ? LLVMGetTargetExtTypeIntParam(type, 0) : UNSET;
}

const DataType *spirv_type_of(const Module *module, LLVMTypeRef type) {
    uint32_t index = spirv_type_index(type);
    return index < module->interface.spirv_types.count ? module->interface.spirv_types.items[index] : NULL;
}

LLVMTypeRef spirv_reference_type(Module *module) {
    return LLVMTargetExtTypeInContext(module->context, "spirv.Reference", NULL, 0, NULL, 0);
}

bool is_spirv_resource(const Resource *resource) {
    return resource->kind == RESOURCE_SPIRV_DESCRIPTOR || resource->kind == RESOURCE_SPIRV_VARIABLE ||
           resource->kind == RESOURCE_POINTEE;
}

bool has_spirv_capability(const Interface *interface, uint32_t capability) {
    vec_each(named, &interface->spirv_capabilities)
        if (*named == capability)
            return true;
    return false;
}

static bool has_decorated_member(const DataType *type) {
    while (type && type->kind == DATA_ARRAY)
        type = type->element;
    for (uint32_t i = 0; type && i < type->members.count; i++)
        if (type->members.items[i].decorations.count || has_decorated_member(type->members.items[i].type))
            return true;
    return type && type->spirv_opcode;
}

bool has_inline_spirv(Module *module) {
    const Interface *interface = &module->interface;
    vec_each(entry, &interface->entries)
        vec_each(element, &entry->elements)
            if (element->vulkan_builtin_id != UNSET || element->decorations.count)
                return true;
    vec_each(resource, &interface->resources)
        if (resource->decorations.count || resource->kind == RESOURCE_SPIRV_DESCRIPTOR ||
            resource->kind == RESOURCE_SPIRV_VARIABLE || has_decorated_member(resource->type))
            return true;
    return interface->spirv_capabilities.count || interface->spirv_extensions.count ||
           interface->spirv_types.count || module_uses_any(module, FAMILY_INLINE_SPIRV);
}
