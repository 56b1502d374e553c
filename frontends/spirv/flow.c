// Functions and control flow. Each call is inlined, and each phi is a variable that its edges store to.
#include "frontends/spirv/reader.h"

enum { MOST_CALL_DEPTH = 256 };

typedef struct Loop {
    struct Loop *outer;
    uint32_t header, merge;
    LLVMBasicBlockRef latch; // the one block that goes back
} Loop;

typedef struct Block {
    const uint32_t *label;
    LLVMBasicBlockRef llvm; // NULL until a branch leads here
    Loop *loop;
    bool is_read;
} Block;

typedef struct Frame {
    struct Frame *caller;
    uint32_t depth;
    Place result;
    LLVMBasicBlockRef after;
    Block *block;
    BranchHint hint;
} Frame;

LLVMBasicBlockRef new_block(Reader *r) {
    return LLVMAppendBasicBlockInContext(r->module->context, r->function, "");
}

void enter_block(Reader *r, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(r->builder));
    LLVMPositionBuilderAtEnd(r->builder, block);
}

bool is_in_loop(const Reader *r) {
    for (const Frame *frame = r->frame; frame; frame = frame->caller)
        if (frame->block->loop)
            return true;
    return false;
}

bool read_operation(Reader *r) {
    return read_memory_access(r) || read_composite(r) || read_arithmetic(r) || read_matrix_operation(r) ||
           read_extended(r) || read_image_operation(r) || read_synchronization(r) ||
           read_subgroup_operation(r) || read_query_operation(r) || read_stage_operation(r);
}

static Place phi_place(Reader *r, const uint32_t *phi) {
    Id *id = id_of(r, word_of(r, phi, 2));
    const Type *type = type_of(r, word_of(r, phi, 1));
    if (!id->phi_slot || function_of(id->phi_slot) != r->function)
        id->phi_slot = private_place(r, type, "").base;
    return (Place){PLACE_MEMORY, type, id->phi_slot};
}

static void feed_phis(Reader *r, const Block *target) {
    uint32_t from = r->frame->block->label[1];
    for (const uint32_t *at = target->label + spirv_length(target->label); at < r->end;
         at += spirv_length(at)) {
        SpvOp kind = spirv_opcode(at);
        if (kind != SpvOpPhi && kind != SpvOpLine && kind != SpvOpNoLine && kind != SpvOpExtInst)
            break;
        spend(r, spirv_length(at));
        for (uint32_t i = 3; kind == SpvOpPhi && i + 1 < spirv_length(at); i += 2)
            if (at[i + 1] == from)
                store_to(r, phi_place(r, at), value_of(r, at[i]));
    }
}

static LLVMBasicBlockRef edge_to(Reader *r, uint32_t label) {
    Block *target = id_of(r, label)->block;
    Loop *loop = r->frame->block->loop;
    require(r, target);
    feed_phis(r, target);
    if (loop && label == loop->header)
        return loop->latch;
    if (!target->llvm) {
        target->llvm = new_block(r);
        target->loop = loop && label == loop->merge ? loop->outer : loop;
    }
    return target->llvm;
}

// The code before a break or a return stays in its loop, as docs/shared-ir.md explains.
static void leave_loop(Reader *r, LLVMBasicBlockRef target) {
    const Loop *loop = r->frame->block->loop;
    if (loop && r->has_waves)
        LLVMBuildCondBr(r->builder, build_nullary_op(r->module, OP_LOOP_PIN, r->module->i1), target,
                        loop->latch);
    else
        LLVMBuildBr(r->builder, target);
}

static void open_loop(Reader *r) {
    Block *header = r->frame->block;
    Loop loop = {header->loop, header->label[1], word(r, 1), new_block(r)};
    LLVMBasicBlockRef here = LLVMGetInsertBlock(r->builder);
    LLVMPositionBuilderAtEnd(r->builder, loop.latch);
    LLVMValueRef back = LLVMBuildBr(r->builder, header->llvm);
    if (word(r, 3) & (SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask))
        set_loop_hint(r->module, back,
                      word(r, 3) & SpvLoopControlUnrollMask ? LOOP_HINT_UNROLL : LOOP_HINT_LOOP);
    LLVMPositionBuilderAtEnd(r->builder, here);
    header->loop = arena_copy(r->arena, &loop, sizeof loop);
}

static void read_switch(Reader *r) {
    LLVMValueRef selector = number(r, 1);
    uint32_t step = component_bits(LLVMTypeOf(selector)) > 32 ? 3 : 2, count = (word_count(r) - 3) / step;
    LLVMBasicBlockRef otherwise = edge_to(r, word(r, 2)),
                      *targets = arena_array(r->arena, LLVMBasicBlockRef, count);
    for (uint32_t i = 0; i < count; i++)
        targets[i] = edge_to(r, word(r, 2 + (i + 1) * step));
    if (!count) {
        LLVMBuildBr(r->builder, otherwise);
        return;
    }
    LLVMValueRef choice = LLVMBuildSwitch(r->builder, selector, otherwise, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = word(r, 3 + i * step) | (step > 2 ? (uint64_t)word(r, 4 + i * step) << 32 : 0);
        LLVMAddCase(choice, LLVMConstTruncOrBitCast(const_int(r->module->i64, bits), LLVMTypeOf(selector)),
                    targets[i]);
    }
    if (r->frame->hint)
        set_branch_hint(r->module, choice, r->frame->hint);
}

static bool read_terminator(Reader *r) {
    Frame *frame = r->frame;
    switch (opcode(r)) {
    case SpvOpBranch:
        if (frame->block->loop && word(r, 1) == frame->block->loop->merge)
            leave_loop(r, edge_to(r, word(r, 1)));
        else
            LLVMBuildBr(r->builder, edge_to(r, word(r, 1)));
        return true;
    case SpvOpBranchConditional: {
        LLVMBasicBlockRef if_true = edge_to(r, word(r, 2)), if_false = edge_to(r, word(r, 3));
        LLVMValueRef branch = LLVMBuildCondBr(r->builder, number(r, 1), if_true, if_false);
        if (frame->hint)
            set_branch_hint(r->module, branch, frame->hint);
        return true;
    }
    case SpvOpSwitch: read_switch(r); return true;
    case SpvOpReturnValue: store_to(r, frame->result, operand(r, 1)); __attribute__((fallthrough));
    case SpvOpReturn:
    case SpvOpUnreachable: leave_loop(r, frame->after); return true;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
        build_op(r->module, OP_DISCARD, NULL, const_int(r->module->i1, 1));
        leave_loop(r, r->exit);
        return true;
    case SpvOpEmitMeshTasksEXT: // Direct3D wants one call, which comes at the end
        require(r, r->task_groups);
        LLVMBuildStore(r->builder,
                       build_vector(r->module, VALUE_LIST(number(r, 1), number(r, 2), number(r, 3))),
                       r->task_groups);
        leave_loop(r, r->exit);
        return true;
    default: return false;
    }
}

static void read_call(Reader *r) {
    uint32_t callee = word(r, 3), count = word_count(r) - 4;
    Value *arguments = arena_array(r->arena, Value, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = operand(r, i + 4);
    give_value(r, emit_call(r, callee, arguments, count));
}

// Neither nnan nor ninf, which the IR's shaders never have.
static LLVMFastMathFlags fast_math_here(Reader *r) {
    uint32_t id = word_count(r) > 2 ? r->at[2] : 0;
    uint32_t mode = decoration(r, id, UNSET, SpvDecorationFPFastMathMode, UNSET);
    if (r->module->options->ieee_strict || is_decorated(r, id, UNSET, SpvDecorationNoContraction))
        return LLVMFastMathNone;
    if (mode == UNSET)
        return r->fast_math;
    if (mode & SpvFPFastMathModeFastMask)
        return RELAXED_MATH;
    return (mode & SpvFPFastMathModeNSZMask ? LLVMFastMathNoSignedZeros : 0) |
           (mode & SpvFPFastMathModeAllowRecipMask ? LLVMFastMathAllowReciprocal : 0) |
           (mode & LATER_FAST_MATH_CONTRACT ? LLVMFastMathAllowContract : 0) |
           (mode & LATER_FAST_MATH_TRANSFORM ? LLVMFastMathAllowReassoc | LLVMFastMathApproxFunc : 0);
}

static void read_instruction(Reader *r) {
    r->module->fast_math = fast_math_here(r);
    switch (opcode(r)) {
    case SpvOpNop:
    case SpvOpNoLine: break;
    case SpvOpLine: set_line(r, word(r, 1), word(r, 2), word(r, 3)); break;
    case SpvOpPhi: give_value(r, load_from(r, phi_place(r, r->at))); break;
    case SpvOpLoopMerge: open_loop(r); break;
    case SpvOpSelectionMerge:
        r->frame->hint = word(r, 2) & SpvSelectionControlFlattenMask       ? BRANCH_HINT_FLATTEN
                         : word(r, 2) & SpvSelectionControlDontFlattenMask ? BRANCH_HINT_BRANCH
                                                                           : BRANCH_HINT_NONE;
        break;
    case SpvOpFunctionCall: read_call(r); break;
    default:
        if (!read_operation(r))
            refuse_opcode(r);
    }
}

static void read_block(Reader *r, Block *block) {
    block->is_read = true;
    r->frame->block = block;
    r->frame->hint = BRANCH_HINT_NONE;
    enter_block(r, block->llvm);
    for (r->at = block->label + spirv_length(block->label); !read_terminator(r); r->at += word_count(r)) {
        spend(r, 1);
        read_instruction(r);
    }
}

typedef Vec(Block *) Blocks;

static Blocks bind_function(Reader *r, const uint32_t *start, const Value *arguments, uint32_t count) {
    Blocks blocks = {0};
    for (const uint32_t *at = start; spirv_opcode(at) != SpvOpFunctionEnd; at += spirv_length(at)) {
        spend(r, 1);
        require(r, at + spirv_length(at) < r->end);
        if (spirv_opcode(at) == SpvOpFunctionParameter) {
            require(r, count--);
            id_of(r, word_of(r, at, 2))->value = *arguments++;
        } else if (spirv_opcode(at) == SpvOpLabel) {
            vec_push(r->arena, &blocks, arena_copy(r->arena, &(Block){at}, sizeof(Block)));
            id_of(r, word_of(r, at, 1))->block = vec_last(&blocks);
        }
    }
    require(r, blocks.count);
    return blocks;
}

// A block is read once a branch leads to it, and so after all that dominate it.
static void read_blocks(Reader *r, const Blocks *blocks) {
    blocks->items[0]->llvm = new_block(r);
    LLVMBuildBr(r->builder, blocks->items[0]->llvm);
    for (bool has_read = true; has_read;) {
        has_read = false;
        spend(r, blocks->count);
        vec_each(block, blocks)
            if ((*block)->llvm && !(*block)->is_read) {
                read_block(r, *block);
                has_read = true;
            }
    }
}

Value emit_call(Reader *r, uint32_t function, const Value *arguments, uint32_t count) {
    Id *callee = id_of(r, function);
    const uint32_t *call = r->at;
    const Location location = r->location;
    LLVMMetadataRef debug_location = LLVMGetCurrentDebugLocation2(r->builder);
    require(r, callee->definition && spirv_opcode(callee->definition) == SpvOpFunction);
    Frame frame = {r->frame, r->frame ? r->frame->depth + 1 : 0, .after = new_block(r)};
    if (callee->is_active || frame.depth > MOST_CALL_DEPTH)
        refuse_module(r, "calls recurse, or nest more than %d deep", MOST_CALL_DEPTH);
    const Type *type = type_of(r, word_of(r, callee->definition, 1));
    if (type->kind != SpvOpTypeVoid)
        frame.result = private_place(r, type, "");
    Blocks blocks = bind_function(r, callee->definition, arguments, count);
    callee->is_active = true;
    r->frame = &frame;
    read_blocks(r, &blocks);
    r->frame = frame.caller;
    callee->is_active = false;
    r->at = call;
    r->location = location;
    enter_block(r, frame.after);
    LLVMSetCurrentDebugLocation2(r->builder, debug_location);
    return frame.result.base ? load_from(r, frame.result) : (Value){type};
}
