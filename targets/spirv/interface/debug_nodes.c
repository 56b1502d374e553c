// The debug instructions that stand outside functions. Each is written when it is first needed.
#include "targets/spirv/debug.h"

#include <string.h>

enum { DEBUG_INFO_VERSION = 1, DWARF_VERSION = 4, MOST_TEXT_BYTES = 200 * 1000 };

#define describe(writer, name, ...) write_debug(writer, SECTION_GLOBALS, DEBUG(name), WORDS(__VA_ARGS__))

bool describes_source(const Module *module) {
    return module->options->spirv_debug != SPIRV_DEBUG_LINES && !module->options->strip_debug;
}

Id write_debug(Writer *writer, Section section, uint32_t instruction, Words operands) {
    enum { FEW = 16, BEFORE = 2 };
    uint32_t few[FEW];
    uint32_t *words = operands.count + BEFORE <= FEW
                          ? few
                          : arena_array(writer->module->arena, uint32_t, operands.count + BEFORE);
    words[0] = writer->debug->set;
    words[1] = instruction;
    for (size_t i = 0; i < operands.count; i++)
        words[BEFORE + i] = operands.items[i];
    return write_result(&writer->binary, section, SpvOpExtInst, void_type(&writer->binary),
                        (Words){words, operands.count + BEFORE});
}

static Id text_id(Writer *writer, const char *text) {
    return string_id(&writer->binary, text);
}

// A long text goes on in further instructions, split between characters.
static Id embed_source(Writer *writer, Id name, const char *rest) {
    Id source = 0;
    do {
        size_t length = strnlen(rest, MOST_TEXT_BYTES);
        while (length > 1 && (rest[length] & 0xc0) == 0x80)
            length--;
        Id part = text_id(writer, arena_strndup(writer->module->arena, rest, length));
        if (source)
            describe(writer, DebugSourceContinued, part);
        else
            source = describe(writer, DebugSource, name, part);
        rest += length;
    } while (*rest);
    return source;
}

static Id new_source(Writer *writer, const char *path, const SourceFile *file) {
    Id name = text_id(writer, path);
    bool has_text = file && writer->module->options->spirv_debug == SPIRV_DEBUG_WITH_SOURCE &&
                    strlen(file->data) == file->size;
    Id source = has_text ? embed_source(writer, name, file->data) : describe(writer, DebugSource, name);
    keymap_put_number(writer->module->arena, &writer->debug->sources, path, strlen(path) + 1, source);
    return source;
}

Id debug_source(Writer *writer, const char *path) {
    path = path && *path ? path : writer->module->options->input;
    Id source = (Id)keymap_get_number(&writer->debug->sources, path, strlen(path) + 1);
    return source ? source : new_source(writer, path, NULL);
}

void open_debug_writer(Writer *writer) {
    Module *module = writer->module;
    DebugWriter *debug = writer->debug = arena_new(module->arena, DebugWriter);
    need_extension(&writer->binary, "SPV_KHR_non_semantic_info", 16);
    debug->set = import_instructions(&writer->binary, "NonSemantic.Shader.DebugInfo.100");
    vec_each(file, &module->sources->files)
        if (!keymap_get_number(&debug->sources, (*file)->path, strlen((*file)->path) + 1))
            new_source(writer, (*file)->path, *file);
    debug->unit = describe(
        writer, DebugCompilationUnit, number_id(writer, DEBUG_INFO_VERSION), number_id(writer, DWARF_VERSION),
        debug_source(writer, NULL),
        number_id(writer, module->began_as_shaders ? SpvSourceLanguageHLSL : SpvSourceLanguageOpenCL_C));
    debug->no_expression = write_debug(writer, SECTION_GLOBALS, DEBUG(DebugExpression), NO_WORDS);
}

static Id known(const Writer *writer, const void *node) {
    return (Id)map_get_number(&writer->debug->nodes, node);
}

static Id remember(Writer *writer, const void *node, Id id) {
    map_put_number(writer->module->arena, &writer->debug->nodes, node, id);
    return id;
}

static bool is_float_matrix(const DebugType *type) {
    return type->kind == DATA_MATRIX && type->count > 1 && debug_encoding(type->scalar) == ENCODING_FLOAT;
}

Id shown_type_id(Writer *writer, const DebugType *type) {
    Binary *binary = &writer->binary;
    if (is_debug_piece(type))
        return type_id(writer, shown_piece_type(writer->module, type));
    if (is_float_matrix(type))
        return shared_global(binary, SpvOpTypeMatrix, 0,
                             WORDS(shown_type_id(writer, type->element), type->count));
    if (type->kind != DATA_STRUCT)
        return array_type(binary, shown_type_id(writer, type->element), type->count);
    if (known(writer, type->members))
        return known(writer, type->members);
    WordVec members = {0};
    for (uint32_t i = 0; i < type->count; i++)
        vec_push(writer->module->arena, &members, shown_type_id(writer, type->members[i].type));
    Id id = write_result(binary, SECTION_GLOBALS, SpvOpTypeStruct, 0, WORDS_OF(members));
    name_id(binary, id, type->name);
    for (uint32_t i = 0; i < type->count; i++) // RenderDoc takes the names from here
        write_with_text(binary, SECTION_NAMES, SpvOpMemberName, WORDS(id, i), type->members[i].name,
                        NO_WORDS);
    return remember(writer, type->members, id);
}

static Id bits_id(Writer *writer, uint64_t bytes) {
    return number_id(writer, (uint32_t)bytes * BYTE_BITS);
}

static Id debug_type(Writer *writer, const DebugType *type);

static Id describe_struct(Writer *writer, const DebugType *type) {
    Arena *arena = writer->module->arena;
    Id name = text_id(writer, type->name), source = debug_source(writer, type->file),
       line = number_id(writer, type->line);
    Id column = number_id(writer, 0), flags = number_id(writer, DEBUG(FlagIsPublic));
    const Id first[] = {name, number_id(writer, DEBUG(Structure)), source, line, column, writer->debug->unit,
                        name, bits_id(writer, type->packed_size),  flags};
    WordVec operands = {0};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        vec_push(arena, &operands, first[i]);
    for (const DebugMember *member = type->members; member < type->members + type->count; member++)
        vec_push(arena, &operands,
                 describe(writer, DebugTypeMember, text_id(writer, member->name),
                          debug_type(writer, member->type), source, line, column,
                          bits_id(writer, member->packed_offset), bits_id(writer, member->type->packed_size),
                          flags));
    return write_debug(writer, SECTION_GLOBALS, DEBUG(DebugTypeComposite), WORDS_OF(operands));
}

static Id describe_scalar(Writer *writer, const DebugType *type) {
    static const uint32_t ENCODINGS[] = {[ENCODING_BOOL] = DEBUG(Boolean),
                                         [ENCODING_FLOAT] = DEBUG(Float),
                                         [ENCODING_SIGNED] = DEBUG(Signed),
                                         [ENCODING_UNSIGNED] = DEBUG(Unsigned)};
    return describe(writer, DebugTypeBasic, text_id(writer, type->name), bits_id(writer, type->packed_size),
                    number_id(writer, ENCODINGS[debug_encoding(type->scalar)]), number_id(writer, 0));
}

static Id debug_type(Writer *writer, const DebugType *type) {
    if (known(writer, type))
        return known(writer, type);
    if (type->kind == DATA_SCALAR || type->kind == DATA_STRUCT)
        return remember(writer, type,
                        (type->kind == DATA_SCALAR ? describe_scalar : describe_struct)(writer, type));
    Id element = debug_type(writer, type->element), count = number_id(writer, type->count);
    if (type->kind == DATA_VECTOR)
        return remember(writer, type, describe(writer, DebugTypeVector, element, count));
    if (is_float_matrix(type)) // as in the code, a row of HLSL's is a column
        return remember(writer, type,
                        describe(writer, DebugTypeMatrix, element, count,
                                 value_id(writer, const_int(writer->module->i1, true))));
    return remember(writer, type, describe(writer, DebugTypeArray, element, count));
}

static Id describe_function(Writer *writer, const DebugNode *function) {
    Module *module = writer->module;
    Id flags = number_id(writer, DEBUG(FlagIsPublic)), line = number_id(writer, function->line);
    WordVec signature = {0};
    vec_push(module->arena, &signature, flags);
    for (uint32_t i = 0; i < llvm_debug_node(function->type).element_count; i++) {
        const DebugType *type = debug_type_of(module, llvm_debug_element(function->type, i));
        if (type || !i)
            vec_push(module->arena, &signature, type ? debug_type(writer, type) : void_type(&writer->binary));
    }
    if (signature.count == 1)
        vec_push(module->arena, &signature, void_type(&writer->binary));
    Id type = write_debug(writer, SECTION_GLOBALS, DEBUG(DebugTypeFunction), WORDS_OF(signature));
    return describe(writer, DebugFunction, text_id(writer, function->name), type,
                    debug_source(writer, function->file), line, number_id(writer, 1), writer->debug->unit,
                    text_id(writer, ""), flags, line);
}

Id debug_scope(Writer *writer, LLVMMetadataRef scope) {
    if (known(writer, scope))
        return known(writer, scope);
    DebugNode node = llvm_debug_node(scope);
    if (node.tag == TAG_FUNCTION)
        return remember(writer, scope, describe_function(writer, &node));
    Id outer = debug_scope(writer, node.scope);
    return remember(writer, scope,
                    node.only_changes_file
                        ? outer
                        : describe(writer, DebugLexicalBlock, debug_source(writer, node.file),
                                   number_id(writer, node.line), number_id(writer, node.column), outer));
}

Id debug_call(Writer *writer, LLVMMetadataRef inlined_at) {
    if (!inlined_at || known(writer, inlined_at))
        return inlined_at ? known(writer, inlined_at) : 0;
    DebugNode call = llvm_debug_node(inlined_at);
    Words operands = WORDS(number_id(writer, call.line), debug_scope(writer, call.scope),
                           debug_call(writer, call.inlined_at));
    operands.count -= !call.inlined_at;
    return remember(writer, inlined_at,
                    write_debug(writer, SECTION_GLOBALS, DEBUG(DebugInlinedAt), operands));
}

Id debug_local(Writer *writer, LLVMMetadataRef variable) {
    if (known(writer, variable))
        return known(writer, variable);
    DebugNode node = llvm_debug_node(variable);
    Words operands =
        WORDS(text_id(writer, node.name), debug_type(writer, debug_type_of(writer->module, node.type)),
              debug_source(writer, node.file), number_id(writer, node.line), number_id(writer, 0),
              debug_scope(writer, node.scope), number_id(writer, DEBUG(FlagIsLocal)),
              number_id(writer, node.argument));
    operands.count -= !node.argument;
    return remember(writer, variable,
                    write_debug(writer, SECTION_GLOBALS, DEBUG(DebugLocalVariable), operands));
}

void debug_global(Writer *writer, const DebugVariable *variable, Id id) {
    DebugNode node = llvm_debug_node(variable->node);
    Id name = text_id(writer, node.name);
    describe(writer, DebugGlobalVariable, name, debug_type(writer, variable->type),
             debug_source(writer, node.file), number_id(writer, node.line), number_id(writer, 0),
             writer->debug->unit, name, id, number_id(writer, DEBUG(FlagIsDefinition)));
}

static void append_words(Arena *arena, Bytes *line, const StringVec *words) {
    vec_each(word, words) {
        bool needs_quotes = !**word || strpbrk(*word, " \t");
        bytes_append_text(arena, line, needs_quotes ? " \"" : " ");
        for (const char *at = *word; *at; at++)
            bytes_printf(arena, line, *at == '"' ? "\\%c" : "%c", *at);
        bytes_append_text(arena, line, needs_quotes ? "\"" : "");
    }
}

// With the arguments, a debugger can compile the source again.
void describe_entry_point(Writer *writer) {
    Module *module = writer->module;
    const EntryPoint *entry = writer->entry;
    LLVMMetadataRef function = LLVMGetSubprogram(entry->function);
    if (!function || entry->stage == STAGE_LIBRARY)
        return;
    Bytes arguments = {0};
    bytes_printf(module->arena, &arguments, "-E %s", entry->name);
    if (module->began_as_shaders)
        bytes_printf(module->arena, &arguments, " -T %s_6_%u -spirv",
                     module->interface.is_library ? "lib" : stage_name(entry->stage),
                     module->interface.shader_model % 10);
    append_words(module->arena, &arguments, &module->options->recorded_words);
    append_words(module->arena, &arguments, &module->options->source_words);
    append_words(module->arena, &arguments, &module->options->vulkan_words);
    describe(writer, DebugEntryPoint, debug_scope(writer, function), writer->debug->unit,
             text_id(writer, "Kiln " KILN_VERSION), text_id(writer, arguments.items));
}
