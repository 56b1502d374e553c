#include "tools/build/plan.h"

#include "support/files.h"
#include "tools/build/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char DEFAULT_SHADER_MODEL[] = "6_5";

typedef enum LineOption {
    LINE_PROFILE,
    LINE_ENTRY,
    LINE_DEFINE,
    LINE_FOLDER,
    LINE_LEVEL,
    LINE_SUFFIX,
    LINE_MODEL,
    LINE_DXIL,
    LINE_SPIRV,
    LINE_OPTION_COUNT
} LineOption;

// ShaderMake's options of a line. Any other word goes to Kiln's own table.
static const struct {
    char letter;
    const char *name;
} LINE_OPTIONS[LINE_OPTION_COUNT] = {
    {'T', "--profile"},     {'E', "--entryPoint"},        {'D', "--define"},
    {'o', "--output"},      {'O', "--optimization"},      {'s', "--outputSuffix"},
    {'m', "--shaderModel"}, {0, "--compilerOptionsDXIL"}, {0, "--compilerOptionsSPIRV"},
};

uint32_t plan_job_count(const Plan *plan) {
    return plan->manifest.permutation_count * plan->targets.count;
}

void add_words(Arena *arena, StringVec *words, const StringVec *more) {
    vec_each(word, more)
        vec_push(arena, words, *word);
}

const char *joined_words(Arena *arena, const StringVec *words) {
    Bytes text = {0};
    vec_each(word, words) {
        bytes_append_text(arena, &text, word == words->items ? "" : " ");
        bytes_append_text(arena, &text, *word);
    }
    return text.items ? text.items : "";
}

const char *shell_words(Arena *arena, const StringVec *words) {
    StringVec quoted = {0};
    vec_each(word, words) {
        Bytes text = {0};
        bool is_plain = **word;
        for (const char *at = *word; *at; at++) {
            is_plain &= isalnum((unsigned char)*at) || strchr("_-+=/.,:@%", *at);
            bytes_append(arena, &text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        }
        vec_push(arena, &quoted,
                 is_plain ? *word : arena_printf(arena, "'%s'", text.items ? text.items : ""));
    }
    return joined_words(arena, &quoted);
}

void take_compile_option(Arena *arena, const char *folder, const char *const *words, size_t count, size_t *at,
                         CompileWords *compile) {
    OptionWords option = match_option(words + *at, count - *at);
    const char *spellings = option.row ? option.row->spellings : "";
    if (strcmp(spellings, "-I") == 0 && option.value) {
        vec_push(arena, &compile->preprocessor, "-I");
        vec_push(arena, &compile->preprocessor,
                 path_join(arena, folder, path_with_slashes(arena, option.value)));
    } else {
        bool defines = strcmp(spellings, "-D") == 0 || strcmp(spellings, "-U") == 0;
        for (size_t i = 0; i < option.count; i++)
            vec_push(arena, defines ? &compile->preprocessor : &compile->others, words[*at + i]);
    }
    *at += option.count;
}

// `*value` is what is joined to the option, or NULL.
static LineOption find_line_option(const char *word, const char **value) {
    for (LineOption option = 0; option < LINE_OPTION_COUNT && word[0] == '-'; option++) {
        size_t length = strlen(LINE_OPTIONS[option].name);
        if (strncmp(word, LINE_OPTIONS[option].name, length) == 0 && (!word[length] || word[length] == '=')) {
            *value = word[length] ? word + length + 1 : NULL;
            return option;
        }
        if (!word[1] || word[1] != LINE_OPTIONS[option].letter)
            continue;
        // -mcpu=, -Og and their like are Kiln's.
        bool is_kilns = option > LINE_DEFINE && word[2] && !isdigit((unsigned char)word[2]) &&
                        match_option(&word, 1).row && (option != LINE_FOLDER);
        *value = word[2] ? word + 2 + strspn(word + 2, " ") : NULL;
        return is_kilns ? LINE_OPTION_COUNT : option;
    }
    return LINE_OPTION_COUNT;
}

static void add_split(Arena *arena, StringVec *words, const char *text) {
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *word = strsep(&rest, " \t");
        if (*word)
            vec_push(arena, words, word);
    }
}

static const char *level_option(Arena *arena, const char *value) {
    char *end;
    unsigned long level = strtoul(value, &end, 0);
    return *end ? arena_printf(arena, "-O%s", value) : arena_printf(arena, "-O%lu", level < 3 ? level : 3);
}

static void apply_line_option(Arena *arena, Permutation *permutation, LineOption option, const char *value) {
    const char **texts[LINE_OPTION_COUNT] = {
        [LINE_PROFILE] = &permutation->profile,    [LINE_ENTRY] = &permutation->entry,
        [LINE_FOLDER] = &permutation->folder,      [LINE_SUFFIX] = &permutation->suffix,
        [LINE_MODEL] = &permutation->shader_model,
    };
    if (texts[option]) {
        *texts[option] = value;
    } else if (option == LINE_DEFINE) {
        vec_push(arena, &permutation->defines, value);
        vec_push(arena, &permutation->words.preprocessor, "-D");
        vec_push(arena, &permutation->words.preprocessor, value);
    } else if (option == LINE_LEVEL) {
        vec_push(arena, &permutation->words.others, level_option(arena, value));
    } else {
        add_split(arena, option == LINE_DXIL ? &permutation->dxil_words : &permutation->spirv_words, value);
    }
}

static const char *read_option(Arena *arena, const Plan *plan, const StringVec *words, size_t *at,
                               Permutation *permutation, bool *is_named) {
    const char *word = words->items[*at], *value = NULL;
    LineOption option = find_line_option(word, &value);
    *is_named = option < LINE_OPTION_COUNT && option != LINE_LEVEL && option < LINE_MODEL;
    if (option != LINE_OPTION_COUNT) {
        *at += value ? 1 : 2;
        if (*at > words->count)
            return arena_printf(arena, "'%s' needs a value", word);
        apply_line_option(arena, permutation, option, value ? value : words->items[*at - 1]);
        return NULL;
    }
    if (!*word || (strcmp(word, "--") == 0 && *at + 1 == words->count)) {
        ++*at;
        *is_named = true;
        return NULL;
    }
    OptionWords match = match_option(words->items + *at, words->count - *at);
    if (!match.row)
        return arena_printf(arena, "'%s' is not an option; a line has one path, at its start", word);
    if (!(match.row->scopes & IN_BUILD) || !(match.row->scopes & IN_RUN))
        return arena_printf(arena, "'%s' does not apply to a line of a manifest", word);
    if (strcmp(match.row->spellings, "-x") == 0)
        permutation->language = match.value;
    take_compile_option(arena, plan->source_folder, words->items, words->count, at, &permutation->words);
    return NULL;
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *read_permutation(Arena *arena, const Plan *plan, uint32_t number, Permutation *permutation) {
    const ManifestLine *line = manifest_line_of(&plan->manifest, number);
    ManifestWords given = manifest_words(arena, line, number);
    *permutation = (Permutation){line->location, .language = plan->request.options.language};
    if (!given.count || !given.items[0].text[0] || given.items[0].text[0] == '-')
        return "a line starts with the path of a shader";
    permutation->source = path_with_slashes(arena, given.items[0].text);
    const char *folder = plan->request.build.source_folder;
    folder = folder ? path_join(arena, plan->source_folder, path_with_slashes(arena, folder))
                    : plan->source_folder;
    permutation->path = path_join(arena, folder, permutation->source);
    StringVec words = {0};
    vec_each(word, &given)
        vec_push(arena, &words, word->text);
    for (size_t at = 1; at < words.count;) {
        size_t first = at;
        bool is_named = false, varies = false;
        const char *problem = read_option(arena, plan, &words, &at, permutation, &is_named);
        if (problem)
            return problem;
        for (size_t i = first; i < at; i++)
            varies |= given.items[i].varies;
        if (varies && !is_named)
            vec_push(arena, &permutation->variations,
                     joined_words(arena, &(StringVec){words.items + first, (uint32_t)(at - first)}));
    }
    if (permutation->defines.count)
        qsort((void *)permutation->defines.items, permutation->defines.count, sizeof(char *), compare_words);
    name_outputs(arena, plan, permutation);
    return NULL;
}

static const char *full_profile(Arena *arena, const Plan *plan, const Permutation *permutation) {
    if (!permutation->profile || strchr(permutation->profile, '_'))
        return permutation->profile;
    const char *model =
        permutation->shader_model ? permutation->shader_model : plan->request.build.shader_model;
    char *profile = arena_printf(arena, "%s_%s", permutation->profile, model ? model : DEFAULT_SHADER_MODEL);
    if (strchr(profile, '.'))
        *strchr(profile, '.') = '_';
    return profile;
}

static bool allows_16bit_types(const char *profile) {
    enum { MAJOR = 6, MINOR = 2 };
    char *end;
    unsigned long major = strtoul(strchr(profile, '_') + 1, &end, 10);
    return major > MAJOR ||
           (major == MAJOR && *end && (end[1] == 'x' || strtoul(end + 1, NULL, 10) >= MINOR));
}

// What ShaderMake passes without being asked. It comes first, so that other options override it.
static void add_shadermake_words(Arena *arena, const Plan *plan, const char *profile, bool is_spirv,
                                 StringVec *words) {
    static const char *const SHIFTS[][2] = {
        {"-fvk-s-shift", "100"}, {"-fvk-t-shift", "200"}, {"-fvk-b-shift", "300"}, {"-fvk-u-shift", "400"}};
    static const char *const SPACES[] = {"0", "1", "2", "3", "4", "5", "6", "7"};
    if (allows_16bit_types(profile))
        vec_push(arena, words, "-enable-16bit-types");
    if (!is_spirv)
        return;
    vec_push(arena, words, "-fspv-target-env=vulkan1.3");
    vec_push(arena, words, "-fspv-extension=SPV_EXT_descriptor_indexing");
    vec_push(arena, words, "-fspv-extension=KHR");
    for (size_t space = 0; space < COUNT_OF(SPACES) && !plan->request.options.binding_shifts.count; space++)
        for (size_t i = 0; i < COUNT_OF(SHIFTS); i++) {
            vec_push(arena, words, SHIFTS[i][0]);
            vec_push(arena, words, SHIFTS[i][1]);
            vec_push(arena, words, SPACES[space]);
        }
}

static void add_option(Arena *arena, StringVec *words, const char *option, const char *value) {
    if (!value)
        return;
    vec_push(arena, words, option);
    vec_push(arena, words, value);
}

// Whether an option names a processor of another of the build's targets. One that none of them has stays,
// so that a misspelt name is reported.
static bool is_foreign_processor(const Plan *plan, const TargetRow *target, OptionWords option) {
    if (!option.row || option.row->offset != offsetof(Request, options.processor))
        return false;
    const TargetRow *owner = target_of_processor(option.value);
    vec_each(built, &plan->targets)
        if (*built == owner)
            return owner != target;
    return false;
}

static void add_target_words(Arena *arena, const Plan *plan, JobSpec *spec, const StringVec *more) {
    for (size_t at = 0; at < more->count;) {
        OptionWords option = match_option(more->items + at, more->count - at);
        if (!is_foreign_processor(plan, spec->target, option))
            add_words(arena, &spec->words.others, &(StringVec){more->items + at, (uint32_t)option.count});
        at += option.count;
    }
}

// The last definition of a macro holds: the line's, or in ShaderMake the command line's.
static void add_preprocessor_words(Arena *arena, const Plan *plan, JobSpec *spec) {
    const StringVec *shared = &plan->shared.preprocessor;
    StringVec last = {0};
    for (size_t at = 0; at < shared->count;) {
        OptionWords option = match_option(shared->items + at, shared->count - at);
        bool is_last = plan->request.build.shadermake && strcmp(shared->items[at], "-I") != 0;
        add_words(arena, is_last ? &last : &spec->words.preprocessor,
                  &(StringVec){shared->items + at, (uint32_t)option.count});
        at += option.count;
    }
    add_words(arena, &spec->words.preprocessor, &spec->permutation.words.preprocessor);
    add_words(arena, &spec->words.preprocessor, &last);
}

JobSpec job_spec(Arena *arena, const Plan *plan, const Permutation *permutation, uint32_t target) {
    JobSpec spec = {*permutation, plan->targets.items[target]};
    StringVec *others = &spec.words.others;
    const char *profile = full_profile(arena, plan, permutation);
    bool is_spirv = spec.target->shifts_registers;
    add_option(arena, others, "-t", spec.target->name);
    if (plan->request.build.shadermake && profile)
        add_shadermake_words(arena, plan, profile, is_spirv, others);
    add_target_words(arena, plan, &spec, &plan->shared.others);
    add_option(arena, others, "-T", profile);
    add_option(arena, others, "-E", permutation->entry);
    add_target_words(arena, plan, &spec, &permutation->words.others);
    add_preprocessor_words(arena, plan, &spec);
    if (spec.target->is_for_graphics_api) {
        const StringVec *own = is_spirv ? &permutation->spirv_words : &permutation->dxil_words;
        // ShaderMake hands these to a compiler that runs in the working folder.
        const char *folder = plan->request.build.shadermake ? plan->base_folder : plan->source_folder;
        for (size_t at = 0; at < own->count;)
            take_compile_option(arena, folder, own->items, own->count, &at, &spec.words);
    }
    spec.file = output_file(arena, plan, spec.target, permutation->stem);
    spec.path = path_join(arena, plan->output_folder, spec.file);
    spec.stem = arena_printf(arena, "%s/%s", path_join(arena, plan->output_folder, spec.target->name),
                             permutation->stem);
    return spec;
}

JobSpec job_spec_of(Arena *arena, const Plan *plan, uint32_t job) {
    Permutation permutation;
    read_permutation(arena, plan, job / plan->targets.count, &permutation);
    return job_spec(arena, plan, &permutation, job % plan->targets.count);
}

StringVec job_arguments(Arena *arena, const JobSpec *spec) {
    StringVec words = {0};
    vec_push(arena, &words, spec->permutation.path);
    add_words(arena, &words, &spec->words.others);
    add_words(arena, &words, &spec->words.preprocessor);
    return words;
}
