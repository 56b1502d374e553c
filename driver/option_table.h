// The one option table, which serves every subcommand, the library, --help and the options page.
#pragma once

#include "driver/target_table.h"
#include "ir/options.h"

// Files that a compilation can write beside its main output.
typedef struct OutputOptions {
    const char *header, *header_variable;               // -Fh, -Vn
    const char *listing, *messages;                     // -Fc, -Fe
    const char *reflection_part, *root_signature;       // -Fre, -Frs
    const char *preprocessed;                           // -Fi
    const char *depfile, *dependent;                    // -MF, -MT
    bool wants_depfile, only_dependencies, tells_ninja; // -MD, -M
    bool lists_includes;                                // -H
    const char *reflection, *reflection_header;
    const char *hash, *private_data; // -Fsh, -getprivate
    bool extracts_root_signature;
    const char *root_signature_source, *root_signature_to_verify, *private_source; // which are read
} OutputOptions;

typedef struct RunOptions {
    const char *on, *device, *job;
    const char *through;
    StringVec more_inputs; // the other stages of a draw
    uint32_t global_size[3], global_offset[3];
    StringVec arguments, prints, saves;
    uint32_t repeat, ulp;
    const char *epsilon;
    bool tries_all_wave_sizes;
    const char *coverage;
} RunOptions;

typedef struct BuildOptions {
    uint32_t jobs;
    const char *cache, *ninja, *launcher, *shard, *shader_model;
    const char *extension, *source_folder;
    const char *distcc_hosts, *fastbuild;
    uint32_t cache_megabytes, timeout;
    bool writes_reflection, writes_reflection_headers, packs;
    bool shadermake, flattens, headers, gathers;
} BuildOptions;

typedef struct InspectOptions {
    bool as_json, disassembles;
} InspectOptions;

typedef struct Request {
    Options options;
    OutputOptions outputs;
    RunOptions run;
    BuildOptions build;
    InspectOptions inspect;
    StringVec words; // of a command, with those of its response files
    bool wants_help, wants_version, dumps_binary, recompiles;
} Request;

// Where an option is accepted.
typedef enum Scope {
    IN_LIBRARY = 1,
    IN_COMPILE = 2,
    IN_DXC = 4,
    IN_RUN = 8,
    IN_BUILD = 16,
    IN_INSPECT = 32
} Scope;

typedef struct OptionRow OptionRow;

// Returns what is wrong with the values, or NULL.
typedef const char *OptionHandler(Arena *arena, Request *request, const OptionRow *row,
                                  const char *const *values);

struct OptionRow {
    const char *spellings; // separated by spaces; NULL in a row that only starts a section
    const char *values;    // their names, separated by spaces; NULL for a flag
    const char *help;
    unsigned scopes;
    OptionHandler *apply;
    size_t offset;     // of its field in Request
    uint32_t constant; // what a flag stores
};

extern const OptionRow OPTION_TABLE[]; // ends with a row that has no help

// False for the options of dxc that have no effect or are refused, which --help leaves out.
bool is_offered(const OptionRow *row);

Request default_request(Scope scope);

// Applies `arguments` on top of `request`. Returns what is wrong with them, or NULL.
const char *parse_options(Arena *arena, Scope scope, const char *const *arguments, size_t count,
                          Request *request);

// The option that some arguments start with, for a command that hands options on.
typedef struct OptionWords {
    const OptionRow *row; // NULL if the first argument is no option
    size_t count;         // of the arguments that it takes up
    const char *value;    // its first, or NULL
} OptionWords;

OptionWords match_option(const char *const *arguments, size_t count);

// The options of a scope, for --help.
void describe_options(Arena *arena, Scope scope, Bytes *text);
