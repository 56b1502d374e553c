// What must be known before any code is read: names, decorations, functions, and how variables are used.
#include "frontends/spirv/reader.h"

static void note_write(Reader *r, uint32_t target) {
    r->ids[id_of(r, target)->variable].writes++;
}

static void note_pointer_use(Reader *r) {
    switch (opcode(r)) {
    case SpvOpVariable:
        id_of(r, word(r, 2))->variable = word(r, 2);
        if (word_count(r) > 4) {
            note_write(r, word(r, 2));
            id_of(r, word(r, 2))->stored_whole = word(r, 4);
        }
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpCopyObject: id_of(r, word(r, 2))->variable = id_of(r, word(r, 3))->variable; break;
    case SpvOpStore:
        id_of(r, word(r, 1))->stored_whole = word(r, 2);
        note_write(r, word(r, 1));
        break;
    case SpvOpCopyMemory: note_write(r, word(r, 1)); break;
    case SpvOpFunctionCall:
        for (uint32_t i = 4; i < word_count(r); i++)
            note_write(r, word(r, i));
        break;
    case SpvOpExtInst:
        if ((word(r, 4) == GLSLstd450Modf || word(r, 4) == GLSLstd450Frexp) && word_count(r) == 7 &&
            word(r, 6) < r->bound)
            note_write(r, word(r, 6));
        break;
    default: break;
    }
}

static void note_instruction(Reader *r) {
    switch (opcode(r)) {
    case SpvOpName:
    case SpvOpString:
    case SpvOpExtInstImport:
        if (opcode(r) != SpvOpName || !id_of(r, word(r, 1))->name)
            id_of(r, word(r, 1))->name = text_of(r, r->at, 2);
        if (opcode(r) == SpvOpExtInstImport)
            r->ids[word(r, 1)].definition = r->at;
        break;
    case SpvOpMemberName: {
        const uint32_t key[] = {word(r, 1), word(r, 2)};
        keymap_put(r->arena, &r->member_names, key, sizeof key, text_of(r, r->at, 3));
        break;
    }
    case SpvOpDecorate:
        add_decoration(r, word(r, 1), UNSET, 2);
        id_of(r, word(r, 1))->is_nonuniform |= word(r, 2) == SpvDecorationNonUniform;
        break;
    case SpvOpMemberDecorate: add_decoration(r, word(r, 1), word(r, 2), 3); break;
    case SpvOpEntryPoint: vec_push(r->arena, &r->entry_points, r->at); break;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId: vec_push(r->arena, &r->modes, r->at); break;
    case SpvOpFunction:
    case SpvOpVariable:
    case SpvOpConstantComposite:
    case SpvOpExtInst: id_of(r, word(r, 2))->definition = r->at; break;
    default: break;
    }
}

// NonUniform stands on what an access takes, and the IR marks the index that it came from.
static void pass_nonuniform_back(Reader *r) {
    switch (opcode(r)) {
    case SpvOpFunctionParameter: r->is_all_nonuniform |= id_of(r, word(r, 2))->is_nonuniform; break;
    case SpvOpSampledImage:
        id_of(r, word(r, 4))->is_nonuniform |= id_of(r, word(r, 2))->is_nonuniform;
        __attribute__((fallthrough));
    case SpvOpLoad:
    case SpvOpCopyObject:
    case SpvOpImage:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpImageTexelPointer:
        id_of(r, word(r, 3))->is_nonuniform |= id_of(r, word(r, 2))->is_nonuniform;
        break;
    default: break;
    }
}

void survey_module(Reader *r) {
    Vec(const uint32_t *) all = {0};
    r->ids = arena_array(r->arena, Id, r->bound);
    for (r->at = r->words + HEADER_WORDS; r->at < r->end; r->at += word_count(r)) {
        note_instruction(r);
        note_pointer_use(r);
        vec_push(r->arena, &all, r->at);
    }
    while (all.count) {
        r->at = vec_pop(&all);
        pass_nonuniform_back(r);
    }
}
