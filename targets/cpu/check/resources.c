// Shows the checker each use of a buffer or texture. check_paths does so for the indices inside an element,
// which are gone once a path is an address.
//
//     before:  kiln.buffer_load(%lights, %i, 1, %k)     member 1 is an array of 4
//     after:   checker.index(site, %k, 4); kiln.buffer_load(%lights, %i, 1, %k)
#include "targets/cpu/check/instrument.h"

#include "ir/back_end/texel_words.h"

static void check_path(Module *module, LLVMValueRef call, Op op) {
    LLVMValueRef handle = op_operand(call, ACCESSED_HANDLE);
    const Resource *resource = handle_resource(module, handle);
    const DataType *type = resource->type;
    Site site = {.object = object_of_resource(module, handle)};
    position_before(module, call);
    for (unsigned at = buffer_path_start(op) + (resource->kind == RESOURCE_STRUCTURED_BUFFER);
         at < op_operand_count(call); at++) {
        if (type->kind == DATA_STRUCT)
            site.text = type->members.items[op_constant(call, at)].name;
        else
            check_index(module, call, site, op_operand(call, at),
                        type->kind == DATA_ARRAY    ? type->length
                        : type->kind == DATA_MATRIX ? type->rows
                                                    : type->columns);
        type = data_step(module->arena, type, op_constant(call, at));
    }
}

static void check_paths(Module *module) {
    vec_each(entry, &module->interface.entries)
        each_instruction_in(call, entry->function) {
            Op op = op_of(module, call);
            if (op_is(op, FAMILY_PATH) &&
                resource_is_bound(handle_resource(module, op_operand(call, ACCESSED_HANDLE))))
                check_path(module, call, op);
            else if (op == OP_HANDLE && !LLVMGetFirstUse(call)) // no optimizer has dropped it
                LLVMInstructionEraseFromParent(call);
        }
}

const Pass check_paths_pass = {"check_paths", check_paths, FORM_DIRECT_HANDLES};

// It is checked where it is used, since the lanes that take a branch may agree where the others do not.
static void check_handle(Module *module, LLVMValueRef call, LLVMValueRef handle) {
    LLVMValueRef index = op_operand(handle, HANDLE_INDEX);
    if (!handle_resource(module, handle)->array_length)
        return;
    bool may_differ = LLVMIsConstant(index) || op_constant(handle, HANDLE_NONUNIFORM);
    call_hook(module, HOOK_UNIFORM,
              add_site(module, call, (Site){.object = object_of_resource(module, handle)}), index,
              may_differ ? index : build_op(module, OP_WAVE_READ_FIRST, module->i32, index));
}

static Site describe_access(Module *module, LLVMValueRef call, Op op, bool is_guess) {
    Site site = {.object = object_of_resource(module, op_operand(call, ACCESSED_HANDLE)),
                 .access = is_guess ? ACCESS_ATOMIC_READ : ACCESS_READ};
    if (op == OP_RAW_STORE || op == OP_TEXTURE_STORE)
        site.access = ACCESS_WRITE;
    if (op == OP_RAW_ATOMIC || op == OP_TEXTURE_ATOMIC) {
        Atomic atomic = (Atomic)op_constant(call, ATOMIC_OPERATION);
        bool changes_nothing =
            (atomic == ATOMIC_ADD || atomic == ATOMIC_OR) && LLVMIsNull(op_operand(call, ATOMIC_VALUE));
        site.access = changes_nothing ? ACCESS_ATOMIC_READ : ACCESS_UPDATE;
        site.is_observed = LLVMGetFirstUse(call) != NULL;
    }
    return site;
}

static void check_buffer_access(Module *module, LLVMValueRef call, Op op, Site site, LLVMValueRef element) {
    LLVMTypeRef type = texel_type(LLVMTypeOf(op == OP_RAW_STORE ? op_operand(call, STORE_VALUE) : call));
    site.size = component_count(type) * component_bits(type) / 8;
    site.alignment = component_bits(type) == 16 ? 2 : 4;
    unsigned count = op_operand_count(call);
    call_hook(module, HOOK_RESOURCE, add_site(module, call, site), element, op_operand(call, count - 2),
              op_operand(call, count - 1), NULL, NULL);
}

static void check_texture_access(Module *module, LLVMValueRef call, Op op, Site site, LLVMValueRef element) {
    site.may_be_outside = op == OP_TEXTURE_LOAD && !began_as_shaders(module);
    LLVMValueRef at[3] = {NULL},
                 coordinate = op_operand(call, op == OP_TEXTURE_LOAD    ? TEXTURE_LOAD_COORDINATE
                                               : op == OP_TEXTURE_STORE ? TEXTURE_STORE_COORDINATE
                                                                        : TEXTURE_ATOMIC_COORDINATE),
                 offset = op == OP_TEXTURE_LOAD ? op_operand(call, TEXTURE_LOAD_OFFSET) : NULL;
    for (unsigned i = 0; coordinate && i < component_count(LLVMTypeOf(coordinate)) && i < COUNT_OF(at); i++) {
        at[i] = build_component(module, coordinate, i);
        if (offset && i < component_count(LLVMTypeOf(offset)))
            at[i] = build_binary(module, LLVMAdd, at[i], build_component(module, offset, i));
    }
    LLVMValueRef level = op == OP_TEXTURE_LOAD    ? op_operand(call, TEXTURE_LOAD_LEVEL)
                         : op == OP_TEXTURE_STORE ? op_operand(call, TEXTURE_STORE_LEVEL)
                                                  : NULL;
    call_hook(module, HOOK_RESOURCE, add_site(module, call, site), element, at[0], at[1], at[2], level);
}

void check_resource_use(Module *module, LLVMValueRef call, bool is_guess) {
    Op op = op_of(module, call);
    position_before(module, call);
    for (unsigned i = 0; i < op_operand_count(call); i++)
        if (op_of(module, LLVMGetOperand(call, i)) == OP_HANDLE)
            check_handle(module, call, LLVMGetOperand(call, i));
    bool is_texel_access = op == OP_TEXTURE_LOAD || op == OP_TEXTURE_STORE || op == OP_TEXTURE_ATOMIC;
    if (is_texel_access || op_is(op, FAMILY_RAW))
        (is_texel_access ? check_texture_access
                         : check_buffer_access)(module, call, op, describe_access(module, call, op, is_guess),
                                                op_operand(op_operand(call, ACCESSED_HANDLE), HANDLE_INDEX));
}
