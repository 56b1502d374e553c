// Variables, pointers into them, and loads and stores, which go leaf by leaf.
#include "frontends/spirv/stages.h"

static LLVMTypeRef stored_type(Reader *r, const Type *type) {
    if (!type->stored)
        refuse_module(r,
                      "a variable is too large, or holds a pointer or a resource; spirv-opt's legalization "
                      "removes those");
    return type->stored;
}

Place private_place(Reader *r, const Type *type, const char *name) {
    return (Place){PLACE_MEMORY, type, llvm_entry_alloca(r->function, stored_type(r, type), name)};
}

void define_pointer(Reader *r, const uint32_t *variable, Place place) {
    id_of(r, variable[2])->value =
        (Value){type_of(r, variable[1]), .place = arena_copy(r->arena, &place, sizeof place)};
}

static LLVMValueRef constant_initializer(Reader *r, Value value) {
    if (value.llvm)
        return to_memory_form(r, value.llvm);
    spend(r, value.type->count);
    LLVMValueRef *parts = arena_array(r->arena, LLVMValueRef, value.type->count);
    for (uint32_t i = 0; i < value.type->count; i++)
        parts[i] = constant_initializer(r, value.parts[i]);
    return value.type->element
               ? LLVMConstArray2(value.type->element->stored, parts, value.type->count)
               : LLVMConstStructInContext(r->module->context, parts, value.type->count, false);
}

static Place new_global(Reader *r, const Type *type, const char *name, unsigned space,
                        LLVMValueRef initializer) {
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(r->module->llvm, type->stored, name, space);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetInitializer(global, initializer);
    LLVMSetGlobalConstant(global, space == SPACE_CONSTANT);
    return (Place){PLACE_MEMORY, type, global};
}

// SPIR-V can index only variables, so a constant table is one that gets a constant and nothing else.
static bool is_table(Reader *r, const Id *variable, const Type *type) {
    if (type->kind != SpvOpTypeArray || variable->writes != 1 || !variable->stored_whole)
        return false;
    const Id *content = id_of(r, variable->stored_whole);
    return content->definition && spirv_opcode(content->definition) == SpvOpConstantComposite &&
           content->value.type == type;
}

static bool is_in_space(Place place, unsigned space) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(place.base)) == space;
}

void declare_memory(Reader *r, const uint32_t *variable) {
    Module *module = r->module;
    const Id *id = id_of(r, word_of(r, variable, 2));
    const Type *type = type_of(r, variable[1])->element;
    const char *name = id->name ? id->name : "";
    bool is_shared =
        word_of(r, variable, 3) != SpvStorageClassFunction && variable[3] != SpvStorageClassPrivate;
    require(r, type);
    if (type->kind == SpvOpTypeRayQueryKHR) {
        need_model(r, 65, "a ray query");
        define_pointer(
            r, variable,
            (Place){PLACE_QUERY, type, build_op(module, OP_RAY_QUERY, module->handle_type, WORD(0))});
        return;
    }
    LLVMTypeRef stored = stored_type(r, type);
    Place place;
    if (is_shared)
        place = new_global(r, type, name, SPACE_LOCAL, LLVMGetUndef(stored));
    else if (!is_table(r, id, type))
        place = private_place(r, type, name);
    else if (id->value.place) // from an earlier call
        place = *id->value.place;
    else
        place =
            new_global(r, type, name, SPACE_CONSTANT, constant_initializer(r, value_of(r, id->stored_whole)));
    define_pointer(r, variable, place);
    if (spirv_length(variable) <= 4)
        return;
    store_to(r, place, value_of(r, variable[4]));
    if (is_shared)
        build_op(module, OP_BARRIER, NULL, WORD(BARRIER_SYNC | BARRIER_GROUP_MEMORY));
}

const Path *longer_path(Reader *r, const Path *path, LLVMValueRef index) {
    return arena_copy(r->arena, &(Path){path, index}, sizeof(Path));
}

void append_path(Reader *r, ValueVec *list, const Path *path) {
    if (!path)
        return;
    append_path(r, list, path->before);
    vec_push(r->arena, list, path->index);
}

// Other threads may write the rest of a shared vector; a private one is best kept whole.
static Place step_memory(Reader *r, Place place, LLVMValueRef index) {
    if (place.node)
        index = step_output_copy(r, &place, index);
    if (place.type->kind != SpvOpTypeVector) {
        place.base =
            LLVMBuildInBoundsGEP2(r->builder, place.type->stored, place.base, VALUE_LIST(WORD(0), index), "");
    } else if (is_in_space(place, SPACE_LOCAL)) {
        place.base =
            LLVMBuildInBoundsGEP2(r->builder, place.type->element->stored, place.base, &index, 1, "");
    } else {
        place.vector = place.type;
        place.index = index;
    }
    return place;
}

Place step_place(Reader *r, Place place, LLVMValueRef index) {
    bool is_known = LLVMIsAConstantInt(index);
    require(r, is_known || place.type->kind != SpvOpTypeStruct);
    const Type *type = part_type(r, place.type, is_known ? (uint32_t)LLVMConstIntGetZExtValue(index) : 0);
    place = open_buffer(r, place);
    switch (place.kind) {
    case PLACE_MEMORY: place = step_memory(r, place, index); break;
    case PLACE_BUFFER: place = step_buffer(r, place, index); break;
    case PLACE_STAGE: place = step_stage(r, place, index); break;
    case PLACE_PAYLOAD: place.path = longer_path(r, place.path, index); break;
    default: place.index = index;
    }
    place.type = type;
    return place;
}

static LLVMValueRef load_memory(Reader *r, Place place) {
    LLVMValueRef whole =
        LLVMBuildLoad2(r->builder, (place.vector ? place.vector : place.type)->stored, place.base, "");
    return place.vector ? LLVMBuildExtractElement(r->builder, whole, place.index, "") : whole;
}

static void store_memory(Reader *r, Place place, LLVMValueRef value) {
    if (place.node)
        note_output_written(r, place.node);
    if (place.vector)
        value = LLVMBuildInsertElement(r->builder,
                                       LLVMBuildLoad2(r->builder, place.vector->stored, place.base, ""),
                                       value, place.index, "");
    LLVMBuildStore(r->builder, value, place.base);
}

Value load_from(Reader *r, Place place) {
    const Type *type = place.type;
    if (place.kind == PLACE_STAGE && !place.awaits_vertex)
        return load_stage(r, place);
    if (has_parts(type)) {
        Value *parts = allocate_parts(r, type);
        for (uint32_t i = 0; i < type->count; i++)
            parts[i] = load_from(r, step_place(r, place, WORD(i)));
        return (Value){type, .parts = parts};
    }
    if (place.kind == PLACE_DESCRIPTOR)
        return open_descriptor(r, place);
    require(r, type->llvm && place.kind != PLACE_TEXEL);
    LLVMValueRef stored = place.kind == PLACE_BUFFER    ? load_buffer(r, place)
                          : place.kind == PLACE_PAYLOAD ? access_payload(r, place, NULL)
                                                        : load_memory(r, place);
    return (Value){type, from_memory_form(r, stored, type)};
}

void store_to(Reader *r, Place place, Value value) {
    require(r, place.type && place.type->count == value.type->count && place.type->kind == value.type->kind);
    if (place.kind == PLACE_MEMORY && is_in_space(place, SPACE_CONSTANT)) // the table has it already
        return;
    if (has_parts(place.type)) {
        spend(r, place.type->count);
        for (uint32_t i = 0; i < place.type->count; i++)
            store_to(r, step_place(r, place, WORD(i)), value.parts[i]);
        return;
    }
    require(r, value.llvm && place.type->llvm == LLVMTypeOf(value.llvm));
    LLVMValueRef stored = to_memory_form(r, value.llvm);
    switch (place.kind) {
    case PLACE_MEMORY: store_memory(r, place, stored); break;
    case PLACE_BUFFER: store_buffer(r, place, stored); break;
    case PLACE_PAYLOAD: access_payload(r, place, stored); break;
    case PLACE_STAGE: store_mesh_output(r, place, stored); break;
    default: require(r, false);
    }
}

static bool read_access_chain(Reader *r) {
    Place place = pointer(r, 3);
    for (uint32_t i = 4; i < word_count(r); i++) {
        LLVMValueRef index = resize(r, number(r, i), r->module->i32, true);
        bool is_nonuniform = r->is_all_nonuniform || id_of(r, word(r, 2))->is_nonuniform ||
                             id_of(r, word(r, i))->is_nonuniform;
        if (place.kind == PLACE_DESCRIPTOR && is_nonuniform && !LLVMIsAConstantInt(index))
            index = build_op(r->module, OP_NONUNIFORM, r->module->i32, index);
        place = step_place(r, place, index);
    }
    define_pointer(r, r->at, place);
    return true;
}

bool read_memory_access(Reader *r) {
    switch (opcode(r)) {
    case SpvOpVariable: declare_memory(r, r->at); return true;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return read_access_chain(r);
    case SpvOpLoad:
        require(r, pointer(r, 3).type == own_type(r));
        return give_value(r, load_from(r, pointer(r, 3)));
    case SpvOpStore: store_to(r, pointer(r, 1), operand(r, 2)); return true;
    case SpvOpCopyMemory: store_to(r, pointer(r, 1), load_from(r, pointer(r, 2))); return true;
    case SpvOpArrayLength: return give(r, runtime_array_length(r, pointer(r, 3), word(r, 4)));
    default: return false;
    }
}
