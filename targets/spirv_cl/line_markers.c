#include "targets/spirv_cl/line_markers.h"

#include "formats/spirv/instructions.h"
#include "ir/builtins/library.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char MARKER[] = "kiln_line_marker";

static uint32_t file_number(const StringVec *files, const char *file) {
    uint32_t number = 0;
    while (number < files->count && strcmp(files->items[number], file) != 0)
        number++;
    return number;
}

static void mark_block(Module *module, LineMarkers *markers, LLVMValueRef marker, LLVMBasicBlockRef block) {
    unsigned last_line = 0;
    each_instruction(instruction, block) {
        unsigned line = LLVMGetDebugLocLine(instruction);
        if (!line || line == last_line || LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction))
            continue;
        last_line = line;
        Location place = location_of(module, instruction);
        if (file_number(&markers->files, place.file) == markers->files.count)
            vec_push(module->arena, &markers->files, place.file);
        position_before(module, instruction);
        build_direct_call(module, marker, VALUE_LIST(const_i32(module, markers->places.count)));
        vec_push(module->arena, &markers->places, place);
    }
}

LineMarkers add_line_markers(Module *module) {
    LineMarkers markers = {0};
    if (module->options->debug_info && !module->options->strip_debug) {
        LLVMValueRef marker = LLVMAddFunction(module->llvm, MARKER,
                                              LLVMFunctionType(module->void_type, &module->i32, 1, false));
        LLVMSetFunctionCallConv(marker, LLVMSPIRFUNCCallConv);
        each_function(function, module->llvm)
            each_block(block, function)
                mark_block(module, &markers, marker, block);
    }
    LLVMStripModuleDebugInfo(module->llvm);
    return markers;
}

static void append_strings(Arena *arena, Bytes *output, const StringVec *files, uint32_t first_id) {
    for (uint32_t i = 0; i < files->count; i++) {
        size_t length = strlen(files->items[i]), padded = align_up(length + 1, sizeof(uint32_t));
        bytes_append_u32(arena, output, spirv_first_word(SpvOpString, 2 + padded / sizeof(uint32_t)));
        bytes_append_u32(arena, output, first_id + i);
        bytes_append(arena, output, files->items[i], length);
        bytes_append_zeros(arena, output, padded - length);
    }
}

static bool precedes_strings(SpvOp opcode) {
    return opcode == SpvOpCapability || (opcode >= SpvOpExtension && opcode <= SpvOpExecutionMode) ||
           opcode == SpvOpExecutionModeId;
}

Bytes markers_to_lines(Arena *arena, const LineMarkers *markers, Bytes binary) {
    uint32_t *words = (uint32_t *)binary.items, count = binary.count / sizeof *words,
             first_string = words[BOUND_WORD];
    uint32_t *constants = arena_array(arena, uint32_t, first_string), marker = 0;
    bool has_strings = false, is_in_marker = false;
    Bytes output = {0};
    words[BOUND_WORD] += markers->files.count;
    bytes_append(arena, &output, words, HEADER_WORDS * sizeof *words);
    each_spirv_instruction(position, words, count) {
        const uint32_t *at = words + position;
        SpvOp opcode = spirv_opcode(at);
        if (!has_strings && (has_strings = !precedes_strings(opcode)))
            append_strings(arena, &output, &markers->files, first_string);
        if (opcode == SpvOpName && strcmp((const char *)&at[2], MARKER) == 0)
            marker = at[1];
        if (opcode == SpvOpConstant)
            constants[at[2]] = at[3];
        is_in_marker |= opcode == SpvOpFunction && at[2] == marker;
        if (opcode == SpvOpFunctionCall && at[3] == marker) {
            const Location *place = &markers->places.items[constants[at[4]]];
            const uint32_t line[] = {spirv_first_word(SpvOpLine, 4),
                                     first_string + file_number(&markers->files, place->file), place->line,
                                     place->column};
            bytes_append(arena, &output, line, sizeof line);
        } else if (!is_in_marker && !((opcode == SpvOpName || opcode == SpvOpDecorate) && at[1] == marker)) {
            bytes_append(arena, &output, at, spirv_length(at) * sizeof *at);
        }
        is_in_marker &= opcode != SpvOpFunctionEnd;
    }
    return output;
}
