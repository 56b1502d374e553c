// The pipeline: a front end, then a target.
#pragma once

#include "driver/parts.h"

#define NO_MEMORY_MESSAGE "kiln: error: out of memory\n"

typedef enum Status { STATUS_DONE, STATUS_BAD_INPUT, STATUS_BAD_USAGE, STATUS_FAULT } Status;

// It points into itself, so it must stay where compilation_open found it.
typedef struct Compilation {
    Arena arena;
    Sources sources;
    Diagnostics diagnostics;
    Module module;
    Bytes output;
    Interface source_interface; // as the front end left it
    Shortcut shortcut;          // set by the caller, if it keeps results
    KeptWork *kept_work;        // likewise, if more compilations follow
    // Set by the caller, to see the code as the front end left it.
    void (*observe)(Module *module, void *observer);
    void *observer;
    bool needs_one_entry;       // set by the caller, whatever the target needs
    const char *unread_bitcode; // the input's path until its bitcode, which can crash LLVM, has been read
} Compilation;

void compilation_open(Compilation *compilation);
void compilation_close(Compilation *compilation);

// Whether this build has the parts that the options name.
bool has_parts_for(const Options *options);

const char *language_by_name(const Options *options);                      // without a look at the content
const char *language_of(const Options *options, const SourceFile *source); // as -x spells it
const FrontendRow *find_frontend(const char *name);                        // NULL if there is none
const TargetRow *find_target(const char *name);                            // NULL if there is none
const TargetRow *target_of_processor(const char *name);                    // as -mcpu spells it

// Compiles `data`, the content of options->input. `options` must outlive the compilation.
Status compile(Compilation *compilation, const Options *options, const void *data, size_t size);
