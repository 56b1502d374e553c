// Follows each write to a declared variable with an operation that says what it now holds. The variable
// itself is then free to become values.
//
//     before:  #dbg_declare(%light, "light")     store %x, %light.color[%i]
//     after:   kiln.debug_declare(0)     kiln.debug_step()     store ...     kiln.debug_value(0, %x, 1, %i)
#include "ir/addresses.h"
#include "ir/cfg.h"
#include "ir/debug/variables.h"
#include "ir/values.h"

// A variable is read piece by piece where no store tells its value. A larger one is then left out.
enum { MOST_READ_PIECES = 256 };

// The blocks that write one piece.
typedef struct Written {
    uint64_t offset;
    const DebugType *type;
    ValueVec path;
    CfgNodeVec nodes;
} Written;

typedef struct Tracker {
    Module *module;
    Arena *arena;
    Cfg cfg;
    CfgNodeVec *frontiers; // by order
    Map owners;            // the first variable that is declared at each alloca

    // Of the current variable:
    const DebugRecord *declaration;
    DebugVariable *variable;
    LLVMValueRef number;
    Vec(Written *) written;
    Map written_at; // by offset, plus one
} Tracker;

static ValueVec longer_path(Tracker *tracker, ValueVec path, LLVMValueRef step) {
    ValueVec longer = {0};
    vec_each(earlier, &path)
        vec_push(tracker->arena, &longer, *earlier);
    vec_push(tracker->arena, &longer, step);
    return longer;
}

// The inliner keeps this location right, which tells in which call the variable lives.
static void speak_before(Tracker *tracker, LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(tracker->module->builder, instruction);
    LLVMSetCurrentDebugLocation2(tracker->module->builder, tracker->declaration->location);
}

static void give_value(Tracker *tracker, const DebugType *type, LLVMValueRef value, ValueVec path) {
    Module *module = tracker->module;
    LLVMTypeRef shown = shown_piece_type(module, type);
    if (LLVMTypeOf(value) != shown)
        value = LLVMBuildIntCast2(module->builder, value, shown, type->scalar == SCALAR_I32, "");
    ValueVec operands = {0};
    vec_push(tracker->arena, &operands, tracker->number);
    vec_push(tracker->arena, &operands, value);
    vec_each(step, &path)
        vec_push(tracker->arena, &operands, *step);
    build_op_array(module, OP_DEBUG_VALUE, NULL, operands.items, operands.count);
}

static void note_written(Tracker *tracker, const DebugType *piece, uint64_t offset, ValueVec path) {
    Written *written = map_get(&tracker->written_at, (void *)(uintptr_t)(offset + 1));
    if (!written) {
        written = arena_copy(tracker->arena, &(Written){offset, piece, path}, sizeof *written);
        map_put(tracker->arena, &tracker->written_at, (void *)(uintptr_t)(offset + 1), written);
        vec_push(tracker->arena, &tracker->written, written);
    }
    CfgNode *node = cfg_node(&tracker->cfg, LLVMGetInsertBlock(tracker->module->builder));
    if (node)
        vec_push(tracker->arena, &written->nodes, node);
}

static void read_piece(Tracker *tracker, const DebugType *piece, uint64_t offset, ValueVec path) {
    Module *module = tracker->module;
    LLVMValueRef pointer = tracker->declaration->value;
    if (offset)
        pointer = LLVMBuildInBoundsGEP2(module->builder, module->i8, pointer,
                                        VALUE_LIST(const_i32(module, offset)), "");
    give_value(tracker, piece, LLVMBuildLoad2(module->builder, stored_piece_type(module, piece), pointer, ""),
               path);
}

static void read_all(Tracker *tracker, const DebugType *type, uint64_t offset, ValueVec path) {
    if (is_debug_piece(type)) {
        read_piece(tracker, type, offset, path);
        note_written(tracker, type, offset, path);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++)
        read_all(tracker, debug_part(type, i),
                 offset + (type->kind == DATA_STRUCT ? type->members[i].offset : i * type->element->size),
                 longer_path(tracker, path, const_i32(tracker->module, i)));
}

// Where a store goes.
typedef struct Spot {
    const DebugType *type; // a piece; NULL in a member that is not shown
    Address rest;
    ValueVec path;
    bool is_indexed;
} Spot;

// With `builds`, the path is made too.
static LLVMValueRef enter_element(Tracker *tracker, Spot *spot, bool builds) {
    Module *module = tracker->module;
    const DebugType *array = spot->type;
    int64_t stride = (int64_t)array->element->size;
    LLVMValueRef index = const_i32(module, spot->rest.constant / stride);
    spot->rest.constant %= stride;
    spot->type = array->element;
    while (spot->rest.terms.count && vec_last(&spot->rest.terms).stride == stride) {
        LLVMValueRef term = vec_pop(&spot->rest.terms).index;
        spot->is_indexed = true;
        if (!builds)
            continue;
        term = LLVMBuildIntCast2(module->builder, term, module->i32, true, "");
        index = LLVMIsNull(index) ? term : LLVMBuildAdd(module->builder, index, term, "");
    }
    return index;
}

static LLVMValueRef enter_member(Tracker *tracker, Spot *spot) {
    const DebugType *record = spot->type;
    spot->type = NULL;
    for (uint32_t i = 0; i < record->count; i++) {
        const DebugMember *member = &record->members[i];
        if ((uint64_t)spot->rest.constant - member->offset < member->type->size) {
            spot->rest.constant -= (int64_t)member->offset;
            spot->type = member->type;
            return const_i32(tracker->module, i);
        }
    }
    return NULL;
}

static Address address_in_variable(Tracker *tracker, LLVMValueRef pointer) {
    Address address = address_of(tracker->module, pointer),
            start = address_of(tracker->module, tracker->declaration->value);
    address.constant -= start.constant;
    address.terms.count -= start.terms.count;
    return address;
}

static Spot find_spot(Tracker *tracker, LLVMValueRef store, bool builds) {
    Spot spot = {tracker->variable->type, address_in_variable(tracker, LLVMGetOperand(store, 1))};
    while (spot.type && !is_debug_piece(spot.type)) {
        LLVMValueRef step = spot.type->kind == DATA_STRUCT ? enter_member(tracker, &spot)
                                                           : enter_element(tracker, &spot, builds);
        if (builds)
            vec_push(tracker->arena, &spot.path, step);
    }
    return spot;
}

// Whether it is a store that gives one piece its value, or has nothing to show.
static bool tells_value(Tracker *tracker, LLVMValueRef write) {
    if (!LLVMIsAStoreInst(write) ||
        (uint64_t)address_in_variable(tracker, LLVMGetOperand(write, 1)).constant >=
            tracker->variable->type->size)
        return false;
    LLVMTypeRef stored = LLVMTypeOf(LLVMGetOperand(write, 0));
    Spot spot = find_spot(tracker, write, false);
    if (!spot.type)
        return LLVMGetTypeKind(stored) != LLVMStructTypeKind && LLVMGetTypeKind(stored) != LLVMArrayTypeKind;
    return !spot.rest.constant && !spot.rest.terms.count &&
           stored == stored_piece_type(tracker->module, spot.type);
}

static void follow_write(Tracker *tracker, LLVMValueRef write) {
    Module *module = tracker->module;
    position_before(module, write);
    if (LLVMGetDebugLocLine(write))
        build_nullary_op(module, OP_DEBUG_STEP, NULL);
    speak_before(tracker, LLVMGetNextInstruction(write));
    if (!tells_value(tracker, write)) {
        read_all(tracker, tracker->variable->type, 0, (ValueVec){0});
        return;
    }
    Spot spot = find_spot(tracker, write, true);
    if (!spot.type)
        return;
    give_value(tracker, spot.type, LLVMGetOperand(write, 0), spot.path);
    tracker->variable->is_indexed |= spot.is_indexed;
    if (!spot.is_indexed)
        note_written(tracker, spot.type, address_in_variable(tracker, LLVMGetOperand(write, 1)).constant,
                     spot.path);
}

// Returns false if the address goes where writes through it cannot be seen.
static bool find_writes(Tracker *tracker, LLVMValueRef pointer, ValueVec *writes) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            if (!find_writes(tracker, user, writes))
                return false;
        } else if (LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) != pointer
                                          : LLVMIsACallInst(user) && !is_memory_pointer(LLVMTypeOf(user))) {
            if (!marks_lifetime(user))
                vec_push(tracker->arena, writes, user);
        } else if (!LLVMIsALoadInst(user)) {
            return false;
        }
    }
    return true;
}

static bool is_in_scope(const Tracker *tracker, LLVMValueRef instruction) {
    return llvm_sees_variable(LLVMInstructionGetDebugLoc(instruction), tracker->declaration->variable,
                              tracker->declaration->location);
}

static LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

// Where ways with different values meet, the value is said again: for readers that go by the order of the
// code, and for when one of the ways is pruned.
static void repeat_at_joins(Tracker *tracker, Written *written) {
    const CfgNode *start = cfg_node(&tracker->cfg, LLVMGetInstructionParent(tracker->declaration->before));
    Map is_done = {0};
    while (written->nodes.count) {
        const CfgNodeVec *frontier = &tracker->frontiers[vec_pop(&written->nodes)->order];
        vec_each(join, frontier) {
            if (*join == start || !cfg_dominates(start, *join) || map_get(&is_done, *join))
                continue;
            map_put(tracker->arena, &is_done, *join, *join);
            vec_push(tracker->arena, &written->nodes, *join);
            LLVMValueRef first = first_after_phis((*join)->block);
            if (!is_in_scope(tracker, first) &&
                !is_in_scope(tracker, LLVMGetBasicBlockTerminator((*join)->block)))
                continue;
            speak_before(tracker, first);
            read_piece(tracker, written->type, written->offset, written->path);
        }
    }
}

static void declare(Tracker *tracker) {
    Module *module = tracker->module;
    tracker->number = const_i32(module, module->debug_variables->locals.count);
    vec_push(module->arena, &module->debug_variables->locals, tracker->variable);
    speak_before(tracker, tracker->declaration->before);
    build_op(module, OP_DEBUG_DECLARE, NULL, tracker->number);
}

// A parameter may be declared at its argument's memory. It then starts with what is there.
static void track(Tracker *tracker, const DebugRecord *declaration) {
    Module *module = tracker->module;
    const DebugType *type = debug_type_of(module, llvm_debug_node(declaration->variable).type);
    LLVMValueRef address = declaration->value, root = address_of(module, address).root;
    if (!type || !LLVMIsAAllocaInst(root) || type->size > type_size(module, LLVMGetAllocatedType(root)))
        return;
    const DebugVariable *owner = map_get(&tracker->owners, root);
    bool is_borrowed = owner || address != root, must_read = is_borrowed;
    tracker->declaration = declaration;
    tracker->variable =
        arena_copy(module->arena, &(DebugVariable){declaration->variable, type}, sizeof *owner);
    if (owner && address == root && owner->type == type && module->target->has_debug_copies) {
        tracker->variable->same_as = owner;
        declare(tracker);
        return;
    }
    ValueVec all = {0}, writes = {0};
    if (!find_writes(tracker, address, &all))
        return;
    vec_each(write, &all) {
        if (is_borrowed && !is_in_scope(tracker, *write))
            continue;
        vec_push(tracker->arena, &writes, *write);
        must_read |= !tells_value(tracker, *write);
    }
    if (must_read && type->piece_count > MOST_READ_PIECES)
        return;
    tracker->written.count = 0;
    tracker->written_at = (Map){0};
    declare(tracker);
    if (is_borrowed)
        read_all(tracker, type, 0, (ValueVec){0});
    else
        map_put(tracker->arena, &tracker->owners, root, tracker->variable);
    vec_each(write, &writes)
        follow_write(tracker, *write);
    if (prunes_variables(module))
        vec_each(written, &tracker->written)
            repeat_at_joins(tracker, *written);
}

static void find_frontiers(Tracker *tracker) {
    tracker->frontiers = arena_array(tracker->arena, CfgNodeVec, tracker->cfg.nodes.count);
    vec_each(join, &tracker->cfg.nodes)
        vec_each(from, &(*join)->predecessors)
            for (const CfgNode *node = *from; node != (*join)->dominator; node = node->dominator) {
                CfgNodeVec *frontier = &tracker->frontiers[node->order];
                if (frontier->count && vec_last(frontier) == *join)
                    break;
                vec_push(tracker->arena, frontier, *join);
            }
}

static void drop_repeated_steps(Module *module, LLVMBasicBlockRef block) {
    LLVMMetadataRef last = NULL;
    each_instruction(step, block) {
        if (op_of(module, step) != OP_DEBUG_STEP)
            continue;
        if (LLVMInstructionGetDebugLoc(step) == last)
            LLVMInstructionEraseFromParent(step);
        else
            last = LLVMInstructionGetDebugLoc(step);
    }
}

static void track_in_function(Module *module, LLVMValueRef function) {
    Arena scratch = {0};
    Tracker tracker = {module, &scratch, cfg_build(&scratch, function)};
    Vec(DebugRecord) declarations = {0};
    find_frontiers(&tracker);
    vec_each(node, &tracker.cfg.nodes)
        each_instruction(instruction, (*node)->block)
            each_debug_record(record,
                              instruction) if (record.is_address && record.value && !record.indirections)
                vec_push(&scratch, &declarations, record);
    vec_each(declaration, &declarations)
        llvm_erase_debug_record(declaration->record);
    vec_each(declaration, &declarations)
        track(&tracker, declaration);
    each_block(block, function)
        drop_repeated_steps(module, block);
    arena_free(&scratch);
}

static void track_variables(Module *module) {
    for (Op op = OP_NONE + 1; op < OP_COUNT; op++) { // those of saved IR speak of a table that is gone
        ValueVec stale = is_debug_op(op) ? calls_to(module, op) : (ValueVec){0};
        vec_each(call, &stale)
            LLVMInstructionEraseFromParent(*call);
    }
    module->debug_variables = arena_new(module->arena, DebugVariables);
    each_global(global, module->llvm) {
        LLVMMetadataRef node = llvm_debug_global(global);
        const DebugType *type = debug_type_of(module, llvm_debug_node(node).type);
        if (type && LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_LOCAL)
            vec_push(module->arena, &module->debug_variables->shared,
                     {node, type, .global_name = arena_strdup(module->arena, name_of(global))});
    }
    each_function(function, module->llvm)
        if (!LLVMIsDeclaration(function))
            track_in_function(module, function);
}

const Pass track_variables_pass = {"track_variables", track_variables};
