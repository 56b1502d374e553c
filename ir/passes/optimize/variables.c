// Splits a variable where no access reaches across.
//
//     before:  struct { float table[8]; float sum; } s; s.sum += s.table[i];
//     after:   float table[8], sum; sum += table[i];
#include "ir/passes/optimize/variables.h"

#include "ir/storage.h"

#include <stdlib.h>

static bool is_plain(LLVMValueRef pointer) {
    each_use(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_store = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (LLVMIsAGetElementPtrInst(user)
                ? !is_plain(user)
                : !(is_store || LLVMIsALoadInst(user)) || LLVMGetVolatile(user) ||
                      component_bits(LLVMTypeOf(is_store ? LLVMGetOperand(user, 0) : user)) < 8)
            return false;
    }
    return true;
}

static void note_pointers(Arena *arena, Map *positions, LLVMValueRef pointer, uint32_t position) {
    map_put_number(arena, positions, pointer, position);
    each_use(use, pointer)
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            note_pointers(arena, positions, LLVMGetUser(use), position);
}

// `positions` gets each pointer into a variable, with the variable's position from 1.
static PlainVariables find_variables(Module *module, LLVMValueRef function, Map *positions) {
    PlainVariables variables = {0};
    each_instruction(slot, LLVMGetEntryBasicBlock(function)) {
        if (!LLVMIsAAllocaInst(slot) || LLVMGetOperand(slot, 0) != const_i32(module, 1) || !is_plain(slot))
            continue;
        vec_push(module->arena, &variables,
                 (PlainVariable){slot, type_size(module, LLVMGetAllocatedType(slot))});
        note_pointers(module->arena, positions, slot, variables.count);
    }
    return variables;
}

Span span_of(const PlainVariable *variable, const Access *access) {
    const Span whole = {0, variable->size};
    Span span = {(uint64_t)access->address.constant};
    span.end = span.begin + (uint64_t)component_bits(access->type) / 8 * component_count(access->type);
    vec_each(term, &access->address.terms) {
        if (!term->count)
            return whole;
        span.end += (term->count - 1) * (uint64_t)term->stride;
    }
    return span.begin < span.end && span.end <= whole.end ? span : whole;
}

typedef struct Piece {
    Span span;
    LLVMValueRef instruction;
    uint32_t position;
} Piece;

static int compare_pieces(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    return a->span.begin != b->span.begin ? (a->span.begin < b->span.begin ? -1 : 1)
                                          : (int)a->position - (int)b->position;
}

// Arrays of bytes keep what the indices' bounds were.
static void move_access(Module *module, LLVMValueRef instruction, LLVMValueRef slot, uint64_t start) {
    Address address = describe_access(module, instruction).address;
    position_before(module, instruction);
    LLVMValueRef pointer =
        LLVMBuildGEP2(module->builder, module->i8, slot,
                      VALUE_LIST(const_i32(module, (uint32_t)(address.constant - start))), "");
    vec_each(term, &address.terms) {
        LLVMTypeRef array = LLVMArrayType2(LLVMArrayType2(module->i8, term->stride), term->count);
        pointer =
            LLVMBuildGEP2(module->builder, array, pointer, VALUE_LIST(const_i32(module, 0), term->index), "");
    }
    LLVMSetOperand(instruction, pointer_operand(instruction), pointer);
}

static void split_off(Module *module, const PlainVariable *variable, const Piece *pieces, uint32_t count,
                      uint64_t end) {
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(variable->slot));
    unsigned alignment = LLVMGetAlignment(variable->slot);
    uint64_t start = pieces[0].span.begin / alignment * alignment;
    LLVMValueRef slot =
        llvm_entry_alloca(function, LLVMArrayType2(module->i8, end - start), name_of(variable->slot));
    LLVMSetAlignment(slot, alignment);
    for (uint32_t i = 0; i < count; i++)
        move_access(module, pieces[i].instruction, slot, start);
}

static bool split_variable(Module *module, const PlainVariable *variable) {
    Vec(Piece) pieces = {0};
    vec_each(instruction, &variable->accesses) {
        Access access = describe_access(module, *instruction);
        if (LLVMIsALoadInst(*instruction) && !LLVMGetFirstUse(*instruction))
            LLVMInstructionEraseFromParent(*instruction);
        else
            vec_push(module->arena, &pieces, (Piece){span_of(variable, &access), *instruction, pieces.count});
    }
    if (pieces.count)
        qsort(pieces.items, pieces.count, sizeof *pieces.items, compare_pieces);
    for (uint32_t first = 0, next = 0; first < pieces.count; first = next) {
        uint64_t end = pieces.items[first].span.end;
        bool is_read = false;
        for (next = first; next < pieces.count && (next == first || pieces.items[next].span.begin < end);
             next++) {
            end = pieces.items[next].span.end > end ? pieces.items[next].span.end : end;
            is_read |= LLVMIsALoadInst(pieces.items[next].instruction) != NULL;
        }
        if (is_read && next - first == pieces.count)
            return false;
        if (is_read)
            split_off(module, variable, pieces.items + first, next - first, end);
        for (uint32_t i = first; i < next && !is_read; i++)
            LLVMInstructionEraseFromParent(pieces.items[i].instruction);
    }
    erase_derived_pointers(variable->slot);
    if (!LLVMGetFirstUse(variable->slot))
        LLVMInstructionEraseFromParent(variable->slot);
    return true;
}

bool shrink_variables(Module *module, LLVMValueRef function) {
    Map positions = {0};
    PlainVariables variables = find_variables(module, function, &positions);
    if (!variables.count)
        return false;
    Cfg cfg = cfg_build(module->arena, function);
    vec_each(node, &cfg.nodes) {
        each_instruction(instruction, (*node)->block) {
            int pointer = pointer_operand(instruction);
            uint64_t position =
                pointer < 0 ? 0 : map_get_number(&positions, LLVMGetOperand(instruction, pointer));
            if (position)
                vec_push(module->arena, &variables.items[position - 1].accesses, instruction);
        }
    }
    bool has_changed = forward_copies(module, &cfg, &variables);
    vec_each(variable, &variables)
        has_changed |= split_variable(module, variable);
    return has_changed;
}
