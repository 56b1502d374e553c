// Says what variables hold, in notes that only the debug module shows. As with dxc, a scalar of a variable is
// a value; but where an index is not constant, all the scalars that it can pick lie in one array.
#include "ir/debug/variables.h"
#include "targets/dxil/translate/translator.h"

// One scalar of a variable, and those that differ from it only in the indices of arrays.
typedef struct Column {
    uint64_t offset;
    WordVec dimensions; // the stride in bits and the length of each array around it, outermost first
    DxValue *index;
} Column;

// With `keeps`, the value is computed for the note's sake.
static DxNote *add_note(Translator *t, DxNote note, bool keeps) {
    DxNote *kept = arena_copy(t->arena, &note, sizeof note);
    DxValue *instruction = dx_append(t->builder, DX_NOTE, t->dx->void_type, 0, &note.value, keeps);
    instruction->is_volatile = true;
    instruction->note = kept;
    t->has_notes = true;
    return kept;
}

static DxNote note_about(LLVMMetadataRef variable, LLVMMetadataRef location, const DebugType *scalar,
                         uint64_t offset, DxValue *value) {
    return (DxNote){variable, location, value, (uint32_t)offset * BYTE_BITS,
                    (uint32_t)scalar->packed_size * BYTE_BITS};
}

static DxValue *column_array(Translator *t, const DebugVariable *variable, const DebugType *scalar,
                             const Column *column) {
    const uint64_t key[] = {(uintptr_t)variable, column->offset};
    DxValue *array = keymap_get(&t->debug_arrays, key, sizeof key);
    if (array)
        return array;
    WordVec layout = {0};
    uint32_t length = 1;
    vec_push(t->arena, &layout, (uint32_t)column->offset * BYTE_BITS);
    for (uint32_t i = column->dimensions.count; i; i -= 2) {
        vec_push(t->arena, &layout, column->dimensions.items[i - 2]);
        vec_push(t->arena, &layout, column->dimensions.items[i - 1]);
        length *= vec_last(&layout);
    }
    DxType *element = translate_scalar_type(t, shown_piece_type(t->module, scalar));
    array = add_variable(t, dx_derived_type(t->dx, DX_ARRAY, element, length));
    keymap_put(t->arena, &t->debug_arrays, key, sizeof key, array);
    DxNote note =
        note_about(variable->node, LLVMInstructionGetDebugLoc(t->instruction), scalar, column->offset, array);
    add_note(t, note, true)->layout = dx_numbers_node(t->dx, layout.items, layout.count);
    return array;
}

static Column column_at_path(Translator *t, const DebugType *type) {
    Column column = {.index = dx_i32(t->dx, 0)};
    for (unsigned i = DEBUG_VALUE_PATH; i < op_operand_count(t->instruction); i++) {
        uint32_t member = type->kind == DATA_STRUCT ? op_constant(t->instruction, i) : 0;
        column.offset += packed_part_offset(type, member);
        if (type->kind != DATA_STRUCT) {
            vec_push(t->arena, &column.dimensions, (uint32_t)type->element->packed_size * BYTE_BITS);
            vec_push(t->arena, &column.dimensions, type->count);
            column.index =
                dx_binary(t->builder, DX_ADD, dx_binary_by(t->builder, DX_MUL, column.index, type->count),
                          operand_scalar(t, i));
        }
        type = debug_part(type, member);
    }
    return column;
}

static void store_in_column(Translator *t, const DebugVariable *variable, const DebugType *scalar,
                            Column column, DxValue *value) {
    DxValue *array = column_array(t, variable, scalar, &column);
    if (column.index->kind != DX_SCALAR || column.index->bits < array->type->element->size)
        dx_store(t->builder,
                 dx_address(t->builder, DX_LIST(DxValue *, array, dx_i32(t->dx, 0), column.index)), value);
}

// Gives false for an index that is out of range.
static bool offset_at_path(Translator *t, const DebugType *type, uint64_t *offset) {
    for (unsigned i = DEBUG_VALUE_PATH; i < op_operand_count(t->instruction); i++) {
        uint32_t index = op_constant(t->instruction, i);
        if (index >= type->count)
            return false;
        *offset += packed_part_offset(type, index);
        type = debug_part(type, index);
    }
    return true;
}

// Elsewhere the translator makes zero of what is undefined.
static DxValue *shown_component(Translator *t, LLVMValueRef value, const Parts *parts, uint32_t index) {
    LLVMValueRef source = is_vector_type(LLVMTypeOf(value)) ? llvm_known_component(value, index) : value;
    return source && LLVMIsUndef(source) ? dx_undef(t->dx, parts->at[index]->type) : parts->at[index];
}

static void translate_value(Translator *t, const DebugVariable *variable) {
    const DebugType *piece = type_at_path(variable, t->instruction),
                    *scalar = piece->element ? piece->element : piece;
    bool is_indexed = map_get(&t->indexed_variables, variable);
    Column column = is_indexed ? column_at_path(t, variable->type) : (Column){0};
    if (!is_indexed && !offset_at_path(t, variable->type, &column.offset))
        return;
    const Parts *parts = operand_parts(t, DEBUG_VALUE_VALUE);
    for (uint32_t i = 0; i < parts->count; i++, column.offset += scalar->packed_size) {
        DxValue *value = shown_component(t, op_operand(t->instruction, DEBUG_VALUE_VALUE), parts, i);
        if (column.dimensions.count)
            store_in_column(t, variable, scalar, column, value);
        else
            add_note(t,
                     note_about(variable->node, LLVMInstructionGetDebugLoc(t->instruction), scalar,
                                column.offset, value),
                     t->module->options->opt_level == OPT_NONE);
    }
}

// A debugger stops only at instructions, so an assignment that needs none gets dxc's load of nothing.
static void translate_step(Translator *t) {
    static const char NAME[] = "dx.nothing.a";
    DxSymbol *nothing = dx_find_symbol(t->dx, NAME);
    if (!nothing) {
        DxType *type = dx_derived_type(t->dx, DX_ARRAY, t->dx->i32, 1);
        nothing = dx_add_global(t->dx, NAME, type, 0);
        nothing->is_internal = nothing->is_constant = true;
        dx_set_initializer(t->dx, nothing, dx_zero(t->dx, type));
    }
    DxValue *zero = dx_i32(t->dx, 0);
    add_note(t,
             (DxNote){.value = dx_load(t->builder, dx_address(t->builder, DX_LIST(DxValue *, &nothing->value,
                                                                                  zero, zero)))},
             true);
}

Parts *translate_debug_op(Translator *t, Op op) {
    if (!is_debug_op(op))
        return NULL;
    if (op == OP_DEBUG_STEP && t->module->options->opt_level == OPT_NONE)
        translate_step(t);
    else if (op == OP_DEBUG_VALUE && variable_of_op(t->module, t->instruction))
        translate_value(t, variable_of_op(t->module, t->instruction));
    return new_parts(t, 0);
}

void find_indexed_variables(Translator *t, LLVMValueRef function) {
    each_instruction_in(call, function) {
        const DebugVariable *variable =
            op_of(t->module, call) == OP_DEBUG_VALUE ? variable_of_op(t->module, call) : NULL;
        for (unsigned i = DEBUG_VALUE_PATH; variable && i < op_operand_count(call); i++)
            if (!LLVMIsAConstantInt(op_operand(call, i)))
                map_put(t->arena, &t->indexed_variables, variable, variable);
    }
}

// Nothing may be added for these, not even a global, so they name only what is there.
void translate_debug_records(Translator *t) {
    each_debug_record(record, t->instruction) {
        const DebugType *type = named_value_type(t->module, &record);
        if (!type)
            continue;
        const DebugType *scalar = type->element ? type->element : type;
        const Parts *parts =
            LLVMIsConstant(record.value) ? parts_of(t, record.value) : map_get(&t->values, record.value);
        for (uint32_t i = 0; parts && i < parts->count; i++)
            add_note(t,
                     note_about(record.variable, record.location, scalar, i * scalar->packed_size,
                                shown_component(t, record.value, parts, i)),
                     false);
    }
}

static void settle_note(DxModule *dx, const DxValue *instruction) {
    DxValue *value = instruction->note->value;
    while (value->same_as)
        value = value->same_as;
    const DxBlock *here = instruction->block, *there = value->block;
    bool is_there = !dx_is_instruction(value) || (value->is_live && there->tree_entry <= here->tree_entry &&
                                                  here->tree_entry <= there->tree_exit);
    instruction->note->value = is_there ? value : dx_undef(dx, value->type);
}

void set_notes_aside(Translator *t) {
    vec_each(each, &t->function->blocks) {
        DxBlock *block = *each;
        NotedBlock noted = {block};
        uint32_t kept = 0;
        vec_each(instruction, &block->instructions) {
            bool is_note = (*instruction)->kind == DX_NOTE;
            if (is_note)
                settle_note(t->dx, *instruction);
            if (!is_note || (*instruction)->note->variable)
                vec_push(t->arena, &noted.instructions, *instruction);
            if (!is_note)
                block->instructions.items[kept++] = *instruction;
        }
        block->instructions.count = kept;
        vec_push(t->arena, &t->program->noted_blocks, noted);
    }
}
