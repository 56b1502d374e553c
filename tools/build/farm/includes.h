// Guesses which files a source can include, without preprocessing it: every #include counts, whatever
// the conditions around it. A guess that misses a file costs time, as batch.h explains.
#pragma once

#include "tools/build/inputs.h"
#include "tools/build/orders.h"

// Zero-initialize all but the first two.
typedef struct IncludeFinder {
    Arena *arena;
    Inputs *inputs;
    Map names_by_file;
    KeyMap guesses; // by the source and its -I folders
} IncludeFinder;

typedef struct Guess {
    StringVec paths; // of readable files, the source among them
    KeyMap has_path;
} Guess;

// Orders that differ only in their macros get the same one.
Guess *guess_files(IncludeFinder *finder, const Order *order);

// Adds what a compilation of the order really read: a macro can name a file too.
void improve_guess(IncludeFinder *finder, const Order *order, Bytes questions);
