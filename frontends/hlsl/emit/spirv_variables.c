// Passes reshape variables as they like, but inline SPIR-V must find one as it was declared if it points at
// it, decorates it or keeps its own types in it. Such a variable gets a home: a resource, reached by member
// path. That a variable needs one may show after code has used it, so the accesses are rewritten at the end.
//
//     before:  store %x, %tile[%i].sum     kiln.spirv_reference(%tile[0])
//     after:   kiln.buffer_store(%home, %x, %i, 1)     kiln.spirv_reference(%home, 0)
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/signatures.h"
#include "ir/addresses.h"
#include "ir/inline_spirv.h"

#include <llvm-c/Target.h>
#include <spirv/unified1/spirv.h>

// Memory that may need a home.
typedef struct Home {
    LLVMValueRef memory;
    const Type *type;
    const Variable *variable; // or NULL
    bool is_needed;
    uint32_t resource;
} Home;

static void need_home(Emitter *e, Home *home) {
    if (!home->is_needed)
        vec_push(e->arena, &e->spirv->homes, home);
    home->is_needed = true;
}

// Whether an index can keep it from being split into its members.
static bool can_be_indexed(const Type *type) {
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->slots.count; i++)
        if (can_be_indexed(type->record->slots.items[i]->type))
            return true;
    return type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX;
}

void note_memory(Emitter *e, LLVMValueRef memory, const Type *type) {
    if (!e->spirv)
        return;
    Home *home = arena_copy(e->arena, &(Home){memory, type}, sizeof(Home));
    map_put(e->arena, &e->spirv->homes_by_memory, memory, home);
    if (contains_spirv_types(type) && (can_be_indexed(type) || LLVMIsAGlobalVariable(memory)))
        need_home(e, home);
}

void note_variable(Emitter *e, LLVMValueRef memory, const Variable *variable) {
    Home *home = e->spirv ? map_get(&e->spirv->homes_by_memory, memory) : NULL;
    if (!home || variable->storage == STORAGE_PARAMETER)
        return;
    home->variable = variable;
    if (variable->attributes && (has_spirv_decorations(variable->attributes) ||
                                 find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_STORAGE_CLASS)))
        need_home(e, home);
}

static uint32_t add_home(Emitter *e, const Type *type, const Variable *variable, SpvStorageClass storage) {
    const DataType *data = host_data_type(e, type);
    const Attribute *attributes = variable ? variable->attributes : NULL;
    Resource *resource = interface_add_resource(e->arena, &e->module->interface,
                                                variable && variable->name ? variable->name->text : "",
                                                RESOURCE_SPIRV_VARIABLE);
    resource->location = locate_token(e, variable ? variable->at : e->at);
    resource->type = data;
    resource->is_writable = true;
    resource->decorations = spirv_decorations(e, attributes);
    resource->spirv_storage = attribute_number(attributes, ATTRIBUTE_VK_EXT_STORAGE_CLASS, 0, storage);
    return e->module->interface.resources.count - 1;
}

bool is_spirv_global(const Variable *variable) {
    const Type *element = innermost_element(variable->type);
    if (is_vulkan_builtin(variable))
        return variable->needs_reference || contains_spirv_types(element);
    return find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_STORAGE_CLASS) ||
           (variable->storage == STORAGE_UNIFORM && element->kind == TYPE_SPIRV && !packed_size(element));
}

static uint32_t add_global_home(Emitter *e, const Variable *variable) {
    uint32_t input = attribute_number(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_INPUT, 0, UNSET),
             builtin = attribute_number(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_OUTPUT, 0, input);
    uint32_t index =
        add_home(e, variable->type, variable, input == UNSET ? SpvStorageClassOutput : SpvStorageClassInput);
    if (builtin != UNSET) {
        SpirvDecoration decoration = {SpvDecorationBuiltIn};
        vec_push(e->arena, &decoration.operands,
                 {SPIRV_OPERAND_LITERAL, data_vector(e->arena, SCALAR_U32, 1), builtin});
        vec_push(e->arena, &e->module->interface.resources.items[index].decorations, decoration);
    }
    return index;
}

Place spirv_global_place(Emitter *e, const Variable *variable) {
    uint32_t index = e->uniforms[variable->index].buffer;
    if (index == UNSET)
        index = e->uniforms[variable->index].buffer = add_global_home(e, variable);
    return buffer_place(variable->type, build_handle(e->module, index, NULL), false);
}

Place spirv_temporary(Emitter *e, const Type *type) {
    return buffer_place(type, build_handle(e->module, add_home(e, type, NULL, SpvStorageClassFunction), NULL),
                        false);
}

// Until house_variables, a reference into memory has the pointer, and a value of the type that it points at.
LLVMValueRef build_reference(Emitter *e, Place place) {
    Module *module = e->module;
    LLVMTypeRef result = spirv_reference_type(module);
    bool is_addressed = place.kind == PLACE_MEMORY || place.kind == PLACE_BUFFER;
    if (contains_objects(place.type))
        return build_op(module, OP_SPIRV_REFERENCE, result, load_place(e, place));
    if (place.whole && is_addressed && !place.bit_field && place.type->base != BASE_BOOL &&
        place.type->columns == 1)
        place = component_address(e, place, 0);
    if (place.kind == PLACE_BUFFER && !place.whole)
        return build_path_op(e, OP_SPIRV_REFERENCE, result, &place, &place.base, 1);
    Home *home = place.kind == PLACE_MEMORY && !place.whole
                     ? map_get(&e->spirv->homes_by_memory, place.variable)
                     : NULL;
    if (home) {
        need_home(e, home);
        return build_op(module, OP_SPIRV_REFERENCE, result, place.base,
                        LLVMGetPoison(stored_llvm_type(e, place.type)));
    }
    Place copy = spirv_temporary(e, place.type);
    if (place.is_read_only)
        copy_place(e, copy, place);
    else
        emit_error(e, e->at,
                   "a vk::ext_reference cannot point at a texel, a bit-field, a swizzle or a stage's output");
    return build_op(module, OP_SPIRV_REFERENCE, result, copy.base);
}

// Rewriting

static Place step_to_member(Emitter *e, Place place, Address *address) {
    LLVMTypeRef type = stored_llvm_type(e, place.type);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(e->module->llvm);
    uint32_t slot = LLVMElementAtOffset(layout, type, (uint64_t)address->constant);
    address->constant -= (int64_t)LLVMOffsetOfElement(layout, type, slot);
    return slot_place(e, place, slot);
}

static Place step_to_element(Emitter *e, Place place, Address *address) {
    const Type *element = indexed_type(e->types, place.type);
    int64_t stride = (int64_t)type_size(e->module, stored_llvm_type(e, element));
    stride += !stride;
    int64_t rest = (address->constant % stride + stride) % stride;
    LLVMValueRef index = const_i32(e->module, (uint32_t)((address->constant - rest) / stride));
    address->constant = rest;
    vec_each(term, &address->terms) {
        if (!term->stride || term->stride % stride)
            continue;
        index = LLVMIsNull(index) ? term->index : build_binary(e->module, LLVMAdd, index, term->index);
        term->stride = 0;
    }
    return extend_path(e, place, index, element);
}

// The part of the home at `pointer` that is stored as `wanted`.
static Place place_in_home(Emitter *e, const Home *home, LLVMValueRef pointer, LLVMTypeRef wanted) {
    Place place = buffer_place(home->type, build_handle(e->module, home->resource, NULL), false);
    Address address = address_of(e->module, pointer);
    for (LLVMTypeRef type; (type = stored_llvm_type(e, place.type)) != wanted;) {
        if (place.type->kind == TYPE_STRUCT && place.type->record->slots.count)
            place = step_to_member(e, place, &address);
        else if (is_vector_type(type) || LLVMGetTypeKind(type) == LLVMArrayTypeKind)
            place = step_to_element(e, place, &address);
        else
            break;
    }
    return place;
}

static LLVMValueRef rewrite_atomic(Emitter *e, const Place *place, LLVMValueRef access) {
    bool compares = LLVMIsAAtomicCmpXchgInst(access);
    LLVMValueRef value = LLVMGetOperand(access, compares ? 2 : 1),
                 comparand = compares ? LLVMGetOperand(access, 1) : NULL;
    Atomic atomic = ATOMIC_ADD;
    while (atomic < ATOMIC_COMPARE_EXCHANGE &&
           (compares || ATOMIC_INSTRUCTIONS[atomic] != LLVMGetAtomicRMWBinOp(access)))
        atomic++;
    LLVMValueRef old = build_path_op(e, OP_BUFFER_ATOMIC, LLVMTypeOf(value), place,
                                     VALUE_LIST(place->base, const_i32(e->module, atomic), value, comparand));
    return compares ? LLVMBuildInsertValue(e->builder, LLVMGetPoison(LLVMTypeOf(access)), old, 0, "") : old;
}

static void rewrite_access(Emitter *e, const Home *home, LLVMValueRef access, LLVMValueRef pointer) {
    Module *module = e->module;
    LLVMValueRef moved = LLVMIsALoadInst(access) ? access : LLVMGetOperand(access, !LLVMIsAStoreInst(access));
    LLVMTypeRef type = LLVMTypeOf(moved);
    if (type == module->handle_type) // those stay where they are
        return;
    position_before(module, access);
    Place place = place_in_home(e, home, pointer,
                                component_type(type) == module->i1 ? same_shape(type, module->i32) : type);
    bool is_stored_form = type == stored_llvm_type(e, place.type);
    LLVMValueRef result = NULL;
    if (LLVMIsACallInst(access)) {
        result = build_path_op(e, OP_SPIRV_REFERENCE, LLVMTypeOf(access), &place, &place.base, 1);
    } else if (LLVMIsALoadInst(access)) {
        result = build_path_op(e, OP_BUFFER_LOAD, stored_llvm_type(e, place.type), &place, &place.base, 1);
        result = is_stored_form ? result : from_stored_form(e, place.type, result);
    } else if (!LLVMIsAStoreInst(access)) {
        result = rewrite_atomic(e, &place, access);
    } else if (!LLVMIsUndef(moved)) {
        build_path_op(e, OP_BUFFER_STORE, NULL, &place,
                      VALUE_LIST(place.base, is_stored_form ? moved : to_stored_form(e, place.type, moved)));
    }
    replace_instruction(access, result);
}

static void rewrite_uses(Emitter *e, const Home *home, LLVMValueRef pointer) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (is_memory_pointer(LLVMTypeOf(user)))
            rewrite_uses(e, home, user);
        else
            rewrite_access(e, home, user, pointer);
    }
}

void house_variables(Emitter *e) {
    if (!e->spirv || e->module->diagnostics->error_count)
        return;
    vec_each(each, &e->spirv->homes) {
        Home *home = *each;
        if (!is_host_data(home->type))
            continue;
        bool is_static = home->variable && home->variable->storage == STORAGE_STATIC;
        home->resource = add_home(e, home->type, home->variable,
                                  LLVMIsAGlobalVariable(home->memory) ? SpvStorageClassWorkgroup
                                  : is_static                         ? SpvStorageClassPrivate
                                                                      : SpvStorageClassFunction);
        rewrite_uses(e, home, home->memory);
        erase_derived_pointers(home->memory);
    }
}
