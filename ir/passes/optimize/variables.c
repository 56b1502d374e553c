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
        if (LLVMIsAGetElementPtrInst(user) ? !is_plain(user)
                                           : !(is_store || LLVMIsALoadInst(user)) || LLVMGetVolatile(user))
            return false;
    }
    return true;
}

static LLVMValueRef build_row(Module *module, LLVMValueRef matrix, unsigned index) {
    for (; LLVMIsAInsertValueInst(matrix) && LLVMGetNumIndices(matrix) == 1;
         matrix = LLVMGetOperand(matrix, 0))
        if (*LLVMGetIndices(matrix) == index)
            return LLVMGetOperand(matrix, 1);
    return LLVMBuildExtractValue(module->builder, matrix, index, "");
}

static bool is_matrix(LLVMTypeRef type) {
    enum { MOST_ROWS = 4 };
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength2(type) <= MOST_ROWS &&
           component_bits(LLVMGetElementType(type)) >= 8;
}

// Lists the access, or for a matrix the accesses to its rows that replace it.
static void add_access(Module *module, PlainVariable *variable, LLVMValueRef access) {
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    LLVMTypeRef type = LLVMTypeOf(stored ? stored : access);
    if (!is_matrix(type)) {
        vec_push(module->arena, &variable->accesses, access);
        return;
    }
    position_before(module, access);
    LLVMValueRef loaded = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetArrayLength2(type); i++) {
        LLVMValueRef pointer = LLVMBuildGEP2(module->builder, type, LLVMGetOperand(access, stored != NULL),
                                             VALUE_LIST(const_i32(module, 0), const_i32(module, i)), "");
        LLVMValueRef row = stored ? LLVMBuildStore(module->builder, build_row(module, stored, i), pointer)
                                  : LLVMBuildLoad2(module->builder, LLVMGetElementType(type), pointer, "");
        if (LLVMGetAlignment(row) > LLVMGetAlignment(access))
            LLVMSetAlignment(row, LLVMGetAlignment(access));
        vec_push(module->arena, &variable->accesses, row);
        loaded = stored ? NULL : LLVMBuildInsertValue(module->builder, loaded, row, i, "");
    }
    replace_instruction(access, loaded);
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

Span span_of(Module *module, const PlainVariable *variable, const Access *access) {
    const Span whole = {0, variable->size};
    Span span = {(uint64_t)access->address.constant};
    span.end = span.begin + (is_numeric(access)
                                 ? (uint64_t)component_bits(access->type) / 8 * component_count(access->type)
                                 : type_size(module, access->type));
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
            vec_push(module->arena, &pieces,
                     (Piece){span_of(module, variable, &access), *instruction, pieces.count});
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
                add_access(module, &variables.items[position - 1], instruction);
        }
    }
    bool has_changed = forward_copies(module, &cfg, &variables);
    vec_each(variable, &variables)
        has_changed |= split_variable(module, variable);
    return has_changed;
}
