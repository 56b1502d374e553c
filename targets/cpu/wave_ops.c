// Turns wave and quad operations and derivatives into meetings, where lanes exchange values.
//
//     before:  %sum = kiln.wave_reduce(%x, sum)
//     after:   lane.value = %x; lane.exchange = reduce; @cpu.meet(1); %sum = lane.result
//
// Places are numbered in the order of the code, a loop's all together and its next round last.
#include "targets/cpu/group_function.h"

#include "ir/back_end/lower_ops.h"
#include "ir/builtins/library.h"
#include "ir/builtins/library/lanes.h"
#include "ir/passes/optimize/llvm_passes.h"
#include "targets/cpu/passes.h"
#include "targets/cpu/target.h"

enum { QUAD_LANES = 4, MOST_COMPONENTS = 16 };

_Static_assert((int)COMBINE_XOR == REDUCE_XOR && (int)COMBINE_UMIN == REDUCE_UMIN, "numbered alike");

static GroupFunction *group_around(Module *module, LLVMValueRef call) {
    const GroupFunctions *groups = module->target_state;
    return &groups->items[entry_around(module, call) - module->interface.entries.items];
}

static LLVMValueRef call_stand_in(Module *module, const char *name, LLVMTypeRef result,
                                  LLVMValueRef operand) {
    LLVMValueRef callee = LLVMGetNamedFunction(module->llvm, name);
    if (!callee)
        callee = LLVMAddFunction(module->llvm, name, LLVMFunctionType(result, &module->i32, 1, false));
    return build_direct_call(module, callee, &operand, 1);
}

static LLVMValueRef lane_field(Module *module, size_t offset) {
    return call_stand_in(module, LANE_FIELD_FUNCTION, LLVMPointerTypeInContext(module->context, SPACE_LOCAL),
                         const_i32(module, (uint32_t)offset));
}

static void set_lane_field(Module *module, size_t offset, LLVMValueRef value) {
    LLVMBuildStore(module->builder, value, lane_field(module, offset));
}

typedef struct Request {
    Exchange exchange;
    Reduction reduction;
    LLVMValueRef source;
} Request;

static void build_meeting(Module *module, Request request, LaneNumber number, unsigned components) {
    set_lane_field(module, offsetof(Lane, exchange), const_int(module->i8, request.exchange));
    set_lane_field(module, offsetof(Lane, combining), const_int(module->i8, request.reduction));
    set_lane_field(module, offsetof(Lane, number), const_int(module->i8, number));
    set_lane_field(module, offsetof(Lane, components), const_int(module->i8, components));
    if (request.source)
        set_lane_field(module, offsetof(Lane, source), request.source);
    call_stand_in(module, MEET_FUNCTION, module->void_type, const_i32(module, 0));
}

static LLVMTypeRef bits_type(Module *module, LLVMTypeRef type) {
    return LLVMIntTypeInContext(module->context, component_bits(type));
}

static void offer(Module *module, size_t field, unsigned at, LLVMValueRef scalar, Reduction reduction) {
    LLVMValueRef bits = LLVMBuildBitCast(module->builder, scalar, bits_type(module, LLVMTypeOf(scalar)), "");
    set_lane_field(module, field + at * sizeof(LaneBits),
                   LLVMBuildIntCast2(module->builder, bits, module->i64,
                                     reduction == REDUCE_MIN || reduction == REDUCE_MAX, ""));
}

static LLVMValueRef take_result(Module *module, size_t offset, LLVMTypeRef type) {
    LLVMValueRef load =
        LLVMBuildLoad2(module->builder, type, lane_field(module, offsetof(Lane, result) + offset), "");
    LLVMSetAlignment(load, sizeof(LaneBits));
    return load;
}

static LLVMValueRef exchange(Module *module, LLVMValueRef value, Request request) {
    LLVMBuilderRef builder = module->builder;
    LLVMTypeRef whole = LLVMTypeOf(value), type = component_type(whole);
    if (type == module->f16 && (request.exchange == EXCHANGE_REDUCE || request.exchange == EXCHANGE_PREFIX))
        return LLVMBuildFPTrunc(
            builder,
            exchange(module, LLVMBuildFPExt(builder, value, same_shape(whole, module->f32), ""), request),
            whole, "");
    LaneNumber number = type == module->f32 ? LANE_FLOAT : type == module->f64 ? LANE_DOUBLE : LANE_INTEGER;
    LLVMValueRef results[MOST_COMPONENTS];
    unsigned total = component_count(whole);
    for (unsigned first = 0; first < total; first += LANE_COMPONENTS) {
        unsigned count = total - first < LANE_COMPONENTS ? total - first : LANE_COMPONENTS;
        for (unsigned i = 0; i < count; i++) {
            offer(module, offsetof(Lane, value), i, build_component(module, value, first + i),
                  request.reduction);
            if (request.exchange == EXCHANGE_PREFIX)
                offer(module, offsetof(Lane, result), i, reduction_identity(request.reduction, type),
                      request.reduction);
        }
        build_meeting(module, request, number, count);
        for (unsigned i = 0; i < count; i++) {
            LLVMValueRef bits = take_result(module, i * sizeof(LaneBits), module->i64);
            results[first + i] = LLVMBuildBitCast(
                builder, LLVMBuildTruncOrBitCast(builder, bits, bits_type(module, type), ""), type, "");
        }
    }
    return build_vector(module, results, total);
}

// Lanes

static LLVMValueRef apply(Module *module, LLVMOpcode opcode, LLVMValueRef value, uint32_t constant) {
    return build_binary(module, opcode, value, const_i32(module, constant));
}

// The inverse of lanes.c's find_local_ids.
static LLVMValueRef lane_in_group(Module *module, const GroupFunction *group) {
    LLVMValueRef index = build_nullary_op(module, OP_LOCAL_INDEX, module->i32);
    if (!group->has_square_quads)
        return index;
    uint32_t width = group->entry->group_size[0];
    LLVMValueRef x = apply(module, LLVMURem, index, width), row = apply(module, LLVMUDiv, index, width);
    LLVMValueRef pairs_before = apply(module, LLVMMul, apply(module, LLVMAnd, row, ~1U), width);
    LLVMValueRef quads_before = apply(module, LLVMShl, apply(module, LLVMAnd, x, ~1U), 1);
    LLVMValueRef corner = build_binary(module, LLVMOr, apply(module, LLVMAnd, x, 1),
                                       apply(module, LLVMShl, apply(module, LLVMAnd, row, 1), 1));
    return build_binary(module, LLVMAdd, build_binary(module, LLVMAdd, pairs_before, quads_before), corner);
}

static LLVMValueRef lower_lane_index(Module *module, LLVMValueRef call) {
    const GroupFunction *group = group_around(module, call);
    return apply(module, LLVMAnd, lane_in_group(module, group), group->wave_size - 1);
}

static LLVMValueRef lower_lane_count(Module *module, LLVMValueRef call) {
    return const_i32(module, group_around(module, call)->wave_size);
}

static LLVMValueRef lower_is_helper(Module *module, LLVMValueRef call) {
    (void)call;
    return const_int(module->i1, false); // only pixel shaders have any
}

// Waves

static LLVMValueRef reduce(Module *module, LLVMValueRef value, Exchange how, Reduction reduction) {
    return exchange(module, value, (Request){how, reduction});
}

static LLVMValueRef read_first(Module *module, LLVMValueRef value) {
    return exchange(module, value, (Request){EXCHANGE_READ_FIRST});
}

static LLVMValueRef lower_ballot(Module *module, LLVMValueRef call) {
    offer(module, offsetof(Lane, value), 0, op_operand(call, WAVE_CONDITION), REDUCE_OR);
    build_meeting(module, (Request){EXCHANGE_BALLOT}, LANE_INTEGER, 2);
    return take_result(module, 0, LLVMTypeOf(call));
}

static LLVMValueRef lower_is_first(Module *module, LLVMValueRef call) {
    (void)call;
    return reduce(module, const_int(module->i1, false), EXCHANGE_PREFIX, REDUCE_AND);
}

static LLVMValueRef lower_vote(Module *module, LLVMValueRef call) {
    return reduce(module, op_operand(call, WAVE_CONDITION), EXCHANGE_REDUCE,
                  op_of(module, call) == OP_WAVE_ALL ? REDUCE_AND : REDUCE_OR);
}

static LLVMValueRef lower_all_equal(Module *module, LLVMValueRef call) {
    LLVMValueRef value = op_operand(call, WAVE_VALUE), first = read_first(module, value);
    LLVMValueRef same = is_float_type(LLVMTypeOf(value))
                            ? LLVMBuildFCmp(module->builder, LLVMRealOEQ, value, first, "")
                            : LLVMBuildICmp(module->builder, LLVMIntEQ, value, first, "");
    return reduce(module, same, EXCHANGE_REDUCE, REDUCE_AND);
}

static LLVMValueRef lower_read_first(Module *module, LLVMValueRef call) {
    return read_first(module, op_operand(call, WAVE_VALUE));
}

static LLVMValueRef lower_read_lane(Module *module, LLVMValueRef call) {
    return exchange(module, op_operand(call, WAVE_VALUE),
                    (Request){EXCHANGE_READ, .source = op_operand(call, WAVE_LANE)});
}

static LLVMValueRef lower_reduction(Module *module, LLVMValueRef call) {
    return reduce(module, op_operand(call, WAVE_VALUE),
                  op_of(module, call) == OP_WAVE_PREFIX ? EXCHANGE_PREFIX : EXCHANGE_REDUCE,
                  (Reduction)op_constant(call, WAVE_REDUCTION));
}

static LLVMValueRef lower_count_bits(Module *module, LLVMValueRef call) {
    return reduce(module, LLVMBuildZExt(module->builder, op_operand(call, WAVE_CONDITION), module->i32, ""),
                  op_of(module, call) == OP_WAVE_COUNT_BITS ? EXCHANGE_REDUCE : EXCHANGE_PREFIX, REDUCE_SUM);
}

// Quads

// Reads the lane of the quad that has the `kept` bits of this one's index, and `added`.
static LLVMValueRef read_in_quad(Module *module, LLVMValueRef call, uint32_t kept, LLVMValueRef added) {
    LLVMValueRef own = apply(module, LLVMAnd, lower_lane_index(module, call), ~(QUAD_LANES - 1U) | kept);
    return exchange(module, op_operand(call, QUAD_VALUE),
                    (Request){EXCHANGE_READ, .source = build_binary(module, LLVMXor, own, added)});
}

static LLVMValueRef lower_quad_read(Module *module, LLVMValueRef call) {
    return read_in_quad(module, call, 0, apply(module, LLVMAnd, op_operand(call, QUAD_LANE), QUAD_LANES - 1));
}

static LLVMValueRef lower_quad_swap(Module *module, LLVMValueRef call) {
    return read_in_quad(module, call, QUAD_LANES - 1,
                        const_i32(module, op_constant(call, QUAD_DIRECTION) + 1));
}

static LLVMValueRef lower_derivative(Module *module, LLVMValueRef call) {
    Op op = op_of(module, call);
    uint32_t along = op == OP_DDX_COARSE || op == OP_DDX_FINE ? 1 : 2,
             kept = op == OP_DDX_FINE || op == OP_DDY_FINE ? along ^ (QUAD_LANES - 1) : 0;
    LLVMValueRef near = read_in_quad(module, call, kept, const_i32(module, 0));
    return build_binary(module, LLVMFSub, read_in_quad(module, call, kept, const_i32(module, along)), near);
}

static const OpLowering LOWERINGS[] = {
    {OP_WAVE_LANE_INDEX, lower_lane_index},
    {OP_WAVE_LANE_COUNT, lower_lane_count},
    {OP_IS_HELPER_LANE, lower_is_helper},
    {OP_WAVE_IS_FIRST, lower_is_first},
    {OP_WAVE_ANY, lower_vote},
    {OP_WAVE_ALL, lower_vote},
    {OP_WAVE_ALL_EQUAL, lower_all_equal},
    {OP_WAVE_BALLOT, lower_ballot},
    {OP_WAVE_READ_LANE, lower_read_lane},
    {OP_WAVE_READ_FIRST, lower_read_first},
    {OP_WAVE_REDUCE, lower_reduction},
    {OP_WAVE_PREFIX, lower_reduction},
    {OP_WAVE_COUNT_BITS, lower_count_bits},
    {OP_WAVE_PREFIX_COUNT_BITS, lower_count_bits},
    {OP_QUAD_READ_LANE, lower_quad_read},
    {OP_QUAD_SWAP, lower_quad_swap},
    {OP_DDX_COARSE, lower_derivative},
    {OP_DDY_COARSE, lower_derivative},
    {OP_DDX_FINE, lower_derivative},
    {OP_DDY_FINE, lower_derivative},
};

// Places

typedef struct Numbering {
    Module *module;
    CfgNodeVec *members; // of each loop, by its header's order; an inner loop's header stands for all of it
    uint32_t places;
} Numbering;

static void add_round_meeting(Module *module, const CfgNode *header, uint32_t place) {
    BlockVec latches = {0};
    vec_each(from, &header->predecessors)
        if (cfg_dominates(header, *from))
            vec_push(module->arena, &latches, (*from)->block);
    llvm_gather_edges(header->block, latches.items, latches.count);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetPreviousBasicBlock(header->block));
    position_before(module, jump);
    build_meeting(module, (Request){EXCHANGE_NOTHING}, LANE_INTEGER, 0);
    LLVMSetOperand(LLVMGetPreviousInstruction(jump), 0, const_i32(module, place));
}

static void number_block(Numbering *numbering, const CfgNode *node) {
    each_instruction(call, node->block)
        if (calls_function(call, MEET_FUNCTION))
            LLVMSetOperand(call, 0, const_i32(numbering->module, ++numbering->places));
}

// The entry block is no loop's header, and so it stands for the function.
static void number_loop(Numbering *numbering, const CfgNode *header) {
    uint32_t before = numbering->places;
    number_block(numbering, header);
    vec_each(member, &numbering->members[header->order])
        if ((*member)->is_loop_header)
            number_loop(numbering, *member);
        else
            number_block(numbering, *member);
    if (header->is_loop_header && numbering->places > before)
        add_round_meeting(numbering->module, header, ++numbering->places);
}

static void number_places(Module *module, LLVMValueRef function) {
    Cfg cfg = cfg_build(module->arena, function);
    if (cfg.is_irreducible) {
        run_llvm_pass(module, LLVM_PASS_LOWER_SWITCH, function);
        run_llvm_pass(module, LLVM_PASS_FIX_IRREDUCIBLE, function);
        cfg = cfg_build(module->arena, function);
    }
    Numbering numbering = {module, arena_array(module->arena, CfgNodeVec, cfg.nodes.count)};
    for (uint32_t order = 1; order < cfg.nodes.count; order++) {
        CfgNode *node = cfg.nodes.items[order],
                *around = node->is_loop_header ? node->outer_loop : node->loop;
        vec_push(module->arena, &numbering.members[around ? around->order : 0], node);
    }
    number_loop(&numbering, cfg.nodes.items[0]);
}

bool allows_cpu_wave_size(const EntryPoint *entry, uint32_t size) {
    uint32_t most = entry->wave_size_max ? entry->wave_size_max : entry->wave_size_min;
    return !entry->wave_size_min || (size >= entry->wave_size_min && size <= most);
}

uint32_t default_cpu_wave_size(const EntryPoint *entry) {
    if (entry->wave_size_preferred)
        return entry->wave_size_preferred;
    if (allows_cpu_wave_size(entry, DEFAULT_WAVE_SIZE))
        return DEFAULT_WAVE_SIZE;
    return entry->wave_size_min > DEFAULT_WAVE_SIZE || !entry->wave_size_max ? entry->wave_size_min
                                                                             : entry->wave_size_max;
}

static uint32_t choose_wave_size(Module *module, const EntryPoint *entry) {
    uint32_t asked = module->options->wave_size;
    if (asked && !allows_cpu_wave_size(entry, asked))
        report_error(module->diagnostics, entry->location, "[WaveSize] does not allow waves of %u lanes",
                     asked);
    return asked ? asked : default_cpu_wave_size(entry);
}

static void survey(GroupFunction *group) {
    Module *module = group->module;
    const uint32_t *size = group->entry->group_size;
    bool is_square = size[0] && size[0] % 2 == 0 && size[1] % 2 == 0,
         is_row = size[0] % QUAD_LANES == 0 && size[1] * size[2] == 1;
    group->wave_size = choose_wave_size(module, group->entry);
    each_instruction_in(call, group->entry->function) {
        Op op = op_of(module, call);
        group->has_lanes |= op_is(op, FAMILY_WAVE | FAMILY_QUAD | FAMILY_DERIVATIVE);
        group->has_square_quads |= is_square && op_is(op, FAMILY_QUAD | FAMILY_DERIVATIVE);
        if (op_is(op, FAMILY_DERIVATIVE) && !is_square && !is_row && !module->diagnostics->error_count)
            report_error_at(module, call,
                            "derivatives need a group that is even in x and y, or a row that 4 divides");
    }
}

static void meet_at_wave_ops(Module *module) {
    GroupFunctions *groups = module->target_state;
    vec_each(group, groups)
        survey(group);
    lower_ops(module, LOWERINGS, COUNT_OF(LOWERINGS));
    vec_each(group, groups)
        if (group->has_lanes)
            number_places(module, group->entry->function);
}

const Pass meet_at_wave_ops_pass = {"meet_at_wave_ops", meet_at_wave_ops, .is_chained = true};
