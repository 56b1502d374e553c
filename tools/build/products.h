// The files of one job: its code, and what lies beside that.
#pragma once

#include "tools/build/inputs.h"
#include "tools/build/orders.h"

// NULL if the order does not ask for it. A PDB has the name that the code records, as debuggers look for
// that.
const char *product_path(Arena *arena, const Order *order, ProductKind kind, const char *pdb_name);

// All but the PDB, which several jobs may share.
StringVec own_paths(Arena *arena, const Order *order);

// Returns the message of what went wrong, or NULL. No file that `inputs` has read is replaced.
const char *write_products(Arena *arena, const Order *order, const Products *products, const Inputs *inputs);

// The reverse, without the PDB.
bool read_products(Arena *arena, const Order *order, Products *products);
