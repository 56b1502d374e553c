// The lines of a manifest, and the permutations that their braces stand for.
#pragma once

#include "driver/option_table.h"
#include "support/diagnostics.h"

enum { MOST_PERMUTATIONS = 1000000 };

// Text without braces is a piece with one choice.
typedef struct ManifestPiece {
    StringVec choices;
    bool is_chosen; // it has one choice left of several
} ManifestPiece;

typedef struct ManifestLine {
    Location location;
    Vec(ManifestPiece) pieces;
    uint32_t first_permutation;
} ManifestLine;

typedef struct Manifest {
    Vec(ManifestLine) lines;
    uint32_t permutation_count;
} Manifest;

// The conditional lines see the request's macros. Errors go to `diagnostics`.
Manifest read_manifest(Diagnostics *diagnostics, const SourceFile *file, const Request *request);

typedef struct ManifestWord {
    const char *text;
    bool varies; // braces chose some of it
} ManifestWord;

typedef Vec(ManifestWord) ManifestWords;

const ManifestLine *manifest_line_of(const Manifest *manifest, uint32_t permutation);
ManifestWords manifest_words(Arena *arena, const ManifestLine *line, uint32_t permutation);
// A line with just that one of its permutations.
ManifestLine manifest_choice(Arena *arena, const ManifestLine *line, uint32_t permutation);
