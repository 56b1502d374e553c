// Packs signature elements into rows. The result must equal dxc's, or stages from the two would not link.
#include "targets/dxil/container/signature.h"

#include <stdlib.h>

enum { COLUMNS = 4, CLIP_ROWS = 2 };
enum { JOINED_ABOVE = 1, JOINED_BELOW = 2 }; // a row is part of an array that goes on

// In a row, components must rise in rank from left to right.
typedef enum Rank { RANK_FREE, RANK_ARBITRARY, RANK_SYSTEM, RANK_GENERATED } Rank;

typedef struct Row {
    Rank ranks[COLUMNS];
    bool is_occupied, is_narrow, has_fixed_joins;
    uint32_t joins;
    Interpolation interpolation;
} Row;

typedef struct Grid {
    Row rows[SIGNATURE_ROWS];
} Grid;

typedef Vec(PackedElement *) ElementList;

static Rank rank_of(const PackedElement *element) {
    return element->treatment == TREAT_ARBITRARY   ? RANK_ARBITRARY
           : element->treatment == TREAT_GENERATED ? RANK_GENERATED
                                                   : RANK_SYSTEM;
}

static bool is_narrow(const PackedElement *element) {
    return scalar_size(element->source->scalar) == 2;
}

static bool shuns_arrays(const PackedElement *element) {
    return element->treatment == TREAT_SYSTEM || element->treatment == TREAT_GENERATED;
}

static uint32_t joins_at(const PackedElement *element, uint32_t row) {
    return (row > 0 ? JOINED_ABOVE : 0) | (row + 1 < element->rows ? JOINED_BELOW : 0);
}

static bool row_accepts(const Row *row, const PackedElement *element, uint32_t joins, uint32_t column) {
    if ((row->joins && shuns_arrays(element)) || (row->has_fixed_joins && (joins & ~row->joins)) ||
        (element->treatment == TREAT_TESS_FACTOR && (row->joins & ~joins)))
        return false;
    if (row->is_occupied &&
        (row->interpolation != element->interpolation || row->is_narrow != is_narrow(element)))
        return false;
    for (uint32_t i = 0; i < COLUMNS; i++) {
        bool is_in_order = i < column ? row->ranks[i] <= rank_of(element)
                                      : i >= column + element->columns && row->ranks[i] >= rank_of(element);
        if (row->ranks[i] != RANK_FREE && !is_in_order)
            return false;
    }
    return true;
}

static bool fits_at(const Grid *grid, const PackedElement *element, uint32_t row, uint32_t column) {
    for (uint32_t i = 0; i < element->rows; i++)
        if (!row_accepts(&grid->rows[row + i], element, joins_at(element, i), column))
            return false;
    return true;
}

static void place_at(Grid *grid, PackedElement *element, uint32_t first_row, uint32_t column) {
    element->row = first_row;
    element->column = column;
    for (uint32_t i = 0; i < element->rows; i++) {
        Row *row = &grid->rows[first_row + i];
        row->is_occupied = true;
        row->interpolation = element->interpolation;
        row->is_narrow = is_narrow(element);
        row->joins |= joins_at(element, i);
        row->has_fixed_joins |= shuns_arrays(element) || element->treatment == TREAT_TESS_FACTOR;
        for (uint32_t j = 0; j < element->columns; j++)
            row->ranks[column + j] = rank_of(element);
    }
}

// Takes the first free place in the rows from `first` up to `end`. Arrays of tess factors keep right.
static bool place(Grid *grid, PackedElement *element, uint32_t first, uint32_t end) {
    uint32_t first_column = element->treatment == TREAT_TESS_FACTOR && element->rows > 1 ? COLUMNS - 1 : 0;
    element->row = element->column = UNSET;
    for (uint32_t row = first; row + element->rows <= end && row + element->rows <= SIGNATURE_ROWS; row++) {
        for (uint32_t column = first_column; column + element->columns <= COLUMNS; column++) {
            if (fits_at(grid, element, row, column)) {
                place_at(grid, element, row, column);
                return true;
            }
        }
    }
    return false;
}

// Clip and cull distances are packed into two rows of their own, which stand for whole rows of the grid.
typedef struct ClipRows {
    Grid grid;
    uint32_t homes[CLIP_ROWS], count;
} ClipRows;

static bool reserve_clip_rows(Grid *grid, ClipRows *clip, const PackedElement *element) {
    PackedElement whole = *element;
    whole.columns = COLUMNS;
    whole.rows = element->row + element->rows - clip->count;
    bool must_adjoin = element->rows > 1 && clip->count;
    if (!place(grid, &whole, must_adjoin ? clip->homes[0] + 1 : 0,
               must_adjoin ? clip->homes[0] + 2 : SIGNATURE_ROWS))
        return false;
    for (uint32_t i = 0; i < whole.rows; i++)
        clip->homes[clip->count++] = whole.row + i;
    return true;
}

static void place_distance(Grid *grid, ClipRows *clip, PackedElement *element) {
    if (!place(&clip->grid, element, 0, CLIP_ROWS))
        return;
    bool has_rows = element->row + element->rows <= clip->count || reserve_clip_rows(grid, clip, element);
    has_rows = has_rows && (element->rows == 1 || clip->homes[1] == clip->homes[0] + 1);
    element->row = has_rows ? clip->homes[element->row] : UNSET;
}

// In order of declaration, so that a stage may leave off the last elements.
static void pack_in_order(const ElementList *elements) {
    Grid grid = {0};
    ClipRows clip = {0};
    vec_each(element, elements) {
        if ((*element)->treatment == TREAT_CLIP_OR_CULL)
            place_distance(&grid, &clip, *element);
        else
            place(&grid, *element, 0, SIGNATURE_ROWS);
    }
}

typedef enum Turn {
    TURN_FULL_ROWS,
    TURN_TESS_ARRAYS,
    TURN_ARBITRARY,
    TURN_SYSTEM,
    TURN_DISTANCES,
    TURN_GENERATED
} Turn;

static Turn turn_of(const PackedElement *element) {
    switch (element->treatment) {
    case TREAT_CLIP_OR_CULL: return TURN_DISTANCES;
    case TREAT_GENERATED: return TURN_GENERATED;
    case TREAT_TESS_FACTOR: return element->rows > 1 ? TURN_TESS_ARRAYS : TURN_SYSTEM;
    default:
        return element->columns == COLUMNS             ? TURN_FULL_ROWS
               : element->treatment == TREAT_ARBITRARY ? TURN_ARBITRARY
                                                       : TURN_SYSTEM;
    }
}

static int compare_turns(const void *left, const void *right) {
    const PackedElement *a = *(PackedElement *const *)left, *b = *(PackedElement *const *)right;
    const int differences[] = {(int)(turn_of(a) - turn_of(b)), (int)(a->interpolation - b->interpolation),
                               (int)(b->rows - a->rows), (int)(b->columns - a->columns)};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return (int)(a->id - b->id);
}

static bool place_all(Grid *grid, PackedElement **elements, uint32_t count, uint32_t first, uint32_t end) {
    bool all_fit = true;
    for (uint32_t i = 0; i < count; i++)
        all_fit &= place(grid, elements[i], first, end);
    return all_fit;
}

// Distances that share one of their two rows move together to wherever they fit.
static void place_distance_rows(Grid *grid, PackedElement **elements, uint32_t count) {
    Grid trial = {0};
    place_all(&trial, elements, count, 0, CLIP_ROWS);
    PackedElement groups[CLIP_ROWS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (elements[i]->row == UNSET)
            continue;
        PackedElement *group = &groups[elements[i]->row];
        uint32_t columns = group->columns + elements[i]->columns;
        *group = *elements[i];
        group->columns = columns;
    }
    for (uint32_t i = 0; i < CLIP_ROWS && groups[i].columns; i++)
        place(grid, &groups[i], 0, SIGNATURE_ROWS);
    for (uint32_t i = 0; i < count; i++) {
        if (elements[i]->row != UNSET) {
            elements[i]->column += groups[elements[i]->row].column;
            elements[i]->row = groups[elements[i]->row].row;
        }
    }
}

static void place_distances(Grid *grid, PackedElement **elements, uint32_t count) {
    bool has_array = false;
    for (uint32_t i = 0; i < count; i++)
        has_array |= elements[i]->rows > 1;
    if (!has_array) {
        place_distance_rows(grid, elements, count);
        return;
    }
    for (uint32_t row = 0; row + CLIP_ROWS <= SIGNATURE_ROWS; row++) {
        Grid trial = *grid;
        if (place_all(&trial, elements, count, row, row + CLIP_ROWS)) {
            *grid = trial;
            return;
        }
    }
}

static void pack_tightly(ElementList *elements) {
    qsort(elements->items, elements->count, sizeof *elements->items, compare_turns);
    Grid grid = {0};
    for (uint32_t first = 0, end = 0; first < elements->count; first = end) {
        Turn turn = turn_of(elements->items[first]);
        while (end < elements->count && turn_of(elements->items[end]) == turn)
            end++;
        if (turn == TURN_DISTANCES)
            place_distances(&grid, elements->items + first, end - first);
        else
            place_all(&grid, elements->items + first, end - first, 0, SIGNATURE_ROWS);
    }
}

void pack_signature(Arena *arena, Signature *signature, uint32_t stream, bool is_optimized) {
    ElementList elements = {0};
    vec_each(element, signature)
        if (element->source->stream == stream && element->treatment != TREAT_UNPACKED &&
            element->treatment != TREAT_SHADOW)
            vec_push(arena, &elements, element);
    if (is_optimized && elements.count)
        pack_tightly(&elements);
    else
        pack_in_order(&elements);
}
