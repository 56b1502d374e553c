// Sub-CFG formation: the code between barriers is copied into a loop over the group's work-items.
// After a loop, the barrier that the work-items reached picks the loop to run next.
//
//     before:  a(id); barrier(); b(id);
//     after:   for (each id) a(id); for (each id) b(id);
#include "targets/cpu/group_function.h"

#include "ir/passes/optimize/llvm_passes.h"
#include "ir/values.h"
#include "targets/cpu/cpu_shim.h"
#include "targets/cpu/passes.h"

#include <llvm-c/DebugInfo.h>

// Narrower groups would not fill a vector.
enum { LEAST_WIDTH_TO_INTERCHANGE = 8 };

// The code that a work-item can reach from one barrier, or from the start, without passing another.
typedef struct Region {
    LLVMBasicBlockRef start;
    LLVMBasicBlockRef launch; // the first block of the copy, before the loops
    uint32_t number;          // from 1; 0 stands for the kernel's end
} Region;

// Room for one value for each work-item, in the scratch memory.
typedef struct ItemArray {
    LLVMValueRef value;
    LLVMTypeRef type;
    LLVMValueRef start;
} ItemArray;

// Where a kept value waits. Inside a region it goes through `variable`, which LLVM later promotes.
typedef struct Home {
    const KeptValue *kept;
    LLVMValueRef variable;
    LLVMValueRef shared; // for KEEP_ONCE
    ItemArray *per_item; // for KEEP_PER_ITEM
    LLVMValueRef recipe; // for KEEP_BY_RECOMPUTING: a detached copy with the original operands
} Home;

typedef struct Former {
    GroupFunction *group;
    Module *module;
    LLVMValueRef function;
    Cfg cfg;
    Vec(Region *) regions;
    Map region_at;
    Vec(Home) homes;
    Vec(ItemArray *) arrays, private_arrays;
    bool shares_stack; // the work-items take turns with the same private memory
    LLVMValueRef sizes[3];
    LLVMValueRef any_bits, common_bits; // of the numbers of the regions that the work-items go on to
    LLVMBasicBlockRef finished, diverged;
} Former;

// One region while it is copied.
typedef struct Copy {
    const Region *region;
    BlockVec blocks;
    Vec(const Region *) next; // NULL for the kernel's end
    Map values;               // from the originals, and from blocks as values
    LLVMValueRef ids[3], item;
    LLVMBasicBlockRef headers[3], item_done;
    LLVMValueRef reached; // a phi of region numbers in item_done
} Copy;

static LLVMBasicBlockRef add_block(Former *former, const char *name) {
    return LLVMAppendBasicBlockInContext(former->module->context, former->function, name);
}

// Returns the header and the exits of an innermost loop that all work-items run in step, or nothing.
static BlockVec edges_of_uniform_loop(Former *former, const Uniformity *uniformity, const CfgNode *header) {
    Module *module = former->module;
    BlockVec edges = {0}, none = {0};
    if (map_get(&uniformity->optional_blocks, header->block))
        return none;
    vec_push(module->arena, &edges, header->block);
    vec_each(node, &former->cfg.nodes) {
        if (!cfg_loop_holds(header, *node))
            continue;
        if ((*node)->loop != header || starts_with_barrier(module, (*node)->block))
            return none;
        each_instruction(instruction, (*node)->block) // none of these can be vectorized
            if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
                (called_function(instruction) && !intrinsic_name(instruction) &&
                 !calls_function(instruction, LOCAL_ID_FUNCTION)))
                return none;
        vec_each(next, &(*node)->successors) {
            if (cfg_loop_holds(header, *next))
                continue;
            if (map_get(&uniformity->optional_blocks, (*next)->block))
                return none;
            vec_push(module->arena, &edges, (*next)->block);
        }
    }
    return edges;
}

// LLVM vectorizes only innermost loops. A barrier in a uniform loop puts the work-item loop inside it.
static void interchange_uniform_loops(Former *former) {
    Module *module = former->module;
    former->cfg = cfg_build(module->arena, former->function);
    Uniformity uniformity = find_uniformity(module, &former->cfg);
    BlockVec places = {0};
    vec_each(node, &former->cfg.nodes) {
        BlockVec edges =
            (*node)->is_loop_header ? edges_of_uniform_loop(former, &uniformity, *node) : (BlockVec){0};
        vec_each(edge, &edges)
            vec_push(module->arena, &places, *edge);
    }
    Map done = {0};
    vec_each(place, &places) {
        if (map_get(&done, *place))
            continue;
        map_put(module->arena, &done, *place, *place);
        position_before(module, first_after_phis(*place));
        start_block_at(module, build_op(module, OP_BARRIER, NULL, const_i32(module, BARRIER_SYNC)));
    }
}

static void add_region(Former *former, LLVMBasicBlockRef start) {
    Arena *arena = former->module->arena;
    Region *region = arena_new(arena, Region);
    *region = (Region){start, add_block(former, "region"), former->regions.count + 1};
    vec_push(arena, &former->regions, region);
    map_put(arena, &former->region_at, start, region);
}

static LLVMValueRef add_variable(Former *former, LLVMTypeRef type) {
    return llvm_entry_alloca(former->function, type, "");
}

static ItemArray *add_item_array(Former *former, LLVMValueRef value, LLVMTypeRef type) {
    ItemArray *array = arena_new(former->module->arena, ItemArray);
    *array = (ItemArray){value, type};
    vec_push(former->module->arena, &former->arrays, array);
    return array;
}

// Routes the value through a variable: stored where it is defined, and loaded in each other block.
static void demote(Former *former, const Home *home) {
    Module *module = former->module;
    LLVMValueRef value = home->kept->value;
    LLVMBasicBlockRef own_block = LLVMGetInstructionParent(value);
    ValueVec users = {0};
    each_use(use, value)
        if (LLVMGetInstructionParent(LLVMGetUser(use))) // recipes are in no block
            vec_push(module->arena, &users, LLVMGetUser(use));
    Map loaded = {0};
    vec_each(user, &users)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(*user); i++) {
            LLVMBasicBlockRef block =
                LLVMIsAPHINode(*user) ? LLVMGetIncomingBlock(*user, i) : LLVMGetInstructionParent(*user);
            if (LLVMGetOperand(*user, i) != value || block == own_block)
                continue;
            if (!map_get(&loaded, block)) {
                LLVMValueRef first = first_after_phis(block);
                position_before(module,
                                starts_with_barrier(module, block) ? LLVMGetNextInstruction(first) : first);
                map_put(module->arena, &loaded, block,
                        LLVMBuildLoad2(module->builder, LLVMTypeOf(value), home->variable, ""));
            }
            LLVMSetOperand(*user, i, map_get(&loaded, block));
        }
    position_before(module,
                    LLVMIsAPHINode(value) ? first_after_phis(own_block) : LLVMGetNextInstruction(value));
    LLVMBuildStore(module->builder, value, home->variable);
}

// The vectorizer cannot load or store an i1.
static LLVMTypeRef stored_type(Module *module, LLVMTypeRef type) {
    return type == module->i1 ? module->i8 : type;
}

static void make_homes(Former *former) {
    Module *module = former->module;
    each_instruction(instruction, LLVMGetEntryBasicBlock(former->function))
        if (LLVMIsAAllocaInst(instruction) && former->regions.count > 1)
            vec_push(module->arena, &former->private_arrays,
                     add_item_array(former, instruction, LLVMGetAllocatedType(instruction)));
        else if (LLVMIsAAllocaInst(instruction))
            former->shares_stack = true;
    if (former->regions.count == 1)
        return;
    Uniformity uniformity = find_uniformity(module, &former->cfg);
    KeptValueVec kept = find_kept_values(module, &former->cfg, &uniformity);
    vec_each(record, &kept) {
        LLVMValueRef value = (*record)->value;
        Home home = {*record, add_variable(former, LLVMTypeOf(value))};
        if ((*record)->keeping == KEEP_ONCE)
            home.shared = add_variable(former, LLVMTypeOf(value));
        else if ((*record)->keeping == KEEP_PER_ITEM)
            home.per_item = add_item_array(former, value, stored_type(module, LLVMTypeOf(value)));
        else
            home.recipe = LLVMInstructionClone(value);
        vec_push(module->arena, &former->homes, home);
    }
    vec_each(home, &former->homes)
        demote(former, home);
}

// The most aligned come first, so that every array is aligned whatever the number of work-items.
static void place_item_arrays(Former *former) {
    Module *module = former->module;
    KilnCpuInfo *info = &former->group->info;
    LLVMValueRef items = build_binary(
        module, LLVMMul, build_binary(module, LLVMMul, former->sizes[0], former->sizes[1]), former->sizes[2]);
    items = LLVMBuildZExt(module->builder, items, module->i64, "");
    LLVMValueRef first = build_byte_offset(module, LLVMGetParam(former->function, PARAMETER_SCRATCH),
                                           const_int(module->i64, info->scratch_bytes));
    vec_each(array, &former->private_arrays) {
        uint64_t size = align_up(type_size(module, (*array)->type), LLVMGetAlignment((*array)->value));
        (*array)->type = LLVMArrayType2(module->i8, size);
    }
    for (uint64_t alignment = KILN_CPU_ALIGNMENT; alignment; alignment /= 2)
        vec_each(array, &former->arrays) {
            uint64_t size = type_size(module, (*array)->type);
            if ((*array)->start || size % alignment)
                continue;
            (*array)->start = build_byte_offset(
                module, first,
                build_binary(module, LLVMMul, items, const_int(module->i64, info->scratch_bytes_per_item)));
            info->scratch_bytes_per_item += size;
        }
}

static LLVMValueRef item_address(Former *former, const Copy *copy, const ItemArray *array) {
    LLVMValueRef item = copy->item;
    return LLVMBuildInBoundsGEP2(former->module->builder, array->type, array->start, &item, 1, "");
}

static LLVMValueRef copied_value(const Copy *copy, LLVMValueRef value) {
    return map_get(&copy->values, value) ? map_get(&copy->values, value) : value;
}

static LLVMBasicBlockRef copied_block(const Copy *copy, LLVMBasicBlockRef block) {
    LLVMValueRef copied = map_get(&copy->values, LLVMBasicBlockAsValue(block));
    return copied ? LLVMValueAsBasicBlock(copied) : NULL;
}

// Blocks come in reverse post-order, so that a definition is copied before all its uses but phis.
static void collect_blocks(Former *former, Copy *copy) {
    Arena *arena = former->module->arena;
    BlockVec open = {0};
    vec_push(arena, &open, copy->region->start);
    while (open.count) {
        LLVMBasicBlockRef block = vec_pop(&open);
        if (copied_block(copy, block))
            continue;
        map_put(arena, &copy->values, LLVMBasicBlockAsValue(block),
                LLVMBasicBlockAsValue(add_block(former, LLVMGetBasicBlockName(block))));
        vec_each(next, &cfg_node(&former->cfg, block)->successors)
            if (!map_get(&former->region_at, (*next)->block))
                vec_push(arena, &open, (*next)->block);
    }
    vec_each(node, &former->cfg.nodes)
        if (copied_block(copy, (*node)->block))
            vec_push(arena, &copy->blocks, (*node)->block);
}

static void open_loops(Former *former, Copy *copy) {
    Module *module = former->module;
    LLVMBuilderRef builder = module->builder;
    for (unsigned axis = 3; axis-- > 0;) {
        LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
        copy->headers[axis] = add_block(former, "work_items");
        LLVMBuildBr(builder, copy->headers[axis]);
        LLVMPositionBuilderAtEnd(builder, copy->headers[axis]);
        copy->ids[axis] = LLVMBuildPhi(builder, module->i32, "id");
        LLVMAddIncoming(copy->ids[axis], (LLVMValueRef[]){const_i32(module, 0)}, &before, 1);
    }
    copy->item = const_int(module->i64, 0);
    for (unsigned axis = 3; axis-- > 0;)
        copy->item =
            LLVMBuildNSWAdd(builder,
                            LLVMBuildNSWMul(builder, copy->item,
                                            LLVMBuildZExt(builder, former->sizes[axis], module->i64, ""), ""),
                            LLVMBuildZExt(builder, copy->ids[axis], module->i64, ""), "");
}

static LLVMValueRef copy_instruction(Module *module, const Copy *copy, LLVMValueRef instruction,
                                     const Map *operands) {
    if (calls_function(instruction, LOCAL_ID_FUNCTION))
        return copy->ids[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))];
    LLVMValueRef clone = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(clone); i++) {
        LLVMValueRef operand = LLVMGetOperand(clone, i);
        LLVMSetOperand(clone, i,
                       map_get(operands, operand) ? map_get(operands, operand) : copied_value(copy, operand));
    }
    LLVMSetCurrentDebugLocation2(module->builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMInsertIntoBuilder(module->builder, clone);
    return clone;
}

static bool is_live_at(const Home *home, const Region *region) {
    return region && map_get(&home->kept->live_at, region->start);
}

static bool is_defined_in(const Home *home, const Copy *copy) {
    return copied_block(copy, LLVMGetInstructionParent(home->kept->value)) != NULL;
}

// Builds the start of the loops, up to where a work-item has all that it brings into the region.
static void enter_region(Former *former, Copy *copy) {
    Module *module = former->module;
    LLVMBuilderRef builder = module->builder;
    Map restored = {0};
    LLVMPositionBuilderAtEnd(builder, copy->region->launch);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMBuildStore(builder, const_i32(module, 0), former->any_bits);
    LLVMBuildStore(builder, const_i32(module, UINT32_MAX), former->common_bits);
    vec_each(home, &former->homes) // before the loops, where no work-item has replaced it yet
        if (home->shared && is_live_at(home, copy->region))
            map_put(module->arena, &restored, home->kept->value,
                    LLVMBuildLoad2(builder, LLVMTypeOf(home->kept->value), home->shared, ""));
    open_loops(former, copy);
    vec_each(array, &former->private_arrays)
        map_put(module->arena, &copy->values, (*array)->value,
                LLVMBuildAddrSpaceCast(builder, item_address(former, copy, *array),
                                       LLVMTypeOf((*array)->value), ""));
    vec_each(home, &former->homes) {
        LLVMTypeRef type = LLVMTypeOf(home->kept->value);
        bool is_live = is_live_at(home, copy->region);
        LLVMValueRef value = is_live ? map_get(&restored, home->kept->value) : LLVMGetUndef(type);
        if (is_live && home->per_item)
            value = LLVMBuildTruncOrBitCast(
                builder,
                LLVMBuildLoad2(builder, home->per_item->type, item_address(former, copy, home->per_item), ""),
                type, "");
        else if (is_live && home->recipe)
            value = copy_instruction(module, copy, home->recipe, &restored);
        map_put(module->arena, &restored, home->kept->value, value);
        if (is_live || is_defined_in(home, copy))
            LLVMBuildStore(builder, value, home->variable);
    }
    LLVMBuildBr(builder, copied_block(copy, copy->region->start));
}

// Ends a work-item's turn, on its way to region `next`.
static void leave_region(Former *former, Copy *copy, const Region *next) {
    Module *module = former->module;
    LLVMBuilderRef builder = module->builder;
    vec_each(home, &former->homes)
        if (home->per_item && is_live_at(home, next) && is_defined_in(home, copy)) {
            LLVMValueRef value = LLVMBuildLoad2(builder, LLVMTypeOf(home->kept->value), home->variable, "");
            LLVMBuildStore(builder, LLVMBuildZExtOrBitCast(builder, value, home->per_item->type, ""),
                           item_address(former, copy, home->per_item));
        }
    LLVMBasicBlockRef block = LLVMGetInsertBlock(builder);
    LLVMAddIncoming(copy->reached, (LLVMValueRef[]){const_i32(module, next ? next->number : 0)}, &block, 1);
    LLVMBuildBr(builder, copy->item_done);
    vec_each(known, &copy->next)
        if (*known == next)
            return;
    vec_push(module->arena, &copy->next, next);
}

static LLVMValueRef translate_value(const void *copy, LLVMValueRef value) {
    return copied_value(copy, value);
}

static void copy_block(Former *former, Copy *copy, LLVMBasicBlockRef block) {
    Module *module = former->module;
    const Map no_operands = {0};
    LLVMPositionBuilderAtEnd(module->builder, copied_block(copy, block));
    if (block == copy->region->start) // each region has its own addresses of the variables
        each_instruction(instruction, LLVMGetEntryBasicBlock(former->function))
            llvm_copy_debug_records(instruction, copied_block(copy, block), translate_value, copy);
    each_instruction(instruction, block) {
        llvm_copy_debug_records(instruction, copied_block(copy, block), translate_value, copy);
        // A barrier's block has one predecessor, which start_block_at ended with a plain branch.
        const Region *next = LLVMIsABranchInst(instruction)
                                 ? map_get(&former->region_at, LLVMGetSuccessor(instruction, 0))
                                 : NULL;
        if (next || LLVMIsAReturnInst(instruction) || LLVMIsAUnreachableInst(instruction))
            leave_region(former, copy, next);
        else if (LLVMIsAPHINode(instruction))
            map_put(module->arena, &copy->values, instruction,
                    LLVMBuildPhi(module->builder, LLVMTypeOf(instruction), ""));
        else if (!LLVMIsAAllocaInst(instruction) && op_of(module, instruction) != OP_BARRIER &&
                 !calls_function(instruction, ABANDON_FUNCTION))
            map_put(module->arena, &copy->values, instruction,
                    copy_instruction(module, copy, instruction, &no_operands));
    }
}

static void fill_phis(const Copy *copy, LLVMBasicBlockRef block) {
    each_phi(phi, block)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = copied_value(copy, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef from = copied_block(copy, LLVMGetIncomingBlock(phi, i));
            if (from)
                LLVMAddIncoming(copied_value(copy, phi), &value, &from, 1);
        }
}

// Between barriers work-items are independent, but for private memory that they take turns with.
static void mark_parallel(Former *former, LLVMBasicBlockRef first, LLVMValueRef back_branch) {
    Module *module = former->module;
    LLVMMetadataRef accesses = llvm_mark_loop_parallel(back_branch);
    for (LLVMBasicBlockRef block = first; block; block = LLVMGetNextBasicBlock(block))
        each_instruction(instruction, block) {
            if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
                continue;
            unsigned space = LLVMGetPointerAddressSpace(
                LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != NULL)));
            if (!former->shares_stack || (space != SPACE_PRIVATE && space != SPACE_GENERIC))
                set_metadata(module, instruction, "llvm.access.group", accesses);
        }
}

static void accumulate(Module *module, LLVMValueRef variable, LLVMOpcode opcode, LLVMValueRef value) {
    LLVMBuildStore(
        module->builder,
        build_binary(module, opcode, LLVMBuildLoad2(module->builder, module->i32, variable, ""), value),
        variable);
}

static void close_loops(Former *former, Copy *copy) {
    Module *module = former->module;
    LLVMBuilderRef builder = module->builder;
    LLVMPositionBuilderAtEnd(builder, copy->item_done);
    accumulate(module, former->any_bits, LLVMOr, copy->reached);
    accumulate(module, former->common_bits, LLVMAnd, copy->reached);
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = add_block(former, "");
        LLVMValueRef next = LLVMBuildNSWAdd(builder, copy->ids[axis], const_i32(module, 1), "");
        LLVMSetNUW(next, true);
        LLVMAddIncoming(copy->ids[axis], &next, &latch, 1);
        LLVMValueRef branch =
            LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, former->sizes[axis], ""),
                            copy->headers[axis], after);
        if (axis == 0)
            mark_parallel(former, copied_block(copy, copy->region->start), branch);
        LLVMPositionBuilderAtEnd(builder, after);
    }
    vec_each(home, &former->homes) // the last work-item's will do
        if (home->shared && is_defined_in(home, copy))
            LLVMBuildStore(builder,
                           LLVMBuildLoad2(builder, LLVMTypeOf(home->kept->value), home->variable, ""),
                           home->shared);
}

static void dispatch(Former *former, const Copy *copy) {
    Module *module = former->module;
    LLVMBuilderRef builder = module->builder;
    if (copy->next.count <= 1) {
        LLVMBuildBr(builder,
                    copy->next.count && copy->next.items[0] ? copy->next.items[0]->launch : former->finished);
        return;
    }
    LLVMValueRef number = LLVMBuildLoad2(builder, module->i32, former->any_bits, "");
    LLVMValueRef all_agree = LLVMBuildICmp(builder, LLVMIntEQ, number,
                                           LLVMBuildLoad2(builder, module->i32, former->common_bits, ""), "");
    LLVMValueRef choice =
        LLVMBuildSwitch(builder, LLVMBuildSelect(builder, all_agree, number, const_i32(module, UNSET), ""),
                        former->diverged, copy->next.count);
    vec_each(next, &copy->next)
        LLVMAddCase(choice, const_i32(module, *next ? (*next)->number : 0),
                    *next ? (*next)->launch : former->finished);
}

static void copy_region(Former *former, const Region *region) {
    Module *module = former->module;
    Copy copy = {region};
    collect_blocks(former, &copy);
    enter_region(former, &copy);
    copy.item_done = add_block(former, "work_item_done");
    LLVMPositionBuilderAtEnd(module->builder, copy.item_done);
    copy.reached = LLVMBuildPhi(module->builder, module->i32, "");
    vec_each(block, &copy.blocks)
        copy_block(former, &copy, *block);
    vec_each(block, &copy.blocks)
        fill_phis(&copy, *block);
    close_loops(former, &copy);
    dispatch(former, &copy);
}

static void build_endings(Former *former) {
    Module *module = former->module;
    LLVMPositionBuilderAtEnd(module->builder, former->finished = add_block(former, "finished"));
    LLVMBuildRetVoid(module->builder);
    former->diverged = add_diverged_block(module, former->function);
}

// libclc's functions bring these marks, which cannot follow a variable into an array. They only work in
// pairs.
static void drop_stray_lifetimes(LLVMValueRef function) {
    bool has_stray = false;
    each_instruction_in(mark, function)
        has_stray |= marks_lifetime(mark) && !LLVMIsAAllocaInst(LLVMGetOperand(mark, 0));
    each_instruction_in(mark, function)
        if (has_stray && marks_lifetime(mark))
            LLVMInstructionEraseFromParent(mark);
}

static void form_loops_in(GroupFunction *group) {
    Module *module = group->module;
    Former former = {group, module, group->entry->function};
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(former.function);
    LLVMSetCurrentDebugLocation2(module->builder, NULL); // it may be another kernel's
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, former.function);
    isolate_barriers(module, former.function);
    uint32_t width = group->entry->group_size[0];
    if (module->options->opt_level >= OPT_2 && (!width || width >= LEAST_WIDTH_TO_INTERCHANGE))
        interchange_uniform_loops(&former);

    // The original code stays as the pattern for the copies, and ends up unreachable.
    LLVMBasicBlockRef code = separate_allocas(module, entry);
    former.cfg = cfg_build(module->arena, former.function);
    add_region(&former, code);
    vec_each(node, &former.cfg.nodes)
        if (starts_with_barrier(module, (*node)->block))
            add_region(&former, (*node)->block);
    make_homes(&former);
    former.any_bits = add_variable(&former, module->i32);
    former.common_bits = add_variable(&former, module->i32);

    position_before(module, LLVMGetBasicBlockTerminator(entry));
    for (unsigned axis = 0; axis < 3; axis++)
        former.sizes[axis] = build_group_size(module, group->entry, axis);
    place_item_arrays(&former);
    build_endings(&former);
    vec_each(region, &former.regions)
        copy_region(&former, *region);
    vec_each(home, &former.homes)
        if (home->recipe)
            LLVMDeleteInstruction(home->recipe);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(entry), 0, former.regions.items[0]->launch);
    run_llvm_pass(module, LLVM_PASS_REMOVE_UNREACHABLE, former.function);
    drop_stray_lifetimes(former.function);
}

static void form_work_item_loops(Module *module) {
    GroupFunctions *groups = module->target_state;
    vec_each(group, groups)
        if (!module->diagnostics->error_count) {
            if (!group->has_lanes)
                form_loops_in(group);
            export_group_function(group);
        }
}

const Pass form_work_item_loops_pass = {"form_work_item_loops", form_work_item_loops, .is_chained = true};
