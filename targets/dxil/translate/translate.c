// Translates functions: their values, memory and control flow.
#include "ir/cfg.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "targets/dxil/translate/translator.h"

#include <string.h>

DxType *translate_scalar_type(Translator *t, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMFloatTypeKind: return t->dx->f32;
    case LLVMHalfTypeKind: return t->dx->f16;
    case LLVMDoubleTypeKind: return t->dx->f64;
    case LLVMVoidTypeKind: return t->dx->void_type;
    case LLVMVectorTypeKind:
    case LLVMArrayTypeKind: return translate_scalar_type(t, LLVMGetElementType(type));
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type) ? translate_scalar_type(t, LLVMStructGetTypeAtIndex(type, 0))
                                                 : t->dx->i32;
    case LLVMIntegerTypeKind:
        switch (LLVMGetIntTypeWidth(type)) {
        case 1: return t->dx->i1;
        case 16: return t->dx->i16;
        case 64: return t->dx->i64;
        default: return t->dx->i32;
        }
    default: return t->dx->i32;
    }
}

uint32_t part_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return 0;
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type) * part_count(LLVMGetElementType(type));
    case LLVMStructTypeKind: {
        uint32_t count = 0;
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            count += part_count(LLVMStructGetTypeAtIndex(type, i));
        return count;
    }
    default: return 1;
    }
}

Parts *new_parts(Translator *t, uint32_t count) {
    Parts *parts = arena_alloc(t->arena, sizeof(Parts) + count * sizeof(DxValue *));
    parts->count = count;
    return parts;
}

Parts *single_part(Translator *t, DxValue *value) {
    Parts *parts = new_parts(t, value->type->kind != DX_VOID);
    if (parts->count)
        parts->at[0] = value;
    return parts;
}

static Parts *copy_parts(Translator *t, const Parts *parts, uint32_t first, uint32_t count) {
    Parts *copy = new_parts(t, count);
    memcpy(copy->at, parts->at + first, count * sizeof *copy->at);
    return copy;
}

uint32_t result_count(Translator *t) {
    return part_count(LLVMTypeOf(t->instruction));
}

DxType *result_scalar(Translator *t) {
    return translate_scalar_type(t, LLVMTypeOf(t->instruction));
}

Parts *members_of(Translator *t, DxValue *aggregate) {
    Parts *parts = new_parts(t, result_count(t));
    for (uint32_t i = 0; i < parts->count; i++)
        parts->at[i] = dx_member(t->builder, aggregate, i);
    return parts;
}

// Writes a constant's scalars and returns the end. The validator refuses most uses of undef, so it is zero.
static DxValue **fill_constant(Translator *t, DxValue **out, LLVMValueRef constant) {
    if (LLVMIsAConstantExpr(constant) &&
        LLVMIsAConstantExpr(constant = llvm_fold_constant(t->module->llvm, constant))) {
        report_error_at(t->module, t->instruction, "DXIL cannot express this constant");
        constant = LLVMConstNull(LLVMTypeOf(constant));
    }
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind || kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind) {
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
            out = fill_constant(t, out, element);
        return out;
    }
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(t->module->context, component_bits(type)));
    *out = dx_scalar(t->dx, translate_scalar_type(t, type),
                     LLVMIsAConstantInt(constant) ? LLVMConstIntGetZExtValue(constant) : 0);
    return out + 1;
}

static Parts *constant_parts(Translator *t, LLVMValueRef constant) {
    Parts *parts = new_parts(t, part_count(LLVMTypeOf(constant)));
    fill_constant(t, parts->at, constant);
    return parts;
}

Parts *refuse_instruction(Translator *t, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_error_at(t->module, t->instruction, "%s", arena_vprintf(t->arena, format, arguments));
    va_end(arguments);
    LLVMTypeRef type = LLVMTypeOf(t->instruction);
    return part_count(type) ? constant_parts(t, LLVMGetPoison(type)) : new_parts(t, 0);
}

static DxType *array_type(Translator *t, LLVMTypeRef type) {
    return dx_derived_type(t->dx, DX_ARRAY, translate_scalar_type(t, type), part_count(type));
}

static DxValue *translate_global(Translator *t, LLVMValueRef global) {
    DxSymbol *symbol = map_get(&t->program->globals, global);
    if (symbol)
        return &symbol->value;
    bool is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL;
    DxType *type = array_type(t, LLVMGlobalGetValueType(global));
    symbol = dx_add_global(t->dx, name_of(global), type, is_shared ? DX_SHARED_SPACE : 0);
    symbol->is_internal = !is_shared;
    symbol->is_constant = !is_shared && LLVMIsGlobalConstant(global);
    symbol->alignment = dx_alignment_of(t->dx, type);
    LLVMValueRef initializer = is_shared ? NULL : LLVMGetInitializer(global);
    if (initializer)
        dx_set_initializer(
            t->dx, symbol,
            dx_constant(t->dx, DX_AGGREGATE, type, constant_parts(t, initializer)->at, type->size));
    else if (!is_shared)
        dx_set_initializer(t->dx, symbol, dx_undef(t->dx, type));
    map_put(t->arena, &t->program->globals, global, symbol);
    return &symbol->value;
}

// Gives no parts for a constant index outside the array, which the validator refuses.
static Parts *element_address(Translator *t, DxValue *base, DxValue *index) {
    if (index->kind == DX_SCALAR && index->bits >= base->type->element->size)
        return new_parts(t, 0);
    return single_part(t, dx_address(t->builder, DX_LIST(DxValue *, base, dx_i32(t->dx, 0), index)));
}

static Parts *translate_address(Translator *t, LLVMValueRef gep) {
    return element_address(t, parts_of(t, LLVMGetOperand(gep, 0))->at[0],
                           parts_of(t, LLVMGetOperand(gep, 2))->at[0]);
}

Parts *parts_of(Translator *t, LLVMValueRef value) {
    Parts *parts = map_get(&t->values, value);
    if (parts)
        return parts;
    if (LLVMIsAGlobalVariable(value))
        parts = single_part(t, translate_global(t, value));
    else if (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr)
        parts = translate_address(t, value);
    else
        parts = constant_parts(t, value);
    map_put(t->arena, &t->values, value, parts);
    return parts;
}

Parts *operand_parts(Translator *t, unsigned index) {
    return parts_of(t, LLVMGetOperand(t->instruction, index));
}

DxValue *operand_scalar(Translator *t, unsigned index) {
    return part_or_undef(operand_parts(t, index), 0);
}

// LLVM folds the address of a first element to its array's.
static DxValue *operand_address(Translator *t, unsigned index) {
    DxValue *address = operand_scalar(t, index);
    if (address && address->type->element->kind == DX_ARRAY)
        return part_or_undef(element_address(t, address, dx_i32(t->dx, 0)), 0);
    return address;
}

static Parts *translate_access(Translator *t, LLVMOpcode opcode) {
    DxValue *address = operand_address(t, opcode == LLVMStore);
    if (!address)
        return opcode == LLVMStore ? new_parts(t, 0)
                                   : constant_parts(t, LLVMGetPoison(LLVMTypeOf(t->instruction)));
    DxType *type = address->type->element;
    switch (opcode) {
    case LLVMLoad: return single_part(t, dx_load(t->builder, address));
    case LLVMStore: return single_part(t, dx_store(t->builder, address, operand_scalar(t, 0)));
    case LLVMAtomicRMW:
        if (LLVMGetAtomicRMWBinOp(t->instruction) > LLVMAtomicRMWBinOpUMin)
            return refuse_instruction(t, "DXIL has no such atomic operation");
        return single_part(t, dx_append(t->builder, DX_ATOMIC, type, LLVMGetAtomicRMWBinOp(t->instruction),
                                        DX_LIST(DxValue *, address, operand_scalar(t, 1))));
    default: {
        Parts *parts = new_parts(t, 2);
        parts->at[0] = dx_compare_exchange(t->builder, address, operand_scalar(t, 1), operand_scalar(t, 2));
        parts->at[1] = dx_compare(t->builder, LLVMIntEQ, parts->at[0], operand_scalar(t, 1));
        return parts;
    }
    }
}

DxValue *add_variable(Translator *t, DxType *type) {
    DxBlock *block = t->builder->block;
    t->builder->block = t->prologue;
    DxValue *variable = dx_append(t->builder, DX_ALLOCA, dx_derived_type(t->dx, DX_POINTER, type, 0),
                                  dx_alignment_of(t->dx, type), DX_LIST(DxValue *, dx_i32(t->dx, 1)));
    t->builder->block = block;
    return variable;
}

// Where the member that an extractvalue or insertvalue names starts among its aggregate's parts.
static uint32_t first_member_part(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    const unsigned *indices = LLVMGetIndices(instruction);
    uint32_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
            type = LLVMGetElementType(type);
            first += indices[level] * part_count(type);
            continue;
        }
        for (unsigned i = 0; i < indices[level]; i++)
            first += part_count(LLVMStructGetTypeAtIndex(type, i));
        type = LLVMStructGetTypeAtIndex(type, indices[level]);
    }
    return first;
}

static DxValue *is_index(Translator *t, DxValue *index, uint32_t number) {
    return dx_compare(t->builder, LLVMIntEQ, index, dx_scalar(t->dx, index->type, number));
}

DxValue *pick_part(Translator *t, const Parts *parts, DxValue *index) {
    if (index->kind == DX_SCALAR)
        return parts->at[index->bits < parts->count ? index->bits : 0];
    DxValue *picked = parts->at[0];
    for (uint32_t i = 1; i < parts->count; i++)
        picked = dx_select(t->builder, is_index(t, index, i), parts->at[i], picked);
    return picked;
}

static Parts *translate_rearrangement(Translator *t, LLVMOpcode opcode) {
    Parts *source = operand_parts(t, 0);
    if (opcode == LLVMExtractElement)
        return single_part(t, pick_part(t, source, operand_scalar(t, 1)));
    if (opcode == LLVMExtractValue)
        return copy_parts(t, source, first_member_part(t->instruction), result_count(t));
    Parts *other = operand_parts(t, 1);
    if (opcode == LLVMShuffleVector) {
        Parts *result = new_parts(t, result_count(t));
        for (uint32_t i = 0; i < result->count; i++) {
            int picked = LLVMGetMaskValue(t->instruction, i);
            result->at[i] = picked < 0                    ? dx_zero(t->dx, source->at[0]->type)
                            : picked < (int)source->count ? source->at[picked]
                                                          : other->at[picked - source->count];
        }
        return result;
    }
    Parts *result = copy_parts(t, source, 0, source->count);
    if (opcode == LLVMInsertValue) {
        memcpy(result->at + first_member_part(t->instruction), other->at, other->count * sizeof *other->at);
        return result;
    }
    DxValue *index = operand_scalar(t, 2);
    for (uint32_t i = 0; i < result->count; i++)
        result->at[i] = dx_select(t->builder, is_index(t, index, i), other->at[0], source->at[i]);
    return result;
}

// What a phi's part is if it has been translated, and is the same from every predecessor.
static DxValue *only_incoming(Translator *t, uint32_t part) {
    DxValue *only = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(t->instruction); i++) {
        DxBlock *from = map_get(&t->blocks, LLVMGetIncomingBlock(t->instruction, i));
        if (!from)
            continue;
        if (from->tree_entry >= t->builder->block->tree_entry)
            return NULL;
        DxValue *incoming = parts_of(t, LLVMGetIncomingValue(t->instruction, i))->at[part];
        if (only && only != incoming)
            return NULL;
        only = incoming;
    }
    return only;
}

static Parts *begin_phi(Translator *t) {
    Parts *parts = constant_parts(t, LLVMGetPoison(LLVMTypeOf(t->instruction)));
    for (uint32_t i = 0; i < parts->count; i++) {
        DxValue *only = only_incoming(t, i);
        parts->at[i] = only ? only
                            : dx_append(t->builder, DX_PHI, parts->at[i]->type, i, NULL,
                                        LLVMCountIncoming(t->instruction));
    }
    return parts;
}

static void finish_phi(Translator *t, DxValue *phi) {
    uint32_t count = phi->operand_count;
    phi->targets = arena_array(t->arena, DxBlock *, count);
    phi->operand_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        DxBlock *from = map_get(&t->blocks, LLVMGetIncomingBlock(phi->origin, i));
        if (!from)
            continue;
        LLVMValueRef incoming = LLVMGetIncomingValue(phi->origin, i);
        phi->targets[phi->operand_count] = from;
        phi->operands[phi->operand_count++] =
            LLVMIsUndef(incoming) ? dx_undef(t->dx, phi->type) : parts_of(t, incoming)->at[phi->bits];
    }
}

static void attach_hints(Translator *t, DxValue *branch) {
    if (!LLVMHasMetadata(t->instruction))
        return;
    BranchHint hint = branch_hint(t->module, t->instruction);
    if (loop_hint(t->instruction) == LOOP_HINT_LOOP) {
        DxNode *disable = dx_node(t->dx, dx_text_node(t->dx, "llvm.loop.unroll.disable"));
        dx_attach(branch, DX_ATTACH_LOOP, dx_distinct_node(t->dx, &disable, 1));
    } else if (hint != BRANCH_HINT_NONE && branch->operand_count) {
        DxNode *items[] = {dx_text_node(t->dx, "dx.controlflow.hints"), dx_number_node(t->dx, hint)};
        dx_attach(branch, DX_ATTACH_HINT, dx_distinct_node(t->dx, items, COUNT_OF(items)));
    }
}

static Parts *translate_branch(Translator *t, bool is_switch) {
    unsigned count = LLVMGetNumSuccessors(t->instruction);
    DxValue *branch = dx_append(t->builder, is_switch ? DX_SWITCH : DX_BRANCH, t->dx->void_type, 0, NULL,
                                is_switch ? count : count - 1);
    branch->targets = arena_array(t->arena, DxBlock *, count);
    if (branch->operand_count)
        branch->operands[0] = operand_scalar(t, 0);
    for (unsigned i = 0; i < count; i++) {
        branch->targets[i] = map_get(&t->blocks, LLVMGetSuccessor(t->instruction, i));
        if (is_switch && i)
            branch->operands[i] = parts_of(t, LLVMGetSwitchCaseValue(t->instruction, i))->at[0];
    }
    attach_hints(t, branch);
    return new_parts(t, 0);
}

static Parts *translate_call(Translator *t) {
    static Parts *(*const families[])(Translator *, Op) = {
        translate_math_op, translate_buffer_op, translate_texture_op, translate_stage_op,
        translate_wave_op, translate_ray_op,    translate_node_op,    translate_debug_op};
    const char *intrinsic = intrinsic_name(t->instruction);
    if (intrinsic)
        return translate_intrinsic(t, intrinsic);
    Op op = op_of(t->module, t->instruction);
    if (op == OP_NONE)
        return refuse_instruction(t, "'%s' is called but not defined",
                                  name_of(LLVMGetCalledValue(t->instruction)));
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        Parts *parts = families[i](t, op);
        if (parts)
            return parts;
    }
    return refuse_instruction(t, "DXIL has no equivalent of the operation '%s'", op_info(op)->name);
}

static Parts *translate_instruction(Translator *t) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(t->instruction);
    switch (opcode) {
    case LLVMCall: return translate_call(t);
    case LLVMPHI: return begin_phi(t);
    case LLVMBr:
    case LLVMSwitch: return translate_branch(t, opcode == LLVMSwitch);
    case LLVMRet:
    case LLVMUnreachable: return translate_return(t);
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue: return translate_rearrangement(t, opcode);
    case LLVMFreeze: return operand_parts(t, 0);
    case LLVMAlloca:
        return single_part(t, add_variable(t, array_type(t, LLVMGetAllocatedType(t->instruction))));
    case LLVMGetElementPtr: return translate_address(t, t->instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return translate_access(t, opcode);
    default: {
        Parts *parts = translate_arithmetic(t);
        return parts ? parts : refuse_instruction(t, "DXIL has no equivalent of this instruction");
    }
    }
}

static void translate_block(Translator *t, LLVMBasicBlockRef block) {
    DxBuilder *builder = t->builder;
    builder->block = map_get(&t->blocks, block);
    vec_push(t->arena, &t->function->blocks, builder->block);
    each_instruction(instruction, block) {
        t->instruction = builder->origin = instruction;
        if (t->module->options->debug_info)
            translate_debug_records(t);
        bool has_flags = LLVMCanValueUseFastMathFlags(instruction);
        builder->is_fast = has_flags && (LLVMGetFastMathFlags(instruction) & LLVMFastMathAllowReassoc);
        builder->is_precise = has_flags && !builder->is_fast;
        Parts *parts = translate_instruction(t);
        if (LLVMGetFirstUse(instruction))
            map_put(t->arena, &t->values, instruction, parts);
    }
}

static void refuse_endless_loops(Translator *t, const Cfg *cfg) {
    bool *has_exit = arena_array(t->arena, bool, cfg->nodes.count);
    vec_each(node, &cfg->nodes)
        vec_each(next, &(*node)->successors)
            for (const CfgNode *loop = (*node)->loop; loop && !cfg_loop_holds(loop, *next);
                 loop = loop->outer_loop)
                has_exit[loop->order] = true;
    vec_each(node, &cfg->nodes)
        if ((*node)->is_loop_header && !has_exit[(*node)->order])
            report_error_at(t->module, LLVMGetBasicBlockTerminator((*node)->block),
                            "this loop never ends, which DXIL does not allow");
}

// In the dominator tree's preorder, where a block also follows all its predecessors but those in its loop.
static void translate_blocks(Translator *t, LLVMValueRef function) {
    Cfg cfg = cfg_build(t->arena, function);
    if (cfg.is_irreducible) {
        run_llvm_pass(t->module, LLVM_PASS_LOWER_SWITCH, function);
        run_llvm_pass(t->module, LLVM_PASS_FIX_IRREDUCIBLE, function);
        cfg = cfg_build(t->arena, function);
    }
    if (!t->module->options->skip_validation)
        refuse_endless_loops(t, &cfg);
    LLVMBasicBlockRef *order = arena_array(t->arena, LLVMBasicBlockRef, cfg.nodes.count);
    DxBlock *blocks = arena_array(t->arena, DxBlock, cfg.nodes.count);
    vec_each(node, &cfg.nodes) {
        uint32_t position = (*node)->tree_first;
        order[position] = (*node)->block;
        blocks[position] = (DxBlock){.tree_entry = position, .tree_exit = (*node)->tree_last};
        map_put(t->arena, &t->blocks, (*node)->block, &blocks[position]);
    }
    for (uint32_t i = 0; i < cfg.nodes.count; i++)
        translate_block(t, order[i]);
}

static DxSymbol *translate_function(Program *program, Shader *shader, LLVMValueRef function,
                                    const char *name) {
    DxBlock prologue = {.tree_exit = UINT32_MAX};
    DxBuilder builder = {.module = &program->dx,
                         .block = &prologue,
                         .keeps_order = program->module->options->opt_level <= OPT_DEBUG};
    Translator t = {.program = program,
                    .module = program->module,
                    .arena = program->arena,
                    .dx = &program->dx,
                    .builder = &builder,
                    .shader = shader,
                    .prologue = &prologue};
    dx_begin_function(&builder);
    declare_function(&t, name);
    begin_stage(&t);
    if (t.module->debug_variables)
        find_indexed_variables(&t, function);
    translate_blocks(&t, function);
    vec_each(block, &t.function->blocks)
        for (DxValue **phi = (*block)->instructions.items; (*phi)->kind == DX_PHI; phi++)
            finish_phi(&t, *phi);

    DxBlock *first = t.function->blocks.items[0];
    vec_each(instruction, &prologue.instructions)
        (*instruction)->block = first;
    vec_each(instruction, &first->instructions)
        vec_push(t.arena, &prologue.instructions, *instruction);
    first->instructions = prologue.instructions;
    dx_remove_dead_code(t.arena, t.function);
    if (module_uses_any(t.module, FAMILY_NODE | FAMILY_HIT | FAMILY_SCOPED_BARRIER))
        settle_tickets(program, t.function);
    if (t.has_notes)
        set_notes_aside(&t);
    return t.function;
}

void translate_shader(Program *program, Shader *shader) {
    const EntryPoint *entry = shader->entry;
    if (entry->patch_function)
        shader->patch_function = translate_function(program, shader, entry->patch_function,
                                                    arena_printf(program->arena, "%s.patch", entry->name));
    bool is_mangled = program->is_library && entry->mangled_name;
    shader->function =
        translate_function(program, shader, entry->function, is_mangled ? entry->mangled_name : entry->name);
}
