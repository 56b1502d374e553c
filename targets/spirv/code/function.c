// A function's blocks, phis and branches; each other instruction goes to the file for its kind.
#include "ir/minimum_precision.h"
#include "ir/passes/control_flow/structurize.h"
#include "targets/spirv/debug.h"

#include <string.h>

// What a phi takes from one block. It gets its id when that block is written.
typedef struct PhiInput {
    LLVMValueRef value;
    LLVMBasicBlockRef from;
    Id id;
    uint32_t word; // where the id belongs in the code
} PhiInput;

typedef struct BlockState {
    Id label;
    WordVec outgoing; // its places in `phi_inputs`
} BlockState;

typedef struct FunctionWriter {
    Writer *writer;
    Structure structure;
    Id id;
    BlockState *blocks;       // by number
    Vec(PhiInput) phi_inputs; // in the order of their phis
    uint32_t written_inputs;
    Location line;
} FunctionWriter;

static Id label_of(FunctionWriter *function, LLVMBasicBlockRef block) {
    Id *label = &function->blocks[llvm_block_number(block)].label;
    if (!*label)
        *label = new_id(&function->writer->binary);
    return *label;
}

static Id write_spec_constant(Writer *writer, LLVMValueRef call) {
    uint32_t index = op_constant(call, SPEC_CONSTANT_INDEX);
    Scalar scalar = writer->module->interface.spec_constants.items[index].scalar;
    Id id = spec_constant_id(writer, index), type = result_type(writer, call);
    if (scalar != SCALAR_BOOL)
        return retype(writer, id, scalar_type(&writer->binary, scalar), type);
    return LLVMTypeOf(call) == writer->module->i1
               ? id
               : emit(writer, SpvOpSelect, type, id, number_id(writer, 1), number_id(writer, 0));
}

static Id write_operation(Writer *writer, Op op, LLVMValueRef call) {
    static const struct {
        uint32_t families;
        Id (*write)(Writer *writer, Op op, LLVMValueRef call);
    } KINDS[] = {
        {FAMILY_INLINE_SPIRV, write_inline_spirv},
        {FAMILIES_OF_MATH, write_math},
        {FAMILY_LAUNCH, write_launch_op},
        {FAMILIES_OF_BUFFERS, write_buffer_op},
        {FAMILY_ADDRESS, write_address_access},
        {FAMILY_SAMPLING | FAMILY_TEXTURE | FAMILY_FEEDBACK, write_texture_op},
        {FAMILIES_OF_WAVES, write_wave_op},
        {FAMILY_STAGE_IO, write_stage_io},
        {FAMILY_DERIVATIVE | FAMILY_RASTER, write_raster_op},
        {FAMILY_RAY | FAMILY_QUERY, write_ray_op},
        {FAMILY_NODE, write_node_op},
    };
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (op_is(op, KINDS[i].families))
            return KINDS[i].write(writer, op, call);
    switch (op) {
    case OP_HANDLE: return 0; // each use points into the resource itself
    case OP_LOOP_PIN: return value_id(writer, const_int(writer->module->i1, true));
    case OP_SPEC_CONSTANT: return write_spec_constant(writer, call);
    case OP_MEMORY_BARRIER:
    case OP_RESOURCE_BARRIER:
    case OP_RECORD_BARRIER: write_scoped_barrier(writer, op, call); return 0;
    case OP_DEBUG_DECLARE:
    case OP_DEBUG_VALUE:
    case OP_DEBUG_STEP: write_debug_op(writer, op, call); return 0;
    case OP_PRINTF: return write_printf(writer, call);
    default: return refuse(writer, op_info(op)->name);
    }
}

static Id write_call(Writer *writer, LLVMValueRef call) {
    Op op = op_of(writer->module, call);
    if (op != OP_NONE)
        return write_operation(writer, op, call);
    const char *intrinsic = intrinsic_name(call);
    if (intrinsic)
        return write_intrinsic(writer, call, intrinsic);
    report_error_at(writer->module, call, "the function '%s' is called but never defined",
                    name_of(LLVMGetCalledValue(call)));
    return 0;
}

// Its inputs may not have ids yet, so they are filled in at the end of the function.
static Id write_phi(FunctionWriter *function, LLVMValueRef phi) {
    enum { WORDS_BEFORE_INPUTS = 3 };
    Writer *writer = function->writer;
    Arena *arena = writer->module->arena;
    WordVec inputs = {0};
    uint32_t first = writer->binary.sections[SECTION_CODE].count + WORDS_BEFORE_INPUTS;
    for (uint32_t i = 0; i < writer->node->predecessors.count; i++) {
        PhiInput *input = &function->phi_inputs.items[function->written_inputs++];
        input->word = first + inputs.count;
        vec_push(arena, &inputs, 0);
        vec_push(arena, &inputs, label_of(function, input->from));
    }
    Id id = write_result(&writer->binary, SECTION_CODE, SpvOpPhi, result_type(writer, phi), WORDS_OF(inputs));
    if (*name_of(phi))
        name_id(&writer->binary, id, source_name(writer, phi));
    return id;
}

// LLVM lists an input for each edge, and SPIR-V one for each block.
static void list_phi_inputs(FunctionWriter *function, LLVMValueRef phi) {
    Arena *arena = function->writer->module->arena;
    uint32_t first = function->phi_inputs.count;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        WordVec *outgoing = &function->blocks[llvm_block_number(from)].outgoing;
        if (outgoing->count && vec_last(outgoing) >= first)
            continue;
        vec_push(arena, outgoing, function->phi_inputs.count);
        vec_push(arena, &function->phi_inputs, {LLVMGetIncomingValue(phi, i), from});
    }
}

static void write_phi_inputs(FunctionWriter *function, LLVMBasicBlockRef from) {
    vec_each(index, &function->blocks[llvm_block_number(from)].outgoing) {
        PhiInput *input = &function->phi_inputs.items[*index];
        input->id = value_id(function->writer, input->value);
    }
}

static void write_merge(FunctionWriter *function, LLVMValueRef terminator) {
    static const uint32_t LOOP_CONTROLS[] = {[LOOP_HINT_LOOP] = SpvLoopControlDontUnrollMask,
                                             [LOOP_HINT_UNROLL] = SpvLoopControlUnrollMask};
    static const uint32_t SELECTION_CONTROLS[] = {[BRANCH_HINT_BRANCH] = SpvSelectionControlDontFlattenMask,
                                                  [BRANCH_HINT_FLATTEN] = SpvSelectionControlFlattenMask};
    Writer *writer = function->writer;
    const Construct *construct = map_get(&function->structure.constructs, writer->node->block);
    if (construct && construct->continue_target)
        emit_void(writer, SpvOpLoopMerge, label_of(function, construct->merge),
                  label_of(function, construct->continue_target), LOOP_CONTROLS[construct->loop_hint]);
    else if (construct)
        emit_void(writer, SpvOpSelectionMerge, label_of(function, construct->merge),
                  SELECTION_CONTROLS[branch_hint(writer->module, terminator)]);
}

static void write_switch(FunctionWriter *function, LLVMValueRef choice) {
    Writer *writer = function->writer;
    Arena *arena = writer->module->arena;
    WordVec operands = {0};
    vec_push(arena, &operands, operand_id(writer, choice, 0));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(choice); i++) {
        LLVMValueRef value = i ? LLVMGetSwitchCaseValue(choice, i) : NULL;
        for (unsigned bit = 0; value && bit < component_bits(LLVMTypeOf(value)); bit += 32)
            vec_push(arena, &operands, (uint32_t)(LLVMConstIntGetZExtValue(value) >> bit));
        vec_push(arena, &operands, label_of(function, LLVMGetSuccessor(choice, i)));
    }
    write_merge(function, choice);
    write_words(&writer->binary, SECTION_CODE, SpvOpSwitch, WORDS_OF(operands));
}

static void write_branch(FunctionWriter *function, LLVMValueRef branch) {
    Writer *writer = function->writer;
    Id first = label_of(function, LLVMGetSuccessor(branch, 0));
    Id condition = LLVMIsConditional(branch) ? value_id(writer, LLVMGetCondition(branch)) : 0;
    Id second = condition ? label_of(function, LLVMGetSuccessor(branch, 1)) : 0;
    write_merge(function, branch);
    if (!condition)
        emit_void(writer, SpvOpBranch, first);
    else if (first == second) // OpBranchConditional needs two targets
        emit_void(writer, SpvOpSwitch, number_id(writer, 0), first);
    else
        emit_void(writer, SpvOpBranchConditional, condition, first, second);
}

static Id write_instruction_of(FunctionWriter *function, LLVMValueRef instruction) {
    Writer *writer = function->writer;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall: return write_call(writer, instruction);
    case LLVMPHI: return write_phi(function, instruction);
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return write_memory_access(writer, instruction);
    case LLVMAlloca:
    case LLVMGetElementPtr: return 0;
    case LLVMBr: write_branch(function, instruction); return 0;
    case LLVMSwitch: write_switch(function, instruction); return 0;
    case LLVMRet: write_return(writer, instruction); return 0;
    case LLVMUnreachable: write_words(&writer->binary, SECTION_CODE, SpvOpUnreachable, NO_WORDS); return 0;
    default: return is_built_on_demand(instruction) ? 0 : write_arithmetic(writer, instruction);
    }
}

static void write_line(FunctionWriter *function, LLVMValueRef instruction) {
    Writer *writer = function->writer;
    if (!LLVMGetDebugLocLine(instruction) || LLVMIsAPHINode(instruction) || is_built_on_demand(instruction))
        return;
    Location at = location_of(writer->module, instruction), *last = &function->line;
    if (at.line != last->line || at.column != last->column || strcmp(at.file, last->file) != 0)
        emit_void(writer, SpvOpLine, string_id(&writer->binary, at.file), at.line, at.column);
    *last = at;
}

// Only if it gives `result`: what came before may build operands, which others share at full precision.
static void relax_last_instruction(Writer *writer, uint32_t start, Id result) {
    enum { RESULT_WORD = 2 };
    const WordVec *code = &writer->binary.sections[SECTION_CODE];
    uint32_t last = start;
    for (uint32_t at = start; at < code->count; at += spirv_length(code->items + at))
        last = at;
    if (last + RESULT_WORD < code->count && code->items[last + RESULT_WORD] == result)
        decorate(&writer->binary, result, SpvDecorationRelaxedPrecision);
}

static void write_block(FunctionWriter *function, LLVMBasicBlockRef block) {
    Writer *writer = function->writer;
    Module *module = writer->module;
    bool has_lines = module->options->debug_info && !module->options->strip_debug;
    writer->node = cfg_node(&function->structure.cfg, block);
    writer->block_is_closed = false;
    function->line = (Location){0};
    if (writer->debug)
        writer->debug->scope = writer->debug->line.line = 0;
    emit_void(writer, SpvOpLabel, label_of(function, block));
    if (module->options->opt_level <= OPT_DEBUG)
        name_id(&writer->binary, label_of(function, block), LLVMGetBasicBlockName(block));
    if (writer->node && writer->node->order == 0) {
        declare_locals(writer, LLVMGetBasicBlockParent(block));
        if (writer->debug)
            declare_debug_copies(writer, LLVMGetBasicBlockParent(block));
        declare_function_variables(writer, LLVMGetBasicBlockParent(block));
        declare_ray_queries(writer, block);
        if (writer->entry->stage == STAGE_NODE)
            declare_node_outputs(writer);
        if (writer->entry->stage == STAGE_LIBRARY)
            receive_parameters(writer);
        if (writer->debug)
            define_debug_function(writer, LLVMGetBasicBlockParent(block), function->id);
    }
    each_instruction(instruction, block) {
        if (writer->block_is_closed || module->diagnostics->error_count)
            return;
        writer->binary.site = instruction;
        if (writer->debug)
            write_debug_position(writer, instruction);
        else if (has_lines)
            write_line(function, instruction);
        if (!instruction_next)
            write_phi_inputs(function, block);
        uint32_t start = writer->binary.sections[SECTION_CODE].count;
        Id result = write_instruction_of(function, instruction);
        if (result && is_relaxed(minimum_of(instruction)) && !LLVMIsACmpInst(instruction))
            relax_last_instruction(writer, start, result);
        if (result)
            map_put_number(module->arena, &writer->values, instruction, result);
    }
}

void begin_function(Writer *writer, Id id, const char *name) {
    Binary *binary = &writer->binary;
    emit_void(writer, SpvOpFunction, void_type(binary), id, SpvFunctionControlMaskNone,
              shared_global(binary, SpvOpTypeFunction, 0, WORDS(void_type(binary))));
    name_id(binary, id, name);
}

void write_function(Writer *writer, LLVMValueRef llvm_function, Id id, const char *name) {
    FunctionWriter function = {writer, structurize(writer->module, llvm_function), id};
    writer->cfg = &function.structure.cfg;
    function.blocks = arena_array(writer->module->arena, BlockState, llvm_block_number_limit(llvm_function));
    // Structurizing frees values, whose addresses may come back as new ones.
    writer->values = writer->built = (Map){0};
    (writer->entry->stage == STAGE_LIBRARY ? begin_export : begin_function)(writer, id, name);
    each_block(block, llvm_function)
        each_phi(phi, block)
            list_phi_inputs(&function, phi);
    each_block(block, llvm_function)
        write_block(&function, block);
    write_words(&writer->binary, SECTION_CODE, SpvOpFunctionEnd, NO_WORDS);
    writer->binary.site = NULL;
    for (uint32_t i = 0; i < function.written_inputs; i++) { // fewer than all after an error
        const PhiInput *input = &function.phi_inputs.items[i];
        writer->binary.sections[SECTION_CODE].items[input->word] = input->id;
    }
}
