// Makes each printf write a record into a raw buffer; see formats/prints.h.
//
//     before:  kiln.printf("%f", %x)
//     after:   %start = atomic add used_words, 3
//              if (%start + 3 <= room) store {id, 3, bits of %x}
//              else atomic add lost_records, 1
#include "ir/passes/legalize/record_prints.h"

#include "formats/prints.h"
#include "ir/build.h"
#include "ir/builtins/printf.h"
#include "ir/operands.h"
#include "ir/ops.h"
#include "ir/values.h"

#include <string.h>

enum { WORD_BYTES = 4, MOST_STORED = 4 };

static LLVMValueRef update_header(Module *module, LLVMValueRef buffer, Atomic operation, uint32_t word,
                                  LLVMValueRef value) {
    return build_op(module, OP_RAW_ATOMIC, module->i32, buffer, const_i32(module, operation), value, NULL,
                    const_i32(module, 0), const_i32(module, word * WORD_BYTES));
}

// `start` counts words from the header's end.
static void store_words(Module *module, LLVMValueRef buffer, LLVMValueRef start, const ValueVec *words) {
    LLVMValueRef base = build_binary(module, LLVMMul, start, const_i32(module, WORD_BYTES));
    for (uint32_t first = 0; first < words->count; first += MOST_STORED) {
        uint32_t count = words->count - first < MOST_STORED ? words->count - first : MOST_STORED;
        LLVMValueRef offset = const_i32(module, (PRINTS_HEADER_WORDS + first) * WORD_BYTES);
        build_op(module, OP_RAW_STORE, NULL, buffer, build_vector(module, words->items + first, count),
                 const_i32(module, 0), build_binary(module, LLVMAdd, base, offset));
    }
}

static ValueVec record_of(Module *module, const FlatPrintf *flat) {
    ValueVec words = {0};
    vec_push(module->arena, &words, const_i32(module, format_id(flat->format)));
    vec_push(module->arena, &words, NULL);
    vec_each(argument, &flat->arguments) {
        unsigned count = component_bits(LLVMTypeOf(*argument)) / 32;
        LLVMValueRef bits = LLVMBuildBitCast(module->builder, *argument, vector_of(module->i32, count), "");
        for (unsigned i = 0; i < count; i++)
            vec_push(module->arena, &words, build_component(module, bits, i));
    }
    words.items[RECORD_WORDS] = const_i32(module, words.count);
    return words;
}

static void write_record(Module *module, LLVMValueRef call, uint32_t resource, const ValueVec *words) {
    LLVMBuilderRef builder = module->builder;
    LLVMValueRef buffer = build_handle(module, resource, NULL), zero = const_i32(module, 0);
    LLVMValueRef size =
        build_op(module, OP_RAW_LOAD, module->i32, buffer, zero, const_i32(module, PRINTS_SIZE * WORD_BYTES));
    LLVMValueRef header = const_i32(module, PRINTS_HEADER_WORDS);
    LLVMValueRef all = build_binary(module, LLVMLShr, size, const_i32(module, 2));
    LLVMValueRef room =
        build_binary(module, LLVMSub, build_intrinsic(module, "llvm.umax", module->i32, all, header), header);
    LLVMValueRef start =
        update_header(module, buffer, ATOMIC_ADD, PRINTS_USED_WORDS, words->items[RECORD_WORDS]);
    LLVMValueRef end = build_binary(module, LLVMAdd, start, words->items[RECORD_WORDS]);
    LLVMValueRef has_start = LLVMBuildICmp(builder, LLVMIntULT, start, room, "");
    LLVMValueRef fits =
        build_binary(module, LLVMAnd, has_start, LLVMBuildICmp(builder, LLVMIntULE, end, room, ""));

    LLVMBasicBlockRef before = LLVMGetInstructionParent(call), after = split_block_before(call);
    LLVMBasicBlockRef store = LLVMInsertBasicBlockInContext(module->context, after, "print");
    LLVMBasicBlockRef lose = LLVMInsertBasicBlockInContext(module->context, after, "print.lost");
    LLVMBasicBlockRef close = LLVMInsertBasicBlockInContext(module->context, after, "print.last");
    LLVMPositionBuilderAtEnd(builder, before);
    LLVMBuildCondBr(builder, fits, store, lose);
    LLVMPositionBuilderAtEnd(builder, store);
    store_words(module, buffer, start, words);
    LLVMBuildBr(builder, after);

    LLVMPositionBuilderAtEnd(builder, lose);
    update_header(module, buffer, ATOMIC_ADD, PRINTS_LOST_RECORDS, const_i32(module, 1));
    update_header(module, buffer, ATOMIC_UMIN, PRINTS_USED_WORDS, room); // so that it never wraps around
    LLVMBuildCondBr(builder, has_start, close, after);
    LLVMPositionBuilderAtEnd(builder, close); // what the last use left there is no record
    store_words(module, buffer, start, &(ValueVec){&zero, 1});
    LLVMBuildBr(builder, after);
}

static bool has_assertion(const Module *module, const ValueVec *calls) {
    vec_each(call, calls)
        if (is_assertion_format(module->interface.strings.items[op_constant(*call, PRINTF_STRING)]))
            return true;
    return false;
}

static void record_prints(Module *module) {
    const PrintBuffer *wanted = &module->options->print_buffer;
    if (wanted->use == PRINT_BUFFER_NEVER)
        return;
    ValueVec calls = calls_to(module, OP_PRINTF);
    if (!calls.count || (wanted->use == PRINT_BUFFER_WITH_ASSERTIONS && !has_assertion(module, &calls)))
        return;
    Interface *interface = &module->interface;
    Resource *buffer =
        interface_add_resource(module->arena, interface, PRINT_BUFFER_NAME, RESOURCE_RAW_BUFFER);
    buffer->is_writable = buffer->is_print_buffer = true;
    buffer->register_number = wanted->number;
    buffer->register_space = wanted->space;
    KeyMap is_listed = {0};
    vec_each(call, &calls) {
        FlatPrintf flat = flatten_printf_op(module, *call);
        if (!keymap_get_number(&is_listed, flat.format, strlen(flat.format) + 1))
            vec_push(module->arena, &module->print_formats, flat.format);
        keymap_put_number(module->arena, &is_listed, flat.format, strlen(flat.format) + 1, true);
        ValueVec words = record_of(module, &flat);
        write_record(module, *call, interface->resources.count - 1, &words);
        replace_instruction(*call, NULL);
    }
}

const Pass record_prints_pass = {"record_prints", record_prints};
