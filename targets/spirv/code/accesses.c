// Loads, stores and barriers of memory that invocations share. Under GLSL450 a decoration of the variable
// says that it is coherent. The Vulkan memory model has each access and each barrier say so.
#include "targets/spirv/writer.h"

enum { MOST_OPERANDS = 5 };

Id with_rules(Writer *writer, Id pointer, PointerRules rules) {
    Arena *arena = writer->module->arena;
    if (!writer->has_memory_model)
        rules = (PointerRules){rules.alignment};
    if (pointer && (rules.alignment || rules.is_shared || rules.is_volatile))
        map_put(arena, &writer->pointer_rules, (void *)(uintptr_t)pointer,
                arena_copy(arena, &rules, sizeof rules));
    return pointer;
}

// Direct3D's barriers order every writable resource within a group, so none of them is private.
PointerRules rules_of_resource(const Resource *resource) {
    if (resource->kind == RESOURCE_SPIRV_VARIABLE && resource->spirv_storage == SpvStorageClassWorkgroup)
        return (PointerRules){.is_shared = true, SpvScopeWorkgroup};
    bool is_coherent = resource->is_coherent || resource->is_rasterizer_ordered;
    return (PointerRules){.is_shared =
                              resource->is_writable && has_layout(resource) && !resource->is_shader_record,
                          is_coherent ? SpvScopeQueueFamily : 0};
}

// Adds the memory operands to the `count` in `words`.
static Words with_memory_operands(Writer *writer, uint32_t *words, uint32_t count, uint32_t coherence) {
    const PointerRules *rules =
        words[0] ? map_get(&writer->pointer_rules, (void *)(uintptr_t)words[0]) : NULL;
    if (!rules)
        return (Words){words, count};
    words[count++] = (rules->is_volatile ? SpvMemoryAccessVolatileMask : 0) |
                     (rules->alignment ? SpvMemoryAccessAlignedMask : 0) |
                     (rules->is_shared ? SpvMemoryAccessNonPrivatePointerMask : 0) |
                     (rules->is_shared && rules->coherent_in ? coherence : 0);
    if (rules->alignment)
        words[count++] = rules->alignment;
    if (rules->is_shared && rules->coherent_in)
        words[count++] = number_id(writer, rules->coherent_in);
    return (Words){words, count};
}

Id emit_load(Writer *writer, Id type, Id pointer) {
    uint32_t words[MOST_OPERANDS] = {pointer};
    return write_result(&writer->binary, SECTION_CODE, SpvOpLoad, type,
                        with_memory_operands(writer, words, 1, SpvMemoryAccessMakePointerVisibleMask));
}

void emit_store(Writer *writer, Id pointer, Id value) {
    uint32_t words[MOST_OPERANDS] = {pointer, value};
    write_words(&writer->binary, SECTION_CODE, SpvOpStore,
                with_memory_operands(writer, words, 2, SpvMemoryAccessMakePointerAvailableMask));
}

// In the Vulkan memory model, the queue family is what the device was before, and needs no further feature.
SpvScope device_scope(const Writer *writer) {
    return writer->has_memory_model ? SpvScopeQueueFamily : SpvScopeDevice;
}

Id barrier_semantics(Writer *writer, uint32_t storage_classes) {
    uint32_t order = SpvMemorySemanticsAcquireReleaseMask;
    if (writer->has_memory_model)
        order |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    return number_id(writer, storage_classes ? storage_classes | order : 0);
}

Id physical_pointer(Writer *writer, Id pointee, Id address) {
    writer->uses_addresses = true;
    return emit(writer, SpvOpConvertUToPtr,
                pointer_type(&writer->binary, SpvStorageClassPhysicalStorageBuffer, pointee), address);
}
